//! Makes the argument and the files of a lookup: a tool with a `key`.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::contract::{Contract, ToolKind};
use super::definition::Definition;
use super::filters::choices_of_all;
use super::layout::{Items, Layout};
use crate::base::diagnostic::Problems;
use crate::base::json::plain;
use crate::base::limits;
use crate::base::lint::Lint;
use crate::base::text::trimmed;
use crate::output::Body;
use crate::records::column::Column;
use crate::records::fields::values_at;
use crate::records::record::Record;
use crate::records::types::Scalar;
use crate::runtime::names::file_name;
use crate::runtime::spec::{self, InputSchema, Keys, Property, Type};

pub fn add(
    definition: &Definition,
    column: Column,
    items: &Arc<Items>,
    contract: &mut Contract,
    layout: &mut Layout,
    problems: &Problems,
) -> Option<Keys> {
    let field = column.field;
    let argument = definition.argument.as_deref().unwrap_or(field);
    if argument == "href" {
        let problem = "lists its keys as `href`, where the link to each record replaces them";
        let warning = definition.warning(Lint::AmbiguousValue, &["key"], problem);
        problems.push(warning.hint("name the argument, as in `argument: path`"));
    }
    let keys = read_keys(definition, column, problems)?;
    let texts: Vec<String> = keys.iter().map(|key| plain(key)).collect();
    for (index, text) in texts.iter().enumerate() {
        let items = items.clone();
        let path = spec::part_file(&spec::key_root(&layout.root, text), 1);
        layout.add(path, Body::lazy(move || items.json[index].clone().into()));
    }

    // A key is a name, and so text, unless it counts: `1.5` names a record but measures nothing.
    let is_numbered = matches!(
        column.reading.scalar,
        Some(Scalar::Number | Scalar::Integer)
    ) && keys.iter().all(|key| key.is_i64());
    let mut property = Property::new(
        Type::Integer,
        format!("The {field} of the record to return."),
    );
    if !is_numbered {
        property.kind = Type::String;
        property.choices = choices_of_all(texts.iter().map(String::as_str));
    }
    let mut listed = Vec::with_capacity(keys.len());
    for ((key, text), record) in keys.into_iter().zip(texts).zip(column.records) {
        let key = if is_numbered {
            key.clone()
        } else {
            text.into()
        };
        listed.push((key, label(record, [field, argument])));
    }

    contract.kind = ToolKind::Lookup;
    contract.input = InputSchema::requiring(argument, property);
    if let Some((first, _)) = listed.first() {
        contract.sample = json!({ argument: first });
    }
    let page_size = definition.page_size.unwrap_or(usize::MAX);
    Some(layout.add_keys(argument, &listed, page_size))
}

/// Each record's key, or `None` once `problems` has an error.
fn read_keys<'a>(
    definition: &Definition,
    column: Column<'a>,
    problems: &Problems,
) -> Option<Vec<&'a Value>> {
    let field = column.field;
    let mut keys = Vec::with_capacity(column.records.len());
    let mut by_file_name = FxHashMap::<String, &Record>::default();
    for record in column.records {
        let refuse = |problem: String, hint: String| {
            problems.push(
                definition
                    .error(&[], problem)
                    .at(record.span.clone())
                    .hint(hint),
            );
        };
        let Some(key) = usable_key(record, field) else {
            refuse(
                format!("has a record without a usable `{field}`"),
                format!("give each record one short `{field}`, or leave this one out with `where`"),
            );
            continue;
        };
        let text = plain(key);
        if let Some(other) = by_file_name.insert(file_name(&text), record) {
            refuse(
                format!("has two records with the {field} `{text}`"),
                format!("the other is at {}: a key must name one record", other.span),
            );
        }
        keys.push(key);
    }
    (!problems.has_errors()).then_some(keys)
}

fn usable_key<'a>(record: &'a Record, field: &str) -> Option<&'a Value> {
    let [key] = values_at(&record.value, field)[..] else {
        return None;
    };
    let text = plain(key);
    let is_usable = !key.is_object()
        && !trimmed(&text).is_empty()
        && text.chars().count() <= limits::ARGUMENT_CHARS;
    is_usable.then_some(key)
}

/// The field that shows a record in the list of keys, with its text.
fn label<'a>(record: &'a Record, key_names: [&str; 2]) -> Option<(&'static str, &'a str)> {
    let mut candidates = ["title", "name"]
        .into_iter()
        .filter(|field| !key_names.contains(field));
    candidates.find_map(|field| Some((field, record.value.get(field)?.as_str()?)))
}
