//! Groups records by the values of a field, for counts and for `static` filters.

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use serde_json::{Value, json};

use crate::base::json::{plain, to_json, units};
use crate::base::likeness::likeness;
use crate::records::column::Column;
use crate::records::compare::comparable;
use crate::records::reading::Reading;
use crate::records::table::ranks;
use crate::records::time::SiteZone;
use crate::records::types::Scalar;
use crate::search::packing::packed_gaps;

/// The records whose values an `eq` filter takes for equal.
pub struct ValueGroup {
    /// As its first record has it.
    pub value: Value,
    /// In the standard spelling. A word among amounts or dates stands for itself.
    pub meaning: Value,
    pub records: Vec<u32>,
}

impl ValueGroup {
    /// Its entry in the counts of all records.
    pub fn count(&self) -> Value {
        json!({ "value": self.value, "count": self.records.len() })
    }
}

/// In the order of their values. Blank text is no value.
pub fn of(column: Column, zone: &SiteZone) -> Vec<ValueGroup> {
    let reading = column.reading.for_equality();
    let scalar = reading.scalar.unwrap_or(Scalar::Text);
    let mut groups = IndexMap::<String, ValueGroup, FxBuildHasher>::default();
    for (record, value) in column.cells() {
        let mut meanings = reading.meanings(value);
        if meanings.is_empty() {
            meanings.push(value.clone());
        }
        for meaning in meanings {
            let key = likeness(&plain(&comparable(&meaning, scalar, zone)));
            let group = groups.entry(key).or_insert_with(|| ValueGroup {
                value: if scalar == Scalar::Weekday {
                    meaning.clone()
                } else {
                    value.clone()
                },
                meaning,
                records: Vec::new(),
            });
            if group.records.last() != Some(&(record as u32)) {
                group.records.push(record as u32);
            }
        }
    }
    groups.shift_remove("");
    // A weekday's group may have a name that no cell has alone.
    let values = Vec::from_iter(groups.values().map(|group| &group.value));
    let days = (scalar == Scalar::Weekday).then(|| Reading::of("", &values, Some(scalar)));
    let places = ranks(
        values.into_par_iter().map(Some),
        days.as_ref().unwrap_or(&reading),
        zone,
    );
    let mut ranked: Vec<_> = places.into_iter().zip(groups.into_values()).collect();
    ranked.sort_by_key(|(rank, _)| (*rank == 0, *rank));
    ranked.into_iter().map(|(_, group)| group).collect()
}

/// Their file of the index.
pub fn file(groups: &[ValueGroup]) -> Vec<u8> {
    let entry = |group: &ValueGroup| {
        let size = units(&group.count().to_string()) + 1;
        json!([group.value, packed_gaps(&group.records), size])
    };
    let mut entries: Vec<Value> = groups.iter().map(entry).collect();
    if entries.is_empty() {
        // No record has this value. It tells the file from one that has lost its content.
        entries.push(json!(["", "", 0]));
    }
    to_json(&entries)
}
