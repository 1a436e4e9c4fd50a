//! A column's values, read once and as a whole. Whatever sorts, filters or counts takes its keys
//! from here, so that no later step knows how a value was spelled.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::calendar::Week;
use super::dates::{self, DayOrder};
use super::guess::{Attempt, Texts};
use super::spelling::{Spelling, depends_on_day_order};
use super::types::Scalar;
use crate::base::json::plain;
use crate::base::text::natural_order;
use crate::formats::amount::{Amount, DecimalMark};
use crate::formats::date::DAY_BYTES;
use crate::formats::labels::{is_label, is_measure};

#[derive(Clone, Default)]
pub struct Reading {
    /// `None` if no value and no declaration shows it.
    pub scalar: Option<Scalar>,
    /// `None` where each value stands for itself.
    pub spelling: Option<Spelling>,
    /// That of its amounts, if they name one.
    pub unit: String,
    /// How its weekdays are named.
    pub week: Week,
    /// Whether values that have one place in the order may still differ, as `7` and `007` do, or
    /// `2026-03-01` and `2026-03-01-standup`.
    pub is_inexact: bool,
    /// Why it has no order that can be trusted.
    pub doubt: Option<Doubt>,
    /// By the text of each value that has one.
    meanings: FxHashMap<String, Value>,
}

#[derive(Clone)]
pub struct Doubt {
    /// The value that shows it.
    pub text: String,
    pub cause: Cause,
}

#[derive(Clone)]
pub enum Cause {
    /// Each reading's name in `types`, and what it makes of the value.
    TwoReadings([(&'static str, String); 2]),
    /// Beside amounts in this unit.
    OtherUnit(String),
    /// It has digits, but isn't spelled as the column's dates or times are.
    Unreadable,
}

/// A word like `Free` or `TBD`, as opposed to a value that is written otherwise than the rest.
pub fn is_word(text: &str) -> bool {
    !text.contains(char::is_numeric) || text.starts_with('#')
}

pub fn distinct_texts<'a>(texts: impl Iterator<Item = Cow<'a, str>>) -> Texts {
    let mut distinct = Texts::default();
    for text in texts.filter(|text| !text.trim().is_empty()) {
        match distinct.get_mut(&*text) {
            Some(count) => *count += 1,
            None => _ = distinct.insert(text.into_owned(), 1),
        }
    }
    distinct
}

pub fn text_of(value: &Value) -> Cow<'_, str> {
    value
        .as_str()
        .map_or_else(|| plain(value).into(), Cow::Borrowed)
}

impl Reading {
    /// For values that stand for themselves.
    pub fn plain(scalar: Option<Scalar>) -> Self {
        Self {
            scalar,
            ..Self::default()
        }
    }

    /// `known` is the type that the field has whatever its values.
    pub fn of(field: &str, values: &[&Value], known: Option<Scalar>) -> Self {
        let all_are = |is: fn(&Value) -> bool| values.iter().all(|value| is(value));
        if values.is_empty() || known == Some(Scalar::Text) {
            return Self::plain(known);
        } else if all_are(Value::is_number) {
            return Self::plain(
                known
                    .filter(|known| *known == Scalar::Integer)
                    .or(Some(Scalar::Number)),
            );
        } else if all_are(Value::is_boolean) {
            return Self::plain(Some(Scalar::Boolean));
        }
        let texts = distinct_texts(values.iter().map(|value| text_of(value)));
        let attempt = match known.and_then(Spelling::standard) {
            Some(spelling) => Attempt::new(spelling, &texts, usize::MAX),
            None => Attempt::best(&texts),
        };
        let Some(mut attempt) = attempt else {
            return Self::plain(Some(Scalar::Text));
        };
        let doubt = if known.is_some() {
            None
        } else {
            settle(&mut attempt, field, &texts)
        };
        if known.is_none() && are_names(&attempt, field, &texts) {
            return Self::plain(Some(Scalar::Text));
        }
        Self::new(attempt, texts, known, doubt)
    }

