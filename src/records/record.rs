//! One record, and where it comes from.

use serde_json::Value;

use crate::base::source::Span;

pub struct Record {
    pub value: Value,
    pub span: Span,
    /// The number of the page that it stands for, if it stands for one.
    pub page: Option<usize>,
}
