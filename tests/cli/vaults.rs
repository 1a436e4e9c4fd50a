//! Notes as Obsidian and its like keep them.

use serde_json::json;

use crate::support::*;

fn vault(markdown: &str) -> Site {
    one_page("markdown: { wikilinks: true }", markdown)
        .page("garden/Beds.md", "", "Four beds.")
        .file("content/files/menu.pdf", "")
        .file("content/files/map.png", dot())
}

#[test]
fn a_heading_is_the_title_only_if_it_leads_and_is_the_only_one() {
    for (markdown, title, headings) in [
        ("# Heaps\n\nTurn it.\n\n## Later", "Heaps", 1),
        ("Turn it.\n\n# References", "Compost", 2),
        ("# Heaps\n\nTurn it.\n\n# References", "Compost", 3),
        ("# Compost\n\nTurn it.\n\n# References", "Compost", 2),
        ("## Heaps\n\nTurn it.", "Compost", 1),
    ] {
        let site = Site::new().file("content/Compost.md", markdown).built();
        let found = site.call("search_pages", json!({ "query": title }));
        assert_eq!(column(&found["items"], "title"), [title]);
        assert_eq!(
            site.read("Compost/index.html").matches("<h1").count(),
            headings,
            "{markdown}"
        );
    }
}

#[test]
fn an_embed_is_a_link_unless_it_is_a_picture_which_may_have_a_width() {
    let site = vault("![[menu.pdf]] ![[Beds]] ![[map.png|200]] ![[map.png|A map|90x40]] [x](Beds.md) ![y](map.png)").built();
    assert_has(
        &site.read("a/index.html"),
        &[
            r#"<a href="/files/menu.pdf">menu.pdf</a> <a href="/garden/Beds/">Beds</a>"#,
            r#"<img width="200" src="/files/map.png" alt="" /> <img width="90" src="/files/map.png" alt="A map" />"#,
            r#"<a href="/garden/Beds/">x</a> <img src="/files/map.png" alt="y" />"#,
        ],
    );
    assert_has(
        &site.twin("a/index.md").replace("https://example.org", ""),
        &[
            "\n[menu.pdf](/files/menu.pdf) [Beds](/garden/Beds/) ![](/files/map.png) ![A map](/files/map.png) [x](/garden/Beds/)",
        ],
    );
}

#[test]
fn an_alert_may_have_any_type_and_a_title() {
    for (markdown, class, inner) in [
        (
            "> [!info] Read *this*\n> Text",
            "note",
            "Read <em>this</em></p>\n<p>Text</p>",
        ),
        (
            "> [!danger]-\n>\n> Text",
            "caution",
            "Danger</p>\n<p>Text</p>",
        ),
        ("> [!TIP] 題名\n> 本文", "tip", "題名</p>\n<p>本文</p>"),
    ] {
        let (html, _) = rendered("", markdown);
        assert_eq!(
            html,
            format!(
                "<blockquote class=\"markdown-alert-{class}\">\n<p class=\"alert-title\">{inner}\n</blockquote>"
            )
        );
    }
}

#[test]
fn a_template_for_notes_is_named_as_the_cause() {
    let note = "---\ndate: {{date}}\n---\n# {{title}} on {{date:YYYY-MM-DD}}\n";
    for path in ["content/templates/daily.md", "templates/daily.md"] {
        vault("")
            .file(path, note)
            .refused(&[path, "a template for new notes"]);
    }
}

#[test]
fn an_alias_with_dots_counts_from_the_pages_folder() {
    let site = Site::new()
        .page(
            "food/sweet/a.md",
            "aliases: ['../jam', ./jelly, ../../../../x]",
            "",
        )
        .built();
    for old in ["food/jam", "food/sweet/jelly", "x"] {
        assert_has(
            &site.read(&format!("{old}/index.html")),
            &["url=https://example.org/food/sweet/a/"],
        );
    }
    assert!(!site.path("../x").exists());
}

#[test]
fn mod_is_typeset() {
    let (html, _) = rendered(
        "markdown: { math: mathml }",
        r"$h \mod 12$, $h \mod12$, $a \models b$",
    );
    assert_eq!(html.matches("<mtext>mod</mtext>").count(), 2, "{html}");
    assert_has(&html, &["⊨"]);
}

#[test]
fn group_by_in_a_template_keeps_the_order_of_its_input() {
    let keys = ["q", "w", "e", "r", "t", "y", "u", "i"];
    let rows = json!(Vec::from_iter(
        keys.iter()
            .chain(&keys)
            .map(|key| json!({ "kind": key, "year": 2020 }))
    ));
    let template = r#"<head></head>{% for kind, members in data.d | group_by(attribute="kind") %}{{ kind }}{{ members | length }}{% endfor %}
        {%- set years = data.d | group_by(attribute="year") %} {{ years[2020] | length }}"#;
    let site = one_page("", "")
        .file("data/d.json", rows.to_string())
        .file("templates/page.html", template)
        .built();
    assert_has(&site.read("a/index.html"), &["q2w2e2r2t2y2u2i2 16"]);
}

#[test]
fn links_lead_to_a_place_within_a_file() {
    let site = vault(
        "![[menu.pdf#page=3|400]] [x](Beds.md#Four%20Beds) [[Beds#^a1|y]] ![A map|90](map.png)",
    )
    .built();
    assert_has(
        &site.read("a/index.html"),
        &[
            r#"menu.pdf#page=3">menu.pdf</a>"#,
            r#"Beds/#four-beds">x"#,
            r#"Beds/">y"#,
            r#"width="90" src="/files/map.png" alt="A map""#,
        ],
    );
}
