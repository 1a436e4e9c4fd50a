//! Pairs source pages with the built pages that they became, also where the host's URL rules aren't known.
//!
//! Candidates come from those rules, then from the path, then from the last part of the path, then from the title. All but
//! an exact path must be borne out by the text, so that an unpublished source can't take over
//! another's page.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::addresses::bare;
use super::built::BuiltPage;
use super::sources::Sources;
use super::wording::Wording;
use crate::base::exposure::Effect;
use crate::base::text::fold;
use crate::base::urls;
use crate::config::Config;
use crate::generators;
use crate::markdown;
use crate::search::tokens::tokens;
use crate::site::address::{self, Address};
use crate::site::entry::{Entry, Role};
use crate::site::hiding::SourceExposure;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Clue {
    /// The path that its generator gives it.
    Rule,
    Path,
    LoosePath,
    Slug,
    Title,
}

/// Only letters and digits, since generators differ in how they make a name into a slug.
pub fn loose(text: &str) -> String {
    fold(text)
        .chars()
        .filter(|c| c.is_alphanumeric() || *c == '/')
        .collect()
}

/// Generators of manuals take a page's title from the heading that opens it.
pub fn title_of(entry: &Entry) -> Option<&str> {
    let heading = || {
        entry
            .markdown()
            .trim_start()
            .lines()
            .next()?
            .strip_prefix("# ")
    };
    entry.title.as_deref().or_else(heading)
}

fn titles(page: &BuiltPage) -> impl Iterator<Item = &String> {
    page.content.iter().flat_map(|content| &content.titles)
}

fn keys_of_page(page: &BuiltPage) -> Vec<(Clue, String)> {
    let path = bare(&page.path);
    let slug = urls::last_segment(path);
    let mut keys = vec![
        (Clue::Rule, path.to_owned()),
        (Clue::Path, path.to_owned()),
        (Clue::LoosePath, loose(path)),
        (Clue::Slug, loose(slug)),
    ];
    keys.extend(titles(page).map(|title| (Clue::Title, loose(title))));
    keys
}

fn keys_of_source(entry: &Entry, sources: &Sources, config: &Config) -> Vec<(Clue, String)> {
    let by_rule = sources.paths.get(&entry.front.source.name);
    let mut keys = Vec::from_iter(by_rule.map(|path| (Clue::Rule, bare(path).to_owned())));
    if let Ok(Address { path, .. }) = address::of_page(entry, &config.permalinks, "") {
        // Where the author named a URL, it may have the base path in it.
        if address::own_path(entry).is_some()
            && let Some(without_base) = config.base.site_path(&format!("/{path}"))
        {
            keys.push((Clue::Path, bare(&without_base).to_owned()));
        }
        keys.push((Clue::Path, bare(&path).to_owned()));
        keys.push((Clue::LoosePath, loose(bare(&path))));
    }
    let file = if entry.role == Role::Page {
        urls::split_extension(&entry.relative).0
    } else {
        entry.folder()
    };
    keys.push((Clue::LoosePath, loose(file)));
    // Hugo and Zola put `post.fr.md` at `/fr/post/`.
    if let Some((stem, language)) = file.rsplit_once('.') {
        let path = stem.trim_end_matches("index").trim_end_matches(['_', '/']);
        keys.push((Clue::LoosePath, loose(&format!("{language}/{path}"))));
    }
    let names = [
        Some(address::slug(entry)),
        Some(urls::last_segment(file)),
        entry.text(&["id"]),
        title_of(entry),
    ];
    for name in names.into_iter().flatten() {
        let slug = loose(name);
        if !slug.is_empty() {
            keys.push((Clue::Slug, slug));
        }
    }
    if let Some(title) = title_of(entry) {
        keys.push((Clue::Title, loose(title)));
    }
    keys
}

/// How well a page bears out a source. More is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Evidence {
    is_enough: bool,
    title: bool,
    date: bool,
    /// The share of the source's first words that the page has, in fifths.
    text: usize,
    folder: bool,
}

fn evidence(entry: &Entry, page: &BuiltPage, clue: Clue, is_doubtful: bool) -> Evidence {
    let title = has_title_of(entry, page);
    let date = has_date_of(entry, page);
    let text = shared_fifths(entry, page);
    let is_enough = match text {
        Some(fifths) => fifths >= 3 && (title || clue < Clue::Title),
        None if is_doubtful => title && (clue <= Clue::Path || date),
        None => title || (entry.title.is_none() && clue < Clue::Slug),
    };
    Evidence {
        is_enough,
        title,
        date,
        text: text.unwrap_or(0),
        folder: loose(&page.path).contains(&loose(entry.section())),
    }
}

fn has_title_of(entry: &Entry, page: &BuiltPage) -> bool {
    let Some(title) = title_of(entry).map(loose) else {
        return false;
    };
    titles(page).any(|other| loose(other).contains(&title))
}

