//! The front matter that the host's own config gives to pages: Hugo's `cascade`, Jekyll's
//! `defaults` and Eleventy's directory data.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::sources::{content_folders, ignored};
use crate::base::diagnostic::Problems;
use crate::base::read::read_source;
use crate::base::urls::{self, folders_of};
use crate::config::Config;
use crate::formats::{Document, Format, Node};
use crate::generators::{JEKYLL_CONFIGS, JekyllScope, is_jekyll_type};
use crate::privacy::flags;
use crate::site::entry::{Entry, SourceName};
use crate::site::hiding::cascade::{self, Inherited};
use crate::site::hiding::keys::value_of;
use crate::site::hiding::statements::StatementReader;

pub fn read(config: &Config, entries: &[Arc<Entry>], problems: &Problems) -> Vec<Inherited> {
    let host = HostConfig { config, problems };
    let mut found = host.hugo();
    found.extend(host.jekyll(entries));
    if config.root().path.join("package.json").exists() {
        found.extend(host.eleventy(entries));
    }
    found
}

struct HostConfig<'a> {
    config: &'a Config,
    problems: &'a Problems,
}

impl HostConfig<'_> {
    /// What `read` finds in a file, if that exists and has the word `key` in it.
    fn in_file(
        &self,
        name: &str,
        key: &str,
        read: impl Fn(&Node, &StatementReader) -> Option<Vec<Inherited>>,
    ) -> Option<Vec<Inherited>> {
        let path = self.config.root().path.join(name);
        let format = Format::of_extension(urls::split_extension(name).1)?;
        if !path.is_file() {
            return None;
        }
        let unreadable = |error| ignored(name, error);
        let source = self
            .problems
            .keep(read_source(&path, name).map_err(unreadable))?;
        if !source.text.to_lowercase().contains(key) {
            return None;
        }
        // What it passes on to pages may hide them.
        let may_hide = || {
            flags::in_lines(&source.text.replace(['{', ','], "\n")).is_some()
                || source.text.contains("render")
        };
        let document = Document::whole(&source, format)
            .map_err(|error| if may_hide() { error } else { unreadable(error) });
        let reader = StatementReader {
            source: &source,
            config: self.config,
            problems: self.problems,
        };
        read(&self.problems.keep(document)?.root, &reader)
    }

    fn hugo(&self) -> Vec<Inherited> {
        let in_config = |root: &Node, reader: &StatementReader| {
            let default = value_of(root, "defaultcontentlanguage").and_then(Node::text);
            let languages = value_of(root, "languages");
            let mut found = languages.map_or_else(Vec::new, |all| {
                of_languages(all, Some(default.unwrap_or("en")), reader)
            });
            if let Some(cascade) = value_of(root, "cascade") {
                found.extend(cascade::read(cascade, "", reader));
            }
            Some(found)
        };
        let in_languages_file =
            |root: &Node, reader: &StatementReader| Some(of_languages(root, None, reader));
        let in_own_file = |root: &Node, reader: &StatementReader| {
            let cascade = value_of(root, "cascade").unwrap_or(root);
            Some(cascade::read(cascade, "", reader))
        };
        let mut found = Vec::new();
        for folder in ["config/production/", "config/_default/", ""] {
            for extension in ["toml", "yaml", "yml", "json"] {
                let name = |stem: &str| format!("{folder}{stem}.{extension}");
                found.push(self.in_file(&name("languages"), "cascade", in_languages_file));
                found.push(self.in_file(&name("hugo"), "cascade", in_config));
                found.push(self.in_file(&name("config"), "cascade", in_config));
                found.push(self.in_file(&name("cascade"), "", in_own_file));
            }
        }
        found.into_iter().flatten().flatten().collect()
    }

    fn jekyll(&self, entries: &[Arc<Entry>]) -> Vec<Inherited> {
        let read = |root: &Node, reader: &StatementReader| {
            // Of two for one path, the later wins.
            let rules = root.get("defaults")?.items().iter().rev();
            Some(
                rules
                    .filter_map(|rule| jekyll_rule(rule, entries, reader))
                    .collect(),
            )
        };
        JEKYLL_CONFIGS
            .into_iter()
            .filter_map(|name| self.in_file(name, "defaults", read))
            .flatten()
            .collect()
    }

    /// `posts/posts.json` is for a folder, and `about.json` for the page beside it.
    fn eleventy(&self, entries: &[Arc<Entry>]) -> Vec<Inherited> {
        let mut stems = BTreeSet::new();
        for entry in entries {
            let relative = entry.relative.as_str();
            stems.insert((relative, urls::split_extension(relative).0.to_owned()));
            for folder in folders_of(relative) {
                let name = urls::last_segment(folder);
                stems.insert((folder, format!("{folder}/{name}")));
            }
        }
        let mut found = Vec::new();
        for top in content_folders(self.config, self.problems) {
            for (reach, stem) in &stems {
                let read = |root: &Node, reader: &StatementReader| {
                    let statements = reader.read(root);
                    Some(vec![Inherited::by_all(reach, statements)])
                };
                for ending in ["11tydata.json", "json"] {
                    let name = format!("{top}/{stem}.{ending}");
                    found.push(self.in_file(name.trim_start_matches("./"), "", read));
                }
            }
        }
        found.into_iter().flatten().flatten().collect()
    }
}

