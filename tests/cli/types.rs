//! Each column has one type, which `where`, filters, sorting, schemas and lints all read.

use serde_json::{Value, json};

use crate::support::*;

/// Records whose `id` is their position, from `a` on, and whose `v` is the given text.
fn yaml(values: &[&str]) -> String {
    let record = |(id, value)| format!("- {{ id: {id}, v: {value} }}\n");
    ('a'..).zip(values).map(record).collect()
}

fn site(values: &[&str], keys: &str) -> Site {
    Site::new().data_tool("yaml", yaml(values), keys)
}

/// The ids that a call gives, as one word.
#[track_caller]
fn found(site: &Site, arguments: Value) -> String {
    site.ids("t", arguments).concat()
}

#[track_caller]
fn selected(values: &[&str], wanted: &str) -> String {
    let site = site(values, &format!("fields: id\nwhere: {{ v: {wanted} }}"));
    found(&site.config("allow: [empty-tool]").built(), json!({}))
}

const COMPARING: &str =
    "filters: { is: { field: v }, from: { field: v, op: gte }, to: { field: v, op: lte } }";

#[test]
fn where_matches_a_whole_code_even_if_it_starts_like_a_date() {
    let codes = ["1234", "12345", "1234-private"];
    assert_eq!(selected(&codes, "'1234'"), "a");
    assert_eq!(selected(&codes, "1234"), "a");
    assert_eq!(selected(&["1234", "12345"], "'1234'"), "a");
    assert_eq!(selected(&["2026-03", "2026-03-secret"], "2026-03"), "a");
    assert_eq!(
        selected(&["2026-03-01", "2026-03-01-private"], "2026-03-01"),
        "a"
    );
    assert_eq!(
        selected(&["2026-03-01", "2026-03-01-0800"], "2026-03-01"),
        "a"
    );
    assert_eq!(selected(&["007", "7"], "7"), "b");

    let csv = "id,code\na,1234\nb,12345\nc,1234-private";
    let site = Site::new()
        .data_tool("csv", csv, "where: { code: '1234' }")
        .built();
    assert_eq!(found(&site, json!({})), "a");
}

#[test]
fn where_reads_the_wanted_value_as_the_type_of_its_column() {
    let days = ["2025-12-31", "2026-03-01", "2026-04-01"];
    assert_eq!(selected(&days, "2026"), "bc");
    assert_eq!(selected(&days, "2026-03"), "b");
    assert_eq!(selected(&["9", "12.5"], "'12.50'"), "b");
    assert_eq!(selected(&["9", "12.5"], "{ gte: '10' }"), "b");
    assert_eq!(selected(&["9", "12.5"], "cheap"), "");
    assert_eq!(selected(&["true", "false"], "no"), "b");
    assert_eq!(selected(&["9:30", "14:00"], "{ lte: '10:00' }"), "a");
    let instants = ["2026-03-01T09:00+02:00", "2026-03-01T08:00Z"];
    assert_eq!(selected(&instants, "{ gte: 2026-03-01T07:30Z }"), "b");

    site(&["9"], "where: { v: { gte: 2026-03-01 } }")
        .refused(&["can't compare `v`", "a number like"]);
    site(&days, "where: { v: { gte: 5 } }").refused(&["can't compare `v`", "a date like"]);
}

#[test]
fn one_tool_s_value_leaves_another_s_alone() {
    let values = ["42", "2026-03-01", "007", "true"];
    let tool = |(name, value)| {
        format!("- {{ name: {name}, description: Return the {name}., value: {value} }}\n")
    };
    let tools: String = ('a'..).zip(values).map(tool).collect();
    let in_data = Site::new().file(TOOLS, &tools);
    let in_page = Site::new().page("a.md", &format!("agent_tools:\n{tools}"), "");
    for site in [in_data, in_page] {
        let site = site
            .config("allow: [vague-description, similar-descriptions]")
            .built();
        let answers = ["a", "b", "c", "d"].map(|name| site.call(name, json!({}))["value"].clone());
        assert_eq!(json!(answers), json!([42, "2026-03-01", "007", true]));
    }
}

