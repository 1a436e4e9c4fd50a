//! Another generator's output with the tools added, in memory. It stays whole while the generator
//! empties its folder and fills it again.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use regex::bytes::Regex;
use rustc_hash::FxHashMap;

use crate::base::diagnostic::Problems;
use crate::base::memo::{Fingerprint, Memo, fingerprint};
use crate::base::progress::Progress;
use crate::base::text::composed;
use crate::base::urls;
use crate::base::walk::{File, Root};
use crate::config::Config;
use crate::inject::{self, EditedFiles, InjectMemo, Injected};
use crate::output::record::{Record, Writer};
use crate::output::{Body, Origin};
use crate::pipeline::run::{Built, Outcome, Request};

pub struct Snapshots {
    folder: PathBuf,
    memo: InjectMemo,
    files: Memo<Body>,
    /// Of all that an open page would have to reload for, in the latest good snapshot.
    pages: Fingerprint,
}

impl Snapshots {
    pub fn of(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            memo: InjectMemo::for_rebuilds(),
            files: Memo::default(),
            pages: 0,
        }
    }

    fn list(&self) -> Vec<File> {
        let root = Root {
            path: self.folder.clone(),
            follow_outside: true,
        };
        root.list("", &Problems::default())
    }

    pub fn has_pages(&self) -> bool {
        self.list().iter().any(|file| urls::is_html(&file.relative))
    }

    /// Also tells whether open pages are still right, but for their styles.
    pub fn take(&mut self, request: &Request) -> (Outcome<Built>, bool) {
        let Outcome { value, diagnostics } =
            inject::prepare(request, &self.folder, &self.memo, &Progress::default());
        self.memo.sweep();
        let Some(Injected {
            mut built,
            edits,
            sources,
        }) = value
        else {
            return (Outcome::new(None, diagnostics), false);
        };
        let files = self.generators_files(edits);
        let hidden = Vec::from_iter(built.withheld.iter().filter_map(|source| source.path()));
        let pages = fingerprint(&(shown_content(&files), hidden));
        let has_same_pages = std::mem::replace(&mut self.pages, pages) == pages;

        let links = published_links(&built.config);
        for (path, body) in files {
            let body = match &links {
                Some(links) if urls::is_html(&path) => {
                    with_local_links(body, links.clone(), &built.config)
                }
                _ => body,
            };
            let origin = Origin::File(sources.get(&path).unwrap_or(&path).as_str().into());
            // A name that a build would refuse is the generator's business.
            built.outputs.add(path, body, origin, &Problems::default());
        }
        self.files.sweep();
        (Outcome::new(Some(built), diagnostics), has_same_pages)
    }

    /// Without what `inject` once wrote there, which may tell of a page that is hidden by now.
    fn generators_files(&self, edits: EditedFiles) -> Vec<(String, Body)> {
        let record = Record::read(&self.folder, Writer::Inject).ok();
        let is_ours = |file: &File| {
            record
                .as_ref()
                .is_some_and(|record| record.owns_file(&file.relative, &file.path))
        };
        let edits: FxHashMap<_, _> = edits
            .into_iter()
            .map(|(path, body)| (composed(path), body))
            .collect();
        let with_body = |file: File| {
            let body = match edits.get(file.relative.as_str()) {
                Some(edited) => edited.clone(),
                None => self.files.get(file.version(), || Body::served(&file.path)),
            };
            (file.relative, body)
        };
        self.list()
            .into_par_iter()
            .filter(|file| !is_ours(file))
            .map(with_body)
            .collect()
    }
}

/// Feeds and sitemaps often have the time of the build, and no page shows them.
fn shown_content(files: &[(String, Body)]) -> Vec<Fingerprint> {
    let content = |(path, body): &(String, Body)| match body {
        _ if matches!(urls::split_extension(path).1, "css" | "map" | "xml" | "gz") => None,
        Body::File(file) | Body::Unlocated(file) => {
            Some(fingerprint(&(path, file.metadata().ok()?.len())))
        }
        other => Some(fingerprint(&(path, other.read().ok()?))),
    };
    files.par_iter().filter_map(content).collect()
}

/// Matches an attribute up to the end of the published site's address.
fn published_links(config: &Config) -> Option<Regex> {
    let address = regex::escape(config.public_base.as_str());
    Regex::new(&format!(
        r#"(?-u)(\b(?:href|src|srcset|poster|action|url)=["']?){address}"#
    ))
    .ok()
}

/// A preview must lead to its own pages and styles, and not to the published ones.
fn with_local_links(page: Body, links: Regex, config: &Config) -> Body {
    let replacement = format!("${{1}}{}", config.base.path());
    Body::lazy(move || {
        let html = page.read().unwrap_or_default();
        links
            .replace_all(&html, replacement.as_bytes())
            .into_owned()
    })
}
