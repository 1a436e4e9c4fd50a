//! The rows of a spreadsheet that are no records: titles, units, totals and notes.

use super::amount::{Amount, is_known_unit, plain_form};
use super::row::Row;
use crate::base::source::Source;

/// How many rows show what a table's columns hold.
const SAMPLE: usize = 20;

const TOTALS: &str = "total|totals|grand total|sum|summe|gesamt|gesamtsumme|totale|totaal|\
                      suma|итого|合計|総計|計|合计|总计|합계";
const SUBTOTALS: &str = "subtotal|sub-total|sub total|zwischensumme|sous-total|小計|小计|소계";

/// A number, an amount or a date, as opposed to a name.
fn is_value(cell: &str) -> bool {
    let start = cell.trim_start_matches(|c: char| !c.is_alphanumeric());
    let letters = start.chars().filter(char::is_ascii_alphabetic).count();
    start.starts_with(char::is_numeric) && letters <= 3
}

/// Whether a column holds values, in most of the rows that fill it.
fn holds_values(rows: &[Row], column: usize) -> bool {
    let cells = rows.iter().take(SAMPLE).map(|row| row.cell(column));
    let (values, words): (Vec<&str>, Vec<&str>) = cells
        .filter(|cell| !cell.is_empty())
        .partition(|cell| is_value(cell));
    values.len() > 2 * words.len()
}

/// Words alone, or words and then years or days.
fn is_like_header(row: &Row) -> bool {
    let values = Vec::from_iter(row.filled().filter(|(_, cell)| is_value(cell)));
    let starts_with_year =
        |cell: &str| cell.len() >= 4 && (cell.starts_with("19") || cell.starts_with("20"));
    values.is_empty() || (values.len() > 1 && values.iter().all(|(_, cell)| starts_with_year(cell)))
}

/// The number of rows above the header.
pub fn titles(rows: &[Row]) -> usize {
    let is_header = |position: usize| {
        let (above, [row, below @ ..]) = rows.split_at(position) else {
            return false;
        };
        let count = row.filled().count();
        let names_values = row
            .filled()
            .any(|(column, cell)| !is_value(cell) && holds_values(below, column));
        let is_title = |title: &Row| {
            let filled = title.filled().count();
            // A title has at most half the cells of the header, or shows two of these signs.
            let signs = [filled < count, names_values, !is_like_header(title)];
            let is_narrow = filled * 2 <= count;
            !below.is_empty() && (is_narrow || signs.into_iter().filter(|sign| *sign).count() > 1)
        };
        is_like_header(row) && above.iter().all(is_title)
    };
    (1..rows.len().min(SAMPLE))
        .find(|position| is_header(*position))
        .unwrap_or(0)
}

/// Takes them out of `rows`, and says what each is.
pub fn take_non_records(
    header: &Row,
    rows: &mut Vec<Row>,
    source: &Source,
) -> Vec<(&'static str, Row)> {
    let mut taken = Vec::new();
    if has_units_first(rows) {
        taken.push(("a row of units", rows.remove(0)));
    }
    let notes = rows.split_off(start_of_notes(header, rows, source));
    taken.extend(notes.into_iter().map(|row| ("a note below the table", row)));

    let mut sums = Sums::default();
    let mut records = Vec::with_capacity(rows.len());
    let last = rows.len().saturating_sub(1);
    for (position, row) in rows.drain(..).enumerate() {
        if row.filled().eq(header.filled()) {
            // A long table repeats its header for each printed page.
            continue;
        }
        if sums.is_total(&row, &records, position == last) {
            taken.push(("a row of totals", row));
        } else {
            records.push(row);
        }
    }
    *rows = records;
    taken
}

/// Whether the first row only says what the values below it are measured in.
fn has_units_first(rows: &[Row]) -> bool {
    let Some((first, others)) = rows.split_first() else {
        return false;
    };
    let is_unit = |cell: &str| {
        let bare = cell.trim_matches(['(', ')', '[', ']']);
        Amount::read_either(&format!("1 {bare}")).is_some_and(|amount| is_known_unit(&amount.unit))
    };
    first.filled().any(|(_, cell)| is_unit(cell))
        && first
            .filled()
            .all(|(column, cell)| !is_value(cell) && holds_values(others, column))
}

/// Notes are the closing rows of one cell each, set off from a wide table by an empty row or by `*`.
fn start_of_notes(header: &Row, rows: &[Row], source: &Source) -> usize {
    let after_full = rows.iter().rposition(|row| row.filled().count() > 1);
    let Some(last_full) = after_full.filter(|_| header.filled().count() > 2) else {
        return rows.len();
    };
    let starts_notes = |position: &usize| {
        let is_marked = rows[*position]
            .filled()
            .any(|(_, cell)| cell.starts_with(['*', '※']));
        is_marked || follows_gap(rows, *position, source)
    };
    (last_full + 1..rows.len())
        .find(starts_notes)
        .unwrap_or(rows.len())
}

/// Whether an empty row stands above this one.
fn follows_gap(rows: &[Row], position: usize, source: &Source) -> bool {
    let Some(above) = position.checked_sub(1).map(|above| &rows[above]) else {
        return false;
    };
    let between = &source.text[above.range.start..rows[position].range.start];
    between.lines().count() > source.text[above.range.clone()].trim_end().lines().count()
}

