//! What pages inherit: from a `cascade`, or from the like of it in another generator's config.

use globset::{GlobBuilder, GlobMatcher};

use super::keys::value_of;
use super::statements::{Statement, StatementReader};
use crate::formats::Node;
use crate::site::entry::{Role, SourceName};

/// Statements for the sources in and below a folder.
pub struct Inherited {
    /// Below the content folder. It may also name one file.
    pub folder: String,
    /// Takes a source's path below the content folder.
    pub applies_to: Box<dyn Fn(&str) -> bool + Send + Sync>,
    /// Without one, it is for every language.
    pub language: Option<GlobMatcher>,
    pub statements: Vec<Statement>,
}

impl Inherited {
    pub fn by_all(folder: &str, statements: Vec<Statement>) -> Self {
        Self {
            folder: folder.to_owned(),
            applies_to: Box::new(|_| true),
            language: None,
            statements,
        }
    }

    /// A source whose language isn't known may be in any.
    pub fn reaches(&self, relative: &str, language: Option<&str>) -> bool {
        let fits = |pattern: &GlobMatcher| {
            let own = language.or(SourceName::of(relative).language);
            own.is_none_or(|code| pattern.is_match(code))
        };
        (self.applies_to)(relative) && self.language.as_ref().is_none_or(fits)
    }
}

/// Reads one mapping of values, or a list of them, each with an optional `target`.
pub fn read(cascade: &Node, folder: &str, reader: &StatementReader) -> Vec<Inherited> {
    let mut found = Vec::new();
    for values in cascade.items() {
        let mut statements = reader.read(values);
        let target = PageMatcher::read(value_of(values, "target").unwrap_or(&Node::default()));
        // A target that is only partly understood may hide too much, but mustn't show too much.
        if !target.is_exact {
            statements.retain(|statement| statement.mark.is_some());
        }
        found.push(Inherited {
            folder: folder.to_owned(),
            language: target.language.clone(),
            applies_to: Box::new(move |relative| target.matches(relative)),
            statements,
        });
    }
    found
}

/// Hugo's page matcher.
struct PageMatcher {
    path: Option<GlobMatcher>,
    kind: Option<GlobMatcher>,
    language: Option<GlobMatcher>,
    environment: Option<GlobMatcher>,
    is_exact: bool,
}

impl PageMatcher {
    fn read(target: &Node) -> Self {
        let pattern = |name: &str| glob(value_of(target, name)?.text()?);
        let sites_language = || {
            let matrix = target.get("sites")?.get("matrix")?;
            glob(matrix.get("languages")?.text()?)
        };
        let path = pattern("path");
        let kind = pattern("kind");
        let environment = pattern("environment");
        let language = pattern("lang").or_else(sites_language);
        let understood = [&path, &kind, &environment, &language]
            .into_iter()
            .flatten()
            .count();
        Self {
            is_exact: understood == target.entries().len() && target.get("sites").is_none(),
            language,
            path,
            kind,
            environment,
        }
    }

    fn matches(&self, relative: &str) -> bool {
        let fits = |pattern: &Option<GlobMatcher>, text: &str| {
            pattern.as_ref().is_none_or(|glob| glob.is_match(text))
        };
        let name = SourceName::of(relative);
        let kind = match name.role {
            Role::Section if name.path.is_empty() => "home",
            Role::Section => "section",
            Role::Page | Role::Bundle => "page",
        };
        let path = name.path.replace(' ', "-");
        // A site may keep each language in a folder of its own, which is no part of the path.
        let below_language = path
            .split_once('/')
            .filter(|(first, _)| SourceName::is_language(first))
            .map_or(path.as_str(), |(_, rest)| rest);
        let has_path = [&path, below_language]
            .iter()
            .any(|path| fits(&self.path, &format!("/{path}")));
        has_path && fits(&self.kind, kind) && fits(&self.environment, "production")
    }
}

/// `*` stays within a folder, and `**` doesn't. `None` if it is no valid pattern.
pub fn glob(pattern: &str) -> Option<GlobMatcher> {
    // Hugo lets `**` stand anywhere, where globset wants it to be a whole segment.
    let stays_in_folder = !pattern.contains("**");
    let glob = GlobBuilder::new(&pattern.trim().replace("**", "*"))
        .literal_separator(stays_in_folder)
        .case_insensitive(true)
        .empty_alternates(true)
        .build();
    Some(glob.ok()?.compile_matcher())
}
