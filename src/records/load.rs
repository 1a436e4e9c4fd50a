//! Reads a selection's inputs as records, before `where` and `fields` narrow them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexSet;
use rayon::prelude::*;
use serde_json::{Map, Value};

use super::declared::{self, Conversion};
use super::fields::{collect_paths, values_at};
use super::inputs::{
    Catalogue, Input, Pages, RecordUrls, is_own_page_field, own_page_fields, page_fields,
};
use super::pointer::Pointed;
use super::private_records::{self, FlagReader};
use super::record::Record;
use super::selection::{Mention, PAGE_URL, Selection};
use super::tidy::{RowOf, Tidying};
use super::types::Scalar;
use crate::base::diagnostic::Problems;
use crate::base::memo::{Fingerprint, fingerprint};
use crate::base::source::{Source, Span};
use crate::formats::values::TextColumns;
use crate::formats::{Format, Kind, Node};

#[derive(Default)]
pub struct LoadedRecords {
    pub records: Vec<Record>,
    pub is_list: bool,
    pub has_pages: bool,
    /// Fields that exist although no record may have a value for them.
    pub known_fields: BTreeSet<String>,
    /// The computed fields that have been stored in the records, with their types.
    pub computed: BTreeMap<String, Scalar>,
}

impl LoadedRecords {
    pub fn has_only_pages(&self) -> bool {
        self.has_pages && self.records.iter().all(|record| record.page.is_some())
    }

    /// Without any record, no field can be told from a slip.
    pub fn has(&self, field: &str) -> bool {
        let mut values = self.records.iter().map(|record| &record.value);
        self.records.is_empty()
            || self.known_fields.contains(field)
            || values.any(|value| value.get(field).is_some() || !values_at(value, field).is_empty())
    }

    /// As `has`, but without any record it has no field.
    pub fn surely_has(&self, field: &str) -> bool {
        !self.records.is_empty() && self.has(field)
    }

    /// The paths of the fields, for a hint. They are taken from the first records.
    pub fn paths(&self, pages: &dyn Pages) -> BTreeSet<String> {
        const SAMPLED_RECORDS: usize = 1000;
        let mut paths = self.known_fields.clone();
        for record in self.records.iter().take(SAMPLED_RECORDS) {
            let params = record.page.map(|page| pages.params(page).0.published());
            let value = params.as_ref().unwrap_or(&record.value);
            collect_paths(value, &mut String::new(), &mut paths);
        }
        paths
    }

    /// A record's own field of that name wins.
    fn add_page_urls(&mut self, urls: &RecordUrls) {
        let mut has_pages = matches!(urls, RecordUrls::Pending);
        for record in &mut self.records {
            if let RecordUrls::Known(urls) = urls
                && let Some(url) = record.identity.and_then(|identity| urls.get(&identity))
            {
                has_pages = true;
                if let Some((url, fields)) = url.as_ref().zip(record.value.as_object_mut()) {
                    fields.entry(PAGE_URL).or_insert(url.as_str().into());
                }
            }
        }
        if has_pages {
            self.known_fields.insert(PAGE_URL.into());
        }
    }

    fn add_pages(
        &mut self,
        numbers: &[usize],
        mentions: &[Mention],
        reader: &RowReader,
        pages: &dyn Pages,
    ) {
        self.is_list = true;
        self.has_pages = true;
        self.known_fields
            .extend(own_page_fields().map(String::from));
        let names = page_fields(mentions);
        let record = |&page: &usize| {
            let (params, source) = pages.params(page);
            let params = reader.tidying.apply(params);
            let mut value = page_value(page, &params, &names, pages);
            for conversion in &reader.conversions {
                conversion.apply(&params, source, &mut value, reader.problems);
            }
            Record {
                value,
                span: Span::new(source, 0..0),
                page: Some(page),
                identity: None,
                flag: None,
                doubts: Vec::new(),
                places: Vec::new(),
            }
        };
        self.records.par_extend(numbers.par_iter().map(record));
    }

