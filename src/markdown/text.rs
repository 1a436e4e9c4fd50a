//! What agents get of a page's text.

use std::ops::{Deref, Range};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::headings::Heading;
use crate::base::memo::{Fingerprint, fingerprint};
use crate::base::source::Source;
use crate::base::text::letters;

/// Many a page's Markdown needs no change for agents, and then a second copy isn't kept.
#[derive(Clone)]
pub enum Markdown {
    Own(Box<str>),
    InFile(Arc<Source>, Range<usize>),
}

impl Markdown {
    pub fn new(text: &str, file: Option<&Arc<Source>>) -> Self {
        if let Some(file) = file
            && let Some(before) = file.text.trim_end().strip_suffix(text)
        {
            let start = before.len();
            return Self::InFile(file.clone(), start..start + text.len());
        }
        Self::Own(text.into())
    }
}

impl Deref for Markdown {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Own(text) => text,
            Self::InFile(file, range) => &file.text[range.clone()],
        }
    }
}

/// What a page says, without what readers can't see.
#[derive(Clone)]
pub struct Text {
    /// With absolute links.
    pub markdown: Markdown,
    /// Where a top-level block of `markdown` starts.
    pub blocks: Vec<usize>,
    /// Without markup, for search. An empty line ends each top-level block.
    pub plain: Arc<str>,
    /// The headings that a link can lead to, once `with_ids` has run.
    pub sections: Vec<TextSection>,
    pub fingerprint: Fingerprint,
}

#[derive(Clone)]
pub struct TextSection {
    pub heading: Heading,
    /// Where it starts in `markdown`.
    pub in_markdown: usize,
    /// Where it starts in `plain`.
    pub in_plain: usize,
}

impl Text {
    /// Gives each section the id of its heading in the page's HTML, and drops those without one.
    pub fn with_ids(mut self, in_html: &[Heading]) -> Self {
        let mut ids = FxHashMap::<String, Vec<&str>>::default();
        for heading in in_html.iter().rev() {
            ids.entry(letters(&heading.title))
                .or_default()
                .push(&heading.id);
        }
        self.sections.retain_mut(|TextSection { heading, .. }| {
            let id = ids.get_mut(&letters(&heading.title)).and_then(Vec::pop);
            heading.id = id.unwrap_or_default().to_owned();
            !heading.id.is_empty()
        });
        let ids = Vec::from_iter(
            self.sections
                .iter()
                .map(|own| (&own.heading.id, own.in_plain)),
        );
        self.fingerprint = fingerprint(&(self.fingerprint, ids));
        self
    }

    /// What readers see of a section's heading.
    pub fn title_of(&self, section: &TextSection) -> &str {
        self.plain[section.in_plain..]
            .lines()
            .next()
            .unwrap_or_default()
    }
}
