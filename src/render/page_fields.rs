//! `page.fields`: the fields of a page that `pages_from` made, ready for a theme to list.

use serde::Serialize;
use serde_json::Value;

use crate::base::json::elements;
use crate::base::text::trimmed;
use crate::records::fields::push_text;
use crate::records::selection::PAGE_URL;
use crate::site::entry::Entry;

#[derive(Serialize)]
struct ListedField<'a> {
    name: &'a str,
    label: String,
    values: Vec<ListedValue>,
}

#[derive(Serialize)]
struct ListedValue {
    text: String,
    url: Option<String>,
}

pub fn of(entry: &Entry) -> tera::Value {
    let params = entry.record.map(|_| entry.params().to_json());
    let fields = params.iter().filter_map(Value::as_object).flatten();
    let mut listed = Vec::new();
    for (name, value) in fields.filter(|(name, _)| *name != PAGE_URL) {
        let values: Vec<_> = elements(value).iter().filter_map(listed_value).collect();
        if !values.is_empty() {
            listed.push(ListedField {
                name,
                label: label(name),
                values,
            });
        }
    }
    tera::Value::from_serializable(&listed)
}

/// `first_name` gives `First name`.
fn label(name: &str) -> String {
    let spaced = name.replace(['_', '.'], " ");
    let mut rest = spaced.chars();
    let first = rest.next().into_iter().flat_map(char::to_uppercase);
    first.chain(rest).collect()
}

/// A record links to its page, and a web address to itself. `None` if it is blank.
fn listed_value(value: &Value) -> Option<ListedValue> {
    let mut value = value.clone();
    let page_url = (value.as_object_mut()).and_then(|fields| fields.shift_remove(PAGE_URL));
    let mut text = String::new();
    push_text(&value, &mut text);
    let url = page_url.as_ref().unwrap_or(&value).as_str().filter(|url| {
        let has_scheme = url.starts_with("https://") || url.starts_with("http://");
        has_scheme && !url.contains(char::is_whitespace)
    });
    if trimmed(&text).is_empty() {
        text = url?.to_owned();
    }
    Some(ListedValue {
        text,
        url: url.map(String::from),
    })
}
