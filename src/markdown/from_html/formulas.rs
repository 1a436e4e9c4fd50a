//! Formulas as TeX between dollar signs, however a page has them typeset.

use std::sync::LazyLock;

use htmd::element_handler::{Element, Handlers};
use htmd::node::Node;
use pulldown_cmark::Event;
use regex::Regex;

use super::nodes::{self, attribute, elements, is};
use crate::base::text::one_line;
use crate::markdown::escapes::as_markdown;
use crate::markdown::parse::Parsed;
use crate::markdown::syntax::Syntax;

/// On one line, so that it can stand in a table or a heading.
fn formula(tex: &str, is_display: bool) -> String {
    static COMMENT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(^|[^\\])%.*\n").expect("the pattern is valid"));
    let tex = one_line(&COMMENT.replace_all(tex, "$1 "));
    if tex.is_empty() {
        return tex;
    }
    let mark = if is_display { "$$" } else { "$" };
    let markdown = [mark, &tex, mark].concat();
    let events = Parsed::new(&markdown, Syntax::default()).events;
    match events[..] {
        [_, (Event::InlineMath(_) | Event::DisplayMath(_), _), _] => markdown.clone(),
        // What Markdown doesn't take for a formula must not become markup.
        _ => as_markdown(&markdown),
    }
}

pub fn mathml(_: &dyn Handlers, math: &Element) -> Option<String> {
    let is_display = attribute(math.node, "display").is_some_and(|display| display == "block");
    Some(formula(&tex(math.node), is_display))
}

/// Of a `math` element.
pub fn tex(math: &Node) -> String {
    let is_tex = |node: &Node| {
        is(node, "annotation")
            && attribute(node, "encoding").is_some_and(|kind| kind.to_lowercase().contains("tex"))
    };
    let annotation = math.find(is_tex).map(|node| nodes::text(&node));
    let stated = annotation.or_else(|| attribute(math, "alttext"));
    stated.unwrap_or_else(|| tex_of(math))
}

/// For MathML that doesn't state its TeX: its signs, with the layout that decides their meaning.
fn tex_of(node: &Node) -> String {
    let parts: Vec<String> = elements(&node.children())
        .map(|part| tex_of(&part))
        .collect();
    match (node.tag_name().unwrap_or_default(), &parts[..]) {
        ("annotation" | "annotation-xml" | "mphantom", _) => String::new(),
        (_, []) => nodes::text(node)
            .trim()
            .replace('{', "\\{")
            .replace('}', "\\}"),
        ("mfrac", [above, below]) => format!("\\frac{{{above}}}{{{below}}}"),
        ("msqrt", _) => format!("\\sqrt{{{}}}", parts.concat()),
        ("mroot", [base, index]) => format!("\\sqrt[{index}]{{{base}}}"),
        ("msup" | "mover", [base, above]) => format!("{base}^{{{above}}}"),
        ("msub" | "munder", [base, below]) => format!("{base}_{{{below}}}"),
        ("msubsup" | "munderover", [base, below, above]) => {
            format!("{base}_{{{below}}}^{{{above}}}")
        }
        ("mtr", _) => parts.join(" & "),
        ("mtable", _) => format!("\\begin{{matrix}}{}\\end{{matrix}}", parts.join(" \\\\ ")),
        _ => parts.concat(),
    }
}

/// MathJax's `<script type="math/tex">`, the only kind of script that gets this far.
pub fn script(_: &dyn Handlers, script: &Element) -> Option<String> {
    let kind = attribute(script.node, "type").unwrap_or_default();
    let tex = nodes::text(script.node)
        .replace("<![CDATA[", "")
        .replace("%]]>", "");
    Some(if kind.starts_with("math/tex") {
        formula(&tex, kind.contains("display"))
    } else {
        String::new()
    })
}

/// TeX with its delimiters, which a page leaves to a script.
pub fn as_typed(_: &dyn Handlers, element: &Element) -> Option<String> {
    let written = nodes::text(element.node);
    let is_display = written.starts_with("$$") || written.starts_with("\\[");
    let mark_length = if is_display || written.starts_with('\\') {
        2
    } else {
        1
    };
    let tex = written.get(mark_length..written.len().checked_sub(mark_length)?)?;
    Some(formula(tex, is_display))
}
