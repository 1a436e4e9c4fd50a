//! toolpress.yaml, and the templates that it selects.

use serde_json::json;

use crate::support::*;

#[test]
fn a_bad_setting_is_refused_at_its_line() {
    for (line, message) in [
        ("titel: A", "did you mean `title`?"),
        ("timezone: Mars/Olympus", "IANA"),
        ("theme: minimul", "did you mean `minimal`?"),
        ("host: netlfy", "did you mean `netlify`?"),
        ("allow: [broken-links]", "did you mean `broken-link`?"),
        ("builtin_tools: [search]", "search_pages"),
        ("paginate: 0", "a whole number above 0"),
        ("twins: sometimes", "true or false"),
        ("max_answer_chars: 100", "at least 500"),
        ("mcp: true", "a host that runs functions"),
        ("mcp: somewhere", "the URL of an MCP server"),
        ("permalinks: { blog: /:title/ }", "use `:slug`"),
        ("base_url: https://example.net/", "given twice"),
    ] {
        Site::new()
            .config(line)
            .refused(&["toolpress.yaml:2:", message]);
    }
}

#[test]
fn base_url_must_be_a_full_address() {
    Site::new()
        .file("toolpress.yaml", "")
        .refused(&["`base_url` is missing"]);
    for url in [
        "example.org",
        "/repo/",
        "ftp://example.org/",
        "https://example.org/?a",
    ] {
        Site::at(url).refused(&["isn't usable as `base_url`", "toolpress.yaml:1:"]);
    }
}

#[test]
fn a_tab_in_the_indentation_is_named() {
    Site::new()
        .config("extra:\n\ta: 1")
        .refused(&["toolpress.yaml:3:", "tabs"]);
}

#[test]
fn a_no_break_space_after_a_key_is_named() {
    Site::new()
        .file(
            "toolpress.yaml",
            "title:\u{a0}A\nbase_url: https://example.org/\n",
        )
        .refused(&["no-break space"]);
}

#[test]
fn the_title_defaults_to_the_host_and_keeps_its_spelling() {
    let title = |site: Site| site.built().json("agent/tools.json")["site"]["title"].take();
    assert_eq!(title(Site::new().with_page()), "example.org");
    assert_eq!(title(Site::new().with_page().config("title: 1.10")), "1.10");
}

#[test]
fn built_in_tools_and_twins_can_be_switched_off() {
    let site = Site::new()
        .config("builtin_tools: []\ntwins: false")
        .page("a.md", "", "A")
        .built();
    assert_eq!(site.json("agent/tools.json")["tools"], json!([]));
    assert!(!site.has("a/index.md") && !site.has("search") && !site.has("agents"));
    assert_lacks(&site.read("a/index.html"), &["text/markdown"]);
}

#[test]
fn templates_come_from_the_site_then_its_theme_then_the_binary() {
    let site = Site::new()
        .config("extra: { mood: calm }")
        .file("data/shop/hours.yaml", "open: 9")
        .file("themes/default/templates/page.html", "theme page")
        .file("themes/default/templates/404.html", "theme 404")
        .file(
            "templates/page.html",
            "{{ site.extra.mood }} {{ data.shop.hours.open }} {{ page.params.own }}",
        )
        .page("a.md", "own: key", "")
        .built();
    assert_has(&site.read("a/index.html"), &["calm 9 key"]);
    assert_has(&site.read("404.html"), &["theme 404"]);
    assert_has(&site.read("index.html"), &["style.css"]);
}

#[test]
fn any_page_template_can_be_replaced_alone() {
    for theme in ["default", "minimal"] {
        for kind in [
            "home", "page", "section", "tags", "tag", "search", "agents", "404",
        ] {
            let site =
                Site::new()
                    .config(&format!("theme: {theme}"))
                    .page("blog/a.md", "tags: a", "");
            assert_ne!(
                site.file(&format!("templates/{kind}.html"), "zebra")
                    .built()
                    .mentioning("zebra"),
                NONE
            );
        }
    }
}

#[test]
fn a_template_error_has_its_file_and_line() {
    for template in [
        "\n{{ page.titel }}",
        "\n{% if %}",
        "\n{{ page.title | nope }}",
    ] {
        Site::new()
            .file("templates/page.html", template)
            .page("a.md", "", "")
            .refused(&["templates/page.html:2:"]);
    }
}
