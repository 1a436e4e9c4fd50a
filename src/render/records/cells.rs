//! Tells what a column holds, and writes its values for people.

use serde_json::Value;
use url::Url;

use super::roles::{Column, Kind, Role, plain_name};
use crate::base::text::fold;
use crate::base::urls::{self, BaseUrl};
use crate::formats::amount::is_currency;
use crate::formats::date::{DAY_BYTES, iso_day};
use crate::media::is_picture;
use crate::records::reading::Reading;
use crate::records::time::WrittenTime;
use crate::records::topics::{Topic, topic};
use crate::records::types::Scalar;
use crate::render::fields::ListedValue;
use crate::render::labels::Labels;
use crate::tools::addresses::NAMING_FIELDS;

const MONTH_BYTES: usize = 7;

/// `unit` is the one that a workbook shows its numbers with.
pub fn kind(name: &str, values: &[&ListedValue], reading: &Reading, unit: &str) -> Kind {
    /// On average.
    const PROSE_BYTES: usize = 32;
    let is_local_picture = |value: &&ListedValue| {
        value.image.is_some() || (is_picture(&value.text) && urls::is_local(&value.text))
    };
    let is_link = |value: &&ListedValue| {
        value.url.is_some() && !value.text.contains(' ') && value.text.contains(['/', '.'])
    };
    let bytes: usize = values.iter().map(|value| value.text.len()).sum();
    let is_naming = NAMING_FIELDS.contains(&plain_name(name).as_str());
    match reading.scalar {
        _ if !is_naming && values.iter().any(is_local_picture) => Kind::Picture,
        _ if !is_naming && values.iter().all(is_link) => Kind::Link,
        Some(Scalar::Date | Scalar::Instant) if reading.doubt.is_none() => Kind::Date,
        Some(Scalar::Boolean) => Kind::Flag,
        Some(Scalar::Time) => Kind::Time,
        _ if topic(name) == Some(Topic::Price)
            || is_currency(&reading.unit)
            || is_currency(unit) =>
        {
            Kind::Price
        }
        Some(Scalar::Number | Scalar::Integer) if reading.doubt.is_none() => Kind::Number,
        _ if bytes > PROSE_BYTES * values.len() => Kind::Prose,
        _ => Kind::Text,
    }
}

/// How the values of one column are written.
pub struct Style<'a> {
    kind: Kind,
    /// Whether a price has cents anywhere, so that all need them.
    has_cents: bool,
    /// Whether its days only stand for their months, as `2019-06-01` does in a CV.
    is_of_months: bool,
    /// Stands around each plain number, for which it has a `#`.
    pattern: String,
    /// Whether it dates its records, whatever its values.
    is_dating: bool,
    labels: &'a Labels,
    base: &'a BaseUrl,
}

impl<'a> Style<'a> {
    /// `unit` may be empty, or have a `#` for the number.
    pub fn new(
        kind: Kind,
        values: &[&ListedValue],
        unit: &str,
        labels: &'a Labels,
        base: &'a BaseUrl,
    ) -> Self {
        let has_cents = |value: &&ListedValue| {
            split_number(&value.text).is_some_and(|(_, digits)| !digits.is_empty())
        };
        let is_mid_month =
            |value: &&ListedValue| day_in(&value.text).is_some() && !value.text.ends_with("-01");
        let has_decimal_comma = labels.text("decimal") == Some(",");
        let pattern = match unit {
            "" => "#".to_owned(),
            _ if unit.contains('#') => unit.to_owned(),
            _ if is_currency(unit) && !unit.contains(char::is_lowercase) && !has_decimal_comma => {
                format!("{unit}#")
            }
            _ => format!("#\u{a0}{unit}"),
        };
        Self {
            kind,
            has_cents: kind == Kind::Price && values.iter().any(has_cents),
            is_of_months: !values.iter().any(is_mid_month),
            pattern,
            is_dating: false,
            labels,
            base,
        }
    }

    pub fn apply(&self, value: &mut ListedValue) {
        let text = value.text.trim().to_owned();
        match self.kind {
            _ if self.kind == Kind::Date || self.is_dating => self.read_date(&text, value),
            Kind::Price | Kind::Number => {
                value.text = self.number(&text).unwrap_or_else(|| text.clone())
            }
            Kind::Time => value.text = without_seconds(&text).to_owned(),
            Kind::Flag => {
                let label = text
                    .parse()
                    .ok()
                    .map(|is_true| if is_true { "yes" } else { "no" });
                if let Some(word) = label.and_then(|label| self.labels.text(label)) {
                    value.text = word.to_owned();
                }
            }
            _ => {}
        }
        if value.url.is_none() && (text.contains('@') || text.starts_with("www.")) {
            value.url = urls::completed(&text);
        }
        if let Some(url) = &mut value.url {
            if *url == text {
                value.text = short_address(url);
            }
            // So that it works on a preview's host too.
            if let Some(path) = url.strip_prefix(self.base.as_str()) {
                *url = [self.base.path(), path].concat();
            }
        }
    }

