//! What is read of a site, in terms that no longer depend on its generator.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use jiff::Zoned;
use jiff::tz::TimeZone;
use rustc_hash::FxHashSet;
use serde_json::{Map, Value, json};

use super::text::{self, FormulaSyntax};
use super::values::Loose;
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::json::elements;
use crate::base::read::read_source;
use crate::base::source::Source;
use crate::base::urls::{self, BaseUrl};
use crate::base::walk::{File, Root};
use crate::formats::grid::FileKeys;
use crate::formats::{Document, Format, date, front_matter};
use crate::site::entry::{Role, SourceName, is_markdown};

/// Where files go that can't be read, so that the new site builds.
pub const UNREAD: &str = "unread";

pub const LOOKS: &str = "The site has toolpress's theme now. Write templates for what you miss of";

pub const UNKNOWN_TOKENS: &str =
    "Check the URLs of these, whose patterns have tokens that aren't known";

pub struct OldPage {
    /// Its file in the old site.
    pub name: String,
    /// Its file below the new `content/`.
    pub relative: String,
    pub source: Arc<Source>,
    pub front: Value,
    /// What follows the front matter.
    pub body: String,
    /// The site path that it had, unless it had none of its own.
    pub path: Option<String>,
    /// Where it leads, if it is only a redirect.
    pub redirect: Option<String>,
    /// Whether a build holds it back, once that is known.
    pub is_held_back: bool,
    /// For its new front matter. `null` only sets the old value aside.
    pub changes: Map<String, Value>,
}

impl OldPage {
    /// One that the old site didn't have.
    pub fn blank(relative: String) -> Self {
        Self {
            name: relative.clone(),
            source: Source::new(&relative, ""),
            relative,
            front: json!({}),
            body: String::new(),
            path: None,
            redirect: None,
            is_held_back: false,
            changes: Map::new(),
        }
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        let value = value.into();
        if self.front[key] != value {
            self.changes.insert(key.to_owned(), value);
        }
    }

    /// Keeps those that it has.
    pub fn add_aliases(&mut self, added: Vec<String>) {
        let own = self
            .changes
            .get("aliases")
            .unwrap_or(&self.front["aliases"]);
        let mut aliases = elements(own).to_vec();
        aliases.retain(|alias| !alias.is_null());
        aliases.extend(added.into_iter().map(Value::from));
        self.set("aliases", aliases);
    }

    pub fn hold_back(&mut self) {
        self.set("draft", true);
        self.path = None;
    }

    /// Its path as an entry of a menu has it.
    pub fn url(&self) -> Option<String> {
        Some(format!("/{}", urls::encode(self.path.as_ref()?)))
    }

    /// Whether it is a section's `_index.md`, in any language.
    pub fn is_section(&self) -> bool {
        urls::last_segment(&self.relative).starts_with("_index.")
    }

    pub fn date(&self, keys: &[&str], zone: &TimeZone) -> Option<Zoned> {
        keys.iter()
            .find_map(|key| date::parse(&self.front.text_at(key)?, zone))
    }

    /// Takes the name of its old layout. Themes have the two pages that toolpress has too.
    pub fn set_template(&mut self, layout: &str) {
        let template = match urls::split_extension(layout).0 {
            "search" => Some("search"),
            "archive" | "archives" => Some("archive"),
            _ => None,
        };
        self.set("template", template);
    }
}

/// Gives the old path of a term, without a language's prefix, from its taxonomy and its name.
pub type TermPath = Box<dyn Fn(&str, &str) -> Option<String>>;

pub struct OldSite {
    pub root: Root,
    /// For `toolpress.yaml`.
    pub settings: Value,
    pub pages: Vec<OldPage>,
    /// By their paths in the new site.
    pub files: IndexMap<String, PathBuf>,
    /// Some of those, each with the page that it is published with, by its path below `content/`.
    pub owners: Vec<(String, String)>,
    /// Some of `files`, which the old site may not have published. Each stays if a published page names it.
    pub doubtful_files: FxHashSet<String>,
    /// Static files with this text, by their site paths.
    pub documents: Vec<(String, String)>,
    pub term_path: TermPath,
    pub formulas: FormulaSyntax,
    /// The part of the config that has its author's own values.
    pub own_values: Value,
    /// The settings that bear on what is published and aren't followed, each with where it stands.
    pub unfollowed: IndexSet<String>,
    /// What needs a person, each with the files that it is about.
    pub chores: IndexMap<String, Vec<String>>,
    pub problems: Problems,
}

impl OldSite {
    pub fn new(folder: &Path) -> Self {
        Self {
            root: Root {
                path: folder.to_owned(),
                follow_outside: false,
            },
            settings: json!({}),
            pages: Vec::new(),
            files: IndexMap::new(),
            doubtful_files: FxHashSet::default(),
            documents: Vec::new(),
            term_path: Box::new(|_, _| None),
            owners: Vec::new(),
            formulas: FormulaSyntax::Escaped,
            own_values: Value::Null,
            unfollowed: IndexSet::new(),
            chores: IndexMap::new(),
            problems: Problems::default(),
        }
    }

    pub fn list(&self, folder: &str) -> Vec<File> {
        self.root.list(folder, &self.problems)
    }

    pub fn chore(&mut self, what: &str, name: &str) {
        self.chores
            .entry(what.to_owned())
            .or_default()
            .push(name.to_owned());
    }

    /// Notes a chore for each of these files or folders that the site has.
    pub fn chore_for_any(&mut self, what: &str, names: &[&str]) {
        for name in names {
            if self.root.path.join(name).exists() {
                self.chore(what, name);
            }
        }
    }

