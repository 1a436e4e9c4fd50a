//! Workbooks. Those in `tests/workbooks/` are one menu, as LibreOffice saves it in each format.

use std::io::{Cursor, Write};

use serde_json::json;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::support::*;

fn menu(extension: &str, keys: &str) -> Site {
    let bytes =
        std::fs::read(repository("tests/workbooks/menu").with_extension(extension)).unwrap();
    Site::new().data_tool(extension, bytes, keys)
}

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive
            .start_file(
                *name,
                SimpleFileOptions::default().compression_level(Some(1)),
            )
            .unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn xlsx(rows: &str, shared: &str) -> Vec<u8> {
    let relation = |kind, target| {
        format!(
            r#"<Relationships><Relationship Id="a" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    zipped(&[
        (
            "_rels/.rels",
            &relation("officeDocument", "xl/workbook.xml"),
        ),
        (
            "xl/workbook.xml",
            r#"<workbook xmlns:r="r"><sheets><sheet name="S" r:id="a"/></sheets></workbook>"#,
        ),
        (
            "xl/_rels/workbook.xml.rels",
            &relation("worksheet", "worksheets/s.xml"),
        ),
        ("xl/styles.xml", STYLES),
        (
            "xl/sharedStrings.xml",
            &format!("<sst><si><t>{shared}</t></si></sst>"),
        ),
        (
            "xl/worksheets/s.xml",
            &format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ),
    ])
}

/// The style 1 shows grams, and 2 kilograms.
const STYLES: &str = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0&quot; g&quot;"/>
    <numFmt numFmtId="165" formatCode="0&quot; kg&quot;"/></numFmts>
    <cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs></styleSheet>"#;

