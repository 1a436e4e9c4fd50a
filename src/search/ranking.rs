//! Scores records for a query. `src/js/runtime/ranking.js` is the same rule in JavaScript.
//!
//! The build turns BM25 into integers: a *weight* for each term and an *impact* for each record
//! that has it. A word scores once for its family and again for its exact form. A run of unspaced
//! script scores in the records that have all its pairs of characters, or else by its pieces.
//!
//! The best records then gain the weights of the terms that share one sentence there, times their
//! share of the query. One sentence answers a question, but has little of a long topic.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::matches::Lookup;
use super::packing::{SENTENCES, sentence_bits};
use super::phrases;
use super::plan::{Plan, QueryWord, WordRole};

/// How many of the best records can gain for nearness. Gains only raise scores, so the order of the
/// rest holds.
const RERANKED: usize = 100;
/// The impact of a term in a sentence that has all of the query.
const NEARNESS: u64 = 64;
/// Of eight parts of a term's score. The others are for any form of its family.
const EXACT_PARTS: u64 = 5;
/// The same in a query of more than `QUESTION_WORDS`, which describes a topic and quotes no text.
const TOPIC_EXACT_PARTS: u64 = 1;
const QUESTION_WORDS: usize = 10;

/// More than any score. Where a guess is all of the query, the hits of the likeliest come first.
const ONLY_WORD_LEAD: u64 = 1 << 20;

/// Scores by record. Records that score nothing are absent.
type Scores = FxHashMap<u32, u64>;

/// What one term gives each record.
#[derive(Default)]
struct TermScores {
    /// What it adds to the sentences that have it.
    nearness: u64,
    scores: Scores,
    /// By record, as bits.
    sentences: FxHashMap<u32, u32>,
}

/// What the forms of one family add up to in one record.
#[derive(Default)]
struct FormTotals {
    exact_score: u64,
    best_impact: u64,
    impact_sum: u64,
}

pub struct Ranked {
    /// Best first.
    pub hits: Vec<u32>,
    /// The words of the plan for which any record scores.
    pub found: Vec<String>,
    /// The phrases that no record has, without quotes.
    pub absent: Vec<String>,
}

/// `None` if the index is malformed.
pub fn rank(plan: &Plan, terms: &[Lookup]) -> Option<Ranked> {
    let mut by_term: Vec<TermScores> = terms
        .iter()
        .map(|term| score_term(term, plan))
        .collect::<Option<_>>()?;
    let mut scores = Scores::default();
    let mut found = Vec::new();
    let mut found_whole = Vec::new();
    let (little, telling): (Vec<_>, Vec<_>) = plan
        .words
        .iter()
        .partition(|word| word.role == WordRole::Little);
    for word in telling {
        let is_whole = add_joint_scores(&mut scores, &word.whole, word.count, &by_term);
        let pieces = if is_whole { &[][..] } else { &word.loose };
        let mut is_found = is_whole;
        for term in pieces {
            is_found |= add_joint_scores(&mut scores, &[*term], word.count, &by_term);
        }
        if is_found {
            found.push(word.text.clone());
        }
        if word.whole.len() > 1 {
            // Pairs overlap, so each character counts twice. But where the query is one run, what
            // matters most is whether its pairs stand together.
            let is_query = is_whole && plan.words.len() == 1;
            let factor = if is_query { NEARNESS * 2 } else { NEARNESS / 2 };
            for term in word.whole.iter().chain(pieces) {
                by_term[*term].nearness = terms[*term].weight() * factor;
            }
            found_whole.extend(is_whole.then_some(word));
        }
    }
    for word in found_whole {
        add_piece_scores(&mut scores, word, &by_term);
    }

    for term in little.iter().flat_map(|word| &word.whole) {
        for (record, score) in &mut scores {
            *score += by_term[*term].scores.get(record).unwrap_or(&0);
        }
    }
    let mut ranked = Vec::from_iter(
        scores
            .iter()
            .map(|(record, score)| (Reverse(*score), *record)),
    );
    let mut absent = Vec::new();
    for phrase in &plan.phrases {
        let having = phrases::having(phrase, terms, scores.keys().copied().collect())?;
        if having.is_empty() {
            absent.push(phrase.text.clone());
        }
        if !having.is_empty() || !plan.is_mostly_unquoted() {
            ranked.retain(|(_, record)| having.binary_search(record).is_ok());
        }
    }
    ranked.sort_unstable();
    let all_near: u64 = by_term.iter().map(|term| term.nearness).sum();
    for (Reverse(score), record) in ranked.iter_mut().take(RERANKED) {
        let near = nearness(&by_term, *record);
        *score += near * near / all_near.max(1);
    }
    ranked.sort_unstable();
    Some(Ranked {
        hits: ranked.into_iter().map(|(_, record)| record).collect(),
        found,
        absent,
    })
}

