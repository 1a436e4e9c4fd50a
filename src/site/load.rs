//! Reads the content folder as pages, with their addresses and rendered Markdown.

use std::collections::{BTreeMap, hash_map};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::address::{self, Address};
use super::assets;
use super::content::{ContentMemo, ContentRenderer};
use super::copies::{Copied, Copier, FileMemo};
use super::entry::{self, Entry, Generator, Role};
use super::hiding::{HidingRules, SourceExposure};
use super::images::Images;
use super::links::Links;
use super::lints;
use super::mentions::is_beside_pages;
use super::page::{Defaults, Page, Visibility, is_error_page, sort_newest_first};
use super::record_pages::{self, RecordPageMemo};
use super::selections::DataSelector;
use super::shortcodes::{Components, Missing};
use super::translations;
use super::wikilinks::SourceNames;
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::exposure::{Effect, Exposure, Mark, Withheld};
use crate::base::memo::{Memo, fingerprint};
use crate::base::progress::Progress;
use crate::base::read::reading;
use crate::base::source::Span;
use crate::base::urls;
use crate::base::walk::File;
use crate::config::Config;
use crate::formats::data::Data;
use crate::media::{CurrentMedia, HeaderMemo, Media, Unreadable};
use crate::privacy::access::AccessRules;
use crate::records::inputs::RecordUrls;

/// A source that has its address.
struct Addressed {
    entry: Arc<Entry>,
    exposure: Exposure,
    address: Address,
}

#[derive(Default)]
pub struct SiteMemo {
    entries: Memo<Arc<Entry>>,
    records: RecordPageMemo,
    content: ContentMemo,
    headers: HeaderMemo,
    files: FileMemo,
}

impl SiteMemo {
    pub fn sweep(&mut self) {
        self.entries.sweep();
        self.records.sweep();
        self.content.sweep();
        self.headers.sweep();
        self.files.sweep();
    }
}

pub struct Site {
    /// Newest first.
    pub pages: Vec<Arc<Page>>,
    pub files: Vec<Copied>,
    /// Those among the files.
    pub media: Arc<Media>,
    /// The sources that are held back.
    pub drafts: Vec<Arc<Entry>>,
    pub record_urls: RecordUrls,
}

/// What only a finished pass shows, so that another must follow.
#[derive(Default)]
pub struct Findings {
    /// The pages whose HTML says `noindex`.
    pub noindexed: Vec<Withheld>,
    pub unreadable: Unreadable,
}

pub struct Loader<'a> {
    pub config: &'a Config,
    pub data: &'a Data<'a>,
    pub drafts: bool,
    pub findings: &'a Findings,
    /// Set for the templates, before and after the pages are read.
    pub current_media: &'a CurrentMedia,
    /// How wide the theme shows a page's text, if that is known.
    pub column: Option<u32>,
    pub memo: &'a SiteMemo,
    pub progress: &'a Progress,
    pub problems: &'a Problems,
}

/// The sources to publish, with their addresses.
pub struct Sources<'a> {
    hiding: HidingRules<'a>,
    access: AccessRules,
    addressed: Vec<Addressed>,
    /// Every file that is no page, with its site path: the static ones, then the content folder's.
    files: Vec<(File, String)>,
    held_back: Vec<(Arc<Entry>, Mark)>,
    pub record_urls: RecordUrls,
}

