//! Reads a selection's inputs as records, before `where` and `fields` narrow them.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexSet;

use super::declared;
use super::inputs::{DEFAULT_PAGE_FIELDS, Input, OTHER_PAGE_FIELDS, Pages};
use super::selection::Selection;
use super::table::Record;
use crate::base::diagnostic::Problems;
use crate::base::source::{Source, Span};
use crate::formats::{Kind, Node};

#[derive(Default)]
pub struct LoadedRecords {
    pub records: Vec<Record>,
    pub is_list: bool,
    pub has_pages: bool,
    /// Fields that exist although no record may have a value for them.
    pub known_fields: BTreeSet<String>,
}

/// A record as it stands in a data file.
struct Row<'a> {
    node: &'a Node,
    source: &'a Arc<Source>,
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
    let wants_id = selection
        .mentions()
        .iter()
        .any(|mention| mention.field == "id");
    for input in inputs {
        match *input {
            Input::Pages(ref numbers) => loaded.add_pages(selection, numbers, pages, problems),
            Input::Data {
                node,
                source,
                file_name,
            } => {
                let rows = list_rows(node, source, file_name, selection.list_key.is_some());
                loaded.is_list |= rows.is_some();
                for row in rows.unwrap_or_else(|| {
                    vec![Row {
                        node,
                        source,
                        name: None,
                    }]
                }) {
                    loaded.add_row(selection, &row, wants_id, problems);
                }
            }
        }
    }
    loaded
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
        return Some(
            items
                .map(|node| Row {
                    node,
                    source,
                    name: None,
                })
                .collect(),
        );
    }
    if file_name.is_some() {
        return Some(vec![Row {
            node,
            source,
            name: file_name,
        }]);
    }
    // Records written as `name: {...}` serve as a list where one is needed.
    let entries = node.entries();
    let has_only_records = entries
        .iter()
        .all(|(_, item)| matches!(item.kind, Kind::Map(_)));
    if wants_list && !entries.is_empty() && has_only_records {
        return Some(
            entries
                .iter()
                .map(|(name, node)| Row {
                    node,
                    source,
                    name: name.text(),
                })
                .collect(),
        );
    }
    None
}

impl LoadedRecords {
    /// A row's name is its `id`, if the selection asks for one that it lacks.
    fn add_row(&mut self, selection: &Selection, row: &Row, wants_id: bool, problems: &Problems) {
        let mut value = row.node.published();
        if wants_id
            && let Some(name) = row.name
            && let Some(fields) = value.as_object_mut()
            && !fields.contains_key("id")
        {
            fields.shift_insert(0, "id".into(), name.into());
        }
        let blank_keys = row
            .node
            .entries()
            .iter()
            .filter(|(_, value)| value.is_null());
        self.known_fields
            .extend(blank_keys.filter_map(|(key, _)| key.text().map(String::from)));
        declared::apply(selection, row.node, row.source, &mut value, problems);
        self.records.push(Record {
            value,
            span: row.node.span(row.source),
            page: None,
        });
    }

    fn add_pages(
        &mut self,
        selection: &Selection,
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

        let mut names = IndexSet::from(DEFAULT_PAGE_FIELDS);
        for mention in selection.mentions() {
            if !mention.is_search_of_page_text() {
                // `a.b` may be a key of its own, or lie within `a`.
                names.insert(mention.field);
                names.extend(mention.field.split('.').next());
            }
        }
        let names: Vec<&str> = names.into_iter().collect();
        for &number in numbers {
            let front = pages.front_matter(number);
            let mut value = pages.fields(number, &names).into();
            declared::apply(selection, &front.root, &front.source, &mut value, problems);
            self.records.push(Record {
                value,
                span: Span::new(&front.source, 0..0),
                page: Some(number),
            });
        }
    }
}
