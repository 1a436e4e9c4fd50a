//! One field of some records, with how its values are read.

use std::borrow::Cow;

use indexmap::IndexSet;
use serde_json::Value;

use super::compare::Op;
use super::fields::values_at;
use super::reading::{Cause, Doubt, Reading, is_word, text_of};
use super::record::Record;
use super::selection::Selection;
use super::spelling::Spelling;
use super::types::Scalar;
use crate::base::diagnostic::Result;
use crate::base::json::plain;
use crate::formats::amount::Amount;
use crate::formats::yaml_text;

/// The most words that a hint lists as `missing`.
const HINTED_WORDS: usize = 30;

#[derive(Clone, Copy)]
pub struct Column<'a> {
    pub field: &'a str,
    pub records: &'a [Record],
    pub reading: &'a Reading,
}

/// Reads a field of some records. `known` is the type that it has whatever its values.
pub fn read(field: &str, records: &[Record], known: Option<Scalar>) -> Reading {
    if known == Some(Scalar::Text) {
        return Reading::plain(known);
    }
    let values = records
        .iter()
        .flat_map(|record| values_at(&record.value, field));
    Reading::of(field, &Vec::from_iter(values), known)
}

/// Reads a field that is to hold dates, even if most of its values are none.
pub fn read_dates(field: &str, records: &[Record]) -> Reading {
    let values = records
        .iter()
        .flat_map(|record| values_at(&record.value, field));
    let values = Vec::from_iter(values);
    let reading = Reading::of(field, &values, None);
    match reading.scalar {
        Some(Scalar::Date | Scalar::Instant) => reading,
        _ => Reading::of_dates(&values),
    }
}

impl<'a> Column<'a> {
    /// Each value, lists flattened, with the index of its record.
    pub fn cells(self) -> impl Iterator<Item = (usize, &'a Value)> {
        self.records
            .iter()
            .enumerate()
            .flat_map(move |(index, record)| {
                let values = values_at(&record.value, self.field);
                values.into_iter().map(move |value| (index, value))
            })
    }

    /// The reading by which an operator compares its values, or why it can't.
    pub fn compared_as(self, op: Op, selection: &Selection) -> Result<Cow<'a, Reading>> {
        if op.is_substring() {
            return Ok(Cow::Owned(Reading::plain(Some(Scalar::Text))));
        }
        if !op.needs_order() {
            return Ok(self.reading.for_equality());
        }
        self.check_order(selection)?;
        if self.reading.scalar.is_none_or(Scalar::has_order) {
            return Ok(Cow::Borrowed(self.reading));
        }
        let Some((index, value)) = self.odd_cell() else {
            return Ok(Cow::Borrowed(self.reading));
        };
        let (field, declaration) = (self.field, selection.declaration);
        let span = self.records[index].span.clone();
        let values = Vec::from_iter(self.cells().map(|(_, value)| value));
        // Dates that `types` publishes as text keep their order.
        let inferred = Reading::of(field, &values, None);
        if inferred
            .scalar
            .is_some_and(|scalar| scalar.has_order() && scalar.is_temporal())
            && inferred.doubt.is_none()
        {
            return Ok(Cow::Owned(inferred));
        }
        let problem = format!(
            "compares `{field}` by size, but here it is `{}`",
            plain(value)
        );
        let is_number = |value: &&Value| Amount::read_either(&text_of(value)).is_some();
        let hint = if values
            .iter()
            .all(|value| is_number(value) || is_word(&text_of(value)))
            && values.iter().any(is_number)
        {
            format!(
                "if it holds amounts, add {}",
                self.declaring(selection, "number", |value| !is_number(&value))
            )
        } else {
            "`gte` and `lte` need amounts in one unit, dates, times or durations: \
             correct the values, or use `op: eq` or `op: contains`"
                .into()
        };
        Err(declaration.error(&[], problem).at(span).hint(hint))
    }

    /// Refuses a column whose order depends on what its author meant.
    pub fn check_order(self, selection: &Selection) -> Result<()> {
        let Some(doubt) = &self.reading.doubt else {
            return Ok(());
        };
        let (cause, hint) = self.explain(doubt, selection);
        let problem = format!("needs the order of `{}`, but {cause}", self.field);
        let cell = self.cells().find(|(_, value)| text_of(value) == doubt.text);
        let span = cell.map(|(index, _)| self.records[index].span.clone());
        Err(selection
            .declaration
            .error(&[], problem)
            .at(span)
            .hint(hint))
    }

    /// The cause of a doubt, and a hint that ends it.
    pub fn explain(self, Doubt { text, cause }: &Doubt, selection: &Selection) -> (String, String) {
        let as_missing = || {
            let is_unread =
                |value: &Value| self.reading.meaning(value).is_none() && !is_word(&text_of(value));
            let line = self.setting_aside(selection, is_unread);
            line.map_or(String::new(), |line| {
                format!(", or leave out what doesn't fit with {line}")
            })
        };
        let (problem, hint) = match cause {
            Cause::TwoReadings(readings) => {
                let has_no_meaning = |value: &Value| !self.is_read_whole(value);
                let choices = readings.each_ref().map(|(name, meaning)| {
                    format!(
                        "for {meaning}, add {}",
                        self.declaring(selection, name, |value| *name != "string"
                            && has_no_meaning(value))
                    )
                });
                ("has two readings".to_owned(), choices.join("; "))
            }
            Cause::OtherUnit(unit) => (
                format!("isn't in `{unit}` as others are"),
                format!("write all of them in one unit{}", as_missing()),
            ),
            Cause::Unreadable => {
                let wanted = match self.reading.spelling {
                    Some(Spelling::Month) => "they are",
                    _ => self.reading.scalar.unwrap_or(Scalar::Text).describe(),
                };
                (
                    "can't be read as the others are".to_owned(),
                    format!("write it as {wanted}{}", as_missing()),
                )
            }
        };
        (format!("`{text}` {problem}"), hint)
    }

    /// By its spelling, or by the rival of that.
    fn is_read_whole(self, value: &Value) -> bool {
        let own = self.reading.spelling;
        let mut both = own.into_iter().chain(own.and_then(Spelling::rival));
        both.any(|spelling| spelling.read(&text_of(value)).is_some())
    }

    /// The lines that declare its type, and that set aside the values which wouldn't fit.
    fn declaring(
        self,
        selection: &Selection,
        type_name: &str,
        is_unfit: impl Fn(&Value) -> bool,
    ) -> String {
        let line = selection.line_for("types", self.field, type_name);
        match self.setting_aside(selection, is_unfit) {
            Some(missing) => format!("{line} and {missing}"),
            None => line,
        }
    }

    fn setting_aside(
        self,
        selection: &Selection,
        is_unfit: impl Fn(&Value) -> bool,
    ) -> Option<String> {
        let unfit = self
            .cells()
            .map(|(_, value)| value)
            .filter(|value| is_unfit(value));
        let words = IndexSet::<Cow<str>>::from_iter(unfit.map(text_of));
        let listed = Vec::from_iter(words.iter().take(HINTED_WORDS).map(|word| yaml_text(word)));
        let list = format!("[{}]", listed.join(", "));
        (!words.is_empty()).then(|| selection.line_for("missing", self.field, &list))
    }

    /// The first value that is neither a number nor a date, or else the first.
    fn odd_cell(self) -> Option<(usize, &'a Value)> {
        let is_odd = |(_, value): &(usize, &Value)| {
            Reading::of("", &[value], None).scalar == Some(Scalar::Text)
        };
        self.cells().find(is_odd).or_else(|| self.cells().next())
    }
}
