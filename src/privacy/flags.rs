//! Keys and fields that say of their page or record that it isn't public.

use std::ops::Range;

use super::vocabulary::{Meaning, Place, is_slip, likely_meaning, meaning};
use crate::base::exposure::Effect;
use crate::base::text::{caseless, words};
use crate::formats::truth_of;

/// A key whose every word is of the vocabulary. One other word makes it the author's own, as in
/// `hide_toc`.
#[derive(Clone, Default)]
pub struct Flag {
    meanings: Vec<Meaning>,
}

impl Flag {
    pub fn named(name: &str, place: Place) -> Option<Self> {
        Self::default().inner(name, place)
    }

    /// A key in this one's mapping, as in `seo: {noindex: true}`.
    pub fn inner(&self, name: &str, place: Place) -> Option<Self> {
        let own = words(&name.replace(['\'', '’'], ""));
        // These are settings of themes, about a date line or about other pages.
        const SETTINGS: [&str; 4] = ["hidemeta", "showdrafts", "showhidden", "builddrafts"];
        let joined = own.concat();
        if own.is_empty() || SETTINGS.contains(&joined.as_str()) {
            return None;
        }
        let mut meanings = self.meanings.clone();
        // `login_required` has no word that would do alone.
        let own = if meaning(&joined, place).is_some() {
            vec![joined]
        } else {
            own
        };
        for word in own {
            meanings.push(likely_meaning(&word, place).filter(|found| *found != Meaning::Content)?);
        }
        Some(Self { meanings })
    }

    fn withholds(&self) -> Option<Effect> {
        let effects = self.meanings.iter().filter_map(|meaning| match meaning {
            Meaning::Withholds(effect) => Some(*effect),
            _ => None,
        });
        effects.max()
    }

    fn shows(&self) -> Option<Effect> {
        self.meanings
            .iter()
            .rev()
            .find_map(|meaning| match meaning {
                Meaning::Shows(effect) => Some(*effect),
                _ => None,
            })
    }

    fn is_negated(&self) -> bool {
        self.meanings.contains(&Meaning::Negates)
    }

    pub fn is_password(&self) -> bool {
        self.meanings.contains(&Meaning::Password) && !self.is_negated()
    }

    /// Whether it is there only to publish or to withhold, unlike `status`.
    pub fn is_switch(&self) -> bool {
        self.shows().is_some() || self.withholds().is_some()
    }

    /// Whether it must be ticked for its record to be public.
    pub fn asks_consent(&self) -> bool {
        self.shows().is_some() && self.withholds().is_none() && !self.is_negated()
    }

    /// What it does with this value.
    pub fn effect(&self, value: &str, place: Place) -> Option<Effect> {
        let (withholds, shows) = (self.withholds(), self.shows());
        if self.is_password() {
            let protects = place == Place::FrontMatter
                && !value.trim().is_empty()
                && tick(value) != Some(false);
            return protects.then_some(Effect::Unpublished);
        }
        match tick(value) {
            Some(true) if self.is_negated() => shows,
            // `exclude_from_search` is about the search alone.
            Some(true) if withholds == Some(Effect::Unlisted) => shows.or(withholds),
            Some(true) => withholds,
            // `index: 0` is a place in an order.
            Some(false) if value == "0" && shows < Some(Effect::Unlisted) => None,
            Some(false) => shows.filter(|_| self.asks_consent()),
            None if shows == Some(Effect::Noindex) => {
                is_like_noindex(value).then_some(Effect::Noindex)
            }
            None if shows.is_some() && (value == "never" || is_slip(value, "false")) => shows,
            None if shows.is_some() || self.meanings.contains(&Meaning::State) => {
                state(value, place)
            }
            None => None,
        }
    }
}

/// Yes or no, as people fill in a column.
pub fn tick(text: &str) -> Option<bool> {
    truth_of(text).or_else(|| match caseless(text).trim_end_matches('\u{fe0f}') {
        "y" | "x" | "✓" | "✔" | "✅" | "☑" | "○" | "◯" | "〇" | "ja" | "wahr" | "oui" | "vrai"
        | "sí" | "はい" | "可" => Some(true),
        "n" | "×" | "✗" | "❌" | "nein" | "falsch" | "non" | "faux" | "いいえ" | "不可" => {
            Some(false)
        }
        longer => match longer.split([' ', ',', '.', '!']).next()? {
            "yes" => Some(true),
            "no" => Some(false),
            _ => (longer == "not yet").then_some(false),
        },
    })
}

/// Of a value like `draft`, `first draft`, `Private - not yet` or `not public`.
fn state(value: &str, place: Place) -> Option<Effect> {
    let start = value
        .split([':', '(', ',', '–'])
        .next()?
        .split(" -")
        .next()?;
    let Some(flag) = Flag::named(start, place) else {
        let all = words(start);
        return (all.len() <= 3 && all.iter().any(|word| word == "draft")).then_some(Effect::Draft);
    };
    if flag.is_negated() {
        flag.shows()
    } else {
        flag.withholds()
    }
}

pub fn is_like_noindex(robots: &str) -> bool {
    robots.split(',').any(|directive| {
        let letters = words(directive).concat();
        letters.contains("noindex") || is_slip(&letters, "noindex") || letters == "disallow"
    })
}

/// The strongest flag among lines that no parser has read as front matter, with its line and its
/// reason. Org writes `#+DRAFT: true`, and AsciiDoc `:draft: true`.
pub fn in_lines(text: &str) -> Option<(Effect, Range<usize>, String)> {
    let mut start = 0;
    let flags = text.split_inclusive('\n').filter_map(|line| {
        let range = start..start + line.trim_end().len();
        start += line.len();
        // A heading or an item of a list is prose.
        let line = Some(line.trim()).filter(|line| {
            !line.starts_with(['*', '>']) && !line.starts_with("# ") && !line.starts_with("##")
        })?;
        let (key, value) = line
            .trim_start_matches(['#', '+', ':'])
            .split_once([':', '=', '：'])?;
        let value = value
            .split(" #")
            .next()?
            .trim_matches(|c: char| c.is_whitespace() || "\"'“”,".contains(c));
        let flag = Flag::named(key, Place::FrontMatter)?;
        let effect = flag.effect(value, Place::FrontMatter)?;
        Some((
            effect,
            range,
            reason(&flag, key.trim().trim_matches('"'), value),
        ))
    });
    flags.max_by_key(|(effect, ..)| *effect)
}

/// How a message quotes a flag. No log is to show a password.
pub fn reason(flag: &Flag, key: &str, value: &str) -> String {
    if flag.is_password() {
        format!("it has a `{key}`")
    } else {
        format!("`{key}: {value}`")
    }
}
