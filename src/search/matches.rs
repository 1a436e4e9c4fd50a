//! What an index has for the terms of a query.

use super::format::{Family, WordForm};

/// What the index has for one term of a plan.
#[derive(Default)]
pub struct Lookup {
    /// The likeliest first. A record scores for the best that it has.
    pub matches: Vec<Match>,
    /// Whether its files are past the limit of a search.
    pub is_ignored: bool,
    /// The accents that were typed, if a record has them. Only that way to write it is then exact.
    pub accented: Option<String>,
    /// Whether its later matches are less likely guesses than the first.
    pub is_guessed: bool,
}

#[derive(Clone)]
pub struct Match {
    pub family: Family,
    /// The one that counts as exact.
    pub form: String,
    /// Those of each form of the family, for a term of a phrase.
    pub positions: Option<Vec<String>>,
}

impl Lookup {
    pub fn prefer(&mut self, accented: &str) {
        let has = |found: &Match| {
            found
                .family
                .forms
                .iter()
                .any(|form| form.accented() == accented)
        };
        self.matches.sort_by_key(|found| !has(found));
        self.accented = self.matches.iter().any(has).then(|| accented.to_owned());
    }

    pub fn is_exact(&self, found: &Match, form: &WordForm) -> bool {
        form.text == found.form
            && self
                .accented
                .as_ref()
                .is_none_or(|accented| accented == form.accented())
    }

    /// That of the likeliest match. No other counts for more, however rare it is.
    pub fn weight(&self) -> u64 {
        let first = self.matches.first();
        first.map_or(0, |found| found.family.weight.into())
    }
}
