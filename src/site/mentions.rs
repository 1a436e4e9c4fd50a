//! Finds the files that a text names. A draft isn't rendered, and a template, a style sheet or a data
//! file may name a picture in any way, so this goes by the names alone.

use std::sync::Arc;

use aho_corasick::AhoCorasick;
use indexmap::IndexMap;
use rayon::prelude::*;

use super::entry::Entry;
use super::page::Page;
use crate::base::diagnostic::Problems;
use crate::base::read::read_source;
use crate::base::urls;
use crate::base::walk::File;
use crate::config::Config;
use crate::formats::data::Data;
use crate::formats::{Document, Kind, Node};
use crate::privacy::files::is_media;
use crate::records::private_records::FlagReader;

/// Files go by their indexes.
pub struct Mentions<'a> {
    /// Each with its site path.
    files: &'a [(File, String)],
    /// Each spelling of a name, with the files that have it. ASCII letters match in either case.
    names: IndexMap<String, Vec<usize>>,
    finder: Option<AhoCorasick>,
}

impl<'a> Mentions<'a> {
    pub fn new(files: &'a [(File, String)]) -> Self {
        let mut names = IndexMap::<String, Vec<usize>>::new();
        for (index, (file, _)) in files.iter().enumerate() {
            let name = urls::last_segment(&file.relative);
            for spelling in [name, &urls::encode(name), &name.replace(' ', "%20")] {
                let named = names.entry(spelling.to_ascii_lowercase()).or_default();
                if named.last() != Some(&index) {
                    named.push(index);
                }
            }
        }
        let finder = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .build(names.keys());
        Self {
            finder: finder.ok(),
            files,
            names,
        }
    }

    /// The files that a page shows or links to. One that it only speaks of, like `robots.txt`, isn't its own.
    pub fn in_draft(&self, entry: &Entry) -> Vec<usize> {
        const OF_SITES: [&str; 9] = [
            "",
            "txt",
            "html",
            "xml",
            "json",
            "css",
            "js",
            "ico",
            "webmanifest",
        ];
        let is_link = |before: &str| {
            before.ends_with(['(', '[', '<', '"', '\'', '='])
                || before.ends_with(": ")
                || before.ends_with("- ")
        };
        let mut found = self.find(&entry.front.source.text, Some(entry.folder()), &is_link);
        found.retain(|index| {
            let (file, path) = &self.files[*index];
            // Browsers and crawlers ask for such files unbidden.
            let is_asked_for = path.starts_with('.')
                || (!path.contains('/')
                    && (OF_SITES.contains(&urls::split_extension(path).1)
                        || path.contains("icon")));
            is_beside_pages(file) || !is_asked_for
        });
        found
    }

    /// The files that a page names in any way.
    pub fn in_page(&self, entry: &Entry) -> Vec<usize> {
        self.find(&entry.front.source.text, Some(entry.folder()), &|_| true)
    }

    pub fn in_text(&self, text: &str) -> Vec<usize> {
        self.find(text, None, &|_| true)
    }

    /// The files that anything public names, apart from data. `is_public` tells of the files themselves.
    pub fn in_public(
        &self,
        config: &Config,
        pages: &[Arc<Page>],
        is_public: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        const NAMING: [&str; 8] = [
            "css",
            "js",
            "mjs",
            "html",
            "htm",
            "svg",
            "json",
            "webmanifest",
        ];

        let mut texts: Vec<File> = ["templates", "themes"]
            .iter()
            .flat_map(|folder| config.root().list(folder, &Problems::default()))
            .filter(|file| !is_media(&file.relative))
            .collect();
        for (index, (file, _)) in self.files.iter().enumerate() {
            if is_public(index) && NAMING.contains(&file.split_extension().1) {
                texts.push(file.clone());
            }
        }
        let in_file = |file: &File| match read_source(&file.path, &file.name) {
            Ok(source) => self.in_text(&source.text),
            Err(_) => Vec::new(),
        };
        let mut found = self.in_text(&config.document().source.text);
        found.par_extend(
            pages
                .par_iter()
                .flat_map_iter(|page| self.in_page(&page.entry)),
        );
        found.par_extend(texts.par_iter().flat_map_iter(in_file));
        found
    }

