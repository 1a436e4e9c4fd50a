//! Amounts as people write them: `¥1,200`, `9,50 €`, `25%`, `9 kg`.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

const LONGEST: usize = 60;

/// A sign and a currency in either order, the digits, and a unit.
static AMOUNT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r"^(?<sign>[-−–+△▲(])? ?",
        r"(?<before>[a-z]{0,2}\p{Sc}|\\|usd|eur|gbp|jpy|chf|cad|aud|inr|rs\.?|kr\.?|fr\.?)? ?",
        r"(?<late_sign>[-−])?",
        r"(?<digits>[0-9](?:[0-9.,'’ ]*[0-9])?|[.,][0-9]+)(?<power>e[+-]?[0-9]{1,3})?",
        r"(?:[.,][-–]+)?(?<times>[万億])?(?<after>[^0-9]*)$",
    );
    Regex::new(pattern).expect("the pattern is valid")
});

/// Each currency's sign, and its other names.
const CURRENCIES: [(&str, &str); 4] = [
    ("¥", "\\ 円 yen jpy"),
    ("€", "eur euro"),
    ("$", "usd dollar"),
    ("£", "gbp"),
];
const MEASURES: &str = "mg g kg t lb oz mm cm m km mi mile ft in ml cl l kb mb gb tb sec min h hr \
                        hour day week month year k bn % p ¢ cent 分 時間 日 泊 ヶ月 か月 年";

#[derive(Clone, Copy, PartialEq)]
pub enum DecimalMark {
    Point,
    Comma,
}

pub struct Amount {
    pub size: f64,
    /// In one spelling, and empty for a bare number. A word that stands apart starts with a space.
    pub unit: String,
}

impl Amount {
    /// `None` unless all of the text is an amount with this decimal mark.
    pub fn read(text: &str, mark: DecimalMark) -> Option<Self> {
        if text.len() > LONGEST {
            return None;
        }
        let text = plain_form(text);
        let text = if text.contains('万') {
            without_myriads(&text).into()
        } else {
            text
        };
        let parts = AMOUNT.captures(&text)?;
        let part = |name| parts.name(name).map_or("", |part| part.as_str());
        let mut after = part("after");
        if after.starts_with('.') && part("digits").contains('.') {
            // `3.10.` is a day.
            return None;
        }
        if part("sign") == "(" {
            // Accountants put a loss in brackets.
            after = after.strip_suffix(')')?;
        }
        let power = match part("times") {
            "万" => "e4",
            "億" => "e8",
            _ => part("power"),
        };
        let size: f64 = (numeral(part("digits"), mark)? + power).parse().ok()?;
        let is_negative = !matches!(part("sign"), "" | "+") || !part("late_sign").is_empty();
        size.is_finite().then(|| Self {
            size: if is_negative { -size } else { size },
            unit: unit(part("before")) + &unit(after),
        })
    }

    /// With a decimal point, or else with a decimal comma.
    pub fn read_either(text: &str) -> Option<Self> {
        Self::read(text, DecimalMark::Point).or_else(|| Self::read(text, DecimalMark::Comma))
    }

    /// The amount that starts a text like `4-6` or `¥350/¥500`.
    pub fn leading(text: &str, mark: DecimalMark) -> Option<Self> {
        let first_digit = text.find(char::is_numeric)?;
        let is_in_number = |c: char| c.is_numeric() || matches!(c, '.' | ',');
        let end = text[first_digit..].find(|c| !is_in_number(c));
        Self::read(&text[..first_digit + end?], mark)
    }
}

/// In lower case, with plain digits and spaces.
pub fn plain_form(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    if !text.is_ascii() {
        String::from_iter(text.nfkc()).to_lowercase().into()
    } else if text.contains(|c: char| c.is_ascii_uppercase()) {
        text.to_ascii_lowercase().into()
    } else {
        text.into()
    }
}

/// `1万2000` as `12000`.
fn without_myriads(text: &str) -> String {
    static MYRIADS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"万(?:([0-9])千|([0-9]),?([0-9]{3})|([0-9]{1,3}))")
            .expect("the pattern is valid")
    });
    let digits = |found: &Captures| match found.get(1) {
        Some(thousands) => format!("{}000", thousands.as_str()),
        None => format!(
            "{:0>4}",
            String::from_iter(found.iter().skip(2).flatten().map(|part| part.as_str()))
        ),
    };
    MYRIADS.replace(text, digits).into_owned()
}

/// The digits as Rust parses them, if their marks stand where they belong.
fn numeral(digits: &str, mark: DecimalMark) -> Option<String> {
    let mark = match mark {
        DecimalMark::Point => '.',
        DecimalMark::Comma => ',',
    };
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, "0"));
    let groups: Vec<&str> = whole.split(|c: char| !c.is_ascii_digit()).collect();
    if let [first, middle @ .., last] = &groups[..] {
        // India writes 1,20,000.
        let is_group = |group: &&str| group.len() == 3 || (group.len() == 2 && whole.contains(','));
        let starts_well = (1..=3).contains(&first.len()) && !first.starts_with('0');
        if !starts_well || last.len() != 3 || !middle.iter().all(is_group) {
            return None;
        }
    }
    Some(format!("0{}.{fraction}", groups.concat()))
}

fn unit(written: &str) -> String {
    let name = written.trim().trim_end_matches('.');
    let singular = name.strip_suffix('s').filter(|rest| rest.len() > 1);
    let name = singular.unwrap_or(name);
    for (sign, names) in CURRENCIES {
        if names.split(' ').any(|other| other == name) {
            return sign.into();
        }
    }
    if name.is_empty() || is_known_unit(name) || !written.starts_with(' ') {
        name.into()
    } else {
        format!(" {name}")
    }
}

pub fn is_currency(unit: &str) -> bool {
    static SIGN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^[a-z]{0,2}\p{Sc}").expect("the pattern is valid"));
    SIGN.is_match(unit) || ["chf", "cad", "aud", "inr", "rs", "kr", "fr", "zł"].contains(&unit)
}

/// A currency or a measure, unlike the letters of `10a` or `3rd`.
pub fn is_known_unit(unit: &str) -> bool {
    MEASURES.split(' ').any(|measure| measure == unit) || is_currency(unit)
}

/// Like `1.234`, which is over a thousand where the comma is the decimal mark.
pub fn has_thousands_points(text: &str) -> bool {
    let digits = text.trim_start_matches('-');
    digits.contains('.')
        && digits
            .bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'.')
        && numeral(digits, DecimalMark::Comma).is_some()
}
