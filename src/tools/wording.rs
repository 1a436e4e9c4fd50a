//! Lints on what a model reads: tools' names and descriptions, and how many there are.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::definition::Definition;
use super::placement::Placement;
use super::{Position, Tool};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::text::{fold, pairs, singles, words};
use crate::runtime::names::{
    MODEL_NAME_HINT, is_tool_name, models_accept_argument, models_accept_tool,
};
use crate::search::tokens::{is_unspaced, tokens};
use crate::site::page::Page;

/// Chrome's advice, in characters.
pub const NAME_CHARS: usize = 30;
const DESCRIPTION_CHARS: usize = 500;
const ARGUMENT_DESCRIPTION_CHARS: usize = 150;
const VAGUE_BELOW_CHARS: usize = 20;
const TOOLS_ON_A_PAGE: usize = 20;
/// The share of their words that two descriptions may have in common.
const SIMILAR_PERCENT: usize = 85;

const WRITE_VERBS: [&str; 20] = [
    "add",
    "buy",
    "cancel",
    "create",
    "delete",
    "edit",
    "insert",
    "pay",
    "publish",
    "purchase",
    "remove",
    "reserve",
    "save",
    "send",
    "set",
    "submit",
    "subscribe",
    "unsubscribe",
    "update",
    "upload",
];
/// Those that promise a change anywhere in a name, and not only as its first word.
const STRONG_WRITE_VERBS: [&str; 6] = ["delete", "buy", "send", "remove", "create", "submit"];
const READ_VERBS: [&str; 12] = [
    "get", "list", "search", "find", "read", "show", "lookup", "look", "count", "check", "how",
    "where",
];
const FILLER: [&str; 22] = [
    "a",
    "an",
    "the",
    "this",
    "tool",
    "that",
    "is",
    "to",
    "for",
    "of",
    "some",
    "get",
    "gets",
    "return",
    "returns",
    "does",
    "data",
    "info",
    "information",
    "stuff",
    "things",
    "todo",
];

pub fn check(tools: &[Tool], pages: &[Arc<Page>], problems: &Problems) {
    // Past this, the site has a bigger problem, and comparing every pair would be slow.
    const MOST_COMPARED: usize = 500;
    let terms: Vec<BTreeSet<String>> = tools
        .iter()
        .take(MOST_COMPARED)
        .map(|tool| terms(&tool.definition().description))
        .collect();
    for (index, tool) in tools.iter().enumerate() {
        if tool.definition().builtin.is_some() {
            continue;
        }
        check_names(tool.definition(), problems);
        check_lengths(tool, problems);
        check_vagueness(tool.definition(), problems);
        check_write_verb(tool.definition(), problems);
        check_invisible_characters(tool, problems);
        if let Some(own) = terms.get(index)
            && let Some(other) = terms[..index]
                .iter()
                .position(|other| are_similar(own, other))
        {
            let warning = tool.definition().warning(
                Lint::SimilarDescriptions,
                &["description"],
                format_args!("has nearly the description of `{}`", tools[other].name()),
            );
            problems.push(warning.hint("say when to use this one rather than the other"));
        }
    }
    if let Some(warning) = too_many(tools, pages) {
        problems.push(warning);
    }
}

fn are_similar(a: &BTreeSet<String>, b: &BTreeSet<String>) -> bool {
    100 * a.intersection(b).count() >= SIMILAR_PERCENT * a.union(b).count()
}

fn terms(text: &str) -> BTreeSet<String> {
    let mut terms = BTreeSet::new();
    for token in tokens(&fold(text)) {
        if is_unspaced(token) {
            terms.extend(pairs(token).map(String::from));
        } else {
            terms.insert(token.to_owned());
        }
    }
    terms
}

fn check_names(definition: &Definition, problems: &Problems) {
    let warn = |path: &[&str], what: &str, hint: &str| {
        let problem = format!("has {what} that model APIs refuse");
        let warning = definition.warning(Lint::RefusedName, path, problem);
        problems.push(warning.hint(hint));
    };
    // A tool or a filter whose name a browser refuses has an error already.
    if is_tool_name(&definition.name) && !models_accept_tool(&definition.name) {
        warn(&["name"], "a name", MODEL_NAME_HINT);
    }
    for name in definition.filters.keys() {
        if is_tool_name(name) && !models_accept_argument(name) {
            let hint = format!("{MODEL_NAME_HINT}, and give the field as `field:`");
            warn(&["filters", name], &format!("an argument `{name}`"), &hint);
        }
    }
    if let Some((key, name)) = definition.key_argument()
        && !models_accept_argument(name)
    {
        let hint = format!("name it with `argument:`, like `argument: id`; {MODEL_NAME_HINT}");
        warn(&[key], &format!("an argument `{name}`"), &hint);
    }
}

