//! Compiles the definitions that share a name into one tool.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::json;

use super::contract::Contract;
use super::definition::{Definition, Scope};
use super::layout::Layout;
use super::per_page::{self, PageTable};
use super::shown::ShownTable;
use super::{answers, page_text};
use crate::base::diagnostic::{Diagnostic, Problems, ReportingMemo};
use crate::base::memo::{Fingerprint, fingerprint};
use crate::config::{Builtin, Config};
use crate::media::Media;
use crate::records;
use crate::records::inputs::{Catalogue, Input, Inputs, Pages};
use crate::records::table::Table;
use crate::runtime::spec::{self, InputSchema};
use crate::site::page::Page;
use crate::site::page_records::PageRecords;
use crate::site::translations::SectionScope;

#[derive(Default)]
pub struct ToolMemo {
    tools: ReportingMemo<Arc<Compiled>>,
    /// Those of pages: a change to a page's text alone changes a search, but not its table. They
    /// are large, so a single build keeps none.
    tables: Option<ReportingMemo<Arc<ShownTable>>>,
}

impl ToolMemo {
    pub fn for_rebuilds() -> Self {
        Self {
            tables: Some(ReportingMemo::default()),
            ..Self::default()
        }
    }

    pub fn sweep(&mut self) {
        self.tools.sweep();
        if let Some(tables) = &mut self.tables {
            tables.sweep();
        }
    }
}

/// The pages where a tool registers.
pub enum Registration {
    Site,
    Section(SectionScope),
    /// The id of the one page that declares it.
    Page(String),
    /// It answers differently on each of these pages, and takes these arguments there.
    EachPage(BTreeMap<String, InputSchema>),
}

pub struct Compiled {
    pub contract: Contract,
    pub registration: Registration,
    /// The site path of a page where it registers, unless that is everywhere.
    pub page_path: Option<String>,
    /// Whether it has an `all.json`.
    pub has_all: bool,
    pub layout: Layout,
}

pub struct Compiler<'a> {
    pub config: &'a Config,
    pub catalogue: Catalogue<'a>,
    pub pages: &'a PageRecords<'a>,
    pub media: &'a Media,
    pub memo: &'a ToolMemo,
}

impl<'a> Compiler<'a> {
    pub fn compile(
        &self,
        definitions: &'a [Definition],
        problems: &Problems,
    ) -> Option<Arc<Compiled>> {
        let first = &definitions[0];
        let first_in_scope = problems.keep(self.first_in_section(first));
        let inputs: Vec<Inputs> = (definitions.iter())
            .filter_map(|definition| self.inputs_of(definition, problems))
            .collect();
        if inputs.len() < definitions.len() {
            return None;
        }
        let first_in_scope = first_in_scope?;

        let key = self.fingerprint(definitions, &inputs, first_in_scope);
        problems.remembered(&self.memo.tools, key, |problems| {
            let compiled = self.compile_anew(definitions, &inputs, first_in_scope, problems)?;
            Some(Arc::new(compiled))
        })
    }