    fn add_data(
        &mut self,
        pointed: &Pointed,
        source: &Arc<Source>,
        reader: &RowReader,
        catalogue: &Catalogue,
    ) {
        let (node, selection) = (pointed.node, reader.selection);
        let listed = list_rows(node, pointed.name, selection.wants_list(node));
        self.is_list |= listed.is_some() || pointed.is_one_of_many;
        let list_name = pointed.name.filter(|_| matches!(node.kind, Kind::List(_)));
        let group = list_name.or(pointed.group).filter(|_| reader.wants_group);
        let rows = listed.unwrap_or_else(|| vec![Row { node, name: None }]);
        let tidied = Vec::from_iter(rows.iter().map(|row| reader.tidying.apply(row.node)));
        let columns = match node.kind {
            Kind::List(_) => TextColumns::of_records(tidied.iter().map(AsRef::as_ref)),
            _ => TextColumns::default(),
        };
        let is_guessed_at = !catalogue.public.covers(&source.name) && !selection.is_literal();
        let mut flags = is_guessed_at
            .then(|| FlagReader::new(Some(selection), tidied.iter().map(AsRef::as_ref)));
        let needs_identity = !matches!(catalogue.record_urls, RecordUrls::Unused);
        for (row, tidied) in rows.iter().zip(&tidied) {
            self.known_fields.extend(blank_keys(tidied));
            let grouped = group.map(|group| with_group(tidied, group));
            let node = grouped.as_ref().unwrap_or(tidied);
            let mut value = data_value(&Row { node, ..*row }, reader.wants_id, &columns);
            let above = || {
                pointed
                    .parent_flag
                    .map(|(name, value)| format!("`{name}: {value}` above"))
            };
            let flag = flags
                .as_mut()
                .and_then(|flags| flags.in_row(tidied).or_else(above));
            // A draft needn't be finished.
            let of_draft = Problems::default();
            let problems = if flag.is_some() {
                &of_draft
            } else {
                reader.problems
            };
            for conversion in &reader.conversions {
                conversion.apply(node, source, &mut value, problems);
            }
            let span = row.node.span(source);
            let mut items = Vec::new();
            if let Some(flags) = &mut flags {
                flags.prune(&mut value, "", &mut items);
            }
            items.retain(|(path, _)| selection.publishes_part_of(path));
            let news = |(path, flag)| {
                private_records::withheld(format!("an item of `{path}` with {flag}"), &span).into()
            };
            self.records.push(Record {
                doubts: items.into_iter().map(news).collect(),
                value,
                span,
                page: None,
                identity: needs_identity.then(|| identity(row.node, source)),
                flag,
                places: Vec::new(),
            });
        }
    }
}

/// What is settled for all of a selection's rows, before any of them is read.
struct RowReader<'a> {
    selection: &'a Selection<'a>,
    tidying: Tidying,
    conversions: Vec<Conversion<'a>>,
    wants_id: bool,
    wants_group: bool,
    problems: &'a Problems,
}

/// A record as it stands in a data file.
struct Row<'a> {
    node: &'a Node,
    /// Its file's name, or its key in a mapping.
    name: Option<&'a str>,
}

/// The field for the key or the file name that a record's list stands under.
const GROUP: &str = "group";

