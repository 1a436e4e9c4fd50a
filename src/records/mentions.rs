//! Checks that each field that a selection names exists, and is published if its use would reveal
//! it.

use super::column::Column;
use super::computed::Computed;
use super::fields::{overlap, picks_item, without_positions};
use super::inputs::{DEFAULT_PAGE_FIELDS, Pages, is_own_page_field};
use super::load::LoadedRecords;
use super::selection::{Mention, Purpose, Selection, is_page_url};
use crate::base::diagnostic::{Problems, nearest, suggest};
use crate::config::selection::FieldType;

pub fn check(
    selection: &Selection,
    mentions: &[Mention],
    loaded: &LoadedRecords,
    pages: &dyn Pages,
    problems: &Problems,
) {
    let declaration = selection.declaration;
    for mention in mentions {
        let Mention { field, path, .. } = mention;
        let source = selection.source_of(field);
        let computed = Computed::find(&source, loaded);
        if computed.is_none() && !loaded.has(field) && !loaded.has(&source) {
            // Where it is a new name, the entry of `fields` has the fault.
            let has_fault = source == *field || !selection.has_entry(field);
            if has_fault && !is_absent_flag(mention, selection) {
                let verb = match mention.purpose {
                    Purpose::Publish => "publishes",
                    _ => "names",
                };
                let problem = format!("{verb} the field `{field}`, which no record has");
                let hint = hint(&source, loaded, pages);
                problems.push(declaration.error(path, problem).hint(hint));
            }
            continue;
        }
        if needs_name(mention, selection, loaded) {
            let problem = format!("picks an item with `{field}`, which needs a name of its own");
            let keys = without_positions(field);
            let name = keys.rsplit('.').next().unwrap_or_default();
            let hint = format!("put `{{ {name}: {field} }}` in `fields`, and use that name");
            problems.push(declaration.error(path, problem).hint(hint));
            continue;
        }
        if let Some(computed) = computed.filter(|_| {
            !loaded.has_only_pages()
                || !is_own_page_field(source.split('.').next().unwrap_or_default())
        }) {
            let (records, reading) = (&loaded.records, &computed.dates(&loaded.records));
            problems.keep(
                Column {
                    field: computed.base,
                    records,
                    reading,
                }
                .check_order(selection),
            );
        }
        let base = computed
            .and(Computed::parse(field))
            .map(|parsed| parsed.base);
        let is_published = |field| is_published(field, selection, loaded);
        if would_reveal(mention, loaded) && !is_published(field) && !base.is_some_and(is_published)
        {
            let problem = format!("uses the unpublished field `{field}` in `{}`", path[0]);
            let mut entries = selection.entries().iter();
            let hint = match entries.find(|entry| entry.path == *field) {
                Some(entry) => format!("`fields` renames it: write `{}`", entry.name),
                None => "answers would reveal it: add it to `fields`, or select on it with `where`"
                    .into(),
            };
            problems.push(declaration.error(path, problem).hint(hint));
        }
    }
}

/// One like `draft`, which `types` and `where` both name, and which only some records ever have.
fn is_absent_flag(mention: &Mention, selection: &Selection) -> bool {
    mention.purpose == Purpose::Choose
        && selection.declared_type(mention.field) == Some(FieldType::Boolean)
        && selection
            .conditions()
            .any(|(field, _)| field == mention.field)
}

/// A table keeps each list whole or not at all, so one item has no place there but under a name.
fn needs_name(mention: &Mention, selection: &Selection, loaded: &LoadedRecords) -> bool {
    let field = mention.field;
    let is_in_table = match mention.purpose {
        Purpose::Publish => mention.path[0] != "fields" || selection.has_entry(field),
        Purpose::Read | Purpose::Search => true,
        Purpose::Choose | Purpose::Join => false,
    };
    is_in_table
        && without_positions(field) != field
        && (loaded.records.iter()).any(|record| picks_item(&record.value, field))
}

fn would_reveal(mention: &Mention, loaded: &LoadedRecords) -> bool {
    let is_public_anyway = loaded.has_pages && mention.is_search_of_page_text();
    matches!(mention.purpose, Purpose::Read | Purpose::Search) && !is_public_anyway
}

/// A part will do, since a table has nothing but what is published.
fn is_published(field: &str, selection: &Selection, loaded: &LoadedRecords) -> bool {
    if let Some(fields) = selection.fields {
        return fields.iter().any(|entry| overlap(&entry.name, field));
    }
    !loaded.has_only_pages() || DEFAULT_PAGE_FIELDS.contains(&field)
}

fn hint(field: &str, loaded: &LoadedRecords, pages: &dyn Pages) -> String {
    if let Some(computed) = Computed::parse(field).filter(|parsed| loaded.has(parsed.base)) {
        let (base, kind) = (computed.base, computed.needed_type());
        return format!("no `{base}` is a {kind}: add `types: {{{base}: {kind}}}`");
    }
    if is_page_url(field) {
        return "only a record that `pages_from` in toolpress.yaml makes a page of has it".into();
    }
    let paths = loaded.paths(pages);
    let names = || paths.iter().map(String::as_str);
    let has_own = |name: &str| {
        let first = loaded.records.first()?;
        let is_own = first.page.is_none() && !loaded.known_fields.contains(name);
        is_own.then(|| format!("{} has `{name}`", first.span.source.name))
    };
    nearest(field, names())
        .and_then(has_own)
        .unwrap_or_else(|| suggest(field, names()))
}
