//! Finds the built pages that agents don't get: those that the author hid, each copy of one, and
//! the listings that have nothing else.

use rustc_hash::{FxHashMap, FxHashSet};

use super::addresses;
use super::built::{BuiltPage, Content};
use super::matching::{Pairs, loose};
use super::versions;
use crate::base::exposure::{Effect, Exposure, Mark};
use crate::base::lint::Lint;
use crate::base::source::Span;
use crate::base::urls;
use crate::config::Config;
use crate::formats::Node;
use crate::privacy::access::AccessRules;
use crate::site::hiding::SourceExposure;

/// For each page, why it is hidden.
pub fn causes(
    config: &Config,
    pages: &[BuiltPage],
    sources: &[SourceExposure],
    pairs: &Pairs,
    excluded: &[Option<Mark>],
    rules: &AccessRules,
) -> Vec<Option<Mark>> {
    let namesakes: FxHashMap<usize, usize> = pairs
        .namesakes
        .iter()
        .map(|(source, page)| (*page, *source))
        .collect();
    let guess = |index: usize, page: &BuiltPage| {
        let mut exposure = Exposure::default();
        rules.apply(&page.path, "", &mut exposure);
        // An earlier build may have left an early version of a hidden page.
        if let Some(source) = namesakes.get(&index) {
            let span = Span::file(&sources[*source].entry.front.source.name);
            exposure.marks.push(
                Mark::new(Effect::Hidden, "it has the path of a hidden source", span)
                    .guessed(Lint::NotHidden),
            );
        }
        config.public.lift(&page.file.name, &mut exposure);
        if let Some(source) = pairs.source_of_page[index] {
            config
                .public
                .lift(&sources[source].entry.front.source.name, &mut exposure);
        }
        exposure.cause(Effect::Hidden).cloned()
    };
    let own_cause = |(index, page): (usize, &BuiltPage)| {
        let source = pairs.source_of_page[index].or(pairs.original_of_page[index]);
        let stated = source.and_then(|source| sources[source].exposure.cause(Effect::Hidden));
        stated
            .or(excluded[index].as_ref())
            .cloned()
            .or_else(|| marked(page, pairs.source_of_page[index].is_some()))
            .or_else(|| noindex(page))
            .or_else(|| guess(index, page))
    };
    let mut search = HiddenPages {
        config,
        pages,
        pairs,
        index_by_id: (pages.iter().map(BuiltPage::id).zip(0..)).collect(),
        causes: pages.iter().enumerate().map(own_cause).collect(),
    };
    search.add_copies();
    search.add_listings(sources);
    search.causes
}

fn marked(page: &BuiltPage, has_source: bool) -> Option<Mark> {
    let reason = if page.is_marked_hidden {
        "its generator's data hides it"
    } else if page.was_hidden && !has_source {
        // Hugo and Eleventy leave a deleted source's page in their folder.
        "it is left over from a hidden source"
    } else {
        return None;
    };
    Some(Mark::new(
        Effect::Hidden,
        reason,
        Span::file(&page.file.name),
    ))
}

fn noindex(page: &BuiltPage) -> Option<Mark> {
    let reason = "its HTML says `noindex`";
    let is_noindex = page.content.as_ref().ok()?.is_noindex;
    is_noindex.then(|| Mark::new(Effect::Noindex, reason, Span::file(&page.file.name)))
}

/// Pages go by their indexes in `pages`.
struct HiddenPages<'a> {
    config: &'a Config,
    pages: &'a [BuiltPage],
    pairs: &'a Pairs,
    index_by_id: FxHashMap<&'a str, usize>,
    causes: Vec<Option<Mark>>,
}

