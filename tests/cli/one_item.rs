//! Filters on one list hold for one item of it.

use serde_json::{Value, json};

use crate::support::*;

const PLACES: &str = r#"
- id: a
  hours: [{ day: Tue, end: "18:00" }, { day: Thu, end: "22:00", note: music }]
- id: b
  hours: [{ end: "23:00" }, { day: Tue, end: "21:30" }, { day: Thu, end: ask }]
- id: c
  hours: { day: Tue, end: "21:00" }
- id: d
"#;

fn found(site: &Site, arguments: Value) -> String {
    site.ids("t", arguments).concat()
}

#[test]
fn a_day_and_an_hour_are_those_of_one_item() {
    let filters = |day: &str, end: &str| {
        format!(
            "filters:\n  day: {{ field: {day} }}\n  until: {{ field: {end}, op: gte }}\n  \
             days: {{ field: {day}, many: all }}\n  never: {{ field: {day}, op: excludes }}"
        )
    };
    let renamed = "fields: [id, { weekday: hours.day }, { closes: hours.end }]\n";
    for keys in [
        filters("hours.day", "hours.end"),
        renamed.to_owned() + &filters("weekday", "closes"),
    ] {
        let site = Site::new().data_tool("yaml", PLACES, &keys).built();
        for (arguments, ids) in [
            (json!({ "day": "Tue", "until": "21:00" }), "bc"),
            (json!({ "day": "Tue", "until": "22:30" }), ""),
            (json!({ "until": "22:30" }), "b"),
            (json!({ "days": ["Tue", "Thu"] }), "ab"),
            (json!({ "days": ["Tue", "Thu"], "until": "18:00" }), "a"),
            (json!({ "days": ["Tue", "Thu"], "until": "20:00" }), ""),
            (json!({ "day": "Tue", "days": ["Thu"] }), "ab"),
            (json!({ "never": "Thu", "until": "20:00" }), "c"),
        ] {
            assert_eq!(
                found(&site, arguments.clone()),
                ids,
                "{arguments} with {keys}"
            );
        }
        let thursday = site.call("t", json!({ "day": "Thu", "until": "21:00" }));
        assert_includes(&thursday, &json!({ "total": 1, "skipped": 1 }), &keys);
    }
}

#[test]
fn exists_is_true_of_the_item_and_false_of_them_all() {
    let keys = "filters:\n  day: { field: hours.day }\n  noted: { field: hours.note, op: exists }";
    let site = Site::new().data_tool("yaml", PLACES, keys).built();
    assert_eq!(found(&site, json!({ "day": "Thu", "noted": true })), "a");
    assert_eq!(found(&site, json!({ "day": "Tue", "noted": true })), "");
    assert_eq!(found(&site, json!({ "day": "Tue", "noted": false })), "bc");
    assert_eq!(found(&site, json!({ "noted": false })), "bcd");
}

#[test]
fn lists_within_lists_plain_lists_and_parts_of_dates() {
    let data = "
- id: a
  dates: [2026-01-05, 2026-12-01]
  tags: [x, y]
  shops:
    - { town: Ayr, slots: [{ start: TBD, room: 1 }, { start: 2026-03-02, room: 1 }, { start: 2026-03-03, room: 2 }] }
    - { town: Bath, slots: [{ start: 2026-03-02, room: 2 }] }";
    let keys = "filters:
  after: { field: dates, op: gte }
  before: { field: dates, op: lte }
  tag: { field: tags }
  also: { field: tags }
  town: { field: shops.town }
  room: { field: shops.slots.room }
  day: { field: shops.slots.start.weekday }";
    let site = Site::new().data_tool("yaml", data, keys).built();
    for (arguments, ids) in [
        (json!({ "after": "2026-05", "before": "2026-06" }), ""),
        (json!({ "after": "2026-05", "before": "2026-12" }), "a"),
        (json!({ "tag": "x", "also": "y" }), "a"),
        (json!({ "room": 2, "day": "Monday" }), "a"),
        (json!({ "room": 1, "day": "Tuesday" }), ""),
        (json!({ "town": "Ayr", "room": 2, "day": "Monday" }), ""),
        (json!({ "town": "Ayr", "room": 2, "day": "Tuesday" }), "a"),
        (json!({ "town": "Bath", "room": 2, "day": "Monday" }), "a"),
    ] {
        assert_eq!(found(&site, arguments.clone()), ids, "{arguments}");
    }
}

#[test]
fn a_list_may_have_a_value_outside_the_enum() {
    let data = "id,kind,author\na,café,Dan  Brown\nb,bar,Dan\u{a0}Brown\n";
    let keys = "filters: { kind: { many: any }, author: {} }";
    let site = Site::new().data_tool("csv", data, keys).built();
    assert_eq!(found(&site, json!({ "author": "Dan Brown" })), "ab");
    let answer = site.call("t", json!({ "kind": ["cafe", "pub"] }));
    let expected = json!({ "total": 1, "unmatched": [{ "argument": "kind", "value": "pub" }] });
    assert_includes(&answer, &expected, "");
    assert_error(
        &site.call("t", json!({ "kind": ["pub"] })),
        "invalid_arguments",
        &["café"],
    );
}