/// The cascades of Hugo's `languages`. A source whose name has no language is in the `default` one,
/// unless it stands in another's folder. Without that, it may be in any.
fn of_languages(
    languages: &Node,
    default: Option<&str>,
    reader: &StatementReader,
) -> Vec<Inherited> {
    let mut found = Vec::new();
    for (code, keys) in languages.entries() {
        let (Some(code), Some(cascade)) = (code.text(), value_of(keys, "cascade")) else {
            continue;
        };
        let may_be_default = default.is_none_or(|own| own.eq_ignore_ascii_case(code));
        let content = value_of(keys, "contentdir").and_then(Node::text);
        let folder = urls::last_segment(content.unwrap_or(code).trim_end_matches('/'));
        for mut inherited in cascade::read(cascade, "", reader) {
            // As the language may be guessed wrong, it only hides.
            inherited
                .statements
                .retain(|statement| statement.mark.is_some());
            let (code, folder, is_target) =
                (code.to_owned(), folder.to_owned(), inherited.applies_to);
            inherited.applies_to = Box::new(move |relative| {
                let is_in_language = match SourceName::of(relative).language {
                    Some(own) => own.eq_ignore_ascii_case(&code),
                    None => may_be_default || urls::is_within(relative, &folder),
                };
                is_in_language && is_target(relative)
            });
            found.push(inherited);
        }
    }
    found
}

/// `None` for one that is about no page, such as one for images.
fn jekyll_rule(rule: &Node, entries: &[Arc<Entry>], reader: &StatementReader) -> Option<Inherited> {
    let stated = |key: &str| rule.get("scope")?.get(key)?.text();
    let scope = JekyllScope::new(stated("path").unwrap_or_default());
    let folder = scope.folder().to_owned();
    let kind = stated("type").map(String::from);
    let applies_to = move |relative: &str| {
        scope.covers(relative)
            && kind
                .as_ref()
                .is_none_or(|kind| is_jekyll_type(kind, collection_of(relative)))
    };
    if !entries.iter().any(|entry| applies_to(&entry.relative)) {
        return None;
    }
    Some(Inherited {
        folder,
        applies_to: Box::new(applies_to),
        language: None,
        statements: reader.read(rule.get("values")?),
    })
}

/// The collection that a source is in, which a folder like `_posts` names.
fn collection_of(relative: &str) -> &str {
    let mut folders = urls::parent(relative).split('/');
    folders
        .find_map(|name| name.strip_prefix('_'))
        .unwrap_or("pages")
}
