//! Opening hours, as two times or as one text like `Mon-Fri 9:00-17:00; Sat 10am-2pm`.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::calendar::weekdays;
use super::dates::compiled;
use super::spelling::{Spelling, with_half_of_day};
use super::time::{self, DAY_MS, HOUR_MS, MINUTE_MS};
use crate::base::text::fold;

const TIME: &str = r"(?:午前|午後)?[0-9]{1,4}(?:[:.h時](?:[0-9]{1,2}分?|半)?)?(?::00)?(?: ?[ap]\.?m\b\.?| ?uhr)?|noon|midnight";

/// What a text says of the days that stand before it.
static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    let span = format!(r"(?<from>{TIME}) ?(?:[-–—~〜]|to|bis|a) ?(?<to>{TIME})");
    let always = r"(?<always>24/7|all[ -]day|ganztagig|終日|(?:open )?24 ?(?:hours|hrs|h\b|時間))";
    let closed =
        r"\b(?:off|closed|geschlossen|ruhetag|ferme|cerrado|chiuso|gesloten)\b|定休日?|休み";
    compiled(&format!("{span}|{always}|{closed}"))
});

/// In milliseconds from the midnight before it starts. It leaves out its end.
#[derive(Clone, Copy)]
pub struct Hours {
    pub from: i64,
    pub to: i64,
}

/// On a weekday, from 0 for Monday, or on whichever days the record has.
pub type DayHours = (Option<usize>, Hours);

/// A time of day, also one like `17`, `9.30`, `9h30`, `0930`, or `26:00` for two at night.
pub fn time_of(text: &str) -> Option<i64> {
    static BARE: LazyLock<Regex> =
        LazyLock::new(|| compiled(r"^([0-9]{1,2}?)(?:[:.h時]?([0-5][0-9])(?::00)?|[h時])?$"));
    if let Some(meaning) = Spelling::Time.read(text) {
        return time::clock(meaning.value.as_str()?);
    }
    let text = fold(text.trim());
    if text == "midnight" {
        return Some(0);
    }
    let (hours, minutes) = match text.parse::<i64>() {
        Ok(hours) if text.len() <= 2 => (hours, 0),
        _ => {
            let parts = BARE.captures(&text)?;
            let minutes = parts.get(2).map_or("0", |minutes| minutes.as_str());
            (parts[1].parse().ok()?, minutes.parse().ok()?)
        }
    };
    (0..=30)
        .contains(&hours)
        .then_some(hours * HOUR_MS + minutes * MINUTE_MS)
}

/// Whether an end is like that of `9-5`, `7-7` or `9:00-5:30`. One like `05:30` is at night.
pub fn may_be_afternoon(from: i64, end: &str) -> bool {
    let is_bare = end.chars().all(|c| matches!(c, '0'..='9' | ':' | '.'));
    let is_earlier = |to: i64| to < from || (to == from && end.len() <= 2);
    is_bare && !end.starts_with('0') && from < 13 * HOUR_MS && time_of(end).is_some_and(is_earlier)
}

impl Hours {
    pub const ALL_DAY: Self = Self {
        from: 0,
        to: DAY_MS,
    };

    /// An end before its start is on the next day. `None` if a time can't be read or is in doubt.
    pub fn between(start: &str, end: &str) -> Option<Self> {
        let (from, to) = (time_of(start)?, time_of(end)?);
        if may_be_afternoon(from, end) {
            return None;
        }
        let is_next_day = to < from || to == 0;
        Some(Self {
            from,
            to: if is_next_day { to + DAY_MS } else { to },
        })
    }

    /// Without an end, it lasts the day.
    pub fn from(start: &str) -> Option<Self> {
        let from = time_of(start)?;
        Some(Self {
            from,
            to: from.max(DAY_MS),
        })
    }

    fn overlaps(self, other: Self) -> bool {
        self.from < other.to && other.from < self.to
    }
}

/// Without what joins it to its neighbours.
fn bare(text: &str) -> &str {
    let text = text.trim_matches(|c: char| !c.is_alphanumeric());
    let words = [
        "and", "und", "open", "from", "von", "on", "de", "du", "y", "et",
    ];
    let is_word = |word: &str| words.contains(&word);
    match (text.split_once(' '), text.rsplit_once(' ')) {
        (Some((first, rest)), _) if is_word(first) => bare(rest),
        (_, Some((rest, last))) if is_word(last) => bare(rest),
        _ if is_word(text) => "",
        _ => text,
    }
}

fn stated_hours(statement: &Captures) -> Option<Hours> {
    if statement.name("always").is_some() {
        return Some(Hours::ALL_DAY);
    }
    let whole = with_half_of_day(&statement[0]);
    let times = STATEMENT.captures(&whole)?;
    Hours::between(times.name("from")?.as_str(), times.name("to")?.as_str())
}

/// `None` unless all of the text is understood: what is left may be a season or an exception.
pub fn read(text: &str) -> Option<Vec<DayHours>> {
    const LONGEST: usize = 1000;
    static DATE: LazyLock<Regex> = LazyLock::new(|| compiled("[0-9]-[0-9]+-[0-9]"));
    if text.len() > LONGEST || DATE.is_match(text) {
        return None;
    }
    let text = fold(text).replace('\n', ";");
    let mut all: Vec<DayHours> = Vec::new();
    let mut days = vec![None];
    let mut end = 0;
    for statement in STATEMENT.captures_iter(&text) {
        let named = bare(&text[end..statement.get_match().start()]);
        end = statement.get_match().end();
        if statement
            .name("from")
            .or(statement.name("always"))
            .is_none()
        {
            // As in `closed on Mondays`.
            let days_follow = named.is_empty();
            let closed = if days_follow {
                bare(&text[end..])
            } else {
                named
            };
            if !["", "ph"].contains(&closed) {
                close(&mut all, &weekdays(closed)?);
            }
            if days_follow {
                return Some(all);
            }
            continue;
        }
        let hours = stated_hours(&statement)?;
        if !named.is_empty() {
            days = weekdays(named)?.into_iter().map(Some).collect();
        }
        // In `Mon-Fri 9-18; Wed 9-12`, the second is an exception.
        all.retain(|(day, earlier)| !(days.contains(day) && earlier.overlaps(hours)));
        all.extend(days.iter().map(|day| (*day, hours)));
    }
    (end > 0 && bare(&text[end..]).is_empty()).then_some(all)
}

fn close(all: &mut Vec<DayHours>, closed: &[usize]) {
    let on_open_days = |(day, hours): DayHours| {
        let days = day.map_or(0..7, |day| day..day + 1);
        days.filter(|day| !closed.contains(day))
            .map(move |day| (Some(day), hours))
    };
    *all = all.drain(..).flat_map(on_open_days).collect();
}
