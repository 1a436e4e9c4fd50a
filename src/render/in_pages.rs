//! The theme's templates as a page's own text uses them: a templated page, shortcodes and `records`.

use std::sync::{Arc, OnceLock};

use tera::{Context, Value};

use super::engine::Engine;
use super::labels::Labels;
use super::{globals, theme};
use crate::base::diagnostic::Result;
use crate::base::urls;
use crate::config::Config;
use crate::markdown::{Parsed, Syntax};
use crate::site::entry::Entry;
use crate::site::page::Page;
use crate::site::shortcodes::{Components, ShortcodeCall};

pub struct PageTemplates<'a> {
    config: &'a Config,
    /// Gives none once the theme or a selection has an error, which is reported already.
    engine: &'a (dyn Fn() -> Option<Arc<Engine>> + Sync),
    globals: [(&'static str, &'a Value); 2],
    /// For each language.
    sites: Vec<OnceLock<Value>>,
}

impl<'a> PageTemplates<'a> {
    pub fn new(
        config: &'a Config,
        engine: &'a (dyn Fn() -> Option<Arc<Engine>> + Sync),
        data: &'a Value,
        selections: &'a Value,
    ) -> Self {
        Self {
            config,
            engine,
            globals: [("data", data), ("selections", selections)],
            sites: vec![OnceLock::new(); config.site_languages.len()],
        }
    }

    pub(super) fn component(&self, name: &str, arguments: &Context, page: &Page) -> Result<String> {
        (self.engine)().map_or(Ok(String::new()), |engine| {
            engine.component(
                name,
                arguments,
                &self.context(&page.entry, &page.path),
                None,
            )
        })
    }

    fn context(&self, entry: &Entry, path: &str) -> Context {
        let config = self.config;
        let params = if entry.front.root.is_null() {
            serde_json::json!({})
        } else {
            entry.front.root.to_json()
        };
        // A heading that is itself a template can't be known yet.
        let heading = || {
            Parsed::new(entry.markdown(), Syntax::new(config.markdown))
                .heading()
                .filter(|text| !text.contains('{'))
        };
        let title = entry.title_or(heading, config);
        let mut context = Context::new();
        let settings = || {
            let labels = Labels::of(&config.site_languages[entry.language]);
            Value::from_serializable(&globals::site_settings(config, entry.language, &labels))
        };
        context.insert_value(
            "site",
            self.sites[entry.language].get_or_init(settings).clone(),
        );
        for (name, value) in self.globals {
            context.insert_value(name, value.clone());
        }
        let page = serde_json::json!({
            "id": urls::page_id(path),
            "title": title,
            "url": config.base.rooted(path),
            "permalink": config.base.absolute(path),
            "date": entry.date.as_ref().map(|date| date.date().to_string()),
            "params": params,
        });
        context.insert("page", &page);
        context
    }
}

impl Components for PageTemplates<'_> {
    fn run_page(&self, entry: &Entry, path: &str) -> Result<String> {
        (self.engine)().map_or(Ok(String::new()), |engine| {
            engine.expand(entry, &self.context(entry, path))
        })
    }

    fn is_own(&self, name: &str) -> bool {
        (self.engine)().is_some_and(|engine| {
            engine
                .definition(name)
                .is_some_and(|(source, _)| !theme::is_built_in(source))
        })
    }

    fn call(&self, call: &ShortcodeCall, entry: &Entry, path: &str) -> Option<Result<String>> {
        match (self.engine)() {
            Some(engine) => engine.call(call, || self.context(entry, path)),
            None => Some(Ok(String::new())),
        }
    }
}
