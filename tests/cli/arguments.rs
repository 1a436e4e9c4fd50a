//! The slips that a call forgives, and the errors that say how to correct the rest.

use serde_json::json;

use crate::support::*;

fn shop() -> Site {
    let filters = "{ kind: {}, stocked: {}, max: { field: price, op: lte }, since: { field: added, op: gte } }";
    Site::new()
        .data_tool(
            "yaml",
            PRODUCTS,
            &format!("search: name\nfilters: {filters}"),
        )
        .built()
}

#[test]
fn harmless_slips_give_the_answer_of_the_correct_call() {
    let site = shop();
    for (slip, meant) in [
        (json!({ "max": "30" }), json!({ "max": 30 })),
        (json!({ "max": " 9.5 " }), json!({ "max": 9.5 })),
        (json!({ "kind": "LIGHT" }), json!({ "kind": "Light" })),
        (json!({ "stocked": "True" }), json!({ "stocked": true })),
        (
            json!({ "since": "2025-03-01T10:00:00Z" }),
            json!({ "since": "2025-03-01" }),
        ),
        (json!({ "page": "1" }), json!({})),
        (
            json!({ "query": " ", "kind": null, "unknown": null }),
            json!({}),
        ),
        (json!(null), json!({})),
    ] {
        let answer = site.call("t", slip.clone());
        assert_ne!(answer["items"].as_array().unwrap().len(), 0, "{slip}");
        assert_eq!(answer, site.call("t", meant), "{slip}");
    }
}

#[test]
fn other_mistakes_name_the_argument_and_what_it_accepts() {
    let site = shop();
    for (arguments, message) in [
        (json!({ "max": "cheap" }), r#""max" must be a number"#),
        (json!({ "max": [1] }), r#""max" must be a number"#),
        (
            json!({ "kind": "Lamp" }),
            r#""kind" must be one of "Light", "Seat""#,
        ),
        (json!({ "stocked": "maybe" }), "true or false"),
        (
            json!({ "since": "01/02/2026" }),
            r#"a date like "2026-03-01""#,
        ),
        (json!({ "page": 0 }), "a whole number from 1"),
        (json!({ "page": 1.5 }), "a whole number from 1"),
        (json!({ "query": {} }), r#""query" must be text"#),
        (json!({ "q": "lamp" }), r#"Unknown argument "q""#),
        (json!(["lamp"]), "as a JSON object"),
    ] {
        let usage = "Arguments: fields, kind, limit, max, page, query, since, stocked.";
        assert_error(
            &site.call("t", arguments),
            "invalid_arguments",
            &[message, usage],
        );
    }
}

#[test]
fn missing_and_needless_arguments_are_errors() {
    let site = Site::new().tool("value: 1").built();
    assert_error(
        &site.call("get_page", json!({})),
        "invalid_arguments",
        &[r#""id" is missing"#, "id (required)"],
    );
    assert_error(
        &site.call("t", json!({ "a": 1 })),
        "invalid_arguments",
        &["takes no arguments"],
    );
}

#[test]
fn an_unknown_tool_gets_near_matches() {
    let site = Site::new().with_page().built();
    assert_error(
        &site.call("search_page", json!({})),
        "not_found",
        &[r#"Near matches: "search_pages""#],
    );
    assert_error(
        &site.call("../tools", json!({})),
        "not_found",
        &["has no tool"],
    );
}
