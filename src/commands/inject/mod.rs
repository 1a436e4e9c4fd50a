//! `inject`: the tools stage on another generator's output. Of the host's pages, only the head
//! changes.

mod built;
mod convert;
mod extract;
mod host_files;
mod matching;
mod pages;
mod sources;
mod teasers;
mod titles;

use std::path::Path;
use std::sync::Arc;

use globset::{Glob, GlobSet, GlobSetBuilder};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::built::{BuiltPage, Content};
use self::extract::Selectors;
use super::run::{Built, Outcome, Request};
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::lint::Lint;
use crate::base::progress::Progress;
use crate::base::read::read_bytes;
use crate::base::source::{Source, Span};
use crate::base::urls;
use crate::base::walk::{File, Root};
use crate::config::{Config, Loaded};
use crate::formats::data::{Data, DataMemo};
use crate::output::file_list::Writer;
use crate::output::write::Written;
use crate::output::{Body, Outputs};
use crate::publish::paths::{Endpoints, twin_path};
use crate::publish::{Publisher, head, markup};
use crate::site::entry::{Entry, TOOLS_KEY};
use crate::site::page::{Page, Visibility, sort_newest_first};
use crate::tools::{Position, Tool, ToolMemo};

type EditedFiles = Vec<(String, Body)>;

pub fn run(
    request: &Request,
    folder: &Path,
    progress: &Progress,
) -> Result<Outcome<(Built, Written)>> {
    if folder.join(Writer::Build.list_path()).exists() {
        return Err(Diagnostic::error(format!(
            "{} was built by toolpress, and has its tools already",
            folder.display()
        ))
        .hint("`inject` is for another generator's output"));
    }
    let problems = Problems::default();
    let loaded = Loaded::read(&request.site, false, &problems);
    let allowed = loaded
        .as_ref()
        .map(|loaded| loaded.settings.allow.clone())
        .unwrap_or_default();
    let injection = Injection {
        request,
        folder,
        progress,
        problems: &problems,
    };
    let prepared = loaded.and_then(|loaded| injection.prepare(loaded));
    let Outcome { value, diagnostics } =
        Outcome::new(prepared, problems.finish(&allowed, request.strict));
    let Some((built, edits)) = value else {
        return Ok(Outcome {
            value: None,
            diagnostics,
        });
    };
    let written = built.write(folder, Writer::Inject, &edits, progress)?;
    Ok(Outcome {
        value: Some((built, written)),
        diagnostics,
    })
}

struct Injection<'a> {
    request: &'a Request,
    folder: &'a Path,
    progress: &'a Progress,
    problems: &'a Problems,
}

