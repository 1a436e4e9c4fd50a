//! Makes the arguments and the files that a query tool has beyond a list's.

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use super::contract::{Contract, ToolKind};
use super::groups::{self, ValueGroup};
use super::index::{self, Columns};
use super::layout::Layout;
use super::list_source::ListSource;
use super::lists::Lists;
use super::{controls, field_choice, filters, schema, static_files, stats};
use crate::base::diagnostic::Problems;
use crate::base::limits;
use crate::base::text::shortened;
use crate::runtime::spec::{Index, Property, Type};

/// Of the searched fields, so that the description of `query` stays within a browser's budget.
const MOST_NAMED_CHARS: usize = 100;

/// `None` once `problems` has an error.
pub fn add(
    source: &ListSource,
    contract: &mut Contract,
    layout: &mut Layout,
    problems: &Problems,
) -> Option<Index> {
    let ListSource {
        definition, table, ..
    } = *source;
    let lists = Lists::of(definition, table);
    let filters: Vec<_> = Vec::from_iter(&definition.filters)
        .into_par_iter()
        .map(|(name, keys)| {
            problems.keep(filters::column(
                definition, name, keys, table, &lists, problems,
            ))
        })
        .collect();
    let sorts: Vec<_> = (definition.sort_fields().into_iter())
        .map(|field| problems.keep(controls::sort_file(source, field)))
        .collect();
    let stats: Vec<_> = (definition.stats.par_iter())
        .map(|field| problems.keep(stats::column(definition, field, table)))
        .collect();
    let filters = filters.into_iter().collect::<Option<_>>()?;
    let groups = counted_groups(source, problems)?;
    let count_file = |field: &String| groups::file(&groups[field.as_str()]);
    let field_names = field_choice::names(source);
    let columns = Columns {
        filters,
        lists: lists.files(),
        sorts: sorts.into_iter().collect::<Option<_>>()?,
        counts: definition.count_by.iter().map(count_file).collect(),
        stats: stats.into_iter().collect::<Option<_>>()?,
        field_sizes: field_choice::size_files(source, &field_names),
        field_names,
    };
    add_arguments(source, &columns, contract);
    contract.counted = groups.keys().map(|field| field.to_string()).collect();
    let mut index = index::add(layout, source, columns);
    index.href = static_files::href_room(layout, definition, &groups);
    static_files::add(layout, source, &index, &groups);
    Some(index)
}

/// For each field that calls count by, or that a `static` filter reads.
fn counted_groups<'a>(
    source: &ListSource<'a>,
    problems: &Problems,
) -> Option<IndexMap<&'a str, Vec<ValueGroup>>> {
    let definition = source.definition;
    let static_fields = (definition.filters.iter())
        .filter(|(_, filter)| filter.is_static)
        .map(|(name, filter)| filter.field(name));
    let counted = definition.count_by.iter().map(String::as_str);
    let fields = Vec::from_iter(IndexSet::<&str>::from_iter(counted.chain(static_fields)));
    let groups_of = |field: &'a str| {
        let column = source.table.column(field);
        problems.keep(filters::check_is_plain(definition, "count_by", column))?;
        Some((field, groups::of(column, &source.table.types.zone)))
    };
    let all: Vec<_> = fields.into_par_iter().map(groups_of).collect();
    all.into_iter().collect()
}

fn add_arguments(source: &ListSource, columns: &Columns, contract: &mut Contract) {
    let definition = source.definition;
    let mut item = schema::of(source.shown.whole_row());
    let arguments = &mut contract.input.properties;
    if !definition.search.is_empty() {
        let searched = shortened(&definition.search.join(", "), MOST_NAMED_CHARS);
        let description = match definition.builtin {
            Some(_) => "Words or a question.".into(),
            None => format!("Words or a question to search for in: {searched}."),
        };
        let mut query = Property::new(Type::String, description);
        query.max_length = Some(limits::QUERY_CHARS);
        arguments.insert("query".into(), query);
        let has_pages = source
            .table
            .records
            .iter()
            .any(|record| record.page.is_some());
        let has_sections = has_pages && definition.search.iter().any(|field| field == "text");
        item = schema::hit(&item, has_sections);
    }
    for column in &columns.filters {
        arguments.insert(column.filter.name.clone(), column.property.clone());
    }
    for (name, property) in controls::arguments(source, columns) {
        arguments.entry(name.into()).or_insert(property);
    }
    contract.kind = ToolKind::Query;
    contract.output = schema::query(item);
    let has_range = columns
        .filters
        .iter()
        .any(|column| column.filter.op.is_range());
    if definition.builtin.is_none() && (has_range || !columns.stats.is_empty()) {
        schema::add_skipped(&mut contract.output);
    }
    if !definition.count_by.is_empty() {
        schema::add_counts(&mut contract.output);
    }
    if !columns.stats.is_empty() {
        schema::add_stats(&mut contract.output);
    }
}
