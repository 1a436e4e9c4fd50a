//! Finds what readers can't see in HTML: comments, and elements that are hidden.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use lol_html::html_content::Element;
use lol_html::{Settings, doc_comments, element, end_tag};

use super::open_elements::OpenElements;
use crate::html::{self, attribute};

/// Goes by the element's own markup, since style sheets aren't read.
pub fn is_invisible(element: &Element) -> bool {
    let name = element.tag_name();
    if matches!(name.as_str(), "script" | "style" | "template" | "noscript") {
        // MathJax shows the formula in such a script.
        let kind = element.get_attribute("type").unwrap_or_default();
        return !(name == "script" && kind.starts_with("math/tex"));
    }
    // A reader opens it by its tab.
    if has_role(element, "tabpanel") {
        return false;
    }
    element.attributes().iter().any(|own| {
        let value = || own.value().to_ascii_lowercase();
        match own.name().as_str() {
            // A reader's search reveals it.
            "hidden" => value() != "until-found",
            "type" => name == "input" && value() == "hidden",
            "style" => attribute(element, "style").is_some_and(|style| style_hides(&style)),
            "class" => class_hides(&own.value()),
            _ => false,
        }
    })
}

fn has_role(element: &Element, role: &str) -> bool {
    element.get_attribute("role").is_some_and(|own| own == role)
}

fn style_hides(style: &str) -> bool {
    let mut style = style.to_ascii_lowercase();
    style.retain(|c| !c.is_whitespace());
    style.split(';').any(|declaration| {
        matches!(
            declaration.trim_end_matches("!important"),
            "display:none"
                | "visibility:hidden"
                | "visibility:collapse"
                | "content-visibility:hidden"
        )
    })
}

/// The common frameworks' classes, unless another one like `md:block` shows it on some screens.
fn class_hides(classes: &str) -> bool {
    const HIDING: [&str; 5] = ["hidden", "invisible", "d-none", "is-hidden", "hide"];
    const SHOWING: [&str; 6] = ["block", "inline", "flex", "grid", "table", "visible"];
    let shows = |class: &str| {
        let is_conditional = class.contains(':') || class.starts_with("d-");
        is_conditional && SHOWING.iter().any(|word| class.contains(word))
    };
    let classes = || classes.split_ascii_whitespace();
    classes().any(|class| HIDING.contains(&class)) && !classes().any(shows)
}

/// An invisible element whose end is yet to come.
struct Unended {
    start: usize,
    depth: usize,
    /// Where it ends at the latest, unless it has an end tag.
    limit: usize,
}

#[derive(Default)]
struct UnseenScan {
    open: OpenElements,
    unended: Vec<Unended>,
    found: Vec<Range<usize>>,
}

impl UnseenScan {
    /// Ends all that is open at this depth or deeper. `end_tag` is the end of one for that depth.
    fn end(&mut self, depth: usize, offset: usize, end_tag: Option<usize>) {
        while let Some(element) = self.unended.pop_if(|element| element.depth >= depth) {
            let own_end = end_tag.filter(|_| element.depth == depth);
            self.found
                .push(element.start..own_end.unwrap_or(offset.min(element.limit)));
        }
    }
}

/// An element that has no end tag reaches as far as its parent, but a `p` or a `span` only to the
/// next of the offsets in `breaks`. One range may lie inside another.
pub fn ranges(html: &str, breaks: &[usize]) -> Vec<Range<usize>> {
    let scan = Rc::new(RefCell::new(UnseenScan::default()));
    let on_element = element!("*", |element| {
        let (name, tag) = (element.tag_name(), element.source_location().bytes());
        let mut own = scan.borrow_mut();
        if !element.can_have_content() {
            if is_invisible(element) {
                own.found.push(tag);
            }
            return Ok(());
        }
        let depth = own.open.open(name.clone());
        own.end(depth, tag.start, None);
        // A hidden tab is left for the step that drops its panel with it.
        if is_invisible(element) && !has_role(element, "tab") {
            let next_break = breaks.get(breaks.partition_point(|offset| *offset < tag.end));
            let limit = next_break
                .filter(|_| name == "p" || name == "span")
                .copied();
            own.unended.push(Unended {
                start: tag.start,
                depth,
                limit: limit.unwrap_or(html.len()),
            });
        }
        let scan = scan.clone();
        element.on_end_tag(end_tag!(move |end_tag| {
            // Without an end tag of its own, the element is reported as ending with its parent.
            let tag = end_tag.source_location().bytes();
            let mut scan = scan.borrow_mut();
            scan.open.close(depth);
            scan.end(
                depth,
                tag.start,
                (end_tag.name() == name).then_some(tag.end),
            );
            Ok(())
        }))
    });
    let on_comment = doc_comments!(|comment| {
        scan.borrow_mut()
            .found
            .push(comment.source_location().bytes());
        Ok(())
    });
    let settings = Settings::new()
        .append_element_content_handler(on_element)
        .append_document_content_handler(on_comment);
    html::scan(html.as_bytes(), settings, || false);
    let mut scan = scan.take();
    scan.end(0, html.len(), None);
    scan.found
}
