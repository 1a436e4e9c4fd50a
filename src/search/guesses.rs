//! Finds the words of a site that may be meant by one that it lacks. `src/js/runtime/guesses.js` is
//! the same rule in JavaScript.

use super::format::Vocabulary;
use super::tokens::is_unspaced;
use crate::base::likeness::spelled;

const MOST_GUESSES: usize = 40;
/// These are in characters. Shorter texts are alike by chance.
const SHORTEST_STEM: usize = 3;
const SHORTEST_SLIP: usize = 4;
const SHORTEST_ROOT: usize = 4;
const LONGEST_ENDING: usize = 4;
/// From this length on, a stem is still known with one letter wrong or missing.
const FIRM_STEM: usize = 5;

pub struct Guess {
    pub stem: String,
    pub form: String,
    pub written: String,
}

/// A word to guess at.
#[derive(Clone, Copy)]
pub struct Unsure<'a> {
    pub word: &'a str,
    /// Whether records have it, so that it can only be the start of others.
    pub is_known: bool,
}

/// Whether a form is the word with no more than the ending of a plural, a case or a tense.
fn is_inflected(form: &str, word: &str) -> bool {
    let ending = form.strip_prefix(word);
    ending.is_none_or(|ending| ending.chars().count() <= 2 || ending.ends_with("ing"))
}

/// Numbers, single letters and unspaced scripts mean what they say.
pub fn may_be_guessed(word: &str) -> bool {
    word.chars().count() > 1 && word.starts_with(char::is_alphabetic) && !is_unspaced(word)
}

/// The word, and what each prefix leaves of it.
pub fn bases<'a>(word: &'a str, vocabulary: &Vocabulary) -> Vec<&'a str> {
    let rests = (vocabulary.prefixes.iter()).filter_map(|prefix| word.strip_prefix(prefix));
    let rests = rests.filter(|rest| rest.chars().count() >= SHORTEST_STEM);
    [word].into_iter().chain(rests).collect()
}

/// The stems of which the word would be a form, going by the site's other words.
pub(super) fn possible_stems(word: &str, vocabulary: &Vocabulary) -> Vec<String> {
    let mut stems = Vec::new();
    for base in bases(word, vocabulary) {
        stems.push(base.to_owned());
        for (ending, instead) in &vocabulary.endings {
            stems.extend(
                base.strip_suffix(ending)
                    .map(|rest| [rest, instead].concat()),
            );
        }
    }
    stems.retain(|stem| stem.chars().count() >= SHORTEST_STEM);
    stems
}

/// Whether one letter too many, too few or wrong, or two that are swapped, make the difference.
fn is_slip(word: &str, form: &str) -> bool {
    word.chars().count().abs_diff(form.chars().count()) <= 1
        && strsim::osa_distance(word, form) == 1
}

/// Whether the word starts with the stem, and differs from the form only in a short ending.
fn has_root(word: &str, stem: &str, form: &str) -> bool {
    let length = stem.chars().count();
    let root_length = if length > FIRM_STEM {
        length - 1
    } else {
        length
    };
    // English has too many words that start alike.
    let shortest = if word.is_ascii() {
        SHORTEST_ROOT
    } else {
        SHORTEST_STEM
    };
    let shared = |other: &str| {
        word.chars()
            .zip(other.chars())
            .take_while(|(a, b)| a == b)
            .count()
    };
    root_length >= shortest
        && shared(stem) >= root_length
        && word.chars().count() - shared(stem).max(shared(form)) <= LONGEST_ENDING
}

/// The likeliest first. `lines` are those of the files of words for the word's `bases`.
pub fn guesses(unsure: Unsure, lines: &[String], vocabulary: &Vocabulary) -> Vec<Guess> {
    let word = unsure.word;
    let spelled_lines = spelled(&lines.join("\n"));
    let families: Vec<Vec<&str>> = (spelled_lines.split('\n'))
        .map(|line| line.split(' ').collect())
        .collect();
    // Each family with its first form that passes, given the stem and the form.
    let find = |passes: &dyn Fn(&str, &str) -> bool| -> Vec<Guess> {
        let guess = |(family, line): (&Vec<&str>, &String)| {
            let number = (1..family.len()).find(|number| passes(family[0], family[*number]))?;
            let mut written = line.split(' ');
            Some(Guess {
                stem: written.clone().next()?.to_owned(),
                form: family[number].to_owned(),
                written: written.nth(number)?.to_owned(),
            })
        };
        families.iter().zip(lines).filter_map(guess).collect()
    };

    let mut completed = find(&|_, form| form.starts_with(word));
    if unsure.is_known {
        completed.truncate(MOST_GUESSES);
        return completed;
    }
    let mut stems = possible_stems(word, vocabulary);
    // `memor` is the stem of `memorize`, but more likely the start of `memory`.
    let mut all =
        find(&|stem, form| stems.iter().any(|wanted| wanted == stem) && is_inflected(form, word));
    all.sort_by_key(|guess| std::cmp::Reverse(guess.stem.chars().count()));
    all.extend(completed);
    let may_slip = word.chars().count() >= SHORTEST_SLIP && !word.contains(char::is_numeric);
    all.extend(find(&|_, form| may_slip && is_slip(word, form)));
    if all.is_empty() {
        // Two endings, as in `require-ment-s`.
        let shorter = Vec::from_iter(
            stems
                .iter()
                .flat_map(|stem| possible_stems(stem, vocabulary)),
        );
        let is_firm = |stem: &str| stem.chars().count() >= SHORTEST_ROOT;
        all = find(&|stem, _| is_firm(stem) && shorter.iter().any(|wanted| wanted == stem));
    }
    if all.is_empty() && may_slip {
        // A slip, in a form that the site lacks.
        stems.retain(|stem| stem.chars().count() >= FIRM_STEM);
        all = find(&|stem, _| stems.iter().any(|wanted| is_slip(wanted, stem)));
    }
    if all.is_empty() {
        all = find(&|stem, form| has_root(word, stem, form));
    }
    let mut seen = rustc_hash::FxHashSet::default();
    all.retain(|guess| seen.insert(guess.stem.clone()));
    all.truncate(MOST_GUESSES);
    all
}
