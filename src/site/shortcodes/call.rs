//! One call of a shortcode, with its arguments read.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value};

use crate::base::json::plain;
use crate::base::source::Span;
use crate::base::urls;

pub struct ShortcodeCall {
    /// As a component would be named.
    pub name: String,
    pub positional: Vec<Value>,
    pub named: Map<String, Value>,
    /// With its own shortcodes run.
    pub body: Option<String>,
    pub is_include: bool,
    pub span: Span,
}

impl ShortcodeCall {
    pub fn new(name: &str, written: &str, span: Span) -> Self {
        static ARGUMENT: LazyLock<Regex> = LazyLock::new(|| {
            let value = r#""(?:\\[\s\S]|[^"\\])*"|'[^']*'|`[^`]*`|\[[^\]]*\]|\{[^}]*\}|[^\s,]+"#;
            Regex::new(&format!(r"(?:([A-Za-z0-9_-]+)\s*=\s*)?({value})"))
                .expect("the pattern is valid")
        });
        let mut call = Self {
            name: name.to_owned(),
            positional: Vec::new(),
            named: Map::new(),
            body: None,
            is_include: name.starts_with("include"),
            span,
        };
        for found in ARGUMENT.captures_iter(written) {
            match found.get(1) {
                Some(key) => {
                    _ = call
                        .named
                        .insert(key.as_str().replace('-', "_"), value(&found[2]))
                }
                None => call.positional.push(value(&found[2])),
            }
        }
        // Liquid names a site's own snippets by their files.
        if call.is_include && !call.positional.is_empty() {
            call.name = urls::split_extension(&plain(&call.positional.remove(0)))
                .0
                .to_owned();
        }
        call.name = call.name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        call
    }

    /// The first of these arguments that has a value, as text.
    pub fn text(&self, names: &[&str]) -> Option<String> {
        let values = names.iter().filter_map(|name| self.named.get(*name));
        values.map(plain).find(|text| !text.is_empty())
    }

    /// An argument by its name, or else by its place.
    pub fn text_at(&self, name: &str, place: usize) -> Option<String> {
        self.text(&[name])
            .or_else(|| self.positional.get(place).map(plain))
    }
}

fn value(written: &str) -> Value {
    let between = |start: char, end: char| written.strip_prefix(start)?.strip_suffix(end);
    if let Some(text) = between('"', '"') {
        return text.replace("\\\"", "\"").into();
    }
    if let Some(text) = between('\'', '\'').or(between('`', '`')) {
        return text.into();
    }
    // A bare word is a number, a truth value or a list if that loses nothing.
    let bare = between('{', '}').unwrap_or(written);
    let typed = serde_json::from_str::<Value>(bare).ok();
    typed
        .filter(|typed| !typed.is_number() || plain(typed) == bare)
        .unwrap_or_else(|| written.into())
}
