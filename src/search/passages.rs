//! Cuts a record's searched text into the passages that serve as excerpts.

use std::sync::Arc;

use crate::base::json::{byte_units, cost_of};

/// The searched text as lines that each fit in an excerpt: the later fields first, and the first field on the last line.
pub fn passages(fields: &[Arc<str>], limit: usize) -> String {
    let mut out = Vec::with_capacity(fields.iter().map(|field| field.len() + 1).sum());
    for mut rest in fields.iter().rev().map(|field| field.trim()) {
        while !rest.is_empty() {
            let (passage, tail) = rest.split_at(passage_end(rest, limit));
            out.extend(
                passage
                    .trim_end()
                    .bytes()
                    .map(|byte| if byte.is_ascii_control() { b' ' } else { byte }),
            );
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

/// Where the first character stands that takes the text, as JSON in UTF-16, past the limit.
fn first_over(text: &[u8], limit: usize) -> Option<usize> {
    let cost = |byte: u8| byte_units(byte) + u8::from((byte == b'"') | (byte == b'\\'));
    // No byte costs more than 2, so each step can take half of what is left.
    let (mut at, mut left) = (0, limit);
    while left > 32 && at < text.len() {
        let end = text.len().min(at + left / 2);
        (at, left) = (end, left - cost_of(&text[at..end], cost));
    }
    let mut used = 0;
    let over = text[at..].iter().position(|byte| {
        used += usize::from(cost(*byte));
        used > left
    });
    Some(at + over?)
}

/// After the last sentence that fits, or else the last word, or else the last character.
fn passage_end(text: &str, limit: usize) -> usize {
    let Some(over) = first_over(text.as_bytes(), limit) else {
        return text.len();
    };
    let ends = || (over / 3 + 1..over + 1).rev();
    // Letters and spaces end no sentence, and skipping those spares decoding most of the text.
    let may_end_sentence = |end: &usize| {
        matches!(
            text.as_bytes()[end - 1],
            b'\n' | b'.' | b'!' | b'?' | 0x80..
        )
    };
    let ends_with =
        |end: usize, marks: &[char]| text.get(..end).is_some_and(|head| head.ends_with(marks));
    let ends_sentence = |end: &usize| {
        ends_with(*end, &['\n', '。', '！', '？'])
            || (ends_with(*end, &['.', '!', '?']) && text[*end..].starts_with([' ', '\n']))
    };
    let word = || ends().find(|end| ends_with(*end, &[' ', '、', '，']));
    ends()
        .filter(may_end_sentence)
        .find(ends_sentence)
        .or_else(word)
        .unwrap_or(over)
}
