//! Amounts, dates and durations are read as people write them, a column at a time.

use regex::Regex;
use serde_json::{Value, json};

use crate::support::*;

const USING: &str = "sorts: v\ncount_by: v\n\
                     filters: { is: { field: v }, from: { field: v, op: gte }, to: { field: v, op: lte } }";

/// Records whose `id` is their position, from `a` on, and whose `v` is the given cell.
fn site(cells: &[&str], keys: &str) -> Site {
    let rows = ('a'..)
        .zip(cells)
        .map(|(id, cell)| format!("{id},\"{cell}\"\n"));
    Site::new().data_tool("csv", format!("id,v\n{}", String::from_iter(rows)), keys)
}

#[track_caller]
fn found(site: &Site, arguments: Value) -> String {
    site.ids("t", arguments).concat()
}

#[test]
fn a_column_sorts_and_filters_by_what_it_means() {
    // In each, `b` is the least, `a` the most, and the bound lets `b` and `c` through.
    for (cells, bound) in [
        (["$100", "$9", "$12.50"], json!(12.5)),
        (["¥1,200", "３５０円", "980"], json!(1000)),
        (["1.200,50 €", "9,50 €", "12 EUR"], json!(12)),
        (["12,000", "950", "1,200"], json!(1200)),
        (["45,000", "85", "1,200"], json!(1200)),
        (["100%", "-5%", "25 %"], json!(25)),
        (["10 kg", "0.5kg", "9 kg"], json!(9)),
        (["1万2000円", "800円", "9800円"], json!(9800)),
        (["1.2万円", "800円", "9,800円"], json!(9800)),
        (
            ["2026/10/1", "2026/4/1(水)", "令和8年9月30日"],
            json!("2026-09"),
        ),
        (
            ["17/04/2023", "01/02/2023", "03/04/2023"],
            json!("03/04/2023"),
        ),
        (
            ["4/17/2023", "2/1/2023", "4/3/2023"],
            json!("April 3, 2023"),
        ),
        (["2024-03", "June 2019", "2023"], json!("2023/1/5")),
        (
            [
                "Samstag, 3. Oktober 2026",
                "1 de mayo de 2026",
                "14 juillet 2026",
            ],
            json!("2026年7月14日"),
        ),
        (["2026-03-02", "46081", "2026-03-01"], json!("1 March 2026")),
        (
            ["2026/3/1 14:00", "2026/3/1 9am", "2026/3/1 10時半"],
            json!("2026/3/1 11am"),
        ),
        (["2pm", "9:30", "10時"], json!("10am")),
        (["6:00-7:30 pm", "9-10am", "11 - 1 PM"], json!("17:00")),
        (["2013/14", "2011/12", "2012/13"], json!("2012")),
        (["1:48:30", "46:33", "52:05"], json!("1:00:00")),
        (["1 h 30 min", "45 min", "1 hour"], json!("60:00")),
    ] {
        let site = site(&cells, USING).built();
        assert_eq!(found(&site, json!({ "sort": "v" })), "bca", "{cells:?}");
        assert_eq!(found(&site, json!({ "to": bound })), "bc", "{cells:?}");
        assert_eq!(found(&site, json!({ "is": cells[2] })), "c", "{cells:?}");
        assert_eq!(column(&site.call("t", json!({}))["items"], "v"), cells);
    }
}

#[test]
fn text_sorts_its_digits_by_size() {
    for cells in [
        ["Room 10", "room 9"],
        ["10th", "2nd"],
        ["v1.10", "v1.9"],
        ["3.10.", "17.4."],
        ["6:00-7:30 pm", "9:00-10:00 am"],
        ["01.10. 12:00", "19.04. 13:00"],
        ["Sonntag 19. November 11:00", "Samstag 6. Mai 17:00"],
        ["Thursday, April 1", "30 March"],
        ["10月1日", "9月30日"],
    ] {
        assert_eq!(found(&site(&cells, "sort: v").built(), json!({})), "ba");
    }
    let versions = Site::new().data_tool("csv", "id,version\na,1.10\nb,1.9\n", "sort: version");
    assert_eq!(found(&versions.built(), json!({})), "ba");
}

