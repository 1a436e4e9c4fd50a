//! Reads what authors write into text and values that remember where they came from.

mod csv;
pub mod data;
pub mod date;
pub mod front_matter;
mod json;
mod node;
mod scan;
pub mod slips;
mod toml;
pub mod typed;
pub mod walk;
mod yaml;

use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use self::csv::has_thousands_points;
pub use node::{Kind, Node, is_label, is_like_number, number, truth_of};

use crate::diagnostic::{Diagnostic, Place, Result};
use crate::limits;
use crate::memo::{Fingerprint, fingerprint};

/// A text file, with `\n` line ends and no byte order mark.
#[derive(Debug)]
pub struct Source {
    /// The path that diagnostics show.
    pub name: String,
    pub text: String,
    pub fingerprint: Fingerprint,
    /// Found when a diagnostic first needs them.
    newlines: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        let (name, mut text) = (name.into(), text.into());
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        Arc::new(Self { fingerprint: fingerprint(&(&name, &text)), name, text, newlines: OnceLock::new() })
    }

    pub fn read(path: &Path, name: &str) -> Result<Arc<Self>> {
        let bytes = read_bytes(path)?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        let source = Self::new(name, text);
        if malformed {
            let at = source.text.find('\u{FFFD}').unwrap_or(0);
            let error = Diagnostic::error(format!("{name} isn't UTF-8 text")).at(Place::new(&source, at..at + 3));
            return Err(error.hint("save it with the encoding UTF-8 (in a spreadsheet: \"CSV UTF-8\")"));
        }
        Ok(source)
    }

    /// The line of an offset, counted from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        let newlines = self.newlines.get_or_init(|| memchr::memchr_iter(b'\n', self.text.as_bytes()).collect());
        newlines.partition_point(|newline| *newline < offset) + 1
    }

    /// Where a text first stands, or else the start of the file.
    pub fn find(self: &Arc<Self>, text: &str) -> Place {
        Place::new(self, self.text.find(text).map_or(0..0, |start| start..start + text.len()))
    }
}

/// Reads a file that will be parsed, refusing one that is past the limit before reading any of it.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let failed = |error| Diagnostic::io("read", path, error);
    let file = std::fs::File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    if size > limits::FILE_BYTES {
        let error = Diagnostic::error(format!(
            "{} is larger than the limit of {} MiB",
            path.display(),
            limits::FILE_BYTES >> 20
        ));
        return Err(error.hint("split it, or move it to static/ to publish it unread"));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(size).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

/// Runs parallel work that reads this many files. If they aren't cached, extra threads keep the cores busy while the disk answers.
pub fn reading<T: Send>(files: usize, work: impl FnOnce() -> T + Send) -> T {
    const THREADS: usize = 8;
    const MANY_FILES: usize = 500;
    let is_worthwhile = files >= MANY_FILES && rayon::current_num_threads() < THREADS;
    match is_worthwhile.then(|| rayon::ThreadPoolBuilder::new().num_threads(THREADS).build()) {
        Some(Ok(pool)) => pool.install(work),
        _ => work(),
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Yaml,
    Json,
    Toml,
    Csv,
}

impl Format {
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "yaml" | "yml" => Some(Self::Yaml),
            "json" => Some(Self::Json),
            "toml" => Some(Self::Toml),
            "csv" | "tsv" => Some(Self::Csv),
            _ => None,
        }
    }
}

/// Parsed data, and the file that its spans point into.
#[derive(Debug)]
pub struct Document {
    pub source: Arc<Source>,
    pub root: Node,
}

impl Document {
    pub fn parse(source: &Arc<Source>, range: Range<usize>, format: Format) -> Result<Self> {
        let parsed = match format {
            Format::Yaml => yaml::parse(source, range.clone()),
            Format::Json => json::parse(source, range.clone()).map_err(slips::with_lookalike),
            Format::Toml => toml::parse(source, range.clone()).map_err(slips::with_lookalike),
            Format::Csv => csv::parse(source),
        };
        // Almost any text is valid CSV.
        let stray = (parsed.is_err() || format == Format::Csv).then(|| slips::stray_line(source, range)).flatten();
        let mut root = stray.map_or(parsed, Err)?;
        root.settle(source, format, "")?;
        Ok(Self { source: source.clone(), root })
    }

    pub fn whole(source: &Arc<Source>, format: Format) -> Result<Self> {
        Self::parse(source, 0..source.text.len(), format)
    }

    pub fn place(&self, node: &Node) -> Place {
        node.place(&self.source)
    }

    /// Where a top-level key's value stands, or else the start of the file.
    pub fn place_of(&self, key: &str) -> Place {
        self.root.get(key).map_or_else(|| Place::new(&self.source, 0..0), |node| self.place(node))
    }
}
