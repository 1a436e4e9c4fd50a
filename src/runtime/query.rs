//! Answers list and query tools. `src/js/runtime/query.js` is the same rule in JavaScript.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashSet;
use serde_json::{Map, Value, json};

use super::arguments::Arguments;
use super::files::{Failure, Files, load};
use super::filter::FilterFile;
use super::index_files::IndexFiles;
use super::spec::{List, page_file};
use super::unmatched::Unmatched;
use super::{hits, paging, search};
use crate::base::json::plain;
use crate::records::selection::SortKey;
use crate::search::matches::Lookup;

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
    /// `None` without a query.
    terms: Option<Vec<Lookup>>,
    /// Best first.
    hits: Vec<u32>,
    unmatched: Vec<Unmatched>,
    /// How many more there might be, but for a word where a range needs an amount or a date.
    skipped: usize,
}

impl<'a> Query<'a> {
    fn find(files: &'a IndexFiles, mut applied: Arguments, page: u64) -> Result<Self, Failure> {
        if files.index.chunk == 0 || files.total > MOST_RECORDS {
            return Err(files.malformed());
        }
        let (mut hits, terms, mut unmatched) = match applied.get("query").and_then(Value::as_str) {
            Some(query) => {
                let found = search::search(files, query)?;
                (found.hits, Some(found.terms), found.unmatched)
            }
            None => ((0..files.total).collect(), None, Vec::new()),
        };
        hits.retain(|record| *record < files.total);
        let mut skipped = FxHashSet::default();
        for (number, filter) in files.index.filters.iter().enumerate() {
            if let Some(wanted) = applied.get_mut(&filter.name) {
                unmatched.extend(FilterFile::load(files, number)?.apply(
                    wanted,
                    &mut hits,
                    &mut skipped,
                )?);
            }
        }
        let skipped = hits
            .extract_if(.., |record| skipped.contains(record))
            .count();
        Ok(Self {
            files,
            applied,
            page,
            terms,
            hits,
            unmatched,
            skipped,
        })
    }

    fn control(&self, name: &str) -> Option<&Value> {
        let is_control = self.files.index.is_control(name);
        self.applied.get(name).filter(|_| is_control)
    }

    /// The number of a field's file.
    fn position(&self, fields: &[String], field: &str) -> Result<usize, Failure> {
        let position = fields.iter().position(|name| name == field);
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
        // The first page keeps room for longer excerpts.
        let mut reserved = sizes.clone();
        if let (Some(first), Some(_)) = (reserved.first_mut(), &self.terms) {
            *first = first.saturating_add(index.longer);
        }
        let shown = self.shown(&reserved, index.page_size);
        let items = self.items(shown.clone(), &sizes[shown.clone()])?;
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
            let count = records
                .iter()
                .filter(|record| is_hit[**record as usize])
                .count();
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
        let href = if self.terms.is_none() { index.href } else { 0 };
        let reserved = href.saturating_add(paging::size(&self.remarks().into()));
        paging::room(index.budget, reserved, &self.applied.clone().into())
    }

    /// What ends the answer, if there is anything to say.
    fn remarks(&self) -> Map<String, Value> {
        let mut remarks = Map::new();
        if !self.unmatched.is_empty() {
            remarks.insert("unmatched".into(), json!(self.unmatched));
        }
        if self.skipped > 0 {
            remarks.insert("skipped".into(), self.skipped.into());
        }
        remarks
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
        let (excerpt, section, longer) = match self.terms {
            Some(_) => (index.excerpt, index.section, index.longer),
            None => (0, 0, 0),
        };
        let largest = (index.largest.saturating_add(excerpt)).saturating_add(section);
        let most_items = index.page_size.min(self.hits.len());
        if most_items.saturating_mul(largest) <= self.room().saturating_sub(longer) {
            return Ok(vec![largest; self.hits.len()]);
        }
        let name = if section == 0 { "sizes" } else { "hit-sizes" };
        let all = self.files.by_record(name)?;
        let size = |record: &u32| excerpt.saturating_add(all[*record as usize] as usize);
        Ok(self.hits.iter().map(size).collect())
    }

    /// `sizes` are those of the hits that are shown.
    fn items(&self, shown: Range<usize>, sizes: &[usize]) -> Result<Vec<Value>, Failure> {
        let records = hits::load(self.files, &self.hits[shown.clone()])?;
        let Some(terms) = &self.terms else {
            return Ok(records.into_iter().map(|record| record.item).collect());
        };
        let left = (sizes.iter()).fold(self.room(), |room, size| room.saturating_sub(*size));
        let spare = if shown.start == 0 { left } else { 0 };
        hits::items(self.files, records, terms, spare)
    }

    /// Adds what follows the items or the counts.
    fn finish(self, mut answer: Value, has_more: bool) -> Value {
        answer["page"] = self.page.into();
        if has_more {
            answer["next_page"] = (self.page + 1).into();
        }
        answer["arguments"] = self.applied.clone().into();
        for (name, remark) in self.remarks() {
            answer[name] = remark;
        }
        answer
    }
}
