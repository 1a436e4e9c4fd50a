//! Reads the content folder as pages, with their addresses and rendered Markdown.

use std::cell::LazyCell;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::address::{self, Address};
use super::entry::{self, Entry, Role};
use super::links::Links;
use super::lints;
use super::page::{Defaults, Page, Visibility, sort_newest_first};
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::memo::{Memo, fingerprint};
use crate::base::progress::Progress;
use crate::base::read::reading;
use crate::base::urls::{self, folders_of};
use crate::base::walk::File;
use crate::config::Config;
use crate::markdown::{self, CodeMemo, Parsed, Rendered};

/// A source that has its address.
struct Addressed {
    entry: Arc<Entry>,
    address: Address,
}

#[derive(Default)]
pub struct SiteMemo {
    entries: Memo<Arc<Entry>>,
    markdown: Memo<Arc<Rendered>>,
    code: CodeMemo,
}

impl SiteMemo {
    pub fn sweep(&mut self) {
        self.entries.sweep();
        self.markdown.sweep();
        self.code.sweep();
    }
}

pub struct Site {
    /// Newest first.
    pub pages: Vec<Arc<Page>>,
    /// The files beside the pages, each with its site path.
    pub assets: Vec<(File, String)>,
    pub held_back: usize,
}

pub struct Loader<'a> {
    pub config: &'a Config,
    pub drafts: bool,
    pub memo: &'a SiteMemo,
    /// Runs a templated page through the theme's engine.
    pub expand: &'a (dyn Fn(&Entry, &str) -> Result<String> + Sync),
    pub progress: &'a Progress,
    pub problems: &'a Problems,
}

impl Loader<'_> {
    pub fn load(&self) -> Site {
        let (config, problems) = (self.config, self.problems);
        let (files, others): (Vec<File>, Vec<File>) = config
            .root()
            .list("content", problems)
            .into_iter()
            .partition(entry::is_markdown);
        self.progress.start("Reading", files.len());
        let read = |file: &File| {
            self.progress.advance();
            problems.keep(
                self.memo
                    .entries
                    .try_get(fingerprint(&(file.version(), &config.timezone)), || {
                        Entry::read(file, config.zone()).map(Arc::new)
                    }),
            )
        };
        let to_read = files.len().saturating_sub(self.memo.entries.kept());
        let entries: Vec<Arc<Entry>> =
            reading(to_read, || files.par_iter().filter_map(read).collect());
        lints::unused_permalinks(config, &entries, problems);
        let (entries, drafts): (Vec<_>, Vec<_>) = entries
            .into_iter()
            .partition(|entry| self.drafts || !entry.is_draft);
        let addressed = self.assign_addresses(entries);
        let mut assets = address_assets(others, &addressed);

        let first_folder = config
            .base
            .path()
            .split('/')
            .nth(1)
            .map(urls::decode)
            .unwrap_or_default();
        let pages = addressed
            .iter()
            .map(|page| (page.entry.relative.clone(), page.address.path.clone()));
        let links = Links {
            base: &config.base,
            sources: pages
                .chain(
                    assets
                        .iter()
                        .map(|(file, path)| (file.relative.clone(), path.clone())),
                )
                .collect(),
            repeats_base: addressed
                .iter()
                .any(|page| urls::is_within(&page.address.path, &first_folder))
                || config
                    .root()
                    .path
                    .join("static")
                    .join(&*first_folder)
                    .exists(),
        };
        self.progress.start("Markdown", addressed.len());
        let mut pages: Vec<Arc<Page>> = addressed
            .into_par_iter()
            .filter_map(|page| problems.keep(self.render(page, &links)))
            .collect();
        sort_newest_first(&mut pages);

        if !self.drafts {
            hold_back(&mut assets, &drafts, &pages, config);
        }
        assets
            .iter()
            .for_each(|(file, _)| problems.extend(lints::in_copied_file(file).as_slice()));
        Site {
            pages,
            assets,
            held_back: drafts.len(),
        }
    }

    /// Gives each page its URL, and refuses the second at any URL.
    fn assign_addresses(&self, entries: Vec<Arc<Entry>>) -> Vec<Addressed> {
        let (mut addressed, mut taken) = (
            Vec::<Addressed>::new(),
            FxHashMap::<String, usize>::default(),
        );
        for entry in entries {
            self.problems.extend(&lints::front_matter(&entry));
            let Some(address) = self
                .problems
                .keep(address::of_page(&entry, &self.config.permalinks))
            else {
                continue;
            };
            match *taken
                .entry(urls::page_id(&address.path).to_owned())
                .or_insert(addressed.len())
            {
                first if first < addressed.len() => {
                    let (first, second) = (&addressed[first].address.span, &address.span);
                    let error = Diagnostic::error(format!(
                        "{} and {} are both the page /{}",
                        first.source.name, second.source.name, address.path
                    ));
                    let blamed = if second.range.is_empty() {
                        first
                    } else {
                        second
                    };
                    self.problems.push(
                        error
                            .at(blamed.clone())
                            .hint("give one of them another `slug` or `url`"),
                    );
                }
                _ => addressed.push(Addressed { entry, address }),
            }
        }
        addressed
    }

    fn render(&self, Addressed { entry, address }: Addressed, links: &Links) -> Result<Arc<Page>> {
        let path = address.path.as_str();
        self.progress.advance();
        let config = self.config;
        let expanded = entry
            .is_templated
            .then(|| (self.expand)(&entry, path))
            .transpose()?;
        let resolve = |url: &str| links.resolve(url, entry.folder(), path);
        let key = fingerprint(&(
            config.fingerprint,
            entry.front.source.fingerprint,
            path,
            &expanded,
        ));
        let still_good = |rendered: &Arc<Rendered>| {
            rendered
                .links
                .iter()
                .all(|link| resolve(&link.written).as_ref() == Some(&link.href))
        };
        let rendered = self.memo.markdown.checked(key, still_good, || {
            let context = markdown::Context {
                title: entry.title.as_deref(),
                file: Some(&entry.front.source),
                page_url: &config.base.absolute(path),
                origin: config.base.origin(),
                resolve: &resolve,
            };
            let parsed = Parsed::new(
                expanded.as_deref().unwrap_or(entry.markdown()),
                markdown::EXTENSIONS,
            );
            Ok(Arc::new(parsed.render(
                &context,
                config.highlight.then_some(&self.memo.code),
            )))
        })?;

        // `images` is Hugo's name for it.
        let image = ["image", "images"].into_iter().find_map(|key| {
            let node = entry.front.root.get(key)?.items().first()?;
            let written = Some(node.text()?.trim())
                .filter(|text| !text.is_empty() && node.truth().is_none())?;
            Some((
                resolve(written).unwrap_or_else(|| written.to_owned()),
                entry.front.span(node),
            ))
        });
        let visibility = if path == address::NOT_FOUND {
            Visibility::Hidden
        } else if entry.role == Role::Section && rendered.text.markdown.is_empty() {
            Visibility::Unlisted
        } else {
            Visibility::Listed
        };
        let defaults = Defaults {
            title: entry.title_or(|| rendered.heading.clone(), config),
            date: None,
            tags: Vec::new(),
            summary: None,
            lang: None,
            section: entry.folder().to_owned(),
            visibility,
        };
        Ok(Arc::new(Page::new(
            config, entry, address, rendered, image, defaults,
        )))
    }
}

