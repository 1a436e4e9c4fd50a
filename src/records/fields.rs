//! Field paths like `location.city`.
//!
//! A path passes through lists, unless a position like `0` or `-1` picks one item. A key that itself
//! has a dot, or is a number, wins.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use crate::base::json::plain;
use crate::base::text::trimmed;

/// The values at a path, with lists flattened.
pub fn values_at<'a>(value: &'a Value, path: &str) -> Vec<&'a Value> {
    let mut found = Vec::new();
    visit(value, Some(path), &mut Vec::new(), &mut |value, _| {
        found.push(value)
    });
    found
}

/// One item of a list that a path passes through or ends in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Step {
    /// How many bytes of the path name the list.
    pub list: usize,
    index: usize,
}

/// The items that a value stands in, from the outermost list on.
pub type Place = Vec<Step>;

/// As `values_at`, each with its place.
pub fn placed_values<'a>(value: &'a Value, path: &str) -> Vec<(&'a Value, Place)> {
    let mut found = Vec::new();
    let step = |&(rest, index): &(usize, usize)| Step {
        list: path.len().saturating_sub(rest),
        index,
    };
    visit(value, Some(path), &mut Vec::new(), &mut |value, within| {
        found.push((value, within.iter().map(step).collect()));
    });
    found
}

/// The value at a path. Where the path passes through a list, it is a list of all the values.
pub fn value_at(value: &Value, path: &str) -> Option<Value> {
    let (inner, rest) = if let Value::Array(items) = value {
        let Some((index, rest)) = picked(items, path) else {
            return Some(values_at(value, path).into_iter().cloned().collect());
        };
        (items.get(index)?, rest)
    } else {
        let (key, rest) = first_step(value.as_object()?, path);
        (value.get(key)?, rest)
    };
    match rest {
        Some(rest) => value_at(inner, rest),
        None => Some(inner.clone()),
    }
}

/// The index of the item that a path starts by picking, which may be past the end, and any rest of
/// the path.
pub(super) fn picked<'p>(items: &[Value], path: &'p str) -> Option<(usize, Option<&'p str>)> {
    let step = path.split('.').next()?;
    let position: isize = step.parse().ok()?;
    let has_key = |item: &Value| item.get(step).or(item.get(path)).is_some();
    let index = match usize::try_from(position) {
        Ok(index) => index,
        Err(_) => (items.len().checked_add_signed(position)).unwrap_or(items.len()),
    };
    (!items.iter().any(has_key)).then(|| (index, path.get(step.len() + 1..)))
}

/// The path to what it would pick from, in every item.
pub fn without_positions(path: &str) -> String {
    let keys = path
        .split('.')
        .filter(|step| step.parse::<isize>().is_err());
    Vec::from_iter(keys).join(".")
}

/// Whether a path has a value here only by picking an item, which `project` doesn't do.
pub fn picks_item(value: &Value, path: &str) -> bool {
    !values_at(value, path).is_empty()
        && project(value, &[path]).is_none_or(|kept| values_at(&kept, path).is_empty())
}

/// The texts, numbers and booleans in these fields, at any depth, without blank text.
pub fn filled_values<'a>(record: &'a Value, fields: &[impl AsRef<str>]) -> Vec<&'a Value> {
    let values = (fields.iter()).flat_map(|field| values_at(record, field.as_ref()));
    values
        .flat_map(leaves)
        .filter(|leaf| !is_blank(leaf))
        .collect()
}

/// Whether a field is there and not empty.
pub fn is_filled(record: &Value, field: &str) -> bool {
    values_at(record, field).into_iter().any(has_content)
}

pub fn has_content(value: &Value) -> bool {
    !leaves(value).into_iter().all(is_blank)
}

fn is_blank(value: &Value) -> bool {
    value.as_str().is_some_and(|text| trimmed(text).is_empty())
}

fn leaves(value: &Value) -> Vec<&Value> {
    match value {
        Value::Array(items) => items.iter().flat_map(leaves).collect(),
        Value::Object(fields) => fields.values().flat_map(leaves).collect(),
        _ => vec![value],
    }
}

