//! Builds the term shards of a search index. `ranking` reads them.

use std::io::Write;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::packing::{SENTENCES, pack, sentence_digits};
use super::tokens::{is_unspaced, stem, tokens};
use super::words;
use crate::base::text::{fold, hash_text, pairs, singles};

/// BM25's usual constants: how soon repeats stop counting, and how much a field's length discounts
/// them.
const K1: f32 = 1.2;
const B: f32 = 0.75;
/// Impacts and weights are integers in these steps.
const IMPACT_STEPS: f32 = 16.0;
const WEIGHT_STEPS: f64 = 100.0;
/// Longer tokens are encoded data, which nobody types.
const LONGEST_TERM: usize = 100;
/// Lets eight bytes be read at the start of any form.
const PADDING: &str = "        ";

struct Posting {
    record: u32,
    impact: u16,
    /// As `SENTENCES` describes.
    sentences: u16,
}

/// A term in the record being read.
#[derive(Default)]
struct Tally {
    /// Its occurrences, each weighted by its field.
    frequency: f32,
    /// As bits.
    sentences: u32,
}

/// The terms of a stretch of records. A term's id is its position in `forms`, `tallies` and
/// `postings`.
#[derive(Default)]
struct Batch {
    /// Most forms fit in a number, which is much quicker to look up than text.
    short_ids: FxHashMap<u64, u32>,
    long_ids: FxHashMap<Box<str>, u32>,
    forms: Vec<Box<str>>,
    tallies: Vec<Tally>,
    postings: Vec<Vec<Posting>>,
    /// The terms of the record being read.
    seen: Vec<u32>,
}

/// Where `part` starts in `text`, of which it is a slice.
fn offset(text: &str, part: &str) -> usize {
    part.as_ptr() as usize - text.as_ptr() as usize
}

/// The bytes of a form as one number, if they fit. `form` is a slice of `text`, which has `PADDING`
/// after it.
fn short_key(text: &str, form: &str) -> Option<u64> {
    if form.len() > 8 {
        return None;
    }
    let bytes = text.as_bytes()[offset(text, form)..].first_chunk::<8>()?;
    let surplus_bits = 64 - 8 * form.len();
    Some(u64::from_be_bytes(*bytes) >> surplus_bits)
}

/// Pushes `id` if `condition` holds. It always pushes and then cuts the list to length, since a
/// branch would go either way at random.
fn push_if(list: &mut Vec<u32>, id: u32, condition: bool) {
    let length = list.len() + usize::from(condition);
    list.push(id);
    list.truncate(length);
}

impl Batch {
    /// `form` is a slice of `text`, which has `PADDING` after it.
    fn id(&mut self, text: &str, form: &str) -> u32 {
        let next = self.forms.len() as u32;
        let id = if let Some(key) = short_key(text, form) {
            *self.short_ids.entry(key).or_insert(next)
        } else if let Some(id) = self.long_ids.get(form) {
            *id
        } else {
            self.long_ids.insert(form.into(), next);
            next
        };
        if id == next {
            self.forms.push(form.into());
            self.tallies.push(Tally::default());
            self.postings.push(Vec::new());
        }
        id
    }

    fn count(&mut self, text: &str, form: &str, weight: f32, sentence: u32) {
        let id = self.id(text, form);
        let tally = &mut self.tallies[id as usize];
        let is_first_in_record = tally.sentences == 0;
        push_if(&mut self.seen, id, is_first_in_record);
        tally.frequency += weight;
        tally.sentences |= 1 << (sentence % SENTENCES + 1);
    }

    /// BM25F: the fields' weighted counts are added before repeats are discounted.
    fn add_record(
        &mut self,
        record: u32,
        fields: &[Arc<str>],
        weights: &[f32],
        average_lengths: &[f32],
    ) {
        let mut sentence = 0;
        for ((field, weight), average_length) in fields.iter().zip(weights).zip(average_lengths) {
            let weight = weight / (1.0 - B + B * field.len() as f32 / average_length);
            let padded = fold(field) + PADDING;
            let folded = &padded[..padded.len() - PADDING.len()];
            for token in tokens(folded) {
                if !token.as_bytes()[0].is_ascii() && is_unspaced(token) {
                    for term in singles(token).chain(pairs(token)) {
                        self.count(&padded, term, weight, sentence);
                    }
                } else if token.len() <= LONGEST_TERM {
                    self.count(&padded, token, weight, sentence);
                }
                let rest = &folded.as_bytes()[offset(folded, token) + token.len()..];
                if ends_sentence(rest) {
                    sentence += 1;
                }
            }
        }
        for id in self.seen.drain(..) {
            let tally = std::mem::take(&mut self.tallies[id as usize]);
            self.postings[id as usize].push(Posting {
                record,
                impact: impact(tally.frequency),
                sentences: sentence_digits(tally.sentences),
            });
        }
    }
}

/// BM25's discount of repeats, in `IMPACT_STEPS`.
fn impact(frequency: f32) -> u16 {
    let steps = IMPACT_STEPS * frequency * (K1 + 1.0) / (frequency + K1);
    let rounded = (steps + 0.5) as u16;
    rounded.max(1)
}

