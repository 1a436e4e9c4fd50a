//! Workbooks, in .xlsx and .ods. A sheet becomes rows of text, which are then read as CSV's are.

mod cells;
mod layout;
mod ods;
mod xlsx;

use std::collections::BTreeSet;
use std::io::{Cursor, Read};
use std::sync::Arc;

use calamine::{Sheet, SheetType, SheetVisible};
use csv::StringRecord;
use zip::ZipArchive;

use self::cells::Cells;
use self::layout::Layout;
use super::grid::{self, FileKeys, Grid, Remarks};
use super::row::Row;
use super::{Kind, Node, yaml_text};
use crate::base::diagnostic::{Diagnostic, Result, counted, suggest};
use crate::base::limits;
use crate::base::source::{Source, Span};
use crate::base::text::line_start;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;
/// A row and a column, from 0.
type Position = (u32, u32);

/// What a format's reader gives.
struct Content {
    sheets: Vec<Sheet>,
    /// Of the chosen sheet.
    cells: Cells,
    layout: Layout,
}

/// The file that is being read.
struct Workbook<'a> {
    name: &'a str,
    bytes: &'a [u8],
    keys: &'a FileKeys,
}

/// Also gives the text that the nodes point into, which has a line for each row of the sheet.
pub fn parse(
    name: &str,
    bytes: &[u8],
    keys: &FileKeys,
    remarks: &mut Remarks,
) -> Result<(Arc<Source>, Node)> {
    let workbook = Workbook { name, bytes, keys };
    workbook.check_expansion()?;
    let is_ods = workbook.archive()?.by_name("content.xml").is_ok();
    let Content {
        sheets,
        cells,
        layout,
    } = if is_ods {
        ods::read(&workbook)?
    } else {
        xlsx::read(&workbook)?
    };

    let (mut cells, units) = cells.finish();
    // It gets a cell, so that its row has a line.
    cells.extend(layout.uncalculated.map(|position| (position, "=".into())));
    cells.sort_by_key(|(position, _)| *position);
    workbook.fill_merged(&mut cells, &layout)?;
    let hidden: Vec<Position> = cells
        .extract_if(.., |(position, _)| layout.hides(*position))
        .map(|(position, _)| position)
        .collect();
    let (source, rows) = workbook.rows(&cells)?;
    let at_row = |row: u32| {
        let start = line_start(&source.text, row as usize + 1);
        Span::new(&source, start..start)
    };
    if let Some((row, _)) = layout.uncalculated {
        let error = Diagnostic::error("a formula in this row has no value yet").at(at_row(row));
        return Err(error.hint("open the workbook in a spreadsheet program, and save it"));
    }
    let hidden_sheets = sheets
        .iter()
        .filter(|sheet| sheet.visible != SheetVisible::Visible)
        .count();
    if hidden_sheets > 0 {
        remarks.leave_out(counted(hidden_sheets, "hidden sheet"), at_row(0));
    }
    for (what, row) in layout.describe_hidden(&hidden) {
        remarks.leave_out(what, at_row(row));
    }
    let records = match Grid::new(&source, rows, keys, remarks)? {
        Some(grid) => {
            grid.note_units(&units, remarks);
            grid.with_sections().records(false, remarks)
        }
        None => Node::new(Kind::List(Vec::new()), 0..0),
    };
    let others = Vec::from_iter(shown(&sheets).skip(1).map(|sheet| sheet.name.as_str()));
    if keys.sheet.is_none()
        && let Some(next) = others.first()
    {
        let line = grid::setting(name, &format!("sheet: {}", yaml_text(next)));
        let what = format!(
            "{}; to read one, add `{line}` to toolpress.yaml",
            counted(others.len(), "further sheet")
        );
        remarks.leave_out(what, at_row(0));
    }
    Ok((source, records))
}

fn shown(sheets: &[Sheet]) -> impl Iterator<Item = &Sheet> {
    sheets
        .iter()
        .filter(|sheet| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet)
}

impl<'a> Workbook<'a> {
    fn error(&self, problem: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error(format!("{} {problem}", self.name)).at(Span::file(self.name))
    }

    fn unreadable(&self, cause: impl std::fmt::Display) -> Diagnostic {
        self.error(format_args!("can't be read as a workbook: {cause}"))
            .hint("save it again as .xlsx or .ods, without a password")
    }

    fn too_large(&self, limit: u64) -> Diagnostic {
        self.error(format_args!(
            "expands past the limit of {} MiB",
            limit >> 20
        ))
        .hint("copy the table that you want to publish into a workbook of its own")
    }

