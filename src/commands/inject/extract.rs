//! Reads one built page in a single streaming pass: its metadata, and where its main text lies.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use lol_html::html_content::Element;
use lol_html::{ElementContentHandlers, Selector, Settings, doctype, end_tag};
use rustc_hash::FxHashMap;

use crate::base::html::{self, Edits, attribute};
use crate::base::limits;

/// What is never a page's own text: navigation, scripts, footers, and the gutters and anchors that generators add.
const NOISE: &str = "nav, footer, script, style, noscript, template, svg, button, select, dialog, title, [hidden], [aria-hidden=true], \
    [role=navigation], [role=contentinfo], [role=banner], [role=search], .lnt, .ln, .lineno, .linenos, .giallo-ln, \
    pre [style*='user-select:none'], .headerlink, .header-anchor, .zola-anchor";
/// Elements whose end tag minifiers leave out.
const OPEN_ENDED: [&str; 12] = [
    "p", "li", "dt", "dd", "tr", "td", "th", "option", "thead", "tbody", "html", "head",
];
const ENDS_A_PARAGRAPH: [&str; 22] = [
    "p",
    "div",
    "ul",
    "ol",
    "dl",
    "pre",
    "table",
    "blockquote",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "hr",
    "section",
    "article",
    "nav",
    "footer",
    "figure",
    "aside",
    "details",
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Region {
    /// What `inject.selector` matches.
    Chosen,
    Main,
    Article,
    Body,
    /// A header or sidebar, which is noise where the whole body has to serve.
    Frame,
    Noise,
    Title,
    Heading,
    Tag,
    LinkedData,
}

pub struct Selectors(Vec<(Region, Selector)>, Selector);

impl Selectors {
    /// `None` only if a selector of our own doesn't parse.
    pub fn new(chosen: Option<Selector>, excluded: Vec<Selector>) -> Option<Self> {
        let own = [
            (Region::Main, "main, [role=main]"),
            (Region::Article, "article"),
            (Region::Body, "body"),
            (Region::Frame, "header, aside"),
            (Region::Noise, NOISE),
            (Region::Title, "title"),
            (Region::Heading, "h1"),
            (Region::Tag, "a[rel~=tag]"),
            (Region::LinkedData, "script[type='application/ld+json']"),
        ];
        let mut all: Vec<_> = own
            .into_iter()
            .map(|(part, text)| Some((part, text.parse().ok()?)))
            .collect::<Option<_>>()?;
        all.extend(
            chosen
                .map(|selector| (Region::Chosen, selector))
                .into_iter()
                .chain(
                    excluded
                        .into_iter()
                        .map(|selector| (Region::Noise, selector)),
                ),
        );
        Some(Self(all, "*".parse().ok()?))
    }
}

/// An element's extent.
struct Extent {
    part: Region,
    name: String,
    start: usize,
    content: usize,
    /// Before and after its end tag.
    end: Option<Range<usize>>,
    /// Where it ends if it has no end tag of its own.
    implied_end: Option<usize>,
}

#[derive(Default)]
pub struct Extracted {
    /// The values of `<meta>` by name, and of `lang`, `canonical`, `base` and each `time`.
    values: FxHashMap<String, Vec<(usize, String)>>,
    extents: Vec<Extent>,
    length: usize,
    /// Otherwise it is a fragment, or a file that a service asked for.
    pub is_document: bool,
    pub is_too_deep: bool,
}

impl Extracted {
    pub fn read(page: &str, selectors: &Selectors) -> Self {
        let found = Rc::new(RefCell::new(Self {
            length: page.len(),
            ..Self::default()
        }));
        let depth = Rc::new(Cell::new(0));
        let on_any = |element: &mut Element| {
            let name = element.tag_name();
            found.borrow_mut().note(&name, element);
            if element.can_have_content() && !OPEN_ENDED.contains(&name.as_str()) {
                found.borrow_mut().is_too_deep |=
                    depth.replace(depth.get() + 1) > limits::HTML_NESTING;
                let depth = depth.clone();
                element.on_end_tag(end_tag!(move |_| {
                    depth.set(depth.get().saturating_sub(1));
                    Ok(())
                }))?;
            }
            Ok(())
        };
        let mut settings = Settings::new().append_element_content_handler((
            Cow::Borrowed(&selectors.1),
            ElementContentHandlers::default().element(on_any),
        ));
        for (part, selector) in &selectors.0 {
            let found = found.clone();
            let handlers = ElementContentHandlers::default()
                .element(move |element: &mut Element| track(&found, *part, element));
            settings = settings.append_element_content_handler((Cow::Borrowed(selector), handlers));
        }
        let on_doctype = doctype!(|_| {
            found.borrow_mut().is_document = true;
            Ok(())
        });
        html::scan(
            page.as_bytes(),
            settings.append_document_content_handler(on_doctype),
            || found.borrow().is_too_deep,
        );
        found.take()
    }

    fn note(&mut self, name: &str, element: &Element) {
        let at = element.source_location().bytes().start;
        let is_ended_by = |open: &str| {
            if open == "p" {
                ENDS_A_PARAGRAPH.contains(&name)
            } else {
                open == name && OPEN_ENDED.contains(&open)
            }
        };
        for extent in self
            .extents
            .iter_mut()
            .rev()
            .take(8)
            .filter(|extent| extent.end.is_none() && is_ended_by(&extent.name))
        {
            extent.implied_end.get_or_insert(at);
        }
        self.is_document |= matches!(name, "html" | "head" | "body" | "title" | "meta");
        let (key, value) = match name {
            "meta" => (
                ["name", "property", "itemprop", "http-equiv"]
                    .into_iter()
                    .find_map(|key| element.get_attribute(key)),
                "content",
            ),
            "link" => (element.get_attribute("rel"), "href"),
            "html" => (Some("lang".into()), "lang"),
            "base" => (Some("base".into()), "href"),
            "time" => (Some("time".into()), "datetime"),
            _ => return,
        };
        if let Some((key, value)) = key
            .zip(attribute(element, value))
            .filter(|(_, value)| !value.trim().is_empty())
        {
            self.values
                .entry(key.to_ascii_lowercase())
                .or_default()
                .push((at, value.trim().to_owned()));
        }
    }

    pub fn values(&self, key: &str) -> impl Iterator<Item = &str> {
        self.values
            .get(key)
            .into_iter()
            .flatten()
            .map(|(_, value)| value.as_str())
    }

    /// The first value of the first of these keys that has one.
    pub fn value(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().find_map(|key| self.values(key).next())
    }

    fn outer(&self, extent: &Extent) -> Range<usize> {
        extent.start
            ..extent
                .end
                .as_ref()
                .map_or(extent.implied_end.unwrap_or(self.length), |end| end.end)
    }

    fn ranges(&self, part: Region) -> impl Iterator<Item = Range<usize>> {
        self.extents
            .iter()
            .filter(move |extent| extent.part == part)
            .map(|extent| self.outer(extent))
    }

    pub fn count(&self, part: Region) -> usize {
        self.ranges(part).count()
    }

    /// What stands between the tags of each element of a kind.
    pub fn contents<'p>(&self, part: Region, page: &'p str) -> impl Iterator<Item = &'p str> {
        self.extents
            .iter()
            .filter(move |extent| extent.part == part)
            .filter_map(|extent| page.get(extent.content..extent.end.as_ref()?.start))
    }

    /// Where the main text lies, and whether that is the whole body for want of anything better.
    fn main_ranges(&self) -> (Vec<Range<usize>>, bool) {
        let part = [Region::Chosen, Region::Main]
            .into_iter()
            .find(|part| self.count(*part) > 0)
            .or((self.count(Region::Article) == 1).then_some(Region::Article));
        let mut ranges: Vec<_> = self.ranges(part.unwrap_or(Region::Body)).collect();
        ranges.dedup_by(|inner, outer| inner.start < outer.end);
        ranges.extend(ranges.is_empty().then_some(0..self.length));
        (ranges, part.is_none())
    }

    /// The first `<time>` of the main text. A listing has several articles, whose dates aren't its own.
    pub fn own_time(&self) -> Option<&str> {
        let (ranges, _) = self.main_ranges();
        let is_own = |at: &usize| ranges.iter().any(|range| range.contains(at));
        self.values
            .get("time")?
            .iter()
            .find(|(at, _)| is_own(at) && self.count(Region::Article) < 2)
            .map(|(_, time)| time.as_str())
    }

    pub fn main_html(&self, page: &str) -> String {
        let (ranges, is_whole_body) = self.main_ranges();
        let in_article = |frame: &Range<usize>| {
            self.ranges(Region::Article)
                .any(|article| article.contains(&frame.start))
        };
        let frames = self
            .ranges(Region::Frame)
            .filter(|frame| is_whole_body && !in_article(frame));
        let noise: Vec<_> = self.ranges(Region::Noise).chain(frames).collect();
        let cleaned = |range: Range<usize>| {
            let mut edits = Edits::default();
            for cut in noise
                .iter()
                .filter(|cut| range.start < cut.start && cut.start < range.end)
            {
                edits.replace(
                    cut.start - range.start..cut.end.min(range.end) - range.start,
                    "",
                );
            }
            edits.apply(page.get(range).unwrap_or_default(), &mut [])
        };
        ranges.into_iter().map(cleaned).collect()
    }
}

fn track(
    found: &Rc<RefCell<Extracted>>,
    part: Region,
    element: &mut Element,
) -> lol_html::HandlerResult {
    let (tag, name) = (element.source_location().bytes(), element.tag_name());
    let index = found.borrow().extents.len();
    let end = (!element.can_have_content()).then_some(tag.end..tag.end);
    let is_open = end.is_none();
    found.borrow_mut().extents.push(Extent {
        part,
        name,
        start: tag.start,
        content: tag.end,
        end,
        implied_end: None,
    });
    if !is_open {
        return Ok(());
    }
    let found = found.clone();
    element.on_end_tag(end_tag!(move |end_tag| {
        let (mut found, tag) = (found.borrow_mut(), end_tag.source_location().bytes());
        let extent = &mut found.extents[index];
        // Without an end tag of its own, the element is reported as ending with its parent.
        let implied = extent.implied_end.unwrap_or(tag.start);
        extent.end = Some(if end_tag.name() == extent.name {
            tag
        } else {
            implied..implied
        });
        Ok(())
    }))
}
