//! Notices a published record that says of itself that it isn't public. Only `where` holds one back.

use serde_json::Value;

use super::record::Record;
use super::selection::{Mention, Purpose, Selection};
use crate::base::diagnostic::Diagnostic;
use crate::base::json::plain;
use crate::base::lint::Lint;
use crate::formats::{Node, truth_of};

const HIDING: [&str; 7] = [
    "draft",
    "private",
    "hidden",
    "unpublished",
    "unlisted",
    "internal",
    "confidential",
];
const SHOWING: [&str; 4] = ["published", "publish", "public", "visible"];
const STATES: [&str; 3] = ["status", "state", "visibility"];

/// Gives the warning for such a record of data, unless the selection names that field. A field
/// that it names only to exclude a value counts still, since the record may spell that otherwise.
pub fn finder<'a>(selection: &'a Selection) -> impl Fn(&Record) -> Option<Diagnostic> + 'a {
    let mentions = selection.mentions();
    let is_excluded = |path: &str| {
        let mut conditions = selection.conditions();
        conditions.any(|(field, wanted)| field == path && wanted.get("excludes").is_some())
    };
    move |record| {
        let is_unnoticed = |path: &str| {
            // The flag of an inner item matters only if that item is published.
            let is_shown = |(item, _): (&str, &str)| selection.publishes_part_of(item);
            let notices = |mention: &Mention| {
                mention.field == path && !(mention.purpose == Purpose::Choose && is_excluded(path))
            };
            !mentions.iter().any(notices) && path.rsplit_once('.').is_none_or(is_shown)
        };
        if record.page.is_some() {
            return None;
        }
        let (path, value) = find(&record.value, "", &is_unnoticed)?;
        let remedy = if path.contains('.') {
            "point `from` at those records and leave it out with `where`".to_owned()
        } else if is_excluded(&path) {
            format!("add `{value}` to a list of all that `where` excludes")
        } else {
            format!("leave it out with `where: {{{path}: {{excludes: {value}}}}}`")
        };
        let problem = format!("publishes a record with `{path}: {value}`");
        let warning = selection.declaration.warning(Lint::NotHidden, &[], problem);
        let hint = format!("{remedy}, or name `{path}` in `fields`");
        Some(warning.at(record.span.clone()).hint(hint))
    }
}

/// The path and the value of a flag that `counts`. `above` is empty, or a path with its dot.
fn find(value: &Value, above: &str, counts: &dyn Fn(&str) -> bool) -> Option<(String, String)> {
    if let Value::Array(items) = value {
        return items.iter().find_map(|item| find(item, above, counts));
    }
    value.as_object()?.iter().find_map(|(name, inner)| {
        let holds_records = inner.is_object() || inner.get(0).is_some_and(Value::is_object);
        if holds_records {
            return find(inner, &format!("{above}{name}."), counts);
        }
        let path = is_flag(name, inner).then(|| format!("{above}{name}"))?;
        counts(&path).then(|| (path, plain(inner)))
    })
}

/// The first of a mapping's own fields that is such a flag, as `name: value`.
pub fn own_flag(node: &Node) -> Option<String> {
    node.entries().iter().find_map(|(name, value)| {
        let (name, text) = (name.text()?, value.text()?);
        is_flag(name, &text.into()).then(|| format!("{name}: {text}"))
    })
}

fn is_flag(name: &str, value: &Value) -> bool {
    let is_one_of =
        |word: &str, words: &[&str]| words.iter().any(|own| word.eq_ignore_ascii_case(own));
    let name = match name.split_at_checked(2) {
        Some((start, rest)) if start.eq_ignore_ascii_case("is") => {
            rest.trim_start_matches(['_', '-', ' '])
        }
        _ => name,
    };
    if is_one_of(name, &HIDING) {
        // A spreadsheet's tick.
        let text = plain(value);
        truth_of(&text) == Some(true) || is_one_of(text.trim(), &["x", "✓", "✔", "✅"])
    } else if is_one_of(name, &SHOWING) {
        truth_of(&plain(value)) == Some(false)
    } else {
        is_one_of(name, &STATES) && is_one_of(&plain(value), &HIDING)
    }
}
