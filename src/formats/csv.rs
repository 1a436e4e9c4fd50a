//! CSV as spreadsheets save it: a list of records, named by the first row.

use std::borrow::Cow;
use std::sync::Arc;

use csv::StringRecord;

use super::numerals::has_thousands_points;
use super::{Kind, Node, quotes};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::limits;
use crate::base::lint::Lint;
use crate::base::source::{Source, Span};

struct CsvRow {
    cells: StringRecord,
    range: std::ops::Range<usize>,
}

const HEADER_HINT: &str = "the first row must name every column: delete any title above it, and \
                           quote cells that contain the separator";

struct CsvFile<'a> {
    source: &'a Arc<Source>,
    /// As the parser needs it, with every byte offset kept.
    text: Cow<'a, str>,
    /// After any `sep=` line.
    start: usize,
    separator: u8,
}

pub fn parse(source: &Arc<Source>, warnings: &mut Vec<Diagnostic>) -> Result<Node> {
    let file = CsvFile::new(source);
    let mut rows = file.rows().peekable();
    let Some(header) = rows.next() else {
        return Ok(Node::new(Kind::List(Vec::new()), 0..0));
    };
    let names: Vec<&str> = header.cells.iter().map(str::trim).collect();
    let has_columns = |row: &CsvRow| row.cells[0].contains([';', '\t']);
    if names.len() == 1 && rows.peek().is_some_and(has_columns) {
        let message = "the first row has one column, and the next has several";
        return Err(file.error(&header, message).hint(HEADER_HINT));
    }
    file.check_size(&header, &names)?;

    let columns = names
        .iter()
        .rposition(|name| !name.is_empty())
        .map_or(0, |last| last + 1);
    let mut records = Vec::new();
    for row in rows {
        file.check_row(&row, &names)?;
        let joined = file.joined_rows(&row, &header, columns)?;
        warnings.extend(joined.or_else(|| file.short_row(&row, columns)));
        records.push(file.record(&row, &header, &names)?);
    }
    Ok(Node::new(Kind::List(records), header.range))
}

impl<'a> CsvFile<'a> {
    /// Excel's `sep=;` line names the separator. Otherwise it is the one that gives the header the
    /// most columns.
    fn new(source: &'a Arc<Source>) -> Self {
        let with = |start, separator| Self {
            source,
            text: quotes::without_space_before(&source.text, separator),
            start,
            separator,
        };
        if let [b's', b'e', b'p', b'=', separator, b'\n', ..] = source.text.as_bytes() {
            return with("sep=;\n".len(), *separator);
        }
        let columns = |file: &Self| file.rows().next().map_or(0, |row| row.cells.len());
        // Of equals, the last wins.
        let candidates = [b'|', b'\t', b';', b','].map(|separator| with(0, separator));
        candidates
            .into_iter()
            .max_by_key(columns)
            .unwrap_or_else(|| with(0, b','))
    }

