//! The render stage: every HTML page through the theme, in one parallel loop, with the head block
//! put in.

mod assembly;
pub mod broken_links;
pub mod engine;
mod feed;
mod fields;
mod filters;
mod forms;
mod generated;
mod globals;
pub mod in_pages;
mod labels;
mod outline;
pub mod page_text;
mod profile;
pub mod records;
mod redirects;
mod sitemap;
mod structured_data;
mod switcher;
mod template_errors;
pub mod theme;
mod twins;
mod unclosed_tags;
mod variables;
mod xml;

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::Arc;

use rayon::prelude::*;
use tera::{Context, Value};

use self::assembly::Assembler;
use self::engine::Engine;
use self::forms::Form;
use self::outline::{HtmlPage, LanguagePart, Outline};
use self::switcher::Switcher;
use self::twins::Twins;
use self::variables::Authored;
use crate::base::diagnostic::{Diagnostic, Problems, ReportingMemo, Result};
use crate::base::exposure::{Effect, Mark, Subject, Withheld};
use crate::base::json::to_json;
use crate::base::lint::Lint;
use crate::base::memo::{Fingerprint, Memo, fingerprint};
use crate::base::progress::Progress;
use crate::base::source::{Source, Span};
use crate::base::urls;
use crate::config::{Config, TAGS};
use crate::media::Media;
use crate::media::shown::{Job, Shown};
use crate::output::{Body, Origin, Outputs};
use crate::publish::head::Heads;
use crate::publish::{markup, notice};
use crate::site::page::{Page, Visibility};
use crate::tools::{Position, Tool};

#[derive(Default)]
pub struct RenderMemo {
    cards: Memo<Value>,
    /// `None` for a page whose template adds no text.
    texts: ReportingMemo<Option<Arc<Page>>>,
    pages: ReportingMemo<Finished>,
}

impl RenderMemo {
    pub fn sweep(&mut self) {
        self.cards.sweep();
        self.texts.sweep();
        self.pages.sweep();
    }
}

/// A page, and the pictures that it shows.
type Finished = (Body, Arc<[Shown]>);

/// A template variable, and a fingerprint of what it holds.
pub type Variable = (Value, Fingerprint);

pub fn variable(value: &serde_json::Value) -> Variable {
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
    pub media: &'a Media,
    pub data: &'a Variable,
    pub selections: &'a Variable,
    pub memo: &'a RenderMemo,
    pub progress: &'a Progress,
    pub problems: &'a Problems,
}

