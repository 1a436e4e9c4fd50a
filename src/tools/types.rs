//! Applies a definition's `types`, and notices values that need them.

use std::sync::Arc;

use jiff::tz::TimeZone;
use serde_json::Value;

use super::definition::{Definition, FieldType};
use crate::diagnostic::Problems;
use crate::source::{Kind, Node, Source, date};

/// Converts the typed fields of `value`, which was read from `node`.
pub fn apply(definition: &Definition, node: &Node, source: &Arc<Source>, value: &mut Value, problems: &Problems) {
    for (path, kind) in &definition.types {
        convert_at(node, value, path, *kind, &mut |cell| {
            let (shown, wanted) =
                (cell.text().map_or(cell.describe().to_owned(), |text| format!("`{text}`")), describe(*kind));
            let error = definition.error(&[], format_args!("needs `{path}` to be {wanted}, but here it is {shown}"));
            problems.push(
                error
                    .at(cell.place(source))
                    .hint(format!("correct the value, or the type at {}", definition.place(&["types", path]))),
            );
        });
    }
}

fn convert_at(node: &Node, value: &mut Value, path: &str, kind: FieldType, refuse: &mut dyn FnMut(&Node)) {
    if let Value::Array(items) = value {
        let nodes = node.items().iter().filter(|node| !node.is_null());
        return nodes.zip(items).for_each(|(node, item)| convert_at(node, item, path, kind, refuse));
    }
    let (key, rest) = path.split_once('.').filter(|_| node.get(path).is_none()).unwrap_or((path, ""));
    let (Some(node), Some(value)) = (node.get(key), value.get_mut(key)) else { return };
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
        FieldType::Date => date::parse(text, &TimeZone::UTC).map(|date| date.date().to_string().into()),
        FieldType::List => {
            let separator = [';', '|', '\n'].into_iter().find(|separator| text.contains(*separator)).unwrap_or(',');
            Some(text.split(separator).map(str::trim).filter(|item| !item.is_empty()).collect())
        }
        FieldType::Integer | FieldType::Number => match Kind::from_number(text.trim()) {
            Kind::Number(number, _) if kind == FieldType::Number || number.is_i64() => Some(number.into()),
            // Too large for a browser's numbers.
            Kind::Text(digits) if digits.trim().parse::<i128>().is_ok() => Some(text.trim().into()),
            _ => None,
        },
    }
}

/// What a text may have been meant as, if it is a number or a date in one region's spelling.
pub fn ambiguity(text: &str) -> Option<&'static str> {
    if text.len() > 24 || !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let digits =
        |part: &str, lengths: &[usize]| lengths.contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    let day = text.split(' ').next().unwrap_or_default();
    if let [a, b, year] = day.split(['/', '.', '-']).collect::<Vec<_>>()[..]
        && digits(a, &[1, 2])
        && digits(b, &[1, 2])
        && digits(year, if day.contains('/') { &[2, 4] } else { &[4] })
    {
        return Some("a date like 2026-03-01");
    }
    let amount = text.trim_start_matches('-');
    let is_grouped = amount.contains([',', '\u{a0}', '\u{202f}', '\''])
        && amount.chars().all(|c| c.is_ascii_digit() || ",.'\u{a0}\u{202f}".contains(c));
    is_grouped.then_some("a number like 1234.5")
}
