//! Nodes as JSON values.
//!
//! YAML and CSV don't say whether `123` is a number or a code, but its neighbours can: beside
//! `007`, it is the text `"123"`. So nodes that belong together are converted together.

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::node::{Kind, Node};

/// The fields, at any depth, that are text in every one of some records.
#[derive(Default)]
pub struct TextColumns {
    is_text: bool,
    fields: FxHashMap<String, TextColumns>,
}

#[derive(Clone, Copy, PartialEq)]
enum Nulls {
    Keep,
    Drop,
}

impl TextColumns {
    pub fn of<'a>(records: impl IntoIterator<Item = &'a Node>) -> Self {
        let mut columns = Self::default();
        for record in records {
            columns.note(record);
        }
        columns
    }

    fn note(&mut self, node: &Node) {
        if let Kind::List(items) = &node.kind {
            for item in items {
                self.note(item);
            }
        }
        for (key, value) in node.entries() {
            match value.kind {
                Kind::ColumnText(_) => self.field_mut(key).is_text = true,
                Kind::List(_) | Kind::Map(_) => self.field_mut(key).note(value),
                _ => {}
            }
        }
    }

    fn field_mut(&mut self, key: &Node) -> &mut Self {
        let name = key.text().unwrap_or_default();
        self.fields.entry(name.to_owned()).or_default()
    }

    /// One of the records, without its nulls.
    pub fn published(&self, record: &Node) -> Value {
        self.convert(record, Nulls::Drop)
    }

    /// One field of one of the records, without its nulls.
    pub fn published_field(&self, record: &Node, name: &str) -> Option<Value> {
        Some(self.convert_field(name, record.get(name)?, Nulls::Drop))
    }

    fn convert(&self, node: &Node, nulls: Nulls) -> Value {
        let is_kept = |node: &Node| nulls == Nulls::Keep || !node.is_null();
        match &node.kind {
            Kind::Null => Value::Null,
            Kind::Bool(truth) => (*truth).into(),
            Kind::Number(number, _) => number.clone().into(),
            Kind::Text(text) | Kind::ColumnText(text) => (**text).into(),
            Kind::List(items) => {
                let kept = items.iter().filter(|item| is_kept(item));
                kept.map(|item| self.convert(item, nulls)).collect()
            }
            Kind::Map(entries) => {
                let mut fields = Map::with_capacity(entries.len());
                for (key, value) in entries.iter().filter(|(_, value)| is_kept(value)) {
                    let name = key.text().unwrap_or_default();
                    fields.insert(name.to_owned(), self.convert_field(name, value, nulls));
                }
                fields.into()
            }
        }
    }

    fn convert_field(&self, name: &str, value: &Node, nulls: Nulls) -> Value {
        let Some(column) = self.fields.get(name) else {
            return Self::default().convert(value, nulls);
        };
        match value.text() {
            Some(typed) if column.is_text => typed.into(),
            _ => column.convert(value, nulls),
        }
    }
}

impl Node {
    /// The value for templates, nulls included.
    pub fn to_json(&self) -> Value {
        TextColumns::of([self]).convert(self, Nulls::Keep)
    }

    /// The value for answers, which leave nulls out.
    pub fn published(&self) -> Value {
        TextColumns::of([self]).published(self)
    }
}
