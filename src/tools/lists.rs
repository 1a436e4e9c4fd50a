//! Numbers the items of each list that several filters read, so that they can hold for one item.

use std::collections::{BTreeMap, BTreeSet};

use super::definition::{Definition, FilterKeys};
use crate::base::json::to_json;
use crate::records::compare::Op;
use crate::records::fields::{Place, Step, covers};
use crate::records::table::Table;
use crate::runtime::spec::SharedList;
use crate::search::packing::packed_gaps;

/// A record's number, and a place in it.
type Item = (usize, Place);

struct List {
    /// In the source's records.
    path: String,
    within: Option<usize>,
    /// Sorted. Each owner also has a blank one, for `exists: false` to find.
    items: Vec<Item>,
}

/// Each comes after the one that it lies in.
pub struct Lists(Vec<List>);

/// What a filter's file numbers: the records, or the items of a list.
#[derive(Clone, Copy)]
pub struct Numbering<'a>(Option<(usize, &'a List)>);

/// The item of the list at `path` that a place lies in.
fn item_in(path: &str, record: usize, place: &[Step]) -> Item {
    let steps = place.iter().take_while(|step| step.list <= path.len());
    (record, steps.copied().collect())
}

/// `excludes` asks something of every item, and so of the record.
fn tests_items(keys: &FilterKeys) -> bool {
    keys.op != Op::Excludes
}

impl Lists {
    pub fn of(definition: &Definition, table: &Table) -> Self {
        let selection = definition.selection();
        // By a list's path: what reads it, and the items that those read.
        let mut found = BTreeMap::<String, (BTreeSet<(bool, &str)>, Vec<Item>)>::new();
        for (name, keys) in definition
            .filters
            .iter()
            .filter(|(_, keys)| tests_items(keys))
        {
            let field = keys.field(name);
            let source = selection.source_of(field);
            let mut by_list = BTreeMap::<usize, Vec<Item>>::new();
            for (number, record) in table.records.iter().enumerate() {
                for place in record.places_of(field) {
                    for step in place {
                        let item = item_in(&source[..step.list], number, place);
                        by_list.entry(step.list).or_default().push(item);
                    }
                }
            }
            // Two filters that ask for values of one field never need one item.
            let reader = if keys.op.is_range() {
                (true, name.as_str())
            } else {
                (false, field)
            };
            for (length, items) in by_list {
                let (readers, all) = found.entry(source[..length].to_owned()).or_default();
                readers.insert(reader);
                all.extend(items);
            }
        }
        let mut lists = Self(Vec::new());
        for (path, (readers, items)) in found {
            if readers.len() > 1 {
                lists.add(path, items, table.records.len());
            }
        }
        lists
    }

    fn add(&mut self, path: String, mut items: Vec<Item>, records: usize) {
        let within = self.numbering(&path).list();
        // A record may have one item where others have a list. That is its blank one.
        match within {
            Some(outer) => items.extend_from_slice(&self.0[outer].items),
            None => items.extend((0..records).map(|record| (record, Place::new()))),
        }
        items.sort_unstable();
        items.dedup();
        self.0.push(List {
            path,
            within,
            items,
        });
    }

    /// By the innermost list on the way to a field of the source.
    fn numbering(&self, source: &str) -> Numbering<'_> {
        let mut lists = self.0.iter().enumerate();
        Numbering(lists.rfind(|(_, list)| covers(&list.path, source)))
    }

    pub fn of_filter(
        &self,
        definition: &Definition,
        name: &str,
        keys: &FilterKeys,
    ) -> Numbering<'_> {
        if !tests_items(keys) {
            return Numbering(None);
        }
        self.numbering(&definition.selection().source_of(keys.field(name)))
    }

    /// Each with its file of the index.
    pub fn files(&self) -> Vec<(SharedList, Vec<u8>)> {
        let file = |list: &List| {
            let owners = Numbering(list.within.map(|outer| (outer, &self.0[outer])));
            let items = list.items.iter();
            let owners = Vec::from_iter(items.map(|(record, place)| owners.number(*record, place)));
            let shared = SharedList {
                within: list.within,
                total: owners.len() as u32,
            };
            (shared, to_json(&[packed_gaps(&owners)]))
        };
        self.0.iter().map(file).collect()
    }
}

impl Numbering<'_> {
    pub const RECORDS: Self = Self(None);

    pub fn list(self) -> Option<usize> {
        self.0.map(|(number, _)| number)
    }

    /// Of a record, or of each of its items.
    pub fn all_of(self, record: usize) -> std::ops::Range<u32> {
        self.number(record, &[])..self.number(record + 1, &[])
    }

    /// Of the record, or of the item that has a place.
    pub fn number(self, record: usize, place: &[Step]) -> u32 {
        let Some((_, list)) = self.0 else {
            return record as u32;
        };
        let item = item_in(&list.path, record, place);
        list.items.partition_point(|earlier| *earlier < item) as u32
    }
}
