//! Gives agents the text that a page's template writes, as readers see it.
//!
//! Tools are made from the pages, and the HTML needs the tools. So such a page is first rendered
//! without tools, and as if the pages that agents don't get weren't there.

use std::sync::Arc;

use rayon::prelude::*;
use scraper::Selector;
use tera::Value;

use super::outline::{HtmlPage, Outline};
use super::{RenderInputs, Renderer, Shared, theme};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::text::one_line;
use crate::html::tree::{Tree, selector};
use crate::html::{main_text, unseen};
use crate::markdown;
use crate::markdown::from_html::MainText;
use crate::output::Outputs;
use crate::site::page::{Page, Visibility};

/// Stands for a page's own Markdown, which agents get as it was written.
const CONTENT_MARK: &str = "TOOLPRESSCONTENTMARK";
/// Forms, and the date and tags that a built-in theme shows below the title.
const NOT_TEXT: &str = "form, .title > .meta, .page-meta";

/// The pages, of which those whose template writes text have that text. `renderer` has no tools.
pub fn with_template_text(renderer: &Renderer) -> Vec<Arc<Page>> {
    let mut pages = renderer.pages.to_vec();
    let engine = renderer.engine;
    let has_own_templates = engine.sources().any(|source| !theme::is_built_in(source));
    if !has_own_templates && renderer.config.pages_from.is_empty() {
        return pages;
    }
    let numbers: Vec<usize> = (0..pages.len())
        .filter(|number| pages[*number].visibility != Visibility::Hidden)
        .collect();
    let visible: Vec<_> = numbers
        .iter()
        .map(|number| pages[*number].clone())
        .collect();
    let renderer = Renderer {
        pages: &visible,
        ..*renderer
    };
    // Rendering for readers reports the outline's problems.
    let (outputs, ignored) = (Outputs::default(), Problems::default());
    let outline = Outline::new(renderer.config, &visible, &[], engine, &outputs, &ignored);
    let chosen: Vec<(usize, &HtmlPage)> = (outline.html_pages.iter())
        .filter_map(|html_page| Some((html_page.page?, html_page)))
        .filter(|(index, html_page)| renderer.may_write_text(&visible[*index], html_page))
        .collect();
    if chosen.is_empty() {
        return pages;
    }

    let shared = renderer.share(&outline);
    let reader = TextReader {
        renderer: &renderer,
        shared: &shared,
        not_text: selector(NOT_TEXT),
    };
    let read = |&(index, html_page): &(usize, &HtmlPage)| {
        Some((numbers[index], reader.page(&visible[index], html_page)?))
    };
    for (number, page) in chosen.par_iter().filter_map(read).collect::<Vec<_>>() {
        pages[number] = page;
    }
    pages
}

impl Renderer<'_> {
    /// Most templates only frame a page's Markdown, and those needn't run twice.
    fn may_write_text(&self, page: &Page, html_page: &HtmlPage) -> bool {
        let Some(template) = self.engine.source(&html_page.template) else {
            return false;
        };
        if html_page.is_continuation() || theme::is_built_in(template) {
            return page.entry.record.is_some();
        }
        let reads = |variable| self.engine.reads(&html_page.template, variable);
        page.entry.record.is_some()
            || page.entry.text(&["template"]).is_some()
            || page.content.text.markdown.is_empty()
            || reads("data")
            || reads("selections")
            || self.engine.mentions(&html_page.template, "params")
    }
}

struct TextReader<'a> {
    renderer: &'a Renderer<'a>,
    shared: &'a Shared<'a>,
    not_text: Selector,
}

impl TextReader<'_> {
    /// `None` if its template adds nothing to its Markdown.
    fn page(&self, page: &Arc<Page>, html_page: &HtmlPage) -> Option<Arc<Page>> {
        let renderer = self.renderer;
        let inputs = RenderInputs {
            html_page,
            page: Some(page),
            neighbours: [None, None],
            backlinks: Vec::new(),
            translations: Vec::new(),
            forms: &[],
        };
        let key = inputs.fingerprint(&CONTENT_MARK, self.shared);
        let make = |problems: &Problems| {
            let text = self.main_text(page, &inputs).unwrap_or_else(|cause| {
                let message =
                    format!("agents don't get this page's text from its template: {cause}");
                let warning = Diagnostic::warning(Lint::UnreadablePage, message).at(page.span());
                let hint = "for agents it runs without tools, forms, neighbours, backlinks and hidden pages";
                problems.push(warning.hint(hint));
                MainText::default()
            });
            Some(self.with_text(page, &text).map(Arc::new))
        };
        (renderer.problems).remembered(&renderer.memo.texts, key, make)?
    }

    /// With `CONTENT_MARK`.
    fn main_text(&self, page: &Page, inputs: &RenderInputs) -> Result<MainText, String> {
        let renderer = self.renderer;
        let has_content = !page.content.html.is_empty();
        let mark = has_content.then(|| Value::safe_string(&format!("<p>{CONTENT_MARK}</p>")));
        let context = inputs.context(renderer.config, self.shared, mark);
        let html = renderer.engine.render(&inputs.html_page.template, &context);
        let html = html.map_err(|error| error.message.clone())?;
        let mut tree = Tree::parse(&String::from_utf8_lossy(&html))?;
        unseen::remove(&mut tree);
        main_text::narrow(&mut tree, None);
        tree.remove_where(|element| self.not_text.matches(&element));
        main_text::remove_noise(&mut tree);
        Ok(MainText::of(&tree))
    }

    fn with_text(&self, page: &Page, written: &MainText) -> Option<Page> {
        let main_text = written.markdown.as_str();
        let config = self.renderer.config;
        let own = &*page.content.text.markdown;
        let is_known = |block: &str| {
            let words = one_line(&markdown::plain(block));
            ["", CONTENT_MARK, &page.title, &page.summary].contains(&words.as_str())
        };
        if main_text.split("\n\n").all(is_known) {
            return None;
        }
        let whole = match main_text.split_once(CONTENT_MARK) {
            Some((before, after)) => [before, own, &after.replace(CONTENT_MARK, "")].concat(),
            None => [main_text, "\n\n", own].concat(),
        };
        let page_url = config.base.absolute(&page.path);
        let rendered = markdown::Converted {
            title: &page.title,
            page_url: &page_url,
            link_base: url::Url::parse(&page_url).ok().as_ref(),
            headings: &[&page.content.toc[..], &written.headings].concat(),
        }
        .render(&whole);
        Some(page.with_text(rendered.text))
    }
}
