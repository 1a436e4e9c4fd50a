//! Reads a query as the terms to look up. `src/js/runtime/plan.js` is the same rule in JavaScript.

use indexmap::IndexSet;

use super::format::Vocabulary;
use super::runs::Units;
use super::synonyms::{OtherName, other_names};
use super::tokens::{is_unspaced, tokens};
use super::typed::TypedWords;
use crate::base::likeness::{unaccented, without_long_mark};
use crate::base::limits;

const QUOTES: [char; 4] = ['"', '“', '”', '„'];

/// A word counts as often as the query has it, up to this.
const MOST_REPEATS: usize = 8;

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
    /// How often the query has it, up to `MOST_REPEATS`.
    pub count: u64,
    /// The words of the query that a record needn't have if it has this one.
    pub replaced: Vec<String>,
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
    /// Like `de` in Spanish: it adds to a hit, but makes none.
    Little,
    /// A synonym, or the words of `wi-fi` as one. Records needn't have it.
    Added,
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
        units.terms(without_long_mark(token))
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

    pub fn new(query: &str, vocabulary: &Vocabulary, units: Units) -> Self {
        let typed = TypedWords::new(query);
        let query = &unaccented(query);
        let mut words = own_words(query, &typed, vocabulary);
        words.extend(added_words(query, vocabulary));

        let texts = Vec::from_iter(words.iter().map(|word| word.text.clone()));
        let whole = |number: usize| {
            let own = texts[number].split(' ');
            Vec::from_iter(own.flat_map(|token| whole_terms(token, units)))
        };
        let loose = |number: usize| match words[number].role {
            WordRole::Added => Vec::new(),
            _ => loose_terms(&texts[number], units),
        };
        // The whole terms of long runs come last, so they are the first to go at the limit.
        let quoted = (0..words.len()).filter(|number| words[*number].role == WordRole::Quoted);
        let mut terms: IndexSet<&str> = quoted.flat_map(whole).collect();
        let pieces = Vec::from_iter((0..words.len()).map(loose));
        for (number, pieces) in pieces.iter().enumerate() {
            terms.extend(if pieces.is_empty() {
                whole(number)
            } else {
                pieces.clone()
            });
        }
        terms.extend((0..words.len()).flat_map(whole));
        terms.truncate(limits::QUERY_TERMS);

        let numbers = |wanted: &[&str]| {
            (0..terms.len())
                .filter(|term| wanted.contains(&terms[*term]))
                .collect()
        };
        for (number, word) in words.iter_mut().enumerate() {
            (word.whole, word.loose) = (numbers(&whole(number)), numbers(&pieces[number]));
        }
        Self {
            words,
            phrases: quoted_texts(query)
                .map(|text| phrase(text, &terms, units))
                .collect(),
            terms: terms.into_iter().map(String::from).collect(),
        }
    }
}

impl QueryWord {
    fn new(text: String, role: WordRole) -> Self {
        Self {
            text,
            role,
            count: 1,
            replaced: Vec::new(),
            whole: Vec::new(),
            loose: Vec::new(),
        }
    }
}

/// Without the vocabulary's `common` words, if it has others.
fn own_words(query: &str, typed: &TypedWords, vocabulary: &Vocabulary) -> Vec<QueryWord> {
    let quoted: IndexSet<&str> = quoted_texts(query).flat_map(tokens).collect();
    let is_among = |list: &[String], token: &str| {
        !quoted.contains(token) && list.iter().any(|word| word == typed.get(token))
    };
    let mut kept: IndexSet<&str> = quoted.iter().copied().chain(tokens(query)).collect();
    if !kept.iter().all(|token| is_among(&vocabulary.common, token)) {
        kept.retain(|token| !is_among(&vocabulary.common, token));
    }
    let has_content = !kept.iter().all(|token| is_among(&vocabulary.little, token));
    let word = |token: &str| {
        let role = if quoted.contains(token) {
            WordRole::Quoted
        } else if has_content && is_among(&vocabulary.little, token) {
            WordRole::Little
        } else {
            WordRole::Plain
        };
        let repeats = tokens(query)
            .filter(|other| *other == token)
            .take(MOST_REPEATS);
        QueryWord {
            count: repeats.count() as u64,
            ..QueryWord::new(token.to_owned(), role)
        }
    };
    kept.into_iter().map(word).collect()
}

/// The words that hyphens join, each as one, and the synonyms of those outside quotes.
fn added_words(query: &str, vocabulary: &Vocabulary) -> Vec<QueryWord> {
    let mut own = Vec::from_iter(tokens(query));
    let without_hyphens = query.replace('-', "");
    let joined =
        tokens(&without_hyphens).filter(|token| !own.contains(token) && !is_unspaced(token));
    let as_one = |token: &str| OtherName {
        text: token.to_owned(),
        replaced: own
            .iter()
            .filter(|part| token.contains(*part))
            .map(|part| part.to_string())
            .collect(),
    };
    let mut names = Vec::from_iter(IndexSet::<&str>::from_iter(joined).into_iter().map(as_one));
    let quoted = Vec::from_iter(quoted_texts(query).flat_map(tokens));
    own.retain(|token| !quoted.contains(token));
    names.extend(other_names(&own, vocabulary));
    let word = |OtherName { text, replaced }| QueryWord {
        replaced,
        ..QueryWord::new(text, WordRole::Added)
    };
    names.into_iter().map(word).collect()
}
