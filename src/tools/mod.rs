//! The tools stage: from definitions, data and pages to contracts and the files under `agent/`.

pub mod addresses;
mod answers;
pub mod collect;
mod compile;
mod contract;
mod controls;
pub mod definition;
mod describe;
mod field_choice;
mod filter_values;
mod filters;
mod groups;
mod index;
mod keyed;
mod layout;
mod list_source;
mod lists;
mod page_parts;
mod page_sections;
mod page_text;
mod per_page;
pub mod placement;
mod query;
pub mod schema;
mod searched;
mod shown;
mod static_files;
mod stats;
pub mod wording;

use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde_json::Value;

use self::compile::Compiled;
use self::definition::{Definition, Scope};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::urls::BaseUrl;
use crate::config::Config;
use crate::formats::Node;
use crate::formats::data::Data;
use crate::media::Media;
use crate::output::{Origin, Outputs, SharedWork};
use crate::records::inputs::{Catalogue, RecordUrls};
use crate::runtime::names::is_tool_name;
use crate::runtime::{self, spec};
use crate::site::page::Page;
use crate::site::page_records::PageRecords;

pub use compile::{Compiler, Registration, ToolMemo};
pub use contract::ToolKind;
pub use describe::tokens;
pub use filters::MOST_CHOICES;

pub struct Tool {
    /// One, or one for each page that declares it.
    definitions: Vec<Definition>,
    compiled: Arc<Compiled>,
}

impl Tool {
    pub fn definition(&self) -> &Definition {
        &self.definitions[0]
    }

    pub fn name(&self) -> &str {
        &self.definition().name
    }

    pub fn kind(&self) -> ToolKind {
        self.compiled.contract.kind
    }

    pub fn registration(&self) -> &Registration {
        &self.compiled.registration
    }

    /// The site path of a page that registers it, unless all do.
    pub fn page_path(&self) -> Option<&str> {
        self.compiled.page_path.as_deref()
    }

    pub fn input(&self) -> &spec::InputSchema {
        &self.compiled.contract.input
    }

    pub fn output(&self) -> &Value {
        &self.compiled.contract.output
    }

    /// The arguments that it takes on a page, or `None` if it doesn't register there.
    pub fn input_on(&self, page: Position) -> Option<&spec::InputSchema> {
        match self.registration() {
            Registration::Site => Some(self.input()),
            Registration::Section(scope) => {
                let is_inside = scope.covers(page.section?, page.language);
                is_inside.then(|| self.input())
            }
            Registration::Page(id) => (page.id == Some(id)).then(|| self.input()),
            Registration::EachPage(pages) => pages.get(page.id?),
        }
    }

    /// The URL of its first answer.
    pub fn url(&self, base: &BaseUrl) -> String {
        base.absolute(&format!(
            "agent/{}",
            spec::page_file(&spec::tool_root(self.name()), 1)
        ))
    }

    /// The URL of the file with every record, if it has one.
    pub fn all_url(&self, base: &BaseUrl) -> Option<String> {
        let root = spec::all_root(&spec::tool_root(self.name()));
        let path = format!("agent/{}", spec::page_file(&root, 1));
        self.compiled.has_all.then(|| base.absolute(&path))
    }

    /// The fields whose counts are files.
    pub fn counted_fields(&self) -> &[String] {
        &self.compiled.contract.counted
    }

    /// Each of those fields, with its file's URL.
    pub fn count_urls(&self, base: &BaseUrl) -> Vec<(&str, String)> {
        let root = spec::tool_root(self.name());
        let url = |field| base.absolute(&format!("agent/{}.json", spec::counts_root(&root, field)));
        let fields = self.counted_fields().iter();
        fields.map(|field| (field.as_str(), url(field))).collect()
    }

    /// Each example's arguments as a caller outside the page gives them, with its definition and
    /// its node.
    fn examples(&self) -> impl Iterator<Item = (Value, &Definition, &Node)> {
        self.definitions.iter().flat_map(move |definition| {
            let list = definition.declaration.node.get("examples");
            let nodes = list.map_or(&[][..], Node::items).iter();
            nodes
                .filter(|node| !node.is_null())
                .map(move |node| (self.example_arguments(definition, node), definition, node))
        })
    }

    fn example_arguments(&self, definition: &Definition, node: &Node) -> Value {
        let mut arguments = node.published();
        if matches!(self.registration(), Registration::EachPage(_))
            && let Some(given) = arguments.as_object_mut()
        {
            let page_id = match &definition.page {
                Some(page) if self.definitions.len() > 1 => page.id.as_str().into(),
                _ => self.compiled.contract.sample["page_id"].clone(),
            };
            given.entry("page_id").or_insert(page_id);
        }
        arguments
    }

