//! Finds what a selection's `from` names.

use std::sync::Arc;

use serde_json::Value;

use super::declaration::Declaration;
use super::selection::Selection;
use crate::base::diagnostic::{Diagnostic, Result, suggest};
use crate::base::memo::{Fingerprint, fingerprint};
use crate::base::source::Source;
use crate::base::urls;
use crate::formats::data::Data;
use crate::formats::{Document, Kind, Node};

pub const DEFAULT_PAGE_FIELDS: [&str; 7] =
    ["id", "title", "url", "date", "tags", "summary", "lang"];
/// Fields that every page has but that aren't published unless named.
pub const OTHER_PAGE_FIELDS: [&str; 2] = ["section", "text"];

/// A site's pages as a source of records. Each has a number.
pub trait Pages: Sync {
    /// The listed pages in and below a section, newest first, or a hint if there is no such
    /// section.
    fn in_section(&self, section: &str) -> std::result::Result<Vec<usize>, String>;

    /// One of the fields that every page has, unless it is empty.
    fn own_field(&self, page: usize, name: &str) -> Option<Value>;

    fn front_matter(&self, page: usize) -> &Document;

    fn fingerprint(&self, page: usize) -> Fingerprint;
}

pub enum Input<'a> {
    /// A data file, a part of one, or a literal `value`.
    Data {
        node: &'a Node,
        source: &'a Arc<Source>,
        /// Set where `from` names a folder, of which this is one file.
        file_name: Option<&'a str>,
    },
    Pages(Vec<usize>),
}

impl Input<'_> {
    pub fn fingerprint(&self, pages: &dyn Pages) -> Fingerprint {
        match self {
            Self::Data { source, .. } => source.fingerprint,
            Self::Pages(numbers) => {
                let each: Vec<_> = numbers
                    .iter()
                    .map(|page| pages.fingerprint(*page))
                    .collect();
                fingerprint(&each)
            }
        }
    }
}

/// The inputs, or an error for each that can't be had.
pub fn find<'a>(
    selection: &Selection<'a>,
    data: &'a Data,
    pages: &dyn Pages,
) -> std::result::Result<Vec<Input<'a>>, Vec<Diagnostic>> {
    let declaration = selection.declaration;
    let mut inputs = Vec::new();
    let mut errors = Vec::new();
    if let Some(node) = declaration.node.get("value") {
        inputs.push(Input::Data {
            node,
            source: &declaration.source,
            file_name: None,
        });
    }
    for from in selection.from {
        match resolve(declaration, from, data, pages) {
            Ok(found) => inputs.extend(found),
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() {
        Ok(inputs)
    } else {
        Err(errors)
    }
}

fn resolve<'a>(
    declaration: &Declaration,
    from: &str,
    data: &'a Data,
    pages: &dyn Pages,
) -> Result<Vec<Input<'a>>> {
    let (path, pointer) = from.split_once('#').unwrap_or((from, ""));
    let path = path.trim_end_matches('/');
    let missing = |hint: String| {
        declaration
            .error(
                &["from", from],
                format_args!("reads `{from}`, which doesn't exist"),
            )
            .hint(hint)
    };
    if urls::is_within(path, "pages") && pointer.is_empty() {
        let section = path.strip_prefix("pages/").unwrap_or_default();
        return Ok(vec![Input::Pages(
            pages.in_section(section).map_err(missing)?,
        )]);
    }
    if urls::is_within(path, "content") {
        let meant = path.replacen("content", "pages", 1);
        return Err(missing(format!("did you mean `{meant}`?")));
    }

    let unknown = || {
        let known: Vec<String> = data.paths().map(|path| format!("data/{path}")).collect();
        missing(suggest(
            path,
            known.iter().map(String::as_str).chain(["pages"]),
        ))
    };
    let input = |document: &'a Document, file_name| {
        let source = &document.source;
        let node = follow_pointer(&document.root, pointer)
            .map_err(|hint| missing(format!("in {}, {hint}", source.name)))?;
        Ok(Input::Data {
            node,
            source,
            file_name,
        })
    };
    let name = path.strip_prefix("data/").ok_or_else(unknown)?;
    if let Some(document) = data.file(name) {
        return Ok(vec![input(document?, None)?]);
    }
    let files = data.folder(name);
    if files.is_empty() {
        return Err(unknown());
    }
    files
        .into_iter()
        .map(|(name, document)| input(document?, Some(name)))
        .collect()
}

/// Follows a JSON pointer, or says where it went astray.
fn follow_pointer<'a>(root: &'a Node, pointer: &str) -> std::result::Result<&'a Node, String> {
    let mut node = root;
    for step in pointer.split('/').skip_while(|step| step.is_empty()) {
        let step = step.replace("~1", "/").replace("~0", "~");
        let found = match &node.kind {
            Kind::List(items) => step
                .parse::<usize>()
                .ok()
                .and_then(|index| items.get(index)),
            _ => node.get(&step),
        };
        let Some(inner) = found else {
            let keys = node.entries().iter().filter_map(|(key, _)| key.text());
            return Err(format!("nothing is at `{step}`; {}", suggest(&step, keys)));
        };
        node = inner;
    }
    Ok(node)
}
