//! Applies one filter of a query. `src/js/runtime/filter.js` is the same rule in JavaScript.

use indexmap::IndexSet;
use serde_json::Value;

use super::demands::{Demand, Fit};
use super::files::Failure;
use super::index_files::IndexFiles;
use super::spec::{Filter, Many};
use super::unmatched::{self, EXPLAINED, NEAR_CHARS, NEAR_VALUE, NEAR_WORD, Unmatched};
use crate::base::json::{elements, plain};
use crate::base::limits;
use crate::base::text::fold;
use crate::records::compare::{Comparison, Op};
use crate::records::types::Scalar;
use crate::search::tokens::tokens;

/// A value of the argument, and the records or items that have it.
struct Found {
    value: Value,
    records: Vec<u32>,
}

pub struct FilterFile<'a> {
    files: &'a IndexFiles<'a>,
    filter: &'a Filter,
    /// The number of its records or items.
    total: u32,
    /// Each distinct value, with the gaps between its records.
    entries: Vec<(Value, String)>,
}

impl<'a> FilterFile<'a> {
    pub fn load(files: &'a IndexFiles, number: usize) -> Result<Self, Failure> {
        Ok(Self {
            files,
            filter: &files.index.filters[number],
            total: files.total_of(files.index.filters[number].list)?,
            entries: files.entries(format_args!("filter-{number}"))?,
        })
    }

    /// Adds to `demands`, and leaves in `wanted` what was applied.
    pub fn apply(
        &self,
        wanted: &mut Value,
        demands: &mut Vec<Demand<'a>>,
    ) -> Result<Vec<Unmatched>, Failure> {
        let mut found = self.find_each(elements(wanted))?;
        if let Some(values) = self.values_in_one_text(&found) {
            found = self.find_each(&values)?;
            *wanted = values.into();
        }
        let together = if self.filter.many == Some(Many::All) && self.filter.op != Op::Excludes {
            1
        } else {
            found.len().max(1)
        };
        for alternatives in found.chunks(together) {
            demands.push(self.demand(alternatives)?);
        }
        // Nothing beyond a bound is no slip.
        found.retain(|hit| hit.records.is_empty() && !self.filter.op.is_range());
        let misses = found.into_iter().enumerate();
        Ok((misses.map(|(number, hit)| self.miss(hit.value, number < EXPLAINED))).collect())
    }

    fn demand(&self, alternatives: &[Found]) -> Result<Demand<'a>, Failure> {
        let (usual, if_found) = match self.filter.op {
            Op::Excludes => (Fit::Yes, Fit::No),
            _ => (Fit::No, Fit::Yes),
        };
        let mut fits = vec![usual; self.total as usize];
        for (_, gaps) in self.entries.iter().filter(|(value, _)| value.is_null()) {
            for record in self.files.numbers_of(gaps, self.total)? {
                fits[record as usize] = Fit::Unknown;
            }
        }
        for record in alternatives.iter().flat_map(|found| &found.records) {
            fits[*record as usize] = if_found;
        }
        Ok(Demand {
            list: self.filter.list,
            field: self.filter.field.as_deref(),
            fits,
        })
    }

    /// For a list that was given as one text, like `a, b`, which no record has whole.
    fn values_in_one_text(&self, found: &[Found]) -> Option<Vec<Value>> {
        let [only] = found else { return None };
        if self.filter.many.is_none() || !only.records.is_empty() || !self.compares_text() {
            return None;
        }
        let values = unmatched::listed_in(only.value.as_str()?);
        let count = values.len();
        (1..=limits::ARGUMENT_VALUES)
            .contains(&count)
            .then_some(values)
    }

    fn compares_text(&self) -> bool {
        self.filter.scalar == Scalar::Text
    }

    fn find_each(&self, values: &[Value]) -> Result<Vec<Found>, Failure> {
        values.iter().map(|value| self.find(value)).collect()
    }

    fn find(&self, value: &Value) -> Result<Found, Failure> {
        let filter = self.filter;
        let compare = |scalar| Comparison::new(filter.op, scalar, &plain(value), value.as_f64());
        // A word like `TBD` among dates is compared as text.
        let comparison = compare(filter.scalar).or_else(|| compare(Scalar::Text));
        let comparison = comparison.ok_or_else(|| self.files.malformed())?;
        let mut records = Vec::new();
        for (own, gaps) in &self.entries {
            if !own.is_null() && comparison.matches(own) {
                records.extend(self.files.numbers_of(gaps, self.total)?);
            }
        }
        Ok(Found {
            value: value.clone(),
            records,
        })
    }

    fn miss(&self, value: Value, is_explained: bool) -> Unmatched {
        let advice = match self.filter.many {
            Some(_) => unmatched::TAKES_LIST,
            None => unmatched::TAKES_ONE,
        };
        let text = value.as_str().filter(|_| self.compares_text());
        Unmatched {
            argument: self.filter.name.clone(),
            near: (text.filter(|_| is_explained)).map_or(Vec::new(), |text| self.near(text)),
            note: unmatched::looks_like_several(&value)
                .then(|| format!("This looks like several values, and was taken as one. {advice}")),
            used: None,
            value,
        }
    }

    /// Whole values, or for a filter that looks within them, their words.
    fn near(&self, wanted: &str) -> Vec<String> {
        let texts = self.entries.iter().filter_map(|(value, _)| value.as_str());
        let is_short = |text: &&str| text.chars().nth(NEAR_CHARS).is_none();
        if !self.filter.op.is_substring() {
            return unmatched::near(wanted, texts.filter(is_short), NEAR_VALUE);
        }
        let folded: Vec<String> = texts.map(fold).collect();
        let words: IndexSet<&str> = folded.iter().flat_map(|text| tokens(text)).collect();
        unmatched::near(wanted, words.into_iter().filter(is_short), NEAR_WORD)
    }
}
