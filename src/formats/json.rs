//! JSON.

use std::ops::Range;
use std::sync::Arc;

use super::scan::{Scan, too_deep, without_position};
use super::{Format, Node};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::source::{Source, Span};
use crate::base::text::line_start;

pub fn parse(source: &Arc<Source>, range: Range<usize>) -> Result<Node> {
    let text = &source.text[range.clone()];
    if text.trim().is_empty() {
        let error =
            Diagnostic::error("invalid JSON: the file is empty").at(Span::new(source, 0..0));
        return Err(error.hint("export it again, or write `[]` for no records"));
    }
    let failed = |error: serde_json::Error| {
        let line = range.start + line_start(text, error.line());
        let offset = line + error.column().saturating_sub(1);
        let message = format!("invalid JSON: {}", without_position(&error.to_string()));
        let hint = if message.ends_with(&too_deep()) {
            "close the brackets, or flatten the data"
        } else {
            "JSON holds one value, with straight double quotes, \
             no comments and no comma before a closing bracket"
        };
        Diagnostic::error(message)
            .at(Span::new(source, offset..offset + 1))
            .hint(hint)
    };
    let scan = Scan::new(&source.text, text.len(), Format::Json);
    let mut parser = serde_json::Deserializer::from_str(text);
    let mut node = scan.shape(&mut parser).map_err(failed)?;
    parser.end().map_err(failed)?;
    if scan.saw_number.get() {
        scan.numbers(&mut serde_json::Deserializer::from_str(text), &mut node)
            .map_err(failed)?;
    }
    Ok(node)
}
