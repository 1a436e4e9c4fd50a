//! Finds the records for a query. `src/js/runtime/search.js` is the same rule in JavaScript.

use super::files::Failure;
use super::format_1;
use super::index_files::IndexFiles;
use super::terms::{Guessed, TermLoader};
use super::unmatched::{self, EXPLAINED, NEAR_WORD, Unmatched};
use super::upgrade;
use crate::base::json::plain;
use crate::base::likeness::{one_kana, unaccented};
use crate::search::guesses::{Unsure, may_be_guessed};
use crate::search::matches::{Lookup, Match};
use crate::search::plan::{Plan, QueryWord, WordRole};
use crate::search::ranking;
use crate::search::runs::Units;
use crate::search::tokens::{is_unspaced, tokens};
use crate::search::typed::TypedWords;

pub struct SearchResult {
    /// Best first.
    pub hits: Vec<u32>,
    pub terms: Vec<Lookup>,
    pub unmatched: Vec<Unmatched>,
    /// How many it has loaded.
    pub files: usize,
}

pub fn search(files: &IndexFiles, query: &str) -> Result<SearchResult, Failure> {
    if files.index.shards == 0 {
        return Err(files.malformed());
    }
    let mut result = if files.index.is_format_1() {
        let (plan, terms) = format_1::look_up(files, query)?;
        rank(files, &plan, terms, &[])?
    } else {
        search_shards(files, query)?
    };
    if files.index.has_katakana {
        upgrade::fold_kana(&mut result.terms);
    }
    Ok(result)
}

fn search_shards(files: &IndexFiles, query: &str) -> Result<SearchResult, Failure> {
    let mut loader = TermLoader::new(files)?;
    let typed = TypedWords::new(query);
    let plan = Plan::new(query, &loader.vocabulary, Units::Clusters);
    let form = |term: &String| {
        if files.index.has_katakana {
            term.clone()
        } else {
            one_kana(term)
        }
    };
    let mut terms = loader.look_up(&Vec::from_iter(plan.terms.iter().map(form)))?;
    for (text, term) in plan.terms.iter().zip(&mut terms) {
        // The kana that was typed ranks first, as its accents do.
        if typed.has_accents() || is_unspaced(text) {
            term.prefer(typed.get(text));
        }
    }
    loader.add_positions(quoted_matches(&plan, &mut terms))?;
    let unfinished = query.strip_suffix('*').map(unaccented).unwrap_or_default();
    let guessed = guess(&mut loader, &plan, tokens(&unfinished).last(), &mut terms)?;
    let mut result = rank(files, &plan, terms, &guessed)?;
    result.files = loader.files_loaded();
    for miss in &mut result.unmatched {
        miss.value = typed.get(&plain(&miss.value)).into();
    }
    Ok(result)
}

fn quoted_matches<'a>(plan: &Plan, terms: &'a mut [Lookup]) -> Vec<&'a mut Match> {
    let placed = plan.phrases.iter().flat_map(|phrase| &phrase.terms);
    let numbers: Vec<usize> = placed.map(|(number, _)| *number).collect();
    let numbered = terms.iter_mut().enumerate();
    let quoted = numbered.filter(|(number, _)| numbers.contains(number));
    quoted.flat_map(|(_, term)| &mut term.matches).collect()
}

