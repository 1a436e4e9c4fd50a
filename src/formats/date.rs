//! Dates as front matter and file names give them.

use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use jiff::{Zoned, fmt::strtime};

pub const HINT: &str = "write the year first, and a day that exists: `2026-03-01`, \
                        `2026-03-01 09:05` or `2026-03-01 09:05:00 +0900`";

/// Of `2026-03-01`.
pub const DAY_BYTES: usize = 10;

const DAY_FORMATS: [&str; 10] = [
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
];
const TIME_FORMATS: [&str; 4] = ["%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];
const OFFSET_FORMATS: [&str; 3] = ["%:z", "%z", "%:::z"];

/// The written day is kept: an offset in the text is the date's own zone, and `zone` serves where
/// there is none.
pub fn parse(text: &str, zone: &TimeZone) -> Option<Zoned> {
    let text = text.trim();
    // A format that fails takes long to say why, so the usual dates are spared those.
    let starts_with_year = text.bytes().take_while(u8::is_ascii_digit).count() == 4;
    if !starts_with_year && let Ok(zoned) = jiff::fmt::rfc2822::parse(text) {
        return Some(zoned);
    }
    let (day, rest) = prefix(text, &DAY_FORMATS)?;
    let day = day.to_date().ok().filter(|day| day.year() >= 1000)?;
    let rest = rest.trim_start_matches(['T', 't', ' ']);
    let time_formats = if rest.is_empty() {
        &[][..]
    } else {
        &TIME_FORMATS
    };
    let (time, rest) = match prefix(rest, time_formats) {
        Some((time, rest)) => (time.to_time().ok()?, rest.trim()),
        None => (Time::midnight(), rest),
    };
    let zone = match rest {
        "" => zone.clone(),
        "Z" | "z" | "UTC" | "GMT" => TimeZone::UTC,
        _ => fixed_zone(rest)?,
    };
    day.to_datetime(time).to_zoned(zone).ok()
}

fn fixed_zone(text: &str) -> Option<TimeZone> {
    let (parsed, rest) = prefix(text, &OFFSET_FORMATS)?;
    // Go prints a zone's name after its offset.
    let is_name = rest.trim().chars().all(char::is_alphabetic);
    is_name.then_some(parsed.offset()?.to_time_zone())
}

/// What the first fitting format reads from the start of a text, and the rest.
fn prefix<'a>(text: &'a str, formats: &[&str]) -> Option<(strtime::BrokenDownTime, &'a str)> {
    let (parsed, end) = formats
        .iter()
        .find_map(|format| strtime::BrokenDownTime::parse_prefix(format, text).ok())?;
    Some((parsed, text.get(end..)?))
}

/// The day that starts a name like `2026-03-01-hello`, and the rest. A name that is only a day
/// keeps it.
pub fn split_name(name: &str) -> Option<(Date, &str)> {
    let (day, rest) = name.split_at_checked(DAY_BYTES)?;
    let rest = match rest {
        "" | "-" | "_" | " " => day,
        _ => rest.strip_prefix(['-', '_', ' '])?,
    };
    Some((iso_day(day)?, rest))
}

/// Exactly `YYYY-MM-DD`, and a day that exists.
pub fn iso_day(text: &str) -> Option<Date> {
    let has_shape = matches!(text.as_bytes(), [_, _, _, _, b'-', _, _, b'-', _, _]);
    if has_shape { text.parse().ok() } else { None }
}

pub fn rfc3339(date: &Zoned) -> String {
    date.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
}

/// Whether a text was likely meant as a date, and isn't one.
pub fn is_failed(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) && parse(text, &TimeZone::UTC).is_none()
}
