//! Runs templates and components through Tera.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::{Arc, LazyLock};

use regex::Regex;
use rustc_hash::FxHashSet;
use tera::{Context, Tera};

use super::filters;
use super::template_errors::{self, TemplateSource};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::limits;
use crate::base::memo::{Fingerprint, fingerprint};
use crate::base::source::Source;
use crate::base::urls::BaseUrl;
use crate::media::CurrentMedia;
use crate::site::entry::Entry;
use crate::site::shortcodes::ShortcodeCall;

pub struct Engine {
    tera: Tera,
    sources: BTreeMap<String, Arc<Source>>,
}

impl Engine {
    pub fn new(
        sources: &BTreeMap<String, Arc<Source>>,
        base: &BaseUrl,
        media: &CurrentMedia,
    ) -> Result<Self> {
        let mut tera = Tera::new();
        filters::register(&mut tera, base, media);
        let added =
            tera.add_raw_templates(sources.iter().map(|(name, source)| (name, &source.text)));
        let engine = Self {
            tera,
            sources: sources.clone(),
        };
        added.map_err(|error| engine.explain(&error, None))?;
        Ok(engine)
    }

    pub fn has(&self, template: &str) -> bool {
        self.sources.contains_key(template)
    }

    pub fn source(&self, template: &str) -> Option<&Arc<Source>> {
        self.sources.get(template)
    }

    pub fn sources(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.sources.values()
    }

    /// Whether a template, or a component that it may call, reads a variable.
    pub fn reads(&self, template: &str, variable: &str) -> bool {
        let Ok(variables) = self.tera.get_template_variables(template) else {
            return true;
        };
        variables.contains(variable) || self.is_implicit_argument(variable)
    }

    /// Whether a template's text, or that of one which it includes, has a word. A parent doesn't
    /// count, since it frames every page alike. Tera keeps its list of includes to itself.
    pub fn mentions(&self, template: &str, word: &str) -> bool {
        static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"\{#[\s\S]*?#\}|\{%-?\s*include\s+["'`]([^"'`]+)"#)
                .expect("the pattern is valid")
        });
        let (mut waiting, mut seen) = (vec![template], FxHashSet::default());
        while let Some(name) = waiting.pop() {
            if let Some(source) = self.source(name).filter(|_| seen.insert(name)) {
                if source.text.contains(word) {
                    return true;
                }
                waiting.extend(
                    INCLUDE
                        .captures_iter(&source.text)
                        .filter_map(|tag| Some(tag.get(1)?.as_str())),
                );
            }
        }
        false
    }

    fn is_implicit_argument(&self, variable: &str) -> bool {
        let mut components = self
            .tera
            .get_component_names()
            .filter_map(|name| self.tera.get_component_definition(name));
        components.any(|component| {
            component
                .args()
                .iter()
                .any(|argument| argument.is_implicit() && argument.name() == variable)
        })
    }

    pub fn render(&self, template: &str, context: &Context) -> Result<Vec<u8>> {
        let mut page = Bounded(Vec::with_capacity(16 << 10));
        self.tera
            .render_to(template, context, &mut page)
            .map_err(|error| {
                self.explain(&error, self.source(template).map(TemplateSource::whole))
            })?;
        Ok(page.0)
    }

    /// Runs a templated page's Markdown as a template.
    pub fn expand(&self, entry: &Entry, context: &Context) -> Result<String> {
        let running = TemplateSource {
            source: &entry.front.source,
            offset: entry.body,
        };
        let mut text = Bounded(Vec::new());
        self.tera
            .render_str_to(entry.markdown(), context, true, &mut text)
            .map_err(|error| self.explain(&error, Some(running)))?;
        Ok(String::from_utf8_lossy(&text.0).into_owned())
    }

    /// The file that defines a component, and its text from that component's arguments on.
    pub fn definition(&self, name: &str) -> Option<(&Arc<Source>, &str)> {
        let mut defining = self
            .sources()
            .filter(|_| self.tera.contains_component(name));
        defining.find_map(|source| {
            let mut after_keywords = source.text.split("component").skip(1);
            let rest = after_keywords.find_map(|rest| {
                rest.trim_start()
                    .strip_prefix(name)?
                    .trim_start()
                    .strip_prefix('(')
            })?;
            Some((source, rest))
        })
    }

    /// Runs the component of a shortcode's name, if there is one. Arguments without names go to the
    /// component's own in their order, and those that it doesn't take are dropped.
    pub fn call(
        &self,
        call: &ShortcodeCall,
        implicit: impl FnOnce() -> Context,
    ) -> Option<Result<String>> {
        let component = self.tera.get_component_definition(&call.name)?;
        let own = component
            .args()
            .iter()
            .filter(|argument| !argument.is_implicit());
        let mut names: Vec<&str> = own.map(|argument| argument.name()).collect();
        let (_, signature) = self.definition(&call.name).unzip();
        names.sort_by_key(|name| place_in(signature.unwrap_or_default(), name));

        let mut arguments = Context::new();
        let unnamed = names.iter().filter(|name| !call.named.contains_key(**name));
        for (name, value) in unnamed.zip(&call.positional) {
            arguments.insert(name.to_string(), value);
        }
        for (name, value) in &call.named {
            if names.contains(&name.as_str()) || component.rest_param().is_some() {
                arguments.insert(name.clone(), value);
            }
        }
        let has_implicit = component
            .args()
            .iter()
            .any(|argument| argument.is_implicit());
        let implicit = if has_implicit {
            implicit()
        } else {
            Context::new()
        };
        let body = call.body.as_deref().unwrap_or_default();
        Some(
            match self.component(&call.name, &arguments, &implicit, Some(body)) {
                Ok(text) => Ok(text.trim().to_owned()),
                Err(cause) => {
                    let place = cause
                        .span
                        .as_ref()
                        .map_or(String::new(), |span| format!(" at {span}"));
                    let error = Diagnostic::error(format!(
                        "the shortcode `{}` fails{place}: {}",
                        call.name, cause.message
                    ));
                    Err(error.at(call.span.clone()).hint(
                        "give each argument that the component needs, or give those defaults there",
                    ))
                }
            },
        )
    }

    pub fn component(
        &self,
        name: &str,
        arguments: &Context,
        implicit: &Context,
        body: Option<&str>,
    ) -> Result<String> {
        let mut text = Bounded(Vec::new());
        self.tera
            .render_component_with_implicits_to(name, arguments, implicit, body, true, &mut text)
            .map_err(|error| self.explain(&error, None))?;
        Ok(String::from_utf8_lossy(&text.0).into_owned())
    }

    /// Of all its templates.
    pub fn fingerprint(&self) -> Fingerprint {
        fingerprint(&Vec::from_iter(
            self.sources().map(|source| source.fingerprint),
        ))
    }

    /// `running` is the template being rendered, for errors that name no other.
    fn explain(&self, error: &tera::Error, running: Option<TemplateSource>) -> Diagnostic {
        template_errors::explain(error, &self.sources, running)
    }
}

/// How many commas of a component's signature stand before an argument. Tera keeps no order.
fn place_in(signature: &str, argument: &str) -> Option<usize> {
    signature.split(',').position(|part| {
        let mut words = part
            .trim_start()
            .split(|c: char| !c.is_alphanumeric() && c != '_');
        words.next() == Some(argument)
    })
}

/// Stops a runaway loop before it takes all memory.
struct Bounded(Vec<u8>);

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        if self.0.len() + bytes.len() > limits::RENDERED_BYTES {
            return Err(std::io::ErrorKind::FileTooLarge.into());
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
