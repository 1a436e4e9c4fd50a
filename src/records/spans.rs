//! When each record is on, for a `during` filter: between two dates, or at certain hours of
//! certain days.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::calendar::{Week, weekdays};
use super::column::Column;
use super::compare::{Comparison, Op, comparable};
use super::dates::DayOrder;
use super::fields::{Step, value_at};
use super::hours::{self, DayHours, Hours};
use super::reading::{Reading, is_word, text_of};
use super::record::Record;
use super::selection::Selection;
use super::spelling::Spelling;
use super::table::Table;
use super::time::{self, DAY_MS, WrittenTime};
use super::topics::last_step;
use super::types::Scalar;
use crate::base::diagnostic::{Diagnostic, Result, counted};
use crate::base::json::plain;
use crate::base::likeness::likeness;
use crate::base::lint::Lint;
use crate::formats::date::DAY_BYTES;

/// Ends that say that it goes on.
const ONGOING: &str = "present current now today ongoing heute laufend actuel actualidad 現在 至今";
const LAST_YEAR: &str = "9999";

pub struct SpanFields<'a> {
    pub start: &'a str,
    pub end: Option<&'a str>,
    /// The times of day of the start and of the end, where those are dates.
    pub times: Option<[&'a str; 2]>,
    pub days: Option<&'a str>,
    /// A field for each weekday, with its hours, in place of the others.
    pub week: &'a [String],
}

/// Whether each field is named after a weekday.
pub fn is_week(fields: &[String]) -> bool {
    fields.len() > 1
        && fields
            .iter()
            .all(|field| weekdays(last_step(field)).is_some())
}

/// One span of a record, as `Comparison` reads it. It is null where a word like `TBD` stands for
/// its time.
pub struct Span<'a> {
    pub record: usize,
    /// That of its start.
    pub place: &'a [Step],
    pub value: Value,
}

pub struct Spans<'a> {
    /// `Instant`, or `Weekday` if they come back each week.
    pub scalar: Scalar,
    pub day_order: Option<DayOrder>,
    pub all: Vec<Span<'a>>,
    /// Names the first hours that have digits and can't be read.
    pub warning: Option<Diagnostic>,
}

/// The cells of one span. An absent one is empty.
#[derive(Default)]
struct Written<'a> {
    record: usize,
    place: &'a [Step],
    start: String,
    end: String,
    days: Vec<String>,
}

struct SpanReader<'a> {
    fields: &'a SpanFields<'a>,
    table: &'a Table,
    selection: &'a Selection<'a>,
}

pub fn read<'a>(
    fields: &'a SpanFields,
    table: &'a Table,
    selection: &'a Selection,
) -> Result<Spans<'a>> {
    let reader = SpanReader {
        fields,
        table,
        selection,
    };
    let records = table.records.iter().enumerate();
    let mut written =
        Vec::from_iter(records.flat_map(|(number, record)| reader.cells(number, record)));
    let has_dates = match fields.days {
        Some(_) => are_dates(written.iter().flat_map(|span| &span.days)),
        None => written.is_empty() || are_dates(written.iter().map(|span| &span.start)),
    };
    if !has_dates {
        return reader.weekly(&written);
    }
    for span in written
        .iter_mut()
        .filter(|span| fields.days.is_none() && span.end.is_empty())
    {
        if let Some((start, end)) = split_range(&span.start) {
            (span.start, span.end) = (start.to_owned(), end.to_owned());
        }
    }
    reader.dated(&written)
}

fn is_date(text: &str) -> bool {
    let orders = [DayOrder::Dmy, DayOrder::Mdy];
    orders
        .into_iter()
        .any(|order| Spelling::Date(order).read(text).is_some())
}

fn is_ongoing(text: &str) -> bool {
    let text = likeness(text);
    ONGOING.split(' ').any(|word| word == text)
}

/// Whether at least half of those with digits are.
fn are_dates<'a>(texts: impl Iterator<Item = &'a String>) -> bool {
    const TRIED: usize = 200;
    let texts = texts.filter(|text| !is_word(text)).take(TRIED);
    let (dates, others): (Vec<_>, Vec<_>) =
        texts.partition(|text| is_date(text) || split_range(text).is_some());
    !dates.is_empty() && dates.len() >= others.len()
}

