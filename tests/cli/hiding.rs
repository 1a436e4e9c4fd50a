//! Each way to hide a page or a file. "Zebra" marks what must stay out, and "okapi" what must get in.

use serde_json::json;

use crate::support::*;

const DRAFT: &str = "---\ndraft: true\n---\nZebra\n";

fn with_public_page() -> Site {
    Site::new().page("a.md", "title: A", "Okapi")
}

#[test]
fn a_leftover_or_a_copied_draft_is_not_published() {
    let mut site = with_public_page();
    for path in [
        "content/d.md.bak",
        "content/d.txt",
        "content/d.html",
        "static/notes.md",
    ] {
        site = site.file(path, DRAFT);
    }
    for name in [
        "a.md.orig",
        "a.md~HEAD",
        "a_LOCAL_4711.md",
        "a (conflicted copy).md",
        "a.sync-conflict-1.md",
    ] {
        site = site.file(&format!("content/{name}"), "Zebra");
    }
    let site = site
        .file("content/a.bak", "---\ntitle: Zebra\n---\n")
        .file("static/spec.md.sha256", "")
        .file("content/guide.md.pdf", "Okapi")
        .built();
    assert_eq!(site.mentioning("zebra"), NONE);
    assert!(site.has("guide.md.pdf") && site.has("spec.md.sha256"));
}

#[test]
fn all_in_a_draft_bundle_is_held_back() {
    for index in ["index.md", "index.en.md"] {
        let site = with_public_page()
            .file(&format!("content/t/{index}"), DRAFT)
            .page("t/notes.md", "title: Notes", "Zebra")
            .page("t/deep/er.md", "draft: false", "Zebra")
            .file("content/t/zebra.jpg", "")
            .built();
        assert_eq!(site.mentioning("zebra"), NONE, "{index}");
        site.run(&["build", "--drafts"]).exits(0);
        assert!(site.has("t/zebra.jpg") && site.has("t/notes/index.html"));
    }
}

#[test]
fn a_bundle_keeps_its_files_while_one_language_is_public() {
    let site = Site::new()
        .page("t/index.md", "title: T", "Okapi")
        .file("content/t/index.fr.md", DRAFT)
        .file("content/t/okapi.jpg", "")
        .built();
    assert!(site.has("t/okapi.jpg"));
    assert_eq!(site.mentioning("zebra"), NONE);
}

#[test]
fn the_keys_of_other_generators_hold_a_page_back() {
    for front in [
        "headless: true",
        "build: { render: never }",
        "_build: { render: false }",
        "build: { render: link }",
        "params: { draft: true }",
        "extra: { draft: yes }",
        "render: false",
        "permalink: false",
        "DRAFT: true",
    ] {
        let site = with_public_page().page("b.md", front, "Zebra").built();
        assert_eq!(site.mentioning("zebra"), NONE, "{front}");
    }
}

#[test]
fn a_cascade_reaches_the_pages_that_say_nothing_themselves() {
    let site = with_public_page()
        .page("s/_index.md", "cascade: { draft: true }", "Zebra")
        .page("s/deep/b.md", "title: B", "Zebra")
        .file("content/s/zebra.png", "")
        .page("s/c.md", "draft: false", "Okapi")
        .page("u/_index.md", "cascade: { params: { agents: false } }", "")
        .page("u/d.md", "title: D", "Gnu")
        .page(
            "v/_index.md",
            "cascade: [{ draft: true, target: { path: '/v/old/**' } }]",
            "",
        )
        .page("v/old/e.md", "title: E", "Zebra")
        .page("v/f.md", "title: F", "Okapi")
        .built();
    assert_eq!(site.mentioning("zebra"), NONE);
    assert_eq!(site.agent_files("gnu"), NONE);
    assert!(site.has("u/d/index.html"));
    let mut ids = site.ids("search_pages", json!({ "query": "okapi" }));
    ids.sort();
    assert_eq!(ids, ["a", "s/c", "v/f"]);
}

#[test]
fn a_page_that_is_never_listed_is_built_and_in_no_list() {
    let front = "title: Zebra\ndate: 2026-01-01\ntags: x\nbuild: { list: never }";
    let site = with_public_page().page("blog/b.md", front, "").built();
    assert_eq!(site.mentioning("zebra"), ["blog/b/index.html"]);
}

#[test]
fn a_schedule_goes_by_source_date_epoch() {
    let site = Site::new()
        .config("schedule: true")
        .page("dated.md", "date: 2030-06-01", "Text")
        .page(
            "embargoed.md",
            "date: 2020-01-01\npublishDate: 2030-06-01",
            "Text",
        )
        .page("offer.md", "expiryDate: 2030-06-01", "Text");
    let pages_at = |seconds: &str| {
        let run = site
            .command(BINARY)
            .arg("build")
            .env("SOURCE_DATE_EPOCH", seconds)
            .output();
        Run::from(run.unwrap()).exits(0);
        site.ids("search_pages", json!({}))
    };
    // The last second of May 2030, and the first of June.
    assert_eq!(pages_at("1906502399"), ["offer"]);
    assert_eq!(pages_at("1906502400"), ["dated", "embargoed"]);
    let run = site
        .command(BINARY)
        .arg("build")
        .env("SOURCE_DATE_EPOCH", "soon")
        .output();
    Run::from(run.unwrap())
        .exits(1)
        .says(&["SOURCE_DATE_EPOCH can't be `soon`"]);
}

#[test]
fn check_lists_what_is_withheld_with_the_reason_and_writes_nothing() {
    let site = with_public_page()
        .file("content/t/index.md", DRAFT)
        .file("content/t/photo.jpg", "")
        .page("u.md", "agents: false", "")
        .data_tool("yaml", PRODUCTS, "fields: [id, price]");
    assert_has(
        &site.run(&["check"]).exits(0).stdout,
        &[
            "Held back:\n  content/t/index.md: `draft: true`\n  content/t/photo.jpg: `draft: true`, from content/t/index.md:2",
            "Hidden from agents:\n  content/u.md: `agents: false`",
            "id, price",
        ],
    );
    let withheld = &site.run(&["check", "--json"]).json()["withheld"];
    assert_eq!(
        column(withheld, "state"),
        ["held_back", "held_back", "hidden"]
    );
    assert!(!site.path("public").exists());
}

#[test]
fn a_cascade_for_one_language_leaves_the_others_public() {
    let site = with_public_page()
        .config("languages: { fr: }")
        .page(
            "_index.md",
            "cascade: { draft: true, target: { lang: fr } }",
            "",
        )
        .page("a.fr.md", "", "Zebra")
        .page("fr/b.md", "", "Zebra")
        .page("c.md", "lang: fr", "Zebra")
        .built();
    assert_eq!(site.mentioning("zebra"), NONE);
    assert_has(&site.read("a/index.md"), &["Okapi"]);
}

#[test]
fn a_page_named_404_in_a_section_is_an_ordinary_one() {
    Site::new()
        .page("blog/404.md", "private: true", "Text")
        .guessed(&["misspelled-key"]);
}

#[test]
fn only_a_file_named_4913_is_taken_for_an_editors() {
    let site = Site::new()
        .page("posts/4913/index.md", "", "Okapi")
        .file("static/issues/4913/a.txt", "Okapi")
        .file("static/4913", "Zebra")
        .built();
    assert!(site.has("posts/4913/index.html") && site.has("issues/4913/a.txt"));
    assert!(!site.has("4913"));
}
