//! Runs the stages in order, from a site's folder to its outputs in memory. `build`, `check` and `serve` share it.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use jiff::Timestamp;
use rayon::prelude::*;
use tera::{Context, Value};

use crate::config::{Config, Loaded};
use crate::diagnostic::{Diagnostic, Problems};
use crate::markdown::{self, Parsed};
use crate::memo::{Memo, fingerprint};
use crate::output::{Body, Origin, Outputs};
use crate::progress::Progress;
use crate::publish::{self, Endpoints, headers, hosts};
use crate::render::engine::Engine;
use crate::render::theme::{Static, Theme};
use crate::render::{RenderMemo, Renderer, Variable, redirects, variables};
use crate::site::entry::Entry;
use crate::site::{Loader, SiteMemo};
use crate::source::Source;
use crate::source::data::{Data, DataMemo};
use crate::source::walk::File;
use crate::tools::{self, Tool, ToolMemo};
use crate::{checks, urls};

/// The folders of a site that hold its sources.
pub const SOURCE_FOLDERS: [&str; 5] = ["content", "data", "static", "templates", "themes"];
/// `serve` keeps static files up to this size in memory, and reads larger ones on request.
const SERVED_FROM_MEMORY_BYTES: u64 = 1 << 20;

#[derive(Clone, Default)]
pub struct Request {
    pub site: PathBuf,
    pub base_url: Option<String>,
    pub drafts: bool,
    pub strict: bool,
    /// The dev server's origin, which replaces the site's own.
    pub served_at: Option<String>,
    /// Where an earlier build may be.
    pub out: Option<PathBuf>,
}

/// A whole site that has no errors.
pub struct Built {
    pub config: Config,
    pub outputs: Outputs,
    pub tools: Vec<Tool>,
    pub pages: usize,
    pub held_back: usize,
    /// The last moment at which an origin-trial token works.
    pub token_expiry: Option<Timestamp>,
}

pub struct Outcome<T> {
    /// Absent if there is an error.
    pub value: Option<T>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<T> Outcome<T> {
    pub fn new(value: Option<T>, diagnostics: Vec<Diagnostic>) -> Self {
        Self { value: value.filter(|_| !diagnostics.iter().any(|diagnostic| diagnostic.is_error)), diagnostics }
    }
}

/// Remembers each run's work, so that the next does only what changed. Each result is kept by a
/// fingerprint of all its inputs, so a later run gives what a first one would.
#[derive(Default)]
pub struct Pipeline {
    data: DataMemo,
    data_trees: Memo<Value>,
    engines: Memo<Arc<Engine>>,
    files: Memo<Body>,
    site: SiteMemo,
    tools: ToolMemo,
    render: RenderMemo,
}

impl Pipeline {
    pub fn run(&mut self, request: &Request, progress: &Progress) -> Outcome<Built> {
        let problems = Problems::default();
        let config = Loaded::read(&request.site, true, &problems)
            .and_then(|loaded| loaded.with_base(request.base_url.as_deref(), &problems));
        let allowed = config.as_ref().map(|config| config.allow.clone()).unwrap_or_default();
        let built = config.and_then(|config| self.build(config, request, progress, &problems));
        self.data.sweep();
        self.data_trees.sweep();
        self.engines.sweep();
        self.files.sweep();
        self.site.sweep();
        self.tools.sweep();
        self.render.sweep();
        Outcome::new(built, problems.finish(&allowed, request.strict))
    }

    fn build(&self, mut config: Config, request: &Request, progress: &Progress, problems: &Problems) -> Option<Built> {
        let mut endpoints = Endpoints::of(&config);
        if let Some(origin) = &request.served_at {
            config.serve_at(origin);
            endpoints = Endpoints::own(&config.base);
        }
        let data = Data::list(config.root(), &["data".into()], &self.data, problems);
        let theme = Theme::find(&config, problems);
        let data_variable = self.data_variable(&data, problems);
        let (site, engine) = {
            // The templates are parsed while the pages are found.
            let engine = LazyLock::new(|| problems.keep(self.engine(theme.as_ref()?, &config)));
            let expand = |entry: &Entry, path: &str| match &*engine {
                Some(engine) => engine.expand(entry, &templated_context(&config, entry, path, &data_variable.0)),
                // The theme's error is reported already.
                None => Ok(String::new()),
            };
            let loader = Loader {
                config: &config,
                drafts: request.drafts,
                memo: &self.site,
                expand: &expand,
                progress,
                problems,
            };
            rayon::join(|| loader.load(), || (*engine).clone())
        };
        let pages: Vec<_> = site.pages.iter().map(|page| page.facts.clone()).collect();

        let mut outputs = Outputs::default();
        self.add_files(
            theme.map(|theme| theme.statics).unwrap_or_default(),
            site.assets,
            request,
            &mut outputs,
            problems,
        );
        let tools = tools::compile(&config, &data, &pages, &self.tools, &mut outputs, problems);
        checks::unused::tool_files(&config, problems);
        checks::wording::check(&tools, &pages, problems);
        let token_expiry = checks::tokens::check(&config, problems);
        // A page that failed to load, or a tool that is missing, would cause false errors from here on.
        let engine = engine.filter(|_| !problems.has_errors())?;

        publish::add(&config, &tools, &pages, &endpoints, &mut outputs, problems);
        Renderer {
            config: &config,
            engine: &engine,
            pages: &site.pages,
            tools: &tools,
            data: data_variable,
            memo: &self.render,
            progress,
            problems,
        }
        .add(&mut outputs);
        add_host_files(&config, &mut outputs, problems);
        redirects::add(&config, &site.pages, &mut outputs, problems);

        outputs.check_folders(problems);
        checks::links::check(&config, &site.pages, &outputs, problems);
        let files = outputs.iter().map(|output| {
            (output.path.as_str(), if let Body::File(path) = &output.body { Some(path.as_path()) } else { None })
        });
        hosts::check_limits(&config, files, problems);
        problems.extend(request.out.as_deref().and_then(checks::loader_changed).as_slice());
        Some(Built { config, outputs, tools, pages: site.pages.len(), held_back: site.held_back, token_expiry })
    }

