//! The steps of one run, in their order.

use std::sync::{Arc, LazyLock};

use rayon::prelude::*;
use tera::Value;

use super::Pipeline;
use super::run::Request;
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::memo::fingerprint;
use crate::base::progress::Progress;
use crate::base::text::has_name;
use crate::base::urls;
use crate::config::Config;
use crate::formats::data::Data;
use crate::media::Media;
use crate::media::shown::Job;
use crate::output::{Body, Origin, Outputs};
use crate::privacy::{files, positions};
use crate::publish::paths::Endpoints;
use crate::publish::{Publisher, headers, hosts};
use crate::records::inputs::RecordUrls;
use crate::render::engine::Engine;
use crate::render::in_pages::PageTemplates;
use crate::render::records::RecordsWriter;
use crate::render::theme::{Templates, Theme, is_built_in};
use crate::render::{Renderer, Variable, broken_links, page_text, variable};
use crate::site::copies::Copied;
use crate::site::left_out::LeftOut;
use crate::site::load::{Findings, Loader, Site, published_media};
use crate::site::page::Page;
use crate::site::selections::DataSelector;
use crate::tools::{Tool, collect};

pub struct Stages<'a> {
    pub memo: &'a Pipeline,
    pub config: &'a Config,
    pub request: &'a Request,
    pub progress: &'a Progress,
    pub problems: &'a Problems,
}

impl<'a> Stages<'a> {
    /// Parses every data file, so that a fault in one is reported even if nothing reads it yet. Also
    /// gives them as templates see them.
    pub fn read_data(&self) -> (Data<'a>, Variable) {
        let problems = self.problems;
        let data = Data::new(
            files::of_data(self.config, &["data".into()], problems),
            &self.config.files,
            &self.memo.data,
            problems,
        );
        let paths: Vec<&str> = data.paths().collect();
        let read = |path: &str| match data.file(path)? {
            Err(error) if data.is_working_file(path) => {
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
            .memo
            .data_trees
            .get(key, || Value::from_serializable(&Data::tree(&documents)));
        (data, (tree, key))
    }

    /// Also gives the selections and the templates, which pages may use. A theme without an engine
    /// has an error.
    pub fn read_pages(
        &self,
        data: &Data,
        data_variable: &Variable,
        theme: Option<&Theme>,
        findings: &Findings,
    ) -> (Site, Variable, Option<Arc<Engine>>) {
        let (config, problems) = (self.config, self.problems);
        // The templates are parsed while the pages are found.
        let engine = LazyLock::new(|| problems.keep(self.engine(theme?)));
        let loader = Loader {
            config,
            data,
            drafts: self.request.drafts,
            findings,
            current_media: &self.memo.current_media,
            column: theme.and_then(|theme| theme.column(config)),
            memo: &self.memo.site,
            progress: self.progress,
            problems,
        };
        let load = || {
            let sources = loader.find(
                theme
                    .map(|theme| theme.static_files.clone())
                    .unwrap_or_default(),
            );
            let selections = self.selections(data, &sources.record_urls);
            let usable = || {
                (*engine)
                    .clone()
                    .filter(|_| !problems.has_errors() || config.selections.is_empty())
            };
            let templates = PageTemplates::new(config, &usable, &data_variable.0, &selections.0);
            let mut site = loader.load(sources, &templates);
            if let Some(engine) = usable().filter(|_| !problems.has_errors()) {
                let writer = RecordsWriter {
                    config,
                    data,
                    record_urls: &site.record_urls,
                    media: &site.media,
                    templates: &templates,
                    templates_fingerprint: fingerprint(&(
                        engine.fingerprint(),
                        data_variable.1,
                        selections.1,
                    )),
                    memo: &self.memo.records,
                    problems,
                };
                writer.add(&mut site.pages);
            }
            (site, selections)
        };
        let ((site, selections), parsed) = rayon::join(load, || (*engine).clone());
        collect::report_misplaced_files(config, problems);
        (site, selections, parsed)
    }

    fn engine(&self, theme: &Theme) -> Result<Arc<Engine>, Diagnostic> {
        let base = &self.config.base;
        let templates: Vec<_> = theme
            .templates
            .iter()
            .map(|(name, source)| (name, source.fingerprint))
            .collect();
        self.memo
            .engines
            .try_get(fingerprint(&(base, templates)), || {
                Engine::new(&theme.templates, base, &self.memo.current_media).map(Arc::new)
            })
    }

    fn selections(&self, data: &Data, record_urls: &RecordUrls) -> Variable {
        let selector = DataSelector {
            config: self.config,
            data,
            record_urls,
        };
        let mut all = tera::Map::new();
        let mut contents = Vec::new();
        for (name, (value, content)) in
            selector.named(&self.memo.selections, variable, self.problems)
        {
            all.insert(name.to_owned().into(), value);
            contents.push(content);
        }
        (all.into(), fingerprint(&contents))
    }

    pub fn copy_files(&self, theme: Option<Theme>, files: &[Copied], page_count: usize) -> Outputs {
        let mut outputs = Outputs::for_pages(page_count);
        for (path, bytes) in theme.into_iter().flat_map(|theme| theme.built_in_files) {
            let origin = Origin::Generated("a file of the built-in theme");
            outputs.add(path, Body::Bytes(bytes.into()), origin, self.problems);
        }
        for Copied {
            file,
            path,
            has_position,
        } in files
        {
            let body = if *has_position {
                Body::Unlocated(file.path.clone())
            } else if self.request.served_at.is_some() {
                self.memo
                    .files
                    .get(file.version(), || Body::served(&file.path))
            } else {
                Body::File(file.path.clone())
            };
            let origin = Origin::File(file.name.as_str().into());
            outputs.add(path.clone(), body, origin, self.problems);
        }
        outputs
    }

    /// Takes back the copies that only unpublished data names. Gives the media that remain.
    pub fn settle_files(
        &self,
        left_out: &LeftOut,
        mut files: Vec<Copied>,
        media: &Arc<Media>,
        outputs: &mut Outputs,
    ) -> Arc<Media> {
        let taken = left_out.take(&mut files);
        for copied in files.iter().filter(|copied| copied.has_position) {
            self.problems.push(positions::withheld(&copied.file).into());
        }
        if taken.is_empty() {
            return media.clone();
        }
        for copied in taken {
            outputs.remove(&copied.path);
        }
        let media = Arc::new(published_media(media, &files, left_out.pages, self.config));
        self.memo.current_media.set(&media);
        media
    }

    /// It has no tools yet.
    pub fn renderer(
        &self,
        engine: &'a Engine,
        pages: &'a [Arc<Page>],
        media: &'a Media,
        data: &'a Variable,
        selections: &'a Variable,
    ) -> Renderer<'a> {
        Renderer {
            config: self.config,
            engine,
            pages,
            tools: &[],
            media,
            data,
            selections,
            memo: &self.memo.render,
            progress: self.progress,
            problems: self.problems,
        }
    }

    pub fn add_template_text(
        &self,
        pages: &[Arc<Page>],
        renderer: Option<&Renderer>,
    ) -> Vec<Arc<Page>> {
        match renderer {
            Some(renderer) if !self.problems.has_errors() => page_text::with_readers_text(renderer),
            _ => pages.to_vec(),
        }
    }

    pub fn publisher(
        &self,
        data: &'a Data,
        pages: &'a [Arc<Page>],
        record_urls: &'a RecordUrls,
        media: &'a Media,
        endpoints: Endpoints,
    ) -> Publisher<'a> {
        Publisher {
            config: self.config,
            data,
            pages,
            record_urls,
            media,
            endpoints,
            folder: self.request.out.as_deref(),
            foreign_files: &[],
            memo: &self.memo.tools,
            llms_memo: &self.memo.llms,
            problems: self.problems,
        }
    }

