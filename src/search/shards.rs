//! Writes the files that `format` describes.

use std::fmt::Write;
use std::ops::Range;

use rayon::prelude::*;

use super::format::{Positions, Vocabulary};
use super::languages::{COMMON_ENGLISH, Language};
use super::little::LittleWords;
use super::packing::pack;
use super::postings::{self, Searched, Term};
use super::synonyms::Synonyms;
use super::tokens::accented;
use super::words::{self, FamilyWords};
use crate::base::json::to_json;

/// Weights are integers in these steps.
const WEIGHT_STEPS: f64 = 100.0;
/// A word like "which" is rare in a text, and still says little of what a question is about.
const LITTLE_WORD_DIVISOR: u32 = 8;

/// Gives the bytes of each file. A shard is put together on demand, so that an index isn't in
/// memory twice.
pub struct TermFiles {
    pub vocabulary: Vec<u8>,
    pub words: Vec<Vec<u8>>,
    families: Vec<WrittenFamily>,
    /// For each shard, its families.
    shards: Vec<Range<usize>>,
    /// For each shard, its `elsewhere` as JSON.
    elsewhere: Vec<Vec<u8>>,
}

impl TermFiles {
    pub fn shard(&self, number: usize) -> Vec<u8> {
        let entries =
            Vec::from_iter(self.families_of(number).map(|family| &*family.entry)).join(",");
        [
            b"[[",
            entries.as_bytes(),
            b"],",
            &self.elsewhere[number],
            b"]",
        ]
        .concat()
    }

    pub fn positions(&self, number: usize) -> Vec<u8> {
        let of_forms = |family: &WrittenFamily| {
            Vec::from_iter(family.positions.iter().map(|parts| parts.concat()))
        };
        to_json(&Positions::from_iter(
            self.families_of(number).map(of_forms),
        ))
    }

    fn families_of(&self, shard: usize) -> impl Iterator<Item = &WrittenFamily> {
        self.families[self.shards[shard].clone()].iter()
    }
}

struct WrittenFamily {
    words: FamilyWords,
    /// Its forms that are little words, with their accents.
    little: Vec<String>,
    /// Its JSON in a shard.
    entry: String,
    /// For each form, those of each stretch of records.
    positions: Vec<Vec<String>>,
}

/// For records that have one field for each weight: `count` shards, and `word_files` of words.
pub fn build(
    records: &[Searched],
    weights: &[f32],
    synonyms: &Synonyms,
    count: usize,
    word_files: u32,
) -> TermFiles {
    let little = LittleWords::new(records);
    let families = families(postings::read(records, weights), records.len(), &little);
    let ranges = cut(&families, count);
    let shards = Vec::from_iter(ranges.iter().map(|range| &families[range.clone()]));
    let has_english = records
        .iter()
        .any(|record| record.language == Language::ENGLISH);
    let all_words: Vec<&FamilyWords> = families.iter().map(|family| &family.words).collect();
    let (affixes, words) = rayon::join(
        || words::affixes(&all_words, has_english),
        || words::files(&all_words, word_files),
    );
    let mut vocabulary = Vocabulary {
        starts: shards.windows(2).filter_map(start_of_second).collect(),
        common: common_words(&little, &all_words, has_english),
        little: families
            .iter()
            .flat_map(|family| family.little.clone())
            .collect(),
        synonyms: synonyms.listed(&all_words),
        ..affixes
    };

    vocabulary.moved = moved_forms(&shards, &all_words, &vocabulary);

    let mut elsewhere = vec![Vec::new(); count];
    for (number, shard) in shards.iter().enumerate() {
        for FamilyWords { stem, forms, .. } in shard.iter().map(|family| &family.words) {
            for (form, _) in forms {
                let sorted_in = vocabulary.shard_of(form);
                if sorted_in != number && !elsewhere[sorted_in].ends_with(&[(form, stem)]) {
                    elsewhere[sorted_in].push((form, stem));
                }
            }
        }
    }
    TermFiles {
        vocabulary: to_json(&vocabulary),
        words,
        elsewhere: elsewhere.iter().map(to_json).collect(),
        shards: ranges,
        families,
    }
}

/// Those of the families that fill a shard. A form that is also a stem stays with its own family.
fn moved_forms(
    shards: &[&[WrittenFamily]],
    families: &[&FamilyWords],
    vocabulary: &Vocabulary,
) -> Vec<(String, usize)> {
    let mut moved = Vec::new();
    for (number, shard) in shards.iter().enumerate() {
        let [family] = shard else { continue };
        for (form, _) in &family.words.forms {
            let as_stem = families.binary_search_by_key(&form, |family| &family.stem);
            if as_stem.is_err() && vocabulary.shard_of(form) != number {
                moved.push((form.clone(), number));
            }
        }
    }
    moved
}

/// With the little words that no record has, so that a call doesn't take them for slips.
fn common_words(little: &LittleWords, families: &[&FamilyWords], has_english: bool) -> Vec<String> {
    let mut little = little.of_main_language();
    let has_little = !little.is_empty();
    let forms = families.iter().flat_map(|family| &family.forms);
    for (_, written) in forms.filter(|_| has_little) {
        little.remove(&accented(written));
    }
    let mut common = Vec::from_iter(little);
    common.sort_unstable();
    let english = COMMON_ENGLISH.split(' ').filter(|_| has_english);
    common.extend(english.map(String::from));
    common
}

