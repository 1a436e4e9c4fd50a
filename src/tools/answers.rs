//! Makes the contract and the files of a value, list, lookup or query tool from its records.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::definition::Definition;
use super::layout::{Items, Layout};
use super::schema::{self, Shape};
use super::{filters, index};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::json::plain;
use crate::base::limits;
use crate::base::lint::Lint;
use crate::base::text::trimmed;
use crate::output::Body;
use crate::records::fields::values_at;
use crate::records::secrets;
use crate::records::table::{Record, Table};
use crate::runtime::names::file_name;
use crate::runtime::spec::{self, InputSchema, Property, Spec, Type};
use crate::site::page::Page;

const DEFAULT_PAGE_SIZE: usize = 10;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ToolKind {
    Value,
    List,
    Lookup,
    Query,
}

#[derive(Clone)]
pub struct Contract {
    pub kind: ToolKind,
    pub input: InputSchema,
    pub output: Value,
    /// The published top-level fields.
    pub fields: Vec<String>,
    /// Arguments that give an answer.
    pub sample: Value,
}

/// Adds the files to `layout`, all but the spec.
pub fn add(
    definition: &Definition,
    table: &Table,
    pages: &[Arc<Page>],
    layout: &mut Layout,
    problems: &Problems,
) -> Option<(Contract, Spec)> {
    let records = &table.records[..];
    let (items, shape) = (
        Items::new(records.iter().map(|record| &record.value)),
        Shape::of(records.iter().map(|record| &record.value)),
    );
    problems.extend(error_field(definition, records).as_slice());
    problems.extend(&secrets::lint(&definition.declaration, records));
    if records.is_empty() && definition.builtin.is_none() {
        let warning = definition.warning(Lint::EmptyTool, &["where"], "publishes no record");
        problems.push(warning.hint("check its data and its `where`"));
    }
    let in_pages = table.is_list && definition.key.is_none();
    let room = if in_pages {
        layout
            .room()
            .saturating_sub(index::excerpt_chars(definition, layout.budget))
    } else {
        layout.budget + 1
    };
    if let Some((size, record)) = items
        .sizes
        .iter()
        .zip(records)
        .filter(|(size, _)| **size > room)
        .max_by_key(|(size, _)| **size)
    {
        let problem = format!(
            "has a record of {} characters, which takes an answer past `max_answer_chars` ({})",
            size - 1,
            layout.budget
        );
        problems.push(
            definition
                .warning(Lint::LongAnswer, &[], problem)
                .at(record.span.clone())
                .hint("publish less with `fields`, or raise `max_answer_chars`"),
        );
    }

    let mut contract = Contract {
        kind: ToolKind::Value,
        input: InputSchema::default(),
        output: if in_pages {
            shape.schema()
        } else {
            shape.object_schema()
        },
        fields: shape.field_names(),
        sample: json!({}),
    };
    let mut spec = Spec::default();
    if !table.is_list {
        let value = records
            .first()
            .map_or(json!({}), |record| record.value.clone());
        let answer = if value.is_object() {
            value
        } else {
            json!({ "value": value })
        };
        contract.output = Shape::of([&answer]).schema();
        layout.add(spec::page_file(&layout.root, 1), Body::json(&answer));
    } else if let Some(field) = &definition.key {
        spec.keys = Some(add_lookup(
            definition,
            field,
            records,
            &items,
            &mut contract,
            layout,
            problems,
        )?);
    } else {
        spec.list = Some(add_list(
            definition,
            table,
            pages,
            &items,
            &mut contract,
            layout,
            problems,
        )?);
    }
    spec.input = contract.input.clone();
    Some((contract, spec))
}

