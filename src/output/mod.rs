//! What a build makes: a map from path to bytes, which the disk or the dev server takes.

pub mod record;
mod stage;
pub mod survey;
pub mod write;

use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::json::to_json;
use crate::base::memo::Fingerprint;
use crate::base::source::Span;
use crate::base::text::composed;
use crate::base::urls;
use crate::privacy::positions;

#[derive(Clone)]
pub enum Body {
    Bytes(Bytes),
    /// A static file, copied when it is written.
    File(PathBuf),
    /// A photo or a video, copied without the position where it was taken.
    Unlocated(PathBuf),
    /// Made when it is written or requested, which spares memory, and spares `serve` the files that
    /// nobody asks for. Only work that can't fail is put off like this.
    Lazy(Arc<dyn Fn() -> Vec<u8> + Send + Sync>),
}

impl Body {
    pub fn lazy(make: impl Fn() -> Vec<u8> + Send + Sync + 'static) -> Self {
        Self::Lazy(Arc::new(make))
    }

    /// `serve` keeps a small file in memory, and reads a large one on request.
    pub fn served(path: &Path) -> Self {
        const SMALL_BYTES: u64 = 1 << 20;
        let is_small = path.metadata().is_ok_and(|meta| meta.len() <= SMALL_BYTES);
        if is_small && let Ok(bytes) = std::fs::read(path) {
            Self::Bytes(bytes.into())
        } else {
            Self::File(path.to_owned())
        }
    }

    pub fn json(value: &impl serde::Serialize) -> Self {
        Self::Bytes(to_json(value).into())
    }

    pub fn read(&self) -> std::io::Result<Bytes> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.clone()),
            Self::File(path) => std::fs::read(path).map(Bytes::from),
            Self::Unlocated(path) => {
                let mut bytes = std::fs::read(path)?;
                positions::erase(&mut bytes);
                Ok(bytes.into())
            }
            Self::Lazy(make) => Ok(make().into()),
        }
    }
}

impl From<String> for Body {
    fn from(text: String) -> Self {
        Self::Bytes(text.into())
    }
}

impl From<&'static str> for Body {
    fn from(text: &'static str) -> Self {
        Self::Bytes(text.into())
    }
}

/// What asked for a file, for the error when two ask for one path.
#[derive(Clone)]
pub enum Origin {
    Source(Span),
    File(Arc<str>),
    Generated(&'static str),
}

impl Origin {
    fn name(&self) -> &str {
        match self {
            Self::Source(span) => &span.source.name,
            Self::File(name) => name,
            Self::Generated(what) => what,
        }
    }

    fn span(&self) -> Option<Span> {
        match self {
            Self::Source(span) => Some(span.clone()),
            Self::File(_) | Self::Generated(_) => None,
        }
    }
}

pub struct Output {
    pub path: String,
    pub body: Body,
    origin: Origin,
}

impl Output {
    /// Whether it is a static file, or another generator's.
    pub fn is_copied(&self) -> bool {
        matches!(self.origin, Origin::File(_))
    }

    /// The name of the author's file that it is made of.
    pub fn source(&self) -> Option<&str> {
        (!matches!(self.origin, Origin::Generated(_))).then(|| self.origin.name())
    }
}

#[derive(Default)]
pub struct Outputs {
    /// By `folded` path.
    files: FxHashMap<Fingerprint, Output>,
    shared_work: Vec<SharedWork>,
}

/// Parallel work that the lazy bodies of one folder share. The writer runs it while it writes the
/// other folders: started by one of those bodies in its parallel loop, it could wait for itself.
#[derive(Clone)]
pub struct SharedWork {
    pub folder: String,
    pub run: Arc<dyn Fn() + Send + Sync>,
}

/// Paths with equal folds are one file on some file system or host.
fn folded(path: &str) -> Fingerprint {
    if path.is_ascii() && !path.bytes().any(|byte| byte.is_ascii_uppercase()) {
        return xxh3_128(path.as_bytes());
    }
    xxh3_128(composed(path).to_lowercase().as_bytes())
}

impl Outputs {
    /// With room for the files of this many pages, since a map that grows moves all that it has.
    pub fn for_pages(pages: usize) -> Self {
        const FILES_PER_PAGE: usize = 5;
        let mut outputs = Self::default();
        outputs.files.reserve(pages * FILES_PER_PAGE);
        outputs
    }

