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

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;

use built::BuiltPage;
use extract::Selectors;
use globset::{Glob, GlobSet, GlobSetBuilder};
use rayon::prelude::*;

use crate::checks::{self, markup};
use crate::config::{Config, Loaded};
use crate::diagnostic::{Diagnostic, Place, Problems, Result};
use crate::lint::Lint;
use crate::output::record::Writer;
use crate::output::write::{Destination, Written};
use crate::output::{Body, Outputs};
use crate::pipeline::{Built, Outcome, Request};
use crate::progress::Progress;
use crate::publish::{self, Endpoints, head, hosts};
use crate::site::entry::Entry;
use crate::source::data::Data;
use crate::source::walk::{File, Root};
use crate::source::{Source, read_bytes};
use crate::tools::page::{Page, Standing};
use crate::tools::{self, Position, Tool, definition};
use crate::urls;

type Edits = Vec<(String, Body)>;

pub fn run(request: &Request, folder: &Path, progress: &Progress) -> Result<Outcome<(Built, Written)>> {
    if folder.join(Writer::Build.record_path()).exists() {
        return Err(Diagnostic::error(format!(
            "{} was built by toolpress, and has its tools already",
            folder.display()
        ))
        .hint("`inject` is for another generator's output"));
    }
    let problems = Problems::default();
    let loaded = Loaded::read(&request.site, false, &problems);
    let allowed = loaded.as_ref().map(|loaded| loaded.settings.allow.clone()).unwrap_or_default();
    let prepared =
        loaded.and_then(|loaded| Injection { request, folder, progress, problems: &problems }.prepare(loaded));
    let Outcome { value, diagnostics } = Outcome::new(prepared, problems.finish(&allowed, request.strict));
    let write = |(built, edits): (Built, Edits)| {
        let written = Destination::open(folder, Writer::Inject)?.write(&built.outputs, &edits, progress)?;
        hosts::write_netlify_function(&built.config).map(|()| (built, written))
    };
    Ok(Outcome { value: value.map(write).transpose()?, diagnostics })
}

struct Injection<'a> {
    request: &'a Request,
    folder: &'a Path,
    progress: &'a Progress,
    problems: &'a Problems,
}

