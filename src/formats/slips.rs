//! Names the causes of a syntax error that its message doesn't show: what pasting, typing aids and
//! merges leave in a file.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Source, Span};

/// A line that no data format has a use for.
pub fn stray_line(source: &Arc<Source>, range: Range<usize>) -> Option<Diagnostic> {
    let text = &source.text[range.clone()];
    let span_at = |offset: usize, length: usize| {
        Span::new(source, range.start + offset..range.start + offset + length)
    };
    let trimmed = text.trim_start();
    if trimmed.starts_with("```") {
        let error = Diagnostic::error("the data starts with a Markdown code fence")
            .at(span_at(text.len() - trimmed.len(), 3))
            .hint("delete the lines that start with ```");
        return Some(error);
    }
    let mut markers = memchr::memmem::find_iter(text.as_bytes(), "<<<<<<< ");
    let marker = markers.find(|start| *start == 0 || text[..*start].ends_with('\n'))?;
    if !text[marker..].contains("\n>>>>>>> ") {
        return None;
    }
    let error = Diagnostic::error("the file has an unresolved merge conflict")
        .at(span_at(marker, 7))
        .hint(
            "keep one version, and delete the lines that start with <<<<<<<, ======= and >>>>>>>",
        );
    Some(error)
}

/// The error with a better hint, if it stands at a character that only looks like the right one.
pub fn with_lookalike(error: Diagnostic) -> Diagnostic {
    let found = error
        .span
        .as_ref()
        .and_then(|span| span.source.text[span.range.start..].chars().next());
    let hint = match found {
        Some('\u{a0}' | '\u{202f}') => "this is a no-break space: type a plain one",
        Some('\u{3000}' | '\u{ff01}'..='\u{ff5e}') => {
            "this is a full-width character: type a plain one"
        }
        Some('\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}') => {
            "this is an invisible character: delete it"
        }
        Some('\u{2018}'..='\u{201f}') => "this is a curly quote: type a straight one",
        _ => return error,
    };
    error.hint(hint)
}

/// A syntax error within a bracket that never closes, moved to that bracket. A parser notices it only
/// at what follows, or at the end. `range` is the part of the file that was parsed.
pub fn at_unclosed_bracket(error: Diagnostic, range: Range<usize>) -> Diagnostic {
    let Some(fault) = &error.span else {
        return error;
    };
    let text = &fault.source.text[range.clone()];
    let Some(opening) = unclosed_bracket(text, fault.range.start.saturating_sub(range.start))
    else {
        return error;
    };
    let bracket = &text[opening..=opening];
    let format = error.message.split(':').next().unwrap_or_default();
    let start = range.start + opening;
    Diagnostic::error(format!(
        "{format}: a `{bracket}` opens here and never closes"
    ))
    .at(Span::new(&fault.source, start..start + 1))
    .hint(format!(
        "add `{}` after its last item; if the file is cut off, export it again",
        closer_of(bracket)
    ))
}

fn closer_of(bracket: &str) -> &'static str {
    if bracket == "[" { "]" } else { "}" }
}

/// The innermost bracket that is open at an offset, if the text has too few to close it.
fn unclosed_bracket(text: &str, fault: usize) -> Option<usize> {
    /// Quoted text and comments match too, so that their brackets don't.
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?m)"""(?s:.*?)"""|'''(?s:.*?)'''|"(?:[^"\\\n]|\\.)*"|(?-u:\B)'[^'\n]*'|(?:^|\s)#.*|[\[\]{}]"#)
            .expect("the pattern is valid")
    });
    let opens = |token: &str| matches!(token, "[" | "{");
    let tokens = TOKEN
        .find_iter(text)
        .map(|token| (token.start(), token.as_str()));
    let brackets: Vec<_> = tokens
        .filter(|(_, token)| opens(token) || matches!(*token, "]" | "}"))
        .collect();

    let mut open = Vec::new();
    for (offset, token) in brackets
        .iter()
        .copied()
        .take_while(|(offset, _)| *offset < fault)
    {
        if opens(token) {
            open.push((offset, token));
        } else {
            open.pop();
        }
    }
    let (offset, bracket) = open.pop()?;
    let count = |wanted: &str| {
        brackets
            .iter()
            .filter(|(_, token)| *token == wanted)
            .count()
    };
    (count(bracket) > count(closer_of(bracket))).then_some(offset)
}