    /// The newest page of the section that a definition is scoped to, if it is scoped to one.
    fn first_in_section(&self, definition: &Definition) -> Result<Option<&'a Page>, Diagnostic> {
        let Scope::Section(section) = &definition.scope else {
            return Ok(None);
        };
        let numbers = self.pages.in_section(section).map_err(|hint| {
            let error = definition.error(&["scope"], "has a scope that doesn't exist");
            error.hint(hint)
        })?;
        Ok(numbers.first().map(|page| &*self.pages.all[*page]))
    }

    fn inputs_of(&self, definition: &'a Definition, problems: &Problems) -> Option<Inputs<'a>> {
        let selection = definition.selection();
        if !definition.is_from_page() {
            return self.catalogue.find(&selection, problems);
        }
        let pages = match &definition.scope {
            Scope::Page => definition.page.iter().map(|page| page.number).collect(),
            Scope::Site => self.pages.in_section("").unwrap_or_default(),
            Scope::Section(section) => self.pages.in_section(section).unwrap_or_default(),
        };
        Some(Inputs {
            own: vec![Input::Pages(pages)],
            joined: self.catalogue.find_joined(&selection, problems)?,
        })
    }

    /// Of all that `compile_anew` reads.
    fn fingerprint(
        &self,
        definitions: &[Definition],
        inputs: &[Inputs],
        first_in_scope: Option<&Page>,
    ) -> Fingerprint {
        let mut read = Vec::new();
        for (definition, inputs) in definitions.iter().zip(inputs) {
            read.push(definition.declaration.source.fingerprint);
            read.extend(self.declaring_page(definition).map(|page| page.fingerprint));
            read.push(self.catalogue.fingerprint(&definition.selection(), inputs));
            read.extend(
                inputs
                    .own_pages()
                    .map(|page| self.pages.all[page].fingerprint),
            );
        }
        let scope_path = first_in_scope.map(|page| &page.path);
        fingerprint(&(
            self.config.fingerprint,
            self.names_of_files(&definitions[0]),
            &definitions[0].name,
            read,
            scope_path,
        ))
    }

    /// A built-in tool names no file, so a new photo leaves it as it is.
    fn names_of_files(&self, definition: &Definition) -> Option<Fingerprint> {
        definition
            .builtin
            .is_none()
            .then_some(self.media.names_fingerprint)
    }

    fn declaring_page(&self, definition: &Definition) -> Option<&'a Arc<Page>> {
        Some(&self.pages.all[definition.page.as_ref()?.number])
    }

    fn table(
        &self,
        definition: &Definition,
        inputs: &Inputs,
        problems: &Problems,
    ) -> Option<Table> {
        let selection = definition.selection();
        if definition.is_from_page()
            && let Some(key) = selection.list_key
        {
            problems.push(selection.not_a_list(key));
            return None;
        }
        let mut table = records::select(&selection, inputs, &self.catalogue, problems)?;
        if definition.is_from_page() {
            table.is_list = false;
        }
        Some(table)
    }

    fn shown_table(
        &self,
        definition: &Definition,
        inputs: &Inputs,
        problems: &Problems,
    ) -> Option<Arc<ShownTable>> {
        let make = |problems: &Problems| {
            let table = self.table(definition, inputs, problems)?;
            Some(Arc::new(ShownTable::new(
                definition, table, self.media, problems,
            )))
        };
        let has_pages = inputs.own_pages().next().is_some();
        let Some(tables) = self.memo.tables.as_ref().filter(|_| has_pages) else {
            return make(problems);
        };
        let key = fingerprint(&(
            self.config.fingerprint,
            definition.declaration.source.fingerprint,
            self.names_of_files(definition),
            &definition.name,
            self.catalogue.fingerprint(&definition.selection(), inputs),
        ));
        problems.remembered(tables, key, make)
    }

    fn compile_anew(
        &self,
        definitions: &'a [Definition],
        inputs: &[Inputs],
        first_in_scope: Option<&Page>,
        problems: &Problems,
    ) -> Option<Compiled> {
        let first = &definitions[0];
        if definitions.len() > 1 || (first.is_from_page() && first.scope != Scope::Page) {
            return self.compile_per_page(definitions, inputs, problems);
        }
        let mut layout = Layout::new(spec::tool_root(&first.name), self.config);
        let mut has_all = false;
        let (contract, mut spec) = match &inputs[0].own[..] {
            [Input::Pages(numbers)] if first.builtin == Some(Builtin::GetPage) => {
                let pages: Vec<_> = numbers.iter().map(|page| &self.pages.all[*page]).collect();
                page_text::add(first, &pages, &self.config.base, &mut layout, problems)
            }
            _ => {
                let table = self.shown_table(first, &inputs[0], problems)?;
                has_all = table.table.is_list && first.builtin.is_none();
                if has_all {
                    layout.add_all(&table.whole);
                }
                answers::add(first, &table, self.pages.all, &mut layout, problems)?
            }
        };
        let (registration, page) = match (&first.scope, self.declaring_page(first)) {
            (Scope::Page, Some(page)) => {
                spec.only_page = Some(page.id().to_owned());
                (Registration::Page(page.id().to_owned()), Some(&**page))
            }
            (Scope::Section(section), _) => {
                let scope = SectionScope::new(section, self.config);
                (Registration::Section(scope), first_in_scope)
            }
            _ => (Registration::Site, None),
        };
        layout.add_spec(spec);
        Some(Compiled {
            contract,
            registration,
            page_path: page.map(|page| page.path.clone()),
            has_all,
            layout,
        })
    }

    fn compile_per_page(
        &self,
        definitions: &'a [Definition],
        inputs: &[Inputs],
        problems: &Problems,
    ) -> Option<Compiled> {
        let first = &definitions[0];
        for definition in definitions {
            problems.keep(per_page::check_no_static_filter(definition))?;
        }
        let mut tables = Vec::new();
        for (definition, inputs) in definitions.iter().zip(inputs) {
            // Each definition is judged alone, so that one page's fault doesn't hide another's.
            let own_problems = Problems::default();
            if let Some(table) = self.table(definition, inputs, &own_problems) {
                tables.extend(self.page_tables(definition, table, problems));
            }
            problems.extend(&own_problems.into_vec());
        }

        let mut layout = Layout::new(spec::tool_root(&first.name), self.config);
        let Some(tool) = per_page::add(&tables, self.pages.all, self.config, &mut layout, problems)
        else {
            if !problems.has_errors() {
                let error = first.error(&["from"], "has no page to answer for");
                problems.push(error.hint("check its `scope`, `where` and `fields`"));
            }
            return None;
        };
        Some(Compiled {
            contract: tool.contract,
            registration: Registration::EachPage(tool.inputs),
            page_path: Some(tool.first_page.path.clone()),
            has_all: false,
            layout,
        })
    }

    /// With `from: page`, each page that has any of the fields answers with its own. Otherwise the
    /// declaring page answers with the whole table.
    fn page_tables(
        &self,
        definition: &'a Definition,
        table: Table,
        problems: &Problems,
    ) -> Vec<PageTable<'a>> {
        let mut tables = Vec::new();
        if definition.is_from_page() {
            for table in table.split() {
                let record = &table.records[0];
                if let Some(number) = record.page
                    && record.value != json!({})
                {
                    tables.push(PageTable {
                        definition,
                        page: &self.pages.all[number],
                        shown: ShownTable::new(definition, table, self.media, problems),
                    });
                }
            }
        } else if let Some(page) = self.declaring_page(definition) {
            tables.push(PageTable {
                definition,
                page,
                shown: ShownTable::new(definition, table, self.media, problems),
            });
        }
        tables
    }
}
