//! Groups records by the values of a field, for counts and for `static` filters.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde_json::{Value, json};

use crate::base::json::{plain, to_json, units};
use crate::base::text::caseless;
use crate::records::column::Column;
use crate::records::compare::comparable;
use crate::records::table::ranks;
use crate::records::time::SiteZone;
use crate::records::types::Scalar;
use crate::search::packing::packed_gaps;

/// The records whose values an `eq` filter takes for equal.
pub struct ValueGroup<'a> {
    /// As its first record has it.
    pub value: &'a Value,
    pub records: Vec<u32>,
}

impl ValueGroup<'_> {
    /// Its entry in the counts of all records.
    pub fn count(&self) -> Value {
        json!({ "value": self.value, "count": self.records.len() })
    }
}

/// In the order of their values. Blank text is no value.
pub fn of<'a>(column: Column<'a>, zone: &SiteZone) -> Vec<ValueGroup<'a>> {
    let scalar = column.scalar.unwrap_or(Scalar::Text);
    let mut groups = IndexMap::<String, ValueGroup, FxBuildHasher>::default();
    for (record, value) in column.cells() {
        let key = caseless(&plain(&comparable(value, scalar, zone)));
        let group = groups.entry(key).or_insert(ValueGroup {
            value,
            records: Vec::new(),
        });
        if group.records.last() != Some(&(record as u32)) {
            group.records.push(record as u32);
        }
    }
    groups.shift_remove("");
    let values = groups.values().map(|group| Some(group.value));
    let places = ranks(values, column.scalar, zone);
    let mut ranked: Vec<_> = places.into_iter().zip(groups.into_values()).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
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
