//! Finds the spelling that a column's values are in, and notices where two fit.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::Value;

use super::spelling::{Meaning, Spelling, from_day_count};
use super::time;
use crate::base::json::plain;
use crate::base::text::is_east_asian;
use crate::formats::amount::{DecimalMark, is_known_unit};

/// A spelling that fits none of a column's first texts isn't tried on the rest.
const TRIED_TEXTS: usize = 200;

/// A column's distinct values as text, each with how often it stands there.
pub type Texts = IndexMap<String, usize, FxBuildHasher>;

/// A column as one spelling reads it.
pub struct Attempt {
    pub spelling: Spelling,
    /// For each text.
    pub meanings: Vec<Option<Value>>,
    /// That of its amounts.
    pub unit: String,
    /// The first text that is an amount in another unit.
    pub other_unit: Option<usize>,
    /// Whether it reads only the start of some text.
    pub is_partial: bool,
    /// How many cells it reads.
    cells: usize,
}

impl Attempt {
    /// `None` once it has missed more than `most_misses` texts.
    pub fn new(spelling: Spelling, texts: &Texts, most_misses: usize) -> Option<Self> {
        let mut all = Vec::with_capacity(texts.len());
        let (mut misses, mut is_partial) = (0, false);
        for text in texts.keys() {
            let meaning = spelling
                .read(text)
                .or_else(|| spelling.read_start(text).inspect(|_| is_partial = true));
            misses += usize::from(meaning.is_none());
            let is_hopeless =
                misses == TRIED_TEXTS && all.len() < misses && most_misses != usize::MAX;
            if misses > most_misses || is_hopeless {
                return None;
            }
            all.push(meaning);
        }
        let unit = main_unit(&all);
        let mut attempt = Self {
            spelling,
            meanings: Vec::new(),
            unit,
            other_unit: None,
            is_partial,
            cells: 0,
        };
        for (position, (meaning, count)) in all.into_iter().zip(texts.values()).enumerate() {
            let fits = meaning
                .as_ref()
                .is_some_and(|meaning| is_compatible(&meaning.unit, &attempt.unit));
            let is_measured =
                |meaning: &Meaning| meaning.unit.is_empty() || is_known_unit(&meaning.unit);
            if fits {
                attempt.cells += count;
            } else if meaning.as_ref().is_some_and(is_measured) && is_known_unit(&attempt.unit) {
                attempt.cells += count;
                attempt.other_unit.get_or_insert(position);
            }
            attempt
                .meanings
                .push(meaning.filter(|_| fits).map(|meaning| meaning.value));
        }
        Some(attempt)
    }

    /// The spelling that reads the most cells, if it reads more than it misses. A word
    /// like `Free` counts once, however often it stands there.
    pub fn best(texts: &Texts) -> Option<Self> {
        let cells: usize = texts.values().sum();
        let mut most_misses = cells / 2;
        let mut best: Option<Self> = None;
        for spelling in Spelling::ALL {
            let Some(attempt) = Self::new(spelling, texts, most_misses) else {
                continue;
            };
            let is_better = |best: &Self| attempt.merit() > best.merit();
            if attempt.is_likely(texts) && best.as_ref().is_none_or(is_better) {
                if attempt.misses() == 0 && !attempt.is_partial {
                    return Some(attempt);
                }
                most_misses = most_misses.min(cells - attempt.cells);
                best = Some(attempt);
            }
        }
        best
    }

    fn merit(&self) -> (usize, bool, bool) {
        (self.cells, !self.is_partial, self.other_unit.is_none())
    }

    pub fn misses(&self) -> usize {
        self.meanings
            .iter()
            .filter(|meaning| meaning.is_none())
            .count()
    }

