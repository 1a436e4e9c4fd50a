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

/// Reads each row, which comes with the number of rows from it to the end of its group.
fn for_rows(table: &Node, mut read: impl FnMut(&Node, usize)) {
    let parts = table.children();
    let mut groups: Vec<Node> = elements(&parts).collect();
    groups.sort_by_key(|group| is(group, "tfoot"));
    for group in groups {
        let children = group.children();
        let rows: Vec<Node> = elements(&children).filter(|row| is(row, "tr")).collect();
        for (index, row) in rows.iter().enumerate() {
            read(row, rows.len() - index);
        }
    }
}

/// Whether it only arranges a page's parts.
fn is_layout(table: &Node) -> bool {
    let (mut cells, mut has_head, mut has_blocks) = (0, false, false);
    for_rows(table, |row, _| {
        for cell in elements(&row.children()) {
            cells += 1;
            has_head |= is(&cell, "th");
            has_blocks |= cell
                .find(|inner| is(inner, "table") || is(inner, "pre"))
                .is_some();
        }
    });
    has_blocks
        || (cells == 1 && !has_head)
        || attribute(table, "role").is_some_and(|role| role == "presentation")
}

pub fn convert(handlers: &dyn Handlers, table: &Element) -> Option<String> {
    if let Some(code) = code::beside_gutter(table.node) {
        return Some(code::fenced(&code));
    }
    let parts = table.node.children();
    let captions = elements(&parts).filter(|part| is(part, "caption"));
    let mut blocks: Vec<String> = captions
        .map(|caption| on_one_line(handlers, &caption))
        .collect();
    if is_layout(table.node) {
        for_rows(table.node, |row, _| {
            for cell in elements(&row.children()) {
                blocks.push(handlers.walk_children_content(&cell, Context::BLOCK));
            }
        });
    } else {
        let mut rows = Vec::new();
        for_rows(table.node, |row, left| {
            rows.push(read_row(handlers, row, left))
        });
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
    let children = row.children();
    let cells: Vec<TableCell> = elements(&children).map(read_cell).collect();
    let is_heading = |(node, cell): (Node, &TableCell)| is(&node, "th") || cell.text.is_empty();
    TableRow {
        is_head: row.parent().is_some_and(|group| is(&group, "thead"))
            || elements(&children).zip(&cells).all(is_heading),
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
