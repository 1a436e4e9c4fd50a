//! The arguments that shape a query's answer: `sort`, `limit`, `count_by`, `stats` and `fields`.

use std::cmp::Reverse;

use super::filters::check_is_plain;
use super::index::Columns;
use super::list_source::ListSource;
use crate::base::diagnostic::Result;
use crate::base::json::to_json;
use crate::base::text::shortened;
use crate::runtime::spec::{Property, Type};
use crate::search::packing::pack;

/// So that the description of `stats` stays within a browser's budget.
const MOST_UNIT_CHARS: usize = 80;

pub fn arguments(source: &ListSource, columns: &Columns) -> Vec<(&'static str, Property)> {
    let definition = source.definition;
    let one_of = |description: &str, choices| Property {
        choices,
        ..Property::new(Type::String, description)
    };
    let mut arguments = Vec::new();
    if !definition.sorts.is_empty() {
        let fields = definition.sort_fields().into_iter();
        let choices = fields.flat_map(|field| [field.to_owned(), format!("-{field}")]);
        arguments.push((
            "sort",
            one_of("The order; - is descending.", choices.collect()),
        ));
    }
    let limit = Property {
        maximum: definition
            .page_size
            .map(|most| u32::try_from(most).unwrap_or(u32::MAX)),
        ..Property::counting("Results per page.")
    };
    arguments.push(("limit", limit));
    if !definition.count_by.is_empty() {
        let description = "Give counts per value, not items.";
        arguments.push(("count_by", one_of(description, definition.count_by.clone())));
    }
    if !definition.stats.is_empty() {
        let with_units = columns.stats.iter().filter(|stats| !stats.unit.is_empty());
        let units = with_units.map(|stats| format!(" {} is in {}.", stats.field.field, stats.unit));
        let units = shortened(&String::from_iter(units), MOST_UNIT_CHARS);
        let description = format!("Give its sum, mean, min and max, not items. {units}");
        arguments.push((
            "stats",
            one_of(description.trim_end(), definition.stats.clone()),
        ));
    }
    if !columns.field_names.is_empty() {
        let fields = Property {
            items: Some(Box::new(one_of("", columns.field_names.clone()))),
            ..Property::new(Type::Array, "Only these fields.")
        };
        arguments.push(("fields", fields));
    }
    arguments
}

/// The field's file of the index.
pub fn sort_file(source: &ListSource, field: &str) -> Result<Vec<u8>> {
    check_is_plain(source.definition, "sorts", source.table.column(field))?;
    let mut ranks = source.table.ranks(field);
    if source.definition.selection().source_of(field) == "date" {
        order_pages_of_one_day(source, &mut ranks);
    }
    let mut packed = String::new();
    for rank in ranks {
        pack(rank, &mut packed);
    }
    Ok(to_json(&[packed]))
}

/// A page's `date` is a day, but its number follows the time too: the newest has the lowest.
fn order_pages_of_one_day(source: &ListSource, ranks: &mut [u32]) {
    let numbers = source.table.records.iter().map(|record| record.page);
    let Some(numbers) = numbers.collect::<Option<Vec<usize>>>() else {
        return;
    };
    let mut dated: Vec<usize> = (0..ranks.len()).filter(|index| ranks[*index] > 0).collect();
    dated.sort_by_key(|record| (ranks[*record], Reverse(numbers[*record])));
    for (rank, record) in (1..).zip(dated) {
        ranks[record] = rank;
    }
}