    fn archive(&self) -> Result<Archive<'a>> {
        ZipArchive::new(Cursor::new(self.bytes)).map_err(|error| self.unreadable(error))
    }

    /// An archive may understate its sizes, so the parts are measured.
    fn check_expansion(&self) -> Result<()> {
        let mut archive = self.archive()?;
        let mut room = limits::WORKBOOK_BYTES;
        for index in 0..archive.len() {
            let part = archive
                .by_index(index)
                .map_err(|error| self.unreadable(error))?;
            let size = match part.size() {
                stated if stated > room => stated,
                _ => std::io::copy(&mut part.take(room + 1), &mut std::io::sink())
                    .map_err(|error| self.unreadable(error))?,
            };
            room = room
                .checked_sub(size)
                .ok_or_else(|| self.too_large(limits::WORKBOOK_BYTES))?;
        }
        Ok(())
    }

    /// The name of the sheet to read.
    fn choose(&self, sheets: &[Sheet]) -> Result<String> {
        let wanted = self.keys.sheet.as_deref();
        let is_wanted = |sheet: &&Sheet| wanted.is_none_or(|name| name.trim() == sheet.name.trim());
        if let Some(sheet) = shown(sheets).find(is_wanted) {
            return Ok(sheet.name.clone());
        }
        let name = wanted.unwrap_or_default();
        let hint = if sheets.iter().any(|sheet| is_wanted(&sheet)) {
            "a hidden sheet is held back: show it, and save the workbook".into()
        } else {
            suggest(name, shown(sheets).map(|sheet| sheet.name.as_str()))
        };
        Err(self
            .error(format_args!("shows no sheet `{name}`"))
            .hint(hint))
    }

    /// A cell that is merged with those below it, like a menu's category, holds for each of their rows.
    fn fill_merged(&self, cells: &mut Vec<(Position, String)>, layout: &Layout) -> Result<()> {
        let mut rows = Vec::from_iter(cells.iter().map(|((row, _), _)| *row));
        rows.dedup();
        let find = |position| cells.binary_search_by_key(&position, |(position, _)| *position);
        let mut copies = Vec::new();
        let mut bytes = 0;
        for &((top, column), bottom) in &layout.merged {
            let Ok(first) = find((top, column)) else {
                continue;
            };
            let text = &cells[first].1;
            let below = &rows[rows.partition_point(|row| *row <= top)..];
            for row in below.iter().take_while(|row| **row <= bottom) {
                bytes += text.len() as u64 + 16;
                if bytes > limits::FILE_BYTES {
                    return Err(self.too_large(limits::FILE_BYTES));
                }
                copies.push(((*row, column), text.clone()));
            }
        }
        // A covered cell may keep a value that nobody sees, so the copies come first.
        copies.append(cells);
        copies.sort_by_key(|(position, _)| *position);
        copies.dedup_by_key(|(position, _)| *position);
        *cells = copies;
        Ok(())
    }

    /// Columns without any cell are left out.
    fn rows(&self, cells: &[(Position, String)]) -> Result<(Arc<Source>, Vec<Row>)> {
        let used = BTreeSet::from_iter(cells.iter().map(|((_, column), _)| *column));
        let by_row = || cells.chunk_by(|((a, _), _), ((b, _), _)| a == b);
        let is_past_sheet = cells
            .last()
            .is_some_and(|((row, _), _)| *row as usize > limits::TABLE_CELLS);
        if by_row().count().saturating_mul(used.len()) > limits::TABLE_CELLS || is_past_sheet {
            return Err(grid::too_many_cells(Span::file(self.name)));
        }
        let mut text = String::new();
        let mut line = 0;
        let mut rows = Vec::new();
        for row in by_row() {
            let ((number, _), _) = row[0];
            text.extend(std::iter::repeat_n('\n', (number - line) as usize));
            line = number;
            let mut rest = row.iter().peekable();
            let cell_at = |column: &u32| {
                rest.next_if(|((_, own), _)| own == column)
                    .map_or("", |(_, text)| text)
            };
            let cells = StringRecord::from_iter(used.iter().map(cell_at));
            let start = text.len();
            text += &Vec::from_iter(&cells)
                .join(" │ ")
                .replace(['\n', '\r'], "⏎");
            rows.push(Row {
                cells,
                range: start..text.len(),
            });
        }
        Ok((Source::new(self.name, text), rows))
    }
}
