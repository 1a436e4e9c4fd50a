//! Where an author wrote something, so that a diagnostic can name it and point into it.

use std::fmt::Display;
use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;
use crate::base::lint::Lint;
use crate::base::source::{Source, Span};
use crate::formats::{Document, Node};

pub struct Declaration {
    /// How a message starts, like "tool `list_products`".
    pub subject: String,
    /// The tool that it declares, if it declares one.
    pub tool: Option<String>,
    /// For a join: what stands before its fields in the `types` of its selection.
    pub field_prefix: String,
    pub node: Node,
    pub source: Arc<Source>,
}

/// An element of a list that is this text, or the value in one like `{name: text}`.
fn naming<'a>(item: &'a Node, text: &str) -> Option<&'a Node> {
    let values = item.entries().iter().map(|(_, value)| value);
    values.chain([item]).find(|node| node.text() == Some(text))
}

impl Declaration {
    /// One of the named declarations under a key of the config.
    pub fn in_config(config: &Document, key: &str, name: &str) -> Self {
        let node = config.root.get(key).and_then(|all| all.get(name));
        Self {
            subject: format!("`{key}.{name}`"),
            tool: None,
            field_prefix: String::new(),
            node: node.or(config.root.get(key)).cloned().unwrap_or_default(),
            source: config.source.clone(),
        }
    }

    /// One of its joins.
    pub fn join(&self, name: &str) -> Self {
        let node = self.node.get("join").and_then(|joins| joins.get(name));
        Self {
            subject: format!("the join `{name}` of {}", self.subject),
            tool: self.tool.clone(),
            field_prefix: format!("{name}."),
            node: node.cloned().unwrap_or_default(),
            source: self.source.clone(),
        }
    }

    /// The span of a value, by keys and list elements, or of the nearest thing above it.
    pub fn span(&self, path: &[&str]) -> Span {
        let mut node = &self.node;
        for step in path {
            if let Some((key, value)) = node.entry(step) {
                node = if value.is_null() { key } else { value };
            } else if let Some(item) = node.items().iter().find_map(|item| naming(item, step)) {
                node = item;
            }
        }
        node.span(&self.source)
    }

    pub fn error(&self, path: &[&str], problem: impl Display) -> Diagnostic {
        self.locate(
            Diagnostic::error(format!("{} {problem}", self.subject)),
            path,
        )
    }

    pub fn warning(&self, lint: Lint, path: &[&str], problem: impl Display) -> Diagnostic {
        self.locate(
            Diagnostic::warning(lint, format!("{} {problem}", self.subject)),
            path,
        )
    }

    fn locate(&self, diagnostic: Diagnostic, path: &[&str]) -> Diagnostic {
        let diagnostic = diagnostic.at(self.span(path));
        match &self.tool {
            Some(tool) => diagnostic.about(tool),
            None => diagnostic,
        }
    }
}
