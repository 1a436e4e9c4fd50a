//! Pairs source pages with the built pages that they became, without knowing the host's URL rules.
//!
//! Candidates come from the path, then from the last part of the path, then from the title. All but an exact
//! path must be borne out by the text, so that an unpublished source can't take over another's page.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::built::BuiltPage;
use super::sources::may_be_unpublished;
use crate::base::text::fold;
use crate::base::urls;
use crate::config::Config;
use crate::search::tokens::tokens;
use crate::site::address::{self, Address};
use crate::site::entry::{Entry, Role};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Clue {
    Path,
    LoosePath,
    Slug,
    Title,
}

/// Only letters and digits, since generators differ in how they make a name into a slug.
fn loose(text: &str) -> String {
    fold(text)
        .chars()
        .filter(|c| c.is_alphanumeric() || *c == '/')
        .collect()
}

fn bare(path: &str) -> &str {
    path.trim_end_matches(".html").trim_matches('/')
}

fn keys_of_page(page: &BuiltPage) -> Vec<(Clue, String)> {
    let path = bare(&page.path);
    let titles = page
        .content
        .iter()
        .flat_map(|content| &content.titles)
        .map(|title| (Clue::Title, loose(title)));
    [
        (Clue::Path, path.to_owned()),
        (Clue::LoosePath, loose(path)),
        (
            Clue::Slug,
            loose(path.rsplit('/').next().unwrap_or_default()),
        ),
    ]
    .into_iter()
    .chain(titles)
    .collect()
}

fn keys_of_source(entry: &Entry, config: &Config) -> Vec<(Clue, String)> {
    let mut keys = Vec::new();
    if let Ok(Address { path, .. }) = address::of_page(entry, &config.permalinks) {
        // Where the author named a URL, it may have the base path in it.
        keys.extend(
            config
                .base
                .site_path(&format!("/{path}"))
                .filter(|_| address::own_path(entry).is_some())
                .map(|path| (Clue::Path, bare(&path).to_owned())),
        );
        keys.extend([
            (Clue::Path, bare(&path).to_owned()),
            (Clue::LoosePath, loose(bare(&path))),
        ]);
    }
    let file = entry
        .relative
        .rsplit_once('.')
        .map_or(entry.relative.as_str(), |(file, _)| file);
    let file = if entry.role == Role::Page {
        file
    } else {
        entry.folder()
    };
    keys.push((Clue::LoosePath, loose(file)));
    // Hugo and Zola put `post.fr.md` at `/fr/post/`.
    keys.extend(file.rsplit_once('.').map(|(file, language)| {
        (
            Clue::LoosePath,
            loose(&format!(
                "{language}/{}",
                file.trim_end_matches("index").trim_end_matches(['_', '/'])
            )),
        )
    }));
    let names = [
        Some(address::slug(entry)),
        file.rsplit('/').next(),
        entry.title.as_deref(),
    ];
    keys.extend(
        names
            .into_iter()
            .flatten()
            .map(|name| (Clue::Slug, loose(name)))
            .filter(|(_, name)| !name.is_empty()),
    );
    keys.extend(entry.title.iter().map(|title| (Clue::Title, loose(title))));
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
    const SAMPLE_BYTES: usize = 600;
    let content = page.content.as_ref().ok();
    let titles = || content.iter().flat_map(|content| &content.titles);
    let title = entry
        .title
        .as_ref()
        .is_some_and(|title| titles().any(|other| loose(other).contains(&loose(title))));
    let date = entry.date.as_ref().is_some_and(|date| {
        loose(&page.path)
            .replace('/', "")
            .contains(&date.strftime("%Y%m%d").to_string())
            || content
                .and_then(|content| content.date.as_ref())
                .is_some_and(|other| other.date() == date.date())
    });
    let prose: String = entry
        .markdown()
        .split_inclusive('\n')
        .filter(|line| !line.contains(['{', '<']))
        .collect();
    let sample = fold(&prose[..prose.floor_char_boundary(SAMPLE_BYTES)]);
    let words: FxHashSet<&str> = tokens(&sample).filter(|word| word.len() > 2).collect();
    let shown = fold(content.map_or("", |content| &content.markdown));
    let text = 5 * words.iter().filter(|word| shown.contains(*word)).count() / words.len().max(1);
    let is_enough = if words.is_empty() && is_doubtful {
        title && (clue == Clue::Path || date)
    } else if words.is_empty() {
        title || (entry.title.is_none() && clue < Clue::Slug)
    } else {
        text >= 3 && (title || clue < Clue::Title)
    };
    Evidence {
        is_enough,
        title,
        date,
        text,
        folder: loose(&page.path).contains(&loose(entry.section())),
    }
}

