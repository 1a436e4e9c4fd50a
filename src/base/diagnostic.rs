//! One type for every problem, collected during a run and drawn at its end.

use std::path::Path;
use std::sync::Mutex;

use codespan_reporting::term::termcolor::{NoColor, WriteColor};
use codespan_reporting::{diagnostic as drawn, files::SimpleFile, term};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::lint::Lint;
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
        let mut warning = Self::error(message);
        (warning.0.is_error, warning.0.lint) = (false, Some(lint));
        warning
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
        const LONGEST_LINE: usize = 400;
        let mut shape = if self.is_error {
            drawn::Diagnostic::error()
        } else {
            drawn::Diagnostic::warning()
        };
        shape.message = printable(&self.message);
        shape.code = self.lint.map(Lint::name);
        let (mut name, mut text) = ("", String::new());
        if let Some(span) = &self.span {
            let all = &span.source.text;
            let start = all[..span.range.start]
                .rfind('\n')
                .map_or(0, |newline| newline + 1);
            let end = all[start..]
                .find('\n')
                .map_or(all.len(), |newline| start + newline);
            if all.is_empty() || end - start > LONGEST_LINE {
                shape.notes.push(format!("at {span}"));
            } else {
                // Only the line itself is shown, so the lines before it needn't be indexed.
                let before = span.line() - 1;
                (name, text) = (
                    &span.source.name,
                    "\n".repeat(before) + &printable(&all[start..end]),
                );
                let range =
                    span.range.start - start + before..span.range.end.min(end) - start + before;
                shape.labels.push(drawn::Label::primary((), range));
            }
        }
        shape.notes.extend(
            self.hint
                .iter()
                .map(|hint| format!("help: {}", printable(hint))),
        );
        // There is nowhere to report a failure to write a report.
        let _ = term::emit_to_write_style(
            out,
            &term::Config::default(),
            &SimpleFile::new(name, text),
            &shape,
        );
    }
}

/// Blanks control characters, byte for byte, so that an author's text can't steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_ascii_control() && c != '\n' && c != '\t',
        " ",
    )
}

/// An old blog can have thousands of broken links, and one wrong type is an error at every row. So of each lint,
/// and of each file's errors, the first few are drawn in full, the next get a line each, and the rest are counted.
pub fn draw_all<'a>(
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    out: &mut dyn WriteColor,
) {
    const IN_FULL: usize = 20;
    const LISTED: usize = 1000;
    let (mut counts, mut unlisted) = (FxHashMap::default(), 0);
    for diagnostic in diagnostics {
        let file = diagnostic
            .span
            .as_ref()
            .filter(|_| diagnostic.lint.is_none())
            .map(|span| &span.source.name);
        let count = *counts
            .entry((diagnostic.lint, file))
            .and_modify(|count| *count += 1)
            .or_insert(1);
        match &diagnostic.span {
            _ if count > LISTED => unlisted += 1,
            Some(span) if count > IN_FULL => {
                let lint = diagnostic
                    .lint
                    .map(|lint| format!("[{}]", lint.name()))
                    .unwrap_or_default();
                let line = format!(
                    "{}{lint}: {span}: {}",
                    diagnostic.severity(),
                    diagnostic.message
                );
                let _ = writeln!(out, "{}", printable(&line));
            }
            _ => diagnostic.draw(out),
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

    pub fn has_errors(&self) -> bool {
        self.list().iter().any(|diagnostic| diagnostic.is_error)
    }

    pub fn into_vec(self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.list())
    }

    /// Drops allowed lints and repeats, and sorts the rest by position with the errors last, where the eye lands.
    pub fn finish(self, allow: &[Lint], strict: bool) -> Vec<Diagnostic> {
        let mut list = self.into_vec();
        list.retain(|diagnostic| diagnostic.lint.is_none_or(|lint| !allow.contains(&lint)));
        let key = |d: &Diagnostic| {
            (
                d.is_error,
                d.span
                    .as_ref()
                    .map(|p| (p.source.name.clone(), p.range.start)),
                d.message.clone(),
            )
        };
        list.sort_by_cached_key(|d| (key(d), d.hint.clone()));
        list.dedup_by(|a, b| key(a) == key(b));
        list.iter_mut()
            .for_each(|diagnostic| diagnostic.0.is_error |= strict);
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
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// A hint that names the nearest candidate, or else lists them.
pub fn suggest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    match nearest(wrong, candidates.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None if candidates.is_empty() => "there is none to choose from".into(),
        None => format!(
            "choose from {}",
            candidates
                .iter()
                .take(40)
                .map(|name| format!("`{name}`"))
                .collect::<Vec<_>>()
                .join(", ")
        ),
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
