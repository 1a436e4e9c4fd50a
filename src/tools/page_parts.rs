//! Cuts a page's Markdown into parts that each fit an answer.

use std::ops::Range;

use crate::base::json::json_units;
use crate::base::text::singles;
use crate::markdown::text::Text;

/// A stretch of the text. Where a code block is too long for one part, its fence is closed and
/// opened again.
pub struct Part {
    pub range: Range<usize>,
    reopen: String,
    close: String,
}

impl Part {
    fn plain(range: Range<usize>) -> Self {
        Self {
            range,
            reopen: String::new(),
            close: String::new(),
        }
    }

    pub fn is_plain(&self) -> bool {
        self.reopen.is_empty() && self.close.is_empty()
    }

    pub fn text(&self, markdown: &str) -> String {
        [&self.reopen, &markdown[self.range.clone()], &self.close].concat()
    }
}

/// Breaks between blocks. Only a block that fits no part is broken, between lines if it has any.
pub fn split(text: &Text, room: usize) -> Vec<Part> {
    let markdown = &text.markdown;
    let mut parts = Vec::new();
    // The part being filled is `start..end`, and takes `used` of the room.
    let mut start = 0;
    let mut end = 0;
    let mut used = 0;
    for next in text.blocks.iter().copied().chain([markdown.len()]) {
        let size = json_units(&markdown[end..next]);
        if used + size > room && end > start {
            parts.push(Part::plain(start..end));
            start = end;
            used = 0;
        }
        if size > room {
            parts.extend(split_block(markdown, end..next, room));
            start = next;
        } else {
            used += size;
        }
        end = next;
    }
    if start < end || parts.is_empty() {
        parts.push(Part::plain(start..end));
    }
    parts
}

fn split_block(markdown: &str, block: Range<usize>, room: usize) -> Vec<Part> {
    let first_line = markdown[block.clone()].lines().next().unwrap_or_default();
    let is_code = first_line.starts_with("```") || first_line.starts_with("~~~");
    let repeats_fence = is_code && first_line.len() < room / 8;
    let info_string = first_line.trim_start_matches(['`', '~']);
    let fence = &first_line[..first_line.len() - info_string.len()];
    let room = if repeats_fence {
        room - (json_units(first_line) + first_line.len() + 4)
    } else {
        room
    };
    let mut parts = Vec::new();
    let mut start = block.start;
    while start < block.end {
        let end = start + part_length(&markdown[start..block.end], room);
        let mut part = Part::plain(start..end);
        if repeats_fence && start > block.start {
            part.reopen = format!("{first_line}\n");
        }
        if repeats_fence && end < block.end {
            if !markdown[start..end].ends_with('\n') {
                part.close.push('\n');
            }
            part.close.push_str(fence);
        }
        parts.push(part);
        start = end;
    }
    parts
}

/// How many bytes of `text` go in the next part: all if they fit, or else up to the best break in
/// the second half of what fits.
fn part_length(text: &str, room: usize) -> usize {
    let fitting = fitting_prefix(text, room);
    if fitting.len() == text.len() {
        return text.len();
    }
    for separator in ["\n\n", "\n", " "] {
        if let Some(offset) = fitting.rfind(separator) {
            let length = offset + separator.len();
            if length > fitting.len() / 2 {
                return length;
            }
        }
    }
    fitting.len()
}

fn fitting_prefix(text: &str, room: usize) -> &str {
    let mut used = 0;
    let mut length = 0;
    for character in singles(text) {
        used += json_units(character);
        if used > room {
            break;
        }
        length += character.len();
    }
    &text[..length]
}
