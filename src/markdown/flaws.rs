//! What a page's readers would get otherwise than its author meant.

use std::cell::RefCell;
use std::rc::Rc;

use lol_html::{Settings, doc_comments, element, end_tag};

use crate::base::diagnostic::Diagnostic;
use crate::base::lint::Lint;
use crate::html;

/// A diagnostic that lacks its file.
#[derive(Clone)]
pub struct Flaw {
    pub problem: Diagnostic,
    /// In the Markdown.
    pub offset: usize,
    /// What to point at, from there on.
    pub written: String,
}

/// Readers don't see what stands in these as part of the page.
const ENCLOSING: &str = "script, style, textarea, title, iframe, noscript, noembed, noframes, xmp, \
    plaintext, template, select, dialog, details, object, video, audio, canvas, svg";

pub fn formula(cause: &str, offset: usize, written: &str) -> Flaw {
    let message = format!("this formula stays as typed: {cause}");
    let hint = "correct its TeX, or write `\\$` for a dollar sign";
    Flaw {
        problem: Diagnostic::warning(Lint::UnreadableMath, message).hint(hint),
        offset,
        written: written.lines().next().unwrap_or_default().to_owned(),
    }
}

pub fn unreadable_html(cause: &str, offset: usize) -> Flaw {
    let message = format!("agents don't get this page's text from here on: {cause}");
    Flaw {
        problem: Diagnostic::warning(Lint::UnreadablePage, message).hint("close its elements"),
        offset,
        written: String::new(),
    }
}

/// The first element, comment or tag that never ends. `skeleton` is a page's raw HTML.
pub fn unclosed(skeleton: &str) -> Option<Flaw> {
    let offset = unclosed_at(skeleton)?;
    let rest = &skeleton[offset..];
    let length = rest
        .find(|c: char| c == '>' || c.is_whitespace())
        .unwrap_or(rest.len());
    let written = if rest.starts_with("<!--") {
        "<!--"
    } else {
        &rest[..length]
    };
    let message = format!("`{written}` is never closed, so readers don't see the text after it");
    let hint = "close it; or to show it, put it in backticks or write `\\<`";
    Some(Flaw {
        problem: Diagnostic::warning(Lint::UnclosedHtml, message).hint(hint),
        offset,
        written: written.to_owned(),
    })
}

fn unclosed_at(skeleton: &str) -> Option<usize> {
    // The parser reaches this last tag unless something has swallowed it.
    let whole = [skeleton, "<br>"].concat();
    let open = Rc::new(RefCell::new(std::collections::BTreeSet::new()));
    let read_to = std::cell::Cell::new(0);
    let on_enclosing = element!(ENCLOSING, |element| {
        if !element.can_have_content() {
            return Ok(());
        }
        let (name, start) = (element.tag_name(), element.source_location().bytes().start);
        open.borrow_mut().insert(start);
        let open = open.clone();
        element.on_end_tag(end_tag!(move |end_tag| {
            if end_tag.name() == name {
                open.borrow_mut().remove(&start);
            }
            Ok(())
        }))
    });
    let on_any = element!("*", |element| {
        read_to.set(element.source_location().bytes().end);
        Ok(())
    });
    let on_comment = doc_comments!(|comment| {
        let end = comment.source_location().bytes().end;
        if end <= skeleton.len() {
            read_to.set(end);
        }
        Ok(())
    });
    let settings = Settings::new()
        .append_element_content_handler(on_enclosing)
        .append_element_content_handler(on_any)
        .append_document_content_handler(on_comment);
    html::scan(whole.as_bytes(), settings, || false);

    let unread = skeleton.get(read_to.get()..).unwrap_or_default();
    let mut starts = unread
        .match_indices('<')
        .map(|(offset, _)| read_to.get() + offset);
    let cut_short = starts.find(|start| !skeleton[*start..].starts_with("</"));
    let first_open = open.borrow().first().copied();
    first_open.or(cut_short)
}
