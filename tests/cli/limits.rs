//! The stated limits. Each runaway input runs under caps, so a missing limit fails the test and spares the machine.

use serde_json::json;

use crate::server::Host;
use crate::support::*;

/// 3 GB of address space, and a minute of processor time.
const CAPS: &str = "ulimit -v 3000000; ulimit -t 60";

#[track_caller]
fn assert_stopped(site: Site, texts: &[&str]) {
    site.build_after(CAPS)
        .exits(1)
        .says(texts)
        .says(&["help: "]);
}

fn nested(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

#[test]
fn a_huge_source_file_is_refused_unread() {
    for path in ["content/a.md", "data/a.json", "templates/a.html"] {
        let site = Site::new().file(path, "");
        std::fs::File::create(site.path(path))
            .unwrap()
            .set_len((64 << 20) + 1)
            .unwrap();
        assert_stopped(site, &[path, "limit of 64 MiB"]);
    }
}

#[test]
fn deep_nesting_is_refused() {
    for path in ["data/a.json", "data/a.yaml"] {
        Site::new()
            .file(path, nested(100))
            .build_after(CAPS)
            .exits(0);
        for depth in [101, 1_000_000] {
            assert_stopped(
                Site::new().file(path, nested(depth)),
                &[path, "limit of 100", "flatten the data"],
            );
        }
    }
    assert_stopped(
        Site::new().page("a.md", &format!("a: {}", nested(1_000_000)), ""),
        &["content/a.md", "limit of 100"],
    );
    assert_stopped(
        Site::new().file("data/a.toml", format!("a = {}", nested(1_000_000))),
        &["data/a.toml"],
    );
}

#[test]
fn alias_expansion_is_bounded() {
    let levels = (1..30).map(|level| {
        format!(
            "a{level}: &a{level} [{}]\n",
            format!("*a{}, ", level - 1).repeat(9)
        )
    });
    let deep = format!("a0: &a0 x\n{}", levels.collect::<String>());
    let wide = format!(
        "a: &a {}\nb: [{}]",
        "x".repeat(100_000),
        "*a, ".repeat(50_000)
    );
    for yaml in [deep, wide] {
        assert_stopped(
            Site::new().file("data/a.yaml", yaml),
            &["data/a.yaml", "aliases expand past the limit"],
        );
    }
}

#[test]
fn a_table_of_too_many_cells_is_refused_however_small_its_file() {
    let header: Vec<_> = (0..10_000).map(|n| format!("c{n}")).collect();
    let csv = header.join(",") + &"\n1".repeat(50_000);
    assert_stopped(
        Site::new().file("data/a.csv", csv),
        &["data/a.csv:1", "limit of 5 million"],
    );
}

#[test]
fn an_error_at_each_of_100_000_rows_is_reported_briefly() {
    let site = Site::new().data_tool(
        "csv",
        "a".to_owned() + &"\nx".repeat(100_000),
        "types: { a: integer }",
    );
    let run = site.build_after(CAPS).exits(1).says(&[
        "error: data/d.csv:1001: ",
        "99000 more",
        "100000 errors",
    ]);
    assert_eq!(run.stderr.matches("help: ").count(), 20);
    assert_lacks(&run.stderr, &["data/d.csv:1002"]);
}

#[test]
fn a_summary_marker_at_the_end_of_a_long_page_builds() {
    let words: String = (0..150_000).map(|n| format!("w{n}x ")).collect();
    Site::new()
        .page("a.md", "", &(words + "\n\n<!--more-->"))
        .build_after(CAPS)
        .exits(0);
}

fn with_template(template: &str) -> Site {
    Site::new()
        .file("templates/page.html", template)
        .page("a.md", "", "")
}

#[test]
fn template_recursion_is_stopped() {
    for (template, message, hint) in [
        (
            "{% component again() %}{{ <again/> }}{% endcomponent %}{{ <again/> }}",
            "recursion",
            "ends the calls",
        ),
        (
            r#"{% include "page.html" %}"#,
            "Circular",
            "can't include itself",
        ),
        (
            r#"{% extends "page.html" %}"#,
            "Circular",
            "can't extend itself",
        ),
    ] {
        assert_stopped(
            with_template(template),
            &["templates/page.html:1", message, hint],
        );
    }
}

#[test]
fn a_missing_or_overgrown_template_gets_a_hint_of_its_own() {
    let deep_tags = "{% if true %}".repeat(200) + &"{% endif %}".repeat(200);
    let deep_value = format!("{{{{ {}1{} }}}}", "(".repeat(200), ")".repeat(200));
    for (template, hint) in [
        (r#"{% include "none.html" %}"#, "below templates/"),
        (r#"{% extends "none.html" %}"#, "below templates/"),
        (deep_tags.as_str(), "inner tags"),
        (deep_value.as_str(), "in steps"),
    ] {
        assert_stopped(with_template(template), &[hint]);
    }
}

#[test]
fn a_runaway_template_is_stopped() {
    let template = format!(
        "{{% for i in range(end=100000) %}}{}{{% endfor %}}",
        "x".repeat(100_000)
    );
    assert_stopped(
        with_template(&template),
        &["templates/page.html", "limit of 128 MiB", "a loop"],
    );
}

#[test]
fn deeply_nested_markdown_builds() {
    for opening in [">", "<div>", "[", "*a "] {
        Site::new()
            .page("a.md", "", &(opening.repeat(20_000) + " x"))
            .build_after(CAPS)
            .exits(0);
    }
}

#[test]
fn a_name_too_long_for_a_file_system_is_refused() {
    let site = |length| Site::new().page("a.md", &format!("slug: {}", "a".repeat(length)), "");
    site(255).build();
    assert_stopped(site(256), &["content/a.md", "at most 255 bytes"]);
}

#[test]
fn long_arguments_are_refused() {
    let site = Site::new().with_page().built();
    let search = |length| site.call("search_pages", json!({ "query": "語".repeat(length) }));
    assert_eq!(search(500)["total"], 0);
    assert_error(
        &search(501),
        "invalid_arguments",
        &["at most 500 characters"],
    );
    let open = |length| site.call("get_page", json!({ "id": "a".repeat(length) }));
    assert_error(&open(2000), "not_found", &[]);
    assert_error(
        &open(2001),
        "invalid_arguments",
        &["at most 2000 characters"],
    );
}

#[test]
fn only_the_first_96_terms_of_a_query_count() {
    let site = Site::new().page("a.md", "", "needle").built();
    let after = |count| (0..count).map(|n| format!("w{n} ")).collect::<String>() + "needle";
    assert_eq!(
        site.ids("search_pages", json!({ "query": after(95) })),
        ["a"]
    );
    assert_eq!(
        site.ids("search_pages", json!({ "query": after(96) })),
        NONE
    );
}

#[test]
fn a_call_on_100_000_records_loads_a_small_part_of_them() {
    let rows: String = (0..100_000)
        .map(|n| format!("r{n},Widget w{n},k{},{n}\n", n % 7))
        .collect();
    // A lookup writes a file for each key, so it takes only enough of them to need several lists of keys.
    let tools = "\
- { name: find, description: Find widgets by keyword., from: data/d, search: name, page_size: 200,
    filters: { kind: {} } }
- { name: get, description: Return one record by its id., from: data/d, key: id, where: { rank: { lte: 2100 } } }";
    let site = Site::new()
        .file("data/d.csv", format!("id,name,kind,rank\n{rows}"))
        .file(TOOLS, tools);
    site.build_after("ulimit -v 3000000; ulimit -t 180")
        .exits(0);

    let host = Host::new(site.path("public"), 404);
    let call = |tool, arguments: serde_json::Value| {
        let answer = site
            .run(&["call", &host.url, tool, &arguments.to_string()])
            .answer();
        let (requests, bytes) = host.traffic();
        assert!(
            requests <= 8 && bytes < rows.len() / 20,
            "{arguments}: {requests} requests, {bytes} bytes"
        );
        answer
    };
    assert_eq!(call("find", json!({}))["total"], 100_000);
    assert_eq!(
        column(&call("find", json!({ "query": "w99998" }))["items"], "id"),
        ["r99998"]
    );
    assert_eq!(call("get", json!({ "id": "r2099" }))["rank"], 2099);
    assert_eq!(call("get", json!({ "id": "R999" }))["rank"], 999);
    assert_error(
        &call("get", json!({ "id": "r2101" })),
        "not_found",
        &["Near matches"],
    );
}