fn score_term(term: &Lookup, plan: &Plan) -> Option<TermScores> {
    let exact_parts = if plan.words.len() > QUESTION_WORDS {
        TOPIC_EXACT_PARTS
    } else {
        EXACT_PARTS
    };
    let lead = if term.is_guessed && plan.words.len() == 1 {
        ONLY_WORD_LEAD
    } else {
        0
    };
    let mut own = TermScores {
        nearness: term.weight() * NEARNESS,
        ..TermScores::default()
    };
    for (position, found) in term.matches.iter().enumerate() {
        let family = &found.family;
        let weight = term.weight().min(family.weight.into());
        // A form weighs more than its family by how much rarer it is.
        let exact = family
            .forms
            .iter()
            .filter(|form| term.is_exact(found, form));
        let form_weight = exact.map(|form| form.weight).min().unwrap_or(0);
        let rarity = u64::from(form_weight.saturating_sub(family.weight));
        let mut by_record = FxHashMap::<u32, FormTotals>::default();
        for form in &family.forms {
            let exact_weight = if term.is_exact(found, form) {
                weight + rarity
            } else {
                0
            };
            // With other accents than were typed, it is likely another word.
            let is_other_word = form.text == found.form && !term.is_exact(found, form);
            for posting in form.postings()? {
                if !is_other_word {
                    let bits = sentence_bits(posting.sentences.into());
                    *own.sentences.entry(posting.record).or_default() |= bits;
                }
                let impact = u64::from(posting.impact);
                let totals = by_record.entry(posting.record).or_default();
                totals.exact_score += exact_weight * impact;
                totals.best_impact = totals.best_impact.max(impact);
                totals.impact_sum += impact;
            }
        }
        for (record, totals) in by_record {
            let other_impacts = totals.impact_sum - totals.best_impact;
            let family_score = weight * (totals.best_impact + other_impacts / 4);
            let parts = exact_parts * totals.exact_score + (8 - exact_parts) * family_score;
            let best = own.scores.entry(record).or_default();
            let lead = if position == 0 { lead } else { 0 };
            *best = (parts / 4 + lead).max(*best);
        }
    }
    Some(own)
}

/// Adds the terms' scores to each record that has them all. Gives whether there is such a record.
fn add_joint_scores(
    scores: &mut Scores,
    terms: &[usize],
    times: u64,
    by_term: &[TermScores],
) -> bool {
    let mut found = false;
    for record in terms
        .iter()
        .take(1)
        .flat_map(|first| by_term[*first].scores.keys())
    {
        let each = terms.iter().map(|term| by_term[*term].scores.get(record));
        if let Some(joint) = each.sum::<Option<u64>>() {
            *scores.entry(*record).or_default() += times * joint;
            found = true;
        }
    }
    found
}

/// A record that is a hit for other words also scores for its pieces of a run that it lacks.
fn add_piece_scores(scores: &mut Scores, word: &QueryWord, by_term: &[TermScores]) {
    for (record, score) in scores {
        let of_term = |term: &usize| by_term[*term].scores.get(record);
        if word.whole.iter().any(|term| of_term(term).is_none()) {
            *score += word.loose.iter().filter_map(of_term).sum::<u64>();
        }
    }
}

/// The most that the terms in one sentence of a record add together.
fn nearness(by_term: &[TermScores], record: u32) -> u64 {
    let mut sums = [0; SENTENCES as usize];
    for term in by_term {
        let bits = term.sentences.get(&record).copied().unwrap_or(0);
        for (sentence, sum) in (1..=SENTENCES).zip(&mut sums) {
            if bits & (1 << sentence) != 0 {
                *sum += term.nearness;
            }
        }
    }
    sums.into_iter().max().unwrap_or(0)
}
