//! Finds what a definition's `from` names.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::definition::Definition;
use super::page::{Page, Standing};
use crate::diagnostic::{Diagnostic, Result, suggest};
use crate::memo::{Fingerprint, fingerprint};
use crate::source::data::Data;
use crate::source::{Document, Kind, Node, Source};
use crate::urls;

pub enum Input<'a> {
    /// A data file, a part of one, or a literal `value`.
    Node(&'a Node, &'a Arc<Source>),
    /// One file of a folder, with its name.
    File(&'a Node, &'a Arc<Source>, &'a str),
    Pages(Vec<&'a Arc<Page>>),
}

impl Input<'_> {
    pub fn fingerprint(&self) -> Fingerprint {
        match self {
            Self::Node(_, source) | Self::File(_, source, _) => source.fingerprint,
            Self::Pages(pages) => fingerprint(pages),
        }
    }
}

pub struct Inputs<'a> {
    pub data: &'a Data<'a>,
    /// Newest first.
    pub pages: &'a [Arc<Page>],
}

impl<'a> Inputs<'a> {
    pub fn of(&self, definition: &'a Definition) -> std::result::Result<Vec<Input<'a>>, Vec<Diagnostic>> {
        let mut inputs: Vec<_> =
            definition.node.get("value").map(|node| Input::Node(node, &definition.source)).into_iter().collect();
        let mut errors = Vec::new();
        for from in &definition.from {
            match self.resolve(definition, from) {
                Ok(found) => inputs.extend(found),
                Err(error) => errors.push(error),
            }
        }
        if errors.is_empty() { Ok(inputs) } else { Err(errors) }
    }

    fn resolve(&self, definition: &Definition, from: &str) -> Result<Vec<Input<'a>>> {
        let (path, pointer) = from.split_once('#').unwrap_or((from, ""));
        let path = path.trim_end_matches('/');
        let missing = |hint: String| {
            definition.error(&["from", from], format_args!("reads `{from}`, which doesn't exist")).hint(hint)
        };
        if urls::is_within(path, "pages") && pointer.is_empty() {
            let section = path.strip_prefix("pages/").unwrap_or_default();
            return Ok(vec![Input::Pages(self.section(section).map_err(missing)?)]);
        }
        let known =
            || self.data.paths().map(|path| format!("data/{path}")).chain(["pages".to_owned()]).collect::<Vec<_>>();
        let unknown = || missing(suggest(path, known().iter().map(String::as_str)));
        if urls::is_within(path, "content") {
            return Err(missing(format!("did you mean `{}`?", path.replacen("content", "pages", 1))));
        }
        let name = path.strip_prefix("data/").ok_or_else(unknown)?;
        let part = |document: &'a Document| {
            point(&document.root, pointer).map_err(|hint| missing(format!("in {}, {hint}", document.source.name)))
        };
        if let Some(document) = self.data.file(name) {
            let document = document?;
            return Ok(vec![Input::Node(part(document)?, &document.source)]);
        }
        let files = self.data.folder(name);
        if files.is_empty() {
            return Err(unknown());
        }
        files
            .into_iter()
            .map(|(name, document)| {
                document.and_then(|document| Ok(Input::File(part(document)?, &document.source, name)))
            })
            .collect()
    }

    /// The listed pages of a section, or a hint if there is no such section.
    pub fn section(&self, section: &str) -> std::result::Result<Vec<&'a Arc<Page>>, String> {
        let mut pages = self.pages.iter().filter(|page| urls::is_in_section(&page.section, section)).peekable();
        if pages.peek().is_none() && !section.is_empty() {
            let known: BTreeSet<String> = self
                .pages
                .iter()
                .map(|page| format!("pages/{}", page.section).trim_end_matches('/').to_owned())
                .collect();
            return Err(format!(
                "no published page is in that section; {}",
                suggest(&format!("pages/{section}"), known.iter().map(String::as_str))
            ));
        }
        Ok(pages.filter(|page| page.standing == Standing::Listed).collect())
    }
}

/// Follows a JSON pointer, or says where it went astray.
fn point<'a>(root: &'a Node, pointer: &str) -> std::result::Result<&'a Node, String> {
    pointer.split('/').skip_while(|step| step.is_empty()).try_fold(root, |node, step| {
        let step = step.replace("~1", "/").replace("~0", "~");
        let found = match &node.kind {
            Kind::List(items) => step.parse::<usize>().ok().and_then(|index| items.get(index)),
            _ => node.get(&step),
        };
        found.ok_or_else(|| {
            format!(
                "nothing is at `{step}`; {}",
                suggest(&step, node.entries().iter().filter_map(|(key, _)| key.text()))
            )
        })
    })
}
