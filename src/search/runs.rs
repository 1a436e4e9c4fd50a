//! Cuts a run of unspaced script into units, which are indexed singly and in pairs.
//! `src/js/runtime/text.js` is the same rule in JavaScript.

use unicode_normalization::char::is_combining_mark;

#[derive(Clone, Copy, PartialEq)]
pub enum Units {
    /// A character with the vowels and marks that belong to it. No word starts or ends inside one.
    /// Thai has so few characters that any long page has most pairs of those.
    Clusters,
    /// As in an index of format 1.
    Characters,
}

/// The vowels that Thai and Lao write before their consonant.
fn leads(c: char) -> bool {
    matches!(c, 'เ'..='ไ' | 'ເ'..='ໄ')
}

fn follows(c: char) -> bool {
    c < '\u{1800}' && (matches!(c, 'ะ' | 'า' | 'ະ' | 'າ') || is_combining_mark(c))
}

impl Units {
    /// The bytes in the unit that `text` starts with. `None` if the text is empty.
    fn first_length(self, text: &str) -> Option<usize> {
        let first = text.chars().next()?;
        let mut rest = text[first.len_utf8()..].chars();
        if self == Self::Clusters {
            if leads(first) {
                rest.next();
            }
            rest = rest.as_str().trim_start_matches(follows).chars();
        }
        Some(text.len() - rest.as_str().len())
    }

    /// Each unit, and the pair that it starts unless it is the last.
    pub fn with_pairs(self, mut run: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
        std::iter::from_fn(move || {
            let (unit, rest) = run.split_at(self.first_length(run)?);
            let pair = self
                .first_length(rest)
                .map(|next| &run[..unit.len() + next]);
            run = rest;
            Some((unit, pair))
        })
    }

    /// The terms that a record with the run has: its pairs, or its only unit.
    pub fn terms(self, run: &str) -> Vec<&str> {
        let pairs: Vec<&str> = self.with_pairs(run).filter_map(|(_, pair)| pair).collect();
        if pairs.is_empty() { vec![run] } else { pairs }
    }
}
