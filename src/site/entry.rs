//! One Markdown file with the front matter that toolpress understands. Other keys are the author's
//! own.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use jiff::Zoned;
use jiff::tz::TimeZone;
use rustc_hash::FxHashSet;

use super::translations;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::exposure::Mark;
use crate::base::languages::language_tag;
use crate::base::memo::Fingerprint;
use crate::base::read::read_source;
use crate::base::source::{Source, Span};
use crate::base::urls::{self, last_segment};
use crate::base::walk::File;
use crate::config::{Config, TAGS};
use crate::formats::front_matter::MARKDOWN_EXTENSIONS;
use crate::formats::{Document, Kind, Node, date, front_matter};
use crate::markdown::summary;

/// Where front matter declares tools, and the name of the data file that does.
pub const TOOLS_KEY: &str = "agent_tools";
/// Where the front matter that is made of a record has its `fields`, so that none of them is taken
/// for a key like `url` or `draft`.
pub const RECORD_KEY: &str = "record";
/// Other generators' names for `date`.
pub const DATE_KEYS: [&str; 2] = ["pubDate", "publishDate"];
pub const UPDATED_KEYS: [&str; 4] = ["updated", "lastmod", "last_modified_at", "updatedDate"];
pub const SUMMARY_KEYS: [&str; 3] = ["summary", "description", "excerpt"];
pub const PATH_KEYS: [&str; 3] = ["url", "permalink", "path"];
pub const ALIAS_KEYS: [&str; 2] = ["aliases", "redirect_from"];

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Page,
    /// An `index.md`, which takes its folder's name and the files beside it.
    Bundle,
    /// An `_index.md`, or the home page.
    Section,
}

/// Whose page it is. Another generator has its own ideas of a date or a title, which are no errors
/// here.
#[derive(Clone, Copy, PartialEq)]
pub enum Generator {
    Own,
    Foreign,
}

pub struct Entry {
    /// Below the content folder.
    pub relative: String,
    /// The same without the folder or suffix that names its language.
    pub neutral: String,
    /// The index of its language among the site's.
    pub language: usize,
    pub role: Role,
    pub front: Document,
    /// Where the Markdown starts.
    pub body: usize,
    /// Its file's name, or its folder's, without a date.
    pub name: String,
    pub title: Option<String>,
    pub date: Option<Zoned>,
    pub updated: Option<Zoned>,
    pub tags: Vec<String>,
    pub is_templated: bool,
    /// The identity of the record that `pages_from` made it of, if it did.
    pub record: Option<Fingerprint>,
    /// What `guesses::outside_keys` has found, which a rebuild needn't look for again.
    pub guessed_marks: OnceLock<Vec<Mark>>,
}

pub fn is_markdown(file: &File) -> bool {
    let (_, extension) = file.split_extension();
    MARKDOWN_EXTENSIONS.contains(&extension.to_ascii_lowercase().as_str())
}

/// Whether other generators would make a page of a file that isn't Markdown.
pub fn has_other_page_format(file: &File) -> bool {
    const FORMATS: [&str; 9] = [
        "html", "htm", "mdx", "njk", "liquid", "adoc", "textile", "org", "rst",
    ];
    let (_, extension) = file.split_extension();
    FORMATS.contains(&extension.to_ascii_lowercase().as_str())
}

/// What a source's path says to a generator that takes `post.fr.md` for a translation.
pub struct SourceName<'a> {
    /// Without its extension and its language. That of an index is its folder.
    pub path: &'a str,
    pub role: Role,
    pub language: Option<&'a str>,
}

impl<'a> SourceName<'a> {
    pub fn of(relative: &'a str) -> Self {
        let (stem, _) = urls::split_extension(relative);
        let (path, language) = match urls::split_extension(stem) {
            (path, suffix) if Self::is_language(suffix) => (path, Some(suffix)),
            _ => (stem, None),
        };
        let (role, _) = role_and_name(path);
        Self {
            path: if role == Role::Page {
                path
            } else {
                urls::parent(path)
            },
            role,
            language,
        }
    }

