//! Checks that each field that a selection names exists, and is published if its use would reveal
//! it.

use super::fields::{collect_paths, covers, values_at};
use super::inputs::{DEFAULT_PAGE_FIELDS, Pages};
use super::load::LoadedRecords;
use super::selection::{Mention, Purpose, Selection};
use crate::base::diagnostic::{Problems, nearest, suggest};

pub fn check(
    selection: &Selection,
    loaded: &LoadedRecords,
    pages: &dyn Pages,
    problems: &Problems,
) {
    for mention in selection.mentions() {
        let Mention { field, path, .. } = &mention;
        if !exists(field, loaded) {
            let verb = if mention.purpose == Purpose::Publish {
                "publishes"
            } else {
                "names"
            };
            let error = selection.declaration.error(
                path,
                format_args!("{verb} the field `{field}`, which no record has"),
            );
            problems.push(error.hint(hint(field, loaded, pages)));
        } else if would_reveal(&mention, loaded) && !is_published(field, selection, loaded) {
            let error = selection.declaration.error(
                path,
                format_args!("uses the unpublished field `{field}` in `{}`", path[0]),
            );
            problems.push(
                error.hint(
                    "answers would reveal it: add it to `fields`, or select on it with `where`",
                ),
            );
        }
    }
}

/// Without any record, no field can be told from a slip.
fn exists(field: &str, loaded: &LoadedRecords) -> bool {
    let mut values = loaded.records.iter().map(|record| &record.value);
    loaded.records.is_empty()
        || loaded.known_fields.contains(field)
        || values.any(|value| value.get(field).is_some() || !values_at(value, field).is_empty())
}

fn would_reveal(mention: &Mention, loaded: &LoadedRecords) -> bool {
    let is_public_anyway = loaded.has_pages && mention.is_search_of_page_text();
    mention.purpose != Purpose::Choose && !is_public_anyway
}

fn is_published(field: &str, selection: &Selection, loaded: &LoadedRecords) -> bool {
    if let Some(fields) = selection.fields {
        return fields.iter().any(|published| covers(published, field));
    }
    !loaded.has_only_pages() || DEFAULT_PAGE_FIELDS.contains(&field)
}

fn hint(field: &str, loaded: &LoadedRecords, pages: &dyn Pages) -> String {
    const SAMPLED_RECORDS: usize = 1000;
    let mut paths = loaded.known_fields.clone();
    for record in loaded.records.iter().take(SAMPLED_RECORDS) {
        let front = record
            .page
            .map(|page| pages.front_matter(page).root.published());
        collect_paths(
            front.as_ref().unwrap_or(&record.value),
            &mut String::new(),
            &mut paths,
        );
    }
    let names = || paths.iter().map(String::as_str);
    let first_row = loaded
        .records
        .first()
        .filter(|record| record.page.is_none());
    match (nearest(field, names()), first_row) {
        (Some(name), Some(record)) => format!("{} has `{name}`", record.span.source.name),
        _ => suggest(field, names()),
    }
}
