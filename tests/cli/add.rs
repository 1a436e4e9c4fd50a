//! `toolpress add`.

use serde_json::{Value, json};

use crate::support::*;

const MENU: &str = "\
春のお品書き
品名,分類,価格,原価,社内メモ,公開
抹茶,飲み物,¥350,KEPTBACK1,KEPTBACK2,○
珈琲,飲み物,¥480,90,,○
カレー,食事,\"¥1,200\",400,,○
刺身,食事,時価,900,,○
KEPTBACK3,食事,¥10,1,,×
";

/// Adds a file, builds under `--strict`, and makes the call that `add` printed.
#[track_caller]
fn added(name: &str, content: &str) -> (Site, String, Value) {
    let site = Site::new().with_page().file(name, content);
    let run = site.run(&["add", name]).exits(0);
    assert_eq!(run.stderr, "");
    site.run(&["build", "--strict"]).exits(0);
    let call = shlex::split(run.stdout.lines().last().unwrap()).unwrap();
    let answer = site
        .run(&Vec::from_iter(call[1..].iter().map(String::as_str)))
        .exits(0)
        .json();
    (site, run.stdout, answer)
}

#[test]
fn a_japanese_menu_becomes_a_tool_without_what_is_private() {
    let (site, said, tried) = added("data/menu.csv", MENU);
    assert_has(
        &said,
        &[
            "Wrote data/agent_tools/menu.yaml",
            "Public: 品名, 分類, 価格\n",
            "Left out: 原価",
            "Left out: 社内メモ",
            "1 record with `公開: ×`",
        ],
    );
    assert_ne!(tried["total"], 0);
    assert_eq!(site.mentioning("KEPTBACK"), NONE);
    let cheap = site.call("find_menu", json!({ "max_price": 1000, "sort": "-価格" }));
    assert_eq!(column(&cheap["items"], "品名"), ["珈琲", "抹茶"]);
    assert_eq!(cheap["skipped"], 1);
    assert_eq!(
        site.call(
            "find_menu",
            json!({ "category": "食事", "query": "カレー" })
        )["total"],
        1
    );
    assert_eq!(
        site.call("find_menu", json!({ "count_by": "分類" }))["distinct"],
        2
    );
}

#[test]
fn it_finds_the_records_of_each_shape() {
    for (name, content, first) in [
        (
            "a.toml",
            "title = 'A'\n[[talk]]\nname = 'x'\n[[talk]]\nname = 'y'",
            json!({ "name": "x" }),
        ),
        (
            "a.yaml",
            "Tea: [{ name: x }]\nCake: [{ name: y }]",
            json!({ "group": "Tea", "name": "x" }),
        ),
        (
            "a.yaml",
            "x: { size: 1 }\ny: { size: 1 }\nz: { size: 1 }",
            json!({ "id": "x", "size": 1 }),
        ),
        (
            "a.json",
            r#"{"data": {"rows": [{"name": "x", "who": {"token": "t", "city": "c"}}]}}"#,
            json!({ "name": "x", "who": { "city": "c" } }),
        ),
        ("a.yaml", "[x, y]", json!("x")),
        (
            "a.bib",
            "@misc{x, title = {T}, file = {/home/me}}",
            json!({ "id": "x", "type": "misc", "title": "T" }),
        ),
        (
            "a.csv",
            "name,tags,email,date\nx,\"p, q\",x@example.org,46082\n",
            json!({ "name": "x", "tags": ["p", "q"], "date": "2026-03-01" }),
        ),
        (
            "a.csv",
            "\"a: b, #c\",error,page,null\nx,y,3,z\n",
            json!({ "a: b, #c": "x", "error_text": "y", "page": 3, "null": "z" }),
        ),
    ] {
        let (site, ..) = added(&format!("data/{name}"), content);
        assert_eq!(
            site.call("find_a", json!({}))["items"][0],
            first,
            "{content}"
        );
    }
    let (site, ..) = added(
        "data/shop.yaml",
        "name: Oak\nemail: oak@example.org\napi_key: x",
    );
    assert_eq!(
        site.call("get_shop", json!({})),
        json!({ "name": "Oak", "email": "oak@example.org" })
    );
}

#[test]
fn a_record_too_long_for_an_answer_is_split() {
    let entries = |key: &str| {
        Value::from_iter(
            (0..60).map(|number| json!({ key: format!("{number} {}", "word ".repeat(20)) })),
        )
    };
    let cv = json!({ "basics": { "name": "A" }, "work": entries("position"), "awards": entries("title") });
    let (site, ..) = added("data/cv.json", &cv.to_string());
    assert_eq!(
        site.call("get_cv", json!({})),
        json!({ "basics": { "name": "A" } })
    );
    assert_eq!(site.call("find_cv_work", json!({}))["total"], 60);
}

