//! A table as a grid. Markdown has no cell that spans others, so it stands in each place that it
//! covers.

use htmd::element_handler::{Context, Element, Handlers};
use htmd::node::Node;

use super::blocks::on_one_line;
use super::code;
use super::nodes::{attribute, elements, is};

/// How many times its own size a table may become by its spans.
const GROWTH: usize = 50;
/// What an empty cell is taken to weigh, in bytes.
const CELL_BYTES: usize = 4;

struct TableCell {
    text: String,
    columns: usize,
    rows: usize,
}

struct TableRow {
    cells: Vec<TableCell>,
    is_head: bool,
}

/// Each row, with the number of rows from it to the end of its group.
fn rows_of<'a>(table: &Node<'a>) -> Vec<(Node<'a>, usize)> {
    let mut groups: Vec<Node> = elements(table).collect();
    groups.sort_by_key(|group| is(group, "tfoot"));
    let mut rows = Vec::new();
    for group in groups {
        let own: Vec<Node> = elements(&group).filter(|row| is(row, "tr")).collect();
        let counts = (1..=own.len()).rev();
        rows.extend(own.into_iter().zip(counts));
    }
    rows
}

pub fn convert(handlers: &dyn Handlers, table: &Element) -> Option<String> {
    if let Some(code) = code::beside_gutter(table.node) {
        return Some(code::fenced(&code));
    }
    let rows = rows_of(table.node);
    let cells: Vec<Node> = rows.iter().flat_map(|(row, _)| elements(row)).collect();
    let has_blocks = |cell: &Node| {
        cell.find(|inner| is(inner, "table") || is(inner, "pre"))
            .is_some()
    };
    let is_layout = attribute(table.node, "role").is_some_and(|role| role == "presentation")
        || (cells.len() == 1 && is(&cells[0], "td"))
        || cells.iter().any(has_blocks);

    let caption = elements(table.node).filter(|own| is(own, "caption"));
    let mut blocks: Vec<String> = caption.map(|own| on_one_line(handlers, &own)).collect();
    if is_layout {
        blocks.extend(
            cells
                .iter()
                .map(|cell| handlers.walk_children_content(cell, Context::BLOCK)),
        );
    } else {
        let rows: Vec<TableRow> = rows
            .iter()
            .map(|(row, left)| read_row(handlers, row, *left))
            .collect();
        match grid(&rows) {
            Some(grid) => blocks.push(written(&rows, &grid)),
            None => blocks.extend(
                rows.into_iter()
                    .flat_map(|row| row.cells)
                    .map(|cell| cell.text),
            ),
        }
    }
    let blocks: Vec<&str> = blocks
        .iter()
        .map(|block| block.trim())
        .filter(|block| !block.is_empty())
        .collect();
    Some(format!("\n\n{}\n\n", blocks.join("\n\n")))
}

fn read_row(handlers: &dyn Handlers, row: &Node, rows_left: usize) -> TableRow {
    let read_cell = |cell: Node| {
        let span = |name| attribute(&cell, name)?.parse::<usize>().ok();
        TableCell {
            text: on_one_line(handlers, &cell).replace('|', "\\|"),
            columns: span("colspan").unwrap_or(1).max(1),
            // 0 stands for all that are left.
            rows: span("rowspan").map_or(1, |rows| {
                if rows == 0 {
                    rows_left
                } else {
                    rows.min(rows_left)
                }
            }),
        }
    };
    let cells: Vec<TableCell> = elements(row).map(read_cell).collect();
    let is_heading = |(node, cell): (Node, &TableCell)| is(&node, "th") || cell.text.is_empty();
    TableRow {
        is_head: row.parent().is_some_and(|group| is(&group, "thead"))
            || elements(row).zip(&cells).all(is_heading),
        cells,
    }
}

/// The text in each place, or `None` if the spans make it too large.
fn grid(rows: &[TableRow]) -> Option<Vec<Vec<Option<&str>>>> {
    let cells = || rows.iter().flat_map(|row| &row.cells);
    // `colspan="100"` is a way to say "the whole row".
    let widths = rows.iter().map(|row| row.cells.len());
    let tall_cells = cells().filter(|cell| cell.rows > 1).count();
    let widest_span = widths.max()? + tall_cells;
    let mut room = GROWTH
        * cells()
            .map(|cell| cell.text.len() + CELL_BYTES)
            .sum::<usize>();
    let mut grid = vec![Vec::new(); rows.len()];
    for (index, row) in rows.iter().enumerate() {
        let mut column = 0;
        for cell in &row.cells {
            while grid[index].get(column).is_some_and(Option::is_some) {
                column += 1;
            }
            let columns = if row.cells.len() == 1 {
                cell.columns.min(widest_span)
            } else {
                cell.columns
            };
            let end = column.checked_add(columns)?;
            for line in &mut grid[index..index + cell.rows] {
                let added = end.saturating_sub(line.len()).checked_mul(CELL_BYTES)?;
                room = room
                    .checked_sub(added)?
                    .checked_sub(columns.checked_mul(cell.text.len())?)?;
                line.resize(line.len().max(end), None);
                line[column..end].fill(Some(cell.text.as_str()));
            }
            column = end;
        }
    }
    Some(grid)
}

/// Markdown has one row of headings, so several are joined.
fn written(rows: &[TableRow], grid: &[Vec<Option<&str>>]) -> String {
    let width = grid.iter().map(Vec::len).max().unwrap_or_default();
    let head_rows = rows.iter().position(|row| !row.is_head).unwrap_or(1);
    let (head, body) = grid.split_at(head_rows);
    let heading = |column: usize| {
        let mut parts: Vec<&str> = head.iter().filter_map(|row| *row.get(column)?).collect();
        parts.retain(|part| !part.is_empty());
        parts.dedup();
        parts.join(" / ")
    };
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let mut markdown =
        line((0..width).map(heading).collect()) + &line(vec!["---".to_owned(); width]);
    for row in body.iter().filter(|row| !row.is_empty()) {
        markdown += &line(
            row.iter()
                .map(|cell| cell.unwrap_or_default().to_owned())
                .collect(),
        );
    }
    if width == 0 { String::new() } else { markdown }
}
