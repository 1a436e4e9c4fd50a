//! The records that a selection gives, with the type of each column.

use std::cmp::Ordering;
use std::sync::{Arc, LazyLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::column::Column;
use super::fields::{project_record, values_at};
use super::reading::{Reading, text_of};
use super::record::Record;
use super::selection::SortKey;
use super::time::{self, SiteZone};
use super::types::{ColumnType, Scalar};
use crate::base::text::natural_order;
use crate::formats::date::DAY_BYTES;

pub struct Table {
    pub records: Vec<Record>,
    /// Otherwise its source is one value, which is its one record.
    pub is_list: bool,
    /// The fields that are in the records only to be sorted, filtered or counted by.
    pub computed: Vec<String>,
    pub types: Arc<TableTypes>,
}

pub struct TableTypes {
    /// Of a whole record.
    pub row: ColumnType,
    /// Of the fields whose type is known whatever their values.
    pub declared: FxHashMap<String, Scalar>,
    /// Of each field that is sorted, filtered, counted or looked up by.
    pub readings: FxHashMap<String, Reading>,
    pub zone: SiteZone,
}

impl Table {
    pub fn column<'a>(&'a self, field: &'a str) -> Column<'a> {
        static UNREAD: LazyLock<Reading> = LazyLock::new(Reading::default);
        Column {
            field,
            records: &self.records,
            reading: self.types.readings.get(field).unwrap_or(&UNREAD),
        }
    }

    /// Each record as the one value of a table with the same types.
    pub fn split(self) -> impl Iterator<Item = Self> {
        self.records.into_iter().map(move |record| Self {
            records: vec![record],
            is_list: false,
            computed: self.computed.clone(),
            types: self.types.clone(),
        })
    }

    /// The records as readers get them, with only the fields of `show` if it has any. `None` if
    /// that is the records as they are.
    pub fn shown(&self, show: &[&str]) -> Option<Vec<Value>> {
        if show.is_empty() {
            return self.published(&[]);
        }
        let records = self.records.par_iter();
        Some(
            records
                .map(|record| project_record(&record.value, show))
                .collect(),
        )
    }

    /// The same with every published field, and the computed ones that are `kept`.
    pub fn published(&self, kept: &[&str]) -> Option<Vec<Value>> {
        if self.computed.is_empty() {
            return None;
        }
        let published = |record: &Record| {
            let mut value = record.value.clone();
            if let Some(fields) = value.as_object_mut() {
                fields.retain(|name, _| {
                    !self.computed.contains(name) || kept.contains(&name.as_str())
                });
            }
            value
        };
        Some(self.records.par_iter().map(published).collect())
    }

    /// Each record's place in the order of a field, from 1. Equal values share theirs, and a
    /// missing one has 0, as has a word among amounts or dates.
    pub fn ranks(&self, field: &str) -> Vec<u32> {
        let reading = self.column(field).reading;
        let values = (self.records.par_iter())
            .map(|record| values_at(&record.value, field).into_iter().next());
        ranks(values, reading, &self.types.zone)
    }

    pub(super) fn sort(&mut self, key: SortKey) {
        let ranks = self.ranks(key.field);
        let mut ranked: Vec<_> = ranks.into_iter().zip(self.records.drain(..)).collect();
        ranked.sort_by_key(|(rank, _)| key.place(*rank));
        self.records
            .extend(ranked.into_iter().map(|(_, record)| record));
    }
}

/// As `Table::ranks`, for any values of one column.
pub fn ranks<'a>(
    values: impl IndexedParallelIterator<Item = Option<&'a Value>>,
    reading: &Reading,
    zone: &SiteZone,
) -> Vec<u32> {
    let mut ranks = vec![0; values.len()];
    let mut present: Vec<_> = (values.enumerate())
        .filter_map(|(index, value)| Some((Rank::of(value?, reading, zone)?, index)))
        .collect();
    present.par_sort_unstable_by(|(a, _), (b, _)| a.order(b));
    let equals = present.chunk_by(|(a, _), (b, _)| a.order(b).is_eq());
    for (rank, equal) in (1..).zip(equals) {
        for (_, index) in equal {
            ranks[*index] = rank;
        }
    }
    ranks
}

/// What a value sorts by.
enum Rank {
    Amount(f64),
    Text(String),
}

impl Rank {
    fn of(value: &Value, reading: &Reading, zone: &SiteZone) -> Option<Self> {
        let Some(meaning) = reading.meaning(value) else {
            return reading.leading_amount(value).map(Self::Amount);
        };
        let text = text_of(meaning);
        let amount = match reading.scalar {
            Some(Scalar::Date) if reading.is_inexact => {
                return Some(Self::Text(format!(
                    "{text} {}",
                    natural_order(&text_of(value))
                )));
            }
            Some(Scalar::Number | Scalar::Integer) => meaning.as_f64()?,
            Some(Scalar::Instant) => {
                // A year or a month sorts at its start.
                let start = &"0000-01-01"[text.len().min(DAY_BYTES)..];
                zone.moment(&[&text, start].concat())?.utc as f64
            }
            Some(Scalar::Time) => time::clock(&text)? as f64,
            Some(Scalar::Duration) => time::duration(&text)? as f64,
            Some(Scalar::Weekday) => meaning[0].as_f64()?,
            _ => return Some(Self::Text(natural_order(&text))),
        };
        // Adding 0 makes -0 a plain 0.
        Some(Self::Amount(amount + 0.0))
    }

    fn order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Amount(own), Self::Amount(other)) => own.total_cmp(other),
            (Self::Text(own), Self::Text(other)) => own.cmp(other),
            (Self::Amount(_), Self::Text(_)) => Ordering::Less,
            (Self::Text(_), Self::Amount(_)) => Ordering::Greater,
        }
    }
}
