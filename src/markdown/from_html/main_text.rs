//! Reads one built page in a single streaming pass: its metadata, and where its main text lies.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::LazyLock;

use lol_html::html_content::Element;
use lol_html::{ElementContentHandlers, Selector, Settings, doctype, end_tag};
use rustc_hash::{FxHashMap, FxHashSet};

use super::tabs::Tabs;
use super::{MainText, tidy};
use crate::base::edits::{Edits, is_in_ranges};
use crate::base::limits;
use crate::html::open_elements::OpenElements;
use crate::html::unseen;
use crate::html::{self, attribute};

/// What is never a page's own text: navigation, the readings of ruby, and the lists of contents,
/// gutters, anchors and links back from footnotes that generators add.
const NOISE: &str = "nav, svg, button:not([role=tab]), select, dialog, rt, rp, title, \
    [aria-hidden=true]:not([role=tabpanel]), [role=navigation], [role=contentinfo], [role=banner], \
    [role=search], .lnt, .ln, .lineno, .linenos, .giallo-ln, pre [style*='user-select:none'], \
    .headerlink, .header-anchor, .zola-anchor, .MathJax_Preview, [role=doc-backlink], \
    .footnote-backref, .reversefootnote, [data-footnote-backref], .footnotes > hr, .footnotes-sep, \
    [role=doc-toc], div.toc, details.toc, .article-toc";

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
    /// Noise, but for the source of a quotation and the foot of a card.
    Footer,
    Attribution,
    Tab,
    Panel,
    Invisible,
    /// What the entry of `inject.exclude` at this index matches.
    Excluded(usize),
    Title,
    Heading,
    Tag,
    LinkedData,
}

pub struct Selectors {
    regions: Vec<(Region, Selector)>,
    any_element: Selector,
}

impl Selectors {
    pub fn new(chosen: Option<Selector>, excluded: Vec<(usize, Selector)>) -> Self {
        let own = [
            (Region::Main, "main, [role=main]"),
            (Region::Article, "article"),
            (Region::Body, "body"),
            (Region::Frame, "header, aside"),
            (Region::Noise, NOISE),
            (Region::Footer, "footer"),
            (
                Region::Attribution,
                "blockquote footer, figure footer, a footer",
            ),
            (Region::Tab, "[role=tab]"),
            (Region::Panel, "[role=tabpanel]"),
            (Region::Title, "title"),
            (Region::Heading, "h1"),
            (Region::Tag, "a[rel~=tag]"),
            (Region::LinkedData, "script[type='application/ld+json']"),
        ];
        let mut regions = Vec::new();
        for (region, text) in own {
            regions.push((region, own_selector(text)));
        }
        if let Some(selector) = chosen {
            regions.push((Region::Chosen, selector));
        }
        for (index, selector) in excluded {
            regions.push((Region::Excluded(index), selector));
        }
        Self {
            regions,
            any_element: own_selector("*"),
        }
    }
}

/// For one that is written in this program.
pub fn own_selector(text: &str) -> Selector {
    text.parse().expect("the selector is valid")
}

/// An element's extent.
struct Extent {
    region: Region,
    name: String,
    start: usize,
    content_start: usize,
    /// Before and after its end tag.
    end: Option<Range<usize>>,
    /// Where it ends if it has no end tag of its own.
    implied_end: Option<usize>,
}

struct MetaValue {
    /// Where its element starts.
    offset: usize,
    text: String,
}

#[derive(Default)]
pub struct Extracted {
    /// The values of `<meta>` by name, and of `lang`, `canonical`, `base` and each `time`.
    values: FxHashMap<String, Vec<MetaValue>>,
    extents: Vec<Extent>,
    /// Of the latest element that can have content.
    depth: usize,
    /// The depth and the index of each extent that a start tag may yet end, outermost first.
    unended: Vec<(usize, usize)>,
    tabs: Tabs,
    length: usize,
    /// Otherwise it is a fragment, or a file that a service asked for.
    pub is_document: bool,
    is_too_deep: bool,
}

