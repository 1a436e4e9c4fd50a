//! Excel's format.

use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};
use quick_xml::events::BytesStart;

use super::cells::Cells;
use super::layout::{Layout, Step, attribute, number};
use super::{Content, Position, Workbook, grid};
use crate::base::diagnostic::Result;
use crate::base::limits;
use crate::base::source::Span;

type Book<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn read(workbook: &Workbook) -> Result<Content> {
    let mut book =
        Book::new(Cursor::new(workbook.bytes)).map_err(|error| workbook.unreadable(error))?;
    let sheets = book.sheets_metadata().to_vec();
    let sheet = workbook.choose(&sheets)?;
    let (cells, layout) = rayon::join(
        || read_cells(workbook, &mut book, &sheet),
        || read_layout(workbook, &sheet),
    );
    Ok(Content {
        sheets,
        cells: cells?,
        layout: layout?,
    })
}

fn read_cells(workbook: &Workbook, book: &mut Book, sheet: &str) -> Result<Cells> {
    let failed = |error| workbook.unreadable(error);
    let mut reader = book.worksheet_cells_reader(sheet).map_err(failed)?;
    let mut cells = Cells::default();
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(failed)? {
        let format = reader
            .styles()
            .get(style)
            .and_then(|style| style.number_format.as_ref());
        let format = format.map_or("", |format| &format.format_code);
        cells.add(
            cell.get_position(),
            &Data::from(cell.get_value().clone()),
            format,
        );
        // Many cells may share one long text.
        if cells.bytes > limits::FILE_BYTES {
            return Err(workbook.too_large(limits::FILE_BYTES));
        }
        if cells.texts.len() > limits::TABLE_CELLS {
            return Err(grid::too_many_cells(Span::file(workbook.name)));
        }
    }
    Ok(cells)
}

/// The path of a sheet's XML in the archive.
fn part_of(workbook: &Workbook, sheet: &str) -> Result<String> {
    let look_up = |part, key, wanted: &str, value| -> Result<String> {
        let mut found = None;
        workbook.walk(part, |step| {
            if let Step::Open("sheet" | "Relationship", tag) = step
                && attribute(tag, key).as_deref() == Some(wanted)
            {
                found = found.take().or(attribute(tag, value));
            }
        })?;
        found.ok_or_else(|| workbook.unreadable(format_args!("it lacks the sheet `{sheet}`")))
    };
    let id = look_up("xl/workbook.xml", "name", sheet, "id")?;
    let target = look_up("xl/_rels/workbook.xml.rels", "Id", &id, "Target")?;
    Ok(format!(
        "xl/{}",
        target.trim_start_matches('/').trim_start_matches("xl/")
    ))
}

fn is_set(tag: &BytesStart, name: &str) -> bool {
    matches!(attribute(tag, name).as_deref(), Some("1" | "true"))
}

/// Dragging a row or a column shut hides it too.
fn is_hidden(tag: &BytesStart, size: &str) -> bool {
    is_set(tag, "hidden") || attribute(tag, size).and_then(|size| size.parse().ok()) == Some(0.0)
}

/// Of a name like `B7`.
fn position(name: &str) -> Option<Position> {
    let (letters, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let add = |column: u32, letter: char| {
        column
            .checked_mul(26)?
            .checked_add(letter.to_digit(36)? - 9)
    };
    let column = letters.chars().try_fold(0, add)?;
    Some((
        digits.parse::<u32>().ok()?.checked_sub(1)?,
        column.checked_sub(1)?,
    ))
}

fn read_layout(workbook: &Workbook, sheet: &str) -> Result<Layout> {
    let mut layout = Layout::default();
    // Rows count from 1 here.
    let mut row = 0u32;
    let (mut awaits_value, mut is_in_value, mut may_be_empty) = (false, false, false);
    workbook.walk(&part_of(workbook, sheet)?, |step| match step {
        Step::Open("row", tag) => {
            row = number(tag, "r").unwrap_or(row.saturating_add(1)).max(1);
            if is_hidden(tag, "ht") {
                layout.hidden_rows.push(row - 1..=row - 1);
            }
        }
        Step::Open("col", tag) if is_hidden(tag, "width") => {
            let edge = |name| number(tag, name).map(|column| column.saturating_sub(1));
            layout.hidden_columns.extend(
                edge("min")
                    .zip(edge("max"))
                    .map(|(first, last)| first..=last),
            );
        }
        Step::Open("mergeCell", tag) => {
            let block = attribute(tag, "ref").unwrap_or_default();
            let (first, last) = block.split_once(':').unwrap_or_default();
            layout
                .merged
                .extend(position(first).zip(position(last).map(|(row, _)| row)));
        }
        // A formula's text may be empty. Its type is then `str` or `inlineStr`.
        Step::Open("c", tag) => {
            may_be_empty = attribute(tag, "t").is_some_and(|kind| kind.ends_with("tr"))
        }
        Step::Open("f", _) => awaits_value = !may_be_empty,
        Step::Open(name, _) => is_in_value = name == "v",
        Step::Text(_) if is_in_value => awaits_value = false,
        Step::Close("v") => is_in_value = false,
        Step::Close("c") if std::mem::take(&mut awaits_value) => {
            layout
                .uncalculated
                .get_or_insert((row.saturating_sub(1), 0));
        }
        _ => {}
    })?;
    Ok(layout.sorted())
}
