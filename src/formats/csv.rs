//! CSV as spreadsheets save it.

use std::borrow::Cow;
use std::sync::Arc;

use csv::StringRecord;

use super::grid::{self, FileKeys, Grid, Remarks};
use super::row::Row;
use super::{Kind, Node, quotes};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::limits;
use crate::base::source::{Source, Span};

/// How many rows show the separator.
const SAMPLE: usize = 20;

struct CsvFile<'a> {
    source: &'a Arc<Source>,
    /// As the parser needs it, with every byte offset kept.
    text: Cow<'a, str>,
    /// After any `sep=` line.
    start: usize,
    separator: u8,
}

pub fn parse(source: &Arc<Source>, keys: &FileKeys, remarks: &mut Remarks) -> Result<Node> {
    let file = CsvFile::new(source);
    let Some(grid) = Grid::new(source, file.checked_rows()?, keys, remarks)? else {
        return Ok(Node::new(Kind::List(Vec::new()), 0..0));
    };
    let columns = grid.header.width();
    for row in &grid.rows {
        if row.cells.len() > columns && row.width() > columns {
            return Err(grid.too_wide(row));
        }
        let joined = file.joined_rows(row, &grid.header, columns)?;
        remarks
            .warnings
            .extend(joined.or_else(|| file.short_row(row, columns)));
    }
    // Spreadsheets separate with semicolons where they write `12,5`.
    Ok(grid.records(file.separator == b';', remarks))
}

impl<'a> CsvFile<'a> {
    /// Excel's `sep=;` line names the separator. Otherwise it is the one that gives the first rows
    /// the most columns.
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
        // Of equals, the last wins.
        let candidates = [b'|', b'\t', b';', b','].map(|separator| with(0, separator));
        candidates
            .into_iter()
            .max_by_key(Self::fit)
            .unwrap_or_else(|| with(0, b','))
    }

    /// How well its separator fits: by the columns of the first two rows if they agree, and else,
    /// as below a title, by how many rows have as many as the next.
    fn fit(&self) -> (usize, usize, usize) {
        let widths = Vec::from_iter(self.rows().take(SAMPLE).map(|row| row.cells.len()));
        let agrees = |pair: &&[usize]| pair[0] == pair[1] && pair[0] > 1;
        let at_start = widths
            .windows(2)
            .next()
            .filter(agrees)
            .map_or(0, |pair| pair[0]);
        let first = widths.first().copied().unwrap_or(0);
        (at_start, widths.windows(2).filter(agrees).count(), first)
    }

    /// The rows that aren't empty.
    fn rows(&self) -> impl Iterator<Item = Row> {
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
            Some(Row {
                cells,
                range: end - length..end,
            })
        });
        all.filter(|row| row.cells.iter().any(|cell| !cell.trim().is_empty()))
    }

    fn error(&self, row: &Row, message: &str) -> Diagnostic {
        Diagnostic::error(message).at(Span::new(self.source, row.range.clone()))
    }

    /// All rows, unless they are past the limit or a quote never closes.
    fn checked_rows(&self) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        let mut columns = 0;
        for row in self.rows() {
            if rows.len() < SAMPLE {
                columns = columns.max(row.filled().count());
            }
            if rows.len().saturating_sub(SAMPLE) * columns > limits::TABLE_CELLS {
                return Err(grid::too_many_cells(Span::new(self.source, 0..0)));
            }
            let typed = &self.source.text[row.range.clone()];
            if typed.trim_end().contains('\n') && typed.matches('"').count() % 2 == 1 {
                let error = self.error(&row, "a quote opens in this row and never closes");
                return Err(error.hint("close it, and write a quote inside a cell as \"\""));
            }
            rows.push(row);
        }
        Ok(rows)
    }

    /// Rows that a stray quote has made into one, which puts their cells into another's column.
    fn joined_rows(&self, row: &Row, header: &Row, columns: usize) -> Result<Option<Diagnostic>> {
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
            let warning = grid::uneven(
                self.source,
                row,
                "a quote joins lines that look like whole rows",
            );
            warning.hint(format!("if they are rows, {HINT}"))
        }))
    }

    fn short_row(&self, row: &Row, columns: usize) -> Option<Diagnostic> {
        let cells = row.cells.len();
        (cells < columns).then(|| {
            grid::uneven(
                self.source,
                row,
                &format!("this row has {cells} of the header's {columns} cells"),
            )
            .hint("add a separator for each empty cell, so that no value is in the wrong column")
        })
    }
}
