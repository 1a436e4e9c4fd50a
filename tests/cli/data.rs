//! Data files as people, editors and spreadsheets save them.

use serde_json::{Value, json};

use crate::support::*;

const CSV: &str = "id,name,price,active\n007,Café lamp,12.5,true\n120,\"Desk, oak\",7,false\n";

fn answer(extension: &str, data: impl AsRef<[u8]>, keys: &str) -> Value {
    Site::new()
        .data_tool(extension, data, keys)
        .built()
        .call("t", json!({}))
}

fn clean_records() -> Value {
    json!([
        { "id": "007", "name": "Café lamp", "price": 12.5, "active": true },
        { "id": "120", "name": "Desk, oak", "price": 7, "active": false },
    ])
}

#[test]
fn every_format_gives_the_same_records() {
    let yaml = "- { id: 007, name: Café lamp, price: 12.5, active: true }\n\
        - { id: 120, name: 'Desk, oak', price: 7, active: false }";
    assert_eq!(answer("yml", yaml, "")["items"], clean_records());
    assert_eq!(
        answer("json", clean_records().to_string(), "")["items"],
        clean_records()
    );
    assert_eq!(answer("csv", CSV, "")["items"], clean_records());
    let toml = "[[all]]\nid = '007'\nname = 'Café lamp'\nprice = 12.5\nactive = true\n\
        [[all]]\nid = '120'\nname = 'Desk, oak'\nprice = 7\nactive = false";
    let site = Site::new()
        .file("data/d.toml", toml)
        .tool("from: data/d#/all")
        .built();
    assert_eq!(site.call("t", json!({}))["items"], clean_records());
}

#[test]
fn byte_order_marks_and_line_ends_change_no_output() {
    let sources = [
        (
            "toolpress.yaml",
            "base_url: https://example.org/\ntitle: Café\n",
        ),
        (
            "content/a.md",
            "---\ntitle: A\n---\nOne\ntwo\n\n```c\nint x;\n```\n",
        ),
        ("content/b.md", "+++\ntitle = 'B'\n+++\nText\n"),
        (
            "templates/page.html",
            "<!doctype html>\n<title>{{ page.title }}</title>\n{{ page.content }}",
        ),
        ("data/a.yaml", "- text: |\n    one\n    two\n"),
        ("data/b.json", "[\n{\"text\": \"b\"}\n]\n"),
        ("data/c.toml", "text = '''\none\ntwo'''\n"),
        ("data/d.csv", "text\n\"one\ntwo\"\n"),
    ];
    let outputs = |save: fn(&str) -> Vec<u8>| {
        let site = sources.iter().fold(Site::new(), |site, (path, text)| {
            site.file(path, save(text))
        });
        site.tool("from: [data/a, data/b, data/c, data/d]")
            .built()
            .outputs()
    };
    let clean = outputs(|text| text.into());
    assert_eq!(
        differing(&clean, &outputs(|text| format!("\u{feff}{text}").into())),
        NONE
    );
    assert_eq!(
        differing(&clean, &outputs(|text| text.replace('\n', "\r\n").into())),
        NONE
    );
    assert_eq!(
        differing(&clean, &outputs(|text| text.replace('\n', "\r").into())),
        NONE
    );
    let utf16 = |text: &str| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    assert_eq!(differing(&clean, &outputs(utf16)), NONE);
}

#[test]
fn a_legacy_encoding_is_refused_at_its_line() {
    Site::new()
        .data_tool("csv", b"name\nCaf\xe9\n", "")
        .refused(&["data/d.csv isn't UTF-8", "data/d.csv:2:"]);
}

#[test]
fn values_that_only_look_like_numbers_or_booleans_stay_as_typed() {
    let yaml = "phone: +15550100\nzip: 01234\nlang: no\nversion: 1.10\ntime: 12:30\nhex: 0x1F\nprice: 1.50";
    let typed = json!({
        "phone": "+15550100", "zip": "01234", "lang": "no", "version": "1.10", "time": "12:30", "hex": "0x1F",
        "price": 1.5,
    });
    assert_eq!(answer("yaml", yaml, ""), typed);
}

