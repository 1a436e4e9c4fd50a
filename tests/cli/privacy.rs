//! What isn't published is in no output file. "Zebra" marks what must stay out, and "okapi" what must get in.

use serde_json::json;

use crate::support::*;

#[test]
fn a_draft_takes_its_tags_aliases_tools_and_files_with_it() {
    let tool =
        "agent_tools: [{ name: zebra, description: Tell where the zebra lives., value: zebra }]";
    let site = Site::new()
        .page(
            "blog/zebra/index.md",
            &format!("draft: true\ndate: 2026-01-01\ntags: zebra\naliases: old-zebra\n{tool}"),
            "Zebra",
        )
        .file("content/blog/zebra/photo.png", "")
        .page("blog/b.md", "published: false", "Zebra")
        .page("blog/c.md", "date: 2026-01-02", "Okapi");
    site.run(&["build", "--drafts"]).exits(0);
    assert_ne!(site.mentioning("zebra"), NONE);
    site.build();
    assert_eq!(site.mentioning("zebra"), NONE);
    assert_ne!(site.agent_files("okapi"), NONE);
}

#[test]
fn a_slip_in_a_hiding_key_never_publishes_the_page() {
    for slip in [
        "agents: flase",
        "published: false.",
        "Draft: true",
        "draft\u{a0}: true",
        "# A note\ndraft:true",
    ] {
        let site = Site::new().page("a.md", slip, "Zebra");
        let run = site.run(&["build"]);
        if run.code == Some(0) {
            assert_eq!(site.agent_files("zebra"), NONE, "{slip}");
        } else {
            run.exits(1).says(&["content/a.md:"]);
        }
    }
}

#[test]
fn unpublished_fields_and_excluded_records_are_in_no_file() {
    let data = "\
- { id: a, name: okapi, kind: shown, live: true, zebra: zebra, place: { city: Oslo, street: zebra } }
- { id: zebra, name: zebra, kind: zebra, live: false }";
    let shared = "from: data/d, where: { live: true }, fields: [id, name, kind, place.city]";
    let query = "search: [name, place.city], filters: { kind: {} }";
    let tools = format!(
        "- {{ name: find, description: Find animals by a keyword., {shared}, {query} }}\n\
         - {{ name: get, description: Return one record by its id., {shared}, key: id }}"
    );
    let site = Site::new()
        .config("host: cloudflare\nmcp: true")
        .file("data/d.yaml", data)
        .file("data/unused.yaml", "zebra: 1");
    let site = site
        .file(TOOLS, tools)
        .page("a.md", "own: zebra", "Text")
        .built();
    assert_eq!(site.mentioning("zebra"), NONE);
    assert_eq!(site.ids("find", json!({ "query": "okapi oslo" })), ["a"]);
}

#[test]
fn an_unpublished_field_cannot_be_searched_filtered_sorted_or_a_key() {
    for keys in [
        "search: price",
        "filters: { price: {} }",
        "sort: -price",
        "key: price",
    ] {
        let site = Site::new().data_tool("yaml", PRODUCTS, &format!("{keys}\nfields: [id]"));
        site.refused(&["unpublished field `price`", "data/agent_tools.yaml:4:"]);
    }
    Site::new()
        .page("a.md", "own: 1", "")
        .tool("from: pages\nsort: own")
        .refused(&["unpublished field `own`"]);
}

#[test]
fn a_hidden_page_is_for_people_only() {
    for hiding in [
        "agents: false",
        "robots: noindex",
        "robots: NoIndex, follow",
    ] {
        let site = Site::new()
            .page("zebra.md", &format!("{hiding}\ntags: zebra"), "Zebra")
            .page("b.md", "", "Okapi");
        let site = site.tool("from: page\nfields: [title, text]").built();
        assert_eq!(site.agent_files("zebra"), NONE, "{hiding}");
        assert_ne!(site.agent_files("okapi"), NONE);
        assert_has(&site.read("zebra/index.html"), &["<p>Zebra</p>"]);
        assert_lacks(&site.registered("zebra/index.html").to_string(), &["zebra"]);
    }
}

#[test]
fn html_comments_reach_no_agent_unless_they_are_code() {
    for comment in [
        "<!-- zebra -->",
        "Text <!-- zebra --> more",
        "# Title <!-- zebra -->",
        "<!--\n\nzebra\n\n-->",
        "<div>\n<!-- one\n\nzebra -->\n</div>",
        "> - <!-- zebra\n>   zebra -->",
        "| a |\n|---|\n| <!-- zebra --> |",
    ] {
        let site = Site::new()
            .config("allow: [unclosed-html]")
            .page("a.md", "", &format!("{comment}\n\n`<!-- okapi -->`"))
            .built();
        assert_eq!(site.agent_files("zebra"), NONE, "{comment}");
        assert_has(&site.read("a/index.md"), &["`<!-- okapi -->`"]);
    }
}

#[test]
fn hidden_files_and_editor_leftovers_are_not_copied() {
    let names = [
        "static/.env",
        "static/.git/config",
        "static/a.txt~",
        "content/.a.md.swp",
        "content/#a.md#",
    ];
    let site = names.iter().fold(Site::new().with_page(), |site, name| {
        site.file(name, "zebra")
    });
    let site = site
        .file("static/.well-known/security.txt", "okapi")
        .built();
    assert_eq!(site.mentioning("zebra"), NONE);
    assert_eq!(site.mentioning("okapi"), [".well-known/security.txt"]);
}

#[test]
fn links_to_outside_the_site_are_followed_only_when_allowed() {
    let site = Site::new().file("../outside/a.md", "Zebra");
    let site = site
        .link("static/files", "../../outside")
        .link("content/b.md", "../../outside/a.md");
    site.run(&["build"]).exits(0).says(&[
        "static/files links to outside",
        "content/b.md links to outside",
    ]);
    assert_eq!(site.mentioning("zebra"), NONE);
    let site = site.config("allow: [outside-symlink]").built();
    assert!(site.has("files/a.md") && site.has("b/index.html"));
}

#[test]
fn jekylls_drafts_folder_is_held_back_with_its_files() {
    let site = Site::new()
        .page("_drafts/a.md", "", "Zebra")
        .file("content/_drafts/notes.txt", "zebra")
        .built();
    assert_eq!(site.mentioning("zebra"), NONE);
    site.run(&["build", "--drafts"]).exits(0);
    assert!(site.has("_drafts/a/index.html") && site.has("_drafts/notes.txt"));
}
