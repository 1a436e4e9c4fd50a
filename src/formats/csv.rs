//! CSV as spreadsheets save it: a list of records, named by the first row.

use std::sync::Arc;

use csv::StringRecord;

use super::{Kind, Node};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::limits;
use crate::base::source::{Source, Span};

struct CsvRow {
    cells: StringRecord,
    range: std::ops::Range<usize>,
}

pub fn parse(source: &Arc<Source>) -> Result<Node> {
    let text = source.text.as_str();
    // Excel's `sep=;` line names the separator. Otherwise it is the one that gives the header the most columns.
    let (start, separators) = match text.as_bytes() {
        [b's', b'e', b'p', b'=', separator, b'\n', ..] => (6, vec![*separator]),
        _ => (0, vec![b'|', b'\t', b';', b',']),
    };
    let columns = |separator| {
        rows(text, start, separator)
            .next()
            .map_or(0, |row| row.cells.len())
    };
    let separator = separators
        .into_iter()
        .max_by_key(|separator| columns(*separator))
        .unwrap_or(b',');
    let mut rows = rows(text, start, separator).peekable();
    let Some(header) = rows.next() else {
        return Ok(Node::new(Kind::List(Vec::new()), 0..0));
    };
    let refuse = |row: &CsvRow, message: String, hint: &str| {
        Diagnostic::error(message)
            .at(Span::new(source, row.range.clone()))
            .hint(hint)
    };
    let names: Vec<&str> = header.cells.iter().map(str::trim).collect();
    let is_title = |next: &CsvRow| {
        names.len() == 1
            && [';', '\t']
                .iter()
                .any(|other| next.cells[0].contains(*other))
    };
    if rows.peek().is_some_and(is_title) {
        return Err(refuse(
            &header,
            "the first row has one column, and the next has several".into(),
            HEADER_HINT,
        ));
    }

    let named = names
        .iter()
        .enumerate()
        .filter(|(_, name)| !name.is_empty());
    let named: Vec<(usize, &str)> = named.map(|(index, name)| (index, *name)).collect();
    let most_rows = limits::CSV_CELLS / named.len().max(1);
    // Counting the lines spares most files a second parse.
    if text.lines().nth(most_rows).is_some()
        && self::rows(text, start, separator)
            .nth(most_rows + 1)
            .is_some()
    {
        let message = format!(
            "the table has more cells than the limit of {} million",
            limits::CSV_CELLS / 1_000_000
        );
        return Err(refuse(
            &header,
            message,
            "split it into several files, or delete the columns that nothing uses",
        ));
    }

    let mut records = Vec::new();
    for row in rows {
        let typed = &text[row.range.clone()];
        if typed.trim_end().contains('\n') && typed.matches('"').count() % 2 == 1 {
            return Err(refuse(
                &row,
                "a quote opens in this row and never closes".into(),
                "close it, and write a quote inside a cell as \"\"",
            ));
        }
        if row.cells.iter().map(str::trim).eq(names.iter().copied()) {
            return Err(refuse(
                &row,
                "this row repeats the header".into(),
                "delete it",
            ));
        }
        let mut entries = Vec::with_capacity(named.len());
        for (index, cell) in row
            .cells
            .iter()
            .map(str::trim)
            .enumerate()
            .filter(|(_, cell)| !cell.is_empty())
        {
            let Some(name) = names.get(index).filter(|name| !name.is_empty()) else {
                let message = format!(
                    "column {} of this row has a value, but the header at {} gives it no name",
                    index + 1,
                    Span::new(source, header.range.clone())
                );
                return Err(refuse(&row, message, HEADER_HINT));
            };
            entries.push((
                Node::new(Kind::Text((*name).into()), header.range.clone()),
                Node::new(value(cell, separator), row.range.clone()),
            ));
        }
        // Empty cells are null, so that templates find every column in every row.
        let is_empty = |index| {
            row.cells
                .get(index)
                .is_none_or(|cell: &str| cell.trim().is_empty())
        };
        let empty = named.iter().filter(|(index, _)| is_empty(*index));
        entries.extend(empty.map(|(_, name)| {
            (
                Node::new(Kind::Text((*name).into()), header.range.clone()),
                Node::default(),
            )
        }));
        records.push(Node::new(Kind::Map(entries), row.range));
    }
    Ok(Node::new(Kind::List(records), header.range))
}

const HEADER_HINT: &str = "the first row must name every column: delete any title above it, and quote cells that contain the separator";

/// The rows that aren't empty.
fn rows(text: &str, start: usize, separator: u8) -> impl Iterator<Item = CsvRow> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(&text.as_bytes()[start..]);
    let all = std::iter::from_fn(move || {
        let (from, mut cells) = (
            start + reader.position().byte() as usize,
            StringRecord::new(),
        );
        // Valid UTF-8 in memory, with rows of any length, leaves the reader no way to fail.
        reader.read_record(&mut cells).unwrap_or(false).then(|| {
            let to = text.floor_char_boundary(start + reader.position().byte() as usize);
            CsvRow {
                cells,
                range: to
                    - text[text.floor_char_boundary(from)..to]
                        .trim_start_matches('\n')
                        .len()..to,
            }
        })
    });
    all.filter(|row| row.cells.iter().any(|cell| !cell.trim().is_empty()))
}

/// Like `1.234`, which is over a thousand where the comma is the decimal mark.
pub fn has_thousands_points(cell: &str) -> bool {
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    cell.trim_start_matches('-')
        .split_once('.')
        .is_some_and(|(first, rest)| {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && is_digits(first)
                && rest
                    .split('.')
                    .all(|group| group.len() == 3 && is_digits(group))
        })
}

fn value(cell: &str, separator: u8) -> Kind {
    // Spreadsheets that separate with semicolons write `12,5`. With three digits, the comma may mark thousands.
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
    match cell {
        "true" | "True" | "TRUE" => Kind::Bool(true),
        "false" | "False" | "FALSE" => Kind::Bool(false),
        _ => Kind::from_typed(cell),
    }
}
