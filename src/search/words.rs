//! Lists the words of an index and how they are inflected, for `guesses` at one that it lacks.

use std::cmp::Reverse;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::format::{Vocabulary, words_file_of};
use super::languages::{ENGLISH_FORMS, Language};
use super::tokens::is_unspaced;
use crate::base::json::to_json;

const MOST_PREFIXES: usize = 12;
const MOST_ENDINGS: usize = 120;
/// In characters.
const LONGEST_PREFIX: usize = 4;
/// So many characters of a stem show where it stands in a form.
const TELLING_START: usize = 3;

pub struct FamilyWords {
    pub stem: String,
    /// How many have any of its forms.
    pub records: usize,
    /// Each as it is spelled and as it was written, the commonest first.
    pub forms: Vec<(String, String)>,
}

impl FamilyWords {
    fn is_word(&self) -> bool {
        self.stem.starts_with(char::is_alphabetic) && !is_unspaced(&self.stem)
    }
}

/// The bytes of each file.
pub fn files(families: &[&FamilyWords], count: u32) -> Vec<Vec<u8>> {
    let mut families = Vec::from_iter(families.iter().filter(|family| family.is_word()));
    families.sort_by_key(|family| Reverse(family.records));
    // The empty text tells a file from one that has lost its content.
    let mut files = vec![vec![String::new()]; count as usize];
    for FamilyWords { stem, forms, .. } in families {
        let mut line = stem.clone();
        let mut numbers = vec![words_file_of(stem, count)];
        for (form, written) in forms {
            line.extend([" ", written]);
            numbers.push(words_file_of(form, count));
        }
        numbers.sort_unstable();
        numbers.dedup();
        for number in numbers {
            files[number as usize].push(line.clone());
        }
    }
    files.iter().map(to_json).collect()
}

/// A vocabulary with only its prefixes and endings: the commonest that the stemmer took off.
pub fn affixes(families: &[&FamilyWords], has_english: bool) -> Vocabulary {
    let samples: Vec<_> = (ENGLISH_FORMS.split(' ').filter(|_| has_english))
        .map(|form| (form, Language::ENGLISH.stem(form)))
        .collect();
    let samples = samples.iter().map(|(form, stem)| (*form, stem.as_str()));
    let own = (families.iter().filter(|family| family.is_word())).flat_map(|family| {
        family
            .forms
            .iter()
            .map(|(form, _)| (&**form, &*family.stem))
    });
    let (prefixes, endings): (Vec<_>, Vec<_>) = (samples.chain(own))
        .filter_map(|(form, stem)| around_stem(form, stem))
        .unzip();
    let owned = |(ending, instead): (&str, &str)| (ending.to_owned(), instead.to_owned());
    Vocabulary {
        prefixes: commonest(prefixes, MOST_PREFIXES)
            .map(String::from)
            .collect(),
        endings: commonest(endings, MOST_ENDINGS).map(owned).collect(),
        ..Vocabulary::default()
    }
}

/// A form's prefix, and its ending with what the stem has there instead.
fn around_stem<'a>(form: &'a str, stem: &'a str) -> Option<(&'a str, (&'a str, &'a str))> {
    let telling = stem.char_indices().nth(TELLING_START);
    let start = &stem[..telling.map_or(stem.len(), |(end, _)| end)];
    let (prefix, rest) = form.split_at(form.find(start)?);
    let alike = rest.chars().zip(stem.chars()).take_while(|(a, b)| a == b);
    let shared: usize = alike.map(|(c, _)| c.len_utf8()).sum();
    let is_prefix = prefix.chars().count() <= LONGEST_PREFIX;
    is_prefix.then_some((prefix, (&rest[shared..], &stem[shared..])))
}

/// Without the empty value.
fn commonest<T: Default + Hash + Ord>(all: Vec<T>, most: usize) -> impl Iterator<Item = T> {
    let mut counts = FxHashMap::<T, usize>::default();
    for one in all.into_iter().filter(|one| *one != T::default()) {
        *counts.entry(one).or_default() += 1;
    }
    let mut counted = Vec::from_iter(counts.into_iter().map(|(one, n)| (Reverse(n), one)));
    counted.sort_unstable();
    counted.into_iter().take(most).map(|(_, one)| one)
}
