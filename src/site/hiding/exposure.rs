//! How much of a source is published, and why no more.

use crate::base::source::Span;

/// From the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Effect {
    /// The page is public, but of its bundle's files only those that a page links to.
    KeepsFiles,
    /// People get the page, and agents don't.
    Hidden,
    /// As `Hidden`, and out of the feed and the sitemap.
    Noindex,
    /// As `Noindex`, and out of every listing.
    Unlisted,
    /// Held back for now, unless drafts are asked for.
    Scheduled,
    /// Held back, unless drafts are asked for.
    Draft,
    /// Held back.
    Unpublished,
}

/// One cause for publishing less.
#[derive(Clone)]
pub struct Mark {
    pub effect: Effect,
    /// For people, like "`draft: true`".
    pub reason: String,
    /// What says so, which may be another file.
    pub span: Span,
}

impl Mark {
    pub fn new(effect: Effect, reason: impl Into<String>, span: Span) -> Self {
        Self {
            effect,
            reason: reason.into(),
            span,
        }
    }
}

/// A source without marks is public.
#[derive(Clone, Default)]
pub struct Exposure {
    pub marks: Vec<Mark>,
}

impl Exposure {
    pub fn has(&self, effect: Effect) -> bool {
        self.marks.iter().any(|mark| mark.effect == effect)
    }

    /// The strongest mark, if it is at least `least`. Of equals, the first.
    pub fn cause(&self, least: Effect) -> Option<&Mark> {
        let strongest = self.marks.iter().rev().max_by_key(|mark| mark.effect)?;
        (strongest.effect >= least).then_some(strongest)
    }

    pub fn is_held_back(&self) -> bool {
        self.cause(Effect::Scheduled).is_some()
    }

    pub fn is_unlisted(&self) -> bool {
        self.cause(Effect::Unlisted).is_some()
    }

    pub fn is_noindex(&self) -> bool {
        self.cause(Effect::Noindex).is_some()
    }

    pub fn hides_from_agents(&self) -> bool {
        self.cause(Effect::Hidden).is_some()
    }

    /// For a preview, which shows drafts and scheduled pages.
    pub fn show_drafts(&mut self) {
        self.marks
            .retain(|mark| !matches!(mark.effect, Effect::Draft | Effect::Scheduled));
    }
}

/// A file that agents don't get, for `check` to list.
pub struct Withheld {
    pub name: String,
    pub is_page: bool,
    pub mark: Mark,
}

impl Withheld {
    /// `None` for a page that agents get.
    pub fn page(name: &str, exposure: &Exposure) -> Option<Self> {
        Some(Self {
            name: name.to_owned(),
            is_page: true,
            mark: exposure.cause(Effect::Hidden)?.clone(),
        })
    }

    /// Otherwise it is only hidden from agents.
    pub fn is_held_back(&self) -> bool {
        !self.is_page || self.mark.effect >= Effect::Scheduled
    }
}
