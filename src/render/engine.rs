//! Tera, with toolpress's filters, and its errors as diagnostics.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::Arc;

use tera::{Context, ErrorKind, Kwargs, State, Tera, TeraResult, Value};

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::limits;
use crate::base::source::{Source, Span};
use crate::base::text::shell_quote;
use crate::base::urls::BaseUrl;
use crate::formats::slips;
use crate::markdown::{self, Parsed};
use crate::site::entry::Entry;
use crate::site::links::{is_local, site_url};

pub struct Engine {
    tera: Tera,
    sources: BTreeMap<String, Arc<Source>>,
}

/// JSON that is also safe inside a script element.
fn json_encode(value: &Value, arguments: Kwargs, state: &State) -> TeraResult<String> {
    tera_contrib::json::json_encode(value, arguments, state)
        .map(|json| json.replace('<', "\\u003c"))
}

impl Engine {
    pub fn new(sources: &BTreeMap<String, Arc<Source>>, base: &BaseUrl) -> Result<Self> {
        let mut tera = Tera::new();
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
            Value::safe_string(&Parsed::new(text, markdown::EXTENSIONS).html())
        });
        tera.register_filter("shell_quote", |text: &str, _: Kwargs, _: &State| {
            shell_quote(text)
        });
        for (name, is_absolute) in [("url", false), ("absolute_url", true)] {
            let base = base.clone();
            tera.register_function(
                name,
                move |arguments: Kwargs, _: &State| -> TeraResult<String> {
                    let url = site_url(&base, arguments.must_get::<&str>("path")?);
                    Ok(if is_absolute && is_local(&url) {
                        [base.origin(), &url].concat()
                    } else {
                        url
                    })
                },
            );
        }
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

    pub fn sources(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.sources.values()
    }

    /// Whether a template, or a component that it may call, reads a variable.
    pub fn reads(&self, template: &str, variable: &str) -> bool {
        let components = self
            .tera
            .get_component_names()
            .filter_map(|name| self.tera.get_component_definition(name));
        self.tera
            .get_template_variables(template)
            .map_or(true, |variables| variables.contains(variable))
            || components.into_iter().any(|component| {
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
                self.explain(&error, self.sources.get(template).map(|source| (source, 0)))
            })?;
        Ok(page.0)
    }

    /// Runs a templated page's Markdown as a template.
    pub fn expand(&self, entry: &Entry, context: &Context) -> Result<String> {
        let mut text = Bounded(Vec::new());
        let rendered = self
            .tera
            .render_str_to(entry.markdown(), context, true, &mut text);
        rendered.map_err(|error| self.explain(&error, Some((&entry.front.source, entry.body))))?;
        Ok(String::from_utf8_lossy(&text.0).into_owned())
    }

    /// `running` is the text being rendered and its offset in its file, for errors that name no template.
    fn explain(&self, error: &tera::Error, running: Option<(&Arc<Source>, usize)>) -> Diagnostic {
        let file = |name: &str| self.sources.get(name).map(|source| (source, 0)).or(running);
        let mention = |name: &str, needle: &str| file(name).map(|(source, _)| source.find(needle));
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
                (
                    report.message(),
                    file(report.filename()).map(|(source, offset)| {
                        Span::new(source, range.start + offset..range.end + offset)
                    }),
                )
            }
            ErrorKind::MissingParent { current, parent } => {
                (text.as_str(), mention(current, parent))
            }
            ErrorKind::CircularExtend { tpl, .. } => (text.as_str(), mention(tpl, "extends")),
            ErrorKind::CircularInclude { tpl, .. } => (text.as_str(), mention(tpl, "include")),
            // An unknown filter or component comes as a drawn report, with a line like ` --> page.html:3:7`.
            _ => {
                let at = text
                    .lines()
                    .find_map(|line| line.trim().strip_prefix("--> "))
                    .and_then(|at| {
                        let (name, line) = at.rsplit_once(':')?.0.rsplit_once(':')?;
                        let (source, offset) = file(name)?;
                        let start = offset
                            + source.text[offset..]
                                .split_inclusive('\n')
                                .take(line.parse::<usize>().ok()?.saturating_sub(1))
                                .map(str::len)
                                .sum::<usize>();
                        Some(Span::new(
                            source,
                            start..start + source.text[start..].find('\n').unwrap_or(0),
                        ))
                    });
                (
                    text.lines()
                        .next()
                        .unwrap_or_default()
                        .trim_start_matches("error: "),
                    at.or_else(|| {
                        running.map(|(source, offset)| Span::new(source, offset..offset))
                    }),
                )
            }
        };
        let explained = Diagnostic::error(format!("template: {message}")).at(span).hint(
            "the manual's page on templates lists the variables, filters and functions; `x?.y or \"default\"` allows for an absent value",
        );
        if matches!(error.kind(), ErrorKind::SyntaxError(_)) {
            slips::with_lookalike(explained)
        } else {
            explained
        }
    }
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
