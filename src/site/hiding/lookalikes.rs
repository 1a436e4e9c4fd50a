//! Warns of front matter and names that look meant to hide a page, and don't. Unknown keys are the
//! author's own, so nothing else would show it.

use std::sync::Arc;

use super::exposure::{Effect, Exposure};
use super::statements::{is_schedule_key, plain_key};
use crate::base::diagnostic::Diagnostic;
use crate::base::lint::Lint;
use crate::base::source::{Source, Span};
use crate::base::text::words;
use crate::config::Config;
use crate::formats::{Node, date};
use crate::site::entry::{Entry, Role, SourceName};

/// The line that does what an author meant.
#[derive(Clone, Copy, PartialEq)]
enum Remedy {
    Draft,
    Published,
    Agents,
    Robots,
    /// Either a draft or a hidden page may be meant.
    Any,
    Start,
    End,
}

/// What a word of a key says.
#[derive(Clone, Copy, PartialEq)]
enum Sense {
    /// As in `private: true`.
    Hiding(Remedy),
    /// As in `public: false`.
    Showing(Remedy),
    /// The value tells, as in `status: draft`.
    State,
    Neutral,
}

fn sense(word: &str) -> Option<Sense> {
    Some(match word {
        "draft" | "unpublished" | "unpublish" | "wip" | "pending" | "headless" => {
            Sense::Hiding(Remedy::Draft)
        }
        "noindex" | "norobots" => Sense::Hiding(Remedy::Robots),
        "noai" | "noagents" | "nosearch" | "searchhidden" => Sense::Hiding(Remedy::Agents),
        "private" | "hidden" | "hide" | "unlisted" | "secret" | "confidential" | "internal"
        | "members" | "protected" | "encrypted" | "exclude" | "excluded" | "ignore" | "skip"
        | "disable" | "disabled" | "no" | "not" => Sense::Hiding(Remedy::Any),
        "published" | "publish" | "render" => Sense::Showing(Remedy::Published),
        "agents" | "llm" | "llms" | "mcp" | "search" | "searchable" => {
            Sense::Showing(Remedy::Agents)
        }
        "robots" | "index" | "indexed" | "indexable" | "sitemap" => Sense::Showing(Remedy::Robots),
        "public" | "visible" | "listed" | "list" | "enabled" | "show" | "live" => {
            Sense::Showing(Remedy::Any)
        }
        "status" | "state" | "stage" | "visibility" | "access" | "privacy" | "audience" => {
            Sense::State
        }
        "is" | "do" | "only" | "engines" | "page" | "post" | "from" | "in" | "for" | "to"
        | "allow" | "seo" | "meta" | "params" | "extra" | "cascade" | "build" | "eleventy"
        | "collections" => Sense::Neutral,
        _ => return None,
    })
}

/// As `sense`, and also for a slip in a word that matters.
fn likely_sense(word: &str) -> Option<Sense> {
    const MATTERING: [&str; 10] = [
        "draft",
        "agents",
        "published",
        "robots",
        "noindex",
        "headless",
        "private",
        "cascade",
        "params",
        "build",
    ];
    sense(word).or_else(|| sense(MATTERING.into_iter().find(|known| is_slip(word, known))?))
}

fn is_slip(word: &str, known: &str) -> bool {
    // `craft` is a word of its own.
    word.chars().next() == known.chars().next()
        && word.len().abs_diff(known.len()) <= 1
        && strsim::damerau_levenshtein(word, known) <= 1
}

/// `senses` are those of every word of a key, and of the keys above it.
fn remedy(senses: &[Sense], value: &Node) -> Option<Remedy> {
    let hiding = senses.iter().find_map(|sense| match sense {
        Sense::Hiding(remedy) => Some(*remedy),
        _ => None,
    });
    let showing = senses.iter().rev().find_map(|sense| match sense {
        Sense::Showing(remedy) => Some(*remedy),
        _ => None,
    });
    let text = value.text()?;
    match value.truth() {
        Some(true) if hiding == Some(Remedy::Any) => showing.or(hiding),
        Some(true) => hiding,
        // `index: 0` is a place in an order.
        Some(false) if hiding.is_none() && text != "0" => showing,
        Some(false) => None,
        None if showing == Some(Remedy::Robots) => is_like_noindex(text).then_some(Remedy::Robots),
        None if showing.is_some() && text == "never" => showing,
        None if showing.is_some() || senses.contains(&Sense::State) => {
            match sense(&plain_key(value)).or_else(|| {
                sense(words(text).first()?).filter(|_| text.contains(['-', ':', '(', ',']))
            })? {
                Sense::Hiding(remedy) => Some(remedy),
                _ => None,
            }
        }
        None => None,
    }
}

fn is_like_noindex(robots: &str) -> bool {
    robots.split(',').any(|directive| {
        let letters = words(directive).concat();
        letters.contains("noindex") || is_slip(&letters, "noindex") || letters == "disallow"
    })
}

struct Inspection<'a> {
    source: &'a Arc<Source>,
    exposure: &'a Exposure,
    config: &'a Config,
    warnings: Vec<Diagnostic>,
}

/// `exposure` is what the mapping does achieve.
pub fn in_keys(
    mapping: &Node,
    source: &Arc<Source>,
    exposure: &Exposure,
    config: &Config,
) -> Vec<Diagnostic> {
    let mut inspection = Inspection {
        source,
        exposure,
        config,
        warnings: Vec::new(),
    };
    inspection.mapping(mapping, &[]);
    inspection.warnings
}

