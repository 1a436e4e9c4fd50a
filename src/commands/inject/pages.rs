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
        let mut summaries = FxHashMap::<&str, usize>::default();
        for summary in pages
            .iter()
            .filter_map(|page| page.content.as_ref().ok()?.summary.as_deref())
        {
            *summaries.entry(summary).or_default() += 1;
        }
        let stock_summaries = summaries
            .into_iter()
            .filter(|(_, count)| *count > 2)
            .map(|(summary, _)| summary)
            .collect();
        let mut overview = Self {
            parents: titles
                .keys()
                .flat_map(|id| folders_of(id))
                .chain((titles.len() > 1).then_some(""))
                .collect(),
            config,
            excluded,
            titles,
            stock_summaries,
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
        let (id, content) = (page.id(), page.content.as_ref().ok()?);
        (self.is_hidden(page, content, entry) && (entry.is_some() || !is_taxonomy(id))).then(|| {
            // A listing's words are those of the pages that it lists, but for what its source says.
            let text = if self.lists(id, content) {
                entry.map_or("", Entry::markdown)
            } else {
                &content.markdown
            };
            let summary = entry.and_then(Entry::summary).or(self.own_summary(content));
            let lines = [content.title.as_deref(), summary, Some(text)];
            (
                id,
                Words::new(&lines.map(Option::unwrap_or_default).join("\n")),
            )
        })
    }

    fn lists(&self, id: &str, content: &Content) -> bool {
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
        let hidden = |url: &str| {
            let path = urls::page_path(
                &self
                    .config
                    .base
                    .site_path(link_base?.join(url).ok()?.path())?,
            )?;
            let id = path.trim_end_matches('/');
            // A hidden page with the same title is a copy of this one, as for printing.
            self.hidden
                .get(id)
                .filter(|_| self.titles.get(id) != Some(&content.title.as_deref()))
        };
        // Without a source to compare with, a link on an ordinary page is taken for its author's own.
        if self.hidden.is_empty() || (entry.is_none() && !self.lists(id, content)) {
            return content.markdown.as_str().into();
        }
        let source = || {
            Words::new(
                &Parsed::new(entry.map_or("", Entry::markdown), markdown::EXTENSIONS).plain(),
            )
        };
        teasers::without(&content.markdown, &source, hidden).into()
    }

    /// `/page/2/`, Jekyll's `/page2/`, and the `/blog/2/` of Eleventy and Astro.
    fn is_pagination(&self, id: &str, content: &Content) -> bool {
        let (parent, last) = id
            .trim_end_matches(".html")
            .rsplit_once('/')
            .unwrap_or(("", id.trim_end_matches(".html")));
        let is_count =
            |text: &str| text.len() <= 4 && !text.starts_with('0') && text.parse::<u32>().is_ok();
        // A numbered chapter has a title and prose of its own.
        let repeats = |first: &Option<&str>| {
            first
                .zip(content.title.as_deref())
                .is_some_and(|(first, own)| unnumbered(first) == unnumbered(own))
        };
        let is_bare_count = last.len() < 4
            && self
                .titles
                .get(parent)
                .is_some_and(|first| repeats(first) || is_listing(content));
        last.strip_prefix("page")
            .is_some_and(|rest| is_count(rest.trim_start_matches('-')))
            || (is_count(last) && (parent.rsplit('/').next() == Some("page") || is_bare_count))
    }

    fn visibility(&self, page: &BuiltPage, content: &Content, entry: Option<&Entry>) -> Visibility {
        let id = page.id();
        let is_not_found = matches!(id.rsplit('/').next(), Some("404" | "404.html"))
            && id.matches('/').count() < 2;
        let is_generated =
            || self.parents.contains(id) && (self.has_sources || is_listing(content));
        // A source may be no more than a template's loop over other pages.
        let has_no_text = |entry: &Entry| {
            entry.markdown().trim().is_empty()
                || (entry.markdown().contains("endfor") && is_listing(content))
        };
        match entry {
            _ if is_not_found || self.is_hidden(page, content, entry) => Visibility::Hidden,
            Some(entry)
                if (entry.role == Role::Section || self.parents.contains(id))
                    && has_no_text(entry) =>
            {
                Visibility::Unlisted
            }
            Some(_) => Visibility::Listed,
            None if self.is_pagination(id, content) => Visibility::Hidden,
            None if is_taxonomy(id)
                || (is_generated() && !(id.is_empty() && is_own_home(content))) =>
            {
                Visibility::Unlisted
            }
            None => Visibility::Listed,
        }
    }

    pub fn page(&self, built: &BuiltPage, content: &Content, source: Option<&Arc<Entry>>) -> Page {
        let entry = source.map(Arc::as_ref);
        let (config, id) = (self.config, built.id());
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
            link_base
                .as_ref()
                .filter(|_| is_local(url))?
                .join(url)
                .ok()
                .map(String::from)
        };
        let context = markdown::Context {
            title: Some(title),
            file: None,
            page_url: &page_url,
            origin: "",
            resolve: &resolve,
        };
        let public = (visibility == Visibility::Listed)
            .then(|| self.public_text(id, content, entry, link_base.as_ref()));
        let text = Parsed::new(&public.unwrap_or_default(), markdown::EXTENSIONS)
            .render_for_agents(&context);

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
