//! Draws diagnostics as a terminal shows them.

use std::ops::Range;

use codespan_reporting::term::termcolor::{NoColor, WriteColor};
use codespan_reporting::{diagnostic as drawn, files::SimpleFile, term};
use rustc_hash::FxHashMap;

use super::diagnostic::Diagnostic;
use super::lint::Lint;
use super::source::Span;

impl Diagnostic {
    fn draw(&self, out: &mut dyn WriteColor) {
        let mut report = if self.is_error {
            drawn::Diagnostic::error()
        } else {
            drawn::Diagnostic::warning()
        };
        report.message = printable(&self.message);
        report.code = self.lint.map(Lint::name);
        let mut file = SimpleFile::new(String::new(), String::new());
        if let Some(span) = &self.span {
            match snippet(span) {
                Some((text, range)) => {
                    file = SimpleFile::new(printable(&span.source.name), text);
                    report.labels.push(drawn::Label::primary((), range));
                }
                None => report.notes.push(printable(&format!("at {span}"))),
            }
        }
        if let Some(hint) = &self.hint {
            report.notes.push(format!("help: {}", printable(hint)));
        }
        // There is nowhere to report a failure to write a report.
        let _ = term::emit_to_write_style(out, &term::Config::default(), &file, &report);
    }

    fn draw_on_one_line(&self, span: &Span, out: &mut dyn WriteColor) {
        let lint = match self.lint {
            Some(lint) => format!("[{}]", lint.name()),
            None => String::new(),
        };
        let line = format!("{}{lint}: {span}: {}", self.severity(), self.message);
        let _ = writeln!(out, "{}", printable(&line));
    }
}

/// A text that has the span's first line at its line number, and the span's range in that text.
/// `None` if the file is empty or the line is too long to show.
fn snippet(span: &Span) -> Option<(String, Range<usize>)> {
    const LONGEST_LINE: usize = 400;
    let text = &span.source.text;
    let line_start = text[..span.range.start]
        .rfind('\n')
        .map_or(0, |newline| newline + 1);
    let line = text[line_start..].split('\n').next().unwrap_or_default();
    if text.is_empty() || line.len() > LONGEST_LINE {
        return None;
    }
    // Only the line itself is shown, so the lines before it needn't be indexed.
    let blank_lines = "\n".repeat(span.line() - 1);
    let shown_offset = |offset: usize| {
        blank_lines.len() + printable(&line[..(offset - line_start).min(line.len())]).len()
    };
    let (start, end) = (shown_offset(span.range.start), shown_offset(span.range.end));
    Some((blank_lines + &printable(line), start..end))
}

/// Spells out control characters, so that an author's text can't steer the terminal. In JSON's
/// strings, the result means the same.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let turns_direction = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if (c.is_control() && c != '\n' && c != '\t') || turns_direction {
            shown += &format!("\\u{:04x}", u32::from(c));
        } else {
            shown.push(c);
        }
    }
    shown
}

/// An old blog can have thousands of broken links, and one wrong type is an error at every row. So
/// of each lint, and of each file's errors, the first few are drawn in full, the next get a line
/// each, and the rest are counted.
pub fn draw_all<'a>(
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    out: &mut dyn WriteColor,
) {
    const IN_FULL: usize = 20;
    const LISTED: usize = 1000;
    let mut counts = FxHashMap::default();
    let mut unlisted = 0;
    for diagnostic in diagnostics {
        let file = match (diagnostic.lint, &diagnostic.span) {
            (None, Some(span)) => Some(&span.source.name),
            _ => None,
        };
        let count = counts.entry((diagnostic.lint, file)).or_insert(0);
        *count += 1;
        if *count > LISTED {
            unlisted += 1;
        } else if *count > IN_FULL
            && let Some(span) = &diagnostic.span
        {
            diagnostic.draw_on_one_line(span, out);
        } else {
            diagnostic.draw(out);
        }
    }
    if unlisted > 0 {
        let _ = writeln!(out, "{unlisted} more of these kinds aren't shown");
    }
}

pub fn plain_text<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> String {
    let mut out = NoColor::new(Vec::new());
    draw_all(diagnostics, &mut out);
    String::from_utf8_lossy(out.get_ref()).into_owned()
}