impl Injection<'_> {
    fn prepare(&self, loaded: Loaded) -> Option<(Built, EditedFiles)> {
        let problems = self.problems;
        let (selectors, excluded) = self.read_settings(&loaded)?;
        let root = Root {
            path: self.folder.to_owned(),
            follow_outside: true,
        };
        // A page behind a link can't be replaced in place.
        let files = root.list_except("", &|path| path.is_symlink(), problems);
        let built = self.read_pages(&files, &selectors, &loaded)?;
        let config = self.settle(loaded, &built)?;

        let entries = sources::read(&config, self.folder, problems);
        let by_file = make_pages(&built, &entries, &config, &excluded, problems);
        let mut pages: Vec<Arc<Page>> = by_file.iter().flatten().cloned().collect();
        sort_newest_first(&mut pages);

        let data_memo = DataMemo::default();
        let data_folders = sources::data_folders(&config, problems);
        let data = Data::list(config.root(), &data_folders, &data_memo, problems);
        let publisher = Publisher {
            config: &config,
            data: &data,
            pages: &pages,
            endpoints: Endpoints::of(&config),
            folder: Some(self.folder),
            foreign_files: &files,
            memo: &ToolMemo::default(),
            problems,
        };
        let mut edits = EditedFiles::new();
        let publication = publisher.publish(Outputs::default(), |tools, outputs| {
            host_files::keep(self.folder, outputs, problems);
            let heads = head::Heads::new(&config, tools);
            let edit = |(built, page): (&BuiltPage, &Option<Arc<Page>>)| {
                self.edit(built, page.as_deref(), &config, tools, &heads)
            };
            edits = built.par_iter().zip(&by_file).filter_map(edit).collect();
            edits.extend(host_files::headers(&config, self.folder, problems));
        })?;
        Some((Built::new(config, publication, built.len(), 0), edits))
    }

    /// `inject.selector`, and `inject.exclude` split into elements and pages.
    fn read_settings(&self, loaded: &Loaded) -> Option<(Selectors, GlobSet)> {
        let settings = &loaded.settings.inject;
        let source = loaded.span_of("inject").source;
        let refuse = |text: &str, error: String| {
            Diagnostic::error(format!("`{text}` can't be used: {error}"))
                .at(source.find(text))
                .hint(
                    "give a simple CSS selector like `div.post`, \
                     or in `exclude` a path like `/private/*`",
                )
        };
        let parse_selector = |text: &str| {
            let parsed = text.parse::<lol_html::Selector>();
            self.problems
                .keep(parsed.map_err(|error| refuse(text, error.to_string())))
        };
        let mut elements = Vec::new();
        let mut paths = GlobSetBuilder::new();
        for text in &settings.exclude {
            if !is_path_pattern(text) {
                elements.extend(parse_selector(text));
                continue;
            }
            // A folder stands for all below it.
            let path = format!("/{}", text.trim_matches('/'));
            for pattern in [path.clone(), path + "/**"] {
                let glob =
                    Glob::new(&pattern).map_err(|error| refuse(text, error.kind().to_string()));
                if let Some(glob) = self.problems.keep(glob) {
                    paths.add(glob);
                }
            }
        }
        let chosen = settings.selector.as_deref().and_then(parse_selector);
        let selectors = Selectors::new(chosen, elements)?;
        let paths = paths
            .build()
            .map_err(|error| refuse("exclude", error.to_string()));
        Some((selectors, self.problems.keep(paths)?))
    }

    fn read_pages(
        &self,
        files: &[File],
        selectors: &Selectors,
        loaded: &Loaded,
    ) -> Option<Vec<BuiltPage>> {
        let html: Vec<&File> = files
            .iter()
            .filter(|file| urls::is_html(&file.relative))
            .collect();
        self.progress.start("Reading", html.len());
        let read = |converter: &mut _, file: &&File| {
            self.progress.advance();
            let file = File {
                name: file.path.display().to_string(),
                ..(*file).clone()
            };
            let bytes = self.problems.keep(read_bytes(&file.path))?;
            BuiltPage::read(file, bytes, selectors, converter, loaded.zone())
        };
        let mut pages: Vec<BuiltPage> = html
            .par_iter()
            .map_init(convert::converter, read)
            .flatten()
            .collect();
        titles::drop_shared_name(&mut pages);
        if pages.is_empty() {
            self.problems.push(
                Diagnostic::error(format!("{} has no HTML page", self.folder.display()))
                    .hint("run the site's generator first, and name the folder that it wrote"),
            );
            return None;
        }
        report_unreadable(&pages, self.problems);
        report_unmatched_selector(&pages, loaded, self.problems);
        Some(pages)
    }

    /// Fills in from the pages what the config leaves out.
    fn settle(&self, mut loaded: Loaded, built: &[BuiltPage]) -> Option<Config> {
        if let Some(home) = built.iter().find(|page| page.path.is_empty())
            && let Ok(content) = &home.content
        {
            fill_in_from_home(&mut loaded, content);
        }
        let mut base_url = self.request.base_url.clone();
        if base_url.is_none() && loaded.settings.base_url.is_none() {
            let implied = matching::implied_base(built).ok_or_else(|| {
                Diagnostic::error(
                    "the site's address is unknown, since its pages have no canonical links",
                )
                .hint("give --base-url, or `base_url` in toolpress.yaml")
            });
            base_url = Some(self.problems.keep(implied)?);
        }
        loaded.with_base(base_url.as_deref(), self.problems)
    }

    /// The page with its head block, unless it has that already.
    fn edit(
        &self,
        built: &BuiltPage,
        page: Option<&Page>,
        config: &Config,
        tools: &[Tool],
        heads: &head::Heads,
    ) -> Option<(String, Body)> {
        let position = Position {
            id: page
                .filter(|page| page.visibility != Visibility::Hidden)
                .map(Page::id),
            section: page.map(|page| page.section.as_str()),
        };
        let twin = page.and_then(|page| twin_path(config, page));
        let block = heads.block(position, twin.as_deref());
        let html = head::insert(&built.bytes, &built.replaced, &block);
        let locate = |tag: &str, _| -> Span {
            Source::new(&built.file.name, String::from_utf8_lossy(&built.bytes)).find(tag)
        };
        let diagnostics = markup::check(&built.bytes, tools, position, &config.base, &locate);
        self.problems.extend(&diagnostics);
        if html == built.bytes {
            return None;
        }
        // The name as the file system has it, which may not be in NFC.
        let relative = built.file.path.strip_prefix(self.folder).ok()?;
        let path = relative
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/");
        Some((path, Body::Bytes(html.into())))
    }
}

