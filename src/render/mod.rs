//! The render stage: every HTML page through the theme, in one parallel loop, with the head block put in.

mod assembly;
pub mod broken_links;
pub mod engine;
mod feed;
mod forms;

mod outline;
pub mod redirects;
pub mod theme;
pub mod variables;

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use tera::{Context, Value};

use self::engine::Engine;
use self::outline::{HtmlPage, Outline};
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::json::to_json;
use crate::base::memo::{Fingerprint, Memo, fingerprint};
use crate::base::progress::Progress;
use crate::base::source::{Source, Span};
use crate::base::urls;
use crate::config::Config;
use crate::output::{Body, Origin, Outputs};
use crate::publish::paths::twin_path;
use crate::publish::{head, markup};
use crate::site::page::Page;
use crate::tools::{Position, Tool};

#[derive(Default)]
pub struct RenderMemo {
    cards: Memo<Value>,
    pages: Memo<(Body, Arc<[Diagnostic]>)>,
}

impl RenderMemo {
    pub fn sweep(&mut self) {
        self.cards.sweep();
        self.pages.sweep();
    }
}

/// A template variable, and a fingerprint of what it holds.
pub type Variable = (Value, Fingerprint);

fn variable(value: &serde_json::Value) -> Variable {
    (
        Value::from_serializable(value),
        fingerprint(&to_json(value)),
    )
}

pub struct Renderer<'a> {
    pub config: &'a Config,
    pub engine: &'a Engine,
    pub pages: &'a [Arc<Page>],
    pub tools: &'a [Tool],
    pub data: Variable,
    pub memo: &'a RenderMemo,
    pub progress: &'a Progress,
    pub problems: &'a Problems,
}

/// What all pages of one build share.
struct Shared<'a> {
    outline: &'a Outline,
    heads: head::Heads<'a>,
    cards: Vec<Value>,
    card_fingerprints: Vec<Fingerprint>,
    globals: Vec<(&'static str, Variable)>,
    /// For each template, a fingerprint of all that it reads apart from its own page. Other changes leave its pages alone.
    template_fingerprints: BTreeMap<&'a str, Fingerprint>,
}

