//! Stops where a table leaves it open which column a cell is in: a row with too few cells may have
//! put a private value into a published column, and two columns may have one name.

use std::cell::LazyCell;

use super::inputs::{Catalogue, Input};
use super::selection::Selection;
use crate::base::diagnostic::Problems;
use crate::base::lint::Lint;
use crate::privacy::flags::Flag;
use crate::privacy::vocabulary::Place;

/// `private` are the fields that are left out on a guess.
pub fn check(
    selection: &Selection,
    inputs: &[Input],
    private: &[String],
    catalogue: &Catalogue,
    problems: &Problems,
) {
    for input in inputs {
        let Input::Data(pointed, source) = input else {
            continue;
        };
        let Some(remarks) = catalogue.data.remarks(&source.name) else {
            continue;
        };
        let mentions = LazyCell::new(|| selection.mentions());
        for (name, span) in &remarks.repeated {
            let is_named = mentions.iter().any(|mention| mention.field == name);
            if is_named || selection.fields.is_none() || Flag::named(name, Place::Record).is_some()
            {
                let problem =
                    format!("can't tell which column is `{name}`: the name is given twice");
                let error = selection.declaration.error(&[], problem).at(span.clone());
                problems.push(error.hint("rename one of them, or leave both out of `fields`"));
            }
        }
        let mut uneven = remarks
            .warnings
            .iter()
            .filter(|warning| warning.lint == Some(Lint::UnevenRow))
            .peekable();
        let Some(first) = pointed
            .node
            .items()
            .first()
            .filter(|_| uneven.peek().is_some())
        else {
            continue;
        };
        let mut columns = first.entries().iter().filter_map(|(name, _)| name.text());
        let is_delicate = |name: &&str| {
            !selection.publishes_part_of(name)
                || private.iter().any(|field| field == name)
                || Flag::named(name, Place::Record).is_some()
        };
        let Some(column) = columns.find(is_delicate) else {
            continue;
        };
        for warning in uneven {
            let problem = format!("can't tell which cell is `{column}`: {}", warning.message);
            let error = selection
                .declaration
                .error(&[], problem)
                .at(warning.span.clone());
            problems.push(error.hint(warning.hint.clone().unwrap_or_default()));
        }
    }
}
