//! The site's navigation: the config's, or else one made from the top-level pages and sections.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::address::NOT_FOUND;
use super::entry::{Entry, Role};
use super::groups::Group;
use super::links::site_url;
use super::page::Page;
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

pub fn menu(
    config: &Config,
    pages: &[Arc<Page>],
    sections: &BTreeMap<String, Group>,
) -> Vec<MenuItem> {
    if let Some(items) = &config.menu {
        return items
            .iter()
            .map(|item| MenuItem {
                title: item.title.clone(),
                url: site_url(&config.base, &item.url),
            })
            .collect();
    }
    // Pages that ask to be in the menu always are. The others fill it up.
    let mut chosen = Vec::new();
    for candidate in candidates(pages, sections) {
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

fn candidates<'a>(
    pages: &'a [Arc<Page>],
    sections: &'a BTreeMap<String, Group>,
) -> BTreeSet<MenuCandidate<'a>> {
    let mut candidates = BTreeSet::new();
    for page in pages {
        if page.path.is_empty() || page.path == NOT_FOUND {
            continue;
        }
        let menu_key = page.entry.front.root.get("menu");
        let is_candidate = match menu_key {
            Some(value) => value.truth() != Some(false),
            None => is_top_level(page) && !page.exposure.is_unlisted(),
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
    for section in sections.values() {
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
        !entry.folder().contains('/')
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
