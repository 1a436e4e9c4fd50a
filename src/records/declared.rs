//! Applies a selection's `types`.

use std::sync::Arc;

use jiff::tz::TimeZone;

use serde_json::Value;

use super::selection::{FieldType, Selection};
use crate::base::diagnostic::Problems;
use crate::base::source::Source;
use crate::formats::{Kind, Node, date};

/// Converts the typed fields of `value`, which was read from `node`.
pub fn apply(
    selection: &Selection,
    node: &Node,
    source: &Arc<Source>,
    value: &mut Value,
    problems: &Problems,
) {
    for (path, kind) in selection.types {
        convert_at(node, value, path, *kind, &mut |cell| {
            let (shown, wanted) = (cell.shown(), describe(*kind));
            let error = selection.declaration.error(
                &[],
                format_args!("needs `{path}` to be {wanted}, but here it is {shown}"),
            );
            problems.push(error.at(cell.span(source)).hint(format!(
                "correct the value, or the type at {}",
                selection.declaration.span(&["types", path])
            )));
        });
    }
}

fn convert_at(
    node: &Node,
    value: &mut Value,
    path: &str,
    kind: FieldType,
    refuse: &mut dyn FnMut(&Node),
) {
    if let Value::Array(items) = value {
        let nodes = node.items().iter().filter(|node| !node.is_null());
        return nodes
            .zip(items)
            .for_each(|(node, item)| convert_at(node, item, path, kind, refuse));
    }
    let (key, rest) = path
        .split_once('.')
        .filter(|_| node.get(path).is_none())
        .unwrap_or((path, ""));
    let (Some(node), Some(value)) = (node.get(key), value.get_mut(key)) else {
        return;
    };
    match rest {
        "" => convert(node, kind).map_or_else(|| refuse(node), |converted| *value = converted),
        _ => convert_at(node, value, rest, kind, refuse),
    }
}

fn describe(kind: FieldType) -> &'static str {
    match kind {
        FieldType::String => "text",
        FieldType::Integer => "a whole number like 1234",
        FieldType::Number => "a number like 1234.5",
        FieldType::Boolean => "true or false",
        FieldType::Date => "a date like 2026-03-01",
        FieldType::List => "a list",
    }
}

fn convert(node: &Node, kind: FieldType) -> Option<Value> {
    if let Kind::List(items) = &node.kind {
        let items = items.iter().filter(|item| !item.is_null());
        return if kind == FieldType::List {
            Some(node.published())
        } else {
            items.map(|item| convert(item, kind)).collect()
        };
    }
    let text = node.text()?;
    match kind {
        FieldType::String => Some(text.into()),
        FieldType::Boolean => node.truth().map(Value::from),
        FieldType::Date => {
            date::parse(text, &TimeZone::UTC).map(|date| date.date().to_string().into())
        }
        FieldType::List => {
            let separator = [';', '|', '\n']
                .into_iter()
                .find(|separator| text.contains(*separator))
                .unwrap_or(',');
            Some(
                text.split(separator)
                    .map(str::trim)
                    .filter(|item| !item.is_empty())
                    .collect(),
            )
        }
        FieldType::Integer | FieldType::Number => {
            match if let Kind::Number(..) = node.kind {
                node.kind.clone()
            } else {
                Kind::from_number(text.trim())
            } {
                Kind::Number(number, _) if kind == FieldType::Number || number.is_i64() => {
                    Some(number.into())
                }
                // Too large for a browser's numbers.
                Kind::Text(digits) if digits.trim().parse::<i128>().is_ok() => {
                    Some(text.trim().into())
                }
                _ => None,
            }
        }
    }
}
