//! The spellings of days and times that data and arguments share, turned into the standard ones.
//! `src/js/runtime/dates.js` is the same rule in JavaScript.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::time::{self, WrittenTime};
use crate::base::text::{fold, trimmed};

pub const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// Each era of Japan, with the year before its first.
const ERAS: [(&str, u32); 3] = [("令和", 2018), ("平成", 1988), ("昭和", 1925)];
/// A year of two digits is in this century if it is below this.
const CENTURY_PIVOT: u32 = 50;

/// Each starts a text. `a` and `b` are the day and the month, in the column's order.
const DAY_PATTERNS: [&str; 9] = [
    r"(?<y>[0-9]{4})[-/.] ?(?<m>[0-9]{1,2})[-/.] ?(?<d>[0-9]{1,2})",
    r"(?<era>令和|平成|昭和)? ?(?<y>[0-9]{1,4}|元) ?年(?: ?(?<m>[0-9]{1,2}) ?月(?: ?(?<d>[0-9]{1,2}) ?日)?)?",
    r"(?<y>[0-9]{4})[-/](?<m>[0-9]{1,2})",
    r"(?<a>[0-9]{1,2})[-/.] ?(?<b>[0-9]{1,2})[-/.] ?(?<y>[0-9]{4}|[0-9]{2})",
    r"(?<m>[0-9]{1,2})/(?<y>[0-9]{4})",
    r"(?<d>[0-9]{1,2})(?:st|nd|rd|th|\.)?[- ](?<name>[a-z]{3,9})\.?,?[- ](?<y>[0-9]{4}|[0-9]{2})",
    r"(?<name>[a-z]{3,9})\.? (?:(?<d>[0-9]{1,2})(?:st|nd|rd|th)?,? )?(?<y>[0-9]{4})",
    r"(?<y>[0-9]{4})[- ](?<name>[a-z]{3,9})(?:[- ](?<d>[0-9]{1,2}))?",
    r"(?<y>[0-9]{4})",
];

/// A weekday in brackets may follow a day.
static DAYS: LazyLock<[Regex; 9]> = LazyLock::new(|| {
    DAY_PATTERNS.map(|day| {
        compiled(&format!(
            r"^{day}(?: ?\([^()0-9]{{1,9}}\))?(?<rest>|[^0-9][\s\S]*)$"
        ))
    })
});
static HOUR: LazyLock<Regex> =
    LazyLock::new(|| compiled(r"^([0-9]{1,2})(?:[.:]([0-9]{2}))? ?([ap])\.?m\.?$"));
static JAPANESE_HOUR: LazyLock<Regex> =
    LazyLock::new(|| compiled(r"^(午前|午後)? ?([0-9]{1,2})[時:](?:([0-9]{1,2})分?|(半))?$"));

/// `\d` stands for an ASCII digit alone.
pub(super) fn compiled(pattern: &str) -> Regex {
    Regex::new(&pattern.replace(r"\d", "[0-9]")).expect("the patterns are valid")
}

/// Which comes first in `01/02/2026`.
#[derive(Clone, Copy, PartialEq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DayOrder {
    Dmy,
    Mdy,
}

/// The year, month or day that starts a text, like `2026-04`, and the folded rest.
pub fn split_period(text: &str, order: Option<DayOrder>) -> Option<(String, String)> {
    let text = fold(trimmed(text));
    let parts = DAYS
        .iter()
        .find(|pattern| pattern.is_match(&text))?
        .captures(&text)?;
    let part = |name| parts.name(name).map(|part| part.as_str());
    let number = |name| part(name)?.parse::<u32>().ok();
    let written_year = number("y").unwrap_or(1);
    let year = match ERAS.iter().find(|(name, _)| part("era") == Some(name)) {
        Some((_, before)) => before + written_year,
        None if part("y")?.len() != 2 || text.contains('年') => written_year,
        None if written_year < CENTURY_PIVOT => 2000 + written_year,
        None => 1900 + written_year,
    };
    let (month, day) = match (part("name"), part("a")) {
        (Some(name), _) => {
            let position = MONTHS.iter().position(|month| month.starts_with(name))?;
            (Some(position as u32 + 1), number("d"))
        }
        (_, Some(_)) if order? == DayOrder::Dmy => (number("b"), number("a")),
        (_, Some(_)) => (number("a"), number("b")),
        _ => (number("m"), number("d")),
    };
    let mut period = year.to_string();
    for number in [month, day].into_iter().flatten() {
        period += &format!("-{number:02}");
    }
    time::is_period(&period).then(|| (period, parts["rest"].to_owned()))
}

/// A year, a month or a day, or a day with a time.
pub fn standard_date(text: &str, order: Option<DayOrder>) -> Option<String> {
    let text = trimmed(text);
    if time::is_period(text) || WrittenTime::parse(text).is_some() {
        return Some(text.to_owned());
    }
    let (period, rest) = split_period(text, order)?;
    if rest.is_empty() {
        return Some(period);
    }
    let rest = rest.trim_start_matches([',', ' ']);
    let instant = format!(
        "{period} {}",
        standard_clock(rest).unwrap_or_else(|| rest.to_uppercase())
    );
    WrittenTime::parse(&instant).is_some().then_some(instant)
}

/// A time of day, also one like `9am` or `午後3時半`.
pub fn standard_clock(text: &str) -> Option<String> {
    let text = trimmed(text);
    if time::clock(text).is_some() {
        return Some(text.to_owned());
    }
    let text = fold(text);
    let spelled = if let Some(parts) = HOUR.captures(&text) {
        format!(
            "{}:{} {}m",
            &parts[1],
            parts.get(2).map_or("00", |minutes| minutes.as_str()),
            &parts[3]
        )
    } else {
        let parts = JAPANESE_HOUR
            .captures(&text)
            .filter(|_| !text.ends_with(':'))?;
        let is_afternoon = parts.get(1).is_some_and(|half| half.as_str() == "午後");
        let hours: u32 = parts[2].parse().ok()?;
        let hours = if is_afternoon { hours % 12 + 12 } else { hours };
        let minutes = parts.get(3).map_or("0", |minutes| minutes.as_str());
        let minutes = if parts.get(4).is_some() {
            "30"
        } else {
            minutes
        };
        // `3:1` is a score.
        if text.contains(':') && minutes.len() < 2 {
            return None;
        }
        format!("{hours}:{minutes:0>2}")
    };
    time::clock(&spelled).map(time::clock_text)
}
