//! `inject`: the tools stage on another generator's output. Of the host's pages, only the head
//! changes.

mod addresses;
mod built;
mod exclude;
mod hidden;
mod host_files;
mod listings;
mod matching;
mod memo;
mod near_paths;
mod pages;
mod reports;
mod selectors;
pub mod sources;
mod teasers;
mod titles;
mod twins;
mod versions;
mod wording;

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::built::{BuiltPage, Content, HIDDEN_MARK};
pub use self::memo::InjectMemo;
use self::pages::{HostPage, Overview};
use self::selectors::Selectors;
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::progress::Progress;
use crate::base::read::read_bytes;
use crate::base::source::{Source, Span};
use crate::base::urls;
use crate::base::walk::{File, Root, real_path, relative_name};
use crate::config::{Config, Loaded};
use crate::formats::data::Data;
use crate::generators::Project;
use crate::media::Media;
use crate::output::record::Writer;
use crate::output::{Body, Outputs};
use crate::pipeline::run::{Built, Outcome, Request};
use crate::privacy::access::AccessRules;
use crate::privacy::files;
use crate::publish::llms::LlmsMemo;
use crate::publish::{Publisher, head, markup};
use crate::records::inputs::RecordUrls;
use crate::site::page::{Page, Visibility, sort_newest_first};
use crate::tools::{Position, Tool};

pub type EditedFiles = Vec<(String, Body)>;

pub struct Injected {
    /// Our own files.
    pub built: Built,
    /// The generator's that change, by their paths on disk.
    pub edits: EditedFiles,
    /// The name of each page's source, by the page's file.
    pub sources: FxHashMap<String, String>,
}

/// What is known of a built page.
struct Placed {
    /// As tools see it, unless it can't be read.
    page: Option<Arc<Page>>,
    source_name: Option<String>,
    /// Whether a source hides it, or once did.
    is_hidden_by_source: bool,
}

/// All that would be written to `folder`.
pub fn prepare(
    request: &Request,
    folder: &Path,
    memo: &InjectMemo,
    progress: &Progress,
) -> Outcome<Injected> {
    if folder.join(Writer::Build.record_path()).exists() {
        let folder = folder.display();
        let error = Diagnostic::error(format!(
            "{folder} was built by toolpress, and has its tools already"
        ));
        return Outcome::new(
            None,
            vec![error.hint("`inject` is for another generator's output: if one has written there since, delete the folder and run that again")],
        );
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
        memo,
        progress,
        problems: &problems,
    };
    let prepared = loaded.and_then(|loaded| injection.prepare(loaded));
    Outcome::new(prepared, problems.finish(&allowed, request.strict))
}

struct Injection<'a> {
    request: &'a Request,
    folder: &'a Path,
    memo: &'a InjectMemo,
    progress: &'a Progress,
    problems: &'a Problems,
}

