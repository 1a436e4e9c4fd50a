//! `.bib` files as data.

use serde_json::json;

use crate::support::*;

const BIB: &str = r#"% Exported by hand
@String{cn = "Coastal Notes"}
@Article{Key:1,
  Author = {van der Berg, J{\"o}rg and {Tide \& Sons} and Ana Mar\'ia Ruiz},
  Title = "The {GPS} of \emph{small} boats --- 50\% off",
  Journal = CN # " II", Year = "2024", pages = {1--9},
  url = {https://example.org/~a/b--c}, keywords = {sea, boats},
}
@inproceedings{child, title = {Buoys}, crossref = {parent}}
@proceedings{parent, title = {Sensors}, date = {2021-05-03}}
"#;

#[test]
fn entries_are_records_without_markup() {
    let site = Site::new().data_tool("bib", BIB, "").built();
    let items = json!([
        {
            "id": "Key:1",
            "type": "article",
            "author": ["Jörg van der Berg", "Tide & Sons", "Ana María Ruiz"],
            "title": "The GPS of small boats — 50% off",
            "journal": "Coastal Notes II",
            "year": 2024,
            "pages": "1–9",
            "url": "https://example.org/~a/b--c",
            "keywords": ["sea", "boats"],
        },
        { "id": "child", "title": "Buoys", "booktitle": "Sensors", "year": 2021 },
        { "id": "parent", "year": 2021 },
    ]);
    assert_includes(&site.call("t", json!({}))["items"], &items, "items");
}

#[test]
fn a_fault_has_its_line() {
    for (text, line) in [
        ("@book{a, title = {A}}\n@book{b, title = {B} year = 1}", 2),
        ("@book{a, title = {A}}\n@book{a, title = {B}}", 2),
        ("@book{a,\n title = nothing}", 2),
        ("TY  - JOUR\nTI  - A title", 1),
    ] {
        let site = Site::new().data_tool("bib", text, "");
        site.refused(&[&format!("data/d.bib:{line}"), "invalid BibTeX"]);
        assert_eq!(site.diagnostics().len(), 1);
    }
}

#[test]
fn a_faulty_file_that_nothing_selects_is_only_a_warning() {
    let site = Site::new().file("data/thesis.bib", "@book{a, title = {A");
    site.warned(&["ignored-value", "data/thesis.bib"]);
}

#[test]
fn circles_and_bombs_end_quickly() {
    let circle = "@book{a, crossref = {b}}\n@book{b, crossref = {a}, year = 2020}";
    let site = Site::new().data_tool("bib", circle, "").built();
    assert_eq!(site.ids("t", json!({})), ["a", "b"]);

    let doubled = |level: usize| format!("@string{{s{} = s{level} # s{level}}}\n", level + 1);
    let bomb = format!(
        "@string{{s0 = {{x}}}}\n{}",
        (0..60).map(doubled).collect::<String>()
    );
    Site::new()
        .data_tool("bib", bomb, "")
        .refused(&["too long"]);
}

#[test]
fn tex_as_exports_write_it_becomes_text() {
    for (field, written, expected) in [
        (
            "title",
            r#"{Mart{\'\i}nez, Na\"{\i}ve}"#,
            json!("Martínez, Naïve"),
        ),
        (
            "title",
            r"{$\alpha$-shapes at \$5 and $\Omega$}",
            json!("α-shapes at $5 and Ω"),
        ),
        (
            "note",
            r"{\href{https://example.org}{a site}, \textcolor{red}{red}}",
            json!("a site, red"),
        ),
        (
            "howpublished",
            r"{\url{https://example.org/a--b}}",
            json!("https://example.org/a--b"),
        ),
        (
            "author",
            "{A Oak AND B Elm and others}",
            json!(["A Oak", "B Elm", "et al."]),
        ),
        ("author", r"{S\o{}ren {\O}st}", json!(["Søren Øst"])),
        (
            "title",
            r"{Rates $\leq \frac{1}{2}$ in $n$ steps}",
            json!(r"Rates $\leq \frac{1}{2}$ in n steps"),
        ),
        ("title", "{P =\u{338} NP}", json!("P ≠ NP")),
        ("isbn", "{1}, isbn = {2}", json!("1")),
        ("month", "June", json!("June")),
        ("month", "jun", json!("June")),
    ] {
        let site = Site::new().data_tool("bib", format!("@misc{{a, {field} = {written}}}"), "");
        assert_eq!(
            site.built().call("t", json!({}))["items"][0][field],
            expected
        );
    }
}

#[test]
fn months_sort_by_the_calendar() {
    let bib = "@misc{c, month = dec}\n@misc{a, month = {2}}\n@misc{b, month = apr}";
    let site = Site::new().data_tool("bib", bib, "sort: month").built();
    assert_eq!(site.ids("t", json!({})), ["a", "b", "c"]);
}
