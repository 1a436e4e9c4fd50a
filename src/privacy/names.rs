//! Names of folders, files and fields that look private, and values that look like keys.

use super::vocabulary::{Meaning, Place, meaning};
use crate::base::exposure::Effect;
use crate::base::text::words;
use crate::base::urls;

/// The first folder of a path that is named for what isn't public. A name that only starts so,
/// like `private-equity`, is a topic.
pub fn folder(path: &str) -> Option<(Effect, &str)> {
    const CONTENTS: [&str; 9] = [
        "my", "old", "notes", "posts", "pages", "files", "docs", "photos", "stuff",
    ];
    urls::parent(path).split('/').find_map(|name| {
        // Jekyll and Astro skip what starts with `_`.
        let place = if name.starts_with('_') {
            Place::FrontMatter
        } else {
            Place::Folder
        };
        let mut effect = None;
        for word in words(name) {
            if !CONTENTS.contains(&word.as_str()) && word.parse::<u32>().is_err() {
                let Meaning::Withholds(found) = meaning(&word, place)? else {
                    return None;
                };
                effect = Some(found.max(Effect::Draft));
            }
        }
        Some((effect?, name))
    })
}

/// Like `password`, `api_key`, `internal notes` or `phone (private)`, and unlike `private room`.
pub fn is_private_field(name: &str) -> bool {
    const ENDINGS: [&str; 10] = [
        "secret",
        "token",
        "credential",
        "credentials",
        "apikey",
        "api key",
        "private key",
        "secret key",
        "access key",
        "ssn",
    ];
    let all = words(name);
    let spaced = format!(" {}", all.join(" "));
    let has_ending = |ending: &&str| {
        spaced
            .strip_suffix(ending)
            .is_some_and(|rest| rest.ends_with(' '))
    };
    let is_password = |word: &String| meaning(word, Place::Record) == Some(Meaning::Password);
    let remark = name.split_once(['(', '[', '（']).map(|(_, remark)| remark);
    ENDINGS.iter().any(has_ending)
        || all.iter().any(is_password)
        || all.iter().any(|word| word == "confidential")
        || says_private(&all)
        || remark.is_some_and(|remark| says_private(&words(remark)))
}

fn says_private(words: &[String]) -> bool {
    if let [whose, what] = words
        && ["admin", "staff"].contains(&whose.as_str())
    {
        return ["note", "notes", "comments", "only"].contains(&what.as_str());
    }
    let meanings: Option<Vec<Meaning>> = words
        .iter()
        .map(|word| meaning(word, Place::Record))
        .collect();
    let meanings = meanings.unwrap_or_default();
    let has = |wanted| meanings.contains(&wanted);
    has(Meaning::Withholds(Effect::Unpublished))
        || (has(Meaning::Withholds(Effect::Unlisted)) && has(Meaning::Content))
        || (has(Meaning::Negates)
            && meanings
                .iter()
                .any(|meaning| matches!(meaning, Meaning::Shows(_))))
}

/// What reference managers add to an entry for its reader alone: notes, and paths on their disk.
pub fn is_private_in_bibliography(field: &str) -> bool {
    [
        "annote",
        "annotation",
        "file",
        "local-url",
        "owner",
        "comment",
        "review",
    ]
    .contains(&field)
        || field.starts_with("bdsk-file")
}

pub fn has_private_key(text: &str) -> bool {
    text.contains("-----BEGIN ")
        && (text.contains("PRIVATE KEY-----") || text.contains("PRIVATE KEY BLOCK-----"))
        || text.starts_with("PuTTY-User-Key-File")
}

/// Whether a file of settings has a service's key. Google's are made to stand in public files.
pub fn has_key(text: &str) -> bool {
    let mut tokens = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-');
    tokens.any(|token| is_key(token) && !token.starts_with("AIza"))
}

/// Whether a value starts as the keys of well-known services do.
pub fn is_key(text: &str) -> bool {
    const PREFIXES: [&str; 10] = [
        "sk-",
        "sk_live_",
        "sk_test_",
        "ghp_",
        "gho_",
        "github_pat_",
        "glpat-",
        "xoxb-",
        "AKIA",
        "AIza",
    ];
    if text.len() < 20 {
        return false;
    }
    let is_token = || {
        !text.contains(' ')
            && text.split('-').any(|part| {
                part.len() >= 12
                    && part.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
            })
    };
    (PREFIXES.iter().any(|prefix| text.starts_with(prefix)) && is_token())
        || (text.starts_with("-----") && has_private_key(text))
}
