//! `op: during`, between dates and in the week.

use serde_json::json;

use crate::support::*;

fn site(extension: &str, data: &str, keys: &str) -> Site {
    Site::new().config("timezone: Europe/Berlin").data_tool(
        extension,
        data,
        &format!("filters:\n  at: {{ op: during, {keys} }}"),
    )
}

/// Each argument must find the records whose ids are these letters.
fn assert_finds(site: Site, cases: &[(&str, &str)]) -> Site {
    let site = site.built();
    for (at, ids) in cases {
        assert_eq!(site.ids("t", json!({ "at": at })).concat(), *ids, "{at}");
    }
    site
}

#[test]
fn a_span_of_dates_touches_days_months_and_instants() {
    let data = "id,start,end
a,2026-02-27,2026-03-02
b,2026-03-02 10:00,2026-03-02 11:00
c,2026-03-02 11:00,
d,2026-03-02 22:00,2026-03-03 00:00
e,2026-03-03 23:00,01:30
f,2026-06,present
";
    assert_finds(
        site("csv", data, "field: [start, end]"),
        &[
            ("2026-02", "a"),
            ("2026/3/2", "abcd"),
            ("2026-03-02 10:00", "ab"),
            ("2026-03-02T09:30Z", "ab"),
            ("2026-03-02 11:00", "ac"),
            ("2026-03-02 23:59", "acd"),
            ("2026-03-03", "e"),
            ("2026-03-04 01:00", "e"),
            ("2026-03-05", ""),
            ("2031", "f"),
            ("now", "f"),
        ],
    );
}

#[test]
fn one_cell_may_hold_both_ends_and_years_are_dates() {
    let data = "id,when\na,2019–2022\nb,20/03/2026 - 02/04/2026\nc,2026-03-01 09:00-10:00\nd,TBD\n";
    let cases = [
        ("2021-05", "a"),
        ("01/04/2026", "b"),
        ("2026-03-01 9:30", "c"),
        ("2026-03-01 10:30", ""),
    ];
    let built = assert_finds(site("csv", data, "field: when"), &cases);
    assert_eq!(built.call("t", json!({ "at": "2020" }))["skipped"], 1);
    let years = "[{id: a, from: 2019, to: 2021}, {id: b, from: 2021}]";
    assert_finds(
        site("yaml", years, "field: [from, to]"),
        &[("2021-12-31", "ab"), ("2020", "a"), ("2022", "")],
    );
}

#[test]
fn a_spreadsheets_day_counts_are_instants() {
    let data = "id,start,end\na,46082.375,46082.4375\nb,46082.4166666667,46083.5\n";
    let cases = [("2026-03-01 10:00", "ab"), ("2026-03-01 10:30", "b")];
    assert_finds(site("csv", data, "field: [start, end]"), &cases);
}

#[test]
fn days_may_be_dates() {
    let data =
        "id,date,from,to\na,2026-03-01,9am,10:30\nb,2026-03-01,22:00,02:00\nc,2026-03-02,,\n";
    assert_finds(
        site("csv", data, "field: [from, to], days: date"),
        &[
            ("2026-03-01", "ab"),
            ("2026-03-01 10:00", "a"),
            ("2026-03-02 01:00", "bc"),
            ("2026-03-02 12:00", "c"),
        ],
    );
}

#[test]
fn a_word_for_a_time_finds_the_day_and_is_skipped_at_an_hour() {
    let data =
        "id,date,from,to\na,2026-04-04,TBD,TBD\nb,2026-04-04,All day,\nc,2026-04-05,9:00,11:00\n";
    let cases = [("2026-04-04", "ab"), ("2026-04-04 10:00", "b")];
    let built = assert_finds(site("csv", data, "field: [from, to], days: date"), &cases);
    assert_eq!(built.call("t", json!({ "at": cases[1].0 }))["skipped"], 1);
}

#[test]
fn hours_that_cant_be_read_are_skipped_with_a_warning() {
    for hours in [
        "Apr-Oct Su 9:00-12:00",
        "Mon-Sun 9-5",
        "Mon-Sun 9:00-5:30",
        "Mon-Sun 7-7",
        "2026-06-01 – 2026-06-10",
    ] {
        let data = format!("id,hours\na,Su 9:00-12:00\nb,{hours}\nc,Mo 9:00-05:30\n");
        let site = site("csv", &data, "field: hours");
        site.warned(&["hours can't be read", "data/d.csv:3"]);
        site.run(&["build"]).exits(0);
        let answer = site.call("t", json!({ "at": "Sun" }));
        assert_includes(&answer, &json!({ "total": 1, "skipped": 1 }), hours);
    }
}

