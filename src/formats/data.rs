//! The data folder. A file is parsed when something first asks for it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::grid::{FileKeys, Remarks};
use super::{Document, Format};
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::memo::{Memo, fingerprint};
use crate::base::text::composed;
use crate::base::urls;
use crate::base::walk::File;

pub type DataMemo = Memo<Arc<Document>>;

struct DataFile {
    file: File,
    format: Format,
    keys: FileKeys,
    /// Whether a selection has named it.
    is_selected: AtomicBool,
    /// Another file that differs only in its extension.
    rival: Option<String>,
    parsed: OnceLock<Result<Arc<Document>>>,
}

pub struct Data<'a> {
    /// By path without extension.
    entries: BTreeMap<String, DataFile>,
    paths_by_name: BTreeMap<String, String>,
    /// The names of the files in no format of ours, by path.
    pub unreadable: BTreeMap<String, String>,
    memo: &'a DataMemo,
    problems: &'a Problems,
}

impl<'a> Data<'a> {
    /// `settings` are the config's `files`.
    pub fn new(
        files: Vec<File>,
        settings: &IndexMap<String, FileKeys>,
        memo: &'a DataMemo,
        problems: &'a Problems,
    ) -> Self {
        let mut entries = BTreeMap::<String, DataFile>::new();

        let mut unreadable = BTreeMap::new();
        for file in files {
            let (path, extension) = file.split_extension();
            let Some(format) = Format::of_extension(extension) else {
                unreadable.insert(path.to_owned(), file.name);
                continue;
            };
            match entries.get_mut(path) {
                Some(first) if format.is_working_file() && first.format != format => continue,
                Some(first) if !first.format.is_working_file() || first.format == format => {
                    first.rival = Some(file.name);
                    continue;
                }
                _ => {}
            }
            let path = path.to_owned();
            let keys = settings
                .iter()
                .find(|(written, _)| is_named(&file, written));
            let entry = DataFile {
                keys: keys.map(|(_, keys)| keys.clone()).unwrap_or_default(),
                is_selected: AtomicBool::new(false),
                file,
                format,
                rival: None,
                parsed: OnceLock::new(),
            };
            entries.insert(path, entry);
        }
        Self {
            paths_by_name: entries
                .iter()
                .map(|(path, entry)| (entry.file.name.clone(), path.clone()))
                .collect(),
            entries,
            unreadable,
            memo,
            problems,
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    /// The name of the file at a path.
    pub fn name(&self, path: &str) -> Option<&str> {
        Some(&self.entries.get(path)?.file.name)
    }

    pub fn file(&self, path: &str) -> Option<Result<&Arc<Document>>> {
        let entry = self.entries.get(path)?;
        let parsed = entry.parsed.get_or_init(|| self.parse(path, entry));
        Some(parsed.as_ref().map_err(Clone::clone))
    }

    fn parse(&self, path: &str, entry: &DataFile) -> Result<Arc<Document>> {
        let file = &entry.file;
        if let Some(rival) = &entry.rival {
            let message = format!("{} and {rival} are both `data/{path}`", file.name);
            return Err(Diagnostic::error(message).hint("rename or remove one"));
        }
        let read =
            || Document::read(&file.path, &file.name, entry.format, &entry.keys).map(Arc::new);
        let document = self
            .memo
            .try_get(fingerprint(&(file.version(), &entry.keys)), read)?;
        self.problems.extend(&document.remarks.warnings);
        Ok(document)
    }

    /// Those of the file with this name, if it has been read.
    pub fn remarks(&self, name: &str) -> Option<&Remarks> {
        let entry = &self.entries[self.paths_by_name.get(name)?];
        Some(&entry.parsed.get()?.as_ref().ok()?.remarks)
    }

    /// Notes that a selection reads the file with this name.
    pub fn note_selected(&self, name: &str) {
        if let Some(path) = self.paths_by_name.get(name) {
            self.entries[path]
                .is_selected
                .store(true, Ordering::Relaxed);
        }
    }

    /// The path and the name of each file that no selection has read.
    pub fn unselected(&self) -> impl Iterator<Item = (&str, &str)> {
        let entries = self.entries.iter();
        let unselected = entries.filter(|(_, entry)| !entry.is_selected.load(Ordering::Relaxed));
        unselected.map(|(path, entry)| (path.as_str(), entry.file.name.as_str()))
    }

    pub fn is_working_file(&self, path: &str) -> bool {
        let entry = self.entries.get(path);
        entry.is_some_and(|entry| entry.format.is_working_file())
    }

    /// The files below a folder, each with its path within that folder. Working files count only
    /// where it has no other data.
    pub fn folder(&self, path: &str) -> Vec<(&str, Result<&Arc<Document>>)> {
        let prefix = if path.is_empty() {
            String::new()
        } else {
            format!("{path}/")
        };
        let mut paths: Vec<&str> = self.paths().collect();
        paths.retain(|path| path.starts_with(&prefix));
        if !paths.iter().all(|path| self.is_working_file(path)) {
            paths.retain(|path| !self.is_working_file(path));
        }
        paths
            .into_iter()
            .filter_map(|path| Some((&path[prefix.len()..], self.file(path)?)))
            .collect()
    }

    /// The documents as one tree, for templates.
    pub fn tree(documents: &[(&str, &Arc<Document>)]) -> Value {
        let mut root = Map::new();
        for (path, document) in documents {
            let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
            if let Some(folder) = folder_in_tree(&mut root, folders) {
                folder.insert(name.to_owned(), document.root.to_json());
            }
        }
        root.into()
    }
}

/// `None` where a file is in the way. A list in `a.yaml` leaves no room for `a/b.yaml`, which tools
/// still reach by its path.
fn folder_in_tree<'t>(
    root: &'t mut Map<String, Value>,
    path: &str,
) -> Option<&'t mut Map<String, Value>> {
    let mut folder = root;
    for name in path.split('/').filter(|name| !name.is_empty()) {
        let inner = folder.entry(name).or_insert_with(|| Map::new().into());
        folder = inner.as_object_mut()?;
    }
    Some(folder)
}

/// Whether a key of the config's `files` names a file, with or without its extension.
pub fn is_named(file: &File, written: &str) -> bool {
    let written = composed(written.trim_start_matches("./"));
    written == file.name || written == urls::split_extension(&file.name).0
}