/// BM25's inverse document frequency, in `WEIGHT_STEPS`, of a term that `having` of `total` records
/// have.
fn term_weight(having: usize, total: usize) -> u32 {
    let rarity = ((total - having) as f64 + 0.5) / (having as f64 + 0.5);
    let steps = WEIGHT_STEPS * (1.0 + rarity).ln();
    (steps.round() as u32).max(1)
}

/// Takes the bytes after a token. The last pattern is `。`.
fn ends_sentence(rest: &[u8]) -> bool {
    matches!(
        rest,
        [] | [b'\n', ..] | [b'.' | b'!' | b'?' | b':', b' ' | b'\n', ..] | [0xe3, 0x80, 0x82, ..]
    )
}

/// The bytes of each file.
pub struct TermFiles {
    pub shards: Vec<Vec<u8>>,
    pub words: Vec<Vec<u8>>,
}

/// For records that have one field for each weight: `count` shards, and `word_files` of words.
pub fn build(records: &[Vec<Arc<str>>], weights: &[f32], count: u32, word_files: u32) -> TermFiles {
    let batches = read_batches(records, weights);
    let pieces: Vec<Piece> = batches
        .par_iter()
        .flat_map(|batch| batch.forms.par_iter().zip(&batch.postings))
        .map(|(form, postings)| Piece::new(form, postings))
        .collect();
    let mut sharded: Vec<Vec<&Piece>> = vec![Vec::new(); count as usize];
    for piece in &pieces {
        sharded[(piece.hash % count) as usize].push(piece);
    }
    let write = |pieces| write_shard(pieces, records.len());
    let forms = pieces.iter().map(|own| (own.form, own.postings.len()));
    let (shards, words) = rayon::join(
        || sharded.into_par_iter().map(write).collect(),
        || words::files(forms, word_files),
    );
    TermFiles { shards, words }
}

fn read_batches(records: &[Vec<Arc<str>>], weights: &[f32]) -> Vec<Batch> {
    let average_lengths: Vec<f32> = (0..weights.len())
        .map(|field| average_length(records, field))
        .collect();
    let batch_size = records.len().div_ceil(rayon::current_num_threads()).max(64);
    records
        .par_chunks(batch_size)
        .enumerate()
        .map(|(number, records)| {
            let mut batch = Batch::default();
            for (record, fields) in (number * batch_size..).zip(records) {
                batch.add_record(record as u32, fields, weights, &average_lengths);
            }
            batch
        })
        .collect()
}

fn average_length(records: &[Vec<Arc<str>>], field: usize) -> f32 {
    let total: usize = records.iter().map(|fields| fields[field].len()).sum();
    (total as f32 / records.len() as f32).max(1.0)
}

/// One batch's postings for one form.
struct Piece<'a> {
    /// Of the stem.
    hash: u32,
    stem: String,
    form: &'a str,
    postings: &'a [Posting],
}

impl<'a> Piece<'a> {
    fn new(form: &'a str, postings: &'a [Posting]) -> Self {
        let stem = stem(form);
        Self {
            hash: hash_text(&stem, 0),
            stem,
            form,
            postings,
        }
    }
}

fn write_shard(mut pieces: Vec<&Piece>, total: usize) -> Vec<u8> {
    if pieces.is_empty() {
        // No term has this stem. It tells the shard from one that has lost its content.
        return br#"{"":[0]}"#.to_vec();
    }
    pieces.sort_unstable_by_key(|&piece| {
        let first_record = piece.postings[0].record;
        (piece.hash, &piece.stem, piece.form, first_record)
    });
    let mut out = vec![b'{'];
    let mut packed = String::new();
    let mut last_stems = vec![usize::MAX; total];
    // Terms have no character that JSON escapes, and writing to memory can't fail.
    for (number, of_stem) in pieces.chunk_by(|a, b| a.stem == b.stem).enumerate() {
        if number > 0 {
            out.push(b',');
        }
        let weight = term_weight(count_records(of_stem, number, &mut last_stems), total);
        let _ = write!(out, "\"{}\":[{weight}", of_stem[0].stem);
        for of_form in of_stem.chunk_by(|a, b| a.form == b.form) {
            let having = of_form.iter().map(|piece| piece.postings.len()).sum();
            let weight = term_weight(having, total);
            packed.clear();
            pack_postings(of_form, &mut packed);
            let _ = write!(out, ",\"{}\",{weight},\"{packed}\"", of_form[0].form);
        }
        out.push(b']');
    }
    out.push(b'}');
    out.shrink_to_fit();
    out
}

/// How many records have any form of a stem. `last_stems` holds the number of the last stem that
/// each record was counted for, which spares a set for each stem.
fn count_records(pieces: &[&Piece], stem_number: usize, last_stems: &mut [usize]) -> usize {
    let mut count = 0;
    for piece in pieces {
        for posting in piece.postings {
            let last_stem = &mut last_stems[posting.record as usize];
            if *last_stem != stem_number {
                count += 1;
            }
            *last_stem = stem_number;
        }
    }
    count
}

/// Three numbers for each posting: the gap from the record before, the impact and the sentences.
fn pack_postings(pieces: &[&Piece], out: &mut String) {
    let mut previous = 0;
    for posting in pieces.iter().flat_map(|piece| piece.postings) {
        pack(posting.record - previous, out);
        pack(posting.impact.into(), out);
        pack(posting.sentences.into(), out);
        previous = posting.record;
    }
}
