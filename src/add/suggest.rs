//! The search, filters, sorts and counts that a table's columns suggest.

use serde_json::{Map, Value};

use super::columns::{Profile, Role};
use super::names;
use super::spans::Span;
use crate::records::compare::Op;
use crate::records::topics::{Topic, last_step};
use crate::records::types::Scalar;

const MOST_SEARCHED: usize = 8;
const MOST_FILTERS: usize = 8;
const MOST_SORTS: usize = 3;
const MOST_STATS: usize = 2;
const MOST_COUNTS: usize = 3;
/// A column that few records fill is no way to find one.
const LEAST_COVERAGE: f64 = 0.2;

pub struct Filter {
    pub name: String,
    pub fields: Vec<String>,
    pub op: Op,
    pub days: Option<String>,
    /// How likely a visitor is to need it.
    worth: f64,
    /// A value that finds something.
    sample: Option<Value>,
}

#[derive(Default)]
pub struct Suggestions {
    pub search: Vec<String>,
    /// The most useful first.
    pub filters: Vec<Filter>,
    pub sorts: Vec<String>,
    pub count_by: Vec<String>,
    pub stats: Vec<String>,
}

impl Suggestions {
    pub fn of(profiles: &[Profile], span: Option<Span>) -> Self {
        let is_usable = |profile: &&Profile| {
            (profile.coverage >= LEAST_COVERAGE || profile.role == Role::Tick)
                && (profile.column.reading.doubt.is_none() || profile.role == Role::Recurring)
        };
        let mut ranked = Vec::from_iter(profiles.iter().filter(is_usable));
        ranked.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        let fields = |roles: &[Role], most: usize| {
            let fitting = ranked.iter().filter(|profile| {
                roles.contains(&profile.role) && !profile.field().starts_with('-')
            });
            Vec::from_iter(fitting.take(most).map(|profile| profile.field().to_owned()))
        };
        let mut count_by = fields(
            &[Role::Category, Role::Recurring, Role::Weekday],
            MOST_COUNTS,
        );
        count_by.extend(ranked.iter().find_map(|profile| counted_period(profile)));
        Self {
            search: searched(profiles),
            filters: filters(&ranked, span),
            sorts: fields(
                &[
                    Role::Price,
                    Role::Date,
                    Role::Amount,
                    Role::Time,
                    Role::Season,
                ],
                MOST_SORTS,
            ),
            count_by,
            stats: Vec::from_iter(
                ranked
                    .iter()
                    .filter(|profile| is_summed(profile))
                    .take(MOST_STATS)
                    .map(|profile| profile.field().to_owned()),
            ),
        }
    }

    /// The arguments of a call to try.
    pub fn sample(&self) -> Value {
        let mut arguments = Map::new();
        let with_sample = |filter: &Filter| Some((filter.name.clone(), filter.sample.clone()?));
        arguments.extend(self.filters.iter().find_map(with_sample));
        if let Some(field) = self.sorts.first() {
            arguments.insert("sort".into(), field.as_str().into());
        }
        arguments.into()
    }
}

fn worth(profile: &Profile) -> f64 {
    let of_role = match profile.role {
        Role::Price => 10.0,
        Role::Date => 8.0,
        Role::Weekday => 7.5,
        Role::Category => 6.0,
        Role::Amount | Role::Time => 5.5,
        Role::Switch | Role::Tick | Role::Season => 5.0,
        Role::Recurring => 4.0,
        Role::Prose | Role::Nothing => 0.0,
    };
    let is_telling = profile.topic.is_some_and(|topic| topic != Topic::Code);
    // A record without a tick says something too.
    let coverage = if profile.role == Role::Tick {
        1.0
    } else {
        profile.coverage
    };
    (of_role + if is_telling { 2.5 } else { 0.0 }) * (0.5 + coverage / 2.0)
}

/// The name of a record comes first, since that counts most.
fn searched(profiles: &[Profile]) -> Vec<String> {
    let has_words =
        |profile: &&Profile| matches!(profile.role, Role::Prose | Role::Category | Role::Recurring);
    let mut all = Vec::from_iter(profiles.iter().filter(has_words));
    all.sort_by_key(|profile| {
        (
            profile.coverage < LEAST_COVERAGE,
            profile.topic != Some(Topic::Title),
            profile.role == Role::Category,
        )
    });
    all.iter()
        .take(MOST_SEARCHED)
        .map(|profile| profile.field().to_owned())
        .collect()
}

