//! Lays out the files that a query tool's calls load.

use std::sync::{Arc, LazyLock};

use super::definition::Definition;
use super::filters::FilterColumn;
use super::layout::{self, Items, Layout};
use crate::base::memo::fingerprint;
use crate::output::Body;
use crate::records::fields::{push_text, values_at};
use crate::records::record::Record;
use crate::runtime::spec::{Index, index_file};
use crate::search::packing::pack;
use crate::search::passages::passages;
use crate::search::shards;
use crate::site::page::Page;

/// A search loads one shard for each term and one file of records for each hit. These sizes keep
/// both small without making so many files that writing them dominates a build.
const TEXT_BYTES_PER_SHARD: usize = 64 << 10;
const RECORD_FILE_BYTES: usize = 14 << 10;
/// `,"excerpt":""`
const EXCERPT_KEY_CHARS: usize = 13;
/// Part of every stamp. Change it when the same records give other index files.
const LAYOUT_VERSION: u32 = 3;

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

fn searched_texts(searched: &[String], record: &Record, pages: &[Arc<Page>]) -> SearchedTexts {
    let text_of = |field: &String| {
        if let Some(page) = record.page
            && field == "text"
        {
            return pages[page].content.text.plain.clone();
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

pub fn add(
    layout: &mut Layout,
    definition: &Definition,
    records: &[Record],
    pages: &[Arc<Page>],
    items: &Arc<Items>,
    columns: Vec<FilterColumn>,
    page_size: usize,
) -> Index {
    let searched = &definition.search;
    let budget = layout.budget;
    let excerpt = excerpt_chars(definition, budget);
    let page_texts: Vec<_> = records
        .iter()
        .filter_map(|record| Some(pages[record.page?].content.text.fingerprint))
        .collect();
    let filter_files: Vec<_> = columns
        .iter()
        .map(|column| (&column.filter, &column.file))
        .collect();
    let content = (
        LAYOUT_VERSION,
        &items.json,
        page_texts,
        searched,
        filter_files,
        excerpt,
    );
    let stamp = layout::stamp(fingerprint(&content));

    let texts: Vec<_> = records
        .iter()
        .map(|record| searched_texts(searched, record, pages))
        .collect();
    let mut writer = IndexWriter {
        layout,
        stamp: &stamp,
        items,
        text_bytes: texts.iter().flatten().map(|text| text.len()).sum(),
        texts: Arc::new(texts),
    };
    let shards = writer.add_shards(searched);
    let chunk = writer.add_records(excerpt.saturating_sub(EXCERPT_KEY_CHARS));
    writer.add_sizes();
    let mut filters = Vec::new();
    for (number, column) in columns.into_iter().enumerate() {
        writer.add(&format!("filter-{number}"), Body::Bytes(column.file.into()));
        filters.push(column.filter);
    }
    let largest = items.sizes.iter().copied().max().unwrap_or(0);
    Index {
        stamp,
        page_size,
        budget,
        largest,
        excerpt,
        shards,
        chunk,
        filters,
        filled: true,
    }
}

impl IndexWriter<'_> {
    fn add(&mut self, name: &str, body: Body) {
        let path = index_file(&self.layout.root, self.stamp, name);
        self.layout.add(path, body);
    }

    /// Gives their number. They are all built when the first is asked for.
    fn add_shards(&mut self, searched: &[String]) -> u32 {
        if searched.is_empty() {
            return 0;
        }
        // Unspaced scripts give more terms for their size, and so do short records.
        let last_texts = self.texts.iter().filter_map(|texts| texts.last());
        let dense_bytes: usize = last_texts.map(|text| density_bonus(text)).sum();
        let count = ((self.text_bytes + dense_bytes) / TEXT_BYTES_PER_SHARD + 1) as u32;

        let weights: Vec<f32> = (0..searched.len())
            .map(|position| weight(searched, position))
            .collect();
        let texts = self.texts.clone();
        let built = Arc::new(LazyLock::new(move || {
            shards::shards(&texts, &weights, count)
        }));
        for number in 0..count as usize {
            let built = built.clone();
            self.add(
                &format!("terms-{number}"),
                Body::lazy(move || built[number].clone()),
            );
        }
        self.layout.shared_work.push(Arc::new(move || {
            LazyLock::force(&built);
        }));
        count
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
