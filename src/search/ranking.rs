//! Scores records for a query. `src/js/runtime/search.js` is the same rule in JavaScript.
//!
//! The build turns BM25 into integers: a *weight* for each term and an *impact* for each record
//! that has it. A word scores once for its stem and once more for its exact form. A run of unspaced
//! script scores in the records that have all its pairs of characters. If none has, a long run is
//! likely a sentence and its pieces score singly, without the hiragana that join them.
//!
//! The best records then gain the weights of the terms that share one sentence there.

use std::cmp::Reverse;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::packing::{SENTENCES, sentence_bits, unpack};
use super::tokens::{is_unspaced, stem, tokens};
use crate::base::limits;
use crate::base::text::{fold, pairs};

/// Left out of a query that has other words.
const STOP_WORDS: &str = "\
    a about am an and any anything are as at be been being by can could did do does for from had \
    has have he her here him his how i if in is it its me my of on or our please s she should \
    some something t that the their them there these they this those to us was we were what when \
    where which who why will with would you your";
/// How many of the best records can gain for nearness. Gains only raise scores, so the order of the
/// rest holds.
const RERANKED: usize = 100;
/// The impact of a term in the sentence that has most of the query.
const NEARNESS: u64 = 64;

/// Scores by record. Records that score nothing are absent.
type Scores = FxHashMap<u32, u64>;

pub struct Term {
    text: String,
    pub stem: String,
    weight: u64,
    /// By record, as bits.
    sentences: FxHashMap<u32, u32>,
}

/// One token of the query, as indexes into the list of terms.
struct TokenTerms {
    token: String,
    /// These score together, in the records that have them all.
    whole: Vec<usize>,
    /// These score singly, if no record has the whole.
    loose: Vec<usize>,
}

/// What the forms of one term add up to in one record.
#[derive(Default)]
struct FormTotals {
    exact_score: u64,
    best_impact: u64,
    impact_sum: u64,
}

pub struct Plan {
    pub terms: Vec<Term>,
    groups: Vec<TokenTerms>,
    /// The tokens that `rank` found in no record.
    pub missing: Vec<String>,
}

fn is_stop_word(token: &str) -> bool {
    STOP_WORDS.split(' ').any(|word| word == token)
}

fn is_hiragana(c: char) -> bool {
    ('\u{3041}'..='\u{3096}').contains(&c)
}

fn whole_terms(token: &str) -> Vec<&str> {
    if is_unspaced(token) && token.chars().count() > 1 {
        pairs(token).collect()
    } else {
        vec![token]
    }
}

fn loose_terms(token: &str) -> Vec<&str> {
    if !is_unspaced(token) || token.chars().count() < 4 {
        return Vec::new();
    }
    if token.chars().all(is_hiragana) {
        return pairs(token).collect();
    }
    token
        .split(is_hiragana)
        .filter(|piece| !piece.is_empty())
        .flat_map(whole_terms)
        .collect()
}

/// The indexes of those `terms` that are among `wanted`.
fn indexes_of(wanted: &[&str], terms: &IndexSet<&str>) -> Vec<usize> {
    (0..terms.len())
        .filter(|index| wanted.contains(&terms[*index]))
        .collect()
}

/// Adds the terms' scores to each record that has them all. Gives whether there is such a record.
fn add_joint_scores(scores: &mut Scores, terms: &[usize], by_term: &[Scores]) -> bool {
    let mut found = false;
    for record in by_term[terms[0]].keys() {
        let joint: Option<u64> = terms.iter().map(|term| by_term[*term].get(record)).sum();
        if let Some(joint) = joint {
            *scores.entry(*record).or_default() += joint;
            found = true;
        }
    }
    found
}

fn read_weight(value: &Value) -> Option<u64> {
    value.as_u64().filter(|weight| *weight < 1 << 16)
}

impl Plan {
    pub fn new(query: &str) -> Self {
        let folded = fold(query);
        let mut query_tokens: IndexSet<&str> = tokens(&folded).collect();
        if !query_tokens.iter().all(|token| is_stop_word(token)) {
            query_tokens.retain(|token| !is_stop_word(token));
        }
        let split: Vec<_> = query_tokens
            .iter()
            .map(|token| (whole_terms(token), loose_terms(token)))
            .collect();

        // The whole terms of long runs come last, so they are the first to go at the limit.
        let mut terms = IndexSet::<&str>::new();
        for (whole, loose) in &split {
            terms.extend(if loose.is_empty() { whole } else { loose });
        }
        for (whole, _) in &split {
            terms.extend(whole);
        }
        terms.truncate(limits::QUERY_TERMS);

        let tokens = query_tokens.iter().zip(&split);
        let groups = tokens.map(|(token, (whole, loose))| TokenTerms {
            token: (*token).to_owned(),
            whole: indexes_of(whole, &terms),
            loose: indexes_of(loose, &terms),
        });
        Self {
            groups: groups.collect(),
            missing: Vec::new(),
            terms: terms.into_iter().map(Term::new).collect(),
        }
    }

