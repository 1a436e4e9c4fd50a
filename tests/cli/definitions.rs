//! Where tool definitions are found, and how bad ones are refused.

use serde_json::json;

use crate::support::*;

#[test]
fn a_diagnostic_draws_the_place_and_a_hint() {
    let run = Site::new()
        .data_tool("yaml", PRODUCTS, "fields: [id, name, prise]")
        .run(&["build"])
        .exits(1);
    let expected = "\
error: tool `t` publishes the field `prise`, which no record has
  ┌─ data/agent_tools.yaml:4:22
  │
4 │   fields: [id, name, prise]
  │                      ^^^^^
  │
  = help: data/d.yaml has `price`

";
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("", expected));
}

#[test]
fn all_problems_are_reported_at_once_with_file_line_and_hint() {
    let tools = "\
- { name: has space, description: Tell the opening hours of the shop., value: 1 }
- { name: silent, value: 1 }
- { name: lost, description: List every product that is on sale., from: data/produts }
- { name: slip, description: Give the name of each shelf in use., from: data/products, feilds: [id] }
- { name: field, description: Show what each article would cost., from: data/products, fields: [prise] }
- { name: twice, description: Return the telephone number to call., value: 1 }
- { name: twice, description: Return the street address to visit., value: 2 }
";
    let found = Site::new()
        .file("data/products.yaml", PRODUCTS)
        .file(TOOLS, tools)
        .diagnostics();
    let expected = [
        (1, "would reject", "A-Z"),
        (2, "has no description", "add `description:`"),
        (3, "`data/produts`, which doesn't exist", "`data/products`"),
        (4, "unknown key `feilds`", "`fields`"),
        (5, "`prise`", "`price`"),
        (7, "defined twice", "data/agent_tools.yaml:6"),
    ];
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (error, (line, message, hint)) in found.iter().zip(expected) {
        assert_eq!(
            json!([error["severity"], error["file"], error["line"]]),
            json!(["error", TOOLS, line])
        );
        assert_has(error["message"].as_str().unwrap(), &[message]);
        assert_has(error["hint"].as_str().unwrap(), &[hint]);
    }
}

#[test]
fn each_bad_key_is_refused_at_its_line() {
    for (keys, message) in [
        ("value: 1", "both `from` and `value`"),
        ("fields: []", "publishes no field"),
        ("scope: everywhere", "unknown scope"),
        ("scope: page", "no page declares it"),
        ("scope: pages/none", "scope that doesn't exist"),
        ("page_size: 0", "a whole number above 0"),
        ("key: id\nsearch: name", "a lookup and a query"),
        ("key: page", "reserved"),
        ("filters: { query: { field: name } }", "reserved"),
        ("filters: { page_id: { field: name } }", "reserved"),
        (
            "filters: { top price: { field: price } }",
            "MCP clients reject",
        ),
        ("filters: { price: { op: less } }", "unknown value `less`"),
        ("types: { price: money }", "unknown value `money`"),
        ("sort: -prise", "`prise`, which no record has"),
        ("where: { knd: Seat }", "`knd`, which no record has"),
        ("where: { price: { gte: cheap } }", "can't compare"),
        ("where: { price: {} }", "`price`"),
    ] {
        Site::new()
            .data_tool("yaml", PRODUCTS, keys)
            .refused(&["data/agent_tools.yaml:4:", message]);
    }
}

#[test]
fn a_definition_needs_data_of_the_right_shape() {
    Site::new().tool("title: Shelves").refused(&["has no data"]);
    Site::new()
        .tool("from: page")
        .refused(&["without `fields`"]);
    Site::new()
        .data_tool("yaml", "id: a", "key: id")
        .refused(&["isn't a list of records"]);
    Site::new()
        .file("data/d.yaml", "items: []")
        .tool("from: data/d#/itmes")
        .refused(&["did you mean `items`?"]);
    Site::new()
        .data_tool("yaml", "- id: a\n- error: b", "")
        .refused(&["named `error`", "data/d.yaml:2:"]);
    let ordered = Site::new().data_tool(
        "yaml",
        "- price: ask\n- price: sold",
        "filters: { price: { op: lte } }",
    );
    ordered.refused(&["`ask`", "data/d.yaml:1:"]);
}

#[test]
fn names_that_differ_only_in_case_are_refused() {
    let tools = "- { name: Hours, description: Tell the opening hours of the shop., value: 1 }\n\
        - { name: hours, description: Return how long a delivery may take., value: 2 }";
    Site::new()
        .file(TOOLS, tools)
        .refused(&["some systems take for one file"]);
}

#[test]
fn an_example_that_finds_nothing_is_refused_at_its_line() {
    let site = |example| {
        let keys = format!("search: name\nexamples:\n  - {{ query: lamp }}\n  - {example}");
        Site::new().data_tool("yaml", PRODUCTS, &keys)
    };
    site("{ query: sofa }").refused(&["finds nothing", "data/agent_tools.yaml:7:"]);
    site("{ qeury: lamp }").refused(&["Unknown argument", "data/agent_tools.yaml:7:"]);
    assert_eq!(
        site("{ query: oak }").built().contract("t")["examples"],
        json!([{ "query": "lamp" }, { "query": "oak" }])
    );
}

#[test]
fn definitions_may_be_spread_over_files_of_any_format() {
    let site = Site::new()
        .config("builtin_tools: []")
        .file(
            "data/agent_tools/a.json",
            r#"[{"name": "a", "description": "Tell the opening hours.", "value": 1}]"#,
        )
        .file(
            "data/agent_tools/b.toml",
            "[[agent_tools]]\nname = 'b'\ndescription = 'Give the street address.'\nvalue = 2",
        )
        .file(
            "data/agent_tools/c.yaml",
            "name: c\ndescription: Return the delivery time.\nvalue: 3",
        )
        .built();
    assert_eq!(
        column(&site.json("agent/tools.json")["tools"], "name"),
        ["a", "b", "c"]
    );
    assert_eq!(site.call("b", json!({})), json!({ "value": 2 }));
}

#[test]
fn an_authors_tool_replaces_a_built_in_one() {
    let site = Site::new()
        .file(
            TOOLS,
            "- { name: get_page, description: Tell which page to start with., value: Home }",
        )
        .built();
    assert_eq!(site.call("get_page", json!({})), json!({ "value": "Home" }));
}

#[test]
fn title_and_hints_reach_the_page_and_the_manifest() {
    let site = Site::new()
        .tool("value: 1\ntitle: Shelves\nuntrusted: true")
        .built();
    for contract in [site.contract("t"), site.registered("index.html")[0].take()] {
        assert_eq!(contract["title"], "Shelves");
        assert_eq!(contract["annotations"]["readOnlyHint"], true);
        assert_eq!(contract["annotations"]["untrustedContentHint"], true);
    }
}

#[test]
fn a_name_that_the_answers_use_otherwise_is_a_warning() {
    Site::new()
        .with_page()
        .data_tool("yaml", "[{ href: a }, { href: b }]", "key: href")
        .warned(&["lists its keys as `href`", "argument:"]);
    Site::new()
        .page("a.md", "description: Short", "Long")
        .tool("from: pages\nfields: [title, { text: summary }]\nsearch: [text]")
        .warned(&["searches each page's own text"]);
}

#[test]
fn a_static_filter_on_a_mapping_is_blamed_alone() {
    let site = Site::new().data_tool(
        "yaml",
        "[{ o: { a: 1 } }]",
        "filters: { o: { static: true } }",
    );
    let run = site.run(&["build"]).exits(1).says(&["holds other fields"]);
    assert_lacks(&run.stderr, &["count_by"]);
}
