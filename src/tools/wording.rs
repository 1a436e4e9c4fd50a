//! Lints on what a model reads: tools' names and descriptions, and how many there are.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Position, Tool};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::text::{fold, pairs, words};
use crate::search::tokens::{is_unspaced, tokens};
use crate::site::page::Page;

/// Chrome's advice, in characters.
const NAME_CHARS: usize = 30;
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
    for (at, tool) in tools
        .iter()
        .enumerate()
        .filter(|(_, tool)| tool.definition().builtin.is_none())
    {
        check_tool(tool, problems);
        let Some(own) = terms.get(at) else { continue };
        let is_similar = |other: &BTreeSet<String>| {
            100 * own.intersection(other).count() >= SIMILAR_PERCENT * own.union(other).count()
        };
        if let Some(other) = terms[..at].iter().position(is_similar) {
            let warning = tool.definition().warning(
                Lint::SimilarDescriptions,
                &["description"],
                format_args!("has nearly the description of `{}`", tools[other].name()),
            );
            problems.push(warning.hint("say when to use this one rather than the other"));
        }
    }
    problems.extend(too_many(tools, pages).as_slice());
}

fn terms(text: &str) -> BTreeSet<String> {
    tokens(&fold(text))
        .flat_map(|token| {
            if is_unspaced(token) {
                pairs(token).collect()
            } else {
                vec![token]
            }
        })
        .map(String::from)
        .collect()
}

fn check_tool(tool: &Tool, problems: &Problems) {
    let definition = tool.definition();
    let warn = |lint, path: &[&str], problem: String, hint: &str| {
        problems.push(definition.warning(lint, path, problem).hint(hint))
    };
    let budget = |lint, path: &[&str], what: &str, text: &str, limit: usize| {
        let length = text.trim().chars().count();
        if length > limit {
            warn(
                lint,
                path,
                format!("has {what} of {length} characters"),
                &format!("keep it within {limit}: agents may cut or drop a longer one"),
            );
        }
    };
    budget(
        Lint::LongName,
        &["name"],
        "a name",
        &definition.name,
        NAME_CHARS,
    );
    budget(
        Lint::LongDescription,
        &["description"],
        "a description",
        &definition.description,
        DESCRIPTION_CHARS,
    );
    for (name, property) in &tool.input().properties {
        let what = format!("a description for `{name}`");
        budget(
            Lint::LongArgumentDescription,
            &["filters", name, "description"],
            &what,
            &property.description,
            ARGUMENT_DESCRIPTION_CHARS,
        );
    }

    let name = words(&definition.name);
    // A character of an unspaced script says about as much as two letters.
    let weight: usize = crate::base::text::singles(definition.description.trim())
        .map(|c| 1 + usize::from(is_unspaced(c)))
        .sum();
    let says_nothing = words(&definition.description)
        .iter()
        .all(|word| name.contains(word) || FILLER.contains(&word.as_str()));
    if weight > 0 && (weight < VAGUE_BELOW_CHARS || says_nothing) {
        warn(
            Lint::VagueDescription,
            &["description"],
            "has a vague description".into(),
            "say in a sentence what it returns and when to use it",
        );
    }
    let mut before_any_read = name
        .iter()
        .take_while(|word| !READ_VERBS.contains(&word.as_str()))
        .enumerate();
    let is_verb = |at: usize, word: &str| {
        WRITE_VERBS.contains(&word)
            && (at == 0 || ["delete", "buy", "send", "remove", "create", "submit"].contains(&word))
    };
    if let Some((_, verb)) = before_any_read.find(|(at, word)| is_verb(*at, word)) {
        warn(
            Lint::WriteName,
            &["name"],
            format!("is read-only, but `{verb}` promises a change"),
            "an agent would report success for nothing: name it for what it returns, like `get_...`",
        );
    }

    let arguments = tool.input().properties.iter().flat_map(|(name, property)| {
        property
            .choices
            .iter()
            .chain([&property.description])
            .map(move |text| (vec!["filters", name, "description"], text))
    });
    let own = [("description", &definition.description)]
        .into_iter()
        .chain(definition.title.iter().map(|title| ("title", title)));
    for (path, text) in own.map(|(key, text)| (vec![key], text)).chain(arguments) {
        if let Some(c) = invisible(text) {
            warn(
                Lint::InvisibleCharacters,
                &path,
                format!("has the invisible character U+{:04X} in its text", c as u32),
                "a model reads what people can't see: delete it",
            );
        }
    }
}

fn invisible(text: &str) -> Option<char> {
    let is_invisible = |before: char, c: char| match c as u32 {
        9 | 10 | 13 => false,
        // Emoji and some scripts need joiners.
        0x200c | 0x200d => before.is_ascii(),
        0xad
        | 0x61c
        | 0x180e
        | 0x200b..=0x200f
        | 0x202a..=0x202e
        | 0x2060..=0x206f
        | 0x3164
        | 0xfeff
        | 0xe0000..=0xe01ef => true,
        _ => c.is_control(),
    };
    std::iter::once(' ')
        .chain(text.chars())
        .zip(text.chars())
        .find(|(before, c)| is_invisible(*before, *c))
        .map(|(_, c)| c)
}

fn too_many(tools: &[Tool], pages: &[Arc<Page>]) -> Option<Diagnostic> {
    if tools.len() <= TOOLS_ON_A_PAGE {
        return None;
    }
    let positions = pages
        .iter()
        .map(|page| Position {
            id: Some(page.id()),
            section: Some(&page.section),
        })
        .chain([Position::default()]);
    let on_page = |position| {
        tools
            .iter()
            .filter(|tool| tool.input_on(position).is_some())
            .collect::<Vec<_>>()
    };
    let (most, position) = positions
        .map(|position| (on_page(position), position))
        .max_by_key(|(tools, _)| tools.len())?;
    let last = most
        .iter()
        .rfind(|tool| tool.definition().builtin.is_none())
        .filter(|_| most.len() > TOOLS_ON_A_PAGE)?;
    let page = position
        .id
        .map_or("every page".into(), |id| format!("the page `{id}`"));
    let warning = Diagnostic::warning(
        Lint::TooManyTools,
        format!("{page} registers {} tools", most.len()),
    )
    .at(last.definition().span(&["name"]));
    Some(warning.hint(format!(
        "models choose worse from more than {TOOLS_ON_A_PAGE}: join some with filters, or narrow their `scope`"
    )))
}
