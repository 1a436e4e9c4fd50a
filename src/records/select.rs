//! Runs a selection.

use std::sync::Arc;

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value};

use super::column;
use super::computed::Computed;
use super::fields::{Place, first_step, placed_values, project_record, value_at};
use super::inputs::{Catalogue, DEFAULT_PAGE_FIELDS, Inputs, own_page_fields};
use super::join::Join;
use super::load::LoadedRecords;
use super::reading::Reading;
use super::record::Record;
use super::selection::{Mention, Purpose, Selection, SortKey};
use super::table::{Table, TableTypes};
use super::time::SiteZone;
use super::types::{ColumnType, Scalar};
use super::{choose, load, mentions, private_fields, uneven_rows};
use crate::base::diagnostic::Problems;
use crate::config::selection::FieldEntry;
use crate::media::names_picture_or_document;

/// The fields whose type is known whatever their values.
type KnownTypes = FxHashMap<String, Scalar>;

/// `None` once `problems` has an error.
pub fn select(
    selection: &Selection,
    inputs: &Inputs,
    catalogue: &Catalogue,
    problems: &Problems,
) -> Option<Table> {
    let zone = &catalogue.zone;
    let mut loaded = load_joined(selection, inputs, catalogue, problems)?;
    let mentions = selection.mentions();
    mentions::check(selection, &mentions, &loaded, catalogue.pages, problems);

    if problems.has_errors() {
        return None;
    }

    note_places(selection, &mut loaded);
    let known = known_types(selection, &mentions, &loaded);
    let unpublished = computed_for_reading(selection, &mentions, &loaded);
    for mention in mentions
        .iter()
        .filter(|mention| mention.purpose == Purpose::Publish)
    {
        choose::supply(mention.field, selection, &mut loaded, zone);
    }
    let left_out = choose::apply_conditions(selection, &mut loaded, catalogue, problems);
    for record in &mut loaded.records {
        problems.extend(&std::mem::take(&mut record.doubts));
    }

    keep_published_fields(selection, &mut loaded);
    let private = if selection.is_literal() {
        Vec::new()
    } else {
        private_fields::remove(selection, &mut loaded.records, catalogue, problems)
    };
    uneven_rows::check(selection, &inputs.own, &private, catalogue, problems);
    for (field, computed) in &unpublished {
        computed.add(field, &mut loaded.records, zone);
    }
    let types = decide_types(
        selection,
        &mentions,
        &loaded.records,
        &left_out,
        known,
        zone,
    );
    let mut table = Table {
        records: loaded.records,
        is_list: loaded.is_list,
        computed: unpublished
            .iter()
            .map(|(name, _)| name.to_string())
            .collect(),
        types: Arc::new(types),
    };
    for mention in &mentions {
        if matches!(mention.path[0], "sort" | "sorts" | "stats") {
            problems.keep(table.column(mention.field).check_order(selection));
        }
    }
    for written in selection.sort.iter().rev() {
        table.sort(SortKey::parse(written));
    }
    let naming = table.records.par_iter().flat_map_iter(|record| {
        let mut found = Vec::new();
        find_naming_texts(&record.value, &mut found);
        found
    });
    problems.note_naming_texts(naming.collect());
    (!problems.has_errors()).then_some(table)
}

/// The texts that name pictures or documents, which must be published along with their records.
fn find_naming_texts(value: &Value, found: &mut Vec<String>) {
    match value {
        Value::String(text) if names_picture_or_document(text) => found.push(text.clone()),
        Value::Array(items) => {
            for item in items {
                find_naming_texts(item, found);
            }
        }
        Value::Object(fields) => {
            for (name, inner) in fields {
                if names_picture_or_document(name) {
                    found.push(name.clone());
                }
                find_naming_texts(inner, found);
            }
        }
        _ => {}
    }
}

fn load_joined(
    selection: &Selection,
    inputs: &Inputs,
    catalogue: &Catalogue,
    problems: &Problems,
) -> Option<LoadedRecords> {
    let mut loaded = load::records(selection, &inputs.own, catalogue, problems);
    if let Some(key) = selection.list_key
        && !loaded.is_list
    {
        problems.push(selection.not_a_list(key));
        return None;
    }
    for ((name, keys), inputs) in selection.joins.iter().zip(&inputs.joined) {
        let join = Join {
            outer: selection,
            name,
            keys,
            declaration: selection.declaration.join(name),
            catalogue,
            problems,
        };
        join.add(inputs, &mut loaded)?;
    }
    for entry in selection.combined_fields() {
        choose::combine(entry, selection, &mut loaded, &catalogue.zone);
    }
    Some(loaded)
}