    fn new(attempt: Attempt, texts: Texts, known: Option<Scalar>, doubt: Option<Doubt>) -> Self {
        let has_time =
            |(_, date): (&str, &Value)| date.as_str().is_some_and(|date| date.len() > DAY_BYTES);
        let scalar = match known.unwrap_or(attempt.spelling.scalar()) {
            Scalar::Date if attempt.read(&texts).any(has_time) => Scalar::Instant,
            other => other,
        };
        Self {
            scalar: Some(scalar),
            spelling: Some(attempt.spelling),
            week: if scalar == Scalar::Weekday {
                Week::of(texts.keys().map(String::as_str))
            } else {
                Week::default()
            },
            is_inexact: known.is_none()
                && (attempt.is_partial
                    || (scalar == Scalar::Number && texts.keys().any(|text| is_code(text)))),
            doubt,
            unit: attempt.unit.trim().to_owned(),
            meanings: (texts.into_keys().zip(attempt.meanings))
                .filter_map(|(text, meaning)| Some((text, meaning?)))
                .collect(),
        }
    }

    /// The dates among any values, however few. Only their order of day and month is in doubt.
    pub fn of_dates(values: &[&Value]) -> Self {
        let [day_first, month_first] = [DayOrder::Dmy, DayOrder::Mdy].map(Spelling::Date);
        let texts = distinct_texts(values.iter().map(|value| text_of(value)));
        let attempt = |spelling| Attempt::new(spelling, &texts, usize::MAX);
        let Some((mut best, mut rival)) = attempt(day_first).zip(attempt(month_first)) else {
            return Self::default();
        };
        if rival.misses() < best.misses() {
            std::mem::swap(&mut best, &mut rival);
        }
        let doubt = two_readings(&best, &rival, &texts);
        Self::new(best, texts, None, doubt)
    }

    /// The reading by which two values are one. Where this one is inexact or in doubt, that is their text.
    pub fn for_equality(&self) -> Cow<'_, Self> {
        if self.is_inexact || self.doubt.is_some() {
            Cow::Owned(Self::plain(Some(Scalar::Text)))
        } else {
            Cow::Borrowed(self)
        }
    }

    /// What a value means, in the standard spelling. `None` for a word among amounts or dates.
    pub fn meaning<'a>(&'a self, value: &'a Value) -> Option<&'a Value> {
        match self.spelling {
            Some(_) => self.meanings.get(&*text_of(value)),
            None => Some(value),
        }
    }

    /// As `meaning`, but with one for each day of `Mon-Fri`, in the column's own names.
    pub fn meanings(&self, value: &Value) -> Vec<Value> {
        self.meaning(value)
            .map_or(Vec::new(), |meaning| self.each(meaning))
    }

    fn each(&self, meaning: &Value) -> Vec<Value> {
        match meaning {
            Value::Array(days) => self.week.names_of(days),
            _ => vec![meaning.clone()],
        }
    }

    /// What a text from elsewhere, as from `where`, would mean in this column.
    pub fn meanings_of_text(&self, text: &str) -> Vec<Value> {
        let standard = self.scalar.and_then(Spelling::standard);
        let spellings = [self.spelling, standard].into_iter().flatten();
        let found = spellings
            .filter_map(|spelling| spelling.read(text))
            .find(|meaning| meaning.unit.trim() == self.unit || meaning.unit.is_empty());
        found.map_or(Vec::new(), |meaning| self.each(&meaning.value))
    }

    /// Whether a text from elsewhere is a date like `03/04/2026`, beside dates that don't show
    /// which comes first.
    pub fn leaves_open(&self, text: &str) -> bool {
        matches!(self.spelling, Some(Spelling::Date(_)))
            && depends_on_day_order(text)
            && self.day_order().is_none()
    }

    /// What a value like `4-6` sorts by among amounts.
    pub fn leading_amount(&self, value: &Value) -> Option<f64> {
        let Some(Spelling::Amount(mark)) = self.spelling else {
            return None;
        };
        Some(Amount::leading(value.as_str()?, mark)?.size)
    }

    /// Set if its dates need one.
    pub fn day_order(&self) -> Option<DayOrder> {
        let Some(Spelling::Date(order)) = self.spelling else {
            return None;
        };
        let needs_order = |text: &String| {
            let starts_with_year = text.bytes().take_while(u8::is_ascii_digit).count() == 4;
            !starts_with_year
                && dates::split_period(text, None).is_none()
                && dates::split_period(text, Some(order)).is_some()
        };
        self.meanings.keys().any(needs_order).then_some(order)
    }
}

/// Like `007` or `+15550100`, or too long for a number to hold.
fn is_code(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..] | [b'+', ..])
        || text.bytes().filter(u8::is_ascii_digit).count() > 15
}

