//! The site stage: the content folder as pages with their URLs and rendered Markdown.

pub mod address;
pub mod entry;
pub mod links;

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::sync::Arc;

use entry::{Entry, Role};
use links::Links;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::config::Config;
use crate::diagnostic::{Diagnostic, Place, Problems, Result};
use crate::markdown::{self, CodeMemo, Parsed, Rendered};
use crate::memo::{Fingerprint, Memo, fingerprint};
use crate::progress::Progress;
use crate::source::{self, walk::File};
use crate::tools::page::{self as agent, Standing, shortened};
use crate::{checks, urls};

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

pub struct Page {
    pub entry: Arc<Entry>,
    /// What decided its URL.
    pub place: Place,
    pub rendered: Arc<Rendered>,
    /// For link previews: a full URL, or one without the origin, and where it is named.
    pub image: Option<(String, Place)>,
    /// Its path, title, summary and language stand here.
    pub facts: Arc<agent::Page>,
    /// Of all the above.
    pub fingerprint: Fingerprint,
}

pub struct Site {
    /// Newest first.
    pub pages: Vec<Page>,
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

/// A page that has its URL.
struct Placed {
    entry: Arc<Entry>,
    path: String,
    place: Place,
}

impl Loader<'_> {
    pub fn load(&self) -> Site {
        let (config, problems) = (self.config, self.problems);
        let (files, others): (Vec<File>, Vec<File>) =
            config.root().list("content", problems).into_iter().partition(entry::is_markdown);
        self.progress.start("Reading", files.len());
        let read = |file: &File| {
            self.progress.advance();
            problems.keep(self.memo.entries.try_get(fingerprint(&(file.version(), &config.timezone)), || {
                Entry::read(file, config.zone()).map(Arc::new)
            }))
        };
        let to_read = files.len().saturating_sub(self.memo.entries.kept());
        let entries: Vec<Arc<Entry>> = source::reading(to_read, || files.par_iter().filter_map(read).collect());
        checks::unused::permalinks(config, &entries, problems);
        let (entries, drafts): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| self.drafts || !entry.is_draft);
        let placed = self.place(entries);
        let mut assets = place_assets(others, &placed);

        let first_folder = config.base.path().split('/').nth(1).map(urls::decode).unwrap_or_default();
        let pages = placed.iter().map(|page| (page.entry.relative.clone(), page.path.clone()));
        let links = Links {
            base: &config.base,
            sources: pages.chain(assets.iter().map(|(file, path)| (file.relative.clone(), path.clone()))).collect(),
            repeats_base: placed.iter().any(|page| urls::is_within(&page.path, &first_folder))
                || config.root().path.join("static").join(&*first_folder).exists(),
        };
        self.progress.start("Markdown", placed.len());
        let mut pages: Vec<Page> =
            placed.into_par_iter().filter_map(|page| problems.keep(self.render(page, &links))).collect();
        pages.sort_by_cached_key(|page| {
            (Reverse(page.entry.date.as_ref().map(jiff::Zoned::timestamp)), page.facts.id().to_owned())
        });

