//! Answers list and query tools. `src/js/runtime/query.js` is the same rule in JavaScript.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::{Value, json};

use super::arguments::Arguments;
use super::files::{Failure, Files, load};
use super::filter::FilterFile;
use super::index_files::IndexFiles;
use super::paging;
use super::spec::{List, page_file};
use super::unmatched::{self, EXPLAINED, NEAR_WORD, Unmatched};
use crate::base::json::plain;
use crate::base::text::hash_text;
use crate::records::selection::SortKey;
use crate::search::ranking::Plan;
use crate::search::words;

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
        let files = IndexFiles {
            files,
            root,
            index,
            total: list.total,
        };
        return Query::find(&files, applied, page)?.answer();
    }
    if page > list.pages {
        return Ok(json!({ "items": [], "total": list.total, "page": page, "arguments": {} }));
    }
    load(files, &page_file(root, page))
}

/// A call, and the records that its query and filters leave.
struct Query<'a> {
    files: &'a IndexFiles<'a>,
    applied: Arguments,
    page: u64,
    plan: Option<Plan>,
    /// Best first.
    hits: Vec<u32>,
    unmatched: Vec<Unmatched>,
}

impl<'a> Query<'a> {
    fn find(files: &'a IndexFiles, mut applied: Arguments, page: u64) -> Result<Self, Failure> {
        if files.index.chunk == 0 || files.total > MOST_RECORDS {
            return Err(files.malformed());
        }
        let mut plan = applied.get("query").and_then(Value::as_str).map(Plan::new);
        let (mut hits, mut unmatched) = match &mut plan {
            Some(plan) => (rank(files, plan)?, unmatched_words(files, plan)?),
            None => ((0..files.total).collect(), Vec::new()),
        };
        hits.retain(|record| *record < files.total);
        for (number, filter) in files.index.filters.iter().enumerate() {
            if let Some(wanted) = applied.get_mut(&filter.name) {
                unmatched.extend(FilterFile::load(files, number)?.apply(wanted, &mut hits)?);
            }
        }
        Ok(Self {
            files,
            applied,
            page,
            plan,
            hits,
            unmatched,
        })
    }

    fn control(&self, name: &str) -> Option<&Value> {
        let is_control = self.files.index.is_control(name);
        self.applied.get(name).filter(|_| is_control)
    }

    /// The number of a field's file.
    fn position(&self, fields: &[String], field: &str) -> Result<usize, Failure> {
        let position = fields.iter().position(|own| own == field);
        position.ok_or_else(|| self.files.malformed())
    }

    fn answer(mut self) -> Result<Value, Failure> {
        let index = self.files.index;
        if let Some(field) = self.control("count_by").and_then(Value::as_str) {
            let number = self.position(&index.counts, field)?;
            // Counts have an order of their own.
            if index.is_control("sort") {
                self.applied.shift_remove("sort");
            }
            return self.counts(number);
        }
        if let Some(written) = self.control("sort").map(plain) {
            let key = SortKey::parse(&written);
            let number = self.position(&index.sorts, key.field)?;
            let ranks = self.files.by_record(format_args!("sort-{number}"))?;
            (self.hits).sort_by_key(|record| key.place(ranks[*record as usize]));
        }
        let sizes = self.sizes()?;
        let shown = self.shown(&sizes, index.page_size);
        let items = self.items(&self.hits[shown.clone()])?;
        let start = json!({ "items": items, "total": self.hits.len() });
        Ok(self.finish(start, shown.end < sizes.len()))
    }

    /// Loads no record.
    fn counts(self, number: usize) -> Result<Value, Failure> {
        let mut is_hit = vec![false; self.files.total as usize];
        for record in &self.hits {
            is_hit[*record as usize] = true;
        }
        let entries: Vec<(Value, String, usize)> =
            self.files.entries(format_args!("count-{number}"))?;
        let mut counts = Vec::new();
        for (value, gaps, size) in entries {
            let records = self.files.records_of(&gaps)?;
            let count = records.iter().filter(|own| is_hit[**own as usize]).count();
            if count > 0 {
                counts.push((value, count, size));
            }
        }
        counts.sort_by_key(|(_, count, _)| Reverse(*count));

        let sizes: Vec<usize> = counts.iter().map(|(_, _, size)| *size).collect();
        let shown = self.shown(&sizes, usize::MAX);
        let entries: Value = (counts[shown.clone()].iter())
            .map(|(value, count, _)| json!({ "value": value, "count": count }))
            .collect();
        let start = json!({ "counts": entries, "total": self.hits.len(), "distinct": sizes.len() });
        Ok(self.finish(start, shown.end < sizes.len()))
    }

