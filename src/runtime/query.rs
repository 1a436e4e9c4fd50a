//! Answers list and query tools. `src/js/runtime/query.js` is the same rule in JavaScript.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::files::{Failure, Files, load};
use super::spec::{ENVELOPE_CHARS, Index, List, index_file, page_end, page_file};
use crate::base::json::{json_units, units};
use crate::base::text::hash_text;
use crate::records::compare::{Op, filter_test};
use crate::search::packing::unpack;
use crate::search::ranking::Plan;

/// More records than a data file can hold: a spec that claims more is malformed.
const MOST_RECORDS: u32 = 1 << 25;

pub fn answer_list(
    files: &dyn Files,
    root: &str,
    list: &List,
    mut applied: Arguments,
) -> Result<Value, Failure> {
    let page = applied
        .shift_remove("page")
        .and_then(|page| page.as_u64())
        .unwrap_or(1);
    match &list.index {
        Some(index) if !applied.is_empty() => Query {
            files,
            root,
            index,
            total: list.total,
        }
        .run(applied, page),
        _ if page > list.pages => {
            Ok(json!({ "items": [], "total": list.total, "page": page, "arguments": {} }))
        }
        _ => load(files, &page_file(root, page)),
    }
}

/// Every file of one query comes from one stamped folder, so two builds can't mix.
struct Query<'a> {
    files: &'a dyn Files,
    root: &'a str,
    index: &'a Index,
    total: u32,
}

impl Query<'_> {
    fn load<T: DeserializeOwned>(&self, name: impl std::fmt::Display) -> Result<T, Failure> {
        load(self.files, &index_file(self.root, &self.index.stamp, name))
    }

    /// Loads numbered files, each once, and side by side where they come over a network.
    fn load_numbered<T: DeserializeOwned + Send>(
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

    fn malformed(&self) -> Failure {
        Failure::unavailable(&format!("{}/", self.root))
    }

    fn rank(&self, plan: &mut Plan) -> Result<Vec<u32>, Failure> {
        let numbers: Option<Vec<u32>> = plan
            .terms
            .iter()
            .map(|term| hash_text(&term.stem, 0).checked_rem(self.index.shards))
            .collect();
        let numbers = numbers.ok_or_else(|| self.malformed())?;
        let shards: BTreeMap<u32, Value> = self.load_numbered("terms", numbers.iter().copied())?;
        let entries: Vec<_> = plan
            .terms
            .iter()
            .zip(&numbers)
            .map(|(term, number)| shards[number].get(&term.stem))
            .collect();
        plan.rank(&entries).ok_or_else(|| self.malformed())
    }

    /// The records that match, best first.
    fn hits(&self, plan: Option<&mut Plan>, applied: &Arguments) -> Result<Vec<u32>, Failure> {
        let mut hits: Vec<u32> = match plan {
            Some(plan) => self
                .rank(plan)?
                .into_iter()
                .filter(|record| *record < self.total)
                .collect(),
            None => (0..self.total).collect(),
        };
        for (number, filter) in self.index.filters.iter().enumerate() {
            let Some(wanted) = applied.get(&filter.name) else {
                continue;
            };
            let test = filter_test(filter.op, filter.dates, wanted);
            let mut matching = FxHashSet::default();
            for (_, gaps) in self
                .load::<Vec<(Value, String)>>(format_args!("filter-{number}"))?
                .iter()
                .filter(|(value, _)| test(value))
            {
                let mut record = 0u32;
                for gap in unpack(gaps).ok_or_else(|| self.malformed())? {
                    record = record.saturating_add(gap);
                    matching.insert(record);
                }
            }
            hits.retain(|record| matching.contains(record) != (filter.op == Op::Excludes));
        }
        Ok(hits)
    }

    fn run(&self, applied: Arguments, page: u64) -> Result<Value, Failure> {
        let index = self.index;
        if index.chunk == 0 || self.total > MOST_RECORDS {
            return Err(self.malformed());
        }
        let mut plan = applied.get("query").and_then(Value::as_str).map(Plan::new);
        let hits = self.hits(plan.as_mut(), &applied)?;

        let argument_chars = applied.iter().map(|(name, value)| {
            units(name) + 6 + value.as_str().map_or(24, |text| json_units(text) + 2)
        });
        let room = index
            .budget
            .saturating_sub(ENVELOPE_CHARS + argument_chars.sum::<usize>());
        let extra = if plan.is_some() { index.excerpt } else { 0 };
        let largest = index.largest.saturating_add(extra);
        let sizes = if index.page_size.min(hits.len()).saturating_mul(largest) <= room {
            vec![largest; hits.len()]
        } else {
            let own = unpack(&self.load::<(String,)>("sizes")?.0).unwrap_or_default();
            let sizes = hits.iter().map(|record| {
                own.get(*record as usize)
                    .map(|size| extra.saturating_add(*size as usize))
            });
            sizes
                .collect::<Option<_>>()
                .ok_or_else(|| self.malformed())?
        };
        let start = (1..page)
            .take(hits.len())
            .fold(0, |start, _| page_end(&sizes, start, index.page_size, room));
        let end = page_end(&sizes, start, index.page_size, room);

        let shown = &hits[start..end];
        let chunks: BTreeMap<u32, Vec<(Value, String)>> =
            self.load_numbered("records", shown.iter().map(|record| record / index.chunk))?;
        let item = |record: &u32| {
            let (item, passages) =
                chunks[&(record / index.chunk)].get((record % index.chunk) as usize)?;
            let mut item = item.clone();
            if let Some(plan) = &plan {
                item.as_object_mut()?
                    .entry("excerpt")
                    .or_insert_with(|| plan.excerpt(passages).into());
            }
            Some(item)
        };
        let items: Vec<Value> = shown
            .iter()
            .map(item)
            .collect::<Option<_>>()
            .ok_or_else(|| self.malformed())?;
        let mut answer = json!({ "items": items, "total": hits.len(), "page": page });
        if end < hits.len() {
            answer["next_page"] = (page + 1).into();
        }
        answer["arguments"] = applied.into();
        Ok(answer)
    }
}