#[test]
fn integers_that_a_browser_would_round_are_text() {
    for (extension, data) in [
        ("yaml", "big: 9007199254740993\nsmall: 9007199254740991"),
        (
            "json",
            r#"{"big": 9007199254740993, "small": 9007199254740991}"#,
        ),
        ("toml", "big = 9007199254740993\nsmall = 9007199254740991"),
    ] {
        assert_eq!(
            answer(extension, data, ""),
            json!({ "big": "9007199254740993", "small": 9007199254740991u64 })
        );
    }
}

#[test]
fn nulls_and_empty_cells_are_left_out() {
    assert_eq!(
        answer("yaml", "a: 1\nb: null\nc: [1, null]\nd: { e: }", ""),
        json!({ "a": 1, "c": [1], "d": {} })
    );
    assert_eq!(answer("csv", "a,b\n1,\n", "")["items"], json!([{ "a": 1 }]));
}

#[test]
fn a_repeated_key_is_refused_with_both_lines() {
    Site::new()
        .data_tool("yaml", "a: 1\nb: 2\na: 3", "")
        .refused(&["given twice", "data/d.yaml:3:", "data/d.yaml:1"]);
    Site::new()
        .data_tool("json", "{\"a\": 1,\n\"a\": 3}", "")
        .refused(&["given twice", "data/d.json:2:"]);
    Site::new()
        .data_tool("csv", "a,a\n1,2", "")
        .refused(&["given twice", "data/d.csv:1:"]);
}

#[test]
fn a_yaml_merge_is_applied_and_own_keys_win() {
    let items = &answer(
        "yaml",
        "- &first { size: 1, colour: red }\n- { <<: *first, size: 2 }",
        "",
    )["items"];
    assert_eq!(items[1], json!({ "colour": "red", "size": 2 }));
}

#[test]
fn a_syntax_error_has_its_line() {
    for (extension, data) in [
        ("yaml", "a: 1\nb: c: d"),
        ("json", "[1,\n2,]"),
        ("toml", "a = 1\nb = “c”"),
    ] {
        Site::new()
            .data_tool(extension, data, "")
            .refused(&["invalid ", &format!("data/d.{extension}:2:")]);
    }
}

#[test]
fn a_character_that_only_looks_right_is_named() {
    for (slip, cause) in [
        ("\u{a0}1", "no-break space"),
        ("１", "full-width"),
        ("\u{200b}1", "invisible"),
        ("“a”", "curly quote"),
    ] {
        for (path, text) in [
            ("data/d.json", format!("{{\"a\":{slip}}}")),
            ("data/d.toml", format!("a ={slip}")),
            ("content/a.md", format!("+++\na ={slip}\n+++")),
            ("templates/page.html", format!("{{{{{slip} }}}}")),
        ] {
            Site::new().file(path, text).refused(&[path, cause]);
        }
    }
}

#[test]
fn a_pasted_code_fence_or_a_merge_conflict_is_named() {
    for (extension, data) in [
        ("yaml", "a: 1"),
        ("json", "[1]"),
        ("toml", "a = 1"),
        ("csv", "a\n1"),
    ] {
        let site = |text: String| Site::new().data_tool(extension, text, "");
        site(format!("\n```{extension}\n{data}\n```"))
            .refused(&["code fence", &format!("data/d.{extension}:2:")]);
        site(format!(
            "{data}\n<<<<<<< HEAD\n{data}\n=======\n>>>>>>> other\n"
        ))
        .refused(&["merge conflict"]);
    }
    Site::new()
        .data_tool("json", "\n", "")
        .refused(&["the file is empty", "data/d.json:1:"]);
    // A post may show one.
    let post = "```\n<<<<<<< HEAD\n=======\n>>>>>>> other\n```";
    assert_has(
        &Site::new()
            .page("a.md", "title: A", post)
            .built()
            .read("a/index.md"),
        &[post],
    );
}

