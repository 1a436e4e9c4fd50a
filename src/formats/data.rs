//! The data folder. A file is parsed when something first asks for it.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde_json::{Map, Value};

use super::{Document, Format};
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::memo::Memo;
use crate::base::read::read_source;
use crate::base::walk::File;

pub type DataMemo = Memo<Arc<Document>>;

struct DataFile {
    file: File,
    format: Format,
    /// Another file that differs only in its extension.
    rival: Option<String>,
    parsed: OnceLock<Result<Arc<Document>>>,
}

pub struct Data<'a> {
    /// By path without extension.
    entries: BTreeMap<String, DataFile>,
    paths_by_name: BTreeMap<String, String>,
    memo: &'a DataMemo,
    problems: &'a Problems,
}

impl<'a> Data<'a> {
    pub fn new(files: Vec<File>, memo: &'a DataMemo, problems: &'a Problems) -> Self {
        let mut entries = BTreeMap::<String, DataFile>::new();

        for file in files {
            let (path, extension) = file.split_extension();
            let Some(format) = Format::of_extension(extension) else {
                continue;
            };
            // A bibliography yields to a file of its name, which is likely made from it.
            match entries.get_mut(path) {
                Some(_) if format == Format::Bibtex => continue,
                Some(first) if first.format != Format::Bibtex => {
                    first.rival = Some(file.name);
                    continue;
                }
                _ => {}
            }
            let path = path.to_owned();
            let entry = DataFile {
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
        let document = self.memo.try_get(file.version(), || {
            let source = read_source(&file.path, &file.name)?;
            Document::whole(&source, entry.format).map(Arc::new)
        })?;
        self.problems.extend(&document.warnings);
        Ok(document)
    }

    /// Those of the file with this name, if it has been read.
    pub fn warnings(&self, name: &str) -> &[Diagnostic] {
        let parsed = self
            .paths_by_name
            .get(name)
            .and_then(|path| self.entries[path].parsed.get());
        parsed
            .and_then(|parsed| parsed.as_ref().ok())
            .map_or(&[], |document| &document.warnings)
    }

    pub fn is_bibliography(&self, path: &str) -> bool {
        let entry = self.entries.get(path);
        entry.is_some_and(|entry| entry.format == Format::Bibtex)
    }

    /// The files below a folder, each with its path within that folder. Bibliographies count only
    /// where it has no other data.
    pub fn folder(&self, path: &str) -> Vec<(&str, Result<&Arc<Document>>)> {
        let prefix = if path.is_empty() {
            String::new()
        } else {
            format!("{path}/")
        };
        let mut paths: Vec<&str> = self.paths().collect();
        paths.retain(|path| path.starts_with(&prefix));
        if !paths.iter().all(|path| self.is_bibliography(path)) {
            paths.retain(|path| !self.is_bibliography(path));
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
