//! A record's fields, ready for a theme to list: in `page.fields`, and in the items of `records`.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::base::json::elements;
use crate::base::text::{capitalised, trimmed};
use crate::base::urls::{self, is_web_url};
use crate::media::{Media, is_picture};
use crate::records::fields::push_text;
use crate::records::selection::PAGE_URL;
use crate::site::entry::Entry;

#[derive(Clone, Serialize)]
pub struct ListedField {
    pub name: String,
    pub label: String,
    pub values: Vec<ListedValue>,
}

#[derive(Clone, Default, Serialize)]
pub struct ListedValue {
    pub text: String,
    pub url: Option<String>,
    /// The URL of one of the site's pictures.
    pub image: Option<String>,
    /// A day or a month, like `2026-03`, and a time on that day. Only `records` reads them.
    pub date: Option<String>,
    pub time: Option<String>,
    /// Whether it is the site's `author`, among those of a publication.
    pub is_owner: bool,
}

pub fn of_page(entry: &Entry, media: &Media) -> tera::Value {
    let lister = Lister {
        media,
        folder: urls::parent(&entry.front.source.name),
    };
    let listed = entry
        .record
        .map(|_| lister.fields(&entry.params().to_json()));
    tera::Value::from_serializable(&listed.unwrap_or_default())
}

/// Like `Start date`, for `start_date` or `startDate`.
pub fn label_of(name: &str) -> String {
    let mut words = String::new();
    let is_camel_case = name.starts_with(char::is_lowercase) && !name.contains(' ');
    for c in name.replace(['_', '.'], " ").chars() {
        if is_camel_case
            && c.is_uppercase()
            && words.ends_with(char::is_lowercase)
            && words.len() > 2
        {
            words.push(' ');
            words.extend(c.to_lowercase());
        } else {
            words.push(c);
        }
    }
    capitalised(&words)
}

pub struct Lister<'a> {
    pub media: &'a Media,
    /// That of the file which has the record.
    pub folder: &'a str,
}

impl Lister<'_> {
    /// Those that aren't blank.
    pub fn fields(&self, record: &Value) -> Vec<ListedField> {
        let mut listed = Vec::new();
        self.add_fields(record, "", &mut listed);
        listed
    }

    /// `above` is empty, or the record's own path with a dot.
    fn add_fields(&self, record: &Value, above: &str, listed: &mut Vec<ListedField>) {
        let fields = record.as_object().into_iter().flatten();
        for (key, value) in fields.filter(|(key, _)| *key != PAGE_URL) {
            let name = [above, key].concat();
            // Of `{width: 30, height: 50}`, each needs its name.
            let is_group = |inner: &Map<_, _>| inner.len() > 1 && !inner.contains_key(PAGE_URL);
            if value.as_object().is_some_and(is_group) {
                self.add_fields(value, &format!("{name}."), listed);
                continue;
            }
            let values = Vec::from_iter(elements(value).iter().filter_map(|one| self.value(one)));
            if !values.is_empty() {
                listed.push(ListedField {
                    label: label_of(&name),
                    name,
                    values,
                });
            }
        }
    }

    /// A record links to its page, a web address to itself, and a file's name to that file. `None`
    /// if it is blank.
    fn value(&self, value: &Value) -> Option<ListedValue> {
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
        let file = value
            .as_str()
            .and_then(|text| self.media.find(text, self.folder));
        let file_url = file.map(|file| self.media.base().rooted(&file.path));
        Some(ListedValue {
            text,
            image: file_url.clone().filter(|url| is_picture(url)),
            url: url.map(String::from).or(file_url),
            ..ListedValue::default()
        })
    }
}
