//! Tool definitions as authors write them.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::base::diagnostic::{Diagnostic, Problems, Result, suggest};
use crate::base::lint::Lint;
use crate::base::source::{Source, Span};
use crate::config::Builtin;
use crate::config::selection::{FieldEntry, FieldList, FieldType, JoinKeys, Missing};
use crate::formats::Node;
use crate::formats::typed::{self, OneOrMany};
use crate::records::compare::Op;
use crate::records::declaration::Declaration;
use crate::records::selection::{Mention, Purpose, Selection, SortKey};
use crate::records::spans::{self, SpanFields};
use crate::runtime::names::{TOOL_NAME_HINT, is_tool_name};
use crate::runtime::spec::Many;

/// A read-only tool.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Tool", extend("required" = ["name", "description"]))]
pub struct ToolKeys {
    /// What agents call it: letters, digits, `_`, `-` and `.`.
    pub name: String,
    /// What it returns, and when to use it.
    pub description: String,
    /// A name to show to people.
    pub title: Option<String>,
    /// `data/<path>`, `data/<path>#/json/pointer`, `pages`, `pages/<section>`, a list of these, or `page`.
    #[schemars(with = "OneOrMany")]
    pub from: Vec<String>,
    /// A literal answer, instead of `from`.
    pub value: Option<Value>,
    /// Fields to add from other files, by name.
    pub join: IndexMap<String, JoinKeys>,
    /// Which records are published, like `{status: active, year: {gte: 2020}}`.
    #[serde(rename = "where")]
    pub conditions: Map<String, Value>,
    /// The types of fields, where inference isn't enough.
    pub types: IndexMap<String, FieldType>,
    /// Values that mean "none", by field, like `{rating: 0}`.
    #[schemars(with = "Map<String, Value>")]
    pub missing: Missing,
    /// What is published. `a.b` picks a nested field, `{new: a.b}` renames it, and
    /// `{new: [a, b]}` combines several.
    #[schemars(with = "Option<FieldList>")]
    pub fields: Option<Vec<FieldEntry>>,
    /// The published fields that a list's items carry. Default: all.
    #[schemars(with = "OneOrMany")]
    pub show: Vec<String>,
    /// Makes a lookup tool: the field that names one record.
    pub key: Option<String>,
    /// The name of a lookup's argument. Default: that of its `key`.
    pub argument: Option<String>,
    /// The fields that `query` searches. The first counts most.
    #[schemars(with = "OneOrMany")]
    pub search: Vec<String>,
    /// Optional arguments that narrow the list, by name.
    pub filters: IndexMap<String, FilterKeys>,
    /// The order when there is no query. `-price` is descending.
    #[schemars(with = "OneOrMany")]
    pub sort: Vec<String>,
    /// The fields that the argument `sort` may name.
    #[schemars(with = "OneOrMany")]
    pub sorts: Vec<String>,
    /// The fields that the argument `count_by` may name, like `room` or `start.day`.
    #[schemars(with = "OneOrMany")]
    pub count_by: Vec<String>,
    /// The fields that the argument `stats` may name, for their sum, mean, least and greatest.
    #[schemars(with = "OneOrMany")]
    pub stats: Vec<String>,
    /// The most items in one answer. Default: 10 for a search, and otherwise as many as fit.
    pub page_size: Option<usize>,
    /// Arguments to try at build time. Each must find something.
    pub examples: Vec<Map<String, Value>>,
    /// Where it registers: `site`, `page` or `pages/<section>`.
    pub scope: Option<String>,
    /// Whether answers hold other people's text.
    pub untrusted: bool,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Filter")]
pub struct FilterKeys {
    /// The field to compare, or for `during` a start and an end, each perhaps as a date and a time, or one for each weekday. Default: the filter's name.
    #[schemars(with = "OneOrMany")]
    pub field: Vec<String>,
    pub op: Op,
    /// For `during`: the field with the weekdays or dates on which its times hold.
    pub days: Option<String>,
    /// Makes the argument a list, of which a record must match `any` or `all`.
    pub many: Option<Many>,
    /// Whether each value's answer is also a file, for agents with only GET.
    #[serde(rename = "static")]
    pub is_static: bool,
    /// Tells a model what the argument does.
    pub description: Option<String>,
}

impl FilterKeys {
    /// For the filter of this name.
    pub fn field<'a>(&'a self, name: &'a str) -> &'a str {
        self.field.first().map_or(name, String::as_str)
    }

