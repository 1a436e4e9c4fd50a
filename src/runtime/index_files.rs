//! Loads the files of a query tool's index.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::de::DeserializeOwned;

use super::files::{Failure, Files, load};
use super::spec::{Index, index_file};
use crate::search::packing::unpack;

/// More records than a data file can hold: a spec that claims more is malformed.
const MOST_RECORDS: u32 = 1 << 25;

/// Every file of one query comes from one stamped folder, so two builds can't mix.
pub struct IndexFiles<'a> {
    pub files: &'a dyn Files,
    pub root: &'a str,
    pub index: &'a Index,
    /// The number of records.
    pub total: u32,
}

impl IndexFiles<'_> {
    /// A file that is a list.
    pub fn entries<T: DeserializeOwned>(
        &self,
        name: impl std::fmt::Display,
    ) -> Result<Vec<T>, Failure> {
        let entries: Vec<T> = self.load(name)?;
        if self.index.filled && entries.is_empty() {
            return Err(self.malformed());
        }
        Ok(entries)
    }

    pub fn load<T: DeserializeOwned>(&self, name: impl std::fmt::Display) -> Result<T, Failure> {
        load(self.files, &index_file(self.root, &self.index.stamp, name))
    }

    /// Loads numbered files, each once, and side by side where they come over a network.
    pub fn load_numbered<T: DeserializeOwned + Send>(
        &self,
        kind: &str,
        numbers: impl Iterator<Item = u32>,
    ) -> Result<BTreeMap<u32, T>, Failure> {
        let numbers: BTreeSet<u32> = numbers.collect();
        let one = |number| Ok((number, self.load(format_args!("{kind}-{number}"))?));
        if self.files.is_remote() {
            numbers.into_par_iter().map(one).collect()
        } else {
            numbers.into_iter().map(one).collect()
        }
    }

    /// A file that has a number for each record.
    pub fn by_record(&self, name: impl std::fmt::Display) -> Result<Vec<u32>, Failure> {
        let (packed,): (String,) = self.load(name)?;
        let numbers = unpack(&packed).filter(|all| all.len() == self.total as usize);
        numbers.ok_or_else(|| self.malformed())
    }

    /// The number of a list's items, or of the records.
    pub fn total_of(&self, list: Option<usize>) -> Result<u32, Failure> {
        let total = match list {
            Some(list) => self.index.lists.get(list).map(|list| list.total),
            None => Some(self.total),
        };
        total
            .filter(|total| *total <= MOST_RECORDS)
            .ok_or_else(|| self.malformed())
    }

    /// The records that packed gaps name.
    pub fn records_of(&self, gaps: &str) -> Result<Vec<u32>, Failure> {
        self.numbers_of(gaps, self.total)
    }

    /// The same, of `total` records or items.
    pub fn numbers_of(&self, gaps: &str, total: u32) -> Result<Vec<u32>, Failure> {
        let mut numbers = unpack(gaps).ok_or_else(|| self.malformed())?;
        let mut previous = 0u32;
        for number in &mut numbers {
            *number = number.saturating_add(previous);
            previous = *number;
        }
        numbers.retain(|number| *number < total);
        Ok(numbers)
    }

    pub fn malformed(&self) -> Failure {
        Failure::unavailable(&format!("{}/", self.root))
    }
}
