//! Sums up a field over some records. `src/js/runtime/stats.js` is the same rule in JavaScript.

use serde_json::{Value, json};

use super::files::Failure;
use super::index_files::IndexFiles;
use super::spec::StatsField;
use crate::base::json::number;
use crate::records::time::duration_text;
use crate::records::types::Scalar;

/// Some values of the field.
#[derive(Clone, Copy)]
struct Tally {
    count: u64,
    sum: f64,
    /// The positions of two entries.
    least: usize,
    greatest: usize,
}

const NONE: Tally = Tally {
    count: 0,
    sum: 0.0,
    least: usize::MAX,
    greatest: 0,
};

impl Tally {
    fn and(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            sum: self.sum + other.sum,
            least: self.least.min(other.least),
            greatest: self.greatest.max(other.greatest),
        }
    }
}

pub struct StatsFile<'a> {
    field: &'a StatsField,
    entries: Vec<(Value, String, Option<f64>)>,
    /// By record.
    tallies: Vec<Tally>,
    /// By record, whether it has a word for a value.
    pub has_word: Vec<bool>,
}

impl<'a> StatsFile<'a> {
    pub fn load(files: &'a IndexFiles, name: &str) -> Result<Self, Failure> {
        let mut fields = files.index.stats.iter().enumerate();
        let found = fields.find(|(_, stats)| stats.field == name);
        let (file, field) = found.ok_or_else(|| files.malformed())?;
        let entries: Vec<(Value, String, Option<f64>)> =
            files.entries(format_args!("stats-{file}"))?;
        let mut tallies = vec![NONE; files.total as usize];
        let mut has_word = vec![false; files.total as usize];
        for (position, (value, gaps, amount)) in entries.iter().enumerate() {
            let one = Tally {
                count: 1,
                sum: amount.unwrap_or(0.0),
                least: position,
                greatest: position,
            };
            for record in files.records_of(gaps)? {
                let record = record as usize;
                if value.is_null() {
                    has_word[record] = true;
                } else {
                    tallies[record] = tallies[record].and(one);
                }
            }
        }
        Ok(Self {
            field,
            entries,
            tallies,
            has_word,
        })
    }

    /// An answer's `stats`.
    pub fn over(&self, records: &[u32]) -> Value {
        let tallies = records.iter().map(|record| self.tallies[*record as usize]);
        let Tally {
            count,
            sum,
            least,
            greatest,
        } = tallies.fold(NONE, Tally::and);
        let mut stats = json!({ "count": count });
        let Some((min, _, amount)) = self.entries.get(least) else {
            return stats;
        };
        if amount.is_some() {
            stats["sum"] = self.divided(sum, 1);
            stats["mean"] = self.divided(sum, count);
        }
        stats["min"] = min.clone();
        stats["max"] = self.entries[greatest].0.clone();
        stats
    }

    fn divided(&self, sum: f64, count: u64) -> Value {
        let amount = sum / (count as f64 * f64::from(self.field.scale));
        match self.field.scalar {
            Scalar::Duration => duration_text(amount.round() as i64).into(),
            _ => number(amount).into(),
        }
    }
}
