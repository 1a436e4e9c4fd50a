//! A workbook's cells as text, in the spelling that has one reading.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use calamine::{Data, ExcelDateTime};
use regex::Regex;

use super::Position;

/// The format by which LibreOffice shows a number as true or false.
pub const BOOLEAN: &str = "BOOLEAN";

/// Those of a sheet that aren't empty.
#[derive(Default)]
pub struct Cells {
    pub texts: Vec<(Position, String)>,
    /// Of all the texts.
    pub bytes: u64,
    /// The index of each number whose format shows a unit, with that unit.
    units: Vec<(usize, String)>,
}

impl Cells {
    /// `format` is the cell's number format, in Excel's notation.
    pub fn add(&mut self, position: Position, cell: &Data, format: &str) {
        let text = text(cell, format);
        if text.is_empty() {
            return;
        }
        if matches!(cell, Data::Int(_) | Data::Float(_)) {
            self.units
                .extend(unit(format).map(|unit| (self.texts.len(), unit)));
        }
        self.bytes += text.len() as u64;
        self.texts.push((position, text));
    }

    /// Where a column's formats show several units, its numbers mean nothing without them.
    /// Also gives the unit of each other column that has one.
    pub fn finish(mut self) -> (Vec<(Position, String)>, BTreeMap<u32, String>) {
        let mut by_column = BTreeMap::<u32, BTreeSet<&str>>::new();
        for (index, unit) in &self.units {
            let ((_, column), _) = self.texts[*index];
            by_column.entry(column).or_default().insert(unit);
        }
        for (index, unit) in &self.units {
            let ((_, column), text) = &mut self.texts[*index];
            if by_column[column].len() > 1 {
                *text = format!("{text} {unit}");
            }
        }
        by_column.retain(|_, units| units.len() == 1);
        let units = by_column
            .into_iter()
            .map(|(column, units)| (column, String::from_iter(units)));
        (self.texts, units.collect())
    }
}

/// The currency or the literal text of a format like `[$€-407]#,##0` or `0" kg"`.
fn unit(format: &str) -> Option<String> {
    static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"[_*].|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|"([^"]*)"|\\(\pL|\p{Sc})|(\p{Sc})"#)
            .expect("the pattern is valid")
    });
    if format.is_empty() || format == "General" {
        return None;
    }
    let mut unit = String::new();
    for found in LITERAL.captures_iter(format.split(';').next()?) {
        unit.extend(found.iter().skip(1).flatten().map(|part| part.as_str()));
    }
    Some(unit.trim().to_owned()).filter(|unit| (1..=20).contains(&unit.len()))
}

fn text(cell: &Data, format: &str) -> String {
    if format == ";;;" {
        // The usual way to hide a cell's value.
        return String::new();
    }
    match cell {
        Data::Int(whole) => number(*whole as f64, format),
        Data::Float(size) if format == BOOLEAN => (*size != 0.0).to_string(),
        Data::Float(size) => number(*size, format),
        Data::DateTime(time) => date_or_time(time, format),
        Data::DateTimeIso(text) => text.trim_end_matches("T00:00:00").to_owned(),
        Data::DurationIso(text) => match text.parse::<jiff::SignedDuration>() {
            Ok(length) => clock(length.as_secs_f64(), format),
            Err(_) => text.clone(),
        },
        _ => cell.to_string().replace("\r\n", "\n").trim().to_owned(),
    }
}

/// A format without its literal text and its colours and locales.
fn signs(format: &str) -> String {
    let unquoted = String::from_iter(format.split('"').step_by(2));
    let mut parts = unquoted.split(['[', ']']);
    let first = parts.next().unwrap_or_default();
    let is_kept = |(index, part): &(usize, &str)| index % 2 == 1 || part.starts_with(['h', 'H']);
    let rest = parts.enumerate().filter(is_kept).map(|(_, part)| part);
    String::from_iter([first].into_iter().chain(rest)).to_ascii_lowercase()
}

fn number(size: f64, format: &str) -> String {
    // A spreadsheet shows 15 digits, which hides the error in 0.1 + 0.2.
    let rounded = |size: f64| match size.fract() {
        0.0 => size,
        _ => format!("{size:.14e}").parse().unwrap_or(size),
    };
    let is_padded = format.starts_with("00") && format.bytes().all(|byte| byte == b'0');
    if format.contains('%') && signs(format).replace("\\%", "").contains('%') {
        format!("{}%", rounded(size * 100.0))
    } else if is_padded && size.fract() == 0.0 {
        format!("{size:0width$}", width = format.len().min(32))
    } else {
        rounded(size).to_string()
    }
}

fn date_or_time(time: &ExcelDateTime, format: &str) -> String {
    const DAY_SECONDS: f64 = 86_400.0;
    let signs = signs(format);
    let has_day = signs.contains(['y', 'd', 'e']) || (time.as_f64() >= 2.0 && !signs.contains(':'));
    if time.is_duration() || (!has_day && time.as_f64() < 2.0) {
        return clock(time.as_f64() * DAY_SECONDS, &signs);
    }
    let (year, month, day, ..) = time.to_ymd_hms_milli();
    let seconds = (time.as_f64().fract() * DAY_SECONDS)
        .round()
        .min(DAY_SECONDS - 1.0);
    if signs.contains('y') && !signs.contains('d') && day == 1 {
        format!("{year:04}-{month:02}")
    } else if seconds == 0.0 && !signs.contains('h') {
        format!("{year:04}-{month:02}-{day:02}")
    } else {
        format!("{year:04}-{month:02}-{day:02}T{}", clock(seconds, ""))
    }
}

/// Like `09:30`. With seconds, which a length of time always gets, it is like `0:46:33`.
fn clock(seconds: f64, signs: &str) -> String {
    let milliseconds = (seconds.abs() * 1000.0).round() as u64;
    let (hours, minutes) = (milliseconds / 3_600_000, milliseconds / 60_000 % 60);
    let rest = milliseconds % 60_000;
    let sign = if seconds < 0.0 { "-" } else { "" };
    if rest == 0 && !signs.contains('s') && hours <= 24 {
        return format!("{sign}{hours:02}:{minutes:02}");
    }
    let fraction = format!(".{:03}", rest % 1000);
    format!(
        "{sign}{hours}:{minutes:02}:{:02}{}",
        rest / 1000,
        fraction.trim_end_matches('0').trim_end_matches('.')
    )
}
