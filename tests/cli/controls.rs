//! `sort`, `limit`, `count_by`, lists of values, `unmatched`, and the files that stand for calls.

use serde_json::{Value, json};

use crate::support::*;

const KEYS: &str = "\
search: [name]
show: [id, price]
sorts: [price, name]
count_by: [kind, tags, added.year]
filters:
  kind: { static: true }
  tags: { many: all }
  any_tag: { field: tags, many: any }
  without: { field: name, op: excludes, many: any }
  not_one: { field: name, op: excludes }
  name: { op: contains }";

fn shop() -> Site {
    Site::new().data_tool("yaml", PRODUCTS, KEYS).built()
}

fn counts(answer: &Value) -> Vec<String> {
    let entries = answer["counts"].as_array().unwrap().iter();
    entries
        .map(|entry| format!("{} {}", entry["value"], entry["count"]))
        .collect()
}

#[test]
fn sorts_limits_and_lists_choose_the_items() {
    let site = shop();
    for (arguments, ids) in [
        (json!({ "sort": "price" }), &["torch", "lamp", "stool"][..]),
        (json!({ "sort": "-name", "limit": 2 }), &["torch", "stool"]),
        (json!({ "sort": "-name", "limit": 2, "page": 2 }), &["lamp"]),
        (
            json!({ "query": "desk lamp oak", "sort": "-price" }),
            &["stool", "lamp"],
        ),
        (json!({ "tags": ["home", "work"] }), &["lamp"]),
        (json!({ "tags": "home, work" }), &["lamp"]),
        (json!({ "tags": [] }), &["lamp", "torch", "stool"]),
        (json!({ "any_tag": ["travel", "work"] }), &["lamp", "torch"]),
        (json!({ "without": "lamp, torch" }), &["stool"]),
    ] {
        assert_eq!(site.ids("t", arguments.clone()), ids, "{arguments}");
    }
}

#[test]
fn a_field_outside_show_still_gives_an_excerpt() {
    assert_eq!(
        shop().call("t", json!({ "query": "oak" }))["items"],
        json!([{ "id": "stool", "price": 120, "excerpt": "Oak stool" }])
    );
}