impl Extracted {
    pub fn read(page: &str, selectors: &Selectors) -> Self {
        let found = Rc::new(RefCell::new(Self {
            length: page.len(),
            ..Self::default()
        }));
        let open = Rc::new(RefCell::new(OpenElements::default()));
        let on_any = |element: &mut Element| {
            let name = element.tag_name();
            found.borrow_mut().note(&name, element);
            // Some pages hide themselves whole until a script has run.
            let is_invisible =
                unseen::is_invisible(element) && !matches!(name.as_str(), "html" | "body");
            if element.can_have_content() {
                let depth = open.borrow_mut().open(name);
                let offset = element.source_location().bytes().start;
                found.borrow_mut().start_at(depth, offset);
                let open = open.clone();
                element.on_end_tag(end_tag!(move |_| {
                    open.borrow_mut().close(depth);
                    Ok(())
                }))?;
            }
            if is_invisible {
                track(&found, Region::Invisible, element)?;
            }
            Ok(())
        };
        let mut settings = Settings::new().append_element_content_handler((
            Cow::Borrowed(&selectors.any_element),
            ElementContentHandlers::default().element(on_any),
        ));
        for (region, selector) in &selectors.regions {
            let found = found.clone();
            let handlers = ElementContentHandlers::default()
                .element(move |element: &mut Element| track(&found, *region, element));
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
        let mut found = found.take();
        found.drop_invisible();
        found
    }

    /// An article, a heading or a tag that readers can't see is none of the page's.
    fn drop_invisible(&mut self) {
        let invisible = self.outermost(Region::Invisible);
        self.extents.retain(|extent| {
            let is_said = matches!(
                extent.region,
                Region::Article | Region::Heading | Region::Tag
            );
            !(is_said && is_in_ranges(&invisible, extent.start))
        });
    }

    /// The indexes of the entries of `inject.exclude` that match an element.
    pub fn matched_excludes(&self) -> FxHashSet<usize> {
        let index = |extent: &Extent| match extent.region {
            Region::Excluded(index) => Some(index),
            _ => None,
        };
        self.extents.iter().filter_map(index).collect()
    }

    fn note(&mut self, name: &str, element: &Element) {
        let offset = element.source_location().bytes().start;
        self.is_document |= matches!(name, "html" | "head" | "body" | "title" | "meta");
        let (key, value_attribute) = match name {
            "meta" => {
                let key = ["name", "property", "itemprop", "http-equiv"]
                    .into_iter()
                    .find_map(|key| element.get_attribute(key));
                (key, "content")
            }
            "link" => (element.get_attribute("rel"), "href"),
            "html" => (Some("lang".into()), "lang"),
            "base" => (Some("base".into()), "href"),
            "time" => (Some("time".into()), "datetime"),
            _ => return,
        };
        if let Some(key) = key
            && let Some(value) = attribute(element, value_attribute)
            && !value.trim().is_empty()
        {
            let text = value.trim().to_owned();
            let values = self.values.entry(key.to_ascii_lowercase()).or_default();
            values.push(MetaValue { offset, text });
        }
    }

    /// An element starts, which ends all that stood at its depth or deeper, in case those have no
    /// end tag.
    fn start_at(&mut self, depth: usize, offset: usize) {
        while let Some((_, index)) = self.unended.pop_if(|(own, _)| *own >= depth) {
            self.extents[index].implied_end = Some(offset);
        }
        self.depth = depth;
        // This estimate spares the converter's parser a page that would take it minutes. `html`
        // doesn't count.
        self.is_too_deep |= depth > limits::HTML_NESTING + 1;
    }

    pub fn values(&self, key: &str) -> impl Iterator<Item = &str> {
        self.values
            .get(key)
            .into_iter()
            .flatten()
            .map(|value| value.text.as_str())
    }

    /// The first value of the first of these keys that has one.
    pub fn value(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().find_map(|key| self.values(key).next())
    }

    fn outer(&self, extent: &Extent) -> Range<usize> {
        let end = match &extent.end {
            Some(end_tag) => end_tag.end,
            None => extent.implied_end.unwrap_or(self.length),
        };
        extent.start..end
    }

    fn ranges(&self, region: Region) -> impl Iterator<Item = Range<usize>> {
        self.extents
            .iter()
            .filter(move |extent| extent.region == region)
            .map(|extent| self.outer(extent))
    }

    pub fn count(&self, region: Region) -> usize {
        self.ranges(region).count()
    }

    /// What stands between the tags of each element of a region.
    pub fn contents<'p>(&self, region: Region, page: &'p str) -> impl Iterator<Item = &'p str> {
        self.extents
            .iter()
            .filter(move |extent| extent.region == region)
            .filter_map(|extent| page.get(extent.content_start..extent.end.as_ref()?.start))
    }

    /// The region with the main text. It is the whole body for want of anything better.
    fn main_region(&self) -> Region {
        if self.count(Region::Chosen) > 0 {
            Region::Chosen
        } else if self.count(Region::Main) > 0 {
            Region::Main
        } else if self.count(Region::Article) == 1 {
            Region::Article
        } else {
            Region::Body
        }
    }

    /// A region's elements but for those inside another, in order.
    fn outermost(&self, region: Region) -> Vec<Range<usize>> {
        let mut ranges: Vec<_> = self.ranges(region).collect();
        ranges.dedup_by(|inner, outer| inner.start < outer.end);
        ranges
    }

    /// Where the main text lies, which is the whole page if it has no such element.
    fn main_ranges(&self, region: Region) -> Vec<Range<usize>> {
        let mut ranges = self.outermost(region);
        if ranges.is_empty() {
            ranges.push(0..self.length);
        }
        ranges
    }

    /// The first `<time>` of the main text. A listing has several articles, whose dates aren't its
    /// own.
    pub fn own_time(&self) -> Option<&str> {
        let times = self.values.get("time")?;
        if self.count(Region::Article) > 1 {
            return None;
        }
        let main = self.main_ranges(self.main_region());
        let own = times.iter().find(|time| is_in_ranges(&main, time.offset))?;
        Some(&own.text)
    }

    /// The main text, or why it can't be read.
    pub fn main_text(&self, page: &str) -> Result<MainText, String> {
        let region = self.main_region();
        self.text_in(page, &self.main_ranges(region), region == Region::Body)
    }

    /// `ranges` are in order, and don't overlap.
    fn text_in(
        &self,
        page: &str,
        ranges: &[Range<usize>],
        has_frame: bool,
    ) -> Result<MainText, String> {
        if self.is_too_deep {
            return Err(super::too_deep());
        }
        let articles = self.outermost(Region::Article);
        let attributions = self.outermost(Region::Attribution);
        // A sidebar with articles, after the page's own.
        let has_teasers = |extent: &Extent| {
            let next = articles.partition_point(|article| article.start < extent.start);
            let is_inside = |article: &Range<usize>| article.start < self.outer(extent).end;
            extent.name == "aside" && next > 0 && articles.get(next).is_some_and(is_inside)
        };
        let is_noise = |extent: &&Extent| match extent.region {
            Region::Noise | Region::Invisible | Region::Excluded(_) => true,
            Region::Footer => !is_in_ranges(&attributions, extent.start),
            Region::Frame => {
                (has_frame || has_teasers(extent)) && !is_in_ranges(&articles, extent.start)
            }
            _ => false,
        };
        let noise = self.extents.iter().filter(is_noise);
        let mut changes: Vec<Change> = noise
            .map(|extent| (self.outer(extent), String::new()))
            .collect();
        let labels = self.tab_labels(page, &changes);
        changes.extend(labels);
        changes.sort_by_key(|(range, _)| range.start);
        let html: String = ranges
            .iter()
            .map(|range| changed(page, range, &changes))
            .collect();
        super::convert(&html)
    }

    /// Moves each tab's text to the top of its panel, without the `noise` in it.
    fn tab_labels(&self, page: &str, noise: &[Change]) -> Vec<Change> {
        let parts = self
            .extents
            .iter()
            .filter(|own| matches!(own.region, Region::Tab | Region::Panel));
        let by_start: FxHashMap<usize, &Extent> = parts.map(|own| (own.start, own)).collect();
        let mut changes = Vec::new();
        let mut moved = FxHashSet::default();
        for (panel, tab) in self
            .tabs
            .pairs()
            .into_iter()
            .filter(|(_, tab)| moved.insert(*tab))
        {
            let (panel, tab) = (by_start[&panel], by_start[&tab]);
            let Some(end_tag) = &tab.end else {
                continue;
            };
            let is_hidden = noise
                .binary_search_by_key(&tab.start, |(range, _)| range.start)
                .is_ok();
            // From the `>` of its start tag, so that noise right after it counts as inside.
            let inner = changed(page, &(tab.content_start - 1..end_tag.start), noise);
            let label = inner.strip_prefix('>').unwrap_or_default();
            let start_tag = panel.content_start - 1..panel.content_start;
            changes.push((self.outer(tab), String::new()));
            if is_hidden {
                changes.push((self.outer(panel), String::new()));
            } else {
                changes.push((start_tag, format!("><dt>{label}</dt>")));
            }
        }
        changes
    }
}