/// Jekyll and Astro skip a file or a folder whose name starts with `_`.
pub fn in_name(entry: &Entry, exposure: &Exposure) -> Option<Diagnostic> {
    let is_page = SourceName::of(&entry.relative).role == Role::Page;
    let mut parts = entry.relative.rsplit('/');
    let is_set_aside = |file: &str| {
        [".old.", ".backup.", ".draft."]
            .iter()
            .any(|mark| file.contains(mark))
    };
    let file = parts
        .next()
        .filter(|file| (is_page && file.starts_with('_')) || is_set_aside(file));
    let is_telling = |folder: &&str| {
        let word = folder.trim_start_matches('_').to_lowercase();
        let is_hiding = matches!(sense(&word), Some(Sense::Hiding(_)));
        word == "drafts" || (folder.starts_with('_') && is_hiding)
    };
    let part = file.or_else(|| parts.find(is_telling))?;
    let message = format!("the name `{part}` doesn't hide this page");
    let warning = Diagnostic::warning(Lint::NotHidden, message)
        .at(Span::new(&entry.front.source, 0..0))
        .hint(hint(Remedy::Any, exposure)?);
    Some(warning)
}

/// `None` if the page is as hidden as its author can have meant.
fn hint(remedy: Remedy, exposure: &Exposure) -> Option<String> {
    let (needed, lines) = match remedy {
        Remedy::Draft => (Effect::Scheduled, "`draft: true`"),
        Remedy::Published => (Effect::Scheduled, "`published: false`"),
        Remedy::Agents => (Effect::Hidden, "`agents: false`"),
        Remedy::Robots => (Effect::Hidden, "`robots: noindex`"),
        Remedy::Any => (Effect::Hidden, "`draft: true` or `agents: false`"),
        Remedy::Start => (Effect::Scheduled, "`publishDate`, with `schedule: true`"),
        Remedy::End => (Effect::Scheduled, "`expiryDate`, with `schedule: true`"),
    };
    let is_met = exposure.cause(needed).is_some();
    (!is_met).then(|| format!("did you mean {lines}?"))
}

impl Inspection<'_> {
    /// `above` has the senses of the keys that lead to it.
    fn mapping(&mut self, mapping: &Node, above: &[Sense]) {
        for (key, value) in mapping.entries() {
            // A cascade is inspected where it is read, and PaperMod's `hideMeta` hides a date line.
            if matches!(plain_key(key).as_str(), "cascade" | "hidemeta") {
                continue;
            }
            let key_words = words(key.text().unwrap_or_default());
            self.check_text(key, &key_words, value, above.is_empty());
            let own = key_words.iter().map(|word| likely_sense(word));
            let senses: Option<Vec<Sense>> = above.iter().copied().map(Some).chain(own).collect();
            // One word that isn't about hiding makes the key the author's own, as in `hide_toc`.
            let Some(senses) = senses else { continue };
            self.mapping(value, &senses);
            for item in value.items() {
                if let Some(remedy) = remedy(&senses, item) {
                    self.warn(key, &ineffective(key, item), remedy);
                }
            }
        }
    }

    /// A password, a date that was meant as a schedule, or a line that a quote has swallowed.
    fn check_text(&mut self, key: &Node, key_words: &[String], value: &Node, is_at_top: bool) {
        let Some(text) = value.text() else { return };
        if key_words == ["password"] && !text.is_empty() && value.truth() != Some(false) {
            self.warn(key, "`password` doesn't hide this page", Remedy::Any);
        }
        let is_understood = is_at_top && is_schedule_key(&plain_key(key));
        if let Some(remedy) = self.schedule_remedy(key, text).filter(|_| !is_understood) {
            self.warn(key, &ineffective(key, value), remedy);
        }
        for (line, remedy) in [
            ("draft: true", Remedy::Draft),
            ("published: false", Remedy::Published),
            ("agents: false", Remedy::Agents),
        ] {
            if text.contains(line) && self.source.text.lines().any(|own| own.trim() == line) {
                let name = key.text().unwrap_or_default();
                let message = format!("`{line}` is part of the text of `{name}`");
                self.warn(key, &message, remedy);
            }
        }
    }

    fn schedule_remedy(&self, key: &Node, text: &str) -> Option<Remedy> {
        let name = plain_key(key);
        let starts_like = |starts: [&str; 2]| starts.iter().any(|start| name.starts_with(start));
        let is_start = starts_like(["publish", "embargo"]);
        if !(is_start || starts_like(["expir", "unpublish"])) {
            return None;
        }
        let is_future = date::parse(text, self.config.zone())?.timestamp() > self.config.now();
        let remedy = if is_start { Remedy::Start } else { Remedy::End };
        (is_future == is_start).then_some(remedy)
    }

    fn warn(&mut self, key: &Node, message: &str, remedy: Remedy) {
        if let Some(hint) = hint(remedy, self.exposure) {
            let warning = Diagnostic::warning(Lint::MisspelledKey, message);
            self.warnings
                .push(warning.at(key.span(self.source)).hint(hint));
        }
    }
}

fn ineffective(key: &Node, value: &Node) -> String {
    let name = key.text().unwrap_or_default();
    let typed = value.text().unwrap_or_default();
    format!("`{name}: {typed}` doesn't hide this page")
}
