//! Lints for the failures that have no symptom. `docs/lints.md` explains each.

pub mod csp;
pub mod front_matter;
pub mod links;
pub mod markup;
pub mod tokens;
pub mod unused;
pub mod wording;

use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::lint::Lint;
use crate::publish::{MANIFEST_PATH, earlier_csp_hash, head};

/// A CSP that names the earlier build's loader would silently block this one.
pub fn loader_changed(out: &Path) -> Option<Diagnostic> {
    let (earlier, now) = (earlier_csp_hash(out)?, head::csp_hash());
    let warning = Diagnostic::warning(Lint::LoaderChanged, format!("the loader's hash has changed from '{earlier}'"));
    (earlier != now).then(|| warning.hint(format!("if your Content-Security-Policy names it, replace it with '{now}'; under --strict, delete {MANIFEST_PATH} to go on")))
}
