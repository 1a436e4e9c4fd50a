//! Compiles the definitions that share a name into one tool.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::answers::{self, Contract, ToolKind};
use super::definition::{Definition, Scope};
use super::layout::Layout;
use super::{page_text, schema};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::memo::{Memo, fingerprint};
use crate::config::{Builtin, Config};
use crate::formats::data::Data;
use crate::records;
use crate::records::inputs::{self, Input, Pages};
use crate::records::table::Table;
use crate::runtime::spec::{self, InputSchema, Property, Spec, Type};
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
        definitions: &'a [Definition],
        problems: &Problems,
    ) -> Option<Arc<Compiled>> {
        let first = &definitions[0];
        let repeats: Vec<_> = definitions[1..]
            .iter()
            .filter_map(|other| duplicate(first, other))
            .collect();
        problems.extend(&repeats);
        let definitions = if repeats.is_empty() {
            definitions
        } else {
            &definitions[..1]
        };
        let scope = match &first.scope {
            Scope::Section(section) => {
                problems.keep(self.pages.in_section(section).map_err(|hint| {
                    first
                        .error(&["scope"], "has a scope that doesn't exist")
                        .hint(hint)
                }))
            }
            _ => Some(Vec::new()),
        };
        let inputs: Vec<_> = definitions
            .iter()
            .map(|definition| {
                self.inputs_of(definition)
                    .map_err(|errors| problems.extend(&errors))
                    .ok()
            })
            .collect();
        let (inputs, scope): (Vec<Vec<Input>>, _) =
            (inputs.into_iter().collect::<Option<_>>()?, scope?);

        let first_in_scope = scope.first().map(|page| &*self.pages.all[*page]);
        let own = definitions.iter().map(|definition| {
            let page = self.declaring_page(definition).map(|page| page.fingerprint);
            (
                definition.declaration.source.fingerprint,
                &definition.name,
                page,
            )
        });
        let read = inputs
            .iter()
            .flatten()
            .map(|input| input.fingerprint(&self.pages));
        let key = fingerprint(&(
            self.config.fingerprint,
            own.collect::<Vec<_>>(),
            read.collect::<Vec<_>>(),
            first_in_scope.map(|page| &page.path),
        ));
        let compiled = self.memo.try_get(key, || {
            let found = Problems::default();
            let compiled = self
                .compile_anew(definitions, &inputs, first_in_scope, &found)
                .filter(|_| !found.has_errors());
            let warnings = found.into_vec();
            match compiled {
                Some(compiled) => Ok(Arc::new(Compiled {
                    warnings,
                    ..compiled
                })),
                None => Err(warnings),
            }
        });
        problems.extend(
            compiled
                .as_ref()
                .map_or_else(|errors| errors, |compiled| &compiled.warnings),
        );
        compiled.ok()
    }

    fn inputs_of(&self, definition: &'a Definition) -> Result<Vec<Input<'a>>, Vec<Diagnostic>> {
        let pages = match &definition.scope {
            _ if !definition.is_from_page() => {
                return inputs::find(&definition.selection(), self.data, &self.pages);
            }
            Scope::Page => definition.page.iter().map(|page| page.number).collect(),
            Scope::Site => self.pages.in_section("").unwrap_or_default(),
            Scope::Section(section) => self.pages.in_section(section).unwrap_or_default(),
        };
        Ok(vec![Input::Pages(pages)])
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
        records::select(&selection, inputs, &self.pages, problems)
    }

    fn compile_anew(
        &self,
        definitions: &[Definition],
        inputs: &[Vec<Input>],
        first_in_scope: Option<&Page>,
        problems: &Problems,
    ) -> Option<Compiled> {
        let (first, base) = (&definitions[0], &self.config.base);
        let mut layout = Layout::new(spec::tool_root(&first.name), self.config);
        let (contract, mut spec) = match &inputs[0][..] {
            [Input::Pages(pages)] if first.builtin == Some(Builtin::GetPage) => {
                let pages: Vec<_> = pages.iter().map(|page| &self.pages.all[*page]).collect();
                page_text::add(first, &pages, base, &mut layout, problems)
            }
            _ if definitions.len() > 1 || (first.is_from_page() && first.scope != Scope::Page) => {
                return self.each_page(definitions, inputs, layout, problems);
            }
            own => {
                let mut table = self.table(first, own, problems)?;
                table.is_list &= !first.is_from_page();
                answers::add(first, &table, self.pages.all, &mut layout, problems)?
            }
        };
        let (registration, page_path) = match (&first.scope, self.declaring_page(first)) {
            (Scope::Page, Some(page)) => (
                Registration::Page(page.id().to_owned()),
                Some(page.path.clone()),
            ),
            (Scope::Section(section), _) => (
                Registration::Section(section.clone()),
                first_in_scope.map(|page| page.path.clone()),
            ),
            _ => (Registration::Site, None),
        };
        spec.only_page = if let Registration::Page(id) = &registration {
            Some(id.clone())
        } else {
            None
        };
        layout.add_spec(spec);
        Some(Compiled {
            contract,
            registration,
            page_path,
            layout,
            warnings: Vec::new(),
        })
    }

    /// A tool that answers differently on each page is a lookup by `page_id`, whose answers may be whole tools.
    fn each_page(
        &self,
        definitions: &[Definition],
        inputs: &[Vec<Input>],
        mut layout: Layout,
        problems: &Problems,
    ) -> Option<Compiled> {
        let tables = self.page_tables(definitions, inputs, problems);
        let nested = tables.iter().any(|(.., table)| table.is_list);
        let mut contracts = Vec::new();
        for (definition, page, table) in &tables {
            let mut own = Layout::new(spec::key_root(&layout.root, page.id()), self.config);
            let Some((contract, spec)) =
                answers::add(definition, table, self.pages.all, &mut own, problems)
            else {
                continue;
            };
            if nested {
                own.add_spec(spec);
            }
            layout.files.extend(own.files);
            layout.shared_work.extend(own.shared_work);
            contracts.push((*definition, page, contract));
        }
        let Some((first, first_page, mut contract)) = contracts.first().cloned() else {
            let error = definitions[0]
                .error(&["from"], "has no page to answer for")
                .hint("check its `scope`, `where` and `fields`");
            problems.extend((!problems.has_errors()).then_some(error).as_slice());
            return None;
        };
        for (definition, _, other) in &contracts[1..] {
            if !widen(&mut contract, other) {
                let error =
                    definition.error(&["name"], "takes other arguments here than on another page");
                problems.push(error.hint(format!(
                    "make it like the one at {}, or give it another name",
                    first.span(&["name"])
                )));
            }
        }

        let pages: Vec<&Arc<Page>> = contracts.iter().map(|(_, page, _)| *page).collect();
        let mut page_id = Property::new(
            Type::String,
            "The id, path or URL of the page to answer for.",
        );
        page_id.choices = Some(super::filters::choices(pages.iter().map(|page| page.id())))
            .filter(|ids| ids.len() == pages.len())
            .unwrap_or_default();
        let keys = spec::Keys {
            nested,
            ..page_text::page_keys(&mut layout, "page_id", &pages, &self.config.base)
        };
        layout.add_spec(Spec {
            input: InputSchema::requiring("page_id", page_id.clone()),
            keys: Some(keys),
            ..Spec::default()
        });
        contract
            .input
            .properties
            .shift_insert(0, "page_id".into(), page_id);
        contract.input.required.insert(0, "page_id".into());
        contract.sample["page_id"] = first_page.id().into();
        let registration = Registration::EachPage(
            contracts
                .iter()
                .map(|(_, page, own)| (page.id().to_owned(), own.input.clone()))
                .collect(),
        );
        Some(Compiled {
            contract,
            registration,
            page_path: Some(first_page.path.clone()),
            layout,
            warnings: Vec::new(),
        })
    }

    fn page_tables<'d>(
        &self,
        definitions: &'d [Definition],
        inputs: &[Vec<Input>],
        problems: &Problems,
    ) -> Vec<(&'d Definition, Arc<Page>, Table)> {
        let mut tables = Vec::new();
        for (definition, inputs) in definitions.iter().zip(inputs) {
            // Each definition is judged alone, so that one page's fault doesn't hide another's.
            let own = Problems::default();
            match self.table(definition, inputs, &own) {
                Some(table) if definition.is_from_page() => {
                    let answering = table
                        .records
                        .into_iter()
                        .filter(|record| record.value != json!({}));
                    tables.extend(answering.filter_map(|record| {
                        Some((
                            definition,
                            self.pages.all[record.page?].clone(),
                            Table {
                                records: vec![record],
                                is_list: false,
                            },
                        ))
                    }));
                }
                table => tables.extend(
                    table
                        .zip(self.declaring_page(definition).cloned())
                        .map(|(table, page)| (definition, page, table)),
                ),
            }
            problems.extend(&own.into_vec());
        }
        tables
    }
}