    /// The files that data names, apart from records that say that they aren't public.
    pub fn in_data(&self, config: &Config, data: &Data) -> Vec<usize> {
        let mut found = Vec::new();
        for document in documents(data) {
            let is_lifted = config.public.covers(&document.source.name);
            each_text_of(document, &mut |node, is_flagged| {
                if is_lifted || !is_flagged {
                    found.extend(self.in_text(node.text().unwrap_or_default()));
                }
            });
        }
        found
    }

    /// `folder` is the text's own, below the content folder. `counts` takes what stands before a path.
    fn find(
        &self,
        text: &str,
        folder: Option<&str>,
        counts: &(dyn Fn(&str) -> bool + Sync),
    ) -> Vec<usize> {
        let is_in_name = |c: char| c.is_alphanumeric() || "-_.%~@".contains(c);
        let mut found = Vec::new();
        for name in self
            .finder
            .iter()
            .flat_map(|finder| finder.find_overlapping_iter(text))
        {
            let before = &text[..name.start()];
            if before.ends_with(is_in_name) || text[name.end()..].starts_with(char::is_alphanumeric)
            {
                continue;
            }
            let before = before.trim_end_matches(|c| is_in_name(c) || c == '/');
            let before_scheme = before
                .strip_suffix("https:")
                .or(before.strip_suffix("http:"));
            if counts(before_scheme.unwrap_or(before)) {
                let written = urls::decode(&text[before.len()..name.end()]);
                found.extend(self.meant(&written, folder, &self.names[name.pattern().as_usize()]));
            }
        }
        found
    }

    /// Of the files with a path's last name, the one beside the text, or else all that end alike.
    fn meant(&self, written: &str, folder: Option<&str>, named: &[usize]) -> Vec<usize> {
        let beside = folder.and_then(|folder| urls::resolved(folder, written));
        let is_beside = |index: &usize| {
            let (file, _) = &self.files[*index];
            is_beside_pages(file) && beside.as_ref() == Some(&file.relative)
        };
        if let Some(index) = named.iter().copied().find(is_beside) {
            return vec![index];
        }
        let ending = format!("/{}", written.trim_start_matches(['.', '/', '@'])).to_lowercase();
        let ends_alike = |index: &usize| {
            let (file, path) = &self.files[*index];
            [&file.relative, path].iter().any(|path| {
                let path = format!("/{path}").to_lowercase();
                path.ends_with(&ending) || ending.ends_with(&path)
            })
        };
        named.iter().copied().filter(ends_alike).collect()
    }
}

pub fn documents<'d>(data: &'d Data) -> impl Iterator<Item = &'d Arc<Document>> {
    data.paths().filter_map(|path| data.file(path)?.ok())
}

/// Visits each text's node, and tells whether its record says that it isn't public.
fn each_text<'n>(node: &'n Node, is_flagged: bool, visit: &mut impl FnMut(&'n Node, bool)) {
    match &node.kind {
        Kind::Text(_) | Kind::ColumnText(_) => visit(node, is_flagged),
        Kind::List(items) => {
            // What a blank cell means depends on the rest of its column.
            let mut reader = FlagReader::new(None, items.iter());
            for item in items {
                each_text(item, is_flagged || reader.in_row(item).is_some(), visit);
            }
        }
        Kind::Map(entries) => {
            let mut reader = FlagReader::new(None, entries.iter().map(|(_, value)| value));
            for (key, value) in entries {
                let is_flagged = is_flagged || reader.in_row(value).is_some();
                each_text(key, is_flagged, visit);
                each_text(value, is_flagged, visit);
            }
        }
        _ => {}
    }
}

/// A file may be one record, with a flag of its own.
pub fn each_text_of<'n>(document: &'n Document, visit: &mut impl FnMut(&'n Node, bool)) {
    let root = &document.root;
    let flag = FlagReader::new(None, [root].into_iter()).in_row(root);
    each_text(root, flag.is_some(), visit);
}

pub fn is_beside_pages(file: &File) -> bool {
    file.name.starts_with("content/")
}
