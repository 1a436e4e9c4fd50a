//! What an author asks for: which records, with which fields, in which order.

use std::borrow::Cow;

use indexmap::IndexMap;

use super::declaration::Declaration;
use super::fields::{covers, overlap, without_positions};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::urls;
use crate::config::selection::{FieldEntry, FieldType, JoinKeys, Missing};
use crate::formats::{Node, yaml_text};

/// The field that links a record to the page that `pages_from` makes of it.
pub const PAGE_URL: &str = "page_url";

/// Whether a path ends in that field, as that of a joined record does.
pub fn is_page_url(path: &str) -> bool {
    path.rsplit('.').next() == Some(PAGE_URL)
}

pub struct Selection<'a> {
    /// `where` and `value` are read from its node, which knows how each value was typed.
    pub declaration: &'a Declaration,
    pub from: &'a [String],
    pub joins: &'a IndexMap<String, JoinKeys>,
    pub types: &'a IndexMap<String, FieldType>,
    pub missing: &'a Missing,
    /// `None` publishes all the fields of data, and the default ones of pages.
    pub fields: Option<&'a [FieldEntry]>,
    pub sort: &'a [String],
    /// The fields that the caller goes on to read from the table.
    pub used: Vec<Mention<'a>>,
    /// The key for whose sake the caller needs a list of records, if it needs one.
    pub list_key: Option<&'a str>,
}

/// A field that a declaration names.
#[derive(Clone)]
pub struct Mention<'a> {
    pub field: &'a str,
    pub purpose: Purpose,
    /// The keys that lead to it in the declaration.
    pub path: Vec<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Publish,
    /// To choose or convert records, which reveals nothing of the field.
    Choose,
    /// To sort, filter or look up by, which reveals it.
    Read,
    /// As `Read`, but a page's `text` can be searched without being in the table.
    Search,
    /// By a selection that joins these records, and checks the field itself.
    Join,
}

impl<'a> Mention<'a> {
    /// A field that stands directly under a key, or in its list.
    pub fn under(key: &'a str, field: &'a str, purpose: Purpose) -> Self {
        Self {
            field,
            purpose,
            path: vec![key, field],
        }
    }

    pub fn is_search_of_page_text(&self) -> bool {
        self.purpose == Purpose::Search && self.field == "text"
    }
}

impl<'a> Selection<'a> {
    /// Each field of `where`, with what it must be.
    pub fn conditions(&self) -> impl Iterator<Item = (&'a str, &'a Node)> {
        let entries = self
            .declaration
            .node
            .get("where")
            .map_or(&[][..], Node::entries);
        entries
            .iter()
            .map(|(field, wanted)| (field.text().unwrap_or_default(), wanted))
    }

