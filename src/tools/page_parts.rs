//! Cuts a page's Markdown into parts that each fit an answer.

use std::ops::Range;

use crate::base::json::json_units;
use crate::base::text::singles;
use crate::markdown::text::Text;

/// A stretch of the text. Where a block is too long for one part, its fence is closed and opened
/// again, or its table's head is repeated.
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

/// The headings that stand right before a block.
#[derive(Clone, Copy, Default)]
struct Lead {
    start: usize,
    units: usize,
}

/// Breaks between blocks, and not after a heading. Only a block that fits no part is broken, between
/// lines if it has any.
pub fn split(text: &Text, room: usize) -> Vec<Part> {
    let markdown = &text.markdown;
    let mut parts = Vec::new();
    // The part being filled is `start..end`, and takes `used` of the room.
    let mut start = 0;
    let mut end = 0;
    let mut used = 0;
    let mut headings = Lead::default();
    for block in &text.blocks {
        if used + block.units > room {
            let fits_whole = headings.units + block.units <= room;
            let is_broken_anyway = block.units > room && headings.units < room / 4;
            if !fits_whole && !is_broken_anyway {
                headings = Lead {
                    start: end,
                    units: 0,
                };
            }
            if headings.start > start {
                parts.push(Part::plain(start..headings.start));
            }
            (start, used) = (headings.start, headings.units);
        }
        if block.units > room {
            parts.extend(split_block(markdown, end..block.end, headings, room));
            (start, used) = (block.end, 0);
        } else {
            used += block.units;
        }
        let is_heading = (text.sections)
            .binary_search_by_key(&end, |section| section.in_markdown)
            .is_ok();
        if is_heading && block.units <= room {
            headings.units += block.units;
        } else {
            headings = Lead {
                start: block.end,
                units: 0,
            };
        }
        end = block.end;
    }
    if start < end || parts.is_empty() {
        parts.push(Part::plain(start..end));
    }
    parts
}

/// What each part of a block must start and end with to be read as the block is: a fence, or the
/// head of a table.
fn frame(block: &str) -> (&str, &str) {
    let mut lines = block.split_inclusive('\n');
    let (first, second) = (
        lines.next().unwrap_or_default(),
        lines.next().unwrap_or_default(),
    );
    let is_rule = second.contains('|')
        && second.contains('-')
        && second.trim().bytes().all(|byte| b"|-: \t".contains(&byte));
    if first.starts_with("```") || first.starts_with("~~~") {
        (
            first,
            &first[..first.len() - first.trim_start_matches(['`', '~']).len()],
        )
    } else if is_rule {
        (&block[..first.len() + second.len()], "")
    } else {
        ("", "")
    }
}

fn split_block(markdown: &str, block: Range<usize>, lead: Lead, room: usize) -> Vec<Part> {
    let frame_units =
        |(opening, closing)| json_units(opening) + json_units(closing) + json_units("\n");
    let fitting =
        Some(frame(&markdown[block.clone()])).filter(|frame| frame_units(*frame) < room / 2);
    let (opening, closing) = fitting.unwrap_or_default();
    let room = room - frame_units((opening, closing));
    let mut parts = Vec::new();
    let mut start = block.start;
    while start < block.end {
        let is_first = start == block.start;
        let own_room = if is_first { room - lead.units } else { room };
        let end = start + part_length(&markdown[start..block.end], own_room, !opening.is_empty());
        let mut part = Part::plain(start..end);
        if is_first {
            part.range.start = lead.start;
        } else {
            part.reopen = opening.to_owned();
        }
        if !closing.is_empty() && end < block.end {
            if !markdown[start..end].ends_with('\n') {
                part.close.push('\n');
            }
            part.close.push_str(closing);
        }
        parts.push(part);
        start = end;
    }
    parts
}

/// How many bytes of `text` go in the next part: all if they fit, or else up to the best break in
/// the second half of what fits. With `keeps_lines`, only a line that fits no part is broken.
fn part_length(text: &str, room: usize, keeps_lines: bool) -> usize {
    let fitting = fitting_prefix(text, room);
    if fitting.len() == text.len() {
        return text.len();
    }
    for separator in ["\n\n", "\n", " "] {
        if let Some(offset) = fitting.rfind(separator) {
            let length = offset + separator.len();
            if length > fitting.len() / 2 || (keeps_lines && separator == "\n") {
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
