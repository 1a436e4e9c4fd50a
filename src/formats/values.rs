//! Nodes as JSON values.
//!
//! YAML and CSV don't say whether `123` is a number or a code, but the other records of its list
//! can: beside `007`, it is the text `"123"`. This happens as a list becomes values, not as it is
//! parsed, since a list of tool definitions is no table.

use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use super::node::{Kind, Node};

/// The fields that are text in every record of one list.
#[derive(Default)]
pub struct TextColumns<'a>(FxHashSet<&'a str>);

#[derive(Clone, Copy, PartialEq)]
enum Nulls {
    Keep,
    Drop,
}

impl<'a> TextColumns<'a> {
    pub fn of_records(records: impl Iterator<Item = &'a Node>) -> Self {
        let cells = records.flat_map(Node::entries);
        let texts = cells.filter(|(_, cell)| matches!(cell.kind, Kind::ColumnText(_)));
        Self(texts.filter_map(|(key, _)| key.text()).collect())
    }

    /// One record of the list, without its nulls.
    pub fn published(&self, record: &Node) -> Value {
        self.convert(record, Nulls::Drop)
    }

    fn convert(&self, node: &Node, nulls: Nulls) -> Value {
        let is_kept = |node: &Node| nulls == Nulls::Keep || !node.is_null();
        match &node.kind {
            Kind::Null => Value::Null,
            Kind::Bool(truth, _) => (*truth).into(),
            Kind::Number(number, _) => number.clone().into(),
            Kind::Text(text) | Kind::ColumnText(text) => (**text).into(),
            Kind::List(items) => {
                let columns = TextColumns::of_records(items.iter());
                let kept = items.iter().filter(|item| is_kept(item));
                kept.map(|item| columns.convert(item, nulls)).collect()
            }
            Kind::Map(entries) => {
                let mut fields = Map::with_capacity(entries.len());
                for (key, cell) in entries.iter().filter(|(_, cell)| is_kept(cell)) {
                    let name = key.text().unwrap_or_default();
                    let value = match cell.text() {
                        Some(typed) if self.0.contains(name) => typed.into(),
                        _ => TextColumns::default().convert(cell, nulls),
                    };
                    fields.insert(name.to_owned(), value);
                }
                fields.into()
            }
        }
    }
}

impl Node {
    /// The value for templates, nulls included.
    pub fn to_json(&self) -> Value {
        TextColumns::default().convert(self, Nulls::Keep)
    }

    /// The value for answers, which leave nulls out.
    pub fn published(&self) -> Value {
        TextColumns::default().published(self)
    }
}