    /// Each text that it reads, with its meaning.
    pub fn read<'a>(&'a self, texts: &'a Texts) -> impl Iterator<Item = (&'a str, &'a Value)> {
        let pairs = texts.keys().zip(&self.meanings);
        pairs.filter_map(|(text, meaning)| Some((text.as_str(), meaning.as_ref()?)))
    }

    fn is_likely(&self, texts: &Texts) -> bool {
        // Numbers alone are no dates, months or ticks.
        let is_number = |text: &str| text.parse::<u32>().is_ok() || from_day_count(text).is_some();
        let is_spelled_out = || self.read(texts).any(|(text, _)| !is_number(text.trim()));
        match self.spelling {
            Spelling::Amount(_) => self.cells > 0 && self.cells >= self.misses(),
            Spelling::Truth => self.misses() == 0 && is_spelled_out() && !self.has_rival_x(texts),
            // `Mars` is a planet, and `Sun` a star.
            Spelling::Month | Spelling::Weekday => {
                self.cells > 2 * self.misses() && is_spelled_out()
            }
            _ => self.cells >= self.misses() && is_spelled_out(),
        }
    }

    /// Beside `y` or `✓`, an `x` is a label or means no.
    fn has_rival_x(&self, texts: &Texts) -> bool {
        let ticks = self.read(texts).filter(|(_, meaning)| **meaning == true);
        let are_x = Vec::from_iter(ticks.map(|(text, _)| text.trim().eq_ignore_ascii_case("x")));
        are_x.contains(&true) && are_x.contains(&false)
    }

    /// Takes a rival's meanings for the texts that it can't read itself, as `9,50` beside `4.50`.
    pub fn fill_from(&mut self, rival: &Self) {
        for (own, other) in self.meanings.iter_mut().zip(&rival.meanings) {
            if own.is_none() {
                own.clone_from(other);
            }
        }
    }

    /// The first text that the rival reads otherwise, unless the column shows which of them is right.
    pub fn disputed(&self, rival: &Self, texts: &Texts) -> Option<usize> {
        let pairs = || self.meanings.iter().zip(&rival.meanings);
        let has_own = pairs().any(|(own, other)| own.is_some() && other.is_none());
        let rival_has_own = pairs().any(|(own, other)| own.is_none() && other.is_some());
        let position =
            pairs().position(|(own, other)| own.is_some() && other.is_some() && own != other)?;
        let is_settled = match self.spelling {
            Spelling::Time => {
                has_own || (rival.is_partial && !self.is_partial) || !self.orders_differ(rival)
            }
            Spelling::Amount(DecimalMark::Point) if !has_own && !rival_has_own => {
                self.has_thousands_commas(texts)
            }
            _ => has_own && !rival_has_own,
        };
        (!is_settled).then_some(position)
    }

    /// Where dollars, pounds or yen are counted, a comma marks thousands. So it does beside `950`.
    fn has_thousands_commas(&self, texts: &Texts) -> bool {
        let is_telling_unit =
            self.unit.contains(['$', '£', '¥', '₩', '₹']) || self.unit.contains(is_east_asian);
        let has_hundreds = self
            .read(texts)
            .any(|(text, size)| !text.contains(',') && size.as_f64() >= Some(100.0));
        // Whoever writes `85` doesn't write 45 as `45,000`.
        let has_round_thousands = texts.keys().any(|text| text.contains(",000"))
            && texts.keys().any(|text| !text.contains(','));
        self.read(texts).all(|(text, _)| !text.contains('.'))
            && (is_telling_unit || has_hundreds || has_round_thousands)
    }

    /// For times of day, and a rival that reads them as durations.
    fn orders_differ(&self, rival: &Self) -> bool {
        let both = |(own, other): (&Option<Value>, &Option<Value>)| {
            Some((
                time::clock(&plain(own.as_ref()?))?,
                time::duration(&plain(other.as_ref()?))?,
            ))
        };
        let mut pairs = Vec::from_iter(self.meanings.iter().zip(&rival.meanings).filter_map(both));
        pairs.sort_unstable();
        !pairs.is_sorted_by_key(|(_, length)| *length)
    }
}

/// The commonest unit. A bare number leaves it to a currency or a measure.
fn main_unit(meanings: &[Option<Meaning>]) -> String {
    let mut counts = FxHashMap::<&str, usize>::default();
    for meaning in meanings.iter().flatten() {
        *counts.entry(&meaning.unit).or_default() += 1;
    }
    // `3rd` and `10a` are names.
    counts.retain(|unit, _| {
        is_known_unit(unit) || !unit.starts_with(|c: char| c.is_ascii_alphabetic())
    });
    if counts.keys().any(|unit| is_known_unit(unit)) {
        counts.remove("");
    }
    let commonest = counts
        .into_iter()
        .max_by_key(|(unit, count)| (*count, std::cmp::Reverse(*unit)));
    commonest.map_or(String::new(), |(unit, _)| unit.to_owned())
}

/// A bare number is in the column's unit, unless that may multiply it, as in `5k` beside `900`.
fn is_compatible(unit: &str, of_column: &str) -> bool {
    unit == of_column
        || (unit.is_empty()
            && !["k", "m", "bn"].contains(&of_column.trim_start_matches(['$', '€', '£'])))
}