    fn run_examples(&self, outputs: &Outputs, problems: &Problems) {
        for (arguments, definition, node) in self.examples() {
            let found = runtime::answer(outputs, self.name(), &arguments);
            let is_list = matches!(self.kind(), ToolKind::List | ToolKind::Query);
            let hint = match found["error"]["message"].as_str() {
                Some(message) => message,
                None if is_list && runtime::finds_nothing(&arguments, &found) => {
                    "change the example, or the data that it should find"
                }
                None => continue,
            };
            let problem = format!("finds nothing for the example {arguments}");
            let span = node.span(&definition.declaration.source);
            problems.push(definition.error(&[], problem).at(span).hint(hint));
        }
    }

    /// Of the paths that are taken, only one is reported.
    fn add_files(&self, outputs: &mut Outputs) -> Result<(), Diagnostic> {
        let layout = &self.compiled.layout;
        let origin = Origin::Source(self.definition().span(&["name"]));
        let clashes = Problems::default();
        for (path, body) in &layout.files {
            outputs.add(
                ["agent/", path].concat(),
                body.clone(),
                origin.clone(),
                &clashes,
            );
        }
        for work in &layout.shared_work {
            outputs.add_shared_work(SharedWork {
                folder: ["agent/", &work.folder].concat(),
                ..work.clone()
            });
        }
        match clashes.into_vec().pop() {
            Some(clash) => Err(clash),
            None => Ok(()),
        }
    }
}

/// What decides which tools an HTML page gets. A generated page has no id.
#[derive(Clone, Copy, Default)]
pub struct Position<'a> {
    pub id: Option<&'a str>,
    pub section: Option<&'a str>,
    /// Its index among the site's.
    pub language: usize,
}

impl<'a> Position<'a> {
    pub fn of(page: &'a Page) -> Self {
        Self {
            id: Some(page.id()),
            section: Some(&page.section),
            language: page.entry.language,
        }
    }
}

/// Whether a tool of this name registers on a page, so that no form there may take the name.
pub fn is_registered(tools: &[Tool], name: &str, page: Position) -> bool {
    tools
        .iter()
        .any(|tool| tool.name() == name && tool.input_on(page).is_some())
}

/// Compiles one definition over data alone, without its files.
pub fn try_out(
    definition: Definition,
    config: &Config,
    data: &Data,
    problems: &Problems,
) -> Option<Tool> {
    let pages = PageRecords { all: &[], config };
    let compiler = Compiler {
        config,
        catalogue: Catalogue::new(config, data, &pages, &RecordUrls::Unused),
        pages: &pages,
        media: &Media::none(config),
        memo: &ToolMemo::default(),
    };
    compile(
        &compiler,
        vec![definition],
        &mut Outputs::default(),
        problems,
    )
    .pop()
}

/// Compiles every tool and adds its files.
pub fn compile(
    compiler: &Compiler,
    definitions: Vec<Definition>,
    outputs: &mut Outputs,
    problems: &Problems,
) -> Vec<Tool> {
    let tools: Vec<Tool> = group_by_name(definitions, problems)
        .into_par_iter()
        .filter_map(|definitions| {
            let compiled = compiler.compile(&definitions, problems)?;
            Some(Tool {
                definitions,
                compiled,
            })
        })
        .collect();

    // A name that is refused can't be a path either.
    for tool in tools.iter().filter(|tool| is_tool_name(tool.name())) {
        match tool.add_files(outputs) {
            Ok(()) => tool.run_examples(outputs, problems),
            Err(clash) => problems.push(clash),
        }
    }
    tools
}

fn group_by_name(definitions: Vec<Definition>, problems: &Problems) -> Vec<Vec<Definition>> {
    let mut groups = IndexMap::<String, Vec<Definition>>::new();
    for definition in definitions {
        let group = groups.entry(definition.name.clone()).or_default();
        // A page's own definitions are neighbours, so the last shows a name that a later page repeats.
        let clash = |earlier| duplicate(earlier, &definition);
        let error = group
            .first()
            .and_then(clash)
            .or_else(|| clash(group.last()?));
        match error {
            Some(error) => problems.push(error),
            None => group.push(definition),
        }
    }
    groups.into_values().collect()
}

/// The error for a second definition of a name, unless two pages may share it.
fn duplicate(first: &Definition, other: &Definition) -> Option<Diagnostic> {
    let on_two_pages =
        first.scope == Scope::Page && other.scope == Scope::Page && !first.is_in_same_file(other);
    let advice = if !on_two_pages {
        "a browser rejects the second, so rename one"
    } else if first.description != other.description || first.untrusted != other.untrusted {
        "pages can share a name only with the same description and `untrusted`"
    } else {
        return None;
    };
    let hint = format!("it is also at {}: {advice}", first.span(&["name"]));
    Some(other.error(&["name"], "is defined twice").hint(hint))
}