    /// Like `en`, `fil` or `pt-BR`.
    pub fn is_language(text: &str) -> bool {
        let language = text.split(['-', '_']).next().unwrap_or_default();
        (2..=3).contains(&language.len()) && language.bytes().all(|byte| byte.is_ascii_alphabetic())
    }
}

impl Entry {
    pub fn read(file: &File, config: &Config) -> Result<Self> {
        let source = read_source(&file.path, &file.name)?;
        Self::in_site(&file.relative, &source, config).map_err(with_hint_for_placeholder)
    }

    /// With the language that its path names, or else its `lang`.
    pub fn in_site(relative: &str, source: &Arc<Source>, config: &Config) -> Result<Self> {
        let (named, neutral) = translations::split(relative, config);
        let entry = Self::parse(&neutral, source, config.zone(), Generator::Own)?;
        let stated = || translations::index_of(entry.text(&["lang"])?, config);
        Ok(Self {
            relative: relative.to_owned(),
            language: named.or_else(stated).unwrap_or(0),
            ..entry
        })
    }

    pub fn parse(
        relative: &str,
        source: &Arc<Source>,
        zone: &TimeZone,
        generator: Generator,
    ) -> Result<Self> {
        let (mut front, body) = front_matter::parse(source)?;
        respell_keys(&mut front.root);
        lift_keys(&mut front.root);
        let (role, name) = role_and_name(urls::split_extension(relative).0);
        let dated_name = if role == Role::Section {
            None
        } else {
            date::split_name(name)
        };
        let name_date = || dated_name.and_then(|(day, _)| day.to_zoned(zone.clone()).ok());
        let keys = FrontMatter {
            document: &front,
            generator,
        };
        let title = keys.text("title")?.map(str::trim);
        Ok(Self {
            relative: relative.to_owned(),
            neutral: relative.to_owned(),
            language: 0,
            title: title.filter(|title| !title.is_empty()).map(String::from),
            date: keys
                .date(zone)?
                .or_else(|| keys.first_date(&DATE_KEYS, zone))
                .or_else(name_date)
                .or_else(|| keys.date_in_path(zone)),
            updated: keys.first_date(&UPDATED_KEYS, zone),
            name: dated_name.map_or(name, |(_, rest)| rest).to_owned(),
            tags: terms(&front.root, TAGS),
            is_templated: keys.flag("templated")? == Some(true),
            record: None,
            guessed_marks: OnceLock::new(),
            front,
            role,
            body,
        })
    }

    /// For a page that has no source. `name` is the file that diagnostics show.
    pub fn blank(name: &str) -> Self {
        Self {
            relative: String::new(),
            neutral: String::new(),
            language: 0,
            role: Role::Page,
            front: Document::empty(Source::new(name, "")),
            body: 0,
            name: String::new(),
            title: None,
            date: None,
            updated: None,
            tags: Vec::new(),
            is_templated: false,
            record: None,
            guessed_marks: OnceLock::new(),
        }
    }

    /// Its front matter, or the fields of its record.
    pub fn params(&self) -> &Node {
        let root = &self.front.root;
        self.record.and(root.get(RECORD_KEY)).unwrap_or(root)
    }

    /// Its key `records`, unless that holds the author's own data. `{from: 1990, to: 2000}` does.
    pub fn records(&self) -> Option<&Node> {
        let is_source = |from: &Node| {
            let text = from.text().unwrap_or_default();
            ["data", "pages", "content"]
                .iter()
                .any(|folder| urls::is_within(text, folder))
        };
        let is_ours = |block: &Node| {
            let from = block.get("from");
            let is_plainly_ours = block.entries().len() == 1 || block.get("as").is_some();
            block.get("tool").is_some()
                || from.is_some_and(|from| is_plainly_ours || from.items().iter().any(is_source))
        };
        self.front
            .root
            .get("records")
            .filter(|records| records.items().iter().any(is_ours))
    }

    /// The folder of its file.
    pub fn folder(&self) -> &str {
        urls::parent(&self.relative)
    }

    /// Its folder in any language.
    pub fn neutral_folder(&self) -> &str {
        urls::parent(&self.neutral)
    }

