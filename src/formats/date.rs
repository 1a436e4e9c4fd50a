//! Dates as front matter and file names give them.

use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use jiff::{Zoned, fmt::strtime};

pub const HINT: &str = "write the year first, and a day that exists: `2026-03-01`, `2026-03-01 09:05` or `2026-03-01 09:05:00 +0900`";

/// The written day is kept: an offset in the text is the date's own zone, and `zone` serves where there is none.
pub fn parse(text: &str, zone: &TimeZone) -> Option<Zoned> {
    let text = text.trim();
    if let Ok(zoned) = jiff::fmt::rfc2822::parse(text) {
        return Some(zoned);
    }
    let (day, rest) = prefix(
        text,
        &[
            "%Y-%m-%d",
            "%Y/%m/%d",
            "%Y.%m.%d",
            "%Y年%m月%d日",
            "%B %d, %Y",
            "%b %d, %Y",
            "%B %d %Y",
            "%b %d %Y",
            "%d %B %Y",
            "%d %b %Y",
        ],
    )?;
    let day = day.to_date().ok().filter(|day| day.year() >= 1000)?;
    let rest = rest.trim_start_matches(['T', 't', ' ']);
    let clock = prefix(rest, &["%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"]);
    let (time, rest) = match clock {
        Some((time, rest)) => (time.to_time().ok()?, rest.trim()),
        None => (Time::midnight(), rest),
    };
    let zone = match rest {
        "" => zone.clone(),
        "Z" | "z" | "UTC" | "GMT" => TimeZone::UTC,
        // Go prints a zone's name after its offset.
        _ => prefix(rest, &["%:z", "%z", "%:::z"])
            .filter(|(_, name)| name.trim().chars().all(char::is_alphabetic))?
            .0
            .offset()?
            .to_time_zone(),
    };
    day.to_datetime(time).to_zoned(zone).ok()
}

fn prefix<'a>(text: &'a str, formats: &[&str]) -> Option<(strtime::BrokenDownTime, &'a str)> {
    let (parsed, end) = formats
        .iter()
        .find_map(|format| strtime::BrokenDownTime::parse_prefix(format, text).ok())?;
    Some((parsed, text.get(end..)?))
}

/// The day that starts a name like `2026-03-01-hello`, and the rest.
pub fn split_name(name: &str) -> Option<(Date, &str)> {
    let (day, rest) = name.split_at_checked(10)?;
    let rest = if rest.is_empty() {
        day
    } else {
        rest.strip_prefix(['-', '_', ' '])?
    };
    Some((iso_day(day)?, if rest.is_empty() { day } else { rest }))
}

/// The day of a text that starts with `YYYY-MM-DD`.
pub fn iso_day(text: &str) -> Option<Date> {
    text.get(..10)
        .filter(|day| day.as_bytes()[4] == b'-')?
        .parse()
        .ok()
}

pub fn rfc3339(date: &Zoned) -> String {
    date.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
}
