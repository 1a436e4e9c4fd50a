//! Writes counts, and the answer for each value of a `static` filter, as files for agents with only
//! GET. Each is the call's answer, with links added.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::definition::Definition;
use super::filters;
use super::groups::ValueGroup;
use super::layout::{Items, Layout, PagedAnswer};
use super::list_source::ListSource;
use crate::base::json::plain;
use crate::records::reading::Reading;
use crate::runtime::paging::{self, Paging};
use crate::runtime::spec::{self, Filter, Index};

type GroupsByField<'a> = IndexMap<&'a str, Vec<ValueGroup>>;

/// The `static` filters on a field.
fn filters_on<'a>(definition: &'a Definition, field: &str) -> impl Iterator<Item = &'a str> {
    let filters = definition.filters.iter();
    let on_field =
        filters.filter(move |(name, filter)| filter.is_static && filter.field(name) == field);
    on_field.map(|(name, _)| name.as_str())
}

fn value_root(layout: &Layout, filter: &str, group: &ValueGroup) -> String {
    spec::value_root(&layout.root, filter, &plain(&group.value))
}

/// What the longest `next_href` of these files takes, or 0 if there are none.
pub fn href_room(layout: &Layout, definition: &Definition, groups: &GroupsByField) -> usize {
    let mut roots = Vec::new();
    for (field, groups) in groups {
        roots.push(spec::counts_root(&layout.root, field));
        for filter in filters_on(definition, field) {
            roots.extend(groups.iter().map(|group| value_root(layout, filter, group)));
        }
    }
    let longest = roots.iter().max_by_key(|root| root.len());
    longest.map_or(0, |root| layout.next_href_room(root))
}

pub fn add(layout: &mut Layout, source: &ListSource, index: &Index, groups: &GroupsByField) {
    for (field, groups) in groups {
        add_counts(layout, source, index, field, groups);
        let names: Vec<&str> = filters_on(source.definition, field).collect();
        let reading = source.table.column(field).reading.for_equality();
        for filter in index
            .filters
            .iter()
            .filter(|filter| names.contains(&&*filter.name))
        {
            for group in groups {
                let arguments = arguments(filter, group, &reading);
                let room = paging::room(index.budget, index.href, &arguments);
                let answer = PagedAnswer {
                    key: "items",
                    entries: &source.shown.items,
                    chosen: &group.records,
                    totals: format!(r#""total":{}"#, group.records.len()),
                    paging: Paging::new(source.list_page_size(), room).of_records(
                        index,
                        &group.records,
                        1,
                    ),
                    arguments,
                };
                let root = value_root(layout, &filter.name, group);
                layout.add_answer(&root, &answer);
            }
        }
    }
}

/// As the call for this value echoes them.
fn arguments(filter: &Filter, group: &ValueGroup, reading: &Reading) -> Value {
    let value = if filters::takes_text(reading) {
        plain(&group.value).into()
    } else {
        group.meaning.clone()
    };
    match filter.many {
        Some(_) => json!({ &filter.name: [value] }),
        None => json!({ &filter.name: value }),
    }
}

fn add_counts(
    layout: &mut Layout,
    source: &ListSource,
    index: &Index,
    field: &str,
    groups: &[ValueGroup],
) {
    let filter = filters_on(source.definition, field).next();
    let entry = |group: &ValueGroup| {
        let mut entry = group.count();
        if let Some(filter) = filter {
            let first_page = spec::page_file(&value_root(layout, filter, group), 1);
            entry["href"] = layout.href(&first_page).into();
        }
        entry
    };
    let entries = Items::new(groups.par_iter().map(entry));
    let mut largest_first: Vec<u32> = (0..groups.len() as u32).collect();
    largest_first.sort_by_key(|number| Reverse(groups[*number as usize].records.len()));

    let is_callable = index.counts.iter().any(|counted| counted == field);
    let arguments = if is_callable {
        json!({ "count_by": field })
    } else {
        json!({})
    };
    let (total, distinct) = (source.table.records.len(), groups.len());
    let answer = PagedAnswer {
        key: "counts",
        entries: &entries,
        chosen: &largest_first,
        totals: format!(r#""total":{total},"distinct":{distinct}"#),
        paging: Paging::new(
            usize::MAX,
            paging::room(index.budget, index.href, &arguments),
        ),
        arguments,
    };
    layout.add_answer(&spec::counts_root(&layout.root, field), &answer);
}
