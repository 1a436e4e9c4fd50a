//! Makes the items of an answer, with what a search adds to each. `src/js/runtime/hits.js` is the
//! same rule in JavaScript.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::files::Failure;
use super::index_files::IndexFiles;
use super::spec::{EXCERPT_KEY_CHARS, HitSection};
use crate::base::json::json_units;
use crate::records::fields::project_record;
use crate::search::excerpt::Excerpts;
use crate::search::matches::Lookup;

/// How many of the first hits may have longer excerpts.
const LONGER_HITS: usize = 2;

/// An entry of a file of records.
#[derive(Clone, Deserialize)]
pub struct StoredRecord {
    pub item: Value,
    passages: String,
    /// Only a page has these.
    #[serde(default)]
    sections: Option<Vec<HitSection>>,
}

/// With only `fields`, if there are any.
pub fn load(
    files: &IndexFiles,
    records: &[u32],
    fields: &[&str],
) -> Result<Vec<StoredRecord>, Failure> {
    let chunk = files.index.chunk;
    let numbers = records.iter().map(|record| record / chunk);
    let loaded: BTreeMap<u32, Vec<StoredRecord>> = files.load_numbered("records", numbers)?;
    let stored = |record: &u32| {
        let mut own = loaded[&(record / chunk)]
            .get((record % chunk) as usize)?
            .clone();
        if !fields.is_empty() {
            own.item = project_record(&own.item, fields);
        }
        if files.index.is_format_1() {
            // It has no paragraphs, so each line is one.
            own.passages = own.passages.replace('\n', "\n\n");
        }
        Some(own)
    };
    let all: Option<_> = records.iter().map(stored).collect();
    all.ok_or_else(|| files.malformed())
}

/// The items with their excerpts and sections. The first hits share `spare` room for longer
/// excerpts.
pub fn items(
    files: &IndexFiles,
    records: Vec<StoredRecord>,
    terms: &[Lookup],
    mut spare: usize,
) -> Result<Vec<Value>, Failure> {
    let short = files.index.excerpt.saturating_sub(EXCERPT_KEY_CHARS);
    let mut items = Vec::new();
    for (rank, record) in records.into_iter().enumerate() {
        let Value::Object(mut item) = record.item else {
            return Err(files.malformed());
        };
        let extra = if rank < LONGER_HITS {
            spare.min(files.index.longer)
        } else {
            0
        };
        let excerpts = Excerpts::new(&record.passages, terms);
        let limit = short.saturating_add(extra);
        let best = excerpts.best();
        let mut sections = record.sections.iter().flatten();
        let section = sections.find(|section| (section.start..section.end).contains(&best));
        let mut excerpt =
            excerpts.passage(section.is_some_and(|section| section.start == best), limit);
        // A record's fields belong together, but a page's paragraphs each stand alone.
        if record.sections.is_none() {
            excerpt = excerpts.complete(excerpt, &texts(&item, ["title", "name"]), limit);
        } else if rank == 0 {
            excerpt = excerpts.with_rival(excerpt, &texts(&item, ["title", "summary"]), limit);
        }
        spare = spare.saturating_sub(json_units(&excerpt).saturating_sub(short));
        item.entry("excerpt").or_insert(excerpt.into());
        if let (Some(section), Some(Value::String(page))) = (section, item.get("url")) {
            let url = format!("{page}#{}", section.fragment);
            item.entry("section")
                .or_insert(json!({ "title": section.title, "url": url }));
        }
        items.push(item.into());
    }
    Ok(items)
}

fn texts<'a>(item: &'a Map<String, Value>, keys: [&str; 2]) -> Vec<&'a str> {
    let keys = keys.into_iter();
    keys.filter_map(|key| item.get(key)?.as_str()).collect()
}
