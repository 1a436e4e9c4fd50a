//! Cuts a record's searched text into the passages that serve as excerpts.

use std::sync::Arc;

use crate::base::json::{byte_units, cost_of};

/// The searched text as lines that each fit in an excerpt: the later fields first, and the first
/// field on the last line.
pub fn passages(fields: &[Arc<str>], limit: usize) -> String {
    let mut out = Vec::with_capacity(fields.iter().map(|field| field.len() + 1).sum());
    for mut rest in fields.iter().rev().map(|field| field.trim()) {
        while !rest.is_empty() {
            let (passage, tail) = rest.split_at(passage_end(rest, limit));
            out.extend(passage.trim_end().bytes().map(blank_control));
            out.push(b'\n');
            rest = tail.trim_start();
        }
    }
    if fields.len() > 1 && !fields[0].trim().is_empty() {
        out.pop();
    }
    // Only ASCII bytes were replaced.
    String::from_utf8(out).unwrap_or_default()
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
