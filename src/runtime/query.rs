//! Answers list and query tools. `src/js/runtime/query.js` is the same rule in JavaScript.

use std::cmp::Reverse;
use std::ops::Range;

use indexmap::IndexSet;
use serde_json::{Map, Value, json};

use super::arguments::Arguments;
use super::demands::{self, Fit};
use super::files::{Failure, Files, load};
use super::filter::FilterFile;
use super::index_files::IndexFiles;
use super::paging::{self, Paging};
use super::spec::{List, page_file};
use super::stats::StatsFile;
use super::unmatched::Unmatched;
use super::{hits, search};
use crate::base::json::{elements, plain};
use crate::records::selection::SortKey;
use crate::search::matches::Lookup;

/// `"stats":` and a comma.
const STATS_KEY_CHARS: usize = 9;
/// What an item with chosen fields takes beside them.
const BRACES_AND_COMMA: usize = 3;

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
    /// How many files the query has loaded.
    term_files: usize,
    /// Best first.
    hits: Vec<u32>,
    unmatched: Vec<Unmatched>,
    /// How many records have a word where a range or `stats` needs an amount or a date.
    skipped: usize,
}

impl<'a> Query<'a> {
    fn find(files: &'a IndexFiles, applied: Arguments, page: u64) -> Result<Self, Failure> {
        if files.index.chunk == 0 {
            return Err(files.malformed());
        }
        let mut query = Self {
            files,
            applied,
            page,
            terms: None,
            term_files: 0,
            hits: (0..files.total_of(None)?).collect(),
            unmatched: Vec::new(),
            skipped: 0,
        };
        if let Some(words) = query.applied.get("query").and_then(Value::as_str) {
            let found = search::search(files, words)?;
            (query.terms, query.term_files) = (Some(found.terms), found.files);
            (query.hits, query.unmatched) = (found.hits, found.unmatched);
            query.hits.retain(|record| *record < files.total);
        }
        query.filter()?;
        query.shorten_unmatched();
        Ok(query)
    }

    fn filter(&mut self) -> Result<(), Failure> {
        let mut demands = Vec::new();
        for (number, filter) in self.files.index.filters.iter().enumerate() {
            if let Some(wanted) = self.applied.get_mut(&filter.name) {
                let misses = FilterFile::load(self.files, number)?.apply(wanted, &mut demands)?;
                self.unmatched.extend(misses);
            }
        }
        let fits = demands::by_record(self.files, demands)?;
        let fit = |record: &u32| fits[*record as usize];
        self.skipped = self
            .hits
            .iter()
            .filter(|record| fit(record) == Fit::Unknown)
            .count();
        self.hits.retain(|record| fit(record) == Fit::Yes);
        Ok(())
    }

    /// Keeps the first miss, and those after it that leave room for any hit.
    fn shorten_unmatched(&mut self) {
        let index = self.files.index;
        let hit = (index.largest.saturating_add(index.excerpt)).saturating_add(index.section);
        let reserved = if self.hits.is_empty() { 0 } else { hit };
        let room = paging::room(index.budget, reserved, &self.applied.clone().into());
        let room = room.min(index.budget / 2);
        while self.unmatched.len() > 1 && paging::size(&self.remarks().into()) > room {
            self.unmatched.pop();
        }
    }

    fn control(&self, name: &str) -> Option<&Value> {
        let is_control = self.files.index.is_control(name);
        self.applied.get(name).filter(|_| is_control)
    }

    /// Takes out of the echo those that have no effect.
    fn drop_controls(&mut self, names: &[&str]) {
        let index = self.files.index;
        self.applied
            .retain(|name, _| !(names.contains(&name.as_str()) && index.is_control(name)));
    }

    /// The number of a field's file.
    fn position(&self, fields: &[String], field: &str) -> Result<usize, Failure> {
        let position = fields.iter().position(|name| name == field);
        position.ok_or_else(|| self.files.malformed())
    }

    fn answer(mut self) -> Result<Value, Failure> {
        let stats = self.control("stats").map(plain);
        let stats = stats
            .map(|field| StatsFile::load(self.files, &field))
            .transpose()?;
        if let Some(stats) = &stats {
            let hits = self.hits.iter();
            self.skipped += hits
                .filter(|record| stats.has_word[**record as usize])
                .count();
        }
        if let Some(field) = self.control("count_by").map(plain) {
            self.drop_controls(&["sort", "fields"]);
            return self.counts(&field, stats.as_ref());
        }
        let Some(stats) = stats else {
            return self.list();
        };
        self.drop_controls(&["sort", "fields", "limit"]);
        let start = json!({ "stats": stats.over(&self.hits), "total": self.hits.len() });
        Ok(self.finish(start, false))
    }

    fn list(mut self) -> Result<Value, Failure> {
        let index = self.files.index;
        if let Some(written) = self.control("sort").map(plain) {
            let key = SortKey::parse(&written);
            let number = self.position(&index.sorts, key.field)?;
            let ranks = self.files.by_record(format_args!("sort-{number}"))?;
            (self.hits).sort_by_key(|record| key.place(ranks[*record as usize]));
        }
        let fills = index.fills && self.terms.is_none();
        let paging = self.paging(if fills { usize::MAX } else { index.page_size });
        let fields = self.control("fields").map_or(&[][..], elements);
        let fields = Vec::from_iter(IndexSet::<&str>::from_iter(
            fields.iter().filter_map(Value::as_str),
        ));
        let other_files = self.term_files + self.applied.len() + fields.len();
        let paging = paging.of_records(index, &self.hits, other_files);
        let (items, end) = if fields.is_empty() {
            self.items(&paging)?
        } else {
            self.chosen_fields(&fields, &paging)?
        };
        let total = self.hits.len();
        Ok(self.finish(json!({ "items": items, "total": total }), end < total))
    }