        if !self.drafts {
            hold_back(&mut assets, &drafts, &pages, config);
        }
        assets.iter().for_each(|(file, _)| problems.extend(checks::front_matter::in_copied_file(file).as_slice()));
        Site { pages, assets, held_back: drafts.len() }
    }

    /// Gives each page its URL, and refuses the second at any URL.
    fn place(&self, entries: Vec<Arc<Entry>>) -> Vec<Placed> {
        let (mut placed, mut taken) = (Vec::<Placed>::new(), FxHashMap::<String, usize>::default());
        for entry in entries {
            self.problems.extend(&checks::front_matter::check(&entry));
            let Some((path, place)) = self.problems.keep(address::page_path(&entry, &self.config.permalinks)) else {
                continue;
            };
            match *taken.entry(urls::page_id(&path).to_owned()).or_insert(placed.len()) {
                first if first < placed.len() => {
                    let (first, second) = (&placed[first].place, &place);
                    let error = Diagnostic::error(format!(
                        "{} and {} are both the page /{path}",
                        first.source.name, second.source.name
                    ));
                    let blamed = if second.range.is_empty() { first } else { second };
                    self.problems.push(error.at(blamed.clone()).hint("give one of them another `slug` or `url`"));
                }
                _ => placed.push(Placed { entry, path, place }),
            }
        }
        placed
    }

    fn render(&self, Placed { entry, path, place }: Placed, links: &Links) -> Result<Page> {
        self.progress.advance();
        let config = self.config;
        let expanded = entry.is_templated.then(|| (self.expand)(&entry, &path)).transpose()?;
        let resolve = |url: &str| links.resolve(url, entry.folder(), &path);
        let key = fingerprint(&(config.fingerprint, entry.front.source.fingerprint, &path, &expanded));
        let still_good = |rendered: &Arc<Rendered>| {
            rendered.links.iter().all(|link| resolve(&link.written).as_ref() == Some(&link.href))
        };
        let rendered = self.memo.markdown.checked(key, still_good, || {
            let context = markdown::Context {
                title: entry.title.as_deref(),
                file: Some(&entry.front.source),
                page_url: &config.base.absolute(&path),
                origin: config.base.origin(),
                resolve: &resolve,
            };
            let parsed = Parsed::new(expanded.as_deref().unwrap_or(entry.markdown()), markdown::EXTENSIONS);
            Ok(Arc::new(parsed.render(&context, config.highlight.then_some(&self.memo.code))))
        })?;

        // `images` is Hugo's name for it.
        let image = ["image", "images"].into_iter().find_map(|key| {
            let node = entry.front.root.get(key)?.items().first()?;
            let written = Some(node.text()?.trim()).filter(|text| !text.is_empty() && node.truth().is_none())?;
            Some((resolve(written).unwrap_or_else(|| written.to_owned()), entry.front.place(node)))
        });
        let standing = match entry.role {
            _ if !entry.is_for_agents || entry.is_noindex || path == address::NOT_FOUND => Standing::Hidden,
            Role::Section if rendered.text.markdown.is_empty() => Standing::Unlisted,
            _ => Standing::Listed,
        };
        let facts = agent::Page {
            title: entry.title_or(|| rendered.heading.clone(), config),
            date: entry.date.as_ref().map(|date| date.date().to_string()),
            tags: entry.tags.clone(),
            summary: entry
                .summary()
                .map_or_else(|| rendered.summary.clone(), |own| shortened(own, 2 * markdown::SUMMARY_CHARS)),
            lang: entry.lang().unwrap_or_else(|| config.language.clone()),
            section: entry.folder().to_owned(),
            front: entry.front.clone(),
            text: rendered.text.clone(),
            path,
            standing,
        };
        let hrefs: Vec<&String> = rendered.links.iter().map(|link| &link.href).collect();
        let fingerprint = fingerprint(&(key, hrefs, image.as_ref().map(|(href, _)| href)));
        Ok(Page { fingerprint, facts: Arc::new(facts), entry, place, rendered, image })
    }
}

/// The folders above a path, nearest first.
pub fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(slash, _)| &path[..slash])
}

/// A draft's own files are held back with it, unless a published page shows them.
fn hold_back(assets: &mut Vec<(File, String)>, drafts: &[Arc<Entry>], pages: &[Page], config: &Config) {
    let held: FxHashSet<&str> =
        drafts.iter().filter(|draft| draft.role == Role::Bundle).map(|draft| draft.folder()).collect();
    let linked = LazyCell::new(|| {
        let links = pages.iter().flat_map(|page| &page.rendered.links).map(|link| &link.href);
        let images = pages.iter().flat_map(|page| &page.image).map(|(href, _)| href);
        links.chain(images).map(|href| urls::without_query(href)).collect::<FxHashSet<_>>()
    });
    assets.retain(|(file, path)| {
        let is_held = entry::is_in_drafts(file) || folders_of(&file.relative).any(|folder| held.contains(folder));
        !is_held || linked.contains(config.base.rooted(path).as_str())
    });
}

/// A bundle's files follow its page. Others keep their own path.
fn place_assets(files: Vec<File>, pages: &[Placed]) -> Vec<(File, String)> {
    let bundles = pages.iter().filter(|page| page.entry.role == Role::Bundle && urls::is_folder(&page.path));
    let bundles: FxHashMap<&str, &str> = bundles.map(|page| (page.entry.folder(), page.path.as_str())).collect();
    let place = |file: File| {
        let moved = folders_of(&file.relative)
            .find_map(|folder| Some([bundles.get(folder)?, &file.relative[folder.len() + 1..]].concat()));
        let path = moved.unwrap_or_else(|| file.relative.clone());
        (file, path)
    };
    files.into_iter().map(place).collect()
}
