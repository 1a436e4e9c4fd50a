//! A tool that answers differently on each page. It is a lookup by `page_id`, whose answers may be
//! whole tools.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::contract::Contract;
use super::definition::Definition;
use super::filters::choices_of_all;
use super::layout::Layout;
use super::shown::ShownTable;
use super::{answers, page_text};
use crate::base::diagnostic::{Problems, Result};
use crate::config::Config;
use crate::runtime::spec::{self, InputSchema, Keys, Property, Spec, Type};
use crate::site::page::Page;

/// What one page answers from.
pub struct PageTable<'a> {
    pub definition: &'a Definition,
    pub page: &'a Arc<Page>,
    pub shown: ShownTable,
}

pub struct PerPageTool<'a> {
    /// Covers all pages, and has `page_id`.
    pub contract: Contract,
    /// The arguments on each page, by its id.
    pub inputs: BTreeMap<String, InputSchema>,
    pub first_page: &'a Page,
}

/// The manifest has one entry for all pages, so it couldn't link to each page's files.
pub fn check_no_static_filter(definition: &Definition) -> Result<()> {
    let mut filters = definition.filters.iter();
    let Some((name, _)) = filters.find(|(_, filter)| filter.is_static) else {
        return Ok(());
    };
    let problem = "answers differently on each page, so no filter of it can be `static`";
    let error = definition.error(&["filters", name, "static"], problem);
    Err(error.hint("remove `static`, or give each page's tool a name of its own"))
}

/// Adds all the files to `layout`. `None` if no page has an answer.
pub fn add<'a>(
    tables: &[PageTable<'a>],
    site_pages: &[Arc<Page>],
    config: &Config,
    layout: &mut Layout,
    problems: &Problems,
) -> Option<PerPageTool<'a>> {
    let nested = tables.iter().any(|table| table.shown.table.is_list);
    let mut answering: Vec<(&PageTable, Contract)> = Vec::new();
    for own in tables {
        let mut own_layout = Layout::new(spec::key_root(&layout.root, own.page.id()), config);
        let Some((contract, spec)) = answers::add(
            own.definition,
            &own.shown,
            site_pages,
            &mut own_layout,
            problems,
        ) else {
            continue;
        };
        if nested {
            own_layout.add_spec(spec);
        }
        layout.files.extend(own_layout.files);
        layout.shared_work.extend(own_layout.shared_work);
        answering.push((own, contract));
    }

    let (first, mut contract) = answering.first()?.clone();
    for (own, other) in &answering[1..] {
        if contract.takes_arguments_of(other) {
            contract.widen(other);
            continue;
        }
        let error = own
            .definition
            .error(&["name"], "takes other arguments here than on another page");
        let model = first.definition.span(&["name"]);
        problems.push(error.hint(format!(
            "make it like the one at {model}, or give it another name"
        )));
    }

    let pages: Vec<&Arc<Page>> = answering
        .iter()
        .map(|(answered, _)| answered.page)
        .collect();
    let mut page_id = Property::new(
        Type::String,
        "The id, path or URL of the page to answer for.",
    );
    page_id.choices = choices_of_all(pages.iter().map(|page| page.id()));
    let keys = page_text::page_keys(layout, "page_id", &pages, &config.base);
    layout.add_spec(Spec {
        input: InputSchema::requiring("page_id", page_id.clone()),
        keys: Some(Keys { nested, ..keys }),
        ..Spec::default()
    });
    contract
        .input
        .properties
        .shift_insert(0, "page_id".into(), page_id);
    contract.input.required.insert(0, "page_id".into());
    contract.counted.clear();
    contract.sample["page_id"] = first.page.id().into();

    let inputs = answering
        .into_iter()
        .map(|(answered, contract)| (answered.page.id().to_owned(), contract.input));
    Some(PerPageTool {
        contract,
        inputs: inputs.collect(),
        first_page: first.page,
    })
}
