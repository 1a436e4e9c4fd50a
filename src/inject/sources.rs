//! Reads the host generator's own sources.
//!
//! No config is sure to name every folder that has pages. So the rest of the site is read too, and
//! whatever asks there to be hidden counts as a source.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::exposure::{Effect, Mark};
use crate::base::lint::Lint;
use crate::base::read::read_source;
use crate::base::urls;
use crate::base::walk::{File, Root, relative_name};
use crate::config::Config;
use crate::formats::Document;
use crate::formats::front_matter::{self, Split};
use crate::generators::old_site::{is_html, starts_with_fence};
use crate::generators::{self, Project};
use crate::site::entry::{Entry, Generator, TOOLS_KEY, has_other_page_format, is_markdown};
use crate::site::hiding::{HidingRules, SourceExposure, guesses};

pub struct Sources {
    /// Published or not.
    pub all: Vec<SourceExposure>,
    /// From this index on, they stand outside the content folders.
    pub first_stray: usize,
    /// The site path of each whose generator's rules are known, by its file.
    pub paths: FxHashMap<String, String>,
}

/// The folder that a key of `inject` names.
fn stated_folder(config: &Config, stated: Option<&String>, problems: &Problems) -> Option<String> {
    let folder = stated?;
    if !config.root().path.join(folder).is_dir() {
        let error = Diagnostic::error(format!("there is no folder `{folder}`"))
            .at(config.document().source.find(folder));
        problems.push(error.hint("give a path from the folder that has toolpress.yaml"));
    }
    Some(folder.trim_end_matches('/').to_owned())
}

/// `named` are those that the generator itself has named.
pub fn data_folders(
    config: &Config,
    projects: &[Project],
    named: &[String],
    problems: &Problems,
) -> Vec<String> {
    if let Some(folder) = stated_folder(config, config.inject.data.as_ref(), problems) {
        return vec![folder];
    }
    let mut folders = generators::usual_data_folders(projects);
    folders.extend(named.iter().cloned());
    Vec::from_iter(folders)
}

/// `named` are the content folders that the generator itself has named.
pub fn read(
    config: &Config,
    projects: &[Project],
    named: &[String],
    output: &Path,
    problems: &Problems,
) -> Sources {
    let (files, strays) = list(config, projects, named, output, problems);
    let exposures = |files: Vec<File>, problems: &Problems| {
        let entries: Vec<_> = files
            .par_iter()
            .filter_map(|file| problems.keep(read_one(file, config)))
            .map(Arc::new)
            .collect();
        let inherited = generators::inherited(projects, &entries, config, problems);
        let hiding = HidingRules::new(config, &entries, Generator::Foreign, inherited, problems);
        entries
            .par_iter()
            .map(|entry| hiding.page(entry))
            .collect::<Vec<_>>()
    };
    let (mut all, paths) = rayon::join(|| exposures(files, problems), || paths(config, projects));
    let first_stray = all.len();

    let of_strays = Problems::default();
    all.extend(
        exposures(strays, &of_strays)
            .into_iter()
            .filter(|source| source.exposure.hides_from_agents()),
    );
    all.extend(
        of_strays
            .into_vec()
            .iter()
            .filter(|problem| problem.is_error)
            .filter_map(unreadable_stray),
    );
    Sources {
        all,
        first_stray,
        paths,
    }
}

/// One that may ask to be hidden. It stops no run, since it may be any note.
fn unreadable_stray(error: &Diagnostic) -> Option<SourceExposure> {
    let span = error.span.clone()?;
    let name = &span.source.name;
    let entry = Entry {
        relative: name.clone(),
        name: urls::last_segment(urls::split_extension(name).0).to_owned(),
        body: match front_matter::split(&span.source.text) {
            Split::Found { body, .. } => body,
            _ => 0,
        },
        front: Document::empty(span.source.clone()),
        ..Entry::blank(name)
    };
    Some(SourceExposure {
        entry: Arc::new(entry),
        exposure: [Mark::new(Effect::Hidden, error.message.clone(), span)]
            .into_iter()
            .collect(),
        may_be_unpublished: false,
        is_in_bundle: false,
    })
}

/// The files that may be pages: those of the content folders, and all others.
fn list(
    config: &Config,
    projects: &[Project],
    named: &[String],
    output: &Path,
    problems: &Problems,
) -> (Vec<File>, Vec<File>) {
    let root = config.root();
    let output = output.canonicalize().ok();
    let is_in_place = root.path.canonicalize().ok() == output;
    let skip = |path: &Path| {
        generators::is_never_source(path, &root.path)
            || (path.extension().is_none() && path.canonicalize().ok() == output)
    };
    let skip_themes_too = |path: &Path| skip(path) || path == root.path.join("themes");
    let list = |folder: &str| root.list_except(folder, &skip_themes_too, problems);
    let mut files = match stated_folder(config, config.inject.content.as_ref(), problems) {
        Some(folder) => list(&folder),
        None if !named.is_empty() => named.iter().flat_map(|folder| list(folder)).collect(),
        None => (projects
            .first()
            .and_then(|project| project.content(root, &skip_themes_too, problems)))
        .unwrap_or_else(|| {
            generators::usual_content(&root.path)
                .iter()
                .flat_map(|folder| list(folder))
                .collect()
        }),
    };
    let is_page = |file: &File| is_markdown(file) || (has_other_page_format(file) && !is_in_place);
    files.retain(is_page);

    // A link may lead to a content folder, and these can only hide.
    let whole = Root {
        path: root.path.clone(),
        follow_outside: true,
    };
    let known: FxHashSet<&str> = files.iter().map(|file| file.name.as_str()).collect();
    let mut strays = whole.list_except(".", &skip, &Problems::default());
    strays.retain(|file| {
        is_page(file)
            && !known.contains(file.name.as_str())
            && (!is_html(file) || starts_with_fence(file))
    });
    (files, strays)
}

fn paths(config: &Config, projects: &[Project]) -> FxHashMap<String, String> {
    let Some(Ok(site)) = projects.first().and_then(Project::read) else {
        return FxHashMap::default();
    };
    let in_site = |name: &str| relative_name(&site.root.path.join(name), &config.root().path);
    site.pages
        .iter()
        .filter_map(|page| Some((in_site(&page.name), page.path.clone()?)))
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
fn ignored(what: &str, error: Diagnostic) -> Diagnostic {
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
