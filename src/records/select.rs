//! Runs a selection.

use serde_json::json;

use super::fields::project;
use super::inputs::{DEFAULT_PAGE_FIELDS, Input, Pages};
use super::selection::{Selection, SortKey};
use super::table::{Record, Table};
use super::{ambiguity, conditions, load, mentions};
use crate::base::diagnostic::Problems;

/// `None` once `problems` has an error.
pub fn select(
    selection: &Selection,
    inputs: &[Input],
    pages: &dyn Pages,
    problems: &Problems,
) -> Option<Table> {
    let loaded = load::records(selection, inputs, pages, problems);
    if let Some(key) = selection.list_key
        && !loaded.is_list
    {
        problems.push(selection.not_a_list(key));
        return None;
    }
    mentions::check(selection, &loaded, pages, problems);
    if problems.has_errors() {
        return None;
    }

    let mut records = loaded.records;
    let conditions = conditions::read(selection, problems);
    records.retain(|record| {
        conditions
            .iter()
            .all(|condition| condition.holds(selection.declaration, record, problems))
    });
    keep_published_fields(selection, &mut records);
    problems.extend(&ambiguity::lint(selection, &records));

    let mut table = Table {
        records,
        is_list: loaded.is_list,
    };
    for written in selection.sort.iter().rev() {
        table.sort(SortKey::parse(written));
    }
    (!problems.has_errors()).then_some(table)
}

fn keep_published_fields(selection: &Selection, records: &mut [Record]) {
    if let Some(fields) = selection.fields {
        let fields: Vec<&str> = fields.iter().map(String::as_str).collect();
        for record in records {
            record.value = project(&record.value, &fields).unwrap_or_else(|| json!({}));
        }
        return;
    }
    for record in records.iter_mut().filter(|record| record.page.is_some()) {
        if let Some(fields) = record.value.as_object_mut() {
            fields.retain(|name, _| DEFAULT_PAGE_FIELDS.contains(&name.as_str()));
        }
    }
}
