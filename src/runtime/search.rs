//! Finds the records for a query. `src/js/runtime/search.js` is the same rule in JavaScript.

use super::files::Failure;
use super::format_1;
use super::index_files::IndexFiles;
use super::terms::{Guessed, TermLoader};
use super::unmatched::{self, EXPLAINED, NEAR_WORD, Unmatched};
use crate::base::json::plain;
use crate::search::guesses::may_be_guessed;
use crate::search::matches::{Lookup, Match};
use crate::search::plan::{Plan, QueryWord, WordRole};
use crate::search::ranking;
use crate::search::runs::Units;
use crate::search::tokens::spelled;
use crate::search::typed::TypedWords;

pub struct SearchResult {
    /// Best first.
    pub hits: Vec<u32>,
    pub terms: Vec<Lookup>,
    pub unmatched: Vec<Unmatched>,
}

pub fn search(files: &IndexFiles, query: &str) -> Result<SearchResult, Failure> {
    if files.index.shards == 0 {
        return Err(files.malformed());
    }
    if files.index.is_format_1() {
        let (plan, terms) = format_1::look_up(files, query)?;
        return rank(files, &plan, terms, &[]);
    }
    let mut loader = TermLoader::new(files)?;
    let typed = TypedWords::new(query);
    let common = typed.among(&loader.vocabulary.common);
    let plan = Plan::new(&spelled(query), &common, Units::Clusters);
    let mut terms = loader.look_up(&plan.terms)?;
    if typed.has_accents() {
        for (text, term) in plan.terms.iter().zip(&mut terms) {
            term.prefer(typed.get(text));
        }
    }
    loader.add_positions(quoted_matches(&plan, &mut terms))?;
    let guessed = guess_missing(&mut loader, &plan, &mut terms)?;

    let mut result = rank(files, &plan, terms, &guessed)?;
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

/// Gives the term of each word that no record has the matches of the guesses at it.
fn guess_missing<'a>(
    loader: &mut TermLoader,
    plan: &'a Plan,
    terms: &mut [Lookup],
) -> Result<Vec<(&'a str, Guessed)>, Failure> {
    let missing: Vec<&QueryWord> = asked_words(plan, terms)
        .filter(|word| may_be_guessed(&word.text) && terms[word.whole[0]].matches.is_empty())
        .collect();
    let texts: Vec<&str> = missing.iter().map(|word| word.text.as_str()).collect();
    let mut guessed = loader.guess(&texts)?;
    for (word, guessed) in missing.iter().zip(&mut guessed) {
        // A slip in a common word counts no more than that word would.
        let is_common = |found: &Match| loader.vocabulary.common.contains(&found.form);
        if plan.words.len() == 1 || !guessed.matches.first().is_some_and(is_common) {
            terms[word.whole[0]].matches = std::mem::take(&mut guessed.matches);
        }
    }
    Ok(texts.into_iter().zip(guessed).collect())
}

/// The words that a record should have. The parts of `wi-fi` aren't, on a site that writes `wifi`.
fn asked_words<'a>(plan: &'a Plan, terms: &[Lookup]) -> impl Iterator<Item = &'a QueryWord> {
    let has_match = |word: &QueryWord| {
        word.whole
            .iter()
            .any(|term| !terms[*term].matches.is_empty())
    };
    let joined: Vec<&str> = (plan.words.iter())
        .filter(|word| word.role == WordRole::Joined && has_match(word))
        .map(|word| word.text.as_str())
        .collect();
    plan.words.iter().filter(move |word| {
        word.role == WordRole::Plain
            && word.whole.iter().any(|term| !terms[*term].is_ignored)
            && !joined.iter().any(|compound| compound.contains(&word.text))
    })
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
            unmatched.push(explained(&word.text, guessed, unmatched.len()));
        } else if !ranked.found.contains(&word.text) {
            unmatched.push(miss(&word.text));
        }
    }
    Ok(SearchResult {
        hits: ranked.hits,
        terms,
        unmatched,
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
fn explained(word: &str, guessed: &Guessed, earlier: usize) -> Unmatched {
    let guesses = guessed.guesses.iter().map(|guess| guess.written.clone());
    let mut near: Vec<String> = guesses.take(3).collect();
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
