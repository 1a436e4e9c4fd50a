//! One field of some records, with its type.

use indexmap::IndexMap;
use serde_json::Value;

use super::compare::Op;
use super::fields::values_at;
use super::record::Record;
use super::selection::Selection;
use super::types::{ColumnType, Scalar};
use crate::base::diagnostic::{Problems, Result};
use crate::base::json::plain;
use crate::base::lint::Lint;
use crate::formats::date::{DAY_BYTES, iso_day};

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
    pub fn compared_as(
        self,
        op: Op,
        selection: &Selection,
        problems: &Problems,
    ) -> Result<Option<Scalar>> {
        if op.is_substring() {
            return Ok(Some(Scalar::Text));
        }
        if !op.needs_order() || self.scalar.is_none_or(Scalar::has_order) {
            return Ok(self.scalar);
        }
        let field = self.field;
        let declaration = selection.declaration;
        let Some((index, value)) = self.odd_cell() else {
            return Ok(None);
        };
        let span = self.records[index].span.clone();

        // Text like `2026-03-01 at dawn` is no date, but has the order of the day that starts it.
        if self.cells().all(|(_, value)| starts_with_day(value)) {
            if selection.declared_type(field).is_none() {
                let problem =
                    format!("compares `{field}` by its first day alone, as {value} is text");
                let hint = format!(
                    "write it like 2026-03-01 or 2026-03-01T14:10+01:00 with nothing after it, \
                     or keep this with `types: {{{field}: string}}`"
                );
                let warning = declaration.warning(Lint::AmbiguousValue, &[], problem);
                problems.push(warning.at(span).hint(hint));
            }
            return Ok(Some(Scalar::Date));
        }
        let problem = format!(
            "compares `{field}` by size, but here it is `{}`",
            plain(value)
        );
        let hint = format!(
            "every `{field}` must be a number like 1234.5, or every one a date like 2026-03-01 or \
             a time like 14:10; `types: {{{field}: number}}` or `date` reads other spellings, and \
             names the rows that don't fit"
        );
        Err(declaration.error(&[], problem).at(span).hint(hint))
    }

    /// The first value that keeps the column from having an order.
    pub(super) fn odd_cell(self) -> Option<(usize, &'a Value)> {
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

fn starts_with_day(value: &Value) -> bool {
    let start = value.as_str().and_then(|text| text.get(..DAY_BYTES));
    start.and_then(iso_day).is_some()
}
