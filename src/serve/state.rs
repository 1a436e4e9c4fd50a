//! What the server shows.

use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;
use crate::base::urls::BaseUrl;
use crate::pipeline::run::Built;

#[derive(Clone, Default)]
pub struct State {
    /// The last good site.
    pub site: Option<Arc<Built>>,
    /// Of the latest build, good or not.
    pub diagnostics: Arc<[Diagnostic]>,
    /// Its errors as text, if it failed.
    pub error: Option<String>,
    /// Whether what failed is another generator's command.
    pub has_failed_command: bool,
    /// Open pages reload when this changes...
    pub page_version: u128,
    /// ...and swap their stylesheets when only this does.
    pub styles_version: u128,
}

impl State {
    pub fn base(&self) -> Option<&BaseUrl> {
        self.site.as_ref().map(|site| &site.config.base)
    }

    pub fn home_url(&self, origin: &str) -> String {
        match self.base() {
            Some(base) => base.as_str().to_owned(),
            None => format!("{origin}/"),
        }
    }
}
