//! Tera's errors as diagnostics.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use tera::ErrorKind;

use super::unclosed_tags::{self, Unclosed};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::source::{Source, Span};
use crate::base::text::line_start;
use crate::formats::slips;

/// A template's file, and the offset in it at which the template starts.
#[derive(Clone, Copy)]
pub struct TemplateSource<'a> {
    pub source: &'a Arc<Source>,
    pub offset: usize,
}

impl<'a> TemplateSource<'a> {
    pub fn whole(source: &'a Arc<Source>) -> Self {
        Self { source, offset: 0 }
    }

    fn text(self) -> &'a str {
        &self.source.text[self.offset..]
    }

    /// The span of a range of the template's own text.
    fn span(self, range: &Range<usize>) -> Span {
        Span::new(
            self.source,
            self.offset + range.start..self.offset + range.end,
        )
    }

    /// The span of one of the template's lines, counted from 1.
    fn line_span(self, line: usize) -> Span {
        let text = self.text();
        let start = line_start(text, line);
        let length = text[start..].find('\n').unwrap_or(0);
        self.span(&(start..start + length))
    }
}

/// `running` is the template being rendered, for errors that name no other.
pub fn explain(
    error: &tera::Error,
    sources: &BTreeMap<String, Arc<Source>>,
    running: Option<TemplateSource>,
) -> Diagnostic {
    let template = |name: &str| sources.get(name).map(TemplateSource::whole).or(running);
    if let ErrorKind::SyntaxError(report) = error.kind()
        && let Some(template) = template(report.filename())
        && let Some(Unclosed { tag, closer }) =
            unclosed_tags::find(template.text(), report.span().range.start, report.message())
    {
        return Diagnostic::error("template: this opens here and never closes")
            .at(template.span(&tag))
            .hint(format!("add `{closer}` where it should end"));
    }
    let mention = |name: &str, needle: &str| Some(template(name)?.source.find(needle));
    let text = match error.kind() {
        // Only `Bounded` can fail to write.
        ErrorKind::Io(_) => format!(
            "the page grows past the limit of {} MiB",
            limits::RENDERED_BYTES >> 20
        ),
        _ => error.to_string(),
    };
    let (message, span) = match error.kind() {
        ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => {
            let range = &report.span().range;
            let span = template(report.filename()).map(|template| template.span(range));
            (report.message(), span)
        }
        ErrorKind::MissingParent { current, parent } => (text.as_str(), mention(current, parent)),
        ErrorKind::CircularExtend { tpl, .. } => (text.as_str(), mention(tpl, "extends")),
        ErrorKind::CircularInclude { tpl, .. } => (text.as_str(), mention(tpl, "include")),
        // An unknown filter or component comes as a drawn report.
        _ => {
            let first_line = text.lines().next().unwrap_or_default();
            let span = reported_line(&text)
                .and_then(|(name, line)| Some(template(name)?.line_span(line)))
                .or_else(|| running.map(|template| template.span(&(0..0))));
            (first_line.trim_start_matches("error: "), span)
        }
    };
    let is_note = span.as_ref().is_some_and(|span| {
        span.source.name.starts_with("templates/") && span.source.name.ends_with(".md")
    });
    let hint = if is_note {
        "templates/ is for the site's theme: if this is a template for new notes, as in Obsidian, give that folder another name"
    } else {
        hint(error.kind(), message)
    };
    let explained = Diagnostic::error(format!("template: {message}"))
        .at(span)
        .hint(hint);
    if matches!(error.kind(), ErrorKind::SyntaxError(_)) {
        slips::with_lookalike(explained)
    } else {
        explained
    }
}

/// Tera tells some faults apart only by their messages.
fn hint(kind: &ErrorKind, message: &str) -> &'static str {
    const NO_TEMPLATE: &str =
        "name a template of the theme, or a file by its path below templates/, like `base.html`";
    match kind {
        ErrorKind::CircularInclude { .. } => {
            "a template can't include itself, even through others: move the shared part into a file of its own"
        }
        ErrorKind::CircularExtend { .. } => {
            "a template can't extend itself, even through others: extend another, like `base.html`"
        }
        ErrorKind::MissingParent { .. } | ErrorKind::TemplateNotFound(_) => NO_TEMPLATE,
        ErrorKind::Io(_) => "look for a loop that runs too often, or split the page",
        _ if message.starts_with("Unknown template") => NO_TEMPLATE,
        _ if message.contains("recursion depth") => {
            "a component that calls itself needs an `{% if %}` that ends the calls"
        }
        _ if message.contains("nesting is too deep") => {
            "move some of the inner tags into a component"
        }
        _ if message.contains("expression is too complex") => {
            "work it out in steps, each with a `{% set %}`"
        }
        _ => {
            "the manual's page on templates lists the variables, filters and functions; \
             `x?.y or \"default\"` allows for an absent value"
        }
    }
}

/// The template and line number that a drawn report gives, in a line like ` --> page.html:3:7`.
fn reported_line(report: &str) -> Option<(&str, usize)> {
    let location = report
        .lines()
        .find_map(|line| line.trim().strip_prefix("--> "))?;
    let (rest, _column) = location.rsplit_once(':')?;
    let (name, line) = rest.rsplit_once(':')?;
    Some((name, line.parse().ok()?))
}
