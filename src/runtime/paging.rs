//! Cuts a list into pages that fit an answer. `src/js/runtime/paging.js` is the same rule in
//! JavaScript.

use std::ops::Range;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::arguments::plain_numeral;
use super::spec::Index;
use crate::base::json::{json_units, units};
use crate::base::limits;

/// Room for the keys and numbers around a list's items.
const ENVELOPE_CHARS: usize = 100;
const AROUND_A_NAME: usize = 6;
/// For the numbers that languages write differently.
const LONGEST_NUMBER: usize = 24;

/// At least the room that a value takes in an answer.
pub(super) fn size(value: &Value) -> usize {
    match value {
        Value::String(text) => json_units(text) + 2,
        Value::Array(items) => 2 + items.iter().map(|item| size(item) + 1).sum::<usize>(),
        Value::Object(fields) => (fields.iter())
            .map(|(name, field)| units(name) + AROUND_A_NAME + size(field))
            .sum(),
        _ => (value.as_f64().and_then(plain_numeral)).map_or(LONGEST_NUMBER, |text| text.len()),
    }
}

/// What the entries of a page may take, beside `reserved` and the echo of the arguments.
pub fn room(budget: usize, reserved: usize, arguments: &Value) -> usize {
    budget.saturating_sub(reserved.saturating_add(ENVELOPE_CHARS + size(arguments)))
}

/// Where a page ends: at `page_size`, or before the entry that would pass its room or need a file
/// too many. Its first entry always counts.
#[derive(Clone)]
pub struct Paging {
    pub page_size: usize,
    pub room: usize,
    /// For each entry, the file that it comes from. Empty if a call loads none for them.
    files: Vec<u32>,
    most_files: usize,
}

impl Paging {
    pub fn new(page_size: usize, room: usize) -> Self {
        Self {
            page_size,
            room,
            files: Vec::new(),
            most_files: 0,
        }
    }

    /// For these records, in a call that needs at most `other_files` for its arguments.
    pub fn of_records(self, index: &Index, records: &[u32], other_files: usize) -> Self {
        // The spec and the sizes are the other two.
        let left = limits::CALL_FILES.saturating_sub(other_files + index.lists.len() + 2);
        Self {
            files: records.iter().map(|record| record / index.chunk).collect(),
            most_files: left.max(index.page_size),
            ..self
        }
    }

    /// The entries of each page.
    pub fn pages(&self, sizes: &[usize]) -> impl Iterator<Item = Range<usize>> {
        let mut end = 0;
        std::iter::from_fn(move || {
            let start = end;
            let mut used = 0usize;
            let mut files = FxHashSet::<u32>::default();
            while let Some(size) = sizes.get(end) {
                used = used.saturating_add(*size);
                files.extend(self.files.get(end));
                let is_full = end - start >= self.page_size
                    || used > self.room
                    || files.len() > self.most_files;
                if end > start && is_full {
                    break;
                }
                end += 1;
            }
            (end > start).then_some(start..end)
        })
    }

    /// The entries of one page, counted from 1. One past the last has none.
    pub fn page(&self, sizes: &[usize], number: u64) -> Range<usize> {
        let skipped = usize::try_from(number.saturating_sub(1)).unwrap_or(usize::MAX);
        self.pages(sizes)
            .nth(skipped)
            .unwrap_or(sizes.len()..sizes.len())
    }
}
