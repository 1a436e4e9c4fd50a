//! What earlier runs wrote into a folder: the only files that a later run may replace or delete.
//!
//! After a header line, each line has the hash of a path and the hash of that file's content. The
//! record is published with the folder, so it names no path: a page may be at a secret one.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3Default;

use super::folded;
use crate::base::diagnostic::{Diagnostic, Result};

/// Holds the records, the lock, and files that are still being written.
pub const FOLDER: &str = ".toolpress";
pub const MANIFEST_PATH: &str = "agent/tools.json";
/// Opens the block of tools in a page's head.
pub const TOOLS_TAG: &str = r#"<script type="application/json" id="toolpress-tools">"#;
const HEADER: &str = "toolpress files 2";
/// Under this, each line has a content's hash and a path, and a build's hashes are `ANY_CONTENT`.
const FIRST_HEADER: &str = "toolpress files 1";
const ANY_CONTENT: u64 = 0;

#[derive(Clone, Copy, PartialEq)]
pub enum Writer {
    Build,
    Inject,
}

impl Writer {
    /// Below the output folder.
    pub fn record_path(self) -> String {
        match self {
            Self::Build => format!("{FOLDER}/built"),
            Self::Inject => format!("{FOLDER}/injected"),
        }
    }
}

pub fn content_hash(mut content: impl Read) -> io::Result<u64> {
    let mut hasher = Xxh3Default::new();
    io::copy(&mut content, &mut hasher)?;
    Ok(hasher.digest())
}

/// `None` for what can't be read, and for a link.
pub fn hash_at(path: &Path) -> Option<u64> {
    path.symlink_metadata().ok().filter(|meta| meta.is_file())?;
    content_hash(File::open(path).ok()?).ok()
}

/// The text at a JSON pointer in the manifest that an earlier run left in a folder.
pub fn earlier_manifest_text(folder: &Path, pointer: &str) -> Option<String> {
    let bytes = std::fs::read(folder.join(MANIFEST_PATH)).ok()?;
    let manifest: serde_json::Value = serde_json::from_slice(&bytes).ok()?;
    manifest.pointer(pointer)?.as_str().map(String::from)
}

pub fn earlier_csp_hash(folder: &Path) -> Option<String> {
    earlier_manifest_text(folder, "/csp_hash")
}

/// A path's hash, and its content's.
pub type Entry = (u64, u64);

pub fn entry(path: &str, content: u64) -> Entry {
    (folded(path) as u64, content)
}

pub fn text(entries: &BTreeSet<Entry>) -> String {
    let mut text = format!("{HEADER}\n");
    for (path, content) in entries {
        let _ = writeln!(text, "{path:x} {content:x}");
    }
    text
}

pub struct Record {
    pub entries: BTreeSet<Entry>,
    has_manifest: bool,
    folder: PathBuf,
}

impl Record {
    pub fn read(folder: &Path, writer: Writer) -> Result<Self> {
        let path = folder.join(writer.record_path());
        let text = match std::fs::read_to_string(&path) {
            Ok(text) => text,
            Err(error) if error.kind() == ErrorKind::NotFound => HEADER.to_owned(),
            Err(error) => return Err(Diagnostic::io("read", &path, error)),
        };
        let mut lines = text.lines();
        let header = lines.next();
        let pairs = lines.filter_map(|line| line.split_once(' '));
        let number = |digits| u64::from_str_radix(digits, 16).ok();
        let entries = match header {
            Some(HEADER) => pairs
                .filter_map(|(path, content)| number(path).zip(number(content)))
                .collect(),
            Some(FIRST_HEADER) => pairs
                .filter_map(|(content, path)| Some(entry(path, number(content)?)))
                .collect(),
            _ => {
                let message = format!(
                    "{} isn't a record that this toolpress can read",
                    path.display()
                );
                let hint = "upgrade toolpress, or build into an empty folder";
                return Err(Diagnostic::error(message).hint(hint));
            }
        };
        Ok(Self {
            entries,
            has_manifest: earlier_csp_hash(folder).is_some(),
            folder: folder.to_owned(),
        })
    }

    /// Whether toolpress wrote here, and a cache or an upload has since dropped the record.
    pub fn is_lost(&self) -> bool {
        self.has_manifest && self.entries.is_empty()
    }

    /// Beside a manifest of ours, the files of a tool are ours too, recorded or not.
    fn is_of_tools(&self, path: &str) -> bool {
        let has_spec = |below: &str| {
            let name = below.split('/').next().unwrap_or_default();
            self.folder
                .join(format!("agent/tools/{name}/spec.json"))
                .is_file()
        };
        let below_tools = path
            .strip_prefix("agent/tools/")
            .and_then(|rest| rest.strip_suffix(".json"));
        self.has_manifest
            && ([MANIFEST_PATH, "agent/openapi.json", "agent/runtime.js"].contains(&path)
                || below_tools.is_some_and(has_spec))
    }

    /// Whether an earlier run wrote a file at this path.
    pub fn lists(&self, path: &str) -> bool {
        let mut entries = self.entries.range(entry(path, 0)..=entry(path, u64::MAX));
        entries.next().is_some() || self.is_of_tools(path)
    }

    /// Whether an earlier run wrote `file`, which is at this path now.
    pub fn owns_file(&self, path: &str, file: &Path) -> bool {
        self.lists(path) && hash_at(file).is_some_and(|hash| self.owns(path, hash))
    }

    /// The same, for one whose content has been hashed already.
    pub fn owns(&self, path: &str, content: u64) -> bool {
        let is_recorded = |content| self.entries.contains(&entry(path, content));
        // Git changes the line ends of what it checks out on Windows.
        let with_own_line_ends = || {
            let text = std::fs::read_to_string(self.folder.join(path)).ok()?;
            content_hash(text.replace("\r\n", "\n").as_bytes()).ok()
        };
        is_recorded(content)
            || is_recorded(ANY_CONTENT)
            || self.is_of_tools(path)
            || (self.lists(path) && with_own_line_ends().is_some_and(is_recorded))
    }
}
