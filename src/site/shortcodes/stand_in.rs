//! What a shortcode without a component shows: its words, its image or link, and its body.

use serde_json::Value;

use super::built_in::fenced;
use super::call::ShortcodeCall;
use crate::base::text::one_line;
use crate::base::urls;
use crate::markdown::escapes::link_target;
use crate::privacy::vocabulary;

/// The bodies of these are no Markdown.
const DIAGRAMS: [&str; 6] = [
    "mermaid", "plantuml", "graphviz", "goat", "chart", "echarts",
];
const IMAGE_EXTENSIONS: [&str; 7] = ["png", "jpg", "jpeg", "gif", "svg", "webp", "avif"];
const TEXT_KEYS: [&str; 9] = [
    "title", "name", "label", "summary", "header", "text", "caption", "author", "company",
];
/// An argument with one of these in its name is for no reader.
const SETTINGS: [&str; 10] = [
    "alt", "class", "style", "size", "icon", "color", "key", "token", "secret", "password",
];

/// The body of Hugo's `name.inline` is a Go template.
pub fn may_hide(name: &str) -> bool {
    name.ends_with("_inline") || vocabulary::is_in_shortcode(name)
}

pub fn is_image(text: &str) -> bool {
    let (_, extension) = urls::split_extension(urls::without_query(text));
    IMAGE_EXTENSIONS.contains(&extension.to_ascii_lowercase().as_str())
}

fn is_link(key: &str, text: &str) -> bool {
    (text.starts_with("http") && text.contains("://"))
        || ["href", "link", "url", "src"].contains(&key)
}

fn is_prose(key: &str, text: &str) -> bool {
    let has_words = text.trim().contains(' ') || !text.is_ascii();
    TEXT_KEYS.contains(&key) || (has_words && !SETTINGS.iter().any(|word| key.contains(word)))
}

pub fn markdown(call: &ShortcodeCall) -> String {
    let named = call.named.iter().map(|(key, value)| (key.as_str(), value));
    let arguments = call.positional.iter().map(|value| ("", value)).chain(named);
    let (mut image, mut link, mut words) = (None, None, Vec::new());
    for (key, value) in arguments {
        match value {
            Value::String(text) if text.trim().is_empty() => {}
            Value::String(text) if is_image(text) => _ = image.get_or_insert(text),
            Value::String(text) if is_link(key, text) => _ = link.get_or_insert(text),
            Value::String(text) if is_prose(key, text) => words.push(one_line(text)),
            _ => {}
        }
    }
    let mut words = words.join(" · ");
    let mut body = call.body.as_deref().map(dedented).unwrap_or_default();
    if DIAGRAMS.contains(&call.name.as_str()) && call.body.is_some() {
        body = fenced(&call.name, &format!("\n{}\n", body.trim_matches('\n')));
    }
    let is_block = body.contains('\n');
    if words.is_empty() && !is_block {
        words = std::mem::take(&mut body);
    }
    if let Some(link) = link {
        words = format!(
            "[{}]({})",
            if words.is_empty() { link } else { &words },
            link_target(link, "")
        );
    }
    if !words.is_empty() && !body.trim().is_empty() && !words.contains('*') {
        words = format!("**{words}**");
    }
    let image = image.map(|source| {
        let alt = call.named.iter().find(|(key, _)| key.contains("alt"));
        let alt = one_line(alt.and_then(|(_, alt)| alt.as_str()).unwrap_or_default());
        format!(
            "![{}]({})",
            alt.replace(['[', ']'], ""),
            link_target(source, "")
        )
    });
    let mut parts = vec![
        image.unwrap_or_default(),
        words,
        body.trim_matches('\n').to_owned(),
    ];
    parts.retain(|part| !part.trim().is_empty());
    if is_block {
        format!("\n{}\n", parts.join("\n\n"))
    } else {
        parts.join(" ")
    }
}

/// Without the indentation that all its lines have, which would make code of them.
fn dedented(body: &str) -> String {
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let (first, rest) = body.split_at(body.find('\n').unwrap_or(body.len()));
    let least = rest
        .lines()
        .filter(|line| !line.trim().is_empty())
        .map(indentation)
        .min();
    let lines = rest
        .split('\n')
        .map(|line| &line[indentation(line).min(least.unwrap_or(0))..]);
    first.trim().to_owned() + &lines.collect::<Vec<_>>().join("\n")
}
