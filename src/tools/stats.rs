//! The files that the argument `stats` reads.

use rayon::prelude::*;
use serde_json::{Value, json};

use super::definition::Definition;
use super::filter_values::{DistinctValue, distinct_values, packed};
use super::filters::check_is_plain;
use super::lists::Numbering;
use crate::base::diagnostic::Result;
use crate::base::json::{EXACT_INTEGERS, number, plain, to_json};
use crate::records::compare::Op;
use crate::records::table::{Table, ranks};
use crate::records::time;
use crate::records::types::Scalar;
use crate::runtime::spec::StatsField;

const MOST_DECIMALS: u32 = 9;

pub struct StatsColumn {
    pub field: StatsField,
    pub unit: String,
    pub file: Vec<u8>,
}

/// The least power of ten that makes each amount whole, if they then add up exactly.
fn scale(amounts: &[f64], cells: usize) -> Option<u32> {
    let makes_whole = |scale: &u32| {
        let scale = f64::from(*scale);
        let is_exact = |amount: &f64| {
            let whole = (amount * scale).round();
            whole / scale == *amount && whole.abs() * (cells as f64) < EXACT_INTEGERS as f64
        };
        amounts.iter().all(is_exact)
    };
    (0..=MOST_DECIMALS)
        .map(|decimals| 10u32.pow(decimals))
        .find(makes_whole)
}

pub fn column(definition: &Definition, field: &str, table: &Table) -> Result<StatsColumn> {
    let column = table.column(field);
    check_is_plain(definition, "stats", column)?;
    let reading = column.compared_as(Op::Gte, &definition.selection())?;
    let scalar = reading.scalar.unwrap_or(Scalar::Number);
    let values = distinct_values(column, Numbering::RECORDS);
    let filled = values.iter().filter(|(text, _)| !text.trim().is_empty());
    let (read, words): (Vec<&DistinctValue>, Vec<_>) = filled
        .map(|(_, distinct)| distinct)
        .partition(|distinct| reading.meaning(distinct.value).is_some());
    let order = ranks(
        read.par_iter().map(|distinct| Some(distinct.value)),
        &reading,
        &table.types.zone,
    );
    let mut ranked = Vec::from_iter(order.into_iter().zip(read));
    ranked.sort_by_key(|(rank, _)| *rank);

    let meanings = ranked
        .iter()
        .filter_map(|(_, distinct)| reading.meaning(distinct.value));
    let amount_of = |meaning: &Value| match scalar {
        Scalar::Duration => Some(time::duration(&plain(meaning))? as f64),
        _ => meaning.as_f64(),
    };
    let cells = values.values().map(|distinct| distinct.records.len()).sum();
    let scale = scale(
        &Vec::from_iter(meanings.clone().filter_map(amount_of)),
        cells,
    );
    let scaled =
        |amount: f64| number(scale.map_or(amount, |scale| (amount * f64::from(scale)).round()));
    let mut entries = Vec::new();
    for (meaning, (_, distinct)) in meanings.zip(&ranked) {
        let amount = amount_of(meaning).and_then(scaled);
        entries.push(json!([meaning, packed(distinct.records.clone()), amount]));
    }
    let with_words = words.iter().flat_map(|distinct| &distinct.records);
    entries.push(json!([null, packed(with_words.copied().collect()), null]));
    Ok(StatsColumn {
        field: StatsField {
            field: field.to_owned(),
            scalar,
            scale: scale.unwrap_or(1),
        },
        unit: reading.unit.clone(),
        file: to_json(&entries),
    })
}
