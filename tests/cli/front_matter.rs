//! Front matter as authors and other generators write it.

use serde_json::{Value, json};

use crate::support::*;

/// The record of a site's only page.
fn record(name: &str, text: &str) -> Value {
    Site::new()
        .file(&format!("content/{name}"), text)
        .built()
        .call("search_pages", json!({}))["items"][0]
        .take()
}

#[test]
fn every_style_gives_the_same_page() {
    let expected = json!({
        "id": "a", "title": "Hello", "url": "https://example.org/a/", "date": "2026-03-01", "tags": ["x"],
        "summary": "Text", "lang": "en",
    });
    for (name, text) in [
        (
            "a.md",
            "---\ntitle: Hello\ndate: 2026-03-01\ntags: [x]\n---\nText",
        ),
        (
            "a.markdown",
            "\n--- \ntitle: Hello\ndate: 2026-03-01\ntags: x\nmine: [1]\n---\t\nText",
        ),
        (
            "a.md",
            "+++\ntitle = 'Hello'\ndate = 2026-03-01\n[taxonomies]\ntags = ['x']\n+++\nText",
        ),
        (
            "a.md",
            "{\"title\": \"Hello\", \"date\": \"2026-03-01\", \"tags\": [\"x\"]}\nText",
        ),
    ] {
        assert_eq!(record(name, text), expected, "{text}");
    }
}

#[test]
fn the_title_falls_back_to_the_first_heading_then_the_file_name() {
    assert_eq!(
        record("a.md", "# A *heading*\n\nText")["title"],
        "A heading"
    );
    assert_eq!(record("2026-03-01-notes.md", "Text")["title"], "notes");
    assert_eq!(record("empty.md", "")["title"], "empty");
}

#[test]
fn titles_and_tags_stay_as_typed() {
    let page = record("a.md", "---\ntitle: 1.10\ntags: [2026, 1.10]\n---");
    assert_eq!(
        (&page["title"], &page["tags"]),
        (&json!("1.10"), &json!(["2026", "1.10"]))
    );
    assert_eq!(
        record("a.md", "---\ntags: rust, web apps\n---")["tags"],
        json!(["rust", "web apps"])
    );
}

#[test]
fn the_written_day_holds_in_every_zone_of_the_machine() {
    let dates = [
        "2026-03-01",
        "2026-03-01 9:05",
        "2026-03-01 00:05:00 +0900",
        "2026-03-01T23:30:00-08:00",
        "March 1, 2026",
    ];
    let mut site = Site::new().config("permalinks: { /: /:year/:month/:day/:slug/ }");
    for (number, date) in dates.iter().enumerate() {
        site = site.page(
            &format!("2020-01-01-p{number}.md"),
            &format!("date: {date}"),
            "",
        );
    }
    site.write("content/2026-03-01-p5.md", "");
    for zone in ["AAA-14", "BBB+12"] {
        Run::from(
            site.command(BINARY)
                .arg("build")
                .env("TZ", zone)
                .output()
                .unwrap(),
        )
        .exits(0);
        for number in 0..=5 {
            assert_has(
                &site.read(&format!("2026/03/01/p{number}/index.html")),
                &[r#"datetime="2026-03-01"#],
            );
        }
    }
}

#[test]
fn the_configured_zone_serves_dates_without_one() {
    let site = Site::new()
        .config("timezone: Asia/Tokyo")
        .page("a.md", "date: 2026-03-01 9:05", "")
        .built();
    assert_has(
        &site.read("atom.xml"),
        &["<published>2026-03-01T09:05:00+09:00</published>"],
    );
}

#[test]
fn only_drafts_are_held_back_and_the_summary_counts_them() {
    let site = Site::new()
        .page("today.md", &format!("date: {}", jiff::Timestamp::now()), "")
        .page("future.md", "date: 2999-01-01\ndraft: false", "")
        .page("draft.md", "draft: true", "")
        .page("unpublished.md", "published: false", "");
    assert_has(&site.build().stdout, &["2 pages (2 drafts held back)"]);
    assert_eq!(site.ids("search_pages", json!({})), ["future", "today"]);
    site.run(&["build", "--drafts"]).exits(0);
    assert_eq!(
        site.ids("search_pages", json!({})),
        ["future", "today", "draft", "unpublished"]
    );
}

#[test]
fn what_cannot_be_understood_is_refused_at_its_line() {
    for (front_matter, message) in [
        ("date: 01/02/2026", "write the year first"),
        ("date: 2026-02-30", "`date` can't be"),
        ("draft: maybe", "write `true` or `false`"),
        ("title: [a, b]", "put the text in quotes"),
        ("title: Rust: a tour", "quote text"),
        ("draft:true", "a plain space"),
    ] {
        Site::new()
            .page("a.md", front_matter, "")
            .refused(&["content/a.md:2:", message]);
    }
    Site::new()
        .file("content/a.md", "---\ndraft: true\n\nText")
        .refused(&["never ends", "content/a.md:1:"]);
}

#[test]
fn a_page_chooses_its_language_and_template() {
    let site = Site::new()
        .file("templates/wide.html", "wide {{ page.lang }}")
        .page("a.md", "lang: no\ntemplate: wide", "");
    assert_has(&site.built().read("a/index.html"), &["wide no"]);
}

#[test]
fn our_keys_count_under_zolas_extra_and_hugos_params() {
    for table in ["extra", "params"] {
        let tool =
            "name = 'get_time'\ndescription = 'Return how long this soup takes.'\nvalue = 40";
        let site = Site::new()
            .file(
                "content/soup.md",
                format!("+++\n[[{table}.agent_tools]]\n{tool}\n+++\nLeeks."),
            )
            .file(
                "content/diary.md",
                format!("+++\n[{table}]\nagents = false\n+++\nLeeks."),
            )
            .built();
        assert_eq!(site.call("get_time", json!({})), json!({ "value": 40 }));
        assert_eq!(
            site.ids("search_pages", json!({ "query": "leeks" })),
            ["soup"]
        );
    }
}

#[test]
fn astros_and_hugos_date_keys_serve_where_there_is_no_date() {
    for keys in [
        "pubDate: Jul 08 2022",
        "publishDate: 2022-07-08",
        "date: 2022-07-08\npublishDate: 2023-01-01",
    ] {
        assert_eq!(
            record("a.md", &format!("---\n{keys}\n---\n"))["date"],
            "2022-07-08",
            "{keys}"
        );
    }
}

#[test]
fn a_locale_name_becomes_a_language_tag() {
    let site = Site::new()
        .config("language: en_US")
        .page("a.md", "lang: pt_BR", "")
        .built();
    assert_has(&site.read("index.html"), &[r#"<html lang="en-US""#]);
    assert_has(&site.read("a/index.html"), &[r#"<html lang="pt-BR""#]);
}

#[test]
fn a_key_without_its_space_is_refused_at_its_own_line() {
    Site::new()
        .page("a.md", "title: A\ndraft:true", "")
        .refused(&["content/a.md:3:"]);
}

#[test]
fn json_front_matter_with_a_fault_is_an_error_and_a_list_is_a_warning() {
    Site::new()
        .file(
            "content/a.md",
            "{\n \"title\": \"T\",\n \"draft\": true,\n}\nText",
        )
        .refused(&["content/a.md:4"]);
    Site::new()
        .file("content/a.md", "---\n- title: T\n---\nText")
        .warned(&["misplaced-front-matter"]);
    Site::new()
        .file("content/a.md", "{\"quoted\" words} are text")
        .build();
}
