//! Reads a selection's inputs as records, before `where` and `fields` narrow them.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexSet;
use serde_json::{Map, Value};

use super::declared;
use super::inputs::{DEFAULT_PAGE_FIELDS, Input, OTHER_PAGE_FIELDS, Pages};
use super::record::Record;
use super::selection::{Mention, Selection};
use crate::base::diagnostic::Problems;
use crate::base::source::{Source, Span};
use crate::formats::values::TextColumns;
use crate::formats::{Kind, Node};

pub struct LoadedRecords {
    pub records: Vec<Record>,
    pub is_list: bool,
    pub has_pages: bool,
    /// Fields that exist although no record may have a value for them.
    pub known_fields: BTreeSet<String>,
}

impl LoadedRecords {
    pub fn has_only_pages(&self) -> bool {
        self.has_pages && self.records.iter().all(|record| record.page.is_some())
    }
}

/// A record as it stands in a data file, or a page's front matter.
struct Row<'a> {
    node: &'a Node,
    source: &'a Arc<Source>,
    /// Its file's name, or its key in a mapping.
    name: Option<&'a str>,
    page: Option<usize>,
}

impl<'a> Row<'a> {
    fn new(node: &'a Node, source: &'a Arc<Source>, name: Option<&'a str>) -> Self {
        Self {
            node,
            source,
            name,
            page: None,
        }
    }

    fn of_page(page: usize, pages: &'a dyn Pages) -> Self {
        let front = pages.front_matter(page);
        Self {
            page: Some(page),
            ..Self::new(&front.root, &front.source, None)
        }
    }
}

pub fn records(
    selection: &Selection,
    inputs: &[Input],
    pages: &dyn Pages,
    problems: &Problems,
) -> LoadedRecords {
    let (rows, is_list) = rows(inputs, pages, selection.list_key.is_some());
    let has_pages = inputs.iter().any(|input| matches!(input, Input::Pages(_)));
    let mut known_fields = BTreeSet::new();
    if has_pages {
        known_fields.extend(DEFAULT_PAGE_FIELDS.map(String::from));
        known_fields.extend(OTHER_PAGE_FIELDS.map(String::from));
    }

    let mentions = selection.mentions();
    let wants_id = mentions.iter().any(|mention| mention.field == "id");
    let page_fields = page_fields(&mentions);
    let columns = TextColumns::of(rows.iter().map(|row| row.node));
    let mut records = Vec::with_capacity(rows.len());
    for row in &rows {
        let (mut value, span) = match row.page {
            Some(page) => (
                page_value(page, &page_fields, pages, &columns),
                Span::new(row.source, 0..0),
            ),
            None => {
                known_fields.extend(blank_keys(row.node));
                (
                    data_value(row, wants_id, &columns),
                    row.node.span(row.source),
                )
            }
        };
        declared::apply(selection, row.node, row.source, &mut value, problems);
        records.push(Record {
            value,
            span,
            page: row.page,
        });
    }
    LoadedRecords {
        records,
        is_list,
        has_pages,
        known_fields,
    }
}

/// The rows of all inputs, and whether they are a list rather than one value.
fn rows<'a>(inputs: &[Input<'a>], pages: &'a dyn Pages, wants_list: bool) -> (Vec<Row<'a>>, bool) {
    let mut rows = Vec::new();
    let mut is_list = inputs.len() != 1;
    for input in inputs {
        match *input {
            Input::Pages(ref numbers) => {
                is_list = true;
                rows.extend(numbers.iter().map(|page| Row::of_page(*page, pages)));
            }
            Input::Data {
                node,
                source,
                file_name,
            } => {
                let listed = list_rows(node, source, file_name, wants_list);
                is_list |= listed.is_some();
                rows.extend(listed.unwrap_or_else(|| vec![Row::new(node, source, None)]));
            }
        }
    }
    (rows, is_list)
}

/// The rows of a node that is a list of records, or can serve as one.
fn list_rows<'a>(
    node: &'a Node,
    source: &'a Arc<Source>,
    file_name: Option<&'a str>,
    wants_list: bool,
) -> Option<Vec<Row<'a>>> {
    if matches!(node.kind, Kind::List(_) | Kind::Null) {
        let items = node.items().iter().filter(|item| !item.is_null());
        return Some(items.map(|item| Row::new(item, source, None)).collect());
    }
    if file_name.is_some() {
        return Some(vec![Row::new(node, source, file_name)]);
    }
    // Records written as `name: {...}` serve as a list where one is needed.
    let entries = node.entries();
    let is_record = |(_, item): &(Node, Node)| matches!(item.kind, Kind::Map(_));
    if wants_list && !entries.is_empty() && entries.iter().all(is_record) {
        let rows = entries
            .iter()
            .map(|(name, item)| Row::new(item, source, name.text()));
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

/// The top-level fields to read from each page.
fn page_fields<'a>(mentions: &[Mention<'a>]) -> IndexSet<&'a str> {
    let mut names = IndexSet::from(DEFAULT_PAGE_FIELDS);
    for mention in mentions {
        if !mention.is_search_of_page_text() {
            // `a.b` may be a key of its own, or lie within `a`.
            names.insert(mention.field);
            names.extend(mention.field.split('.').next());
        }
    }
    names
}

fn page_value(
    page: usize,
    names: &IndexSet<&str>,
    pages: &dyn Pages,
    columns: &TextColumns,
) -> Value {
    let mut fields = Map::with_capacity(names.len());
    for &name in names {
        let value = if DEFAULT_PAGE_FIELDS.contains(&name) || OTHER_PAGE_FIELDS.contains(&name) {
            pages.own_field(page, name)
        } else {
            columns.published_field(&pages.front_matter(page).root, name)
        };
        if let Some(value) = value {
            fields.insert(name.to_owned(), value);
        }
    }
    fields.into()
}
