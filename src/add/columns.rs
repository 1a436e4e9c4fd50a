//! What a column's values suggest that visitors will ask of it.

use indexmap::IndexMap;
use serde_json::Value;

use crate::base::likeness::likeness;
use crate::base::urls;
use crate::formats::amount::is_currency;
use crate::media::is_picture;
use crate::privacy::flags::tick;
use crate::records::column::Column;
use crate::records::dates::DayOrder;
use crate::records::reading::{Cause, text_of};
use crate::records::spelling::Spelling;
use crate::records::topics::{Topic, ascii_name, topic};
use crate::records::types::Scalar;
use crate::tools::MOST_CHOICES;

const LONGEST_LABEL: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Words to search.
    Prose,
    /// One of a few labels.
    Category,
    /// One of many labels that recur, like an author.
    Recurring,
    Switch,
    /// A tick or nothing.
    Tick,
    Weekday,
    Price,
    Amount,
    Date,
    Time,
    /// Months or days without a year.
    Season,
    /// Ids, addresses, and columns with one value.
    Nothing,
}

pub struct Profile<'a> {
    pub column: Column<'a>,
    pub role: Role,
    pub topic: Option<Topic>,
    /// The share of the records that have a value.
    pub coverage: f64,
    /// By likeness: a value, and how often it stands there.
    pub values: IndexMap<String, (&'a Value, usize)>,
}

/// Like an address, a file's name or a hash.
fn is_opaque(text: &str) -> bool {
    let is_mixed = text.contains(|c: char| c.is_ascii_digit()) && text.len() >= 12;
    text.is_ascii() && !text.contains(' ') && (text.contains('/') && text.contains('.') || is_mixed)
}

impl<'a> Profile<'a> {
    pub fn has_pictures(&self) -> bool {
        let mut texts = self.values.values().filter_map(|(value, _)| value.as_str());
        texts.any(|text| is_picture(text.trim()) && urls::is_local(text.trim()))
    }

    /// Whether it is a category that every record has one of, with a few records in each.
    pub fn is_of_sections(&self) -> bool {
        let count = self.column.records.len();
        let is_named = ["category", "kind"].contains(&ascii_name(self.field()).unwrap_or_default());
        is_named
            && self.column.cells().count() == count
            && (2..=count / 2).contains(&self.values.len())
    }

    pub fn of(column: Column<'a>) -> Self {
        let mut values = IndexMap::<String, (&Value, usize)>::new();
        let mut filled = Vec::new();
        for (record, value) in column.cells() {
            let text = likeness(&text_of(value));
            if !text.is_empty() {
                values.entry(text).or_insert((value, 0)).1 += 1;
                filled.push(record);
            }
        }
        filled.dedup();
        let mut profile = Self {
            column,
            role: Role::Nothing,
            topic: topic(column.field),
            coverage: filled.len() as f64 / column.records.len().max(1) as f64,
            values,
        };
        profile.role = profile.find_role();
        profile
    }