    /// The folder that lists it. A bundle's is the one above its own.
    pub fn section(&self) -> &str {
        if self.role == Role::Bundle {
            urls::parent(self.neutral_folder())
        } else {
            self.neutral_folder()
        }
    }

    /// What it shares with its translations.
    pub fn translation_key(&self) -> &str {
        self.own_translation_key().unwrap_or(self.stem())
    }

    pub fn own_translation_key(&self) -> Option<&str> {
        self.text(&["translationKey", "translation_key"])
    }

    /// Its path in any language, without the extension. That of an index is its folder.
    pub fn stem(&self) -> &str {
        match self.role {
            Role::Page => urls::split_extension(&self.neutral).0,
            Role::Bundle | Role::Section => self.neutral_folder(),
        }
    }

    pub fn terms(&self, taxonomy: &str) -> Cow<'_, [String]> {
        if taxonomy == TAGS {
            Cow::Borrowed(&self.tags)
        } else {
            terms(&self.front.root, taxonomy).into()
        }
    }

    pub fn markdown(&self) -> &str {
        &self.front.source.text[self.body..]
    }

    /// The first of these keys that has text.
    pub fn text(&self, keys: &[&str]) -> Option<&str> {
        keys.iter()
            .filter_map(|key| self.front.root.get(key)?.text())
            .map(str::trim)
            .find(|text| !text.is_empty())
    }

    /// Its `title`, or else its heading, its name or the site's title.
    pub fn title_or(&self, heading: impl FnOnce() -> Option<String>, config: &Config) -> String {
        let name = if self.name.is_empty() {
            &config.site_languages[self.language].title
        } else {
            &self.name
        };
        self.title
            .clone()
            .or_else(heading)
            .unwrap_or_else(|| name.clone())
    }

    pub fn lang(&self) -> Option<String> {
        self.text(&["lang"]).map(language_tag)
    }

    /// The first of these keys without its Markdown. A record's fields have none.
    pub fn plain_text(&self, keys: &[&str]) -> Option<String> {
        let written = self.text(keys)?;
        Some(if self.record.is_some() {
            written.to_owned()
        } else {
            summary::stated(written)
        })
    }

    /// The next `written` from an offset in its Markdown on.
    pub fn span_in_markdown(&self, offset: usize, written: &str) -> Span {
        let source = &self.front.source;
        let from = source.text.floor_char_boundary(self.body + offset);
        let range = match source.text[from..].find(written) {
            Some(distance) => from + distance..from + distance + written.len(),
            None => from..from,
        };
        Span::new(source, range)
    }
}

/// A notes app fills in `{{date}}` when it makes a note from such a file.
fn with_hint_for_placeholder(error: Diagnostic) -> Diagnostic {
    let line = error
        .span
        .as_ref()
        .and_then(|span| span.source.text.lines().nth(span.line() - 1));
    if !line.is_some_and(|line| line.contains("{{") || line.contains("<%")) {
        return error;
    }
    error.hint("this line has a placeholder: if the file is a template for new notes, as in Obsidian, move it out of content/, or start its folder's name with a dot")
}

/// `path` has no extension. The name may still start with a date.
fn role_and_name(path: &str) -> (Role, &str) {
    let folder_name = last_segment(urls::parent(path));
    match last_segment(path) {
        "_index" => (Role::Section, folder_name),
        "index" if path == "index" => (Role::Section, ""),
        "index" => (Role::Bundle, folder_name),
        name => (Role::Page, name),
    }
}

/// Hugo reads `Title` and `Draft` as `title` and `draft`, so real posts have them.
fn respell_keys(front: &mut Node) {
    const KNOWN: [&str; 12] = [
        "title",
        "date",
        "draft",
        "published",
        "agents",
        "robots",
        "tags",
        "slug",
        "url",
        "aliases",
        "description",
        "summary",
    ];
    let Kind::Map(entries) = &mut front.kind else {
        return;
    };
    for known in KNOWN {
        if entries.iter().any(|(key, _)| key.text() == Some(known)) {
            continue;
        }
        let is_variant = |key: &Node| {
            key.text()
                .is_some_and(|key| key.trim().eq_ignore_ascii_case(known))
        };
        if let Some((key, _)) = entries.iter_mut().find(|(key, _)| is_variant(key)) {
            key.kind = Kind::Text(known.into());
        }
    }
}

