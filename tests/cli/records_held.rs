//! A selection or a table that doesn't mean what it seems to never publishes more in silence.

use serde_json::json;

use crate::support::*;

const ITEMS: &str = "items:\n- { id: a, status: active }\n- { id: b, status: old }\n";

#[test]
fn an_empty_where_or_fields_is_an_error() {
    for (keys, message) in [
        ("fields:", "publishes no field"),
        ("fields: []", "publishes no field"),
        ("where:", "`where` without a condition"),
        ("where: {}", "`where` without a condition"),
        ("where: { kind: [] }", "can't compare `kind` with nothing"),
        (
            "where: { kind: { contains: '' } }",
            "can't compare `kind` with nothing",
        ),
        (
            "where: { kind: { excludes: [] } }",
            "can't compare `kind` with nothing",
        ),
        (
            "where: { kind: { excludes: } }",
            "can't compare `kind` with nothing",
        ),
    ] {
        Site::new()
            .data_tool("yaml", PRODUCTS, keys)
            .refused(&["agent_tools.yaml:4", message]);
    }
}

#[test]
fn where_cannot_choose_among_the_items_of_one_record() {
    Site::new()
        .data_tool("yaml", ITEMS, "where: { items.status: active }")
        .refused(&[
            "agent_tools.yaml:4",
            "`from: data/d#/items`, and `status` in `where`",
        ]);
}

#[test]
fn a_condition_that_likely_means_more_is_an_error() {
    let shelves =
        "- { items: [{ status: active }, { status: old }] }\n- { items: [{ status: old }] }";
    for (data, keys, text) in [
        (
            shelves,
            "where: { items.status: active }",
            "all of a record's `items`",
        ),
        (
            PRODUCTS,
            "where: { kind: { excludes: Saet } }",
            "did you mean `Seat`?",
        ),
        (
            PRODUCTS,
            "where: { kind: { excludes: 'Seat, Light' } }",
            "`[Seat, Light]`",
        ),
        (
            "- { id: a }\n- { id: b, status: x }",
            "where:\n  status:",
            "write `null`",
        ),
    ] {
        Site::new().data_tool("yaml", data, keys).refused(&[text]);
    }
}

#[test]
fn the_hint_for_a_flagged_record_leaves_it_out() {
    let data = "- { id: a }\n- { id: b, draft: true }\n- { id: c, draft: false }";
    let site = Site::new()
        .data_tool("yaml", data, "where: {draft: {excludes: true}}")
        .built();
    assert_eq!(site.ids("t", json!({})), ["a", "c"]);
}

#[test]
fn a_stray_quote_or_a_short_row_gets_a_message_at_its_row() {
    let site = |rows: &str| {
        Site::new().data_tool(
            "csv",
            format!("name,notes,cost\nlamp,,11\n{rows}\n"),
            "fields: [name, notes]",
        )
    };
    site("chair,\",22\nrug,\",33").refused(&["d.csv:3", "a stray quote"]);
    site("chair,\"big,22\nrug,12\" wide,33").refused(&["d.csv:3", "a stray quote"]);
    site("chair,\"big,22\nrug,12\",33").refused(&["`cost`", "d.csv:3"]);
    site("chair,\"big,22\nlamp,x\nrug,soft, 5\",33").refused(&["`cost`", "d.csv:3"]);
    site("chair,\"12 High St, Soho\nLondon, UK\",33").build();
    site("chair,22").refused(&["`cost`", "d.csv:3", "2 of the header's 3 cells"]);
    let site = site("chair,\"Oak.\nA 12\"\" seat\",22").built();
    assert_eq!(
        site.call("t", json!({}))["items"][1]["notes"],
        "Oak.\nA 12\" seat"
    );
}

#[test]
fn csv_is_read_as_people_type_it() {
    let data = "name, notes, cost\nlamp, \"warm, soft\", 11\nrug, TRUE, 2\nvase, \"big\" one, 3\nmat,\"a, \"\"b\"\"\",4\n";
    let site = Site::new().data_tool("csv", data, "").built();
    let items = &site.call("t", json!({}))["items"];
    assert_eq!(
        column(items, "notes"),
        ["warm, soft", "TRUE", "\"big\" one", "a, \"b\""]
    );
    assert_eq!(items[0]["cost"], 11);
}

