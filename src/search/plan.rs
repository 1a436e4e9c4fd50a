//! Reads a query as the terms to look up. `src/js/runtime/plan.js` is the same rule in JavaScript.

use indexmap::IndexSet;

use super::runs::Units;
use super::tokens::{is_unspaced, tokens};
use crate::base::limits;

const QUOTES: [char; 4] = ['"', '“', '”', '„'];

/// Terms are named by their position in `terms`.
pub struct Plan {
    pub terms: Vec<String>,
    pub words: Vec<QueryWord>,
    pub phrases: Vec<Phrase>,
}

/// One token of the query.
pub struct QueryWord {
    pub text: String,
    pub role: WordRole,
    /// These score together, in the records that have them all.
    pub whole: Vec<usize>,
    /// These score singly, if no record has the whole.
    pub loose: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum WordRole {
    Plain,
    /// It means what it says, and so is never guessed at.
    Quoted,
    /// The words of `wi-fi` as one, which records needn't have.
    Joined,
}

pub struct Phrase {
    pub text: String,
    /// Each term, with how far into the phrase it stands.
    pub terms: Vec<(usize, u32)>,
}

fn is_hiragana(c: char) -> bool {
    ('\u{3041}'..='\u{3096}').contains(&c)
}

fn whole_terms(token: &str, units: Units) -> Vec<&str> {
    if is_unspaced(token) {
        units.terms(token)
    } else {
        vec![token]
    }
}

/// A long run that no record has whole is likely a sentence. These are its pieces, without the
/// hiragana that join them.
fn loose_terms(token: &str, units: Units) -> Vec<&str> {
    if !is_unspaced(token) || token.chars().count() < 4 {
        return Vec::new();
    }
    if token.chars().all(is_hiragana) {
        return units.terms(token);
    }
    token
        .split(is_hiragana)
        .filter(|piece| !piece.is_empty())
        .flat_map(|piece| units.terms(piece))
        .collect()
}

/// What stands between quotes. One that isn't closed yet quotes nothing.
fn quoted_texts(query: &str) -> impl Iterator<Item = &str> {
    let closed = query.split(QUOTES).take(query.matches(QUOTES).count());
    let texts = closed.skip(1).step_by(2);
    texts.filter(|text| tokens(text).next().is_some())
}

fn phrase(text: &str, terms: &IndexSet<&str>, units: Units) -> Phrase {
    let mut placed = Vec::new();
    let mut start = 0;
    for token in tokens(text) {
        let own = whole_terms(token, units).into_iter().zip(start..);
        placed.extend(own.filter_map(|(term, at)| Some((terms.get_index_of(term)?, at))));
        start += if is_unspaced(token) {
            units.with_pairs(token).count() as u32
        } else {
            1
        };
    }
    Phrase {
        text: text.to_owned(),
        terms: placed,
    }
}

impl Plan {
    /// Whether most of the query is outside quotes. It is then likely a question that names
    /// something, and a phrase that no record has counts as its words.
    pub fn is_mostly_unquoted(&self) -> bool {
        let quoted: usize = self.phrases.iter().map(|phrase| phrase.terms.len()).sum();
        self.terms.len() > 2 * quoted
    }

    /// `query` is spelled as the index is. `common` words are left out if it has others.
    pub fn new(query: &str, common: &[String], units: Units) -> Self {
        let whole_terms = |token| whole_terms(token, units);
        let loose_terms = |token| loose_terms(token, units);
        let quoted: IndexSet<&str> = quoted_texts(query).flat_map(tokens).collect();
        let all: IndexSet<&str> = quoted.iter().copied().chain(tokens(query)).collect();
        let is_telling = |token: &&str| quoted.contains(token) || common.iter().all(|c| c != token);
        let has_telling = all.iter().any(is_telling);
        let without_hyphens = query.replace('-', "");
        let joined =
            tokens(&without_hyphens).filter(|token| !all.contains(token) && !is_unspaced(token));
        let kept = all
            .iter()
            .copied()
            .filter(|token| is_telling(token) || !has_telling);
        let kept: IndexSet<&str> = kept.chain(joined).collect();

        // The whole terms of long runs come last, so they are the first to go at the limit.
        let mut terms: IndexSet<&str> = quoted.iter().copied().flat_map(whole_terms).collect();
        for token in &kept {
            let loose = loose_terms(token);
            terms.extend(if loose.is_empty() {
                whole_terms(token)
            } else {
                loose
            });
        }
        terms.extend(kept.iter().copied().flat_map(whole_terms));
        terms.truncate(limits::QUERY_TERMS);

        let numbers = |wanted: Vec<&str>| -> Vec<usize> {
            (0..terms.len())
                .filter(|term| wanted.contains(&terms[*term]))
                .collect()
        };
        let word = |token| QueryWord {
            text: String::from(token),
            role: if quoted.contains(token) {
                WordRole::Quoted
            } else if all.contains(token) {
                WordRole::Plain
            } else {
                WordRole::Joined
            },
            whole: numbers(whole_terms(token)),
            loose: numbers(loose_terms(token)),
        };
        Self {
            words: kept.iter().copied().map(word).collect(),
            phrases: quoted_texts(query)
                .map(|text| phrase(text, &terms, units))
                .collect(),
            terms: terms.into_iter().map(String::from).collect(),
        }
    }
}
