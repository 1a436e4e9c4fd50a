//! Renders each page's Markdown, and keeps the result for as long as it holds.

use std::sync::Arc;

use super::entry::Entry;
use super::images::Images;
use super::links::Links;
use super::shortcodes::{Components, Expanded, Expander, Missing};
use crate::base::diagnostic::{Problems, Result};
use crate::base::memo::{Fingerprint, Memo, fingerprint};
use crate::base::urls;
use crate::config::Config;
use crate::formats::Node;
use crate::formats::data::Data;
use crate::markdown::{self, CodeMemo, Parsed, Rendered, Syntax, escapes};

#[derive(Default)]
pub struct ContentMemo {
    /// With a fingerprint of its images' sizes.
    pages: Memo<(Arc<Rendered>, Fingerprint)>,
    code: CodeMemo,
}

impl ContentMemo {
    pub fn sweep(&mut self) {
        self.pages.sweep();
        self.code.sweep();
    }
}

pub struct ContentRenderer<'a> {
    pub config: &'a Config,
    pub links: Links<'a>,
    pub data: &'a Data<'a>,
    pub images: Images<'a>,
    pub components: &'a dyn Components,
    pub missing: Missing,
    pub memo: &'a ContentMemo,
    pub problems: &'a Problems,
}

impl ContentRenderer<'_> {
    /// `path` is the page's site path.
    pub fn render(&self, entry: &Entry, path: &str) -> Result<Arc<Rendered>> {
        let config = self.config;
        let expanded = self.expanded(entry, path)?;
        let source = expanded
            .as_ref()
            .map_or(entry.markdown(), |expanded| &expanded.text);
        if urls::is_plain_file(path) {
            return Ok(Arc::new(Rendered::verbatim(source)));
        }
        let resolve = |url: &str| self.links.resolve(url, entry, path);

        let key = fingerprint(&(
            config.fingerprint,
            entry.front.source.fingerprint,
            path,
            &expanded,
        ));
        let still_good = |(page, kept_sizes): &(Arc<Rendered>, Fingerprint)| {
            let mut links = page.links.iter();
            links.all(|link| resolve(&link.written).as_ref() == Some(&link.href))
                && self.images.fingerprint(page) == *kept_sizes
        };
        let make = || -> Result<_> {
            let parsed = Parsed::new(source, Syntax::new(config.markdown));
            let context = markdown::Context {
                title: &entry.title_or(|| parsed.heading(), config),
                file: Some(&entry.front.source),
                page_url: &config.base.absolute(path),
                origin: config.base.origin(),
                resolve: &resolve,
            };
            let code_memo = config.highlight.then_some(&self.memo.code);
            let mut page = parsed.render(&context, code_memo);
            if let Some(expanded) = &expanded {
                let in_links = page.links.iter_mut().map(|link| &mut link.offset);
                for offset in in_links.chain(page.flaws.iter_mut().map(|flaw| &mut flaw.offset)) {
                    *offset = expanded.offset_in_source(*offset);
                }
            }
            self.images.describe(&mut page);
            let sizes = self.images.fingerprint(&page);
            Ok((Arc::new(page), sizes))
        };
        let (page, _) = self.memo.pages.checked(key, still_good, make)?;
        self.report(entry, &page);
        Ok(page)
    }

    /// Its Markdown after Tera or its shortcodes have run, if it has either. A record's text has no
    /// shortcodes.
    fn expanded(&self, entry: &Entry, path: &str) -> Result<Option<Expanded>> {
        if entry.is_templated {
            let mut text = self.components.run_page(entry, path)?;
            if !urls::is_plain_file(path) {
                text = escapes::without_needless_escapes(text);
            }
            return Ok(Some(Expanded::wholly(text)));
        }
        let is_switched_off =
            entry.front.root.get("shortcodes").and_then(Node::truth) == Some(false);
        let has_calls = entry.record.is_none() && !is_switched_off;
        let Some(dialect) = self.config.markdown.shortcodes.filter(|_| has_calls) else {
            return Ok(None);
        };
        let expander = Expander {
            dialect,
            entry,
            path,
            links: &self.links,
            data: self.data,
            components: self.components,
            missing: &self.missing,
            problems: self.problems,
        };
        expander.expand()
    }

    fn report(&self, entry: &Entry, page: &Rendered) {
        for flaw in &page.flaws {
            let span = entry.span_in_markdown(flaw.offset, &flaw.written);
            self.problems.push(flaw.problem.clone().at(span));
        }
        for link in &page.links {
            if let Some(warning) = self.links.ambiguity(&link.written, entry) {
                self.problems
                    .push(warning.at(entry.span_in_markdown(link.offset, &link.target())));
            }
        }
    }
}
