//! Builds the term shards of a search index. `crate::answer::search` reads them.

use std::io::Write;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::page::Text;
use crate::answer::spec::{PLACES, pack};
use crate::answer::text::{fold, hash_text, is_unspaced, pairs, singles, stem, tokens};

/// BM25's usual constants: how soon repeats stop counting, and how much a field's length discounts them.
const K1: f32 = 1.2;
const B: f32 = 0.75;
/// Impacts and weights are integers in these steps.
const IMPACT_STEPS: f32 = 16.0;
const WEIGHT_STEPS: f64 = 100.0;
/// Longer tokens are encoded data, which nobody types.
const LONGEST_TERM: usize = 100;

pub enum Field {
    Own(String),
    Page(Arc<Text>),
}

impl Field {
    pub fn text(&self) -> &str {
        match self {
            Self::Own(text) => text,
            Self::Page(text) => &text.plain,
        }
    }
}

struct Posting {
    record: u32,
    impact: u16,
    /// As `spec::PLACES` describes.
    places: u16,
}

#[derive(Default)]
struct Term {
    form: Box<str>,
    postings: Vec<Posting>,
    /// In the record being read: its occurrences, each weighted by its field, and its places as bits.
    frequency: f32,
    places: u32,
}

/// The terms of a stretch of records.
#[derive(Default)]
struct Batch {
    /// Nearly every form fits in a number, which is much quicker to look up than text.
    short_ids: FxHashMap<u128, u32>,
    long_ids: FxHashMap<Box<str>, u32>,
    terms: Vec<Term>,
    /// The terms of the record being read.
    seen: Vec<u32>,
}

impl Batch {
    fn count(&mut self, form: &str, weight: f32, sentence: u32) {
        let next = self.terms.len() as u32;
        let id = match form.len() <= size_of::<u128>() {
            true => {
                *self.short_ids.entry(form.bytes().fold(0, |key, byte| key << 8 | u128::from(byte))).or_insert(next)
            }
            false => *self.long_ids.entry(form.into()).or_insert(next),
        };
        if id == next {
            self.terms.push(Term { form: form.into(), ..Term::default() });
        }
        let term = &mut self.terms[id as usize];
        if term.places == 0 {
            self.seen.push(id);
        }
        term.frequency += weight;
        term.places |= 1 << (sentence % PLACES + 1);
    }

    /// BM25F: the fields' weighted counts are added before repeats are discounted.
    fn add_record(&mut self, record: u32, fields: &[Field], weights: &[f32], average_lengths: &[f32]) {
        let mut sentence = 0;
        for ((field, weight), average_length) in fields.iter().zip(weights).zip(average_lengths) {
            let weight = weight / (1.0 - B + B * field.text().len() as f32 / average_length);
            let folded = fold(field.text());
            for token in tokens(&folded) {
                if is_unspaced(token) {
                    singles(token).chain(pairs(token)).for_each(|term| self.count(term, weight, sentence));
                } else if token.len() <= LONGEST_TERM {
                    self.count(token, weight, sentence);
                }
                let end = token.as_ptr() as usize - folded.as_ptr() as usize + token.len();
                sentence += u32::from(ends_sentence(&folded.as_bytes()[end..]));
            }
        }
        for id in self.seen.drain(..) {
            let term = &mut self.terms[id as usize];
            let (frequency, mut bits) = (std::mem::take(&mut term.frequency), std::mem::take(&mut term.places));
            let impact = ((IMPACT_STEPS * frequency * (K1 + 1.0) / (frequency + K1) + 0.5) as u16).max(1);
            let mut places = 0;
            while bits != 0 && bits.count_ones() <= 3 {
                places = places * (PLACES + 1) + bits.trailing_zeros();
                bits &= bits - 1;
            }
            term.postings.push(Posting { record, impact, places: places as u16 });
        }
    }
}

/// Takes the bytes after a token. The last pattern is `。`.
fn ends_sentence(rest: &[u8]) -> bool {
    matches!(rest, [] | [b'\n', ..] | [b'.' | b'!' | b'?' | b':', b' ' | b'\n', ..] | [0xe3, 0x80, 0x82, ..])
}

/// The bytes of each shard, for records that have one field for each weight.
pub fn shards(records: &[Vec<Field>], weights: &[f32], count: u32) -> Vec<Vec<u8>> {
    let average = |field: usize| {
        records.iter().map(|fields| fields[field].text().len()).sum::<usize>() as f32 / records.len() as f32
    };
    let averages: Vec<f32> = (0..weights.len()).map(|field| average(field).max(1.0)).collect();
    let batch_size = records.len().div_ceil(rayon::current_num_threads()).max(64);
    let read = |(number, records): (usize, &[Vec<Field>])| {
        let mut batch = Batch::default();
        for (record, fields) in (number * batch_size..).zip(records) {
            batch.add_record(record as u32, fields, weights, &averages);
        }
        batch
    };
    let batches: Vec<Batch> = records.par_chunks(batch_size).enumerate().map(read).collect();

    let stems: Vec<Vec<Piece>> = batches
        .par_iter()
        .map(|batch| {
            batch.terms.iter().map(|Term { form, postings, .. }| Piece { stem: stem(form), form, postings }).collect()
        })
        .collect();
    let mut sharded: Vec<Vec<Piece>> = (0..count).map(|_| Vec::new()).collect();
    for piece in stems.into_iter().flatten() {
        sharded[(hash_text(&piece.stem, 0) % count) as usize].push(piece);
    }
    sharded.into_par_iter().map(|pieces| write_shard(pieces, records.len())).collect()
}

/// One batch's postings for one form.
struct Piece<'a> {
    stem: String,
    form: &'a str,
    postings: &'a [Posting],
}

fn write_shard(mut pieces: Vec<Piece>, total: usize) -> Vec<u8> {
    pieces
        .sort_unstable_by(|a, b| (&a.stem, a.form, a.postings[0].record).cmp(&(&b.stem, b.form, b.postings[0].record)));
    let weight = |having: usize| {
        ((WEIGHT_STEPS * (1.0 + ((total - having) as f64 + 0.5) / (having as f64 + 0.5)).ln()).round() as u32).max(1)
    };
    let (mut out, mut packed, mut last_stem) = (vec![b'{'], String::new(), vec![usize::MAX; total]);
    // Terms have no character that JSON escapes, and writing to memory can't fail.
    for (number, forms) in pieces.chunk_by(|a, b| a.stem == b.stem).enumerate() {
        let records = forms.iter().flat_map(|piece| piece.postings).map(|posting| posting.record as usize);
        let having = records.filter(|record| std::mem::replace(&mut last_stem[*record], number) != number).count();
        let _ = write!(out, "{}\"{}\":[{}", if number == 0 { "" } else { "," }, forms[0].stem, weight(having));
        for form in forms.chunk_by(|a, b| a.form == b.form) {
            let mut last = 0;
            packed.clear();
            for Posting { record, impact, places } in form.iter().flat_map(|piece| piece.postings) {
                pack(record - std::mem::replace(&mut last, *record), &mut packed);
                pack((*impact).into(), &mut packed);
                pack((*places).into(), &mut packed);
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
