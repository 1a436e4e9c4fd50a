//! Finds the host generator's own sources, by its conventions or by the config.

use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use rayon::prelude::*;

use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::read::read_source;
use crate::base::walk::File;
use crate::config::{self, Config};
use crate::formats::date;
use crate::site::entry::{Entry, Generator, TOOLS_KEY, is_markdown};

/// A site's top folder holds its pages only if our config or one of these shows that it is a site.
const ROOT_MARKS: [&str; 9] = [
    "_config.yml",
    "_config.yaml",
    "_config.toml",
    "_posts",
    "package.json",
    ".eleventy.js",
    "eleventy.config.js",
    "eleventy.config.mjs",
    "eleventy.config.cjs",
];
const NEVER_PAGES: [&str; 4] = ["node_modules", "_includes", "_layouts", "_data"];
const NEVER_PAGES_AT_THE_TOP: [&str; 10] = [
    "_site",
    "public",
    "dist",
    "vendor",
    "target",
    "themes",
    "layouts",
    "archetypes",
    "static",
    "data",
];

/// The folder that the config names, or else those of the usual ones that exist.
fn folders(
    config: &Config,
    own: Option<&String>,
    usual: &[&str],
    problems: &Problems,
) -> Vec<String> {
    let exists = |folder: &str| config.root().path.join(folder).is_dir();
    if let Some(own) = own.filter(|own| !exists(own)) {
        let error = Diagnostic::error(format!("there is no folder `{own}`"))
            .at(config.document().source.find(own));
        problems.push(error.hint("give a path from the folder that has toolpress.yaml"));
    }
    own.map_or_else(
        || {
            usual
                .iter()
                .filter(|folder| exists(folder))
                .map(|folder| (*folder).to_owned())
                .collect()
        },
        |own| vec![own.trim_end_matches('/').to_owned()],
    )
}

pub fn data_folders(config: &Config, problems: &Problems) -> Vec<String> {
    folders(
        config,
        config.inject.data.as_ref(),
        &["data", "_data", "src/_data", "src/data"],
        problems,
    )
}

fn content_folders(config: &Config, problems: &Problems) -> Vec<String> {
    let has = |name: &str| config.root().path.join(name).exists();
    let usual: &[&str] = match () {
        () if has("_config.yml") || has("_posts") => &["."],
        () if has("content") => &["content"],
        () if has("src/content") || has("src/pages") => &["src/content", "src/pages"],
        () if has("src") && has("package.json") => &["src"],
        () if config::find(&config.root().path).is_some() || ROOT_MARKS.into_iter().any(has) => {
            &["."]
        }
        () => &[],
    };
    folders(config, config.inject.content.as_ref(), usual, problems)
}

/// Every source page, published or not.
pub fn read(config: &Config, output: &Path, problems: &Problems) -> Vec<Arc<Entry>> {
    let (root, output) = (config.root(), output.canonicalize().ok());
    let is_in_place = root.path.canonicalize().ok() == output;
    let top = root.path.join(".");
    let skip = |path: &Path| {
        let is_one_of = |names: &[&str]| {
            path.file_name()
                .is_some_and(|name| names.iter().any(|other| name == *other))
        };
        is_one_of(&NEVER_PAGES)
            || (is_one_of(&NEVER_PAGES_AT_THE_TOP) && path.parent() == Some(&top))
            || (path.extension().is_none() && path.canonicalize().ok() == output)
    };
    let is_page = |file: &File| {
        is_markdown(file)
            || (!is_in_place
                && matches!(
                    file.split_extension().1,
                    "mdx" | "html" | "njk" | "liquid" | "adoc"
                ))
    };
    let files: Vec<File> = content_folders(config, problems)
        .iter()
        .flat_map(|folder| root.list_except(folder, &skip, problems))
        .filter(is_page)
        .collect();
    files
        .par_iter()
        .filter_map(|file| problems.keep(read_one(file, config)))
        .map(Arc::new)
        .collect()
}

/// The host may accept front matter that we don't. That stops the run only if the page has something to say to us.
fn read_one(file: &File, config: &Config) -> Result<Entry, Diagnostic> {
    let downgrade = |error: Diagnostic| {
        let warning = Diagnostic::warning(
            Lint::UnreadablePage,
            format!(
                "the front matter of {} is ignored: {}",
                file.name, error.message
            ),
        );
        warning
            .at(error.span.clone())
            .hint(error.hint.clone().unwrap_or_default())
    };
    let source = read_source(&file.path, &file.name).map_err(downgrade)?;
    let starts = source
        .text
        .lines()
        .map(|line| line.trim_start_matches([' ', '[']));
    let mut keys = starts.map(|line| {
        line.trim_start_matches("extra.")
            .trim_start_matches("params.")
    });
    let concerns_us = keys.any(|line| {
        [TOOLS_KEY, "agents:", "agents =", "agents="]
            .iter()
            .any(|key| line.starts_with(key))
    });
    Entry::parse(file, &source, config.zone(), Generator::Foreign)
        .map_err(|error| if concerns_us { error } else { downgrade(error) })
}

/// Whether the host's rules may keep this page out of its output.
pub fn may_be_unpublished(entry: &Entry, config: &Config) -> bool {
    let (front, now) = (&entry.front.root, Timestamp::now());
    let time = |key: &str| {
        date::parse(front.get(key)?.text()?, config.zone()).map(|date| date.timestamp())
    };
    let is = |key: &str, truth| front.get(key).and_then(|node| node.truth()) == Some(truth);
    entry.is_draft
        || is("permalink", false)
        || is("render", false)
        || is("headless", true)
        || ["build", "_build"].into_iter().any(|key| {
            front
                .get(key)
                .is_some_and(|build| build.get("render").is_some())
        })
        || entry
            .date
            .iter()
            .map(|date| date.timestamp())
            .chain(time("publishDate"))
            .any(|date| date > now)
        || time("expiryDate").is_some_and(|date| date <= now)
}
