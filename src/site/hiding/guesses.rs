//! Front matter and names that look meant to hide a page, in words that no generator has for it.

use std::sync::Arc;

use super::keys::{is_schedule_key, plain_key};
use super::role;
use crate::base::exposure::{Effect, Mark};
use crate::base::lint::Lint;
use crate::base::source::{Source, Span};
use crate::base::text::hash_text;
use crate::base::urls;
use crate::config::Config;
use crate::formats::front_matter::{self, Split};
use crate::formats::{Node, date};
use crate::privacy::flags::{self, Flag};
use crate::privacy::vocabulary::{Place, is_slip};
use crate::site::entry::{Entry, Role};
use crate::site::lints;

/// Each key that is a flag, by a hash of its name, with a mark if it is set.
pub fn in_keys(mapping: &Node, source: &Arc<Source>, config: &Config) -> Vec<(u32, Option<Mark>)> {
    let mut search = KeySearch {
        source,
        config,
        found: Vec::new(),
    };
    search.mapping(mapping, &Flag::default(), true);
    search.found
}

struct KeySearch<'a> {
    source: &'a Arc<Source>,
    config: &'a Config,
    found: Vec<(u32, Option<Mark>)>,
}

impl KeySearch<'_> {
    /// `above` has the words of the keys that lead to it.
    fn mapping(&mut self, mapping: &Node, above: &Flag, is_top: bool) {
        for (key, value) in mapping.entries() {
            let (name, plain) = (key.text().unwrap_or_default().trim(), plain_key(key));
            // These are read as what they are.
            if is_top
                && [
                    "draft",
                    "published",
                    "agents",
                    "headless",
                    "render",
                    "insearchindex",
                ]
                .contains(&plain.as_str())
            {
                continue;
            }
            let flag = above.inner(name, Place::FrontMatter);
            if let Some(flag) = &flag {
                self.mapping(value, flag, false);
            } else if plain != "cascade" && is_slip(&plain, "cascade") {
                self.mapping(value, above, false);
            }
            let of_text = |text: &str| match &flag {
                // `members: 1` counts them.
                Some(_)
                    if text == "1"
                        && Flag::named(name, Place::Record).is_none()
                        && !plain.starts_with("no") =>
                {
                    None
                }
                Some(flag) => Some((
                    flag.effect(text, Place::FrontMatter)?,
                    flags::reason(flag, name, text),
                )),
                None => {
                    let is_read = is_top && is_schedule_key(&plain);
                    (!is_read && self.is_out_of_season(&plain, text))
                        .then(|| (Effect::Scheduled, format!("`{name}: {text}`")))
                }
            };
            let found = value
                .items()
                .iter()
                .filter_map(Node::text)
                .find_map(of_text);
            let mark = found.map(|(effect, reason)| {
                Mark::new(effect, reason, key.span(self.source)).guessed(Lint::MisspelledKey)
            });
            if mark.is_some() || flag.is_some() {
                self.found.push((hash_text(&plain, 0), mark));
            }
        }
    }

    /// A date to come under a key like `embargo`, or a past one under a key like `expires`.
    fn is_out_of_season(&self, key: &str, text: &str) -> bool {
        let starts_like = |starts: [&str; 2]| starts.iter().any(|start| key.starts_with(start));
        let is_start = starts_like(["publish", "embargo"]);
        (is_start || starts_like(["expir", "unpublish"]))
            && date::parse(text, self.config.zone())
                .is_some_and(|date| self.config.awaits(date.timestamp()) == is_start)
    }
}

/// A flag in some lines of a file that weren't read as front matter.
fn in_lines(source: &Arc<Source>, lines: std::ops::Range<usize>) -> Option<Mark> {
    let (effect, line, reason) = flags::in_lines(&source.text[lines.clone()])?;
    let span = Span::new(source, lines.start + line.start..lines.start + line.end);
    Some(
        Mark::new(
            effect,
            format!("{reason}, though it isn't read as front matter"),
            span,
        )
        .guessed(Lint::MisspelledKey),
    )
}

/// A flag at the start of a text: in front matter that is out of place, or in a first paragraph of
/// keys, as Pelican, Org and AsciiDoc have it.
pub fn at_start(source: &Arc<Source>, offset: usize) -> Option<Mark> {
    const LONGEST: usize = 2000;
    let text = &source.text[offset..];
    let first_paragraph = || {
        let start = text.len() - text.trim_start().len();
        let head = &text[start..text.floor_char_boundary(start + LONGEST)];
        let is_code = head.starts_with(['`', '~']) || text[..start].ends_with([' ', '\t']);
        let ends = ["\n\n", "```"].into_iter().filter_map(|end| head.find(end));
        let length = ends.min().unwrap_or(head.len());
        (!is_code).then_some(start..start + length)
    };
    let lines = lints::misplaced_block(text).or_else(first_paragraph)?;
    in_lines(source, offset + lines.start..offset + lines.end)
}

/// What a page says outside its keys: in its name, in front matter that is out of place, or in a
/// line that a quote has swallowed.
pub fn outside_keys(entry: &Entry) -> Vec<Mark> {
    let source = &entry.front.source;
    let mut marks = Vec::new();
    // Jekyll and Astro skip such a file.
    let name = urls::last_segment(&entry.relative);
    if name.starts_with('_') && role(entry) == Role::Page {
        marks.push(
            Mark::new(
                Effect::Draft,
                "its name starts with `_`",
                Span::new(source, 0..0),
            )
            .guessed(Lint::NotHidden),
        );
    }
    marks.extend(at_start(source, entry.body));
    for (_, value) in entry.front.root.entries() {
        let Some(text) = value.text() else { continue };
        for line in [
            "draft: true",
            "published: false",
            "agents: false",
            "private: true",
        ] {
            if text.contains(line)
                && source.text[..entry.body]
                    .lines()
                    .any(|other| other.trim() == line)
            {
                marks.extend(in_lines(source, source.find(line).range));
            }
        }
    }
    marks
}

/// What the lines of front matter seem to say, when it can't be read.
pub fn in_unreadable(source: &Arc<Source>) -> Option<Mark> {
    let lines = match front_matter::split(&source.text) {
        Split::Found { matter, .. } => matter,
        _ => lints::misplaced_block(&source.text)?,
    };
    let doubtful = || {
        let start = lines.start + source.text[lines.clone()].find("draft")?;
        let reason = "its front matter can't be read, and may be a draft's";
        Some(
            Mark::new(Effect::Draft, reason, Span::new(source, start..start))
                .guessed(Lint::MisspelledKey),
        )
    };
    in_lines(source, lines.clone()).or_else(doubtful)
}