/// Tells a path from a CSS selector, which may have a slash in an attribute's value.
fn is_path_pattern(text: &str) -> bool {
    text.starts_with('/') || text.contains("/*") || (text.contains('/') && !text.contains('['))
}

fn fill_in_from_home(loaded: &mut Loaded, home: &Content) {
    if loaded.settings.title.is_empty()
        && let Some(title) = home.site_name.as_ref().or(home.title.as_ref())
    {
        loaded.settings.title = title.clone();
    }
    let states_language = !loaded.span_of("language").range.is_empty();
    if !states_language && let Some(language) = &home.lang {
        loaded.settings.language = language.clone();
    }
    if loaded.settings.description.is_none() {
        loaded.settings.description = home.summary.clone();
    }
}

/// For each built page, the page that tools see, unless it can't be read.
fn make_pages(
    built: &[BuiltPage],
    entries: &[Arc<Entry>],
    config: &Config,
    excluded: &GlobSet,
    problems: &Problems,
) -> Vec<Option<Arc<Page>>> {
    let paired = matching::pair(entries, built, config);
    report_unpaired(entries, &paired, config, problems);
    let sources: Vec<_> = paired
        .into_iter()
        .map(|source| source.map(|index| &entries[index]))
        .collect();
    let overview = pages::Overview::new(config, excluded, built, &sources);
    built
        .par_iter()
        .zip(&sources)
        .map(|(built, source)| {
            let content = built.content.as_ref().ok()?;
            Some(Arc::new(overview.page(built, content, *source)))
        })
        .collect()
}

fn report_unreadable(pages: &[BuiltPage], problems: &Problems) {
    for page in pages {
        if let Err(why) = &page.content {
            let name = &page.file.name;
            let warning = Diagnostic::warning(
                Lint::UnreadablePage,
                format!("{name} registers the site's tools, but is in no answer: {why}"),
            );
            problems.push(warning.hint("have the generator write UTF-8 with its elements closed"));
        }
    }
}

fn report_unmatched_selector(pages: &[BuiltPage], loaded: &Loaded, problems: &Problems) {
    let Some(selector) = &loaded.settings.inject.selector else {
        return;
    };
    let mut contents = pages.iter().flat_map(|page| &page.content);
    if !contents.any(|content| content.has_chosen_region) {
        let error = Diagnostic::error(format!("the selector `{selector}` matches on no page"))
            .at(loaded.span_of("inject").source.find(selector));
        problems.push(error.hint("correct it, or remove it to use <main>, <article> or <body>"));
    }
}

fn report_unpaired(
    entries: &[Arc<Entry>],
    paired: &[Option<usize>],
    config: &Config,
    problems: &Problems,
) {
    const HINT: &str = "name its address in the front matter, as in `url: /2026/hello/`, \
        or mark it `draft: true` if it isn't published";
    let paired: FxHashSet<usize> = paired.iter().flatten().copied().collect();
    for (index, entry) in entries.iter().enumerate() {
        if paired.contains(&index) || sources::may_be_unpublished(entry, config) {
            continue;
        }
        let front = &entry.front;
        let name = &front.source.name;
        if let Some((key, _)) = front.root.entry(TOOLS_KEY) {
            problems.push(
                Diagnostic::error(format!(
                    "{name} declares tools, but no built page is clearly made from it"
                ))
                .at(front.span(key))
                .hint(HINT),
            );
        } else if !entry.is_for_agents {
            let warning = Diagnostic::warning(
                Lint::UnreadablePage,
                format!("{name} hides from agents, but no built page is clearly made from it"),
            );
            problems.push(warning.at(front.span_of("agents")).hint(HINT));
        }
    }
}
