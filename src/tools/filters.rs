//! Derives each filter's argument, and its column of the index, from the records.

use indexmap::IndexMap;
use serde_json::Value;

use super::definition::{Definition, FilterKeys};
use crate::base::diagnostic::Result;
use crate::base::json::{plain, to_json};
use crate::base::text::caseless;
use crate::formats::date;
use crate::records::compare::Op;
use crate::records::conditions::unordered;
use crate::records::fields::values_at;
use crate::records::selection::FieldType;
use crate::records::table::Record;
use crate::runtime::spec::{self, Property, Type};
use crate::search::packing::pack;

/// An enum is repeated in every page and in every model's context, so it stays small.
const MOST_CHOICES: usize = 25;
const MOST_CHOICE_BYTES: usize = 500;

pub struct FilterColumn {
    pub filter: spec::Filter,
    pub property: Property,
    pub file: Vec<u8>,
}

/// The values as an enum, if they are few. Otherwise none.
pub fn choices<'a>(values: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut distinct = std::collections::BTreeMap::new();
    for value in values.filter(|value| !caseless(value).is_empty()) {
        distinct.entry(caseless(value)).or_insert(value);
        if distinct.len() > MOST_CHOICES {
            return Vec::new();
        }
    }
    let fits = distinct.values().map(|value| value.len()).sum::<usize>() <= MOST_CHOICE_BYTES;
    distinct
        .into_values()
        .filter(|_| fits)
        .map(String::from)
        .collect()
}

pub fn column(
    definition: &Definition,
    name: &str,
    filter: &FilterKeys,
    records: &[Record],
) -> Result<FilterColumn> {
    let (field, op) = (filter.field.as_deref().unwrap_or(name), filter.op);
    let cells: Vec<(usize, &Value)> = records
        .iter()
        .enumerate()
        .flat_map(|(id, record)| {
            values_at(&record.value, field)
                .into_iter()
                .map(move |value| (id, value))
        })
        .collect();
    if cells.iter().any(|(_, value)| value.is_object()) {
        let error = definition.error(
            &["filters", name],
            format_args!("filters on `{field}`, which holds other fields"),
        );
        return Err(error.hint(format!("name one of them, as in `field: {field}.name`")));
    }
    let all =
        |test: fn(&Value) -> bool| !cells.is_empty() && cells.iter().all(|(_, value)| test(value));
    let is_date = |value: &Value| value.as_str().and_then(date::iso_day).is_some();
    let is_substring = matches!(op, Op::Contains | Op::Excludes);
    let declared_date = field == "date" || definition.types.get(field) == Some(&FieldType::Date);
    let dates = !is_substring && (all(is_date) || (cells.is_empty() && declared_date));
    let kind = match op {
        _ if dates || is_substring => Type::String,
        Op::Eq if all(Value::is_i64) => Type::Integer,
        Op::Eq if all(Value::is_boolean) => Type::Boolean,
        Op::Eq if !all(Value::is_number) => Type::String,
        _ => Type::Number,
    };
    if kind == Type::Number && cells.iter().any(|(_, value)| !value.is_number()) {
        // One cell such as `n/a` makes a whole CSV column text, so blame it rather than the numbers.
        let innocence = |value: &Value| {
            (
                value.is_number(),
                plain(value).parse::<f64>().is_ok() || is_date(value),
            )
        };
        let (id, odd) = cells
            .iter()
            .min_by_key(|(_, value)| innocence(value))
            .unwrap_or(&cells[0]);
        return Err(unordered(
            &definition.declaration,
            field,
            odd,
            &records[*id],
        ));
    }

    // For each distinct value: the value, its last record, and the gaps so far.
    let mut distinct =
        IndexMap::<String, (Value, usize, String), rustc_hash::FxBuildHasher>::default();
    for (id, value) in cells {
        let mut text = plain(value);
        text.truncate(if dates { 10 } else { text.len() });
        let (_, last, gaps) = distinct.entry(text).or_insert_with_key(|text| {
            (
                if kind == Type::String {
                    text.as_str().into()
                } else {
                    value.clone()
                },
                0,
                String::new(),
            )
        });
        pack((id - std::mem::replace(last, id)) as u32, gaps);
    }
    let mut property = Property::new(
        kind,
        filter
            .description
            .clone()
            .unwrap_or_else(|| describe(field, op, dates)),
    );
    property.format = dates.then(|| "date".into());
    if op == Op::Eq && kind == Type::String && !dates {
        property.choices = choices(distinct.keys().map(String::as_str));
    }
    let file = to_json(
        &distinct
            .values()
            .map(|(value, _, gaps)| (value, gaps))
            .collect::<Vec<_>>(),
    );
    Ok(FilterColumn {
        filter: spec::Filter {
            name: name.to_owned(),
            op,
            dates,
        },
        property,
        file,
    })
}

fn describe(field: &str, op: Op, dates: bool) -> String {
    let relation = match (op, dates) {
        (Op::Eq, _) => "is this",
        (Op::Gte, true) => "is this day or later",
        (Op::Lte, true) => "is this day or earlier",
        (Op::Gte, false) => "is at least this",
        (Op::Lte, false) => "is at most this",
        (Op::Contains, _) => "contains this text",
        (Op::Excludes, _) => "doesn't contain this text",
    };
    format!("Only items whose {field} {relation}.")
}
