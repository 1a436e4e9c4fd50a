//! Makes the pages that tools see, from built pages and their sources.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::addresses;
use super::built::{BuiltPage, Content};
use super::listings::Mention;
use super::matching::{loose, title_of};
use super::memo::InjectMemo;
use super::selectors::Selectors;
use super::teasers::{self, Target};
use super::wording::Wording;
use crate::base::exposure::{Effect, Mark};
use crate::base::source::Span;
use crate::base::urls::{self, folders_of};
use crate::config::Config;
use crate::markdown;
use crate::markdown::from_html::MainText;
use crate::site::address::Address;
use crate::site::entry::{Entry, Role};
use crate::site::hiding::SourceExposure;
use crate::site::page::{Defaults, Page, Visibility};
use crate::site::shortcodes::has_loop;

const TAXONOMIES: [&str; 4] = ["tags", "tag", "categories", "category"];

/// What one page's visibility depends on among the others.
pub struct Overview<'a> {
    config: &'a Config,
    selectors: &'a Selectors,
    /// Each id, with its page's title.
    titles: FxHashMap<&'a str, Option<&'a str>>,
    /// The ids that have pages below them.
    parents: FxHashSet<&'a str>,
    /// Descriptions that a theme repeats on every page that has none of its own.
    stock_summaries: FxHashSet<&'a str>,
    has_sources: bool,
    /// The ids of the pages that a listing may have as its items.
    articles: FxHashSet<&'a str>,
    /// The ids of the pages that their author hid.
    hidden: FxHashSet<&'a str>,
    /// The `loose` titles of hidden sources that no public page has.
    hidden_titles: FxHashSet<String>,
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
    pub fn new(
        config: &'a Config,
        selectors: &'a Selectors,
        pages: &[HostPage<'a>],
        sources: &[SourceExposure],
    ) -> Self {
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
        // Themes mark every tag's page `noindex`, and the tag is public all the same.
        let is_hidden = |page: &&HostPage| {
            let is_term = page.source.is_none() && is_taxonomy(page.built.id());
            page.cause
                .is_some_and(|cause| !is_term || cause.effect != Effect::Noindex)
        };
        Self {
            config,
            selectors,
            titles,
            parents,
            stock_summaries: stock_summaries(pages),
            has_sources: pages.iter().any(|page| page.source.is_some()),
            articles: pages
                .iter()
                .map(|page| page.built.id())
                .filter(|id| !id.is_empty() && !is_taxonomy(id))
                .collect(),
            hidden: pages
                .iter()
                .filter(is_hidden)
                .map(|page| page.built.id())
                .collect(),
            hidden_titles: hidden_titles(pages, sources),
        }
    }

    fn own_summary<'c>(&self, content: &'c Content) -> Option<&'c str> {
        content
            .summary
            .as_deref()
            .filter(|summary| !self.stock_summaries.contains(summary))
    }

    /// A page's text without what its generator shows there of hidden pages, if it shows any.
    fn without_teasers(&self, page: &HostPage) -> Option<MainText> {
        let (id, content) = (page.built.id(), page.content);
        // Without a source to compare with, a link on an ordinary page is taken for its author's own.
        let lists_pages = self.parents.contains(id)
            || content.is_listing
            || content.has_teaser
            || is_taxonomy(id);
        if (self.hidden.is_empty() && self.hidden_titles.is_empty())
            || (page.source.is_none() && !lists_pages)
        {
            return None;
        }
        let link_base = page.built.link_base(self.config)?;
        let target_of = |mention: &Mention| {
            if self.hidden_titles.contains(&loose(&mention.text)) {
                return Some(Target::HiddenTitle);
            }
            let target =
                addresses::id_at(&link_base.join(mention.href.as_ref()?).ok()?, self.config)?;
            // A hidden page with the same title and a longer path is a copy of this one, as for printing.
            let is_copy = target.contains(id)
                && self.titles.get(target.as_str()) == Some(&content.title.as_deref());
            if self.hidden.contains(target.as_str()) {
                (!is_copy).then_some(Target::Hidden)
            } else {
                (target != id && self.articles.contains(target.as_str())).then_some(Target::Public)
            }
        };
        if content
            .mentions
            .iter()
            .filter_map(target_of)
            .all(|target| target == Target::Public)
        {
            return None;
        }
        let source = Wording::of(&markdown::plain(page.entry().map_or("", Entry::markdown)));
        let Some(mut tree) = page.built.main_tree(self.selectors) else {
            return Some(MainText::default());
        };
        teasers::remove(&mut tree, &source, target_of);
        Some(MainText::of(&tree))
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
            .is_some_and(|(first, later)| unnumbered(first) == unnumbered(later));
        let may_be_a_year = last.len() == 4;
        !may_be_a_year && (repeats_title || content.is_listing)
    }

    /// Why a page that nothing hides is in no answer all the same, and what agents get of it.
    pub fn left_out(&self, page: &HostPage) -> Option<(&'static str, Visibility)> {
        let (id, content, entry) = (page.built.id(), page.content, page.entry());
        let is_parent = self.parents.contains(id);
        let is_generated = match entry {
            Some(entry) => {
                (entry.role == Role::Section || is_parent) && has_no_text(entry, content)
            }
            None if is_taxonomy(id) && (content.is_listing || content.has_teaser) => true,
            None => {
                is_parent
                    && (self.has_sources || content.is_listing)
                    && !(id.is_empty() && is_own_home(content))
            }
        };
        if is_404_page(id) {
            Some(("it is an error page", Visibility::Hidden))
        } else if page.built.is_version {
            Some((
                "it is another page's AMP or print version",
                Visibility::Hidden,
            ))
        } else if entry.is_none() && self.is_pagination(id, content) {
            Some(("it is a later page of a listing", Visibility::Hidden))
        } else {
            is_generated.then_some((
                "it is a listing without text of its own",
                Visibility::Unlisted,
            ))
        }
    }

    pub fn page(&self, page: &HostPage, memo: &InjectMemo) -> Page {
        let HostPage {
            built,
            content,
            source,
            cause,
        } = *page;
        let entry = page.entry();
        let config = self.config;
        let id = built.id();
        let visibility = match self.left_out(page) {
            _ if cause.is_some() => Visibility::Hidden,
            Some((_, visibility)) => visibility,
            None => Visibility::Listed,
        };
        let title = entry
            .and_then(|entry| entry.title.as_ref())
            .or(content.title.as_ref())
            .map_or(urls::page_id(&built.path), String::as_str);
        let page_url = config.base.absolute(&built.path);
        let link_base = built.link_base(config);
        let public = match visibility {
            Visibility::Listed => self.without_teasers(page),
            _ => Some(MainText::default()),
        };
        let main_text = public.as_ref().unwrap_or(&content.text);
        let converted = markdown::Converted {
            title,
            page_url: &page_url,
            link_base: link_base.as_ref(),
            headings: &main_text.headings,
        };
        let text = memo.text(&converted, &main_text.markdown);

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
        Page::new(config, source, address, text, None, defaults)
    }
}

/// A generator may list a source that it makes no page of.
fn hidden_titles(pages: &[HostPage], sources: &[SourceExposure]) -> FxHashSet<String> {
    let hidden = sources
        .iter()
        .filter(|source| source.exposure.hides_from_agents());
    let mut titles: FxHashSet<String> = hidden
        .filter_map(|source| title_of(&source.entry))
        .map(loose)
        .collect();
    let hidden = pages
        .iter()
        .filter(|page| page.cause.is_some() && !is_taxonomy(page.built.id()));
    titles.extend(
        hidden
            .filter_map(|page| page.content.title.as_deref())
            .map(loose),
    );
    titles.remove("");
    for title in pages
        .iter()
        .filter(|page| page.cause.is_none())
        .filter_map(|page| page.content.title.as_ref())
    {
        titles.remove(&loose(title));
    }
    titles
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
    source.trim().is_empty() || (content.is_listing && has_loop(source))
}

fn is_taxonomy(id: &str) -> bool {
    id.split('/').take(2).any(|name| TAXONOMIES.contains(&name))
}

/// A home page that a template alone makes may still say something.
fn is_own_home(content: &Content) -> bool {
    !content.is_listing
        && content
            .text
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
