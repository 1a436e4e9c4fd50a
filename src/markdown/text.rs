//! What agents get of a page's text.

use std::ops::{Deref, Range};
use std::sync::Arc;

use crate::base::memo::Fingerprint;
use crate::base::source::Source;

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
    /// Without markup, for search.
    pub plain: Arc<str>,
    pub fingerprint: Fingerprint,
}
