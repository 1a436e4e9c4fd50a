//! Runs the calls that a page makes in the syntax of Hugo, Zola or Jekyll, before its Markdown is
//! read.

mod built_in;
mod call;
mod missing;
mod scan;
mod stand_in;
mod values;

use std::ops::Range;

pub use self::call::ShortcodeCall;
use self::missing::Lack;
pub use self::missing::Missing;
use self::scan::{FoundTag, TagKind};
use self::values::KnownValues;
use super::entry::Entry;
use super::links::Links;
use crate::base::diagnostic::{Diagnostic, Problems, Result};
use crate::base::lint::Lint;
use crate::base::source::Span;
use crate::base::{limits, urls};
use crate::config::Dialect;
use crate::formats::data::Data;

/// The tags of Liquid and Tera themselves. What a condition or a loop holds may be meant for no reader.
const LIQUID_LOGIC: [&str; 15] = [
    "if",
    "unless",
    "case",
    "for",
    "tablerow",
    "capture",
    "assign",
    "set",
    "set_global",
    "increment",
    "decrement",
    "cycle",
    "liquid",
    "echo",
    "else",
];

/// Whether a page's source has a loop of Liquid, Nunjucks or Jinja, outside its code.
pub fn has_loop(source: &str) -> bool {
    let unindented = Vec::from_iter(source.lines().map(str::trim_start)).join("\n");
    let tags = scan::scan(&unindented, Dialect::Jekyll);
    tags.iter()
        .any(|tag| matches!(tag.kind, TagKind::Call { name: "for", .. }) && tag.end.is_some())
}

/// The theme's templates, as pages use them. Each method takes the page and its site path.
pub trait Components: Sync {
    /// Runs a templated page's Markdown through Tera.
    fn run_page(&self, entry: &Entry, path: &str) -> Result<String>;

    /// Whether the site or a theme of its own defines this component.
    fn is_own(&self, name: &str) -> bool;

    /// `None` if there is no such component.
    fn call(&self, call: &ShortcodeCall, entry: &Entry, path: &str) -> Option<Result<String>>;
}

/// A page's Markdown, with each call replaced by what it gave.
#[derive(Default, Hash)]
pub struct Expanded {
    pub text: String,
    /// For each call, where its result stands in `text` and where it stood in the source.
    calls: Vec<(Range<usize>, Range<usize>)>,
}

impl Expanded {
    pub fn wholly(text: String) -> Self {
        Self {
            calls: vec![(0..text.len(), 0..0)],
            text,
        }
    }

    /// What a call wrote is found from the start of that call.
    pub fn offset_in_source(&self, offset: usize) -> usize {
        let earlier = self
            .calls
            .partition_point(|(result, _)| result.start <= offset);
        match self.calls[..earlier].last() {
            None => offset,
            Some((result, call)) if offset < result.end => call.start,
            Some((result, call)) => call.end + offset - result.end,
        }
    }
}

pub struct Expander<'a> {
    pub dialect: Dialect,
    pub entry: &'a Entry,
    /// The page's site path.
    pub path: &'a str,
    pub links: &'a Links<'a>,
    pub data: &'a Data<'a>,
    pub components: &'a dyn Components,
    pub missing: &'a Missing,
    pub problems: &'a Problems,
}