/// For each built page, its source.
pub fn pair(entries: &[Arc<Entry>], pages: &[BuiltPage], config: &Config) -> Vec<Option<usize>> {
    /// A title or slug that more pages share than this says nothing.
    const MOST_CANDIDATES: usize = 50;
    let mut index = FxHashMap::<(Clue, String), Vec<usize>>::default();
    for (at, page) in pages.iter().enumerate() {
        keys_of_page(page)
            .into_iter()
            .for_each(|key| index.entry(key).or_default().push(at));
    }
    let keys: Vec<_> = entries
        .iter()
        .map(|entry| keys_of_source(entry, config))
        .collect();
    let (mut sources, mut is_paired) = (vec![None; pages.len()], vec![false; entries.len()]);
    // Sources that are surely published choose first.
    for (is_doubtful, clue) in [false, true].into_iter().flat_map(|is_doubtful| {
        [Clue::Path, Clue::LoosePath, Clue::Slug, Clue::Title].map(|clue| (is_doubtful, clue))
    }) {
        let mut claims = FxHashMap::<usize, Vec<usize>>::default();
        for at in (0..entries.len()).filter(|at| {
            !is_paired[*at] && may_be_unpublished(&entries[*at], config) == is_doubtful
        }) {
            let found = keys[at]
                .iter()
                .filter(|key| key.0 == clue)
                .filter_map(|key| index.get(key))
                .filter(|found| found.len() <= MOST_CANDIDATES);
            let free: FxHashSet<usize> = found
                .flatten()
                .copied()
                .filter(|page| sources[*page].is_none())
                .collect();
            let needs_evidence = is_doubtful || clue >= Clue::Slug;
            if let Some(page) = clear_best(free.into_iter().collect(), needs_evidence, |page| {
                evidence(&entries[at], &pages[page], clue, is_doubtful)
            }) {
                claims.entry(page).or_default().push(at);
            }
        }
        for (page, claimants) in claims {
            sources[page] = clear_best(claimants, false, |at| {
                evidence(&entries[at], &pages[page], clue, is_doubtful)
            });
            sources[page]
                .into_iter()
                .for_each(|at| is_paired[at] = true);
        }
    }
    sources
}

/// The candidate with the best evidence, unless another has as good.
fn clear_best(
    candidates: Vec<usize>,
    needs_evidence: bool,
    judge: impl Fn(usize) -> Evidence,
) -> Option<usize> {
    if candidates.len() < 2 && !needs_evidence {
        return candidates.first().copied();
    }
    let mut judged: Vec<_> = candidates
        .into_iter()
        .map(|candidate| (judge(candidate), candidate))
        .collect();
    judged.sort_unstable();
    let (best, candidate) = judged.pop()?;
    ((best.is_enough || !needs_evidence) && judged.last().is_none_or(|(next, _)| *next < best))
        .then_some(candidate)
}

/// The base URL that most pages' canonical links imply.
pub fn implied_base(pages: &[BuiltPage]) -> Option<String> {
    let mut votes = std::collections::BTreeMap::<String, usize>::new();
    for page in pages {
        let Some(url) = page
            .content
            .as_ref()
            .ok()
            .and_then(|content| url::Url::parse(content.canonical.as_ref()?).ok())
        else {
            continue;
        };
        let path = urls::decode(url.path());
        if let Some(base) = bare(path.trim_end_matches("index.html"))
            .strip_suffix(bare(&page.path))
            .filter(|base| urls::is_folder(base) || page.path.is_empty())
        {
            *votes
                .entry(format!(
                    "{}/{}",
                    url.origin().ascii_serialization(),
                    urls::encode(base)
                ))
                .or_default() += 1;
        }
    }
    votes
        .into_iter()
        .max_by_key(|(_, count)| *count)
        .map(|(base, _)| base)
}