impl Injection<'_> {
    fn prepare(&self, loaded: Loaded) -> Option<(Built, Edits)> {
        let problems = self.problems;
        let (selectors, excluded) = self.read_settings(&loaded)?;
        // A page behind a link can't be replaced in place.
        let files = Root { path: self.folder.to_owned(), follow_outside: true }.list_except(
            "",
            &|path| path.is_symlink(),
            problems,
        );
        let built = self.read_pages(&files, &selectors, &loaded)?;
        let config = self.settle(loaded, &built)?;

        let entries = sources::read(&config, self.folder, problems);
        let paired = matching::pair(&entries, &built, &config);
        report_unpaired(&entries, &paired, &config, problems);
        let paired: Vec<_> = paired.into_iter().map(|source| source.map(|at| &entries[at])).collect();
        let overview = pages::Overview::new(&config, &excluded, &built, &paired);
        let page = |(built, source): (&BuiltPage, &Option<&Entry>)| {
            let (time, page) = overview.page(built, built.content.as_ref().ok()?, *source);
            Some((time, Arc::new(page)))
        };
        let by_file: Vec<_> = built.par_iter().zip(&paired).map(page).collect();
        let mut sorted: Vec<_> = by_file.iter().flatten().collect();
        sorted.sort_by_key(|(time, page)| (Reverse(*time), page.id()));
        let pages: Vec<Arc<Page>> = sorted.into_iter().map(|(_, page)| page.clone()).collect();

        let (mut outputs, data_memo) = (Outputs::default(), Default::default());
        let data = Data::list(config.root(), &sources::data_folders(&config, problems), &data_memo, problems);
        let tools = tools::compile(&config, &data, &pages, &Default::default(), &mut outputs, problems);
        checks::wording::check(&tools, &pages, problems);
        let token_expiry = checks::tokens::check(&config, problems);
        publish::add(&config, &tools, &pages, &Endpoints::of(&config), &mut outputs, problems);
        hosts::add(&config, &mut outputs, problems);
        outputs.check_folders(problems);
        host_files::keep(self.folder, &mut outputs, problems);
        problems.extend(checks::loader_changed(self.folder).as_slice());
        let theirs = files
            .iter()
            .filter(|file| !outputs.is_taken(&file.relative))
            .map(|file| (file.relative.as_str(), Some(file.path.as_path())));
        hosts::check_limits(&config, theirs.chain(outputs.iter().map(|output| (output.path.as_str(), None))), problems);

        let heads = head::Heads::new(&config, &tools);
        let edit = |(built, page): (&BuiltPage, &Option<(_, Arc<Page>)>)| {
            self.edit(built, page.as_ref().map(|(_, page)| &**page), &config, &tools, &heads)
        };
        let mut edits: Edits = built.par_iter().zip(&by_file).filter_map(edit).collect();
        edits.extend(host_files::headers(&config, self.folder, problems));
        let count = built.len();
        Some((Built { config, outputs, tools, pages: count, held_back: 0, token_expiry }, edits))
    }

    /// `inject.selector`, and `inject.exclude` split into elements and pages.
    fn read_settings(&self, loaded: &Loaded) -> Option<(Selectors, GlobSet)> {
        let (settings, source) = (&loaded.settings.inject, loaded.place_of("inject").source);
        let refuse = |text: &str, error: String| {
            Diagnostic::error(format!("`{text}` can't be used: {error}"))
                .at(source.find(text))
                .hint("give a simple CSS selector like `div.post`, or in `exclude` a path like `/private/*`")
        };
        let selector = |text: &String| {
            self.problems.keep(text.parse::<lol_html::Selector>().map_err(|error| refuse(text, error.to_string())))
        };
        let (paths, elements): (Vec<_>, Vec<_>) = settings.exclude.iter().partition(|text| {
            text.starts_with('/') || text.contains("/*") || (text.contains('/') && !text.contains('['))
        });
        let mut excluded = GlobSetBuilder::new();
        for text in paths {
            // A folder stands for all below it.
            let path = format!("/{}", text.trim_matches('/'));
            let globs = [path.clone(), path + "/**"].into_iter().filter_map(|glob| {
                self.problems.keep(Glob::new(&glob).map_err(|error| refuse(text, error.kind().to_string())))
            });
            globs.for_each(|glob| _ = excluded.add(glob));
        }
        let selectors = Selectors::new(
            settings.selector.as_ref().and_then(selector),
            elements.into_iter().filter_map(selector).collect(),
        )?;
        Some((selectors, self.problems.keep(excluded.build().map_err(|error| refuse("exclude", error.to_string())))?))
    }

    fn read_pages(&self, files: &[File], selectors: &Selectors, loaded: &Loaded) -> Option<Vec<BuiltPage>> {
        let html: Vec<&File> = files.iter().filter(|file| urls::is_html(&file.relative)).collect();
        self.progress.start("Reading", html.len());
        let read = |converter: &mut _, file: &&File| {
            self.progress.advance();
            let file = File { name: file.path.display().to_string(), ..(*file).clone() };
            let bytes = self.problems.keep(read_bytes(&file.path))?;
            BuiltPage::read(file, bytes, selectors, converter, loaded.zone())
        };
        let mut pages: Vec<BuiltPage> = html.par_iter().map_init(convert::converter, read).flatten().collect();
        titles::drop_shared_name(&mut pages);
        if pages.is_empty() {
            self.problems.push(
                Diagnostic::error(format!("{} has no HTML page", self.folder.display()))
                    .hint("run the site's generator first, and name the folder that it wrote"),
            );
            return None;
        }
        for (page, why) in pages.iter().filter_map(|page| Some((page, page.content.as_ref().err()?))) {
            let warning = Diagnostic::warning(
                Lint::UnreadablePage,
                format!("{} registers the site's tools, but is in no answer: {why}", page.file.name),
            );
            self.problems.push(warning.hint("have the generator write UTF-8 with its elements closed"));
        }
        if let Some(selector) = loaded
            .settings
            .inject
            .selector
            .as_ref()
            .filter(|_| !pages.iter().flat_map(|page| &page.content).any(|content| content.has_chosen_part))
        {
            let error = Diagnostic::error(format!("the selector `{selector}` matches on no page"))
                .at(loaded.place_of("inject").source.find(selector));
            self.problems.push(error.hint("correct it, or remove it to use <main>, <article> or <body>"));
        }
        Some(pages)
    }

    /// Fills in from the pages what the config leaves out.
    fn settle(&self, mut loaded: Loaded, built: &[BuiltPage]) -> Option<Config> {
        let home = built.iter().find(|page| page.path.is_empty()).and_then(|page| page.content.as_ref().ok());
        if loaded.settings.title.is_empty() {
            loaded.settings.title =
                home.and_then(|home| home.site_name.clone().or(home.title.clone())).unwrap_or_default();
        }
        if let Some(language) =
            home.and_then(|home| home.lang.clone()).filter(|_| loaded.place_of("language").range.is_empty())
        {
            loaded.settings.language = language;
        }
        loaded.settings.description = loaded.settings.description.take().or_else(|| home?.summary.clone());
        let given = self
            .request
            .base_url
            .clone()
            .or_else(|| loaded.settings.base_url.is_none().then(|| matching::implied_base(built))?);
        if given.is_none() && loaded.settings.base_url.is_none() {
            self.problems.push(
                Diagnostic::error("the site's address is unknown, since its pages have no canonical links")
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
            id: page.filter(|page| page.standing != Standing::Hidden).map(Page::id),
            section: page.map(|page| page.section.as_str()),
        };
        let block = heads.block(position, page.and_then(|page| publish::twin_path(config, page)).as_deref());
        let html = head::insert(&built.bytes, &built.replaced, &block);
        let locate =
            |tag: &str, _| -> Place { Source::new(&built.file.name, String::from_utf8_lossy(&built.bytes)).find(tag) };
        self.problems.extend(&markup::check(&built.bytes, tools, position, &config.base, &locate));
        // The name as the file system has it, which may not be in NFC.
        let path =
            built.file.path.strip_prefix(self.folder).ok()?.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        (html != built.bytes).then(|| (path, Body::Bytes(html.into())))
    }
}

fn report_unpaired(entries: &[Entry], paired: &[Option<usize>], config: &Config, problems: &Problems) {
    const HINT: &str = "name its address in the front matter, as in `url: /2026/hello/`, or mark it `draft: true` if it isn't published";
    let paired: rustc_hash::FxHashSet<usize> = paired.iter().flatten().copied().collect();
    for (_, entry) in entries
        .iter()
        .enumerate()
        .filter(|(at, entry)| !paired.contains(at) && !sources::may_be_unpublished(entry, config))
    {
        let (front, name) = (&entry.front, &entry.front.source.name);
        if let Some((key, _)) = front.root.entry(definition::KEY) {
            problems.push(
                Diagnostic::error(format!("{name} declares tools, but no built page is clearly made from it"))
                    .at(front.place(key))
                    .hint(HINT),
            );
        } else if !entry.is_for_agents {
            let warning = Diagnostic::warning(
                Lint::UnreadablePage,
                format!("{name} hides from agents, but no built page is clearly made from it"),
            );
            problems.push(warning.at(front.place_of("agents")).hint(HINT));
        }
    }
}
