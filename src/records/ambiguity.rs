//! Notices published data that was likely meant otherwise, such as text for a number or a date, and would give wrong answers.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;
use serde_json::Value;

use super::fields::values_at;
use super::selection::{Selection, SortKey};
use super::table::Record;
use crate::base::diagnostic::Diagnostic;
use crate::base::json::plain;
use crate::base::lint::Lint;
use crate::base::text::{caseless, fold};
use crate::formats::{Format, Kind, date, has_thousands_points, is_label, is_like_number};

#[derive(Default)]
struct ColumnTally<'a> {
    numbers: usize,
    words: usize,
    first_word: Option<(&'a Record, &'a Value)>,
    first_regional: Option<(&'a Record, &'a Value, &'static str)>,
}

/// `records` are in the order of their source.
pub fn lint(selection: &Selection, records: &[Record]) -> Vec<Diagnostic> {
    let sorted = selection
        .sort
        .iter()
        .map(|written| SortKey::parse(written).field);
    let untyped = sorted.filter(|field| !selection.types.contains_key(*field) && !is_label(field));
    let orders = untyped.filter_map(|field| misordered(selection, field, records));
    text_columns(selection, records)
        .into_iter()
        .chain(orders)
        .chain(totals_row(selection, records))
        .collect()
}

fn is_from_csv(record: &Record) -> bool {
    let extension = record.span.source.name.rsplit('.').next();
    extension.and_then(Format::of_extension) == Some(Format::Csv)
}

fn text_columns(selection: &Selection, records: &[Record]) -> Vec<Diagnostic> {
    let mut columns = BTreeMap::<&str, ColumnTally>::new();
    for record in records.iter().filter(|record| record.page.is_none()) {
        let is_csv = is_from_csv(record);
        for (field, value) in record
            .value
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(field, _)| !selection.types.contains_key(*field))
        {
            let column = columns.entry(field).or_default();
            let text = value.as_str().unwrap_or_default();
            column.first_regional = column
                .first_regional
                .or_else(|| Some((record, value, regional(text, is_csv)?)));
            if value.is_number()
                || (is_csv
                    && is_like_number(text)
                    && matches!(Kind::from_typed(text), Kind::Number(..)))
            {
                column.numbers += 1;
            } else if value.is_string() && !is_like_number(text) {
                column.words += 1;
                column.first_word.get_or_insert((record, value));
            }
        }
    }
    let warn = |(field, column): (&str, ColumnTally)| {
        let (record, problem, meant) = match (column.first_regional, column.first_word) {
            (Some((record, value, meant)), _) => (
                record,
                format!("publishes `{field}` as text, since {value} reads differently by region"),
                meant,
            ),
            (_, Some((record, value))) if column.numbers > column.words && !is_label(field) => (
                record,
                format!("has mostly numbers in `{field}`, but {value} makes it text"),
                "a number like 1234.5, or leave it empty",
            ),
            _ => return None,
        };
        let warning = selection
            .declaration
            .warning(Lint::AmbiguousValue, &[], problem)
            .at(record.span.clone());
        Some(warning.hint(format!(
            "write it as {meant}, or keep it with `types: {{{field}: string}}`"
        )))
    };
    columns.into_iter().filter_map(warn).collect()
}

/// What a text may have been meant as, if it is a number or a date in one region's spelling.
fn regional(text: &str, is_csv: bool) -> Option<&'static str> {
    if text.len() > 24 || !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let digits = |part: &str, lengths: &[usize]| {
        lengths.contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit())
    };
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
        && amount
            .chars()
            .all(|c| c.is_ascii_digit() || ",.'\u{a0}\u{202f}".contains(c));
    (is_grouped || (is_csv && has_thousands_points(text))).then_some("a number like 1234.5")
}

