//! What an author asks for: which records, with which fields, in which order.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::declaration::Declaration;
use super::fields::covers;
use super::types::Scalar;
use crate::base::diagnostic::Diagnostic;
use crate::formats::Node;

pub struct Selection<'a> {
    /// `where` and `value` are read from its node, which knows how each value was typed.
    pub declaration: &'a Declaration,
    pub from: &'a [String],
    pub types: &'a IndexMap<String, FieldType>,
    /// `None` publishes all the fields of data, and the default ones of pages.
    pub fields: Option<&'a [String]>,
    pub sort: &'a [String],
    /// The fields that the caller goes on to read from the table.
    pub used: Vec<Mention<'a>>,
    /// The key for whose sake the caller needs a list of records, if it needs one.
    pub list_key: Option<&'a str>,
}

/// A field that a declaration names.
#[derive(Clone)]
pub struct Mention<'a> {
    pub field: &'a str,
    pub purpose: Purpose,
    /// The keys that lead to it in the declaration.
    pub path: Vec<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Publish,
    /// To choose or convert records, which reveals nothing of the field.
    Choose,
    /// To sort, filter or look up by, which reveals it.
    Read,
    /// As `Read`, but a page's `text` can be searched without being in the table.
    Search,
}

impl<'a> Mention<'a> {
    /// A field that stands directly under a key, or in its list.
    pub fn under(key: &'a str, field: &'a str, purpose: Purpose) -> Self {
        Self {
            field,
            purpose,
            path: vec![key, field],
        }
    }

    pub fn is_search_of_page_text(&self) -> bool {
        self.purpose == Purpose::Search && self.field == "text"
    }
}

impl<'a> Selection<'a> {
    /// Each field of `where`, with what it must be.
    pub fn conditions(&self) -> impl Iterator<Item = (&'a str, &'a Node)> {
        let entries = self
            .declaration
            .node
            .get("where")
            .map_or(&[][..], Node::entries);
        entries
            .iter()
            .map(|(field, wanted)| (field.text().unwrap_or_default(), wanted))
    }

    /// Whether `fields` publishes any of what is at a path.
    pub fn publishes_part_of(&self, path: &str) -> bool {
        let overlaps = |field: &String| covers(field, path) || covers(path, field);
        self.fields.is_none_or(|fields| fields.iter().any(overlaps))
    }

    pub fn not_a_list(&self, key: &str) -> Diagnostic {
        let error = self.declaration.error(
            &[key],
            format_args!("has `{key}`, but its data isn't a list of records"),
        );
        error.hint("point `from` at a list, as in `data/file#/items`, or remove that key")
    }

    /// Every field that the selection or its caller names.
    pub fn mentions(&self) -> Vec<Mention<'a>> {
        let mut mentions = Vec::new();
        for field in self.fields.unwrap_or_default() {
            mentions.push(Mention::under("fields", field, Purpose::Publish));
        }
        for written in self.sort {
            mentions.push(Mention {
                field: SortKey::parse(written).field,
                purpose: Purpose::Read,
                path: vec!["sort", written],
            });
        }
        for (field, _) in self.conditions() {
            mentions.push(Mention::under("where", field, Purpose::Choose));
        }
        for field in self.types.keys() {
            mentions.push(Mention::under("types", field, Purpose::Choose));
        }
        mentions.extend_from_slice(&self.used);
        mentions
    }
}

pub struct SortKey<'a> {
    pub field: &'a str,
    pub is_descending: bool,
}

impl<'a> SortKey<'a> {
    /// `price` or `-price`.
    pub fn parse(written: &'a str) -> Self {
        match written.strip_prefix('-') {
            Some(field) => Self {
                field,
                is_descending: true,
            },
            None => Self {
                field: written,
                is_descending: false,
            },
        }
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FieldType {
    #[serde(alias = "text")]
    String,
    Integer,
    Number,
    Boolean,
    Date,
    List,
}

impl FieldType {
    /// `None` for a list, which leaves the type of its elements open.
    pub fn scalar(self) -> Option<Scalar> {
        match self {
            Self::String => Some(Scalar::Text),
            Self::Integer => Some(Scalar::Integer),
            Self::Number => Some(Scalar::Number),
            Self::Boolean => Some(Scalar::Boolean),
            Self::Date => Some(Scalar::Date),
            Self::List => None,
        }
    }
}
