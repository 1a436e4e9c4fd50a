//! Cuts a list into pages that fit an answer. `src/js/runtime/paging.js` is the same rule in
//! JavaScript.

use std::ops::Range;

use serde_json::Value;

use crate::base::json::{json_units, units};

/// Room for the keys and numbers around a list's items.
const ENVELOPE_CHARS: usize = 100;
const AROUND_A_NAME: usize = 6;
/// Languages write some numbers differently, so each counts as the longest.
const LONGEST_NUMBER: usize = 24;

/// At least the room that a value takes in an answer.
pub(super) fn size(value: &Value) -> usize {
    match value {
        Value::String(text) => json_units(text) + 2,
        Value::Array(items) => 2 + items.iter().map(|item| size(item) + 1).sum::<usize>(),
        Value::Object(fields) => (fields.iter())
            .map(|(name, field)| units(name) + AROUND_A_NAME + size(field))
            .sum(),
        _ => LONGEST_NUMBER,
    }
}

/// What the entries of a page may take, beside `reserved` and the echo of the arguments.
pub fn room(budget: usize, reserved: usize, arguments: &Value) -> usize {
    budget.saturating_sub(reserved.saturating_add(ENVELOPE_CHARS + size(arguments)))
}

/// The entries of each page. A page ends at `page_size`, or before the entry that wouldn't fit, but
/// its first always counts.
pub fn pages(sizes: &[usize], page_size: usize, room: usize) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end;
        let mut used = 0usize;
        while let Some(size) = sizes.get(end) {
            used = used.saturating_add(*size);
            if end > start && (end - start >= page_size || used > room) {
                break;
            }
            end += 1;
        }
        (end > start).then_some(start..end)
    })
}

/// The entries of one page, counted from 1. One past the last has none.
pub fn page(sizes: &[usize], number: u64, page_size: usize, room: usize) -> Range<usize> {
    let skipped = usize::try_from(number.saturating_sub(1)).unwrap_or(usize::MAX);
    let found = pages(sizes, page_size, room).nth(skipped);
    found.unwrap_or(sizes.len()..sizes.len())
}
