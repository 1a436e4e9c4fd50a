//! Finds the columns that say when a record is on or open.

use super::columns::{Profile, Role};
use super::names::last_step;
use crate::base::text::fold;
use crate::records::calendar::weekdays;
use crate::records::hours;

/// Folded parts of the names of a start and of an end.
const STARTS: &str = "start begin from open von debut inicio desde 開始 開店";
const ENDS: &str = "end until to clos finish bis fin hasta 終了 閉店";
/// So many fields that are named after weekdays are a week.
const LEAST_DAYS: usize = 5;

/// The keys of a `during` filter.
pub struct Span {
    pub fields: Vec<String>,
    pub days: Option<String>,
    pub is_weekly: bool,
}

fn parent(field: &str) -> &str {
    &field[..field.len() - last_step(field).len()]
}

fn is_named(profile: &Profile, parts: &str) -> bool {
    let name = fold(last_step(profile.field()));
    parts.split(' ').any(|part| name.contains(part))
}

/// A start, and the end that follows it in the same record or item.
fn pair<'a>(
    profiles: &'a [Profile],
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
        Some([start, others.into_iter().find(is_end)?])
    };
    let starts = || {
        profiles
            .iter()
            .enumerate()
            .filter(|(_, start)| start.role == role)
    };
    let named = starts().filter(|(_, start)| is_named(start, STARTS));
    named
        .chain(starts().filter(|(_, start)| !is_named(start, ENDS)))
        .find_map(with_end)
}

/// The fields of a sheet with a column for each weekday, or of a mapping with such keys.
fn week(profiles: &[Profile]) -> Option<Vec<String>> {
    let to_day = |profile: &Profile| {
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

/// The column of weekdays or dates that goes with a time.
fn days_of<'a>(profiles: &'a [Profile], time: &Profile) -> Option<&'a Profile<'a>> {
    let is_beside = |days: &&Profile| time.field().starts_with(parent(days.field()));
    let of_role = |role| {
        profiles
            .iter()
            .filter(is_beside)
            .find(|days| days.role == role)
    };
    of_role(Role::Date)
        .filter(|dates| !is_named(dates, "updat creat modif added"))
        .or(of_role(Role::Weekday))
}

/// The likeliest first.
pub fn suggested(profiles: &[Profile]) -> Vec<Span> {
    let names = |found: &[&Profile]| {
        found
            .iter()
            .map(|profile| profile.field().to_owned())
            .collect()
    };
    let at_hours = |times: &[&Profile], days: Option<&Profile>| Span {
        fields: names(times),
        days: days.map(|days| days.field().to_owned()),
        is_weekly: days.is_none_or(|days| days.role == Role::Weekday),
    };
    // Times alone hold every day, which a column that may name the days would belie.
    let may_name_days = profiles
        .iter()
        .any(|profile| is_named(profile, "day date tag jour dia 日"));
    let with_days = |times: &[&Profile]| {
        let days = days_of(profiles, times[0]);
        (days.is_some() || !may_name_days).then(|| at_hours(times, days))
    };
    let mut spans = Vec::new();
    spans.extend(week(profiles).map(|fields| Span {
        fields,
        days: None,
        is_weekly: true,
    }));
    let times = pair(profiles, Role::Time, &[Role::Time, Role::Amount]);
    let dates = pair(profiles, Role::Date, &[Role::Date, Role::Time]);
    let has_two_dates = dates.is_some_and(|[_, end]| end.role == Role::Date);
    let lasts_days = dates
        .is_some_and(|[start, end]| has_two_dates && !start.values.keys().eq(end.values.keys()));
    if !lasts_days {
        spans.extend(times.and_then(|times| with_days(&times)));
    }
    spans.extend(dates.map(|dates| Span {
        fields: names(&dates),
        days: None,
        is_weekly: false,
    }));
    for profile in profiles {
        match holds_hours(profile) {
            Some(true) => spans.push(at_hours(&[profile], None)),
            Some(false) => spans.extend(with_days(&[profile])),
            None => {}
        }
    }
    spans
}
