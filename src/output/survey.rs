//! Sorts the files that an output folder has already: ours that are outdated, those in the way of
//! this run, and those that it leaves alone.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Outputs;
use super::record::{self, Record, Writer};
use crate::base::diagnostic::{Diagnostic, counted};
use crate::base::urls::{self, folders_of};
use crate::base::walk::relative_name;

#[derive(Default)]
pub struct Survey {
    /// The paths of this run that have a file already.
    pub present: FxHashSet<String>,
    pub outdated: Vec<PathBuf>,
    pub in_the_way: Vec<String>,
}

impl Survey {
    pub fn of(folder: &Path, outputs: &Outputs, earlier: &Record, writer: Writer) -> Self {
        let walk = walkdir::WalkDir::new(folder).min_depth(1).into_iter();
        let entries = walk.filter_entry(|entry| {
            entry.file_name() != ".git" && entry.file_name() != record::FOLDER
        });
        let mut survey = Self::default();
        let mut unwanted = Vec::new();
        for entry in entries
            .flatten()
            .filter(|entry| !entry.file_type().is_dir())
        {
            let path = relative_name(entry.path(), folder);
            if outputs.get(&path).is_some() {
                survey.present.insert(path);
            } else {
                unwanted.push((path, entry.into_path()));
            }
        }
        if unwanted.is_empty() {
            return survey;
        }
        let needed_folders: FxHashSet<&str> = outputs
            .iter()
            .flat_map(|output| folders_of(&output.path))
            .collect();
        let is_ours = |(path, file): &(String, PathBuf)| earlier.owns_file(path, file);
        let (ours, others): (Vec<_>, Vec<_>) = unwanted.into_par_iter().partition(is_ours);
        survey.outdated = ours.into_iter().map(|(_, file)| file).collect();
        for (path, file) in others {
            let blocks = needed_folders.contains(path.as_str())
                || folders_of(&path).any(|above| outputs.get(above).is_some());
            // Left alone, it would keep live what its author has withdrawn.
            let may_be_outdated = match writer {
                Writer::Build if earlier.is_lost() => !path.starts_with('.') && path != "CNAME",
                Writer::Build => earlier.lists(&path) || is_stray_page(&path, &file),
                Writer::Inject => earlier.is_lost() && is_twin(&path),
            };
            if blocks || may_be_outdated {
                // Whoever deletes a page as told should find its twin named too.
                let twin = urls::twin_of(&path).filter(|twin| {
                    outputs.get(twin).is_none()
                        && !earlier.lists(twin)
                        && folder.join(twin).is_file()
                });
                survey.in_the_way.extend(twin);
                survey.in_the_way.push(path);
            }
        }
        survey
    }

    /// The error that names the files in the way, if there are any.
    pub fn refusal(&mut self, folder: &Path, earlier: &Record) -> Option<Diagnostic> {
        const NAMED: usize = 20;
        if self.in_the_way.is_empty() {
            return None;
        }
        self.in_the_way.sort();
        self.in_the_way.dedup();
        let files = counted(self.in_the_way.len(), "file");
        let folder = folder.display();
        let (mut message, hint) = if earlier.is_lost() {
            (
                format!(
                    "{folder} has lost its {}/, so toolpress can't tell whether it wrote {files} there:",
                    record::FOLDER
                ),
                "keep any of your own elsewhere, empty the folder, and build again",
            )
        } else {
            (
                format!(
                    "{files} in {folder} would be lost or stay outdated, and toolpress has no record of writing that content:"
                ),
                "name another output folder, or move these out of it",
            )
        };
        for path in self.in_the_way.iter().take(NAMED) {
            message += &format!("\n  {path}");
        }
        if self.in_the_way.len() > NAMED {
            message += "\n  …";
        }
        Some(Diagnostic::error(message).hint(hint))
    }
}

fn is_twin(path: &str) -> bool {
    urls::last_segment(path) == "index.md" || path.ends_with(".html.md")
}

/// A page of ours that the record has forgotten, as after a checkout of an older one. It names the
/// twin beside it, unlike a copy that someone has put elsewhere, and it is in no other site's folder.
fn is_stray_page(path: &str, file: &Path) -> bool {
    let Some(twin) = urls::twin_of(path) else {
        return false;
    };
    let mut folders = file.ancestors().skip(1).take(folders_of(path).count());
    let link = format!("/{}\">{}", urls::encode(&twin), record::TOOLS_TAG);
    !folders.any(|folder| folder.join(record::MANIFEST_PATH).exists())
        && std::fs::read_to_string(file).is_ok_and(|html| html.contains(&link))
}
