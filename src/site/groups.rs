//! Groups pages into sections and tags, and links each post to its neighbours.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::address::tag_slug;
use super::entry::Role;
use super::page::Page;
use crate::base::urls::folders_of;

pub const TAGS: &str = "tags/";

pub struct Group {
    pub title: String,
    pub path: String,
    pub members: Vec<usize>,
}

impl Group {
    fn empty(title: String, path: String) -> Self {
        Self {
            title,
            path,
            members: Vec::new(),
        }
    }
}

pub fn tag_path(slug: &str) -> String {
    format!("{TAGS}{slug}/")
}

/// Folders like `2024` and `_posts` sort files, and aren't topics to show.
fn is_filing(folder: &str) -> bool {
    folder.starts_with('_') || folder.bytes().all(|byte| byte.is_ascii_digit())
}

fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    match letters.next() {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => String::new(),
    }
}

/// The folders with an `_index.md`, and those at the top.
pub fn sections(pages: &[Arc<Page>], ordinary: &[usize]) -> BTreeMap<String, Group> {
    let mut sections = BTreeMap::new();
    for page in pages {
        if page.entry.role == Role::Section && !page.entry.folder().is_empty() {
            let section = Group::empty(page.title.clone(), page.path.clone());
            sections.insert(page.entry.folder().to_owned(), section);
        }
    }
    let tops: BTreeSet<&str> = ordinary
        .iter()
        .filter_map(|&index| pages[index].entry.section().split('/').next())
        .filter(|top| !is_filing(top))
        .collect();
    for top in tops {
        sections
            .entry(top.to_owned())
            .or_insert_with(|| Group::empty(capitalised(top), format!("{top}/")));
    }
    for &index in ordinary {
        for folder in folders_of(&pages[index].entry.relative) {
            if let Some(section) = sections.get_mut(folder) {
                section.members.push(index);
            }
        }
    }
    sections
}

pub fn tags(pages: &[Arc<Page>], ordinary: &[usize]) -> BTreeMap<String, Group> {
    let mut tags = BTreeMap::new();
    for &index in ordinary {
        for name in &pages[index].entry.tags {
            let tag = tags
                .entry(tag_slug(name))
                .or_insert_with_key(|slug| Group::empty(name.clone(), tag_path(slug)));
            // Two of a page's tags may have one slug.
            if tag.members.last() != Some(&index) {
                tag.members.push(index);
            }
        }
    }
    tags
}

/// Each page's `[older, newer]`. Dated pages follow each other within their nearest section.
pub fn neighbours(
    pages: &[Arc<Page>],
    dated: &[usize],
    sections: &BTreeMap<String, Group>,
) -> Vec<[Option<usize>; 2]> {
    const OLDER: usize = 0;
    const NEWER: usize = 1;
    let mut neighbours = vec![[None; 2]; pages.len()];
    let mut last_seen = FxHashMap::default();
    for &index in dated {
        let section =
            folders_of(&pages[index].entry.relative).find(|folder| sections.contains_key(*folder));
        if let Some(newer) = last_seen.insert(section, index) {
            neighbours[newer][OLDER] = Some(index);
            neighbours[index][NEWER] = Some(newer);
        }
    }
    neighbours
}
