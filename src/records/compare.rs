//! How a field is compared with a wanted value, in `where` and in filters.
//! `src/js/runtime/compare.js` is the same rule in JavaScript.

use std::cmp::Ordering;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::time::{self, SiteZone, WrittenTime};
use super::types::Scalar;
use crate::base::json::{number, plain};
use crate::base::text::{caseless, fold, trimmed};
use crate::formats::date::iso_day;

/// How a field is compared.
#[derive(Clone, Copy, Default, PartialEq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Op {
    /// Equal, ignoring case. On a list, any element.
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
}

impl Op {
    pub fn is_substring(self) -> bool {
        matches!(self, Self::Contains | Self::Excludes)
    }

    pub fn needs_order(self) -> bool {
        matches!(self, Self::Gte | Self::Lte)
    }
}

/// A value in the form that `Comparison` reads, and that a filter's file holds. A time of day is
/// its milliseconds. An instant is `[day, wall, utc]`, as in `Moment`, unless it is a day alone.
pub fn comparable(value: &Value, scalar: Scalar, zone: &SiteZone) -> Value {
    let converted = match (scalar, value.as_str()) {
        (Scalar::Time, Some(text)) => time::clock(text).map(Value::from),
        (Scalar::Instant, Some(text)) if iso_day(text).is_none() => {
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
    /// Its caseless text, and its amount if it has one.
    Plain(String, Option<f64>),
    /// A year or a month stands for all its days.
    Period(String),
    /// With the day that it was written with, for values that have no time.
    Instant {
        day: String,
        wall: i64,
        offset: Option<i64>,
    },
    Clock(i64),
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
            _ if op.is_substring() => Wanted::Substring {
                text: fold(text),
                numeral: amount.and_then(number).map(|number| number.to_string()),
            },
            Scalar::Text | Scalar::Boolean => Wanted::Plain(caseless(text), amount),
            Scalar::Number | Scalar::Integer => Wanted::Plain(caseless(text), Some(amount?)),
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
            Scalar::Time => Wanted::Clock(time::clock(bare)?),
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
                return fold(&plain(value)).contains(part);
            }
            Wanted::Plain(text, amount) => match value.as_f64().zip(*amount) {
                Some((own, amount)) => own.partial_cmp(&amount),
                None => return self.op == Op::Eq && caseless(&plain(value)) == *text,
            },
            Wanted::Period(period) => order_by_day(value, period),
            Wanted::Instant { day, .. } if value.is_string() => order_by_day(value, day),
            Wanted::Instant { wall, offset, .. } => match offset {
                Some(offset) => value[2]
                    .as_i64()
                    .map(|instant| instant.cmp(&(wall - offset))),
                None => value[1].as_i64().map(|reading| reading.cmp(wall)),
            },
            Wanted::Clock(time) => value.as_i64().map(|seconds| seconds.cmp(time)),
        };
        match order {
            Some(Ordering::Equal) => true,
            Some(Ordering::Greater) => self.op == Op::Gte,
            Some(Ordering::Less) => self.op == Op::Lte,
            None => false,
        }
    }
}

fn order_by_day(value: &Value, period: &str) -> Option<Ordering> {
    let day = value.as_str().or(value[0].as_str())?;
    Some(day.get(..period.len()).unwrap_or(day).cmp(period))
}