impl<'a> HiddenPages<'a> {
    fn content(&self, page: usize) -> Option<&'a Content> {
        self.pages[page].content.as_ref().ok()
    }

    /// The public pages that have no source to speak for them.
    fn undecided(&self) -> impl Iterator<Item = (usize, &'a Content)> {
        (0..self.pages.len())
            .filter(|page| {
                self.causes[*page].is_none() && self.pairs.source_of_page[*page].is_none()
            })
            .filter_map(|page| Some((page, self.content(page)?)))
    }

    /// The other page that a link on a page leads to.
    fn target(&self, page: usize, link: &str) -> Option<usize> {
        let url = self.pages[page].link_base(self.config)?.join(link).ok()?;
        let id = addresses::id_at(&url, self.config)?;
        self.index_by_id
            .get(id.as_str())
            .copied()
            .filter(|target| *target != page)
    }

    fn hide(&mut self, page: usize, reason: String) {
        let span = Span::file(&self.pages[page].file.name);
        self.causes[page] = Some(Mark::new(Effect::Hidden, reason, span));
    }

    /// A copy names its original as canonical, is named as its AMP version, or repeats it at a path
    /// one step longer.
    fn add_copies(&mut self) {
        let by_amp_link: FxHashMap<usize, usize> = (0..self.pages.len())
            .filter_map(|page| Some((self.target(page, self.content(page)?.amp.as_ref()?)?, page)))
            .collect();
        let original = |(page, content): (usize, &Content)| {
            let id = self.pages[page].id();
            let below_top = id.split_once('/').map_or("", |(_, rest)| rest);
            let by_path = [below_top, urls::parent(id)]
                .into_iter()
                .filter_map(|id| self.index_by_id.get(id).copied())
                .filter(|other| {
                    self.content(*other)
                        .is_some_and(|other| versions::is_copy(content, other))
                });
            let canonical = content
                .canonical
                .as_ref()
                .and_then(|link| self.target(page, link));
            // Some themes name the home page as every page's canonical one.
            let original = (by_path
                .chain(canonical)
                .chain(by_amp_link.get(&page).copied()))
            .find(|other| self.causes[*other].is_some() && !self.pages[*other].id().is_empty())?;
            Some((page, original))
        };
        let copies: Vec<_> = self.undecided().filter_map(original).collect();
        for (page, original) in copies {
            self.hide(
                page,
                format!("it is a copy of /{}", self.pages[original].path),
            );
        }
    }

    /// Its title is a term that only hidden pages have, such as the name of a series.
    fn add_listings(&mut self, sources: &[SourceExposure]) {
        let terms = self.hidden_terms(sources);
        let is_hidden = |(page, content): &(usize, &Content)| {
            let id = loose(self.pages[*page].id().trim_end_matches(".html"));
            let below_top = id.split_once('/').map_or("", |(_, rest)| rest);
            terms.contains(&id)
                || terms.contains(below_top)
                || self.lists_only_hidden(*page, content)
        };
        let listings: Vec<_> = self.undecided().filter(is_hidden).collect();
        for (page, _) in listings {
            self.hide(page, "it lists only hidden pages".to_owned());
        }
    }

    /// The terms that no public page has.
    fn hidden_terms(&self, sources: &[SourceExposure]) -> FxHashSet<String> {
        let mut is_hidden: Vec<bool> = (sources.iter())
            .map(|source| source.exposure.hides_from_agents())
            .collect();
        for (source, cause) in self.pairs.source_of_page.iter().zip(&self.causes) {
            if let Some(source) = source {
                is_hidden[*source] = cause.is_some();
            }
        }
        let terms = |hidden: bool| -> FxHashSet<String> {
            (sources.iter().zip(&is_hidden))
                .filter(|(_, is_hidden)| **is_hidden == hidden)
                .flat_map(|(source, _)| terms_of(&source.entry.front.root))
                .collect()
        };
        let hidden = terms(true);
        if hidden.is_empty() {
            hidden
        } else {
            &hidden - &terms(false)
        }
    }

    fn lists_only_hidden(&self, page: usize, content: &Content) -> bool {
        if self.pages[page].id().is_empty() || !content.is_listing {
            return false;
        }
        let is_authored = |other: &usize| {
            self.pairs.source_of_page[*other].is_some()
                || self
                    .content(*other)
                    .is_some_and(|other| !other.is_listing && !other.has_teaser)
        };
        let links = content
            .mentions
            .iter()
            .filter_map(|mention| mention.href.as_deref());
        let mut listed = links
            .filter_map(|link| self.target(page, link))
            // A breadcrumb leads up, to no item of the list.
            .filter(|other| !urls::is_within(self.pages[page].id(), self.pages[*other].id()))
            .filter(is_authored)
            .peekable();
        listed.peek().is_some() && listed.all(|other| self.causes[other].is_some())
    }
}

/// Each value of front matter as the path that a taxonomy would give it, like `series/rust`.
fn terms_of(front: &Node) -> Vec<String> {
    let in_zola = front.get("taxonomies").map_or(&[][..], Node::entries);
    let mut terms = Vec::new();
    for (key, values) in front.entries().iter().chain(in_zola) {
        let key = key.text().unwrap_or_default();
        let values = values.items().iter().filter_map(Node::text);
        terms.extend(values.map(|value| loose(&format!("{key}/{value}"))));
    }
    terms
}
