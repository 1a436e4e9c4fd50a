//! Adds to each record those of another source that its ids name.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::computed::Computed;
use super::declaration::Declaration;
use super::fields::{project_record, value_at, values_at, without_positions};
use super::inputs::{Catalogue, Input};
use super::load::{self, LoadedRecords};
use super::record::Record;
use super::selection::{Mention, Purpose, Selection};
use super::{choose, dates, mentions, uneven_rows};
use crate::base::diagnostic::{Diagnostic, Problems, nearest};
use crate::base::json::{plain, to_json};
use crate::base::limits;
use crate::base::lint::Lint;
use crate::base::text::trimmed;
use crate::config::selection::{FieldEntry, JoinKeys};
use crate::formats::date::DAY_BYTES;

/// What a copy of a record takes beside its text.
const RECORD_OVERHEAD_BYTES: usize = 100;
/// A near id is looked for among all the others, so only this many misses get one.
const HINTED_MISSES: usize = 20;
const SEPARATORS: [char; 3] = [',', ';', '|'];

pub struct Join<'a> {
    /// The selection that has the join.
    pub outer: &'a Selection<'a>,
    pub name: &'a str,
    pub keys: &'a JoinKeys,
    pub declaration: Declaration,
    pub catalogue: &'a Catalogue<'a>,
    pub problems: &'a Problems,
}

/// The records that can be joined.
struct Targets {
    /// With only the fields that the outer selection names.
    records: Vec<Record>,
    /// An id whose records the join's `where` has left out has an empty list.
    by_id: FxHashMap<String, Vec<usize>>,
    /// The fields that they have.
    paths: Vec<String>,
}

/// The ids in a field, as text: `7` names the record whose id is `"7"`.
fn ids(record: &Value, field: &str) -> IndexSet<String> {
    let values = values_at(record, field).into_iter();
    let texts = values.map(|value| id(&plain(value)));
    texts.filter(|text| !text.is_empty()).collect()
}

/// A day is one id however it is spelled, and so is the `7.0` of some exports.
fn id(text: &str) -> String {
    let text = trimmed(text);
    if !text.starts_with(char::is_numeric) || text.bytes().all(|byte| byte.is_ascii_digit()) {
        return text.to_owned();
    }
    let whole = text
        .strip_suffix(".0")
        .filter(|whole| whole.parse::<u64>().is_ok());
    let day = dates::standard_date(text, None).filter(|day| day.len() == DAY_BYTES);
    day.unwrap_or_else(|| whole.unwrap_or(text).to_owned())
}

