//! Lays out the files that a query tool's calls load.

use std::sync::{Arc, LazyLock};

use serde_json::Value;

use super::definition::Definition;
use super::filters::FilterColumn;
use super::layout::{self, Items, Layout};
use crate::base::memo::fingerprint;
use crate::output::Body;
use crate::records::fields::{push_text, values_at};
use crate::records::record::Record;
use crate::records::table::Table;
use crate::runtime::spec::{Index, index_file};
use crate::search::packing::pack;
use crate::search::passages::passages;
use crate::search::shards;
use crate::site::page::Page;

/// A search loads one shard for each term and one file of records for each hit. These sizes keep
/// both small without making so many files that writing them dominates a build.
const TEXT_BYTES_PER_SHARD: usize = 64 << 10;
const RECORD_FILE_BYTES: usize = 14 << 10;
const SHARDS_PER_WORD_FILE: u32 = 8;
/// `,"excerpt":""`
const EXCERPT_KEY_CHARS: usize = 13;
/// Part of every stamp. Change it when the same records give other index files.
const LAYOUT_VERSION: u32 = 4;

pub fn excerpt_chars(definition: &Definition, budget: usize) -> usize {
    if definition.search.is_empty() {
        0
    } else {
        (budget / 10).clamp(60, 200) + EXCERPT_KEY_CHARS
    }
}

fn weight(searched: &[String], position: usize) -> f32 {
    let has_text = searched.iter().any(|field| field == "text");
    match searched[position].as_str() {
        "text" => 1.0,
        // A page's summary mostly repeats its text.
        "summary" if has_text => 0.25,
        _ if position == 0 && searched.len() > 1 => 6.0,
        _ => 1.0,
    }
}

/// The text of each field that is searched.
type SearchedTexts = Vec<Arc<str>>;

/// The page whose text a searched field stands for, if it stands for one's.
fn page_with_text<'a>(record: &Record, field: &str, pages: &'a [Arc<Page>]) -> Option<&'a Page> {
    let number = record.page.filter(|_| field == "text")?;
    Some(&pages[number])
}

fn searched_texts(searched: &[String], record: &Record, pages: &[Arc<Page>]) -> SearchedTexts {
    let text_of = |field: &String| {
        if let Some(page) = page_with_text(record, field, pages) {
            return page.content.text.plain.clone();
        }
        let mut text = String::new();
        for value in values_at(&record.value, field) {
            push_text(value, &mut text);
        }
        text.into()
    };
    searched.iter().map(text_of).collect()
}

/// Adds the files of one index to a tool's layout.
struct IndexWriter<'a> {
    layout: &'a mut Layout,
    stamp: &'a str,
    items: &'a Arc<Items>,
    /// By record.
    texts: Arc<Vec<SearchedTexts>>,
    text_bytes: usize,
}

/// What a list is made from.
pub struct ListSource<'a> {
    pub definition: &'a Definition,
    pub table: &'a Table,
    /// The site's.
    pub pages: &'a [Arc<Page>],
    /// The records as answers show them.
    pub items: &'a Arc<Items>,
    pub item_schema: Value,
    pub page_size: usize,
}

/// The files that each hold one field.
pub struct Columns {
    pub filters: Vec<FilterColumn>,
    pub sorts: Vec<Vec<u8>>,
    pub counts: Vec<Vec<u8>>,
}

pub fn add(layout: &mut Layout, source: &ListSource, columns: Columns) -> Index {
    let ListSource {
        definition, items, ..
    } = *source;
    let searched = &definition.search;
    let budget = layout.budget;
    let excerpt = excerpt_chars(definition, budget);
    let texts: Vec<_> = (source.table.records.iter())
        .map(|record| searched_texts(searched, record, source.pages))
        .collect();
    let stamp = stamp(source, &texts, &columns, excerpt);

    let mut writer = IndexWriter {
        layout,
        stamp: &stamp,
        items,
        text_bytes: texts.iter().flatten().map(|text| text.len()).sum(),
        texts: Arc::new(texts),
    };
    let (shards, words) = writer.add_terms(searched);
    let chunk = writer.add_records(excerpt.saturating_sub(EXCERPT_KEY_CHARS));
    writer.add_sizes();
    let (filters, filter_files): (Vec<_>, Vec<_>) = (columns.filters.into_iter())
        .map(|column| (column.filter, column.file))
        .unzip();
    writer.add_numbered("filter", filter_files);
    writer.add_numbered("sort", columns.sorts);
    writer.add_numbered("count", columns.counts);

    let reads_clock = filters.iter().any(|own| own.scalar().is_temporal());
    let sorts = definition.sort_fields().into_iter().map(String::from);
    Index {
        stamp,
        page_size: source.page_size,
        budget,
        largest: items.sizes.iter().copied().max().unwrap_or(0),
        excerpt,
        shards,
        chunk,
        filters,
        filled: true,
        sorts: sorts.collect(),
        counts: definition.count_by.clone(),
        words,
        href: 0,
        zone: reads_clock.then(|| source.table.types.zone.name().to_owned()),
    }
}

