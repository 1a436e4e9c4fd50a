//! Reads records into terms, each with the records that have it and its positions there.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::languages::Language;
use super::packing::{SENTENCES, pack, sentence_digits};
use super::runs::Units;
use super::tokens::{accented, is_unspaced, normalised, tokens};
use crate::base::likeness::spelled;
use crate::base::text::{composed, words};

/// BM25's constants: how soon repeats stop counting, and how much a field's length discounts
/// them.
const K1: f32 = 2.0;
const B: f32 = 0.75;
/// Impacts are integers in these steps.
const IMPACT_STEPS: f32 = 16.0;
/// Longer tokens are encoded data, which nobody types.
const LONGEST_TERM: usize = 100;
/// Lets eight bytes be read at the start of any token.
const PADDING: &str = "        ";

/// What is searched of one record.
pub struct Searched {
    pub language: Language,
    /// The text of each field.
    pub fields: Vec<Arc<str>>,
}

/// One form of one stem, with one set of accents, in a stretch of records.
pub struct Term {
    pub stem: String,
    pub form: String,
    /// Empty if that is the form.
    pub accented: String,
    /// Its first use, in lower case.
    pub written: String,
    pub uses: TermUses,
}

impl Term {
    pub fn with_accents(&self) -> &str {
        if self.accented.is_empty() {
            &self.form
        } else {
            &self.accented
        }
    }
}

/// Where a term stands. It is packed at once, which takes half the memory of numbers.
#[derive(Default)]
pub struct TermUses {
    /// How many records have the term.
    pub records: u32,
    /// How many of those are counted for its family by this term. A record counts by only one.
    pub family_records: u32,
    pub first_record: u32,
    pub last_record: u32,
    /// As `WordForm` has them, but without the gap before the first record.
    pub postings: String,
    /// As `Positions` describes.
    pub positions: String,
    /// The id of its family's first term.
    family: u32,
}

/// A term in the record being read.
#[derive(Default)]
struct Tally {
    /// Its occurrences, each weighted by its field.
    frequency: f32,
    /// As bits.
    sentences: u32,
    last_position: u32,
}

/// What each token of one language stands for: its own term, then its other spellings.
#[derive(Default)]
struct KnownTokens {
    /// Most tokens fit in a number, which is much quicker to look up than text.
    short: FxHashMap<u64, Meaning>,
    long: FxHashMap<Box<str>, Meaning>,
}

#[derive(Clone)]
struct Meaning {
    term: u32,
    /// In `Batch::others`.
    others: Range<u32>,
}

/// The terms of a stretch of records. A term's id is its position in `terms`, `tallies` and
/// `counted_records`.
#[derive(Default)]
struct Batch {
    /// By stem and accented form.
    ids: FxHashMap<String, u32>,
    /// The id of each stem's first term.
    families: FxHashMap<String, u32>,
    terms: Vec<Term>,
    tallies: Vec<Tally>,
    /// For a family's first term, the last record that is counted for the family.
    counted_records: Vec<Option<u32>>,
    others: Vec<u32>,
    /// The terms of the record being read.
    seen: Vec<u32>,
}

/// Reads one record into a batch.
struct RecordReader<'a> {
    batch: &'a mut Batch,
    known: &'a mut KnownTokens,
    language: Language,
    /// Of the field being read.
    weight: f32,
    sentence: u32,
    /// Counts words, and the units of unspaced scripts, from 1.
    position: u32,
}

/// The terms of records that have one field for each weight. A term may come several times, in the
/// order of its records.
pub fn read(records: &[Searched], weights: &[f32]) -> Vec<Term> {
    let average_lengths: Vec<f32> = (0..weights.len())
        .map(|field| average_length(records, field))
        .collect();
    let batch_size = records.len().div_ceil(batch_count(records)).max(64);
    let read_batch = |(number, records): (usize, &[Searched])| {
        let mut batch = Batch::default();
        let mut known = FxHashMap::<Language, KnownTokens>::default();
        for (record, searched) in (number * batch_size..).zip(records) {
            let mut reader = RecordReader {
                batch: &mut batch,
                known: known.entry(searched.language).or_default(),
                language: searched.language,
                weight: 0.0,
                sentence: 0,
                position: 1,
            };
            // BM25F: the fields' weighted counts are added before repeats are discounted.
            for (number, field) in searched.fields.iter().enumerate() {
                let length = field.len() as f32 / average_lengths[number];
                reader.weight = weights[number] / (1.0 - B + B * length);
                reader.read_field(field);
            }
            batch.end_record(record as u32);
        }
        batch.terms
    };
    let batches = records.par_chunks(batch_size).enumerate();
    batches.flat_map_iter(read_batch).collect()
}

