//! Notices a date that a spreadsheet has saved as its count of days, like 46082.

use std::ops::Range;

use jiff::ToSpan;
use jiff::civil::date;
use serde_json::{Map, Value};

use super::column::Column;
use super::record::Record;
use super::selection::{Mention, Purpose, Selection};
use super::types::is_dated;
use crate::base::diagnostic::Diagnostic;
use crate::base::lint::Lint;
use crate::base::text::words;
use crate::config::selection::FieldType;
use crate::formats::Node;

/// From 1954 to 2119.
const LIKELY: Range<f64> = 20_000.0..80_000.0;

pub fn lint(selection: &Selection, records: &[Record]) -> Vec<Diagnostic> {
    let in_column = |mention: Mention| {
        let column = Column {
            field: mention.field,
            records,
            scalar: None,
        };
        let (index, days) = column
            .cells()
            .find_map(|(index, value)| Some((index, days(value)?)))?;
        if !records[index].is_from_csv() || !is_meant_as_dates(selection, &mention, column) {
            return None;
        }
        let (field, day) = (
            mention.field,
            date(1899, 12, 30).saturating_add(days.days()),
        );
        let problem =
            format!("has {days} in `{field}`, which is how a spreadsheet keeps the date {day}");
        let hint = format!(
            "format the column as dates like {day} and save it again, \
             or keep the number with `types: {{{field}: number}}`"
        );
        let warning = selection
            .declaration
            .warning(Lint::AmbiguousValue, &[], problem);
        Some(warning.at(records[index].span.clone()).hint(hint))
    };
    let Some(first) = records.iter().find(|record| record.is_from_csv()) else {
        return Vec::new();
    };
    let mut mentions = selection.mentions();
    if selection.fields.is_none() {
        let columns = first.value.as_object().into_iter().flat_map(Map::keys);
        mentions.extend(columns.map(|field| Mention::under("fields", field, Purpose::Publish)));
    }
    mentions.into_iter().filter_map(in_column).collect()
}

fn days(value: &Value) -> Option<i32> {
    let number = value.as_f64().or_else(|| value.as_str()?.parse().ok())?;
    LIKELY.contains(&number).then_some(number as i32)
}

fn is_meant_as_dates(selection: &Selection, mention: &Mention, column: Column) -> bool {
    const WORDS: [&str; 14] = [
        "date",
        "day",
        "when",
        "since",
        "until",
        "after",
        "before",
        "added",
        "created",
        "updated",
        "published",
        "released",
        "due",
        "deadline",
    ];
    if let Some(declared) = selection.declared_type(mention.field) {
        return matches!(declared, FieldType::Date | FieldType::Datetime);
    }
    let is_date = |text: &str| is_dated(&text.into());
    let is_compared_with_date = selection.conditions().any(|(field, wanted)| {
        let bounds = wanted.entries().iter().map(|(_, bound)| bound);
        field == mention.field && bounds.chain([wanted]).filter_map(Node::text).any(is_date)
    });
    let mut names = mention
        .path
        .iter()
        .chain([&mention.field])
        .flat_map(|name| words(name));
    let is_named_so = names.any(|word| WORDS.contains(&word.as_str()))
        && column.cells().all(|(_, value)| days(value).is_some());
    is_named_so || is_compared_with_date || column.cells().any(|(_, value)| is_dated(value))
}
