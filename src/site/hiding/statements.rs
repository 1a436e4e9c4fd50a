//! The keys that hide a page, ours and those of Hugo, Jekyll, Zola and Eleventy.

use std::sync::Arc;

use super::guesses;
use super::keys::{END_KEYS, START_KEYS, plain_key};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::exposure::{Effect, Exposure, Mark};
use crate::base::lint::Lint;
use crate::base::source::Source;
use crate::config::Config;
use crate::formats::{Node, date};
use crate::site::entry::is_noindex;

/// What a page states of one of these wins over what it inherits.
#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    Draft,
    Published,
    Render,
    List,
    Resources,
    Agents,
    Robots,
    Search,
    Start,
    End,
    /// A key that only looks like one of these, by a hash of its name.
    Lookalike(u32),
}

#[derive(Clone)]
pub struct Statement {
    pub setting: Setting,
    /// `None` if it says that the page is shown.
    pub mark: Option<Mark>,
}

pub fn exposure_of(statements: &[Statement]) -> Exposure {
    statements
        .iter()
        .filter_map(|statement| statement.mark.clone())
        .collect()
}

/// The mapping that a key stands in.
#[derive(Clone, Copy, PartialEq)]
enum Level {
    Top,
    /// Hugo's `params` or Zola's `extra`, where authors keep their own keys.
    Own,
    /// Hugo's `build`.
    Build,
}

/// What a value does.
enum Reading {
    Hides(Effect),
    Shows,
    /// It is the author's own data, under a key that happens to be one of these.
    Data,
    /// With the effect that may be meant, and what would be understood.
    Unclear(Effect, &'static str),
}

pub struct StatementReader<'a> {
    pub source: &'a Arc<Source>,
    pub config: &'a Config,
    pub problems: &'a Problems,
}

