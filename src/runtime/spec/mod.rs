//! The format of a tool's files, which the build writes and both runtimes read.

mod input;
mod paths;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::input::{InputSchema, Property, Type};
pub use self::paths::{
    all_root, counts_root, filter_folder, index_file, index_folder, key_root, page_file, part_file,
    spec_file, tool_root, value_root,
};
use crate::base::text::{hash_text, trimmed};
use crate::formats::date::DAY_BYTES;
use crate::records::compare::Op;
use crate::records::dates::{self, DayOrder};
use crate::records::time;
use crate::records::types::Scalar;

pub const MANIFEST_FORMAT: u64 = 1;
/// Of a spec and the files that it names. `runtime::upgrade` reads the earlier ones.
pub const FORMAT: u64 = 3;
/// The arguments that shape an answer, unless a filter has the name.
const CONTROLS: [&str; 5] = ["sort", "limit", "count_by", "stats", "fields"];
/// `,"excerpt":""`
pub const EXCERPT_KEY_CHARS: usize = 13;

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
    /// Set where keys find pages whose sections a `#fragment` names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sections: Option<SectionFiles>,
}

impl Spec {
    pub fn index(&self) -> Option<&Index> {
        self.list.as_ref()?.index.as_ref()
    }

    pub fn filters(&self) -> &[Filter] {
        self.index().map_or(&[], |index| &index.filters)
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
/// - `vocabulary.json`, `terms-<n>.json`, `positions-<n>.json` and `words-<n>.json`: see
///   `search::format`.
/// - `filter-<n>.json`: `[[value, packed gaps], ...]` for the nth filter, with each value as
///   `comparable` gives it. The records that a range passes over stand under null. A filter that
///   has a `list` numbers that list's items, and not records.
/// - `list-<n>.json`: `[packed gaps]` between the owners of the items of the nth of `lists`.
/// - `sort-<n>.json`: `[packed ranks]` for the nth of `sorts`. A record without a value has 0.
/// - `count-<n>.json`: `[[value, packed gaps, size], ...]` for the nth of `counts`, in the order of
///   the values. The size is the most room that its entry takes in an answer.
/// - `stats-<n>.json`: `[[value, packed gaps, scaled amount], ...]` for the nth of `stats`, least
///   first. A date or a time has no amount, and the records with a word stand under null.
/// - `field-<n>.json`: `[packed sizes]` of the nth of `fields`.
/// - `records-<n>.json`: `[[item, passages], ...]`. A page's entry goes on with its sections.
/// - `sizes.json`: `[packed sizes]`, read only when a full page might not fit.
/// - `hit-sizes.json`: the same with each record's largest section, if any has one.
#[derive(Serialize, Deserialize)]
pub struct Index {
    pub stamp: String,
    pub page_size: usize,
    /// Whether a page takes as many items as fit, unless the call has a query.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fills: bool,
    /// `max_answer_chars`.
    pub budget: usize,
    /// The size of the largest item.
    pub largest: usize,
    /// What a short excerpt adds to an item, at most.
    pub excerpt: usize,
    /// How much longer the excerpts of the first hits may be.
    #[serde(default)]
    pub longer: usize,
    /// What a section adds to an item, at most.
    #[serde(default)]
    pub section: usize,
    pub shards: u32,
    /// Records in each file.
    pub chunk: u32,
    pub filters: Vec<Filter>,
    /// Whether each file of terms or of a filter has an entry, so that an empty one is damaged.
    #[serde(default)]
    pub filled: bool,
    /// The fields that the argument `sort` may name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sorts: Vec<String>,
    /// The fields that the argument `count_by` may name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub counts: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stats: Vec<StatsField>,
    /// The fields that the argument `fields` may name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<String>,
    /// The fields that an item carries, if the files of records have more.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub show: Vec<String>,
    /// Each comes after the one that it lies in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lists: Vec<SharedList>,
    /// The number of files of words.
    #[serde(default)]
    pub words: u32,
    /// Whether its terms keep katakana apart from hiragana, as those of released formats do.
    #[serde(default, skip_serializing)]
    pub has_katakana: bool,
    /// The room for a `next_href`, which a call without a query leaves free so that its pages are
    /// those of a file.
    #[serde(default)]
    pub href: usize,
    /// The site's time zone, if a filter takes `now` or `today`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub zone: Option<String>,
}

/// A field that the argument `stats` may name.
#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct StatsField {
    pub field: String,
    #[serde(rename = "type")]
    pub scalar: Scalar,
    /// Its amounts stand in its file times this, as whole numbers, so that their sum is exact.
    pub scale: u32,
}

/// A list in the records that several filters read.
#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct SharedList {
    /// The list whose items own this one's. Otherwise the records do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub within: Option<usize>,
    /// Its items, in all records.
    pub total: u32,
}

