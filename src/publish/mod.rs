//! All that agents and hosts get. `build` and `inject` both go through [`Publisher::publish`].

pub mod card;
mod csp;
pub mod edge;
pub mod head;
pub mod head_scan;
pub mod headers;
pub mod hosts;
pub mod links;
pub mod llms;
pub mod manifest;
pub mod markup;
pub mod notice;
mod openapi;
pub mod origin_trial;
pub mod paths;
pub mod twin;

use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;

use self::llms::LlmsMemo;
use self::paths::{Endpoints, MANIFEST_PATH, OPENAPI_PATH};
use crate::base::diagnostic::Problems;
use crate::base::urls::is_within;
use crate::base::walk::File;
use crate::config::Config;
use crate::formats::data::Data;
use crate::media::Media;
use crate::output::{Body, Origin, Outputs};
use crate::records::inputs::{Catalogue, RecordUrls};
use crate::site::entry::TOOLS_KEY;
use crate::site::page::Page;
use crate::site::page_records::PageRecords;
use crate::tools::{self, Compiler, Tool, ToolMemo, collect, wording};

const RUNTIME: &str = include_str!(concat!(env!("OUT_DIR"), "/runtime.js"));

pub struct Publisher<'a> {
    pub config: &'a Config,
    pub data: &'a Data<'a>,
    /// Newest first.
    pub pages: &'a [Arc<Page>],
    pub record_urls: &'a RecordUrls,
    pub media: &'a Media,
    /// Those that the manifest and OpenAPI name, which under `serve` aren't the published site's.
    pub endpoints: Endpoints,
    /// Where an earlier run's output may be.
    pub folder: Option<&'a Path>,
    /// What another generator wrote there, which counts towards the host's limits.
    pub foreign_files: &'a [File],
    pub memo: &'a ToolMemo,
    pub llms_memo: &'a LlmsMemo,
    pub problems: &'a Problems,
}

pub struct Publication {
    pub outputs: Outputs,
    pub tools: Vec<Tool>,
    /// The last moment at which an origin-trial token works.
    pub token_expiry: Option<Timestamp>,
    /// The data files that no selection reads.
    pub unused_data: Vec<String>,
}

impl Publisher<'_> {
    /// Adds the tools and all that describes them to `outputs`. Then `add_pages` adds the HTML and its twins,
    /// which need the tools, and the whole is checked. `None` if there is an error before that.
    pub fn publish(
        &self,
        mut outputs: Outputs,
        add_pages: impl FnOnce(&[Tool], &mut Outputs),
    ) -> Option<Publication> {
        let Self {
            config,
            pages,
            problems,
            ..
        } = *self;
        let records = PageRecords { all: pages, config };
        let compiler = Compiler {
            config,
            catalogue: Catalogue::new(config, self.data, &records, self.record_urls),
            pages: &records,
            media: self.media,
            memo: self.memo,
        };
        let definitions = collect::definitions(config, self.data, pages, problems);
        let tools = tools::compile(&compiler, definitions, &mut outputs, problems);
        wording::check(&tools, pages, problems);
        let token_expiry = origin_trial::check(config, problems);
        // A page that failed to load, or a tool that is missing, would cause false errors from here
        // on.
        if problems.has_errors() {
            return None;
        }

        self.add_agent_files(&tools, &mut outputs);
        hosts::add(config, &mut outputs, problems);
        add_pages(&tools, &mut outputs);

        outputs.check_folders(problems);
        self.check_host_limits(&outputs);
        hosts::check_names(config, &outputs, self.foreign_files, problems);
        if let Some(warning) = self.folder.and_then(manifest::loader_changed) {
            problems.push(warning);
        }
        Some(Publication {
            outputs,
            tools,
            token_expiry,
            unused_data: (self.data.unselected())
                .filter(|(path, _)| !is_within(path, TOOLS_KEY))
                .map(|(_, name)| name.to_owned())
                .collect(),
        })
    }

    fn add_agent_files(&self, tools: &[Tool], outputs: &mut Outputs) {
        let Self {
            config,
            pages,
            problems,
            ..
        } = *self;
        let manifest = manifest::document(config, tools, &self.endpoints, outputs);
        let openapi = openapi::document(config, tools, &self.endpoints);
        for (path, body) in [
            (MANIFEST_PATH, Body::json(&manifest)),
            (OPENAPI_PATH, Body::json(&openapi)),
            ("agent/runtime.js", RUNTIME.into()),
        ] {
            let origin = Origin::Generated("a file for agents");
            outputs.add(path.to_owned(), body, origin, problems);
        }
        llms::add(config, tools, pages, self.llms_memo, outputs, problems);
        card::add(config, tools, outputs, problems);
    }

    fn check_host_limits(&self, outputs: &Outputs) {
        let ours = outputs.iter().map(|output| match &output.body {
            Body::File(path) | Body::Unlocated(path) => {
                (output.path.as_str(), Some(path.as_path()))
            }
            _ => (output.path.as_str(), None),
        });
        let foreign = self
            .foreign_files
            .iter()
            .filter(|file| !outputs.is_taken(&file.relative))
            .map(|file| (file.relative.as_str(), Some(file.path.as_path())));
        hosts::check_limits(self.config, foreign.chain(ours), self.problems);
    }
}
