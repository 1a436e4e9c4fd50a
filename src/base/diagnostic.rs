//! One type for every problem, collected during a run and drawn at its end.

use std::path::Path;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::exposure::{Subject, Withheld};
use super::lint::Lint;
use super::memo::{Fingerprint, Memo};
use super::source::Span;

#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug)]
pub struct Details {
    pub is_error: bool,
    pub lint: Option<Lint>,
    pub message: String,
    pub span: Option<Span>,
    pub hint: Option<String>,
    /// The tool that this is about.
    pub tool: Option<String>,
    /// Set if this is no problem.
    news: Option<News>,
}

/// What a step tells the run. It travels with the warnings, so a kept result repeats it.
#[derive(Clone, Debug)]
enum News {
    Withheld(Withheld),
    /// The texts of published records that name pictures or documents.
    NamingTexts(Arc<[String]>),
}

impl From<News> for Diagnostic {
    fn from(news: News) -> Self {
        let mut carrier = Self::error("");
        carrier.0.is_error = false;
        carrier.0.news = Some(news);
        carrier
    }
}

impl From<Withheld> for Diagnostic {
    fn from(withheld: Withheld) -> Self {
        News::Withheld(withheld).into()
    }
}

pub type Result<T> = std::result::Result<T, Diagnostic>;

impl std::ops::Deref for Diagnostic {
    type Target = Details;
    fn deref(&self) -> &Details {
        &self.0
    }
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            is_error: true,
            lint: None,
            message: message.into(),
            span: None,
            hint: None,
            tool: None,
            news: None,
        }))
    }

    pub fn warning(lint: Lint, message: impl Into<String>) -> Self {
        Self::error(message).into_warning(lint)
    }

    fn of_guess(withheld: &Withheld) -> Option<Self> {
        let Withheld {
            name,
            mark,
            subject,
        } = withheld;
        if *subject == Subject::Cells {
            return Some(Self::warning(
                Lint::NotHidden,
                format!("left out of {}: {}", mark.span, mark.reason),
            ));
        }
        let message = format!("withheld on a guess, in {name}: {}", mark.explained(name));
        let hint = format!(
            "to publish it, add `{}` to toolpress.yaml",
            withheld.lifting_line()?
        );
        // Without a span, since its line may have a password.
        Some(Self::warning(mark.guess?, message).hint(hint))
    }

    pub fn io(action: &str, path: &Path, error: impl std::fmt::Display) -> Self {
        Self::error(format!("can't {action} {}: {error}", path.display()))
    }

    pub fn at(mut self, span: impl Into<Option<Span>>) -> Self {
        self.0.span = span.into();
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    pub fn into_warning(mut self, lint: Lint) -> Self {
        self.0.is_error = false;
        self.0.lint = Some(lint);
        self
    }

    pub fn about(mut self, tool: &str) -> Self {
        self.0.tool = Some(tool.to_owned());
        self
    }

    pub(super) fn severity(&self) -> &'static str {
        if self.is_error { "error" } else { "warning" }
    }

    pub fn to_json(&self) -> Value {
        json!({
            "severity": self.severity(),
            "lint": self.lint,
            "message": self.message,
            "file": self.span.as_ref().map(|span| &span.source.name),
            "line": self.span.as_ref().map(Span::line),
            "hint": self.hint,
            "tool": self.tool,
        })
    }
}

/// Keeps each value with its warnings, so that a later build repeats them.
pub type ReportingMemo<V> = Memo<(V, Arc<[Diagnostic]>)>;

/// Collects diagnostics from any thread.
#[derive(Default)]
pub struct Problems(Mutex<Vec<Diagnostic>>);

impl Problems {
    fn list(&self) -> std::sync::MutexGuard<'_, Vec<Diagnostic>> {
        self.0
            .lock()
            .unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    pub fn push(&self, diagnostic: Diagnostic) {
        self.list().push(diagnostic);
    }

    pub fn extend(&self, diagnostics: &[Diagnostic]) {
        if !diagnostics.is_empty() {
            self.list().extend_from_slice(diagnostics);
        }
    }

