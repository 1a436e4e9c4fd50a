//! What a selection's rows need as a whole, before any of them becomes a value: one spelling for a
//! field's name, no values that mean "none", and digits kept where a number would lose them.

use std::borrow::Cow;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::selection::{Mention, Selection};
use crate::base::text::caseless;
use crate::formats::amount::has_thousands_points;
use crate::formats::labels::is_measure;
use crate::formats::{Format, Kind, Node};

/// A row, and the format of its file. That of a page has none.
pub type RowOf<'a> = (&'a Node, Option<Format>);

#[derive(Default)]
pub struct Tidying {
    /// The top-level keys that go by another spelling.
    renamed: FxHashMap<String, String>,
    /// By path.
    missing: FxHashMap<String, Vec<String>>,
    /// The paths whose numbers are published as typed.
    as_typed: FxHashSet<String>,
}

/// Calls `visit` with each scalar and its path. Lists add nothing to a path.
pub fn each_cell<'a>(node: &'a Node, path: &mut String, visit: &mut impl FnMut(&str, &'a Node)) {
    match &node.kind {
        Kind::List(items) => items.iter().for_each(|item| each_cell(item, path, visit)),
        Kind::Map(entries) => {
            let length = path.len();
            for (key, value) in entries {
                push_step(path, key.text().unwrap_or_default());
                each_cell(value, path, visit);
                path.truncate(length);
            }
        }
        Kind::Null => {}
        _ => visit(path, node),
    }
}

fn push_step(path: &mut String, key: &str) {
    if !path.is_empty() {
        path.push('.');
    }
    path.push_str(key);
}

/// Like `3.10`, which a number would publish as `3.1`.
fn is_padded(typed: &str) -> bool {
    typed.ends_with('0') && typed.contains('.') && !typed.contains(['e', 'E'])
}

impl Tidying {
    pub fn new(selection: &Selection, mentions: &[Mention], rows: &[RowOf]) -> Self {
        let source = |field: &str| selection.source_of(field).into_owned();
        let missing = selection.missing.iter();
        let mut tidying = Self {
            renamed: renamed(mentions, rows),
            missing: missing
                .map(|(field, values)| {
                    (
                        source(field),
                        values.iter().map(|value| caseless(value)).collect(),
                    )
                })
                .collect(),
            as_typed: FxHashSet::default(),
        };
        let is_id = |mention: &&Mention| {
            matches!(mention.path[..], ["key" | "match", _] | ["join", _, "by"])
        };
        let ids = Vec::from_iter(
            mentions
                .iter()
                .filter(is_id)
                .map(|mention| source(mention.field)),
        );
        for (path, numbers) in tidying.doubtful_columns(rows) {
            let is_id = ids.contains(&path)
                && numbers
                    .iter()
                    .any(|(typed, ..)| is_padded(typed) && !typed.ends_with(".0"));
            if selection.declared_type(&path).is_none()
                && (is_id
                    || may_be_thousands(&numbers)
                    || (has_twins(&numbers) && !is_measure(&path)))
            {
                tidying.as_typed.insert(path);
            }
        }
        tidying
    }

    /// The numbers of each field in which one may not be what it seems.
    fn doubtful_columns<'a>(&self, rows: &[RowOf<'a>]) -> FxHashMap<String, Vec<TypedNumber<'a>>> {
        let mut columns = FxHashMap::<String, Vec<TypedNumber>>::default();
        let mut path = String::new();
        for (row, _) in rows {
            each_cell(row, &mut path, &mut |path, cell| {
                if let Kind::Number(_, typed) = &cell.kind
                    && (is_padded(typed) || has_thousands_points(typed))
                    && !columns.contains_key(self.name(path))
                {
                    columns.insert(self.name(path).to_owned(), Vec::new());
                }
            });
        }
        if columns.is_empty() {
            return columns;
        }
        for (row, format) in rows {
            each_cell(row, &mut path, &mut |path, cell| {
                if let Kind::Number(number, typed) = &cell.kind
                    && let Some(numbers) = columns.get_mut(self.name(path))
                {
                    numbers.push((typed, number.as_f64().unwrap_or_default(), *format));
                }
            });
        }
        columns
    }

    /// The spelling that a key goes by.
    pub fn name<'a>(&'a self, key: &'a str) -> &'a str {
        self.renamed.get(key).map_or(key, String::as_str)
    }

    pub fn apply<'a>(&self, row: &'a Node) -> Cow<'a, Node> {
        if self.renamed.is_empty() && self.missing.is_empty() && self.as_typed.is_empty() {
            return Cow::Borrowed(row);
        }
        let mut row = row.clone();
        if let Kind::Map(entries) = &mut row.kind {
            for (key, _) in entries {
                if let Some(name) = key.text().and_then(|name| self.renamed.get(name)) {
                    key.kind = Kind::Text(name.as_str().into());
                }
            }
        }
        self.tidy_cells(&mut row, &mut String::new());
        Cow::Owned(row)
    }

    fn tidy_cells(&self, node: &mut Node, path: &mut String) {
        if self
            .missing
            .get(path)
            .is_some_and(|values| is_one_of(node, values))
        {
            node.kind = Kind::Null;
        }
        match &mut node.kind {
            Kind::Number(_, typed) if self.as_typed.contains(path) => {
                node.kind = Kind::Text(std::mem::take(typed))
            }
            Kind::List(items) => items
                .iter_mut()
                .for_each(|item| self.tidy_cells(item, path)),
            Kind::Map(entries) => {
                let length = path.len();
                for (key, value) in entries {
                    push_step(path, key.text().unwrap_or_default());
                    self.tidy_cells(value, path);
                    path.truncate(length);
                }
            }
            _ => {}
        }
    }
}

