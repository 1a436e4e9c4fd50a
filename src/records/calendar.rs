//! The names of weekdays and months in the languages that data is read in.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::dates::MONTHS;
use crate::base::text::fold;

/// Each way to write the week, from Monday.
const WEEKS: [&str; 22] = [
    "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
    "Mon Tue Wed Thu Fri Sat Sun",
    "Mon Tues Weds Thurs Fri Sat Sun",
    "Mo Tu We Th Fr Sa Su",
    "Mo Di Mi Do Fr Sa So",
    "Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag",
    "lundi mardi mercredi jeudi vendredi samedi dimanche",
    "lunes martes miércoles jueves viernes sábado domingo",
    "lunedì martedì mercoledì giovedì venerdì sabato domenica",
    "segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado domingo",
    "maandag dinsdag woensdag donderdag vrijdag zaterdag zondag",
    "lun mar mer jeu ven sam dim",
    "lun mar mié jue vie sáb dom",
    "lun mar mer gio ven sab dom",
    "seg ter qua qui sex sáb dom",
    "пн вт ср чт пт сб вс",
    "周一 周二 周三 周四 周五 周六 周日",
    "星期一 星期二 星期三 星期四 星期五 星期六 星期日",
    "月 火 水 木 金 土 日",
    "月曜 火曜 水曜 木曜 金曜 土曜 日曜",
    "月曜日 火曜日 水曜日 木曜日 金曜日 土曜日 日曜日",
    "월요일 화요일 수요일 목요일 금요일 토요일 일요일",
];
/// Words for several days, with the first and the last.
const SPANS: [(&str, usize, usize); 3] = [
    ("daily everyday taglich 毎日", 0, 6),
    ("weekday weekdays 平日", 0, 4),
    ("weekend weekends 週末", 5, 6),
];
/// Folded, from January.
const OTHER_MONTHS: [&str; 6] = [
    "januar februar marz april mai juni juli august september oktober november dezember",
    "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro",
    "januari februari maart april mei juni juli augustus september oktober november december",
];

/// One way to write the week.
#[derive(Clone, Copy, Default)]
pub struct Week(usize);

impl Week {
    pub const ENGLISH: [Self; 2] = [Self(0), Self(1)];

    /// The first that has the most of these texts' days.
    pub fn of<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let texts = Vec::from_iter(texts.take(50).map(fold));
        let fit = |week: &usize| {
            let names = Vec::from_iter(WEEKS[*week].split(' ').map(fold));
            let words = texts
                .iter()
                .flat_map(|text| text.split(|c: char| !c.is_alphabetic()));
            words
                .filter(|word| names.iter().any(|name| name == word))
                .count()
        };
        Self((0..WEEKS.len()).rev().max_by_key(fit).unwrap_or(0))
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        WEEKS[self.0].split(' ')
    }

    /// Takes the numbers that `weekdays` gives.
    pub fn names_of(self, days: &[Value]) -> Vec<Value> {
        let name = |day: &Value| self.names().nth(day.as_u64()? as usize);
        days.iter().filter_map(name).map(Value::from).collect()
    }
}

/// From 0 for Monday. Takes a folded word.
pub fn weekday(word: &str) -> Option<usize> {
    static DAYS: LazyLock<FxHashMap<String, usize>> = LazyLock::new(|| {
        let weeks = WEEKS.iter().map(|week| week.split(' ').map(fold).zip(0..));
        weeks.flatten().chain([("thur".into(), 3)]).collect()
    });
    let singular = word.strip_suffix('s').filter(|rest| rest.len() > 5);
    DAYS.get(word).or_else(|| DAYS.get(singular?)).copied()
}

/// The days in a text like `Mon`, `Mon-Fri, Sun`, `月〜金` or `土日`, in the order of the week.
pub fn weekdays(text: &str) -> Option<Vec<usize>> {
    let text = fold(text)
        .replace("-feira", "_feira")
        .replace("every day", "daily");
    let untils = [" to ", " bis ", " a ", " au ", "至"];
    let text = untils
        .iter()
        .fold(text, |text, word| text.replace(word, "-"));
    let mut is_named = [false; 7];
    let mut mark = |first: usize, last: usize| {
        for offset in 0..=(last + 7 - first) % 7 {
            is_named[(first + offset) % 7] = true;
        }
    };
    let day = |word: &str| weekday(word.trim_matches([' ', '.']).replace('_', "-").as_str());
    for part in text
        .replace(" and ", ",")
        .split([',', '/', '&', '+', ';', '、', '・'])
    {
        if let Some((first, last)) = part.split_once(['-', '–', '~', '〜']) {
            mark(day(first)?, day(last)?);
            continue;
        }
        for word in part.split_whitespace() {
            if let Some((_, first, last)) = SPANS
                .iter()
                .find(|(names, ..)| names.split(' ').any(|name| name == word))
            {
                mark(*first, *last);
            } else if let Some(only) = day(word) {
                mark(only, only);
            } else {
                for letter in word.chars() {
                    let only = weekday(letter.encode_utf8(&mut [0; 4]))?;
                    mark(only, only);
                }
            }
        }
    }
    let days = Vec::from_iter((0..7).filter(|day| is_named[*day]));
    (!days.is_empty()).then_some(days)
}

/// From 0 for January. Takes a folded name, or its first three letters or more.
pub fn month(word: &str) -> Option<usize> {
    static STARTS: LazyLock<FxHashMap<&str, usize>> = LazyLock::new(|| {
        let others = OTHER_MONTHS
            .iter()
            .flat_map(|year| year.split(' ').zip(0..));
        let starts = |(name, month): (&'static str, usize)| {
            (3..=name.len()).map(move |end| (&name[..end], month))
        };
        // `jui` starts both juin and juillet.
        others
            .chain(MONTHS.into_iter().zip(0..))
            .flat_map(starts)
            .filter(|(start, _)| *start != "jui")
            .collect()
    });
    STARTS.get(word).copied()
}

/// A date without the name of its weekday, and with that of its month in English.
pub fn in_english(date: &str) -> String {
    let mut words = Vec::new();
    let folded = fold(date);
    for word in folded.split_whitespace() {
        let bare = word.trim_end_matches(['.', ',']);
        if let Some(month) = month(bare) {
            words.push(MONTHS[month]);
        } else if weekday(bare).is_none() && !["de", "del", "of", "at"].contains(&bare) {
            words.push(
                word.strip_suffix("er")
                    .filter(|day| *day == "1")
                    .unwrap_or(word),
            );
        }
    }
    words.join(" ")
}
