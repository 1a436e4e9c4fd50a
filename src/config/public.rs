//! The config's `public`: the sources about which no guess is made.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::exposure::Exposure;
use crate::base::text::composed;
use crate::base::urls::{self, path_and_folders};
use crate::formats::{Document, Node};

#[derive(Default)]
pub struct Public(GlobSet);

impl Public {
    pub(super) fn read(document: &Document, problems: &Problems) -> Self {
        let mut patterns = GlobSetBuilder::new();
        for node in document.root.get("public").map_or(&[][..], Node::items) {
            let written = composed(node.text().unwrap_or_default());
            let pattern = written.trim().trim_start_matches("./").trim_matches('/');
            match GlobBuilder::new(pattern).literal_separator(true).build() {
                Ok(glob) => _ = patterns.add(glob),
                Err(error) => problems.push(
                    Diagnostic::error(format!("{} can't be used: {}", node.shown(), error.kind()))
                        .at(document.span(node))
                        .hint("name a file or a folder of the site, like `content/private/**`"),
                ),
            }
        }
        Self(patterns.build().unwrap_or_default())
    }

    /// Takes a file's name below the site. A folder stands for all in it, and a data file needs no
    /// extension.
    pub fn covers(&self, name: &str) -> bool {
        let mut paths = path_and_folders(name).chain([urls::split_extension(name).0]);
        !self.0.is_empty() && paths.any(|path| self.0.is_match(path))
    }

    /// Drops the guesses about a file that it covers.
    pub fn lift(&self, name: &str, exposure: &mut Exposure) {
        exposure
            .marks
            .retain(|mark| mark.guess.is_none() || !self.covers(name));
    }
}
