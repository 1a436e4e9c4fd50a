//! Derives each filter's argument, and its file of the index, from the type of its column.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde_json::Value;

use super::definition::{Definition, FilterKeys};
use crate::base::diagnostic::{Problems, Result};
use crate::base::json::{plain, to_json};
use crate::base::text::caseless;
use crate::records::column::Column;
use crate::records::compare::{Op, comparable};
use crate::records::table::Table;
use crate::records::types::Scalar;
use crate::runtime::spec::{Filter, Property, Type};
use crate::search::packing::pack;

/// An enum is repeated in every page and in every model's context, so it stays small.
const MOST_CHOICES: usize = 25;
const MOST_CHOICE_BYTES: usize = 500;

pub struct FilterColumn {
    pub filter: Filter,
    pub property: Property,
    pub file: Vec<u8>,
}

/// The values as an enum, if they are few. Otherwise none.
pub fn choices<'a>(values: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut distinct = BTreeMap::new();
    for value in values {
        let key = caseless(value);
        if !key.is_empty() {
            distinct.entry(key).or_insert(value);
        }
        if distinct.len() > MOST_CHOICES {
            return Vec::new();
        }
    }
    if distinct.values().map(|value| value.len()).sum::<usize>() > MOST_CHOICE_BYTES {
        return Vec::new();
    }
    distinct.into_values().map(String::from).collect()
}

/// For a lookup, whose enum must list every key. So keys that differ only in case rule it out.
pub fn choices_of_all<'a>(keys: impl ExactSizeIterator<Item = &'a str>) -> Vec<String> {
    let count = keys.len();
    let found = choices(keys);
    if found.len() == count {
        found
    } else {
        Vec::new()
    }
}

pub fn column(
    definition: &Definition,
    name: &str,
    keys: &FilterKeys,
    table: &Table,
    problems: &Problems,
) -> Result<FilterColumn> {
    let field = keys.field.as_deref().unwrap_or(name);
    let column = table.column(field);
    let values = distinct_values(column);
    if values.values().any(|distinct| distinct.value.is_object()) {
        let problem = format!("filters on `{field}`, which holds other fields");
        let hint = format!("name one of them, as in `field: {field}.name`");
        return Err(definition.error(&["filters", name], problem).hint(hint));
    }
    // Where nothing shows the type, there is nothing to find, and text accepts any argument.
    let scalar = column
        .compared_as(keys.op, &definition.selection(), problems)?
        .unwrap_or(Scalar::Text);

    let description = keys
        .description
        .clone()
        .unwrap_or_else(|| describe(field, keys.op, scalar));
    let mut property = Property::new(argument_type(scalar, keys.op), description);
    // An instant takes a day too, so neither `date` nor `date-time` would be true of it.
    if scalar == Scalar::Date {
        property.format = Some("date".into());
    }
    if keys.op == Op::Eq && matches!(scalar, Scalar::Text | Scalar::Time) {
        property.choices = choices(values.keys().map(String::as_str));
    }

    let mut entries = Vec::with_capacity(values.len());
    for (text, distinct) in values {
        let value = match scalar {
            Scalar::Text => text.into(),
            _ => comparable(distinct.value, scalar, &table.types.zone),
        };
        entries.push((value, distinct.gaps));
    }
    if entries.is_empty() {
        // No record has this value. It tells the file from one that has lost its content.
        entries.push(("".into(), String::new()));
    }
    Ok(FilterColumn {
        filter: Filter::new(name, keys.op, scalar),
        property,
        file: to_json(&entries),
    })
}

/// A value, and the records that have it.
struct DistinctValue<'a> {
    value: &'a Value,
    last_record: usize,
    /// Between the records' numbers, packed.
    gaps: String,
}

/// By text, in the order of their first records.
fn distinct_values(column: Column<'_>) -> IndexMap<String, DistinctValue<'_>, FxBuildHasher> {
    let mut values = IndexMap::default();
    for (record, value) in column.cells() {
        let distinct = values.entry(plain(value)).or_insert(DistinctValue {
            value,
            last_record: 0,
            gaps: String::new(),
        });
        pack((record - distinct.last_record) as u32, &mut distinct.gaps);
        distinct.last_record = record;
    }
    values
}

fn argument_type(scalar: Scalar, op: Op) -> Type {
    match scalar {
        Scalar::Integer if op == Op::Eq => Type::Integer,
        Scalar::Integer | Scalar::Number => Type::Number,
        Scalar::Boolean => Type::Boolean,
        Scalar::Text | Scalar::Date | Scalar::Instant | Scalar::Time => Type::String,
    }
}

fn describe(field: &str, op: Op, scalar: Scalar) -> String {
    let (subject, example) = match scalar {
        Scalar::Instant => ("this day or time", ", like 2026-03-01T14:10"),
        Scalar::Time => ("this time", ", like 14:10"),
        Scalar::Date if op != Op::Eq => ("this day", ""),
        _ => ("this", ""),
    };
    let is_amount = matches!(scalar, Scalar::Number | Scalar::Integer | Scalar::Text);
    let relation = match op {
        Op::Eq => format!("is {subject}"),
        Op::Gte if is_amount => "is at least this".into(),
        Op::Lte if is_amount => "is at most this".into(),
        Op::Gte => format!("is {subject} or later"),
        Op::Lte => format!("is {subject} or earlier"),
        Op::Contains => "contains this text".into(),
        Op::Excludes => "doesn't contain this text".into(),
    };
    format!("Only items whose {field} {relation}{example}.")
}