#[test]
fn a_wide_table_stays_within_440_tokens() {
    let row = |cell: &dyn Fn(usize) -> String| Vec::from_iter((0..40).map(cell)).join(",") + "\n";
    let rows = (0..30).map(|number| {
        row(&|column| {
            if column % 2 == 0 {
                format!("label {}", number % 12)
            } else {
                (number * column).to_string()
            }
        })
    });
    let (site, ..) = added(
        "data/wide.csv",
        &(row(&|column| format!("column number {column} size")) + &String::from_iter(rows)),
    );
    let report = site.run(&["check", "--json"]).json();
    assert!(
        (250..=440).contains(&report["tools"][0]["tokens"].as_u64().unwrap()),
        "{report}"
    );
}

#[test]
fn a_column_with_two_readings_gets_the_lines_and_no_guess() {
    let (site, said, _) = added("data/a.csv", "name,day\nx,01/02/2026\ny,03/04/2026\n");
    assert_has(
        &said,
        &["`day` has no sort or filter", "types: { day: date-dmy }"],
    );
    assert_eq!(
        site.contract("find_a")["inputSchema"]["properties"].get("sort"),
        None
    );
}

#[test]
fn it_replaces_no_file_and_writes_nothing_when_it_fails() {
    let site = Site::new()
        .file("../menu.csv", MENU)
        .file("../other/menu.yaml", "[a]")
        .file("../bad.csv", b"a\n\xff\n")
        .file("../old.xls", "")
        .file("../bare.csv", "Soup,4.50\nTea,3\n");
    assert_has(
        &site.run(&["add", "../menu.csv"]).exits(0).stdout,
        &["Copied it to data/menu.csv"],
    );
    let before = files(&site.path(""));
    for (file, cause) in [
        ("data/menu.csv", "exists already"),
        ("../other/menu.yaml", "would have the name of data/menu.csv"),
        (
            "../bad.csv",
            "files: { data/bad.csv: { encoding: windows-1252 } }",
        ),
        ("../old.xls", "save it as .xlsx"),
        ("../bare.csv", "looks like a record"),
        ("none.csv", "is no file"),
    ] {
        site.run(&["add", file]).exits(1).says(&[cause]);
    }
    assert_eq!(differing(&before, &files(&site.path(""))), NONE);
}

#[test]
fn it_works_in_the_site_of_another_generator() {
    for (config, definition, output) in [
        ("hugo.toml", "data/agent_tools/menu.yaml", "public"),
        ("_config.yml", "_data/agent_tools/menu.yaml", "_site"),
    ] {
        let site = Site::new().file(config, "").file("../menu.csv", MENU);
        std::fs::remove_file(site.path("toolpress.yaml")).unwrap();
        let said = site.run(&["add", "../menu.csv"]).exits(0).stdout;
        assert_has(
            &said,
            &[
                "Copied it to _data/menu.csv",
                definition,
                &format!("toolpress inject {output}"),
            ],
        );
        site.write(
            &format!("{output}/index.html"),
            "<head><title>A</title></head><p>Text</p>",
        );
        site.run(&["inject", output, "--base-url", "https://example.org/"])
            .exits(0);
        assert_eq!(
            site.run(&["call", output, "find_menu", "{}"]).answer()["total"],
            4
        );
    }
}

#[test]
fn check_mentions_a_data_file_that_nothing_uses() {
    let site = Site::new()
        .with_page()
        .data_tool("yaml", PRODUCTS, "")
        .file("data/menu.csv", "a\nb\n")
        .file("data/links.yaml", "[a]")
        .file("templates/page.html", "{{ data.links[0] }}");
    let said = site.run(&["check", "--strict"]).exits(0).stdout;
    assert_has(
        &said,
        &[
            "Nothing uses data/menu.csv. ",
            "toolpress add data/menu.csv",
        ],
    );
}

#[test]
fn a_list_of_people_publishes_little_more_than_their_names() {
    for (name, header) in [
        ("members", "Name,Phone,Address"),
        ("liste", "Vorname,Geb.-Datum,Handy,Kontonummer,Straße"),
        ("会員名簿", "名前,電話,住所,緊急連絡先"),
        ("team", "Name,Emergency contact,Medical notes,Door code"),
    ] {
        let row = format!("A{}", ",KEPTBACK".repeat(header.matches(',').count()));
        let (site, ..) = added(&format!("data/{name}.csv"), &format!("{header}\n{row}\n"));
        assert_eq!(site.mentioning("KEPTBACK"), NONE, "{header}");
    }
}