/// Each batch learns the words anew, which takes as long as reading megabytes of them. So a small
/// site leaves half the threads to the writing of its other files.
fn batch_count(records: &[Searched]) -> usize {
    const WORTHWHILE_BYTES: usize = 4 << 20;
    let fields = records.iter().flat_map(|record| &record.fields);
    let bytes: usize = fields.map(|field| field.len()).sum();
    let threads = rayon::current_num_threads();
    (bytes / WORTHWHILE_BYTES).clamp(threads.div_ceil(2), threads)
}

fn average_length(records: &[Searched], field: usize) -> f32 {
    let total: usize = records
        .iter()
        .map(|record| record.fields[field].len())
        .sum();
    (total as f32 / records.len() as f32).max(1.0)
}

impl RecordReader<'_> {
    fn read_field(&mut self, field: &str) {
        let padded = normalised(field) + PADDING;
        let text = &padded[..padded.len() - PADDING.len()];
        // Where the words that hyphens join began, and where another would.
        let mut chain = 0..usize::MAX;
        for token in tokens(text) {
            let start = offset(text, token);
            let end = start + token.len();
            let rest = &text.as_bytes()[end..];
            if !token.as_bytes()[0].is_ascii() && is_unspaced(token) {
                self.read_run(&padded, token);
                self.sentence += u32::from(ends_at_space(token) && rest.starts_with(b" "));
            } else {
                self.count(&padded, token, true);
                self.position += 1;
                let first = if start == chain.end {
                    chain.start
                } else {
                    start
                };
                if rest.first() == Some(&b'-') {
                    chain = first..end + 1;
                } else if first < start && text[first..].starts_with(char::is_alphabetic) {
                    self.count(&padded, &text[first..end], false);
                }
            }
            if ends_sentence(rest) {
                self.sentence += 1;
                // No phrase goes on into another paragraph, item or field.
                let ends_line = matches!(rest, [] | [b'\n', ..] | [_, b'\n', ..]);
                self.position += u32::from(ends_line);
            }
        }
        self.position += 1;
    }

    fn read_run(&mut self, padded: &str, run: &str) {
        for (unit, pair) in Units::Clusters.with_pairs(run) {
            self.count(padded, unit, true);
            if let Some(pair) = pair {
                self.count(padded, pair, true);
            }
            self.position += 1;
        }
    }

    /// `token` is a slice of `padded`. Only what stands in the text as it is has a position.
    fn count(&mut self, padded: &str, token: &str, has_position: bool) {
        if token.len() > LONGEST_TERM {
            return;
        }
        let Meaning { term, others } = self.meaning(padded, token);
        self.tally(term);
        if has_position {
            self.batch.add_position(term, self.position);
        }
        for other in others {
            self.tally(self.batch.others[other as usize]);
        }
    }

    fn meaning(&mut self, padded: &str, token: &str) -> Meaning {
        let key = short_key(padded, token);
        let known = match key {
            Some(key) => self.known.short.get(&key),
            None => self.known.long.get(token),
        };
        if let Some(meaning) = known {
            return meaning.clone();
        }
        let meaning = self.batch.learn(token, self.language);
        match key {
            Some(key) => self.known.short.insert(key, meaning.clone()),
            None => self.known.long.insert(token.into(), meaning.clone()),
        };
        meaning
    }

    fn tally(&mut self, id: u32) {
        let tally = &mut self.batch.tallies[id as usize];
        let is_first_in_record = tally.sentences == 0;
        push_if(&mut self.batch.seen, id, is_first_in_record);
        tally.frequency += self.weight;
        tally.sentences |= 1 << (self.sentence % SENTENCES + 1);
    }
}

