//! Derives each filter's argument, and its file of the index, from the type of its column.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde_json::Value;

use super::definition::{Definition, FilterKeys};
use super::filter_values::{
    DistinctValue, DistinctValues, distinct_values, packed, span_entries, spellings, text_entries,
    typed_entries, weekday_spellings,
};
use super::lists::{Lists, Numbering};
use crate::base::diagnostic::{Problems, Result};
use crate::base::json::{plain, to_json};
use crate::base::likeness::likeness;
use crate::records::calendar::Week;
use crate::records::column::Column;
use crate::records::compare::Op;
use crate::records::fields::{has_content, values_at};
use crate::records::reading::Reading;
use crate::records::record::Record;
use crate::records::spans;
use crate::records::spelling::Spelling;
use crate::records::table::Table;
use crate::records::types::Scalar;
use crate::runtime::spec::{Filter, Many, Property, Type};

/// An enum is repeated in every page and in every model's context, so it stays small.
pub const MOST_CHOICES: usize = 25;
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
        let key = likeness(value);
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

/// Whether `eq` takes a column's values as they are written. It does for amounts like `9 kg`, which
/// a caller copies from an answer.
pub fn takes_text(reading: &Reading) -> bool {
    match reading.scalar {
        Some(Scalar::Number) => reading.spelling.is_some(),
        other => other == Some(Scalar::Text),
    }
}

fn choices_of(values: &DistinctValues, reading: &Reading) -> Vec<String> {
    match (reading.scalar, reading.spelling) {
        (Some(Scalar::Text), _) | (_, Some(Spelling::Month)) => {
            choices(values.keys().map(String::as_str))
        }
        (Some(Scalar::Time), _) => {
            let standard = |distinct: &DistinctValue| {
                plain(reading.meaning(distinct.value).unwrap_or(distinct.value))
            };
            choices(
                Vec::from_iter(values.values().map(standard))
                    .iter()
                    .map(String::as_str),
            )
        }
        (Some(Scalar::Weekday), _) => reading.week.names().map(String::from).collect(),
        _ => Vec::new(),
    }
}

/// Refuses a field that holds other fields, for the sake of the definition's `key`.
pub fn check_is_plain(definition: &Definition, key: &str, column: Column) -> Result<()> {
    let field = column.field;
    let has_fields = |record: &Record| {
        let values = values_at(&record.value, field);
        values.into_iter().any(Value::is_object)
    };
    if !column.records.par_iter().any(has_fields) {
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
    lists: &Lists,
    problems: &Problems,
) -> Result<FilterColumn> {
    let field = keys.field(name);
    let numbering = lists.of_filter(definition, name, keys);
    let mut column = match keys.op {
        Op::Exists => presence_column(name, keys, table.column(field), numbering),
        Op::During => span_column(definition, name, keys, table, numbering, problems)?,
        _ => value_column(definition, name, keys, table, numbering)?,
    };
    column.filter.list = numbering.list();
    if column.filter.list.is_some() && !keys.op.is_range() {
        column.filter.field = Some(field.to_owned());
    }
    Ok(column)
}

fn value_column(
    definition: &Definition,
    name: &str,
    keys: &FilterKeys,
    table: &Table,
    numbering: Numbering,
) -> Result<FilterColumn> {
    let field = keys.field(name);
    let column = table.column(field);
    let values = distinct_values(column, numbering);
    if values.values().any(|distinct| distinct.value.is_object()) {
        let problem = format!("filters on `{field}`, which holds other fields");
        let hint = format!("name one of them, as in `field: {field}.name`");
        return Err(definition.error(&["filters", name], problem).hint(hint));
    }
    // Where nothing shows the type, there is nothing to find, and text accepts any argument.
    let reading = column.compared_as(keys.op, &definition.selection())?;
    let scalar = match reading.scalar {
        Some(scalar) if keys.op.needs_order() || !takes_text(&reading) => scalar,
        _ => Scalar::Text,
    };
    if keys.is_static && scalar == Scalar::Instant {
        let problem = format!("has a `static` filter on `{field}`, whose values are instants");
        let error = definition.error(&["filters", name, "static"], problem);
        return Err(error.hint(format!("filter on their days, with `field: {field}.day`")));
    }

    let mut filter = Filter::new(name, keys.op, scalar, keys.many);
    filter.day_order = reading.day_order();
    if keys.op == Op::Eq {
        filter.spellings = spellings(&values, &reading, &filter);
    }
    let mut property = property(field, keys, scalar, &reading.unit);
    if keys.op == Op::Eq {
        property.choices = choices_of(&values, &reading);
    }
    if keys.description.is_some() && definition.builtin.is_none() {
        property.examples = example_texts(scalar, keys.op);
    }

    let entries = match scalar {
        Scalar::Text => text_entries(&values, &reading),
        _ => typed_entries(&values, &reading, keys.op, &table.types.zone),
    };
    Ok(FilterColumn {
        filter,
        property: as_list_if(keys.many.is_some(), property),
        file: file(entries),
    })
}

fn file(mut entries: Vec<(Value, String)>) -> Vec<u8> {
    if entries.is_empty() {
        // No record has this value. It tells the file from one that has lost its content.
        entries.push(("".into(), String::new()));
    }
    to_json(&entries)
}

/// To a runtime, `exists` is a filter on a boolean. It is false only if no item has the field.
fn presence_column(
    name: &str,
    keys: &FilterKeys,
    column: Column,
    numbering: Numbering,
) -> FilterColumn {
    let (mut with, mut without) = (Vec::new(), Vec::new());
    for (number, record) in column.records.iter().enumerate() {
        let filled = record
            .placed(column.field)
            .filter(|(value, _)| has_content(value));
        let before = with.len();
        with.extend(filled.map(|(_, place)| numbering.number(number, place)));
        if with.len() == before {
            without.extend(numbering.all_of(number));
        }
    }
    FilterColumn {
        filter: Filter::new(name, Op::Eq, Scalar::Boolean, None),
        property: property(column.field, keys, Scalar::Boolean, ""),
        file: to_json(&[(true, packed(with)), (false, packed(without))]),
    }
}

fn span_column(
    definition: &Definition,
    name: &str,
    keys: &FilterKeys,
    table: &Table,
    numbering: Numbering,
    problems: &Problems,
) -> Result<FilterColumn> {
    let (fields, selection) = (keys.span_fields(name), definition.selection());
    let spans = spans::read(&fields, table, &selection)?;
    problems.extend(spans.warning.as_slice());
    let mut filter = Filter::new(name, Op::During, spans.scalar, None);
    filter.day_order = spans.day_order;
    if filter.is_weekly() {
        let days = table.column(fields.days.unwrap_or(fields.start)).cells();
        let own = Week::of(days.filter_map(|(_, value)| value.as_str()));
        let [long, short] = Week::ENGLISH;
        filter.spellings = weekday_spellings(&[long, short, own], long);
    }
    let mut property = property(fields.start, keys, spans.scalar, "");
    if keys.description.is_some() {
        property.examples = example_texts(spans.scalar, keys.op);
    }
    Ok(FilterColumn {
        filter,
        property,
        file: file(span_entries(spans.all, numbering)),
    })
}

/// For one value of the argument.
fn property(field: &str, keys: &FilterKeys, scalar: Scalar, unit: &str) -> Property {
    let description = keys.description.clone();
    let description = description.unwrap_or_else(|| describe(field, keys, scalar, unit));
    Property::new(argument_type(scalar, keys.op), description)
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
        _ => Type::String,
    }
}

