//! Fields that no source has: a part of another, like `tags.length` or `start.year`.
//!
//! One is stored in the record under its whole path, where any later step finds it.

use serde_json::Value;

use super::column;
use super::fields::{Place, placed_values, value_at, values_at};
use super::load::LoadedRecords;
use super::reading::{Cause, Reading, text_of};
use super::record::Record;
use super::spelling::Spelling;
use super::time::SiteZone;
use super::types::Scalar;
use crate::base::json::elements;
use crate::formats::date::{DAY_BYTES, iso_day};

#[derive(Clone, Copy, PartialEq)]
enum Aspect {
    Length,
    Year,
    Month,
    Day,
    Weekday,
}

#[derive(Clone, Copy)]
pub struct Computed<'a> {
    /// The field that it is computed from.
    pub base: &'a str,
    aspect: Aspect,
}

impl<'a> Computed<'a> {
    /// `None` unless the path ends like such a field.
    pub fn parse(path: &'a str) -> Option<Self> {
        let (base, ending) = path.rsplit_once('.')?;
        let aspect = match ending {
            "length" => Aspect::Length,
            "year" => Aspect::Year,
            "month" => Aspect::Month,
            "day" => Aspect::Day,
            "weekday" => Aspect::Weekday,
            _ => return None,
        };
        Some(Self { base, aspect })
    }

    /// `None` if the records have a real field at the path, or nothing to compute it from.
    pub fn find(path: &'a str, loaded: &LoadedRecords) -> Option<Self> {
        let computed = Self::parse(path)?;
        let base = computed.base;
        if loaded.surely_has(path) || !loaded.has(base) {
            return None;
        }
        let records = loaded.records.iter();
        let mut bases = (records.filter_map(|record| value_at(&record.value, base))).peekable();
        let fits = |value: Value| match computed.aspect {
            Aspect::Length => value.is_array(),
            _ => elements(&value).is_empty() || elements(&value).iter().any(is_dated),
        };
        (bases.peek().is_none() || bases.any(fits)).then_some(computed)
    }

    /// The `types` entry that would make its base fit.
    pub fn needed_type(self) -> &'static str {
        match self.aspect {
            Aspect::Length => "list",
            _ => "date",
        }
    }

    pub fn scalar(self) -> Scalar {
        match self.aspect {
            Aspect::Length | Aspect::Year => Scalar::Integer,
            Aspect::Day => Scalar::Date,
            Aspect::Month => Scalar::Text,
            Aspect::Weekday => Scalar::Weekday,
        }
    }

    /// Stores it under `key` in each record that has its base.
    pub fn add(self, key: &str, records: &mut [Record], zone: &SiteZone) {
        let dates = self.dates(records);
        store(key, records, |record| self.of(record, &dates, zone));
    }

    /// Where the values stand that it is computed from. A length belongs to no item.
    pub fn places(self, record: &Value) -> Vec<Place> {
        let values = placed_values(record, self.base).into_iter();
        let dates = values.filter(|(value, _)| self.aspect != Aspect::Length && is_dated(value));
        dates.map(|(_, place)| place).collect()
    }

    /// The reading of its base, if it is a part of a date.
    pub fn dates(self, records: &[Record]) -> Reading {
        if self.aspect == Aspect::Length {
            return Reading::default();
        }
        let mut reading = column::read_dates(self.base, records);
        // Both readings of `01/02/2026` have one year.
        if self.aspect == Aspect::Year {
            reading
                .doubt
                .take_if(|doubt| matches!(doubt.cause, Cause::TwoReadings(_)));
        }
        reading
    }

    fn of(self, record: &Value, reading: &Reading, zone: &SiteZone) -> Option<Value> {
        let base = value_at(record, self.base)?;
        if self.aspect == Aspect::Length {
            return Some(elements(&base).len().into());
        }
        let dates = values_at(record, self.base).into_iter();
        let mut parts = dates.filter_map(|date| self.part_of_date(reading.meaning(date)?, zone));
        if base.is_array() {
            Some(parts.collect())
        } else {
            parts.next()
        }
    }

    fn part_of_date(self, date: &Value, zone: &SiteZone) -> Option<Value> {
        let text = date.as_str()?;
        let period = if text.len() > DAY_BYTES {
            zone.moment(text)?.day
        } else {
            text.to_owned()
        };
        Some(match self.aspect {
            Aspect::Year => period.get(..4)?.parse::<i64>().ok()?.into(),
            Aspect::Month => period.get(..7)?.into(),
            Aspect::Weekday => iso_day(&period)?.strftime("%A").to_string().into(),
            Aspect::Day | Aspect::Length => period.get(..DAY_BYTES)?.into(),
        })
    }
}

fn is_dated(value: &Value) -> bool {
    let text = text_of(value);
    let is_read = |spelling: &Spelling| {
        spelling.scalar() == Scalar::Date
            && spelling
                .read(&text)
                .or_else(|| spelling.read_start(&text))
                .is_some()
    };
    value.is_string() && Spelling::ALL.iter().any(is_read)
}

/// Adds a field to each record for which `value_of` has a value.
pub fn store(key: &str, records: &mut [Record], value_of: impl Fn(&Value) -> Option<Value>) {
    for record in records {
        if let Some(value) = value_of(&record.value)
            && let Some(fields) = record.value.as_object_mut()
        {
            fields.insert(key.to_owned(), value);
        }
    }
}
