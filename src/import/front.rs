//! Writes a page with its changes, and the rest of its front matter as it was typed.

use serde_json::Value;

use crate::base::edits::Edits;
use crate::base::source::Source;
use crate::formats::Format;
use crate::formats::front_matter::{self, Split};
use crate::generators::old_site::OldPage;

/// Starts the name of a key whose value was replaced.
const OLD: &str = "old_";

pub fn written(page: &OldPage) -> String {
    let Ok((document, body)) = front_matter::parse(&page.source) else {
        return page.source.text.clone();
    };
    let typed = &page.source.text[..body];
    if page.changes.is_empty() {
        return [typed, &page.body].concat();
    }
    let is_changed = |key: &str| {
        page.changes
            .keys()
            .any(|changed| changed.eq_ignore_ascii_case(key))
    };
    let renamed = |key: &str| [if is_changed(key) { OLD } else { "" }, key].concat();
    let added = || page.changes.iter().filter(|(_, value)| !value.is_null());
    let kept = document
        .root
        .entries()
        .iter()
        .map(|(key, value)| (renamed(key.text().unwrap_or_default()), value.to_json()));
    let wanted: Value = added()
        .map(|(key, value)| (key.clone(), value.clone()))
        .chain(kept)
        .collect();

    let mut edits = Edits::default();
    if let Split::Found { format, matter, .. } = front_matter::split(typed) {
        let lines: String = added()
            .map(|(key, value)| line(key, value, format))
            .collect();
        edits.replace(matter.start..matter.start, lines);
    }
    for (key, _) in document.root.entries() {
        if let Some(name) = key.text().filter(|name| is_changed(name)) {
            edits.replace(
                key.range.start as usize..key.range.end as usize,
                renamed(name),
            );
        }
    }
    let edited = edits.apply(typed, &mut []);
    // No line can be added to JSON, or to YAML in braces.
    let reread = front_matter::parse(&Source::new("", &edited));
    if reread.is_ok_and(|(document, _)| document.root.to_json() == wanted) {
        return [&edited, page.body.as_str()].concat();
    }
    format!(
        "---\n{}---\n{}",
        serde_yaml::to_string(&wanted).unwrap_or_default(),
        page.body
    )
}

fn line(key: &str, value: &Value, format: Format) -> String {
    match toml::Value::try_from(value) {
        Ok(value) if format == Format::Toml => format!("{key} = {value}\n"),
        _ => format!("{key}: {value}\n"),
    }
}
