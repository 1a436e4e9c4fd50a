//! The config's `synonyms`, as the build lists them and as a query meets them.
//! `src/js/runtime/synonyms.js` is the second half in JavaScript.

use super::format::{Synonym, Vocabulary};
use super::guesses::possible_stems;
use super::languages::Language;
use super::tokens::{accented, is_unspaced, tokens};
use super::words::FamilyWords;
use crate::base::likeness::{one_kana, unaccented, without_long_mark};

pub struct Synonyms {
    pub groups: Vec<Vec<String>>,
    /// The site's.
    pub language: Language,
}

impl Synonyms {
    /// `families` are in the order of their stems.
    pub(super) fn listed(&self, families: &[&FamilyWords]) -> Vec<Vec<Synonym>> {
        let word = |token: &str| {
            let (written, stem) = (unaccented(token), self.language.stem(token));
            let family = families
                .binary_search_by_key(&&stem, |family| &family.stem)
                .ok();
            let forms = family
                .filter(|_| !is_unspaced(token))
                .map(|found| &families[found].forms);
            let form = forms
                .and_then(|forms| forms.first())
                .map_or(&written, |(form, _)| form);
            (written.clone(), stem, form.clone())
        };
        let name = |name: &String| tokens(&accented(name)).map(word).collect();
        self.groups
            .iter()
            .map(|group| group.iter().map(name).collect())
            .collect()
    }
}

/// Another name for some words of a query.
pub struct OtherName {
    /// With a space between its words.
    pub text: String,
    pub replaced: Vec<String>,
}

/// `query` has the query's tokens, in their order.
pub fn other_names(query: &[&str], vocabulary: &Vocabulary) -> Vec<OtherName> {
    if vocabulary.synonyms.is_empty() {
        return Vec::new();
    }
    let stems = Vec::from_iter(query.iter().map(|token| possible_stems(token, vocabulary)));
    let is_word = |at: usize, (written, stem, _): &(String, String, String)| match query.get(at) {
        Some(token) if is_unspaced(written) => {
            one_kana(token).contains(&one_kana(without_long_mark(written)))
        }
        Some(token) => token == written || stems[at].contains(stem),
        None => false,
    };
    let find = |name: &Synonym| {
        let starts_at = |start: &usize| (*start..).zip(name).all(|(at, word)| is_word(at, word));
        let start = (0..query.len()).find(starts_at)?;
        query.get(start..start + name.len())
    };
    let mut names = Vec::new();
    for group in &vocabulary.synonyms {
        let Some(replaced) = group.iter().find_map(find) else {
            continue;
        };
        for name in group {
            // The site may have another form of the very name that was given.
            let text = Vec::from_iter(name.iter().map(|(.., form)| form.as_str())).join(" ");
            if !text.split(' ').all(|word| query.contains(&word)) {
                let replaced = replaced.iter().map(|token| token.to_string()).collect();
                names.push(OtherName { text, replaced });
            }
        }
    }
    names
}