/// A range of a page, and what is to stand there.
type Change = (Range<usize>, String);

/// A range of the page with the changes that start inside it. They are in order of their starts.
fn changed(page: &str, range: &Range<usize>, changes: &[Change]) -> String {
    let first = changes.partition_point(|(own, _)| own.start <= range.start);
    let mut edits = Edits::default();
    for (own, with) in changes[first..]
        .iter()
        .take_while(|(own, _)| own.start < range.end)
    {
        edits.replace(
            own.start - range.start..own.end.min(range.end) - range.start,
            with,
        );
    }
    edits.apply(page.get(range.clone()).unwrap_or_default(), &mut [])
}

/// The Markdown of HTML that is no whole page, or why it can't be read.
pub fn fragment(html: &str) -> Result<String, String> {
    static SELECTORS: LazyLock<Selectors> = LazyLock::new(|| Selectors::new(None, Vec::new()));
    let page = ["<body>", html].concat();
    let found = Extracted::read(&page, &SELECTORS);
    let text = found.text_in(&page, std::slice::from_ref(&(0..page.len())), false)?;
    Ok(tidy::tidied(&text.markdown, None).trim().to_owned())
}

fn track(
    found: &Rc<RefCell<Extracted>>,
    region: Region,
    element: &mut Element,
) -> lol_html::HandlerResult {
    let tag = element.source_location().bytes();
    let index = found.borrow().extents.len();
    if matches!(region, Region::Tab | Region::Panel) {
        found
            .borrow_mut()
            .tabs
            .note(element, region == Region::Panel);
    }
    let is_void = !element.can_have_content();
    found.borrow_mut().extents.push(Extent {
        region,
        name: element.tag_name(),
        start: tag.start,
        content_start: tag.end,
        end: is_void.then_some(tag.end..tag.end),
        implied_end: None,
    });
    if is_void {
        return Ok(());
    }
    let depth = found.borrow().depth;
    found.borrow_mut().unended.push((depth, index));
    let found = found.clone();
    element.on_end_tag(end_tag!(move |end_tag| {
        let tag = end_tag.source_location().bytes();
        let mut found = found.borrow_mut();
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
