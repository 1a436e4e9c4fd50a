//! One field of some records, with its type.

use indexmap::IndexMap;
use serde_json::Value;

use super::compare::Op;
use super::declaration::Declaration;
use super::fields::values_at;
use super::record::Record;
use super::types::{ColumnType, Scalar};
use crate::base::diagnostic::Result;
use crate::base::json::plain;

#[derive(Clone, Copy)]
pub struct Column<'a> {
    pub field: &'a str,
    pub records: &'a [Record],
    /// `None` if no value and no declaration shows it.
    pub scalar: Option<Scalar>,
}

impl<'a> Column<'a> {
    /// For records that aren't a table yet.
    pub(super) fn infer(field: &'a str, records: &'a [Record], declared: Option<Scalar>) -> Self {
        let values = records
            .iter()
            .flat_map(|record| values_at(&record.value, field));
        let scalar = match (ColumnType::of(values).scalar(), declared) {
            (Some(found), Some(declared)) => Some(found.declared_as(declared)),
            (found, declared) => found.or(declared),
        };
        Self {
            field,
            records,
            scalar,
        }
    }

    /// Each value, lists flattened, with the index of its record.
    pub fn cells(self) -> impl Iterator<Item = (usize, &'a Value)> {
        self.records
            .iter()
            .enumerate()
            .flat_map(move |(index, record)| {
                let values = values_at(&record.value, self.field);
                values.into_iter().map(move |value| (index, value))
            })
    }

    /// The type by which an operator compares its values, or why it can't.
    pub fn compared_as(self, op: Op, declaration: &Declaration) -> Result<Option<Scalar>> {
        if op.is_substring() {
            return Ok(Some(Scalar::Text));
        }
        if !op.needs_order() || self.scalar.is_none_or(Scalar::has_order) {
            return Ok(self.scalar);
        }
        // Dates that are declared as text still have their order.
        let undeclared = Self::infer(self.field, self.records, None).scalar;
        let Some((index, value)) = self
            .odd_cell()
            .filter(|_| !undeclared.is_some_and(Scalar::has_order))
        else {
            return Ok(undeclared);
        };
        let field = self.field;
        let problem = format!(
            "compares `{field}` by size, but here it is `{}`",
            plain(value)
        );
        let hint = format!(
            "every `{field}` must be a number like 1234.5, or every one a date like 2026-03-01 or \
             a time like 2026-03-01T14:10 with nothing after it; `types: {{{field}: number}}` \
             names the rows that aren't"
        );
        Err(declaration
            .error(&[], problem)
            .at(self.records[index].span.clone())
            .hint(hint))
    }

    /// The first value that keeps the column from having an order.
    fn odd_cell(self) -> Option<(usize, &'a Value)> {
        // One cell such as `n/a` makes a whole CSV column text, so its numerals aren't to blame.
        let looks_like = |value: &Value| match Scalar::of(value) {
            Some(Scalar::Text) if plain(value).parse::<f64>().is_ok() => Scalar::Number,
            Some(Scalar::Instant) => Scalar::Date,
            other => other.unwrap_or(Scalar::Text),
        };
        let mut counts = IndexMap::<Scalar, usize>::new();
        for (_, value) in self.cells() {
            *counts.entry(looks_like(value)).or_default() += 1;
        }
        let ordered = counts.iter().filter(|(scalar, _)| scalar.has_order());
        let usual = ordered
            .rev()
            .max_by_key(|(_, count)| **count)
            .map(|(scalar, _)| *scalar);
        let unusual = self
            .cells()
            .find(|(_, value)| Some(looks_like(value)) != usual);
        unusual.or_else(|| self.cells().find(|(_, value)| value.is_string()))
    }
}