    /// Those of `fields`.
    pub fn entries(&self) -> &'a [FieldEntry] {
        self.fields.unwrap_or_default()
    }

    /// A literal `value` is its author's word, so nothing in it is withheld on a guess.
    pub fn is_literal(&self) -> bool {
        self.declaration.node.get("value").is_some()
    }

    /// Whether `fields` publishes something under this name.
    pub fn has_entry(&self, name: &str) -> bool {
        self.entries().iter().any(|entry| entry.name == name)
    }

    /// Whether `fields` publishes any of what is at a path.
    pub fn publishes_part_of(&self, path: &str) -> bool {
        let reaches =
            |named: &str| overlap(named, path) || overlap(&without_positions(named), path);
        self.fields.is_none() || self.published_sources().any(reaches)
    }

    /// The fields of the source that `fields` names.
    pub fn published_sources(&self) -> impl Iterator<Item = &'a str> {
        let entries = self.entries().iter();
        entries.flat_map(FieldEntry::sources).map(String::as_str)
    }

    /// The entries of `fields` that combine several.
    pub fn combined_fields(&self) -> impl Iterator<Item = &'a FieldEntry> {
        self.entries()
            .iter()
            .filter(|entry| !entry.parts.is_empty())
    }

    /// The path in the source of a field that may go by a new name.
    pub fn source_of<'f>(&self, field: &'f str) -> Cow<'f, str> {
        let entries = self.entries();
        let is_source = entries.iter().any(|entry| covers(&entry.path, field));
        match entries.iter().find(|entry| covers(&entry.name, field)) {
            Some(entry) if !is_source => [&entry.path, &field[entry.name.len()..]].concat().into(),
            _ => field.into(),
        }
    }

    /// What `types` says of a field, by either of its names.
    pub fn declared_type(&self, field: &str) -> Option<FieldType> {
        let source = self.source_of(field);
        let mut types = self.types.iter();
        let (_, declared) = types.find(|(name, _)| self.source_of(name) == source)?;
        Some(*declared)
    }

    /// For a hint: what gives a field a value under `types` or `missing`. A combined field takes
    /// that by its first part.
    pub fn line_for(&self, key: &str, field: &str, value: &str) -> String {
        let combined = self.combined_fields().find(|entry| entry.name == field);
        let field = combined.map_or(field, |entry| &entry.parts[0]);
        let name = yaml_text(&format!("{}{field}", self.declaration.field_prefix));
        if self.declaration.node.get(key).is_some() {
            format!("`{name}: {value}` under `{key}`")
        } else {
            format!("`{key}: {{ {name}: {value} }}`")
        }
    }

    /// Refuses what would publish more than its author meant, whatever the data.
    pub fn check(&self) -> Result<()> {
        let declaration = self.declaration;
        let refuse = |path: &[&str], problem: &str, hint: &str| {
            Err(declaration.error(path, problem).hint(hint))
        };
        let has_key = |key| declaration.node.entry(key).is_some();
        let fields = self.entries();
        if has_key("fields") && fields.is_empty() {
            let hint = "list some, indented below it, or remove `fields`";
            return refuse(&["fields"], "publishes no field", hint);
        }
        if has_key("where") && self.conditions().next().is_none() {
            let hint = "indent a condition below it, or remove `where` to publish every record";
            return refuse(&["where"], "has a `where` without a condition", hint);
        }
        if !self.joins.is_empty() && self.fields.is_none() {
            let hint = "list what to publish of each file, like `fields: [start, talk.title]`";
            return refuse(&["join"], "has `join` without `fields`", hint);
        }
        for (position, (name, join)) in self.joins.iter().enumerate() {
            if let Some((first, _)) = join.by.split_once('.')
                && self.joins.get_index_of(first) > Some(position)
            {
                let problem = format!("uses the join `{first}` before it is made");
                let hint = format!("put `{first}` above `{name}`");
                return refuse(&["join", name, "by"], &problem, &hint);
            }
        }
        for mention in self.mentions() {
            let field = mention.field;
            if mention.purpose == Purpose::Publish && self.joins.contains_key(field) {
                let problem = format!("would publish every field of the joined `{field}`");
                let hint = format!("name those to publish, like `{field}.name`");
                return refuse(&mention.path, &problem, &hint);
            }
        }
        for FieldEntry { name, .. } in self.combined_fields() {
            let declared = self.declared_type(name);
            if declared.is_some_and(|kind| !matches!(kind, FieldType::List | FieldType::String)) {
                let problem = format!("declares a type for `{name}`, which combines fields");
                let hint = "it can be a `list` or a `string`: declare the types of its parts";
                return refuse(&["types", name], &problem, hint);
            }
        }
        let renames = fields.iter().filter(|entry| entry.is_renamed());
        for renamed in renames.chain(self.combined_fields()) {
            let is_rival = |other: &&FieldEntry| overlap(&other.name, &renamed.name);
            if fields.iter().filter(is_rival).count() > 1 {
                let problem = format!("has two fields named `{}`", renamed.name);
                return refuse(&["fields", &renamed.path], &problem, "rename one of them");
            }
        }
        Ok(())
    }

    /// For a selection that is made before the pages are.
    pub fn check_reads_only_data(&self) -> Result<()> {
        let joined = self.joins.values().flat_map(|join| &join.from);
        let mut sources = self.from.iter().chain(joined);
        let Some(from) = sources.find(|from| urls::is_within(from, "pages")) else {
            return Ok(());
        };
        let problem = format!("reads `{from}`, but only tools can read pages");
        let error = self.declaration.error(&["from", from], problem);
        Err(error.hint("name a file in data/; templates have `pages` and `sections`"))
    }

    /// For its own records or for joined ones.
    pub fn names_page_url(&self) -> bool {
        self.mentions()
            .iter()
            .any(|mention| is_page_url(mention.field))
    }

    /// Whether records written as `name: {...}` under this node are meant as a list.
    pub fn wants_list(&self, node: &Node) -> bool {
        let is_inner = |join: &JoinKeys| join.by.split('.').all(|key| node.get(key).is_none());
        self.list_key.is_some()
            || self.joins.values().next().is_some_and(is_inner)
            || self.published_sources().any(|field| field == PAGE_URL)
    }

    pub fn not_a_list(&self, key: &str) -> Diagnostic {
        let error = self.declaration.error(
            &[key],
            format_args!("has `{key}`, but its data isn't a list of records"),
        );
        error.hint(
            "point `from` at a list, as in `data/file#/items`, or at several with `data/file#/*`, \
             where the field `group` is each one's key; or remove that key",
        )
    }

    /// Every field that the selection or its caller names.
    pub fn mentions(&self) -> Vec<Mention<'a>> {
        let mut mentions = Vec::new();
        for field in self.published_sources() {
            mentions.push(Mention::under("fields", field, Purpose::Publish));
        }
        for (name, join) in self.joins {
            mentions.push(Mention {
                field: &join.by,
                purpose: Purpose::Choose,
                path: vec!["join", name, "by"],
            });
        }
        for written in self.sort {
            mentions.push(Mention {
                field: SortKey::parse(written).field,
                purpose: Purpose::Read,
                path: vec!["sort", written],
            });
        }
        for (field, _) in self.conditions() {
            mentions.push(Mention::under("where", field, Purpose::Choose));
        }
        for field in self.types.keys() {
            mentions.push(Mention::under("types", field, Purpose::Choose));
        }
        for field in self.missing.keys() {
            mentions.push(Mention::under("missing", field, Purpose::Choose));
        }
        mentions.extend_from_slice(&self.used);
        mentions
    }
}

pub struct SortKey<'a> {
    pub field: &'a str,
    is_descending: bool,
}

impl<'a> SortKey<'a> {
    /// `price` or `-price`.
    pub fn parse(written: &'a str) -> Self {
        match written.strip_prefix('-') {
            Some(field) => Self {
                field,
                is_descending: true,
            },
            None => Self {
                field: written,
                is_descending: false,
            },
        }
    }

    /// What a rank of `Table::ranks` sorts by. A missing value is last in either direction.
    pub fn place(&self, rank: u32) -> i64 {
        match rank {
            0 => i64::MAX,
            _ if self.is_descending => -i64::from(rank),
            _ => rank.into(),
        }
    }
}
