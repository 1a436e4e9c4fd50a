//! How much of a source is published, and why no more.

use super::lint::Lint;
use super::source::Span;

/// From the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Effect {
    /// The page is public, but of its bundle's files only those that a page links to.
    KeepsFiles,
    /// People get the page, and agents don't.
    Hidden,
    /// As `Hidden`, and out of the feed and the sitemap.
    Noindex,
    /// As `Noindex`, and only in the listings behind its password.
    Protected,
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
#[derive(Clone, Debug)]
pub struct Mark {
    pub effect: Effect,
    /// For people, like "`draft: true`".
    pub reason: String,
    /// What says so, which may be another file.
    pub span: Span,
    /// Set if it only looks meant so, and `public` can lift it. `allow` silences it by this name.
    pub guess: Option<Lint>,
}

impl Mark {
    pub fn new(effect: Effect, reason: impl Into<String>, span: Span) -> Self {
        Self {
            effect,
            reason: reason.into(),
            span,
            guess: None,
        }
    }

    pub fn guessed(self, lint: Lint) -> Self {
        Self {
            guess: Some(lint),
            ..self
        }
    }

    /// Its reason, and where that stands if not in the file `name`.
    pub fn explained(&self, name: &str) -> String {
        if self.span.source.name == name {
            self.reason.clone()
        } else {
            format!("{}, from {}", self.reason, self.span)
        }
    }
}

/// A source without marks is public.
#[derive(Clone, Default)]
pub struct Exposure {
    pub marks: Vec<Mark>,
    /// What would hold it back if this weren't a preview.
    pub previewed: Option<Mark>,
    /// The site path that a password protects, if it lies there.
    pub protected_area: Option<String>,
}

impl FromIterator<Mark> for Exposure {
    fn from_iter<I: IntoIterator<Item = Mark>>(marks: I) -> Self {
        Self {
            marks: marks.into_iter().collect(),
            ..Self::default()
        }
    }
}

impl Exposure {
    /// Whether it has this effect for certain.
    pub fn states(&self, effect: Effect) -> bool {
        self.marks
            .iter()
            .any(|mark| mark.effect == effect && mark.guess.is_none())
    }

    /// The strongest mark, if it is at least `least`. Of equals, the first that is no guess.
    pub fn cause(&self, least: Effect) -> Option<&Mark> {
        let strongest = self
            .marks
            .iter()
            .rev()
            .max_by_key(|mark| (mark.effect, mark.guess.is_none()))?;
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
        self.previewed = self.cause(Effect::Scheduled).cloned();
        self.marks
            .retain(|mark| !matches!(mark.effect, Effect::Draft | Effect::Scheduled));
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// With its site path, if it has or would have one.
    Page(Option<String>),
    /// A page that only its finished HTML hides.
    RenderedPage,
    /// With the site path that it would have.
    File(Option<String>),
    Records,
    /// Of a spreadsheet: those that are hidden, or are no part of a record.
    Cells,
    /// With the tool that would publish it.
    Field(Option<String>),
    /// Where a photo was taken.
    Position,
}

/// A source, or a part of one, that agents don't get.
#[derive(Clone, Debug)]
pub struct Withheld {
    /// Its file.
    pub name: String,
    pub subject: Subject,
    pub mark: Mark,
}

impl Withheld {
    pub fn new(name: &str, subject: Subject, mark: Mark) -> Self {
        Self {
            name: name.to_owned(),
            subject,
            mark,
        }
    }

    /// `None` for a page that agents get.
    pub fn page(name: &str, path: Option<String>, exposure: &Exposure) -> Option<Self> {
        Some(Self::new(
            name,
            Subject::Page(path),
            exposure.cause(Effect::Hidden)?.clone(),
        ))
    }

    pub fn path(&self) -> Option<&str> {
        match &self.subject {
            Subject::Page(path) | Subject::File(path) => path.as_deref(),
            _ => None,
        }
    }

    /// Otherwise it is only hidden from agents.
    pub fn is_held_back(&self) -> bool {
        !matches!(self.subject, Subject::Page(_)) || self.mark.effect >= Effect::Scheduled
    }

    /// The line of toolpress.yaml that publishes it, if it is withheld on a guess.
    pub fn lifting_line(&self) -> Option<String> {
        self.mark.guess?;
        let pattern = globset::escape(&self.name);
        let is_plain = pattern
            .chars()
            .all(|c| c.is_alphanumeric() || "/._-".contains(c));
        let entry = if is_plain {
            pattern
        } else {
            serde_json::json!(pattern).to_string()
        };
        Some(format!("public: [{entry}]"))
    }

    pub fn to_json(&self) -> serde_json::Value {
        serde_json::json!({
            "file": self.name,
            "state": if self.is_held_back() { "held_back" } else { "hidden" },
            "reason": self.mark.reason,
            "stated_at": self.mark.span.to_string(),
            "lifted_by": self.lifting_line(),
        })
    }
}