    /// Every file of a site comes through here.
    pub fn add(&mut self, path: String, body: Body, origin: Origin, problems: &Problems) {
        let is_plain = urls::is_clean(&path)
            && !urls::is_folder(&path)
            && !urls::is_within(&path, record::FOLDER);
        if !is_plain || !urls::names_fit(&path) {
            let message = format!("{} can't be written as `{path}`", origin.name());
            let error = Diagnostic::error(message).at(origin.span());
            problems.push(error.hint(urls::name_hint()));
            return;
        }
        let output = Output { path, body, origin };
        match self.files.entry(folded(&output.path)) {
            Entry::Vacant(slot) => {
                slot.insert(output);
            }
            Entry::Occupied(first) => problems.push(clash(first.get(), &output)),
        }
    }

    /// Adds a default that the author's own file at that path replaces.
    pub fn add_default(&mut self, path: &str, body: Body, problems: &Problems) {
        if !self.is_taken(path) {
            let origin = Origin::Generated("a generated file");
            self.add(path.to_owned(), body, origin, problems);
        }
    }

    pub fn add_shared_work(&mut self, work: SharedWork) {
        self.shared_work.push(work);
    }

    pub fn is_taken(&self, path: &str) -> bool {
        self.files.contains_key(&folded(path))
    }

    pub fn output(&self, path: &str) -> Option<&Output> {
        self.files
            .get(&folded(path))
            .filter(|output| output.path == path)
    }

    pub fn get(&self, path: &str) -> Option<&Body> {
        self.output(path).map(|output| &output.body)
    }

    pub fn remove(&mut self, path: &str) -> Option<Body> {
        self.files.remove(&folded(path)).map(|output| output.body)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Output> {
        self.files.values()
    }

    /// Refuses a file whose path another file needs as a folder.
    pub fn check_folders(&self, problems: &Problems) {
        self.files.par_iter().for_each(|(_, output)| {
            let mut folders = urls::folders_of(&output.path);
            if let Some(file) = folders.find_map(|folder| self.files.get(&folded(folder))) {
                let message = format!(
                    "{} needs `{}` as a folder, but {} is a file there",
                    output.origin.name(),
                    file.path,
                    file.origin.name()
                );
                problems.push(
                    Diagnostic::error(message)
                        .at(output.origin.span().or(file.origin.span()))
                        .hint("rename or move one of them"),
                );
            }
        });
    }
}

fn clash(first: &Output, second: &Output) -> Diagnostic {
    let both = format!("{} and {}", first.origin.name(), second.origin.name());
    let message = if first.path == second.path {
        format!("{both} are both written to `{}`", first.path)
    } else {
        format!(
            "{both} are written to `{}` and `{}`, which some systems take for one file",
            first.path, second.path
        )
    };
    Diagnostic::error(message)
        .at(second.origin.span().or(first.origin.span()))
        .hint("rename or remove one of them, or give a page another `slug` or `url`")
}

/// Writes a file of the site's sources, and fails if it exists.
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    create(path, bytes).map_err(|error| {
        Diagnostic::io("write", path, error).hint("check the folder's permissions")
    })
}

fn create(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    if let Some(parent) = path.parent() {
        std::fs::create_dir_all(parent)?;
    }
    let written = std::io::Write::write_all(&mut std::fs::File::create_new(path)?, bytes);
    if written.is_err() {
        // The next run would keep half a file as the author's.
        std::fs::remove_file(path)?;
    }
    written
}