fn check_lengths(tool: &Tool, problems: &Problems) {
    let definition = tool.definition();
    let check_length = |lint, path: &[&str], what: &str, text: &str, limit: usize| {
        let length = text.trim().chars().count();
        if length > limit {
            let problem = format!("has {what} of {length} characters");
            let hint = format!("keep it within {limit}: agents may cut or drop a longer one");
            problems.push(definition.warning(lint, path, problem).hint(hint));
        }
    };
    check_length(
        Lint::LongName,
        &["name"],
        "a name",
        &definition.name,
        NAME_CHARS,
    );
    check_length(
        Lint::LongDescription,
        &["description"],
        "a description",
        &definition.description,
        DESCRIPTION_CHARS,
    );
    for (name, property) in &tool.input().properties {
        let what = format!("a description for `{name}`");
        check_length(
            Lint::LongArgumentDescription,
            &["filters", name, "description"],
            &what,
            &property.description,
            ARGUMENT_DESCRIPTION_CHARS,
        );
    }
}

fn check_vagueness(definition: &Definition, problems: &Problems) {
    // A character of an unspaced script says about as much as two letters.
    let weight: usize = singles(definition.description.trim())
        .map(|c| if is_unspaced(c) { 2 } else { 1 })
        .sum();
    let name_words = words(&definition.name);
    let says_nothing = words(&definition.description)
        .iter()
        .all(|word| name_words.contains(word) || FILLER.contains(&word.as_str()));
    if weight > 0 && (weight < VAGUE_BELOW_CHARS || says_nothing) {
        let problem = "has a vague description";
        let warning = definition.warning(Lint::VagueDescription, &["description"], problem);
        problems.push(warning.hint("say in a sentence what it returns and when to use it"));
    }
}

fn check_write_verb(definition: &Definition, problems: &Problems) {
    if let Some(verb) = write_verb(&definition.name) {
        let problem = format!("is read-only, but `{verb}` promises a change");
        let hint = "an agent would report success for nothing: \
                    name it for what it returns, like `get_...`";
        let warning = definition.warning(Lint::WriteName, &["name"], problem);
        problems.push(warning.hint(hint));
    }
}

/// The word of a tool's name that promises a change, unless a verb of reading comes before it.
fn write_verb(name: &str) -> Option<String> {
    for (index, word) in words(name).into_iter().enumerate() {
        if READ_VERBS.contains(&word.as_str()) {
            return None;
        }
        let verbs: &[&str] = if index == 0 {
            &WRITE_VERBS
        } else {
            &STRONG_WRITE_VERBS
        };
        if verbs.contains(&word.as_str()) {
            return Some(word);
        }
    }
    None
}

fn check_invisible_characters(tool: &Tool, problems: &Problems) {
    let definition = tool.definition();
    let check_text = |path: &[&str], text: &str| {
        if let Some(c) = first_invisible(text) {
            let problem = format!("has the invisible character U+{:04X} in its text", c as u32);
            let warning = definition.warning(Lint::InvisibleCharacters, path, problem);
            problems.push(warning.hint("a model reads what people can't see: delete it"));
        }
    };
    check_text(&["description"], &definition.description);
    if let Some(title) = &definition.title {
        check_text(&["title"], title);
    }
    for (name, property) in &tool.input().properties {
        let path = ["filters", name, "description"];
        for choice in &property.of_one().choices {
            check_text(&path, choice);
        }
        check_text(&path, &property.description);
    }
}

fn first_invisible(text: &str) -> Option<char> {
    let mut previous = ' ';
    for c in text.chars() {
        if is_invisible(c, previous) {
            return Some(c);
        }
        previous = c;
    }
    None
}

fn is_invisible(c: char, previous: char) -> bool {
    match c {
        '\t' | '\n' | '\r' => false,
        // Emoji and some scripts need joiners.
        '\u{200c}' | '\u{200d}' => previous.is_ascii(),
        '\u{ad}'
        | '\u{61c}'
        | '\u{180e}'
        | '\u{200b}'..='\u{200f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{206f}'
        | '\u{3164}'
        | '\u{feff}'
        | '\u{e0000}'..='\u{e01ef}' => true,
        _ => c.is_control(),
    }
}

fn too_many(tools: &[Tool], pages: &[Arc<Page>]) -> Option<Diagnostic> {
    if tools.len() <= TOOLS_ON_A_PAGE {
        return None;
    }
    let positions = pages
        .iter()
        .map(|page| Position::of(page))
        .chain([Position::default()]);
    let placement = Placement::new(tools);
    let tools_on = |position| {
        placement
            .on(position)
            .into_iter()
            .map(|index| &tools[index])
    };
    let fullest = positions.max_by_key(|position| tools_on(*position).count())?;
    let count = tools_on(fullest).count();
    if count <= TOOLS_ON_A_PAGE {
        return None;
    }
    let last_declared = tools_on(fullest).rfind(|tool| tool.definition().builtin.is_none())?;
    let message = match fullest.id {
        Some(id) => format!("the page `{id}` registers {count} tools"),
        None => format!("every page registers {count} tools"),
    };
    let hint = format!(
        "models choose worse from more than {TOOLS_ON_A_PAGE}: \
         join some with filters, or narrow their `scope`"
    );
    let span = last_declared.definition().span(&["name"]);
    Some(
        Diagnostic::warning(Lint::TooManyTools, message)
            .at(span)
            .hint(hint),
    )
}