#[test]
fn what_is_marked_private_stays_out() {
    for (name, content) in [
        (
            "a.yaml",
            "mains: [{ name: x }]\ndrafts: [{ name: KEPTBACK }]",
        ),
        ("a.csv", "name,公開設定\nx,公開\nKEPTBACK,非公開\n"),
        ("a.csv", "name,掲載可否\nx,可\nKEPTBACK,不可\n"),
        ("a.csv", "name,Anzeigen\nx,ja\nKEPTBACK,nein\n"),
        (
            "a.csv",
            "Menu,,Cost,\nItem,Price,Parts,Labour\nSoup,4,1,KEPTBACK\n",
        ),
    ] {
        let (site, _, tried) = added(&format!("data/{name}"), content);
        assert_eq!(tried["total"], 1, "{content}");
        assert_eq!(site.mentioning("KEPTBACK"), NONE, "{content}");
    }
}

#[test]
fn a_blank_among_ticks_means_no() {
    let (site, ..) = added("data/a.csv", "id,vegan\na,yes\nb,\nc,✓\n");
    assert_eq!(site.ids("find_a", json!({ "vegan": false })), ["b"]);
}

#[test]
fn a_draft_asks_what_is_on_and_adds_up_prices() {
    let list = r#"[{"id": "a", "hours": [{"day": "Tue", "opens": "09:00", "closes": "18:00"}, {"day": "Thu", "opens": "09:00", "closes": "22:00"}]},
        {"id": "b", "hours": [{"day": "Tue", "opens": "12:00", "closes": "21:30"}]}]"#;
    let evening = json!({ "open": "Tue 21:00" });
    let that_day = json!({ "at": "2026-03-03 21:00" });
    for (extension, data, arguments) in [
        ("json", list, &evening),
        (
            "csv",
            "id,hours\na,Mo-Fr 09:00-18:00\nb,Tu 12:00-22:00; Sa 10:00-14:00\n",
            &evening,
        ),
        (
            "csv",
            "id,day,time\na,Thu,18:00-22:00\nb,Tue,20:00-22:00\n",
            &evening,
        ),
        (
            "csv",
            "id,Mon,Tue,Wed,Thu,Fri\na,9:00-22:00,,9:00-22:00,9:00-22:00,9:00-22:00\nb,,9:00-22:00,,,\n",
            &evening,
        ),
        (
            "csv",
            "id,date,start,end\na,2026-03-03,18:00,21:00\nb,2026-03-03,20:30,22:00\n",
            &that_day,
        ),
        (
            "csv",
            "id,from,until\na,2026-02-01,2026-03-02\nb,2026-03-01,2026-03-04\n",
            &that_day,
        ),
        (
            "csv",
            "id,updated,date,start,end\na,2026-03-03,2026-04-01,20:00,22:00\nb,2026-01-02,2026-03-03,20:30,22:30\n",
            &that_day,
        ),
        (
            "csv",
            "id,Start Date,Start Time,End Date,End Time\na,3/3/2026,6:00 PM,3/3/2026,7:00 PM\nb,2/27/2026,10:00 PM,3/4/2026,1:00 AM\n",
            &that_day,
        ),
    ] {
        let (site, ..) = added(&format!("data/d.{extension}"), data);
        assert_eq!(site.ids("find_d", arguments.clone()), ["b"], "{data}");
    }
    let (site, ..) = added("data/menu.csv", MENU);
    assert_eq!(
        site.call("find_menu", json!({ "stats": "価格" }))["stats"]["sum"],
        2030
    );
}

#[test]
fn a_draft_has_no_span_that_would_tell_only_part() {
    for data in [
        "id,opens,closes,closed_on\na,9:00,17:00,Monday\nb,6:00,22:00,Tuesday\n",
        "id,営業時間,定休日\na,9:00-17:00,月曜\nb,6:00-22:00,なし\n",
        "id,hours,off\na,9:00-17:00,Monday\nb,6:00-22:00,Tuesday\n",
        "id,mon_open,mon_close,sat_open,sat_close\na,9:00,17:00,10:00,12:00\nb,8:00,12:00,9:00,13:00\n",
        "id,Mon,Tue\na,9:00-17:00,9:00-12:00\nb,8:00-12:00,9:00-13:00\n",
        "Tag,früh von,früh bis,spät von,spät bis\nMontag,8:00,12:00,14:00,18:00\nDienstag,9:00,13:00,15:00,19:00\n",
        "id,signup_start,signup_end,event_date\na,2026-01-01,2026-01-09,2026-03-01\nb,2026-01-02,2026-01-10,2026-03-02\n",
        "id,day,start,end,valid_from,valid_to\na,Mon,18:00,19:00,2026-01-01,2026-06-30\nb,Tue,17:00,20:00,2026-02-01,2026-05-30\n",
    ] {
        let (site, ..) = added("data/d.csv", data);
        assert_lacks(
            &site.contract("find_d")["inputSchema"].to_string(),
            &["on or open"],
        );
    }
}