impl Batch {
    /// `Wi-Fi` stands for `wifi`, `applyVoucher` also for its two words, and `Lübeck` also for
    /// `Luebeck`.
    #[cold]
    fn learn(&mut self, token: &str, language: Language) -> Meaning {
        let written = composed(token.replace('-', "").to_lowercase());
        let stem = language.stem(&written);
        let term = self.id(&stem, &written);
        let mut others = Vec::new();
        if token.contains(char::is_uppercase) && !token.contains('-') {
            let parts = words(token);
            for part in parts.iter().filter(|_| parts.len() > 1) {
                others.push(self.id(&language.stem(part), part));
            }
            if written.contains(['ä', 'ö', 'ü']) {
                let with_e = (written.replace('ä', "ae").replace('ö', "oe")).replace('ü', "ue");
                others.push(self.id(&stem, &with_e));
            }
        }
        let start = self.others.len() as u32;
        self.others.extend(others);
        Meaning {
            term,
            others: start..self.others.len() as u32,
        }
    }

    fn id(&mut self, stem: &str, written: &str) -> u32 {
        let form = spelled(written);
        // A stemmer may leave nothing of a short word.
        let stem = if stem.is_empty() { &form } else { stem };
        let next = self.terms.len() as u32;
        let accented = (!written.is_ascii()).then(|| accented(written));
        let key = [stem, " ", accented.as_ref().unwrap_or(&form)].concat();
        let id = *self.ids.entry(key).or_insert(next);
        if id == next {
            self.tallies.push(Tally::default());
            self.counted_records.push(None);
            self.terms.push(Term {
                uses: TermUses {
                    family: *self.families.entry(stem.to_owned()).or_insert(id),
                    ..TermUses::default()
                },
                stem: stem.to_owned(),
                accented: accented
                    .filter(|spelling| *spelling != form)
                    .unwrap_or_default(),
                form,
                written: written.to_owned(),
            });
        }
        id
    }

    fn add_position(&mut self, id: u32, position: u32) {
        let last = &mut self.tallies[id as usize].last_position;
        pack(
            position - *last,
            &mut self.terms[id as usize].uses.positions,
        );
        *last = position;
    }

    fn end_record(&mut self, record: u32) {
        for id in self.seen.drain(..) {
            let tally = std::mem::take(&mut self.tallies[id as usize]);
            let uses = &mut self.terms[id as usize].uses;
            pack(0, &mut uses.positions);
            if uses.records == 0 {
                uses.first_record = record;
            } else {
                pack(record - uses.last_record, &mut uses.postings);
            }
            pack(impact(tally.frequency).into(), &mut uses.postings);
            pack(sentence_digits(tally.sentences).into(), &mut uses.postings);
            uses.last_record = record;
            uses.records += 1;
            let counted = self.counted_records[uses.family as usize].replace(record);
            uses.family_records += u32::from(counted != Some(record));
        }
    }
}

/// Where `part` starts in `text`, of which it is a slice.
fn offset(text: &str, part: &str) -> usize {
    part.as_ptr() as usize - text.as_ptr() as usize
}

/// The bytes of a token as one number, if they fit. `token` is a slice of `padded`.
fn short_key(padded: &str, token: &str) -> Option<u64> {
    if token.len() > 8 {
        return None;
    }
    let bytes = padded.as_bytes()[offset(padded, token)..].first_chunk::<8>()?;
    let surplus_bits = 64 - 8 * token.len();
    Some(u64::from_be_bytes(*bytes) >> surplus_bits)
}

/// Pushes `id` if `condition` holds. It always pushes and then cuts the list to length, since a
/// branch would go either way at random.
fn push_if(list: &mut Vec<u32>, id: u32, condition: bool) {
    let length = list.len() + usize::from(condition);
    list.push(id);
    list.truncate(length);
}

/// BM25's discount of repeats, in `IMPACT_STEPS`.
fn impact(frequency: f32) -> u16 {
    let steps = IMPACT_STEPS * frequency * (K1 + 1.0) / (frequency + K1);
    let rounded = (steps + 0.5) as u16;
    rounded.max(1)
}

/// Thai, Lao, Myanmar and Khmer put a space where other scripts put a stop.
fn ends_at_space(run: &str) -> bool {
    run.ends_with(|c| ('\u{e00}'..='\u{17ff}').contains(&c))
}

/// Takes the bytes after a token. The last pattern is `。`.
fn ends_sentence(rest: &[u8]) -> bool {
    matches!(
        rest,
        [] | [b'\n', ..] | [b'.' | b'!' | b'?' | b':', b' ' | b'\n', ..] | [0xe3, 0x80, 0x82, ..]
    )
}
