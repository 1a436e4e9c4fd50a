//! Gives the pictures and PDFs that records name their absolute addresses, since an agent can do
//! nothing with `cake.jpg`.

use serde_json::Value;

use crate::base::urls;
use crate::media::{Media, is_picture_or_document};
use crate::records::record::Record;

/// A record is known by these, so they stay as they are.
pub const NAMING_FIELDS: [&str; 3] = ["id", "name", "title"];

pub struct Addresses<'a> {
    /// `None` for a tool whose records name no files.
    pub media: Option<&'a Media>,
    /// The field that a lookup goes by.
    pub key: Option<&'a str>,
}

fn names_file(value: &Value) -> bool {
    match value {
        Value::String(text) => is_picture_or_document(text.trim_end()),
        Value::Array(items) => items.iter().any(names_file),
        Value::Object(fields) => fields.values().any(names_file),
        _ => false,
    }
}

impl Addresses<'_> {
    /// `value` is what is published of the record. `None` if it stays as it is.
    pub fn completed(&self, value: &Value, record: &Record) -> Option<Value> {
        let media = self
            .media
            .filter(|media| !media.is_empty() && names_file(value))?;
        let mut value = value.clone();
        self.complete(&mut value, media, urls::parent(&record.span.source.name));
        Some(value)
    }

    fn complete(&self, value: &mut Value, media: &Media, folder: &str) {
        match value {
            Value::String(text) => {
                if let Some(file) = media.find(text, folder).filter(|_| urls::is_local(text)) {
                    *text = media.base().absolute(&file.path);
                }
            }
            Value::Array(items) => {
                for item in items {
                    self.complete(item, media, folder);
                }
            }
            Value::Object(fields) => {
                for (name, inner) in fields {
                    let is_named = |own: &str| own.eq_ignore_ascii_case(name);
                    if !NAMING_FIELDS.into_iter().chain(self.key).any(is_named) {
                        self.complete(inner, media, folder);
                    }
                }
            }
            _ => {}
        }
    }
}
