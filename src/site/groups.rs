//! Groups the pages of one language into sections, terms and years, and links each post to its
//! neighbours.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::address::{self, tag_slug};
use super::entry::Role;
use super::page::Page;
use crate::base::text::capitalised;
use crate::base::urls::{self, folders_of};
use crate::config::Config;

/// Pages are named by their index in the site's list.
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

pub struct Taxonomy {
    pub name: String,
    /// Its members are the pages that have any term.
    pub all: Group,
    /// By slug.
    pub terms: BTreeMap<String, Group>,
}

/// The pages of a site in one language.
pub struct Groups {
    /// Its index among the site's.
    pub language: usize,
    /// The pages that listings show.
    pub ordinary: Vec<usize>,
    pub dated: Vec<usize>,
    /// By folder.
    pub sections: BTreeMap<String, Group>,
    pub taxonomies: Vec<Taxonomy>,
}

/// Folders like `2024` and `_posts` sort files, and aren't topics to show.
fn is_filing(folder: &str) -> bool {
    folder.starts_with('_') || folder.bytes().all(|byte| byte.is_ascii_digit())
}

impl Groups {
    pub fn new(config: &Config, pages: &[Arc<Page>], language: usize) -> Self {
        let is_ordinary = |index: &usize| {
            let page = &pages[*index];
            page.entry.language == language && page.is_ordinary()
        };
        let ordinary: Vec<usize> = (0..pages.len()).filter(is_ordinary).collect();
        let is_dated = |index: &usize| pages[*index].entry.date.is_some();
        let mut groups = Self {
            language,
            dated: ordinary.iter().copied().filter(is_dated).collect(),
            ordinary,
            sections: BTreeMap::new(),
            taxonomies: Vec::new(),
        };
        groups.sections = groups.sections(config, pages);
        let taxonomy = |name| groups.taxonomy(name, config, pages);
        groups.taxonomies = config.taxonomy_names().into_iter().map(taxonomy).collect();
        groups
    }

    /// The folders with an `_index.md`, and those at the top. One that is named like a taxonomy of
    /// the config describes its terms.
    fn sections(&self, config: &Config, pages: &[Arc<Page>]) -> BTreeMap<String, Group> {
        let is_of_terms = |folder: &str| {
            config
                .taxonomies
                .iter()
                .flatten()
                .any(|name| urls::is_within(folder, name))
        };
        let mut sections = BTreeMap::new();
        for page in pages
            .iter()
            .filter(|page| page.entry.language == self.language)
        {
            let folder = page.entry.neutral_folder();
            if page.entry.role == Role::Section && !folder.is_empty() && !is_of_terms(folder) {
                sections.insert(
                    folder.to_owned(),
                    Group::empty(page.title.clone(), page.path.clone()),
                );
            }
        }
        let is_member = |index: &usize| {
            let page = &pages[*index];
            page.entry.language == self.language && page.is_in_section()
        };
        let members: Vec<usize> = (0..pages.len()).filter(is_member).collect();
        let tops: BTreeSet<&str> = (members.iter())
            .filter_map(|&index| pages[index].entry.section().split('/').next())
            .filter(|top| !is_filing(top) && !is_of_terms(top))
            .collect();
        for top in tops {
            let path = address::generated(&format!("{top}/"), self.language, config);
            sections
                .entry(top.to_owned())
                .or_insert_with(|| Group::empty(capitalised(top), path));
        }
        for index in members {
            let page = &pages[index];
            for folder in folders_of(&page.entry.neutral) {
                // A page behind a password is only in the listings that are behind it too.
                let area = page.exposure.protected_area.as_deref().unwrap_or_default();
                if let Some(section) = sections.get_mut(folder)
                    && section.path.starts_with(area)
                {
                    section.members.push(index);
                }
            }
        }
        sections
    }

    fn taxonomy(&self, name: &str, config: &Config, pages: &[Arc<Page>]) -> Taxonomy {
        let path = address::generated(&format!("{name}/"), self.language, config);
        let mut all = Group::empty(capitalised(name), path);
        let mut terms = BTreeMap::new();
        // Many pages share a term, and a slug takes long to make.
        let mut slugs = FxHashMap::<String, String>::default();
        for &index in &self.ordinary {
            let own = pages[index].entry.terms(name);
            if !own.is_empty() {
                all.members.push(index);
            }
            for term in own.iter() {
                let slug = slugs.entry(term.clone()).or_insert_with(|| tag_slug(term));
                let group = terms.entry(slug.clone()).or_insert_with(|| {
                    let path = address::of_term(name, term, self.language, config);
                    Group::empty(term.clone(), path)
                });
                // Two of a page's terms may have one slug.
                if group.members.last() != Some(&index) {
                    group.members.push(index);
                }
            }
        }
        Taxonomy {
            name: name.to_owned(),
            all,
            terms,
        }
    }

    /// The pages of the home page.
    pub fn front_page(&self) -> &[usize] {
        if self.dated.is_empty() {
            &self.ordinary
        } else {
            &self.dated
        }
    }

    /// The dated pages by year, newest first.
    pub fn years(&self, pages: &[Arc<Page>]) -> Vec<(i16, Vec<usize>)> {
        let mut years = BTreeMap::<i16, Vec<usize>>::new();
        for &index in &self.dated {
            if let Some(date) = &pages[index].entry.date {
                years.entry(date.year()).or_default().push(index);
            }
        }
        years.into_iter().rev().collect()
    }

    /// Sets each page's `[older, newer]`. Dated pages follow each other within their nearest section.
    pub fn link_neighbours(&self, pages: &[Arc<Page>], neighbours: &mut [[Option<usize>; 2]]) {
        const OLDER: usize = 0;
        const NEWER: usize = 1;
        let mut last_seen = FxHashMap::default();
        for &index in &self.dated {
            let section = folders_of(&pages[index].entry.neutral)
                .find(|folder| self.sections.contains_key(*folder));
            if let Some(newer) = last_seen.insert(section, index) {
                neighbours[newer][OLDER] = Some(index);
                neighbours[index][NEWER] = Some(newer);
            }
        }
    }
}