/// Fills in `Record::places`.
fn note_places(selection: &Selection, loaded: &mut LoadedRecords) {
    let filtered = selection
        .used
        .iter()
        .filter(|mention| mention.path[0] == "filters");
    let sources =
        Vec::from_iter(filtered.map(|mention| (mention.field, selection.source_of(mention.field))));
    let starts_alike = |a: &str, b: &str| a.split('.').next() == b.split('.').next();
    for (field, source) in IndexSet::<_>::from_iter(&sources) {
        if sources
            .iter()
            .filter(|(_, other)| starts_alike(source, other))
            .count()
            < 2
        {
            continue;
        }
        let (name, computed) = (Arc::<str>::from(*field), Computed::find(source, loaded));
        loaded.records.par_iter_mut().for_each(|record| {
            let places: Vec<Place> = match computed {
                Some(computed) => computed.places(&record.value),
                None => placed_values(&record.value, source)
                    .into_iter()
                    .map(|(_, place)| place)
                    .collect(),
            };
            if places.iter().any(|place| !place.is_empty()) {
                record.places.push((name.clone(), places));
            }
        });
    }
}

fn known_types(selection: &Selection, mentions: &[Mention], loaded: &LoadedRecords) -> KnownTypes {
    let new_names = selection.entries().iter().map(|entry| entry.name.as_str());
    let fields = (mentions.iter().map(|mention| mention.field))
        .chain(new_names)
        .chain(own_page_fields());
    let with_type = |field: &str| {
        let scalar = choose::known_type(field, selection, loaded)?;
        Some((field.to_owned(), scalar))
    };
    fields.filter_map(with_type).collect()
}

/// The computed fields that are sorted, filtered or counted by, though `fields` doesn't name them.
fn computed_for_reading<'a>(
    selection: &Selection,
    mentions: &[Mention<'a>],
    loaded: &LoadedRecords,
) -> Vec<(&'a str, Computed<'a>)> {
    let mut found = Vec::new();
    for &Mention { field, purpose, .. } in mentions {
        let is_wanted = matches!(purpose, Purpose::Read | Purpose::Search)
            && !selection.has_entry(field)
            && Computed::find(&selection.source_of(field), loaded).is_some();
        if is_wanted && let Some(computed) = Computed::parse(field) {
            found.push((field, computed));
        }
    }
    found
}

/// The published records decide, so that one which is held back can't spoil a column. The others
/// count only for a field that no published record has, so that its filter outlasts an empty day.
fn decide_types(
    selection: &Selection,
    mentions: &[Mention],
    published: &[Record],
    left_out: &[Record],
    declared: KnownTypes,
    zone: &SiteZone,
) -> TableTypes {
    let is_compared =
        |mention: &&Mention| mention.purpose == Purpose::Read && mention.path[0] != "show";
    let fields = FxHashSet::from_iter(
        mentions
            .iter()
            .filter(is_compared)
            .map(|mention| mention.field),
    );
    let read = |field: &str| {
        let known = declared.get(field).copied();
        let mut reading = column::read(field, published, known);
        if reading.scalar.is_none() {
            reading =
                Reading::plain(column::read(&selection.source_of(field), left_out, known).scalar);
        }
        (field.to_owned(), reading)
    };
    let (row, readings) = rayon::join(
        || ColumnType::declared(published.iter().map(|record| &record.value), &declared),
        || fields.into_par_iter().map(read).collect(),
    );
    TableTypes {
        row,
        declared,
        readings,
        zone: zone.clone(),
    }
}

fn keep_published_fields(selection: &Selection, loaded: &mut LoadedRecords) {
    if let Some(fields) = selection.fields {
        let mut entries = fields.to_vec();
        for mention in &selection.used {
            let is_listed = entries.iter().any(|entry| entry.name == mention.field);
            if mention.purpose == Purpose::Publish && !is_listed {
                entries.push(FieldEntry::plain(mention.field));
            }
        }
        let unrenamed = entries.iter().filter(|entry| !entry.is_renamed());
        let paths: Vec<&str> = unrenamed.map(|entry| entry.path.as_str()).collect();
        loaded.records.par_iter_mut().for_each(|record| {
            record.value = with_fields(&record.value, &entries, &paths);
        });
        return;
    }
    for record in &mut loaded.records {
        let is_page = record.page.is_some();
        if let Some(fields) = record.value.as_object_mut()
            && (is_page || !loaded.computed.is_empty())
        {
            fields.retain(|name, _| {
                !loaded.computed.contains_key(name)
                    && (!is_page || DEFAULT_PAGE_FIELDS.contains(&name.as_str()))
            });
        }
    }
}

/// `paths` are those of the entries that keep their names.
pub fn with_fields(record: &Value, entries: &[FieldEntry], paths: &[&str]) -> Value {
    let projected = project_record(record, paths);
    if paths.len() == entries.len() {
        return projected;
    }
    let Value::Object(mut unrenamed) = projected else {
        return projected;
    };
    let mut fields = Map::with_capacity(entries.len());
    for entry in entries {
        if entry.is_renamed() {
            fields.extend(value_at(record, &entry.path).map(|value| (entry.name.clone(), value)));
        } else {
            let (key, _) = first_step(&unrenamed, &entry.path);
            fields.extend(unrenamed.swap_remove_entry(key));
        }
    }
    fields.into()
}
