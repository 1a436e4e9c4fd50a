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

pub fn tag_path(slug: &str) -> String {
    format!("{TAGS}{slug}/")
}

/// Folders like `2024` and `_posts` sort files, and aren't topics to show.
fn is_filing(folder: &str) -> bool {
    folder.starts_with('_') || folder.bytes().all(|byte| byte.is_ascii_digit())
}

/// The folders with an `_index.md`, and those at the top.
pub fn sections(pages: &[Arc<Page>], ordinary: &[usize]) -> BTreeMap<String, Group> {
    let described = pages
        .iter()
        .filter(|page| page.entry.role == Role::Section && !page.entry.folder().is_empty());
    let group = |title: &str, path: String| Group {
        title: title.to_owned(),
        path,
        members: Vec::new(),
    };
    let mut sections: BTreeMap<_, _> = described
        .map(|page| {
            (
                page.entry.folder().to_owned(),
                group(&page.title, page.path.clone()),
            )
        })
        .collect();
    let tops: BTreeSet<&str> = ordinary
        .iter()
        .filter_map(|at| pages[*at].entry.section().split('/').next())
        .filter(|top| !is_filing(top))
        .collect();
    for top in tops {
        let mut letters = top.chars();
        let title: String = letters
            .next()
            .into_iter()
            .flat_map(char::to_uppercase)
            .chain(letters)
            .collect();
        sections
            .entry(top.to_owned())
            .or_insert_with(|| group(&title, format!("{top}/")));
    }
    for at in ordinary {
        for folder in folders_of(&pages[*at].entry.relative) {
            sections
                .get_mut(folder)
                .into_iter()
                .for_each(|section| section.members.push(*at));
        }
    }
    sections
}

pub fn tags(pages: &[Arc<Page>], ordinary: &[usize]) -> BTreeMap<String, Group> {
    let mut tags = BTreeMap::new();
    for at in ordinary {
        for name in &pages[*at].entry.tags {
            let tag = tags.entry(tag_slug(name)).or_insert_with_key(|slug| Group {
                title: name.clone(),
                path: tag_path(slug),
                members: Vec::new(),
            });
            tag.members
                .extend((tag.members.last() != Some(at)).then_some(*at));
        }
    }
    tags
}

/// Dated pages follow each other within their nearest section.
pub fn neighbours(
    pages: &[Arc<Page>],
    dated: &[usize],
    sections: &BTreeMap<String, Group>,
) -> Vec<[Option<usize>; 2]> {
    let (mut neighbours, mut last_seen) = (vec![[None; 2]; pages.len()], FxHashMap::default());
    for &at in dated {
        let section =
            folders_of(&pages[at].entry.relative).find(|folder| sections.contains_key(*folder));
        if let Some(newer) = last_seen.insert(section, at) {
            (neighbours[newer][0], neighbours[at][1]) = (Some(at), Some(newer));
        }
    }
    neighbours
}