/// In the order of their stems.
fn families(mut terms: Vec<Term>, total: usize, little: &LittleWords) -> Vec<WrittenFamily> {
    // A token of nothing but marks has no form.
    terms.retain(|term| !term.form.is_empty());
    terms.par_sort_by(|a, b| (&a.stem, &a.form, &a.accented).cmp(&(&b.stem, &b.form, &b.accented)));
    let of_stems = terms.par_chunk_by_mut(|a, b| a.stem == b.stem);
    of_stems.map(|terms| family(terms, total, little)).collect()
}

/// Takes what the terms hold, so that an index isn't in memory twice.
fn family(terms: &mut [Term], total: usize, little: &LittleWords) -> WrittenFamily {
    let uses = |term: &Term| term.uses.records as usize;
    let as_little = Vec::from_iter(terms.iter().map(|term| little.uses_of(term)));
    let is_little = 2 * as_little.iter().sum::<usize>() > terms.iter().map(uses).sum();
    let listed = terms
        .iter()
        .zip(as_little)
        .filter(|(_, uses)| is_little && *uses > 0);
    let mut little = Vec::from_iter(listed.map(|(term, _)| term.with_accents().to_owned()));
    little.dedup();
    let divisor = if is_little { LITTLE_WORD_DIVISOR } else { 1 };
    let weight = |having: usize| weight(having, total).div_ceil(divisor);
    let records = terms
        .iter()
        .map(|term| term.uses.family_records as usize)
        .sum();
    let stem = terms[0].stem.clone();
    // Terms have no character that JSON escapes, and writing to memory can't fail.
    let mut entry = format!("[\"{stem}\",{},[", weight(records));
    let mut positions = Vec::new();
    let mut forms = Vec::new();
    for of_form in terms.chunk_by_mut(|a, b| (&a.form, &a.accented) == (&b.form, &b.accented)) {
        let having: usize = of_form.iter().map(uses).sum();
        let comma = if forms.is_empty() { "" } else { "," };
        let Term { form, written, .. } = &of_form[0];
        forms.push((having, (form.clone(), written.clone())));
        let _ = write!(entry, "{comma}[\"{form}\",{},\"", weight(having));
        let mut own_positions = Vec::new();
        let mut previous = 0;
        for term in &mut *of_form {
            let uses = std::mem::take(&mut term.uses);
            own_positions.push(uses.positions);
            pack(uses.first_record - previous, &mut entry);
            entry.push_str(&uses.postings);
            previous = uses.last_record;
        }
        match &*of_form[0].accented {
            "" => entry.push_str("\"]"),
            accented => entry.extend(["\",\"", accented, "\"]"]),
        }
        positions.push(own_positions);
    }
    // `Lübeck` comes before the `Luebeck` that it also stands for.
    forms.sort_by_key(|(having, (_, written))| (std::cmp::Reverse(*having), written.is_ascii()));
    WrittenFamily {
        words: FamilyWords {
            stem,
            records,
            forms: forms.into_iter().map(|(_, form)| form).collect(),
        },
        little,
        entry: [&entry, "]]"].concat(),
        positions,
    }
}

/// BM25's inverse document frequency, in `WEIGHT_STEPS`, of a term that `having` of `total` records
/// have.
fn weight(having: usize, total: usize) -> u32 {
    let rarity = ((total - having) as f64 + 0.5) / (having as f64 + 0.5);
    let steps = WEIGHT_STEPS * (1.0 + rarity).ln();
    (steps.round() as u32).max(1)
}

/// `count` shards of about one size. A large family is alone in its shard, so that a search for a
/// rare word doesn't pay for a common one. If the families run out, the last shards are empty.
fn cut(families: &[WrittenFamily], count: usize) -> Vec<Range<usize>> {
    let mut bytes_left: usize = families.iter().map(|family| family.entry.len()).sum();
    let mut shards = Vec::with_capacity(count);
    let mut start = 0;
    for shards_left in (1..=count).rev() {
        let share = bytes_left / shards_left;
        let mut bytes = 0;
        let fits = |family: &&WrittenFamily| {
            let size = family.entry.len();
            let fits = bytes == 0 || bytes + size / 2 <= share;
            bytes += if fits { size } else { 0 };
            fits
        };
        let end = start + families[start..].iter().take_while(fits).count();
        shards.push(start..end);
        start = end;
        bytes_left -= bytes;
    }
    shards
}

/// The shortest text that is sorted between the stems of two shards. It also leaves the forms of
/// the last family in the first shard, where that can be, which spares a search a second file.
fn start_of_second(shards: &[&[WrittenFamily]]) -> Option<String> {
    let last = &shards[0].last()?.words;
    let first = &shards[1].first()?.words.stem;
    let forms = last.forms.iter().map(|(form, _)| form);
    let latest = forms
        .filter(|form| *form < first)
        .fold(&last.stem, Ord::max);
    let ends = (1..=first.len()).filter_map(|end| first.get(..end));
    ends.map(String::from).find(|start| start > latest)
}
