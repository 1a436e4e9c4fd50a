//! Pages that fill an answer, the argument `fields`, and `all.json`.

use serde_json::{Value, json};

use crate::support::*;

fn shelf(count: usize, keys: &str) -> Site {
    let book = |number: usize| {
        json!({
            "id": format!("b{number}"),
            "kind": if number.is_multiple_of(2) { "novel" } else { "atlas" },
            "rank": number * 7919 % 10_007,
            "blurb": "A tale of the 海. ".repeat(1 + number % 9),
            "maker": { "name": "Oak Press", "town": "Ayr", "cost": 3 },
        })
    };
    let keys = format!("fields: [id, kind, rank, blurb, maker.name, maker.town]\n{keys}");
    let books = Value::from_iter((0..count).map(book));
    Site::new()
        .data_tool("json", books.to_string(), &keys)
        .built()
}

fn length(answer: &Value) -> usize {
    answer["items"].as_array().unwrap().len()
}

fn assert_is_full(answer: &Value) {
    let chars = answer.to_string().chars().count();
    assert!(
        (7400..=8000).contains(&chars),
        "{chars}: {}",
        answer["arguments"]
    );
}

#[test]
fn a_list_fills_the_answer_and_a_search_keeps_ten() {
    let site = shelf(1000, "search: blurb\nsorts: rank\nfilters: { kind: {} }");
    for arguments in [
        json!({}),
        json!({ "kind": "atlas", "sort": "-rank", "page": 2 }),
        json!({ "limit": 5000 }),
        json!({ "fields": ["id"] }),
        json!({ "fields": "id, blurb, maker.town", "kind": "novel" }),
        json!({ "fields": ["id"], "query": "tale", "limit": 900 }),
    ] {
        assert_is_full(&site.call("t", arguments));
    }
    assert_eq!(length(&site.call("t", json!({ "query": "tale" }))), 10);
    assert_eq!(
        length(&site.call("t", json!({ "query": "tale", "limit": 15 }))),
        15
    );

    let stated = shelf(30, "page_size: 4\nsorts: rank");
    assert_eq!(length(&stated.call("t", json!({ "sort": "rank" }))), 4);
    assert_error(
        &stated.call("t", json!({ "limit": 5 })),
        "invalid_arguments",
        &["from 1 to 4"],
    );
}

#[test]
fn a_page_ends_before_it_needs_more_files_than_a_worker_may_load() {
    let site = shelf(9000, "sorts: rank");
    let page = |page: u32| site.ids("t", json!({ "sort": "rank", "fields": "id", "page": page }));
    let (first, second) = (page(1), page(2));
    assert!((45..100).contains(&first.len()), "{}", first.len());
    let mut numbers = Vec::from_iter(0..9000);
    numbers.sort_by_key(|number| number * 7919 % 10_007);
    let shown = [first, second].concat();
    let expected = numbers
        .iter()
        .take(shown.len())
        .map(|number| format!("b{number}"));
    assert_eq!(shown, Vec::from_iter(expected));
}

#[test]
fn fields_are_all_that_items_carry_and_reach_past_show() {
    let site = shelf(1, "search: blurb\nshow: [id, maker.name]");
    let first = |arguments| site.call("t", arguments)["items"][0].clone();
    assert_eq!(
        first(json!({ "limit": 1 })),
        json!({ "id": "b0", "maker": { "name": "Oak Press" } })
    );
    assert_eq!(
        first(json!({ "query": "tale", "fields": ["rank", "maker.town"] })),
        json!({ "rank": 0, "maker": { "town": "Ayr" } })
    );
    let unpublished = site.call("t", json!({ "fields": ["id", "maker.cost"] }));
    assert_error(&unpublished, "invalid_arguments", &["\"maker.town\""]);
    assert_eq!(site.mentioning("\"cost\""), NONE);
}

#[test]
fn all_json_has_every_record_in_files_of_90_kb() {
    for keys in ["", "key: id", "show: id\nsorts: rank"] {
        let site = shelf(1500, keys);
        let mut href = site.contract("t")["all_url"].clone();
        assert_eq!(href, "https://example.org/agent/tools/t/all.json");
        let mut records = Vec::new();
        while href.is_string() {
            let answer = site.follow(&href);
            href = answer["next_href"].clone();
            let least = if href.is_string() { 89_000 } else { 0 };
            assert!((least..=90_000).contains(&answer.to_string().len()));
            records.extend(answer["items"].as_array().unwrap().clone());
        }
        assert_eq!(records.len(), 1500);
        assert_includes(
            &records[1499],
            &json!({ "id": "b1499", "kind": "atlas" }),
            keys,
        );
        assert!(site.contract("search_pages")["all_url"].is_null());
    }
}

#[test]
fn many_unknown_words_leave_the_answer_within_its_size() {
    let site = Site::new()
        .config("max_answer_chars: 1500")
        .page("a.md", "title: Tides", "Tides turn.")
        .built();
    let words = Vec::from_iter((0..40).map(|number| format!("zq{number}x")));
    let answer = site.call(
        "search_pages",
        json!({ "query": format!("tides {}", words.join(" ")) }),
    );
    assert_eq!(
        (length(&answer), &answer["unmatched"][0]["value"]),
        (1, &json!("zq0x"))
    );
    assert!(answer.to_string().len() <= 1500);
}
