//! Makes the contract and the files of a value, list, lookup or query tool from its table.

use std::sync::Arc;

use serde_json::{Value, json};

use super::contract::{Contract, ToolKind};
use super::definition::Definition;
use super::layout::{Items, Layout};
use super::list_source::ListSource;
use super::shown::ShownTable;
use super::{index, keyed, query, schema};
use crate::base::diagnostic::Problems;
use crate::base::lint::Lint;
use crate::output::Body;
use crate::records::table::Table;
use crate::runtime::spec::{self, InputSchema, Property, Spec};
use crate::site::page::Page;

/// Adds the files to `layout`, all but the spec. `pages` are the site's.
pub fn add(
    definition: &Definition,
    shown: &ShownTable,
    pages: &[Arc<Page>],
    layout: &mut Layout,
    problems: &Problems,
) -> Option<(Contract, Spec)> {
    let ShownTable { table, items, .. } = shown;
    let row = shown.row();
    check_sizes(definition, table, items, layout, problems);

    let mut contract = Contract {
        kind: ToolKind::Value,
        input: InputSchema::default(),
        output: schema::of_answer(row),
        fields: (table.types.row.field_names().into_iter())
            .filter(|field| !table.computed.contains(field))
            .collect(),
        counted: Vec::new(),
        sample: json!({}),
    };
    let mut spec = Spec::default();
    if !table.is_list {
        add_value(table, &mut contract, layout);
    } else if let Some(field) = &definition.key {
        spec.keys = Some(keyed::add(
            definition,
            table.column(field),
            items,
            &mut contract,
            layout,
            problems,
        )?);
    } else {
        let source = ListSource {
            definition,
            table,
            pages,
            shown,
        };
        spec.list = Some(add_list(&source, &mut contract, layout, problems)?);
    }
    spec.input = contract.input.clone();
    Some((contract, spec))
}

/// Warns of the largest record, if it fits no answer.
fn check_sizes(
    definition: &Definition,
    table: &Table,
    items: &Items,
    layout: &Layout,
    problems: &Problems,
) {
    let budget = layout.budget;
    // An item's size counts the comma after it.
    let room = if table.is_list && definition.key.is_none() {
        layout
            .room()
            .saturating_sub(index::excerpt_chars(definition, budget))
    } else {
        budget + 1
    };
    let largest = items
        .sizes
        .iter()
        .zip(&table.records)
        .max_by_key(|(size, _)| **size);
    let Some((size, record)) = largest.filter(|(size, _)| **size > room) else {
        return;
    };
    let problem = format!(
        "has a record of {} characters, which takes an answer past `max_answer_chars` ({budget})",
        size - 1
    );
    let warning = definition
        .warning(Lint::LongAnswer, &[], problem)
        .at(record.span.clone());
    problems.push(warning.hint("publish less with `fields`, or raise `max_answer_chars`"));
}

/// An answer is always an object.
fn add_value(table: &Table, contract: &mut Contract, layout: &mut Layout) {
    let answer: Value = match table.records.first().map(|record| &record.value) {
        None => json!({}),
        Some(value) if value.is_object() => value.clone(),
        Some(value) => {
            let properties = json!({ "value": schema::of(&table.types.row) });
            contract.output = json!({ "type": "object", "properties": properties });
            json!({ "value": value })
        }
    };
    layout.add(spec::page_file(&layout.root, 1), Body::json(&answer));
}

fn add_list(
    source: &ListSource,
    contract: &mut Contract,
    layout: &mut Layout,
    problems: &Problems,
) -> Option<spec::List> {
    let mut list = layout.add_pages(&source.shown.items, source.list_page_size());
    contract.kind = ToolKind::List;
    contract.output = schema::list(schema::of(source.shown.row()));
    if source.definition.is_query() {
        list.index = Some(query::add(source, contract, layout, problems)?);
    }
    let page = Property::counting("An earlier answer's next_page.");
    contract.input.properties.insert("page".into(), page);
    Some(list)
}
