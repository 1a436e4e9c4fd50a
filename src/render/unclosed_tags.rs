//! Finds the tag that a template leaves open. Tera notices that only at a later tag, or at the end.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

const WITH_BODY: [&str; 6] = ["if", "for", "block", "filter", "component", "set"];

pub struct Unclosed {
    pub tag: Range<usize>,
    /// What would close it.
    pub closer: String,
}

/// `fault` and `message` are those of Tera's syntax error.
pub fn find(template: &str, fault: usize, message: &str) -> Option<Unclosed> {
    let (before, after) = template.split_at_checked(fault)?;
    if let Some(unclosed) = open_delimiter(before, after) {
        return Some(unclosed);
    }
    let mut open = open_blocks(before);
    let innermost = open.pop()?;
    let ends_outer =
        |outer: &Unclosed| after.starts_with(outer.closer.trim_matches(['{', '%', ' ', '}']));
    let is_the_cause = message == "Unexpected end of input" || open.iter().any(ends_outer);
    is_the_cause.then_some(innermost)
}

/// The `{{` or `{%` of the tag that has the fault, if the next tag or the end comes before its closer.
fn open_delimiter(before: &str, after: &str) -> Option<Unclosed> {
    static QUOTED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""[^"\n]*""#).expect("the pattern is valid"));
    let start = before.rfind("{{").max(before.rfind("{%"))?;
    let closer = if before[start..].starts_with("{{") {
        "}}"
    } else {
        "%}"
    };
    let inside = [&before[start + 2..], after].concat();
    let inside = QUOTED.replace_all(&inside, "");
    let up_to_next = inside.split("{{").next()?.split("{%").next()?;
    // A fault on the tag's own line shows its cause better.
    let has_run_on = before[start..].contains('\n') || after.trim().is_empty();
    (has_run_on && !up_to_next.contains(closer)).then(|| Unclosed {
        tag: start..start + 2,
        closer: closer.to_owned(),
    })
}

/// The tags whose bodies haven't ended in a text that Tera has accepted, the outermost first.
fn open_blocks(text: &str) -> Vec<Unclosed> {
    /// Comments and raw text match too, so that their tags don't.
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)\{#.*?#\}|\{%-?\s*raw\s.*?endraw|\{%-?\s*(?<name>\w+)(?<rest>.*?)(%\}|\z)")
            .expect("the pattern is valid")
    });
    let mut open = Vec::new();
    for found in TAG.captures_iter(text) {
        let Some(name) = found.name("name").map(|name| name.as_str()) else {
            continue;
        };
        let tag = found.get_match().range();
        let is_assignment = name == "set"
            && found["rest"]
                .split('|')
                .next()
                .is_some_and(|target| target.contains('='));
        if name.starts_with("end") {
            open.pop();
        } else if WITH_BODY.contains(&name) && !is_assignment {
            let closer = format!("{{% end{name} %}}");
            open.push(Unclosed { tag, closer });
        }
    }
    open
}