/// Whether the source's title is one heading among others, and not the page's own title.
fn only_lists(entry: &Entry, page: &BuiltPage) -> bool {
    let own = page
        .content
        .as_ref()
        .ok()
        .and_then(|content| content.title.as_deref());
    let titles = own.zip(title_of(entry));
    titles.is_some_and(|(shown, title)| !loose(shown).contains(&loose(title)))
}

/// Whether the page has the source's day in its path, or states it.
fn has_date_of(entry: &Entry, page: &BuiltPage) -> bool {
    let Some(date) = &entry.date else {
        return false;
    };
    let digits = date.strftime("%Y%m%d").to_string();
    let stated = page
        .content
        .as_ref()
        .ok()
        .and_then(|content| content.date.as_ref());
    loose(&page.path).replace('/', "").contains(&digits)
        || stated.is_some_and(|stated| stated.date() == date.date())
}

/// How many fifths of the source's first words the page has. `None` if the source has no words.
fn shared_fifths(entry: &Entry, page: &BuiltPage) -> Option<usize> {
    const SAMPLE_BYTES: usize = 600;
    let prose: String = entry
        .markdown()
        .split_inclusive('\n')
        .filter(|line| !line.contains(['{', '<']))
        // Those of MDX.
        .filter(|line| !line.starts_with("import ") && !line.starts_with("export "))
        .collect();
    let sample = fold(&prose[..prose.floor_char_boundary(SAMPLE_BYTES)]);
    let words: FxHashSet<&str> = tokens(&sample).filter(|word| word.len() > 2).collect();
    if words.is_empty() {
        return None;
    }
    let shown = fold(
        page.content
            .as_ref()
            .map_or("", |content| &content.text.markdown),
    );
    let shared = words.iter().filter(|word| shown.contains(*word)).count();
    Some(5 * shared / words.len())
}

/// Sources and pages go by their indexes.
pub struct Pairs {
    pub source_of_page: Vec<Option<usize>>,
    /// For a page that has no source: a hidden one that it is a copy of, or was once made from.
    pub original_of_page: Vec<Option<usize>>,
    /// Each hidden source, with a page at its path that has none of its words.
    pub namesakes: Vec<(usize, usize)>,
    /// The sources outside the content folders that no page without a source bears any sign of.
    pub unbuilt: FxHashSet<usize>,
}

const CLUES: [Clue; 5] = [
    Clue::Rule,
    Clue::Path,
    Clue::LoosePath,
    Clue::Slug,
    Clue::Title,
];

pub fn pair(sources: &Sources, pages: &[BuiltPage], config: &Config) -> Pairs {
    let mut pairing = Pairing::new(sources, pages, config);
    // Sources that are surely published choose first.
    for is_doubtful in [false, true] {
        for clue in CLUES {
            pairing.pair_by(clue, is_doubtful);
        }
    }
    pairing.finish(sources.first_stray)
}

/// Sources and pages go by their indexes in `sources` and `pages`.
struct Pairing<'a> {
    sources: &'a [SourceExposure],
    pages: &'a [BuiltPage],
    pages_by_key: FxHashMap<(Clue, String), Vec<usize>>,
    source_keys: Vec<Vec<(Clue, String)>>,
    source_of_page: Vec<Option<usize>>,
    source_is_paired: Vec<bool>,
}

impl<'a> Pairing<'a> {
    fn new(sources: &'a Sources, pages: &'a [BuiltPage], config: &Config) -> Self {
        let mut pages_by_key = FxHashMap::<_, Vec<usize>>::default();
        for (index, page) in pages
            .iter()
            .enumerate()
            .filter(|(_, page)| !page.is_version)
        {
            for key in keys_of_page(page) {
                pages_by_key.entry(key).or_default().push(index);
            }
        }
        Self {
            sources: &sources.all,
            pages,
            pages_by_key,
            source_keys: sources
                .all
                .iter()
                .map(|source| keys_of_source(&source.entry, sources, config))
                .collect(),
            source_of_page: vec![None; pages.len()],
            source_is_paired: vec![false; sources.all.len()],
        }
    }

    /// Each unpaired source claims its best page, and then each page takes its best claimant.
    /// `is_doubtful` says whose turn it is: the sources that may be unpublished, or the others.
    fn pair_by(&mut self, clue: Clue, is_doubtful: bool) {
        let weigh = |source: usize, page: usize| {
            evidence(
                &self.sources[source].entry,
                &self.pages[page],
                clue,
                is_doubtful,
            )
        };
        let needs_evidence = is_doubtful || clue >= Clue::Slug;
        let mut claims = FxHashMap::<usize, Vec<usize>>::default();
        for (source, stated) in self.sources.iter().enumerate() {
            if self.source_is_paired[source] || stated.may_be_unpublished != is_doubtful {
                continue;
            }
            let candidates = self.unpaired_pages(source, clue);
            if let Some(page) = clear_best(candidates, needs_evidence, |page| weigh(source, page)) {
                claims.entry(page).or_default().push(source);
            }
        }
        for (page, claimants) in claims {
            if let Some(source) = clear_best(claimants, false, |source| weigh(source, page)) {
                self.source_of_page[page] = Some(source);
                self.source_is_paired[source] = true;
            }
        }
    }

