//! Notices text that was likely meant as a number or a date, and would give wrong answers.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;
use serde_json::Value;

use super::column::Column;
use super::fields::values_at;
use super::record::Record;
use super::selection::{Selection, SortKey};
use super::table::Table;
use super::types::Scalar;
use crate::base::diagnostic::Diagnostic;
use crate::base::json::plain;
use crate::base::lint::Lint;
use crate::base::text::{caseless, fold};
use crate::formats::{Kind, date, has_thousands_points, is_label, is_like_number};

/// The table's records are still in the order of their source.
pub fn lint(selection: &Selection, table: &Table) -> Vec<Diagnostic> {
    let is_text_by_inference = |field: &str| {
        table.column(field).scalar == Some(Scalar::Text) && selection.declared_type(field).is_none()
    };
    let mut warnings = Vec::new();
    for (field, tally) in tally_columns(&table.records) {
        if is_text_by_inference(field) {
            warnings.extend(tally.warning(selection, field));
        }
    }
    for written in selection.sort {
        let field = SortKey::parse(written).field;
        if is_text_by_inference(field) && !is_label(field) {
            warnings.extend(misordered(selection, table.column(field)));
        }
    }
    warnings.extend(totals_row(selection, &table.records));
    warnings
}

fn warning_at(record: &Record, selection: &Selection, problem: &str) -> Diagnostic {
    let warning = selection
        .declaration
        .warning(Lint::AmbiguousValue, &[], problem);
    warning.at(record.span.clone())
}

/// What the values of one top-level field look like.
#[derive(Default)]
struct ColumnTally<'a> {
    numbers: usize,
    words: usize,
    first_word: Option<(&'a Record, &'a Value)>,
    /// With what it may have been meant as.
    first_regional: Option<(&'a Record, &'a Value, Scalar)>,
}

fn tally_columns(records: &[Record]) -> BTreeMap<&str, ColumnTally<'_>> {
    let mut columns = BTreeMap::<&str, ColumnTally>::new();
    for record in records.iter().filter(|record| record.page.is_none()) {
        let is_csv = record.is_from_csv();
        for (field, value) in record.value.as_object().into_iter().flatten() {
            columns.entry(field).or_default().add(record, value, is_csv);
        }
    }
    columns
}

impl<'a> ColumnTally<'a> {
    fn add(&mut self, record: &'a Record, value: &'a Value, is_csv: bool) {
        let Some(text) = value.as_str() else {
            if value.is_number() {
                self.numbers += 1;
            }
            return;
        };
        if self.first_regional.is_none() {
            self.first_regional = regional(text, is_csv).map(|meant| (record, value, meant));
        }
        if !is_like_number(text) {
            self.words += 1;
            self.first_word.get_or_insert((record, value));
        } else if is_csv && matches!(Kind::from_typed(text), Kind::Number(..)) {
            self.numbers += 1;
        }
    }

    fn warning(&self, selection: &Selection, field: &str) -> Option<Diagnostic> {
        let hint = |meant: &str| {
            format!("write it as {meant}, or keep it with `types: {{{field}: string}}`")
        };
        if let Some((record, value, meant)) = self.first_regional {
            let problem =
                format!("publishes `{field}` as text, since {value} reads differently by region");
            return Some(warning_at(record, selection, &problem).hint(hint(meant.describe())));
        }
        let (record, value) = self.first_word?;
        if self.numbers <= self.words || is_label(field) {
            return None;
        }
        let problem = format!("has mostly numbers in `{field}`, but {value} makes it text");
        let hint = hint("a number like 1234.5, or leave it empty");
        Some(warning_at(record, selection, &problem).hint(hint))
    }
}

/// What a text may have been meant as, if it is a number or a date in one region's spelling.
fn regional(text: &str, is_csv: bool) -> Option<Scalar> {
    const LONGEST: usize = 24;
    if text.len() > LONGEST || !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    if starts_with_regional_day(text) {
        return Some(Scalar::Date);
    }
    let amount = text.trim_start_matches('-');
    let is_group_mark = |c: char| matches!(c, ',' | '\u{a0}' | '\u{202f}' | '\'');
    let is_grouped = amount.contains(is_group_mark)
        && amount
            .chars()
            .all(|c| c.is_ascii_digit() || c == '.' || is_group_mark(c));
    (is_grouped || (is_csv && has_thousands_points(text))).then_some(Scalar::Number)
}

