//! One page of a site, whether `build` rendered it or `inject` read it.

use std::cmp::Reverse;
use std::sync::Arc;

use jiff::Zoned;

use super::address::{Address, NOT_FOUND};
use super::entry::{Entry, Role, SUMMARY_KEYS};
use crate::base::exposure::Exposure;
use crate::base::memo::{Fingerprint, fingerprint};
use crate::base::source::Span;
use crate::base::text::shortened;
use crate::base::urls::{self, BaseUrl};
use crate::config::Config;
use crate::markdown::text::Text;
use crate::markdown::{Rendered, SUMMARY_CHARS};

/// About 230 English words, or 450 Japanese characters.
const BYTES_A_MINUTE: usize = 1350;

/// What agents get of a page.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Visibility {
    /// It is one of `pages`.
    Listed,
    /// Only its tools, as it is a listing without text of its own.
    Unlisted,
    /// Nothing.
    Hidden,
}

/// What is known of a page apart from its front matter, which wins wherever it speaks.
pub struct Defaults {
    pub title: String,
    pub date: Option<Zoned>,
    pub tags: Vec<String>,
    /// Without one, the opening of its text serves.
    pub summary: Option<String>,
    pub lang: Option<String>,
    pub section: String,
    /// For the case that `exposure` doesn't hide it.
    pub visibility: Visibility,
    pub exposure: Exposure,
}

#[derive(Clone)]
pub struct Page {
    /// Its source. That of a page which `inject` can't pair with one is blank.
    pub entry: Arc<Entry>,
    /// Its site path.
    pub path: String,
    /// What decided its path.
    pub path_span: Span,
    pub title: String,
    pub date: Option<Zoned>,
    pub tags: Vec<String>,
    pub summary: Arc<str>,
    pub lang: String,
    /// The folder of its source.
    pub section: String,
    pub visibility: Visibility,
    pub exposure: Exposure,
    pub content: Arc<Rendered>,
    /// For its own text, without any that its template adds.
    pub reading_minutes: usize,
    /// For link previews: a full URL, or one without the origin, and where it is named.
    pub image: Option<(String, Span)>,
    /// Of its front matter and the fields that it has as a record, apart from `text`.
    pub fields_fingerprint: Fingerprint,
    /// Of all the above.
    pub fingerprint: Fingerprint,
}

impl Page {
    pub fn new(
        config: &Config,
        entry: Arc<Entry>,
        address: Address,
        content: Arc<Rendered>,
        image: Option<(String, Span)>,
        defaults: Defaults,
    ) -> Self {
        let summary = match entry.plain_text(&SUMMARY_KEYS).or(defaults.summary) {
            Some(stated) => shortened(&stated, 2 * SUMMARY_CHARS).into(),
            None => content.summary.clone(),
        };
        let lang = entry.lang().or(defaults.lang);
        let mut page = Self {
            path: address.path,
            path_span: address.span,
            title: entry.title.clone().unwrap_or(defaults.title),
            date: entry.date.clone().or(defaults.date),
            tags: if entry.tags.is_empty() {
                defaults.tags
            } else {
                entry.tags.clone()
            },
            summary,
            lang: lang.unwrap_or_else(|| config.site_languages[entry.language].code.clone()),
            section: defaults.section,
            visibility: if defaults.exposure.hides_from_agents() {
                Visibility::Hidden
            } else {
                defaults.visibility
            },
            exposure: defaults.exposure,
            entry,
            reading_minutes: content.text.plain.len().div_ceil(BYTES_A_MINUTE).max(1),
            content,
            image,
            fields_fingerprint: 0,
            fingerprint: 0,
        };
        let source = &page.entry.front.source;
        page.fields_fingerprint = fingerprint(&(
            &source.name,
            &source.text[..page.entry.body],
            // A diagnostic about a whole page shows this.
            source.text.lines().next(),
            &page.path,
            &page.title,
            &page.date,
            &page.tags,
            &page.summary,
            (&page.lang, page.entry.language),
            page.listing_section(),
        ));
        page.fingerprint = fingerprint(&(
            page.fields_fingerprint,
            source.fingerprint,
            &page.section,
            page.visibility,
            page.exposure.is_noindex(),
            page.exposure.previewed.as_ref().map(|mark| &mark.reason),
            page.content.fingerprint,
            page.image.as_ref().map(|(href, _)| href),
        ));
        page
    }

    pub fn id(&self) -> &str {
        urls::page_id(&self.path)
    }

    pub fn is_not_found(&self) -> bool {
        is_error_page(&self.entry, &self.path)
    }

    /// Whether listings, menus and the switcher of languages may show it.
    pub fn is_shown(&self) -> bool {
        !self.is_not_found() && !self.exposure.is_unlisted() && !urls::is_plain_file(&self.path)
    }

    /// Whether the listing of its own section has it.
    pub fn is_in_section(&self) -> bool {
        self.entry.role != Role::Section && self.is_shown()
    }

    /// Whether the other listings and the pages of terms have it.
    pub fn is_ordinary(&self) -> bool {
        self.is_in_section() && self.exposure.protected_area.is_none()
    }

    /// The folder that lists it. A bundle's is the one above its own.
    pub fn listing_section(&self) -> &str {
        if self.entry.role == Role::Bundle {
            self.entry.section()
        } else {
            &self.section
        }
    }

    /// The same page, with another text for agents.
    pub fn with_text(&self, text: Text) -> Self {
        let mut page = self.clone();
        page.visibility = Visibility::Listed;
        page.fingerprint = fingerprint(&(self.fingerprint, text.fingerprint));
        let content = Arc::make_mut(&mut page.content);
        content.fingerprint = fingerprint(&(content.fingerprint, text.fingerprint));
        content.text = text;
        page
    }

    pub fn image_url(&self, base: &BaseUrl) -> Option<String> {
        let (href, _) = self.image.as_ref()?;
        base.url().join(href).ok().map(String::from)
    }

    /// Its date as `YYYY-MM-DD`.
    pub fn day(&self) -> Option<String> {
        self.date.as_ref().map(|date| date.date().to_string())
    }

    /// The start of its source.
    pub fn span(&self) -> Span {
        Span::new(&self.entry.front.source, 0..0)
    }
}

/// `path` is its site path.
pub fn is_error_page(entry: &Entry, path: &str) -> bool {
    path == NOT_FOUND || (entry.language > 0 && urls::last_segment(path) == NOT_FOUND)
}

/// Undated pages come last, and ids decide between equals.
pub fn sort_newest_first(pages: &mut [Arc<Page>]) {
    pages.sort_by_cached_key(|page| {
        let timestamp = page.date.as_ref().map(Zoned::timestamp);
        (Reverse(timestamp), page.id().to_owned())
    });
}