/// A spreadsheet's last row often sums the others.
fn totals_row(selection: &Selection, records: &[Record]) -> Option<Diagnostic> {
    const LABELS: [&str; 12] = [
        "total",
        "totals",
        "grand total",
        "sum",
        "summe",
        "gesamt",
        "totale",
        "totaal",
        "итого",
        "合計",
        "合计",
        "总计",
    ];
    let (last, others) = records.split_last().filter(|(last, _)| is_from_csv(last))?;
    let (field, label) = last.value.as_object()?.iter().next()?;
    let is_named_so = LABELS.contains(&caseless(label.as_str()?).trim_end_matches(':'));
    let is_amount = |value: &Value| amount(&plain(value)).is_some();
    (is_named_so
        && last.value.as_object()?.values().any(is_amount)
        && others.len() > 1
        && others
            .iter()
            .all(|other| other.value.get(field) != Some(label)))
    .then(|| {
        let warning = selection.declaration.warning(
            Lint::AmbiguousValue,
            &[],
            "publishes a row of totals as a record",
        );
        warning
            .at(last.span.clone())
            .hint("delete the row, or leave it out with `where`")
    })
}

/// Reads a text as the amount or the moment that a person would order it by.
type Reading<'a> = &'a dyn Fn(&str) -> Option<f64>;

/// Text like `$12` or `1 Mar 2026` sorts letter by letter, which is reported where that gives another order.
fn misordered(selection: &Selection, field: &str, records: &[Record]) -> Option<Diagnostic> {
    let cells = records
        .iter()
        .filter_map(|record| Some((*values_at(&record.value, field).first()?, record)));
    let mut texts: Vec<_> = cells
        .map(|(value, record)| Some((value.as_str()?, record)))
        .collect::<Option<_>>()?;
    // With several units, as in `A4` and `Q3`, the texts are codes.
    let unit = amount(texts.first()?.0).map(|(_, unit)| unit);
    let in_one_unit = |text: &str| {
        amount(text)
            .filter(|(_, own)| Some(own) == unit.as_ref())
            .map(|(number, _)| number)
    };
    let readings: [(Reading, _); 2] = [
        (
            &in_one_unit,
            format!(
                "write plain numbers like 1234.5, and add `types: {{{field}: number}}` if they are quoted"
            ),
        ),
        (&moment, format!("add `types: {{{field}: date}}`")),
    ];
    let (read, advice) = readings
        .into_iter()
        .find(|(read, _)| texts.iter().all(|(text, _)| read(text).is_some()))?;
    texts.sort_by_cached_key(|(text, _)| fold(text));
    let [(first, record), (second, _)] = *texts
        .windows(2)
        .find(|pair| read(pair[0].0) > read(pair[1].0))?
    else {
        return None;
    };
    let problem =
        format!("sorts `{field}` as text, so \"{first}\" counts as less than \"{second}\"");
    let warning = selection
        .declaration
        .warning(Lint::AmbiguousValue, &[], problem)
        .at(record.span.clone());
    Some(warning.hint(format!(
        "{advice}, or keep this order with `types: {{{field}: string}}`"
    )))
}

/// The number in `12`, `$12`, `12 EUR` or `45%`, and the unit around it.
fn amount(text: &str) -> Option<(f64, String)> {
    const LONGEST_UNIT: usize = 4;
    let digits = text.trim_matches(|c: char| !c.is_ascii_digit());
    let (sign, unsigned) = text
        .strip_prefix('-')
        .map_or((1.0, text), |rest| (-1.0, rest));
    let unit = Some(unsigned.replacen(digits, "", 1))
        .filter(|unit| unit.chars().count() <= LONGEST_UNIT)?;
    Some((sign * digits.parse::<f64>().ok()?, unit))
}

/// By the written day, as answers give dates.
fn moment(text: &str) -> Option<f64> {
    let day = date::parse(text, &TimeZone::UTC)?.date();
    Some(f64::from(
        i32::from(day.year()) * 400 + i32::from(day.day_of_year()),
    ))
}
