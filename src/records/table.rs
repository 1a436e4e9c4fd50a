//! The records that a selection gives, with the type of each column.

use std::cmp::Ordering;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::column::Column;
use super::fields::{project_record, values_at};
use super::record::Record;
use super::selection::SortKey;
use super::time::{self, SiteZone};
use super::types::{ColumnType, Scalar};
use crate::base::json::plain;
use crate::base::text::fold;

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
    /// Of the named fields that no record has at the moment, where something else shows it.
    pub vacant: FxHashMap<String, Scalar>,
    pub zone: SiteZone,
}

impl Table {
    pub fn column<'a>(&'a self, field: &'a str) -> Column<'a> {
        let vacant = self.types.vacant.get(field).copied();
        Column {
            field,
            records: &self.records,
            scalar: self.types.row.scalar_at(field).or(vacant),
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
        if show.is_empty() && self.computed.is_empty() {
            return None;
        }
        let shown = |record: &Record| {
            if !show.is_empty() {
                return project_record(&record.value, show);
            }
            let mut value = record.value.clone();
            if let Some(fields) = value.as_object_mut() {
                fields.retain(|name, _| !self.computed.contains(name));
            }
            value
        };
        Some(self.records.par_iter().map(shown).collect())
    }

    /// Each record's place in the order of a field, from 1. Equal values share theirs, and a
    /// missing one has 0.
    pub fn ranks(&self, field: &str) -> Vec<u32> {
        let scalar = self.column(field).scalar;
        let values =
            (self.records.iter()).map(|record| values_at(&record.value, field).into_iter().next());
        ranks(values, scalar, &self.types.zone)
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
    values: impl Iterator<Item = Option<&'a Value>>,
    scalar: Option<Scalar>,
    zone: &SiteZone,
) -> Vec<u32> {
    let mut ranks = Vec::new();
    let mut present = Vec::new();
    for (index, value) in values.enumerate() {
        ranks.push(0);
        present.extend(value.map(|value| (Rank::of(value, scalar, zone), index)));
    }
    present.sort_unstable_by(|(a, _), (b, _)| a.order(b));
    let equals = present.chunk_by(|(a, _), (b, _)| a.order(b).is_eq());
    for (rank, equal) in (1..).zip(equals) {
        for (_, index) in equal {
            ranks[*index] = rank;
        }
    }
    ranks
}

/// What a value sorts by. Where a column has both, amounts come before text.
enum Rank {
    Amount(f64),
    /// Without case and accents.
    Text(String),
}

impl Rank {
    fn of(value: &Value, scalar: Option<Scalar>, zone: &SiteZone) -> Self {
        let amount = match (scalar, value.as_str()) {
            (Some(Scalar::Instant), Some(text)) => {
                zone.moment(text).map(|moment| moment.utc as f64)
            }
            (Some(Scalar::Time), Some(text)) => time::clock(text).map(|time| time as f64),
            _ => value.as_f64(),
        };
        amount.map_or_else(|| Self::Text(fold(&plain(value))), Self::Amount)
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
