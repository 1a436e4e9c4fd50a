//! A selection's `where`: which records are published.

use serde_json::Value;

use super::column::Column;
use super::compare::{Comparison, Op, comparable};
use super::fields::{is_filled, list_above, values_at};
use super::reading::Reading;
use super::record::Record;
use super::selection::Selection;
use super::spelling::Spelling;
use super::time::{self, SiteZone, WrittenTime};
use super::types::Scalar;
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::json::plain;
use crate::base::likeness::likeness;
use crate::base::lint::Lint;
use crate::config::Public;
use crate::formats::{Kind, Node, truth_of, typed};
use crate::privacy::flags::tick;

/// One field against one value, or against any of a list.
pub struct Condition<'a> {
    pub field: &'a str,
    op: Op,
    wanted: &'a Node,
    selection: &'a Selection<'a>,
}

/// The conditions as written. Those that are wrong whatever the data are reported and left out.
pub fn read<'a>(selection: &'a Selection<'a>, problems: &Problems) -> Vec<Condition<'a>> {
    let declaration = selection.declaration;
    let mut conditions = Vec::new();
    for (field, wanted) in selection.conditions() {
        let condition = |op, wanted| Condition {
            field,
            op,
            wanted,
            selection,
        };
        let Kind::Map(comparisons) = &wanted.kind else {
            problems.extend(left_blank(selection, field, wanted).as_slice());
            conditions.push(condition(Op::Eq, wanted));
            continue;
        };
        if comparisons.is_empty() {
            let error = declaration.error(
                &["where", field],
                format_args!("compares `{field}` with nothing"),
            );
            problems.push(error.hint("give a value, or a comparison like `{gte: 2020}`"));
        }
        for (op, wanted) in comparisons {
            if let Some(op) = typed::read(op, &declaration.source, problems) {
                conditions.push(condition(op, wanted));
            }
        }
    }
    conditions.retain(|condition| problems.keep(condition.check()).is_some());
    conditions
}

/// `status:` with nothing after it reads as `null`, and is as likely a line half written.
fn left_blank(selection: &Selection, field: &str, wanted: &Node) -> Option<Diagnostic> {
    let declaration = selection.declaration;
    let key = declaration.span(&["where", field]);
    let (_, rest) = key.source.text[key.range.start..].split_once(':')?;
    let rest = rest.trim_start_matches([' ', '\t']);
    let is_blank = rest.is_empty() || rest.starts_with(['\n', '#', ',', '}']);
    if !(wanted.is_null() && is_blank) {
        return None;
    }
    let problem =
        format!("has no value for `{field}`, so it would publish the records that lack one");
    let error = declaration.error(&["where", field], problem);
    Some(error.hint("give a value, or write `null` if that is meant"))
}

/// A test of one value against one of the wanted ones.
enum ValueTest {
    /// `no` stays text in data, but beside a boolean its meaning is clear.
    Truth(bool),
    /// One like `TBD` among dates, as its likeness.
    Word(String),
    Compare(Comparison),
}

impl ValueTest {
    /// `meanings` are those of the value, in their comparable form.
    fn passes(&self, value: &Value, meanings: &[Value]) -> bool {
        match self {
            Self::Truth(wanted) => {
                let truth = meanings.first().and_then(Value::as_bool);
                truth.or_else(|| truth_of(&plain(value))) == Some(*wanted)
            }
            Self::Word(wanted) => likeness(&plain(value)) == *wanted,
            Self::Compare(comparison) => meanings.iter().any(|meaning| comparison.matches(meaning)),
        }
    }
}

