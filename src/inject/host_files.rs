//! Keeps the host generator's own files from being overwritten.

use std::path::Path;

use rayon::prelude::*;

use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::read::read_source;
use crate::base::walk::{File, real_path};
use crate::config::Config;
use crate::generators::other_generator;
use crate::output::record::{Record, Writer};
use crate::output::{Body, Outputs};
use crate::privacy::positions;
use crate::publish::{headers, hosts};

/// Drops each output whose path has a file of the host's. The tools can't do without those under
/// `agent/`, so there it is an error.
pub fn keep(folder: &Path, outputs: &mut Outputs, problems: &Problems) {
    let Some(record) = problems.keep(Record::read(folder, Writer::Inject)) else {
        return;
    };
    // Nothing tells the host's files from outdated ones of ours then, so the writer refuses them.
    if record.is_lost() {
        return;
    }
    let is_foreign = |path: &&str| {
        let file = folder.join(path);
        file.symlink_metadata().is_ok() && !record.owns_file(path, &file)
    };
    let paths: Vec<&str> = outputs.iter().map(|output| output.path.as_str()).collect();
    let foreign: Vec<String> = paths
        .into_par_iter()
        .filter(is_foreign)
        .map(String::from)
        .collect();
    for path in foreign {
        let ours = outputs.remove(&path).and_then(|body| body.read().ok());
        let theirs = std::fs::read(folder.join(&path)).ok();
        if theirs.as_deref() != ours.as_deref() {
            problems.push(clash(folder, &path));
        }
    }
}

fn clash(folder: &Path, path: &str) -> Diagnostic {
    let file = folder.join(path);
    let file = file.display();
    if path.starts_with("agent/") || path.starts_with('_') {
        let message = format!("{file} is the site's own file, and toolpress needs that path");
        Diagnostic::error(message).hint("move it, or stop the generator from writing it")
    } else {
        let message =
            format!("{file} is the site's own file, so it is kept and toolpress's isn't written");
        Diagnostic::warning(Lint::HostFile, message).hint(
            "delete it to get toolpress's, or add `allow: [host-file]`; \
             `twins: false` writes no Markdown copies",
        )
    }
}

/// The host's `_headers`, `_redirects` and `.assetsignore`, with our lines in them. They stay the host's files, so
/// they are never recorded or deleted.
pub fn merge(
    config: &Config,
    folder: &Path,
    files: &[File],
    outputs: &mut Outputs,
    problems: &Problems,
) -> Vec<(String, Body)> {
    let read = |name: &str| {
        let path = Some(folder.join(name)).filter(|path| path.exists())?;
        problems.keep(read_source(&path, &path.display().to_string()))
    };
    let mut edits = Vec::new();
    if hosts::reads_headers(config) {
        let merged = headers::merged(config, read(headers::FILE).as_ref(), problems);
        edits.push((headers::FILE.to_owned(), merged.into()));
    }
    if hosts::needs_redirects(config, files.iter().map(|file| &file.relative)) {
        let merged = hosts::redirects(config, read(hosts::REDIRECTS_FILE).as_deref());
        edits.push((hosts::REDIRECTS_FILE.to_owned(), merged.into()));
    }
    if outputs.is_taken(hosts::IGNORE_FILE) {
        let merged = hosts::ignore_list(read(hosts::IGNORE_FILE).as_deref());
        // A list of only our lines is ours.
        if merged != hosts::ignore_list(None) {
            outputs.remove(hosts::IGNORE_FILE);
            edits.push((hosts::IGNORE_FILE.to_owned(), merged.into()));
        }
    }
    edits
}

/// The generator's copies of photos, without their positions. Where no generator shows that they are
/// copies, they may be the only ones, and the run stops.
pub fn without_positions(
    config: &Config,
    folder: &Path,
    files: &[File],
    problems: &Problems,
) -> Vec<(String, Body)> {
    let site = &config.root().path;
    let are_copies = other_generator(site).is_some() && real_path(site) != real_path(folder);
    let located = files
        .par_iter()
        .filter(|file| !config.public.covers(&file.name) && positions::is_in(file));
    let edit = |file: &File| {
        let withheld = positions::withheld(file);
        if !are_copies {
            let line = withheld.lifting_line().unwrap_or_default();
            let hint = format!(
                "remove it, as `exiftool -gps:all= FILE` does; or to publish it, add `{line}` to toolpress.yaml"
            );
            problems.push(
                Diagnostic::error("this file has the position where it was taken")
                    .at(withheld.mark.span)
                    .hint(hint),
            );
            return None;
        }
        problems.push(withheld.into());
        Some((
            path_on_disk(file, folder)?,
            Body::Unlocated(file.path.clone()),
        ))
    };
    located.filter_map(edit).collect()
}

/// A file's path below the folder as the file system has it, which may not be in NFC.
pub fn path_on_disk(file: &File, folder: &Path) -> Option<String> {
    let relative = file.path.strip_prefix(folder).ok()?;
    Some(
        relative
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/"),
    )
}
