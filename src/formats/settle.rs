//! Finishes a parsed tree: refuses repeated keys, applies YAML's merges, fills in positions, and
//! marks the text that only looks like a number.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Format;
use super::labels::{is_label, is_like_number};
use super::node::{Kind, Node};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::source::Source;

/// `key` is the one that the node stands under.
pub fn settle(node: &mut Node, key: &str, source: &Arc<Source>, format: Format) -> Result<()> {
    let is_untyped = format == Format::Yaml || format.is_table();
    match &mut node.kind {
        Kind::Number(number, typed)
            if is_untyped && number.to_string() != **typed && is_label(key) =>
        {
            node.kind = Kind::ColumnText(std::mem::take(typed));
        }
        Kind::Text(text) if format.is_table() || (is_untyped && is_like_number(text)) => {
            node.kind = Kind::ColumnText(std::mem::take(text));
        }
        Kind::List(items) => {
            for item in items {
                fill_position(item, &node.range);
                settle(item, key, source, format)?;
            }
        }
        Kind::Map(entries) => {
            for (name, value) in entries.iter_mut() {
                fill_position(name, &node.range);
                fill_position(value, &name.range);
                settle(value, name.text().unwrap_or_default(), source, format)?;
            }
            if !format.is_table() {
                refuse_repeats(entries, source)?;
            }
            if format == Format::Yaml {
                merge(entries, source)?;
            }
        }
        _ => {}
    }
    Ok(())
}

fn fill_position(node: &mut Node, nearest: &Range<u32>) {
    if node.range.end == 0 {
        node.range = nearest.clone();
    }
}

fn refuse_repeats(entries: &[(Node, Node)], source: &Arc<Source>) -> Result<()> {
    let mut keys = entries.iter().map(|(key, _)| key);
    let mut seen = FxHashSet::default();
    let Some(repeat) = keys.clone().find(|key| !seen.insert(key.text())) else {
        return Ok(());
    };
    let first = keys
        .find(|key| key.text() == repeat.text())
        .unwrap_or(repeat);
    let message = format!(
        "the key `{}` is given twice",
        repeat.text().unwrap_or_default()
    );
    let hint = format!(
        "it is also at {}: remove one, or start a new list item with `- `",
        first.span(source)
    );
    Err(Diagnostic::error(message)
        .at(repeat.span(source))
        .hint(hint))
}

/// Applies `<<`: a mapping's own keys win, then those of earlier mappings.
fn merge(entries: &mut Vec<(Node, Node)>, source: &Arc<Source>) -> Result<()> {
    let Some(index) = entries.iter().position(|(key, _)| key.text() == Some("<<")) else {
        return Ok(());
    };
    let (merge_key, others) = entries.remove(index);
    let is_mapping = |other: &Node| matches!(other.kind, Kind::Map(_));
    if !others.items().iter().all(is_mapping) {
        let error = Diagnostic::error("`<<` can merge only mappings");
        return Err(error.at(merge_key.span(source)).hint("write `<<: *anchor`"));
    }
    let mut seen: FxHashSet<_> = entries.iter().map(|(key, _)| key.text()).collect();
    let mut added = Vec::new();
    for (key, value) in others.items().iter().flat_map(Node::entries) {
        if seen.insert(key.text()) {
            added.push((key.clone(), value.clone()));
        }
    }
    entries.splice(index..index, added);
    Ok(())
}
