//! Finds the records in a data file.

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::json::units;
use crate::formats::amount::{Amount, is_currency};
use crate::formats::{Document, Format, Kind, Node};

/// What one tool answers from.
pub struct Part<'a> {
    /// Like `#/talks`. Empty for the whole file.
    pub pointer: String,
    /// The key that tells it from the file's other parts.
    pub key: Option<&'a str>,
    pub rows: Vec<&'a Node>,
    pub is_list: bool,
    /// The field that a selection makes of the key above each row: `id` or `group`.
    pub key_field: Option<&'static str>,
    /// The keys of its one row that other parts answer for.
    pub elsewhere: Vec<&'a str>,
}

impl<'a> Part<'a> {
    fn list(pointer: String, rows: impl IntoIterator<Item = &'a Node>) -> Self {
        Self {
            pointer,
            key: None,
            rows: rows.into_iter().filter(|row| !row.is_null()).collect(),
            is_list: true,
            key_field: None,
            elsewhere: Vec::new(),
        }
    }
}

/// One part, unless the file is one record that is too long for an answer, or is to be shown on a
/// page. Each of its lists then is a part too.
pub fn of(document: &Document, budget: usize) -> Result<Vec<Part<'_>>> {
    let parts = within(&document.root, "#", budget);
    if parts.iter().all(|part| part.rows.is_empty()) {
        let error = Diagnostic::error(format!("{} has no record", document.source.name));
        return Err(error
            .at(document.span(&document.root))
            .hint("fill in a row below the names of the columns"));
    }
    let names = Vec::from_iter(
        parts[0]
            .rows
            .iter()
            .take(1)
            .flat_map(|row| row.entries())
            .filter_map(|(key, _)| key.text()),
    );
    if Format::of_file(&document.source.name).is_some_and(Format::is_table) && are_values(&names) {
        let error = Diagnostic::error(
            "the first row looks like a record, and not like the names of columns",
        );
        return Err(error
            .at(document.span(&document.root))
            .hint("add a row above it that names each column"));
    }
    Ok(parts)
}

/// Years, rounds or sizes may name several columns, but one amount among names is a record's.
fn are_values(names: &[&str]) -> bool {
    let amounts = Vec::from_iter(names.iter().filter_map(|name| Amount::read_either(name)));
    let is_price = |amount: &Amount| {
        is_currency(&amount.unit) || (amount.unit.is_empty() && amount.size.fract() != 0.0)
    };
    let is_lone_number = matches!(&amounts[..], [only] if only.unit.is_empty() && !(1900.0..2100.0).contains(&only.size));
    is_lone_number || amounts.iter().any(is_price)
}

fn is_record(node: &Node) -> bool {
    matches!(node.kind, Kind::Map(_))
}

fn is_record_list(node: &Node) -> bool {
    matches!(&node.kind, Kind::List(items) if items.iter().any(is_record))
}

/// Whether most of these records share a field with the first, and half of its fields in all.
fn are_alike<'a>(mut records: impl Iterator<Item = &'a Node>) -> bool {
    let Some(first) = records.next() else {
        return false;
    };
    let is_alike = |other: &Node| {
        let keys = first.entries().iter().filter_map(|(key, _)| key.text());
        let shared = keys.filter(|key| other.entry(key).is_some()).count();
        shared > 0 && 2 * shared >= first.entries().len().min(other.entries().len())
    };
    let (alike, others): (Vec<&Node>, Vec<&Node>) =
        records.take(50).partition(|other| is_alike(other));
    alike.len() > 3 * others.len()
}

fn within<'a>(node: &'a Node, pointer: &str, budget: usize) -> Vec<Part<'a>> {
    let here = || pointer.strip_suffix('#').unwrap_or(pointer).to_owned();
    if matches!(node.kind, Kind::List(_) | Kind::Null) {
        return vec![Part::list(here(), node.items())];
    }
    let entries = Vec::from_iter(
        node.entries()
            .iter()
            .filter_map(|(key, value)| Some((key.text()?, value))),
    );
    let values = || entries.iter().map(|(_, value)| *value);
    let below = |key: &str| format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"));
    let lists = Vec::from_iter(entries.iter().filter(|(_, value)| is_record_list(value)));

    if let [(key, only)] = entries[..]
        && (is_record(only) || is_record_list(only))
    {
        return within(only, &below(key), budget);
    }
    if values().all(is_record) && are_alike(values()) {
        return vec![Part {
            key_field: Some("id"),
            ..Part::list(here(), values())
        }];
    }
    let are_all_lists = values().all(|value| is_record_list(value) || value.items().is_empty());
    if are_all_lists && are_alike(values().filter_map(|list| list.items().first())) {
        let part = Part::list(below("*"), values().flat_map(Node::items));
        return vec![Part {
            key_field: Some("group"),
            ..part
        }];
    }
    if let [(key, list)] = lists[..]
        && list.items().len() >= entries.len()
    {
        return vec![Part::list(below(key), list.items())];
    }

    let mut whole = Part {
        is_list: false,
        ..Part::list(here(), [node])
    };
    if lists.is_empty() || units(&node.published().to_string()) <= budget {
        return vec![whole];
    }
    whole.elsewhere = lists.iter().map(|(key, _)| *key).collect();
    let of_list = |(key, list): &&(&'a str, &'a Node)| Part {
        key: Some(key),
        ..Part::list(below(key), list.items())
    };
    let rest = (lists.len() < entries.len()).then_some(whole);
    rest.into_iter().chain(lists.iter().map(of_list)).collect()
}
