//! How a field is compared with a wanted value, in `where` and in filters.
//! `src/js/runtime/compare.js` is the same rule in JavaScript.

use std::cmp::Ordering;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::time::{self, DAY_MS, SiteZone, WrittenTime};
use super::types::Scalar;
use crate::base::json::{number, plain};
use crate::base::likeness::{folded_part, likeness};
use crate::base::text::trimmed;
use crate::formats::date::DAY_BYTES;

/// How a field is compared.
#[derive(Clone, Copy, Default, PartialEq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Op {
    /// Equal, ignoring case, accents and width. On a list, any element.
    #[default]
    Eq,
    /// At least this number, date or time.
    Gte,
    /// At most this number, date or time.
    Lte,
    /// Has this text.
    Contains,
    /// Lacks this text.
    Excludes,
    /// Is there and not empty.
    Exists,
    /// Has a span, from a start to an end, that touches this day or time.
    During,
}

impl Op {
    pub fn is_substring(self) -> bool {
        matches!(self, Self::Contains | Self::Excludes)
    }

    pub fn needs_order(self) -> bool {
        matches!(self, Self::Gte | Self::Lte)
    }

    /// Whether its argument needn't be any record's value.
    pub fn is_range(self) -> bool {
        self.needs_order() || self == Self::During
    }
}

/// A value in its standard spelling, in the form that `Comparison` reads and that a filter's file
/// holds. A time of day or a duration is its milliseconds. An instant is `[day, wall, utc]`, as in
/// `Moment`, unless it has no time.
pub fn comparable(value: &Value, scalar: Scalar, zone: &SiteZone) -> Value {
    let converted = match (scalar, value.as_str()) {
        (Scalar::Time, Some(text)) => time::clock(text).map(Value::from),
        (Scalar::Duration, Some(text)) => time::duration(text).map(Value::from),
        (Scalar::Instant, Some(text)) if text.len() > DAY_BYTES => {
            let moment = zone.moment(text);
            moment.map(|moment| json!([moment.day, moment.wall, moment.utc]))
        }
        _ => None,
    };
    converted.unwrap_or_else(|| value.clone())
}

enum Wanted {
    /// Folded, and as a number is written if it is one: `9.50` stands in answers as `9.5`.
    Substring {
        text: String,
        numeral: Option<String>,
    },
    /// Its likeness, and its amount if it has one.
    Plain(String, Option<f64>),
    /// A year or a month stands for all its days.
    Period(String),
    /// With the day that it was written with, for values that have no time.
    Instant {
        day: String,
        wall: i64,
        offset: Option<i64>,
    },
    /// A time of day or a duration.
    Milliseconds(i64),
    /// Of a span's `[first, last]`.
    Span(Box<[Comparison; 2]>),
    /// Of a weekly span's `[weekday, first, last]`, in milliseconds from midnight.
    Weekly {
        day: Option<String>,
        time: Option<i64>,
    },
}

pub struct Comparison {
    op: Op,
    wanted: Wanted,
}

impl Comparison {
    /// `None` if the wanted value, given as its text and any amount, isn't of the column's type.
    pub fn new(op: Op, scalar: Scalar, text: &str, amount: Option<f64>) -> Option<Self> {
        let bare = trimmed(text);
        let wanted = match scalar {
            Scalar::Weekday if op == Op::During => {
                let mut words = bare.split(' ');
                Wanted::Weekly {
                    time: words
                        .clone()
                        .find_map(time::clock)
                        .map(|time| time.min(DAY_MS - 1)),
                    day: words.find(|word| word.ends_with("day")).map(String::from),
                }
            }
            _ if op == Op::During => {
                let bound = |op| Self::new(op, scalar, text, amount);
                Wanted::Span(Box::new([bound(Op::Lte)?, bound(Op::Gte)?]))
            }
            _ if op.is_substring() => Wanted::Substring {
                text: folded_part(text),
                numeral: amount.and_then(number).map(|number| number.to_string()),
            },
            Scalar::Text | Scalar::Boolean | Scalar::Weekday => {
                Wanted::Plain(likeness(text), amount)
            }
            Scalar::Number | Scalar::Integer => Wanted::Plain(likeness(text), Some(amount?)),
            Scalar::Date | Scalar::Instant if time::is_period(bare) => {
                Wanted::Period(bare.to_owned())
            }
            // Only `where` gets here, as an argument loses its time. A day then counts as its start.
            Scalar::Date => {
                WrittenTime::parse(bare)?;
                Wanted::Period(bare.to_owned())
            }
            Scalar::Instant => {
                let WrittenTime { day, wall, offset } = WrittenTime::parse(bare)?;
                Wanted::Instant {
                    day: day.to_owned(),
                    wall,
                    offset,
                }
            }
            Scalar::Time => Wanted::Milliseconds(time::clock(bare)?),
            Scalar::Duration => Wanted::Milliseconds(time::duration(bare)?),
        };
        Some(Self { op, wanted })
    }

    /// Takes a `comparable` value. For `excludes`, it finds the values to drop.
    pub fn matches(&self, value: &Value) -> bool {
        let order = match &self.wanted {
            Wanted::Substring { text, numeral } => {
                let part = match numeral {
                    Some(numeral) if value.is_number() => numeral,
                    _ => text,
                };
                return folded_part(&plain(value)).contains(part);
            }
            Wanted::Plain(text, amount) => match value.as_f64().zip(*amount) {
                Some((own, amount)) => own.partial_cmp(&amount),
                None => return self.op == Op::Eq && likeness(&plain(value)) == *text,
            },
            Wanted::Span(bounds) => {
                return bounds[0].matches(&value[0]) && bounds[1].matches(&value[1]);
            }
            Wanted::Weekly { day, time } => {
                let span = value[1].as_i64()..=value[2].as_i64();
                return day.as_ref().is_none_or(|day| value[0] == *day)
                    && (time.is_none() || span.contains(time));
            }
            Wanted::Period(period) => order_by_day(value, period),
            Wanted::Instant { day, .. } if value.is_string() => order_by_day(value, day),
            Wanted::Instant { wall, offset, .. } => match offset {
                Some(offset) => value[2]
                    .as_i64()
                    .map(|instant| instant.cmp(&(wall - offset))),
                None => value[1].as_i64().map(|reading| reading.cmp(wall)),
            },
            Wanted::Milliseconds(time) => value.as_i64().map(|seconds| seconds.cmp(time)),
        };
        match order {
            Some(Ordering::Equal) => true,
            Some(Ordering::Greater) => self.op == Op::Gte,
            Some(Ordering::Less) => self.op == Op::Lte,
            None => false,
        }
    }
}

/// A year or a month stands for all its days, on either side.
fn order_by_day(value: &Value, period: &str) -> Option<Ordering> {
    let day = value
        .as_str()
        .or(value[0].as_str())
        .filter(|day| !day.is_empty())?;
    // A time in `where` makes the wanted text longer than any day.
    let shared = if period.len() > DAY_BYTES && day.len() == DAY_BYTES {
        period.len()
    } else {
        day.len().min(period.len())
    };
    Some(day.bytes().take(shared).cmp(period.bytes().take(shared)))
}
