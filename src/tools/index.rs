//! Lays out the files that a query tool's calls load.

use std::hash::Hash;
use std::io::Write;
use std::sync::{Arc, LazyLock};

use rayon::prelude::*;

use super::definition::Definition;
use super::filters::FilterColumn;
use super::layout::{self, Items, Layout};
use super::list_source::ListSource;
use super::searched::{self, SearchedPage, page_with_text};
use super::shown::ShownTable;
use super::stats::StatsColumn;
use crate::base::memo::fingerprint;
use crate::output::{Body, SharedWork};
use crate::runtime::spec::{EXCERPT_KEY_CHARS, Index, SharedList, index_file, index_folder};
use crate::search::packing::pack;
use crate::search::passages::Passages;
use crate::search::postings::Searched;
use crate::search::shards::{self, TermFiles};
use crate::search::synonyms::Synonyms;

/// A search loads one shard for each term and one file of records for each hit. These sizes keep
/// both small without making so many files that writing them dominates a build.
const TEXT_BYTES_PER_SHARD: usize = 64 << 10;
const RECORD_FILE_BYTES: usize = 14 << 10;
const SHARDS_PER_WORD_FILE: u32 = 4;
/// Words are filed by their first letter, so further files would be empty.
const MOST_WORD_FILES: u32 = 32;
/// How much longer than the others the first excerpts may be, if that is at most a fifth of an
/// answer.
const LONGER_EXCERPT_CHARS: usize = 1300;
/// Most searches of pages load the size of every hit. Rounded up, those compress to a third.
const HIT_SIZE_STEP: usize = 32;
/// Part of every stamp. Change it when the same records give other index files.
const LAYOUT_VERSION: u32 = 8;

pub fn excerpt_chars(definition: &Definition, budget: usize) -> usize {
    if definition.search.is_empty() {
        0
    } else {
        (budget / 10).clamp(60, 200) + EXCERPT_KEY_CHARS
    }
}

/// Adds the files of one index to a tool's layout.
struct IndexWriter<'a> {
    layout: &'a mut Layout,
    stamp: &'a str,
    items: &'a Arc<Items>,
    /// The same records, with every field that a call may ask for.
    whole: &'a Arc<Items>,
    /// By record.
    texts: Arc<Vec<Searched>>,
    pages: Arc<Vec<Option<SearchedPage>>>,
    text_bytes: usize,
}

/// The files that each hold one field.
pub struct Columns {
    pub filters: Vec<FilterColumn>,
    pub sorts: Vec<Vec<u8>>,
    pub counts: Vec<Vec<u8>>,
    pub lists: Vec<(SharedList, Vec<u8>)>,
    pub stats: Vec<StatsColumn>,
    /// Those that the argument `fields` may name.
    pub field_names: Vec<String>,
    pub field_sizes: Vec<Vec<u8>>,
}

pub fn add(layout: &mut Layout, source: &ListSource, columns: Columns) -> Index {
    let definition = source.definition;
    let ShownTable { items, whole, .. } = source.shown;
    let searched = &definition.search;
    let budget = layout.budget;
    let excerpt = excerpt_chars(definition, budget);
    let texts: Vec<_> = (source.table.records.par_iter())
        .map(|record| searched::texts(searched, record, source.pages, layout.language))
        .collect();
    let room = layout.room();
    let pages: Vec<_> = (source.table.records.par_iter().zip(&items.sizes))
        .map(|(record, size)| {
            SearchedPage::of(
                searched,
                record,
                source.pages,
                room.saturating_sub(size + excerpt),
            )
        })
        .collect();
    let stamp = stamp(
        source,
        &texts,
        &columns,
        (excerpt, room, &layout.synonyms, layout.language),
    );
    let fields = || texts.iter().flat_map(|text| &text.fields);
    let has_long_text = fields().any(|text| text.len() + EXCERPT_KEY_CHARS > excerpt);

    let mut writer = IndexWriter {
        layout,
        stamp: &stamp,
        items,
        whole,
        text_bytes: fields().map(|text| text.len()).sum(),
        texts: Arc::new(texts),
        pages: Arc::new(pages),
    };
    let (shards, words) = writer.add_terms(searched);
    let chunk = writer.add_records(excerpt.saturating_sub(EXCERPT_KEY_CHARS));
    writer.add_sizes("sizes", items.sizes.iter().copied());
    let section = writer.add_hit_sizes();
    let (filters, filter_files): (Vec<_>, Vec<_>) = (columns.filters.into_iter())
        .map(|column| (column.filter, column.file))
        .unzip();
    writer.add_numbered("filter", filter_files);
    writer.add_numbered("sort", columns.sorts);
    writer.add_numbered("count", columns.counts);
    writer.add_numbered("field", columns.field_sizes);
    let (lists, list_files) = columns.lists.into_iter().unzip();
    writer.add_numbered("list", list_files);
    let (stats, stats_files) = columns
        .stats
        .into_iter()
        .map(|column| (column.field, column.file))
        .unzip();
    writer.add_numbered("stats", stats_files);

    let reads_clock = filters.iter().any(|filter| filter.scalar.is_temporal());
    let sorts = definition.sort_fields().into_iter().map(String::from);
    Index {
        stamp,
        page_size: source.page_size(),
        fills: source.fills(),
        budget,
        largest: items.sizes.iter().copied().max().unwrap_or(0),
        excerpt,
        longer: if has_long_text {
            LONGER_EXCERPT_CHARS.min(budget / 5)
        } else {
            0
        },
        section,
        shards,
        chunk,
        filters,
        filled: true,
        sorts: sorts.collect(),
        counts: definition.count_by.clone(),
        stats,
        fields: columns.field_names,
        show: if Arc::ptr_eq(items, whole) {
            Vec::new()
        } else {
            definition.show.clone()
        },
        lists,
        words,
        has_katakana: false,
        href: 0,
        zone: reads_clock.then(|| source.table.types.zone.name().to_owned()),
    }
}

