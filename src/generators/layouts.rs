//! Where each generator keeps its sources, its data and its output.

use std::path::Path;

use indexmap::IndexSet;
use regex::Regex;

use super::hugo::mounts;
use super::values::Loose;
use super::{Kind, ParsedConfig, Project};
use crate::base::urls;
use crate::base::walk::is_ignored;
use crate::config;

const DATA_FOLDERS: [&str; 4] = ["data", "_data", "src/_data", "src/data"];
/// Astro and Eleventy keep static files in `public`, so that comes last.
pub const OUTPUT_FOLDERS: [&str; 3] = ["_site", "dist", "public"];

impl Project {
    pub(super) fn config_text(&self) -> String {
        std::fs::read_to_string(self.folder.join(&self.config_name)).unwrap_or_default()
    }

    /// The folder that a key of its config names. Some configs are programs, and MkDocs' has tags of
    /// Python, so this reads only a value that is written out.
    pub(super) fn setting(&self, key: &str, default: &str) -> String {
        let text = self.config_text();
        let quote = if self.kind == Kind::MkDocs {
            "[\"']?"
        } else {
            "[\"'`]"
        };
        let pattern = Regex::new(&format!(
            r#"(?m)^[^#/\n]*?\b{key}["']? *[:=] *{quote}([\w./ -]+)"#
        ));
        let found = pattern.ok().and_then(|pattern| pattern.captures(&text));
        let written = found.as_ref().map_or(default, |found| found[1].trim());
        // VitePress counts from the folder that holds `.vitepress`.
        let (top, _) = self
            .config_name
            .split_once(".vitepress")
            .unwrap_or_default();
        urls::resolved(top, written).unwrap_or(written.to_owned())
    }

    /// Each with what the paths of its files start with.
    pub(super) fn content_folders(&self) -> Option<Vec<(String, &'static str)>> {
        let only = |folder: String| Some(vec![(folder, "")]);
        match self.kind {
            Kind::Jekyll => match &self.config {
                ParsedConfig::Jekyll(Ok(config)) => only(config.source()),
                _ => only(String::new()),
            },
            Kind::MkDocs => only(self.setting("docs_dir", "docs")),
            Kind::VitePress => only(self.setting("srcDir", ".")),
            Kind::Docusaurus => Some(vec![
                ("docs".into(), "docs/"),
                ("blog".into(), "blog/"),
                ("src/pages".into(), ""),
            ]),
            Kind::Hugo | Kind::Zola | Kind::Eleventy | Kind::Astro => None,
        }
    }

    /// If its config or its layout has one of its own.
    pub fn data_folder(&self) -> Option<String> {
        match &self.config {
            ParsedConfig::Hugo(Ok(config)) => {
                let languages = config.languages();
                Some(mounts::of("data", &languages).into_iter().next()?.source)
            }
            ParsedConfig::Jekyll(Ok(config)) => {
                urls::resolved(&config.source(), &config.data_folder())
            }
            _ => None,
        }
    }

    pub fn output_folder(&self) -> String {
        let stated = match &self.config {
            ParsedConfig::Hugo(Ok(config)) => config.values.text_at("publishdir"),
            ParsedConfig::Jekyll(Ok(config)) => config.values.text_at("destination"),
            _ => None,
        };
        stated.unwrap_or_else(|| match self.kind {
            Kind::Hugo => "public".into(),
            Kind::Jekyll => "_site".into(),
            Kind::Zola => self.setting("output_dir", "public"),
            Kind::Eleventy => self.setting("output", "_site"),
            Kind::Astro => self.setting("outDir", "dist"),
            Kind::Docusaurus => "build".into(),
            Kind::VitePress => self.setting("outDir", ".vitepress/dist"),
            Kind::MkDocs => self.setting("site_dir", "site"),
        })
    }
}

/// The folders that tools read data from, where toolpress.yaml names none.
pub fn usual_data_folders(projects: &[Project]) -> IndexSet<String> {
    let mut folders = IndexSet::from(DATA_FOLDERS.map(String::from));
    folders.extend(projects.first().and_then(Project::data_folder));
    folders
}

/// The folders that are likely to have a site's pages, where no config says so.
pub fn usual_content(site: &Path) -> &'static [&'static str] {
    let has = |name: &str| site.join(name).exists();
    if has("content") {
        &["content"]
    } else if has("src/content") || has("src/pages") {
        &["src/content", "src/pages"]
    } else if has("src") && has("package.json") {
        &["src"]
    } else if has("package.json")
        || config::find(site).is_some()
        || Kind::Eleventy.config_in(site).is_some()
    {
        &["."]
    } else {
        &[]
    }
}

/// Whether a folder of a site holds templates, output or other people's files.
pub fn is_never_source(path: &Path, site: &Path) -> bool {
    const ANYWHERE: [&str; 6] = [
        "node_modules",
        "site-packages",
        "exampleSite",
        "_includes",
        "_layouts",
        "_data",
    ];
    const AT_THE_TOP: [&str; 10] = [
        "_site",
        "public",
        "dist",
        "vendor",
        "_vendor",
        "target",
        "layouts",
        "archetypes",
        "static",
        "data",
    ];
    let is_one_of = |names: &[&str]| {
        path.file_name()
            .is_some_and(|name| names.iter().any(|other| name == *other))
    };
    let is_at_top = || {
        path.parent()
            .is_some_and(|parent| parent == site || parent.parent() == Some(&site.join("themes")))
    };
    is_one_of(&ANYWHERE) || (is_one_of(&AT_THE_TOP) && is_at_top())
}

/// Whether a change to a file or folder of a site may change what its generator builds. `path` is below
/// the site's folder.
pub fn may_be_input(path: &Path) -> bool {
    const DOT_NAMES: [&str; 7] = [
        ".vitepress",
        ".eleventy.js",
        ".eleventyignore",
        ".meta.yml",
        ".nav.yml",
        ".pages",
        ".env",
    ];
    const INSTALLED: [&str; 3] = ["node_modules", "site-packages", "__pycache__"];
    const WRITTEN: [&str; 5] = [
        "_site",
        "dist",
        "vendor/bundle",
        "resources/_gen",
        "netlify/edge-functions",
    ];
    let is_left_out =
        |name: &str| INSTALLED.contains(&name) || (is_ignored(name) && !DOT_NAMES.contains(&name));
    let is_of_vitepress =
        |folder: &Path| folder.ends_with(".vitepress/cache") || folder.ends_with(".vitepress/dist");
    !path.iter().any(|name| is_left_out(&name.to_string_lossy()))
        && !WRITTEN.iter().any(|folder| path.starts_with(folder))
        && !path.ancestors().any(is_of_vitepress)
}
