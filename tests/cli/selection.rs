//! `from`, `value`, `fields`, `where` and `sort`: which records a tool publishes.

use serde_json::json;

use crate::support::*;

fn ids(data: &str, keys: &str) -> Vec<String> {
    Site::new()
        .data_tool("yaml", data, keys)
        .built()
        .ids("t", json!({}))
}

#[test]
fn an_answer_is_always_an_object() {
    for (value, answer) in [
        ("{ a: 1 }", json!({ "a": 1 })),
        ("open", json!({ "value": "open" })),
        ("false", json!({ "value": false })),
        (
            "[1, 2]",
            json!({ "items": [1, 2], "total": 2, "page": 1, "arguments": {} }),
        ),
    ] {
        assert_eq!(
            Site::new()
                .tool(&format!("value: {value}"))
                .built()
                .call("t", json!({})),
            answer
        );
    }
}

#[test]
fn from_names_a_part_a_folder_a_section_or_several() {
    for (from, expected) in [
        ("data/a#/x~1y/0/list", &["part"][..]),
        ("data/folder", &["one", "two"]),
        ("pages/blog", &["blog/new", "blog/deep/old"]),
        ("pages", &["blog/new", "blog/deep/old", "blogroll/c"]),
        ("[data/folder/two, pages/blogroll]", &["two", "blogroll/c"]),
    ] {
        let site = Site::new()
            .file("data/a.yaml", "x/y: [{ list: [{ id: part }] }]")
            .file("data/folder/one.toml", "id = 'one'")
            .file("data/folder/two.csv", "id\ntwo")
            .page("blog/new.md", "date: 2026-01-01", "")
            .page("blog/deep/old.md", "date: 2025-01-01", "")
            .page("blogroll/c.md", "", "");
        assert_eq!(
            site.tool(&format!("from: {from}"))
                .built()
                .ids("t", json!({})),
            expected,
            "{from}"
        );
    }
}

#[test]
fn fields_reach_into_objects_and_lists() {
    let data =
        "name: A\nplace: { city: Oslo, street: Storgata }\nlinks: [{ url: u, note: n }]\nother: 1";
    let site = Site::new()
        .data_tool("yaml", data, "fields: [name, place.city, links.url]")
        .built();
    assert_eq!(
        site.call("t", json!({})),
        json!({ "name": "A", "place": { "city": "Oslo" }, "links": [{ "url": "u" }] })
    );
}

#[test]
fn a_tool_over_pages_may_publish_and_filter_front_matter() {
    let site =
        Site::new()
            .page("r/a.md", "minutes: 10", "Stir.")
            .page("r/b.md", "minutes: 50", "Bake.");
    let site = site
        .tool(
            "from: pages\nfields: [id, section, minutes, text]\nfilters: { minutes: { op: lte } }",
        )
        .built();
    let items = json!([{ "id": "r/a", "section": "r", "minutes": 10, "text": "Stir." }]);
    assert_eq!(site.call("t", json!({ "minutes": 20 }))["items"], items);
}

#[test]
fn where_selects_records_also_by_unpublished_fields() {
    for (condition, expected) in [
        ("kind: light", &["lamp", "torch"][..]),
        ("id: [torch, stool]", &["torch", "stool"]),
        ("tags: home", &["lamp", "stool"]),
        ("stocked: true, kind: Light", &["lamp"]),
        ("price: { gte: 10, lte: 30 }", &["lamp"]),
        ("added: { gte: 2025-03-02 }", &["torch"]),
        ("added: { lte: 2025 }", &["lamp", "stool"]),
        ("name: { contains: OAK }", &["stool"]),
        ("tags: { excludes: home }", &["torch"]),
    ] {
        assert_eq!(
            ids(PRODUCTS, &format!("fields: id\nwhere: {{ {condition} }}")),
            expected,
            "{condition}"
        );
    }
    assert_eq!(
        ids(
            "[{ id: a, retired: 2020 }, { id: b }]",
            "where: { retired: null }"
        ),
        ["b"]
    );
}

#[test]
fn where_reads_yes_and_no_as_booleans() {
    let data = "[{ id: a, hidden: yes }, { id: b, hidden: no }, { id: c, hidden: false }]";
    assert_eq!(
        ids(data, "fields: id\nwhere: { hidden: false }"),
        ["b", "c"]
    );
}

#[test]
fn sort_orders_numbers_and_folded_text_with_missing_values_last() {
    assert_eq!(ids(PRODUCTS, "sort: price"), ["torch", "lamp", "stool"]);
    assert_eq!(
        ids(PRODUCTS, "sort: [kind, -added]"),
        ["torch", "lamp", "stool"]
    );
    let names =
        "[{ id: none }, { id: z, name: Zinc }, { id: e, name: Étain }, { id: a, name: alum }]";
    assert_eq!(ids(names, "sort: name"), ["a", "e", "z", "none"]);
    assert_eq!(ids(names, "sort: -name"), ["z", "e", "a", "none"]);
}
