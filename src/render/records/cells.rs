//! Tells what a column holds, and writes its values for people.

use serde_json::Value;
use url::Url;

use super::roles::{Kind, plain_name};
use crate::base::urls::{self, BaseUrl};
use crate::formats::amount::is_currency;
use crate::formats::date::{DAY_BYTES, iso_day};
use crate::media::is_picture;
use crate::records::reading::Reading;
use crate::records::time::WrittenTime;
use crate::records::types::Scalar;
use crate::render::fields::ListedValue;
use crate::render::labels::Labels;

const MONTH_BYTES: usize = 7;

fn is_price(name: &str, reading: &Reading) -> bool {
    const WORDS: [&str; 12] = [
        "price", "preis", "prix", "precio", "preço", "prezzo", "prijs", "価格", "値段", "料金",
        "价格", "가격",
    ];
    WORDS.iter().any(|word| plain_name(name).contains(word)) || is_currency(&reading.unit)
}

pub fn kind(name: &str, values: &[&ListedValue], reading: &Reading) -> Kind {
    /// On average.
    const PROSE_BYTES: usize = 32;
    let is_local_picture = |value: &&ListedValue| {
        value.image.is_some() || (is_picture(&value.text) && urls::is_local(&value.text))
    };
    let is_link = |value: &&ListedValue| {
        value.url.is_some() && !value.text.contains(' ') && value.text.contains(['/', '.'])
    };
    let bytes: usize = values.iter().map(|value| value.text.len()).sum();
    let is_naming = ["name", "title", "id"].contains(&plain_name(name).as_str());
    match reading.scalar {
        _ if !is_naming && values.iter().any(is_local_picture) => Kind::Picture,
        _ if !is_naming && values.iter().all(is_link) => Kind::Link,
        Some(Scalar::Date | Scalar::Instant) if reading.doubt.is_none() => Kind::Date,
        Some(Scalar::Boolean) => Kind::Flag,
        _ if is_price(name, reading) => Kind::Price,
        Some(Scalar::Number | Scalar::Integer) => Kind::Number,
        _ if bytes > PROSE_BYTES * values.len() => Kind::Prose,
        _ => Kind::Text,
    }
}

/// How the values of one column are written.
pub struct Style<'a> {
    pub kind: Kind,
    /// Whether a price has cents anywhere, so that all need them.
    has_cents: bool,
    /// Whether its days only stand for their months, as `2019-06-01` does in a CV.
    pub is_of_months: bool,
    pub currency: Option<&'a str>,
    labels: &'a Labels,
    base: &'a BaseUrl,
}

impl<'a> Style<'a> {
    pub fn new(kind: Kind, values: &[&ListedValue], labels: &'a Labels, base: &'a BaseUrl) -> Self {
        let has_cents =
            |value: &&ListedValue| cents(&value.text).is_some_and(|digits| !digits.is_empty());
        let is_mid_month =
            |value: &&ListedValue| day_in(&value.text).is_some() && !value.text.ends_with("-01");
        Self {
            kind,
            has_cents: kind == Kind::Price && values.iter().any(has_cents),
            is_of_months: !values.iter().any(is_mid_month),
            currency: None,
            labels,
            base,
        }
    }

    pub fn apply(&self, value: &mut ListedValue) {
        let text = value.text.trim().to_owned();
        match self.kind {
            Kind::Date => self.read_date(&text, value),
            Kind::Price => value.text = self.price(&text).unwrap_or_else(|| text.clone()),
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
    fn price(&self, text: &str) -> Option<String> {
        let (digits, whole) = (cents(text)?, text.split('.').next()?);
        let number = if self.has_cents {
            format!("{whole}.{digits:0<2}")
        } else {
            text.to_owned()
        };
        Some(match self.currency.unwrap_or_default() {
            pattern if pattern.contains('#') => pattern.replace('#', &number),
            sign => format!("{sign}{number}"),
        })
    }

    /// Only a date in digits is written anew. `June 2019` is for people already.
    fn read_date(&self, text: &str, value: &mut ListedValue) {
        let is_month = text.len() == MONTH_BYTES && iso_day(&format!("{text}-01")).is_some();
        let day =
            day_in(text).filter(|_| text.len() == DAY_BYTES || WrittenTime::parse(text).is_some());
        if is_month || (day.is_some() && self.is_of_months) {
            value.date = text.get(..MONTH_BYTES).map(String::from);
        } else if let Some(day) = day {
            value.date = Some(day.to_owned());
            let time = text[DAY_BYTES..].trim_start_matches(['T', 't', ' ']);
            let time = time
                .strip_suffix(":00")
                .filter(|rest| rest.len() == "09:30".len())
                .unwrap_or(time);
            value.time = Some(time.to_owned()).filter(|time| !time.is_empty());
        }
    }
}

/// The day in digits that a text starts with.
fn day_in(text: &str) -> Option<&str> {
    text.get(..DAY_BYTES).filter(|day| iso_day(day).is_some())
}

/// The digits after the point of a plain number, if it has at most two.
fn cents(text: &str) -> Option<&str> {
    let (_, digits) = text.split_once('.').unwrap_or((text, ""));
    let is_number =
        text.parse::<Value>().is_ok_and(|value| value.is_number()) && !text.contains(['e', 'E']);
    (is_number && digits.len() <= 2).then_some(digits)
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
