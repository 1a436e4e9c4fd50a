//! `page.fields`: the fields of a page that `pages_from` made, ready for a theme to list.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::base::json::elements;
use crate::base::text::{capitalised, trimmed};
use crate::base::urls::is_web_url;
use crate::records::fields::push_text;
use crate::records::selection::PAGE_URL;
use crate::site::entry::Entry;

#[derive(Serialize)]
struct ListedField {
    name: String,
    label: String,
    values: Vec<ListedValue>,
}

#[derive(Serialize)]
struct ListedValue {
    text: String,
    url: Option<String>,
}

pub fn of(entry: &Entry) -> tera::Value {
    let mut listed = Vec::new();
    if entry.record.is_some() {
        list_fields(&entry.params().to_json(), "", &mut listed);
    }
    tera::Value::from_serializable(&listed)
}

/// `above` is empty, or the record's own path with a dot.
fn list_fields(record: &Value, above: &str, listed: &mut Vec<ListedField>) {
    let fields = record.as_object().into_iter().flatten();
    for (key, value) in fields.filter(|(key, _)| *key != PAGE_URL) {
        let name = [above, key].concat();
        // Of `{width: 30, height: 50}`, each needs its name.
        let is_group = |inner: &Map<_, _>| inner.len() > 1 && !inner.contains_key(PAGE_URL);
        if value.as_object().is_some_and(is_group) {
            list_fields(value, &format!("{name}."), listed);
            continue;
        }
        let values: Vec<_> = elements(value).iter().filter_map(listed_value).collect();
        if !values.is_empty() {
            listed.push(ListedField {
                label: capitalised(&name.replace(['_', '.'], " ")),
                name,
                values,
            });
        }
    }
}

/// A record links to its page, and a web address to itself. `None` if it is blank.
fn listed_value(value: &Value) -> Option<ListedValue> {
    let mut value = value.clone();
    let page_url = (value.as_object_mut()).and_then(|fields| fields.shift_remove(PAGE_URL));
    let mut text = String::new();
    push_text(&value, &mut text);
    let url = page_url
        .as_ref()
        .unwrap_or(&value)
        .as_str()
        .filter(|url| is_web_url(url) && !url.contains(char::is_whitespace));
    if trimmed(&text).is_empty() {
        text = url?.to_owned();
    }
    Some(ListedValue {
        text,
        url: url.map(String::from),
    })
}
