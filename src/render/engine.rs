//! Tera, with toolpress's filters, and its errors as diagnostics.

use std::collections::BTreeMap;
use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use tera::{Context, ErrorKind, Kwargs, State, Tera, TeraResult, Value};

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::limits;
use crate::base::source::{Source, Span};
use crate::base::text::{line_start, shell_quote};
use crate::base::urls::BaseUrl;
use crate::formats::slips;
use crate::markdown::{Parsed, Syntax};
use crate::site::entry::Entry;
use crate::site::links::{is_local, site_url};
use crate::site::shortcodes::ShortcodeCall;

pub struct Engine {
    tera: Tera,
    sources: BTreeMap<String, Arc<Source>>,
}

/// A template's file, and the offset in it at which the template starts.
#[derive(Clone, Copy)]
struct TemplateSource<'a> {
    source: &'a Arc<Source>,
    offset: usize,
}

impl TemplateSource<'_> {
    /// The span of a range of the template's own text.
    fn span(self, range: &Range<usize>) -> Span {
        Span::new(
            self.source,
            self.offset + range.start..self.offset + range.end,
        )
    }

    /// The span of one of the template's lines, counted from 1.
    fn line_span(self, line: usize) -> Span {
        let text = &self.source.text[self.offset..];
        let start = line_start(text, line);
        let length = text[start..].find('\n').unwrap_or(0);
        self.span(&(start..start + length))
    }
}

/// JSON that is also safe inside a script element.
fn json_encode(value: &Value, arguments: Kwargs, state: &State) -> TeraResult<String> {
    tera_contrib::json::json_encode(value, arguments, state)
        .map(|json| json.replace('<', "\\u003c"))
}

fn register_filters(tera: &mut Tera) {
    tera.register_filter("date", tera_contrib::dates::date);
    tera.register_filter("json_encode", json_encode);
    tera.register_filter("urlencode", tera_contrib::urlencode::urlencode);
    tera.register_filter(
        "urlencode_strict",
        tera_contrib::urlencode::urlencode_strict,
    );
    tera.register_filter("slug", tera_contrib::slug::slug);
    tera.register_filter("striptags", tera_contrib::regex::striptags);
    tera.register_filter(
        "regex_replace",
        tera_contrib::regex::RegexReplace::default(),
    );
    tera.register_filter("markdown", |text: &str, _: Kwargs, _: &State| {
        Value::safe_string(&Parsed::new(text, Syntax::default()).html())
    });
    tera.register_filter("shell_quote", |text: &str, _: Kwargs, _: &State| {
        shell_quote(text)
    });
}

fn register_url_functions(tera: &mut Tera, base: &BaseUrl) {
    for (name, is_absolute) in [("url", false), ("absolute_url", true)] {
        let base = base.clone();
        let function = move |arguments: Kwargs, _: &State| -> TeraResult<String> {
            let url = site_url(&base, arguments.must_get::<&str>("path")?);
            if is_absolute && is_local(&url) {
                Ok([base.origin(), &url].concat())
            } else {
                Ok(url)
            }
        };
        tera.register_function(name, function);
    }
}

impl Engine {
    pub fn new(sources: &BTreeMap<String, Arc<Source>>, base: &BaseUrl) -> Result<Self> {
        let mut tera = Tera::new();
        register_filters(&mut tera);
        register_url_functions(&mut tera, base);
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
    /// count, since it frames every page alike.
    pub fn mentions(&self, template: &str, word: &str) -> bool {
        let Some(source) = self.source(template) else {
            return false;
        };
        let after_includes = source.text.split("include").skip(1);
        let names = after_includes.filter_map(|rest| rest.split(['"', '\'']).nth(1));
        let mut included = names.filter_map(|name| self.source(name));
        source.text.contains(word) || included.any(|other| other.text.contains(word))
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
            .map_err(|error| self.explain(&error, self.source_of(template)))?;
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
        let mut text = Bounded(Vec::new());
        let body = call.body.as_deref().unwrap_or_default();
        let run = self.tera.render_component_with_implicits_to(
            &call.name,
            &arguments,
            &implicit,
            Some(body),
            true,
            &mut text,
        );
        Some(match run {
            Ok(()) => Ok(String::from_utf8_lossy(&text.0).trim().to_owned()),
            Err(error) => {
                let cause = self.explain(&error, None);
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
        })
    }

    fn source_of(&self, template: &str) -> Option<TemplateSource<'_>> {
        let source = self.sources.get(template)?;
        Some(TemplateSource { source, offset: 0 })
    }

    /// `running` is the template being rendered, for errors that name no other.
    fn explain(&self, error: &tera::Error, running: Option<TemplateSource>) -> Diagnostic {
        let template = |name: &str| self.source_of(name).or(running);
        let mention = |name: &str, needle: &str| Some(template(name)?.source.find(needle));
        let text = match error.kind() {
            // Only `Bounded` can fail to write.
            ErrorKind::Io(_) => format!(
                "the page grows past the limit of {} MiB",
                limits::RENDERED_BYTES >> 20
            ),
            _ => error.to_string(),
        };
        let (message, span) = match error.kind() {
            ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => {
                let range = &report.span().range;
                let span = template(report.filename()).map(|template| template.span(range));
                (report.message(), span)
            }
            ErrorKind::MissingParent { current, parent } => {
                (text.as_str(), mention(current, parent))
            }
            ErrorKind::CircularExtend { tpl, .. } => (text.as_str(), mention(tpl, "extends")),
            ErrorKind::CircularInclude { tpl, .. } => (text.as_str(), mention(tpl, "include")),
            // An unknown filter or component comes as a drawn report.
            _ => {
                let first_line = text.lines().next().unwrap_or_default();
                let span = reported_line(&text)
                    .and_then(|(name, line)| Some(template(name)?.line_span(line)))
                    .or_else(|| running.map(|template| template.span(&(0..0))));
                (first_line.trim_start_matches("error: "), span)
            }
        };
        let hint = "the manual's page on templates lists the variables, filters and functions; \
                    `x?.y or \"default\"` allows for an absent value";
        let explained = Diagnostic::error(format!("template: {message}"))
            .at(span)
            .hint(hint);
        if matches!(error.kind(), ErrorKind::SyntaxError(_)) {
            slips::with_lookalike(explained)
        } else {
            explained
        }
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

/// The template and line number that a drawn report gives, in a line like ` --> page.html:3:7`.
fn reported_line(report: &str) -> Option<(&str, usize)> {
    let location = report
        .lines()
        .find_map(|line| line.trim().strip_prefix("--> "))?;
    let (rest, _column) = location.rsplit_once(':')?;
    let (name, line) = rest.rsplit_once(':')?;
    Some((name, line.parse().ok()?))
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
