//! The ways to read one value. Each gives what the value means, in the standard spelling.

use std::borrow::Cow;
use std::sync::LazyLock;

use jiff::ToSpan;
use jiff::tz::TimeZone;
use regex::Regex;
use serde_json::Value;

use super::calendar;
use super::dates::{self, DayOrder, compiled};
use super::time::{self, WrittenTime};
use super::types::Scalar;
use crate::base::json::number;
use crate::base::text::fold;
use crate::formats::amount::{Amount, DecimalMark, plain_form};
use crate::formats::date::{self, DAY_BYTES, iso_day};
use crate::privacy::flags::tick;

/// No date, time or amount is longer, which spares prose the patterns.
const LONGEST: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    Date(DayOrder),
    Time,
    Amount(DecimalMark),
    Duration,
    /// A month or a day without a year, which has only an order. The 3rd of October means 10.03.
    Month,
    Weekday,
    Truth,
}

pub struct Meaning {
    /// For weekdays, a list of their numbers.
    pub value: Value,
    /// Only an amount has one.
    pub unit: String,
}

impl Spelling {
    /// Of two that read as many of a column's values, the earlier is taken.
    pub const ALL: [Self; 9] = [
        Self::Date(DayOrder::Dmy),
        Self::Date(DayOrder::Mdy),
        Self::Time,
        Self::Amount(DecimalMark::Point),
        Self::Amount(DecimalMark::Comma),
        Self::Duration,
        Self::Month,
        Self::Weekday,
        Self::Truth,
    ];

    /// The one that reads the values of a field once it is declared to have this type.
    pub fn standard(scalar: Scalar) -> Option<Self> {
        let scalar = match scalar {
            Scalar::Integer => Scalar::Number,
            Scalar::Instant => Scalar::Date,
            other => other,
        };
        Self::ALL
            .into_iter()
            .find(|spelling| spelling.scalar() == scalar)
    }

    /// The other spelling that may fit the same text.
    pub fn rival(self) -> Option<Self> {
        match self {
            Self::Date(DayOrder::Dmy) => Some(Self::Date(DayOrder::Mdy)),
            Self::Date(DayOrder::Mdy) => Some(Self::Date(DayOrder::Dmy)),
            Self::Amount(DecimalMark::Point) => Some(Self::Amount(DecimalMark::Comma)),
            Self::Amount(DecimalMark::Comma) => Some(Self::Amount(DecimalMark::Point)),
            Self::Time => Some(Self::Duration),
            _ => None,
        }
    }

    /// Its name in `types`.
    pub fn type_name(self) -> &'static str {
        match self {
            Self::Date(DayOrder::Dmy) => "date-dmy",
            Self::Date(DayOrder::Mdy) => "date-mdy",
            Self::Time => "time",
            Self::Amount(DecimalMark::Point) | Self::Month => "number",
            Self::Amount(DecimalMark::Comma) => "number-comma",
            Self::Duration => "duration",
            Self::Weekday => "weekday",
            Self::Truth => "boolean",
        }
    }

    pub fn scalar(self) -> Scalar {
        match self {
            Self::Date(_) => Scalar::Date,
            Self::Time => Scalar::Time,
            Self::Amount(_) | Self::Month => Scalar::Number,
            Self::Duration => Scalar::Duration,
            Self::Weekday => Scalar::Weekday,
            Self::Truth => Scalar::Boolean,
        }
    }

    /// `None` unless all of the text is spelled so.
    pub fn read(self, text: &str) -> Option<Meaning> {
        if text.len() > LONGEST {
            return None;
        }
        let has_digit = || text.contains(char::is_numeric);
        let value = match self {
            Self::Amount(mark) => {
                let Amount { size, unit } = Amount::read(text, mark)?;
                return Some(Meaning {
                    value: number(size)?.into(),
                    unit,
                });
            }
            Self::Date(order) if has_digit() => read_date(text.trim(), order)?.into(),
            Self::Time => read_time(text)?.into(),
            Self::Duration if has_digit() => {
                time::duration_text(read_duration(&plain_form(text))?).into()
            }
            Self::Month => number(read_month(text)?)?.into(),
            Self::Weekday if !has_digit() => calendar::weekdays(text)?.into(),
            Self::Truth if !text.trim().contains(' ') => tick(text)?.into(),
            _ => return None,
        };
        Some(Meaning {
            value,
            unit: String::new(),
        })
    }

    /// The date or the time that starts a text like `2026-03-01 at dawn` or `9:00-17:00`.
    pub fn read_start(self, text: &str) -> Option<Meaning> {
        if !text.contains(char::is_numeric)
            || matches!(self, Self::Amount(_) | Self::Weekday | Self::Truth)
        {
            return None;
        }
        let text = &with_half_of_day(&text[..text.floor_char_boundary(2 * LONGEST)]);
        let start = &text[..text.floor_char_boundary(LONGEST)];
        let starts_with_digit = start.starts_with(char::is_numeric);
        let has_year = || {
            text.split(|c: char| !c.is_numeric())
                .any(|digits| digits.len() == 4)
        };
        let is_fit = match self {
            Self::Date(_) => start.contains(char::is_numeric),
            Self::Month => start.contains(char::is_numeric) && !has_year(),
            Self::Time => starts_with_digit && start.contains([':', '：', '時', 'm', 'M']),
            Self::Duration => {
                starts_with_digit && start.contains(':') && !start.contains(['m', 'M'])
            }
            _ => false,
        };
        let mut ends = start
            .char_indices()
            .rev()
            .filter(|(_, c)| is_fit && !c.is_ascii_alphanumeric());
        ends.find_map(|(end, _)| {
            let meaning = self.read(&text[..end])?;
            let rest = &text[end..];
            let is_whole = match self {
                // The 12 of `19.04. 12:00` is no year.
                Self::Date(_) => {
                    !rest.starts_with(':') && is_whole_period(meaning.value.as_str()?, rest)
                }
                Self::Month => meaning.value.is_f64() && rest.starts_with([' ', ',']),
                _ => true,
            };
            is_whole.then_some(meaning)
        })
    }
}

