//! Changes to a text, by ranges of its bytes.

use std::cmp::Reverse;
use std::ops::Range;

/// Whether one of the ranges has this offset. They are in order, and don't overlap.
pub fn is_in_ranges(ranges: &[Range<usize>], offset: usize) -> bool {
    let index = ranges.partition_point(|range| range.end <= offset);
    (ranges.get(index)).is_some_and(|range| range.contains(&offset))
}

/// Replacements of byte ranges in a text.
#[derive(Clone, Default)]
pub struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    pub fn replace(&mut self, range: Range<usize>, with: impl Into<String>) {
        self.0.push((range, with.into()));
    }

    /// The edited text, and `marks` moved to where they then stand. Of two overlapping edits, the
    /// first wins, but all that a deletion covers goes.
    pub fn apply(mut self, text: &str, marks: &mut [usize]) -> String {
        let edits = &mut self.0;
        edits.sort_by_key(|(range, _)| (range.start, Reverse(range.end)));
        let added: usize = edits.iter().map(|(_, with)| with.len()).sum();
        let mut out = String::with_capacity(text.len() + added);
        let mut marks = marks.iter_mut().peekable();
        let mut done = 0;
        // An empty edit at the end copies the rest of the text, and moves the marks there.
        let last = (text.len()..text.len(), String::new());
        for (range, with) in edits.iter().chain([&last]) {
            if !text.is_char_boundary(range.end) {
                continue;
            }
            let Some(kept) = text.get(done..range.start) else {
                if with.is_empty() && range.start < done {
                    done = done.max(range.end);
                }
                continue;
            };
            while let Some(mark) = marks.next_if(|mark| **mark <= range.start) {
                *mark = out.len() + mark.saturating_sub(done);
            }
            out.push_str(kept);
            out.push_str(with);
            done = range.end;
        }
        out
    }
}
