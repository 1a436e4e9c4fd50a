//! Reads what authors write into text and values that remember where they came from.

mod bibtex;
mod csv;
pub mod data;
pub mod date;
pub mod front_matter;
mod json;
mod node;
mod numerals;
mod quotes;
mod scan;
mod settle;
pub mod slips;
mod tex;
mod toml;
pub mod typed;
pub mod values;
mod yaml;

use std::ops::Range;
use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::source::{Source, Span};

pub use self::node::{Kind, Node, truth_of};
pub use self::numerals::{has_thousands_points, is_label, is_like_number};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Yaml,
    Json,
    Toml,
    Csv,
    Bibtex,
}

impl Format {
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "yaml" | "yml" => Some(Self::Yaml),
            "json" => Some(Self::Json),
            "toml" => Some(Self::Toml),
            "csv" | "tsv" => Some(Self::Csv),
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
    pub warnings: Vec<Diagnostic>,
}

impl Document {
    pub fn empty(source: Arc<Source>) -> Self {
        Self {
            source,
            root: Node::default(),
            warnings: Vec::new(),
        }
    }

    pub fn parse(source: &Arc<Source>, range: Range<usize>, format: Format) -> Result<Self> {
        let mut warnings = Vec::new();
        let parsed = match format {
            Format::Yaml => yaml::parse(source, range.clone()),
            Format::Json => json::parse(source, range.clone()).map_err(slips::with_lookalike),
            Format::Toml => toml::parse(source, range.clone()).map_err(slips::with_lookalike),
            Format::Csv => csv::parse(source, &mut warnings),
            Format::Bibtex => bibtex::parse(source),
        };
        // Almost any text is valid CSV or BibTeX.
        let is_suspect = parsed.is_err() || matches!(format, Format::Csv | Format::Bibtex);
        if is_suspect && let Some(error) = slips::stray_line(source, range) {
            return Err(error);
        }
        let mut root = parsed?;
        settle::settle(&mut root, "", source, format)?;
        Ok(Self {
            source: source.clone(),
            root,
            warnings,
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
