//! Builds the term shards of a search index. `ranking` reads them.

use std::io::Write;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::packing::{SENTENCES, pack};
use super::tokens::{is_unspaced, stem, tokens};
use crate::base::text::{fold, hash_text, pairs, singles};

/// BM25's usual constants: how soon repeats stop counting, and how much a field's length discounts them.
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

/// The terms of a stretch of records. A term's id is its position in `forms`, `tallies` and `postings`.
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

impl Batch {
    /// `form` is a slice of `text`, which has `PADDING` after it.
    fn id(&mut self, text: &str, form: &str) -> u32 {
        let next = self.forms.len() as u32;
        let id = match text.as_bytes()[offset(text, form)..].first_chunk::<8>() {
            Some(bytes) if form.len() <= 8 => *self
                .short_ids
                .entry(u64::from_be_bytes(*bytes) >> (64 - 8 * form.len()))
                .or_insert(next),
            _ => self
                .long_ids
                .get(form)
                .copied()
                .unwrap_or_else(|| *self.long_ids.entry(form.into()).or_insert(next)),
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
        // Without a branch, which would go either way at random.
        self.seen.push(id);
        self.seen
            .truncate(self.seen.len() - usize::from(tally.sentences != 0));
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
                    singles(token)
                        .chain(pairs(token))
                        .for_each(|term| self.count(&padded, term, weight, sentence));
                } else if token.len() <= LONGEST_TERM {
                    self.count(&padded, token, weight, sentence);
                }
                sentence += u32::from(ends_sentence(
                    &folded.as_bytes()[offset(folded, token) + token.len()..],
                ));
            }
        }
        for id in self.seen.drain(..) {
            let Tally {
                frequency,
                sentences: mut bits,
            } = std::mem::take(&mut self.tallies[id as usize]);
            let impact =
                ((IMPACT_STEPS * frequency * (K1 + 1.0) / (frequency + K1) + 0.5) as u16).max(1);
            let mut sentences = 0;
            while bits != 0 && bits.count_ones() <= 3 {
                sentences = sentences * (SENTENCES + 1) + bits.trailing_zeros();
                bits &= bits - 1;
            }
            self.postings[id as usize].push(Posting {
                record,
                impact,
                sentences: sentences as u16,
            });
        }
    }
}

/// Takes the bytes after a token. The last pattern is `。`.
fn ends_sentence(rest: &[u8]) -> bool {
    matches!(
        rest,
        [] | [b'\n', ..] | [b'.' | b'!' | b'?' | b':', b' ' | b'\n', ..] | [0xe3, 0x80, 0x82, ..]
    )
}

/// The bytes of each shard, for records that have one field for each weight.
pub fn shards(records: &[Vec<Arc<str>>], weights: &[f32], count: u32) -> Vec<Vec<u8>> {
    let average = |field: usize| {
        records
            .iter()
            .map(|fields| fields[field].len())
            .sum::<usize>() as f32
            / records.len() as f32
    };
    let averages: Vec<f32> = (0..weights.len())
        .map(|field| average(field).max(1.0))
        .collect();
    let batch_size = records.len().div_ceil(rayon::current_num_threads()).max(64);
    let read = |(number, records): (usize, &[Vec<Arc<str>>])| {
        let mut batch = Batch::default();
        for (record, fields) in (number * batch_size..).zip(records) {
            batch.add_record(record as u32, fields, weights, &averages);
        }
        batch
    };
    let batches: Vec<Batch> = records
        .par_chunks(batch_size)
        .enumerate()
        .map(read)
        .collect();

    let pieces = batches
        .par_iter()
        .flat_map(|batch| batch.forms.par_iter().zip(&batch.postings));
    let pieces: Vec<Piece> = pieces
        .map(|(form, postings)| Piece::new(form, postings))
        .collect();
    let mut sharded: Vec<Vec<&Piece>> = (0..count).map(|_| Vec::new()).collect();
    pieces
        .iter()
        .for_each(|piece| sharded[(piece.hash % count) as usize].push(piece));
    sharded
        .into_par_iter()
        .map(|pieces| write_shard(pieces, records.len()))
        .collect()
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
    pieces.sort_unstable_by_key(|&piece| {
        (
            piece.hash,
            &piece.stem,
            piece.form,
            piece.postings[0].record,
        )
    });
    let weight = |having: usize| {
        ((WEIGHT_STEPS * (1.0 + ((total - having) as f64 + 0.5) / (having as f64 + 0.5)).ln())
            .round() as u32)
            .max(1)
    };
    let (mut out, mut packed, mut last_stem) = (vec![b'{'], String::new(), vec![usize::MAX; total]);
    // Terms have no character that JSON escapes, and writing to memory can't fail.
    for (number, forms) in pieces.chunk_by(|a, b| a.stem == b.stem).enumerate() {
        let records = forms
            .iter()
            .flat_map(|piece| piece.postings)
            .map(|posting| posting.record as usize);
        let having = records
            .filter(|record| std::mem::replace(&mut last_stem[*record], number) != number)
            .count();
        let _ = write!(
            out,
            "{}\"{}\":[{}",
            if number == 0 { "" } else { "," },
            forms[0].stem,
            weight(having)
        );
        for form in forms.chunk_by(|a, b| a.form == b.form) {
            let mut last = 0;
            packed.clear();
            for Posting {
                record,
                impact,
                sentences,
            } in form.iter().flat_map(|piece| piece.postings)
            {
                pack(record - std::mem::replace(&mut last, *record), &mut packed);
                pack((*impact).into(), &mut packed);
                pack((*sentences).into(), &mut packed);
            }
            let _ = write!(
                out,
                ",\"{}\",{},\"{packed}\"",
                form[0].form,
                weight(form.iter().map(|piece| piece.postings.len()).sum())
            );
        }
        out.push(b']');
    }
    out.push(b'}');
    out.shrink_to_fit();
    out
}
