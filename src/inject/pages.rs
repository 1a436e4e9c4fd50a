//! Makes the pages that tools see, from built pages and their sources.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use super::addresses;
use super::built::{BuiltPage, Content};
use super::matching::loose;
use super::teasers::{self, Words};
use crate::base::exposure::{Effect, Mark};
use crate::base::source::Span;
use crate::base::urls::{self, folders_of};
use crate::config::Config;
use crate::markdown;
use crate::site::address::Address;
use crate::site::entry::{Entry, Role};
use crate::site::hiding::SourceExposure;
use crate::site::page::{Defaults, Page, Visibility};

const TAXONOMIES: [&str; 4] = ["tags", "tag", "categories", "category"];

/// What one page's visibility depends on among the others.
pub struct Overview<'a> {
    config: &'a Config,
    /// Each id, with its page's title.
    titles: FxHashMap<&'a str, Option<&'a str>>,
    /// The ids that have pages below them.
    parents: FxHashSet<&'a str>,
    /// Descriptions that a theme repeats on every page that has none of its own.
    stock_summaries: FxHashSet<&'a str>,
    has_sources: bool,
    /// The pages that their author hid, by id.
    hidden: FxHashMap<&'a str, Words>,
    /// The hidden sources, by a `loose` title that no public page has.
    hidden_by_title: FxHashMap<String, Words>,
}

/// A built page that can be read, and what is known of it.
#[derive(Clone, Copy)]
pub struct HostPage<'a> {
    pub built: &'a BuiltPage,
    pub content: &'a Content,
    pub source: Option<&'a Arc<Entry>>,
    /// Why it is hidden.
    pub cause: Option<&'a Mark>,
}

impl<'a> HostPage<'a> {
    fn entry(&self) -> Option<&'a Entry> {
        self.source.map(Arc::as_ref)
    }
}

impl<'a> Overview<'a> {
    pub fn new(config: &'a Config, pages: &[HostPage<'a>], sources: &[SourceExposure]) -> Self {
        let titles: FxHashMap<_, _> = (pages.iter())
            .map(|page| (page.built.id(), page.content.title.as_deref()))
            .collect();
        let originals = pages.iter().filter(|page| !page.built.is_version);
        let mut parents: FxHashSet<_> = originals
            .flat_map(|page| folders_of(page.built.id()))
            .collect();
        if titles.len() > 1 {
            parents.insert("");
        }
        let mut overview = Self {
            config,
            titles,
            parents,
            stock_summaries: stock_summaries(pages),
            has_sources: pages.iter().any(|page| page.source.is_some()),
            hidden: FxHashMap::default(),
            hidden_by_title: hidden_by_title(pages, sources),
        };
        overview.hidden = pages
            .iter()
            .filter_map(|page| overview.hidden_words(page))
            .collect();
        overview
    }

    fn hidden_words(&self, page: &HostPage<'a>) -> Option<(&'a str, Words)> {
        let (id, content, entry) = (page.built.id(), page.content, page.entry());
        // Themes mark every tag's page `noindex`, and the tag is public all the same.
        let is_public_tag =
            entry.is_none() && is_taxonomy(id) && page.cause?.effect == Effect::Noindex;
        if page.cause.is_none() || is_public_tag {
            return None;
        }
        // A listing's words are those of the pages that it lists, but for what its source says.
        let text = if self.lists_pages(id, content) {
            entry.map_or("", Entry::markdown)
        } else {
            &content.markdown
        };
        let title = content.title.as_deref().unwrap_or_default();
        let summary = entry
            .and_then(Entry::summary)
            .or(self.own_summary(content))
            .unwrap_or_default();
        Some((id, Words::new(&[title, summary, text].join("\n"))))
    }

    fn lists_pages(&self, id: &str, content: &Content) -> bool {
        self.parents.contains(id) || content.is_listing
    }

    fn own_summary<'c>(&self, content: &'c Content) -> Option<&'c str> {
        content
            .summary
            .as_deref()
            .filter(|summary| !self.stock_summaries.contains(summary))
    }

    /// A page's Markdown without what its generator shows there of hidden pages.
    fn public_text<'c>(
        &self,
        id: &str,
        content: &'c Content,
        entry: Option<&Entry>,
        link_base: Option<&Url>,
    ) -> Cow<'c, str> {
        // Without a source to compare with, a link on an ordinary page is taken for its author's
        // own.
        let has_hidden = !self.hidden.is_empty() || !self.hidden_by_title.is_empty();
        if !has_hidden || (entry.is_none() && !self.lists_pages(id, content)) {
            return content.markdown.as_str().into();
        }
        let source = || {
            let source = entry.map_or("", Entry::markdown);
            Words::new(&markdown::plain(source))
        };
        let hidden = |link: &str| self.hidden_target(&link_base?.join(link).ok()?, content);
        let titled = |title: &str| self.hidden_by_title.get(&loose(title));
        teasers::without(&content.markdown, &source, hidden, titled).into()
    }

    /// The words of the hidden page that a link in `content` leads to.
    fn hidden_target(&self, url: &Url, content: &Content) -> Option<&Words> {
        let id = &*addresses::id_at(url, self.config)?;
        let words = self.hidden.get(id)?;
        // A hidden page with the same title is a copy of this one, as for printing.
        let is_copy = self.titles.get(id) == Some(&content.title.as_deref());
        if is_copy { None } else { Some(words) }
    }

    /// `/page/2/`, Jekyll's `/page2/`, and the `/blog/2/` of Eleventy and Astro.
    fn is_pagination(&self, id: &str, content: &Content) -> bool {
        let id = id.trim_end_matches(".html");
        let (parent, last) = id.rsplit_once('/').unwrap_or(("", id));
        if let Some(number) = last.strip_prefix("page") {
            return is_page_number(number.trim_start_matches('-'));
        }
        if !is_page_number(last) {
            return false;
        }
        if urls::last_segment(parent) == "page" {
            return true;
        }
        let Some(parent_title) = self.titles.get(parent) else {
            return false;
        };
        // A numbered chapter has a title and prose of its own.
        let repeats_title = parent_title
            .zip(content.title.as_deref())
            .is_some_and(|(first, own)| unnumbered(first) == unnumbered(own));
        let may_be_a_year = last.len() == 4;
        !may_be_a_year && (repeats_title || content.is_listing)
    }

    fn visibility(&self, page: &HostPage) -> Visibility {
        let (id, content, entry) = (page.built.id(), page.content, page.entry());
        if is_404_page(id)
            || page.built.is_version
            || page.cause.is_some()
            || (entry.is_none() && self.is_pagination(id, content))
        {
            return Visibility::Hidden;
        }
        let is_parent = self.parents.contains(id);
        let is_unlisted = match entry {
            Some(entry) => {
                (entry.role == Role::Section || is_parent) && has_no_text(entry, content)
            }
            None => {
                let is_generated = is_parent && (self.has_sources || content.is_listing);
                is_taxonomy(id) || (is_generated && !(id.is_empty() && is_own_home(content)))
            }
        };
        if is_unlisted {
            Visibility::Unlisted
        } else {
            Visibility::Listed
        }
    }

    pub fn page(&self, page: &HostPage) -> Page {
        let HostPage {
            built,
            content,
            source,
            cause,
        } = *page;
        let entry = page.entry();
        let config = self.config;
        let id = built.id();
        let visibility = self.visibility(page);
        let title = entry
            .and_then(|entry| entry.title.as_ref())
            .or(content.title.as_ref())
            .map_or(urls::page_id(&built.path), String::as_str);
        let page_url = config.base.absolute(&built.path);
        let link_base = built.link_base(config);
        let public = if visibility == Visibility::Listed {
            self.public_text(id, content, entry, link_base.as_ref())
        } else {
            Cow::Borrowed("")
        };
        let converted = markdown::Converted {
            title,
            page_url: &page_url,
            link_base: link_base.as_ref(),
            headings: &content.headings,
        };
        let text = converted.render(&public);

        let section = match entry {
            Some(entry) => entry.folder(),
            None if self.parents.contains(id) => id,
            None => urls::parent(id),
        };
        let defaults = Defaults {
            title: title.to_owned(),
            date: content.date.clone(),
            tags: content.tags.clone(),
            summary: self.own_summary(content).map(String::from),
            lang: content.lang.clone(),
            section: section.to_owned(),
            visibility,
            exposure: cause.into_iter().cloned().collect(),
        };
        let address = Address {
            path: built.path.clone(),
            span: Span::file(&built.file.name),
        };
        let source = source
            .cloned()
            .unwrap_or_else(|| Arc::new(Entry::blank(&built.file.name)));
        Page::new(config, source, address, Arc::new(text), None, defaults)
    }
}

