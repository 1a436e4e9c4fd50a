//! Days, times of day, instants and durations in their standard spellings. Each reading takes the
//! whole text or nothing. `src/js/runtime/time.js` reads arguments by the same rules.

use std::sync::LazyLock;

use jiff::civil::DateTime;
use jiff::tz::{AmbiguousOffset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use regex::Regex;

use crate::base::text::caseless;
use crate::config::Config;
use crate::formats::date::iso_day;

pub const MINUTE_MS: i64 = 60_000;
pub const HOUR_MS: i64 = 60 * MINUTE_MS;
pub const DAY_MS: i64 = 24 * HOUR_MS;

static PERIOD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\d{4}(?:-(?:0[1-9]|1[0-2])(?:-(?:0[1-9]|[12]\d|3[01]))?)?"));
static CLOCK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(\d\d?):([0-5]\d)(?::([0-5]\d)(?:\.(\d+))?)?(?: ?([ap])m)?"));
static DURATION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(\d{1,5})(?::([0-5]\d))?:([0-5]\d)(?:[.,](\d+))?"));
/// A day, a clock, and UTC or an offset. A zone's name may follow an offset.
static DAY_AND_TIME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(\d{4}-\d\d-\d\d)[T ]+([\d:.]+(?: ?[ap]m)?) *",
        r"(?:(Z|UTC|GMT)|([+-])([01]\d|2[0-3])(?::?([0-5]\d))?(?: [a-z]+|\[[\w/+-]+\])?)?",
    ))
});

/// Matches a whole text, in ASCII of either case.
fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?i-u)^{text}$")).expect("the patterns are valid")
}

/// A year, a month or a day.
pub fn is_period(text: &str) -> bool {
    PERIOD.is_match(text)
}

/// A time of day like `9:05`, `14:10:30` or `2:10 pm`, in milliseconds from midnight.
pub fn clock(text: &str) -> Option<i64> {
    let parts = CLOCK.captures(text)?;
    let part = |index: usize| parts.get(index).map_or("0", |part| part.as_str());
    let number = |digits: &str| digits.parse::<i64>().ok();
    let mut hours = number(part(1))?;
    if let Some(half) = parts.get(5) {
        if !(1..=12).contains(&hours) {
            return None;
        }
        let is_afternoon = half.as_str().eq_ignore_ascii_case("p");
        hours = hours % 12 + if is_afternoon { 12 } else { 0 };
    }
    let fraction = number(&format!("{:0<3.3}", part(4)))?;
    let time = hours * HOUR_MS + number(part(2))? * MINUTE_MS + number(part(3))? * 1000 + fraction;
    (time <= DAY_MS).then_some(time)
}

/// Like `09:05`, with seconds if it has any.
pub fn clock_text(time: i64) -> String {
    let text = format!("{:02}:{:02}", time / HOUR_MS, time % HOUR_MS / MINUTE_MS);
    match time % MINUTE_MS / 1000 {
        0 => text,
        seconds => format!("{text}:{seconds:02}"),
    }
}

/// A length of time like `52:05` or `1:48:30`, in milliseconds.
pub fn duration(text: &str) -> Option<i64> {
    let parts = DURATION.captures(text)?;
    let part = |index: usize| parts.get(index).map_or("0", |part| part.as_str());
    let number = |digits: &str| digits.parse::<i64>().ok();
    let minutes = match parts.get(2) {
        Some(_) => number(part(1))? * 60 + number(part(2))?,
        None => number(part(1))?,
    };
    Some(minutes * MINUTE_MS + number(part(3))? * 1000 + number(&format!("{:0<3.3}", part(4)))?)
}

/// Like `0:52:05`, with a fraction if it has one.
pub fn duration_text(length: i64) -> String {
    let (hours, minutes) = (length / HOUR_MS, length % HOUR_MS / MINUTE_MS);
    let text = format!("{hours}:{minutes:02}:{:02}", length % MINUTE_MS / 1000);
    match length % 1000 {
        0 => text,
        fraction => format!("{text}.{fraction:03}")
            .trim_end_matches('0')
            .to_owned(),
    }
}

/// Whether it names a time by the caller's clock.
pub fn is_relative(text: &str) -> bool {
    matches!(
        caseless(text).as_str(),
        "now" | "today" | "tomorrow" | "yesterday"
    )
}

/// A day with a time, as it was written.
pub struct WrittenTime<'a> {
    pub day: &'a str,
    /// What a clock on the wall shows, as milliseconds from 1970.
    pub wall: i64,
    /// In milliseconds east of UTC.
    pub offset: Option<i64>,
}

