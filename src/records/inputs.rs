//! Finds what a selection's `from` names.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexSet;
use serde_json::Value;

use super::declaration::Declaration;
use super::pointer::{self, Pointed};
use super::selection::{Mention, Selection};
use super::time::SiteZone;
use crate::base::diagnostic::{Problems, Result, suggest};
use crate::base::memo::{Fingerprint, fingerprint};
use crate::base::source::Source;
use crate::base::urls;
use crate::config::selection::JoinKeys;
use crate::config::{Config, Public};
use crate::formats::data::Data;
use crate::formats::{Document, Format, Node};
use crate::privacy::names;

pub const DEFAULT_PAGE_FIELDS: [&str; 7] =
    ["id", "title", "url", "date", "tags", "summary", "lang"];
/// Fields that every page has but that aren't published unless named.
const OTHER_PAGE_FIELDS: [&str; 2] = ["section", "text"];

/// The fields that every page has.
pub fn own_page_fields<'a>() -> impl Iterator<Item = &'a str> {
    DEFAULT_PAGE_FIELDS.into_iter().chain(OTHER_PAGE_FIELDS)
}

pub fn is_own_page_field(name: &str) -> bool {
    own_page_fields().any(|field| field == name)
}

/// The top-level fields to read from each page.
pub(super) fn page_fields<'a>(mentions: &[Mention<'a>]) -> IndexSet<&'a str> {
    let mut names = IndexSet::from(DEFAULT_PAGE_FIELDS);
    for mention in mentions {
        if !mention.is_search_of_page_text() {
            // `a.b` may be a key of its own, or lie within `a`.
            names.insert(mention.field);
            names.extend(mention.field.split('.').next());
        }
    }
    names
}

/// A site's pages as a source of records. Each has a number.
pub trait Pages: Sync {
    /// The listed pages in and below a section, newest first, or a hint if there is no such
    /// section.
    fn in_section(&self, section: &str) -> std::result::Result<Vec<usize>, String>;

    /// One of the fields that every page has, unless it is empty.
    fn own_field(&self, page: usize, name: &str) -> Option<Value>;

    /// Its other fields, and the file that they stand in.
    fn params(&self, page: usize) -> (&Node, &Arc<Source>);

    /// Of its fields, with or without `text`.
    fn fingerprint(&self, page: usize, with_text: bool) -> Fingerprint;
}

/// The pages that `pages_from` makes of records.
#[derive(Clone, Default)]
pub enum RecordUrls {
    /// The site has no `pages_from`.
    #[default]
    Unused,
    /// The pages have no addresses yet.
    Pending,
    /// By each record's identity. That of a page which agents don't get is `None`.
    Known(Arc<BTreeMap<Fingerprint, Option<String>>>),
}

/// All that selections can read.
pub struct Catalogue<'a> {
    pub data: &'a Data<'a>,
    pub pages: &'a dyn Pages,
    pub record_urls: &'a RecordUrls,
    pub zone: SiteZone,
    pub public: &'a Public,
}

pub enum Input<'a> {
    /// A data file, a part of one, or a literal `value`.
    Data(Pointed<'a>, &'a Arc<Source>),
    Pages(Vec<usize>),
}

/// What one selection reads.
pub struct Inputs<'a> {
    pub own: Vec<Input<'a>>,
    /// For each join.
    pub joined: Vec<Vec<Input<'a>>>,
}

impl Inputs<'_> {
    /// The numbers of the pages among its own records.
    pub fn own_pages(&self) -> impl Iterator<Item = usize> {
        self.own
            .iter()
            .flat_map(|input| match input {
                Input::Pages(numbers) => &numbers[..],
                Input::Data(..) => &[],
            })
            .copied()
    }
}

impl<'a> Catalogue<'a> {
    pub fn new(
        config: &'a Config,
        data: &'a Data<'a>,
        pages: &'a dyn Pages,
        record_urls: &'a RecordUrls,
    ) -> Self {
        Self {
            data,
            pages,
            record_urls,
            zone: SiteZone::of(config),
            public: &config.public,
        }
    }

    /// The inputs, or `None` once `problems` has an error for each that can't be had.
    pub fn find(&self, selection: &Selection<'a>, problems: &Problems) -> Option<Inputs<'a>> {
        let declaration = selection.declaration;
        let own = match declaration.node.get("value") {
            Some(node) => Some(vec![Input::Data(Pointed::whole(node), &declaration.source)]),
            None => self.find_all(declaration, selection.from, problems),
        };
        let joined = self.find_joined(selection, problems);
        Some(Inputs {
            own: own?,
            joined: joined?,
        })
    }

    pub fn find_joined(
        &self,
        selection: &Selection,
        problems: &Problems,
    ) -> Option<Vec<Vec<Input<'a>>>> {
        let find = |(name, join): (&String, &JoinKeys)| {
            self.find_all(&selection.declaration.join(name), &join.from, problems)
        };
        let each: Vec<_> = selection.joins.iter().map(find).collect();
        each.into_iter().collect()
    }