#[test]
fn a_word_among_amounts_is_published_sorts_last_and_is_counted_as_skipped() {
    let site = site(
        &["100", "時価", "9", "Free", ""],
        &format!("{USING}\nsearch: id"),
    )
    .built();
    assert_eq!(found(&site, json!({ "sort": "v" })), "cabde");
    assert_eq!(found(&site, json!({ "sort": "-v" })), "acbde");
    assert_eq!(found(&site, json!({ "is": "時価" })), "b");
    let cheap = site.call("t", json!({ "to": 50, "from": 1 }));
    assert_eq!((&cheap["total"], &cheap["skipped"]), (&json!(1), &json!(2)));
    assert_eq!(
        site.call("t", json!({ "to": 50, "is": "free" }))["skipped"],
        1
    );
    assert_eq!(
        site.call("t", json!({ "to": 50, "is": 9 })).get("skipped"),
        None
    );
}

#[test]
fn values_that_mean_the_same_are_one() {
    let ticks = site(&["Yes", "TRUE", "nein"], "filters: { v: {} }\ncount_by: v").built();
    for (wanted, ids) in [
        (json!(true), "ab"),
        (json!("yes"), "ab"),
        (json!("Nein"), "c"),
    ] {
        assert_eq!(found(&ticks, json!({ "v": wanted })), ids);
    }
    assert_eq!(
        ticks.call("t", json!({ "count_by": "v" }))["counts"][0],
        json!({ "value": "Yes", "count": 2 })
    );
    for (cells, wanted) in [
        (["Dan  Brown", "dan\u{a0}brown."], "Dan Brown"),
        (["Café", "ｃａｆé"], "cafe"),
        (["ピザ", "ﾋﾟｻﾞ"], "ぴざ"),
    ] {
        let texts = site(&cells, "filters: { v: {} }\ncount_by: v").built();
        assert_eq!(found(&texts, json!({ "v": wanted })), "ab");
        assert_eq!(texts.call("t", json!({ "count_by": "v" }))["distinct"], 1);
    }
    let prices = site(&["¥1,200", "1200円", "¥90"], USING).built();
    assert_eq!(found(&prices, json!({ "is": 1200 })), "ab");
    assert_eq!(prices.call("t", json!({ "count_by": "v" }))["distinct"], 2);
    let days = site(&["2026/4/1", "TBD", "2026-04-01"], USING).built();
    assert_eq!(found(&days, json!({ "is": "2026-04" })), "ac");
    assert_eq!(found(&days, json!({ "is": "tbd" })), "b");
}

#[test]
fn a_span_of_weekdays_has_each_of_them() {
    for (cells, tuesday) in [
        (["Sat, Sun", "Mon-Fri", "Sun-Tue"], "Tue"),
        (["土日", "月〜金", "日～火"], "火"),
    ] {
        let site = site(&cells, "filters: { v: {} }\ncount_by: v").built();
        for wanted in [tuesday, "tuesday"] {
            assert_eq!(found(&site, json!({ "v": wanted })), "bc");
        }
        assert_eq!(found(&site, json!({ "v": cells[1] })), "b");
        assert_eq!(
            site.call("t", json!({ "count_by": "v" }))["counts"][1],
            json!({ "value": tuesday, "count": 2 })
        );
        assert_ne!(found(&site, json!({ "v": "tomorrow" })), "");
    }
    assert_eq!(
        found(&site(&["Fri", "Mon", "Wed"], "sort: v").built(), json!({})),
        "bca"
    );
}

#[test]
fn tomorrow_follows_today() {
    let site = site(&["2026-03-01"], USING).built();
    let day = |word| -> jiff::civil::Date {
        site.call("t", json!({ "from": word }))["arguments"]["from"]
            .as_str()
            .unwrap()
            .parse()
            .unwrap()
    };
    let (before, tomorrow, after) = (day("today"), day("Tomorrow"), day("today"));
    assert!([before, after].contains(&tomorrow.yesterday().unwrap()));
}

