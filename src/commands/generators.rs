//! What several commands know of other generators.

use std::path::Path;

use globset::GlobMatcher;

use crate::base::urls::{self, path_and_folders};
use crate::site::hiding::cascade::glob;

pub const JEKYLL_CONFIGS: [&str; 3] = ["_config.yml", "_config.yaml", "_config.toml"];

/// The name of a config file of Hugo, Zola, Jekyll, Eleventy or Astro.
pub fn other_generator(folder: &Path) -> Option<String> {
    const STARTS: [&str; 7] = [
        "hugo.",
        "config.",
        "zola.",
        "_config.",
        ".eleventy.",
        "eleventy.config.",
        "astro.config.",
    ];
    let names = folder
        .read_dir()
        .ok()?
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().into_owned());
    names
        .filter(|name| {
            STARTS.iter().any(|start| name.starts_with(start)) && !name.ends_with(".schema.json")
        })
        .min()
}

/// The `scope.path` of a rule in Jekyll's `defaults`.
pub struct JekyllScope {
    /// Without `./` before it, and without a slash at either end.
    pub path: String,
    pattern: Option<GlobMatcher>,
}

impl JekyllScope {
    pub fn new(written: &str) -> Self {
        let path = written.trim_start_matches("./").trim_matches('/');
        Self {
            path: path.to_owned(),
            pattern: if path.contains('*') { glob(path) } else { None },
        }
    }

    /// All that it covers lies within this.
    pub fn folder(&self) -> &str {
        if self.pattern.is_some() || self.path == "." {
            ""
        } else {
            &self.path
        }
    }

    pub fn covers(&self, file: &str) -> bool {
        match &self.pattern {
            Some(pattern) => path_and_folders(file).any(|path| pattern.is_match(path)),
            None => urls::is_within(file, self.folder()),
        }
    }
}

/// Whether the `scope.type` of such a rule names a collection. Jekyll also takes `post` for `posts`.
pub fn is_jekyll_type(written: &str, collection: &str) -> bool {
    collection == written || collection.strip_suffix('s') == Some(written)
}
