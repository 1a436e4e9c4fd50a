//! Lays out the files that a query tool's calls load.

use std::sync::{Arc, OnceLock};

use super::definition::Definition;
use super::filters::FilterColumn;
use super::layout::{Items, Layout};
use crate::base::json::to_json;
use crate::base::memo::fingerprint;
use crate::output::Body;
use crate::records::fields::{push_text, values_at};
use crate::records::table::Record;
use crate::runtime::spec::{Index, index_file};
use crate::search::packing::pack;
use crate::search::passages::passages;
use crate::search::shards;
use crate::site::page::Page;

/// A search loads one shard for each term and one file of records for each hit. These sizes keep both small
/// without making so many files that writing them dominates a build.
const TEXT_BYTES_PER_SHARD: usize = 64 << 10;
const RECORD_FILE_BYTES: usize = 14 << 10;
/// `,"excerpt":""`
const EXCERPT_KEY_CHARS: usize = 13;
/// Part of every stamp. Change it when the same records give other index files.
const LAYOUT_VERSION: u32 = 2;

pub fn excerpt_chars(definition: &Definition, budget: usize) -> usize {
    if definition.search.is_empty() {
        0
    } else {
        (budget / 10).clamp(60, 200) + EXCERPT_KEY_CHARS
    }
}

fn weight(definition: &Definition, at: usize) -> f32 {
    let has_text = definition.search.iter().any(|field| field == "text");
    match definition.search[at].as_str() {
        "text" => 1.0,
        // A page's summary mostly repeats its text.
        "summary" if has_text => 0.25,
        _ if at == 0 && definition.search.len() > 1 => 6.0,
        _ => 1.0,
    }
}

fn searched_fields(definition: &Definition, record: &Record, pages: &[Arc<Page>]) -> Vec<Arc<str>> {
    let field = |name: &String| match record.page {
        Some(page) if name == "text" => pages[page].content.text.plain.clone(),
        _ => {
            let mut text = String::new();
            values_at(&record.value, name)
                .into_iter()
                .for_each(|value| push_text(value, &mut text));
            text.into()
        }
    };
    definition.search.iter().map(field).collect()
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
    let fields: Arc<Vec<Vec<Arc<str>>>> = Arc::new(
        records
            .iter()
            .map(|record| searched_fields(definition, record, pages))
            .collect(),
    );
    let weights: Vec<f32> = (0..definition.search.len())
        .map(|at| weight(definition, at))
        .collect();
    let excerpt = excerpt_chars(definition, layout.budget);
    let texts: Vec<_> = records
        .iter()
        .filter_map(|record| Some(pages[record.page?].content.text.fingerprint))
        .collect();
    let filters: Vec<_> = columns
        .iter()
        .map(|column| (&column.filter, &column.file))
        .collect();
    let stamp = super::layout::stamp(fingerprint(&(
        LAYOUT_VERSION,
        &items.json,
        texts,
        &definition.search,
        filters,
        excerpt,
    )));
    let root = layout.root.clone();
    let path = |name: std::fmt::Arguments| index_file(&root, &stamp, name);

    let text_bytes: usize = fields.iter().flatten().map(|field| field.len()).sum();
    // Unspaced scripts give more terms for their size, and so do short records.
    let dense_bytes: usize = fields
        .iter()
        .filter_map(|fields| fields.last())
        .map(|field| density_bonus(field))
        .sum();
    let shards = if weights.is_empty() {
        0
    } else {
        ((text_bytes + dense_bytes) / TEXT_BYTES_PER_SHARD + 1) as u32
    };
    let built = Arc::new(OnceLock::new());
    let with_shards = {
        let fields = fields.clone();
        Arc::new(move |number: usize| {
            built
                .get_or_init(|| shards::shards(&fields, &weights, shards))
                .get(number)
                .cloned()
                .unwrap_or_default()
        })
    };
    for number in 0..shards as usize {
        let with_shards = with_shards.clone();
        layout.add(
            path(format_args!("terms-{number}")),
            Body::lazy(move || with_shards(number)),
        );
    }
    if shards > 0 {
        layout
            .shared_work
            .push(Arc::new(move || drop(with_shards(0))));
    }

    let record_bytes = text_bytes + items.json.iter().map(String::len).sum::<usize>();
    let chunk = (RECORD_FILE_BYTES * records.len() / record_bytes.max(1)).max(1);
    for (number, start) in (0..records.len()).step_by(chunk).enumerate() {
        let (items, fields) = (items.clone(), fields.clone());
        let (ids, limit) = (
            start..records.len().min(start + chunk),
            excerpt.saturating_sub(EXCERPT_KEY_CHARS),
        );
        let file = move || records_file(&items.json[ids.clone()], &fields[ids.clone()], limit);
        layout.add(path(format_args!("records-{number}")), Body::lazy(file));
    }

    let mut sizes = String::new();
    items
        .sizes
        .iter()
        .for_each(|size| pack(*size as u32, &mut sizes));
    layout.add(
        path(format_args!("sizes")),
        Body::Bytes(to_json(&[sizes]).into()),
    );
    let mut filters = Vec::new();
    for (number, column) in columns.into_iter().enumerate() {
        layout.add(
            path(format_args!("filter-{number}")),
            Body::Bytes(column.file.into()),
        );
        filters.push(column.filter);
    }
    let largest = items.sizes.iter().copied().max().unwrap_or(0);
    Index {
        stamp,
        page_size,
        budget: layout.budget,
        largest,
        excerpt,
        shards,
        chunk: chunk as u32,
        filters,
    }
}

/// An estimate from the start of the text, which is enough to size shards.
fn density_bonus(text: &str) -> usize {
    let sample = &text.as_bytes()[..text.len().min(256)];
    200 + 3 * text.len() * sample.iter().filter(|byte| !byte.is_ascii()).count()
        / sample.len().max(1)
}

/// `[[item, passages], ...]`
fn records_file(items: &[String], fields: &[Vec<Arc<str>>], passage_chars: usize) -> Vec<u8> {
    let mut out = Vec::with_capacity(RECORD_FILE_BYTES);
    for (item, fields) in items.iter().zip(fields) {
        out.extend_from_slice(if out.is_empty() { b"[[" } else { b",[" });
        out.extend_from_slice(item.as_bytes());
        out.push(b',');
        // Writing text to memory can't fail.
        let _ = serde_json::to_writer(&mut out, &passages(fields, passage_chars));
        out.push(b']');
    }
    out.push(b']');
    out
}