impl Expander<'_> {
    /// `None` for a page without calls.
    pub fn expand(&self) -> Result<Option<Expanded>> {
        let source = self.entry.markdown();
        let tags = scan::scan(source, self.dialect);
        if tags.is_empty() {
            return Ok(None);
        }
        self.stretch(&tags, 0..tags.len(), 0..source.len(), 0)
            .map(Some)
    }

    /// Expands a range of the source, which has the tags with these indexes.
    fn stretch(
        &self,
        tags: &[FoundTag],
        mut indexes: Range<usize>,
        range: Range<usize>,
        depth: usize,
    ) -> Result<Expanded> {
        let source = self.entry.markdown();
        let mut expanded = Expanded::default();
        let mut done = range.start;
        while let Some(index) = indexes.next() {
            let tag = &tags[index];
            let last = tag.end.unwrap_or(index);
            indexes.start = last + 1;
            let body = |end: usize| {
                if depth >= limits::SHORTCODE_NESTING {
                    return Err(
                        self.too_much(tag, format!("are nested deeper than the limit of {depth}"))
                    );
                }
                let between = tag.range.end..tags[end].range.start;
                Ok(self.stretch(tags, index + 1..end, between, depth + 1)?.text)
            };
            let result = self.run(tag, &|| tag.end.map(body).transpose())?;
            expanded.text.push_str(&source[done..tag.range.start]);
            done = tags[last].range.end;
            let start = expanded.text.len();
            expanded.text.push_str(&result);
            expanded
                .calls
                .push((start..expanded.text.len(), tag.range.start..done));
            if expanded.text.len() > limits::RENDERED_BYTES {
                return Err(self.too_much(
                    tag,
                    format!(
                        "write more than the limit of {} MiB",
                        limits::RENDERED_BYTES >> 20
                    ),
                ));
            }
        }
        expanded.text.push_str(&source[done..range.end]);
        Ok(expanded)
    }

    fn span(&self, tag: &FoundTag) -> Span {
        let start = self.entry.body;
        Span::new(
            &self.entry.front.source,
            start + tag.range.start..start + tag.range.end,
        )
    }

    fn too_much(&self, tag: &FoundTag, how: String) -> Diagnostic {
        let error = Diagnostic::error(format!("this page's shortcodes {how}"));
        error
            .at(self.span(tag))
            .hint("look for a call that lacks its end")
    }

    fn values(&self) -> KnownValues<'_> {
        KnownValues {
            config: self.links.config,
            data: self.data,
            entry: self.entry,
            path: self.path,
        }
    }

    fn left_out(&self, lack: Lack, name: &str, tag: &FoundTag) -> String {
        self.missing.note(lack, name, self.span(tag));
        String::new()
    }

    fn run(&self, tag: &FoundTag, body: &dyn Fn() -> Result<Option<String>>) -> Result<String> {
        let source = self.entry.markdown();
        Ok(match tag.kind {
            TagKind::Escape(ref text) => text.clone(),
            TagKind::Attributes => String::new(),
            TagKind::End(_) if source[tag.range.start..].starts_with("{:") => String::new(),
            // It has no start.
            TagKind::End(_) => source[tag.range.clone()].to_owned(),
            TagKind::Value(expression) => {
                let skipped =
                    |filter: &str| self.missing.note(Lack::Filter, filter, self.span(tag));
                let known = self
                    .values()
                    .liquid(expression, &source[tag.range.end..], &skipped);
                let name = expression.split('|').next().unwrap_or_default().trim();
                known.unwrap_or_else(|| {
                    self.left_out(Lack::Liquid, &format!("{{{{ {name} }}}}"), tag)
                })
            }
            TagKind::Call { name, .. }
                if self.dialect != Dialect::Hugo && LIQUID_LOGIC.contains(&name) =>
            {
                self.left_out(Lack::Liquid, &format!("{{% {name} %}}"), tag)
            }
            TagKind::Call { name, written, .. } => {
                let mut call = ShortcodeCall::new(name, written, self.span(tag));
                call.body = body()?;
                self.call(call, tag)?
            }
        })
    }

    fn call(&self, mut call: ShortcodeCall, tag: &FoundTag) -> Result<String> {
        let is_own = self.components.is_own(&call.name);
        for value in call.named.values_mut().chain(&mut call.positional) {
            if let Some(path) = value
                .as_str()
                .filter(|text| !is_own && stand_in::is_image(text))
            {
                *value = self.image_url(path).into();
            }
        }
        let call = &call;
        if !is_own {
            let built_in = match call.name.as_str() {
                "ref" | "relref" | "link" | "post_url" if call.body.is_none() => {
                    self.reference(call)
                }
                "param" => call
                    .text_at("name", 0)
                    .and_then(|name| self.values().param(&name)),
                _ => built_in::run(call),
            };
            if let Some(markdown) = built_in {
                return Ok(markdown);
            }
        }
        // An include names a file of the old site, which a built-in component is none of.
        if (is_own || !call.is_include)
            && let Some(result) = self.components.call(call, self.entry, self.path)
        {
            return result;
        }
        if stand_in::may_hide(&call.name) {
            return Ok(self.left_out(Lack::HidingComponent, &call.name, tag));
        }
        self.missing
            .note(Lack::Component, &call.name, call.span.clone());
        Ok(stand_in::markdown(call))
    }

    /// A theme may take the path of an image from the site's root, where it isn't beside the page.
    fn image_url(&self, path: &str) -> String {
        let from_root = format!("/{path}");
        let is_source = |path: &str| self.links.source(path, self.entry).is_some();
        if !is_source(path) && (is_source(&from_root) || self.is_static(path)) {
            from_root.replace("//", "/")
        } else {
            path.to_owned()
        }
    }

    fn is_static(&self, path: &str) -> bool {
        let folder = self.links.config.root().path.join("static");
        urls::clean(path).is_some_and(|path| folder.join(path).is_file())
    }

    /// The URL of the source that a call names, from the site's root.
    fn reference(&self, call: &ShortcodeCall) -> Option<String> {
        let written = call
            .text_at("path", 0)
            .filter(|path| !path.contains("://"))?;
        let (name, fragment) = written.split_at(written.find('#').unwrap_or(written.len()));
        if name.is_empty() {
            return Some(fragment.to_owned());
        }
        let config = self.links.config;
        let in_language = call
            .text(&["lang"])
            .and_then(|code| super::translations::index_of(&code, config));
        let find = |name: &str| {
            self.links
                .names
                .find(name, self.entry, in_language)
                .first()
                .copied()
        };
        // An import may have given the file another extension.
        let found = find(name).or_else(|| find(urls::split_extension(name).0));
        if found.is_none() && !self.is_static(name) {
            let warning = Diagnostic::warning(
                Lint::BrokenLink,
                format!("no published page or file is `{name}`"),
            );
            self.problems.push(
                warning
                    .at(call.span.clone())
                    .hint("name its file, as it is below content/"),
            );
            return Some("#".into());
        }
        let path = found.map_or(name.trim_start_matches('/'), |source| &source.site_path);
        Some(["/", &urls::encode(path), fragment].concat())
    }
}