    pub fn span_fields<'a>(&'a self, name: &'a str) -> SpanFields<'a> {
        let is_week = self.op == Op::During && spans::is_week(&self.field);
        let (end, times) = match &self.field[..] {
            [_, end] if !is_week => (Some(end), None),
            [_, from, end, to] if !is_week => (Some(end), Some([from.as_str(), to])),
            _ => (None, None),
        };
        SpanFields {
            start: self.field(name),
            end: end.map(String::as_str),
            times,
            week: if is_week { &self.field } else { &[] },
            days: self.days.as_deref(),
        }
    }
}

#[derive(Clone, PartialEq)]
pub enum Scope {
    Site,
    Section(String),
    Page,
}

/// The page whose front matter has a definition.
#[derive(Clone)]
pub struct DeclaringPage {
    /// Its index among the site's pages.
    pub number: usize,
    pub id: String,
}

/// A definition and where it stands.
pub struct Definition {
    keys: ToolKeys,
    pub declaration: Declaration,
    pub scope: Scope,
    pub page: Option<DeclaringPage>,
    pub builtin: Option<Builtin>,
}

impl std::ops::Deref for Definition {
    type Target = ToolKeys;
    fn deref(&self) -> &ToolKeys {
        &self.keys
    }
}

impl Definition {
    pub fn span(&self, path: &[&str]) -> Span {
        self.declaration.span(path)
    }

    pub fn error(&self, path: &[&str], problem: impl std::fmt::Display) -> Diagnostic {
        self.declaration.error(path, problem)
    }

    pub fn warning(
        &self,
        lint: Lint,
        path: &[&str],
        problem: impl std::fmt::Display,
    ) -> Diagnostic {
        self.declaration.warning(lint, path, problem)
    }

    pub fn is_in_same_file(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.declaration.source, &other.declaration.source)
    }

    pub fn is_from_page(&self) -> bool {
        self.from == ["page"]
    }

    /// The name of a lookup's argument, after the key of the definition that gives it.
    pub fn key_argument(&self) -> Option<(&'static str, &str)> {
        match &self.argument {
            Some(name) => Some(("argument", name)),
            None => Some(("key", self.key.as_deref()?)),
        }
    }

    pub fn is_query(&self) -> bool {
        let lists = [&self.search, &self.sorts, &self.count_by, &self.stats];
        !self.filters.is_empty() || lists.iter().any(|fields| !fields.is_empty())
    }

    /// Each takes either direction, however it is written.
    pub fn sort_fields(&self) -> IndexSet<&str> {
        let keys = self.sorts.iter().map(|written| SortKey::parse(written));
        keys.map(|key| key.field).collect()
    }

