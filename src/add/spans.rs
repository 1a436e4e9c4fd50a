//! Finds the columns that say when a record is on or open. A span that would leave out part of
//! what the data says of that is not suggested, since it would answer wrongly.

use super::columns::{Profile, Role};
use crate::base::text::{fold, words};
use crate::records::calendar::{weekday, weekdays};
use crate::records::hours;
use crate::records::topics::last_step;

/// Folded parts of names.
const STARTS: &str = "start begin from open von debut inicio desde 開始 開店";
const ENDS: &str = "end until to clos finish bis fin hasta 終了 閉店";
const DAYS: &str = "day date tag jour dia 日";
const CLOSED: &str = "closed ruhetag geschlossen ferme cerrado 休";
/// Of dates that say nothing of when it is on.
const ASIDE: &str = "updat creat modif added deadline regist publish";
/// A name of only these folded words means the record's own days.
const OWN_DAYS: &str = "date dates datetime day days weekday weekdays of week time timestamp when at \
    on event session start starts begin begins from dtstart open opening datum tag tage wochentag \
    termin beginn von jour jours debut fecha dia dias inicio data 日 日付 日時 開催日 開始 開始日 \
    開始日時 曜日 営業日";
/// So many fields that are named after weekdays are a week.
const LEAST_DAYS: usize = 5;

/// The keys of a `during` filter.
pub struct Span {
    pub fields: Vec<String>,
    pub days: Option<String>,
    pub is_weekly: bool,
}

impl Span {
    fn new(found: &[&Profile], days: Option<&Profile>) -> Self {
        let name = |profile: &Profile| profile.field().to_owned();
        Self {
            fields: found.iter().copied().map(name).collect(),
            days: days.map(name),
            is_weekly: days.unwrap_or(found[0]).role != Role::Date,
        }
    }

    fn has(&self, profile: &Profile) -> bool {
        let mut rests = (self.fields.iter().chain(&self.days))
            .filter_map(|field| profile.field().strip_prefix(field));
        rests.any(|rest| rest.is_empty() || rest.starts_with('.'))
    }

    /// Whether no other column bears on when a record is on.
    fn is_whole(&self, profiles: &[&Profile]) -> bool {
        let (own, others): (Vec<&Profile>, Vec<&Profile>) =
            profiles.iter().partition(|profile| self.has(profile));
        let has_own_days = own.iter().any(|profile| names_own_days(profile));
        let bears_on_it = |other: &&Profile| match other.role {
            Role::Time if is_named(other, STARTS) || is_named(other, ENDS) => true,
            _ if holds_hours(other).is_some() => true,
            Role::Date => !self.is_weekly && !has_own_days,
            Role::Weekday => self.is_weekly,
            _ => self.is_weekly && is_named(other, CLOSED),
        };
        !others.iter().any(bears_on_it)
    }
}

fn parent(field: &str) -> &str {
    &field[..field.len() - last_step(field).len()]
}

fn is_named(profile: &Profile, parts: &str) -> bool {
    let name = fold(last_step(profile.field()));
    parts.split(' ').any(|part| name.contains(part))
}

fn name_words(profile: &Profile) -> impl Iterator<Item = String> {
    let all = words(last_step(profile.field()));
    all.into_iter().map(|word| fold(&word))
}

fn names_own_days(profile: &Profile) -> bool {
    name_words(profile).all(|word| OWN_DAYS.split(' ').any(|own| own == word))
}

/// A start, and the end that follows it in the same record or item.
fn pair<'a>(
    profiles: &[&'a Profile],
    role: Role,
    end_roles: &[Role],
) -> Option<[&'a Profile<'a>; 2]> {
    let with_end = |(position, start): (usize, &'a Profile)| {
        let is_end = |end: &&Profile| {
            end_roles.contains(&end.role)
                && is_named(end, ENDS)
                && parent(end.field()) == parent(start.field())
        };
        let others = profiles[position + 1..].iter().chain(&profiles[..position]);
        Some([start, others.copied().find(is_end)?])
    };
    let starts = || {
        let all = profiles.iter().copied().enumerate();
        all.filter(|(_, start)| start.role == role)
    };
    let named = starts().filter(|(_, start)| is_named(start, STARTS));
    named
        .chain(starts().filter(|(_, start)| !is_named(start, ENDS)))
        .find_map(with_end)
}

