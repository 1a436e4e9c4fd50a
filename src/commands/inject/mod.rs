//! `inject`: the tools stage on another generator's output. Of the host's pages, only the head changes.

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

use self::built::BuiltPage;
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
use crate::output::write::{Destination, Written};
use crate::output::{Body, Outputs};
use crate::publish::paths::{Endpoints, twin_path};
use crate::publish::{Publisher, head, hosts, markup};
use crate::site::entry::{Entry, TOOLS_KEY};
use crate::site::page::{Page, Visibility, sort_newest_first};
use crate::tools::{Position, Tool, ToolMemo};

type EditedFiles = Vec<(String, Body)>;

pub fn run(
    request: &Request,
    folder: &Path,
    progress: &Progress,
) -> Result<Outcome<(Built, Written)>> {
    if folder.join(Writer::Build.record_path()).exists() {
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
    let prepared = loaded.and_then(|loaded| {
        Injection {
            request,
            folder,
            progress,
            problems: &problems,
        }
        .prepare(loaded)
    });
    let Outcome { value, diagnostics } =
        Outcome::new(prepared, problems.finish(&allowed, request.strict));
    let write = |(built, edits): (Built, EditedFiles)| {
        let written =
            Destination::open(folder, Writer::Inject)?.write(&built.outputs, &edits, progress)?;
        hosts::write_netlify_function(&built.config).map(|()| (built, written))
    };
    Ok(Outcome {
        value: value.map(write).transpose()?,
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
        // A page behind a link can't be replaced in place.
        let files = Root {
            path: self.folder.to_owned(),
            follow_outside: true,
        }
        .list_except("", &|path| path.is_symlink(), problems);
        let built = self.read_pages(&files, &selectors, &loaded)?;
        let config = self.settle(loaded, &built)?;

        let entries = sources::read(&config, self.folder, problems);
        let paired = matching::pair(&entries, &built, &config);
        report_unpaired(&entries, &paired, &config, problems);
        let paired: Vec<_> = paired
            .into_iter()
            .map(|source| source.map(|at| &entries[at]))
            .collect();
        let overview = pages::Overview::new(&config, &excluded, &built, &paired);
        let page = |(built, source): (&BuiltPage, &Option<&Arc<Entry>>)| {
            let content = built.content.as_ref().ok()?;
            Some(Arc::new(overview.page(built, content, *source)))
        };
        let by_file: Vec<Option<Arc<Page>>> = built.par_iter().zip(&paired).map(page).collect();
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
        let (settings, source) = (&loaded.settings.inject, loaded.span_of("inject").source);
        let refuse = |text: &str, error: String| {
            Diagnostic::error(format!("`{text}` can't be used: {error}"))
                .at(source.find(text))
                .hint("give a simple CSS selector like `div.post`, or in `exclude` a path like `/private/*`")
        };
        let selector = |text: &String| {
            self.problems.keep(
                text.parse::<lol_html::Selector>()
                    .map_err(|error| refuse(text, error.to_string())),
            )
        };
        let (paths, elements): (Vec<_>, Vec<_>) = settings.exclude.iter().partition(|text| {
            text.starts_with('/')
                || text.contains("/*")
                || (text.contains('/') && !text.contains('['))
        });
        let mut excluded = GlobSetBuilder::new();
        for text in paths {
            // A folder stands for all below it.
            let path = format!("/{}", text.trim_matches('/'));
            let globs = [path.clone(), path + "/**"].into_iter().filter_map(|glob| {
                self.problems
                    .keep(Glob::new(&glob).map_err(|error| refuse(text, error.kind().to_string())))
            });
            globs.for_each(|glob| _ = excluded.add(glob));
        }
        let selectors = Selectors::new(
            settings.selector.as_ref().and_then(selector),
            elements.into_iter().filter_map(selector).collect(),
        )?;
        Some((
            selectors,
            self.problems.keep(
                excluded
                    .build()
                    .map_err(|error| refuse("exclude", error.to_string())),
            )?,
        ))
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
        for (page, why) in pages
            .iter()
            .filter_map(|page| Some((page, page.content.as_ref().err()?)))
        {
            let warning = Diagnostic::warning(
                Lint::UnreadablePage,
                format!(
                    "{} registers the site's tools, but is in no answer: {why}",
                    page.file.name
                ),
            );
            self.problems
                .push(warning.hint("have the generator write UTF-8 with its elements closed"));
        }
        if let Some(selector) = loaded.settings.inject.selector.as_ref().filter(|_| {
            !pages
                .iter()
                .flat_map(|page| &page.content)
                .any(|content| content.has_chosen_part)
        }) {
            let error = Diagnostic::error(format!("the selector `{selector}` matches on no page"))
                .at(loaded.span_of("inject").source.find(selector));
            self.problems
                .push(error.hint("correct it, or remove it to use <main>, <article> or <body>"));
        }
        Some(pages)
    }

    /// Fills in from the pages what the config leaves out.
    fn settle(&self, mut loaded: Loaded, built: &[BuiltPage]) -> Option<Config> {
        let home = built
            .iter()
            .find(|page| page.path.is_empty())
            .and_then(|page| page.content.as_ref().ok());
        if loaded.settings.title.is_empty() {
            loaded.settings.title = home
                .and_then(|home| home.site_name.clone().or(home.title.clone()))
                .unwrap_or_default();
        }
        if let Some(language) = home
            .and_then(|home| home.lang.clone())
            .filter(|_| loaded.span_of("language").range.is_empty())
        {
            loaded.settings.language = language;
        }
        loaded.settings.description = loaded
            .settings
            .description
            .take()
            .or_else(|| home?.summary.clone());
        let given = self.request.base_url.clone().or_else(|| {
            loaded
                .settings
                .base_url
                .is_none()
                .then(|| matching::implied_base(built))?
        });
        if given.is_none() && loaded.settings.base_url.is_none() {
            self.problems.push(
                Diagnostic::error(
                    "the site's address is unknown, since its pages have no canonical links",
                )
                .hint("give --base-url, or `base_url` in toolpress.yaml"),
            );
            return None;
        }
        loaded.with_base(given.as_deref(), self.problems)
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
        let block = heads.block(
            position,
            page.and_then(|page| twin_path(config, page)).as_deref(),
        );
        let html = head::insert(&built.bytes, &built.replaced, &block);
        let locate = |tag: &str, _| -> Span {
            Source::new(&built.file.name, String::from_utf8_lossy(&built.bytes)).find(tag)
        };
        self.problems.extend(&markup::check(
            &built.bytes,
            tools,
            position,
            &config.base,
            &locate,
        ));
        // The name as the file system has it, which may not be in NFC.
        let path = built
            .file
            .path
            .strip_prefix(self.folder)
            .ok()?
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/");
        (html != built.bytes).then(|| (path, Body::Bytes(html.into())))
    }
}

fn report_unpaired(
    entries: &[Arc<Entry>],
    paired: &[Option<usize>],
    config: &Config,
    problems: &Problems,
) {
    const HINT: &str = "name its address in the front matter, as in `url: /2026/hello/`, or mark it `draft: true` if it isn't published";
    let paired: rustc_hash::FxHashSet<usize> = paired.iter().flatten().copied().collect();
    for (_, entry) in entries
        .iter()
        .enumerate()
        .filter(|(at, entry)| !paired.contains(at) && !sources::may_be_unpublished(entry, config))
    {
        let (front, name) = (&entry.front, &entry.front.source.name);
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
