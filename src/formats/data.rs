//! The data folder. A file is parsed when something first asks for it.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde_json::{Map, Value};

use super::{Document, Format};
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::memo::Memo;
use crate::base::read::read_source;
use crate::base::walk::{File, Root};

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
    memo: &'a DataMemo,
}

impl<'a> Data<'a> {
    pub fn list(root: &Root, folders: &[String], memo: &'a DataMemo, problems: &Problems) -> Self {
        let mut entries = BTreeMap::<String, DataFile>::new();
        for file in folders
            .iter()
            .flat_map(|folder| root.list(folder, problems))
        {
            let (path, extension) = file.split_extension();
            let Some(format) = Format::of_extension(extension) else {
                continue;
            };
            let entry = DataFile {
                file: file.clone(),
                format,
                rival: None,
                parsed: OnceLock::new(),
            };
            entries
                .entry(path.to_owned())
                .and_modify(|first| first.rival = Some(file.name.clone()))
                .or_insert(entry);
        }
        Self { entries, memo }
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    /// The name of the file at a path.
    pub fn name(&self, path: &str) -> Option<&str> {
        Some(&self.entries.get(path)?.file.name)
    }

    pub fn file(&self, path: &str) -> Option<Result<&Arc<Document>>> {
        let DataFile {
            file,
            format,
            rival,
            parsed,
        } = self.entries.get(path)?;
        let parse = || match rival {
            Some(rival) => Err(Diagnostic::error(format!(
                "{} and {rival} are both `data/{path}`",
                file.name
            ))
            .hint("rename or remove one")),
            None => self.memo.try_get(file.version(), || {
                Document::whole(&read_source(&file.path, &file.name)?, *format).map(Arc::new)
            }),
        };
        Some(parsed.get_or_init(parse).as_ref().map_err(Clone::clone))
    }

    /// The files below a folder, each with its path within that folder.
    pub fn folder(&self, path: &str) -> Vec<(&str, Result<&Arc<Document>>)> {
        let prefix = if path.is_empty() {
            String::new()
        } else {
            format!("{path}/")
        };
        self.paths()
            .filter_map(|path| Some((path.strip_prefix(&prefix)?, self.file(path)?)))
            .collect()
    }

    /// The documents as one tree, for templates.
    pub fn tree(documents: &[(&str, &Arc<Document>)]) -> Value {
        let mut root = Map::new();
        for (path, document) in documents {
            let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
            let mut folders = folders.split('/').filter(|folder| !folder.is_empty());
            // A list in `a.yaml` leaves `a/b.yaml` no place in the tree; tools still reach it by its path.
            if let Some(map) = folders.try_fold(&mut root, |map, folder| {
                map.entry(folder)
                    .or_insert_with(|| Map::new().into())
                    .as_object_mut()
            }) {
                map.insert(name.to_owned(), document.root.to_json());
            }
        }
        root.into()
    }
}
