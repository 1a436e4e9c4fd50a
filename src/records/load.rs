//! Reads a selection's inputs as records, before `where` and `fields` narrow them.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use serde_json::{Map, Value};

use super::declared;
use super::inputs::{DEFAULT_PAGE_FIELDS, Input, OTHER_PAGE_FIELDS, Pages};
use super::record::Record;
use super::selection::{Mention, Selection};
use crate::base::diagnostic::Problems;
use crate::base::source::Span;
use crate::formats::values::TextColumns;
use crate::formats::{Kind, Node};

#[derive(Default)]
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

    fn add_pages(
        &mut self,
        selection: &Selection,
        mentions: &[Mention],
        numbers: &[usize],
        pages: &dyn Pages,
        problems: &Problems,
    ) {
        self.is_list = true;
        self.has_pages = true;
        self.known_fields
            .extend(DEFAULT_PAGE_FIELDS.map(String::from));
        self.known_fields
            .extend(OTHER_PAGE_FIELDS.map(String::from));
        let names = page_fields(mentions);
        for &page in numbers {
            let front = pages.front_matter(page);
            let mut value = page_value(page, &names, pages);
            declared::apply(selection, &front.root, &front.source, &mut value, problems);
            self.records.push(Record {
                value,
                span: Span::new(&front.source, 0..0),
                page: Some(page),
            });
        }
    }
}

/// A record as it stands in a data file.
struct Row<'a> {
    node: &'a Node,
    /// Its file's name, or its key in a mapping.
    name: Option<&'a str>,
}

pub fn records(
    selection: &Selection,
    inputs: &[Input],
    pages: &dyn Pages,
    problems: &Problems,
) -> LoadedRecords {
    let mut loaded = LoadedRecords {
        is_list: inputs.len() != 1,
        ..LoadedRecords::default()
    };
    let mentions = selection.mentions();
    let wants_id = mentions.iter().any(|mention| mention.field == "id");
    for input in inputs {
        match *input {
            Input::Pages(ref numbers) => {
                loaded.add_pages(selection, &mentions, numbers, pages, problems)
            }
            Input::Data {
                node,
                source,
                file_name,
            } => {
                let rows = list_rows(node, file_name, selection.list_key.is_some());
                loaded.is_list |= rows.is_some();
                let columns = TextColumns::of(node);
                for row in rows.unwrap_or_else(|| vec![Row { node, name: None }]) {
                    loaded.known_fields.extend(blank_keys(row.node));
                    let mut value = data_value(&row, wants_id, &columns);
                    declared::apply(selection, row.node, source, &mut value, problems);
                    loaded.records.push(Record {
                        value,
                        span: row.node.span(source),
                        page: None,
                    });
                }
            }
        }
    }
    loaded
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

fn page_value(page: usize, names: &IndexSet<&str>, pages: &dyn Pages) -> Value {
    let mut fields = Map::with_capacity(names.len());
    for &name in names {
        let value = if DEFAULT_PAGE_FIELDS.contains(&name) || OTHER_PAGE_FIELDS.contains(&name) {
            pages.own_field(page, name)
        } else {
            pages.front_matter(page).root.get(name).map(Node::published)
        };
        if let Some(value) = value {
            fields.insert(name.to_owned(), value);
        }
    }
    fields.into()
}