#[test]
fn an_emptied_index_file_is_unavailable_and_not_a_miss() {
    let site = Site::new()
        .with_page()
        .data_tool("yaml", PRODUCTS, "search: name\nfilters: { kind: {} }")
        .built();
    let stamp = site.json("agent/tools/t/spec.json")["list"]["index"]["stamp"].clone();
    let folder = format!("public/agent/tools/t/index/{}", stamp.as_str().unwrap());
    for empty in ["{}", "[]"] {
        site.write(&format!("{folder}/terms-0.json"), empty);
        site.write(&format!("{folder}/filter-0.json"), empty);
        for arguments in [json!({ "query": "lamp" }), json!({ "kind": "Seat" })] {
            assert_error(
                &site.call("t", arguments),
                "unavailable",
                &["agent/tools/t/"],
            );
        }
    }
    let empty = Site::new().with_page().built();
    assert_eq!(
        empty.ids("search_pages", json!({ "query": "a", "tag": "b" })),
        NONE
    );
}

#[test]
fn an_unclosed_quote_is_reported_where_it_opens() {
    for rest in [
        "language: en\ntheme: minimal\n",
        "author: \"Me\"\nlanguage: en\n",
    ] {
        Site::new()
            .file(
                "toolpress.yaml",
                format!("title: \"My site\nbase_url: https://example.org/\n{rest}"),
            )
            .refused(&["toolpress.yaml:1:8", "a quote opens here"]);
    }
}

#[test]
fn a_tool_with_another_key_on_each_page_keeps_a_small_schema() {
    let site = Site::new();
    for number in 0..150 {
        let tool = format!(
            "{{ name: t, description: Return the notes on this page., value: {{ k{number}: 1 }} }}"
        );
        site.write(
            &format!("content/p{number}.md"),
            format!("---\nagent_tools: [{tool}]\n---\n"),
        );
    }
    assert_eq!(
        site.built().contract("t")["outputSchema"],
        json!({ "type": "object" })
    );
}

#[test]
fn a_flag_is_noticed_in_any_case_and_with_any_tick() {
    for (column, value) in [
        ("Is Private", "yes"),
        ("IsPrivate", "true"),
        ("Is_Draft", "X"),
        ("draft", "✓"),
    ] {
        Site::new()
            .with_page()
            .data_tool("csv", format!("id,{column}\na,{value}\nb,\n"), "")
            .guessed(&["not-hidden", column]);
    }
}

#[test]
fn excluding_one_spelling_of_a_flag_does_not_silence_another() {
    let site = |keys: &str| {
        let data = "[{ id: a, draft: true }, { id: b, draft: yes }, { id: c }]";
        Site::new().with_page().data_tool("yaml", data, keys)
    };
    site("where: { draft: { excludes: true } }").guessed(&["`draft: yes`"]);
    let both = site("where: { draft: { excludes: [true, yes] } }").built();
    assert_eq!(both.ids("t", json!({})), ["c"]);
}

#[test]
fn a_declared_flag_outlasts_the_last_record_that_has_it() {
    let site = |keys: &str| {
        Site::new()
            .with_page()
            .data_tool("yaml", "[{ id: a }]", keys)
    };
    let condition = "where: { draft: { excludes: true } }";
    let declared = site(&format!("types: {{ draft: boolean }}\n{condition}")).built();
    assert_eq!(declared.ids("t", json!({})), ["a"]);
    site(condition).refused(&["which no record has"]);
    site("types: { draft: boolean }").refused(&["which no record has"]);
}

#[test]
fn a_blank_condition_is_noticed_at_the_very_end_of_its_file() {
    let tool =
        "- name: t\n  description: Return what the shop has.\n  from: data/d\n  where:\n    s:";
    Site::new()
        .with_page()
        .file("data/d.yaml", "[{ id: a, s: x }, { id: b }]")
        .file(TOOLS, tool)
        .refused(&["has no value for `s`"]);
}
