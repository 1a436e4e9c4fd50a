//! What agents get of a page's text.

use std::ops::{Deref, Range};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::headings::Heading;
use crate::base::json::json_units;
use crate::base::memo::{Fingerprint, fingerprint};
use crate::base::source::Source;
use crate::base::text::{letters, shortened};
use crate::base::urls;

const TITLE_CHARS: usize = 80;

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
///
/// It knows what its pieces take in an answer, so that a rebuild needn't read every page again.
#[derive(Clone)]
pub struct Text {
    /// With absolute links.
    pub markdown: Markdown,
    /// The top-level blocks of `markdown`, which leave no gaps.
    pub blocks: Vec<TextBlock>,
    /// Without markup, for search. An empty line ends each top-level block.
    pub plain: Arc<str>,
    /// The headings that a link can lead to, once `with_ids` has run.
    pub sections: Vec<TextSection>,
    pub fingerprint: Fingerprint,
}

#[derive(Clone)]
pub struct TextBlock {
    pub end: usize,
    pub units: usize,
}

impl TextBlock {
    /// `starts` are those of the blocks after the first.
    pub fn all(markdown: &str, starts: &[usize]) -> Vec<Self> {
        let mut start = 0;
        let block = |end| {
            let units = json_units(&markdown[start..end]);
            start = end;
            Self { end, units }
        };
        starts
            .iter()
            .copied()
            .chain([markdown.len()])
            .map(block)
            .collect()
    }
}

#[derive(Clone)]
pub struct TextSection {
    pub heading: Heading,
    /// Where it starts in `markdown`.
    pub in_markdown: usize,
    /// Where it starts in `plain`.
    pub in_plain: usize,
    /// Known once `with_ids` has run.
    pub units: SectionUnits,
}

/// What a section's names take in an answer.
#[derive(Clone, Default)]
pub struct SectionUnits {
    pub title: usize,
    pub id: usize,
    /// Its id as a URL has it.
    pub fragment: usize,
}

impl TextSection {
    fn title_in(&self, plain: &str) -> String {
        let line = plain[self.in_plain..].lines().next().unwrap_or_default();
        shortened(line, TITLE_CHARS)
    }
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
        for section in &mut self.sections {
            section.units = SectionUnits {
                title: json_units(&section.title_in(&self.plain)),
                id: json_units(&section.heading.id),
                fragment: urls::encode(&section.heading.id).len(),
            };
        }
        let ids = Vec::from_iter(
            self.sections
                .iter()
                .map(|section| (&section.heading.id, section.in_plain)),
        );
        self.fingerprint = fingerprint(&(self.fingerprint, ids));
        self
    }

    /// A section's heading as answers name it.
    pub fn title_of(&self, section: &TextSection) -> String {
        section.title_in(&self.plain)
    }
}
