//! The records that a selection gives.

use std::cmp::Ordering;

use serde_json::Value;

use super::fields::values_at;
use super::selection::SortKey;
use crate::base::json::plain;
use crate::base::source::Span;
use crate::base::text::fold;

pub struct Record {
    pub value: Value,
    pub span: Span,
    /// The number of the page that it stands for, if it stands for one.
    pub page: Option<usize>,
}

pub struct Table {
    pub records: Vec<Record>,
    /// Otherwise its source is one value, which is its one record.
    pub is_list: bool,
}

impl Table {
    /// Numbers, then text without regard to case and accents. A missing value is last in either direction, and ties keep their order.
    pub(super) fn sort(
        &mut self,
        SortKey {
            field,
            is_descending,
        }: SortKey,
    ) {
        let key = |record: &Record| {
            values_at(&record.value, field)
                .first()
                .map(|value| (value.as_f64(), fold(&plain(value))))
        };
        let mut keyed: Vec<_> = self
            .records
            .drain(..)
            .map(|record| (key(&record), record))
            .collect();
        keyed.sort_by(|(a, _), (b, _)| match (a, b) {
            (Some(a), Some(b)) => {
                let order: Ordering =
                    a.0.unwrap_or(f64::INFINITY)
                        .total_cmp(&b.0.unwrap_or(f64::INFINITY))
                        .then_with(|| a.1.cmp(&b.1));
                if is_descending {
                    order.reverse()
                } else {
                    order
                }
            }
            _ => a.is_none().cmp(&b.is_none()),
        });
        self.records
            .extend(keyed.into_iter().map(|(_, record)| record));
    }
}
