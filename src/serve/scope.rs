//! The files that a dev server follows.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::base::walk::{is_ignored, real_path};
use crate::config;
use crate::generators::{Project, may_be_input};
use crate::pipeline::SOURCE_FOLDERS;
use crate::pipeline::run::Request;

#[derive(Clone)]
pub struct Scope {
    /// Absolute, like all folders here: the current one may be replaced too.
    pub site: PathBuf,
    /// Another generator's output, and those of its sources that lie outside the site's folder.
    pub other_folders: Vec<PathBuf>,
    /// What programs write below the site's folder. `None` in a toolpress site.
    outputs: Option<Vec<PathBuf>>,
}

impl Scope {
    pub fn own(request: &Request) -> Self {
        Self {
            site: request.site.clone(),
            other_folders: Vec::new(),
            outputs: None,
        }
    }

    pub fn foreign(request: &Request, output: &Path) -> Self {
        let root = real_path(&request.site);
        let in_site = |folder: &String| real_path(&root.join(folder));
        let named = &request.generator_folders;
        let mut other_folders = vec![real_path(output)];
        let sources = named.content.iter().chain(&named.data).map(in_site);
        other_folders.extend(sources.filter(|folder| !folder.starts_with(&root)));

        let usual = Project::all_in(&root).first().map(Project::output_folder);
        let own_logs = ["/dev/stdout", "/dev/stderr"].map(|stream| real_path(Path::new(stream)));
        let entries = root.read_dir().into_iter().flatten().flatten();
        let caches = entries
            .map(|entry| entry.path())
            .filter(|folder| is_cache(folder));
        let outputs = usual
            .iter()
            .map(in_site)
            .chain([real_path(output)])
            .chain(own_logs)
            .chain(caches);
        let outputs = outputs
            .filter_map(|folder| Some(folder.strip_prefix(&root).ok()?.to_owned()))
            .filter(|folder| !folder.as_os_str().is_empty());
        Self {
            site: request.site.clone(),
            other_folders,
            outputs: Some(outputs.collect()),
        }
    }

    /// `path` is below the site's folder.
    pub fn is_source(&self, path: &Path) -> bool {
        let Some(top) = path.iter().next().map(|top| top.to_string_lossy()) else {
            return false;
        };
        match &self.outputs {
            Some(outputs) => {
                may_be_input(path)
                    && !is_log(path)
                    && !outputs.iter().any(|output| path.starts_with(output))
            }
            None => {
                (SOURCE_FOLDERS.contains(&&*top) || config::NAMES.contains(&&*top))
                    && !has_ignored_name(path)
            }
        }
    }

    pub fn is_in_other_folder(&self, path: &Path) -> bool {
        let mut below = self
            .other_folders
            .iter()
            .filter_map(|folder| path.strip_prefix(folder).ok());
        below.any(|below| !has_ignored_name(below) && !is_log(below))
    }

    /// The sources at and below a path from `root`, through links too.
    pub fn walk(&self, root: &Path, source: &Path) -> Vec<DirEntry> {
        let is_wanted = |entry: &DirEntry| {
            let below = entry.path().strip_prefix(root);
            entry.depth() == 0 || below.is_ok_and(|below| self.is_source(below))
        };
        let walk = WalkDir::new(root.join(source)).follow_links(true);
        walk.into_iter().filter_entry(is_wanted).flatten().collect()
    }

    /// Every source of another generator, with what lies outside the site's folder.
    pub fn source_files(&self) -> impl Iterator<Item = DirEntry> {
        let roots = [&self.site]
            .into_iter()
            .chain(self.other_folders.iter().skip(1));
        let entries = roots.flat_map(|root| self.walk(root, Path::new("")));
        entries.filter(|entry| entry.file_type().is_file())
    }
}

fn has_ignored_name(path: &Path) -> bool {
    path.iter().any(|name| is_ignored(&name.to_string_lossy()))
}

/// What the server prints may go there, and must cause no build.
fn is_log(path: &Path) -> bool {
    path.ends_with("nohup.out") || path.extension().is_some_and(|extension| extension == "log")
}

/// Cargo's `target`, or an environment of Python's.
fn is_cache(folder: &Path) -> bool {
    ["CACHEDIR.TAG", "pyvenv.cfg"]
        .iter()
        .any(|mark| folder.join(mark).exists())
}
