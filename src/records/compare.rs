//! How a field is compared with a wanted value, in `where` and in filters. `src/js/runtime/query.js` has the same rule.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::json::plain;
use crate::base::text::{caseless, fold, trimmed};

/// How a field is compared.
#[derive(Clone, Copy, Default, PartialEq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Op {
    /// Equal, ignoring case. On a list, any element.
    #[default]
    Eq,
    /// At least this number or date.
    Gte,
    /// At most this number or date.
    Lte,
    /// Has this text.
    Contains,
    /// Lacks this text.
    Excludes,
}

/// A test of a field's value. For `excludes` it finds the values to drop.
pub fn filter_test(op: Op, dates: bool, wanted: &Value) -> impl Fn(&Value) -> bool + use<> {
    let (text, amount) = (plain(wanted), wanted.as_f64());
    let folded = if matches!(op, Op::Contains | Op::Excludes) {
        fold(&text)
    } else {
        caseless(&text)
    };
    move |value| {
        let own = plain(value);
        let order = match (value.as_f64(), amount) {
            _ if matches!(op, Op::Contains | Op::Excludes) => return fold(&own).contains(&folded),
            // A year or a month stands for all its days.
            _ if dates => Some(own.get(..text.len()).unwrap_or(&own).cmp(&text)),
            (Some(own), Some(amount)) => own.partial_cmp(&amount),
            _ => return op == Op::Eq && caseless(&own) == folded,
        };
        order.is_some_and(|order| {
            order.is_eq() || (op == Op::Gte && order.is_gt()) || (op == Op::Lte && order.is_lt())
        })
    }
}

/// A year, a month or a day, without any time after it.
pub fn as_date(text: &str) -> Option<&str> {
    let text = trimmed(text);
    let date = text
        .split_at_checked(10)
        .filter(|(_, time)| time.starts_with(['T', ' ']))
        .map_or(text, |(date, _)| date);
    let parts: Vec<&str> = date.split('-').collect();
    let fits = |(part, (digits, range)): (&&str, (usize, std::ops::RangeInclusive<u32>))| {
        part.len() == digits
            && !part.starts_with('+')
            && part.parse().is_ok_and(|number| range.contains(&number))
    };
    (parts.len() <= 3
        && parts
            .iter()
            .zip([(4, 0..=9999), (2, 1..=12), (2, 1..=31)])
            .all(fits))
    .then_some(date)
}
