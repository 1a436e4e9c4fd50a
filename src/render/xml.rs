//! Writes XML documents, with any text in them.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

pub type Xml = Writer<Vec<u8>>;

pub fn document(
    root: &str,
    attributes: &[(&str, &str)],
    content: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> Vec<u8> {
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 1);
    // Writing to memory can't fail.
    let _ = xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("utf-8"), None)));
    let _ = xml
        .create_element(root)
        .with_attributes(attributes.iter().copied())
        .write_inner_content(content);
    xml.into_inner()
}

/// XML has no way to write these, not even as references.
fn is_forbidden(c: char) -> bool {
    matches!(
        c,
        '\0'..='\u{8}' | '\u{b}' | '\u{c}' | '\u{e}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}'
    )
}

pub fn xml_safe(text: &str) -> String {
    text.replace(is_forbidden, " ")
}

pub fn element(
    xml: &mut Xml,
    name: &str,
    attributes: &[(&str, &str)],
    text: &str,
) -> io::Result<()> {
    let mut element = xml.create_element(name);
    for &(name, value) in attributes {
        element = element.with_attribute((name, xml_safe(value).as_str()));
    }
    if text.is_empty() {
        element.write_empty()?;
    } else {
        element.write_text_content(BytesText::new(&xml_safe(text)))?;
    }
    Ok(())
}