impl Join<'_> {
    /// `None` once `problems` has an error.
    pub fn add(&self, inputs: &[Input], loaded: &mut LoadedRecords) -> Option<()> {
        let targets = self.targets(inputs)?;
        let by = &self.keys.by;
        choose::supply(by, self.outer, loaded, &self.catalogue.zone);
        if loaded.has(by) {
            // The join may take this field's place.
            loaded.known_fields.insert(by.clone());
        }
        let paths = targets.paths.iter();
        (loaded.known_fields).extend(paths.map(|path| format!("{}.{path}", self.name)));
        loaded.known_fields.insert(self.name.to_owned());
        if self.keys.many {
            self.check_many(&targets, &loaded.records);
        }
        self.problems
            .keep(self.attach(&targets, &mut loaded.records))
    }

    /// The path within a joined record that a field of the outer selection stands for.
    fn inner_path(&self, field: &str) -> Option<String> {
        let source = self.outer.source_of(field);
        let rest = source.strip_prefix(self.name)?.strip_prefix('.')?;
        Some(rest.to_owned())
    }

    /// Every path within a joined record that the outer selection may read.
    fn named_paths(&self) -> IndexSet<String> {
        let mut paths = IndexSet::new();
        let mentions = self.outer.mentions();
        for path in mentions
            .iter()
            .filter_map(|mention| self.inner_path(mention.field))
        {
            let base = Computed::parse(&path).map(|computed| computed.base);
            for own in base.into_iter().chain([path.as_str()]) {
                paths.extend([own.to_owned(), without_positions(own)]);
            }
        }
        paths.shift_remove("");
        paths
    }

    fn targets(&self, inputs: &[Input]) -> Option<Targets> {
        let (catalogue, problems) = (self.catalogue, self.problems);
        let named = self.named_paths();
        let named: Vec<&str> = named.iter().map(String::as_str).collect();
        let types: IndexMap<_, _> = (self.outer.types.iter())
            .filter_map(|(field, declared)| Some((self.inner_path(field)?, *declared)))
            .collect();
        let missing: IndexMap<_, _> = (self.outer.missing.iter())
            .filter_map(|(field, values)| Some((self.inner_path(field)?, values.clone())))
            .collect();
        let mut fields: Vec<FieldEntry> = (self.outer.published_sources())
            .filter_map(|field| Some(FieldEntry::plain(&self.inner_path(field)?)))
            .collect();
        let matched = self.keys.matched.as_str();
        fields.push(FieldEntry::plain(matched));
        let mut used = vec![Mention::under("match", matched, Purpose::Choose)];
        used.extend((named.iter()).map(|path| Mention::under("by", path, Purpose::Join)));
        let selection = Selection {
            declaration: &self.declaration,
            from: &self.keys.from,
            joins: &IndexMap::new(),
            types: &types,
            missing: &missing,
            fields: Some(&fields),
            sort: &[],
            used,
            list_key: Some("from"),
        };
        problems.keep(selection.check())?;

        let mut loaded = load::records(&selection, inputs, catalogue, problems);
        if !loaded.is_list {
            problems.push(selection.not_a_list("from"));
            return None;
        }
        let mut own = selection.mentions();
        own.retain(|mention| matches!(mention.path[0], "match" | "where"));
        mentions::check(&selection, &own, &loaded, catalogue.pages, problems);
        if problems.has_errors() {
            return None;
        }
        let mut paths = Vec::from_iter(loaded.paths(catalogue.pages));
        let is_real = |path: &&&str| {
            loaded.has(path) && (Computed::parse(path).is_none() || !loaded.records.is_empty())
        };
        paths.extend(named.iter().filter(is_real).map(|path| path.to_string()));

        choose::supply(matched, &selection, &mut loaded, &catalogue.zone);
        let left_out = choose::apply_conditions(&selection, &mut loaded, catalogue, problems);
        uneven_rows::check(&selection, inputs, &[], catalogue, problems);
        let by_id = self.index(&loaded.records, &left_out);

        for record in &mut loaded.records {
            record.value = project_record(&record.value, &named);
        }
        (!problems.has_errors()).then_some(Targets {
            records: loaded.records,
            by_id,
            paths,
        })
    }

    fn index(&self, records: &[Record], left_out: &[Record]) -> FxHashMap<String, Vec<usize>> {
        let matched = &self.keys.matched;
        let mut by_id = FxHashMap::<String, Vec<usize>>::default();
        for id in left_out
            .iter()
            .flat_map(|record| ids(&record.value, matched))
        {
            by_id.entry(id).or_default();
        }
        for (number, record) in records.iter().enumerate() {
            for id in ids(&record.value, matched) {
                let first = by_id.get(&id).and_then(|numbers| numbers.first());
                if let Some(first) = first.filter(|_| !self.keys.many) {
                    let problem = format!("has two records with the {matched} `{id}`");
                    let hint = format!(
                        "the other is at {}: change one, or add `many: true` for a list of all",
                        records[*first].span
                    );
                    let error = self.declaration.error(&[], problem);
                    self.problems.push(error.at(record.span.clone()).hint(hint));
                }
                by_id.entry(id).or_default().push(number);
            }
        }
        by_id
    }

    fn attach(&self, targets: &Targets, records: &mut [Record]) -> Result<(), Diagnostic> {
        let JoinKeys { by, many, .. } = self.keys;
        let size_of = |record: &Record| to_json(&record.value).len() + RECORD_OVERHEAD_BYTES;
        let sizes: Vec<usize> = targets.records.iter().map(size_of).collect();
        let mut joined_bytes = 0;
        let mut misses = 0;
        for record in records.iter_mut() {
            let mut numbers = IndexSet::<usize>::new();
            for id in ids(&record.value, by) {
                match targets.by_id.get(&id) {
                    Some(found) => numbers.extend(found),
                    // That a person has no talk is no slip.
                    None if *many => {}
                    None => {
                        misses += 1;
                        let known = (misses <= HINTED_MISSES).then_some(targets);
                        record.doubts.push(self.miss(&id, record, known));
                    }
                }
            }
            joined_bytes += numbers.iter().map(|number| sizes[*number]).sum::<usize>();
            if joined_bytes > limits::JOINED_BYTES {
                return Err(self.too_large());
            }
            let found = || numbers.iter().map(|number| &targets.records[*number]);
            (record.doubts).extend(found().flat_map(|target| target.doubts.clone()));
            let mut values = found().map(|target| target.value.clone());
            let value = match value_at(&record.value, by) {
                Some(ids) if *many || ids.is_array() => Some(values.collect()),
                _ => values.next(),
            };
            if let Some(fields) = record.value.as_object_mut() {
                match value {
                    Some(value) => fields.insert(self.name.to_owned(), value),
                    None => fields.shift_remove(self.name),
                };
            }
        }
        Ok(())
    }

    /// With `many`, an id may rightly match nothing. But not if all do, or if it is a list of ids
    /// that was read as one.
    fn check_many(&self, targets: &Targets, records: &[Record]) {
        let mut own = IndexMap::<String, &Record>::new();
        for record in records {
            for id in ids(&record.value, &self.keys.by) {
                own.entry(id).or_insert(record);
            }
        }
        let is_target = |id: &str| targets.by_id.contains_key(id);
        let is_own = |id: &str| own.contains_key(id);
        let is_list = |id: &str, is_known: &dyn Fn(&str) -> bool| {
            !is_known(id) && id.split(SEPARATORS).any(|part| is_known(trimmed(part)))
        };
        let listing = (targets.by_id.iter()).filter(|(id, _)| is_list(id, &is_own));
        if let Some(first) = listing.filter_map(|(_, numbers)| numbers.first()).min() {
            let (name, matched) = (self.name, &self.keys.matched);
            let problem =
                format!("reads this record's `{matched}` as one id, which matches nothing");
            let hint = format!("if these are several ids, add `types: {{{name}.{matched}: list}}`");
            let span = targets.records[*first].span.clone();
            return self
                .problems
                .push(self.declaration.error(&[], problem).at(span).hint(hint));
        }
        let none_match = !targets.by_id.is_empty() && !own.keys().any(|id| is_target(id));
        if let Some((id, record)) =
            (own.iter()).find(|(id, _)| none_match || is_list(id, &is_target))
        {
            self.problems.push(self.miss(id, record, Some(targets)));
        }
    }

    fn miss(&self, id: &str, record: &Record, targets: Option<&Targets>) -> Diagnostic {
        let JoinKeys {
            from, by, matched, ..
        } = self.keys;
        let problem = format!("finds no {matched} `{id}` in {}", from.join(", "));
        let mut known: Vec<&str> = (targets.into_iter())
            .flat_map(|targets| targets.by_id.keys().map(String::as_str))
            .collect();
        known.sort_unstable();
        // Its records would lack what it joins, with nothing in an answer to show it.
        let is_list = id
            .split(SEPARATORS)
            .any(|part| part != id && known.binary_search(&trimmed(part)).is_ok());
        let hint = if id.contains(SEPARATORS) {
            format!("if these are several ids, add `types: {{{by}: list}}`")
        } else if let Some(near) = nearest(id, known) {
            format!("did you mean `{near}`?")
        } else {
            format!("correct this `{by}`, or add the record there")
        };
        let error = self
            .declaration
            .error(&[], problem)
            .at(record.span.clone())
            .hint(hint);
        if is_list {
            error
        } else {
            error.into_warning(Lint::UnmatchedJoin)
        }
    }

    fn too_large(&self) -> Diagnostic {
        let limit = limits::JOINED_BYTES >> 20;
        let problem = format!("copies more than the limit of {limit} MiB into its records");
        let hint = "match on a field that fewer records share, or name fewer of their fields";
        self.declaration.error(&["by"], problem).hint(hint)
    }
}
