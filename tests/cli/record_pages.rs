//! `pages_from`.

use serde_json::json;

use crate::support::*;

const PEOPLE: &str = "\
- { id: a, first: Zoë, last: Oak, bio: Likes *tides*., company: R&D Ltd, since: 2024-03-01, topics: [sea], phone: zqzphone }
- { id: b, first: Ben, last: Elm, bio: Ties knots., away: true }
";
const TALKS: &str = "- { id: t, title: High water, speaker_ids: [a] }";

/// The given keys start on line 6 of the config.
fn site(keys: &str) -> Site {
    let keys = keys.replace('\n', "\n    ");
    Site::new()
        .file("data/people.yaml", PEOPLE)
        .file("data/talks.yaml", TALKS)
        .config(&format!(
            "pages_from:\n  people:\n    from: data/people\n    title: [first, last]\n    {keys}"
        ))
}

#[test]
fn a_record_is_an_ordinary_page_in_both_themes() {
    for theme in ["default", "minimal"] {
        let site = site(
            "body: bio\ndate: since\ntags: topics\nfields: [company, talks.title]\n\
             join: { talks: { from: data/talks, by: id, match: speaker_ids, many: true } }",
        )
        .config(&format!("theme: {theme}"))
        .built();
        let html = site.read("people/zoe-oak/index.html");
        assert_has(
            &html,
            &["Zoë Oak</h1>", "<em>tides</em>", "<dd>R&amp;D Ltd</dd>"],
        );
        let text = "Likes *tides*.\n\n**Company**\n\nR&D Ltd\n\n**Talks**\n\nHigh water";
        assert_eq!(
            site.call("get_page", json!({ "id": "people/zoe-oak" }))["text"],
            text
        );
        let query = json!({ "query": "water", "tag": "sea", "after": "2024" });
        assert_eq!(site.ids("search_pages", query), ["people/zoe-oak"]);
        for listing in ["people/index.html", "sitemap.xml"] {
            assert_has(
                &site.read(listing),
                &["/people/zoe-oak/", "/people/ben-elm/"],
            );
        }
        assert_eq!(site.mentioning("zqz"), NONE);
    }
}

#[test]
fn page_url_links_records_in_tools_joins_and_pages() {
    let talks = "  talks:\n    from: data/talks\n    title: title\n    \
        join: { by: { from: data/people, by: speaker_ids } }\n    fields: [by.first, by.page_url]";
    let site = site("slug: id\nwhere: { away: null }")
        .config(talks)
        .tool("from: data/people\nfields: [id, page_url]")
        .built();
    let url = "https://example.org/people/a/";
    let items = json!([{ "id": "a", "page_url": url }, { "id": "b" }]);
    assert_eq!(site.call("t", json!({}))["items"], items);
    assert_has(
        &site.read("talks/high-water/index.html"),
        &[&format!(r#"href="{url}">Zoë</a>"#)],
    );
}

#[test]
fn a_section_s_cascade_hides_its_record_pages() {
    let site = site("body: bio")
        .page("people/_index.md", "cascade: { agents: false }", "")
        .tool("from: data/people\nfields: [id, page_url]")
        .built();
    assert!(site.has("people/ben-elm/index.html"));
    assert_eq!(site.agent_files("ben-elm"), NONE);
}

#[test]
fn a_record_s_text_stays_text_and_its_fields_are_no_front_matter() {
    let record = json!([{
        "first": "<b>x</b>", "last": "../../{{ 7 * 7 }}", "bio": "<script>alert(1)</script> {{ 7 * 7 }}",
        "url": "javascript:alert(1)", "template": "missing.html", "aliases": ["/taken/"],
    }]);
    let site = site("body: bio\ntypes: { bio: string }\nfields: [url, template, aliases]");
    site.write("data/people.yaml", record.to_string());
    site.build();
    let html = site.read("people/b-x-b-7-7/index.html");
    assert_has(
        &html,
        &[
            "&lt;script&gt;alert(1)",
            "{{ 7 * 7 }}",
            "<dd>javascript:alert(1)</dd>",
        ],
    );
    assert_lacks(&html, &["<b>x", "<script>alert"]);
    assert!(!site.has("taken"));
}

#[test]
fn a_removed_record_loses_its_page() {
    let site = site("").built();
    site.write("data/people.yaml", PEOPLE.lines().next().unwrap());
    site.build();
    assert!(site.has("people/zoe-oak") && !site.has("people/ben-elm"));
}

#[test]
fn each_fault_is_shown_at_its_row_or_key() {
    let with_data = |keys, from, to| site(keys).file("data/people.yaml", PEOPLE.replace(from, to));
    with_data("", "Ben, last: Elm", "Zoe, last: oak").refused(&[
        "data/people.yaml:2",
        "data/people.yaml:1",
        "slug `zoe-oak`",
    ]);
    with_data("", "first: Ben, last: Elm,", "").refused(&["data/people.yaml:2", "finds no title"]);
    with_data("date: since", "2024-03-01", "soon").refused(&["data/people.yaml:1", "soon"]);
    with_data("body: bio", "Ties", "<p>Ties").warned(&["data/people.yaml:2", "bio: html"]);
    with_data("", "away", "draft").guessed(&["data/people.yaml:2", "not-hidden"]);
    site("body: boi").refused(&["toolpress.yaml:6", "`boi`"]);
    site("bodi: bio").refused(&["toolpress.yaml:6", "body"]);
    site("")
        .page("people/ben-elm.md", "", "")
        .refused(&["people/ben-elm", "data/people.yaml:2"]);
}

#[test]
fn text_from_html_is_not_read_as_markdown_and_inner_fields_keep_their_names() {
    let bio = "<p># 2*3*4 __init__</p><ol><li>1. x</li><li>R&amp;D</li></ol>";
    let record =
        json!([{ "first": "A", "last": "B", "bio": bio, "size": { "width": 3, "height": 5 } }]);
    let site = site("body: bio\ntypes: { bio: html }\nfields: size");
    site.write("data/people.yaml", record.to_string());
    let expected = [
        "<p># 2*3*4 __init__</p>",
        "<p>1. x<br />\nR&amp;D</p>",
        "<dt>Size width</dt>\n<dd>3</dd>",
    ];
    assert_has(&site.built().read("people/a-b/index.html"), &expected);
}

#[test]
fn a_missing_template_is_one_warning_in_the_config() {
    let site = site("template: nope.html");
    site.warned(&["missing-template", "toolpress.yaml:6"]);
    assert_eq!(site.diagnostics().len(), 1);
}

#[test]
fn pages_in_a_languages_folder_are_in_that_language() {
    let site = Site::new()
        .config("languages: { ja: }\npages_from: { ja/people: { from: data/people, title: name } }")
        .file("data/people.yaml", "[{ name: Aki }]")
        .built();
    assert_has(
        &site.read("ja/people/aki/index.html"),
        &["<html lang=\"ja\""],
    );
    assert_has(
        &site.read("ja/people/index.html"),
        &["href=\"/ja/people/aki/\""],
    );
}
