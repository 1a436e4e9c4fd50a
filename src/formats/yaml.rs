//! YAML. This is the only module that names `serde_yaml`.

use std::ops::Range;
use std::sync::Arc;

use super::scan::{Scan, too_deep, without_position};
use super::{Format, Node, quotes, slips};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::limits;
use crate::base::source::{Source, Span};
use crate::base::text::line_start;

pub fn parse(source: &Arc<Source>, range: Range<usize>) -> Result<Node> {
    let text = &source.text[range.clone()];
    let span_at = |offset: usize| Span::new(source, range.start + offset..range.start + offset + 1);
    if let Some(offset) = runaway_bracket(text) {
        let error = Diagnostic::error(too_deep());
        return Err(error
            .at(span_at(offset))
            .hint("close the brackets, or flatten the data"));
    }
    let failed = |error: serde_yaml::Error| {
        let fault = fault_offset(&error, text);
        match quotes::unclosed_in_yaml(text).filter(|quote| *quote <= fault) {
            Some(quote) => Diagnostic::error("invalid YAML: a quote opens here and never closes")
                .at(span_at(quote))
                .hint("close it at the end of the value, with the same straight quote"),
            // Outside such a list or map, a bracket may be plain text.
            None if error.to_string().contains("while parsing a flow") => {
                slips::at_unclosed_bracket(syntax_error(&error, span_at(fault)), range.clone())
            }
            None => syntax_error(&error, span_at(fault)),
        }
    };
    let scan = Scan::new(&source.text, text.len(), Format::Yaml);
    // A closing `---` starts an empty second document, which is no reason to refuse the file.
    let mut found: Option<(usize, Node)> = None;
    for (index, document) in serde_yaml::Deserializer::from_str(text).enumerate() {
        let node = scan.shape(document).map_err(failed)?;
        if node.is_null() {
            continue;
        }
        if found.is_some() {
            let second = text.find("\n---").map_or(0, |newline| newline + 1);
            return Err(Diagnostic::error("invalid YAML: more than one document")
                .at(span_at(second))
                .hint("write one list, without `---` between its items"));
        }
        found = Some((index, node));
    }
    let (index, mut node) = found.unwrap_or_default();
    if scan.saw_number.get()
        && let Some(document) = serde_yaml::Deserializer::from_str(text).nth(index)
    {
        scan.numbers(document, &mut node).map_err(failed)?;
    }
    Ok(node)
}

fn syntax_error(error: &serde_yaml::Error, span: Span) -> Diagnostic {
    let full = error
        .to_string()
        .replace("repetition limit exceeded", "aliases expand past the limit");
    // The path to a value that is past a limit is as long as the nesting is deep.
    let message = match full.rsplit_once(": ") {
        Some((_path, cause)) if cause.contains("limit") => cause,
        _ => &full,
    };
    let hint = hint(&span, message);
    Diagnostic::error(format!("invalid YAML: {}", without_position(message)))
        .at(span)
        .hint(hint)
}

fn fault_offset(error: &serde_yaml::Error, text: &str) -> usize {
    key_start(error, text)
        .or(error.location().map(|location| location.index()))
        .unwrap_or(0)
}

/// A key without its `: ` is noticed only at the next token. The message has the line where it
/// starts.
fn key_start(error: &serde_yaml::Error, text: &str) -> Option<usize> {
    let message = error.to_string();
    let (_, rest) = message.rsplit_once("a simple key at line ")?;
    let line: usize = rest.split(' ').next()?.parse().ok()?;
    Some(line_start(text, line))
}

/// The parser takes quadratic time in open brackets, before it reports any depth. Brackets in text
/// count too, so this threshold is far above the stated limit.
fn runaway_bracket(text: &str) -> Option<usize> {
    let mut depth = 0usize;
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > 20 * limits::NESTING {
            return Some(offset);
        }
    }
    None
}

fn hint(span: &Span, message: &str) -> &'static str {
    // The parser often notices a fault one line late.
    let lines: String = span
        .source
        .text
        .lines()
        .take(span.line())
        .skip(span.line().saturating_sub(2))
        .collect();
    if message.contains("limit") {
        "flatten the data, and use fewer nested aliases"
    } else if message.contains("control characters") {
        "remove the control character, and save the file as UTF-8"
    } else if lines.contains('\t') {
        "indent with spaces: YAML doesn't allow tabs"
    } else if lines.contains(['\u{a0}', '\u{3000}', '：']) {
        "this line or the one before has a no-break space, \
         or a full-width space or colon: type a plain one"
    } else {
        "check the indentation and the space after each `key:`, \
         and quote text that has `: ` or starts with a symbol"
    }
}

/// A text as YAML that may stand within brackets, with quotes only where it needs them.
pub fn text(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || " _./-()".contains(c);
    let is_text = serde_yaml::from_str::<serde_yaml::Value>(text)
        .is_ok_and(|value| value.as_str() == Some(text));
    if is_text && text.starts_with(char::is_alphabetic) && text.chars().all(is_plain) {
        return text.to_owned();
    }
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control()
            || matches!(
                c,
                '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
            ) =>
        {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.into(),
    };
    format!("\"{}\"", String::from_iter(text.chars().map(escaped)))
}
