//! Highlights code with a few classes, which the theme colours for light and dark.

use std::sync::LazyLock;

use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use crate::html::escape;

/// Grammars can take very long over one huge line, and nobody reads such code.
const LONGEST_LINE: usize = 2000;
const LONGEST_BLOCK: usize = 200_000;

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

/// The first scope that fits gives the class. An empty class resets the colour.
static CLASSES: LazyLock<Vec<(Scope, &str)>> = LazyLock::new(|| {
    let classes = [
        ("comment", "comment"),
        ("string", "string"),
        ("constant.numeric", "number"),
        ("constant", "constant"),
        ("keyword.operator.word", "keyword"),
        ("keyword.operator", ""),
        ("keyword", "keyword"),
        ("storage.type.function", "keyword"),
        ("storage.type", "type"),
        ("storage", "keyword"),
        ("support.type", "type"),
        ("support.class", "type"),
        ("support.constant", "constant"),
        ("support.function", "function"),
        ("variable.function", "function"),
        ("variable.language", "constant"),
        ("entity.name.function", "function"),
        ("entity.name.tag", "tag"),
        ("entity.name.section", "heading"),
        ("entity.name", "type"),
        ("entity.other.attribute-name", "attribute"),
        ("markup.inserted", "inserted"),
        ("markup.deleted", "deleted"),
        ("markup.heading", "heading"),
        ("meta.diff.range", "heading"),
        ("meta.interpolation", ""),
    ];
    classes
        .into_iter()
        .filter_map(|(scope, class)| Some((Scope::new(scope).ok()?, class)))
        .collect()
});

/// The code as HTML, or `None` where it is to stay plain.
pub fn highlight(language: &str, code: &str) -> Option<String> {
    if code.len() > LONGEST_BLOCK || code.lines().any(|line| line.len() > LONGEST_LINE) {
        return None;
    }
    let token = match language.to_ascii_lowercase().as_str() {
        "" | "text" | "txt" | "plain" | "plaintext" => return None,
        "shell" | "console" => "sh",
        "elisp" | "emacs-lisp" => "lisp",
        "csharp" => "cs",
        "golang" => "go",
        "jsonc" | "json5" => "json",
        "jsx" | "mjs" => "js",
        _ => language,
    };
    let mut state = ParseState::new(SYNTAXES.find_syntax_by_token(token)?);
    let mut stack = ScopeStack::new();
    let mut highlighted = HighlightedCode {
        html: String::with_capacity(code.len() * 2),
        open_class: "",
    };
    for line in code.split_inclusive('\n') {
        let mut done = 0;
        for (offset, operation) in state.parse_line(line, &SYNTAXES).ok()? {
            highlighted.push(line.get(done..offset)?, &stack);
            stack.apply(&operation).ok()?;
            done = offset;
        }
        highlighted.push(&line[done..], &stack);
    }
    highlighted.set_class("");
    Some(highlighted.html)
}

struct HighlightedCode {
    html: String,
    /// That of the open `<span>`, or empty outside one.
    open_class: &'static str,
}

impl HighlightedCode {
    fn push(&mut self, text: &str, stack: &ScopeStack) {
        if text.is_empty() {
            return;
        }
        let innermost = stack.as_slice().iter().rev().find_map(class_of);
        self.set_class(innermost.unwrap_or_default());
        self.html.push_str(&escape(text));
    }

    fn set_class(&mut self, class: &'static str) {
        if class == self.open_class {
            return;
        }
        if !self.open_class.is_empty() {
            self.html.push_str("</span>");
        }
        if !class.is_empty() {
            self.html.extend(["<span class=\"hl-", class, "\">"]);
        }
        self.open_class = class;
    }
}

fn class_of(scope: &Scope) -> Option<&'static str> {
    CLASSES
        .iter()
        .find(|(prefix, _)| prefix.is_prefix_of(*scope))
        .map(|(_, class)| *class)
}
