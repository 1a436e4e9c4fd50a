//! Random values, written in each spelling, get the order of the values that they started from.

use jiff::ToSpan;
use jiff::civil::{Date, date};
use proptest::collection::vec;
use proptest::prelude::*;
use rayon::prelude::*;
use serde_json::Value;

use super::properties::seeded;
use crate::records::reading::{Cause, Reading};
use crate::records::table::ranks;
use crate::records::time::SiteZone;

fn grouped(whole: u64, mark: &str) -> String {
    match whole {
        0..1000 => whole.to_string(),
        _ => format!("{}{mark}{:03}", grouped(whole / 1000, mark), whole % 1000),
    }
}

fn full_width(text: &str) -> String {
    text.chars()
        .map(|c| char::from_u32(u32::from(c) + 0xfee0).unwrap())
        .collect()
}

const AMOUNTS: [fn(u64) -> String; 12] = [
    |yen| format!("¥{}", grouped(yen, ",")),
    |yen| format!("{yen}円"),
    |yen| full_width(&grouped(yen, ",")) + "円",
    |yen| full_width(&yen.to_string()),
    |count| count.to_string(),
    |cents| format!("${}.{:02}", grouped(cents / 100, ","), cents % 100),
    |cents| format!("{},{:02} €", grouped(cents / 100, "."), cents % 100),
    |cents| {
        format!(
            "{},{:02}\u{a0}€",
            grouped(cents / 100, "\u{202f}"),
            cents % 100
        )
    },
    |cents| format!("CHF {}.{:02}", grouped(cents / 100, "'"), cents % 100),
    |tenths| format!("{}.{}%", tenths / 10, tenths % 10),
    |grams| format!("{} kg", grams as f64 / 100.0),
    |degrees| format!("{} °C", degrees as i64 - 5000),
];

fn day(number: u64) -> Date {
    date(2019, 5, 1).saturating_add((number as i64).days())
}

const DATES: [fn(u64) -> String; 11] = [
    |number| day(number).to_string(),
    |number| day(number).strftime("%Y/%-m/%-d").to_string(),
    |number| day(number).strftime("%Y/%-m/%-d(%a)").to_string(),
    |number| day(number).strftime("%Y年%-m月%-d日").to_string(),
    |number| {
        format!(
            "令和{}年{}",
            day(number).year() - 2018,
            day(number).strftime("%-m月%-d日")
        )
    },
    |number| day(number).strftime("%d/%m/%Y").to_string(),
    |number| day(number).strftime("%-m/%-d/%Y").to_string(),
    |number| day(number).strftime("%d.%m.%Y").to_string(),
    |number| day(number).strftime("%A, %B %-d, %Y").to_string(),
    |number| day(number).strftime("%-d %b %Y").to_string(),
    |months| {
        date(1990, 1, 1)
            .saturating_add((months as i64).months())
            .strftime("%B %Y")
            .to_string()
    },
];

const DURATIONS: [fn(u64) -> String; 5] = [
    |seconds| match seconds / 3600 {
        0 => format!("{}:{:02}", seconds / 60, seconds % 60),
        hours => format!("{hours}:{:02}:{:02}", seconds / 60 % 60, seconds % 60),
    },
    |seconds| format!("{}:{:02}", seconds / 60, seconds % 60),
    |seconds| {
        format!(
            "{}:{:02}:{:02}",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        )
    },
    |minutes| match minutes / 60 {
        0 => format!("{minutes} min"),
        hours => format!("{hours} h {} min", minutes % 60),
    },
    |minutes| format!("{}時間{}分", minutes / 60, minutes % 60),
];

/// Tells whether the column has one reading. Only one of numerals alone may have two.
fn check(numbers: &[u64], write: fn(u64) -> String) -> bool {
    let values = Vec::from_iter(numbers.iter().map(|number| Value::from(write(*number))));
    let reading = Reading::of("v", &Vec::from_iter(&values), None);
    if let Some(doubt) = &reading.doubt {
        let is_numeral = doubt
            .text
            .chars()
            .all(|c| c.is_ascii_digit() || "/.:".contains(c));
        assert!(
            matches!(doubt.cause, Cause::TwoReadings(_)) && is_numeral,
            "{values:?}"
        );
        return false;
    }
    let mut sorted = numbers.to_vec();
    sorted.sort_unstable();
    sorted.dedup();
    let expected = numbers
        .iter()
        .map(|number| sorted.binary_search(number).unwrap() as u32 + 1);
    let found = ranks(values.par_iter().map(Some), &reading, &SiteZone::default());
    assert_eq!(found, Vec::from_iter(expected), "{values:?}");
    true
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn amounts_keep_their_order(numbers in vec(prop_oneof![0..100u64, 0..3000u64, 0..90_000_000u64], 1..12)) {
        for write in AMOUNTS {
            prop_assert!(check(&numbers, write));
        }
    }

    #[test]
    fn dates_keep_their_order(numbers in vec(0..2400u64, 1..12)) {
        let is_settled = numbers.iter().any(|number| day(*number).day() > 12);
        for write in DATES {
            prop_assert!(check(&numbers, write) || !is_settled);
        }
    }

    #[test]
    fn durations_keep_their_order(numbers in vec(prop_oneof![0..1500u64, 0..20_000u64], 1..12)) {
        let is_settled = numbers.iter().any(|seconds| (1500..3600).contains(seconds));
        for write in DURATIONS {
            prop_assert!(check(&numbers, write) || !is_settled);
        }
    }
}
