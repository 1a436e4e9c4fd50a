//! The records in a spreadsheet's rows, whether those come from CSV or from a workbook.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Deserialize;

use super::amount::has_thousands_points;
use super::row::Row;
use super::{Kind, Node, margins};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::exposure::{Effect, Mark, Subject, Withheld};
use crate::base::limits;
use crate::base::lint::Lint;
use crate::base::source::{Source, Span};

/// How to read a data file that needs it.
#[derive(Clone, Default, Hash, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "File")]
pub struct FileKeys {
    /// Its encoding, like `shift_jis` or `windows-1252`. Default: UTF-8.
    pub encoding: Option<String>,
    /// The number of the row that names the columns. Default: the first below any title.
    pub header: Option<usize>,
    /// The name of a workbook's sheet. Default: the first visible one.
    pub sheet: Option<String>,
}

/// What reading a table has to say beside its records.
#[derive(Debug, Default)]
pub struct Remarks {
    /// Warnings, and news of what is left out.
    pub warnings: Vec<Diagnostic>,
    /// Each name that several columns have. The later ones are numbered, as in `note_2`.
    pub repeated: Vec<(String, Span)>,
    /// The name of each column that stands under a heading in the row above, with that heading.
    pub headings: Vec<(String, String)>,
    /// The name of each column whose numbers a workbook shows with one unit, with that unit.
    pub units: Vec<(String, String)>,
}

impl Remarks {
    /// `what` is like "a row of totals".
    pub fn leave_out(&mut self, what: impl Into<String>, span: Span) {
        let name = span.source.name.clone();
        let mark = Mark::new(Effect::Unpublished, what, span);
        self.warnings
            .push(Withheld::new(&name, Subject::Cells, mark).into());
    }
}

pub fn too_many_cells(span: Span) -> Diagnostic {
    let millions = limits::TABLE_CELLS / 1_000_000;
    Diagnostic::error(format!(
        "the table has more cells than the limit of {millions} million"
    ))
    .at(span)
    .hint("split it into several files, or delete the columns that nothing uses")
}

/// A header, and the rows below it that are records.
pub struct Grid<'a> {
    source: &'a Arc<Source>,
    pub header: Row,
    pub rows: Vec<Row>,
}

impl<'a> Grid<'a> {
    /// `None` without any row.
    pub fn new(
        source: &'a Arc<Source>,
        mut rows: Vec<Row>,
        keys: &FileKeys,
        remarks: &mut Remarks,
    ) -> Result<Option<Self>> {
        let span = |row: &Row| Span::new(source, row.range.clone());
        let titles = match keys.header {
            Some(line) => {
                let position = rows.iter().position(|row| span(row).line() == line);
                position.ok_or_else(|| {
                    Diagnostic::error(format!(
                        "`files` has `header: {line}`, but that row is empty"
                    ))
                    .at(Span::new(source, 0..0))
                    .hint("in toolpress.yaml, give the number of the row that names the columns")
                })?
            }
            None if rows.is_empty() => return Ok(None),
            None => margins::titles(&rows),
        };
        if titles > 0 && keys.header.is_none() {
            remarks.leave_out("a title above the header", span(&rows[0]));
        }
        if let [.., above, header] = &rows[..=titles] {
            remarks.headings = headings(above, header);
        }
        let mut rows = rows.split_off(titles);
        let mut header = rows.remove(0);
        if let Some(second) = margins::second_header(&header, &rows, source) {
            let hint = format!(
                "move the second table to a sheet or a file of its own. If this row is a record, delete the \
                 empty row above it. If it is the real header, add `{}` to toolpress.yaml",
                setting(&source.name, &format!("header: {}", span(second).line()))
            );
            return Err(Diagnostic::error("this row seems to start another table")
                .at(span(second))
                .hint(hint));
        }
        if rows.len().saturating_mul(header.filled().count()) > limits::TABLE_CELLS {
            return Err(too_many_cells(span(&header)));
        }
        for (what, row) in margins::take_non_records(&header, &mut rows, source) {
            remarks.leave_out(what, span(&row));
        }
        if margins::has_unnamed_labels(&header, &rows) {
            let name = free_name(&header, "name");
            header.cells = [name]
                .into_iter()
                .chain(header.cells.iter().skip(1))
                .collect();
        }
        Ok(Some(Self {
            source,
            header,
            rows,
        }))
    }

    /// Turns the rows that only head a section into a column of the rows below them.
    pub fn with_sections(mut self) -> Self {
        let Some(sections) = margins::take_sections(&self.header, &mut self.rows) else {
            return self;
        };
        let name = free_name(&self.header, "section");
        self.header.cells.push_field(name);
        for (row, section) in self.rows.iter_mut().zip(sections) {
            row.cells.push_field(&section);
        }
        self
    }

    /// `units` are by the index of the column.
    pub fn note_units(&self, units: &BTreeMap<u32, String>, remarks: &mut Remarks) {
        let named = |(column, unit): (&u32, &String)| {
            (self.header.cell(*column as usize).to_owned(), unit.clone())
        };
        remarks.units = units.iter().map(named).collect();
    }