/// Whether it is a date like `03/04/2026`, which is another day if the month comes first.
pub fn depends_on_day_order(text: &str) -> bool {
    let read = |order| Spelling::Date(order).read(text);
    let both = read(DayOrder::Dmy).zip(read(DayOrder::Mdy));
    both.is_some_and(|(day_first, month_first)| day_first.value != month_first.value)
}

/// `6-8pm` as `6pm-8pm`, and `11-1pm` as `11am-1pm`.
pub fn with_half_of_day(text: &str) -> Cow<'_, str> {
    static SPAN: LazyLock<Regex> = LazyLock::new(|| {
        compiled(
            r"(?i)(?:^| )(\d\d?)(?:[:.]\d\d)?( ?(?:[-–—~]|to) ?)(\d\d?)(?:[:.]\d\d)? ?([ap])\.?m\b",
        )
    });
    let Some(parts) = SPAN.captures(text) else {
        return text.into();
    };
    let hour = |index: usize| parts[index].parse::<u32>().unwrap_or(0) % 12;
    let is_afternoon = parts[4].eq_ignore_ascii_case("p") == (hour(1) <= hour(3));
    let (start, rest) = text.split_at(parts.get(2).map_or(0, |dash| dash.start()));
    format!("{start} {}{rest}", if is_afternoon { "pm" } else { "am" }).into()
}

/// A year or a month may start a span, as in `2019–present`, or stand before a day of `00`. But it
/// is no part of a day that doesn't exist.
fn is_whole_period(period: &str, rest: &str) -> bool {
    static SPAN: LazyLock<Regex> =
        LazyLock::new(|| compiled(r"^(?: ?[-–—~〜～/] ?(?:\D|\d{4}|\d\d$|$)|-00)"));
    match period.len() {
        _ if !time::is_period(period) => true,
        4 => SPAN.is_match(rest) && (period.starts_with("19") || period.starts_with("20")),
        DAY_BYTES => true,
        _ => {
            rest.starts_with("-00")
                || !rest
                    .trim_start_matches(['-', '/', '.'])
                    .starts_with(char::is_numeric)
        }
    }
}

/// A spreadsheet's count of days, from 1954 to 2119. Its fraction is the time of day.
pub fn from_day_count(text: &str) -> Option<String> {
    let days: f64 = text.parse().ok()?;
    if !(20_000.0..80_000.0).contains(&days) {
        return None;
    }
    let seconds = (days * 86_400.0).round() as i64;
    let time = jiff::civil::datetime(1899, 12, 30, 0, 0, 0, 0).saturating_add(seconds.seconds());
    Some(if text.contains('.') {
        time.to_string()
    } else {
        time.date().to_string()
    })
}

