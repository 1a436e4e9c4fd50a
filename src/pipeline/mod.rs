//! Runs the stages in order, from a site's folder to its outputs in memory. `build`, `check` and
//! `serve` share it.

pub mod run;

use std::sync::{Arc, LazyLock};

use rayon::prelude::*;
use tera::Value;

use self::run::{Built, Outcome, Request};
use crate::base::diagnostic::{Diagnostic, Problems, ReportingMemo};
use crate::base::exposure::{Subject, Withheld};
use crate::base::lint::Lint;
use crate::base::memo::{Memo, fingerprint};
use crate::base::progress::Progress;
use crate::base::walk::File;
use crate::config::{Config, Loaded};
use crate::formats::data::{Data, DataMemo};
use crate::output::{Body, Origin, Outputs};
use crate::privacy::files;
use crate::publish::paths::Endpoints;
use crate::publish::{Publisher, headers, hosts};
use crate::records::inputs::RecordUrls;
use crate::render::engine::Engine;
use crate::render::in_pages::PageTemplates;
use crate::render::theme::Theme;
use crate::render::{RenderMemo, Renderer, Variable, broken_links, page_text, variable};
use crate::site::copies::Copied;
use crate::site::load::{Loader, SiteMemo};
use crate::site::selections::DataSelector;
use crate::tools::{ToolMemo, collect};

/// The folders of a site that hold its sources.
pub const SOURCE_FOLDERS: [&str; 5] = ["content", "data", "static", "templates", "themes"];
/// `serve` keeps static files up to this size in memory, and reads larger ones on request.
const SERVED_FROM_MEMORY_BYTES: u64 = 1 << 20;

/// Remembers each run's work, so that the next does only what changed. Each result is kept by a
/// fingerprint of all its inputs, so a later run gives what a first one would.
#[derive(Default)]
pub struct Pipeline {
    data: DataMemo,
    data_trees: Memo<Value>,
    selections: ReportingMemo<Variable>,
    engines: Memo<Arc<Engine>>,
    files: Memo<Body>,
    site: SiteMemo,
    tools: ToolMemo,
    render: RenderMemo,
}

impl Pipeline {
    /// Also keeps what only a later run gains from.
    pub fn for_rebuilds() -> Self {
        Self {
            tools: ToolMemo::for_rebuilds(),
            ..Self::default()
        }
    }

    pub fn run(&mut self, request: &Request, progress: &Progress) -> Outcome<Built> {
        let mut outcome = self.run_once(request, &[], progress);
        // Only the finished HTML shows that a template or a tag hides a page, and the tools come before it.
        let withheld = outcome.value.iter().flat_map(|built| &built.withheld);
        let noindexed: Vec<Withheld> = withheld
            .filter(|page| page.subject == Subject::RenderedPage)
            .cloned()
            .collect();
        if !noindexed.is_empty() {
            outcome = self.run_once(request, &noindexed, progress);
        }
        self.sweep();
        outcome
    }

    fn run_once(
        &self,
        request: &Request,
        noindexed: &[Withheld],
        progress: &Progress,
    ) -> Outcome<Built> {
        let problems = Problems::default();
        let config = Loaded::read(&request.site, true, &problems)
            .and_then(|loaded| loaded.with_base(request.base_url.as_deref(), &problems));
        let allowed = config
            .as_ref()
            .map(|config| config.allow.clone())
            .unwrap_or_default();
        let built =
            config.and_then(|config| self.build(config, request, noindexed, progress, &problems));
        Outcome::new(built, problems.finish(&allowed, request.strict))
    }

    fn sweep(&mut self) {
        self.data.sweep();
        self.data_trees.sweep();
        self.selections.sweep();
        self.engines.sweep();
        self.files.sweep();
        self.site.sweep();
        self.tools.sweep();
        self.render.sweep();
    }

