//! Finds the page or file that `[[a name]]` means, and the pages that link to each page.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::entry::Entry;
use super::page::{Page, Visibility};
use crate::base::text::{caseless, one_line};
use crate::base::urls::{self, BaseUrl};

/// How a name fits a source. The best kind of fit wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    WholePath,
    EndOfPath,
    Title,
}

pub struct NamedSource {
    fit: Fit,
    /// Below the content folder.
    pub relative: String,
    pub site_path: String,
}

#[derive(Default)]
pub struct SourceNames(FxHashMap<String, Vec<NamedSource>>);

/// Neither case counts, nor whether spaces, hyphens or underscores part the words.
fn key(name: &str) -> String {
    one_line(&caseless(name).replace(['-', '_'], " "))
}

impl SourceNames {
    pub fn add_page(&mut self, entry: &Entry, site_path: &str) {
        let relative = entry.relative.as_str();
        let stem = if entry.is_index() {
            entry.folder()
        } else {
            urls::split_extension(relative).0
        };
        self.add_file(relative, site_path);
        self.add_path(stem, relative, site_path);
        self.add(&entry.name, Fit::EndOfPath, relative, site_path);
        if let Some(title) = &entry.title {
            self.add(title, Fit::Title, relative, site_path);
        }
    }

    pub fn add_file(&mut self, relative: &str, site_path: &str) {
        self.add_path(relative, relative, site_path);
    }

    fn add_path(&mut self, path: &str, relative: &str, site_path: &str) {
        self.add(path, Fit::WholePath, relative, site_path);
        for (slash, _) in path.match_indices('/') {
            self.add(&path[slash + 1..], Fit::EndOfPath, relative, site_path);
        }
    }

    fn add(&mut self, name: &str, fit: Fit, relative: &str, site_path: &str) {
        let sources = self.0.entry(key(name)).or_default();
        if sources.last().is_none_or(|last| last.relative != relative) {
            let (relative, site_path) = (relative.to_owned(), site_path.to_owned());
            sources.push(NamedSource {
                fit,
                relative,
                site_path,
            });
        }
    }

    /// The sources that fit best. From `folder`, a name is first taken for a path.
    pub fn find(&self, name: &str, folder: &str) -> Vec<&NamedSource> {
        let named = |name: &str| {
            self.0
                .get(&key(name.trim_start_matches('/')))
                .into_iter()
                .flatten()
        };
        let beside = named(&format!("{folder}/{name}")).filter(|own| own.fit == Fit::WholePath);
        let mut found: Vec<&NamedSource> = beside.collect();
        if found.is_empty() {
            let best = named(name).map(|own| own.fit).min();
            found.extend(named(name).filter(|own| Some(own.fit) == best));
        }
        found
    }
}

/// For each page, the others that link to it. One that is hidden from agents isn't named, since its
/// title would reach them that way.
pub fn backlinks(base: &BaseUrl, pages: &[Arc<Page>]) -> Vec<Vec<usize>> {
    let index_by_id: FxHashMap<&str, usize> = pages.iter().map(|page| page.id()).zip(0..).collect();
    let mut backlinks = vec![Vec::new(); pages.len()];
    for (index, page) in pages.iter().enumerate() {
        for link in page
            .content
            .links
            .iter()
            .filter(|_| page.visibility != Visibility::Hidden)
        {
            if let Some(path) = base.site_path(urls::without_query(&link.href))
                && let Some(&target) = index_by_id.get(urls::page_id(&path))
                && target != index
                && backlinks[target].last() != Some(&index)
            {
                backlinks[target].push(index);
            }
        }
    }
    backlinks
}
