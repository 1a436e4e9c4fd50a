//! The list of files that an earlier run wrote: the only ones that a later run may delete.
//!
//! After a header line, each line is a content hash in hex, a space and a path. `build` owns its
//! folder and writes 0 for the hash. `inject` shares its folder, so a file is its own only while
//! the hash still fits.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::io::ErrorKind;
use std::path::Path;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::urls;

/// Holds the file lists, the lock, and files that are still being written.
pub const FOLDER: &str = ".toolpress";
const HEADER: &str = "toolpress files 1";

#[derive(Clone, Copy, PartialEq)]
pub enum Writer {
    Build,
    Inject,
}

impl Writer {
    /// Where this writer's file list is, below the output folder.
    pub fn list_path(self) -> String {
        match self {
            Self::Build => format!("{FOLDER}/built"),
            Self::Inject => format!("{FOLDER}/injected"),
        }
    }

    pub fn hash(self, bytes: &[u8]) -> u64 {
        match self {
            Self::Build => 0,
            Self::Inject => xxhash_rust::xxh3::xxh3_64(bytes),
        }
    }
}

/// Paths with their hashes.
#[derive(Clone, Default, PartialEq)]
pub struct FileList(BTreeSet<(String, u64)>);

impl FromIterator<(String, u64)> for FileList {
    fn from_iter<I: IntoIterator<Item = (String, u64)>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}

impl FileList {
    pub fn read(folder: &Path, writer: Writer) -> Result<Self> {
        let path = folder.join(writer.list_path());
        let text = match std::fs::read_to_string(&path) {
            Ok(text) => text,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            Err(error) => return Err(Diagnostic::io("read", &path, error)),
        };
        let mut lines = text.lines();
        if lines.next() != Some(HEADER) {
            let error = Diagnostic::error(format!(
                "{} isn't a record that this toolpress can read",
                path.display()
            ));
            return Err(error
                .hint("upgrade toolpress, or delete that file and any outdated output by hand"));
        }
        Ok(lines.filter_map(parse_entry).collect())
    }

    pub fn text(&self) -> String {
        let mut text = format!("{HEADER}\n");
        for (path, hash) in &self.0 {
            let _ = writeln!(text, "{hash:x} {path}");
        }
        text
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(path, _)| path.as_str())
    }

    pub fn union(&self, other: &Self) -> Self {
        self.0.union(&other.0).cloned().collect()
    }

    pub fn lists(&self, path: &str) -> bool {
        self.0
            .range((path.to_owned(), 0)..)
            .next()
            .is_some_and(|(listed, _)| listed == path)
    }

    /// Whether the file at `path` is still the one that was listed.
    pub fn owns(&self, folder: &Path, path: &str, writer: Writer) -> bool {
        match writer {
            Writer::Build => self.lists(path),
            Writer::Inject => std::fs::read(folder.join(path))
                .is_ok_and(|bytes| self.0.contains(&(path.to_owned(), writer.hash(&bytes)))),
        }
    }
}

/// `None` for a malformed line, and for a path that could lead out of the folder.
fn parse_entry(line: &str) -> Option<(String, u64)> {
    let (hash, path) = line.split_once(' ')?;
    let hash = u64::from_str_radix(hash, 16).ok()?;
    urls::is_clean(path).then(|| (path.to_owned(), hash))
}