#[test]
fn a_key_is_a_label_by_its_words_and_not_by_its_letters() {
    let amounts = [
        "conversion_rate",
        "conversionRate",
        "inversion",
        "code_coverage",
        "release_rate",
        "paid",
        "priceTag",
    ];
    let labels = [
        "version",
        "min_version",
        "appVersion",
        "minversion",
        "version_added",
        "product_code",
        "code_postal",
        "release_number",
        "name_en",
        "sku2",
    ];
    let names = [&amounts[..], &labels].concat();
    let yaml: Vec<String> = names.iter().map(|name| format!("{name}: 0.10")).collect();
    let yaml = format!("- {{ {} }}", yaml.join(", "));
    let csv = format!(
        "{}\n{}",
        names.join(","),
        vec!["0.10"; names.len()].join(",")
    );
    for (extension, data) in [("yaml", yaml), ("csv", csv)] {
        let site = Site::new().data_tool(extension, data, "").built();
        let record = &site.call("t", json!({}))["items"][0];
        for name in amounts {
            assert_eq!(record[name], 0.1, "{name}");
        }
        for name in labels {
            assert_eq!(record[name], "0.10", "{name}");
        }
    }
}

#[test]
fn a_value_is_a_date_only_if_all_of_it_is_one() {
    for ids in [
        ["2026-03-01-standup", "2026-03-01-review"],
        ["2026-03-01 standup", "2026-03-01 review"],
        ["2026-03-01-01", "2026-03-01-02"],
        ["2026-03-01T09:00 in the hall", "2026-03-01T09:00 outside"],
        ["2026-03-01 09:00-10:00", "2026-03-01 10:00-11:00"],
        ["2026-03-01 09:00 CET", "2026-03-01 10:00 CET"],
    ] {
        let filtered = site(&ids, "filters: { v: {} }").built();
        assert_eq!(found(&filtered, json!({ "v": ids[1] })), "b", "{ids:?}");
        assert_eq!(
            filtered.contract("t")["inputSchema"]["properties"]["v"].get("format"),
            None
        );
        let among_dates = site(
            &["2026-01-01", ids[0], "2026-01-02"],
            "filters: { v: { op: gte } }",
        );
        among_dates.build();
        assert_eq!(found(&among_dates, json!({ "v": "2026-01-02" })), "bc");
    }
    site(
        &["2026-01-01", "2026-02-30", "2026-01-02"],
        "filters: { v: { op: gte } }",
    )
    .refused(&["needs the order of `v`", "2026-02-30", "data/d.yaml:2:"]);
}

#[test]
fn times_sort_and_compare_as_instants() {
    let starts = [
        "2026-03-01T08:00Z",
        "2026-03-01T09:00+02:00",
        "2026-03-01 16:10:00 +0200",
        "2026-03-01 9:30",
        "2026-03-01T14:09:59.9Z",
    ];
    let site = site(&starts, &format!("sort: v\n{COMPARING}")).built();
    for (arguments, ids) in [
        (json!({}), "badec"),
        (json!({ "from": "2026-03-01T14:10" }), "c"),
        (json!({ "from": "2026-03-01 2:10 pm" }), "c"),
        (json!({ "to": "2026-03-01T17:00+09:00" }), "ba"),
        (json!({ "is": "2026-03-01T07:00:00.000Z" }), "b"),
        (json!({ "is": "2026-03-01" }), "badec"),
        (json!({ "to": "2026-02" }), ""),
    ] {
        assert_eq!(found(&site, arguments.clone()), ids, "{arguments}");
    }
    let answer = site.call("t", json!({ "from": "2026-03-01T14:10" }));
    assert_eq!(answer["arguments"]["from"], "2026-03-01T14:10");
    assert_eq!(answer["items"][0]["v"], "2026-03-01 16:10:00 +0200");
    for wrong in [
        "2026-03-01T25:00",
        "2026-03-01 noon",
        "2026-02-30T10:00",
        "14:10",
    ] {
        assert_error(
            &site.call("t", json!({ "from": wrong })),
            "invalid_arguments",
            &["2026-03-01T14:10"],
        );
    }
}

