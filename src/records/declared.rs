//! Applies a selection's `types`.

use std::sync::Arc;

use jiff::tz::TimeZone;
use serde_json::Value;

use super::calendar::Week;
use super::dates::DayOrder;
use super::fields::{first_step, picked, without_positions};
use super::guess::Attempt;
use super::reading::distinct_texts;
use super::selection::Selection;
use super::spelling::{Spelling, depends_on_day_order};
use super::tidy::{RowOf, Tidying, each_cell};
use super::time;
use super::types::Scalar;
use crate::base::diagnostic::Problems;
use crate::base::json::{elements, plain};
use crate::base::source::Source;
use crate::config::selection::FieldType;
use crate::formats::amount::DecimalMark;
use crate::formats::date::{self, DAY_BYTES};
use crate::formats::{Kind, Node, yaml_text};
use crate::markdown;

/// One entry of `types`.
pub struct Conversion<'a> {
    selection: &'a Selection<'a>,
    field: &'a str,
    declared: FieldType,
    /// `None` for text, HTML and lists.
    spelling: Option<Spelling>,
    /// Whether `date` is declared, and no value shows if the day comes first.
    lacks_order: bool,
}

/// `rows` show how the dates and numbers are spelled, where a type leaves that open.
pub fn conversions<'a>(
    selection: &'a Selection,
    tidying: &Tidying,
    rows: &[RowOf],
) -> Vec<Conversion<'a>> {
    let conversion = |(field, declared): (&'a String, &FieldType)| {
        let mut conversion = Conversion {
            selection,
            field,
            declared: *declared,
            spelling: match declared {
                FieldType::NumberComma => Some(Spelling::Amount(DecimalMark::Comma)),
                FieldType::DateMdy => Some(Spelling::Date(DayOrder::Mdy)),
                _ => Scalar::of_declared(*declared).and_then(Spelling::standard),
            },
            lacks_order: false,
        };
        if matches!(
            declared,
            FieldType::Date | FieldType::Datetime | FieldType::Number | FieldType::Integer
        ) {
            conversion.follow(tidying, rows);
        }
        conversion
    };
    selection.types.iter().map(conversion).collect()
}

