//! One type for every problem, collected during a run and drawn at its end.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex};

use codespan_reporting::term::termcolor::{NoColor, WriteColor};
use codespan_reporting::{diagnostic as drawn, files::SimpleFile, term};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::lint::Lint;
use super::memo::{Fingerprint, Memo};
use super::source::Span;

#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug)]
pub struct Details {
    pub is_error: bool,
    pub lint: Option<Lint>,
    pub message: String,
    pub span: Option<Span>,
    pub hint: Option<String>,
    /// The tool that this is about.
    pub tool: Option<String>,
}

pub type Result<T> = std::result::Result<T, Diagnostic>;

impl std::ops::Deref for Diagnostic {
    type Target = Details;
    fn deref(&self) -> &Details {
        &self.0
    }
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            is_error: true,
            lint: None,
            message: message.into(),
            span: None,
            hint: None,
            tool: None,
        }))
    }

    pub fn warning(lint: Lint, message: impl Into<String>) -> Self {
        Self::error(message).into_warning(lint)
    }

    pub fn io(action: &str, path: &Path, error: impl std::fmt::Display) -> Self {
        Self::error(format!("can't {action} {}: {error}", path.display()))
    }

    pub fn at(mut self, span: impl Into<Option<Span>>) -> Self {
        self.0.span = span.into();
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// Makes a warning stop the run, unless its lint is allowed.
    pub fn fatal(mut self) -> Self {
        self.0.is_error = true;
        self
    }

    pub fn into_warning(mut self, lint: Lint) -> Self {
        self.0.is_error = false;
        self.0.lint = Some(lint);
        self
    }

    pub fn about(mut self, tool: &str) -> Self {
        self.0.tool = Some(tool.to_owned());
        self
    }

    fn severity(&self) -> &'static str {
        if self.is_error { "error" } else { "warning" }
    }

    pub fn to_json(&self) -> Value {
        json!({
            "severity": self.severity(),
            "lint": self.lint,
            "message": self.message,
            "file": self.span.as_ref().map(|span| &span.source.name),
            "line": self.span.as_ref().map(Span::line),
            "hint": self.hint,
            "tool": self.tool,
        })
    }

    fn draw(&self, out: &mut dyn WriteColor) {
        let mut report = if self.is_error {
            drawn::Diagnostic::error()
        } else {
            drawn::Diagnostic::warning()
        };
        report.message = printable(&self.message);
        report.code = self.lint.map(Lint::name);
        let mut file = SimpleFile::new("", String::new());
        if let Some(span) = &self.span {
            match snippet(span) {
                Some((text, range)) => {
                    file = SimpleFile::new(span.source.name.as_str(), text);
                    report.labels.push(drawn::Label::primary((), range));
                }
                None => report.notes.push(format!("at {span}")),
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
    let start = blank_lines.len() + (span.range.start - line_start);
    let end = blank_lines.len() + (span.range.end - line_start).min(line.len());
    Some((blank_lines + &printable(line), start..end))
}

/// Blanks control characters, byte for byte, so that an author's text can't steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_ascii_control() && c != '\n' && c != '\t',
        " ",
    )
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

/// Keeps each value with its warnings, so that a later build repeats them.
pub type ReportingMemo<V> = Memo<(V, Arc<[Diagnostic]>)>;

/// Collects diagnostics from any thread.
#[derive(Default)]
pub struct Problems(Mutex<Vec<Diagnostic>>);

impl Problems {
    fn list(&self) -> std::sync::MutexGuard<'_, Vec<Diagnostic>> {
        self.0
            .lock()
            .unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    pub fn push(&self, diagnostic: Diagnostic) {
        self.list().push(diagnostic);
    }

    pub fn extend(&self, diagnostics: &[Diagnostic]) {
        if !diagnostics.is_empty() {
            self.list().extend_from_slice(diagnostics);
        }
    }

    /// The value, or `None` once its failure is recorded.
    pub fn keep<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|diagnostic| self.push(diagnostic)).ok()
    }

    /// The kept value for these inputs, or else a new one, with the warnings of its making. `None`
    /// if that reports an error.
    pub fn remembered<V: Clone>(
        &self,
        memo: &ReportingMemo<V>,
        key: Fingerprint,
        make: impl FnOnce(&Problems) -> Option<V>,
    ) -> Option<V> {
        let kept = memo.try_get(key, || {
            let found = Self::default();
            match make(&found) {
                Some(value) if !found.has_errors() => Ok((value, found.into_vec().into())),
                _ => Err(found.into_vec()),
            }
        });
        match &kept {
            Ok((_, warnings)) => self.extend(warnings),
            Err(diagnostics) => self.extend(diagnostics),
        }
        kept.ok().map(|(value, _)| value)
    }

    pub fn has_errors(&self) -> bool {
        self.list().iter().any(|diagnostic| diagnostic.is_error)
    }

    pub fn into_vec(self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.list())
    }

    /// Drops allowed lints and repeats, and sorts the rest by position with the errors last, where
    /// the eye lands.
    pub fn finish(self, allow: &[Lint], strict: bool) -> Vec<Diagnostic> {
        let mut list = self.into_vec();
        list.retain(|diagnostic| diagnostic.lint.is_none_or(|lint| !allow.contains(&lint)));
        let key = |diagnostic: &Diagnostic| {
            let span = diagnostic.span.as_ref();
            let position = span.map(|span| (span.source.name.clone(), span.range.start));
            (position, diagnostic.message.clone())
        };
        // Of an error and a warning that say the same, the error stays.
        list.sort_by_cached_key(|own| (key(own), !own.is_error, own.hint.clone()));
        list.dedup_by(|a, b| key(a) == key(b));
        list.sort_by_key(|diagnostic| diagnostic.is_error);
        if strict {
            for diagnostic in &mut list {
                diagnostic.0.is_error = true;
            }
        }
        list
    }
}

/// The candidate that `wrong` is most likely a slip for.
pub fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wrong: String = wrong.to_lowercase().chars().take(200).collect();
    let scored = candidates
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&wrong, &name.to_lowercase()), name));
    scored
        .filter(|(score, _)| *score >= 0.78)
        .max_by(|(a, _), (b, _)| a.total_cmp(b))
        .map(|(_, name)| name)
}

/// A hint that names the nearest candidate, or else lists them.
pub fn suggest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    if candidates.is_empty() {
        return "there is none to choose from".into();
    }
    if let Some(name) = nearest(wrong, candidates.iter().copied()) {
        return format!("did you mean `{name}`?");
    }
    let quoted: Vec<String> = candidates
        .iter()
        .take(40)
        .map(|name| format!("`{name}`"))
        .collect();
    format!("choose from {}", quoted.join(", "))
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
