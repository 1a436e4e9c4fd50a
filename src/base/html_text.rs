//! The text that readers see of some HTML, without its tags.

use std::cell::RefCell;
use std::rc::Rc;

use lol_html::{Settings, doc_text, element, end_tag};

use super::text::one_line;
use super::{html, unseen};

/// These stand for breaks until white space has been collapsed.
const PARAGRAPH_BREAK: char = '\u{1}';
const LINE_BREAK: char = '\u{2}';

/// With a blank line between paragraphs, and a line for each item of a list.
pub fn text_of(source: &str) -> String {
    // Without tags, its own line breaks are all the structure that it has.
    if !source.contains('<') {
        return html::unescape(source.trim()).into_owned();
    }
    let text = Rc::new(RefCell::new(String::new()));
    let on_element = element!("*", |element| {
        let mark = match element.tag_name().as_str() {
            "p" | "div" | "ul" | "ol" | "dl" | "table" | "blockquote" | "pre" | "hr" | "h1"
            | "h2" | "h3" | "h4" | "h5" | "h6" | "section" | "article" | "figure" => {
                PARAGRAPH_BREAK
            }
            "br" | "li" | "tr" | "dt" | "dd" => LINE_BREAK,
            "td" | "th" => ' ',
            _ => return Ok(()),
        };
        text.borrow_mut().push(mark);
        if !element.can_have_content() {
            return Ok(());
        }
        let text = text.clone();
        element.on_end_tag(end_tag!(move |_| {
            text.borrow_mut().push(mark);
            Ok(())
        }))
    });
    let on_text = doc_text!(|chunk| {
        text.borrow_mut().push_str(chunk.as_str());
        Ok(())
    });
    let settings = Settings::new()
        .append_element_content_handler(on_element)
        .append_document_content_handler(on_text);
    html::scan(unseen::removed(source).as_bytes(), settings, || false);

    let text = text.take();
    let paragraph = |paragraph: &str| {
        let lines = paragraph.split(LINE_BREAK);
        joined(lines.map(|line| one_line(&html::unescape(line))), "\n")
    };
    joined(text.split(PARAGRAPH_BREAK).map(paragraph), "\n\n")
}

fn joined(parts: impl Iterator<Item = String>, separator: &str) -> String {
    let parts: Vec<String> = parts.filter(|part| !part.is_empty()).collect();
    parts.join(separator)
}