    pub fn set_base_url(&mut self, written: Option<String>) {
        let base = written.as_deref().and_then(BaseUrl::parse);
        if base.is_none() {
            self.chore(
                "Set `base_url`, since the old config has no full address",
                "toolpress.yaml",
            );
        }
        self.settings["base_url"] = base
            .as_ref()
            .map_or("https://example.org/", BaseUrl::as_str)
            .into();
    }

    /// Gives the zone, which is UTC unless the name is one.
    pub fn set_zone(&mut self, name: Option<String>) -> TimeZone {
        let zone = name.as_ref().and_then(|name| TimeZone::get(name).ok());
        self.settings["timezone"] = name.filter(|_| zone.is_some()).into();
        zone.unwrap_or(TimeZone::UTC)
    }

    pub fn add_feeds_for(&mut self, subject: &str) {
        let mut subjects = self.settings.texts_at("feeds.for");
        if !subjects.iter().any(|listed| listed == subject) {
            subjects.push(subject.to_owned());
        }
        self.settings["feeds"]["for"] = subjects.into();
    }

    pub fn copy(&mut self, file: &File, to: &str) {
        self.files.insert(to.to_owned(), file.path.clone());
    }

    /// Moves one of `files` to where no build publishes it.
    pub fn hold_back_file(&mut self, name: &str) {
        if let Some((top, rest)) = name.split_once('/')
            && let Some(from) = self.files.swap_remove(name)
        {
            self.files.insert(format!("{top}/_drafts/{rest}"), from);
            self.chore("These files are in a folder `_drafts` now, as the old site may not have published them", name);
        }
    }

    pub fn unfollowed(&mut self, key: &str, place: &str) {
        self.unfollowed.insert(format!("`{key}` in {place}"));
    }

    pub fn set_aside(&mut self, file: &File, error: &Diagnostic) {
        self.copy(file, &format!("{UNREAD}/{}", file.name));
        let place = error
            .span
            .as_ref()
            .map_or(file.name.clone(), ToString::to_string);
        self.chore(
            &format!("Mend these in {UNREAD}/, and move them in"),
            &format!("{place} ({})", error.message),
        );
    }

    pub fn copy_data(&mut self, files: &[File]) {
        for file in files {
            let Some(format) = Format::of_file(&file.relative) else {
                self.set_aside(file, &Diagnostic::error("no data format"));
                continue;
            };
            match Document::read(&file.path, &file.name, format, &FileKeys::default()) {
                Ok(_) => self.copy(file, &format!("data/{}", file.relative)),
                Err(error) => self.set_aside(file, &error),
            }
        }
    }

    /// An index that can't be read may be a draft, or make drafts of the pages below it.
    fn hold_back_below(&mut self, relative: &str) {
        if SourceName::of(relative).role != Role::Page && !urls::parent(relative).is_empty() {
            let mut page = OldPage::blank(format!("{}.md", urls::split_extension(relative).0));
            page.hold_back();
            page.set("cascade", json!({ "draft": true }));
            self.pages.push(page);
        }
    }

    /// A page that is to be `relative` below the new `content/`. One of HTML becomes Markdown, which
    /// may hold HTML.
    pub fn read_page(&mut self, file: &File, relative: &str) -> Option<OldPage> {
        let read =
            read_source(&file.path, &file.name).and_then(|source| front_matter::parse(&source));
        let Ok((document, body)) = read.inspect_err(|error| self.set_aside(file, error)) else {
            self.hold_back_below(relative);
            return None;
        };
        let body = &document.source.text[body..];
        let front = document.root.to_json();
        let mut page = OldPage {
            name: file.name.clone(),
            front: if front.is_object() { front } else { json!({}) },
            body: body.to_owned(),
            source: document.source.clone(),
            ..OldPage::blank(relative.to_owned())
        };
        if !is_markdown(file) {
            page.relative = format!("{}.md", urls::split_extension(relative).0);
            if is_html(file) && !text::is_plain_document(body) {
                page.body = text::unindented(text::within_body(body));
            }
        }
        Some(page)
    }
}

pub fn is_html(file: &File) -> bool {
    urls::is_html(&file.relative)
}

/// Whether a file's very first line opens front matter. Unlike `front_matter::split`, this counts
/// front matter that never ends, and neither JSON nor a fence after empty lines.
pub fn starts_with_fence(file: &File) -> bool {
    let mut start = Vec::new();
    let read =
        std::fs::File::open(&file.path).and_then(|file| file.take(8).read_to_end(&mut start));
    let start = String::from_utf8_lossy(&start);
    let first_line = start.trim_start_matches('\u{feff}').lines().next();
    read.is_ok()
        && first_line.is_some_and(|line| {
            matches!(
                line.trim_end().trim_end_matches(char::is_alphabetic),
                "---" | "+++"
            )
        })
}

/// The entries of a menu that have a name and an address. `url_keys` may have that address.
pub fn menu<'a>(entries: impl IntoIterator<Item = &'a Value>, url_keys: &[&str]) -> Option<Value> {
    let item = |entry: &Value| {
        let url = entry
            .first_text(url_keys)?
            .replace("$BASE_URL", "/")
            .replace("$LANG", "");
        let url = if url.contains(':') {
            url
        } else {
            urls::clean(&url).map_or(url, |path| format!("/{path}"))
        };
        Some(
            json!({ "title": entry.first_text(&["name", "title", "text", "identifier"])?, "url": url }),
        )
    };
    let items: Vec<Value> = entries.into_iter().filter_map(item).collect();
    (!items.is_empty()).then(|| items.into())
}
