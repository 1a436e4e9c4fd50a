//! Runs a selection.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::json;

use super::column::Column;
use super::fields::project;
use super::inputs::{DEFAULT_PAGE_FIELDS, Input, OTHER_PAGE_FIELDS, Pages};
use super::record::Record;
use super::selection::{Selection, SortKey};
use super::table::{Table, TableTypes};
use super::time::SiteZone;
use super::types::{ColumnType, Scalar};
use super::{ambiguity, conditions, flags, load, mentions, serial_dates};
use crate::base::diagnostic::Problems;

/// The fields whose type is known whatever their values.
type KnownTypes<'a> = FxHashMap<&'a str, Scalar>;

/// `None` once `problems` has an error.
pub fn select(
    selection: &Selection,
    inputs: &[Input],
    pages: &dyn Pages,
    zone: SiteZone,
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
    problems.extend(&serial_dates::lint(selection, &loaded.records));
    if problems.has_errors() {
        return None;
    }

    let known = known_types(selection, loaded.has_only_pages());
    let mut records = loaded.records;
    let mut left_out = Vec::new();
    for condition in conditions::read(selection, problems) {
        if !loaded.is_list && problems.keep(condition.check_on_single(&records)).is_none() {
            continue;
        }
        let column = Column::infer(
            condition.field,
            &records,
            known.get(condition.field).copied(),
        );
        let Some(verdicts) = problems.keep(condition.judge(column, &zone, problems)) else {
            continue;
        };
        for (record, holds) in std::mem::take(&mut records).into_iter().zip(verdicts) {
            if holds {
                records.push(record)
            } else {
                left_out.push(record)
            }
        }
    }
    problems.extend(flags::lint(selection, &records).as_slice());
    keep_published_fields(selection, &mut records);

    let types = decide_types(selection, &records, &left_out, &known, zone);
    let mut table = Table {
        records,
        is_list: loaded.is_list,
        types: Arc::new(types),
    };
    problems.extend(&ambiguity::lint(selection, &table));
    for written in selection.sort.iter().rev() {
        table.sort(SortKey::parse(written));
    }
    (!problems.has_errors()).then_some(table)
}

fn known_types<'a>(selection: &Selection<'a>, has_only_pages: bool) -> KnownTypes<'a> {
    let mut known = KnownTypes::default();
    if has_only_pages {
        for field in DEFAULT_PAGE_FIELDS.into_iter().chain(OTHER_PAGE_FIELDS) {
            known.insert(field, Scalar::Text);
        }
        known.insert("date", Scalar::Date);
    }
    for (field, declared) in selection.types {
        if let Some(scalar) = declared.scalar() {
            known.insert(field, scalar);
        }
    }
    known
}

/// The published records decide, so that one which is held back can't spoil a column. The others
/// count only for a field that no published record has, so that its filter outlasts an empty day.
fn decide_types(
    selection: &Selection,
    published: &[Record],
    left_out: &[Record],
    known: &KnownTypes,
    zone: SiteZone,
) -> TableTypes {
    let mut row = ColumnType::of(published.iter().map(|record| &record.value));
    for (field, scalar) in known {
        row.declare(Some(field), *scalar);
    }
    let mut vacant = FxHashMap::default();
    for field in selection.used.iter().map(|mention| mention.field) {
        if row.scalar_at(field).is_none()
            && let Some(scalar) = Column::infer(field, left_out, known.get(field).copied()).scalar
        {
            vacant.insert(field.to_owned(), scalar);
        }
    }
    TableTypes { row, vacant, zone }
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