/// Like `01/02/26` or `1.2.2026`.
fn starts_with_regional_day(text: &str) -> bool {
    let has_digits = |part: &str, lengths: &[usize]| {
        lengths.contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit())
    };
    let day = text.split(' ').next().unwrap_or_default();
    let year_lengths: &[usize] = if day.contains('/') { &[2, 4] } else { &[4] };
    let parts: Vec<&str> = day.split(['/', '.', '-']).collect();
    let [first, second, year] = parts[..] else {
        return false;
    };
    has_digits(first, &[1, 2]) && has_digits(second, &[1, 2]) && has_digits(year, year_lengths)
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
    let (last, others) = records.split_last()?;
    if !last.is_from_csv() || others.len() < 2 {
        return None;
    }
    let cells = last.value.as_object()?;
    let (field, label) = cells.iter().next()?;
    let is_named_so = LABELS.contains(&caseless(label.as_str()?).trim_end_matches(':'));
    let has_amount = cells.values().any(|value| amount(&plain(value)).is_some());
    let is_only_one = || {
        others
            .iter()
            .all(|other| other.value.get(field) != Some(label))
    };
    if !(is_named_so && has_amount && is_only_one()) {
        return None;
    }
    let warning = warning_at(last, selection, "publishes a row of totals as a record");
    Some(warning.hint("delete the row, or leave it out with `where`"))
}

/// Text like `$12` or `1 Mar 2026` sorts letter by letter, which is reported where that gives
/// another order than a person would.
fn misordered(selection: &Selection, column: Column) -> Option<Diagnostic> {
    let field = column.field;
    let mut cells = Vec::new();
    for record in column.records {
        if let Some(value) = values_at(&record.value, field).first() {
            cells.push((value.as_str()?, record));
        }
    }
    let texts: Vec<&str> = cells.iter().map(|(text, _)| *text).collect();
    let (meanings, advice) = if let Some(amounts) = amounts_in_one_unit(&texts) {
        let advice = format!(
            "write plain numbers like 1234.5, and add `types: {{{field}: number}}` if they are \
             quoted"
        );
        (amounts, advice)
    } else {
        let days = texts
            .iter()
            .map(|text| day_number(text))
            .collect::<Option<_>>()?;
        (days, format!("add `types: {{{field}: date}}`"))
    };

    let mut order: Vec<usize> = (0..texts.len()).collect();
    order.sort_by_cached_key(|index| fold(texts[*index]));
    let pair = order
        .windows(2)
        .find(|pair| meanings[pair[0]] > meanings[pair[1]])?;
    let (first, record) = cells[pair[0]];
    let second = texts[pair[1]];
    let problem =
        format!("sorts `{field}` as text, so \"{first}\" counts as less than \"{second}\"");
    let hint = format!("{advice}, or keep this order with `types: {{{field}: string}}`");
    Some(warning_at(record, selection, &problem).hint(hint))
}

/// With several units, as in `A4` and `Q3`, the texts are codes.
fn amounts_in_one_unit(texts: &[&str]) -> Option<Vec<f64>> {
    let (_, unit) = amount(texts.first()?)?;
    let in_that_unit = |text: &&str| {
        let (number, own_unit) = amount(text)?;
        (own_unit == unit).then_some(number)
    };
    texts.iter().map(in_that_unit).collect()
}

/// The number in `12`, `$12`, `12 EUR` or `45%`, and the unit around it.
fn amount(text: &str) -> Option<(f64, String)> {
    const LONGEST_UNIT: usize = 4;
    let digits = text.trim_matches(|c: char| !c.is_ascii_digit());
    let (sign, unsigned) = match text.strip_prefix('-') {
        Some(rest) => (-1.0, rest),
        None => (1.0, text),
    };
    let unit = unsigned.replacen(digits, "", 1);
    if unit.chars().count() > LONGEST_UNIT {
        return None;
    }
    Some((sign * digits.parse::<f64>().ok()?, unit))
}

/// Grows with the written day, which is how answers give dates.
fn day_number(text: &str) -> Option<f64> {
    let day = date::parse(text, &TimeZone::UTC)?.date();
    Some(f64::from(day.year()) * 400.0 + f64::from(day.day_of_year()))
}