    fn engine(&self, theme: &Theme, config: &Config) -> Result<Arc<Engine>, Diagnostic> {
        let templates: Vec<_> = theme.templates.iter().map(|(name, source)| (name, source.fingerprint)).collect();
        let key = fingerprint(&(&config.base, templates));
        self.engines.try_get(key, || Engine::new(&theme.templates, &config.base).map(Arc::new))
    }

    /// Parses every data file, so that a fault in one is reported even if nothing reads it yet.
    fn data_variable(&self, data: &Data, problems: &Problems) -> Variable {
        let paths: Vec<&str> = data.paths().collect();
        let documents: Vec<_> =
            paths.par_iter().filter_map(|path| Some((*path, problems.keep(data.file(path)?)?))).collect();
        let print = fingerprint(&documents.iter().map(|(_, document)| document.source.fingerprint).collect::<Vec<_>>());
        (self.data_trees.get(print, || Value::from_serializable(&Data::tree(&documents))), print)
    }

    fn add_files(
        &self,
        statics: impl IntoIterator<Item = (String, Static)>,
        assets: Vec<(File, String)>,
        request: &Request,
        outputs: &mut Outputs,
        problems: &Problems,
    ) {
        let load = |file: &File| {
            let is_small = file.path.metadata().is_ok_and(|meta| meta.len() <= SERVED_FROM_MEMORY_BYTES);
            is_small
                .then(|| std::fs::read(&file.path).ok())
                .flatten()
                .map_or_else(|| Body::File(file.path.clone()), |bytes| Body::Bytes(bytes.into()))
        };
        for (path, source) in
            statics.into_iter().chain(assets.into_iter().map(|(file, path)| (path, Static::File(file))))
        {
            let (body, origin) = match source {
                Static::BuiltIn(bytes) => {
                    (Body::Bytes(bytes.into()), Origin::Generated("a file of the built-in theme"))
                }
                Static::File(file) if request.served_at.is_some() => {
                    (self.files.get(file.version(), || load(&file)), Origin::File(file.name.into()))
                }
                Static::File(file) => (Body::File(file.path), Origin::File(file.name.into())),
            };
            outputs.add(path, body, origin, problems);
        }
    }
}

fn templated_context(config: &Config, entry: &Entry, path: &str, data: &Value) -> Context {
    let params = if entry.front.root.is_null() { serde_json::json!({}) } else { entry.front.root.to_json() };
    // A heading that is itself a template can't be known yet.
    let heading = || Parsed::new(entry.markdown(), markdown::EXTENSIONS).heading().filter(|text| !text.contains('{'));
    let title = entry.title_or(heading, config);
    let mut context = Context::new();
    context.insert("site", &variables::site_settings(config));
    context.insert_value("data", data.clone());
    let page = serde_json::json!({
        "id": urls::page_id(path), "title": title, "url": config.base.rooted(path), "permalink": config.base.absolute(path),
        "date": entry.date.as_ref().map(|date| date.date().to_string()), "params": params,
    });
    context.insert("page", &page);
    context
}

fn add_host_files(config: &Config, outputs: &mut Outputs, problems: &Problems) {
    hosts::add(config, outputs, problems);
    if !hosts::reads_headers(config) {
        return;
    }
    let own = match outputs.remove(headers::FILE) {
        Some(Body::File(path)) => problems.keep(Source::read(&path, "static/_headers")),
        other => other
            .and_then(|body| body.read().ok())
            .map(|bytes| Source::new(headers::FILE, String::from_utf8_lossy(&bytes))),
    };
    outputs.add_default(headers::FILE, headers::merged(config, own.as_ref(), problems).into(), problems);
}