    fn find_all(
        &self,
        declaration: &Declaration,
        from: &[String],
        problems: &Problems,
    ) -> Option<Vec<Input<'a>>> {
        if from.is_empty() {
            let error = declaration.error(&["from"], "has no data");
            problems.push(error.hint("add `from: data/<file>`"));
            return None;
        }
        let each: Vec<_> = (from.iter())
            .map(|from| problems.keep(self.resolve(declaration, from)))
            .collect();
        let each: Option<Vec<_>> = each.into_iter().collect();
        Some(each?.into_iter().flatten().collect())
    }

    fn resolve(&self, declaration: &Declaration, from: &str) -> Result<Vec<Input<'a>>> {
        let data = self.data;
        let (path, pointer) = from.split_once('#').unwrap_or((from, ""));
        let path = path.trim_end_matches('/');
        let missing = |hint: String| {
            let problem = format!("reads `{from}`, which doesn't exist");
            declaration.error(&["from", from], problem).hint(hint)
        };
        if urls::is_within(path, "pages") && pointer.is_empty() {
            let section = path.strip_prefix("pages/").unwrap_or_default();
            let numbers = self.pages.in_section(section).map_err(missing)?;
            return Ok(vec![Input::Pages(numbers)]);
        }
        if urls::is_within(path, "content") {
            let meant = path.replacen("content", "pages", 1);
            return Err(missing(format!("did you mean `{meant}`?")));
        }

        let unknown = || {
            let name = path.strip_prefix("data/").unwrap_or(path);
            if let Some(file) = data.unreadable.get(name) {
                return missing(format!(
                    "{file} is in no format that can be read: {}",
                    Format::HINT
                ));
            }
            let (stem, _) = urls::split_extension(name);
            if data.name(stem).is_some() && stem != name {
                return missing(format!("name it without its extension: `data/{stem}`"));
            }
            if let Some((_, folder)) = names::folder(&format!("{name}/")) {
                let hint = format!(
                    "files in `{folder}` are held back: move them, or name them under `public` in toolpress.yaml"
                );
                return missing(hint);
            }
            let known: Vec<String> = data.paths().map(|path| format!("data/{path}")).collect();
            missing(suggest(
                path,
                known.iter().map(String::as_str).chain(["pages"]),
            ))
        };
        let name = path.strip_prefix("data/").ok_or_else(unknown)?;
        let files: Vec<_> = match data.file(name) {
            Some(document) => vec![(None, document)],
            None => (data.folder(name).into_iter())
                .map(|(name, document)| (Some(name), document))
                .collect(),
        };
        if files.is_empty() {
            return Err(unknown());
        }
        let mut inputs = Vec::new();
        for (file_name, document) in files {
            let Document { root, source, .. } = &**document?;
            data.note_selected(&source.name);
            let found = pointer::follow(root, pointer)
                .map_err(|hint| missing(format!("in {}, {hint}", source.name)))?;
            for mut pointed in found {
                if pointed.is_one_of_many {
                    pointed.group = pointed.group.or(file_name);
                } else {
                    pointed.name = file_name;
                }
                inputs.push(Input::Data(pointed, source));
            }
        }
        Ok(inputs)
    }

    /// Of all that a selection reads, apart from its declaration and the config.
    pub fn fingerprint(&self, selection: &Selection, inputs: &Inputs) -> Fingerprint {
        let mut read = Vec::new();
        let reads_text = page_fields(&selection.mentions()).contains("text");
        let own = inputs.own.iter().map(|input| (input, reads_text));
        let joined = inputs.joined.iter().flatten().map(|input| (input, true));
        for (input, with_text) in own.chain(joined) {
            match input {
                Input::Data(_, source) => read.push(source.fingerprint),
                Input::Pages(numbers) => {
                    read.push(fingerprint(numbers));
                    read.extend(
                        numbers
                            .iter()
                            .map(|page| self.pages.fingerprint(*page, with_text)),
                    );
                }
            }
        }
        let urls = match self.record_urls {
            RecordUrls::Known(urls) if selection.names_page_url() => Some(urls),
            _ => None,
        };
        fingerprint(&(read, urls))
    }
}