fn read_date(text: &str, order: DayOrder) -> Option<String> {
    static VERSION: LazyLock<Regex> = LazyLock::new(|| compiled(r"^(\d\.\d+|\d+\.\d)\.\d\d$"));
    if iso_day(text).is_some() {
        return Some(text.to_owned());
    }
    if let Some(date) = from_day_count(text) {
        return Some(date);
    }
    if let Ok(year) = text.parse::<i32>() {
        return (1500..2200).contains(&year).then(|| year.to_string());
    }
    if VERSION.is_match(text) {
        return None;
    }
    let has_words = || text.contains(' ') && text.contains(char::is_alphabetic);
    let read = |text: &str| dates::standard_date(text, Some(order));
    let found = read(text).or_else(|| has_words().then(|| read(&calendar::in_english(text)))?);
    // Feeds end a date with the name of a zone.
    let of_feed = || date::parse(text, &TimeZone::UTC).map(|zoned| date::rfc3339(&zoned));
    let found = found.or_else(|| (has_words() && text.contains(':')).then(of_feed)?)?;
    let exists = match found.len() {
        ..DAY_BYTES => true,
        DAY_BYTES => iso_day(&found).is_some(),
        _ => WrittenTime::of_cell(&found).is_some(),
    };
    exists.then_some(found)
}

fn read_time(text: &str) -> Option<String> {
    static CONTINENTAL: LazyLock<Regex> =
        LazyLock::new(|| compiled(r"^(\d\d?)(?:[.:](\d\d))? ?uhr$"));
    let plain = plain_form(text);
    if plain == "noon" {
        return Some("12:00".into());
    }
    if !text.contains(char::is_numeric) {
        return None;
    }
    match CONTINENTAL.captures(&plain) {
        Some(parts) => dates::standard_clock(&format!(
            "{}:{}",
            &parts[1],
            parts.get(2).map_or("00", |minutes| minutes.as_str())
        )),
        None => dates::standard_clock(text),
    }
}

/// Also one like `1 h 30 min`, `1時間30分` or `PT45M`, in milliseconds.
fn read_duration(text: &str) -> Option<i64> {
    static PARTS: LazyLock<Regex> = LazyLock::new(|| {
        compiled(concat!(
            r"^(?:pt)?(?:([\d.]{1,6}) ?(?:days?|d|日),? ?)?",
            r"(?:([\d.]{1,6}) ?(?:hours?|hrs?|h|std|時間)\.?,? ?)?",
            r"(?:([\d.]{1,6}) ?(?:minutes?|mins?|m|分|')\.?,? ?|([0-5]\d))?",
            r#"(?:([\d.]{1,6}) ?(?:seconds?|secs?|s|秒|")\.?)?$"#,
        ))
    });
    const SECONDS: [f64; 5] = [86_400.0, 3600.0, 60.0, 60.0, 1.0];
    if let Some(length) = time::duration(text) {
        return Some(length);
    }
    let parts = PARTS.captures(text)?;
    // Bare minutes follow hours, as in `1h30`.
    if parts.get(4).is_some() && parts.get(2).is_none() {
        return None;
    }
    let mut seconds = 0.0;
    for (part, each) in parts.iter().skip(1).zip(SECONDS) {
        seconds += part
            .map_or(Ok(0.0), |part| part.as_str().parse::<f64>())
            .ok()?
            * each;
    }
    Some((seconds * 1000.0).round() as i64)
}

fn read_month(text: &str) -> Option<f64> {
    let text = text.trim();
    let name = fold(text.trim_end_matches('.'));
    let numbered = name.parse().ok().filter(|month| (1..=12).contains(month));
    if let Some(month) = numbered.or_else(|| Some(calendar::month(&name)? + 1)) {
        return Some(month as f64);
    }
    // This year has every day.
    let dated = match text {
        _ if text.contains('月') => format!("2000年{text}"),
        _ if text.ends_with('.') && !text.contains(char::is_alphabetic) => format!("{text}2000"),
        _ => format!("{text} 2000"),
    };
    let day = read_date(&dated, DayOrder::Dmy)?;
    day.strip_prefix("2000-")?
        .replacen('-', ".", 1)
        .parse()
        .ok()
}