    /// `has_decimal_commas` holds for a file whose `12,5` is a number.
    pub fn records(&self, has_decimal_commas: bool, remarks: &mut Remarks) -> Node {
        let names = self.names(remarks);
        let key = |name: &str| Node::new(Kind::Text(name.into()), self.header.range.clone());
        let mut records = Vec::with_capacity(self.rows.len());
        for row in &self.rows {
            let mut entries = Vec::with_capacity(names.len());
            let mut blanks = Vec::new();
            for (column, name) in &names {
                match row.cell(*column) {
                    // Empty cells are null, so that templates find every column in every row.
                    "" => blanks.push((key(name), Node::default())),
                    cell => {
                        let value = value(cell, has_decimal_commas);
                        entries.push((key(name), Node::new(value, row.range.clone())));
                    }
                }
            }
            entries.append(&mut blanks);
            records.push(Node::new(Kind::Map(entries), row.range.clone()));
        }
        let is_unnamed = |(column, _): (usize, &str)| self.header.cell(column).is_empty();
        if let Some(row) = self.rows.iter().find(|row| row.filled().any(is_unnamed)) {
            let span = Span::new(self.source, row.range.clone());
            remarks.leave_out("the cells of a column that the header gives no name", span);
        }
        Node::new(Kind::List(records), self.header.range.clone())
    }

    /// Each column that has a name, with one of its own.
    fn names(&self, remarks: &mut Remarks) -> Vec<(usize, String)> {
        let mut taken: FxHashSet<String> = self
            .header
            .cells
            .iter()
            .map(|name| name.trim().to_owned())
            .collect();
        let mut seen = FxHashSet::default();
        let mut names = Vec::new();
        for (column, written) in self.header.filled() {
            let mut name = written.to_owned();
            if !seen.insert(written) {
                let span = Span::new(self.source, self.header.range.clone());
                remarks.repeated.push((name.clone(), span));
                while !taken.insert(name.clone()) {
                    name = format!("{name}_{}", column + 1);
                }
            }
            names.push((column, name));
        }
        names
    }

    /// The error for a row with a value beyond the header's last column.
    pub fn too_wide(&self, row: &Row) -> Diagnostic {
        let message = format!(
            "column {} of this row has a value, but the header at {} gives it no name",
            row.width(),
            Span::new(self.source, self.header.range.clone())
        );
        let hint = format!(
            "name every column, and quote cells that contain the separator; if another row names \
             the columns, give its number in toolpress.yaml, like `{}`",
            setting(&self.source.name, "header: 2")
        );
        Diagnostic::error(message)
            .at(Span::new(self.source, row.range.clone()))
            .hint(hint)
    }
}

/// For a column that gets its name from us.
fn free_name(header: &Row, wanted: &'static str) -> &'static str {
    let is_taken = header
        .filled()
        .any(|(_, name)| name.eq_ignore_ascii_case(wanted));
    if is_taken { "heading" } else { wanted }
}

/// A heading holds up to the next one. A row of one cell at the start is the table's title.
fn headings(above: &Row, header: &Row) -> Vec<(String, String)> {
    if above.width() < 2 {
        return Vec::new();
    }
    let mut current = "";
    let mut all = Vec::new();
    for column in 0..header.width() {
        if !above.cell(column).is_empty() {
            current = above.cell(column);
        }
        all.push((header.cell(column).to_owned(), current.to_owned()));
    }
    all
}

/// The line of toolpress.yaml that gives a file a key and its value.
pub fn setting(file: &str, entry: &str) -> String {
    format!("files: {{ {}: {{ {entry} }} }}", super::yaml_text(file))
}

fn value(cell: &str, has_decimal_commas: bool) -> Kind {
    // Exports write `="007"`, so that a spreadsheet keeps the zeros.
    let unwrapped = cell
        .strip_prefix("=\"")
        .and_then(|rest| rest.strip_suffix('"'));
    let cell = unwrapped
        .filter(|inner| !inner.contains('"'))
        .unwrap_or(cell);
    // With three digits, the comma may mark thousands.
    if has_decimal_commas
        && let Some((whole, fraction)) = cell.split_once(',')
        && (fraction.len() != 3 || whole == "0")
        && let Kind::Number(number, _) = Kind::from_typed(&format!("{whole}.{fraction}"))
    {
        return Kind::Number(number, cell.into());
    }
    if has_decimal_commas && has_thousands_points(cell) {
        return Kind::Text(cell.into());
    }
    let truths = ["true", "True", "TRUE", "false", "False", "FALSE"];
    match truths.into_iter().find(|word| *word == cell) {
        Some(word) => Kind::Bool(word.eq_ignore_ascii_case("true"), word),
        None => Kind::from_typed(cell),
    }
}

/// The warning for a row whose cells may be in the wrong columns.
pub fn uneven(source: &Arc<Source>, row: &Row, message: &str) -> Diagnostic {
    Diagnostic::warning(Lint::UnevenRow, message).at(Span::new(source, row.range.clone()))
}