/// `values` are caseless. `0` also stands for `0.0`.
fn is_one_of(cell: &Node, values: &[String]) -> bool {
    let is_equal = |value: &String| match &cell.kind {
        Kind::Number(number, _) => value.parse().ok() == number.as_f64(),
        _ => false,
    };
    cell.text()
        .is_some_and(|text| values.contains(&caseless(text)))
        || values.iter().any(is_equal)
}

/// `Price` in one file is `price` in another. The selection's spelling wins, or else the first.
/// Keys that stand in one row stay apart.
fn renamed(mentions: &[Mention], rows: &[RowOf]) -> FxHashMap<String, String> {
    let mut keys = IndexSet::<&str, FxBuildHasher>::default();
    for (row, _) in rows.iter().filter(|(_, format)| format.is_some()) {
        keys.extend(row.entries().iter().filter_map(|(key, _)| key.text()));
    }
    let mut preferred = FxHashMap::default();
    let of_source = mentions
        .iter()
        .filter(|mention| matches!(mention.path[0], "fields" | "where" | "join" | "match"));
    let named = of_source.chain(mentions).flat_map(|mention| {
        [
            mention.field,
            mention.field.split('.').next().unwrap_or_default(),
        ]
    });
    for name in named.chain(keys.iter().copied()) {
        preferred.entry(caseless(name)).or_insert(name);
    }
    let mentioned = FxHashSet::from_iter(mentions.iter().map(|mention| mention.field));
    let mut renamed =
        FxHashMap::from_iter(keys.iter().map(|key| (*key, preferred[&caseless(key)])));
    renamed.retain(|key, name| key != name && !mentioned.contains(key));
    if renamed.is_empty() {
        return FxHashMap::default();
    }
    for (row, _) in rows {
        let own = || row.entries().iter().filter_map(|(key, _)| key.text());
        if own().any(|key| renamed.contains_key(key)) {
            let mut taken = FxHashSet::from_iter(own());
            for key in own() {
                if renamed.get(key).is_some_and(|name| !taken.insert(name)) {
                    renamed.remove(key);
                }
            }
        }
    }
    renamed
        .into_iter()
        .map(|(key, name)| (key.to_owned(), name.to_owned()))
        .collect()
}

/// As it was typed, with its size and its file's format.
type TypedNumber<'a> = (&'a str, f64, Option<Format>);

/// Whether two that differ as text are one number, as `3.1` and `3.10` are.
fn has_twins(numbers: &[TypedNumber]) -> bool {
    let mut spellings = FxHashMap::default();
    let mut fractions = numbers
        .iter()
        .filter(|(typed, size, _)| size.fract() != 0.0 && !typed.contains(['e', 'E']));
    fractions.any(|(typed, size, _)| spellings.entry(size.to_bits()).or_insert(typed) != &typed)
}

/// Like `1.200` beside `950`. JSON and TOML say what is a number, and so do fixed decimals, of which
/// few end in 0.
fn may_be_thousands(numbers: &[TypedNumber]) -> bool {
    let (pointed, whole): (Vec<&TypedNumber>, Vec<_>) =
        numbers.iter().partition(|(typed, ..)| typed.contains('.'));
    let fits = |(typed, _, format): &&TypedNumber| {
        has_thousands_points(typed) && !matches!(format, Some(Format::Json | Format::Toml))
    };
    let padded = pointed
        .iter()
        .filter(|(typed, ..)| is_padded(typed))
        .count();
    let has_whole_in_csv = whole
        .iter()
        .any(|(.., format)| *format == Some(Format::Csv));
    pointed.iter().all(fits)
        && whole.iter().all(|(_, size, _)| size.abs() < 1000.0)
        && (2 * padded >= pointed.len() || has_whole_in_csv)
}
