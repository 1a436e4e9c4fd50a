//! Keeps out of a table the fields that look private, unless the selection names them.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::fields::covers;
use super::inputs::Catalogue;
use super::record::Record;
use super::selection::{Purpose, Selection};
use crate::base::diagnostic::Problems;
use crate::base::exposure::{Effect, Mark, Subject, Withheld};
use crate::base::json::plain;
use crate::base::lint::Lint;
use crate::base::source::Span;
use crate::privacy::flags::tick;
use crate::privacy::names;

const RECORDS_AT_A_TIME: usize = 4096;

/// Why a field looks private.
#[derive(Clone, Copy, PartialEq)]
enum Cause {
    Name,
    Value,
}

#[derive(Default)]
struct Search<'a> {
    /// Spares judging one name for every record.
    is_private: FxHashMap<&'a str, bool>,
    /// The keys that lead to the value in hand.
    path: Vec<&'a str>,
    /// Each field's keys, with the first record that has it.
    found: BTreeMap<Vec<String>, (Cause, Span)>,
}

impl<'a> Search<'a> {
    fn visit(&mut self, value: &'a Value, record: &Record) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.visit(item, record)),
            Value::Object(fields) => {
                for (name, field) in fields {
                    self.path.push(name);
                    if self.has_private_name(name, field, record) {
                        self.note(Cause::Name, record);
                    } else {
                        self.visit(field, record);
                    }
                    self.path.pop();
                }
            }
            Value::String(text) if names::is_key(text) => self.note(Cause::Value, record),
            _ => {}
        }
    }

    /// `private: no` is a flag, and `private: 60` the price of a lesson.
    fn has_private_name(&mut self, name: &'a str, value: &Value, record: &Record) -> bool {
        let is_private = *self
            .is_private
            .entry(name)
            .or_insert_with(|| names::is_private_field(name));
        let is_harmless = || {
            let text = plain(value);
            (!text.contains(' ') && tick(&text).is_some())
                || (value.is_number() && name.eq_ignore_ascii_case("private"))
        };
        (is_private && !is_harmless())
            || (record.span.source.name.ends_with(".bib")
                && names::is_private_in_bibliography(name))
    }

    fn note(&mut self, cause: Cause, record: &Record) {
        let keys = self.path.iter().map(|key| key.to_string()).collect();
        self.found
            .entry(keys)
            .or_insert_with(|| (cause, record.span.clone()));
    }
}

/// `span` is that of the first record with the field.
pub fn withheld(path: &str, span: &Span, tool: Option<String>) -> Withheld {
    let reason = format!("the field `{path}`");
    let mark = Mark::new(Effect::Unpublished, reason, span.clone()).guessed(Lint::SecretField);
    Withheld::new(&span.source.name, Subject::Field(tool), mark)
}

/// Gives the paths of the fields that it has taken out.
pub fn remove(
    selection: &Selection,
    records: &mut [Record],
    catalogue: &Catalogue,
    problems: &Problems,
) -> Vec<String> {
    let declaration = selection.declaration;
    // Of a page, only what `fields` names can be private.
    let is_guessed_at = |record: &Record| {
        (record.page.is_none() || selection.fields.is_some())
            && !catalogue.public.covers(&record.span.source.name)
    };
    let search = |records: &[Record]| {
        let mut search = Search::default();
        // A column under a heading like `Internal` is private, whatever its own name.
        let files = FxHashSet::from_iter(records.iter().map(|record| &record.span.source.name));
        let headings = files
            .into_iter()
            .filter_map(|name| catalogue.data.remarks(name))
            .flat_map(|remarks| &remarks.headings);
        let private = headings.filter(|(_, heading)| names::is_private_field(heading));
        search
            .is_private
            .extend(private.map(|(name, _)| (name.as_str(), true)));
        for record in records.iter().filter(|record| is_guessed_at(record)) {
            search.visit(&record.value, record);
        }
        search.found
    };
    // Of two findings for one field, the earlier stays.
    let findings: Vec<_> = records.par_chunks(RECORDS_AT_A_TIME).map(search).collect();
    let found: BTreeMap<_, _> = findings.into_iter().rev().flatten().collect();
    let mentions = selection.mentions();
    let mut removed = Vec::new();
    for (keys, (cause, span)) in found {
        let path = keys.join(".");
        let withheld = withheld(&path, &span, declaration.tool.clone());
        let mut naming = mentions
            .iter()
            .filter(|mention| covers(&path, mention.field));
        let is_named = keys.is_empty()
            || selection
                .entries()
                .iter()
                .any(|entry| covers(&path, &entry.name))
            || naming
                .clone()
                .any(|mention| mention.purpose == Purpose::Publish);
        if is_named && cause == Cause::Value {
            // The span is the declaration's, so that no log shows the key itself.
            let problem = format!(
                "would publish what looks like a key, at {}",
                withheld.mark.span
            );
            let line = withheld.lifting_line().unwrap_or_default();
            let hint = format!(
                "take it out of the data; or if anyone may read it, add `{line}` to toolpress.yaml"
            );
            problems.push(declaration.error(&["fields", &path], problem).hint(hint));
        } else if is_named {
            continue;
        } else if let Some(mention) =
            naming.find(|mention| matches!(mention.purpose, Purpose::Read | Purpose::Search))
        {
            let problem = format!("uses `{path}`, which looks private and isn't published");
            problems.push(
                declaration
                    .error(&mention.path, problem)
                    .hint("to publish it, name it in `fields`"),
            );
        } else {
            for record in records.iter_mut().filter(|record| is_guessed_at(record)) {
                remove_at(&mut record.value, &keys);
            }
            problems.push(withheld.into());
            removed.push(path);
        }
    }
    removed
}

fn remove_at(value: &mut Value, keys: &[String]) {
    match (value, keys) {
        (Value::Array(items), _) => items.iter_mut().for_each(|item| remove_at(item, keys)),
        (Value::Object(fields), [last]) => _ = fields.shift_remove(last),
        (Value::Object(fields), [first, rest @ ..]) => {
            if let Some(inner) = fields.get_mut(first) {
                remove_at(inner, rest);
            }
        }
        _ => {}
    }
}
