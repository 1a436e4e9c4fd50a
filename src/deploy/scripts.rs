//! Reads the commands and the published folder out of a deploy file.

use std::path::Path;

use crate::base::source::Span;
use crate::formats::{Document, Kind, Node};
use crate::generators::values;

/// `None` for a file that is missing or doesn't parse.
pub fn document(site: &Path, name: &str) -> Option<Document> {
    values::document(site, name)?.ok()
}

/// One simple command of a shell.
pub struct Command {
    /// Without their quotes.
    pub words: Vec<String>,
    pub span: Span,
}

impl Command {
    /// The words after a program of this name, wherever that is installed.
    pub fn after(&self, program: &str) -> Option<&[String]> {
        let is_it = |word: &String| word.rsplit('/').next() == Some(program);
        Some(&self.words[self.words.iter().position(is_it)? + 1..])
    }

    pub fn has_any(&self, words: &[&str]) -> bool {
        self.words.iter().any(|word| words.contains(&word.as_str()))
    }
}

pub struct Script {
    pub document: Document,
    pub commands: Vec<Command>,
}

impl Script {
    /// Netlify's, GitLab's, GitHub's, and the `scripts` of package.json.
    pub fn all_in(site: &Path) -> Vec<Self> {
        let workflows = site.join(".github/workflows").read_dir();
        let workflows = workflows
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| format!(".github/workflows/{}", entry.file_name().display()));
        let others = ["netlify.toml", ".gitlab-ci.yml", "package.json"].map(String::from);
        let documents = workflows
            .chain(others)
            .filter_map(|name| document(site, &name));
        documents.map(Self::new).collect()
    }

    fn new(document: Document) -> Self {
        const RUNNING: [&str; 6] = [
            "run",
            "command",
            "script",
            "before_script",
            "after_script",
            "scripts",
        ];
        let mut commands = Vec::new();
        for node in RUNNING
            .iter()
            .flat_map(|key| values_of(&document.root, key))
        {
            let named = node.entries().iter().map(|(_, value)| value);
            for text in node.items().iter().chain(named).filter_map(Node::text) {
                commands.extend(commands_in(text, &document));
            }
        }
        Self { document, commands }
    }

    pub fn name(&self) -> &str {
        &self.document.source.name
    }

    /// The first value of a key, at any depth.
    pub fn setting(&self, key: &str) -> Option<(&str, Span)> {
        let node = *values_of(&self.document.root, key).first()?;
        Some((node.text().unwrap_or_default(), self.document.span(node)))
    }

    /// The folder that goes to Netlify or to GitHub Pages.
    pub fn published(&self) -> Option<(&str, Span)> {
        let root = &self.document.root;
        if let Some(node) = root.get("build").and_then(|build| build.get("publish")) {
            return Some((node.text()?, self.document.span(node)));
        }
        let mut steps = values_of(root, "steps").into_iter().flat_map(Node::items);
        let uploads = |step: &&Node| {
            let action = step.get("uses").and_then(Node::text);
            action.is_some_and(|action| action.contains("upload-pages-artifact"))
        };
        let step = steps.find(uploads)?;
        match step.get("with").and_then(|inputs| inputs.get("path")) {
            Some(node) => Some((node.text()?, self.document.span(node))),
            None => Some(("_site", self.document.span(step.get("uses")?))),
        }
    }
}

/// At any depth.
pub fn values_of<'a>(node: &'a Node, key: &str) -> Vec<&'a Node> {
    let inner: Vec<&Node> = match &node.kind {
        Kind::List(items) => items.iter().collect(),
        _ => node.entries().iter().map(|(_, value)| value).collect(),
    };
    let deeper = inner.into_iter().flat_map(|inner| values_of(inner, key));
    node.get(key).into_iter().chain(deeper).collect()
}

fn commands_in(text: &str, document: &Document) -> Vec<Command> {
    let joined = text.replace("\\\n", " ");
    let lines = joined
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'));
    let commands = lines.flat_map(|line| line.split(['&', ';', '|']));
    let command = |text: &str| {
        let start: Vec<&str> = text.split_whitespace().take(2).collect();
        let span = Some(document.source.find(text.trim())).filter(|span| !span.range.is_empty());
        Some(Command {
            words: shlex::split(text).filter(|words| !words.is_empty())?,
            span: span.unwrap_or_else(|| document.source.find(&start.join(" "))),
        })
    };
    commands.filter_map(command).collect()
}
