//! The records that a selection gives, with the type of each column.

use std::cmp::Ordering;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::column::Column;
use super::fields::values_at;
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
    pub types: Arc<TableTypes>,
}

pub struct TableTypes {
    /// Of a whole record.
    pub row: ColumnType,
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
            types: self.types.clone(),
        })
    }

    /// A missing value is last in either direction, and ties keep their order.
    pub(super) fn sort(&mut self, key: SortKey) {
        let scalar = self.column(key.field).scalar;
        let mut ranked = Vec::with_capacity(self.records.len());
        for record in self.records.drain(..) {
            let first = values_at(&record.value, key.field).into_iter().next();
            let rank = first.map(|value| Rank::of(value, scalar, &self.types.zone));
            ranked.push((rank, record));
        }
        ranked.sort_by(|(a, _), (b, _)| match (a, b) {
            (Some(a), Some(b)) if key.is_descending => b.order(a),
            (Some(a), Some(b)) => a.order(b),
            _ => a.is_none().cmp(&b.is_none()),
        });
        self.records
            .extend(ranked.into_iter().map(|(_, record)| record));
    }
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