impl<'a> WrittenTime<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let parts = DAY_AND_TIME.captures(text)?;
        let number = |index: usize| {
            parts
                .get(index)
                .map_or(Some(0), |part| part.as_str().parse::<i64>().ok())
        };
        let east = number(5)? * HOUR_MS + number(6)? * MINUTE_MS;
        let offset = match parts.get(4).map(|sign| sign.as_str()) {
            Some("-") => Some(-east),
            Some(_) => Some(east),
            None => parts.get(3).map(|_| 0),
        };
        let day_text = parts.get(1)?.as_str();
        let wall = wall_ms(iso_day(day_text)?.into()) + clock(&parts[2])?;
        Some(Self {
            day: day_text,
            wall,
            offset,
        })
    }

    /// What a clock on the wall shows.
    pub fn civil(&self) -> Option<DateTime> {
        EPOCH
            .checked_add(SignedDuration::from_millis(self.wall))
            .ok()
    }

    /// The time so many milliseconds later, with the same offset, in the standard spelling.
    pub fn shifted(&self, by: i64) -> Option<String> {
        let wall = self
            .civil()?
            .checked_add(SignedDuration::from_millis(by))
            .ok()?;
        let offset = self.offset.map_or(String::new(), |east| {
            format!(
                "{}{}",
                if east < 0 { '-' } else { '+' },
                clock_text(east.abs())
            )
        });
        Some(format!("{wall}{offset}"))
    }

    /// As `parse`, but a slot is no instant.
    pub fn of_cell(text: &'a str) -> Option<Self> {
        Self::parse(text).filter(|_| !is_slot(text))
    }
}

/// In data, `2026-03-01 09:00-10:00` is an hour's slot, and has no offset.
pub fn is_slot(text: &str) -> bool {
    let times = text
        .split_once(' ')
        .and_then(|(_, times)| times.split_once('-'));
    times.is_some_and(|(start, end)| {
        let both = clock(start).zip(clock(end));
        start.len() <= "09:00".len() && both.is_some_and(|(start, end)| start < end)
    })
}

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

fn wall_ms(time: DateTime) -> i64 {
    time.duration_since(EPOCH).as_millis() as i64
}

/// All that a comparison needs of an instant, so that no runtime has to know the site's zone.
pub struct Moment {
    pub day: String,
    /// On the site's clocks, for a time without an offset to be compared with.
    pub wall: i64,
    /// Milliseconds from 1970.
    pub utc: i64,
}

#[derive(Clone)]
pub struct SiteZone {
    zone: TimeZone,
    /// Without a `timezone` in the config, an instant's day is the one that was written.
    is_chosen: bool,
}

#[cfg(any(test, fuzzing))]
impl Default for SiteZone {
    fn default() -> Self {
        Self {
            zone: TimeZone::UTC,
            is_chosen: false,
        }
    }
}

impl SiteZone {
    pub fn of(config: &Config) -> Self {
        Self {
            zone: config.zone().clone(),
            is_chosen: config.document().root.get("timezone").is_some(),
        }
    }

    /// Its IANA name.
    pub fn name(&self) -> &str {
        self.zone.iana_name().unwrap_or("UTC")
    }

    /// A day alone stands for its start.
    pub fn moment(&self, cell: &str) -> Option<Moment> {
        let written = match iso_day(cell) {
            Some(day) => WrittenTime {
                day: cell,
                wall: wall_ms(day.into()),
                offset: None,
            },
            None => WrittenTime::of_cell(cell)?,
        };
        let instant = match written.offset {
            Some(offset) => Timestamp::from_millisecond(written.wall - offset).ok()?,
            None => self.zone.to_timestamp(written.civil()?).ok()?,
        };
        let local = self.zone.to_datetime(instant);
        let is_moved = self.is_chosen && written.offset.is_some();
        Some(Moment {
            day: if is_moved {
                local.date().to_string()
            } else {
                written.day.to_owned()
            },
            wall: self
                .end_of_repeated_hour(instant, local)
                .unwrap_or_else(|| wall_ms(local)),
            utc: instant.as_millisecond(),
        })
    }

    /// When clocks go back, a time without an offset means its first occurrence. So an instant in
    /// the second comes after every time of that hour.
    fn end_of_repeated_hour(&self, instant: Timestamp, local: DateTime) -> Option<i64> {
        let AmbiguousOffset::Fold { before, after } =
            self.zone.to_ambiguous_timestamp(local).offset()
        else {
            return None;
        };
        if self.zone.to_offset(instant) != after {
            return None;
        }
        let just_after = instant.checked_add(SignedDuration::from_nanos(1)).ok()?;
        let change = self.zone.preceding(just_after).next()?.timestamp();
        Some(wall_ms(before.to_datetime(change)) - 1)
    }
}
