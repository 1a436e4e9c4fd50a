//! Leaves out the records that say of themselves that they aren't public, and such items within a
//! record.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value};

use super::record::Record;
use super::selection::Selection;
use crate::base::diagnostic::{Problems, counted};
use crate::base::exposure::{Effect, Mark, Subject, Withheld};
use crate::base::json::plain;
use crate::base::lint::Lint;
use crate::base::source::Span;
use crate::formats::{Kind, Node};
use crate::privacy::flags::{Flag, tick};
use crate::privacy::vocabulary::Place;

/// Reads the flags of one file's records.
pub struct FlagReader<'a> {
    /// `None` where no `where` can lift a flag.
    selection: Option<&'a Selection<'a>>,
    /// By name. `None` for a field that is no flag.
    flags: FxHashMap<String, Option<Flag>>,
    /// Of each column like `Public?`, whether it asks for a yes. One of dates or names doesn't.
    asks: FxHashMap<String, bool>,
    /// False if no row can be held back.
    has_flags: bool,
}

impl<'a> FlagReader<'a> {
    pub fn new<'n>(
        selection: Option<&'a Selection<'a>>,
        rows: impl Iterator<Item = &'n Node>,
    ) -> Self {
        let mut reader = Self {
            selection,
            flags: FxHashMap::default(),
            asks: FxHashMap::default(),
            has_flags: false,
        };
        let mut seen = FxHashSet::default();
        for (key, value) in rows.flat_map(Node::entries) {
            let name = key.text().unwrap_or_default();
            // A flag has few values, so each is judged once.
            let Some(flag) = reader
                .flag(name)
                .filter(|_| seen.insert((name, value.text())))
            else {
                continue;
            };
            reader.has_flags |= flag.asks_consent()
                || value
                    .text()
                    .is_some_and(|text| flag.effect(text, Place::Record).is_some());
            let says = value.text().and_then(tick);
            if says.is_none() && matches!(value.kind, Kind::Number(..)) {
                // A ship's draft of 1 is no tick, as the next ship's 2 shows.
                reader.flags.insert(name.to_owned(), None);
            } else if flag.asks_consent() && !value.is_null() {
                *reader.asks.entry(name.to_owned()).or_default() |=
                    says.is_some() || name.ends_with('?');
            }
        }
        reader
    }

    fn flag(&mut self, name: &str) -> Option<Flag> {
        if let Some(known) = self.flags.get(name) {
            return known.clone();
        }
        let flag = Flag::named(name, Place::Record);
        self.flags.insert(name.to_owned(), flag.clone());
        flag
    }

    /// A `where` that names a flag has decided about it. One that only excludes a value hasn't, since
    /// a record may spell that otherwise.
    fn is_chosen(&self, name: &str) -> bool {
        let Some(selection) = self.selection else {
            return false;
        };
        selection.conditions().any(|(field, wanted)| {
            selection.source_of(field) == name
                && wanted.get("excludes").or(wanted.get("exists")).is_none()
        })
    }

    /// The flag that holds back a row, as a message quotes it.
    pub fn in_row(&mut self, row: &Node) -> Option<String> {
        if !self.has_flags {
            return None;
        }
        row.entries().iter().find_map(|(key, value)| {
            let name = key.text()?;
            let flag = self.flag(name).filter(|_| !self.is_chosen(name))?;
            let text = value.text().unwrap_or_default();
            let is_yes =
                tick(text) == Some(true) || text.contains(|c: char| ('1'..='9').contains(&c));
            if flag.asks_consent()
                && !is_yes
                && (value.is_null() || value.text().is_some())
                && self.asks.get(name) != Some(&false)
            {
                return Some(if text.is_empty() {
                    format!("nothing under `{name}`")
                } else {
                    format!("`{name}: {text}`")
                });
            }
            flag.effect(text, Place::Record)
                .map(|_| format!("`{name}: {text}`"))
        })
    }

    fn in_item(&mut self, item: &Map<String, Value>) -> Option<String> {
        item.iter().find_map(|(name, value)| {
            let flag = self.flag(name)?;
            let text = plain(value);
            flag.effect(&text, Place::Record)
                .map(|_| format!("`{name}: {text}`"))
        })
    }

    /// Takes the flagged items out of a value, and gives the path and the flag of each. `above` is
    /// empty, or a path with its dot.
    pub fn prune(&mut self, value: &mut Value, above: &str, found: &mut Vec<(String, String)>) {
        let mut keeps = |inner: &mut Value, path: &dyn Fn() -> String| {
            if !inner.is_object() && !inner.is_array() {
                return true;
            }
            if let Some(flag) = inner.as_object().and_then(|item| self.in_item(item)) {
                found.push((path(), flag));
                return false;
            }
            self.prune(inner, &format!("{}.", path()), found);
            true
        };
        match value {
            Value::Array(items) => {
                items.retain_mut(|item| keeps(item, &|| above.trim_end_matches('.').to_owned()))
            }
            Value::Object(fields) => {
                fields.retain(|name, inner| keeps(inner, &|| [above, name].concat()))
            }
            _ => {}
        }
    }
}

pub fn withheld(reason: String, span: &Span) -> Withheld {
    let mark = Mark::new(Effect::Unpublished, reason, span.clone()).guessed(Lint::NotHidden);
    Withheld::new(&span.source.name, Subject::Records, mark)
}

/// Takes the flagged records out of a list, and reports them by their flags.
pub fn take(records: &mut Vec<Record>, problems: &Problems) -> Vec<Record> {
    let flagged: Vec<Record> = records
        .extract_if(.., |record| record.flag.is_some())
        .collect();
    let mut groups = IndexMap::<_, Vec<&Span>>::new();
    for record in &flagged {
        groups
            .entry((&record.span.source.name, &record.flag))
            .or_default()
            .push(&record.span);
    }
    for ((_, flag), spans) in groups {
        let reason = format!(
            "{} with {}",
            counted(spans.len(), "record"),
            flag.as_deref().unwrap_or_default()
        );
        problems.push(withheld(reason, spans[0]).into());
    }
    flagged
}