/// Rows of a text and perhaps a number in a style.
fn rows(rows: &[(&str, Option<(u32, u32)>)]) -> Vec<u8> {
    let text = |text: &str| format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#);
    let mut xml = format!("<row>{}{}</row>", text("name"), text("size"));
    for (name, size) in rows {
        let size = size.map(|(size, style)| format!(r#"<c s="{style}"><v>{size}</v></c>"#));
        xml += &format!("<row>{}{}</row>", text(name), size.unwrap_or_default());
    }
    xlsx(&xml, "")
}

const SHARED_CELL: &str = r#"<row><c t="s"><v>0</v></c></row>"#;

#[test]
fn both_formats_give_what_the_sheet_shows() {
    for extension in ["xlsx", "ods"] {
        let site = menu(extension, "");
        let said = site.build().stdout;
        let expected = json!([
            { "kind": "Drinks", "name": "Tea", "price": 350, "tax": "8%", "with tax": 378, "since": "2026-04-01",
              "served": "09:30", "wait": "0:02:05", "code": "007", "vegan": true },
            { "kind": "Drinks", "name": "Coffee & cake", "price": 1200, "tax": "10%", "with tax": 1320, "since": "2026-10-01",
              "served": "14:00", "wait": "0:12:00", "code": "120", "vegan": false },
            { "kind": "Food", "name": "Curry", "price": 980, "tax": "10%", "with tax": 1078, "since": "2025-12-24",
              "served": "11:00", "wait": "1:04:12", "code": "033", "vegan": true },
        ]);
        assert_eq!(site.call("t", json!({}))["items"], expected, "{extension}");
        assert_has(
            &said,
            &[
                "1 hidden sheet",
                ":6: 1 hidden row",
                "1 hidden column",
                ":8: a row of totals",
                "sheet: Hours",
            ],
        );
    }
}

#[test]
fn what_a_workbook_hides_is_in_no_output() {
    for extension in ["xlsx", "ods"] {
        let site = menu(extension, "search: name")
            .config("public: [data]")
            .file("templates/page.html", "{{ data | json_encode }}")
            .with_page()
            .built();
        assert_has(&site.read("page/index.html"), &["Curry"]);
        for marker in ["SHEET", "ROW", "COLUMN", "COMMENT"] {
            assert_eq!(site.mentioning(&format!("HIDDEN{marker}")), NONE);
        }
    }
}

#[test]
fn files_names_a_sheet() {
    let site =
        |sheet| menu("xlsx", "").config(&format!("files: {{ data/d.xlsx: {{ sheet: {sheet} }} }}"));
    assert_eq!(
        site("Hours").built().call("t", json!({}))["items"][0]["day"],
        "Mon-Fri"
    );
    site("Huors").refused(&["did you mean `Hours`?"]);
    menu("xlsx", "fields: day").refused(&["no record has", "sheet: Hours"]);
    site("Costs").refused(&["a hidden sheet is held back"]);
}

#[test]
fn an_error_names_the_row_of_the_sheet() {
    menu("ods", "types: { name: number }").refused(&["data/d.ods:7:", "`Curry`"]);
}

#[test]
fn a_workbook_that_cannot_be_read_says_why() {
    let site = |bytes: Vec<u8>| Site::new().data_tool("xlsx", bytes, "");
    site(Vec::new()).refused(&["data/d.xlsx can't be read", "save it again"]);
    site(xlsx(
        &format!("{SHARED_CELL}<row><c><f>1+1</f></c></row>"),
        "a",
    ))
    .refused(&["data/d.xlsx:2:", "has no value yet"]);
    Site::new()
        .data_tool("xls", "", "")
        .refused(&["data/d.xls is in no format", ".xlsx"]);
}

#[test]
fn a_workbook_that_nothing_reads_stops_no_build() {
    let beside_its_export = menu("xlsx", "").file("data/d.csv", "id\na\n").built();
    assert_eq!(beside_its_export.ids("t", json!({})), ["a"]);
    Site::new()
        .with_page()
        .file("data/d.xlsx", "")
        .warned(&["ignored-value"]);
}

#[test]
fn a_workbook_that_expands_past_the_limits_is_refused() {
    let repeated = r#"<table:table table:name="S"><table:table-row table:number-rows-repeated="1000000">
        <table:table-cell table:number-columns-repeated="16000" office:value-type="float" office:value="1"/>
        </table:table-row></table:table>"#;
    let mut overstated = xlsx(SHARED_CELL, "a");
    let entry = overstated
        .windows(4)
        .rposition(|bytes| bytes == b"PK\x01\x02")
        .unwrap();
    overstated[entry + 24..entry + 28].copy_from_slice(&(1u32 << 30).to_le_bytes());
    for (extension, bytes) in [
        ("ods", zipped(&[("content.xml", repeated)])),
        ("xlsx", xlsx(&SHARED_CELL.repeat(3000), &"a".repeat(30_000))),
        ("xlsx", overstated),
    ] {
        Site::new()
            .data_tool(extension, bytes, "")
            .refused(&["the limit of"]);
    }
}

#[test]
fn formats_in_several_units_are_not_compared_as_one() {
    let site = |style| {
        Site::new().data_tool(
            "xlsx",
            rows(&[("a", Some((500, 1))), ("b", Some((2, style)))]),
            "sort: size",
        )
    };
    assert_eq!(site(1).built().call("t", json!({}))["items"][0]["size"], 2);
    site(2).refused(&["needs the order of `size`", "one unit"]);
    let shown = site(1).page("a.md", "records: { tool: t }", "").built();
    assert_has(&shown.read("a/index.html"), &[">500\u{a0}g<"]);
}

#[test]
fn a_row_that_heads_a_section_is_a_field_of_those_below() {
    let menu = rows(&[
        ("Starters", None),
        ("Soup", Some((4, 0))),
        ("Mains", None),
        ("Pie", Some((9, 0))),
    ]);
    assert_eq!(
        Site::new()
            .data_tool("xlsx", menu, "")
            .built()
            .call("t", json!({}))["items"],
        json!([{ "name": "Soup", "size": 4, "section": "Starters" }, { "name": "Pie", "size": 9, "section": "Mains" }])
    );
}