fn add_list(
    definition: &Definition,
    table: &Table,
    pages: &[Arc<Page>],
    items: &Arc<Items>,
    contract: &mut Contract,
    layout: &mut Layout,
    problems: &Problems,
) -> Option<spec::List> {
    let records = &table.records;
    let columns: Vec<_> = definition
        .filters
        .iter()
        .map(|(name, filter)| problems.keep(filters::column(definition, name, filter, records)))
        .collect();
    let columns: Vec<_> = columns.into_iter().collect::<Option<_>>()?;
    let (mut item, properties) = (contract.output.clone(), &mut contract.input.properties);
    if !definition.search.is_empty() {
        let query = Property::new(
            Type::String,
            format!(
                "Words or a question to search for in: {}.",
                definition.search.join(", ")
            ),
        );
        properties.insert(
            "query".into(),
            Property {
                max_length: Some(limits::QUERY_CHARS),
                ..query
            },
        );
        item = schema::either(
            &item,
            &json!({ "type": "object", "properties": { "excerpt": { "type": "string" } } }),
        );
    }
    properties.extend(
        columns
            .iter()
            .map(|column| (column.filter.name.clone(), column.property.clone())),
    );
    properties.insert(
        "page".into(),
        Property::counting(
            "Which page of results. Default 1; an answer's next_page gives the next.",
        ),
    );
    contract.kind = if definition.is_query() {
        ToolKind::Query
    } else {
        ToolKind::List
    };
    contract.output = schema::list(item);

    let page_size = definition.page_size.unwrap_or(DEFAULT_PAGE_SIZE);
    let mut list = layout.add_pages(items, page_size);
    list.index = definition.is_query().then(|| {
        index::add(
            layout, definition, records, pages, items, columns, page_size,
        )
    });
    Some(list)
}

fn add_lookup(
    definition: &Definition,
    field: &str,
    records: &[Record],
    items: &Arc<Items>,
    contract: &mut Contract,
    layout: &mut Layout,
    problems: &Problems,
) -> Option<spec::Keys> {
    let (mut keys, mut seen) = (
        Vec::with_capacity(records.len()),
        FxHashMap::<String, &Record>::default(),
    );
    for (id, record) in records.iter().enumerate() {
        let refuse = |problem: String, hint: String| {
            problems.push(
                definition
                    .error(&[], problem)
                    .at(record.span.clone())
                    .hint(hint),
            )
        };
        let key = match values_at(&record.value, field)[..] {
            [key]
                if !key.is_object()
                    && !trimmed(&plain(key)).is_empty()
                    && plain(key).chars().count() <= limits::ARGUMENT_CHARS =>
            {
                key
            }
            _ => {
                refuse(
                    format!("has a record without a usable `{field}`"),
                    format!(
                        "give each record one short `{field}`, or leave this one out with `where`"
                    ),
                );
                continue;
            }
        };
        let text = plain(key);
        if let Some(first) = seen.insert(file_name(&text), record) {
            refuse(
                format!("has two records with the {field} `{text}`"),
                format!("the other is at {}: a key must name one record", first.span),
            );
        }
        let label = ["title", "name"]
            .into_iter()
            .filter(|label| *label != field)
            .find_map(|label| Some((label, record.value.get(label)?.as_str()?)));
        keys.push((key.clone(), label));
        let items = items.clone();
        layout.add(
            spec::part_file(&spec::key_root(&layout.root, &text), 1),
            Body::lazy(move || items.json[id].clone().into()),
        );
    }
    if problems.has_errors() {
        return None;
    }

    let all_integers = !keys.is_empty() && keys.iter().all(|(key, _)| key.is_i64());
    let mut property = Property::new(
        if all_integers {
            Type::Integer
        } else {
            Type::String
        },
        format!("The {field} of the record to return."),
    );
    if !all_integers {
        keys.iter_mut()
            .for_each(|(key, _)| *key = plain(key).into());
        // An enum must list every key, so keys that differ only in case rule it out.
        property.choices = Some(filters::choices(
            keys.iter().filter_map(|(key, _)| key.as_str()),
        ))
        .filter(|choices| choices.len() == keys.len())
        .unwrap_or_default();
    }
    contract.kind = ToolKind::Lookup;
    contract.input = InputSchema::requiring(field, property);
    contract.sample = keys
        .first()
        .map_or(json!({}), |(key, _)| json!({ field: key }));
    Some(layout.add_keys(field, &keys, definition.page_size.unwrap_or(usize::MAX)))
}

fn error_field(definition: &Definition, records: &[Record]) -> Option<Diagnostic> {
    let record = records
        .iter()
        .find(|record| record.value.get("error").is_some())?;
    let error = definition.error(
        &[],
        "publishes a field named `error`, which would pass for a failed call",
    );
    Some(
        error
            .at(record.span.clone())
            .hint("rename the field, or leave it out with `fields`"),
    )
}
