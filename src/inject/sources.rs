//! Finds the host generator's own sources, by its conventions or by the config.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::read::read_source;
use crate::base::walk::File;
use crate::config::{self, Config};
use crate::generators::JEKYLL_CONFIGS;
use crate::site::entry::{Entry, Generator, TOOLS_KEY, has_other_page_format, is_markdown};
use crate::site::hiding::guesses;

/// A site's top folder holds its pages only if our config or one of these shows that it is a site.
const ROOT_MARKS: [&str; 5] = [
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
    let Some(own) = own else {
        return usual
            .iter()
            .copied()
            .filter(|folder| exists(folder))
            .map(String::from)
            .collect();
    };
    if !exists(own) {
        let error = Diagnostic::error(format!("there is no folder `{own}`"))
            .at(config.document().source.find(own));
        problems.push(error.hint("give a path from the folder that has toolpress.yaml"));
    }
    vec![own.trim_end_matches('/').to_owned()]
}

pub fn data_folders(config: &Config, problems: &Problems) -> Vec<String> {
    folders(
        config,
        config.inject.data.as_ref(),
        &["data", "_data", "src/_data", "src/data"],
        problems,
    )
}

pub fn content_folders(config: &Config, problems: &Problems) -> Vec<String> {
    let has = |name: &str| config.root().path.join(name).exists();
    let usual: &[&str] = if JEKYLL_CONFIGS.into_iter().any(has) || has("_posts") {
        &["."]
    } else if has("content") {
        &["content"]
    } else if has("src/content") || has("src/pages") {
        &["src/content", "src/pages"]
    } else if has("src") && has("package.json") {
        &["src"]
    } else if config::find(&config.root().path).is_some() || ROOT_MARKS.into_iter().any(has) {
        &["."]
    } else {
        &[]
    };
    folders(config, config.inject.content.as_ref(), usual, problems)
}

/// Every source page, published or not.
pub fn read(config: &Config, output: &Path, problems: &Problems) -> Vec<Arc<Entry>> {
    let root = config.root();
    let output = output.canonicalize().ok();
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
    let is_page = |file: &File| is_markdown(file) || (has_other_page_format(file) && !is_in_place);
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

/// The host may accept front matter that we don't. That stops the run only if the page has
/// something to say to us.
fn read_one(file: &File, config: &Config) -> Result<Entry, Diagnostic> {
    let downgrade = |error| ignored(&format!("the front matter of {}", file.name), error);
    let source = read_source(&file.path, &file.name).map_err(|error| {
        let source = error.span.as_ref().map(|span| &span.source);
        if source.and_then(guesses::in_unreadable).is_some() {
            error
        } else {
            downgrade(error)
        }
    })?;
    match Entry::parse(&file.relative, &source, config.zone(), Generator::Foreign) {
        Err(error)
            if !source.text.lines().any(starts_with_our_key)
                && guesses::in_unreadable(&source).is_none() =>
        {
            Err(downgrade(error))
        }
        result => result,
    }
}

/// A warning in place of the error that keeps `what` from being read.
pub fn ignored(what: &str, error: Diagnostic) -> Diagnostic {
    let message = format!("{what} is ignored: {}", error.message);
    Diagnostic::warning(Lint::UnreadablePage, message)
        .at(error.span.clone())
        .hint(error.hint.clone().unwrap_or_default())
}

fn starts_with_our_key(line: &str) -> bool {
    let line = line
        .trim_start_matches([' ', '['])
        .trim_start_matches("extra.")
        .trim_start_matches("params.");
    [TOOLS_KEY, "agents:", "agents =", "agents="]
        .iter()
        .any(|key| line.starts_with(key))
}
