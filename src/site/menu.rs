//! The site's navigation: the config's, or else one made from the top-level pages and sections.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::address::NOT_FOUND;
use super::entry::Role;
use super::groups::Group;
use super::links::site_url;
use super::page::Page;
use crate::config::{Config, MenuItem};
use crate::formats::Node;

const DEFAULT_MENU_ITEMS: usize = 6;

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
    let weight = |page: &Page| {
        page.entry
            .text(&["weight"])
            .and_then(|weight| weight.parse::<i64>().ok())
            .unwrap_or(i64::MAX)
    };
    let mut items = BTreeSet::new();
    for page in pages
        .iter()
        .filter(|page| !["", NOT_FOUND].contains(&page.path.as_str()))
    {
        let is_top = match page.entry.role {
            Role::Section => !page.entry.folder().contains('/'),
            _ => {
                page.entry.section().is_empty()
                    && page.entry.date.is_none()
                    && !page.entry.is_noindex
            }
        };
        let asked = page
            .entry
            .front
            .root
            .get("menu")
            .map(|menu: &Node| menu.truth() != Some(false));
        if asked.unwrap_or(is_top) {
            items.insert((asked.is_none(), weight(page), &page.title, &page.path));
        }
    }
    let authored: FxHashSet<&String> = pages.iter().map(|page| &page.path).collect();
    items.extend(
        sections
            .values()
            .filter(|section| !authored.contains(&section.path))
            .map(|section| (true, i64::MAX, &section.title, &section.path)),
    );
    // Pages that ask to be in the menu always are. The others fill it up.
    let mut items: Vec<_> = items
        .into_iter()
        .enumerate()
        .filter(|(at, (is_filler, ..))| !is_filler || *at < DEFAULT_MENU_ITEMS)
        .map(|(_, item)| item)
        .collect();
    items.sort_by_key(|(_, weight, title, _)| (*weight, title.to_lowercase()));
    items
        .into_iter()
        .map(|(_, _, title, path)| MenuItem {
            title: title.clone(),
            url: config.base.rooted(path),
        })
        .collect()
}
