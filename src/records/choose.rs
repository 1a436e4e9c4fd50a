//! Gives loaded records the fields that a selection derives, and applies its `where` to them.

use super::column::{self, Column};
use super::computed::{self, Computed};
use super::conditions;
use super::fields::{filled_values, value_at};
use super::inputs::{Catalogue, is_own_page_field};
use super::load::LoadedRecords;
use super::private_records;
use super::record::Record;
use super::selection::Selection;
use super::time::SiteZone;
use super::types::Scalar;
use crate::base::diagnostic::Problems;
use crate::base::json::plain;
use crate::config::selection::{FieldEntry, FieldType};

/// The type that a field has whatever its values.
pub fn known_type(field: &str, selection: &Selection, loaded: &LoadedRecords) -> Option<Scalar> {
    if let Some(scalar) = selection.declared_type(field).and_then(Scalar::of_declared) {
        return Some(scalar);
    }
    let source = selection.source_of(field);
    if let Some(scalar) = loaded.computed.get(&*source) {
        return Some(*scalar);
    }
    if !is_own_page_field(&source) || !loaded.has_only_pages() {
        return Computed::find(&source, loaded).map(Computed::scalar);
    }
    Some(match &*source {
        "date" => Scalar::Date,
        _ => Scalar::Text,
    })
}

/// Stores a field that the records lack under that name: a computed one, or one that `fields`
/// renames.
pub fn supply(field: &str, selection: &Selection, loaded: &mut LoadedRecords, zone: &SiteZone) {
    let source = selection.source_of(field);
    if loaded.surely_has(field) {
        return;
    }
    if let Some(computed) = Computed::find(&source, loaded) {
        computed.add(field, &mut loaded.records, zone);
        loaded.computed.insert(field.to_owned(), computed.scalar());
        loaded.known_fields.insert(field.to_owned());
    } else if source != field {
        computed::store(field, &mut loaded.records, |record| {
            value_at(record, &source)
        });
    }
}

/// Stores a field that `fields` combines from others: their values as one text, or as a list.
pub fn combine(
    entry: &FieldEntry,
    selection: &Selection,
    loaded: &mut LoadedRecords,
    zone: &SiteZone,
) {
    for part in &entry.parts {
        supply(part, selection, loaded, zone);
    }
    let is_list = selection.declared_type(&entry.name) == Some(FieldType::List);
    computed::store(&entry.name, &mut loaded.records, |record| {
        let values = filled_values(record, &entry.parts);
        if is_list {
            return Some(values.into_iter().cloned().collect());
        }
        let texts: Vec<String> = values.into_iter().map(plain).collect();
        (!texts.is_empty()).then(|| texts.join(" ").into())
    });
    loaded.known_fields.insert(entry.name.clone());
}

/// Leaves the records that meet every condition and have no flag, and gives the others.
pub fn apply_conditions(
    selection: &Selection,
    loaded: &mut LoadedRecords,
    catalogue: &Catalogue,
    problems: &Problems,
) -> Vec<Record> {
    let zone = &catalogue.zone;
    let conditions = conditions::read(selection, problems);
    for condition in &conditions {
        supply(condition.field, selection, loaded, zone);
    }
    let mut left_out = Vec::new();
    for condition in conditions {
        let records = &loaded.records;
        if !loaded.is_list && problems.keep(condition.check_on_single(records)).is_none() {
            continue;
        }
        let known = known_type(condition.field, selection, loaded);
        let reading = column::read(condition.field, records, known);
        let column = Column {
            field: condition.field,
            records,
            reading: &reading,
        };
        let Some(matches) =
            problems.keep(condition.evaluate(column, zone, catalogue.public, problems))
        else {
            continue;
        };
        for (record, holds) in std::mem::take(&mut loaded.records).into_iter().zip(matches) {
            if holds {
                loaded.records.push(record)
            } else {
                left_out.push(record)
            }
        }
    }
    left_out.extend(private_records::take(&mut loaded.records, problems));
    left_out
}