    /// `None` unless it is a plain number.
    fn number(&self, text: &str) -> Option<String> {
        let (whole, digits) = split_number(text)?;
        let digits = if self.has_cents {
            format!("{digits:0<2}")
        } else {
            digits.to_owned()
        };
        let point = self
            .labels
            .text("decimal")
            .filter(|_| !digits.is_empty())
            .unwrap_or_default();
        Some(self.pattern.replace('#', &[whole, point, &digits].concat()))
    }

    /// Only a date in digits is written anew. `June 2019` is for people already.
    fn read_date(&self, text: &str, value: &mut ListedValue) {
        let is_month = text.len() == MONTH_BYTES && day_or_month(text).is_some();
        let day =
            day_in(text).filter(|_| text.len() == DAY_BYTES || WrittenTime::parse(text).is_some());
        if is_month || (day.is_some() && self.is_of_months) {
            value.date = text.get(..MONTH_BYTES).map(String::from);
        } else if let Some(day) = day {
            value.date = Some(day.to_owned());
            let time = text[DAY_BYTES..].trim_start_matches(['T', 't', ' ']);
            let time = without_seconds(time);
            value.time = Some(time.to_owned()).filter(|time| !time.is_empty());
        }
    }
}

/// The text, if it is like `2026-03-01` or `2026-03`. `9999-12-31` means "never", and a template can't format it.
pub fn day_or_month(text: &str) -> Option<&str> {
    iso_day(text)
        .or_else(|| iso_day(&format!("{text}-01")))
        .filter(|day| day.year() < 9999)
        .map(|_| text)
}

/// The day in digits that a text starts with.
fn day_in(text: &str) -> Option<&str> {
    text.get(..DAY_BYTES)
        .filter(|day| day_or_month(day).is_some())
}

/// In a CV whose days are all the first, those stand for their months.
pub fn settle_dates(styles: &mut [Style], columns: &[Column], has_spans: bool) {
    for (style, column) in styles.iter_mut().zip(columns) {
        style.is_dating = matches!(column.role, Some(Role::Start | Role::End));
    }
    let is_of_months = has_spans
        && styles
            .iter()
            .all(|style| !style.is_dating || style.is_of_months);
    for style in styles {
        style.is_of_months = is_of_months && style.is_dating;
    }
}

fn without_seconds(time: &str) -> &str {
    time.strip_suffix(":00")
        .filter(|rest| rest.matches(':').count() == 1 && rest.len() <= "09:30".len())
        .unwrap_or(time)
}

/// The digits before and after the point of a plain number. `1.200` may have no fraction, so it is left as typed.
fn split_number(text: &str) -> Option<(&str, &str)> {
    let (whole, digits) = text.split_once('.').unwrap_or((text, ""));
    let is_number =
        text.parse::<Value>().is_ok_and(|value| value.is_number()) && !text.contains(['e', 'E']);
    (is_number && digits.len() != 3).then_some((whole, digits))
}

/// Whether a name in a list of authors is the owner's, perhaps with initials or a mark like `*`.
pub fn is_owner(name: &str, owner: &str) -> bool {
    let [name, owner] = [name, owner].map(|name| {
        let folded = fold(name);
        Vec::from_iter(
            folded
                .split(|c: char| !c.is_alphabetic())
                .filter(|word| !word.is_empty())
                .map(String::from),
        )
    });
    let (Some(given), Some(owners)) = (name.first(), owner.first()) else {
        return false;
    };
    let is_initial = given.chars().count() == 1 && owners.starts_with(given.as_str());
    name.last() == owner.last() && (given == owners || is_initial)
}

/// Without its scheme, or only its host if it is long.
fn short_address(url: &str) -> String {
    const MOST_BYTES: usize = 32;
    let Some(host) = Url::parse(url)
        .ok()
        .and_then(|url| url.host_str().map(String::from))
    else {
        return url.trim_start_matches("mailto:").to_owned();
    };
    let rest = url
        .split_once("://")
        .map_or(url, |(_, rest)| rest)
        .trim_end_matches('/');
    let shown = if rest.len() <= MOST_BYTES {
        rest
    } else {
        &host
    };
    shown.trim_start_matches("www.").to_owned()
}
