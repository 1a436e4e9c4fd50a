//! The config's `languages`, and what each of them inherits from the site.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::base::languages::{self, language_tag};

#[derive(Clone, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MenuItem {
    pub title: String,
    /// A path within the site, or a full URL.
    pub url: String,
}

/// What differs in one language. The site's own value serves for each key that is left out.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LanguageKeys {
    pub title: Option<String>,
    pub description: Option<String>,
    pub menu: Option<Vec<MenuItem>>,
    /// These are added to the site's `extra`.
    pub extra: Map<String, Value>,
    /// What the switcher calls it. Default: its name for itself.
    pub name: Option<String>,
    /// The folder that its URLs start with; `true` is its code. Default: its code, but none for the site's `language`.
    pub prefix: Option<Prefix>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "`prefix` must be true, false or a folder's name"
)]
pub enum Prefix {
    Code(bool),
    Folder(String),
}

/// One language of a site.
pub struct SiteLanguage {
    /// Like `pt-BR`.
    pub code: String,
    pub name: String,
    /// The site path of its home page.
    pub prefix: String,
    pub title: String,
    pub description: Option<String>,
    pub menu: Option<Vec<MenuItem>>,
    pub extra: Map<String, Value>,
}

impl SiteLanguage {
    /// Whether a file's suffix, a folder's name or a page's `lang` means it.
    pub fn is_named(&self, written: &str) -> bool {
        self.code.eq_ignore_ascii_case(&language_tag(written))
    }

    fn with(&self, code: &str, keys: LanguageKeys, is_default: bool) -> Self {
        let code = language_tag(code);
        let folder = match &keys.prefix {
            Some(Prefix::Folder(folder)) => folder.trim().trim_matches('/'),
            Some(Prefix::Code(true)) => &code,
            None if !is_default => &code,
            _ => "",
        };
        let mut extra = self.extra.clone();
        extra.extend(keys.extra);
        Self {
            prefix: if folder.is_empty() {
                String::new()
            } else {
                format!("{folder}/")
            },
            name: keys
                .name
                .unwrap_or_else(|| languages::own_name(&code).unwrap_or(&code).to_owned()),
            title: keys.title.unwrap_or_else(|| self.title.clone()),
            description: keys.description.or_else(|| self.description.clone()),
            menu: keys.menu.or_else(|| self.menu.clone()),
            extra,
            code,
        }
    }

    /// This one, which has the site's own values, and then the others that are listed.
    pub(super) fn and_listed(&self, listed: &IndexMap<String, Option<LanguageKeys>>) -> Vec<Self> {
        let mut all = vec![self.with(&self.code, LanguageKeys::default(), true)];
        for (code, keys) in listed {
            let keys = keys.clone().unwrap_or_default();
            if self.is_named(code) {
                all[0] = self.with(&self.code, keys, true);
            } else {
                all.push(self.with(code, keys, false));
            }
        }
        all
    }
}