/// The first row that seems to head another table: it is set off from those above, and has names
/// where values stand below it.
pub fn second_header<'a>(header: &Row, rows: &'a [Row], source: &Source) -> Option<&'a Row> {
    const PLACEHOLDERS: &str = "free|ask|n/a|na|tba|tbd|sold out|market price|frei|時価|無料|未定";
    let is_header = |position: &usize| {
        let (row, below) = (&rows[*position], &rows[position + 1..]);
        let has_title =
            || rows[position - 1].filled().count() == 1 && follows_gap(rows, position - 1, source);
        let is_new_name = |(column, cell): (usize, &str)| {
            cell.contains(char::is_alphabetic)
                && cell != header.cell(column)
                && !PLACEHOLDERS.split('|').any(|word| word == plain_form(cell))
                && holds_values(below, column)
        };
        row.filled().all(|(_, cell)| !is_value(cell))
            && row.filled().count() > 1
            && (has_title() || follows_gap(rows, *position, source))
            && row.filled().any(is_new_name)
    };
    (1..rows.len())
        .find(is_header)
        .map(|position| &rows[position])
}

/// Takes out the rows that only head a section, like `Starters`, and gives each other row's section.
/// `None` unless the table starts with one, and has more.
pub fn take_sections(header: &Row, rows: &mut Vec<Row>) -> Option<Vec<String>> {
    let (first_column, _) = header.filled().next()?;
    let is_heading = |row: &Row| {
        row.filled()
            .all(|(column, cell)| column == first_column && !is_value(cell))
    };
    let headings = rows.iter().filter(|row| is_heading(row)).count();
    let are_apart = !rows
        .windows(2)
        .any(|pair| is_heading(&pair[0]) && is_heading(&pair[1]));
    if !is_heading(rows.first()?) || is_heading(rows.last()?) || headings < 2 || !are_apart {
        return None;
    }
    let mut sections = Vec::new();
    let mut current = String::new();
    rows.retain(|row| {
        if is_heading(row) {
            current = row.cell(first_column).to_owned();
        } else {
            sections.push(current.clone());
        }
        !is_heading(row)
    });
    Some(sections)
}

/// Whether the first column lacks a name, and holds the name of each record.
pub fn has_unnamed_labels(header: &Row, rows: &[Row]) -> bool {
    let labels = rows.iter().map(|row| row.cell(0));
    header.cell(0).is_empty()
        && 2 * labels
            .filter(|cell| !cell.is_empty() && !is_value(cell))
            .count()
            > rows.len()
}

/// The sums of each column, kept up to date only when a row may be a total.
#[derive(Default)]
struct Sums {
    /// How many records they cover.
    counted: usize,
    all: Vec<f64>,
    /// `all`, as it was at the last row of totals.
    at_last_total: Vec<f64>,
    /// The labels of totals that have turned out to name a record.
    plain_labels: Vec<String>,
}

impl Sums {
    /// A film may be called "Total Recall", so a label needs support from the row's other cells.
    fn is_total(&mut self, row: &Row, above: &[Row], is_last: bool) -> bool {
        let mut words = row.filled().filter(|(_, cell)| !is_value(cell));
        let (label, None) = (words.next(), words.next()) else {
            return false;
        };
        let label = plain_form(label.map_or("", |(_, cell)| cell));
        let label = label.trim_end_matches([':', ' ']);
        let is_one_of = |labels: &str| labels.split('|').any(|known| known == label);
        let has_such_word = [
            "total", "result", "summe", "ergebnis", "小計", "合計", "集計",
        ]
        .iter()
        .any(|word| label.contains(word));
        let has_gap = above.last().is_some_and(|record| {
            record
                .filled()
                .any(|(column, _)| row.cell(column).is_empty())
        });
        let is_named_so =
            is_one_of(TOTALS) || is_one_of(SUBTOTALS) || (has_gap && is_one_of("average|平均"));
        let is_unlabelled = label.is_empty() && is_last && has_gap && above.len() > 1;
        if !is_named_so && !has_such_word && !is_unlabelled {
            return false;
        }
        let is_set_apart = !above.is_empty()
            && row.filled().any(|(_, cell)| is_value(cell))
            && !self.plain_labels.iter().any(|plain| plain == label)
            && (has_gap || is_last || is_one_of(SUBTOTALS));
        let is_total = self.adds_up(row, above) || (is_named_so && is_set_apart);
        if is_total {
            self.at_last_total = self.all.clone();
        } else if is_named_so && !self.plain_labels.iter().any(|plain| plain == label) {
            self.plain_labels.push(label.to_owned());
        }
        is_total
    }

    /// Whether one of its cells is the sum of all the records above, or of those since the last total.
    fn adds_up(&mut self, row: &Row, above: &[Row]) -> bool {
        for record in &above[self.counted..] {
            for (column, size) in amounts(record) {
                self.all.resize(self.all.len().max(column + 1), 0.0);
                self.all[column] += size;
            }
        }
        self.counted = above.len();
        let is_sum = |(column, size): (usize, f64)| {
            let all = self.all.get(column).copied().unwrap_or(0.0);
            let recent = all - self.at_last_total.get(column).copied().unwrap_or(0.0);
            size != 0.0 && [all, recent].iter().any(|sum| (sum - size).abs() < 0.011)
        };
        above.len() > 1 && amounts(row).any(is_sum)
    }
}

fn amounts(row: &Row) -> impl Iterator<Item = (usize, f64)> {
    row.filled()
        .filter_map(|(column, cell)| Some((column, Amount::read_either(cell)?.size)))
}