impl<'a> Loader<'a> {
    pub fn find(&self, statics: Vec<File>) -> Sources<'a> {
        let config = self.config;
        let problems = self.problems;
        let content = config.root().list("content", problems);
        let (markdown, others): (Vec<File>, Vec<File>) =
            content.into_iter().partition(entry::is_markdown);
        let mut entries = self.read_entries(&markdown);
        entries.extend(self.record_entries(&RecordUrls::Pending));
        if markdown.is_empty() && config.pages_from.is_empty() {
            problems.extend(lints::no_pages(config, self.data).as_slice());
        }
        lints::unused_permalinks(config, &entries, problems);
        let hiding = HidingRules::new(config, &entries, Generator::Own, Vec::new(), problems);
        let mut held_back = Vec::new();
        let published = self.published(&hiding, &entries, &mut held_back);
        let mut addressed = self.assign_addresses(published);
        let paths = addressed
            .iter()
            .map(|page| (&*page.entry, page.address.path.as_str()));
        let statics = statics.into_iter().map(|file| {
            let path = file.relative.clone();
            (file, path)
        });
        let files = Vec::from_iter(statics.chain(assets::address(others, paths, config)));
        let with_paths = files.iter().map(|(file, path)| (file, path.as_str()));
        let access = AccessRules::read(with_paths, config, problems);
        self.apply_access_rules(&access, &mut addressed, &mut held_back);
        let record_urls = self.record_urls(&entries, &addressed);
        if record_pages::need_urls(config) && !problems.has_errors() {
            self.link_records(&mut addressed, &record_urls);
        }
        Sources {
            hiding,
            access,
            addressed,
            files,
            held_back,
            record_urls,
        }
    }

    fn record_entries(&self, record_urls: &RecordUrls) -> Vec<Arc<Entry>> {
        let selector = DataSelector {
            config: self.config,
            data: self.data,
            record_urls,
        };
        record_pages::entries(&selector, &self.memo.records, self.problems)
    }

    /// Of two pages made of one record, the first counts.
    fn record_urls(&self, entries: &[Arc<Entry>], addressed: &[Addressed]) -> RecordUrls {
        if self.config.pages_from.is_empty() {
            return RecordUrls::Unused;
        }
        let identities = entries.iter().filter_map(|entry| entry.record);
        let mut urls: BTreeMap<_, _> = identities.map(|identity| (identity, None)).collect();
        for page in addressed.iter().rev() {
            if let Some(identity) = page.entry.record
                && !page.exposure.hides_from_agents()
            {
                urls.insert(
                    identity,
                    Some(self.config.base.absolute(&page.address.path)),
                );
            }
        }
        RecordUrls::Known(Arc::new(urls))
    }

    /// Makes the sources of records again, now with their `page_url`.
    fn link_records(&self, addressed: &mut [Addressed], record_urls: &RecordUrls) {
        let linked = self.record_entries(record_urls);
        let linked: FxHashMap<&str, &Arc<Entry>> = (linked.iter())
            .map(|entry| (entry.relative.as_str(), entry))
            .collect();
        for page in addressed
            .iter_mut()
            .filter(|page| page.entry.record.is_some())
        {
            if let Some(&entry) = linked.get(page.entry.relative.as_str()) {
                page.entry = entry.clone();
            }
        }
    }

    pub fn load(&self, sources: Sources, components: &dyn Components) -> Site {
        let config = self.config;
        let problems = self.problems;
        let Sources {
            hiding,
            access,
            addressed,
            files,
            held_back,
            record_urls,
        } = sources;
        let media = Arc::new(Media::read(
            config,
            &files,
            &access,
            &self.findings.unreadable,
            &self.memo.headers,
        ));
        self.current_media.set(&media);
        let content = ContentRenderer {
            config,
            links: self.links(&addressed, &files),
            data: self.data,
            images: Images {
                media: &media,
                gives_sizes: config.markdown.image_sizes,
                column: self.column,
            },
            components,
            missing: Missing::default(),
            memo: &self.memo.content,
            problems,
        };

        self.progress.start("Markdown", addressed.len());
        let mut pages: Vec<Arc<Page>> = addressed
            .into_par_iter()
            .filter_map(|page| problems.keep(self.page(page, &content)))
            .collect();
        sort_newest_first(&mut pages);
        content.missing.report(problems);

        let copier = Copier {
            config,
            data: self.data,
            hiding: &hiding,
            pages: &pages,
            held_back: &held_back,
            drafts: self.drafts,
            memo: &self.memo.files,
            problems,
        };
        let files = copier.choose(files);
        let media = Arc::new(published_media(&media, &files, &pages, config));
        self.current_media.set(&media);
        Site {
            pages,
            files,
            media,
            drafts: held_back.into_iter().map(|(entry, _)| entry).collect(),
            record_urls,
        }
    }

    /// Gives the pages to publish.
    fn published(
        &self,
        hiding: &HidingRules,
        entries: &[Arc<Entry>],
        held_back: &mut Vec<(Arc<Entry>, Mark)>,
    ) -> Vec<SourceExposure> {
        let mut sources: Vec<SourceExposure> =
            entries.par_iter().map(|entry| hiding.page(entry)).collect();
        sources.retain_mut(
            |SourceExposure {
                 entry, exposure, ..
             }| {
                if self.drafts {
                    exposure.show_drafts();
                }
                let Some(mark) = exposure.cause(Effect::Scheduled) else {
                    return true;
                };
                let path = self.address(entry).ok().map(|address| address.path);
                self.report(entry, path, exposure);
                held_back.push((entry.clone(), mark.clone()));
                false
            },
        );
        sources
    }

    /// These go by a page's address, so they come last.
    fn apply_access_rules(
        &self,
        rules: &AccessRules,
        pages: &mut Vec<Addressed>,
        held_back: &mut Vec<(Arc<Entry>, Mark)>,
    ) {
        let noindexed: FxHashMap<&str, &Mark> = self
            .findings
            .noindexed
            .iter()
            .map(|page| (page.name.as_str(), &page.mark))
            .collect();
        pages.retain_mut(
            |Addressed {
                 entry,
                 exposure,
                 address,
             }| {
                let name = entry.front.source.name.as_str();
                if !self.config.public.covers(name) {
                    rules.apply(&address.path, name, exposure);
                }
                exposure.marks.extend(noindexed.get(name).copied().cloned());
                if exposure.hides_from_agents() {
                    self.report(entry, Some(address.path.clone()), exposure);
                }
                held_back.extend(
                    exposure
                        .cause(Effect::Scheduled)
                        .map(|mark| (entry.clone(), mark.clone())),
                );
                !exposure.is_held_back()
            },
        );
    }

    fn report(&self, entry: &Entry, path: Option<String>, exposure: &Exposure) {
        if let Some(withheld) = Withheld::page(&entry.front.source.name, path, exposure) {
            self.problems.push(withheld.into());
        }
    }

    fn address(&self, entry: &Entry) -> Result<Address> {
        let prefix = &self.config.site_languages[entry.language].prefix;
        address::of_page(entry, &self.config.permalinks, prefix)
    }

    fn read_entries(&self, files: &[File]) -> Vec<Arc<Entry>> {
        self.progress.start("Reading", files.len());
        let config = self.config;
        let codes = Vec::from_iter(config.languages.keys());
        let settings = fingerprint(&(&config.timezone, &config.language, codes));
        let read = |file: &File| {
            self.progress.advance();
            let key = fingerprint(&(file.version(), settings));
            let entry = self
                .memo
                .entries
                .try_get(key, || Entry::read(file, config).map(Arc::new));
            self.problems.keep(entry)
        };
        let to_read = files.len().saturating_sub(self.memo.entries.kept());
        reading(to_read, || files.par_iter().filter_map(read).collect())
    }

    /// Gives each page its URL, and refuses the second at any URL.
    fn assign_addresses(&self, published: Vec<SourceExposure>) -> Vec<Addressed> {
        let address = |SourceExposure {
                           entry, exposure, ..
                       }| {
            self.problems.extend(&lints::front_matter(&entry));
            self.problems
                .extend(lints::unlisted_language(&entry).as_slice());
            Some(Addressed {
                address: self.problems.keep(self.address(&entry))?,
                entry,
                exposure,
            })
        };
        let all: Vec<Addressed> = published.into_par_iter().filter_map(address).collect();
        let mut addressed: Vec<Addressed> = Vec::with_capacity(all.len());
        let mut index_by_id: FxHashMap<String, usize> = FxHashMap::default();
        for page in all {
            match index_by_id.entry(urls::page_id(&page.address.path).to_owned()) {
                hash_map::Entry::Occupied(taken) => {
                    let first = &addressed[*taken.get()];
                    self.problems
                        .push(address_clash(&first.address, &page.address));
                }
                hash_map::Entry::Vacant(free) => {
                    free.insert(addressed.len());
                    addressed.push(page);
                }
            }
        }
        addressed
    }

    fn links(&self, pages: &[Addressed], files: &[(File, String)]) -> Links<'_> {
        let assets = files.iter().filter(|(file, _)| is_beside_pages(file));
        let page_paths = pages
            .iter()
            .map(|page| (page.entry.relative.clone(), page.address.path.clone()));
        let asset_paths = assets
            .clone()
            .map(|(file, path)| (file.relative.clone(), path.clone()));
        let mut names = SourceNames::default();
        if self.config.markdown.wikilinks || self.config.markdown.shortcodes.is_some() {
            for page in pages {
                names.add_page(&page.entry, &page.address.path);
            }
            for (file, path) in assets {
                let (language, neutral) = translations::split_folder(&file.relative, self.config);
                names.add_file(neutral, path, language.unwrap_or(0));
            }
        }
        Links {
            config: self.config,
            names,
            sources: page_paths.chain(asset_paths).collect(),
            repeats_base: repeats_base(self.config, pages),
        }
    }

    fn page(&self, source: Addressed, content: &ContentRenderer) -> Result<Arc<Page>> {
        let Addressed {
            entry,
            exposure,
            address,
        } = source;
        self.progress.advance();
        let config = self.config;
        let path = address.path.as_str();
        let rendered = content.render(&entry, path)?;
        let image = preview_image(&entry, path, content);
        let visibility = if is_error_page(&entry, path) || urls::is_plain_file(path) {
            Visibility::Hidden
        } else if entry.role == Role::Section && rendered.text.markdown.is_empty() {
            Visibility::Unlisted
        } else {
            Visibility::Listed
        };
        let defaults = Defaults {
            title: entry.title_or(
                || Some(rendered.title.clone()).filter(|title| !title.is_empty()),
                config,
            ),
            date: None,
            tags: Vec::new(),
            summary: None,
            lang: None,
            section: entry.neutral_folder().to_owned(),
            visibility,
            exposure,
        };
        let page = Page::new(config, entry, address, rendered, image, defaults);
        Ok(Arc::new(page))
    }
}

