//! One record, and where it comes from.

use serde_json::Value;

use crate::base::diagnostic::Diagnostic;
use crate::base::memo::Fingerprint;
use crate::base::source::Span;

pub struct Record {
    pub value: Value,
    pub span: Span,
    /// The number of the page that it stands for, if it stands for one.
    pub page: Option<usize>,
    /// Of its row of data, whichever selection reads that. Only a site with `pages_from` needs it.
    pub identity: Option<Fingerprint>,
    /// What says that it isn't public, as a message quotes it.
    pub flag: Option<String>,
    /// What there is to say if it is published.
    pub doubts: Vec<Diagnostic>,
}