pub fn duplicate(first: &Definition, other: &Definition) -> Option<Diagnostic> {
    let on_two_pages =
        first.scope == Scope::Page && other.scope == Scope::Page && !first.is_in_same_file(other);
    let advice = match on_two_pages {
        true if first.description == other.description && first.untrusted == other.untrusted => {
            return None;
        }
        true => "pages can share a name only with the same description and `untrusted`",
        false => "a browser rejects the second, so rename one",
    };
    Some(
        other
            .error(&["name"], "is defined twice")
            .hint(format!("it is also at {}: {advice}", first.span(&["name"]))),
    )
}

/// Makes a contract cover another page's too, if they take the same arguments.
fn widen(contract: &mut Contract, other: &Contract) -> bool {
    if contract
        .input
        .sorted()
        .keys()
        .ne(other.input.sorted().keys())
        || (contract.kind == ToolKind::Value) != (other.kind == ToolKind::Value)
    {
        return false;
    }
    for (name, property) in &mut contract.input.properties {
        let theirs = &other.input.properties[name];
        if theirs.choices != property.choices {
            property.choices.clear();
        }
        property.kind = match (property.kind, theirs.kind) {
            (a, b) if a == b => a,
            (Type::Integer | Type::Number, Type::Integer | Type::Number) => Type::Number,
            _ => Type::String,
        };
    }
    let output: Value = schema::either(&contract.output, &other.output);
    contract.output = output;
    let new_fields: Vec<String> = other
        .fields
        .iter()
        .filter(|field| !contract.fields.contains(field))
        .cloned()
        .collect();
    contract.fields.extend(new_fields);
    true
}