pub fn records(
    selection: &Selection,
    inputs: &[Input],
    catalogue: &Catalogue,
    problems: &Problems,
) -> LoadedRecords {
    let mut loaded = LoadedRecords {
        is_list: inputs.len() != 1,
        ..LoadedRecords::default()
    };
    let mentions = selection.mentions();
    let names = |field| mentions.iter().any(|mention| mention.field == field);
    let mut rows = Vec::new();
    for input in inputs {
        match input {
            Input::Data(pointed, source) => {
                let format = Format::of_file(&source.name).or(Some(Format::Yaml));
                rows.extend(
                    rows_of(pointed, selection)
                        .iter()
                        .map(|row| (row.node, format)),
                );
            }
            Input::Pages(numbers) => rows.extend(
                numbers
                    .iter()
                    .map(|page| (catalogue.pages.params(*page).0, None)),
            ),
        }
    }
    let has_own_group = |(row, format): &RowOf| format.is_some() && row.entry(GROUP).is_some();
    let tidying = Tidying::new(selection, &mentions, &rows);
    let reader = RowReader {
        selection,
        conversions: declared::conversions(selection, &tidying, &rows),
        tidying,
        wants_id: names("id"),
        wants_group: names(GROUP) && !rows.iter().any(has_own_group),
        problems,
    };
    for input in inputs {
        match input {
            Input::Data(pointed, source) => loaded.add_data(pointed, source, &reader, catalogue),
            Input::Pages(numbers) => loaded.add_pages(numbers, &mentions, &reader, catalogue.pages),
        }
    }
    if names(PAGE_URL) {
        loaded.add_page_urls(catalogue.record_urls);
    }
    loaded
}

fn with_group(row: &Node, group: &str) -> Node {
    let text = |text: &str| Node {
        kind: Kind::Text(text.into()),
        range: row.range.clone(),
    };
    let mut row = row.clone();
    if let Kind::Map(entries) = &mut row.kind {
        entries.push((text(GROUP), text(group)));
    }
    row
}

/// The rows of a list, or else the node as its one row.
fn rows_of<'a>(Pointed { node, name, .. }: &Pointed<'a>, selection: &Selection) -> Vec<Row<'a>> {
    let rows = list_rows(node, *name, selection.wants_list(node));
    rows.unwrap_or_else(|| vec![Row { node, name: None }])
}

fn identity(row: &Node, source: &Source) -> Fingerprint {
    fingerprint(&(&source.name, &row.range, row.published()))
}

/// The rows of a node that is a list of records, or can serve as one.
fn list_rows<'a>(
    node: &'a Node,
    file_name: Option<&'a str>,
    wants_list: bool,
) -> Option<Vec<Row<'a>>> {
    if matches!(node.kind, Kind::List(_) | Kind::Null) {
        let items = node.items().iter().filter(|item| !item.is_null());
        return Some(items.map(|node| Row { node, name: None }).collect());
    }
    if file_name.is_some() {
        return Some(vec![Row {
            node,
            name: file_name,
        }]);
    }
    // Records written as `name: {...}` serve as a list where one is needed.
    let entries = node.entries();
    let is_record = |(_, item): &(Node, Node)| matches!(item.kind, Kind::Map(_));
    if wants_list && !entries.is_empty() && entries.iter().all(is_record) {
        let rows = entries.iter().map(|(name, node)| Row {
            node,
            name: name.text(),
        });
        return Some(rows.collect());
    }
    None
}

fn blank_keys(node: &Node) -> impl Iterator<Item = String> {
    let blank = node.entries().iter().filter(|(_, value)| value.is_null());
    blank.filter_map(|(key, _)| key.text().map(String::from))
}

/// A row's name is its `id`, if the selection asks for one that it lacks.
fn data_value(row: &Row, wants_id: bool, columns: &TextColumns) -> Value {
    let mut value = columns.published(row.node);
    if wants_id
        && let Some(name) = row.name
        && let Some(fields) = value.as_object_mut()
        && !fields.contains_key("id")
    {
        fields.shift_insert(0, "id".into(), name.into());
    }
    value
}

fn page_value(page: usize, params: &Node, names: &IndexSet<&str>, pages: &dyn Pages) -> Value {
    let mut fields = Map::with_capacity(names.len());
    for &name in names {
        let value = if is_own_page_field(name) {
            pages.own_field(page, name)
        } else {
            params.get(name).map(Node::published)
        };
        if let Some(value) = value {
            fields.insert(name.to_owned(), value);
        }
    }
    fields.into()
}
