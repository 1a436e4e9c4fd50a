//! Counts the calls that can't run as their author meant, for one warning about each name.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use crate::base::diagnostic::{Diagnostic, Problems, counted};
use crate::base::lint::Lint;
use crate::base::source::Span;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lack {
    /// A stand-in shows.
    Component,
    /// Its name says that its body may be meant for no reader.
    HidingComponent,
    /// It is a loop, a condition or a variable.
    Liquid,
    /// Its value shows as it is.
    Filter,
}

#[derive(Default)]
pub struct Missing(Mutex<BTreeMap<(Lack, String), Vec<Span>>>);

impl Missing {
    pub(super) fn note(&self, lack: Lack, name: &str, span: Span) {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.entry((lack, name.to_owned())).or_default().push(span);
    }

    pub fn report(&self, problems: &Problems) {
        let all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for ((lack, name), spans) in all.iter() {
            let calls = counted(spans.len(), "call");
            let lacks = format!("the shortcode `{name}` has no component ({calls})");
            let create = format!(
                "create templates/components/{name}.html, with `{{% component {name}() %}}` and its arguments"
            );
            let (message, hint) = match lack {
                Lack::Component => (format!("{lacks}, so only its text, image or link shows"), create),
                Lack::HidingComponent => (format!("{lacks}, and may be meant to hide its body, so nothing shows"), create),
                Lack::Liquid => (
                    format!("Liquid isn't run, nor is Zola's Tera, so `{name}` is left out with all that it holds ({})", counted(spans.len(), "use")),
                    "write it in Tera, with `templated: true`, or put it between `{% raw %}` and `{% endraw %}`".into(),
                ),
                Lack::Filter => (
                    format!("Liquid isn't run, so a value shows without its filter `{name}` ({})", counted(spans.len(), "use")),
                    "write the value out, or write it in Tera, with `templated: true`".into(),
                ),
            };
            let first = spans
                .iter()
                .min_by_key(|span| (&span.source.name, span.range.start));
            let warning = Diagnostic::warning(Lint::MissingShortcode, message);
            problems.push(warning.at(first.cloned()).hint(hint));
        }
    }
}
