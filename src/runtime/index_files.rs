//! Loads the files of a query tool's index.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::de::DeserializeOwned;

use super::files::{Failure, Files, load};
use super::spec::{Index, index_file};
use crate::search::packing::unpack;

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

    /// The records that packed gaps name.
    pub fn records_of(&self, gaps: &str) -> Result<Vec<u32>, Failure> {
        let mut records = unpack(gaps).ok_or_else(|| self.malformed())?;
        let mut previous = 0u32;
        for record in &mut records {
            *record = record.saturating_add(previous);
            previous = *record;
        }
        records.retain(|record| *record < self.total);
        Ok(records)
    }

    pub fn malformed(&self) -> Failure {
        Failure::unavailable(&format!("{}/", self.root))
    }
}
