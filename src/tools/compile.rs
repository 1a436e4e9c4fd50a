//! Compiles the definitions that share a name into one tool.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::json;

use super::contract::Contract;
use super::definition::{Definition, Scope};
use super::layout::Layout;
use super::per_page::{self, PageTable};
use super::{answers, page_text};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::memo::{Fingerprint, Memo, fingerprint};
use crate::config::{Builtin, Config};
use crate::formats::data::Data;
use crate::records;
use crate::records::inputs::{self, Input, Pages};
use crate::records::table::Table;
use crate::records::time::SiteZone;
use crate::runtime::spec::{self, InputSchema};
use crate::site::page::Page;
use crate::site::page_records::PageRecords;

pub type ToolMemo = Memo<Arc<Compiled>>;

/// The pages where a tool registers.
pub enum Registration {
    Site,
    Section(String),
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
    pub layout: Layout,
    warnings: Vec<Diagnostic>,
}

pub struct Compiler<'a> {
    pub config: &'a Config,
    pub data: &'a Data<'a>,
    pub pages: PageRecords<'a>,
    pub memo: &'a ToolMemo,
}

impl<'a> Compiler<'a> {
    pub fn compile(
        &self,
        mut definitions: &'a [Definition],
        problems: &Problems,
    ) -> Option<Arc<Compiled>> {
        let first = &definitions[0];
        let repeats: Vec<_> = definitions[1..]
            .iter()
            .filter_map(|other| duplicate(first, other))
            .collect();
        if !repeats.is_empty() {
            problems.extend(&repeats);
            definitions = &definitions[..1];
        }
        let first_in_scope = problems.keep(self.first_in_section(first));
        let mut inputs = Vec::new();
        for definition in definitions {
            match self.inputs_of(definition) {
                Ok(found) => inputs.push(found),
                Err(errors) => problems.extend(&errors),
            }
        }
        if inputs.len() < definitions.len() {
            return None;
        }
        let first_in_scope = first_in_scope?;

        let key = self.fingerprint(definitions, &inputs, first_in_scope);
        let compiled = self.memo.try_get(key, || {
            let found = Problems::default();
            match self.compile_anew(definitions, &inputs, first_in_scope, &found) {
                Some(compiled) if !found.has_errors() => Ok(Arc::new(Compiled {
                    warnings: found.into_vec(),
                    ..compiled
                })),
                _ => Err(found.into_vec()),
            }
        });
        match &compiled {
            Ok(compiled) => problems.extend(&compiled.warnings),
            Err(diagnostics) => problems.extend(diagnostics),
        }
        compiled.ok()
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

    fn inputs_of(&self, definition: &'a Definition) -> Result<Vec<Input<'a>>, Vec<Diagnostic>> {
        if !definition.is_from_page() {
            return inputs::find(&definition.selection(), self.data, &self.pages);
        }
        let pages = match &definition.scope {
            Scope::Page => definition.page.iter().map(|page| page.number).collect(),
            Scope::Site => self.pages.in_section("").unwrap_or_default(),
            Scope::Section(section) => self.pages.in_section(section).unwrap_or_default(),
        };
        Ok(vec![Input::Pages(pages)])
    }

    /// Of all that `compile_anew` reads.
    fn fingerprint(
        &self,
        definitions: &[Definition],
        inputs: &[Vec<Input>],
        first_in_scope: Option<&Page>,
    ) -> Fingerprint {
        let mut read = Vec::new();
        for (definition, inputs) in definitions.iter().zip(inputs) {
            read.push(definition.declaration.source.fingerprint);
            read.extend(self.declaring_page(definition).map(|page| page.fingerprint));
            read.extend(inputs.iter().map(|input| input.fingerprint(&self.pages)));
        }
        let scope_path = first_in_scope.map(|page| &page.path);
        fingerprint(&(
            self.config.fingerprint,
            &definitions[0].name,
            read,
            scope_path,
        ))
    }

    fn declaring_page(&self, definition: &Definition) -> Option<&'a Arc<Page>> {
        Some(&self.pages.all[definition.page.as_ref()?.number])
    }

    fn table(
        &self,
        definition: &Definition,
        inputs: &[Input],
        problems: &Problems,
    ) -> Option<Table> {
        let selection = definition.selection();
        if definition.is_from_page()
            && let Some(key) = selection.list_key
        {
            problems.push(selection.not_a_list(key));
            return None;
        }
        let zone = SiteZone::of(self.config);
        let mut table = records::select(&selection, inputs, &self.pages, zone, problems)?;
        if definition.is_from_page() {
            table.is_list = false;
        }
        Some(table)
    }

    fn compile_anew(
        &self,
        definitions: &'a [Definition],
        inputs: &[Vec<Input>],
        first_in_scope: Option<&Page>,
        problems: &Problems,
    ) -> Option<Compiled> {
        let first = &definitions[0];
        if definitions.len() > 1 || (first.is_from_page() && first.scope != Scope::Page) {
            return self.compile_per_page(definitions, inputs, problems);
        }
        let mut layout = Layout::new(spec::tool_root(&first.name), self.config);
        let (contract, mut spec) = match &inputs[0][..] {
            [Input::Pages(numbers)] if first.builtin == Some(Builtin::GetPage) => {
                let pages: Vec<_> = numbers.iter().map(|page| &self.pages.all[*page]).collect();
                page_text::add(first, &pages, &self.config.base, &mut layout, problems)
            }
            inputs => {
                let table = self.table(first, inputs, problems)?;
                answers::add(first, &table, self.pages.all, &mut layout, problems)?
            }
        };
        let (registration, page) = match (&first.scope, self.declaring_page(first)) {
            (Scope::Page, Some(page)) => {
                spec.only_page = Some(page.id().to_owned());
                (Registration::Page(page.id().to_owned()), Some(&**page))
            }
            (Scope::Section(section), _) => {
                (Registration::Section(section.clone()), first_in_scope)
            }
            _ => (Registration::Site, None),
        };
        layout.add_spec(spec);
        Some(Compiled {
            contract,
            registration,
            page_path: page.map(|page| page.path.clone()),
            layout,
            warnings: Vec::new(),
        })
    }

    fn compile_per_page(
        &self,
        definitions: &'a [Definition],
        inputs: &[Vec<Input>],
        problems: &Problems,
    ) -> Option<Compiled> {
        let first = &definitions[0];
        let mut tables = Vec::new();
        for (definition, inputs) in definitions.iter().zip(inputs) {
            // Each definition is judged alone, so that one page's fault doesn't hide another's.
            let own_problems = Problems::default();
            if let Some(table) = self.table(definition, inputs, &own_problems) {
                tables.extend(self.page_tables(definition, table));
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
            layout,
            warnings: Vec::new(),
        })
    }

    /// With `from: page`, each page that has any of the fields answers with its own. Otherwise the
    /// declaring page answers with the whole table.
    fn page_tables(&self, definition: &'a Definition, table: Table) -> Vec<PageTable<'a>> {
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
                        table,
                    });
                }
            }
        } else if let Some(page) = self.declaring_page(definition) {
            tables.push(PageTable {
                definition,
                page,
                table,
            });
        }
        tables
    }
}

/// The error for a second definition of a name, unless two pages may share it.
pub fn duplicate(first: &Definition, other: &Definition) -> Option<Diagnostic> {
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
