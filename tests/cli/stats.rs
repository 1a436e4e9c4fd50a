//! The argument `stats`.

use serde_json::json;

use crate::support::*;

const MENU: &str = "id,kind,price,takes,added,name
a,tea,$0.10,1:30:00,2026/3/1,Green
b,tea,$0.20,45:00,2025/12/24,Black
c,fish,Ask,,,Bream
d,fish,$12,0:15:00,,Cod
e,water,,,,Tap
";

fn menu() -> Site {
    let keys = "stats: [price, takes, added]\ncount_by: kind\nsorts: price\nfilters: { kind: {} }";
    Site::new().data_tool("csv", MENU, keys).built()
}

#[test]
fn amounts_add_up_exactly_and_words_are_skipped() {
    let site = menu();
    assert_eq!(
        site.call(
            "t",
            json!({ "stats": "price", "kind": "tea", "sort": "price", "limit": 1 })
        ),
        json!({
            "stats": { "count": 2, "sum": 0.3, "mean": 0.15, "min": 0.1, "max": 0.2 },
            "total": 2,
            "page": 1,
            "arguments": { "kind": "tea", "stats": "price" },
        })
    );
    let all = json!({ "stats": { "count": 3, "sum": 12.3, "max": 12 }, "total": 5, "skipped": 1 });
    assert_includes(&site.call("t", json!({ "stats": "price" })), &all, "");
    assert_has(
        &site.contract("t")["inputSchema"].to_string(),
        &["price is in $"],
    );
}

#[test]
fn large_amounts_are_no_day_counts() {
    let data = "price\n25000.50\n31000.25\nAsk\n";
    let site = Site::new().data_tool("csv", data, "stats: price").built();
    assert_eq!(
        site.call("t", json!({ "stats": "price" }))["stats"]["sum"],
        56000.75
    );
}

#[test]
fn each_count_has_them() {
    assert_eq!(
        menu().call("t", json!({ "stats": "price", "count_by": "kind" }))["counts"],
        json!([
            { "value": "fish", "count": 2, "stats": { "count": 1, "sum": 12, "mean": 12, "min": 12, "max": 12 } },
            { "value": "tea", "count": 2, "stats": { "count": 2, "sum": 0.3, "mean": 0.15, "min": 0.1, "max": 0.2 } },
            { "value": "water", "count": 1, "stats": { "count": 0 } },
        ])
    );
}

#[test]
fn durations_are_summed_and_dates_have_a_first_and_a_last() {
    let site = menu();
    assert_eq!(
        site.call("t", json!({ "stats": "takes" }))["stats"],
        json!({ "count": 3, "sum": "2:30:00", "mean": "0:50:00", "min": "0:15:00", "max": "1:30:00" })
    );
    assert_eq!(
        site.call("t", json!({ "stats": "added" }))["stats"],
        json!({ "count": 2, "min": "2025-12-24", "max": "2026-03-01" })
    );
}

#[test]
fn only_a_published_field_with_one_reading_will_do() {
    for (data, keys, problem) in [
        (MENU, "stats: name", "compares `name` by size"),
        (
            MENU,
            "fields: [id]\nstats: price",
            "unpublished field `price`",
        ),
        (
            MENU,
            "stats: price\nfilters: { stats: { field: kind } }",
            "beside the argument",
        ),
        ("price\n1.200\n950\n", "stats: price", "two readings"),
    ] {
        Site::new().data_tool("csv", data, keys).refused(&[problem]);
    }
}

#[test]
fn a_filter_named_stats_or_fields_keeps_its_meaning() {
    let keys = "filters: { stats: { field: kind }, fields: { field: name } }";
    let site = Site::new().data_tool("csv", MENU, keys).built();
    assert_eq!(
        site.ids("t", json!({ "stats": "fish", "fields": "Cod" })),
        ["d"]
    );
}
