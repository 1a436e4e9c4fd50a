//! The tools stage: from definitions, data and pages to contracts and the files under `agent/`.

mod answers;
pub mod collect;
mod compile;
pub mod definition;
mod describe;
mod filters;
mod index;
mod layout;
mod page_text;
pub mod schema;
pub mod wording;

use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde_json::{Value, json};

use self::compile::{Compiled, Compiler};
use self::definition::Definition;
use crate::base::diagnostic::Problems;
use crate::base::urls::{self, BaseUrl};
use crate::config::Config;
use crate::formats::Node;
use crate::formats::data::Data;
use crate::output::{Origin, Outputs};
use crate::runtime::names::is_tool_name;
use crate::runtime::{self, spec};
use crate::site::page::Page;
use crate::site::page_records::PageRecords;

pub use answers::ToolKind;
pub use compile::{Registration, ToolMemo};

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
            Registration::Section(section) => page
                .section
                .filter(|own| urls::is_in_section(own, section))
                .map(|_| self.input()),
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

    /// Each example's arguments as a caller outside the page gives them, with its definition and its node.
    fn examples(&self) -> impl Iterator<Item = (Value, &Definition, &Node)> {
        self.definitions.iter().flat_map(move |definition| {
            definition
                .declaration
                .node
                .get("examples")
                .map_or(&[][..], Node::items)
                .iter()
                .filter(|node| !node.is_null())
                .map(move |node| {
                    let mut arguments = node.published();
                    if let (Registration::EachPage(_), Some(map)) =
                        (self.registration(), arguments.as_object_mut())
                    {
                        let own = definition
                            .page
                            .as_ref()
                            .filter(|_| self.definitions.len() > 1)
                            .map(|page| json!(page.id));
                        map.entry("page_id").or_insert(
                            own.unwrap_or_else(|| self.compiled.contract.sample["page_id"].clone()),
                        );
                    }
                    (arguments, definition, node)
                })
        })
    }

    fn run_examples(&self, outputs: &Outputs, problems: &Problems) {
        for (arguments, definition, node) in self.examples() {
            let found = runtime::answer(outputs, self.name(), &arguments);
            let is_empty = matches!(self.kind(), ToolKind::List | ToolKind::Query)
                && found["items"] == json!([]);
            let hint = match found["error"]["message"].as_str() {
                Some(message) => message,
                None if is_empty => "change the example, or the data that it should find",
                None => continue,
            };
            problems.push(
                definition
                    .error(
                        &[],
                        format_args!("finds nothing for the example {arguments}"),
                    )
                    .at(node.span(&definition.declaration.source))
                    .hint(hint),
            );
        }
    }
}

/// What decides which tools an HTML page gets. A generated page has neither.
#[derive(Clone, Copy, Default)]
pub struct Position<'a> {
    pub id: Option<&'a str>,
    pub section: Option<&'a str>,
}

/// Compiles every tool and adds its files. `pages` are newest first.
pub fn compile(
    config: &Config,
    data: &Data,
    pages: &[Arc<Page>],
    memo: &ToolMemo,
    outputs: &mut Outputs,
    problems: &Problems,
) -> Vec<Tool> {
    let mut by_name = IndexMap::<String, Vec<Definition>>::new();
    for definition in collect::definitions(config, data, pages, problems) {
        let same = by_name.entry(definition.name.clone()).or_default();
        // A page's definitions are neighbours, so a name that it repeats is compared with its own first use.
        match same
            .last()
            .filter(|last| same.len() > 1 && last.is_in_same_file(&definition))
        {
            Some(last) => problems.extend(compile::duplicate(last, &definition).as_slice()),
            None => same.push(definition),
        }
    }
    let groups: Vec<Vec<Definition>> = by_name.into_values().collect();
    let compiler = Compiler {
        config,
        data,
        pages: PageRecords {
            all: pages,
            base: &config.base,
        },
        memo,
    };
    let compiled: Vec<_> = groups
        .par_iter()
        .map(|definitions| compiler.compile(definitions, problems))
        .collect();
    let tools: Vec<Tool> = groups
        .into_iter()
        .zip(compiled)
        .filter_map(|(definitions, compiled)| {
            Some(Tool {
                definitions,
                compiled: compiled?,
            })
        })
        .collect();

    for tool in tools.iter().filter(|tool| is_tool_name(tool.name())) {
        let (layout, origin) = (
            &tool.compiled.layout,
            Origin::Source(tool.definition().span(&["name"])),
        );
        let clashes = Problems::default();
        for (path, body) in &layout.files {
            outputs.add(
                format!("agent/{path}"),
                body.clone(),
                origin.clone(),
                &clashes,
            );
        }
        layout
            .shared_work
            .iter()
            .for_each(|work| outputs.add_shared_work(work.clone()));
        match clashes.into_vec().pop() {
            Some(clash) => problems.push(clash),
            None => tool.run_examples(outputs, problems),
        }
    }
    tools
}
