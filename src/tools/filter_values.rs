//! A filter's values as its file holds them, so that a runtime needs to know no spelling of data.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde_json::Value;

use super::lists::Numbering;
use crate::base::json::plain;
use crate::base::likeness::likeness;
use crate::records::calendar::Week;
use crate::records::column::Column;
use crate::records::compare::{Op, comparable};
use crate::records::reading::Reading;
use crate::records::spans::Span;
use crate::records::time::SiteZone;
use crate::records::types::Scalar;
use crate::runtime::spec::Filter;
use crate::search::packing::packed_gaps;

/// Every call loads a filter's spellings.
const MOST_SPELLINGS: usize = 100;

/// A value, and the records or items that have it.
pub struct DistinctValue<'a> {
    pub value: &'a Value,
    pub records: Vec<u32>,
}

/// By text, in the order of their first records.
pub type DistinctValues<'a> = IndexMap<String, DistinctValue<'a>, FxBuildHasher>;

/// A value, and the packed gaps between its records.
type Entry = (Value, String);

pub fn distinct_values<'a>(column: Column<'a>, numbering: Numbering) -> DistinctValues<'a> {
    let mut values = IndexMap::default();
    for (number, record) in column.records.iter().enumerate() {
        for (value, place) in record.placed(column.field) {
            let distinct = values.entry(plain(value)).or_insert(DistinctValue {
                value,
                records: Vec::new(),
            });
            distinct.records.push(numbering.number(number, place));
        }
    }
    values
}

pub fn packed(mut records: Vec<u32>) -> String {
    records.sort_unstable();
    packed_gaps(&records)
}

/// An amount stands there in each of its spellings, and as a plain number.
pub fn text_entries(values: &DistinctValues, reading: &Reading) -> Vec<Entry> {
    if reading.spelling.is_none() {
        let entry = |(text, distinct): (&String, &DistinctValue)| {
            (text.as_str().into(), packed_gaps(&distinct.records))
        };
        return values.iter().map(entry).collect();
    }
    let mut groups = IndexMap::<String, (Vec<&str>, Vec<u32>)>::new();
    for (text, distinct) in values {
        let standard = reading.meaning(distinct.value).map_or(text.clone(), plain);
        let (texts, records) = groups.entry(standard).or_default();
        texts.push(text);
        records.extend(&distinct.records);
    }
    let mut entries = Vec::new();
    for (standard, (texts, records)) in groups {
        let gaps = packed(records);
        let others = texts
            .into_iter()
            .filter(|text| *text != standard)
            .take(MOST_SPELLINGS);
        entries.extend(others.map(|text| (text.into(), gaps.clone())));
        entries.push((standard.into(), gaps));
    }
    entries
}

/// For `eq`, a value that has no single meaning stands there as written. For a range, the records
/// with such a word stand under null.
pub fn typed_entries(
    values: &DistinctValues,
    reading: &Reading,
    op: Op,
    zone: &SiteZone,
) -> Vec<Entry> {
    let scalar = reading.scalar.unwrap_or(Scalar::Text);
    let mut entries = Vec::with_capacity(values.len());
    let mut skipped = Vec::new();
    for (text, distinct) in values.iter().filter(|(text, _)| !text.trim().is_empty()) {
        let meanings = reading.meanings(distinct.value);
        if op == Op::Eq && meanings.len() != 1 {
            entries.push((text.as_str().into(), packed_gaps(&distinct.records)));
        } else if meanings.is_empty() {
            skipped.extend(&distinct.records);
        }
        for meaning in meanings {
            entries.push((
                comparable(&meaning, scalar, zone),
                packed_gaps(&distinct.records),
            ));
        }
    }
    if !skipped.is_empty() {
        entries.push((Value::Null, packed(skipped)));
    }
    entries
}

/// The spans of a `during` filter, each once.
pub fn span_entries(spans: Vec<Span>, numbering: Numbering) -> Vec<Entry> {
    let mut groups = IndexMap::<Value, Vec<u32>, FxBuildHasher>::default();
    for span in spans {
        groups
            .entry(span.value)
            .or_default()
            .push(numbering.number(span.record, span.place));
    }
    groups
        .into_iter()
        .map(|(value, records)| (value, packed(records)))
        .collect()
}

/// The names of the weekdays in these weeks, each with the one that it has in `meant`.
pub fn weekday_spellings(weeks: &[Week], meant: Week) -> BTreeMap<String, Value> {
    let pairs = |week: &Week| {
        week.names()
            .map(likeness)
            .zip(meant.names().map(Value::from))
    };
    weeks.iter().flat_map(pairs).collect()
}

/// What a caller may copy from an answer, and a runtime couldn't read: see `Filter::spellings`.
pub fn spellings(
    values: &DistinctValues,
    reading: &Reading,
    filter: &Filter,
) -> BTreeMap<String, Value> {
    let mut all = BTreeMap::new();
    if filter.scalar == Scalar::Weekday {
        all = weekday_spellings(&Week::ENGLISH, reading.week);
    }
    if reading.spelling.is_none() || reading.scalar == Some(Scalar::Number) {
        return all;
    }
    for (text, distinct) in values {
        let meant = match &reading.meanings(distinct.value)[..] {
            [only] => only.clone(),
            _ => text.as_str().into(),
        };
        if all.len() < MOST_SPELLINGS && filter.standard_text(text).is_none() {
            all.insert(likeness(text), meant);
        }
    }
    all
}