    /// The value, or `None` once its failure is recorded.
    pub fn keep<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|diagnostic| self.push(diagnostic)).ok()
    }

    /// The kept value for these inputs, or else a new one, with the warnings of its making. `None`
    /// if that reports an error.
    pub fn remembered<V: Clone>(
        &self,
        memo: &ReportingMemo<V>,
        key: Fingerprint,
        make: impl FnOnce(&Problems) -> Option<V>,
    ) -> Option<V> {
        let kept = memo.try_get(key, || {
            let found = Self::default();
            match make(&found) {
                Some(value) if !found.has_errors() => Ok((value, found.into_vec().into())),
                _ => Err(found.into_vec()),
            }
        });
        match &kept {
            Ok((_, warnings)) => self.extend(warnings),
            Err(diagnostics) => self.extend(diagnostics),
        }
        kept.ok().map(|(value, _)| value)
    }

    pub fn has_errors(&self) -> bool {
        self.list().iter().any(|diagnostic| diagnostic.is_error)
    }

    pub fn into_vec(self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.list())
    }

    /// Notes the texts of published records that name pictures or documents.
    pub fn note_naming_texts(&self, texts: Vec<String>) {
        if !texts.is_empty() {
            self.push(News::NamingTexts(texts.into()).into());
        }
    }

    pub fn naming_texts(&self) -> Vec<Arc<[String]>> {
        let texts = |carrier: &Diagnostic| match &carrier.news {
            Some(News::NamingTexts(texts)) => Some(texts.clone()),
            _ => None,
        };
        self.list().iter().filter_map(texts).collect()
    }

    /// The news of what is withheld, without repeats and in the order of the files.
    pub fn withheld(&self) -> Vec<Withheld> {
        let mut all: Vec<Withheld> = self
            .list()
            .iter()
            .filter_map(|carrier| match &carrier.news {
                Some(News::Withheld(withheld)) => Some(withheld.clone()),
                _ => None,
            })
            .collect();
        all.sort_by_cached_key(
            |Withheld {
                 name,
                 subject,
                 mark,
             }| {
                (
                    name.clone(),
                    mark.span.range.start,
                    mark.reason.clone(),
                    format!("{subject:?}"),
                )
            },
        );
        all.dedup_by(|a, b| {
            (&a.name, &a.subject, &a.mark.reason, &a.mark.span.range)
                == (&b.name, &b.subject, &b.mark.reason, &b.mark.span.range)
        });
        all
    }

    /// Drops allowed lints and repeats, and sorts the rest by position with the errors last, where
    /// the eye lands.
    pub fn finish(self, allow: &[Lint], strict: bool) -> Vec<Diagnostic> {
        const GUESSES_SHOWN: usize = 5;
        // A run that fails has no summary, and a guess may be why something is missing.
        let guesses = if self.has_errors() {
            self.withheld()
        } else {
            Vec::new()
        };
        let mut list = self.into_vec();
        list.retain(|diagnostic| diagnostic.news.is_none());
        list.extend(
            guesses
                .iter()
                .filter_map(Diagnostic::of_guess)
                .take(GUESSES_SHOWN),
        );
        list.retain(|diagnostic| diagnostic.lint.is_none_or(|lint| !allow.contains(&lint)));
        let key = |diagnostic: &Diagnostic| {
            let span = diagnostic.span.as_ref();
            let position = span.map(|span| (span.source.name.clone(), span.range.start));
            (position, diagnostic.message.clone())
        };
        // Of an error and a warning that say the same, the error stays.
        list.sort_by_cached_key(|problem| (key(problem), !problem.is_error, problem.hint.clone()));
        list.dedup_by(|a, b| key(a) == key(b));
        list.sort_by_key(|diagnostic| diagnostic.is_error);
        if strict {
            for diagnostic in &mut list {
                diagnostic.0.is_error = true;
            }
        }
        list
    }
}

/// The candidate that `wrong` is most likely a slip for.
pub fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wrong: String = wrong.to_lowercase().chars().take(200).collect();
    let scored = candidates
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&wrong, &name.to_lowercase()), name));
    scored
        .filter(|(score, _)| *score >= 0.78)
        .max_by(|(a, _), (b, _)| a.total_cmp(b))
        .map(|(_, name)| name)
}

/// A hint that names the nearest candidate, or else lists them.
pub fn suggest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    if candidates.is_empty() {
        return "there is none to choose from".into();
    }
    if let Some(name) = nearest(wrong, candidates.iter().copied()) {
        return format!("did you mean `{name}`?");
    }
    let quoted: Vec<String> = candidates
        .iter()
        .take(40)
        .map(|name| format!("`{name}`"))
        .collect();
    format!("choose from {}", quoted.join(", "))
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
