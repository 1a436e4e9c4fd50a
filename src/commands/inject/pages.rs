//! Makes the pages that tools see, from built pages and their sources.

use std::borrow::Cow;
use std::sync::Arc;

use globset::GlobSet;
use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use super::built::{BuiltPage, Content};
use super::teasers::{self, Words};
use crate::base::source::Span;
use crate::base::urls::{self, folders_of};
use crate::config::Config;
use crate::markdown::{self, Parsed};
use crate::site::address::Address;
use crate::site::entry::{Entry, Role};
use crate::site::links::is_local;
use crate::site::page::{Defaults, Page, Visibility};

const TAXONOMIES: [&str; 4] = ["tags", "tag", "categories", "category"];

/// What one page's visibility depends on among the others.
pub struct Overview<'a> {
    config: &'a Config,
    excluded: &'a GlobSet,
    /// Each id, with its page's title.
    titles: FxHashMap<&'a str, Option<&'a str>>,
    /// The ids that have pages below them.
    parents: FxHashSet<&'a str>,
    /// Descriptions that a theme repeats on every page that has none of its own.
    stock_summaries: FxHashSet<&'a str>,
    has_sources: bool,
    /// The pages that their author hid, by id.
    hidden: FxHashMap<&'a str, Words>,
}

impl<'a> Overview<'a> {
    /// `sources` has each page's source.
    pub fn new(
        config: &'a Config,
        excluded: &'a GlobSet,
        pages: &'a [BuiltPage],
        sources: &[Option<&Arc<Entry>>],
    ) -> Self {
        let title = |page: &'a BuiltPage| page.content.as_ref().ok()?.title.as_deref();
        let titles: FxHashMap<_, _> = pages.iter().map(|page| (page.id(), title(page))).collect();
        let mut parents: FxHashSet<_> = titles.keys().flat_map(|id| folders_of(id)).collect();
        if titles.len() > 1 {
            parents.insert("");
        }
        let mut overview = Self {
            config,
            excluded,
            titles,
            parents,
            stock_summaries: stock_summaries(pages),
            has_sources: sources.iter().any(Option::is_some),
            hidden: FxHashMap::default(),
        };
        let hidden = pages
            .iter()
            .zip(sources)
            .filter_map(|(page, entry)| overview.hidden_words(page, entry.map(Arc::as_ref)));
        overview.hidden = hidden.collect();
        overview
    }

    fn hidden_words(&self, page: &'a BuiltPage, entry: Option<&Entry>) -> Option<(&'a str, Words)> {
        let id = page.id();
        let content = page.content.as_ref().ok()?;
        if !self.is_hidden(page, content, entry) || (entry.is_none() && is_taxonomy(id)) {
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
        self.parents.contains(id) || is_listing(content)
    }

    fn own_summary<'c>(&self, content: &'c Content) -> Option<&'c str> {
        content
            .summary
            .as_deref()
            .filter(|summary| !self.stock_summaries.contains(summary))
    }

    fn is_hidden(&self, page: &BuiltPage, content: &Content, entry: Option<&Entry>) -> bool {
        let paths = [page.id(), &page.path];
        content.is_noindex
            || entry.is_some_and(Entry::hides_from_agents)
            || paths
                .iter()
                .any(|path| self.excluded.is_match(format!("/{path}")))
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
        if self.hidden.is_empty() || (entry.is_none() && !self.lists_pages(id, content)) {
            return content.markdown.as_str().into();
        }
        let source = || {
            let source = entry.map_or("", Entry::markdown);
            Words::new(&Parsed::new(source, markdown::EXTENSIONS).plain())
        };
        let hidden = |link: &str| self.hidden_target(&link_base?.join(link).ok()?, content);
        teasers::without(&content.markdown, &source, hidden).into()
    }

    /// The words of the hidden page that a link in `content` leads to.
    fn hidden_target(&self, url: &Url, content: &Content) -> Option<&Words> {
        let path = urls::page_path(&self.config.base.site_path(url.path())?)?;
        let id = path.trim_end_matches('/');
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
        if parent.rsplit('/').next() == Some("page") {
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
        !may_be_a_year && (repeats_title || is_listing(content))
    }

    fn visibility(&self, page: &BuiltPage, content: &Content, entry: Option<&Entry>) -> Visibility {
        let id = page.id();
        if is_404_page(id)
            || self.is_hidden(page, content, entry)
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
                let is_generated = is_parent && (self.has_sources || is_listing(content));
                is_taxonomy(id) || (is_generated && !(id.is_empty() && is_own_home(content)))
            }
        };
        if is_unlisted {
            Visibility::Unlisted
        } else {
            Visibility::Listed
        }
    }

    pub fn page(&self, built: &BuiltPage, content: &Content, source: Option<&Arc<Entry>>) -> Page {
        let entry = source.map(Arc::as_ref);
        let config = self.config;
        let id = built.id();
        let visibility = self.visibility(built, content, entry);
        let title = entry
            .and_then(|entry| entry.title.as_ref())
            .or(content.title.as_ref())
            .map_or(urls::page_id(&built.path), String::as_str);
        let page_url = config.base.absolute(&built.path);
        let link_base = Url::parse(&page_url)
            .and_then(|url| url.join(content.base.as_deref().unwrap_or_default()))
            .ok();
        let resolve = |url: &str| {
            if !is_local(url) {
                return None;
            }
            link_base.as_ref()?.join(url).ok().map(String::from)
        };
        let context = markdown::Context {
            title: Some(title),
            file: None,
            page_url: &page_url,
            origin: "",
            resolve: &resolve,
        };
        let public = if visibility == Visibility::Listed {
            self.public_text(id, content, entry, link_base.as_ref())
        } else {
            Cow::Borrowed("")
        };
        let text = Parsed::new(&public, markdown::EXTENSIONS).render_for_agents(&context);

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

fn stock_summaries(pages: &[BuiltPage]) -> FxHashSet<&str> {
    let mut counts = FxHashMap::<&str, usize>::default();
    for content in pages.iter().flat_map(|page| &page.content) {
        if let Some(summary) = &content.summary {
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
    matches!(id.rsplit('/').next(), Some("404" | "404.html")) && id.matches('/').count() < 2
}

fn is_page_number(text: &str) -> bool {
    text.len() <= 4 && !text.starts_with('0') && text.parse::<u32>().is_ok()
}

/// A source may be no more than a template's loop over other pages.
fn has_no_text(entry: &Entry, content: &Content) -> bool {
    let source = entry.markdown();
    source.trim().is_empty() || (source.contains("endfor") && is_listing(content))
}

fn is_taxonomy(id: &str) -> bool {
    id.split('/').take(2).any(|name| TAXONOMIES.contains(&name))
}

/// A home page that a template alone makes may still say something.
fn is_own_home(content: &Content) -> bool {
    !is_listing(content)
        && content
            .markdown
            .lines()
            .any(|line| line.starts_with(char::is_alphabetic))
}

/// Whether it has several articles or linked headings, or most of its lines are links.
fn is_listing(content: &Content) -> bool {
    let lines = || {
        content
            .markdown
            .lines()
            .filter(|line| !line.trim().is_empty() && !line.starts_with("# "))
    };
    let links = || lines().filter(|line| line.starts_with(['-', '#', '[']) && line.contains("]("));
    let teasers = links().filter(|line| line.starts_with('#') && !line.contains("](#"));
    content.has_many_articles || teasers.count() > 1 || 2 * links().count() >= lines().count()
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