/// A mere name doesn't find a file of a hidden page, whose address may be a secret.
pub fn published_media(
    all: &Media,
    files: &[Copied],
    pages: &[Arc<Page>],
    config: &Config,
) -> Media {
    let published = FxHashSet::from_iter(files.iter().map(|file| file.path.as_str()));
    let hidden = pages
        .iter()
        .filter(|page| page.visibility == Visibility::Hidden);
    let hidden = FxHashSet::from_iter(hidden.map(|page| page.id()));
    let is_open = |path: &str| !urls::folders_of(path).any(|folder| hidden.contains(folder));
    all.narrowed(config, |path| published.contains(path), is_open)
}

fn address_clash(first: &Address, second: &Address) -> Diagnostic {
    let message = format!(
        "{} and {} are both the page /{}",
        first.span.source.name, second.span.source.name, second.path
    );
    let blamed = if second.span.range.is_empty() {
        first
    } else {
        second
    };
    Diagnostic::error(message)
        .at(blamed.span.clone())
        .hint("give one of them another `slug` or `url`")
}

/// Whether the site has a folder named like the first one of its base path.
fn repeats_base(config: &Config, pages: &[Addressed]) -> bool {
    let first_segment = config.base.path().split('/').nth(1);
    let folder = first_segment.map(urls::decode).unwrap_or_default();
    let has_pages = pages
        .iter()
        .any(|page| urls::is_within(&page.address.path, &folder));
    has_pages || config.root().path.join("static").join(&*folder).exists()
}

/// The image that the front matter of the page at `path` names, and where it does.
fn preview_image(entry: &Entry, path: &str, content: &ContentRenderer) -> Option<(String, Span)> {
    let (links, media) = (&content.links, content.images.media);
    // `images` is Hugo's name for it.
    ["image", "images"].into_iter().find_map(|key| {
        let node = entry.front.root.get(key)?.items().first()?;
        let written = node.text()?.trim();
        if written.is_empty() || node.truth().is_some() {
            return None;
        }
        let href = links
            .resolve(written, entry, path)
            .unwrap_or_else(|| written.to_owned());
        // Hugo counts from the site's top, and Obsidian writes a wikilink.
        let from_top = || Some(media.base().rooted(&media.find(written, "")?.path));
        let by_name = || links.by_name(written.strip_prefix("[[")?.strip_suffix("]]")?, entry);
        let is_lost = urls::is_local(written) && media.at(&href).is_none();
        let href = is_lost
            .then(|| from_top().or_else(by_name))
            .flatten()
            .unwrap_or(href);
        Some((href, entry.front.span(node)))
    })
}