/// Gives the term of each word that no record has the matches of the guesses at it, and that of the
/// `unfinished` one those of its completions. The former are returned.
fn guess<'a>(
    loader: &mut TermLoader,
    plan: &'a Plan,
    unfinished: Option<&str>,
    terms: &mut [Lookup],
) -> Result<Vec<(&'a str, Guessed)>, Failure> {
    let mut unsure = Vec::new();
    let mut numbers = Vec::new();
    for QueryWord { text, whole, .. } in asked_words(plan, terms) {
        let is_known = !terms[whole[0]].matches.is_empty();
        if may_be_guessed(text) && (!is_known || unfinished == Some(text)) {
            unsure.push(Unsure {
                word: text,
                is_known,
            });
            numbers.push(whole[0]);
        }
    }
    let mut missing = Vec::new();
    for (position, guessed) in loader.guess(&unsure)?.into_iter().enumerate() {
        // A slip in a common word counts no more than that word would.
        let is_common = |found: &Match| loader.vocabulary.common.contains(&found.form);
        let Unsure { word, is_known } = unsure[position];
        if is_known || plan.words.len() == 1 || !guessed.matches.first().is_some_and(is_common) {
            let term = &mut terms[numbers[position]];
            term.matches.extend_from_slice(&guessed.matches);
            term.is_guessed = true;
        }
        missing.extend((!is_known).then_some((word, guessed)));
    }
    Ok(missing)
}

/// The words that a record should have. The parts of `wi-fi` aren't on a site that writes `wifi`,
/// nor is a word whose synonym it has.
fn asked_words<'a>(plan: &'a Plan, terms: &[Lookup]) -> Vec<&'a QueryWord> {
    let is_there = |word: &&QueryWord| {
        !word.whole.is_empty()
            && word
                .whole
                .iter()
                .all(|term| !terms[*term].matches.is_empty())
    };
    let replaced = Vec::from_iter(
        plan.words
            .iter()
            .filter(is_there)
            .flat_map(|word| &word.replaced),
    );
    let is_asked = |word: &&QueryWord| {
        let is_known = is_there(word) && !is_unspaced(&word.text);
        word.role == WordRole::Plain
            && word.whole.iter().any(|term| !terms[*term].is_ignored)
            && (is_known || !replaced.contains(&&word.text))
    };
    plan.words.iter().filter(is_asked).collect()
}

fn rank(
    files: &IndexFiles,
    plan: &Plan,
    terms: Vec<Lookup>,
    guessed: &[(&str, Guessed)],
) -> Result<SearchResult, Failure> {
    let ranked = ranking::rank(plan, &terms).ok_or_else(|| files.malformed())?;
    let absent_phrase = |text: &String| Unmatched {
        used: plan.is_mostly_unquoted().then(|| text.clone()),
        ..miss(&format!("\"{text}\""))
    };
    let mut unmatched: Vec<_> = ranked.absent.iter().map(absent_phrase).collect();
    for word in asked_words(plan, &terms) {
        if let Some((_, guessed)) = guessed.iter().find(|(text, _)| *text == word.text) {
            unmatched.push(explained(
                &word.text,
                guessed,
                ranked.hits.first(),
                unmatched.len(),
            ));
        } else if !ranked.found.contains(&word.text) {
            unmatched.push(miss(&word.text));
        }
    }
    Ok(SearchResult {
        hits: ranked.hits,
        terms,
        unmatched,
        files: 0,
    })
}

fn miss(text: &str) -> Unmatched {
    Unmatched {
        argument: "query".into(),
        value: text.into(),
        ..Unmatched::default()
    }
}

/// `earlier` is the number of misses before this one.
fn explained(word: &str, guessed: &Guessed, best_hit: Option<&u32>, earlier: usize) -> Unmatched {
    let mut near = Vec::from_iter(guessed.guesses.iter().map(|guess| guess.written.clone()));
    // The query's other words may have settled which was meant.
    let is_in_best = |found: &Match| best_hit.is_some_and(|record| found.family.is_in(*record));
    if let Some(meant) = guessed.matches.iter().position(is_in_best) {
        near[..=meant].rotate_right(1);
    }
    near.truncate(3);
    let used = near.first().cloned();
    if used.is_none() && earlier < EXPLAINED {
        let commonest_forms = guessed
            .lines
            .iter()
            .filter_map(|line| line.split(' ').nth(1));
        near = unmatched::near(word, commonest_forms, NEAR_WORD);
    }
    Unmatched {
        near,
        used,
        ..miss(word)
    }
}