impl StatementReader<'_> {
    /// What front matter says, or values that pages inherit.
    pub fn read(&self, mapping: &Node) -> Vec<Statement> {
        let mut found = Vec::new();
        self.read_level(mapping, Level::Top, &mut found);
        for (name, mark) in guesses::in_keys(mapping, self.source, self.config) {
            found.push(Statement {
                setting: Setting::Lookalike(name),
                mark,
            });
        }
        found
    }

    fn read_level(&self, mapping: &Node, level: Level, found: &mut Vec<Statement>) {
        for (key, value) in mapping.entries() {
            // Jekyll takes an empty `published` for false.
            if level == Level::Top && value.is_null() && key.text() == Some("published") {
                let mark = Mark::new(Effect::Draft, "`published` is empty", key.span(self.source));
                found.push(Statement {
                    setting: Setting::Published,
                    mark: Some(mark.guessed(Lint::NotHidden)),
                });
            }
            let is_blank = value.text().is_some_and(|text| text.trim().is_empty());
            if value.is_null() || is_blank {
                continue;
            }
            match (level, plain_key(key).as_str()) {
                (Level::Top, "params" | "extra" | "eleventycomputed") => {
                    self.read_level(value, Level::Own, found)
                }
                (Level::Top, "build") => self.read_level(value, Level::Build, found),
                (_, name) => {
                    if let Some((setting, reading)) = self.understand(level, name, value) {
                        found.extend(self.statement(level, setting, reading, key, value));
                    }
                }
            }
        }
    }

    fn understand(&self, level: Level, name: &str, value: &Node) -> Option<(Setting, Reading)> {
        use Level::{Build, Own, Top};
        let is_date = || value.text().and_then(|text| self.instant(text)).is_some();
        Some(match (level, name) {
            (Top | Own, "draft") => (Setting::Draft, flag(value, true, Effect::Draft)),
            (Top, "published") if is_date() => (Setting::Start, self.start(value)),
            // Some sites have a date or a list of their own under these two.
            (_, "published" | "agents") if value.text().is_none() || is_date() => return None,
            (Own, "published") if value.truth().is_none() => return None,
            (Top | Own, "published") => (Setting::Published, flag(value, false, Effect::Draft)),
            (Top | Own, "agents") => (Setting::Agents, flag(value, false, Effect::Hidden)),
            (Top | Own, "robots") => (Setting::Robots, robots(value)),
            (Top, "insearchindex") => (Setting::Search, flag(value, false, Effect::Hidden)),
            (Top, "headless") => (Setting::Render, flag(value, true, Effect::Unpublished)),
            (Top, "render" | "permalink") => (Setting::Render, switched_off(value)),
            (Top, _) if START_KEYS.contains(&name) => (Setting::Start, self.start(value)),
            (Top, _) if END_KEYS.contains(&name) => (Setting::End, self.end(value)),
            (Build, "render") => (Setting::Render, render(value)),
            (Build, "list") => (Setting::List, list(value)),
            (Build, "publishresources") => {
                (Setting::Resources, flag(value, false, Effect::KeepsFiles))
            }
            _ => return None,
        })
    }

    fn statement(
        &self,
        level: Level,
        setting: Setting,
        reading: Reading,
        key: &Node,
        value: &Node,
    ) -> Option<Statement> {
        let name = key.text().unwrap_or_default().trim();
        let span = value.span(self.source);
        let mark = match reading {
            Reading::Hides(effect) => {
                let typed: Vec<&str> = value.items().iter().filter_map(Node::text).collect();
                let reason = format!("`{name}: {}`", typed.join(", "));
                let mark = Mark::new(effect, reason, span);
                // Without a schedule, a site hasn't asked to go by the clock.
                Some(if effect == Effect::Scheduled && !self.config.schedule {
                    mark.guessed(Lint::NotHidden)
                } else {
                    mark
                })
            }
            Reading::Shows => None,
            Reading::Data => return None,
            Reading::Unclear(effect, hint) => {
                let shown = value.shown();
                // A slip under a key of ours stops the build. Under the others, it may be the author's data.
                let is_ours = match setting {
                    Setting::Agents => true,
                    Setting::Draft | Setting::Published => level == Level::Top,
                    Setting::Start | Setting::End => self.config.schedule,
                    _ => false,
                };
                if is_ours {
                    self.problems.push(
                        Diagnostic::error(format!("`{name}` can't be {shown}"))
                            .at(span)
                            .hint(hint),
                    );
                    return None;
                }
                let reason = format!("{shown} in `{name}` isn't understood; {hint}");
                Some(Mark::new(effect, reason, span).guessed(Lint::MisspelledKey))
            }
        };
        Some(Statement { setting, mark })
    }

    fn instant(&self, text: &str) -> Option<jiff::Timestamp> {
        date::parse(text, self.config.zone()).map(|date| date.timestamp())
    }

    fn start(&self, value: &Node) -> Reading {
        self.timed(value, |start| self.config.awaits(start))
    }

    fn end(&self, value: &Node) -> Reading {
        self.timed(value, |end| !self.config.awaits(end))
    }

    fn timed(&self, value: &Node, hides: impl Fn(jiff::Timestamp) -> bool) -> Reading {
        let text = value.text().unwrap_or_default();
        // Hugo's templates for new pages write the year 1 for no date.
        let is_no_date = text.starts_with("0001-") || value.truth().is_some();
        // Of a date that can't be read, the year may still be clear.
        let may_hide = || {
            let year = text
                .split(|c: char| !c.is_ascii_digit())
                .find(|digits| digits.len() == 4);
            let days = ["01-01", "12-31"].map(|day| self.instant(&format!("{}-{day}", year?)));
            days.into_iter().any(|day| day.is_none_or(&hides))
        };
        match self.instant(text) {
            Some(instant) if hides(instant) => Reading::Hides(Effect::Scheduled),
            Some(_) => Reading::Shows,
            None if is_no_date => Reading::Data,
            None if self.config.schedule || (date::is_failed(text) && may_hide()) => {
                Reading::Unclear(Effect::Draft, date::HINT)
            }
            None => Reading::Data,
        }
    }
}

fn flag(value: &Node, hiding: bool, effect: Effect) -> Reading {
    match value.truth() {
        Some(truth) if truth == hiding => Reading::Hides(effect),
        Some(_) => Reading::Shows,
        None => Reading::Unclear(effect, "write `true` or `false`"),
    }
}

/// For a key that may also hold a name or a path.
fn switched_off(value: &Node) -> Reading {
    match value.text() {
        Some("false") => Reading::Hides(Effect::Unpublished),
        Some("true") => Reading::Shows,
        _ => Reading::Data,
    }
}

fn robots(value: &Node) -> Reading {
    if value.items().iter().filter_map(Node::text).any(is_noindex) {
        Reading::Hides(Effect::Noindex)
    } else {
        Reading::Shows
    }
}

fn render(value: &Node) -> Reading {
    match plain_key(value).as_str() {
        "never" | "link" | "false" | "0" => Reading::Hides(Effect::Unpublished),
        "always" | "true" | "1" => Reading::Shows,
        _ => Reading::Unclear(Effect::Unpublished, "write `always`, `link` or `never`"),
    }
}

fn list(value: &Node) -> Reading {
    match plain_key(value).as_str() {
        "never" | "false" | "0" => Reading::Hides(Effect::Unlisted),
        "local" => Reading::Hides(Effect::Hidden),
        "always" | "true" | "1" => Reading::Shows,
        _ => Reading::Unclear(Effect::Unlisted, "write `always`, `local` or `never`"),
    }
}
