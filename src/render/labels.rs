//! The words of the built-in themes and of generated pages, in each language of a site.

use include_dir::{Dir, include_dir};
use serde_json::{Map, Value};

use crate::base::languages;
use crate::config::SiteLanguage;

static WORDS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/render/labels");

pub struct Labels(pub Map<String, Value>);

fn built_in(code: &str) -> Option<Map<String, Value>> {
    serde_json::from_slice(WORDS.get_file(format!("{code}.json"))?.contents()).ok()
}

impl Labels {
    /// The site's own `extra.labels` win, and English serves where a language has no words.
    pub fn of(language: &SiteLanguage) -> Self {
        let code = if languages::is_traditional_chinese(&language.code) {
            "zh-hant".into()
        } else {
            languages::primary(&language.code)
        };
        let mut words = built_in(&code).unwrap_or_else(|| {
            let mut english = built_in("en").unwrap_or_default();
            english.insert("date".into(), "%Y-%m-%d".into());
            english.insert("month".into(), "%-m/%Y".into());
            english
        });
        if let Some(Value::Object(own)) = language.extra.get("labels") {
            words.extend(
                own.get("results")
                    .map(|many| ("one_result".to_owned(), many.clone())),
            );
            words.extend(own.clone());
        }
        Self(words)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.as_str()
    }
}