/// The start and the end in a cell like `2019–present` or `2026-03-01 9:00-10:00`.
fn split_range(text: &str) -> Option<(&str, &str)> {
    const LONGEST: usize = 130;
    if text.len() > LONGEST || is_date(text) {
        return None;
    }
    let marks = [" to ", " bis ", "–", "—", "~", "〜", "～", "-"];
    let cuts = marks.into_iter().flat_map(|mark| text.match_indices(mark));
    let mut halves = cuts.map(|(at, mark)| (text[..at].trim(), text[at + mark.len()..].trim()));
    halves.find(|(start, end)| {
        is_date(start) && (is_date(end) || is_ongoing(end) || Spelling::Time.read(end).is_some())
    })
}

/// A mapping like `{Mon: {open: 9:00, close: 17:00}}` is read as the text that it would be.
fn cell_text(value: &Value) -> String {
    let parts: Vec<String> = match value {
        Value::Object(days) if days.keys().all(|day| weekdays(day).is_some()) => {
            return days
                .iter()
                .map(|(day, hours)| day_text(day, hours))
                .collect();
        }
        Value::Object(times) => times.values().map(cell_text).collect(),
        Value::Array(items) => items.iter().map(cell_text).collect(),
        _ => return text_of(value).trim().to_owned(),
    };
    let are_times = parts.len() == 2 && parts.iter().all(|part| hours::time_of(part).is_some());
    parts.join(if are_times { "-" } else { ", " })
}

/// A day without hours is closed.
fn day_text(day: &str, hours: &Value) -> String {
    let text = cell_text(hours);
    let is_blank = !text.contains(char::is_alphanumeric);
    format!("{day} {};", if is_blank { "closed" } else { &text })
}

/// A date or nothing, with the time of day from another column.
fn with_time(date: &str, times: &[String]) -> String {
    match times.first().filter(|time| hours::time_of(time).is_some()) {
        Some(time) => format!("{date} {time}").trim().to_owned(),
        None => date.to_owned(),
    }
}

/// A record's values of one field, to be found by the place of a start.
struct Beside<'a> {
    /// How many bytes its path shares with that of the start.
    shared: usize,
    texts: FxHashMap<&'a [Step], Vec<String>>,
}