    /// Finds the other pages of each hidden source. One at its path may be from an earlier build, so
    /// a few shared words will do.
    fn finish(self, first_stray: usize) -> Pairs {
        let mut original_of_page = vec![None; self.pages.len()];
        let mut namesakes = Vec::new();
        let sources = self.sources.iter().enumerate();
        for (source, SourceExposure { entry, .. }) in
            sources.filter(|(_, source)| source.exposure.hides_from_agents())
        {
            if let Some(paths) = generators::paginated_paths(entry) {
                let unpaired =
                    (0..self.pages.len()).filter(|page| self.source_of_page[*page].is_none());
                for index in unpaired {
                    let page = &self.pages[index];
                    if paths.is_match(bare(&page.path)) && shared_fifths(entry, page) != Some(0) {
                        original_of_page[index].get_or_insert(source);
                    }
                }
            }
            for clue in CLUES {
                for index in self.unpaired_pages(source, clue) {
                    let page = &self.pages[index];
                    let is_copy = if clue < Clue::Slug {
                        shared_fifths(entry, page) != Some(0)
                    } else {
                        let is_alike = match shared_fifths(entry, page) {
                            None => has_title_of(entry, page),
                            Some(_) => evidence(entry, page, clue, true).is_enough,
                        };
                        is_alike && !only_lists(entry, page)
                    };
                    if is_copy {
                        original_of_page[index].get_or_insert(source);
                    } else if clue < Clue::Slug {
                        namesakes.push((source, index));
                    }
                }
            }
        }
        Pairs {
            unbuilt: self.unbuilt(first_stray),
            source_of_page: self.source_of_page,
            original_of_page,
            namesakes,
        }
    }

    fn unbuilt(&self, first_stray: usize) -> FxHashSet<usize> {
        let shown = LazyCell::new(|| {
            let unpaired = self
                .pages
                .iter()
                .zip(&self.source_of_page)
                .filter(|(_, source)| source.is_none());
            let contents = unpaired.flat_map(|(page, _)| &page.content);
            Wording::of(
                &Vec::from_iter(contents.map(|content| markdown::plain(&content.text.markdown)))
                    .join("\n"),
            )
        });
        let is_unbuilt = |source: &usize| {
            !self.source_is_paired[*source]
                && CLUES
                    .iter()
                    .all(|clue| self.unpaired_pages(*source, *clue).is_empty())
                && !shown.has(&markdown::plain(self.sources[*source].entry.markdown()), 1)
        };
        (first_stray..self.sources.len())
            .filter(|source| !self.sources[*source].may_be_unpublished)
            .filter(is_unbuilt)
            .collect()
    }

    /// The pages that a clue of this source leads to, and that have no source yet.
    fn unpaired_pages(&self, source: usize, clue: Clue) -> Vec<usize> {
        /// A title or slug that more pages share than this says nothing.
        const MOST_CANDIDATES: usize = 50;
        // Another page may show the words of one that is never built, such as a headless bundle.
        if clue >= Clue::Slug && self.sources[source].exposure.states(Effect::Unpublished) {
            return Vec::new();
        }
        let pages: FxHashSet<usize> = self.source_keys[source]
            .iter()
            .filter(|(kind, _)| *kind == clue)
            .filter_map(|key| self.pages_by_key.get(key))
            .filter(|pages| pages.len() <= MOST_CANDIDATES)
            .flatten()
            .copied()
            .filter(|page| self.source_of_page[*page].is_none())
            .collect();
        pages.into_iter().collect()
    }
}

/// The candidate with the best evidence, unless another has as good.
fn clear_best(
    candidates: Vec<usize>,
    needs_evidence: bool,
    weigh: impl Fn(usize) -> Evidence,
) -> Option<usize> {
    if candidates.len() < 2 && !needs_evidence {
        return candidates.first().copied();
    }
    let mut weighed: Vec<_> = candidates
        .into_iter()
        .map(|candidate| (weigh(candidate), candidate))
        .collect();
    weighed.sort_unstable();
    let (best, candidate) = weighed.pop()?;
    let is_tied = weighed.last().is_some_and(|(next, _)| *next == best);
    if is_tied || (needs_evidence && !best.is_enough) {
        return None;
    }
    Some(candidate)
}