impl Condition<'_> {
    fn check(&self) -> Result<()> {
        if self.op == Op::During {
            let hint = "use `lte` on the start and `gte` on the end, or make it a filter";
            return Err(self.error("has `during` in `where`".into()).hint(hint));
        }
        let is_blank = |item: &Node| item.text().is_some_and(|text| text.trim().is_empty());
        let items = self.wanted.items();
        let means_absent = self.op == Op::Eq && self.wanted.is_null();
        if (items.is_empty() && !means_absent)
            || (self.op.is_substring() && items.iter().any(is_blank))
        {
            let hint = "give a value, or `null` alone for the records that lack the field";
            return Err(self.refusal("nothing").hint(hint));
        }
        if self.op.needs_order() {
            self.refuse_clock()?;
        }
        let is_usable = if self.op == Op::Exists {
            self.wanted.truth().is_some()
        } else if self.op.needs_order() {
            let fits = |text| {
                Spelling::ALL
                    .iter()
                    .any(|spelling| spelling.scalar().has_order() && spelling.read(text).is_some())
            };
            self.wanted.text().is_some_and(fits)
        } else {
            self.wanted.items().iter().all(|item| item.text().is_some())
        };
        if is_usable {
            return Ok(());
        }
        let hint = "`gte` and `lte` take a number, a date like 2026-03-01 or a time like \
                    2026-03-01T14:10; `exists` takes true or false; the others take plain values";
        let mut items = self.wanted.items().iter();
        let unusable = items
            .find(|item| item.text().is_none())
            .unwrap_or(self.wanted);
        Err(self.refusal(unusable.describe()).hint(hint))
    }

    fn refuse_clock(&self) -> Result<()> {
        let mut texts = self.wanted.items().iter().filter_map(Node::text);
        let Some(word) = texts.find(|text| time::is_relative(text)) else {
            return Ok(());
        };
        let hint = format!(
            "the build would go stale: add a filter like `after: {{field: {}, op: gte}}`, \
             and let callers give `{word}`",
            self.field
        );
        Err(self.refusal(&format!("`{word}` in `where`")).hint(hint))
    }

    fn refusal(&self, wanted: &str) -> Diagnostic {
        self.error(format!("can't compare `{}` with {wanted}", self.field))
    }

    fn error(&self, problem: String) -> Diagnostic {
        let declaration = self.selection.declaration;
        declaration.error(&["where", self.field], problem)
    }

    fn warning(&self, lint: Lint, problem: String) -> Diagnostic {
        let declaration = self.selection.declaration;
        declaration.warning(lint, &["where", self.field], problem)
    }

    /// None if the wanted value can't be compared with the column's.
    fn tests(&self, wanted: &Node, reading: &Reading) -> Vec<ValueTest> {
        let scalar = reading.scalar.unwrap_or(Scalar::Text);
        let text = wanted.text().unwrap_or_default();
        let is_about_truth = scalar == Scalar::Boolean || matches!(wanted.kind, Kind::Bool(..));
        if self.op == Op::Eq && is_about_truth {
            return Vec::from_iter(tick(text).map(ValueTest::Truth));
        }
        let compare = |text: &str, amount| {
            Comparison::new(self.op, scalar, text, amount).map(ValueTest::Compare)
        };
        let amount = match &wanted.kind {
            Kind::Number(number, _) => number.as_f64(),
            _ => None,
        };
        // A number in a definition has a decimal point, however the data is spelled.
        if scalar == Scalar::Text || (amount.is_some() && !scalar.is_temporal()) {
            return Vec::from_iter(compare(text, amount));
        }
        let meanings = reading.meanings_of_text(text);
        if meanings.is_empty() && self.op == Op::Eq {
            return vec![ValueTest::Word(likeness(text))];
        }
        meanings
            .iter()
            .filter_map(|meaning| compare(&plain(meaning), meaning.as_f64()))
            .collect()
    }

    /// A time beside days can't be compared as its author likely meant.
    fn likely_slip(&self, wanted: &Node, scalar: Scalar) -> Option<Diagnostic> {
        WrittenTime::parse(wanted.text()?).filter(|_| scalar == Scalar::Date)?;
        let problem = format!(
            "compares `{}` with a time, but it holds only days",
            self.field
        );
        Some(
            self.warning(Lint::AmbiguousValue, problem)
                .hint("give a day like 2026-03-01"),
        )
    }

    /// Whether it holds for each record of the column.
    pub fn evaluate(
        &self,
        column: Column,
        zone: &SiteZone,
        public: &Public,
        problems: &Problems,
    ) -> Result<Vec<bool>> {
        if self.op == Op::Exists {
            let holds =
                |record: &Record| self.wanted.truth() == Some(is_filled(&record.value, self.field));
            return Ok(column.records.iter().map(holds).collect());
        }
        if column.reading.scalar.is_some_and(Scalar::is_temporal) {
            self.refuse_clock()?;
        }
        let reading = column.compared_as(self.op, self.selection)?;
        let compared_as = reading.scalar.unwrap_or(Scalar::Text);
        let wanted = self.wanted.items();
        let mut texts = wanted.iter().filter_map(Node::text);
        if let Some(date) = texts.find(|text| reading.leaves_open(text)) {
            let error = self.refusal(&format!("`{date}`, which has two readings"));
            return Err(error.hint("write it with its year first, like 2026-03-01"));
        }
        let tests = Vec::from_iter(wanted.iter().flat_map(|item| self.tests(item, &reading)));
        if self.op.needs_order() && tests.is_empty() {
            let hint = format!(
                "each `{}` is {}: give one of those",
                self.field,
                compared_as.describe()
            );
            return Err(self.refusal(&self.wanted.shown()).hint(hint));
        }

        for item in wanted {
            if let Some(warning) = self.likely_slip(item, compared_as) {
                problems.push(warning);
            }
        }

        let is_found = |value: &Value| {
            let meanings = Vec::from_iter(
                reading
                    .meanings(value)
                    .iter()
                    .map(|meaning| comparable(meaning, compared_as, zone)),
            );
            tests.iter().any(|test| test.passes(value, &meanings))
        };
        let holds = |record: &Record| {
            let values = values_at(&record.value, self.field);
            if wanted.is_empty() {
                return values.is_empty();
            }
            values.into_iter().any(is_found) != (self.op == Op::Excludes)
        };
        let matches: Vec<bool> = column.records.iter().map(holds).collect();
        let slip = if self.op != Op::Excludes {
            let mut kept = column.cells().filter(|(record, _)| {
                matches[*record] && !public.covers(&column.records[*record].span.source.name)
            });
            self.keeps_whole_list(column)
                .filter(|_| kept.any(|(_, value)| !is_found(value)))
        } else if matches.iter().all(|holds| *holds) {
            self.excludes_nothing(column)
        } else {
            None
        };
        problems.extend(slip.as_slice());
        Ok(matches)
    }

    /// For a path through a list that is published.
    fn keeps_whole_list(&self, column: Column) -> Option<Diagnostic> {
        let list = self.list_on_the_way(column.records)?;
        self.selection.publishes_part_of(list).then(|| {
            let problem = format!("would publish all of a record's `{list}` if one of them matches");
let hint = format!("make `{list}` the records with `from`, or leave it out of `fields`; if all are meant, name the file under `public` in toolpress.yaml");
self.error(problem).hint(hint)
        })
    }

    /// Why an `excludes` that keeps every record may have been meant to do more.
    fn excludes_nothing(&self, column: Column) -> Option<Diagnostic> {
        let mut texts = self.wanted.items().iter().filter_map(Node::text);
        let hint = texts.find_map(|text| {
            if text.contains(',') {
                return Some(format!("for several texts, write a list: `[{text}]`"));
            }
            let is_slip =
                |value: &&str| text.len() > 3 && strsim::damerau_levenshtein(value, text) == 1;
            let mut values = column.cells().filter_map(|(_, value)| value.as_str());
            let near =
                values.find(|value| value.len().abs_diff(text.len()) <= 1 && is_slip(value))?;
            Some(format!(
                "did you mean `{near}`? If not, remove the condition"
            ))
        })?;
        Some(
            self.error(format!("leaves out nothing by `{}`", self.field))
                .hint(hint),
        )
    }

    /// The start of the field's path, if that names a list of records.
    fn list_on_the_way(&self, records: &[Record]) -> Option<&str> {
        records
            .iter()
            .find_map(|record| list_above(&record.value, self.field))
    }

    /// `where` keeps or drops whole records, so on a single one it can't choose among the items.
    pub fn check_on_single(&self, records: &[Record]) -> Result<()> {
        let Some(list) = self.list_on_the_way(records) else {
            return Ok(());
        };
        let inner = &self.field[list.len() + 1..];
        let from = self
            .selection
            .from
            .first()
            .map_or("data/file", String::as_str);
        let joint = if from.contains('#') { "/" } else { "#/" };
        let pointer = list.replace('.', "/");
        let problem = format!("has one record, so `where` can't choose among its `{list}`");
        Err(self.error(problem).hint(format!(
            "write `from: {from}{joint}{pointer}`, and `{inner}` in `where`"
        )))
    }
}