#[test]
fn two_files_with_one_name_are_refused() {
    Site::new()
        .data_tool("yaml", "[]", "")
        .file("data/d.json", "[]")
        .refused(&["data/d.json", "data/d.yaml"]);
}

#[test]
fn a_spreadsheet_export_gives_the_clean_records() {
    for csv in [
        "\u{feff}id;name;price;active\r\n007;Café lamp;12,5;TRUE\r\n;;;\r\n120;Desk, oak;7;FALSE\r\n;;;\r\n",
        "sep=;\nid;name;price;active\n007;Café lamp;12,5;true\n120;Desk, oak;7;false",
        "id\tname\tprice\tactive\n007\tCafé lamp\t12.5\ttrue\n120\tDesk, oak\t7\tfalse\n",
        "\nid , name , price , active,\n007 , Café lamp , 12.50 , true,\n\n120,\"Desk, oak\",7,false,\n",
    ] {
        assert_eq!(answer("csv", csv, "")["items"], clean_records(), "{csv}");
    }
}

#[test]
fn a_damaged_table_is_refused_with_its_cause() {
    for (csv, cause) in [
        (
            "id,name\n1,Desk, oak\n",
            "quote cells that contain the separator",
        ),
        ("id,name\n1,\"Desk\n2,Lamp\n", "never closes"),
    ] {
        Site::new()
            .data_tool("csv", csv, "")
            .refused(&["data/d.csv:", cause]);
    }
}

#[test]
fn what_stands_around_a_table_is_no_record() {
    let (header, rows) = CSV.split_once('\n').unwrap();
    let (first, second) = rows.split_once('\n').unwrap();
    for csv in [
        format!("Price list\n{CSV}"),
        format!("Price list,2026\n\n{CSV}"),
        format!("# Exported: 2026-01-18\n# By: the till\n{CSV}"),
        format!("Item,,Sales,\n{CSV}"),
        format!(
            "Prices, autumn\n{}",
            CSV.replace(',', ";").replace("; oak", ", oak")
        ),
        format!("{header}\n,,$,\n{rows}"),
        format!("{header}\n{first}\nSubtotal,,12.5,\n{second}TOTAL:,,19.5,\n"),
        format!("{CSV},合計,19.5,\n"),
        format!("{CSV}Furniture total,,19.5,\n"),
        format!("{CSV},,19.5,\n"),
        format!("{CSV}Gesamtergebnis,,19.5,\n"),
        format!("{CSV}\nPrices include tax\n"),
        format!("{header}\n{first}\n{header}\n{second}"),
        CSV.replace("007", "=\"007\""),
        CSV.replace("name,price", "Name,PRICE"),
    ] {
        let items = &answer("csv", &csv, "fields: [id, name, price, active]")["items"];
        assert_eq!(*items, clean_records(), "{csv}");
    }
    let said = Site::new()
        .data_tool("csv", format!("Prices\n{CSV}Total,,19.5,"), "")
        .build()
        .stdout;
    assert_has(
        &said,
        &[
            "data/d.csv:1: a title above the header",
            "data/d.csv:5: a row of totals",
        ],
    );
}

#[test]
fn a_record_may_look_like_a_title_or_a_total() {
    for (csv, total) in [
        ("kind,year\ntotal,2024\npartial,2025\ntotal,2026\n", 3),
        ("name,use\nabs,size\nmin,least\nsum,all\n", 3),
        ("film,year\nAlien,1979\nHeat,1995\nTotal Recall,1990\n", 3),
        ("level,points\nGood,3\nAverage,2\n", 2),
        ("name,price\nTea,3\n\nSashimi,時価\nSoup,4\n", 3),
        ("name,2024,2025\nOak,1,2\nElm,3,4\n", 2),
        ("name,price,note\nOak,ask,old\nElm,3,\nAsh,4,\nFir,,\n", 4),
    ] {
        assert_eq!(answer("csv", csv, "")["total"], total, "{csv}");
    }
}