    /// The records that it answers from.
    pub fn selection(&self) -> Selection<'_> {
        const LIST_KEYS: [&str; 9] = [
            "key",
            "search",
            "filters",
            "sort",
            "sorts",
            "count_by",
            "stats",
            "show",
            "page_size",
        ];
        let mut used = Vec::new();
        for field in self.sort_fields() {
            used.push(Mention::under("sorts", field, Purpose::Read));
        }
        for (key, fields) in [
            ("count_by", &self.count_by),
            ("stats", &self.stats),
            ("show", &self.show),
        ] {
            used.extend((fields.iter()).map(|field| Mention::under(key, field, Purpose::Read)));
        }
        for field in &self.search {
            used.push(Mention::under("search", field, Purpose::Search));
        }
        if let Some(field) = &self.key {
            used.push(Mention::under("key", field, Purpose::Read));
        }
        for (name, filter) in &self.filters {
            let further = filter.field.iter().skip(1).map(String::as_str);
            let fields = [filter.field(name)]
                .into_iter()
                .chain(further)
                .map(|field| ("field", field));
            for (key, field) in fields.chain(filter.days.as_deref().map(|days| ("days", days))) {
                used.push(Mention {
                    field,
                    purpose: Purpose::Read,
                    path: vec!["filters", name, key],
                });
            }
        }
        Selection {
            declaration: &self.declaration,
            from: &self.from,
            joins: &self.join,
            types: &self.types,
            missing: &self.missing,
            fields: self.fields.as_deref(),
            sort: &self.sort,
            used,
            list_key: LIST_KEYS
                .into_iter()
                .find(|key| self.declaration.node.get(key).is_some()),
        }
    }

    pub fn read(
        node: &Node,
        source: &Arc<Source>,
        page: Option<DeclaringPage>,
        problems: &Problems,
    ) -> Option<Self> {
        let keys: ToolKeys = typed::read(node, source, problems)?;
        let declaration = Declaration {
            subject: format!("tool `{}`", keys.name),
            tool: Some(keys.name.clone()),
            field_prefix: String::new(),
            node: node.clone(),
            source: source.clone(),
        };
        let scope = if page.is_some() {
            Scope::Page
        } else {
            Scope::Site
        };
        let mut definition = Self {
            keys,
            declaration,
            scope,
            page,
            builtin: None,
        };
        definition.scope = problems.keep(definition.read_scope())?;
        definition.check(problems).then_some(definition)
    }

    fn read_scope(&self) -> Result<Scope> {
        match self
            .keys
            .scope
            .as_deref()
            .map(|scope| scope.trim_end_matches('/'))
        {
            None => Ok(self.scope.clone()),
            Some("site") => Ok(Scope::Site),
            Some("page") if self.page.is_some() => Ok(Scope::Page),
            Some("page") => Err(self
                .error(&["scope"], "has `scope: page`, but no page declares it")
                .hint("move it to a page's front matter, or use `scope: pages/<section>`")),
            Some("pages") => Ok(Scope::Section(String::new())),
            Some(other) => other
                .strip_prefix("pages/")
                .map(|section| Scope::Section(section.into()))
                .ok_or_else(|| {
                    self.error(&["scope"], format_args!("has the unknown scope `{other}`"))
                        .hint(suggest(other, ["site", "page", "pages/<section>"]))
                }),
        }
    }

    /// Reports what is wrong whatever the data, and tells whether the data is still worth reading.
    fn check(&self, problems: &Problems) -> bool {
        problems.keep(self.check_name());
        if self.description.trim().is_empty() {
            let hint = "add `description:` with what it returns and when to use it; browsers \
                        reject a tool without one";
            problems.push(
                self.error(&["description"], "has no description")
                    .hint(hint),
            );
        }
        for (name, filter) in &self.filters {
            problems.keep(self.check_argument_name("filters", name));
            problems.keep(self.check_filter(name, filter));
        }
        if let Some((key, name)) = self.key_argument() {
            problems.keep(self.check_argument_name(key, name));
        }
        let checked = (self.check_keys_agree()).and_then(|()| self.selection().check());
        problems.keep(checked).is_some()
    }

    fn check_name(&self) -> Result<()> {
        if self.name.is_empty() {
            let error = Diagnostic::error("a tool has no name").at(self.span(&[]));
            return Err(error.hint("add one like `name: list_products`"));
        }
        if !is_tool_name(&self.name) {
            let error = self.error(
                &["name"],
                "has a name that a browser or a host would reject",
            );
            return Err(error.hint(TOOL_NAME_HINT));
        }
        Ok(())
    }

    /// `key` is the one that the name stands under.
    fn check_argument_name(&self, key: &str, name: &str) -> Result<()> {
        if ["query", "page", "page_id"].contains(&name) {
            let problem = format!("has an argument named `{name}`, which is reserved");
            let hint = "choose another name than `query`, `page` and `page_id`; \
                        a lookup takes one as `argument:`";
            return Err(self.error(&[key, name], problem).hint(hint));
        }
        // In the list of keys, `href` is the link to each record.
        if key == "argument" && (!is_tool_name(name) || name == "href") {
            let problem = format!("can't have an argument named `{name}`");
            let hint = "choose a name like `id` or `product_id`";
            return Err(self.error(&[key], problem).hint(hint));
        }
        if key == "filters" && !is_tool_name(name) {
            let problem = format!("has a filter named `{name}`, which MCP clients reject");
            let hint = "name it with A-Z, a-z, 0-9, `_` and `-`, and give the field as `field:`";
            return Err(self.error(&[key, name], problem).hint(hint));
        }
        Ok(())
    }

    fn check_filter(&self, name: &str, filter: &FilterKeys) -> Result<()> {
        let refuse = |key, problem: &str, hint: &str| {
            let problem = format!("has a filter `{name}` {problem}");
            Err(self.error(&["filters", name, key], problem).hint(hint))
        };
        let takes_name = (name == "sort" && !self.sorts.is_empty())
            || (name == "count_by" && !self.count_by.is_empty())
            || (name == "stats" && !self.stats.is_empty());
        let takes_fields = match filter.field.len() {
            0 | 1 => true,
            2 => filter.op == Op::During,
            4 if filter.days.is_none() => filter.op == Op::During,
            _ => false,
        };
        if takes_name {
            let hint = "rename the filter, and give its field as `field:`";
            refuse("", "beside the argument of that name", hint)
        } else if !takes_fields && filter.span_fields(name).week.is_empty() {
            let hint = "only `op: during` takes several, like a start and an end; to look in several, \
                        combine them in `fields`, like `{all: [a, b]}` with `types: {all: list}`";
            refuse("field", "with too many fields", hint)
        } else if filter.days.is_some() && filter.op != Op::During {
            refuse(
                "days",
                "that can't take `days`",
                "add `op: during`, or remove `days`",
            )
        } else if filter.many.is_some() && (filter.op.is_range() || filter.op == Op::Exists) {
            let hint = "only `eq`, `contains` and `excludes` take a list: remove `many`";
            refuse("many", "that can't take a list", hint)
        } else if filter.is_static && filter.op != Op::Eq {
            let hint = "only `op: eq` has an answer for each value: remove `static`";
            refuse("static", "that can't be `static`", hint)
        } else {
            Ok(())
        }
    }

    fn check_keys_agree(&self) -> Result<()> {
        let refuse = |key, problem: &str, hint: &str| Err(self.error(&[key], problem).hint(hint));
        if self.from.is_empty() && self.value.is_none() {
            let hint = "add `from: data/<file>`, `from: pages` or a literal `value:`";
            refuse("from", "has no data", hint)
        } else if !self.from.is_empty() && self.value.is_some() {
            refuse("value", "has both `from` and `value`", "keep one")
        } else if self.is_from_page() && self.fields.is_none() {
            let hint = "list the front-matter fields to publish, like `fields: [title]`";
            refuse("from", "has `from: page` without `fields`", hint)
        } else if self.key.is_some() && self.is_query() {
            let hint = "make two tools: a lookup and a query";
            let problem = "has `key` beside `search`, `filters`, `sorts`, `count_by` or `stats`";
            refuse("key", problem, hint)
        } else if self.key.is_none() && self.argument.is_some() {
            let hint = "add `key:` with the field that names one record, or remove `argument`";
            refuse("argument", "has `argument` without `key`", hint)
        } else if self.key.is_some() && !self.show.is_empty() {
            let hint = "a lookup gives the whole record: choose what that has with `fields`";
            refuse("show", "has `key` beside `show`", hint)
        } else {
            Ok(())
        }
    }
}
