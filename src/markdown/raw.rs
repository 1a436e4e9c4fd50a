//! Changes the links in a stretch of HTML.

use lol_html::html_content::Attribute;
use lol_html::{Settings, element};

use crate::base::edits::Edits;
use crate::html;

/// The HTML with another URL wherever `change` has one.
pub fn readdressed(source: &str, mut change: impl FnMut(&str) -> Option<String>) -> String {
    let mut edits = Edits::default();
    let on_element = element!("*", |element| {
        for written in element
            .attributes()
            .iter()
            .flat_map(|attribute| urls(attribute, source))
        {
            let url = html::unescape(written);
            if let Some(changed) = change(&url).filter(|changed| *changed != url) {
                // Each URL is a slice of `source`.
                let start = written.as_ptr() as usize - source.as_ptr() as usize;
                edits.replace(start..start + written.len(), html::escape(&changed));
            }
        }
        Ok(())
    });
    let settings = Settings::new().append_element_content_handler(on_element);
    html::scan(source.as_bytes(), settings, || false);
    edits.apply(source, &mut [])
}

fn urls<'s>(attribute: &Attribute, source: &'s str) -> Vec<&'s str> {
    let location = attribute.value_source_location();
    let Some(value) = location.and_then(|location| source.get(location.bytes())) else {
        return Vec::new();
    };
    match attribute.name().as_str() {
        "href" | "src" | "poster" => vec![value.trim()],
        "srcset" if !value.contains("data:") => value
            .split(',')
            .filter_map(|candidate| candidate.split_whitespace().next())
            .collect(),
        _ => Vec::new(),
    }
}

/// Spares the parser the many tags like `<b>` that have nothing to find.
pub fn may_have_address(source: &str) -> bool {
    source.contains('=')
}
