//! Filters and paging.

use serde_json::{Value, json};

use crate::support::*;

fn shop() -> Site {
    let filters = "\
filters:
  kind: { description: Only this kind. }
  tag: { field: tags }
  stocked: {}
  min: { field: price, op: gte }
  max: { field: price, op: lte }
  since: { field: added, op: gte }
  until: { field: added, op: lte }
  with: { field: name, op: contains }
  without: { field: tags, op: excludes }";
    Site::new()
        .data_tool(
            "yaml",
            PRODUCTS,
            &format!("search: name\nsort: -price\n{filters}"),
        )
        .built()
}

#[test]
fn each_operator_narrows_the_sorted_list() {
    let site = shop();
    for (arguments, ids) in [
        (json!({}), &["stool", "lamp", "torch"][..]),
        (json!({ "kind": "Light" }), &["lamp", "torch"]),
        (json!({ "tag": "work" }), &["lamp"]),
        (json!({ "stocked": false }), &["torch"]),
        (json!({ "min": 30 }), &["stool", "lamp"]),
        (json!({ "max": 30 }), &["lamp", "torch"]),
        (json!({ "max": 0 }), &[]),
        (json!({ "since": "2025-03-01" }), &["lamp", "torch"]),
        (json!({ "until": "2025" }), &["stool", "lamp"]),
        (json!({ "with": "K STO" }), &["stool"]),
        (json!({ "without": "HOM" }), &["torch"]),
        (
            json!({ "query": "lamp torch stool", "kind": "Light", "min": 10 }),
            &["lamp"],
        ),
    ] {
        assert_eq!(site.ids("t", arguments.clone()), ids, "{arguments}");
    }
}

#[test]
fn schemas_are_derived_from_the_data() {
    let contract = shop().contract("t");
    let arguments = &contract["inputSchema"]["properties"];
    assert_eq!(
        arguments["kind"],
        json!({ "type": "string", "description": "Only this kind.", "enum": ["Light", "Seat"] })
    );
    assert_eq!(
        json!([
            arguments["max"]["type"],
            arguments["stocked"]["type"],
            arguments["since"]["type"]
        ]),
        json!(["number", "boolean", "string"])
    );
    assert_has(
        &arguments["since"].to_string(),
        &["2026-03-01 or 2026-03 or today"],
    );
    assert!(
        arguments
            .as_object()
            .unwrap()
            .values()
            .all(|argument| argument["description"].is_string())
    );
    let item = &contract["outputSchema"]["properties"]["items"]["items"]["properties"];
    assert_eq!(
        json!([item["price"], item["tags"]["items"]]),
        json!([{ "type": "number" }, { "type": "string" }])
    );
    assert_lacks(&contract.to_string(), &["$ref", "oneOf", "null"]);
}

fn numbered(count: usize, padding: impl Fn(usize) -> usize) -> String {
    let record = |n| json!({ "id": format!("r{n}"), "kind": "a", "text": format!("word {}", "é\"".repeat(padding(n))) });
    (0..count).map(record).collect::<Value>().to_string()
}

#[test]
fn many_values_make_no_enum() {
    let choices = |count| {
        let site = Site::new()
            .data_tool("json", numbered(count, |_| 0), "filters: { id: {} }")
            .built();
        site.contract("t")["inputSchema"]["properties"]["id"]["enum"]
            .as_array()
            .map(Vec::len)
    };
    assert_eq!([choices(25), choices(26)], [Some(25), None]);
}

#[test]
fn a_list_has_pages_as_files_and_a_query_echoes_its_arguments() {
    let site = Site::new()
        .data_tool(
            "yaml",
            PRODUCTS,
            "fields: [id, kind]\nfilters: { kind: {} }\npage_size: 1",
        )
        .built();
    let (items, href) = (
        json!([{ "id": "lamp", "kind": "Light" }]),
        "https://example.org/agent/tools/t/page/2.json",
    );
    let first = json!({ "items": items, "total": 3, "page": 1, "next_page": 2, "next_href": href, "arguments": {} });
    assert_eq!(site.call("t", json!({})), first);
    assert_eq!(site.json("agent/tools/t.json"), first);
    assert_eq!(
        site.follow(&json!(href)),
        site.call("t", json!({ "page": 2 }))
    );
    assert_eq!(
        site.call("t", json!({ "page": 4 })),
        json!({ "items": [], "total": 3, "page": 4, "arguments": {} })
    );
    let filtered = json!({ "items": items, "total": 2, "page": 1, "next_page": 2, "arguments": { "kind": "Light" } });
    assert_eq!(site.call("t", json!({ "kind": "light" })), filtered);
}

#[test]
fn pages_fit_the_budget_and_hold_every_record_once() {
    let data = numbered(23, |n| n * 37 % 120);
    let site = Site::new()
        .config("max_answer_chars: 1000")
        .data_tool("json", data, "search: text\nfilters: { kind: {} }")
        .built();
    for mut arguments in [
        json!({}),
        json!({ "kind": "a" }),
        json!({ "query": "word" }),
    ] {
        let mut ids = Vec::new();
        loop {
            let answer = site.call("t", arguments.clone());
            assert!(answer.to_string().chars().count() <= 1000, "{answer}");
            ids.extend(column(&answer["items"], "id"));
            let Some(next) = answer.get("next_page") else {
                break;
            };
            arguments["page"] = next.clone();
        }
        ids.sort_by_key(|id| id[1..].parse::<usize>().unwrap());
        assert_eq!(ids, (0..23).map(|n| format!("r{n}")).collect::<Vec<_>>());
    }
}