/// Of all that the files are made from.
fn stamp(
    source: &ListSource,
    texts: &[SearchedTexts],
    columns: &Columns,
    excerpt: usize,
) -> String {
    let searched = &source.definition.search;
    // A page's text is long, and has a fingerprint already.
    let mut page_texts = Vec::new();
    let mut other_texts = Vec::new();
    for (record, texts) in source.table.records.iter().zip(texts) {
        for (field, text) in searched.iter().zip(texts) {
            match page_with_text(record, field, source.pages) {
                Some(page) => page_texts.push(page.content.text.fingerprint),
                None => other_texts.push(text),
            }
        }
    }
    let filters: Vec<_> = (columns.filters.iter())
        .map(|column| (&column.filter, &column.file))
        .collect();
    layout::stamp(fingerprint(&(
        LAYOUT_VERSION,
        &source.items.json,
        (searched, page_texts, other_texts, excerpt),
        (filters, &columns.sorts, &columns.counts),
    )))
}

impl IndexWriter<'_> {
    fn add(&mut self, name: &str, body: Body) {
        let path = index_file(&self.layout.root, self.stamp, name);
        self.layout.add(path, body);
    }

    fn add_numbered(&mut self, kind: &str, files: Vec<Vec<u8>>) {
        for (number, file) in files.into_iter().enumerate() {
            self.add(&format!("{kind}-{number}"), Body::Bytes(file.into()));
        }
    }

    /// Gives the number of shards, and of files of words. They are all built when the first is
    /// asked for.
    fn add_terms(&mut self, searched: &[String]) -> (u32, u32) {
        if searched.is_empty() {
            return (0, 0);
        }
        // Unspaced scripts give more terms for their size, and so do short records.
        let last_texts = self.texts.iter().filter_map(|texts| texts.last());
        let dense_bytes: usize = last_texts.map(|text| density_bonus(text)).sum();
        let count = ((self.text_bytes + dense_bytes) / TEXT_BYTES_PER_SHARD + 1) as u32;

        let weights: Vec<f32> = (0..searched.len())
            .map(|position| weight(searched, position))
            .collect();
        let word_files = count.div_ceil(SHARDS_PER_WORD_FILE);
        let texts = self.texts.clone();
        let built = Arc::new(LazyLock::new(move || {
            shards::build(&texts, &weights, count, word_files)
        }));
        for number in 0..count as usize {
            let built = built.clone();
            let file = Body::lazy(move || built.shards[number].clone());
            self.add(&format!("terms-{number}"), file);
        }
        for number in 0..word_files as usize {
            let built = built.clone();
            let file = Body::lazy(move || built.words[number].clone());
            self.add(&format!("words-{number}"), file);
        }
        self.layout.shared_work.push(Arc::new(move || {
            LazyLock::force(&built);
        }));
        (count, word_files)
    }

    /// Gives the number of records in each file.
    fn add_records(&mut self, passage_chars: usize) -> u32 {
        let total = self.texts.len();
        let bytes = self.text_bytes + self.items.json.iter().map(String::len).sum::<usize>();
        let chunk = (RECORD_FILE_BYTES * total / bytes.max(1)).max(1);
        for (number, start) in (0..total).step_by(chunk).enumerate() {
            let end = total.min(start + chunk);
            let items = self.items.clone();
            let texts = self.texts.clone();
            let file =
                move || records_file(&items.json[start..end], &texts[start..end], passage_chars);
            self.add(&format!("records-{number}"), Body::lazy(file));
        }
        chunk as u32
    }

    fn add_sizes(&mut self) {
        let mut sizes = String::new();
        for size in &self.items.sizes {
            pack(*size as u32, &mut sizes);
        }
        self.add("sizes", Body::json(&[sizes]));
    }
}

/// An estimate from the start of the text, which is enough to size shards.
fn density_bonus(text: &str) -> usize {
    let sample = &text.as_bytes()[..text.len().min(256)];
    let non_ascii = sample.iter().filter(|byte| !byte.is_ascii()).count();
    200 + 3 * text.len() * non_ascii / sample.len().max(1)
}

/// `[[item, passages], ...]`
fn records_file(items: &[String], texts: &[SearchedTexts], passage_chars: usize) -> Vec<u8> {
    let mut out = Vec::with_capacity(RECORD_FILE_BYTES);
    for (item, texts) in items.iter().zip(texts) {
        out.extend_from_slice(if out.is_empty() { b"[[" } else { b",[" });
        out.extend_from_slice(item.as_bytes());
        out.push(b',');
        // Writing text to memory can't fail.
        let _ = serde_json::to_writer(&mut out, &passages(texts, passage_chars));
        out.push(b']');
    }
    out.push(b']');
    out
}
