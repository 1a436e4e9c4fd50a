//! Gives agents the text that a page's template writes, as readers see it.
//!
//! Tools are made from the pages, and the HTML needs the tools. So such a page is first rendered
//! without tools, and as if the pages that agents don't get weren't there.

use std::sync::{Arc, LazyLock};

use rayon::prelude::*;
use scraper::Selector;
use tera::Value;

use super::outline::{AUTHORED_KINDS, HtmlPage, Outline};
use super::{RenderInputs, Renderer, Shared, theme};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::text::one_line;
use crate::config::Config;
use crate::html::tree::{Tree, selector};
use crate::html::{main_text, unseen};
use crate::markdown::from_html::MainText;
use crate::markdown::text::Text;
use crate::markdown::{self, Heading, escapes};
use crate::output::Outputs;
use crate::site::page::{Page, Visibility};

/// Stands for a page's own Markdown, which agents get as it was written.
const CONTENT_MARK: &str = "TOOLPRESSCONTENTMARK";
/// Forms, and the date and tags that a built-in theme shows below the title.
const NOT_TEXT: &str = "form, .title > .meta, .page-meta";

/// The pages, each with the text that its readers see. `renderer` has no tools.
pub fn with_readers_text(renderer: &Renderer) -> Vec<Arc<Page>> {
    let mut pages = with_template_text(renderer);
    for page in &mut pages {
        // A theme shows the description, and that is all there is.
        if page.visibility == Visibility::Listed
            && page.content.text.markdown.is_empty()
            && let Some(description) = page.entry.plain_text(&["description"])
        {
            let text = escapes::as_markdown(&description);
            *page = Arc::new(with_markdown(renderer.config, page, &text, &[]));
        }
    }
    pages
}

/// What readers see of a rendered page, without its frame.
pub fn main_text_of(html: &[u8]) -> Result<MainText, String> {
    static NOT_TEXT_ELEMENTS: LazyLock<Selector> = LazyLock::new(|| selector(NOT_TEXT));
    let mut tree = Tree::parse(&String::from_utf8_lossy(html))?;
    unseen::remove(&mut tree);
    main_text::narrow(&mut tree, None);
    tree.remove_where(|element| NOT_TEXT_ELEMENTS.matches(&element));
    main_text::remove_noise(&mut tree);
    Ok(MainText::of(&tree))
}

pub(super) fn with_markdown(
    config: &Config,
    page: &Page,
    markdown: &str,
    headings: &[Heading],
) -> Page {
    page.with_text(agents_text(
        &page.title,
        &config.base.absolute(&page.path),
        markdown,
        headings,
    ))
}

/// Without its title, and with absolute links.
pub fn agents_text(title: &str, page_url: &str, markdown: &str, headings: &[Heading]) -> Text {
    let converted = markdown::Converted {
        title,
        page_url,
        link_base: url::Url::parse(page_url).ok().as_ref(),
        headings,
    }
    .render(markdown);
    converted.text
}

fn with_template_text(renderer: &Renderer) -> Vec<Arc<Page>> {
    let mut pages = renderer.pages.to_vec();
    let engine = renderer.engine;
    if !renderer.any_may_write_text() {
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
    /// False where no page needs `may_write_text` to be asked, which takes an outline.
    fn any_may_write_text(&self) -> bool {
        let is_own = |name: &str| {
            let template = self.engine.source(&format!("{name}.html"));
            template.is_some_and(|template| !theme::is_built_in(template))
        };
        let is_special = |page: &Arc<Page>| {
            page.entry.record.is_some() || page.entry.text(&["template"]).is_some()
        };
        AUTHORED_KINDS.into_iter().any(is_own) || self.pages.par_iter().any(is_special)
    }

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
            switches: Vec::new(),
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
        main_text_of(&html)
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
        let headings = [&page.content.toc[..], &written.headings].concat();
        Some(with_markdown(config, page, &whole, &headings))
    }
}