#[test]
fn digits_that_a_number_would_lose_stay_as_typed() {
    let column_of_both = site(&["3.1", "3.10"], "count_by: v\nfilters: { v: {} }").built();
    assert_eq!(
        column_of_both.call("t", json!({ "count_by": "v" }))["distinct"],
        2
    );
    assert_eq!(found(&column_of_both, json!({ "v": "3.10" })), "b");
    let in_pages = Site::new()
        .page("a.md", "part: 3.1", "")
        .page("b.md", "part: 3.10", "");
    let in_pages = in_pages.tool("from: pages\nfields: part").built();
    assert_eq!(
        column(&in_pages.call("t", json!({}))["items"], "part"),
        ["3.1", "3.10"]
    );
    let joined = site(
        &["1.10"],
        "join: { other: { from: data/e, by: v, match: n } }\nfields: other.word",
    )
    .file(
        "data/e.yaml",
        "- { n: 1.1, word: wrong }\n- { n: 1.10, word: right }",
    )
    .built();
    assert_eq!(
        joined.call("t", json!({}))["items"][0]["other"]["word"],
        "right"
    );
    let unsorted = site(&["1.200", "950"], "").built();
    assert_eq!(
        column(&unsorted.call("t", json!({}))["items"], "v"),
        ["1.200", "950"]
    );
}

#[test]
fn a_join_finds_a_day_in_another_spelling() {
    let site = site(
        &["2026/4/1"],
        "join: { day: { from: data/e, by: v } }\nfields: day.word",
    )
    .file("data/e.yaml", "- { id: 2026-04-01, word: found }")
    .built();
    assert_eq!(
        site.call("t", json!({}))["items"][0]["day"]["word"],
        "found"
    );
}

/// Each choice that the hint of a refusal gives, as lines of the definition.
#[track_caller]
fn hinted_lines(site: &Site) -> Vec<String> {
    let errors = site.diagnostics();
    let line = Regex::new("`((?:types|missing): [^`]*)`").unwrap();
    let choices = errors[0]["hint"].as_str().unwrap().split("; ");
    let lines_of = |choice| {
        Vec::from_iter(line.captures_iter(choice).map(|found| found[1].to_owned())).join("\n")
    };
    choices
        .map(lines_of)
        .filter(|lines| !lines.is_empty())
        .collect()
}

#[test]
fn two_readings_stop_the_build_and_each_hint_works() {
    for (cells, orders) in [
        (&["1.200", "950", "12.000"][..], &["acb", "bac"][..]),
        (&["1.200", "950", "ask"], &["abc", "bac"]),
        (&["1,250", "3", "2,500"], &["bac", "acb"]),
        (&["01/02/2026", "03/01/2026", "TBD"], &["bac", "abc"]),
        (&["1:04:12", "21:33"], &["ab", "ba"]),
        (&["3.10", "3.9", "3.1"], &["acb", "cba"]),
        (&["900 g", "1 kg", "250 g"], &["cab"]),
        (&["2026-03-02", "2026-02-30", "2026-03-01"], &["cab"]),
        (&["17/04/2026", "04/18/2026", "16/04/2026"], &["cab"]),
    ] {
        site(cells, "").build();
        site(cells, "filters: { v: { op: lte } }")
            .refused(&["needs the order of `v`", "data/d.csv:"]);
        let choices = hinted_lines(&site(cells, "sorts: v"));
        let order = |lines: &String| {
            found(
                &site(cells, &format!("sorts: v\n{lines}")).built(),
                json!({ "sort": "v" }),
            )
        };
        assert_eq!(
            Vec::from_iter(choices.iter().map(order)),
            orders,
            "{choices:?}"
        );
    }
    site(&["01/02/2026"], "count_by: v.month").refused(&["date-dmy"]);
    site(&["01/02/2026"], "types: { v: date }").refused(&["date-dmy"]);
    site(&["01/02/2026"], "count_by: v.year").build();
    site(
        &["May 1, 2020", "June 2, 2019", "May 3 and May 4, 2018"],
        "sort: v",
    )
    .refused(&["write it as a date"]);
    site(&["26/04/01", "26/10/15"], "sort: v").refused(&["write it as a date"]);
}