/// A draft's own files are held back with it, unless a published page shows them.
fn hold_back(
    assets: &mut Vec<(File, String)>,
    drafts: &[Arc<Entry>],
    pages: &[Arc<Page>],
    config: &Config,
) {
    let held: FxHashSet<&str> = drafts
        .iter()
        .filter(|draft| draft.role == Role::Bundle)
        .map(|draft| draft.folder())
        .collect();
    let linked = LazyCell::new(|| {
        let links = pages
            .iter()
            .flat_map(|page| &page.content.links)
            .map(|link| &link.href);
        let images = pages
            .iter()
            .flat_map(|page| &page.image)
            .map(|(href, _)| href);
        links
            .chain(images)
            .map(|href| urls::without_query(href))
            .collect::<FxHashSet<_>>()
    });
    assets.retain(|(file, path)| {
        let is_held = entry::is_in_drafts(file)
            || folders_of(&file.relative).any(|folder| held.contains(folder));
        !is_held || linked.contains(config.base.rooted(path).as_str())
    });
}

/// A bundle's files follow its page. Others keep their own path.
fn address_assets(files: Vec<File>, pages: &[Addressed]) -> Vec<(File, String)> {
    let bundles = pages
        .iter()
        .filter(|page| page.entry.role == Role::Bundle && urls::is_folder(&page.address.path));
    let bundles: FxHashMap<&str, &str> = bundles
        .map(|page| (page.entry.folder(), page.address.path.as_str()))
        .collect();
    let with_path = |file: File| {
        let moved = folders_of(&file.relative).find_map(|folder| {
            Some([bundles.get(folder)?, &file.relative[folder.len() + 1..]].concat())
        });
        let path = moved.unwrap_or_else(|| file.relative.clone());
        (file, path)
    };
    files.into_iter().map(with_path).collect()
}
