//! Reads what authors write into text and values that remember where they came from.

pub mod amount;
mod bibtex;
mod csv;
pub mod data;
pub mod date;
pub mod front_matter;
pub mod grid;
mod json;
pub mod labels;
mod margins;
mod node;
mod quotes;
mod row;
mod scan;
mod settle;
pub mod slips;
mod tex;
mod toml;
pub mod typed;
pub mod values;
mod workbook;
mod yaml;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use self::grid::{FileKeys, Remarks};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::read::{decode, read_bytes};
use crate::base::source::{Source, Span};

pub use self::node::{Kind, Node, truth_of};
pub use self::yaml::text as yaml_text;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Yaml,
    Json,
    Toml,
    Csv,
    Workbook,
    Bibtex,
}

impl Format {
    pub fn of_file(name: &str) -> Option<Self> {
        Self::of_extension(crate::base::urls::split_extension(name).1)
    }

    /// For a file in none of them.
    pub const HINT: &str = "save it as .xlsx, .ods, .csv, .yaml, .json, .toml or .bib";

    /// Such a file may lie in `data/` for another program's sake. It yields to a file of its name,
    /// which is likely made from it, and a fault in it matters only once a selection reads it.
    pub fn is_working_file(self) -> bool {
        matches!(self, Self::Bibtex | Self::Workbook)
    }

    /// Whether its files are tables, whose cells have no types.
    pub fn is_table(self) -> bool {
        matches!(self, Self::Csv | Self::Workbook)
    }

    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "yaml" | "yml" => Some(Self::Yaml),
            "json" => Some(Self::Json),
            "toml" => Some(Self::Toml),
            "csv" | "tsv" => Some(Self::Csv),
            "xlsx" | "xlsm" | "ods" => Some(Self::Workbook),
            "bib" => Some(Self::Bibtex),
            _ => None,
        }
    }
}

/// Parsed data, and the file that its spans point into.
#[derive(Debug)]
pub struct Document {
    pub source: Arc<Source>,
    pub root: Node,
    pub remarks: Remarks,
}

impl Document {
    pub fn empty(source: Arc<Source>) -> Self {
        Self {
            source,
            root: Node::default(),
            remarks: Remarks::default(),
        }
    }

    /// A data file. `name` is the path that diagnostics show.
    pub fn read(path: &Path, name: &str, format: Format, keys: &FileKeys) -> Result<Self> {
        let bytes = read_bytes(path)?;
        if format == Format::Workbook {
            let mut remarks = Remarks::default();
            let (source, root) = workbook::parse(name, &bytes, keys, &mut remarks)?;
            return Self::settled(&source, root, format, remarks);
        }
        let label = keys.encoding.as_deref().unwrap_or("utf-8");
        let setting = |label| grid::setting(name, &format!("encoding: {label}"));
        let advice = || {
            format!(
                "name its encoding in toolpress.yaml: `{}` for Japanese, or `{}` for Western European; \
             or save it as UTF-8",
                setting("shift_jis"),
                setting("windows-1252")
            )
        };
        let Some(encoding) = encoding_rs::Encoding::for_label(label.as_bytes()) else {
            let error = Diagnostic::error(format!(
                "`files` gives {name} the unknown encoding `{label}`"
            ));
            return Err(error.at(Span::file(name)).hint(advice()));
        };
        let source = decode(&bytes, name, encoding).map_err(|error| error.hint(advice()))?;
        Self::parse_with(&source, 0..source.text.len(), format, keys)
    }

    pub fn parse(source: &Arc<Source>, range: Range<usize>, format: Format) -> Result<Self> {
        Self::parse_with(source, range, format, &FileKeys::default())
    }

    fn parse_with(
        source: &Arc<Source>,
        range: Range<usize>,
        format: Format,
        keys: &FileKeys,
    ) -> Result<Self> {
        let mut remarks = Remarks::default();
        let with_cause =
            |error| slips::with_lookalike(slips::at_unclosed_bracket(error, range.clone()));
        let parsed = match format {
            Format::Yaml => yaml::parse(source, range.clone()),
            Format::Json => json::parse(source, range.clone()).map_err(with_cause),
            Format::Toml => toml::parse(source, range.clone()).map_err(with_cause),
            Format::Csv | Format::Workbook => csv::parse(source, keys, &mut remarks),
            Format::Bibtex => bibtex::parse(source),
        };
        // Almost any text is valid CSV or BibTeX.
        let is_suspect = parsed.is_err() || matches!(format, Format::Csv | Format::Bibtex);
        if is_suspect && let Some(error) = slips::stray_line(source, range) {
            return Err(error);
        }
        Self::settled(source, parsed?, format, remarks)
    }

    fn settled(
        source: &Arc<Source>,
        mut root: Node,
        format: Format,
        remarks: Remarks,
    ) -> Result<Self> {
        settle::settle(&mut root, "", source, format)?;
        Ok(Self {
            source: source.clone(),
            root,
            remarks,
        })
    }

    pub fn whole(source: &Arc<Source>, format: Format) -> Result<Self> {
        Self::parse(source, 0..source.text.len(), format)
    }

    pub fn span(&self, node: &Node) -> Span {
        node.span(&self.source)
    }

    /// Where a top-level key's value stands, or else the start of the file.
    pub fn span_of(&self, key: &str) -> Span {
        self.root
            .get(key)
            .map_or_else(|| Span::new(&self.source, 0..0), |node| self.span(node))
    }
}
