//! Feeds arbitrary cells to the reader of amounts, dates, times and opening hours.

use rayon::prelude::*;
use serde_json::{Value, json};

use super::{CONFIG, assert_builds_or_explains};
use crate::records::compare::comparable;
use crate::records::hours;
use crate::records::reading::Reading;
use crate::records::table::ranks;
use crate::records::time::SiteZone;
use crate::records::types::Scalar;

const DECLARED: [Option<Scalar>; 7] = [
    None,
    Some(Scalar::Number),
    Some(Scalar::Date),
    Some(Scalar::Instant),
    Some(Scalar::Time),
    Some(Scalar::Duration),
    Some(Scalar::Weekday),
];

/// What a tool may do with the column. Any of them may be refused, and then it would stop the others.
const USES: [&str; 4] = [
    "filters: { least: { field: cell, op: gte }, cell: {} }, sorts: [cell], stats: [cell]",
    "filters: { at: { field: cell, op: during } }",
    "filters: { at: { field: [cell, next], op: during } }",
    "filters: { cell: { static: true } }, count_by: [cell], sort: -cell",
];

/// As a column, with a cell on each line. The order of its rows changes nothing.
pub fn values(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let cells = Vec::from_iter(text.lines().map(Value::from));
    for line in text.lines() {
        hours::read(line);
    }
    let declared = DECLARED[bytes.len() % DECLARED.len()];
    let forwards = order(&Vec::from_iter(&cells), declared);
    let backwards = order(&Vec::from_iter(cells.iter().rev()), declared);
    if let Some((forwards, mut backwards)) = forwards.zip(backwards) {
        backwards.reverse();
        assert_eq!(forwards, backwards, "{cells:?}");
    }
    // A build takes as long as a hundred readings.
    if bytes.len().is_multiple_of(31) {
        publish(&cells, USES[bytes.len() % USES.len()]);
    }
}

/// Each cell's rank. `None` for a column that is in doubt.
fn order(cells: &[&Value], declared: Option<Scalar>) -> Option<Vec<u32>> {
    let zone = SiteZone::default();
    let reading = Reading::of("cell", cells, declared);
    for meaning in cells.iter().flat_map(|cell| reading.meanings(cell)) {
        comparable(&meaning, reading.scalar.unwrap_or(Scalar::Text), &zone);
    }
    let ranks = ranks(cells.par_iter().copied().map(Some), &reading, &zone);
    reading.doubt.is_none().then_some(ranks)
}

fn publish(cells: &[Value], keys: &str) {
    let following = cells.iter().cycle().skip(1);
    let row = |(cell, next)| json!({ "cell": cell, "next": next });
    let rows = Value::from_iter(cells.iter().zip(following).map(row));
    let tool = format!("- {{ name: find, description: Find., from: data/rows, {keys} }}");
    assert_builds_or_explains(&[
        ("toolpress.yaml", CONFIG),
        ("data/agent_tools.yaml", &tool),
        ("data/rows.json", &rows.to_string()),
    ]);
}
