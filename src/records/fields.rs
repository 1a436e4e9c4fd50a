//! Field paths like `location.city`. A path passes through lists, and a key that itself has a dot wins.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

/// The values at a path, with lists flattened.
pub fn values_at<'a>(value: &'a Value, path: &str) -> Vec<&'a Value> {
    let mut found = Vec::new();
    visit(value, Some(path), &mut found);
    found
}

fn visit<'a>(value: &'a Value, path: Option<&str>, found: &mut Vec<&'a Value>) {
    match (value, path) {
        (Value::Array(items), _) => items.iter().for_each(|item| visit(item, path, found)),
        (_, None) => found.push(value),
        (Value::Object(map), Some(path)) => {
            let (key, rest) = step(map, path);
            map.get(key)
                .into_iter()
                .for_each(|inner| visit(inner, rest, found));
        }
        _ => {}
    }
}

fn step<'p>(map: &Map<String, Value>, path: &'p str) -> (&'p str, Option<&'p str>) {
    path.split_once('.')
        .filter(|_| !map.contains_key(path))
        .map_or((path, None), |(key, rest)| (key, Some(rest)))
}

/// Only the named fields, in that order. `None` for a value that has no fields.
pub fn project(value: &Value, paths: &[&str]) -> Option<Value> {
    let map = match value {
        Value::Array(items) => {
            return Some(
                items
                    .iter()
                    .filter_map(|item| project(item, paths))
                    .collect(),
            );
        }
        other => other.as_object()?,
    };
    let mut kept = Map::with_capacity(paths.len());
    for path in paths {
        let (key, _) = step(map, path);
        let Some(inner) = map.get(key).filter(|_| !kept.contains_key(key)) else {
            continue;
        };
        let rests: Option<Vec<&str>> = paths
            .iter()
            .map(|path| step(map, path))
            .filter(|(other, _)| *other == key)
            .map(|(_, rest)| rest)
            .collect();
        let inner = match rests {
            None => Some(inner.clone()),
            Some(rests) => project(inner, &rests)
                .filter(|inner| inner.as_object().is_none_or(|map| !map.is_empty())),
        };
        kept.extend(inner.map(|inner| (key.to_owned(), inner)));
    }
    Some(kept.into())
}

/// Whether publishing `published` publishes `path` too.
pub fn covers(published: &str, path: &str) -> bool {
    path.strip_prefix(published)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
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
            out.push_str(if out.is_empty() { "" } else { ", " });
            out.push_str(&crate::base::json::plain(value));
        }
    }
}
