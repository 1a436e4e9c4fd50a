//! The site's navigation: the config's, or else one made from the top-level pages and sections.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::entry::{Entry, Role};
use super::groups::Groups;
use super::links::site_url;
use super::page::Page;
use crate::base::urls::{self, is_local};
use crate::config::{Config, MenuItem};

const DEFAULT_MENU_ITEMS: usize = 6;
const NO_WEIGHT: i64 = i64::MAX;

/// The order of the fields ranks candidates for a place in the menu.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MenuCandidate<'a> {
    /// It didn't ask to be in the menu.
    is_filler: bool,
    weight: i64,
    title: &'a str,
    path: &'a str,
}

/// `has_page` tells whether the site has a page at a site path.
pub fn menu(
    config: &Config,
    pages: &[Arc<Page>],
    groups: &Groups,
    has_page: impl Fn(&str) -> bool,
) -> Vec<MenuItem> {
    let language = &config.site_languages[groups.language];
    if let Some(items) = &language.menu {
        let in_language = |item: &MenuItem| {
            let own = [&language.prefix, item.url.trim_start_matches('/')].concat();
            let is_translated = urls::page_path(&urls::decode(urls::without_query(&own)))
                .is_some_and(|path| has_page(&path));
            let is_translated = is_translated && (item.url.is_empty() || is_local(&item.url));
            MenuItem {
                title: item.title.clone(),
                url: site_url(&config.base, if is_translated { &own } else { &item.url }),
            }
        };
        return items.iter().map(in_language).collect();
    }
    // Pages that ask to be in the menu always are. The others fill it up.
    let mut chosen = Vec::new();
    for candidate in candidates(pages, groups, &language.prefix) {
        if !candidate.is_filler || chosen.len() < DEFAULT_MENU_ITEMS {
            chosen.push(candidate);
        }
    }
    chosen.sort_by_key(|candidate| (candidate.weight, candidate.title.to_lowercase()));
    chosen
        .into_iter()
        .map(|candidate| MenuItem {
            title: candidate.title.to_owned(),
            url: config.base.rooted(candidate.path),
        })
        .collect()
}

/// `home` is the site path of the language's home page.
fn candidates<'a>(
    pages: &'a [Arc<Page>],
    groups: &'a Groups,
    home: &str,
) -> BTreeSet<MenuCandidate<'a>> {
    let mut candidates = BTreeSet::new();
    for page in pages {
        if page.entry.language != groups.language || page.path == home || page.is_not_found() {
            continue;
        }
        let menu_key = page.entry.front.root.get("menu");
        let is_candidate = match menu_key {
            Some(value) => value.truth() != Some(false),
            None => is_top_level(page) && page.is_shown(),
        };
        if is_candidate {
            candidates.insert(MenuCandidate {
                is_filler: menu_key.is_none(),
                weight: weight(&page.entry),
                title: &page.title,
                path: &page.path,
            });
        }
    }
    let authored: FxHashSet<&String> = pages.iter().map(|page| &page.path).collect();
    for section in groups.sections.values() {
        if !authored.contains(&section.path) {
            candidates.insert(MenuCandidate {
                is_filler: true,
                weight: NO_WEIGHT,
                title: &section.title,
                path: &section.path,
            });
        }
    }
    candidates
}

fn is_top_level(page: &Page) -> bool {
    let entry = &page.entry;
    if entry.role == Role::Section {
        !entry.neutral_folder().contains('/')
    } else {
        entry.section().is_empty() && entry.date.is_none() && !page.exposure.is_noindex()
    }
}

fn weight(entry: &Entry) -> i64 {
    entry
        .text(&["weight"])
        .and_then(|weight| weight.parse().ok())
        .unwrap_or(NO_WEIGHT)
}
