//! The folder where changed files wait until all are written, and their move into place.
//!
//! A folder that is new moves in one rename, so a clean build pays almost nothing for staging. A
//! file for a folder that exists waits under a number, which spares making and removing a copy of
//! that folder.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::record;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::urls;

/// Threads that write into one folder wait for each other, so numbered files are spread over
/// several.
const FILES_PER_FOLDER: usize = 256;

pub struct Stage<'a> {
    destination: &'a Path,
    root: PathBuf,
    /// Whether each folder is at the destination already. A link doesn't count, so nothing is
    /// written through one.
    exists: FxHashMap<&'a str, bool>,
}

pub fn root(destination: &Path) -> PathBuf {
    destination.join(record::FOLDER).join("stage")
}

pub fn clear(destination: &Path) -> io::Result<()> {
    match fs::remove_dir_all(root(destination)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

impl<'a> Stage<'a> {
    pub fn new(destination: &'a Path, paths: impl Iterator<Item = &'a str>) -> Self {
        let mut stage = Self {
            destination,
            root: root(destination),
            exists: [("", true)].into_iter().collect(),
        };
        for path in paths {
            stage.look_for(urls::parent(path));
        }
        stage
    }

    fn look_for(&mut self, folder: &'a str) -> bool {
        if let Some(exists) = self.exists.get(folder) {
            return *exists;
        }
        let path = self.destination.join(folder);
        let exists = self.look_for(urls::parent(folder))
            && path.symlink_metadata().is_ok_and(|meta| meta.is_dir());
        self.exists.insert(folder, exists);
        exists
    }

    /// Whether the folder that a file belongs in is at the destination.
    pub fn has_folder_for(&self, path: &str) -> bool {
        self.exists[urls::parent(path)]
    }

    /// Where a file waits. Each has a number of its own.
    pub fn waiting_path(&self, number: usize, path: &str) -> PathBuf {
        let below_root = if self.has_folder_for(path) {
            format!("{}/{number}", number / FILES_PER_FOLDER)
        } else {
            format!("new/{path}")
        };
        self.root.join(below_root)
    }

    /// Moves the staged files into place. New folders go first, since the other files may point
    /// into them.
    pub fn commit(&self, staged: &[(usize, &str)]) -> Result<()> {
        let mut topmost_new = Vec::new();
        for (&folder, &exists) in &self.exists {
            if !exists && self.has_folder_for(folder) {
                topmost_new.push(folder);
            }
        }
        topmost_new
            .par_iter()
            .try_for_each(|folder| self.rename(&self.root.join("new").join(folder), folder))?;
        let files = staged
            .par_iter()
            .filter(|(_, path)| self.has_folder_for(path));
        files.try_for_each(|(number, path)| self.rename(&self.waiting_path(*number, path), path))
    }

    fn rename(&self, from: &Path, path: &str) -> Result<()> {
        let to = self.destination.join(path);
        // Removing outdated files may have emptied and removed the folder.
        let retry = |_| {
            fs::create_dir_all(self.destination.join(urls::parent(path)))?;
            fs::rename(from, &to)
        };
        fs::rename(from, &to).or_else(retry).map_err(|error| {
            Diagnostic::io("write", &to, error).hint(
                "a file, folder or link that toolpress didn't make may be in the way: move it; \
                 on Windows, close any program that has the file open",
            )
        })
    }
}
