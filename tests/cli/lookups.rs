//! Tools with a `key`.

use serde_json::{Value, json};

use crate::support::*;

fn lookup(keys: &[&str]) -> Site {
    let records: Value = keys.iter().map(|key| json!({ "id": key })).collect();
    Site::new().data_tool("json", records.to_string(), "key: id")
}

#[test]
fn a_key_gives_its_record_and_is_the_one_required_argument() {
    let site = Site::new()
        .data_tool("yaml", PRODUCTS, "key: id\nfields: [id, price]")
        .built();
    assert_eq!(
        site.call("t", json!({ "id": "torch" })),
        json!({ "id": "torch", "price": 9.5 })
    );
    let input = &site.contract("t")["inputSchema"];
    assert_eq!(input["required"], json!(["id"]));
    assert_eq!(
        input["properties"]["id"]["enum"],
        json!(["lamp", "stool", "torch"])
    );
}

#[test]
fn the_first_file_lists_each_key_with_its_name_and_link() {
    let site = Site::new().data_tool("yaml", PRODUCTS, "key: id").built();
    let entry = &site.follow(&site.contract("t")["url"])["items"][0];
    assert_eq!(
        *entry,
        json!({ "id": "lamp", "name": "Desk lamp", "href": "https://example.org/agent/tools/t/key/lamp.json" })
    );
    assert_eq!(
        site.follow(&entry["href"]),
        site.call("t", json!({ "id": "lamp" }))
    );
}

#[test]
fn awkward_keys_find_their_own_records_in_plainly_named_files() {
    let (long_a, long_b) = ("x".repeat(300) + "a", "x".repeat(300) + "b");
    let keys = [
        "C++",
        "c++",
        "a/b",
        "a_2fb",
        "東京",
        "..",
        "../../../../../x",
        "index",
        "__proto__",
        "con",
        &long_a,
        &long_b,
    ];
    let site = lookup(&keys).built();
    for key in keys {
        assert_eq!(site.call("t", json!({ "id": key })), json!({ "id": key }));
    }
    let names = files(&site.path("public/agent/tools/t/key"));
    assert_eq!(names.len(), keys.len());
    assert!(names.keys().all(|name| {
        name.bytes()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-' | b'.'))
    }));
}

#[test]
fn case_spaces_and_unicode_form_are_forgiven_where_one_key_fits() {
    let site = lookup(&["Café", "ab", "AB"]).built();
    for id in ["café", " Café ", "Cafe\u{301}"] {
        assert_eq!(site.call("t", json!({ "id": id }))["id"], "Café");
    }
    assert_error(
        &site.call("t", json!({ "id": "Ab" })),
        "not_found",
        &[r#""ab""#, r#""AB""#],
    );
}

#[test]
fn numeric_keys_take_numbers_and_digits() {
    let site = Site::new()
        .data_tool("csv", "id,name\n7,a\n8,b", "key: id")
        .built();
    assert_eq!(
        site.contract("t")["inputSchema"]["properties"]["id"]["type"],
        "integer"
    );
    for id in [json!(7), json!("7"), json!(7.0)] {
        assert_eq!(site.call("t", json!({ "id": id }))["name"], "a");
    }
}

#[test]
fn a_wrong_key_gets_near_matches_but_a_lost_file_is_unavailable() {
    let site = lookup(&["lamp", "stool"]).built();
    assert_error(
        &site.call("t", json!({ "id": "lamps" })),
        "not_found",
        &[r#"Near matches: "lamp""#],
    );
    std::fs::remove_file(site.path("public/agent/tools/t/key/lamp.json")).unwrap();
    assert_error(
        &site.call("t", json!({ "id": "lamp" })),
        "unavailable",
        &["Try the call again"],
    );
}

#[test]
fn a_repeated_or_missing_key_is_refused_at_its_record() {
    let site = |data| Site::new().data_tool("yaml", data, "key: id");
    site("- id: a\n- id: a").refused(&["two records", "data/d.yaml:2:", "data/d.yaml:1"]);
    site("- id: a\n- name: b").refused(&["without a usable `id`", "data/d.yaml:2:"]);
}

#[test]
fn file_names_and_mapping_keys_serve_as_ids() {
    let folder = Site::new()
        .file("data/d/lamp.yaml", "price: 3")
        .file("data/d/stool.json", r#"{"price": 4}"#);
    let mapping = Site::new().file("data/d.yaml", "lamp: { price: 3 }\nstool: { price: 4 }");
    for site in [folder, mapping] {
        let site = site.tool("from: data/d\nkey: id").built();
        assert_eq!(
            site.call("t", json!({ "id": "stool" })),
            json!({ "id": "stool", "price": 4 })
        );
    }
}

#[test]
fn a_lookup_names_its_argument() {
    let data = "Product ID,page,name\nA1,7,Lamp\n";
    for (field, key) in [("Product ID", json!("A1")), ("page", json!(7))] {
        let keys = format!("key: {field}\nargument: id");
        let site = Site::new().data_tool("csv", data, &keys).built();
        assert_eq!(site.contract("t")["inputSchema"]["required"], json!(["id"]));
        let record = site.call("t", json!({ "id": key }));
        assert_eq!(
            record,
            json!({ "Product ID": "A1", "page": 7, "name": "Lamp" })
        );
        let listed = &site.json("agent/tools/t.json")["items"][0];
        assert_eq!(listed["id"], key);
        assert_eq!(site.follow(&listed["href"]), record);
    }
    for (keys, problem) in [
        ("argument: id", "`argument` without `key`"),
        ("key: name\nargument: page", "reserved"),
        ("key: name\nargument: my id", "can't have an argument named"),
        ("key: name\nargument: href", "can't have an argument named"),
    ] {
        Site::new().data_tool("csv", data, keys).refused(&[problem]);
    }
}

#[test]
fn without_a_server_the_curl_command_fetches_the_answer_beside_it() {
    for examples in ["", "examples: [id: torch]", "examples: [id: TORCH]"] {
        let own = "n: 1\nagent_tools: [{ name: get_n, description: Give the number of this page., from: page, fields: [n] }]";
        let site = Site::new()
            .page("a.md", own, "Text.")
            .page("b.md", &own.replace("n: 1", "n: 2"), "Text.")
            .data_tool("yaml", PRODUCTS, &format!("key: id\n{examples}"))
            .built();
        let report = site.run(&["check", "--json"]).json();
        for name in ["t", "get_page", "get_n"] {
            let mut tools = report["tools"].as_array().unwrap().iter();
            let tool = tools.find(|tool| tool["name"] == name).unwrap();
            let url = tool["curl_command"].as_str().unwrap().replace("curl ", "");
            let example = serde_json::from_str(tool["example"].as_str().unwrap()).unwrap();
            assert_eq!(
                site.follow(&json!(url.trim_matches('\''))),
                site.call(name, example)
            );
            assert_has(
                &site.read("agents/index.html"),
                &[url.rsplit('/').next().unwrap().trim_matches('\'')],
            );
        }
    }
}