#[test]
fn a_time_without_an_offset_is_in_the_site_s_zone() {
    let starts = ["2026-03-01T23:30Z", "2026-03-02T08:00", "2026-03-02"];
    let keys = format!("sort: v\n{COMPARING}");
    let tokyo = site(&starts, &keys).config("timezone: Asia/Tokyo").built();
    assert_eq!(found(&tokyo, json!({})), "cba");
    assert_eq!(found(&tokyo, json!({ "is": "2026-03-02" })), "cba");
    // A day alone lasts all day.
    assert_eq!(found(&tokyo, json!({ "from": "2026-03-02T08:15" })), "ca");
    assert_eq!(found(&tokyo, json!({ "to": "2026-03-01T23:00Z" })), "b");

    // A site that names no zone keeps the day that was written.
    let unzoned = site(&["2026-03-01T23:30-08:00"], COMPARING).built();
    assert_eq!(found(&unzoned, json!({ "is": "2026-03-01" })), "a");
    assert_eq!(found(&unzoned, json!({ "is": "2026-03-02T07:30" })), "a");
}

#[test]
fn an_hour_that_the_clocks_repeat_keeps_its_order() {
    let starts = [
        "2026-10-25T02:10+01:00",
        "2026-10-25T02:20+02:00",
        "2026-10-25T02:40+02:00",
        "2026-10-25T03:00",
    ];
    let site = site(&starts, &format!("sort: v\n{COMPARING}"))
        .config("timezone: Europe/Berlin")
        .built();
    assert_eq!(found(&site, json!({})), "bcad");
    assert_eq!(found(&site, json!({ "from": "2026-10-25T02:30" })), "cad");
    assert_eq!(found(&site, json!({ "from": "2026-10-25T03:00" })), "d");
}

#[test]
fn times_of_day_sort_and_compare_by_the_clock() {
    let site = site(
        &["10:00", "9:30", "2:15 PM", "24:00"],
        &format!("sort: v\n{COMPARING}"),
    )
    .built();
    assert_eq!(found(&site, json!({})), "bacd");
    assert_eq!(
        found(&site, json!({ "from": "10:00", "to": "14:15" })),
        "ac"
    );
    assert_eq!(found(&site, json!({ "is": "09:30" })), "b");
    assert_error(
        &site.call("t", json!({ "from": "noon" })),
        "invalid_arguments",
        &["a time of day"],
    );
}

fn schemas(site: Site) -> Value {
    let contract = site.config("allow: [empty-tool]").built().contract("t");
    json!([contract["inputSchema"], contract["outputSchema"]])
}

#[test]
fn a_schema_does_not_turn_on_whole_prices() {
    let whole = schemas(site(&["10", "20"], COMPARING));
    assert_eq!(whole, schemas(site(&["10", "12.5"], COMPARING)));
    assert_eq!(whole[0]["properties"]["is"]["type"], "number");
    let priced = site(&["10", "20"], COMPARING).built();
    assert_eq!(found(&priced, json!({ "to": 12.5 })), "a");
    assert_eq!(found(&priced, json!({ "is": 12.5 })), "");

    let nested = |price: &str| schemas(site(&[&format!("[{{ price: {price} }}]")], ""));
    assert_eq!(nested("10"), nested("12.5"));
    let literal = |price: &str| schemas(Site::new().tool(&format!("value: {price}")));
    assert_eq!(literal("10"), literal("12.5"));
}

#[test]
fn a_declared_type_is_the_column_s_type() {
    let whole = schemas(site(
        &["10"],
        &format!("types: {{ v: integer }}\n{COMPARING}"),
    ));
    assert_eq!(whole[0]["properties"]["is"]["type"], "integer");
    assert_eq!(
        whole[1]["properties"]["items"]["items"]["properties"]["v"]["type"],
        "integer"
    );

    let names = site(
        &["2026-03-01", "2026-03-02"],
        &format!("types: {{ v: string }}\n{COMPARING}"),
    )
    .built();
    assert_eq!(
        names.contract("t")["inputSchema"]["properties"]["is"]["enum"],
        json!(["2026-03-01", "2026-03-02"])
    );
    assert_eq!(found(&names, json!({ "from": "2026-03-02" })), "b");
}

