//! Chooses what a hit shows of its record. `src/js/runtime/excerpt.js` is the same rule in
//! JavaScript.

use std::cmp::Reverse;

use super::matches::Lookup;
use super::tokens::{is_unspaced, tokens};
use crate::base::json::json_units;
use crate::base::likeness::spelled;

/// Between passages that don't follow each other.
const GAP: &str = " … ";
/// A shorter form stands inside other words by chance.
const SHORTEST_PART: usize = 4;

/// A record's passages, and how well each shows a query.
pub struct Excerpts<'a> {
    /// The best first.
    paragraphs: Vec<Paragraph<'a>>,
}

struct Paragraph<'a> {
    number: usize,
    lines: Vec<&'a str>,
    /// By line, and there by term.
    scores: Vec<Vec<u64>>,
}

/// 3 for the exact form, 2 for another of its family, and 1 for one inside a word like
/// `applyVoucher` or `Wi-Fi`. `bare` is the line without hyphens.
fn closeness(term: &Lookup, line: &str, bare: &str) -> u64 {
    let mut best = 0;
    for found in &term.matches {
        let forms = found.family.forms.iter().map(|form| form.text.as_str());
        for form in forms.filter(|form| bare.contains(form)) {
            let own = if is_unspaced(form) || tokens(line).any(|token| token == form) {
                2 + u64::from(form == found.form)
            } else {
                u64::from(form.chars().count() >= SHORTEST_PART)
            };
            best = best.max(own);
        }
    }
    best
}

impl Paragraph<'_> {
    fn term_score(&self, term: usize) -> u64 {
        self.scores.iter().map(|line| line[term]).max().unwrap_or(0)
    }

    fn line_score(&self, line: usize) -> u64 {
        self.scores[line].iter().sum()
    }

    fn best_line(&self) -> usize {
        let lines = 0..self.lines.len();
        lines
            .min_by_key(|line| Reverse(self.line_score(*line)))
            .unwrap_or(0)
    }

    fn score(&self) -> u64 {
        let terms = 0..self.scores[0].len();
        let whole: u64 = terms.map(|term| self.term_score(term)).sum();
        2 * whole + self.line_score(self.best_line())
    }

    /// The best line, with as many as fit after it, and then before it as far as `first`.
    fn window(&self, first: usize, limit: usize) -> String {
        let mut start = self.best_line();
        let mut end = start + 1;
        let text = |start: usize, end: usize| {
            self.lines[start..end]
                .concat()
                .trim_end_matches(' ')
                .to_owned()
        };
        while end < self.lines.len() && json_units(&text(start, end + 1)) <= limit {
            end += 1;
        }
        while start > first && json_units(&text(start - 1, end)) <= limit {
            start -= 1;
        }
        text(start, end)
    }
}

impl<'a> Excerpts<'a> {
    pub fn new(passages: &'a str, terms: &[Lookup]) -> Self {
        let weights: Vec<u64> = terms.iter().map(Lookup::weight).collect();
        let score_line = |line: &str| -> Vec<u64> {
            let bare = line.replace('-', "");
            let weighted = terms.iter().zip(&weights);
            (weighted.map(|(term, weight)| weight * closeness(term, line, &bare))).collect()
        };
        let spelled = spelled(passages);
        let mut spelled_lines = spelled.split('\n');
        let mut paragraphs = Vec::new();
        for (number, text) in passages.split("\n\n").enumerate() {
            let lines: Vec<&str> = text.split('\n').collect();
            let own = lines
                .iter()
                .map(|_| spelled_lines.next().unwrap_or_default());
            paragraphs.push(Paragraph {
                number,
                scores: own.map(score_line).collect(),
                lines,
            });
            spelled_lines.next();
        }
        // The last is the record's name, which comes first only if nothing else matches.
        let last = paragraphs.len() - 1;
        paragraphs.sort_by_cached_key(|paragraph| match paragraph.score() {
            0 => Reverse(0),
            _ if paragraph.number == last => Reverse(1),
            score => Reverse(score + 1),
        });
        Self { paragraphs }
    }

    /// The number of the paragraph that answers best.
    pub fn best(&self) -> usize {
        self.paragraphs[0].number
    }

    /// Of the best paragraph, whose first line may be a heading.
    pub fn passage(&self, has_heading: bool, limit: usize) -> String {
        self.paragraphs[0].window(has_heading.into(), limit)
    }

    /// Adds the best line of each other paragraph that shows a further term, as far as they fit.
    /// `shown` are texts that the hit shows anyway.
    pub fn complete(&self, mut excerpt: String, shown: &[&str], limit: usize) -> String {
        let best = &self.paragraphs[0];
        let terms = 0..best.scores[0].len();
        let mut lacking: Vec<usize> = terms.filter(|term| best.term_score(*term) == 0).collect();
        for other in &self.paragraphs[1..] {
            let line = other.best_line();
            let text = other.lines[line].trim_end_matches(' ');
            let is_in_line = |term: &usize| other.scores[line][*term] > 0;
            let longer = [&excerpt, GAP, text].concat();
            if lacking.iter().any(is_in_line)
                && !shown.contains(&text)
                && json_units(&longer) <= limit
            {
                excerpt = longer;
                lacking.retain(|term| !is_in_line(term));
            }
        }
        excerpt
    }

    /// Adds the next best paragraph if it scores two thirds as much, as far as it fits. `shown`
    /// are texts that the hit shows anyway.
    pub fn with_rival(&self, excerpt: String, shown: &[&str], limit: usize) -> String {
        let is_close =
            |paragraph: &&Paragraph| 3 * paragraph.score() > 2 * self.paragraphs[0].score();
        let Some(rival) = self.paragraphs.get(1).filter(is_close) else {
            return excerpt;
        };
        let start = [&excerpt, GAP].concat();
        let room = limit.saturating_sub(json_units(&start));
        let passage = rival.window(0, room);
        let is_shown = |text: &&str| text.contains(&passage);
        if json_units(&passage) > room || is_shown(&&*excerpt) || shown.iter().any(is_shown) {
            return excerpt;
        }
        start + &passage
    }
}