impl Injection<'_> {
    fn prepare(&self, loaded: Loaded) -> Option<Injected> {
        let problems = self.problems;
        reports::settings_of_build(&loaded, problems);
        let selectors = Selectors::new(&loaded, problems);
        let root = Root {
            path: self.folder.to_owned(),
            follow_outside: true,
        };
        // A page behind a link can't be replaced in place.
        let mut files = root.list_except("", &|path| path.is_symlink(), problems);
        // Messages and `public` name a file from the site's folder.
        let folder = relative_name(&real_path(self.folder), &real_path(&self.request.site));
        if !folder.is_empty() {
            for file in &mut files {
                file.name = format!("{folder}/{}", file.relative);
            }
        }
        let built = self.read_pages(&files, &selectors, &loaded)?;
        let mut config = self.settle(loaded, &built)?;
        let endpoints = self.request.settle_addresses(&mut config);

        let projects = Project::all_in(&self.request.site);
        let placed = self.make_pages(&config, &projects, &selectors, &files, &built);
        let by_file: Vec<_> = placed.iter().map(|placed| placed.page.clone()).collect();
        let mut pages: Vec<Arc<Page>> = by_file.iter().flatten().cloned().collect();
        sort_newest_first(&mut pages);

        let data_folders = sources::data_folders(
            &config,
            &projects,
            &self.request.generator_folders.data,
            problems,
        );
        let data = Data::new(
            files::of_data(&config, &data_folders, problems),
            &config.files,
            &self.memo.data,
            problems,
        );
        let publisher = Publisher {
            config: &config,
            data: &data,
            pages: &pages,
            record_urls: &RecordUrls::Unused,
            media: &Media::none(&config),
            endpoints,
            folder: Some(self.folder),
            foreign_files: &files,
            memo: &self.memo.tools,
            llms_memo: &LlmsMemo::default(),
            problems,
        };
        let mut edits = EditedFiles::new();
        let publication = publisher.publish(Outputs::default(), |tools, outputs| {
            let base = Arc::new(config.base.clone());
            let mut twin_paths = Vec::new();
            for (built, twin) in built.iter().zip(twins::of(&config, &built, &by_file)) {
                twin_paths.push(twin.is_some().then(|| urls::twin_file(&built.path)));
                if let Some(twin) = twin {
                    twin.add(&built.path, &base, outputs, problems);
                }
            }
            edits = host_files::merge(&config, self.folder, &files, outputs, problems);
            edits.extend(host_files::without_positions(
                &config,
                self.folder,
                &files,
                problems,
            ));
            host_files::keep(self.folder, outputs, problems);
            let heads = head::Heads::new(&config, tools);
            let edit = |index: usize| {
                let twin = twin_paths[index].as_deref();
                self.edit(&built[index], &placed[index], twin, &config, tools, &heads)
            };
            edits.par_extend((0..built.len()).into_par_iter().filter_map(edit));
        })?;
        let sources = built
            .iter()
            .zip(placed)
            .filter_map(|(built, placed)| Some((built.file.relative.clone(), placed.source_name?)));
        Some(Injected {
            sources: sources.collect(),
            built: Built::new(config, publication, built.len(), problems),
            edits,
        })
    }

    fn make_pages(
        &self,
        config: &Config,
        projects: &[Project],
        selectors: &Selectors,
        files: &[File],
        built: &[BuiltPage],
    ) -> Vec<Placed> {
        let problems = self.problems;
        reports::other_site(config, self.folder, problems);
        let sources = sources::read(
            config,
            projects,
            &self.request.generator_folders.content,
            self.folder,
            problems,
        );
        let pairs = matching::pair(&sources, built, config);
        reports::sources(
            &sources.all,
            &pairs,
            projects.iter().any(Project::has_bundles),
            problems,
        );
        let excluded = exclude::causes(config, files, built, problems);
        let rules = AccessRules::read(
            files.iter().map(|file| (file, file.relative.as_str())),
            config,
            problems,
        );
        let causes = hidden::causes(config, built, &sources.all, &pairs, &excluded, &rules);
        let host_page = |index: usize| {
            Some(HostPage {
                built: &built[index],
                content: built[index].content.as_ref().ok()?,
                source: pairs.source_of_page[index].map(|source| &sources.all[source].entry),
                cause: causes[index].as_ref(),
            })
        };
        let readable: Vec<HostPage> = (0..built.len()).filter_map(host_page).collect();
        let overview = Overview::new(config, selectors, &readable, &sources.all);
        reports::left_out(&overview, &readable, problems);
        reports::withheld(&sources, &pairs, &readable, problems);
        let place = |index: usize| {
            let source = pairs.source_of_page[index].map(|source| &sources.all[source]);
            let original = pairs.original_of_page[index].map(|source| &sources.all[source]);
            Placed {
                page: host_page(index).map(|page| Arc::new(overview.page(&page, self.memo))),
                source_name: source.map(|source| source.entry.front.source.name.clone()),
                is_hidden_by_source: source
                    .or(original)
                    .map_or(built[index].was_hidden, |source| {
                        source.exposure.hides_from_agents()
                    }),
            }
        };
        (0..built.len()).into_par_iter().map(place).collect()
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
        let read = |file: &&File| {
            self.progress.advance();
            let bytes = self.problems.keep(read_bytes(&file.path))?;
            let read = |bytes| BuiltPage::read((*file).clone(), bytes, selectors, loaded.zone());
            self.memo.page(file, bytes.into(), loaded, read)
        };
        let mut pages: Vec<BuiltPage> = html.par_iter().filter_map(read).collect();
        titles::drop_shared_name(&mut pages);
        versions::mark(&mut pages);
        if pages.is_empty() && !self.request.is_behind {
            self.problems.push(
                Diagnostic::error(format!("{} has no HTML page", self.folder.display()))
                    .hint("run the site's generator first, and name the folder that it wrote; a file without a doctype or a <head> is taken for a fragment"),
            );
            return None;
        }
        reports::unreadable(&pages, self.problems);
        reports::unmatched_selector(&pages, loaded, self.problems);
        Some(pages)
    }

    /// Fills in from the pages what the config leaves out.
    fn settle(&self, mut loaded: Loaded, built: &[BuiltPage]) -> Option<Config> {
        if let Some(home) = built.iter().find(|page| page.path.is_empty())
            && let Ok(content) = &home.content
        {
            fill_in_from_home(&mut loaded, content);
        }
        let base_url = addresses::base_url(self.request, &loaded, self.folder, built);
        let base_url = self.problems.keep(base_url)?;
        loaded.with_base(base_url.as_deref(), self.problems)
    }

    /// The page with its head block, unless it has that already.
    fn edit(
        &self,
        built: &BuiltPage,
        placed: &Placed,
        twin: Option<&str>,
        config: &Config,
        tools: &[Tool],
        heads: &head::Heads,
    ) -> Option<(String, Body)> {
        let page = placed.page.as_deref();
        let position = Position {
            id: page
                .filter(|page| page.visibility != Visibility::Hidden)
                .map(Page::id),
            ..page.map(Position::of).unwrap_or_default()
        };
        let mut block = heads.block(position, twin);
        if placed.is_hidden_by_source {
            block.own_tags += HIDDEN_MARK;
            self.memo.note_hidden(built);
        }
        let html = head::insert(&built.bytes, &built.replaced, &block);
        let locate = |tag: &str, _| -> Span {
            Source::new(&built.file.name, String::from_utf8_lossy(&built.bytes)).find(tag)
        };
        let diagnostics = markup::check(&built.bytes, tools, position, &config.base, &locate);
        self.problems.extend(&diagnostics);
        if html == built.bytes {
            return None;
        }
        let path = host_files::path_on_disk(&built.file, self.folder)?;
        Some((path, Body::Bytes(html.into())))
    }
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