    fn build(
        &self,
        mut config: Config,
        request: &Request,
        noindexed: &[Withheld],
        progress: &Progress,
        problems: &Problems,
    ) -> Option<Built> {
        let mut endpoints = Endpoints::of(&config);
        if let Some(origin) = &request.served_at {
            config.serve_at(origin);
            endpoints = Endpoints::own(&config.base);
        }
        let data = Data::new(
            files::of_data(&config, &["data".into()], problems),
            &self.data,
            problems,
        );
        let theme = Theme::find(&config, problems);
        let data_variable = self.data_variable(&data, problems);
        // The templates are parsed while the pages are found.
        let engine = LazyLock::new(|| problems.keep(self.engine(theme.as_ref()?, &config)));
        let loader = Loader {
            config: &config,
            data: &data,
            drafts: request.drafts,
            noindexed,
            memo: &self.site,
            progress,
            problems,
        };
        let load = || {
            let statics = theme.as_ref().map(|theme| theme.static_files.clone());
            let sources = loader.find(statics.unwrap_or_default());
            let selections = self.selections_variable(&loader, &sources.record_urls);
            let usable = || {
                (*engine)
                    .clone()
                    .filter(|_| !problems.has_errors() || config.selections.is_empty())
            };
            let templates = PageTemplates::new(&config, &usable, &data_variable.0, &selections.0);

            let site = loader.load(sources, &templates);
            (site, selections)
        };
        let ((site, selections), parsed) = rayon::join(load, || (*engine).clone());
        drop(engine);
        let mut outputs = Outputs::for_pages(site.pages.len());
        let built_in = theme.map(|theme| theme.built_in_files).unwrap_or_default();
        self.add_files(built_in, site.files, request, &mut outputs, problems);
        collect::report_misplaced_files(&config, problems);

        // A theme without an engine has an error, so nothing is rendered then.
        let renderer = parsed.as_ref().map(|engine| Renderer {
            config: &config,
            engine,
            pages: &site.pages,
            tools: &[],
            data: &data_variable,
            selections: &selections,
            memo: &self.render,
            progress,
            problems,
        });
        let pages = &match &renderer {
            Some(renderer) if !problems.has_errors() => page_text::with_template_text(renderer),
            _ => site.pages.clone(),
        };
        let publisher = Publisher {
            config: &config,
            data: &data,
            pages,
            record_urls: &site.record_urls,
            endpoints,
            folder: request.out.as_deref(),
            foreign_files: &[],
            memo: &self.tools,
            problems,
        };
        let publication = publisher.publish(outputs, |tools, outputs| {
            let Some(renderer) = renderer else { return };
            let renderer = Renderer {
                pages,
                tools,
                ..renderer
            };
            add_headers(&config, outputs, problems);
            renderer.add(outputs);
            broken_links::check(&config, pages, outputs, problems);
        })?;
        Some(Built::new(config, publication, pages.len(), problems))
    }

    fn engine(&self, theme: &Theme, config: &Config) -> Result<Arc<Engine>, Diagnostic> {
        let templates: Vec<_> = theme
            .templates
            .iter()
            .map(|(name, source)| (name, source.fingerprint))
            .collect();
        let key = fingerprint(&(&config.base, templates));
        self.engines.try_get(key, || {
            Engine::new(&theme.templates, &config.base).map(Arc::new)
        })
    }

    fn selections_variable(&self, loader: &Loader, record_urls: &RecordUrls) -> Variable {
        let selector = DataSelector {
            config: loader.config,
            data: loader.data,
            record_urls,
        };
        let mut all = tera::Map::new();
        let mut contents = Vec::new();
        for (name, (value, content)) in selector.named(&self.selections, variable, loader.problems)
        {
            all.insert(name.to_owned().into(), value);
            contents.push(content);
        }
        (all.into(), fingerprint(&contents))
    }

    /// Parses every data file, so that a fault in one is reported even if nothing reads it yet.
    fn data_variable(&self, data: &Data, problems: &Problems) -> Variable {
        let paths: Vec<&str> = data.paths().collect();
        let read = |path: &str| match data.file(path)? {
            // A site may keep a bibliography here that only LaTeX reads.
            Err(error) if data.is_bibliography(path) => {
                problems.push(error.into_warning(Lint::IgnoredValue));
                None
            }
            result => problems.keep(result),
        };
        let documents: Vec<_> = paths
            .par_iter()
            .filter_map(|path| Some((*path, read(path)?)))
            .collect();
        let sources: Vec<_> = documents
            .iter()
            .map(|(_, document)| document.source.fingerprint)
            .collect();
        let key = fingerprint(&sources);
        let tree = self
            .data_trees
            .get(key, || Value::from_serializable(&Data::tree(&documents)));
        (tree, key)
    }

    fn add_files(
        &self,
        built_in: Vec<(String, &'static [u8])>,
        files: Vec<Copied>,
        request: &Request,
        outputs: &mut Outputs,
        problems: &Problems,
    ) {
        for (path, bytes) in built_in {
            let origin = Origin::Generated("a file of the built-in theme");
            outputs.add(path, Body::Bytes(bytes.into()), origin, problems);
        }
        for Copied {
            file,
            path,
            has_position,
        } in files
        {
            let body = if has_position {
                Body::Unlocated(file.path)
            } else if request.served_at.is_some() {
                self.files.get(file.version(), || served_body(&file))
            } else {
                Body::File(file.path)
            };
            outputs.add(path, body, Origin::File(file.name.into()), problems);
        }
    }
}

fn served_body(file: &File) -> Body {
    let is_small = file
        .path
        .metadata()
        .is_ok_and(|meta| meta.len() <= SERVED_FROM_MEMORY_BYTES);
    if is_small && let Ok(bytes) = std::fs::read(&file.path) {
        Body::Bytes(bytes.into())
    } else {
        Body::File(file.path.clone())
    }
}

/// Merges our rules with those of `static/_headers`.
fn add_headers(config: &Config, outputs: &mut Outputs, problems: &Problems) {
    if !hosts::reads_headers(config) {
        return;
    }
    let own = hosts::take_authors_file(headers::FILE, outputs, problems);
    let merged = headers::merged(config, own.as_ref(), problems);
    outputs.add_default(headers::FILE, merged.into(), problems);
}