impl Renderer<'_> {
    pub fn add(&self, outputs: &mut Outputs) {
        let outline = Outline::new(
            self.config,
            self.pages,
            self.tools,
            self.engine,
            outputs,
            self.problems,
        );
        let shared = self.share(&outline);
        self.progress.start("Rendering", outline.html_pages.len());
        let rendered: Vec<_> = outline
            .html_pages
            .par_iter()
            .map(|html_page| self.problems.keep(self.render(html_page, &shared)))
            .collect();
        for (html_page, html) in outline.html_pages.iter().zip(rendered) {
            let origin = html_page
                .page
                .map_or(Origin::Generated("a generated page"), |at| {
                    Origin::Source(self.pages[at].path_span.clone())
                });
            outputs.add(
                urls::html_file(&html_page.path),
                html.unwrap_or("".into()),
                origin,
                self.problems,
            );
        }
        feed::add(self.config, self.pages, &outline, outputs, self.problems);
    }

    fn share<'s>(&'s self, outline: &'s Outline) -> Shared<'s> {
        let (config, has_tag_pages) = (self.config, self.engine.has("tag.html"));
        let tags = Memo::default();
        let card = |page: &Arc<Page>| {
            let key = fingerprint(&(
                config.fingerprint,
                has_tag_pages,
                variables::card_inputs(page),
            ));
            (
                self.memo
                    .cards
                    .get(key, || variables::card(config, page, has_tag_pages, &tags)),
                key,
            )
        };
        let (cards, card_fingerprints): (Vec<_>, Vec<_>) = self.pages.par_iter().map(card).unzip();
        let all_cards = fingerprint(&card_fingerprints);
        let globals = vec![
            ("site", variable(&variables::site(config, outline))),
            ("data", self.data.clone()),
            (
                "pages",
                (variables::listed(&outline.ordinary, &cards), all_cards),
            ),
            (
                "sections",
                (variables::sections(config, outline, &cards), all_cards),
            ),
            ("tags", variable(&variables::tags(config, outline))),
            ("agents", variable(&variables::agents(config, self.tools))),
        ];
        let sources: Vec<_> = self
            .engine
            .sources()
            .map(|source| source.fingerprint)
            .collect();
        let mut template_fingerprints = BTreeMap::new();
        for html_page in &outline.html_pages {
            let read = || {
                globals
                    .iter()
                    .filter(|(name, _)| self.engine.reads(&html_page.template, name))
                    .map(|(_, (_, key))| key)
                    .collect::<Vec<_>>()
            };
            template_fingerprints
                .entry(html_page.template.as_str())
                .or_insert_with(|| {
                    fingerprint(&(config.fingerprint, &sources, &html_page.template, read()))
                });
        }
        Shared {
            outline,
            heads: head::Heads::new(config, self.tools),
            cards,
            card_fingerprints,
            globals,
            template_fingerprints,
        }
    }

    fn render(&self, html_page: &HtmlPage, shared: &Shared) -> Result<Body> {
        self.progress.advance();
        let (config, page) = (self.config, html_page.page.map(|at| &*self.pages[at]));
        let own = page.filter(|_| !html_page.is_continuation());
        let position = Position {
            id: own.map(|page| page.id()),
            section: html_page.section.as_deref(),
        };
        let head = shared.heads.block(
            position,
            own.and_then(|page| twin_path(config, page)).as_deref(),
        );
        let forms = own
            .map(|page| forms::read(page, self.tools, &config.base, self.problems))
            .unwrap_or_default();
        let neighbours = html_page
            .page
            .map(|at| shared.outline.neighbours[at])
            .unwrap_or_default()
            .map(|at| at.map(|at| &*self.pages[at]));

        let listing = html_page.listing.as_ref().map(|listing| {
            (
                listing
                    .members
                    .iter()
                    .map(|at| shared.card_fingerprints[*at])
                    .collect::<Vec<_>>(),
                listing.count,
                listing.total,
            )
        });
        let links = neighbours.map(|page| page.map(|page| (&page.title, &page.path, &page.lang)));
        let content = (
            page.map(|page| page.fingerprint),
            html_page.kind,
            &html_page.path,
            &html_page.title,
            &html_page.section,
            listing,
            links,
            to_json(&forms),
        );
        let key = fingerprint(&(
            shared.template_fingerprints[html_page.template.as_str()],
            &head,
            content,
        ));
        let (html, warnings) = self.memo.pages.try_get(key, || {
            let mut context = Context::new();
            shared
                .globals
                .iter()
                .for_each(|(name, (value, _))| context.insert_value(*name, value.clone()));
            let authored = html_page
                .page
                .zip(page)
                .map(|(at, page)| variables::Authored {
                    page,
                    card: &shared.cards[at],
                    neighbours,
                    forms: &forms,
                });
            context.insert_value("page", variables::page(config, html_page, authored));
            context.insert_value(
                "paginator",
                html_page
                    .listing
                    .as_ref()
                    .map(|listing| variables::paginator(config, listing, &shared.cards))
                    .into(),
            );
            let html = self
                .engine
                .render(&html_page.template, &context)
                .map_err(|error| {
                    let hint = format!(
                        "while rendering /{}: {}",
                        html_page.path,
                        error.hint.as_deref().unwrap_or_default()
                    );
                    error.hint(hint)
                })?;
            let warnings =
                markup::check(&html, self.tools, position, &config.base, &|tag, offset| {
                    self.locate(tag, offset, page, html_page, &html)
                });
            Ok((
                assembly::page(&html, head, own.map(|page| &page.content)),
                warnings.into(),
            ))
        })?;
        self.problems.extend(&warnings);
        Ok(html)
    }

    /// Where an author wrote a tag of the output: in the page, in a template, or failing that in the output itself.
    fn locate(
        &self,
        tag: &str,
        offset: usize,
        page: Option<&Page>,
        html_page: &HtmlPage,
        html: &[u8],
    ) -> Span {
        let mut sources = page
            .map(|page| &page.entry.front.source)
            .into_iter()
            .chain(self.engine.sources());
        // A template may fill in values, so the attribute that matters is the next best thing to look for.
        let attribute = tag
            .split_whitespace()
            .find(|word| {
                word.to_lowercase().starts_with("toolname")
                    || word.to_lowercase().starts_with("http-equiv")
            })
            .unwrap_or(tag);
        sources
            .find_map(|source| {
                [tag, attribute]
                    .into_iter()
                    .find(|text| source.text.contains(text))
                    .map(|text| source.find(text))
            })
            .unwrap_or_else(|| {
                Span::new(
                    &Source::new(
                        format!("public/{}", urls::html_file(&html_page.path)),
                        String::from_utf8_lossy(html),
                    ),
                    offset..offset + tag.len(),
                )
            })
    }
}
