//! Answers list and query tools. `src/js/runtime/query.js` is the same rule in JavaScript.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::files::{Failure, Files, load};
use super::spec::{ENVELOPE_CHARS, Filter, Index, List, index_file, page_end, page_file};
use crate::base::json::{json_units, plain, units};
use crate::base::text::hash_text;
use crate::records::compare::{Comparison, Op};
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
    if let Some(index) = &list.index
        && !applied.is_empty()
    {
        let query = Query {
            files,
            root,
            index,
            total: list.total,
        };
        return query.run(applied, page);
    }
    if page > list.pages {
        return Ok(json!({ "items": [], "total": list.total, "page": page, "arguments": {} }));
    }
    load(files, &page_file(root, page))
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
        if self.index.shards == 0 {
            return Err(self.malformed());
        }
        let shard_of = |stem: &str| hash_text(stem, 0) % self.index.shards;
        let numbers: Vec<u32> = plan.terms.iter().map(|term| shard_of(&term.stem)).collect();
        let shards: BTreeMap<u32, Value> = self.load_numbered("terms", numbers.iter().copied())?;
        let is_whole = |shard: &Value| {
            shard
                .as_object()
                .is_some_and(|stems| !(self.index.filled && stems.is_empty()))
        };
        if !shards.values().all(is_whole) {
            return Err(self.malformed());
        }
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
        let mut hits = match plan {
            Some(plan) => self.rank(plan)?,
            None => (0..self.total).collect(),
        };
        hits.retain(|record| *record < self.total);
        for (number, filter) in self.index.filters.iter().enumerate() {
            let Some(wanted) = applied.get(&filter.name) else {
                continue;
            };
            let matching = self.matching(number, filter, wanted)?;
            let keeps_matching = filter.op != Op::Excludes;
            hits.retain(|record| matching.contains(record) == keeps_matching);
        }
        Ok(hits)
    }

    /// The records that have a value which the nth filter finds.
    fn matching(
        &self,
        number: usize,
        filter: &Filter,
        wanted: &Value,
    ) -> Result<FxHashSet<u32>, Failure> {
        let comparison =
            Comparison::new(filter.op, filter.scalar(), &plain(wanted), wanted.as_f64());
        let comparison = comparison.ok_or_else(|| self.malformed())?;
        let column: Vec<(Value, String)> = self.load(format_args!("filter-{number}"))?;
        if self.index.filled && column.is_empty() {
            return Err(self.malformed());
        }
        let mut matching = FxHashSet::default();
        for (_, gaps) in column.iter().filter(|(value, _)| comparison.matches(value)) {
            let mut record = 0u32;
            for gap in unpack(gaps).ok_or_else(|| self.malformed())? {
                record = record.saturating_add(gap);
                matching.insert(record);
            }
        }
        Ok(matching)
    }

    /// What the items of a page may take, beside the echo of the arguments.
    fn room(&self, applied: &Arguments) -> usize {
        const AROUND_A_NAME: usize = 6;
        const LONGEST_NUMBER: usize = 24;
        let mut used = ENVELOPE_CHARS;
        for (name, value) in applied {
            let value_chars = value
                .as_str()
                .map_or(LONGEST_NUMBER, |text| json_units(text) + 2);
            used += units(name) + AROUND_A_NAME + value_chars;
        }
        self.index.budget.saturating_sub(used)
    }

    /// The room that each hit takes, with `excerpt` added. If a page of the largest would fit, the
    /// true sizes make no difference and aren't loaded.
    fn sizes(&self, hits: &[u32], excerpt: usize, room: usize) -> Result<Vec<usize>, Failure> {
        let largest = self.index.largest.saturating_add(excerpt);
        let most_items = self.index.page_size.min(hits.len());
        if most_items.saturating_mul(largest) <= room {
            return Ok(vec![largest; hits.len()]);
        }
        let (packed,): (String,) = self.load("sizes")?;
        let all = unpack(&packed).unwrap_or_default();
        let size = |record: &u32| match all.get(*record as usize) {
            Some(size) => Ok(excerpt.saturating_add(*size as usize)),
            None => Err(self.malformed()),
        };
        hits.iter().map(size).collect()
    }

    fn items(&self, shown: &[u32], plan: Option<&Plan>) -> Result<Vec<Value>, Failure> {
        let chunk = self.index.chunk;
        let files: BTreeMap<u32, Vec<(Value, String)>> =
            self.load_numbered("records", shown.iter().map(|record| record / chunk))?;
        let mut items = Vec::with_capacity(shown.len());
        for record in shown {
            let stored = files[&(record / chunk)].get((record % chunk) as usize);
            let (item, passages) = stored.ok_or_else(|| self.malformed())?;
            let mut item = item.clone();
            if let Some(plan) = plan {
                let fields = item.as_object_mut().ok_or_else(|| self.malformed())?;
                fields
                    .entry("excerpt")
                    .or_insert_with(|| plan.excerpt(passages).into());
            }
            items.push(item);
        }
        Ok(items)
    }

    fn run(&self, applied: Arguments, page: u64) -> Result<Value, Failure> {
        let index = self.index;
        if index.chunk == 0 || self.total > MOST_RECORDS {
            return Err(self.malformed());
        }
        let mut plan = applied.get("query").and_then(Value::as_str).map(Plan::new);
        let hits = self.hits(plan.as_mut(), &applied)?;

        let room = self.room(&applied);
        let excerpt = if plan.is_some() { index.excerpt } else { 0 };
        let sizes = self.sizes(&hits, excerpt, room)?;
        let mut start = 0;
        // Each page has at least one hit, so past this many there is nothing left to skip.
        for _ in (1..page).take(hits.len()) {
            start = page_end(&sizes, start, index.page_size, room);
        }
        let end = page_end(&sizes, start, index.page_size, room);

        let items = self.items(&hits[start..end], plan.as_ref())?;
        let mut answer = json!({ "items": items, "total": hits.len(), "page": page });
        if end < hits.len() {
            answer["next_page"] = (page + 1).into();
        }
        answer["arguments"] = applied.into();
        Ok(answer)
    }
}