    /// The rows that aren't empty.
    fn rows(&self) -> impl Iterator<Item = CsvRow> {
        let text = &self.text;
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(self.separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(&text.as_bytes()[self.start..]);
        let offset = |position: &csv::Position| {
            text.floor_char_boundary(self.start + position.byte() as usize)
        };
        let all = std::iter::from_fn(move || {
            let start = offset(reader.position());
            let mut cells = StringRecord::new();
            // Valid UTF-8 in memory, with rows of any length, leaves the reader no way to fail.
            if !reader.read_record(&mut cells).unwrap_or(false) {
                return None;
            }
            let end = offset(reader.position());
            let length = text[start..end].trim_start_matches('\n').len();
            Some(CsvRow {
                cells,
                range: end - length..end,
            })
        });
        all.filter(|row| row.cells.iter().any(|cell| !cell.trim().is_empty()))
    }

    fn error(&self, row: &CsvRow, message: &str) -> Diagnostic {
        Diagnostic::error(message).at(Span::new(self.source, row.range.clone()))
    }

    fn check_size(&self, header: &CsvRow, names: &[&str]) -> Result<()> {
        let columns = names.iter().filter(|name| !name.is_empty()).count();
        let most_rows = limits::CSV_CELLS / columns.max(1);
        // Counting the lines spares most files a second parse.
        let has_many_lines = self.source.text.lines().nth(most_rows).is_some();
        if has_many_lines && self.rows().nth(most_rows + 1).is_some() {
            let millions = limits::CSV_CELLS / 1_000_000;
            let message = format!("the table has more cells than the limit of {millions} million");
            let hint = "split it into several files, or delete the columns that nothing uses";
            return Err(self.error(header, &message).hint(hint));
        }
        Ok(())
    }

    fn check_row(&self, row: &CsvRow, names: &[&str]) -> Result<()> {
        let typed = &self.source.text[row.range.clone()];
        if typed.trim_end().contains('\n') && typed.matches('"').count() % 2 == 1 {
            let error = self.error(row, "a quote opens in this row and never closes");
            return Err(error.hint("close it, and write a quote inside a cell as \"\""));
        }
        if row.cells.iter().map(str::trim).eq(names.iter().copied()) {
            let error = self.error(row, "this row repeats the header");
            return Err(error.hint("delete it"));
        }
        Ok(())
    }

    fn warning(&self, row: &CsvRow, message: &str) -> Diagnostic {
        Diagnostic::warning(Lint::UnevenRow, message).at(Span::new(self.source, row.range.clone()))
    }

    /// Rows that a stray quote has made into one, which puts their cells into another's column.
    fn joined_rows(
        &self,
        row: &CsvRow,
        header: &CsvRow,
        columns: usize,
    ) -> Result<Option<Diagnostic>> {
        const HINT: &str = "write a quote inside a cell as \"\", with the whole cell in quotes";
        let Some(cell) = row.cells.iter().find(|cell| cell.contains('\n')) else {
            return Ok(None);
        };
        let typed = self.text[row.range.clone()].trim_end_matches('\n');
        let separator = char::from(self.separator);
        // Prose has a space after its commas, so those count only if the header has one too.
        let is_spaced = header.cells.iter().any(|name| name.starts_with(' '));
        let is_whole_row = |line: &str| {
            let later_cells = line.split(separator).skip(1);
            1 + later_cells
                .filter(|cell| is_spaced || !cell.starts_with(' '))
                .count()
                >= columns
        };
        let ends = [typed.lines().next(), typed.lines().next_back()];
        let has_whole_rows = columns > 1 && ends.into_iter().flatten().all(is_whole_row);
        let is_closed = typed.contains(&format!(
            "\"{}",
            cell.trim_end_matches(' ').replace('"', "\"\"")
        ));
        let has_lone_quotes = cell.starts_with(separator) && cell.ends_with(separator);
        if !is_closed || (has_whole_rows && has_lone_quotes) {
            return Err(self
                .error(row, "a stray quote joins this row with the next")
                .hint(HINT));
        }
        Ok(has_whole_rows.then(|| {
            let warning = self.warning(row, "a quote joins lines that look like whole rows");
            warning.hint(format!("if they are rows, {HINT}"))
        }))
    }

    fn short_row(&self, row: &CsvRow, columns: usize) -> Option<Diagnostic> {
        let cells = row.cells.len();
        (cells < columns).then(|| {
            self.warning(
                row,
                &format!("this row has {cells} of the header's {columns} cells"),
            )
            .hint("add a separator for each empty cell, so that no value is in the wrong column")
        })
    }

    fn record(&self, row: &CsvRow, header: &CsvRow, names: &[&str]) -> Result<Node> {
        let key = |name: &str| Node::new(Kind::Text(name.into()), header.range.clone());
        let mut entries = Vec::with_capacity(names.len());
        let mut blanks = Vec::new();
        for index in 0..names.len().max(row.cells.len()) {
            let name = names.get(index).copied().unwrap_or_default();
            let cell = row.cells.get(index).unwrap_or_default().trim();
            match (name, cell) {
                ("", "") => {}
                ("", _) => {
                    let message = format!(
                        "column {} of this row has a value, but the header at {} gives it no name",
                        index + 1,
                        Span::new(self.source, header.range.clone())
                    );
                    return Err(self.error(row, &message).hint(HEADER_HINT));
                }
                // Empty cells are null, so that templates find every column in every row.
                (_, "") => blanks.push((key(name), Node::default())),
                _ => {
                    let value = Node::new(value(cell, self.separator), row.range.clone());
                    entries.push((key(name), value));
                }
            }
        }
        entries.append(&mut blanks);
        Ok(Node::new(Kind::Map(entries), row.range.clone()))
    }
}

fn value(cell: &str, separator: u8) -> Kind {
    // Spreadsheets that separate with semicolons write `12,5`. With three digits, the comma may
    // mark thousands.
    if separator == b';'
        && let Some((whole, fraction)) = cell.split_once(',')
        && (fraction.len() != 3 || whole == "0")
        && let Kind::Number(number, _) = Kind::from_typed(&format!("{whole}.{fraction}"))
    {
        return Kind::Number(number, cell.into());
    }
    if separator == b';' && has_thousands_points(cell) {
        return Kind::Text(cell.into());
    }
    let truths = ["true", "True", "TRUE", "false", "False", "FALSE"];
    match truths.into_iter().find(|word| *word == cell) {
        Some(word) => Kind::Bool(word.eq_ignore_ascii_case("true"), word),
        None => Kind::from_typed(cell),
    }
}