/// A `format` can't say that a date may be a month or `today`.
fn example_texts(scalar: Scalar, op: Op) -> Vec<String> {
    let examples: &[&str] = match scalar {
        Scalar::Date => &["2026-03-01", "2026-03", "today"],
        Scalar::Instant => &["2026-03-01T14:10", "2026-03-01", "today", "now"],
        Scalar::Time => &["14:10"],
        Scalar::Duration => &["1:30:00", "0:45:00"],
        Scalar::Weekday if op == Op::During => &["Tue 17:30", "Sat", "today", "now"],
        _ => &[],
    };
    examples.iter().map(|example| example.to_string()).collect()
}

fn describe(field: &str, keys: &FilterKeys, scalar: Scalar, unit: &str) -> String {
    let is_clocked = scalar.is_temporal() && scalar != Scalar::Duration;
    let in_unit = if unit.is_empty() {
        String::new()
    } else {
        format!(", in {unit}")
    };
    let subject = match (keys.many, scalar) {
        (Some(Many::All), _) if keys.op != Op::Excludes => "all of these",
        (Some(_), _) => "any of these",
        _ if keys.op.is_substring() => "this text",
        (_, Scalar::Instant) => "this day or time",
        (_, Scalar::Time) => "this time",
        (_, Scalar::Date | Scalar::Weekday) => "this day",
        _ => "this",
    };
    let relation = match keys.op {
        Op::Exists => return format!("True for items with {field}, false for those without."),
        Op::During => {
            let examples = example_texts(scalar, keys.op).join(" or ");
            return format!("Only items that are on or open at this day or time, like {examples}.");
        }
        Op::Eq if keys.many == Some(Many::All) => format!("has {subject}"),
        Op::Eq => format!("is {subject}"),
        Op::Gte if is_clocked => format!("is {subject} or later"),
        Op::Lte if is_clocked => format!("is {subject} or earlier"),
        Op::Gte => format!("is at least this{in_unit}"),
        Op::Lte => format!("is at most this{in_unit}"),
        Op::Contains => format!("contains {subject}"),
        Op::Excludes => format!("doesn't contain {subject}"),
    };
    match &example_texts(scalar, keys.op)[..] {
        [] => format!("Only items whose {field} {relation}."),
        some => format!(
            "Only items whose {field} {relation}, like {}.",
            some.join(" or ")
        ),
    }
}
