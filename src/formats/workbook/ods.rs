//! LibreOffice's format.

use std::io::Cursor;

use calamine::{Ods, Reader};
use quick_xml::events::BytesStart;
use rustc_hash::FxHashMap;

use super::cells::{BOOLEAN, Cells};
use super::layout::{Layout, Step, attribute, number};
use super::{Content, Position, Workbook, grid};
use crate::base::diagnostic::Result;
use crate::base::limits;
use crate::base::source::Span;
use crate::formats::amount::Amount;

/// What a sheet's XML shows beyond calamine's values.
#[derive(Default)]
struct SheetScan {
    name: String,
    layout: Layout,
    /// Where the cells that need one start, and their number format in Excel's notation.
    formats: FxHashMap<Position, String>,
    next_row: u32,
    next_column: u32,
    /// How often the open row and the open cell are repeated.
    repeats: (u32, u32),
    /// The open cell's place and type, if it has a value.
    cell: Option<(Position, String)>,
    /// The rows and columns up to the last cell with a value.
    extent: (u64, u64),
    /// Of all its text, with the repeats.
    bytes: u64,
}

pub fn read(workbook: &Workbook) -> Result<Content> {
    let mut scans: Vec<SheetScan> = Vec::new();
    workbook.walk("content.xml", |step| match (&step, scans.last_mut()) {
        (Step::Open("table", tag), _) => scans.push(SheetScan {
            name: attribute(tag, "name").unwrap_or_default(),
            ..SheetScan::default()
        }),
        (_, Some(scan)) => scan.take(step),
        _ => {}
    })?;
    // calamine expands every sheet at once, and a few bytes can repeat a cell a billion times.
    let area = |scan: &SheetScan| scan.extent.0.saturating_mul(scan.extent.1);
    if scans.iter().map(area).fold(0, u64::saturating_add) > limits::TABLE_CELLS as u64 {
        return Err(grid::too_many_cells(Span::file(workbook.name)));
    }
    if scans
        .iter()
        .map(|scan| scan.bytes)
        .fold(0, u64::saturating_add)
        > limits::FILE_BYTES
    {
        return Err(workbook.too_large(limits::FILE_BYTES));
    }

    let failed = |error| workbook.unreadable(error);
    let mut book = Ods::new(Cursor::new(workbook.bytes)).map_err(failed)?;
    let sheets = book.sheets_metadata().to_vec();
    let sheet = workbook.choose(&sheets)?;
    let scan = scans.into_iter().rfind(|scan| scan.name == sheet);
    let scan =
        scan.ok_or_else(|| workbook.unreadable(format_args!("it lacks the sheet `{sheet}`")))?;
    let range = book.worksheet_range(&sheet).map_err(failed)?;
    let (top, left) = range.start().unwrap_or_default();
    let mut cells = Cells::default();
    for (row, column, cell) in range.used_cells() {
        let position = (top + row as u32, left + column as u32);
        cells.add(
            position,
            cell,
            scan.formats.get(&position).map_or("", String::as_str),
        );
    }
    Ok(Content {
        sheets,
        cells,
        layout: scan.layout,
    })
}

impl SheetScan {
    fn take(&mut self, step: Step) {
        let repeats = |tag, name| number(tag, name).unwrap_or(1).max(1);
        let is_hidden = |tag| attribute(tag, "visibility").is_some_and(|state| state != "visible");
        let span = |first: u32, count: u32| first..=first.saturating_add(count - 1);
        match step {
            Step::Open("table-column", tag) => {
                let count = repeats(tag, "number-columns-repeated");
                if is_hidden(tag) {
                    self.layout
                        .hidden_columns
                        .push(span(self.next_column, count));
                }
                self.next_column = self.next_column.saturating_add(count);
            }
            Step::Open("table-row", tag) => {
                self.repeats.0 = repeats(tag, "number-rows-repeated");
                self.next_column = 0;
                if is_hidden(tag) {
                    self.layout
                        .hidden_rows
                        .push(span(self.next_row, self.repeats.0));
                }
            }
            Step::Close("table-row") => {
                self.next_row = self.next_row.saturating_add(self.repeats.0)
            }
            Step::Open("table-cell" | "covered-table-cell", tag) => {
                self.repeats.1 = repeats(tag, "number-columns-repeated");
                self.open_cell(tag);
                self.next_column = self.next_column.saturating_add(self.repeats.1);
            }
            Step::Close("table-cell" | "covered-table-cell") => self.cell = None,
            Step::Open("s", tag) => self.count_bytes(repeats(tag, "c") as usize),
            Step::Text(text) => {
                self.count_bytes(text.len());
                self.note_format(text);
            }
            _ => {}
        }
    }

    fn open_cell(&mut self, tag: &BytesStart) {
        let position = (self.next_row, self.next_column);
        if let Some(rows @ 2..) = number(tag, "number-rows-spanned") {
            self.layout
                .merged
                .push((position, self.next_row.saturating_add(rows - 1)));
        }
        let written = tag.attributes_raw();
        if written.contains("value") || written.contains("formula") {
            self.cell = Some((position, attribute(tag, "value-type").unwrap_or_default()));
            let end = |first: u32, count: u32| u64::from(first) + u64::from(count);
            self.extent.0 = end(self.next_row, self.repeats.0);
            self.extent.1 = self.extent.1.max(end(self.next_column, self.repeats.1));
            self.count_bytes(
                attribute(tag, "formula")
                    .or(attribute(tag, "string-value"))
                    .map_or(0, |text| text.len()),
            );
        }
    }

    fn copies(&self) -> u64 {
        u64::from(self.repeats.0) * u64::from(self.repeats.1)
    }

    fn count_bytes(&mut self, length: usize) {
        if self.cell.is_some() {
            self.bytes = self
                .bytes
                .saturating_add(self.copies().saturating_mul(length as u64));
        }
    }

    /// The text that a cell shows tells its format.
    fn note_format(&mut self, shown: &str) {
        let Some(((row, column), kind)) = &self.cell else {
            return;
        };
        let format = match kind.as_str() {
            "float" if ["TRUE", "FALSE"].contains(&shown) => BOOLEAN.into(),
            "percentage" => "0%".into(),
            "time" if shown.matches(':').count() > 1 => "h:mm:ss".into(),
            "float"
                if shown.starts_with('0') && shown.bytes().all(|byte| byte.is_ascii_digit()) =>
            {
                "0".repeat(shown.len())
            }
            "float" | "currency" => match Amount::read_either(shown) {
                Some(amount) if !amount.unit.is_empty() => format!("0\"{}\"", amount.unit),
                _ => return,
            },
            _ => return,
        };
        if self.copies().saturating_add(self.formats.len() as u64) > limits::TABLE_CELLS as u64 {
            return;
        }
        for row in *row..row.saturating_add(self.repeats.0) {
            for column in *column..column.saturating_add(self.repeats.1) {
                self.formats.insert((row, column), String::clone(&format));
            }
        }
    }
}
