//! A page as the tools stage sees it, whether `build` rendered it or `inject` read it.

use std::ops::{Deref, Range};
use std::sync::Arc;

use serde_json::{Map, Value};

use crate::diagnostic::Place;
use crate::memo::Fingerprint;
use crate::source::{Document, Source};
use crate::urls::{self, BaseUrl};

pub const DEFAULT_FIELDS: [&str; 7] = ["id", "title", "url", "date", "tags", "summary", "lang"];
/// Fields that every page has but that aren't published unless named.
pub const OTHER_FIELDS: [&str; 2] = ["section", "text"];

/// Many a page's Markdown needs no change for agents, and then a second copy isn't kept.
pub enum Markdown {
    Own(Box<str>),
    InFile(Arc<Source>, Range<usize>),
}

impl Markdown {
    pub fn new(text: &str, file: Option<&Arc<Source>>) -> Self {
        let in_file = file.and_then(|file| {
            let start = file.text.trim_end().strip_suffix(text)?.len();
            Some(Self::InFile(file.clone(), start..start + text.len()))
        });
        in_file.unwrap_or_else(|| Self::Own(text.into()))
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

/// What a page says, without its HTML comments.
pub struct Text {
    /// With absolute links.
    pub markdown: Markdown,
    /// Where a top-level block of `markdown` starts.
    pub blocks: Vec<usize>,
    /// Without markup, for search.
    pub plain: String,
    pub fingerprint: Fingerprint,
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Standing {
    /// One of `pages`.
    Listed,
    /// A section page without text. It can still declare tools.
    Unlisted,
    /// In no agent output.
    Hidden,
}

pub struct Page {
    /// Its site path.
    pub path: String,
    pub title: String,
    /// `YYYY-MM-DD`.
    pub date: Option<String>,
    pub tags: Vec<String>,
    pub summary: String,
    pub lang: String,
    /// The folder of its source.
    pub section: String,
    pub front: Arc<Document>,
    pub text: Arc<Text>,
    pub standing: Standing,
}

impl std::hash::Hash for Page {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        let Self { path, title, date, tags, summary, lang, section, front, text, standing } = self;
        (path, title, date, tags, summary, lang, section, front.source.fingerprint, text.fingerprint, standing)
            .hash(state);
    }
}

impl Page {
    pub fn id(&self) -> &str {
        urls::page_id(&self.path)
    }

    pub fn place(&self) -> Place {
        Place::new(&self.front.source, 0..0)
    }

    pub fn twin(&self) -> String {
        ["# ", &one_line(&self.title), "\n\n", &self.text.markdown, "\n"].concat()
    }

    /// The named top-level fields, of its own or from its front matter.
    pub fn record(&self, names: &[&str], base: &BaseUrl) -> Map<String, Value> {
        let some = |text: &str| (!text.is_empty()).then(|| text.into());
        let field = |name: &str| match name {
            "id" => some(self.id()),
            "title" => some(&self.title),
            "url" => Some(base.absolute(&self.path).into()),
            "date" => self.date.as_deref().and_then(some),
            "tags" => Some(self.tags.clone().into()),
            "summary" => some(&self.summary),
            "lang" => some(&self.lang),
            "section" => some(&self.section),
            "text" => some(&self.text.markdown),
            _ => self.front.root.get(name).map(|node| node.published()),
        };
        names.iter().filter_map(|name| Some(((*name).to_owned(), field(name)?))).collect()
    }
}

pub fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        line.extend((!line.is_empty()).then_some(' '));
        line.push_str(word);
    }
    line
}

/// At most `limit` characters on one line, cut between words where there are any.
pub fn shortened(text: &str, limit: usize) -> String {
    let text = one_line(&text[..text.floor_char_boundary(limit * 16)]);
    let mut starts = text.char_indices().map(|(start, _)| start).skip(limit - 1);
    let Some((end, _)) = starts.next().zip(starts.next()) else { return text };
    let head = &text[..end];
    format!("{}…", &head[..head.rfind(' ').filter(|space| *space > head.len() * 3 / 4).unwrap_or(head.len())])
}
