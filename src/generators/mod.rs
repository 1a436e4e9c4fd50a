//! What several commands know of other generators.

use std::path::Path;

use globset::GlobMatcher;

use crate::base::urls::{self, path_and_folders};
use crate::formats::Format;
use crate::site::hiding::cascade::glob;

pub const JEKYLL_CONFIGS: [&str; 3] = ["_config.yml", "_config.yaml", "_config.toml"];

/// The name of another generator's config file in a folder.
pub fn other_generator(folder: &Path) -> Option<String> {
    const STEMS: [&str; 7] = [
        "hugo",
        "zola",
        "mkdocs",
        ".eleventy",
        "eleventy.config",
        "astro.config",
        "docusaurus.config",
    ];
    const OTHERS: [&str; 3] = ["config/_default", ".vitepress", "docs/.vitepress"];
    let is_config = |name: &String| {
        let (stem, extension) = urls::split_extension(name);
        // Hugo and Zola also take this name, but so does any program.
        let names_address = || {
            let text = std::fs::read_to_string(folder.join(name))
                .unwrap_or_default()
                .to_lowercase();
            text.contains("baseurl") || text.contains("base_url")
        };
        let is_data = Format::of_extension(extension).is_some();
        JEKYLL_CONFIGS.contains(&name.as_str())
            || (stem == "config" && is_data && names_address())
            || (STEMS.contains(&stem)
                && (is_data || ["js", "mjs", "cjs", "ts", "mts"].contains(&extension)))
    };
    let entries = folder.read_dir().ok()?.flatten();
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    names.filter(is_config).min().or_else(|| {
        OTHERS
            .into_iter()
            .find(|name| folder.join(name).is_dir())
            .map(String::from)
    })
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