#[test]
fn a_filter_keeps_its_argument_while_no_record_is_published() {
    for value in ["7", "2026-03-01", "2026-03-01T09:00"] {
        let arguments = |id: &str| {
            schemas(site(
                &[value],
                &format!("where: {{ id: {id} }}\nfields: [id, v]\n{COMPARING}"),
            ))[0]
                .clone()
        };
        assert_eq!(arguments("a"), arguments("none"), "{value}");
    }
    let empty = site(&[], &format!("types: {{ v: date }}\n{COMPARING}"));
    let argument = &schemas(empty)[0]["properties"]["from"];
    assert_has(&argument.to_string(), &["this day or later"]);
}

#[test]
fn a_record_that_is_held_back_has_no_say_in_a_type() {
    let keys = "where: { id: [a, b], v: { gte: 2026 } }\nfilters: { v: { op: lte } }";
    let site = site(&["2026-03-01", "2026-04-01", "undecided"], keys).built();
    assert_eq!(found(&site, json!({ "v": "2026-03" })), "a");
}

#[test]
fn a_page_s_own_fields_have_fixed_types() {
    let site = Site::new().page("a.md", "tags: [2026-03-01]", "").built();
    let tag = &site.contract("search_pages")["inputSchema"]["properties"]["tag"];
    assert_eq!(tag["enum"], json!(["2026-03-01"]));
    let undated = Site::new()
        .page("a.md", "", "")
        .tool("from: pages\nfilters: { date: { op: gte } }");
    let argument = &schemas(undated)[0]["properties"]["date"];
    assert_has(&argument.to_string(), &["this day or later"]);
}

#[test]
fn a_code_makes_numbers_text_only_within_its_own_list() {
    let list = Site::new()
        .data_tool("yaml", "- zip: 01234\n- zip: 12345", "")
        .built();
    assert_eq!(
        column(&list.call("t", json!({}))["items"], "zip"),
        ["01234", "12345"]
    );

    let recipes = Site::new()
        .page("a.md", "serves: 4-6", "")
        .page("b.md", "serves: 10", "")
        .page("c.md", "serves: 2", "");
    let recipes = recipes
        .tool("from: pages\nfields: serves\nsort: serves")
        .built();
    assert_eq!(
        recipes.call("t", json!({}))["items"],
        json!([{ "serves": 2 }, { "serves": "4-6" }, { "serves": 10 }])
    );
}

#[test]
fn where_finds_a_number_however_it_was_typed() {
    assert_eq!(selected(&["0.00", "12.50"], "{ excludes: 0.00 }"), "b");
    assert_eq!(selected(&["9.50", "12"], "{ contains: 9.50 }"), "a");
}

#[test]
fn where_warns_of_a_date_that_it_cannot_compare_as_meant() {
    let days = site(
        &["2026-03-01", "2026-03-02"],
        "where: { v: { gte: 2026-03-01T12:00Z } }",
    );
    days.warned(&["warning[ambiguous-value]", "holds only days"]);
    assert_eq!(found(&days, json!({})), "b");
    assert_eq!(selected(&["2026-03-01", "TBD"], "[2026-03, TBD]"), "ab");
    assert_eq!(selected(&["2026-03-01"], "2026-03-01 private"), "");
}

#[test]
fn a_mixed_column_is_published_as_written_and_compared_as_text() {
    let site = site(
        &["10", "many", "9", "[few, 9]"],
        "sort: v\nfilters: { v: {} }",
    )
    .built();
    let items = &site.call("t", json!({}))["items"];
    assert_eq!(items[0], json!({ "id": "c", "v": 9 }));
    assert_eq!(column(items, "id").concat(), "cabd");
    assert_eq!(found(&site, json!({ "v": 9 })), "cd");
    let contract = site.contract("t");
    assert_eq!(contract["inputSchema"]["properties"]["v"]["type"], "string");
    assert_eq!(
        contract["outputSchema"]["properties"]["items"]["items"]["properties"]["v"],
        json!({})
    );
}

#[test]
fn a_time_slot_is_not_read_as_an_instant_with_an_offset() {
    Site::new()
        .data_tool(
            "csv",
            "id,t\na,2026-03-01 09:00-10:00\n",
            "types: { t: datetime }",
        )
        .refused(&["data/d.csv:2", "needs `t`"]);
}
