//! Applies a selection's `types`.

use std::sync::Arc;

use jiff::tz::TimeZone;
use serde_json::Value;

use super::fields::{first_step, picked};
use super::selection::Selection;
use super::time;
use super::types::Scalar;
use crate::base::diagnostic::Problems;
use crate::base::source::Source;
use crate::config::selection::FieldType;
use crate::formats::{Kind, Node, date};
use crate::markdown;

/// Converts the declared fields of `value`, which was read from `node`.
pub fn apply(
    selection: &Selection,
    node: &Node,
    source: &Arc<Source>,
    value: &mut Value,
    problems: &Problems,
) {
    let declaration = selection.declaration;
    for (path, declared) in selection.types {
        let refuse = |cell: &Node| {
            let wanted = Scalar::of_declared(*declared).map_or("a list", Scalar::describe);
            let problem = format!(
                "needs `{path}` to be {wanted}, but here it is {}",
                cell.shown()
            );
            let hint = format!(
                "correct the value, or the type at {}",
                declaration.span(&["types", path])
            );
            problems.push(
                declaration
                    .error(&[], problem)
                    .at(cell.span(source))
                    .hint(hint),
            );
        };
        convert_at(node, value, &selection.source_of(path), *declared, &refuse);
    }
}

fn convert_at(
    node: &Node,
    value: &mut Value,
    path: &str,
    declared: FieldType,
    refuse: &dyn Fn(&Node),
) {
    let (inner, rest) = match value {
        Value::Array(items) => {
            let mut nodes = node.items().iter().filter(|node| !node.is_null());
            let Some((index, rest)) = picked(items, path) else {
                for (node, item) in nodes.zip(items) {
                    convert_at(node, item, path, declared, refuse);
                }
                return;
            };
            (nodes.nth(index).zip(items.get_mut(index)), rest)
        }
        Value::Object(fields) => {
            let (key, rest) = first_step(fields, path);
            (node.get(key).zip(fields.get_mut(key)), rest)
        }
        _ => return,
    };
    let Some((node, value)) = inner else {
        return;
    };
    if let Some(rest) = rest {
        convert_at(node, value, rest, declared, refuse);
    } else if let Some(converted) = convert(node, declared) {
        *value = converted;
    } else {
        refuse(node);
    }
}

fn convert(node: &Node, declared: FieldType) -> Option<Value> {
    if let Kind::List(items) = &node.kind {
        if declared == FieldType::List {
            return Some(node.published());
        }
        let items = items.iter().filter(|item| !item.is_null());
        return items.map(|item| convert(item, declared)).collect();
    }
    let text = node.text()?;
    match declared {
        FieldType::String => Some(text.into()),
        FieldType::Boolean => node.truth().map(Value::from),
        FieldType::Date => Some(date::parse(text, &TimeZone::UTC)?.date().to_string().into()),
        FieldType::Datetime => datetime(text).map(Value::from),
        FieldType::Time => time::clock(text.trim()).map(|time| time::clock_text(time).into()),
        FieldType::Html => markdown::plain_from_html(text).map(Value::from),
        FieldType::List => Some(split_list(text)),
        FieldType::Number => number(node),
        FieldType::Integer => number(node).filter(|value| !value.is_f64()),
    }
}

/// In ISO 8601, with a time and an offset only where they were written.
fn datetime(text: &str) -> Option<String> {
    if time::is_slot(text.trim()) {
        return None;
    }
    let in_utc = date::parse(text, &TimeZone::UTC)?;
    let elsewhere = date::parse(text, &TimeZone::fixed(jiff::tz::offset(1)))?;
    Some(if in_utc.timestamp() == elsewhere.timestamp() {
        date::rfc3339(&in_utc)
    } else if text.contains(':') {
        in_utc.datetime().to_string()
    } else {
        in_utc.date().to_string()
    })
}

fn split_list(text: &str) -> Value {
    let separator = [';', '|', '\n']
        .into_iter()
        .find(|mark| text.contains(*mark));
    let items = text.split(separator.unwrap_or(',')).map(str::trim);
    items.filter(|item| !item.is_empty()).collect()
}

/// A whole number that is too large for a browser stays text.
fn number(node: &Node) -> Option<Value> {
    if let Kind::Number(number, _) = &node.kind {
        return Some(number.clone().into());
    }
    let text = node.text()?.trim();
    match Kind::from_number(text) {
        Kind::Number(number, _) => Some(number.into()),
        _ => text.parse::<i128>().is_ok().then(|| text.into()),
    }
}