    /// Gives the photos that are still to be resized.
    pub fn render(
        &self,
        renderer: Option<Renderer>,
        pages: &[Arc<Page>],
        tools: &[Tool],
        media: &Media,
        outputs: &mut Outputs,
    ) -> Vec<Arc<Job>> {
        let Some(renderer) = renderer else {
            return Vec::new();
        };
        add_host_rules(self.config, pages, outputs, self.problems);
        let photos = Renderer {
            pages,
            tools,
            media,
            ..renderer
        }
        .add(outputs);
        broken_links::check(self.config, pages, outputs, self.problems);
        broken_links::check_profile(self.config, media, outputs, self.problems);
        photos
    }
}

/// Merges our rules with those of `static/_headers` and `static/_redirects`.
fn add_host_rules(
    config: &Config,
    pages: &[Arc<Page>],
    outputs: &mut Outputs,
    problems: &Problems,
) {
    if hosts::reads_headers(config) {
        let own = hosts::take_authors_file(headers::FILE, outputs, problems);
        let merged = headers::merged(config, own.as_ref(), problems);
        outputs.add_default(headers::FILE, merged.into(), problems);
    }
    let paths = pages
        .iter()
        .map(|page| &page.path)
        .chain(outputs.iter().map(|output| &output.path));
    if hosts::needs_redirects(config, paths) {
        let own = hosts::take_authors_file(hosts::REDIRECTS_FILE, outputs, problems);
        let merged = hosts::redirects(config, own.as_deref());
        outputs.add_default(hosts::REDIRECTS_FILE, merged.into(), problems);
    }
}

/// Whether a template may read a data file. Tera doesn't tell which variables one uses, so its
/// text has to.
pub fn may_be_shown(file: &str, templates: &Templates, pages: &[Arc<Page>]) -> bool {
    let path = urls::split_extension(file).0;
    let name = path.split('/').nth(1).unwrap_or(path);
    let own = || templates.values().filter(|template| !is_built_in(template));
    if own().any(|template| takes_all_data(&template.text)) {
        return true;
    }
    let mut sources = own().chain(pages.iter().map(|page| &page.entry.front.source));
    let (dotted, indexed) = (format!("data.{name}"), "data[");
    sources.any(|source| {
        has_name(&source.text, &dotted)
            || (source.text.contains(indexed) && has_name(&source.text, name))
    })
}

/// As in `{% for name, file in data %}`, `{{ data | get(key=name) }}` or `data?.people`.
fn takes_all_data(template: &str) -> bool {
    template.match_indices("data").any(|(start, word)| {
        let is_in_name = |c: char| c.is_alphanumeric() || "._-".contains(c);
        let after = template[start + word.len()..].trim_start();
        let endings = ["%}", "-%}", "}", "-}}", "|", "?.", "?[", ")"];
        !template[..start].ends_with(is_in_name)
            && endings.iter().any(|ending| after.starts_with(ending))
    })
}
