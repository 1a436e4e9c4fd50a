//! A selection's `where`: which records are published.

use serde_json::Value;

use super::compare::{Op, as_date, filter_test};
use super::declaration::Declaration;
use super::fields::values_at;
use super::selection::Selection;
use super::table::Record;
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::json::plain;
use crate::formats::{Kind, Node, date, truth_of, typed};

type Test = Box<dyn Fn(&Value) -> bool>;

pub struct Condition<'a> {
    field: &'a str,
    op: Op,
    dates: bool,
    /// Any may pass. With none, the field must be absent.
    tests: Vec<Test>,
}

pub fn read<'a>(selection: &Selection<'a>, problems: &Problems) -> Vec<Condition<'a>> {
    let declaration = selection.declaration;
    let mut conditions = Vec::new();
    for (field, wanted) in selection.conditions() {
        let comparisons: Vec<(Op, &Node)> = match &wanted.kind {
            Kind::Map(entries) => entries
                .iter()
                .filter_map(|(op, wanted)| {
                    Some((typed::read(op, &declaration.source, problems)?, wanted))
                })
                .collect(),
            _ => vec![(Op::Eq, wanted)],
        };
        if matches!(&wanted.kind, Kind::Map(entries) if entries.is_empty()) {
            problems.push(
                declaration
                    .error(
                        &["where", field],
                        format_args!("compares `{field}` with nothing"),
                    )
                    .hint("give a value, or a comparison like `{gte: 2020}`"),
            );
        }
        for (op, wanted) in comparisons {
            let dates = matches!(&wanted.kind, Kind::Text(text) if as_date(text).is_some());
            let is_ordered = dates || matches!(wanted.kind, Kind::Number(..));
            if (matches!(op, Op::Gte | Op::Lte) && !is_ordered)
                || wanted.items().iter().any(|item| item.text().is_none())
            {
                let error = declaration.error(
                    &["where", field],
                    format_args!("can't compare `{field}` with {}", wanted.describe()),
                );
                problems.push(
                    error.hint("`gte` and `lte` take a number or a date like 2026-03-01; the others take plain values"),
                );
                continue;
            }
            conditions.push(Condition {
                field,
                op,
                dates,
                tests: wanted
                    .items()
                    .iter()
                    .map(|item| test(op, dates, item))
                    .collect(),
            });
        }
    }
    conditions
}

fn test(op: Op, dates: bool, wanted: &Node) -> Test {
    let (as_value, as_text) = (
        filter_test(op, dates, &wanted.to_json()),
        filter_test(op, dates, &wanted.text().into()),
    );
    // `{gte: 2020}` is a year where the field is a date.
    let as_year = filter_test(op, true, &wanted.text().into());
    let is_year = matches!(op, Op::Gte | Op::Lte) && wanted.text().and_then(as_date).is_some();
    let truth = if let Kind::Bool(truth) = wanted.kind {
        Some(truth).filter(|_| op == Op::Eq)
    } else {
        None
    };
    Box::new(move |value| match value {
        // `no` stays text in data, but beside a boolean its meaning is clear.
        _ if truth.is_some() => truth_of(&plain(value)) == truth,
        Value::String(_) if is_year => as_year(value),
        Value::String(_) => as_text(value),
        _ => as_value(value),
    })
}

impl Condition<'_> {
    pub fn holds(&self, declaration: &Declaration, record: &Record, problems: &Problems) -> bool {
        let values = values_at(&record.value, self.field);
        let is_ordered = |value: &Value| {
            value
                .as_str()
                .map_or(value.is_number() && !self.dates, |text| {
                    date::iso_day(text).is_some()
                })
        };
        if matches!(self.op, Op::Gte | Op::Lte)
            && let Some(odd) = values.iter().find(|value| !is_ordered(value))
        {
            problems.push(unordered(declaration, self.field, odd, record));
        }
        if self.tests.is_empty() {
            return values.is_empty();
        }
        values
            .iter()
            .any(|value| self.tests.iter().any(|test| test(value)))
            != (self.op == Op::Excludes)
    }
}

pub fn unordered(
    declaration: &Declaration,
    field: &str,
    value: &Value,
    record: &Record,
) -> Diagnostic {
    let error = declaration
        .error(
            &[],
            format_args!(
                "compares `{field}` by size, but here it is `{}`",
                plain(value)
            ),
        )
        .at(record.span.clone());
    error.hint(format!("every `{field}` must be a number like 1234.5, or every one a date like 2026-03-01; `types: {{{field}: number}}` names the rows that aren't"))
}