    /// The matching records, best first, from each term's entry in its shard. `None` if an entry is
    /// malformed.
    pub fn rank(&mut self, entries: &[Option<&Value>]) -> Option<Vec<u32>> {
        let mut ranked: Vec<_> = self
            .score(entries)?
            .into_iter()
            .map(|(record, score)| (Reverse(score), record))
            .collect();
        ranked.sort_unstable();
        for (Reverse(score), record) in ranked.iter_mut().take(RERANKED) {
            *score += NEARNESS * self.best_sentence_weight(*record);
        }
        ranked.sort_unstable();
        Some(ranked.into_iter().map(|(_, record)| record).collect())
    }

    /// The most that the terms in one sentence of a record weigh together.
    fn best_sentence_weight(&self, record: u32) -> u64 {
        let mut weights = [0; SENTENCES as usize];
        for term in &self.terms {
            let bits = term.sentences.get(&record).copied().unwrap_or(0);
            for (sentence, weight) in (1..=SENTENCES).zip(&mut weights) {
                if bits & (1 << sentence) != 0 {
                    *weight += term.weight;
                }
            }
        }
        weights.into_iter().max().unwrap_or(0)
    }

    fn score(&mut self, entries: &[Option<&Value>]) -> Option<Scores> {
        let mut by_term = Vec::with_capacity(self.terms.len());
        for (term, entry) in self.terms.iter_mut().zip(entries) {
            by_term.push(match entry {
                Some(entry) => term.score(entry)?,
                None => Scores::default(),
            });
        }
        let mut scores = Scores::default();
        for group in &self.groups {
            if group.whole.is_empty() {
                continue;
            }
            let mut is_found = add_joint_scores(&mut scores, &group.whole, &by_term);
            if !is_found {
                for term in &group.loose {
                    is_found |= add_joint_scores(&mut scores, &[*term], &by_term);
                }
            }
            if !is_found {
                self.missing.push(group.token.clone());
            }
        }
        Some(scores)
    }

    /// The passage that shows most of the query. The last is the record's title, which serves only
    /// if no other matches.
    pub fn excerpt<'a>(&self, passages: &'a str) -> &'a str {
        let mut scores: Vec<u64> = fold(passages)
            .split('\n')
            .map(|line| self.terms.iter().map(|term| term.score_line(line)).sum())
            .collect();
        let title_score = scores.pop().unwrap_or(0);
        let top = scores.iter().copied().max().unwrap_or(0);
        let line = if top > 0 || title_score == 0 {
            scores.iter().position(|score| *score == top).unwrap_or(0)
        } else {
            scores.len()
        };
        passages.split('\n').nth(line).unwrap_or_default()
    }
}

impl Term {
    fn new(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            stem: stem(text),
            weight: 0,
            sentences: FxHashMap::default(),
        }
    }

    /// An entry is the stem's weight, and then each form's text, weight and packed postings.
    fn score(&mut self, entry: &Value) -> Option<Scores> {
        let (weight, forms) = entry.as_array()?.split_first()?;
        self.weight = read_weight(weight)?;
        let mut by_record = FxHashMap::<u32, FormTotals>::default();
        let (forms, _) = forms.as_chunks();
        for [text, weight, packed] in forms {
            let exact_weight = if *text == *self.text {
                read_weight(weight)?
            } else {
                0
            };
            let numbers = unpack(packed.as_str()?)?;
            let (postings, _) = numbers.as_chunks();
            let mut record = 0u32;
            for &[gap, impact, sentences] in postings {
                record = record.checked_add(gap)?;
                *self.sentences.entry(record).or_default() |= sentence_bits(sentences);
                let impact = u64::from(u16::try_from(impact).ok()?);
                let totals = by_record.entry(record).or_default();
                totals.exact_score += exact_weight * impact;
                totals.best_impact = totals.best_impact.max(impact);
                totals.impact_sum += impact;
            }
        }
        let scores = by_record.into_iter().map(|(record, totals)| {
            let other_impacts = totals.impact_sum - totals.best_impact;
            let stem_score = self.weight * (totals.best_impact + other_impacts / 4);
            (record, totals.exact_score + stem_score)
        });
        Some(scores.collect())
    }

    fn score_line(&self, line: &str) -> u64 {
        // Every form starts with its stem, but for a last letter that was a y. Most lines end here.
        let start = self
            .stem
            .strip_suffix('i')
            .filter(|start| start.len() > 1)
            .unwrap_or(&self.stem);
        if !line.contains(start) {
            return 0;
        }
        let forms = || tokens(line).filter(|token| token.starts_with(start));
        if is_unspaced(&self.text) || forms().any(|form| form == self.text) {
            3 * self.weight
        } else if forms().any(|form| stem(form) == self.stem) {
            2 * self.weight
        } else {
            0
        }
    }
}