    pub fn field(&self) -> &'a str {
        self.column.field
    }

    fn cells(&self) -> usize {
        self.values.values().map(|(_, count)| count).sum()
    }

    fn is_mostly(&self, test: impl Fn(&str, &Value) -> bool) -> bool {
        let passing = self
            .values
            .iter()
            .filter(|(text, (value, _))| test(text, value));
        2 * passing.map(|(_, (_, count))| count).sum::<usize>() > self.cells()
    }

    fn find_role(&self) -> Role {
        let reading = self.column.reading;
        // A table of one row will grow.
        let is_constant =
            self.values.len() == 1 && self.column.records.len() > 2 && self.coverage > 0.99;
        let is_code =
            matches!(self.topic, Some(Topic::Code | Topic::Contact)) || reading.is_inexact;
        let is_price =
            matches!(self.topic, Some(Topic::Price | Topic::Cost)) || is_currency(&reading.unit);
        let is_read = is_price || self.is_mostly(|_, value| reading.meaning(value).is_some());
        match reading.scalar {
            _ if is_constant
                || self.values.is_empty()
                || (self.topic == Some(Topic::Code) && reading.scalar != Some(Scalar::Text)) =>
            {
                Role::Nothing
            }
            // Labels like `Monday, 29 March` can be looked for, though they have no order.
            _ if self.is_unordered_label() => Role::Recurring,
            Some(Scalar::Boolean)
                if self.coverage < 1.0
                    && self.values.keys().all(|text| tick(text) == Some(true)) =>
            {
                Role::Tick
            }
            Some(Scalar::Boolean) => Role::Switch,
            Some(Scalar::Weekday) => Role::Weekday,
            Some(Scalar::Date | Scalar::Instant) if is_read => Role::Date,
            Some(Scalar::Time) if is_read => Role::Time,
            Some(Scalar::Duration) if is_read => Role::Amount,
            Some(Scalar::Number) if reading.spelling == Some(Spelling::Month) => Role::Season,
            Some(Scalar::Number) if is_price => Role::Price,
            Some(Scalar::Number) if is_code || self.is_serial() => Role::Nothing,
            Some(Scalar::Number) if is_read => Role::Amount,
            _ => self.role_of_text(),
        }
    }

    fn is_unordered_label(&self) -> bool {
        let doubt = self.column.reading.doubt.as_ref();
        doubt.is_some_and(|doubt| matches!(doubt.cause, Cause::Unreadable))
            && self.role_of_text() == Role::Category
    }

    /// Whether it only numbers the rows, or holds numbers too long to be amounts.
    fn is_serial(&self) -> bool {
        let numbers = self.column.cells().map(|(_, value)| value.as_u64());
        let counts_rows = self.values.len() > 3
            && numbers
                .zip(1..)
                .all(|(number, position)| number == Some(position));
        counts_rows
            || self.is_mostly(|text, _| {
                text.len() > 9 && text.bytes().all(|byte| byte.is_ascii_digit())
            })
    }

    fn role_of_text(&self) -> Role {
        let (distinct, cells) = (self.values.len(), self.cells());
        let is_label = self.is_mostly(|text, _| text.chars().count() <= LONGEST_LABEL);
        let is_named_so = matches!(self.topic, Some(Topic::Category | Topic::Tags));
        let recurs = if is_named_so {
            distinct < cells
        } else {
            2 * distinct <= cells
        };
        if self.is_mostly(|text, _| is_opaque(text))
            || self.is_mostly(|text, _| {
                !text.contains(char::is_alphabetic) && text.contains(char::is_numeric)
            })
        {
            Role::Nothing
        } else if !is_label
            || !recurs
            || distinct < 2
            || matches!(self.topic, Some(Topic::Title | Topic::Code))
        {
            Role::Prose
        } else if distinct <= MOST_CHOICES {
            Role::Category
        } else {
            Role::Recurring
        }
    }

    /// What `types` should say of it, if its values alone don't.
    pub fn needed_type(&self) -> Option<&'static str> {
        let is_day_count = |text: &String| {
            text.len() == 5
                && text.parse::<u32>().is_ok()
                && Spelling::Date(DayOrder::Dmy).read(text).is_some()
        };
        if self.topic == Some(Topic::Date)
            && !self.values.is_empty()
            && self.values.keys().all(is_day_count)
        {
            return Some("date");
        }
        self.holds_lists().then_some("list")
    }

    /// Whether its cells are lists of labels, like `vegan, spicy`.
    fn holds_lists(&self) -> bool {
        let has_several = |text: &String| text.contains([',', ';', '|', '、']);
        let is_text = self.column.reading.scalar == Some(Scalar::Text);
        let is_flat = self
            .column
            .records
            .iter()
            .all(|record| record.value.get(self.field()).is_none_or(Value::is_string));
        self.topic == Some(Topic::Tags)
            && is_text
            && is_flat
            && !self.field().contains('.')
            && self.values.keys().any(has_several)
    }

    /// Its commonest value.
    pub fn commonest(&self) -> Option<&'a Value> {
        let commonest = self.values.values().rev().max_by_key(|(_, count)| *count);
        commonest.map(|(value, _)| *value)
    }

    /// The middle one of its amounts.
    pub fn median(&self) -> Option<&'a Value> {
        let meanings = self
            .column
            .cells()
            .filter_map(|(_, value)| self.column.reading.meaning(value));
        let mut amounts =
            Vec::from_iter(meanings.filter_map(|meaning| Some((meaning.as_f64()?, meaning))));
        amounts.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        amounts.get(amounts.len() / 2).map(|(_, meaning)| *meaning)
    }
}