#[test]
fn counts_are_of_what_the_filters_leave_and_load_no_records() {
    let site = shop();
    for path in site
        .outputs()
        .keys()
        .filter(|path| path.contains("/records-"))
    {
        std::fs::remove_file(site.path("public").join(path)).unwrap();
    }
    assert_error(
        &site.call("t", json!({ "kind": "Seat" })),
        "unavailable",
        &[],
    );
    let answer = site.call("t", json!({ "count_by": "tags" }));
    assert_eq!(
        counts(&answer),
        [r#""home" 2"#, r#""travel" 1"#, r#""work" 1"#]
    );
    assert_includes(
        &answer,
        &json!({ "items": null, "total": 3, "distinct": 3 }),
        "",
    );
    let narrowed = json!({ "count_by": "added.year", "kind": "light", "query": "lamp stool" });
    assert_eq!(counts(&site.call("t", narrowed)), ["2025 1"]);
}

#[test]
fn a_word_or_value_that_no_record_has_is_named_with_near_ones() {
    let answer = shop().call("t", json!({ "query": "poket lamp", "name": "lampp" }));
    assert_eq!(
        answer["unmatched"],
        json!([
            { "argument": "query", "value": "poket", "near": ["pocket"], "used": "pocket" },
            { "argument": "name", "value": "lampp", "near": ["lamp"] },
        ])
    );
}

#[test]
fn several_values_for_a_filter_that_takes_one_get_told_so() {
    let site = shop();
    let answer = site.call("t", json!({ "not_one": "lamp, torch" }));
    assert_has(
        answer["unmatched"][0]["note"].as_str().unwrap(),
        &["takes one value"],
    );
    for given in [
        json!("Light, Seat"),
        json!(["Light", "Seat"]),
        json!("Light or Seat"),
    ] {
        let refusal = site.call("t", json!({ "kind": given }));
        assert_error(&refusal, "invalid_arguments", &["takes one value"]);
    }
}

#[test]
fn counts_and_static_answers_are_linked_files_equal_to_the_calls() {
    let site = shop();
    let links = &site.contract("t")["counts"];
    assert_eq!(
        site.follow(&links["tags"]),
        site.call("t", json!({ "count_by": "tags" }))
    );
    let kinds = site.follow(&links["kind"]);
    assert_eq!(counts(&kinds), [r#""Light" 2"#, r#""Seat" 1"#]);
    for entry in kinds["counts"].as_array().unwrap() {
        assert_eq!(
            site.follow(&entry["href"]),
            site.call("t", json!({ "kind": entry["value"] }))
        );
    }
    assert_has(&site.read("llms.txt"), &[links["kind"].as_str().unwrap()]);
    assert_has(
        &site.read("agents/index.html"),
        &[links["kind"].as_str().unwrap()],
    );
    assert_has(
        &site.read("agent/openapi.json"),
        &["/t/counts/kind.json", "/t/by/kind/{value}.json"],
    );
}

#[test]
fn an_author_s_own_filter_keeps_the_name_of_a_control() {
    let data = "- { id: a, limit: 30, sort: oak }\n- { id: b, limit: 50, sort: elm }";
    let site = Site::new()
        .data_tool("yaml", data, "filters: { limit: {}, sort: {} }")
        .built();
    assert_eq!(site.ids("t", json!({ "limit": 50 })), ["b"]);
    assert_eq!(site.ids("t", json!({ "sort": "oak" })), ["a"]);
}

#[test]
fn each_bad_control_has_its_line_and_cause() {
    for (keys, cause) in [
        ("sorts: [prise]", "price"),
        ("count_by: [name.year]", "types: {name: date}"),
        ("show: [cost]", "`cost`"),
        (
            "filters: { price: { op: gte, many: any } }",
            "can't take a list",
        ),
        (
            "filters: { name: { op: contains, static: true } }",
            "can't be `static`",
        ),
        ("filters: { kind: { many: true } }", "any"),
    ] {
        let site = Site::new().data_tool("yaml", PRODUCTS, keys);
        site.refused(&[&format!("{TOOLS}:4"), cause]);
    }
}

fn blog(tag: impl Fn(usize) -> String) -> Site {
    let mut site = Site::new();
    for number in 0..24 {
        let (section, lang) = [("notes", "en"), ("trips", "ja")][number % 2];
        let (year, day) = (2024 + number / 20, number + 1);
        let front = format!(
            "date: {year}-03-{day:02}\nlang: {lang}\ntags: [{}]",
            tag(number)
        );
        site = site.page(&format!("{section}/p{number}.md"), &front, "Text.");
    }
    site.built()
}

#[test]
fn search_pages_filters_sorts_and_counts_by_date() {
    let site = blog(|number| format!("t{}", number % 3));
    let years = site.call("search_pages", json!({ "count_by": "year" }));
    assert_eq!(counts(&years), ["2024 20", "2025 4"]);
    let oldest = json!({ "after": "2024-03-19", "before": "2025", "sort": "date", "limit": 2 });
    assert_eq!(site.ids("search_pages", oldest), ["notes/p18", "trips/p19"]);
    let counted = &site.contract("search_pages")["inputSchema"]["properties"]["count_by"];
    assert_eq!(counted["enum"], json!(["tags", "year", "section", "lang"]));
    assert_eq!(
        site.json("agent/tools/search_pages/by/tag/t1.json")["total"],
        8
    );
    assert_has(&site.read("llms.txt"), &["trips/p23/index.md): 2025-03-24"]);
}

#[test]
fn the_built_in_tools_keep_within_420_tokens_whatever_the_tags() {
    for length in [1, 2, 3, 4, 6, 9, 18] {
        let site = blog(|number| format!("{}{number}", "t".repeat(length)));
        let report = site.run(&["check", "--json"]).json();
        let tools = report["tools"].as_array().unwrap().iter();
        let tokens: u64 = tools.map(|tool| tool["tokens"].as_u64().unwrap()).sum();
        assert!(
            (300..=420).contains(&tokens),
            "{tokens} for tags of {length}"
        );
    }
}
