//! Quotes as people type them, in CSV and YAML.

use std::borrow::Cow;

/// CSV with `, "a"` turned into `," a"`, since a quote counts only at the very start of a cell.
pub fn without_space_before(text: &str, separator: u8) -> Cow<'_, str> {
    if !text.contains(" \"") {
        return text.into();
    }
    let mut bytes = text.as_bytes().to_vec();
    let ends_cell = |byte: &u8| *byte == separator || *byte == b'\n';
    let after_spaces = |from: usize| text.len() - text[from..].trim_start_matches(' ').len();
    let mut cell = 0;
    while cell < text.len() {
        let mut end = after_spaces(cell);
        if let Some(length) = quoted_length(&text[end..])
            && bytes.get(after_spaces(end + length)).is_none_or(ends_cell)
        {
            bytes.swap(cell, end);
            end += length;
        }
        let rest = bytes[end..].iter().position(ends_cell);
        cell = rest.map_or(text.len(), |rest| text.ceil_char_boundary(end + rest + 1));
    }
    String::from_utf8(bytes).map_or(text.into(), Cow::Owned)
}

/// Of the quoted cell that a text starts with, both quotes included.
fn quoted_length(text: &str) -> Option<usize> {
    let mut rest = text.strip_prefix('"')?;
    loop {
        rest = rest.split_once('"')?.1;
        match rest.strip_prefix('"') {
            Some(after_doubled) => rest = after_doubled,
            None => return Some(text.len() - rest.len()),
        }
    }
}

/// Where a YAML value opens a quote that its line doesn't close, and the next line doesn't go on
/// with. The parser notices that only at a later quote, or at the end.
pub fn unclosed_in_yaml(text: &str) -> Option<usize> {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '-']).len();
    let mut start = 0;
    let mut opened: Option<(usize, usize)> = None;
    for line in text.split_inclusive('\n') {
        if !line.trim().is_empty() {
            if let Some((offset, _)) = opened.filter(|(_, opening)| indent(line) <= *opening) {
                return Some(offset);
            }
            opened = open_quote(line).map(|column| (start + column, indent(line)));
        }
        start += line.len();
    }
    opened.map(|(offset, _)| offset)
}

fn open_quote(line: &str) -> Option<usize> {
    let item = line
        .trim_start()
        .strip_prefix("- ")
        .filter(|item| item.starts_with(['"', '\'']));
    let value = item
        .or(line.split_once(": ").map(|(_, value)| value))?
        .trim_start();
    let quote = value.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    let is_comment = line.trim_start().starts_with('#');
    (!is_comment && value.matches(quote).count() == 1).then_some(line.len() - value.len())
}