/// Versions like `1.10`, or titles like `1984` beside `Dune`. Text sorts its digits by size too.
fn are_names(attempt: &Attempt, field: &str, texts: &Texts) -> bool {
    matches!(attempt.spelling, Spelling::Amount(_))
        && is_label(field)
        && (attempt.misses() > 0 || texts.keys().any(|text| text.contains('.')))
}

fn two_readings(attempt: &Attempt, rival: &Attempt, texts: &Texts) -> Option<Doubt> {
    let position = attempt.disputed(rival, texts)?;
    let reading = |attempt: &Attempt| {
        let meaning = attempt.meanings[position].as_ref();
        (
            attempt.spelling.type_name(),
            meaning.map(plain).unwrap_or_default(),
        )
    };
    Some(Doubt {
        text: texts.get_index(position)?.0.clone(),
        cause: Cause::TwoReadings([reading(attempt), reading(rival)]),
    })
}

/// Weighs an attempt against its rival, and gives what stays in doubt.
fn settle(attempt: &mut Attempt, field: &str, texts: &Texts) -> Option<Doubt> {
    let doubt = |position: usize, cause| {
        let (text, _) = texts.get_index(position)?;
        Some(Doubt {
            text: text.clone(),
            cause,
        })
    };
    let spelling = attempt.spelling;
    if let Some(rival) = spelling
        .rival()
        .and_then(|rival| Attempt::new(rival, texts, usize::MAX))
    {
        if let Some(dispute) = two_readings(attempt, &rival, texts) {
            return match unreadable(attempt, texts) {
                Some(odd) => doubt(odd, Cause::Unreadable),
                None => Some(dispute),
            };
        }
        if matches!(spelling, Spelling::Amount(_)) {
            attempt.fill_from(&rival);
        }
    }
    if let Some(position) = attempt.other_unit {
        return doubt(position, Cause::OtherUnit(attempt.unit.clone()));
    }
    if let Some(position) = like_version(attempt, texts).filter(|_| !is_measure(field)) {
        let size = attempt.meanings[position]
            .as_ref()
            .map(plain)
            .unwrap_or_default();
        return doubt(
            position,
            Cause::TwoReadings([
                ("number", size),
                ("string", "a name, as of a version".into()),
            ]),
        );
    }
    doubt(unreadable(attempt, texts)?, Cause::Unreadable)
}

/// Among amounts, a value like `4-6` is passed over as a word is. Among dates and times it is more
/// likely a slip.
fn unreadable(attempt: &Attempt, texts: &Texts) -> Option<usize> {
    if matches!(attempt.spelling, Spelling::Amount(_)) {
        return None;
    }
    let mut pairs = texts.keys().zip(&attempt.meanings);
    pairs
        .position(|(text, meaning)| meaning.is_none() && !is_word(text))
        .or_else(|| starts_with_short_year(attempt, texts))
}

/// `26/04/01` beside `26/10/15` is from one year, and not from two on the 26th.
fn starts_with_short_year(attempt: &Attempt, texts: &Texts) -> Option<usize> {
    let mut firsts = Vec::new();
    let mut lasts = Vec::new();
    for (text, _) in attempt.read(texts) {
        let [first, _, last] = Vec::from_iter(text.split(['/', '.', '-']))[..] else {
            return None;
        };
        if first.len() != 2 || last.len() != 2 || first < "13" {
            return None;
        }
        firsts.push(first);
        lasts.push(last);
    }
    let distinct = |parts: Vec<&str>| rustc_hash::FxHashSet::from_iter(parts).len();
    (distinct(firsts) < distinct(lasts)).then_some(0)
}

/// `3.10` beside `3.9` is the smaller number, and the later version.
fn like_version(attempt: &Attempt, texts: &Texts) -> Option<usize> {
    let decimals = |text: &str| text.split_once('.').map(|(_, fraction)| fraction.len());
    let is_bare =
        attempt.spelling == Spelling::Amount(DecimalMark::Point) && attempt.unit.is_empty();
    let is_padded =
        |text: &String| decimals(text) == Some(2) && text.ends_with('0') && !text.ends_with("00");
    let position = texts.keys().position(is_padded).filter(|_| is_bare)?;
    let mut sizes = Vec::from_iter(
        attempt
            .read(texts)
            .map(|(text, size)| (natural_order(text), size.as_f64())),
    );
    sizes.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
    let has_one_decimal = texts.keys().any(|text| decimals(text) == Some(1));
    let is_same_order = sizes.windows(2).all(|pair| pair[0].1 < pair[1].1);
    (has_one_decimal && !is_same_order).then_some(position)
}
