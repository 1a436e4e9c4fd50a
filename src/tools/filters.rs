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
use crate::records::fields::is_filled;
use crate::records::table::Table;
use crate::records::types::Scalar;
use crate::runtime::spec::{Filter, Many, Property, Type};
use crate::search::packing::packed_gaps;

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

/// Refuses a field that holds other fields, for the sake of the definition's `key`.
pub fn check_is_plain(definition: &Definition, key: &str, column: Column) -> Result<()> {
    let field = column.field;
    if !column.cells().any(|(_, value)| value.is_object()) {
        return Ok(());
    }
    let problem = format!("uses `{field}` in `{key}`, but it holds other fields");
    let hint = format!("name one of them, as in `{field}.name`");
    Err(definition.error(&[key, field], problem).hint(hint))
}

pub fn column(
    definition: &Definition,
    name: &str,
    keys: &FilterKeys,
    table: &Table,
    problems: &Problems,
) -> Result<FilterColumn> {
    let field = keys.field(name);
    let column = table.column(field);
    if keys.op == Op::Exists {
        return Ok(presence_column(name, keys, column));
    }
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
    if keys.is_static && scalar == Scalar::Instant {
        let problem = format!("has a `static` filter on `{field}`, whose values are instants");
        let error = definition.error(&["filters", name, "static"], problem);
        return Err(error.hint(format!("filter on their days, with `field: {field}.day`")));
    }

    let mut choices = Vec::new();
    if keys.op == Op::Eq && matches!(scalar, Scalar::Text | Scalar::Time) {
        choices = self::choices(values.keys().map(String::as_str));
    }
    let mut property = property(field, keys, scalar, choices);
    if keys.description.is_some() && definition.builtin.is_none() {
        property.examples = examples(scalar)
            .iter()
            .map(|example| example.to_string())
            .collect();
    }

    let mut entries = Vec::with_capacity(values.len());
    for (text, distinct) in values {
        let value = match scalar {
            Scalar::Text => text.into(),
            _ => comparable(distinct.value, scalar, &table.types.zone),
        };
        entries.push((value, packed_gaps(&distinct.records)));
    }
    if entries.is_empty() {
        // No record has this value. It tells the file from one that has lost its content.
        entries.push(("".into(), String::new()));
    }
    Ok(FilterColumn {
        filter: Filter::new(name, keys.op, scalar, keys.many),
        property: as_list_if(keys.many.is_some(), property),
        file: to_json(&entries),
    })
}

/// To a runtime, `exists` is a filter on a boolean.
fn presence_column(name: &str, keys: &FilterKeys, column: Column) -> FilterColumn {
    let has_field = |number: &u32| is_filled(&column.records[*number as usize].value, column.field);
    let (with, without): (Vec<u32>, Vec<u32>) =
        (0..column.records.len() as u32).partition(has_field);
    FilterColumn {
        filter: Filter::new(name, Op::Eq, Scalar::Boolean, None),
        property: property(column.field, keys, Scalar::Boolean, Vec::new()),
        file: to_json(&[(true, packed_gaps(&with)), (false, packed_gaps(&without))]),
    }
}

/// A value, and the records that have it.
struct DistinctValue<'a> {
    value: &'a Value,
    records: Vec<u32>,
}

/// By text, in the order of their first records.
fn distinct_values(column: Column<'_>) -> IndexMap<String, DistinctValue<'_>, FxBuildHasher> {
    let mut values = IndexMap::default();
    for (record, value) in column.cells() {
        let distinct = values.entry(plain(value)).or_insert(DistinctValue {
            value,
            records: Vec::new(),
        });
        distinct.records.push(record as u32);
    }
    values
}

/// For one value of the argument.
fn property(field: &str, keys: &FilterKeys, scalar: Scalar, choices: Vec<String>) -> Property {
    let description = keys.description.clone();
    let description = description.unwrap_or_else(|| describe(field, keys, scalar));
    Property {
        choices,
        ..Property::new(argument_type(scalar, keys.op), description)
    }
}

fn as_list_if(takes_list: bool, mut one: Property) -> Property {
    if !takes_list {
        return one;
    }
    let description = std::mem::take(&mut one.description);
    Property {
        items: Some(Box::new(one)),
        ..Property::new(Type::Array, description)
    }
}

fn argument_type(scalar: Scalar, op: Op) -> Type {
    match scalar {
        Scalar::Integer if op == Op::Eq => Type::Integer,
        Scalar::Integer | Scalar::Number => Type::Number,
        Scalar::Boolean => Type::Boolean,
        Scalar::Text | Scalar::Date | Scalar::Instant | Scalar::Time => Type::String,
    }
}

/// A `format` can't say that a date may be a month or `today`.
fn examples(scalar: Scalar) -> &'static [&'static str] {
    match scalar {
        Scalar::Date => &["2026-03-01", "2026-03", "today"],
        Scalar::Instant => &["2026-03-01T14:10", "2026-03-01", "today", "now"],
        Scalar::Time => &["14:10"],
        _ => &[],
    }
}

fn describe(field: &str, keys: &FilterKeys, scalar: Scalar) -> String {
    let subject = match (keys.many, scalar) {
        (Some(Many::All), _) if keys.op != Op::Excludes => "all of these",
        (Some(_), _) => "any of these",
        _ if keys.op.is_substring() => "this text",
        (_, Scalar::Instant) => "this day or time",
        (_, Scalar::Time) => "this time",
        (_, Scalar::Date) => "this day",
        _ => "this",
    };
    let relation = match keys.op {
        Op::Exists => return format!("True for items with {field}, false for those without."),
        Op::Eq if keys.many == Some(Many::All) => format!("has {subject}"),
        Op::Eq => format!("is {subject}"),
        Op::Gte if scalar.is_temporal() => format!("is {subject} or later"),
        Op::Lte if scalar.is_temporal() => format!("is {subject} or earlier"),
        Op::Gte => "is at least this".into(),
        Op::Lte => "is at most this".into(),
        Op::Contains => format!("contains {subject}"),
        Op::Excludes => format!("doesn't contain {subject}"),
    };
    match examples(scalar) {
        [] => format!("Only items whose {field} {relation}."),
        some => format!(
            "Only items whose {field} {relation}, like {}.",
            some.join(" or ")
        ),
    }
}