impl<'a> Beside<'a> {
    /// The part of a place that lies in the lists of both fields.
    fn common(&self, place: &'a [Step]) -> &'a [Step] {
        &place[..place.partition_point(|step| step.list < self.shared)]
    }

    fn at(&self, place: &'a [Step]) -> &[String] {
        self.texts
            .get(self.common(place))
            .map_or(&[], Vec::as_slice)
    }
}

impl<'a> SpanReader<'a> {
    fn beside(&self, field: Option<&str>, record: &'a Record) -> Beside<'a> {
        let [own, other] = [field.unwrap_or_default(), self.fields.start]
            .map(|field| self.selection.source_of(field));
        let steps = own
            .split('.')
            .zip(other.split('.'))
            .take_while(|(a, b)| a == b);
        let mut beside = Beside {
            shared: steps.map(|(step, _)| step.len() + 1).sum(),
            texts: FxHashMap::default(),
        };
        for (value, place) in field.into_iter().flat_map(|field| record.placed(field)) {
            let text = cell_text(value);
            if !text.is_empty() {
                beside
                    .texts
                    .entry(beside.common(place))
                    .or_default()
                    .push(text);
            }
        }
        beside
    }

    fn cells(&self, number: usize, record: &'a Record) -> Vec<Written<'a>> {
        if !self.fields.week.is_empty() {
            let of_day =
                |field: &String| Some(day_text(last_step(field), &value_at(&record.value, field)?));
            let written = |start| Written {
                record: number,
                start,
                ..Written::default()
            };
            let days = self.fields.week.iter().filter_map(of_day);
            return days.map(written).collect();
        }
        let ends = self.beside(self.fields.end, record);
        let days = self.beside(self.fields.days, record);
        let [from, to] =
            [0, 1].map(|side| self.beside(self.fields.times.map(|times| times[side]), record));
        let starts = record
            .placed(self.fields.start)
            .map(|(value, place)| (cell_text(value), place));
        let mut starts = Vec::from_iter(starts);
        if starts.is_empty() {
            starts.push((String::new(), &[]));
        }
        // Two lists side by side, of starts and of ends, are paired in their order.
        let mut earlier = FxHashMap::<&[Step], usize>::default();
        let mut written = Vec::new();
        for (start, place) in starts {
            let position = earlier.entry(ends.common(place)).or_default();
            let end = ends.at(place).get(*position).or(ends.at(place).last());
            *position += 1;
            written.push(Written {
                record: number,
                place,
                start: with_time(&start, from.at(place)),
                end: with_time(end.map_or("", String::as_str), to.at(place)),
                days: days.at(place).to_vec(),
            });
        }
        written.retain(|span| !span.start.is_empty() || !span.days.is_empty());
        written
    }

    fn refusal(&self, span: &Written, problem: &str, hint: &str) -> Diagnostic {
        let cells = span.days.iter().chain([&span.start, &span.end]);
        let shown = Vec::from_iter(
            cells
                .filter(|cell| !cell.is_empty())
                .map(|cell| format!("`{cell}`")),
        );
        let problem = format!("needs the span of {}, but {problem}", shown.join(", "));
        let error = self.selection.declaration.error(&[], problem);
        error
            .at(self.table.records[span.record].span.clone())
            .hint(hint)
    }

    /// `None` where words stand for them.
    fn hours(&self, span: &Written) -> Result<Option<Vec<DayHours>>> {
        let Written { start, end, .. } = span;
        let hours = match hours::time_of(start) {
            _ if start.is_empty() => return Ok(Some(Vec::new())),
            None if end.is_empty() || is_word(start) => return Ok(hours::read(start)),
            _ if end.is_empty() => Hours::from(start),
            _ if is_word(end) && hours::time_of(end).is_none() => return Ok(None),
            _ => Hours::between(start, end),
        };
        let hint = "write them like 09:00, 17:30 or 5:30 pm, with no doubt of the half of the day";
        let hours = hours.ok_or_else(|| self.refusal(span, "its times can't be read", hint))?;
        Ok(Some(vec![(None, hours)]))
    }

    fn weekly(&self, written: &[Written<'a>]) -> Result<Spans<'a>> {
        let (mut all, mut unread) = (Vec::new(), Vec::new());
        for span in written {
            let values = self.in_week(span)?;
            if values.is_none() && !is_word(&span.start) {
                unread.push(span);
            }
            let values = values.unwrap_or(vec![Value::Null]);
            all.extend(values.into_iter().map(|value| span.with(value)));
        }
        if let Some(first) = unread.first()
            && all.iter().all(|span| span.value.is_null())
        {
            let hint = "`during` reads dates, times of day, or hours like `Mon-Fri 9:00-17:00`, \
                        and `days` reads weekdays or dates";
            return Err(self.refusal(first, "no record's can be read", hint));
        }
        let warning = |first: &&Written| {
            let problem = format!(
                "its hours can't be read, so calls skip it ({} in all)",
                counted(unread.len(), "such cell")
            );
            let hint = "write hours like `Mon-Fri 09:00-17:00; Sat 10am-2pm`, \
                        with any remark in another column";
            self.refusal(first, &problem, hint)
                .into_warning(Lint::AmbiguousValue)
        };
        Ok(Spans {
            scalar: Scalar::Weekday,
            day_order: None,
            all,
            warning: unread.first().map(warning),
        })
    }

    /// Each lies within one day. `None` where words stand for them.
    fn in_week(&self, span: &Written) -> Result<Option<Vec<Value>>> {
        let named: Option<Vec<_>> = span.days.iter().map(|days| weekdays(days)).collect();
        let Some((hours, named)) = self.hours(span)?.zip(named) else {
            return Ok(None);
        };
        let own_days = match self.fields.days {
            Some(_) => named.concat(),
            None => Vec::from_iter(0..7),
        };
        let names = Vec::from_iter(Week::ENGLISH[0].names());
        let mut values = Vec::new();
        for (day, Hours { from, to }) in hours {
            let last = from.max(to - 1);
            for day in day.map_or(own_days.clone(), |day| vec![day]) {
                for later in from / DAY_MS..=last / DAY_MS {
                    let within = |time: i64| (time - later * DAY_MS).clamp(0, DAY_MS - 1);
                    let name = names[(day + later as usize) % 7];
                    values.push(json!([name, within(from), within(last)]));
                }
            }
        }
        Ok(Some(values))
    }

    /// All its dates are read as one column, so that one may settle the others' order.
    fn dates(&self, written: &[Written]) -> Result<Reading> {
        let texts = written.iter().flat_map(|span| match self.fields.days {
            Some(_) => span.days.clone(),
            None => vec![span.start.clone(), span.end.clone()],
        });
        let values = Vec::from_iter(texts.map(Value::from));
        let reading = Reading::of_dates(&Vec::from_iter(&values));
        if let Some(doubt) = &reading.doubt {
            let is_end = written.iter().all(|span| span.start != doubt.text);
            let field = self.fields.days.or(self.fields.end.filter(|_| is_end));
            let column = self.table.column(field.unwrap_or(self.fields.start));
            Column {
                reading: &reading,
                ..column
            }
            .check_order(self.selection)?;
        }
        Ok(reading)
    }

    fn dated(&self, written: &[Written<'a>]) -> Result<Spans<'a>> {
        let dates = self.dates(written)?;
        let mut all = Vec::new();
        for span in written {
            let values = match self.fields.days {
                Some(_) => self.on_days(span, &dates)?,
                None => self.between_dates(span, &dates)?,
            };
            all.extend(values.into_iter().map(|value| span.with(value)));
        }
        Ok(Spans {
            scalar: Scalar::Instant,
            day_order: dates.day_order(),
            all,
            warning: None,
        })
    }

    /// In the standard spelling. `None` for a word.
    fn date(&self, text: &str, span: &Written, dates: &Reading) -> Result<Option<String>> {
        let date = dates.meanings_of_text(text).first().map(plain);
        if date.is_none() && !is_word(text) {
            let hint = "write it like 2026-03-01 or 2026-03-01 14:10";
            return Err(self.refusal(span, &format!("`{text}` is no date"), hint));
        }
        Ok(date)
    }

    fn on_days(&self, span: &Written, dates: &Reading) -> Result<Vec<Value>> {
        // With a word for its time, it is on that day, and unknown at any hour of it.
        let (hours, mut values) = match self.hours(span)? {
            Some(hours) => (hours, Vec::new()),
            None => (vec![(None, Hours { from: 0, to: 0 })], vec![Value::Null]),
        };
        for day in &span.days {
            let Some(day) = self.date(day, span, dates)? else {
                values.push(Value::Null);
                continue;
            };
            if hours.is_empty() {
                values.push(self.value(span, &day, &day)?);
            }
            for (_, Hours { from, to }) in &hours {
                let at = |time| after_midnight(&day, time).unwrap_or(day.clone());
                values.push(self.value(span, &at(*from), &at(*to))?);
            }
        }
        Ok(values)
    }

    fn between_dates(&self, span: &Written, dates: &Reading) -> Result<Vec<Value>> {
        let Some(start) = self.date(&span.start, span, dates)? else {
            return Ok(vec![Value::Null]);
        };
        let end = if is_ongoing(&span.end) {
            Some(LAST_YEAR.to_owned())
        } else {
            match next_at(&start, &span.end) {
                Some(end) => Some(end),
                None => self.date(&span.end, span, dates)?,
            }
        };
        if let Some(end) = end {
            return Ok(vec![self.value(span, &start, &end)?]);
        }
        let first = self.comparable(&start);
        let day = first.get(0).unwrap_or(&first);
        let unknown_end = (!span.end.is_empty()).then_some(Value::Null);
        Ok([json!([first, day])]
            .into_iter()
            .chain(unknown_end)
            .collect())
    }

    fn comparable(&self, date: &str) -> Value {
        comparable(&date.into(), Scalar::Instant, &self.table.types.zone)
    }

    /// A day that ends it belongs to it, and a time doesn't.
    fn value(&self, span: &Written, start: &str, end: &str) -> Result<Value> {
        let is_from_start = |date: &str| {
            let since = Comparison::new(Op::Gte, Scalar::Instant, start, None);
            since.is_some_and(|since| since.matches(&self.comparable(date)))
        };
        if !is_from_start(end) {
            return Err(self.refusal(span, "it ends before it starts", "correct one of the dates"));
        }
        let just_before = WrittenTime::parse(end).and_then(|end| end.shifted(-1));
        let last = just_before.filter(|last| is_from_start(last));
        Ok(json!([
            self.comparable(start),
            self.comparable(last.as_deref().unwrap_or(end))
        ]))
    }
}

impl<'a> Written<'a> {
    fn with(&self, value: Value) -> Span<'a> {
        Span {
            record: self.record,
            place: self.place,
            value,
        }
    }
}

fn after_midnight(date: &str, time: i64) -> Option<String> {
    WrittenTime::parse(&format!("{}T00:00", date.get(..DAY_BYTES)?))?.shifted(time)
}

/// The first instant from `start` on whose time of day is `clock`.
fn next_at(start: &str, clock: &str) -> Option<String> {
    let time = time::clock(Spelling::Time.read(clock)?.value.as_str()?)?;
    match WrittenTime::parse(start) {
        Some(start) if hours::may_be_afternoon(start.wall.rem_euclid(DAY_MS), clock) => None,
        Some(start) => start.shifted((time - start.wall).rem_euclid(DAY_MS)),
        None => after_midnight(start, time),
    }
}