/// The fields of a sheet with a column for each weekday, or of a mapping with such keys.
fn week(profiles: &[&Profile]) -> Option<Vec<String>> {
    let to_day = |profile: &&Profile| {
        let field = profile.field();
        let ends = field
            .match_indices('.')
            .map(|(end, _)| end)
            .chain([field.len()]);
        let mut starts = ends.map(|end| &field[..end]);
        starts
            .find(|start| weekdays(last_step(start)).is_some())
            .map(String::from)
    };
    let mut days = Vec::from_iter(profiles.iter().filter_map(to_day));
    days.dedup();
    (days.len() >= LEAST_DAYS).then_some(days)
}

/// Whether most of its cells are texts like `9:00-17:00`, and whether those name their days.
fn holds_hours(profile: &Profile) -> Option<bool> {
    let has_clock = |text: &&String| text.contains([':', '.', 'm', 'h', '時']);
    let read = Vec::from_iter(
        profile
            .values
            .keys()
            .filter(has_clock)
            .filter_map(|text| hours::read(text)),
    );
    let is_mostly =
        2 * read.iter().filter(|hours| !hours.is_empty()).count() > profile.values.len();
    is_mostly.then(|| read.iter().flatten().any(|(day, _)| day.is_some()))
}

/// The column of dates or weekdays that goes with a time.
fn days_of<'a>(profiles: &[&'a Profile], time: &Profile) -> Option<&'a Profile<'a>> {
    let of_role = |role| {
        profiles.iter().copied().find(|days| {
            days.role == role
                && names_own_days(days)
                && time.field().starts_with(parent(days.field()))
        })
    };
    of_role(Role::Date).or(of_role(Role::Weekday))
}

fn may_name_days(profile: &Profile) -> bool {
    profile.role == Role::Date
        || is_named(profile, DAYS)
        || name_words(profile).any(|word| weekday(&word).is_some())
}

/// The likeliest first.
pub fn suggested(profiles: &[Profile]) -> Vec<Span> {
    let is_aside = |profile: &Profile| profile.role == Role::Date && is_named(profile, ASIDE);
    let profiles = &Vec::from_iter(profiles.iter().filter(|profile| !is_aside(profile)));
    // Times alone hold every day, which a column that may name the days would belie.
    let is_daily = !profiles.iter().copied().any(may_name_days);
    let with_days = |times: &[&Profile]| {
        let days = days_of(profiles, times[0]);
        (days.is_some() || is_daily).then(|| Span::new(times, days))
    };
    let mut spans = Vec::new();
    spans.extend(week(profiles).map(|fields| Span {
        fields,
        days: None,
        is_weekly: true,
    }));
    let times = pair(profiles, Role::Time, &[Role::Time, Role::Amount]);
    match (pair(profiles, Role::Date, &[Role::Date]), times) {
        (Some([first, last]), Some([start, end])) => {
            if !profiles.iter().any(|profile| profile.role == Role::Weekday) {
                spans.push(Span::new(&[first, start, last, end], None));
            }
        }
        (None, Some(times)) => spans.extend(with_days(&times)),
        (_, None) => {
            let dates = pair(profiles, Role::Date, &[Role::Date, Role::Time]);
            spans.extend(dates.map(|dates| Span::new(&dates, None)));
        }
    }
    for profile in profiles {
        match holds_hours(profile) {
            Some(true) => spans.push(Span::new(&[profile], None)),
            Some(false) => spans.extend(with_days(&[profile])),
            None => {}
        }
    }
    spans.retain(|span| span.is_whole(profiles));
    spans
}
