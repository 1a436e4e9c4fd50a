//! Tool definitions as authors write them.

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::base::diagnostic::{Diagnostic, Problems, Result, suggest};
use crate::base::lint::Lint;
use crate::base::source::{Source, Span};
use crate::config::Builtin;
use crate::formats::Node;
use crate::formats::typed::{self, OneOrMany};
use crate::records::compare::Op;
use crate::records::declaration::Declaration;
use crate::records::selection::{FieldType, Mention, Purpose, Selection};
use crate::runtime::names::is_tool_name;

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
    /// Which records are published, like `{status: active, year: {gte: 2020}}`.
    #[serde(rename = "where")]
    pub conditions: Map<String, Value>,
    /// The types of fields, where inference isn't enough.
    pub types: IndexMap<String, FieldType>,
    /// What is published. `a.b` picks a nested field.
    #[schemars(with = "Option<OneOrMany>")]
    pub fields: Option<Vec<String>>,
    /// Makes a lookup tool: the field that names one record.
    pub key: Option<String>,
    /// The fields that `query` searches. The first counts most.
    #[schemars(with = "OneOrMany")]
    pub search: Vec<String>,
    /// Optional arguments that narrow the list, by name.
    pub filters: IndexMap<String, FilterKeys>,
    /// The order when there is no query. `-price` is descending.
    #[schemars(with = "OneOrMany")]
    pub sort: Vec<String>,
    /// The most items in one answer. Default: 10.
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
    /// The field to compare. Default: the filter's name.
    pub field: Option<String>,
    pub op: Op,
    /// Tells a model what the argument does.
    pub description: Option<String>,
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

    pub fn is_query(&self) -> bool {
        !self.search.is_empty() || !self.filters.is_empty()
    }

    /// The records that it answers from.
    pub fn selection(&self) -> Selection<'_> {
        const LIST_KEYS: [&str; 5] = ["key", "search", "filters", "sort", "page_size"];
        let mut used = Vec::new();
        for field in &self.search {
            used.push(Mention::under("search", field, Purpose::Search));
        }
        if let Some(field) = &self.key {
            used.push(Mention::under("key", field, Purpose::Read));
        }
        for (name, filter) in &self.filters {
            used.push(Mention {
                field: filter.field.as_ref().unwrap_or(name),
                purpose: Purpose::Read,
                path: vec!["filters", name, "field"],
            });
        }
        Selection {
            declaration: &self.declaration,
            from: &self.from,
            types: &self.types,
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
        for name in self.filters.keys() {
            problems.keep(self.check_argument_name("filters", name));
        }
        if let Some(name) = &self.key {
            problems.keep(self.check_argument_name("key", name));
        }
        problems.keep(self.check_keys_agree()).is_some()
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
            let hint = "use 1 to 128 of A-Z, a-z, 0-9, `_`, `-` and `.`, with no dot at the start";
            return Err(error.hint(hint));
        }
        Ok(())
    }

    /// `key` is the one that the name stands under.
    fn check_argument_name(&self, key: &str, name: &str) -> Result<()> {
        if ["query", "page", "page_id"].contains(&name) {
            let problem = format!("has an argument named `{name}`, which is reserved");
            let hint = "choose another name than `query`, `page` and `page_id`";
            return Err(self.error(&[key, name], problem).hint(hint));
        }
        if key == "filters" && !is_tool_name(name) {
            let problem = format!("has a filter named `{name}`, which MCP clients reject");
            let hint = "name it with A-Z, a-z, 0-9, `_` and `-`, and give the field as `field:`";
            return Err(self.error(&[key, name], problem).hint(hint));
        }
        Ok(())
    }

    fn check_keys_agree(&self) -> Result<()> {
        let refuse = |key, problem: &str, hint: &str| Err(self.error(&[key], problem).hint(hint));
        let has_key = |key| self.declaration.node.entry(key).is_some();
        if self.from.is_empty() && self.value.is_none() {
            let hint = "add `from: data/<file>`, `from: pages` or a literal `value:`";
            refuse("from", "has no data", hint)
        } else if !self.from.is_empty() && self.value.is_some() {
            refuse("value", "has both `from` and `value`", "keep one")
        } else if self.is_from_page() && self.fields.is_none() {
            let hint = "list the front-matter fields to publish, like `fields: [title]`";
            refuse("from", "has `from: page` without `fields`", hint)
        } else if has_key("fields") && self.fields.as_ref().is_none_or(Vec::is_empty) {
            let hint = "list some, indented below it, or remove `fields` to publish all";
            refuse("fields", "publishes no field", hint)
        } else if has_key("where") && self.conditions.is_empty() {
            let hint = "indent a condition below it, or remove `where` to publish every record";
            refuse("where", "has a `where` without a condition", hint)
        } else if self.key.is_some() && self.is_query() {
            let hint = "make two tools: a lookup and a query";
            refuse("key", "has `key` beside `search` or `filters`", hint)
        } else {
            Ok(())
        }
    }
}