#[test]
fn a_declared_type_publishes_the_standard_spelling() {
    for (declared, cell, published) in [
        ("number", "¥1,200", json!(1200)),
        ("number", "25%", json!(25)),
        ("number-comma", "1.200", json!(1200)),
        ("date", "17/04/2023", json!("2023-04-17")),
        ("date", "2024-03", json!("2024-03")),
        ("date", "46082", json!("2026-03-01")),
        ("datetime", "46082.4166666667", json!("2026-03-01T10:00:00")),
        ("date-dmy", "01/02/2026 9:30", json!("2026-02-01T09:30:00")),
        ("date-mdy", "01/02/2026", json!("2026-01-02")),
        ("time", "9pm", json!("21:00")),
        ("duration", "21:33", json!("0:21:33")),
        ("weekday", "火", json!("Tuesday")),
        ("weekday", "Sat-Sun", json!(["Saturday", "Sunday"])),
    ] {
        let site = site(&[cell], &format!("types: {{ v: {declared} }}\nsorts: v")).built();
        assert_eq!(site.call("t", json!({}))["items"][0]["v"], published);
    }
    let unfit = site(&["9", "ask"], "types: { v: number }");
    let mended = format!("types: {{ v: number }}\n{}", hinted_lines(&unfit)[0]);
    site(&["9", "ask"], &mended).build();
}

#[test]
fn missing_names_the_values_that_mean_none() {
    let site = site(
        &["4", "0", "n/a", "0.0"],
        "missing: { v: [0, N/A] }\nsort: v",
    )
    .built();
    assert_eq!(
        site.call("t", json!({}))["items"],
        json!([{ "id": "a", "v": 4 }, { "id": "b" }, { "id": "c" }, { "id": "d" }])
    );
}

#[test]
fn where_reads_spellings_too() {
    for (cells, wanted, ids) in [
        (["¥1,200", "¥350", "時価"], "{ lte: 1000 }", "b"),
        (["¥1,200", "¥350", "時価"], "[1200円, 時価]", "ac"),
        (
            ["17/04/2023", "01/02/2023", "TBD"],
            "{ gte: 2023/3/1 }",
            "a",
        ),
        (["Mon-Fri", "Sat", "Sun"], "Tuesday", "a"),
        (["10", "10a", "11"], "10", "a"),
    ] {
        let site = site(&cells, &format!("where: {{ v: {wanted} }}")).built();
        assert_eq!(found(&site, json!({})), ids, "{wanted}");
    }
}

#[test]
fn a_date_with_two_readings_is_never_guessed_at() {
    for wanted in ["{ gte: 03/04/2026 }", "03/04/2026"] {
        let keys = format!("where: {{ v: {wanted} }}");
        site(&["2026-03-10", "2026-04-03"], &keys).refused(&["two readings", "year first"]);
        let settled = site(&["20/03/2026", "03/04/2026"], &keys).built();
        assert_eq!(found(&settled, json!({})), "b");
    }
    let words = ["none", "open", "ask us", "later", "soon"];
    let among_words = |dates: &[&str]| site(&[dates, &words].concat(), "count_by: v.month");
    among_words(&["01/02/2026"]).refused(&["date-dmy"]);
    let month_first = among_words(&["01/02/2026", "01/20/2026"]).built();
    assert_eq!(
        month_first.call("t", json!({ "count_by": "v.month" }))["counts"],
        json!([{ "value": "2026-01", "count": 2 }])
    );
}

#[test]
fn x_beside_y_is_a_label() {
    let data = "id,grade\na,Y\nb,X\nc,Y\n";
    let site = Site::new().data_tool("csv", data, "where: { grade: X }");
    assert_eq!(site.built().ids("t", json!({})), ["b"]);
}
