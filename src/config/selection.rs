//! The keys that choose records, as authors write them in tools and in `toolpress.yaml`.

use std::borrow::Cow;
use std::fmt;

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use crate::formats::typed::OneOrMany;

pub type Missing = IndexMap<String, Vec<String>>;

/// Records of data for templates.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Selection", extend("required" = ["from"]))]
pub struct SelectionKeys {
    /// `data/<path>`, `data/<path>#/json/pointer`, or a list of these.
    #[schemars(with = "OneOrMany")]
    pub from: Vec<String>,
    /// Fields to add from other files, by name.
    pub join: IndexMap<String, JoinKeys>,
    /// Which records to keep, like `{status: active, year: {gte: 2020}}`.
    #[serde(rename = "where")]
    pub conditions: Map<String, Value>,
    /// The types of fields, where inference isn't enough.
    pub types: IndexMap<String, FieldType>,
    /// Values that mean "none", by field, like `{rating: 0}`.
    #[schemars(with = "Map<String, Value>")]
    pub missing: Missing,
    /// Which fields to keep.
    #[schemars(with = "Option<FieldList>")]
    pub fields: Option<Vec<FieldEntry>>,
    /// The order. `-price` is descending.
    #[schemars(with = "OneOrMany")]
    pub sort: Vec<String>,
}

/// A page for each record of data.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "PagesFrom", extend("required" = ["from", "title"]))]
pub struct PagesFromKeys {
    /// `data/<path>`, `data/<path>#/json/pointer`, or a list of these.
    #[schemars(with = "OneOrMany")]
    pub from: Vec<String>,
    /// The fields that make the title, joined by spaces.
    #[schemars(with = "OneOrMany")]
    pub title: Vec<String>,
    /// Fields to add from other files, by name.
    pub join: IndexMap<String, JoinKeys>,
    /// The fields that make the last part of the URL. Default: the title.
    #[schemars(with = "OneOrMany")]
    pub slug: Vec<String>,
    /// Which records get a page, like `{status: active}`.
    #[serde(rename = "where")]
    pub conditions: Map<String, Value>,
    /// The fields that make the text, which is Markdown.
    #[schemars(with = "OneOrMany")]
    pub body: Vec<String>,
    /// The field that sums the page up.
    pub description: Option<String>,
    /// The field that dates the page.
    pub date: Option<String>,
    /// The fields whose values are the page's tags.
    #[schemars(with = "OneOrMany")]
    pub tags: Vec<String>,
    /// The types of fields, where inference isn't enough.
    pub types: IndexMap<String, FieldType>,
    /// Values that mean "none", by field, like `{rating: 0}`.
    #[schemars(with = "Map<String, Value>")]
    pub missing: Missing,
    /// The fields that the page shows, as `page.params`. Default: none.
    #[schemars(with = "Option<FieldList>")]
    pub fields: Option<Vec<FieldEntry>>,
    /// The template of each page. Default: `page.html`.
    pub template: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Join")]
pub struct JoinKeys {
    /// The other records.
    #[schemars(with = "OneOrMany")]
    pub from: Vec<String>,
    /// This record's field. A list of ids gives a list of records.
    pub by: String,
    /// The other record's field.
    #[serde(rename = "match", default = "id_field")]
    pub matched: String,
    /// Whether several records may match, which gives a list.
    #[serde(default)]
    pub many: bool,
    /// Which of the other records may be joined.
    #[serde(rename = "where", default)]
    #[expect(dead_code, reason = "it is read from its node")]
    conditions: Map<String, Value>,
}

fn id_field() -> String {
    "id".into()
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FieldType {
    #[serde(alias = "text")]
    String,
    Integer,
    Number,
    NumberComma,
    Boolean,
    Date,
    DateDmy,
    DateMdy,
    Datetime,
    Time,
    Duration,
    Weekday,
    Html,
    List,
}

/// One of `fields`: `path`, `{name: path}`, or `{name: [path, path]}`.
#[derive(Clone)]
pub struct FieldEntry {
    pub name: String,
    pub path: String,
    /// The fields that it is combined from, if any. Its path is then its name.
    pub parts: Vec<String>,
}

impl FieldEntry {
    pub fn plain(path: &str) -> Self {
        Self {
            name: path.to_owned(),
            path: path.to_owned(),
            parts: Vec::new(),
        }
    }

    /// The fields of the source that it publishes.
    pub fn sources(&self) -> &[String] {
        if self.parts.is_empty() {
            std::slice::from_ref(&self.path)
        } else {
            &self.parts
        }
    }

    pub fn is_renamed(&self) -> bool {
        self.name != self.path
    }
}

impl<'de> Deserialize<'de> for FieldEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(FieldEntryVisitor)
    }
}

struct FieldEntryVisitor;

impl<'de> Visitor<'de> for FieldEntryVisitor {
    type Value = FieldEntry;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a field, or `{new_name: field}`")
    }

    fn visit_str<E>(self, path: &str) -> Result<FieldEntry, E> {
        Ok(FieldEntry::plain(path))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<FieldEntry, A::Error> {
        let first = map.next_entry::<String, Vec<String>>()?;
        match (first, map.next_key::<String>()?) {
            (Some((name, mut paths)), None) if paths.len() == 1 => Ok(FieldEntry {
                path: paths.remove(0),
                ..FieldEntry::plain(&name)
            }),
            (Some((name, parts)), None) if !parts.is_empty() => Ok(FieldEntry {
                parts,
                ..FieldEntry::plain(&name)
            }),
            _ => Err(de::Error::custom(
                "each entry of `fields` names one field, as in `[{a: x}, {b: y}]`",
            )),
        }
    }
}

/// For JSON Schemas: the value of `fields`.
pub struct FieldList;

impl JsonSchema for FieldList {
    fn schema_name() -> Cow<'static, str> {
        "Fields".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let entry = json_schema!({
            "type": ["string", "object"],
            "additionalProperties": { "type": ["string", "array"], "items": { "type": "string" } },
            "minProperties": 1,
            "maxProperties": 1,
        });
        json_schema!({ "anyOf": [entry, { "type": "array", "items": entry }] })
    }
}
