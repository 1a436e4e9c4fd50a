//! What the argument `fields` may name, and the room that each of those takes in an item.

use rayon::prelude::*;
use serde_json::Value;

use super::list_source::ListSource;
use crate::base::json::{json_units, to_json, units};
use crate::records::fields::project_record;
use crate::records::types::ColumnType;
use crate::search::packing::pack;

/// Records with more are maps of data.
const MOST_FIELDS: usize = 200;
const MOST_DEPTH: usize = 3;
/// Two quotes, a colon and a comma.
const AROUND_A_KEY: usize = 4;

fn add_paths(column: &ColumnType, prefix: &str, depth: usize, paths: &mut Vec<(usize, String)>) {
    match column {
        ColumnType::Record(fields) if depth < MOST_DEPTH => {
            for (name, field) in fields.iter().take(MOST_FIELDS) {
                paths.push((depth, format!("{prefix}{name}")));
                add_paths(field, &format!("{prefix}{name}."), depth + 1, paths);
            }
        }
        ColumnType::List(item) => add_paths(item, prefix, depth, paths),
        ColumnType::Mixed(forms) => {
            for form in forms {
                add_paths(form, prefix, depth, paths);
            }
        }
        _ => {}
    }
}

/// The published fields, and then those within them. The built-in search has no such argument,
/// since every page pays for its contract.
pub fn names(source: &ListSource) -> Vec<String> {
    let definition = source.definition;
    if definition.builtin.is_some() || definition.filters.contains_key("fields") {
        return Vec::new();
    }
    let mut paths = Vec::new();
    add_paths(source.shown.whole_row(), "", 0, &mut paths);
    // These stay while no record has them.
    paths.extend(
        definition
            .selection()
            .entries()
            .iter()
            .map(|entry| (0, entry.name.clone())),
    );
    paths.sort_by_key(|(depth, _)| *depth);
    let distinct: indexmap::IndexSet<_> = paths.into_iter().map(|(_, path)| path).collect();
    distinct.into_iter().take(MOST_FIELDS).collect()
}

fn size(record: &Value, field: &str) -> usize {
    match record.get(field) {
        Some(Value::String(text)) => json_units(field) + AROUND_A_KEY + json_units(text) + 2,
        Some(value) => json_units(field) + AROUND_A_KEY + units(&value.to_string()),
        None if field.contains('.') => units(&project_record(record, &[field]).to_string()) - 1,
        None => 0,
    }
}

/// Each one's file of the index.
pub fn size_files(source: &ListSource, names: &[String]) -> Vec<Vec<u8>> {
    let file = |field: &String| {
        let mut packed = String::new();
        for record in &source.table.records {
            pack(size(&record.value, field) as u32, &mut packed);
        }
        to_json(&[packed])
    };
    names.par_iter().map(file).collect()
}
