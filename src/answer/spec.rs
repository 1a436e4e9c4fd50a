//! The format of a tool's files, which the build writes and both runtimes read.
//!
//! A tool's *root* is `tools/<name>` below `agent/`. `<root>.json` is its first answer, and
//! `<root>/spec.json` says how to find the others. What a query needs lies in `<root>/index/<stamp>/`,
//! where the stamp is a hash of the content: files of two builds never share a path.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::text::file_name;

/// Of the manifest and of every spec.
pub const FORMAT: u64 = 1;
/// Room for the keys and numbers around a list's items.
pub const ENVELOPE_CHARS: usize = 100;

#[derive(Default, Serialize, Deserialize)]
pub struct Spec {
    pub format: u64,
    pub input: InputSchema,
    /// The one page that declares this tool. Its id is harmless as `page_id`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only_page: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub list: Option<List>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keys: Option<Keys>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct InputSchema {
    #[serde(rename = "type")]
    object: ObjectType,
    pub properties: indexmap::IndexMap<String, Property>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<String>,
    #[serde(rename = "additionalProperties")]
    additional_properties: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ObjectType {
    #[default]
    Object,
}

impl InputSchema {
    pub fn with(mut self, name: &str, property: Property) -> Self {
        self.properties.insert(name.to_owned(), property);
        self
    }

    pub fn requiring(name: &str, property: Property) -> Self {
        Self { required: vec![name.to_owned()], ..Self::default() }.with(name, property)
    }

    pub fn sorted(&self) -> BTreeMap<&str, &Property> {
        self.properties.iter().map(|(name, property)| (name.as_str(), property)).collect()
    }

    pub fn requires(&self, name: &str) -> bool {
        self.required.iter().any(|required| required == name)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Type {
    #[default]
    String,
    Integer,
    Number,
    Boolean,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Property {
    #[serde(rename = "type")]
    pub kind: Type,
    pub description: String,
    #[serde(rename = "enum", skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    /// Only ever `date`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub minimum: Option<u32>,
    #[serde(rename = "maxLength", skip_serializing_if = "Option::is_none")]
    pub max_length: Option<usize>,
}

impl Property {
    pub fn new(kind: Type, description: impl Into<String>) -> Self {
        Self { kind, description: description.into(), ..Self::default() }
    }

    pub fn counting(description: &str) -> Self {
        Self { minimum: Some(1), ..Self::new(Type::Integer, description) }
    }
}

#[derive(Serialize, Deserialize)]
pub struct List {
    /// How many pages stand as files.
    pub pages: u64,
    pub total: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub index: Option<Index>,
}

/// The files of a query tool. Records are numbered in their sorted order.
///
/// - `terms-<n>.json`: `{stem: [weight, form, weight, postings, form, ...]}`, for the stems that hash to `n`.
///   Postings are packed triples: a gap between records, an impact, and the term's places in that record.
/// - `filter-<n>.json`: `[[value, packed gaps], ...]` for the nth filter.
/// - `records-<n>.json`: `[[item, passages], ...]`.
/// - `sizes.json`: `[packed sizes]`, read only when a full page might not fit.
#[derive(Serialize, Deserialize)]
pub struct Index {
    pub stamp: String,
    pub page_size: usize,
    /// `max_answer_chars`.
    pub budget: usize,
    /// The size of the largest item.
    pub largest: usize,
    /// What an excerpt adds to an item, at most.
    pub excerpt: usize,
    pub shards: u32,
    /// Records in each file.
    pub chunk: u32,
    pub filters: Vec<Filter>,
}

#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Filter {
    pub name: String,
    pub op: Op,
    pub dates: bool,
}

/// How a field is compared.
#[derive(Clone, Copy, Default, PartialEq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Op {
    /// Equal, ignoring case. On a list, any element.
    #[default]
    Eq,
    /// At least this number or date.
    Gte,
    /// At most this number or date.
    Lte,
    /// Has this text.
    Contains,
    /// Lacks this text.
    Excludes,
}

/// A lookup. Its keys stand in `keys-<n>.json`, sorted by the file name of their caseless form.
#[derive(Serialize, Deserialize)]
pub struct Keys {
    /// The argument.
    pub name: String,
    pub stamp: String,
    /// Where each file of keys after the first begins.
    pub blocks: Vec<String>,
    /// Each key's answer is the root of another tool, with its own spec and arguments.
    pub nested: bool,
    /// Set where keys are page ids, so that paths and URLs find them too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base_url: Option<String>,
}

pub fn tool_root(name: &str) -> String {
    format!("tools/{name}")
}

pub fn key_root(root: &str, key: &str) -> String {
    format!("{root}/key/{}", file_name(key))
}

pub fn spec_file(root: &str) -> String {
    format!("{root}/spec.json")
}

pub fn page_file(root: &str, page: u64) -> String {
    if page > 1 { format!("{root}/page/{page}.json") } else { format!("{root}.json") }
}

pub fn part_file(key_root: &str, part: u64) -> String {
    if part > 1 { format!("{key_root}.{part}.json") } else { format!("{key_root}.json") }
}

pub fn index_file(root: &str, stamp: &str, name: impl std::fmt::Display) -> String {
    format!("{root}/index/{stamp}/{name}.json")
}

/// Writes a number as characters that JSON needn't escape: 93 to 124 are its low digits in base 32, and 35 to 90 end it.
pub fn pack(mut number: u32, out: &mut String) {
    while number >= 56 {
        out.push((93 + (number % 32) as u8).into());
        number /= 32;
    }
    out.push((35 + number as u8).into());
}

/// `None` for text that `pack` didn't write.
pub fn unpack(text: &str) -> Option<Vec<u32>> {
    let (mut numbers, mut value, mut unit) = (Vec::with_capacity(text.len()), 0u32, 1u32);
    for byte in text.bytes() {
        match byte {
            93..=124 => {
                (value, unit) = (value.checked_add(u32::from(byte - 93).checked_mul(unit)?)?, unit.checked_mul(32)?)
            }
            35..=90 => {
                numbers.push(value.checked_add(u32::from(byte - 35).checked_mul(unit)?)?);
                (value, unit) = (0, 1);
            }
            _ => return None,
        }
    }
    (unit == 1).then_some(numbers)
}

/// A record's sentences are numbered, modulo this. A posting lists up to three such *places* as the digits, each one
/// higher, of a number in base `PLACES + 1`. A term with more has 0, which stands for everywhere.
pub const PLACES: u32 = 30;

/// The places of a posting, as bits.
pub fn place_bits(places: u32) -> u32 {
    let digits = std::iter::successors(Some(places), |rest| Some(rest / (PLACES + 1))).take_while(|rest| *rest > 0);
    if places == 0 { u32::MAX } else { digits.fold(0, |bits, rest| bits | 1 << (rest % (PLACES + 1))) }
}

/// Where the page that starts at `start` ends: at the page size, or before the item that wouldn't fit.
pub fn page_end(sizes: &[usize], start: usize, page_size: usize, room: usize) -> usize {
    let mut used = 0usize;
    let fitting = sizes[start..].iter().take(page_size).take_while(|size| {
        used = used.saturating_add(**size);
        used <= room
    });
    (start + fitting.count().max(1)).min(sizes.len())
}
