//! A tool's table, with its records as answers show them.

use std::borrow::Cow;
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::Value;

use super::addresses::Addresses;
use super::definition::Definition;
use super::layout::Items;
use crate::base::diagnostic::Problems;
use crate::base::lint::Lint;
use crate::config::selection::FieldEntry;
use crate::media::Media;

use crate::records::table::Table;
use crate::records::types::ColumnType;

pub struct ShownTable {
    pub table: Table,
    /// With the fields of `show`.
    pub items: Arc<Items>,
    /// With every published field. The built-in search gives no more than its items.
    pub whole: Arc<Items>,
    /// The types of those two, where they have fewer fields than the table's records.
    item_row: Option<ColumnType>,
    whole_row: Option<ColumnType>,
}

/// `None` stands for the table's records as they are.
fn items_of(
    records: Option<Vec<Value>>,
    table: &Table,
    addresses: &Addresses,
) -> (Arc<Items>, Option<ColumnType>) {
    let row = records
        .as_ref()
        .map(|records| ColumnType::declared(records, &table.types.declared));
    let item = |index: usize| {
        let record = &table.records[index];
        let value = records
            .as_ref()
            .map_or(&record.value, |records| &records[index]);
        addresses
            .completed(value, record)
            .map_or(Cow::Borrowed(value), Cow::Owned)
    };
    (
        Items::new((0..table.records.len()).into_par_iter().map(item)),
        row,
    )
}

impl ShownTable {
    pub fn new(definition: &Definition, table: Table, media: &Media, problems: &Problems) -> Self {
        let addresses = Addresses {
            media: definition.builtin.is_none().then_some(media),
            key: definition.key.as_deref(),
        };
        check_records(definition, &table, problems);
        let show: Vec<&str> = definition.show.iter().map(String::as_str).collect();
        let (items, item_row) = items_of(table.shown(&show), &table, &addresses);
        let (whole, whole_row) = if show.is_empty() || definition.builtin.is_some() {
            (items.clone(), item_row.clone())
        } else {
            items_of(table.published(&show), &table, &addresses)
        };
        Self {
            table,
            items,
            whole,
            item_row,
            whole_row,
        }
    }

    /// The type of an item.
    pub fn row(&self) -> &ColumnType {
        self.item_row.as_ref().unwrap_or(&self.table.types.row)
    }

    pub fn whole_row(&self) -> &ColumnType {
        self.whole_row.as_ref().unwrap_or(&self.table.types.row)
    }
}

fn check_records(definition: &Definition, table: &Table, problems: &Problems) {
    let records = &table.records;
    if let Some(record) = records
        .iter()
        .find(|record| record.value.get("error").is_some())
    {
        let problem = "publishes a field named `error`, which would pass for a failed call";
        let error = definition.error(&[], problem).at(record.span.clone());
        problems.push(error.hint("rename the field, or leave it out with `fields`"));
    }

    let is_renamed_text = |entry: &FieldEntry| entry.name == "text" && entry.is_renamed();
    if definition.search.iter().any(|field| field == "text")
        && definition.selection().entries().iter().any(is_renamed_text)
        && records.iter().any(|record| record.page.is_some())
    {
        let problem = "searches each page's own text, and not the field that `fields` names `text`";
        let warning = definition.warning(Lint::AmbiguousValue, &["search", "text"], problem);
        problems.push(warning.hint("give that field another name"));
    }
    if records.is_empty() && definition.builtin.is_none() {
        let warning = definition.warning(Lint::EmptyTool, &["where"], "publishes no record");
        problems.push(warning.hint("check its data and its `where`"));
    }
}
