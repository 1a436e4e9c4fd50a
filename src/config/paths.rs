//! Checks the settings that become parts of paths.

use super::languages::SiteLanguage;
use super::listings::NUMBER_TOKEN;
use crate::base::diagnostic::{Diagnostic, Problems, suggest};
use crate::base::urls;
use crate::formats::{Document, Node};

pub const PERMALINK_TOKENS: [&str; 8] = [
    "year",
    "month",
    "day",
    "i_month",
    "i_day",
    "section",
    "categories",
    "slug",
];

/// The token that starts the text after a colon, and the rest. `:year_:slug` has two.
pub fn split_token(text: &str) -> (&str, &str) {
    let start = if text.starts_with("i_") { 2 } else { 0 };
    let length = text[start..].find(|c: char| !c.is_ascii_alphabetic());
    text.split_at(length.map_or(text.len(), |length| start + length))
}

/// Takes the text after its colon.
pub fn unknown_token(text: &str) -> Diagnostic {
    let word = text
        .split(|c: char| !c.is_ascii_alphabetic() && c != '_')
        .next();
    let token = word.unwrap_or_default().trim_end_matches('_');
    let hint = match token {
        "title" | "filename" => "use `:slug`".into(),
        _ => suggest(token, PERMALINK_TOKENS),
    };
    Diagnostic::error(format!("unknown permalink token `:{token}`")).hint(hint)
}

pub(super) fn check(document: &Document, problems: &Problems) {
    let absent = Node::default();
    let at = |keys: &[&str]| {
        keys.iter()
            .fold(&document.root, |node, key| node.get(key).unwrap_or(&absent))
    };
    let refuse = |node: &Node, error: Diagnostic| problems.push(error.at(document.span(node)));
    for (_, pattern) in at(&["permalinks"]).entries() {
        let pieces = pattern.text().unwrap_or_default().split(':').skip(1);
        for piece in pieces {
            if !PERMALINK_TOKENS.contains(&split_token(piece).0) {
                refuse(pattern, unknown_token(piece));
            }
        }
    }

    let pagination = at(&["pagination", "path"]);
    if pagination
        .text()
        .is_some_and(|path| !path.contains(NUMBER_TOKEN))
    {
        let error = Diagnostic::error(format!("this path lacks `{NUMBER_TOKEN}`"));
        refuse(
            pagination,
            error.hint(format!("write it like `page/{NUMBER_TOKEN}/`")),
        );
    }

    let mut names = vec![pagination];
    names.extend(at(&["taxonomies"]).items());
    names.extend(at(&["feeds", "names"]).items());
    for (code, keys) in at(&["languages"]).entries() {
        names.push(code);
        names.extend(
            keys.get("prefix")
                .filter(|prefix| prefix.text() != Some("")),
        );
    }
    names.extend(
        at(&["generated_urls"])
            .entries()
            .iter()
            .map(|(_, path)| path),
    );
    for node in names {
        let is_faulty = |text: &str| {
            text.contains("://")
                || urls::clean(text.trim())
                    .is_none_or(|path| path.is_empty() || !urls::names_fit(&path))
        };
        if node.text().is_some_and(is_faulty) {
            let error = Diagnostic::error(format!(
                "{} can't be part of a path within the site",
                node.shown()
            ));
            refuse(node, error.hint(urls::name_hint()));
        }
    }
}

pub(super) fn check_prefixes(languages: &[SiteLanguage], document: &Document, problems: &Problems) {
    for (index, language) in languages.iter().enumerate() {
        let has_same_prefix =
            |other: &&SiteLanguage| other.prefix.eq_ignore_ascii_case(&language.prefix);
        if let Some(other) = languages[..index].iter().find(has_same_prefix) {
            let message = format!(
                "`{}` and `{}` are both at /{}",
                other.code, language.code, language.prefix
            );
            let error = Diagnostic::error(message).at(document.span_of("languages"));
            problems.push(error.hint("give one of them another `prefix`"));
        }
    }
}
