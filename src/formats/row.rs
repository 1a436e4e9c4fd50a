//! A row of a spreadsheet, as text.

use std::ops::Range;

use csv::StringRecord;

/// One that isn't empty.
pub struct Row {
    pub cells: StringRecord,
    pub range: Range<usize>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default().trim()
    }

    /// Each cell that isn't empty, with its column.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        let cells = self.cells.iter().map(str::trim).enumerate();
        cells.filter(|(_, cell)| !cell.is_empty())
    }

    /// The number of columns up to the last that isn't empty.
    pub fn width(&self) -> usize {
        self.filled().last().map_or(0, |(column, _)| column + 1)
    }
}
