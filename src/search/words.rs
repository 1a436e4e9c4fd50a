//! Lists the words of an index, for near matches to one that it lacks.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::tokens::is_unspaced;
use crate::base::json::to_json;
use crate::base::text::{hash_text, singles};

/// A slip is seldom in the first character, so that decides which of `count` files has a word.
pub fn file_of(word: &str, count: u32) -> u32 {
    hash_text(singles(word).next().unwrap_or_default(), 0) % count
}

/// The bytes of each file. A form may come several times, each with a number of its records.
pub fn files<'a>(forms: impl Iterator<Item = (&'a str, usize)>, count: u32) -> Vec<Vec<u8>> {
    let is_word = |form: &str| form.starts_with(char::is_alphabetic) && !is_unspaced(form);
    let mut records = FxHashMap::<&str, usize>::default();
    for (word, having) in forms.filter(|(form, _)| is_word(form)) {
        *records.entry(word).or_default() += having;
    }
    let mut words = Vec::from_iter(records);
    words.sort_unstable_by_key(|(word, having)| (Reverse(*having), *word));
    // The empty word tells a file from one that has lost its content.
    let mut files = vec![vec![""]; count as usize];
    for (word, _) in words {
        files[file_of(word, count) as usize].push(word);
    }
    files.iter().map(to_json).collect()
}