#[test]
fn a_second_table_stops_the_build() {
    let site = || Site::new().data_tool("csv", "Dish,Price\nSoup,4\n\nItem,Cost\nSoup,1\n", "");
    let line = "files: { data/d.csv: { header: 4 } }";
    site().refused(&["data/d.csv:4:", "another table", line]);
    assert_eq!(
        site().config(line).built().call("t", json!({}))["items"],
        json!([{ "Item": "Soup", "Cost": 1 }])
    );
}

#[test]
fn a_heading_above_the_header_may_make_its_columns_private() {
    let csv = "Menu,,Internal,\nItem,Price,Paid,Source\nSoup,4,2,market\nTea,3,1,shop\n";
    assert_eq!(
        answer("csv", csv, "")["items"][0],
        json!({ "Item": "Soup", "Price": 4 })
    );
}

#[test]
fn an_unnamed_first_column_of_words_has_the_names() {
    assert_eq!(
        answer("csv", ",price\nSoup,4\n", "")["items"],
        json!([{ "name": "Soup", "price": 4 }])
    );
    assert_eq!(
        answer("csv", ",price\n0,4\n", "")["items"],
        json!([{ "price": 4 }])
    );
}

#[test]
fn files_states_an_encoding_and_a_header() {
    let csv = b"a,b\n\x96\xbc\x91\x4f,price\n\x92\x83,\\350\n";
    let site = Site::new().data_tool("csv", csv, "");
    let line = "files: { data/d.csv: { encoding: shift_jis } }";
    site.refused(&["data/d.csv:2:", line]);
    let site = site.config(&line.replace("jis", "jis, header: 2")).built();
    assert_eq!(
        site.call("t", json!({}))["items"],
        json!([{ "名前": "茶", "price": "\\350" }])
    );
    for (line, cause) in [
        ("data/d.csv: { encoding: latin-9000 }", "unknown encoding"),
        ("data/d.csv: { header: 9 }", "that row is empty"),
        ("data/e.csv: { header: 1 }", "did you mean `data/d.csv`?"),
    ] {
        Site::new()
            .data_tool("csv", CSV, "")
            .config(&format!("files: {{ {line} }}"))
            .refused(&[cause]);
    }
}

#[test]
fn one_field_has_one_name_across_files() {
    let site = Site::new()
        .file("data/d/a.csv", "id,price\na,9\n")
        .file("data/d/b.csv", "ID,Price\nb,5\n")
        .tool("from: data/d\nfilters: { most: { field: price, op: lte } }")
        .built();
    assert_eq!(site.ids("t", json!({ "most": 9 })), ["a", "b"]);
}

#[test]
fn two_columns_of_one_name_matter_only_if_they_are_used() {
    let site =
        |header: &str, keys| Site::new().data_tool("csv", format!("{header}\na,x,y\n"), keys);
    let unused = site("id,note,note", "fields: id").built();
    assert_eq!(unused.ids("t", json!({})), ["a"]);
    site("id,note,note", "fields: [id, note]").refused(&["which column is `note`"]);
    site("id,draft,draft", "fields: id").refused(&["which column is `draft`"]);
}

#[test]
fn types_convert_cells() {
    let csv = "year,topics,code,sold,day,weight\n007,a; b,12,yes,31 Jan 2024,+2.5\n";
    let types = "types: { year: integer, topics: list, code: string, sold: boolean, day: date, weight: number }";
    let record = json!({ "year": 7, "topics": ["a", "b"], "code": "12", "sold": true, "day": "2024-01-31", "weight": 2.5 });
    assert_eq!(answer("csv", csv, types)["items"], json!([record]));
}

#[test]
fn each_value_that_does_not_fit_its_type_is_refused_at_its_row() {
    let site = Site::new().data_tool(
        "csv",
        "id,year\na,2020\nb,soon\nc,20.5\n",
        "types: { year: integer }",
    );
    site.refused(&[
        "a whole number",
        "data/d.csv:3:",
        "data/d.csv:4:",
        "2 errors",
    ]);
}
