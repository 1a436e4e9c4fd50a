//! Tells an author, on a page itself, that it won't be public.

use std::cell::Cell;

use lol_html::{Settings, element};
use memchr::memmem;

use crate::base::exposure::Mark;
use crate::html::{self, attribute, escape};
use crate::site::entry::is_noindex;

/// The page with a line of text at the start of its body. A `mark` stands out in any theme, and
/// needs no style that a policy could block.
pub fn with_notice(page: &[u8], text: &str) -> Vec<u8> {
    let start = Cell::new(None);
    let on_body = element!("body", |body| {
        start.set(start.get().or(Some(body.source_location().bytes().end)));
        Ok(())
    });
    html::scan(
        page,
        Settings::new().append_element_content_handler(on_body),
        || start.get().is_some(),
    );
    let (before, after) = page.split_at(start.get().unwrap_or(page.len()));
    let text = escape(text);
    let notice = format!(
        r#"<aside class="toolpress-notice" aria-label="Not public" lang="en"><mark>{text}</mark></aside>"#
    );
    [before, notice.as_bytes(), after].concat()
}

/// What a mark does to the page of the source `name`.
pub fn text(mark: &Mark, name: &str, is_held_back: bool) -> String {
    let state = if is_held_back {
        "Not published"
    } else {
        "Hidden from agents"
    };
    format!("{state}: {}", mark.explained(name).replace('`', ""))
}

/// Whether a page's HTML asks robots to leave it alone.
pub fn says_noindex(page: &[u8]) -> bool {
    let has = |needle: &str| memmem::find(page, needle.as_bytes()).is_some();
    if !["obots", "OBOTS"].into_iter().any(has) {
        return false;
    }
    let found = Cell::new(false);
    let on_meta = element!("meta[name='robots' i]", |meta| {
        found.set(
            found.get() || attribute(meta, "content").is_some_and(|robots| is_noindex(&robots)),
        );
        Ok(())
    });
    html::scan(
        page,
        Settings::new().append_element_content_handler(on_meta),
        || found.get(),
    );
    found.get()
}