/// The paragraphs of a page's passages that stand under one heading. It is written as a list.
#[derive(Clone, Deserialize)]
pub struct HitSection {
    pub start: usize,
    pub end: usize,
    pub title: String,
    /// The heading's id, as a URL has it.
    pub fragment: String,
}

impl Index {
    /// Whether its search is that of format 1, which had no files of words.
    pub fn is_format_1(&self) -> bool {
        self.shards > 0 && self.words == 0
    }

    pub fn is_control(&self, name: &str) -> bool {
        CONTROLS.contains(&name) && self.filters.iter().all(|filter| filter.name != name)
    }
}

/// Makes a filter's argument a list.
#[derive(Clone, Copy, PartialEq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Many {
    /// A record must match one of the values.
    Any,
    /// A record must match every value.
    All,
}

#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Filter {
    pub name: String,
    pub op: Op,
    /// What its column is compared as.
    #[serde(rename = "type")]
    pub scalar: Scalar,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub many: Option<Many>,
    /// The one of the index's `lists` whose items it tests.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub list: Option<usize>,
    /// Its field there, unless it takes a range. No one item has two values of a field.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// Set if the column has dates like `17/04/2023`. Its argument may then be one too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub day_order: Option<DayOrder>,
    /// The likeness of texts that the argument may be, each with what it stands for: `ja` for true, `mon`
    /// for `月`, or `tbd` for `TBD`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub spellings: BTreeMap<String, Value>,
}

impl Filter {
    pub fn new(name: &str, op: Op, scalar: Scalar, many: Option<Many>) -> Self {
        Self {
            name: name.to_owned(),
            op,
            // Numbers and booleans show their type themselves.
            scalar: if scalar.is_temporal() {
                scalar
            } else {
                Scalar::Text
            },
            many,
            list: None,
            field: None,
            day_order: None,
            spellings: BTreeMap::new(),
        }
    }

    pub fn is_weekly(&self) -> bool {
        self.op == Op::During && self.scalar == Scalar::Weekday
    }

    /// A date, a time or a duration in the standard spelling, if it is of the column's type.
    pub fn standard_text(&self, text: &str) -> Option<String> {
        match self.scalar {
            // A time is harmless where there are only days.
            Scalar::Date => {
                let (period, rest) = dates::split_period(text, self.day_order)?;
                let has_time = period.len() == DAY_BYTES && rest.starts_with(['t', ' ', ',']);
                (rest.is_empty() || has_time).then_some(period)
            }
            Scalar::Instant => dates::standard_date(text, self.day_order),
            Scalar::Time => dates::standard_clock(text),
            Scalar::Duration => time::duration(trimmed(text)).map(time::duration_text),
            _ => None,
        }
    }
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

/// `sections-<n>.json` is `[[page id, sections], ...]`.
#[derive(Serialize, Deserialize)]
pub struct SectionFiles {
    pub stamp: String,
    pub count: u32,
    /// `max_answer_chars`.
    pub budget: usize,
}

impl SectionFiles {
    pub fn number_of(&self, page_id: &str) -> u32 {
        hash_text(page_id, 0) % self.count
    }
}

/// A heading, and all that follows up to the next of its level or above. It is written as a list.
#[derive(Deserialize)]
pub struct PageSection {
    /// The heading's id, as a URL has it.
    pub fragment: String,
    /// What each of its own parts is made of.
    pub parts: Vec<Vec<PartLines>>,
}

/// A part of a page, and a range of its lines.
pub type PartLines = (u64, usize, usize);