/// Years are amounts that nobody adds up.
fn is_summed(profile: &Profile) -> bool {
    matches!(profile.role, Role::Price | Role::Amount) && profile.topic != Some(Topic::Date)
}

/// The year, where records are from several.
fn counted_period(profile: &Profile) -> Option<String> {
    let field = profile.field();
    if profile.role == Role::Amount && profile.topic == Some(Topic::Date) {
        return Some(field.into());
    }
    let dates = profile
        .values
        .values()
        .filter_map(|(value, _)| profile.column.reading.meaning(value)?.as_str());
    let mut years = dates.filter_map(|date| date.get(..4));
    let first = years.next().filter(|_| profile.role == Role::Date)?;
    years
        .any(|year| year != first)
        .then(|| format!("{field}.year"))
}

fn filters(ranked: &[&Profile], span: Option<Span>) -> Vec<Filter> {
    let mut taken = Vec::from(
        [
            "query", "page", "page_id", "sort", "limit", "count_by", "fields", "stats",
        ]
        .map(String::from),
    );
    let mut all = Vec::new();
    let mut covered = Vec::new();
    if let Some(Span {
        fields,
        days,
        is_weekly,
    }) = span
    {
        covered.extend(
            fields
                .iter()
                .skip(1)
                .cloned()
                .chain(days.clone().filter(|_| is_weekly)),
        );
        all.push(Filter {
            name: names::unique(if is_weekly { "open" } else { "at" }, &mut taken),
            fields,
            op: Op::During,
            days,
            worth: f64::INFINITY,
            sample: None,
        });
    }
    let mut seen_roles = Vec::new();
    for profile in ranked {
        let field = profile.field();
        let earlier = seen_roles
            .iter()
            .filter(|role| **role == profile.role)
            .count();
        seen_roles.push(profile.role);
        // A second column of a kind is needed less than the first of another.
        let mut worth = worth(profile) / (1.0 + 0.3 * earlier as f64);
        if covered.iter().any(|other| other == field) {
            worth /= 2.0;
        }
        let noun = names::ascii(last_step(field), fallback_name(profile));
        let mut add = |name: String, op, share: f64, sample: Option<&Value>| {
            let name = names::unique(&name, &mut taken);
            all.push(Filter {
                name,
                fields: vec![field.into()],
                op,
                days: None,
                worth: worth * share,
                sample: sample.cloned(),
            });
        };
        match profile.role {
            Role::Category | Role::Switch => add(
                noun,
                Op::Eq,
                1.0,
                profile
                    .commonest()
                    .filter(|_| profile.role == Role::Category),
            ),
            Role::Weekday | Role::Season => add(noun, Op::Eq, 1.0, None),
            Role::Tick => add(noun, Op::Exists, 1.0, None),
            Role::Recurring => add(noun, Op::Contains, 1.0, None),
            Role::Date if earlier == 0 => {
                add("after".into(), Op::Gte, 1.0, None);
                add("before".into(), Op::Lte, 0.95, None);
            }
            Role::Date | Role::Time => {
                add(format!("{noun}_from"), Op::Gte, 1.0, None);
                add(format!("{noun}_until"), Op::Lte, 0.9, None);
            }
            Role::Price | Role::Amount => {
                // People ask for a low price, and for a high rating.
                let wants_much = matches!(profile.topic, Some(Topic::Rating | Topic::Date));
                let (of_most, of_least) = if wants_much { (0.7, 1.0) } else { (1.0, 0.7) };
                add(format!("max_{noun}"), Op::Lte, of_most, profile.median());
                add(format!("min_{noun}"), Op::Gte, of_least, None);
            }
            Role::Prose | Role::Nothing => {}
        }
    }
    all.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    all.truncate(MOST_FILTERS);
    all
}

/// For a column whose own name can't be written in ASCII.
fn fallback_name(profile: &Profile) -> &'static str {
    match profile.role {
        Role::Price => "price",
        Role::Amount if profile.column.reading.scalar == Some(Scalar::Duration) => "duration",
        Role::Amount => "amount",
        Role::Date => "date",
        Role::Time => "time",
        Role::Weekday => "day",
        Role::Switch | Role::Tick => "option",
        _ => "group",
    }
}
