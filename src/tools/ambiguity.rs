//! Notices published text that was likely meant as a number or a date, and would sort and filter wrongly.

use std::collections::BTreeMap;

use serde_json::Value;

use super::definition::Definition;
use super::records::Record;
use crate::diagnostic::Diagnostic;
use crate::lint::Lint;
use crate::source::{Kind, has_thousands_points, is_label, is_like_number};

#[derive(Default)]
struct Column<'a> {
    numbers: usize,
    words: usize,
    first_word: Option<(&'a Record, &'a Value)>,
    first_regional: Option<(&'a Record, &'a Value, &'static str)>,
}

pub fn lint(definition: &Definition, records: &[Record]) -> Vec<Diagnostic> {
    let mut columns = BTreeMap::<&str, Column>::new();
    for record in records.iter().filter(|record| record.page.is_none()) {
        let is_csv = record.place.source.name.ends_with("sv");
        for (field, value) in
            record.value.as_object().into_iter().flatten().filter(|(field, _)| !definition.types.contains_key(*field))
        {
            let column = columns.entry(field).or_default();
            let text = value.as_str().unwrap_or_default();
            column.first_regional = column.first_regional.or_else(|| Some((record, value, regional(text, is_csv)?)));
            if value.is_number()
                || (is_csv && is_like_number(text) && matches!(Kind::from_typed(text), Kind::Number(..)))
            {
                column.numbers += 1;
            } else if value.is_string() && !is_like_number(text) {
                column.words += 1;
                column.first_word.get_or_insert((record, value));
            }
        }
    }
    let warn = |(field, column): (&str, Column)| {
        let (record, problem, meant) = match (column.first_regional, column.first_word) {
            (Some((record, value, meant)), _) => {
                (record, format!("publishes `{field}` as text, since {value} reads differently by region"), meant)
            }
            (_, Some((record, value))) if column.numbers > column.words && !is_label(field) => (
                record,
                format!("has mostly numbers in `{field}`, but {value} makes it text"),
                "a number like 1234.5, or leave it empty",
            ),
            _ => return None,
        };
        let warning = definition.warning(Lint::AmbiguousValue, &[], problem).at(record.place.clone());
        Some(warning.hint(format!("write it as {meant}, or keep it with `types: {{{field}: string}}`")))
    };
    columns.into_iter().filter_map(warn).collect()
}

/// What a text may have been meant as, if it is a number or a date in one region's spelling.
fn regional(text: &str, is_csv: bool) -> Option<&'static str> {
    if text.len() > 24 || !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let digits =
        |part: &str, lengths: &[usize]| lengths.contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    let day = text.split(' ').next().unwrap_or_default();
    if let [a, b, year] = day.split(['/', '.', '-']).collect::<Vec<_>>()[..]
        && digits(a, &[1, 2])
        && digits(b, &[1, 2])
        && digits(year, if day.contains('/') { &[2, 4] } else { &[4] })
    {
        return Some("a date like 2026-03-01");
    }
    let amount = text.trim_start_matches('-');
    let is_grouped = amount.contains([',', '\u{a0}', '\u{202f}', '\''])
        && amount.chars().all(|c| c.is_ascii_digit() || ",.'\u{a0}\u{202f}".contains(c));
    (is_grouped || (is_csv && has_thousands_points(text))).then_some("a number like 1234.5")
}
