//! What a run of `build`, `check`, `serve` or `inject` is asked, and what it gives.

use std::path::{Path, PathBuf};

use jiff::Timestamp;

use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::exposure::Withheld;
use crate::base::progress::Progress;
use crate::config::Config;
use crate::output::record::Writer;
use crate::output::write::{Destination, Written};
use crate::output::{Body, Outputs};
use crate::publish::paths::Endpoints;
use crate::publish::{Publication, edge};
use crate::tools::Tool;

#[derive(Clone, Default)]
pub struct Request {
    pub site: PathBuf,
    pub base_url: Option<String>,
    pub drafts: bool,
    pub strict: bool,
    /// Whether to look through the templates and pages for the data files that they use.
    pub finds_unused_data: bool,
    /// The dev server's origin, which replaces the site's own.
    pub served_at: Option<String>,
    /// Whether another generator's dev server shows the pages, so that tools are of use without built ones.
    pub is_behind: bool,
    /// Where an earlier build may be.
    pub out: Option<PathBuf>,
    /// Whether the files will be written. Otherwise photos are only checked, and no cache changes.
    pub writes: bool,
    pub generator_folders: GeneratorFolders,
}

impl Request {
    /// Gives the site's endpoints. The dev server stands in for its host.
    pub fn settle_addresses(&self, config: &mut Config) -> Endpoints {
        let Some(origin) = &self.served_at else {
            return Endpoints::of(config);
        };
        config.serve_at(origin);
        Endpoints::own(&config.base)
    }
}

/// The folders that another generator names to our plugin, as paths from the site's.
#[derive(Clone, Default, clap::Args)]
pub struct GeneratorFolders {
    #[arg(long = "content-folder", hide = true)]
    pub content: Vec<String>,
    #[arg(long = "data-folder", hide = true)]
    pub data: Vec<String>,
}

/// A whole site that has no errors.
pub struct Built {
    pub config: Config,
    pub outputs: Outputs,
    pub tools: Vec<Tool>,
    pub pages: usize,
    /// By name.
    pub withheld: Vec<Withheld>,
    /// The data files that no selection reads, and with `finds_unused_data` no template either.
    pub unused_data: Vec<String>,
    /// The last moment at which an origin-trial token works.
    pub token_expiry: Option<Timestamp>,
}

impl Built {
    pub fn new(
        config: Config,
        publication: Publication,
        pages: usize,
        problems: &Problems,
    ) -> Self {
        let Publication {
            outputs,
            tools,
            token_expiry,
            unused_data,
        } = publication;
        Self {
            config,
            outputs,
            tools,
            pages,
            withheld: problems.withheld(),
            unused_data,
            token_expiry,
        }
    }

    /// Writes the site, and `edits` of files that aren't ours.
    pub fn write(
        &self,
        folder: &Path,
        writer: Writer,
        edits: &[(String, Body)],
        progress: &Progress,
    ) -> Result<Written> {
        let destination = Destination::open(folder, writer)?;
        let site = &self.config.root().path;
        if writer == Writer::Build {
            destination.check_site(site)?;
        }
        let written = destination.write(&self.outputs, edits, progress)?;
        if writer == Writer::Build {
            destination.note_site(site)?;
        }
        edge::write_netlify_function(&self.config)?;
        Ok(written)
    }
}

pub struct Outcome<T> {
    /// Absent if there is an error.
    pub value: Option<T>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<T> Outcome<T> {
    pub fn new(value: Option<T>, diagnostics: Vec<Diagnostic>) -> Self {
        let has_errors = diagnostics.iter().any(|diagnostic| diagnostic.is_error);
        Self {
            value: if has_errors { None } else { value },
            diagnostics,
        }
    }
}