/// A generator may list a source that it makes no page of.
fn hidden_by_title(pages: &[HostPage], sources: &[SourceExposure]) -> FxHashMap<String, Words> {
    let mut texts = FxHashMap::<String, String>::default();
    for SourceExposure {
        entry, exposure, ..
    } in sources
    {
        if let Some(title) = entry
            .title
            .as_deref()
            .filter(|_| exposure.hides_from_agents())
        {
            let text = markdown::plain(entry.markdown());
            let summary = entry.summary().unwrap_or_default();
            *texts.entry(loose(title)).or_default() += &format!("{title}\n{summary}\n{text}\n");
        }
    }
    texts.remove("");
    for page in pages.iter().filter(|page| page.cause.is_none()) {
        if let Some(title) = &page.content.title {
            texts.remove(&loose(title));
        }
    }
    texts
        .into_iter()
        .map(|(title, text)| (title, Words::new(&text)))
        .collect()
}

fn stock_summaries<'a>(pages: &[HostPage<'a>]) -> FxHashSet<&'a str> {
    let mut counts = FxHashMap::<&str, usize>::default();
    for page in pages {
        if let Some(summary) = &page.content.summary {
            *counts.entry(summary).or_default() += 1;
        }
    }
    counts
        .into_iter()
        .filter(|(_, count)| *count > 2)
        .map(|(summary, _)| summary)
        .collect()
}

fn is_404_page(id: &str) -> bool {
    matches!(urls::last_segment(id), "404" | "404.html") && id.matches('/').count() < 2
}

fn is_page_number(text: &str) -> bool {
    text.len() <= 4 && !text.starts_with('0') && text.parse::<u32>().is_ok()
}

/// A source may be no more than a template's loop over other pages.
fn has_no_text(entry: &Entry, content: &Content) -> bool {
    let source = entry.markdown();
    source.trim().is_empty() || (source.contains("endfor") && content.is_listing)
}

fn is_taxonomy(id: &str) -> bool {
    id.split('/').take(2).any(|name| TAXONOMIES.contains(&name))
}

/// A home page that a template alone makes may still say something.
fn is_own_home(content: &Content) -> bool {
    !content.is_listing
        && content
            .markdown
            .lines()
            .any(|line| line.starts_with(char::is_alphabetic))
}

/// A title without what pagination adds to it, as in "Blog, page 2".
fn unnumbered(title: &str) -> String {
    title
        .to_lowercase()
        .replace("page", "")
        .chars()
        .filter(|c| c.is_alphabetic())
        .collect()
}