#[test]
fn weekly_hours_belong_to_their_days_and_may_pass_midnight() {
    let data = r#"
- { id: a, hours: [{ days: Mon-Fri, from: "9:00", to: "18:00" }, { days: [Thu, Sun], from: "20:00", to: "2:00" }] }
- { id: b, hours: [{ days: Sat, from: "00:00", to: "24:00" }, { days: Tue, from: "17:30", to: "25:00" }] }
- { id: c, hours: [{ days: Wed, from: ask }] }"#;
    let built = assert_finds(
        site(
            "yaml",
            data,
            "field: [hours.from, hours.to], days: hours.days",
        ),
        &[
            ("Tue 17:29", "a"),
            ("tuesday, 5:30pm", "ab"),
            ("Tue 18:00", "b"),
            ("Tue 21:00", "b"),
            ("Wed 0:30", "b"),
            ("Mon 1am", "a"),
            ("Sat", "b"),
            ("Sun 00:00", ""),
            ("19:00", "b"),
            ("2026-03-07", "b"),
            ("2026-03-03T16:45Z", "ab"),
        ],
    );
    let answer = built.call("t", json!({ "at": "2026-03-03 9am" }));
    assert_includes(
        &answer,
        &json!({ "arguments": { "at": "Tuesday 09:00" }, "skipped": 1 }),
        "",
    );
    assert_error(
        &built.call("t", json!({ "at": "1730" })),
        "invalid_arguments",
        &["Tue 17:30"],
    );
}

#[test]
fn opening_hours_are_read_as_people_write_them() {
    for (hours, open, shut) in [
        (
            r#""Tu 08:00-14:00; We,Fr 09:00-13:00""#,
            "Fri 12:59",
            "Tue 14:00",
        ),
        (r#""Mon–Fri 9am–5pm, Sat 10–14""#, "Sat 13:00", "Mon 17:00"),
        (
            r#""Mon-Fri: 9-12, 14-18; Wed 9-11""#,
            "Thu 15:00",
            "Wed 11:30",
        ),
        (
            r#""Daily 6-8pm, closed on Mondays""#,
            "Tue 19:00",
            "Mon 19:00",
        ),
        (
            r#""Mo-Su 9.30 - 18 Uhr; We off; PH off""#,
            "Sun 9:30",
            "Wed",
        ),
        (r#""月〜金 10時〜18時半""#, "Fri 18:15", "Sat"),
        (
            r#""Lunes a viernes 9:00-14:00 y 17:00-20:00""#,
            "Fri 19:00",
            "Tue 15:00",
        ),
        (r#""du mardi au samedi de 10h à 19h""#, "Sat 18:00", "Mon"),
        (r#""周一至周五 9:00-18:00""#, "Fri 17:00", "Sat"),
        (r#""11:00 AM to midnight""#, "Sun 23:59", "Sun 10:00"),
        (
            r#"{ mon: closed, tue: "9:00-17:00", sat: 24 hours }"#,
            "Sat 3:00",
            "Mon",
        ),
        (
            r#"{ Mon: { open: "9:00", close: "12:00" }, Tue: [["9:00", "12:00"], ["14:00", "18:00"]] }"#,
            "Tue 15:00",
            "Mon 15:00",
        ),
    ] {
        let data = format!("- {{ id: a, hours: {hours} }}");
        assert_finds(
            site("yaml", &data, "field: hours"),
            &[(open, "a"), (shut, "")],
        );
    }
    let week =
        "id,Monday,Tuesday,Sunday\na,9:00-17:00,closed,by appointment\nb,-,10am-2pm,24 hours\n";
    let cases = [
        ("Mon 9:00", "a"),
        ("Tue", "b"),
        ("Sun 3:00", "b"),
        ("Wed", ""),
    ];
    assert_finds(
        site("csv", week, "field: [Monday, Tuesday, Sunday]"),
        &cases,
    );
}

#[test]
fn a_span_that_is_in_doubt_stops_the_build() {
    for (rows, keys, problem) in [
        (
            "a,2026-03-02,2026-03-01",
            "field: [start, end]",
            "ends before it starts",
        ),
        (
            "a,2026-03-02,2026-02-30",
            "field: [start, end]",
            "`2026-02-30` is no date",
        ),
        (
            "a,01/02/2026,03/02/2026",
            "field: [start, end]",
            "two readings",
        ),
        ("a,9:00,5:00", "field: [start, end]", "can't be read"),
        (
            "a,2026-03-02 9:00,5:30",
            "field: [start, end]",
            "`5:30` is no date",
        ),
        (
            "a,3-5 June 2026,\nb,2026-06-01 – 2026-06-10,",
            "field: start",
            "is no date",
        ),
        ("a,9,5", "field: [start, end]", "can't be read"),
        ("a,Room 4,", "field: start", "no record's can be read"),
    ] {
        site("csv", &format!("id,start,end\n{rows}\n"), keys).refused(&[problem, "data/d.csv:2"]);
    }
    let data = "id,start,end\na,01/02/2026,20/02/2026\n";
    assert_finds(
        site("csv", data, "field: [start, end]"),
        &[("2026-02-01", "a"), ("2026-01", "")],
    );
    for (keys, problem) in [
        (
            "filters: { at: { field: [start, end] } }",
            "too many fields",
        ),
        ("filters: { start: { days: end } }", "can't take `days`"),
        (
            "filters: { start: { op: during, many: any } }",
            "can't take a list",
        ),
        (
            "fields: [start]\nfilters: { at: { op: during, field: [start, end] } }",
            "unpublished field `end`",
        ),
        ("where: { start: { during: 2026 } }", "`during` in `where`"),
    ] {
        Site::new().data_tool("csv", data, keys).refused(&[problem]);
    }
}