    /// Loads no record.
    fn counts(self, field: &str, stats: Option<&StatsFile>) -> Result<Value, Failure> {
        let number = self.position(&self.files.index.counts, field)?;
        let mut is_hit = vec![false; self.files.total as usize];
        for record in &self.hits {
            is_hit[*record as usize] = true;
        }
        let entries: Vec<(Value, String, usize)> =
            self.files.entries(format_args!("count-{number}"))?;
        let mut counts = Vec::new();
        for (value, gaps, size) in entries {
            let mut records = self.files.records_of(&gaps)?;
            records.retain(|record| is_hit[*record as usize]);
            if records.is_empty() {
                continue;
            }
            let mut entry = json!({ "value": value, "count": records.len() });
            let mut added = 0;
            if let Some(stats) = stats {
                entry["stats"] = stats.over(&records);
                added = STATS_KEY_CHARS + paging::size(&entry["stats"]);
            }
            counts.push((records.len(), entry, size.saturating_add(added)));
        }
        counts.sort_by_key(|(count, ..)| Reverse(*count));
        let sizes: Vec<usize> = counts.iter().map(|(.., size)| *size).collect();
        let shown = self.paging(usize::MAX).page(&sizes, self.page);
        let entries: Value = counts
            .drain(shown.clone())
            .map(|(_, entry, _)| entry)
            .collect();
        let start = json!({ "counts": entries, "total": self.hits.len(), "distinct": sizes.len() });
        Ok(self.finish(start, shown.end < sizes.len()))
    }

    /// `page_size` holds unless the call has a `limit`.
    fn paging(&self, page_size: usize) -> Paging {
        let index = self.files.index;
        let href = if self.terms.is_none() { index.href } else { 0 };
        let reserved = href.saturating_add(paging::size(&self.remarks().into()));
        let limit = self.control("limit").and_then(Value::as_u64);
        Paging::new(
            limit.map_or(page_size, |limit| limit as usize),
            paging::room(index.budget, reserved, &self.applied.clone().into()),
        )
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

    /// The room that each hit takes. If a page of the largest would fit, the true sizes make no
    /// difference and aren't loaded.
    fn sizes(&self, paging: &Paging) -> Result<Vec<usize>, Failure> {
        let index = self.files.index;
        let (excerpt, section, longer) = match self.terms {
            Some(_) => (index.excerpt, index.section, index.longer),
            None => (0, 0, 0),
        };
        let largest = (index.largest.saturating_add(excerpt)).saturating_add(section);
        let most_items = paging.page_size.min(self.hits.len());
        if most_items.saturating_mul(largest) <= paging.room.saturating_sub(longer) {
            return Ok(vec![largest; self.hits.len()]);
        }
        let name = if section == 0 { "sizes" } else { "hit-sizes" };
        let all = self.files.by_record(name)?;
        let size = |record: &u32| excerpt.saturating_add(all[*record as usize] as usize);
        Ok(self.hits.iter().map(size).collect())
    }

    /// The page's items, and the rank of the hit after them.
    fn items(&self, paging: &Paging) -> Result<(Vec<Value>, usize), Failure> {
        let index = self.files.index;
        let sizes = self.sizes(paging)?;
        // The first page keeps room for longer excerpts.
        let mut reserved = sizes.clone();
        if let (Some(first), Some(_)) = (reserved.first_mut(), &self.terms) {
            *first = first.saturating_add(index.longer);
        }
        let Range { start, end } = paging.page(&reserved, self.page);
        let show = Vec::from_iter(index.show.iter().map(String::as_str));
        let records = hits::load(self.files, &self.hits[start..end], &show)?;
        let Some(terms) = &self.terms else {
            return Ok((records.into_iter().map(|record| record.item).collect(), end));
        };
        let left =
            (sizes[start..end].iter()).fold(paging.room, |room, size| room.saturating_sub(*size));
        let spare = if start == 0 { left } else { 0 };
        Ok((hits::items(self.files, records, terms, spare)?, end))
    }

    /// As `items`, for items with just these fields.
    fn chosen_fields(
        &self,
        fields: &[&str],
        paging: &Paging,
    ) -> Result<(Vec<Value>, usize), Failure> {
        let mut sizes = vec![BRACES_AND_COMMA; self.hits.len()];
        for field in fields {
            let number = self.position(&self.files.index.fields, field)?;
            let all = self.files.by_record(format_args!("field-{number}"))?;
            for (size, record) in sizes.iter_mut().zip(&self.hits) {
                *size = size.saturating_add(all[*record as usize] as usize);
            }
        }
        let shown = paging.page(&sizes, self.page);
        let records = hits::load(self.files, &self.hits[shown.clone()], fields)?;
        Ok((
            records.into_iter().map(|record| record.item).collect(),
            shown.end,
        ))
    }

    /// Adds what follows the items, the counts or the stats.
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
