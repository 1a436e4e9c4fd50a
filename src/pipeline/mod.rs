//! Runs the stages in order, from a site's folder to its outputs in memory. `build`, `check` and
//! `serve` share it.

pub mod run;
mod stages;

use std::sync::Arc;

use tera::Value;

use self::run::{Built, Outcome, Request};
use self::stages::Stages;
use crate::base::diagnostic::{Problems, ReportingMemo};
use crate::base::exposure::Subject;
use crate::base::memo::Memo;
use crate::base::progress::Progress;
use crate::config::{Config, Loaded};
use crate::formats::data::DataMemo;
use crate::media::CurrentMedia;
use crate::media::shown::{self, Job};
use crate::output::Body;
use crate::publish::llms::LlmsMemo;
use crate::render::engine::Engine;
use crate::render::records::RecordsMemo;
use crate::render::theme::Theme;
use crate::render::{RenderMemo, Variable};
use crate::site::left_out::LeftOut;
use crate::site::load::{Findings, SiteMemo};
use crate::tools::ToolMemo;

/// The folders of a site that hold its sources.
pub const SOURCE_FOLDERS: [&str; 5] = ["content", "data", "static", "templates", "themes"];

/// Remembers each run's work, so that the next does only what changed. Each result is kept by a
/// fingerprint of all its inputs, so a later run gives what a first one would.
#[derive(Default)]
pub struct Pipeline {
    data: DataMemo,
    data_trees: Memo<Value>,
    selections: ReportingMemo<Variable>,
    engines: Memo<Arc<Engine>>,
    files: Memo<Body>,
    current_media: CurrentMedia,
    site: SiteMemo,
    tools: ToolMemo,
    llms: LlmsMemo,
    records: RecordsMemo,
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

    pub fn run(&self, request: &Request, progress: &Progress) -> Outcome<Built> {
        let (mut outcome, photos) = self.run_once(request, &Findings::default(), progress);
        let mut findings = Findings::default();
        if let Some(built) = &outcome.value {
            // Only the finished HTML shows that a template or a tag hides a page, and the tools come before it.
            let withheld = built.withheld.iter();
            findings.noindexed.extend(
                withheld
                    .filter(|page| page.subject == Subject::RenderedPage)
                    .cloned(),
            );
            // Likewise, only decoding shows that a photo is damaged. `serve` leaves that until it is requested.
            if request.served_at.is_none() {
                findings.unreadable =
                    shown::prepare(&photos, &built.config, request.writes, progress);
            }
        }
        if !findings.noindexed.is_empty() || !findings.unreadable.is_empty() {
            (outcome, _) = self.run_once(request, &findings, progress);
        }
        outcome
    }

    /// Also gives the photos that its pages show.
    fn run_once(
        &self,
        request: &Request,
        findings: &Findings,
        progress: &Progress,
    ) -> (Outcome<Built>, Vec<Arc<Job>>) {
        let problems = Problems::default();
        let config = Loaded::read(&request.site, true, &problems)
            .and_then(|loaded| loaded.with_base(request.base_url.as_deref(), &problems));
        let allowed = config
            .as_ref()
            .map(|config| config.allow.clone())
            .unwrap_or_default();
        let (built, photos) = config
            .and_then(|config| self.build(config, request, findings, progress, &problems))
            .unzip();
        (
            Outcome::new(built, problems.finish(&allowed, request.strict)),
            photos.unwrap_or_default(),
        )
    }

    /// Between runs: forgets what the last one didn't use.
    pub fn sweep(&mut self) {
        self.data.sweep();
        self.data_trees.sweep();
        self.selections.sweep();
        self.engines.sweep();
        self.files.sweep();
        self.llms.sweep();
        self.site.sweep();
        self.tools.sweep();
        self.records.sweep();
        self.render.sweep();
    }

    fn build(
        &self,
        mut config: Config,
        request: &Request,
        findings: &Findings,
        progress: &Progress,
        problems: &Problems,
    ) -> Option<(Built, Vec<Arc<Job>>)> {
        let endpoints = request.settle_addresses(&mut config);
        let stages = Stages {
            memo: self,
            config: &config,
            request,
            progress,
            problems,
        };

        let (data, data_variable) = stages.read_data();
        let theme = Theme::find(&config, problems);
        let (site, selections, engine) =
            stages.read_pages(&data, &data_variable, theme.as_ref(), findings);
        let templates = theme
            .as_ref()
            .map(|theme| theme.templates.clone())
            .unwrap_or_default();
        let outputs = stages.copy_files(theme, &site.files, site.pages.len());
        let renderer = engine.as_deref().map(|engine| {
            stages.renderer(
                engine,
                &site.pages,
                &site.media,
                &data_variable,
                &selections,
            )
        });
        let pages = stages.add_template_text(&site.pages, renderer.as_ref());
        let publisher = stages.publisher(&data, &pages, &site.record_urls, &site.media, endpoints);
        let is_shown = |name: &str| stages::may_be_shown(name, &templates, &pages);
        let left_out = LeftOut {
            config: &config,
            data: &data,
            pages: &pages,
            drafts: &site.drafts,
            is_read_by_template: &is_shown,
            problems,
        };
        let mut photos = Vec::new();
        let mut publication = publisher.publish(outputs, |tools, outputs| {
            let media = stages.settle_files(&left_out, site.files, &site.media, outputs);
            photos = stages.render(renderer, &pages, tools, &media, outputs);
        })?;

        if request.finds_unused_data {
            publication.unused_data.retain(|name| !is_shown(name));
        }
        Some((
            Built::new(config, publication, pages.len(), problems),
            photos,
        ))
    }
}
