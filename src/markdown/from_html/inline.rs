//! Elements within a line, where leaving out their tags would change what the text says.

use htmd::element_handler::{Context, Element, Handlers};
use htmd::node::Node;

use super::blocks::{is_footnote_label, on_one_line};
use super::nodes::{self, attribute, is, only_element};
use super::prose::IN_WORD;
use crate::base::text::one_line;
use crate::html::tree::is_block;
use crate::markdown::escapes::{as_markdown, link_target};

fn content(handlers: &dyn Handlers, element: &Element) -> String {
    handlers.walk_children_content(element.node, Context::INLINE)
}

/// The text between two marks, with its outer spaces outside them.
fn enclosed(text: &str, opening: &str, closing: &str) -> String {
    let words = text.trim();
    if words.is_empty() {
        return text.to_owned();
    }
    let start = text.len() - text.trim_start().len();
    [
        &text[..start],
        opening,
        words,
        closing,
        &text[start + words.len()..],
    ]
    .concat()
}

/// Plain text, as it may stand between a link's brackets.
fn label(text: &str) -> String {
    as_markdown(&one_line(text))
        .replace(']', "\\]")
        .replace("\\|", "|")
}

/// `[^1]` for a raised link to a place in a page, which has no more than a label.
fn footnote_reference(link: &Node) -> Option<String> {
    let href = link.attr("href")?;
    let text = nodes::text(link);
    let label = text.trim().trim_matches(['[', ']']);
    let is_note = link
        .parent()
        .is_some_and(|parent| nodes::has_class(&parent, "footnote-reference"))
        || (href.contains('#') && label.parse::<u32>().is_ok());
    is_note.then(|| format!("[^{label}]"))
}

/// A card, which is a link around several blocks, comes out on one line.
pub fn link(handlers: &dyn Handlers, link: &Element) -> Option<String> {
    let href = link.node.attr("href")?;
    if only_element(&link.node.children()).is_some_and(|only| is(&only, "sup"))
        && let Some(reference) = footnote_reference(link.node)
    {
        return Some(reference);
    }
    if link.context.literal || href.starts_with("data:") || href.starts_with("javascript:") {
        return Some(handlers.walk_children_content(link.node, link.context));
    }
    let is_web_address = href.starts_with("http") && !href.contains([' ', '<', '>']);
    if is_web_address && nodes::text(link.node) == *href {
        return Some(format!("<{}>", &*href));
    }
    let block = link.node.find(|node| {
        node.tag_name()
            .is_some_and(|name| name == "br" || is_block(name))
    })?;
    let card = format!(
        "[{}]({})",
        on_one_line(handlers, link.node),
        link_target(&href, "")
    );
    Some(if is(&block, "br") {
        card
    } else {
        format!("\n\n{card}\n\n")
    })
}

/// A script that loads images lazily keeps the real address in another attribute. An image that
/// has only a `data:` address comes out as its description.
pub fn image(_: &dyn Handlers, image: &Element) -> Option<String> {
    const ADDRESSES: [&str; 6] = [
        "data-src",
        "data-lazy-src",
        "data-original",
        "src",
        "data-srcset",
        "srcset",
    ];
    let address = |name: &str| {
        let value = attribute(image.node, name).filter(|value| !value.starts_with("data:"))?;
        let first = value
            .split([',', ' '])
            .next()
            .filter(|_| name.ends_with("srcset"));
        Some(first.unwrap_or(&value).to_owned())
    };
    let description = label(&attribute(image.node, "alt").unwrap_or_default());
    let title = one_line(&attribute(image.node, "title").unwrap_or_default());
    Some(match ADDRESSES.into_iter().find_map(address) {
        Some(url) => format!("![{description}]({})", link_target(&url, &title)),
        None => description,
    })
}

/// A frame or a recording, as a link to it.
pub fn embedded(_: &dyn Handlers, element: &Element) -> Option<String> {
    let address = |node: &Node| {
        let url = attribute(node, "data-src").or_else(|| attribute(node, "src"))?;
        (!url.starts_with("data:") && !url.starts_with("about:")).then_some(url)
    };
    let Some(url) =
        address(element.node).or_else(|| address(&element.node.find(|inner| is(inner, "source"))?))
    else {
        return Some(String::new());
    };
    let kind = if matches!(element.tag, "video" | "audio") {
        element.tag
    } else {
        "embedded content"
    };
    let title = attribute(element.node, "title").unwrap_or_else(|| kind.to_owned());
    Some(format!(" [{}]({})", label(&title), link_target(&url, "")))
}

/// Raised or lowered text after its sign, in brackets where its end wouldn't be clear. Small print
/// that only borrows the element stays as it is.
fn script(sign: &str, text: &str, node: &Node) -> String {
    const MOST_WORDS: usize = 3;
    let words = text.trim();
    if !words.contains(char::is_alphanumeric) {
        return text.to_owned();
    }
    if words.split_whitespace().count() > MOST_WORDS {
        return [" ", text].concat();
    }
    let words = words.trim_start_matches('\\');
    let is_simple = words
        .trim_start_matches(['-', '−', '+'])
        .chars()
        .all(char::is_alphanumeric);
    if is_simple && node.attr(IN_WORD).is_none() {
        [sign, words].concat()
    } else {
        [sign, "(", text.trim(), ")"].concat()
    }
}

pub fn superscript(handlers: &dyn Handlers, raised: &Element) -> Option<String> {
    const ORDINALS: [&str; 8] = ["st", "nd", "rd", "th", "er", "re", "ère", "ème"];
    if is_footnote_label(raised.node) {
        return Some(String::new());
    }
    if let Some(only) = only_element(&raised.node.children())
        && let Some(reference) = footnote_reference(&only)
    {
        return Some(reference);
    }
    let text = content(handlers, raised);
    Some(if ORDINALS.contains(&text.as_str()) {
        text
    } else {
        script("^", &text, raised.node)
    })
}

/// Lowered digits are characters of their own, which a search takes for digits: H₂O.
pub fn subscript(handlers: &dyn Handlers, lowered: &Element) -> Option<String> {
    let text = content(handlers, lowered);
    let digits = text
        .chars()
        .map(|c| char::from_u32(u32::from('₀') + c.to_digit(10)?));
    Some(
        digits
            .collect::<Option<_>>()
            .unwrap_or_else(|| script("\\_", &text, lowered.node)),
    )
}

pub fn struck(handlers: &dyn Handlers, element: &Element) -> Option<String> {
    let text = handlers.walk_children_content(element.node, element.context);
    let paragraphs: Vec<String> = text
        .split("\n\n")
        .map(|paragraph| enclosed(paragraph, "~~", "~~"))
        .collect();
    Some(paragraphs.join("\n\n"))
}

pub fn quoted(handlers: &dyn Handlers, element: &Element) -> Option<String> {
    Some(enclosed(&content(handlers, element), "“", "”"))
}

/// A key or a program's output, as code.
pub fn typed(_: &dyn Handlers, element: &Element) -> Option<String> {
    let text = nodes::text(element.node);
    let is_plain = !element.context.literal && !text.contains(['`', '\n']);
    is_plain.then(|| enclosed(&text, "`", "`"))
}

/// The box of a task. Themes use other boxes to open menus.
pub fn checkbox(_: &dyn Handlers, input: &Element) -> Option<String> {
    let node = input.node;
    let is_task = attribute(node, "type")? == "checkbox" && node.attr("disabled").is_some();
    is_task.then(|| {
        if node.attr("checked").is_some() {
            "[x] "
        } else {
            "[ ] "
        }
        .to_owned()
    })
}