impl Conversion<'_> {
    /// Takes the rival spelling if the column is in that.
    fn follow(&mut self, tidying: &Tidying, rows: &[RowOf]) -> Option<()> {
        let source = self.selection.source_of(self.field);
        let paths = [source.to_string(), without_positions(&source)];
        let mut cells = Vec::new();
        for (row, _) in rows {
            each_cell(row, &mut String::new(), &mut |path, cell| {
                if paths.iter().any(|own| own == tidying.name(path)) {
                    cells.extend(cell.text());
                }
            });
        }
        let texts = distinct_texts(cells.into_iter().map(Into::into));
        let own = Attempt::new(self.spelling?, &texts, usize::MAX)?;
        let rival = Attempt::new(own.spelling.rival()?, &texts, usize::MAX)?;
        if rival.misses() < own.misses() {
            self.spelling = Some(rival.spelling);
        }
        self.lacks_order = own.spelling.scalar() == Scalar::Date && rival.misses() == own.misses();
        Some(())
    }

    /// Converts its field in `value`, which was read from `node`.
    pub fn apply(&self, node: &Node, source: &Arc<Source>, value: &mut Value, problems: &Problems) {
        let refuse = |cell: &Node| {
            let (selection, field) = (self.selection, self.field);
            let wanted = Scalar::of_declared(self.declared).map_or("a list", Scalar::describe);
            let problem = format!(
                "needs `{field}` to be {wanted}, but here it is {}",
                cell.shown()
            );
            let place = selection.declaration.span(&["types", field]);
            let hint = match cell.text() {
                Some(text) if self.has_two_readings(text) => {
                    format!(
                        "at {place}, declare `date-dmy` if the day comes first, or `date-mdy` if the month does"
                    )
                }
                Some(text) => format!(
                    "correct the value, or the type at {place}; if it means \"none\", add {}",
                    selection.line_for("missing", field, &yaml_text(text))
                ),
                None => format!("correct the value, or the type at {place}"),
            };
            problems.push(
                selection
                    .declaration
                    .error(&[], problem)
                    .at(cell.span(source))
                    .hint(hint),
            );
        };
        self.convert_at(node, value, &self.selection.source_of(self.field), &refuse);
    }

    fn has_two_readings(&self, text: &str) -> bool {
        self.lacks_order && depends_on_day_order(text)
    }

    fn convert_at(&self, node: &Node, value: &mut Value, path: &str, refuse: &dyn Fn(&Node)) {
        let (inner, rest) = match value {
            Value::Array(items) => {
                let mut nodes = node.items().iter().filter(|node| !node.is_null());
                let Some((index, rest)) = picked(items, path) else {
                    for (node, item) in nodes.zip(items) {
                        self.convert_at(node, item, path, refuse);
                    }
                    return;
                };
                (nodes.nth(index).zip(items.get_mut(index)), rest)
            }
            Value::Object(fields) => {
                let (key, rest) = first_step(fields, path);
                (node.get(key).zip(fields.get_mut(key)), rest)
            }
            _ => return,
        };
        let Some((node, value)) = inner else {
            return;
        };
        if let Some(rest) = rest {
            self.convert_at(node, value, rest, refuse);
        } else if let Some(converted) = self.convert(node) {
            *value = converted;
        } else {
            refuse(node);
        }
    }

    fn convert(&self, node: &Node) -> Option<Value> {
        if let Kind::List(items) = &node.kind {
            if self.declared == FieldType::List {
                return Some(node.published());
            }
            let items = items.iter().filter(|item| !item.is_null());
            return items.map(|item| self.convert(item)).collect();
        }
        let text = node.text()?;
        let Some(spelling) = self.spelling else {
            return match self.declared {
                FieldType::Html => markdown::plain_from_html(text).map(Value::from),
                FieldType::List => Some(split_list(text)),
                _ => Some(text.into()),
            };
        };
        if let Spelling::Amount(_) = spelling {
            let size = number(text, spelling)?;
            return (self.declared != FieldType::Integer || !size.is_f64()).then_some(size);
        }
        let meaning = spelling
            .read(text)
            .filter(|_| !self.has_two_readings(text))?
            .value;
        let standard = plain(&meaning);
        Some(match self.declared {
            FieldType::Date => standard.get(..DAY_BYTES).unwrap_or(&standard).into(),
            FieldType::Datetime | FieldType::DateDmy | FieldType::DateMdy => {
                datetime(&standard).unwrap_or(standard).into()
            }
            FieldType::Time => time::clock_text(time::clock(&standard)?).into(),
            FieldType::Weekday => weekday_names(&meaning),
            _ => meaning,
        })
    }
}

/// In ISO 8601, with a time and an offset only where they were written.
fn datetime(text: &str) -> Option<String> {
    let in_utc = date::parse(text, &TimeZone::UTC)?;
    let elsewhere = date::parse(text, &TimeZone::fixed(jiff::tz::offset(1)))?;
    Some(if in_utc.timestamp() == elsewhere.timestamp() {
        date::rfc3339(&in_utc)
    } else if text.contains(':') {
        in_utc.datetime().to_string()
    } else {
        in_utc.date().to_string()
    })
}

/// One name, or a list of several.
fn weekday_names(days: &Value) -> Value {
    match &Week::default().names_of(elements(days))[..] {
        [only] => only.clone(),
        several => several.into(),
    }
}

fn split_list(text: &str) -> Value {
    let separator = [';', '|', '\n', '、']
        .into_iter()
        .find(|mark| text.contains(*mark));
    let items = text.split(separator.unwrap_or(',')).map(str::trim);
    items.filter(|item| !item.is_empty()).collect()
}

/// One that only the rival spelling can read, like `9,50` beside `4.50`, is clear by itself. A whole
/// number that is too large for a browser stays text.
fn number(text: &str, spelling: Spelling) -> Option<Value> {
    let text = text.trim();
    if text.parse::<i128>().is_ok() {
        return Some(Node::new(Kind::from_number(text), 0..0).published());
    }
    let meaning = spelling.read(text).or_else(|| spelling.rival()?.read(text));
    meaning
        .map(|meaning| meaning.value)
        .or_else(|| crate::base::json::number(text.parse().ok()?).map(Value::from))
}
