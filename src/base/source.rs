//! A text file in memory, and the stretches of it that diagnostics point at.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::memo::{Fingerprint, fingerprint};

/// A text file, with `\n` line ends and no byte order mark.
#[derive(Debug)]
pub struct Source {
    /// The path that diagnostics show.
    pub name: String,
    pub text: String,
    pub fingerprint: Fingerprint,
    /// For a text that was made from a part of a file, that part. Every span in the text is this.
    origin: Option<Span>,
    /// Found when a diagnostic first needs them.
    newlines: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Self::with_origin(name.into(), text.into(), None)
    }

    /// A text that nobody wrote, whose problems are reported at `origin`.
    pub fn made_from(origin: &Span, text: String) -> Arc<Self> {
        Self::with_origin(origin.to_string(), text, Some(origin.clone()))
    }

    fn with_origin(name: String, mut text: String, origin: Option<Span>) -> Arc<Self> {
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        Arc::new(Self {
            fingerprint: fingerprint(&(&name, &text)),
            name,
            text,
            origin,
            newlines: OnceLock::new(),
        })
    }

    /// The line of an offset, counted from 1.
    fn line_at(&self, offset: usize) -> usize {
        let newlines = self
            .newlines
            .get_or_init(|| memchr::memchr_iter(b'\n', self.text.as_bytes()).collect());
        newlines.partition_point(|newline| *newline < offset) + 1
    }

    /// Where a text first stands, or else the start of the file.
    pub fn find(self: &Arc<Self>, text: &str) -> Span {
        match self.text.find(text) {
            Some(start) => Span::new(self, start..start + text.len()),
            None => Span::new(self, 0..0),
        }
    }
}

/// A stretch of a source file.
#[derive(Clone, Debug)]
pub struct Span {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Span {
    pub fn new(source: &Arc<Source>, range: Range<usize>) -> Self {
        if let Some(origin) = &source.origin {
            return origin.clone();
        }
        let within = |offset| source.text.floor_char_boundary(offset);
        Self {
            source: source.clone(),
            range: within(range.start)..within(range.end.max(range.start)),
        }
    }

    /// A file as a whole, whose text has no bearing.
    pub fn file(name: &str) -> Self {
        Self::new(&Source::new(name, ""), 0..0)
    }

    pub fn line(&self) -> usize {
        self.source.line_at(self.range.start)
    }
}

impl std::fmt::Display for Span {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.source.name, self.line())
    }
}
