//! Scores records for a query. `src/js/runtime/search.js` is the same rule in JavaScript.
//!
//! The build turns BM25 into integers: a *weight* for each term and an *impact* for each record that has it.
//! A word scores once for its stem and once more for its exact form. A run of unspaced script scores
//! in the records that have all its pairs of characters. If none has, a long run is likely a sentence
//! and its pieces score singly, without the hiragana that join them.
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
const STOP_WORDS: &str = "a about am an and any anything are as at be been being by can could did do does for from had has \
    have he her here him his how i if in is it its me my of on or our please s she should some something \
    t that the their them there these they this those to us was we were what when where which who why \
    will with would you your";
/// How many of the best records can gain for nearness. Gains only raise scores, so the order of the rest holds.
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

/// One token of the query, as positions in the list of terms.
struct TokenTerms {
    whole: Vec<usize>,
    loose: Vec<usize>,
}

pub struct Plan {
    pub terms: Vec<Term>,
    groups: Vec<TokenTerms>,
}

fn terms_of_run(run: &str) -> Vec<&str> {
    if pairs(run).next().is_some() {
        pairs(run).collect()
    } else {
        vec![run]
    }
}

fn loose_terms(run: &str) -> Vec<&str> {
    let pieces: Vec<&str> = run
        .split(|c| ('\u{3041}'..='\u{3096}').contains(&c))
        .filter(|piece| !piece.is_empty())
        .collect();
    match run.chars().count() {
        ..4 => Vec::new(),
        _ if pieces.is_empty() => pairs(run).collect(),
        _ => pieces.into_iter().flat_map(terms_of_run).collect(),
    }
}

impl Plan {
    pub fn new(query: &str) -> Self {
        let folded = fold(query);
        let all: IndexSet<&str> = tokens(&folded).collect();
        let telling: IndexSet<&str> = all
            .iter()
            .copied()
            .filter(|token| !STOP_WORDS.split(' ').any(|word| word == *token))
            .collect();
        let split = |token| {
            if is_unspaced(token) {
                (terms_of_run(token), loose_terms(token))
            } else {
                (vec![token], Vec::new())
            }
        };
        let groups: Vec<_> = (if telling.is_empty() { all } else { telling })
            .into_iter()
            .map(split)
            .collect();
        let first = groups
            .iter()
            .flat_map(|(whole, loose)| if loose.is_empty() { whole } else { loose });
        let mut terms: IndexSet<&str> = first
            .chain(groups.iter().flat_map(|(whole, _)| whole))
            .copied()
            .collect();
        terms.truncate(limits::QUERY_TERMS);
        let kept = |some: &[&str]| {
            (0..terms.len())
                .filter(|at| some.contains(&terms[*at]))
                .collect()
        };
        Self {
            groups: groups
                .iter()
                .map(|(whole, loose)| TokenTerms {
                    whole: kept(whole),
                    loose: kept(loose),
                })
                .collect(),
            terms: terms
                .iter()
                .map(|text| Term {
                    text: (*text).to_owned(),
                    stem: stem(text),
                    weight: 0,
                    sentences: FxHashMap::default(),
                })
                .collect(),
        }
    }

    /// The matching records, best first, from each term's entry in its shard. `None` if an entry is malformed.
    pub fn rank(&mut self, entries: &[Option<&Value>]) -> Option<Vec<u32>> {
        let mut ranked: Vec<_> = self
            .score(entries)?
            .into_iter()
            .map(|(record, score)| (Reverse(score), record))
            .collect();
        ranked.sort_unstable();
        for (score, record) in ranked.iter_mut().take(RERANKED) {
            let bits: Vec<u32> = self
                .terms
                .iter()
                .map(|term| term.sentences.get(record).copied().unwrap_or(0))
                .collect();
            let weight_at = |sentence: u32| {
                self.terms
                    .iter()
                    .zip(&bits)
                    .map(|(term, bits)| term.weight * u64::from(bits >> sentence & 1))
                    .sum::<u64>()
            };
            score.0 += NEARNESS * (1..=SENTENCES).map(weight_at).max().unwrap_or(0);
        }
        ranked.sort_unstable();
        Some(ranked.into_iter().map(|(_, record)| record).collect())
    }

    fn score(&mut self, entries: &[Option<&Value>]) -> Option<Scores> {
        let columns =
            self.terms.iter_mut().zip(entries).map(|(term, entry)| {
                entry.map_or(Some(Scores::default()), |entry| term.score(entry))
            });
        let columns: Vec<Scores> = columns.collect::<Option<_>>()?;
        let mut scores = Scores::default();
        let mut add = |terms: &[usize]| {
            let mut any = false;
            for record in columns[terms[0]].keys() {
                if let Some(joint) = terms
                    .iter()
                    .map(|term| columns[*term].get(record))
                    .sum::<Option<u64>>()
                {
                    *scores.entry(*record).or_default() += joint;
                    any = true;
                }
            }
            any
        };
        for group in &self.groups {
            if !group.whole.is_empty() && !add(&group.whole) {
                group.loose.iter().for_each(|term| _ = add(&[*term]));
            }
        }
        Some(scores)
    }

    /// The passage that shows most of the query. The last is the record's title, which serves only if no other matches.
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
    fn score(&mut self, entry: &Value) -> Option<Scores> {
        let small = |value: &Value| value.as_u64().filter(|weight| *weight < 1 << 16);
        let (weight, forms) = entry.as_array()?.split_first()?;
        self.weight = small(weight)?;
        // For each record: the exact form's score, the best impact of any form, and the sum of the impacts.
        let mut found = FxHashMap::<u32, (u64, u64, u64)>::default();
        for form in forms.chunks_exact(3) {
            let exact_weight = if form[0] == *self.text {
                small(&form[1])?
            } else {
                0
            };
            let mut record = 0u32;
            for posting in unpack(form[2].as_str()?)?.chunks_exact(3) {
                record = record.checked_add(posting[0])?;
                *self.sentences.entry(record).or_default() |= sentence_bits(posting[2]);
                let impact = u64::from(u16::try_from(posting[1]).ok()?);
                let (exact, best, sum) = found.entry(record).or_default();
                (*exact, *best, *sum) = (
                    *exact + exact_weight * impact,
                    impact.max(*best),
                    *sum + impact,
                );
            }
        }
        Some(
            found
                .into_iter()
                .map(|(record, (exact, best, sum))| {
                    (record, exact + self.weight * (best + (sum - best) / 4))
                })
                .collect(),
        )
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
        match is_unspaced(&self.text) || forms().any(|form| form == self.text) {
            true => 3 * self.weight,
            false => 2 * self.weight * u64::from(forms().any(|form| stem(form) == self.stem)),
        }
    }
}
