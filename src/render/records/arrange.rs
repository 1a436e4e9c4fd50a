//! Puts the items of a block in their order, and into their groups.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::keys::Block;
use super::roles::Role;
use super::view::View;
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::json::plain;
use crate::base::lint::Lint;
use crate::base::text::{capitalised, caseless, one_line};
use crate::records::fields::{filled_values, values_at};
use crate::records::reading::Reading;
use crate::records::selection::SortKey;
use crate::records::table::{self, Table};
use crate::records::types::Scalar;

/// Each group's heading, and the indexes of its items. Without `group_by` there is one, which has no
/// heading. `is_sorted` tells whether the author has given the table an order.
pub fn groups(
    block: &Block,
    is_sorted: bool,
    table: &Table,
    view: &View,
    problems: &Problems,
) -> Vec<(Option<String>, Vec<usize>)> {
    let mut order = Vec::from_iter(0..table.records.len());
    if block.layout.is_newest_first() && !is_sorted {
        problems.extend(put_newest_first(&mut order, block, table, view).as_slice());
    }
    order.truncate(block.limit.unwrap_or(usize::MAX));
    let Some(written) = &block.group_by else {
        return Vec::from_iter((!order.is_empty()).then_some((None, order)));
    };
    let field = SortKey::parse(written).field;
    if let Some(key) = order_of_groups(block, written, table) {
        let ranks = table.ranks(field);
        order.sort_by_key(|index| SortKey::parse(&key).place(ranks[*index]));
    }

    let mut groups = IndexMap::<String, (Option<String>, Vec<usize>)>::new();
    let mut others = Vec::new();
    for index in order {
        let values = filled_values(&table.records[index].value, &[field]);
        if values.is_empty() {
            others.push(index);
        }
        for title in values.into_iter().map(|value| one_line(&plain(value))) {
            let empty = || (Some(capitalised(&title)), Vec::new());
            let (_, members) = groups
                .entry(caseless(&title).to_string())
                .or_insert_with(empty);
            if members.last() != Some(&index) {
                members.push(index);
            }
        }
    }
    let mut groups = Vec::from_iter(groups.into_values());
    if !others.is_empty() {
        groups.push((Some(view.other_title.clone()), others));
    }
    groups
}

/// As a key of `sort`. Without one, groups stand in the order of their first records, as the parts
/// of a menu do.
fn order_of_groups(block: &Block, written: &str, table: &Table) -> Option<String> {
    let is_by_sort = block
        .sort
        .first()
        .is_some_and(|first| SortKey::parse(first).field == written);
    let has_order = table
        .column(written)
        .reading
        .scalar
        .is_some_and(Scalar::has_order);
    if written.starts_with('-') {
        Some(written.to_owned())
    } else if is_by_sort || !has_order {
        None
    } else if block.layout.is_newest_first() {
        Some(format!("-{written}"))
    } else {
        Some(written.to_owned())
    }
}

/// Gives a warning for dates that have no order.
fn put_newest_first(
    order: &mut [usize],
    block: &Block,
    table: &Table,
    view: &View,
) -> Option<Diagnostic> {
    let column = view
        .columns
        .iter()
        .find(|column| column.role == Some(Role::Start))?;
    let values = Vec::from_iter(
        view.shown
            .iter()
            .map(|record| values_at(record, &column.name).into_iter().next()),
    );
    let present = Vec::from_iter(values.iter().flatten().copied());
    let reading = Reading::of(&column.name, &present, None);
    if reading.doubt.is_some() || !reading.scalar.is_some_and(Scalar::has_order) {
        let problem = format!(
            "keeps the order of its file, since `{}` has values that aren't plainly dates",
            column.name
        );
        let warning = block
            .declaration
            .warning(Lint::AmbiguousValue, &[], problem);
        return Some(
            warning.hint("write them like `2026-03-01`, `2026-03` or `2026`, or give `sort`"),
        );
    }
    let ranks = table::ranks(values.into_par_iter(), &reading, &table.types.zone);
    order.sort_by_key(|index| SortKey::parse("-").place(ranks[*index]));
    None
}
