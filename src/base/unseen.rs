//! Finds what readers can't see in HTML: comments, and elements that are hidden.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use lol_html::html_content::Element;
use lol_html::{Settings, doc_comments, element, end_tag};

use super::html::{self, Edits, attribute};

/// Goes by the element's own markup, since style sheets aren't read.
pub fn is_invisible(element: &Element) -> bool {
    let name = element.tag_name();
    if matches!(name.as_str(), "script" | "style" | "template" | "noscript") {
        return true;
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

/// In order of their starts. One may lie inside another.
pub fn ranges(html: &str) -> Vec<Range<usize>> {
    let found = Rc::new(RefCell::new(Vec::new()));
    let on_element = element!("*", |element| {
        if !is_invisible(element) {
            return Ok(());
        }
        let tag = element.source_location().bytes();
        if !element.can_have_content() {
            found.borrow_mut().push(tag);
            return Ok(());
        }
        let (name, index) = (element.tag_name(), found.borrow().len());
        found.borrow_mut().push(tag.start..html.len());
        let found = found.clone();
        element.on_end_tag(end_tag!(move |end_tag| {
            // Without an end tag of its own, the element is reported as ending with its parent.
            let tag = end_tag.source_location().bytes();
            found.borrow_mut()[index].end = if end_tag.name() == name {
                tag.end
            } else {
                tag.start
            };
            Ok(())
        }))
    });
    let on_comment = doc_comments!(|comment| {
        found.borrow_mut().push(comment.source_location().bytes());
        Ok(())
    });
    let settings = Settings::new()
        .append_element_content_handler(on_element)
        .append_document_content_handler(on_comment);
    html::scan(html.as_bytes(), settings, || false);
    found.take()
}

pub fn removed(html: &str) -> String {
    let mut edits = Edits::default();
    for range in ranges(html) {
        edits.replace(range, "");
    }
    edits.apply(html, &mut [])
}