/// Zola keeps an author's own keys under `extra`, and Hugo under `params`, so ours are written
/// there too.
fn lift_keys(front: &mut Node) {
    let nested = |key: &str| {
        ["extra", "params"]
            .into_iter()
            .find_map(|table| front.get(table)?.entry(key))
            .cloned()
    };
    let missing = [TOOLS_KEY, "agents", "robots"]
        .into_iter()
        .filter(|key| front.entry(key).is_none());
    let lifted: Vec<_> = missing.filter_map(nested).collect();
    if let Kind::Map(entries) = &mut front.kind {
        entries.extend(lifted);
    }
}

/// The value of a key like `tags`, or of Zola's `taxonomies.tags`.
pub fn terms_node<'a>(front: &'a Node, taxonomy: &str) -> Option<&'a Node> {
    let mut entries = front.entries().iter();
    let own = entries.find(|(key, value)| {
        !value.is_null()
            && key
                .text()
                .is_some_and(|key| key.eq_ignore_ascii_case(taxonomy))
    });
    own.map(|(_, value)| value)
        .or_else(|| front.get("taxonomies")?.get(taxonomy))
}

/// One text may hold several, between commas.
fn terms(front: &Node, taxonomy: &str) -> Vec<String> {
    let Some(node) = terms_node(front, taxonomy) else {
        return Vec::new();
    };
    let names: Vec<&str> = match node.text() {
        Some(text) => text.split(',').collect(),
        None => node.items().iter().filter_map(Node::text).collect(),
    };
    let mut seen = FxHashSet::default();
    names
        .into_iter()
        .map(str::trim)
        .filter(|name| !name.is_empty() && seen.insert(name.to_lowercase()))
        .map(String::from)
        .collect()
}

pub fn is_noindex(robots: &str) -> bool {
    robots
        .split([',', ' ', ';'])
        .any(|word| word.eq_ignore_ascii_case("noindex") || word.eq_ignore_ascii_case("none"))
}

struct FrontMatter<'a> {
    document: &'a Document,
    generator: Generator,
}

impl<'a> FrontMatter<'a> {
    /// A key's value as `read` understands it. One that it doesn't is an error.
    fn typed<T>(
        &self,
        key: &str,
        hint: &str,
        read: impl Fn(&'a Node) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(node) = self.document.root.get(key) else {
            return Ok(None);
        };
        if node.text().is_some_and(|text| text.trim().is_empty()) {
            return Ok(None);
        }
        let value = read(node);
        if value.is_none() && self.generator == Generator::Own {
            let error = Diagnostic::error(format!("`{key}` can't be {}", node.shown()));
            return Err(error.at(self.document.span(node)).hint(hint));
        }
        Ok(value)
    }

    fn text(&self, key: &str) -> Result<Option<&'a str>> {
        self.typed(key, "put the text in quotes", Node::text)
    }

    fn flag(&self, key: &str) -> Result<Option<bool>> {
        self.typed(key, "write `true` or `false`", Node::truth)
    }

    fn date(&self, zone: &TimeZone) -> Result<Option<Zoned>> {
        self.typed("date", date::HINT, |node| date::parse(node.text()?, zone))
    }

    /// From the first of these keys that has a date. Other values are no errors.
    fn first_date(&self, keys: &[&str], zone: &TimeZone) -> Option<Zoned> {
        keys.iter()
            .find_map(|key| date::parse(self.document.root.get(key)?.text()?, zone))
    }

    /// From an address like `2014/11/20/hello`.
    fn date_in_path(&self, zone: &TimeZone) -> Option<Zoned> {
        let path = PATH_KEYS
            .iter()
            .find_map(|key| self.document.root.get(key)?.text())?;
        let segments: Vec<&str> = path.split('/').collect();
        let mut days = segments.windows(3).filter(|_| !path.contains("://"));
        days.find_map(|day| date::iso_day(&day.join("-")))?
            .to_zoned(zone.clone())
            .ok()
    }
}