    /// What the entries of a page may take.
    fn room(&self) -> usize {
        let index = self.files.index;
        let mut reserved = if self.plan.is_none() { index.href } else { 0 };
        if !self.unmatched.is_empty() {
            let unmatched = json!({ "unmatched": self.unmatched });
            reserved = reserved.saturating_add(paging::size(&unmatched));
        }
        paging::room(index.budget, reserved, &self.applied.clone().into())
    }

    /// The entries of the page that was asked for. `page_size` holds unless the call has a `limit`.
    fn shown(&self, sizes: &[usize], page_size: usize) -> Range<usize> {
        let limit = self.control("limit").and_then(Value::as_u64);
        let page_size = limit.map_or(page_size, |limit| limit as usize);
        paging::page(sizes, self.page, page_size, self.room())
    }

    /// The room that each hit takes. If a page of the largest would fit, the true sizes make no
    /// difference and aren't loaded.
    fn sizes(&self) -> Result<Vec<usize>, Failure> {
        let index = self.files.index;
        let excerpt = if self.plan.is_some() {
            index.excerpt
        } else {
            0
        };
        let largest = index.largest.saturating_add(excerpt);
        let most_items = index.page_size.min(self.hits.len());
        if most_items.saturating_mul(largest) <= self.room() {
            return Ok(vec![largest; self.hits.len()]);
        }
        let all = self.files.by_record("sizes")?;
        let size = |record: &u32| excerpt.saturating_add(all[*record as usize] as usize);
        Ok(self.hits.iter().map(size).collect())
    }

    fn items(&self, shown: &[u32]) -> Result<Vec<Value>, Failure> {
        let chunk = self.files.index.chunk;
        let numbers = shown.iter().map(|record| record / chunk);
        let files: BTreeMap<u32, Vec<(Value, String)>> =
            self.files.load_numbered("records", numbers)?;
        let mut items = Vec::with_capacity(shown.len());
        for record in shown {
            let stored = files[&(record / chunk)].get((record % chunk) as usize);
            let (item, passages) = stored.ok_or_else(|| self.files.malformed())?;
            let mut item = item.clone();
            if let Some(plan) = &self.plan {
                let fields = item.as_object_mut().ok_or_else(|| self.files.malformed())?;
                fields
                    .entry("excerpt")
                    .or_insert_with(|| plan.excerpt(passages).into());
            }
            items.push(item);
        }
        Ok(items)
    }

    /// Adds what follows the items or the counts.
    fn finish(self, mut answer: Value, has_more: bool) -> Value {
        answer["page"] = self.page.into();
        if has_more {
            answer["next_page"] = (self.page + 1).into();
        }
        answer["arguments"] = self.applied.into();
        if !self.unmatched.is_empty() {
            answer["unmatched"] = json!(self.unmatched);
        }
        answer
    }
}

/// The records that match, best first.
fn rank(files: &IndexFiles, plan: &mut Plan) -> Result<Vec<u32>, Failure> {
    let index = files.index;
    if index.shards == 0 {
        return Err(files.malformed());
    }
    let shard_of = |stem: &str| hash_text(stem, 0) % index.shards;
    let numbers: Vec<u32> = plan.terms.iter().map(|term| shard_of(&term.stem)).collect();
    let shards: BTreeMap<u32, Value> = files.load_numbered("terms", numbers.iter().copied())?;
    let is_whole = |shard: &Value| {
        shard
            .as_object()
            .is_some_and(|stems| !(index.filled && stems.is_empty()))
    };
    if !shards.values().all(is_whole) {
        return Err(files.malformed());
    }
    let entries: Vec<_> = plan
        .terms
        .iter()
        .zip(&numbers)
        .map(|(term, number)| shards[number].get(&term.stem))
        .collect();
    plan.rank(&entries).ok_or_else(|| files.malformed())
}

fn unmatched_words(files: &IndexFiles, plan: &Plan) -> Result<Vec<Unmatched>, Failure> {
    let mut misses = Vec::new();
    for (number, word) in plan.missing.iter().enumerate() {
        let mut known: Vec<String> = Vec::new();
        if number < EXPLAINED && files.index.words > 0 {
            let file = words::file_of(word, files.index.words);
            known = files.entries(format_args!("words-{file}"))?;
        }
        misses.push(Unmatched {
            argument: "query".into(),
            value: word.as_str().into(),
            near: unmatched::near(word, known.iter().map(String::as_str), NEAR_WORD),
            note: None,
        });
    }
    Ok(misses)
}
