//! Names the causes of a syntax error that its message doesn't show: what pasting, typing aids and
//! merges leave in a file.

use std::ops::Range;
use std::sync::Arc;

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