/// `within` has, for each list on the way, the bytes of the path after its name and an index.
fn visit<'a>(
    value: &'a Value,
    path: Option<&str>,
    within: &mut Vec<(usize, usize)>,
    found: &mut impl FnMut(&'a Value, &[(usize, usize)]),
) {
    match (value, path) {
        (Value::Array(items), _) => {
            if let Some((index, rest)) = path.and_then(|path| picked(items, path)) {
                if let Some(item) = items.get(index) {
                    visit(item, rest, within, found);
                }
                return;
            }
            for (index, item) in items.iter().enumerate() {
                within.push((path.map_or(0, |rest| rest.len() + 1), index));
                visit(item, path, within, found);
                within.pop();
            }
        }
        (_, None) => found(value, within),
        (Value::Object(fields), Some(path)) => {
            let (key, rest) = first_step(fields, path);
            if let Some(inner) = field(fields, key) {
                visit(inner, rest, within, found);
            }
        }
        _ => {}
    }
}

/// Most records have so few fields that going through them is quicker than hashing a name.
fn field<'a>(fields: &'a Map<String, Value>, key: &str) -> Option<&'a Value> {
    const FEW: usize = 24;
    if fields.len() > FEW {
        return fields.get(key);
    }
    let (_, value) = fields.iter().find(|(name, _)| *name == key)?;
    Some(value)
}

/// The key that a path starts with in this record, and any rest of the path.
pub(super) fn first_step<'p>(
    fields: &Map<String, Value>,
    path: &'p str,
) -> (&'p str, Option<&'p str>) {
    match path.split_once('.') {
        Some((key, rest)) if !fields.contains_key(path) => (key, Some(rest)),
        _ => (path, None),
    }
}

/// The start of a path, up to the first list that the path goes on through.
pub fn list_above<'p>(value: &Value, path: &'p str) -> Option<&'p str> {
    let fields = value.as_object()?;
    let (key, rest) = first_step(fields, path);
    let (inner, rest) = (fields.get(key)?, rest?);
    if inner.is_array() {
        return Some(key);
    }
    Some(&path[..key.len() + 1 + list_above(inner, rest)?.len()])
}

/// Only the named fields, in that order. `None` for a value that has no fields.
pub fn project(value: &Value, paths: &[&str]) -> Option<Value> {
    if let Value::Array(items) = value {
        return Some(
            items
                .iter()
                .filter_map(|item| project(item, paths))
                .collect(),
        );
    }
    let fields = value.as_object()?;
    let steps: Vec<_> = paths.iter().map(|path| first_step(fields, path)).collect();
    let mut kept = Map::with_capacity(paths.len());
    for &(key, _) in &steps {
        let Some(inner) = field(fields, key) else {
            continue;
        };
        if field(&kept, key).is_some() {
            continue;
        }
        // One path that ends at this key keeps all of it.
        let within = steps.iter().filter(|(other, _)| *other == key);
        let Some(rests) = within.map(|(_, rest)| *rest).collect::<Option<Vec<_>>>() else {
            kept.insert(key.to_owned(), inner.clone());
            continue;
        };
        if let Some(part) = project(inner, &rests)
            && !part.as_object().is_some_and(Map::is_empty)
        {
            kept.insert(key.to_owned(), part);
        }
    }
    Some(kept.into())
}

/// As `project`, but a value that has no fields gives an empty record.
pub fn project_record(record: &Value, paths: &[&str]) -> Value {
    project(record, paths).unwrap_or_else(|| Map::new().into())
}

/// Whether publishing `published` publishes `path` too.
pub fn covers(published: &str, path: &str) -> bool {
    path.strip_prefix(published)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Whether one path is the other, or lies within it.
pub fn overlap(a: &str, b: &str) -> bool {
    covers(a, b) || covers(b, a)
}

/// Adds the path of every field in a value, nested ones included.
pub fn collect_paths(value: &Value, prefix: &mut String, paths: &mut BTreeSet<String>) {
    match value {
        Value::Array(items) => items
            .iter()
            .for_each(|item| collect_paths(item, prefix, paths)),
        Value::Object(map) => {
            let length = prefix.len();
            for (key, inner) in map {
                prefix.push_str(key);
                if !paths.contains(prefix) {
                    paths.insert(prefix.clone());
                }
                prefix.push('.');
                collect_paths(inner, prefix, paths);
                prefix.truncate(length);
            }
        }
        _ => {}
    }
}

/// All the text in a value, for search.
pub fn push_text(value: &Value, out: &mut String) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| push_text(item, out)),
        Value::Object(map) => map.values().for_each(|item| push_text(item, out)),
        _ => {
            if !out.is_empty() {
                out.push_str(", ");
            }
            out.push_str(&plain(value));
        }
    }
}
