//! Takes out of a tree what readers can't see.

use scraper::ElementRef;

use super::tabs;
use super::tree::{Tree, around, attribute, has_role};

/// A reader opens each panel by its tab, so it stays, and gets the tab's text.
pub fn remove(tree: &mut Tree) {
    let (mut labels, mut closed) = (Vec::new(), Vec::new());
    for (tab, panel) in tabs::pairs(tree) {
        if is_invisible(tab) {
            closed.push(panel.id());
        } else if !around(*tab).any(is_invisible) {
            labels.push((tab.id(), panel.id()));
        }
    }
    for (tab, panel) in labels {
        tree.rename(tab, "dt");
        tree.move_to_start(tab, panel);
    }
    tree.remove(closed);
    tree.remove_where(is_invisible);
}

/// Goes by the element's own markup, since style sheets aren't read.
fn is_invisible(element: ElementRef) -> bool {
    let name = element.value().name();
    match name {
        // MathJax shows the formula in such a script.
        "script" => !attribute(element, "type").is_some_and(|kind| kind.starts_with("math/tex")),
        "style" | "template" | "noscript" => true,
        // Some pages hide themselves whole until a script has run.
        "html" | "body" => false,
        _ if has_role(element, "tabpanel") => false,
        _ => element.value().attrs().any(|(key, value)| match key {
            // A reader's search reveals it.
            "hidden" => !value.eq_ignore_ascii_case("until-found"),
            "type" => name == "input" && value.eq_ignore_ascii_case("hidden"),
            "style" => style_hides(value),
            "class" => class_hides(value),
            _ => false,
        }),
    }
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
