//! Cuts a record's searched text into the passages that excerpts are made of.

use std::ops::Range;
use std::sync::Arc;

use crate::base::json::{byte_units, cost_of};

/// A longer paragraph counts as several, or it would match every query best.
const PARAGRAPH_LINES: usize = 10;

/// Paragraphs with an empty line between them. Each has lines that fit in a short excerpt, and
/// that give its text again when they are joined.
///
/// The later fields come first. The last paragraph is the first field, if that is a name, and is
/// otherwise empty.
#[derive(Default)]
pub struct Passages {
    bytes: Vec<u8>,
    paragraphs: usize,
    /// The paragraphs from each heading to the next.
    pub sections: Vec<Range<usize>>,
}

/// Where the headings of a record start.
#[derive(Default)]
pub struct HeadingOffsets {
    pub field: usize,
    pub offsets: Vec<usize>,
}

impl Passages {
    pub fn new(fields: &[Arc<str>], headings: &HeadingOffsets, limit: usize) -> Self {
        let mut passages = Self::default();
        let size: usize = fields.iter().map(|field| field.len() + 8).sum();
        passages.bytes.reserve(size + size / 64);
        let mut before_field = 0;
        for (number, field) in fields.iter().enumerate().rev() {
            before_field = passages.paragraphs;
            let offsets = if number == headings.field {
                &headings.offsets[..]
            } else {
                &[]
            };
            let mut ends = offsets.iter().copied().chain([field.len()]);
            passages.add(&field[..ends.next().unwrap_or(0)], false, limit);
            for (start, end) in offsets.iter().zip(ends) {
                let first = passages.paragraphs;
                passages.add(&field[*start..end], true, limit);
                passages.sections.push(first..passages.paragraphs);
            }
        }
        if fields.len() > 1 && passages.paragraphs == before_field + 1 {
            passages.bytes.truncate(passages.bytes.len() - 2);
        }
        passages
    }

    /// A heading is the first line of the paragraph that follows it.
    fn add(&mut self, mut text: &str, has_heading: bool, limit: usize) {
        let mut lines = 0;
        if has_heading {
            let (heading, rest) = text.split_at(text.find('\n').map_or(text.len(), |end| end + 1));
            self.add_lines(heading.trim_start(), limit, &mut lines);
            text = rest;
        }
        for paragraph in text.split("\n\n").map(str::trim) {
            if !paragraph.is_empty() {
                self.add_lines(paragraph, limit, &mut lines);
                self.end_paragraph(&mut lines);
            }
        }
        self.end_paragraph(&mut lines);
    }

    fn add_lines(&mut self, mut rest: &str, limit: usize, lines: &mut usize) {
        while !rest.is_empty() {
            if *lines == PARAGRAPH_LINES {
                self.end_paragraph(lines);
            }
            let (line, tail) = rest.split_at(passage_end(rest, limit));
            self.bytes
                .extend(line.trim_end().bytes().map(blank_control));
            rest = tail.trim_start();
            if rest.len() < tail.len() || line.ends_with(char::is_whitespace) {
                self.bytes.push(b' ');
            }
            self.bytes.push(b'\n');
            *lines += 1;
        }
    }

    fn end_paragraph(&mut self, lines: &mut usize) {
        if std::mem::take(lines) > 0 {
            self.bytes.push(b'\n');
            self.paragraphs += 1;
        }
    }

    pub fn text(&self) -> &str {
        // Only ASCII bytes were replaced.
        str::from_utf8(&self.bytes).unwrap_or_default()
    }
}

fn blank_control(byte: u8) -> u8 {
    if byte.is_ascii_control() { b' ' } else { byte }
}

/// Where the first character stands that takes the text, as JSON in UTF-16, past the limit.
fn first_over(text: &[u8], limit: usize) -> Option<usize> {
    // Without a branch, so that `cost_of` is vectorised.
    let cost = |byte: u8| {
        let is_escaped = (byte == b'"') | (byte == b'\\');
        byte_units(byte) + u8::from(is_escaped)
    };
    let mut start = 0;
    let mut left = limit;
    // No byte costs more than 2, so each step can take half of what is left.
    while left > 32 && start < text.len() {
        let end = text.len().min(start + left / 2);
        left -= cost_of(&text[start..end], cost);
        start = end;
    }
    let mut used = 0;
    for (index, byte) in text[start..].iter().enumerate() {
        used += usize::from(cost(*byte));
        if used > left {
            return Some(start + index);
        }
    }
    None
}

/// After the last sentence that fits, or else the last word, or else the last character.
fn passage_end(text: &str, limit: usize) -> usize {
    let Some(over) = first_over(text.as_bytes(), limit) else {
        return text.len();
    };
    let ends = || (over / 3 + 1..over + 1).rev();
    ends()
        .find(|end| is_sentence_end(text, *end))
        .or_else(|| ends().find(|end| follows(text, *end, &[' ', '、', '，'])))
        .unwrap_or(over)
}

fn is_sentence_end(text: &str, end: usize) -> bool {
    // Letters and spaces end no sentence, and skipping those spares decoding most of the text.
    let last_byte = text.as_bytes()[end - 1];
    if !matches!(last_byte, b'\n' | b'.' | b'!' | b'?' | 0x80..) {
        return false;
    }
    follows(text, end, &['\n', '。', '！', '？'])
        || (follows(text, end, &['.', '!', '?']) && text[end..].starts_with([' ', '\n']))
}

/// Whether one of the marks ends just before `offset`.
fn follows(text: &str, offset: usize, marks: &[char]) -> bool {
    text.get(..offset).is_some_and(|head| head.ends_with(marks))
}
