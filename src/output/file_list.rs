//! The list of files that an earlier run wrote: the only ones that a later run may delete.
//!
//! After a header line, each line is a content hash in hex, a space and a path. `build` owns its folder and
//! writes 0 for the hash. `inject` shares its folder, so a file is its own only while the hash still fits.

use std::collections::BTreeSet;
use std::path::Path;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::urls;

/// Holds the records, the lock, and files that are still being written.
pub const FOLDER: &str = ".toolpress";
const HEADER: &str = "toolpress files 1";

#[derive(Clone, Copy, PartialEq)]
pub enum Writer {
    Build,
    Inject,
}

impl Writer {
    pub fn record_path(self) -> String {
        format!(
            "{FOLDER}/{}",
            if self == Self::Build {
                "built"
            } else {
                "injected"
            }
        )
    }

    pub fn hash(self, bytes: &[u8]) -> u64 {
        if self == Self::Build {
            0
        } else {
            xxhash_rust::xxh3::xxh3_64(bytes)
        }
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct FileList(pub BTreeSet<(String, u64)>);

impl FileList {
    pub fn read(folder: &Path, writer: Writer) -> Result<Self> {
        let path = folder.join(writer.record_path());
        let text = match std::fs::read_to_string(&path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                return Ok(Self::default());
            }
            other => other.map_err(|error| Diagnostic::io("read", &path, error))?,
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
        let entry = |line: &str| {
            let (hash, path) = line.split_once(' ')?;
            Some((
                urls::clean(path).filter(|clean| clean == path)?,
                u64::from_str_radix(hash, 16).ok()?,
            ))
        };
        Ok(Self(lines.filter_map(entry).collect()))
    }

    pub fn text(&self) -> String {
        let lines = self
            .0
            .iter()
            .map(|(path, hash)| format!("{hash:x} {path}\n"));
        std::iter::once(format!("{HEADER}\n"))
            .chain(lines)
            .collect()
    }

    pub fn lists(&self, path: &str) -> bool {
        self.0
            .range((path.to_owned(), 0)..)
            .next()
            .is_some_and(|(listed, _)| listed == path)
    }

    /// Whether the file at `path` is still the one that was recorded.
    pub fn owns(&self, folder: &Path, path: &str, writer: Writer) -> bool {
        match writer {
            Writer::Build => self.lists(path),
            Writer::Inject => std::fs::read(folder.join(path))
                .is_ok_and(|bytes| self.0.contains(&(path.to_owned(), writer.hash(&bytes)))),
        }
    }
}
