//! Reads the argument of a weekly `during` filter. `src/js/runtime/weekly.js` is the same rule in
//! JavaScript.

use jiff::Timestamp;

use super::clock;
use super::spec::Filter;
use crate::base::json::plain;
use crate::base::likeness::likeness;
use crate::formats::date::iso_day;
use crate::records::dates;
use crate::records::time::{self, MINUTE_MS, WrittenTime};
use crate::records::types::Scalar;

const MONTH_BYTES: usize = "2026-03".len();

/// Like `Tuesday 17:30`, `Saturday` or `17:30`. A month, which has every weekday, stays as it is.
pub fn standard_text(text: &str, filter: &Filter, zone: &str) -> Option<String> {
    let date = clock::read(text, Scalar::Instant, zone);
    if let Some(date) = date.or_else(|| dates::standard_date(text, filter.day_order)) {
        return in_week(&date, zone);
    }
    let text = likeness(text);
    let time_start = text.find(|c: char| c.is_ascii_digit() || c == '午');
    let (day, clock) = text.split_at(time_start.unwrap_or(text.len()));
    let day = day
        .strip_suffix(" at ")
        .unwrap_or(day)
        .trim_end_matches([' ', ',', '.']);
    let mut parts = Vec::new();
    if !day.is_empty() {
        let named = filter.spellings.get(day).map(plain);
        parts.push(named.or_else(|| clock::read(day, Scalar::Weekday, zone))?);
    }
    if !clock.is_empty() {
        let time = time::clock(&dates::standard_clock(clock)?)?;
        parts.push(time::clock_text(time - time % MINUTE_MS));
    }
    (!parts.is_empty()).then(|| parts.join(" "))
}

fn in_week(date: &str, zone: &str) -> Option<String> {
    // Engines disagree on the clocks of other times.
    if !("1980".."3000").contains(&date) {
        return None;
    }
    if date.len() == MONTH_BYTES {
        return Some(date.to_owned());
    }
    let Some(written) = WrittenTime::parse(date) else {
        return Some(iso_day(date)?.strftime("%A").to_string());
    };
    let wall = match written.offset {
        Some(offset) => Timestamp::from_millisecond(written.wall - offset)
            .ok()?
            .in_tz(zone)
            .ok()?
            .datetime(),
        None => written.civil()?,
    };
    Some(wall.strftime("%A %H:%M").to_string())
}