/// Of all that the files are made from. `settings` are those that decide what they hold.
fn stamp(
    source: &ListSource,
    texts: &[Searched],
    columns: &Columns,
    settings: impl Hash,
) -> String {
    let searched = &source.definition.search;
    // A page's text is long, and has a fingerprint already.
    let mut page_texts = Vec::new();
    let mut other_texts = Vec::new();
    for (record, texts) in source.table.records.iter().zip(texts) {
        for (field, text) in searched.iter().zip(&texts.fields) {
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
        (&source.shown.whole.json, &source.definition.show),
        (searched, page_texts, other_texts, settings),
        Vec::from_iter(texts.iter().map(|text| text.language)),
        (
            filters,
            &columns.sorts,
            &columns.counts,
            &columns.lists,
            &columns.field_names,
        ),
        Vec::from_iter(columns.stats.iter().map(|column| &column.file)),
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
        let last_texts = self.texts.iter().filter_map(|texts| texts.fields.last());
        let dense_bytes: usize = last_texts.map(|text| density_bonus(text)).sum();
        let count = ((self.text_bytes + dense_bytes) / TEXT_BYTES_PER_SHARD + 1) as u32;

        let weights: Vec<f32> = (0..searched.len())
            .map(|position| searched::weight(searched, position))
            .collect();
        let word_files = count.div_ceil(SHARDS_PER_WORD_FILE).min(MOST_WORD_FILES);
        let texts = self.texts.clone();
        let synonyms = Synonyms {
            groups: self.layout.synonyms.clone(),
            language: self.layout.language,
        };
        let built = Arc::new(LazyLock::new(move || {
            shards::build(&texts, &weights, &synonyms, count as usize, word_files)
        }));
        let mut add_built = |name: String, file: fn(&TermFiles, usize) -> Vec<u8>, n: usize| {
            let built = built.clone();
            self.add(&name, Body::lazy(move || file(&built, n)));
        };
        add_built("vocabulary".into(), |all, _| all.vocabulary.clone(), 0);
        for n in 0..count as usize {
            add_built(format!("terms-{n}"), TermFiles::shard, n);
            add_built(format!("positions-{n}"), TermFiles::positions, n);
        }
        for n in 0..word_files as usize {
            add_built(format!("words-{n}"), |all, n| all.words[n].clone(), n);
        }
        self.layout.shared_work.push(SharedWork {
            folder: index_folder(&self.layout.root, self.stamp),
            run: Arc::new(move || {
                LazyLock::force(&built);
            }),
        });
        (count, word_files)
    }

    /// Gives the number of records in each file.
    fn add_records(&mut self, passage_chars: usize) -> u32 {
        let total = self.texts.len();
        let bytes = self.text_bytes + self.whole.json.iter().map(String::len).sum::<usize>();
        let chunk = (RECORD_FILE_BYTES * total / bytes.max(1)).max(1);
        for (number, start) in (0..total).step_by(chunk).enumerate() {
            let end = total.min(start + chunk);
            let items = self.whole.clone();
            let texts = self.texts.clone();
            let pages = self.pages.clone();
            let file = move || {
                let mut out = Vec::with_capacity(RECORD_FILE_BYTES);
                for record in start..end {
                    out.push(if record == start { b'[' } else { b',' });
                    let (item, page) = (&items.json[record], pages[record].as_ref());
                    write_record(&mut out, item, &texts[record], page, passage_chars);
                }
                out.push(b']');
                out
            };
            self.add(&format!("records-{number}"), Body::lazy(file));
        }
        chunk as u32
    }

    fn add_sizes(&mut self, name: &str, sizes: impl Iterator<Item = usize>) {
        let mut packed = String::new();
        for size in sizes {
            pack(size as u32, &mut packed);
        }
        self.add(name, Body::json(&[packed]));
    }

    /// Gives what the largest section adds to a hit.
    fn add_hit_sizes(&mut self) -> usize {
        let (items, pages) = (self.items.clone(), self.pages.clone());
        let sections = || {
            pages
                .iter()
                .map(|paged| paged.as_ref().map_or(0, |page| page.section_chars))
        };
        let largest = sections().max().unwrap_or(0);
        if largest > 0 {
            let sizes = items.sizes.iter().zip(sections());
            self.add_sizes(
                "hit-sizes",
                sizes.map(|(item, section)| (item + section).next_multiple_of(HIT_SIZE_STEP)),
            );
        }
        largest
    }
}

/// An estimate from the start of the text, which is enough to size shards.
fn density_bonus(text: &str) -> usize {
    let sample = &text.as_bytes()[..text.len().min(256)];
    let non_ascii = sample.iter().filter(|byte| !byte.is_ascii()).count();
    200 + 3 * text.len() * non_ascii / sample.len().max(1)
}

/// `[item, passages]`, and for a page its sections too.
fn write_record(
    out: &mut Vec<u8>,
    item: &str,
    texts: &Searched,
    page: Option<&SearchedPage>,
    passage_chars: usize,
) {
    let headings = page.map(SearchedPage::headings).unwrap_or_default();
    let passages = Passages::new(&texts.fields, &headings, passage_chars);
    // Writing to memory can't fail.
    let _ = write!(out, "[{item},");
    let _ = serde_json::to_writer(&mut *out, passages.text());
    if let Some(page) = page {
        let _ = write!(out, ",{}", page.sections_json(&passages));
    }
    out.push(b']');
}