/// What all pages of one build share.
struct Shared<'a> {
    outline: &'a Outline,
    media: &'a Media,
    switcher: Switcher<'a>,
    heads: Heads<'a>,
    assembler: Assembler,
    cards: Vec<Value>,
    card_fingerprints: Vec<Fingerprint>,
    /// For each language.
    globals: Vec<Vec<(&'static str, Variable)>>,
    /// For each language, by taxonomy.
    terms: Vec<serde_json::Value>,
    /// For each language and template, a fingerprint of all that it reads apart from its own page. Other changes
    /// leave its pages alone.
    template_fingerprints: BTreeMap<(usize, &'a str), Fingerprint>,
}

/// What one HTML page is rendered from, apart from what all share.
struct RenderInputs<'a> {
    html_page: &'a HtmlPage,
    /// The authored page that it shows.
    page: Option<&'a Page>,
    /// The older and the newer one.
    neighbours: [Option<&'a Page>; 2],
    /// The pages that link to it.
    backlinks: Vec<&'a Page>,
    translations: Vec<&'a HtmlPage>,
    /// Each other language, and the site path that the switcher leads to in it.
    switches: Vec<(usize, &'a str)>,
    forms: &'a [Form],
}

impl RenderInputs<'_> {
    /// Covers all that decides the finished page.
    fn fingerprint(&self, head: &impl Hash, shared: &Shared) -> Fingerprint {
        let html_page = self.html_page;
        let listing = html_page.listing.as_ref().map(|listing| {
            let cards: Vec<_> = listing
                .members
                .iter()
                .map(|&index| shared.card_fingerprints[index])
                .collect();
            (cards, listing.count, listing.total)
        });
        let others = self
            .neighbours
            .into_iter()
            .chain(self.backlinks.iter().copied().map(Some));
        let links = Vec::from_iter(
            others.map(|other| other.map(|page| (&page.title, &page.path, &page.lang))),
        );
        fingerprint(&(
            shared.template_fingerprints[&(html_page.language, html_page.template.as_str())],
            head,
            self.page.map(|page| page.fingerprint),
            html_page.kind,
            &html_page.path,
            &html_page.title,
            (&html_page.section, html_page.taxonomy, &html_page.feeds),
            Vec::from_iter(
                self.translations
                    .iter()
                    .map(|other| (&other.path, &other.title, other.language)),
            ),
            listing,
            (links, &self.switches),
            to_json(&self.forms),
        ))
    }

    /// `content` stands in for the page's own.
    fn context(&self, config: &Config, shared: &Shared, content: Option<Value>) -> Context {
        let html_page = self.html_page;
        let mut context = Context::new();
        for (name, (value, _)) in &shared.globals[html_page.language] {
            context.insert_value(*name, value.clone());
        }
        // So a theme's `tags.html` serves every taxonomy.
        if let (Some(index), "tags") = (html_page.taxonomy, html_page.kind) {
            let terms = &shared.terms[html_page.language];
            context.insert("tags", &terms[config.taxonomy_names()[index]]);
        }
        let authored = html_page.page.zip(self.page).map(|(index, page)| Authored {
            page,
            card: &shared.cards[index],
            neighbours: self.neighbours,
            backlinks: &self.backlinks,
            forms: self.forms,
            content,
        });
        context.insert_value(
            "page",
            variables::page(
                config,
                html_page,
                authored,
                &self.translations,
                &self.switches,
                shared.media,
            ),
        );
        let paginator = html_page
            .listing
            .as_ref()
            .map(|listing| variables::paginator(config, listing, &shared.cards));
        context.insert_value("paginator", paginator.into());
        context
    }
}

impl Renderer<'_> {
    /// Gives the photos that are still to be resized.
    pub fn add(&self, outputs: &mut Outputs) -> Vec<Arc<Job>> {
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
        let rendered: Vec<_> = (0..outline.html_pages.len())
            .into_par_iter()
            .map(|index| self.problems.keep(self.render(index, &shared)))
            .collect();
        let shown = rendered
            .iter()
            .flatten()
            .flat_map(|(_, shown)| shown.iter());
        let photos = self
            .media
            .add_shown(shown, self.config, outputs, self.problems);
        for (html_page, finished) in outline.html_pages.iter().zip(rendered) {
            let origin = match html_page.page {
                Some(index) => Origin::Source(self.pages[index].path_span.clone()),
                None => Origin::Generated("a generated page"),
            };
            let file = urls::html_file(&html_page.path);
            let html = finished.map_or("".into(), |(html, _)| html);
            outputs.add(file, html, origin, self.problems);
        }
        let twins = Twins {
            config: self.config,
            pages: self.pages,
            outline: &outline,
        };
        twins.add(outputs, self.problems);
        feed::add(self.config, self.pages, &outline, outputs, self.problems);
        sitemap::add(self.config, self.pages, &outline, outputs, self.problems);
        redirects::add(self.config, self.pages, &outline, outputs, self.problems);
        photos
    }

    fn share<'s>(&'s self, outline: &'s Outline) -> Shared<'s> {
        let config = self.config;
        let (cards, card_fingerprints) = self.cards();
        let all_cards = fingerprint(&card_fingerprints);
        let agents = variable(&globals::agents(config, self.tools));
        let terms = Vec::from_iter(
            outline
                .parts
                .iter()
                .map(|part| globals::terms(config, &part.groups)),
        );
        let of_language = |(part, terms): (&LanguagePart, &serde_json::Value)| {
            let groups = &part.groups;
            vec![
                (
                    "site",
                    variable(&globals::site(config, outline, groups.language, self.tools)),
                ),
                ("data", self.data.clone()),
                ("selections", self.selections.clone()),
                (
                    "pages",
                    (variables::listed(&groups.ordinary, &cards), all_cards),
                ),
                (
                    "sections",
                    (globals::sections(config, groups, &cards), all_cards),
                ),
                (
                    "years",
                    (globals::years(groups, self.pages, &cards), all_cards),
                ),
                (
                    "tags",
                    variable(terms.get(TAGS).unwrap_or(&serde_json::json!([]))),
                ),
                ("terms", variable(terms)),
                ("agents", agents.clone()),
            ]
        };
        let globals: Vec<_> = outline.parts.iter().zip(&terms).map(of_language).collect();
        let mut template_fingerprints = BTreeMap::new();
        for HtmlPage {
            language, template, ..
        } in &outline.html_pages
        {
            template_fingerprints
                .entry((*language, template.as_str()))
                .or_insert_with(|| self.template_fingerprint(template, &globals[*language]));
        }
        Shared {
            outline,
            media: self.media,
            switcher: Switcher::new(config, self.pages, outline),
            heads: Heads::new(config, self.tools),
            assembler: Assembler::default(),
            cards,
            card_fingerprints,
            globals,
            terms,
            template_fingerprints,
        }
    }

    /// Each page's card, and a fingerprint of each.
    fn cards(&self) -> (Vec<Value>, Vec<Fingerprint>) {
        let has_tag_pages = self.engine.has("tag.html");
        let tags = Memo::default();
        let card = |page: &Arc<Page>| {
            let inputs = variables::card_inputs(page);
            let key = fingerprint(&(self.config.fingerprint, has_tag_pages, inputs));
            let make = || variables::card(self.config, page, has_tag_pages, &tags);
            (self.memo.cards.get(key, make), key)
        };
        self.pages.par_iter().map(card).unzip()
    }

    fn template_fingerprint(&self, template: &str, globals: &[(&str, Variable)]) -> Fingerprint {
        let globals_read: Vec<_> = globals
            .iter()
            // `tags` may stand for the terms of any taxonomy.
            .filter(|(name, _)| {
                self.engine.reads(template, name)
                    || (*name == "terms" && self.engine.reads(template, "tags"))
            })
            .map(|(_, (_, fingerprint))| fingerprint)
            .collect();
        fingerprint(&(
            self.config.fingerprint,
            self.media.fingerprint,
            self.engine.fingerprint(),
            template,
            globals_read,
        ))
    }

    /// `index` is that of an HTML page.
    fn render(&self, index: usize, shared: &Shared) -> Result<Finished> {
        self.progress.advance();
        let html_page = &shared.outline.html_pages[index];
        let config = self.config;
        let page_at = |index: usize| &*self.pages[index];
        let page = html_page.page.map(page_at);
        // A continuation doesn't repeat the authored page's content, tools or forms.
        let own_page = if html_page.is_continuation() {
            None
        } else {
            page
        };
        let position = Position {
            id: own_page.map(|page| page.id()),
            section: html_page.section.as_deref(),
            language: html_page.language,
        };
        let mut head = shared.heads.block(position, html_page.twin().as_deref());
        let forms = match own_page {
            Some(page) => forms::read(
                page,
                self.tools,
                &config.base,
                &shared.outline.parts[html_page.language].labels,
                self.problems,
            ),
            None => Vec::new(),
        };
        let neighbours = match html_page.page {
            Some(index) => shared.outline.neighbours[index].map(|other| other.map(page_at)),
            None => [None, None],
        };
        let linking = html_page
            .page
            .and_then(|index| shared.outline.backlinks.get(index));
        let inputs = RenderInputs {
            html_page,
            page,
            neighbours,
            backlinks: linking
                .into_iter()
                .flatten()
                .copied()
                .map(page_at)
                .collect(),
            switches: shared.switcher.paths(index),
            translations: shared.outline.translations[index]
                .iter()
                .map(|other| &shared.outline.html_pages[*other])
                .collect(),
            forms: &forms,
        };

        if let Some(page) = page.filter(|page| urls::is_plain_file(&page.path)) {
            let text = match page.entry.text(&["template"]) {
                Some(_) => self.run_template(html_page, &inputs.context(config, shared, None))?,
                None => page.content.html.as_bytes().to_vec(),
            };
            let shown = self.media.shown_in(&text);
            return Ok((Body::Bytes(text.into()), shown));
        }
        let key = inputs.fingerprint(&head, shared);
        let (finished, warnings) = self.memo.pages.try_get(key, || {
            let mut html = self.run_template(html_page, &inputs.context(config, shared, None))?;
            let locate = |tag: &str, offset| self.locate(tag, offset, page, html_page, &html);
            let mut warnings = markup::check(&html, self.tools, position, &config.base, &locate);
            if let Some(page) = page
                && let Some(mark) = &page.exposure.previewed
            {
                if !notice::says_noindex(&html) {
                    head.own_tags
                        .push_str(r#"<meta name="robots" content="noindex">"#);
                }
                html = notice::with_notice(
                    &html,
                    &notice::text(mark, &page.entry.front.source.name, true),
                );
            } else if let Some(page) = own_page {
                warnings.extend(self.hidden_by_html(page, &html));
            }
            let body = shared
                .assembler
                .page(&html, head, own_page.map(|page| &page.content));
            Ok::<_, Diagnostic>(((body, self.media.shown_in(&html)), warnings.into()))
        })?;
        self.problems.extend(&warnings);
        Ok(finished)
    }

    /// The news that a page's finished HTML hides it, if its front matter hasn't.
    fn hidden_by_html(&self, page: &Page, html: &[u8]) -> Option<Diagnostic> {
        let source = &page.entry.front.source;
        if page.visibility == Visibility::Hidden
            || self.config.public.covers(&source.name)
            || !notice::says_noindex(html)
        {
            return None;
        }
        let mark = Mark::new(
            Effect::Noindex,
            "its HTML says `noindex`",
            source.find("noindex"),
        );
        Some(
            Withheld::new(
                &source.name,
                Subject::RenderedPage,
                mark.guessed(Lint::NotHidden),
            )
            .into(),
        )
    }

    fn run_template(&self, html_page: &HtmlPage, context: &Context) -> Result<Vec<u8>> {
        let rendered = self.engine.render(&html_page.template, context);
        rendered.map_err(|error| {
            let advice = error.hint.as_deref().unwrap_or_default();
            let hint = format!("while rendering /{}: {advice}", html_page.path);
            error.hint(hint)
        })
    }

    /// Where an author wrote a tag of the output: in the page, in a template, or failing that in
    /// the output itself.
    fn locate(
        &self,
        tag: &str,
        offset: usize,
        page: Option<&Page>,
        html_page: &HtmlPage,
        html: &[u8],
    ) -> Span {
        // A template may fill in values, so the attribute that matters is the next best thing to
        // look for.
        let matters = |word: &&str| {
            let word = word.to_lowercase();
            word.starts_with("toolname") || word.starts_with("http-equiv")
        };
        let attribute = tag.split_whitespace().find(matters).unwrap_or(tag);
        let page_source = page.map(|page| &page.entry.front.source);
        for source in page_source.into_iter().chain(self.engine.sources()) {
            for text in [tag, attribute] {
                if source.text.contains(text) {
                    return source.find(text);
                }
            }
        }
        let name = format!("public/{}", urls::html_file(&html_page.path));
        let output = Source::new(name, String::from_utf8_lossy(html));
        Span::new(&output, offset..offset + tag.len())
    }
}
