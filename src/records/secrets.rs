//! Notices a published field that looks like a secret.

use std::collections::BTreeSet;

use serde_json::Value;

use super::declaration::Declaration;
use super::table::Record;
use crate::base::diagnostic::Diagnostic;
use crate::base::lint::Lint;
use crate::base::text::words;

/// How the name of a secret ends.
const NAMES: [&str; 14] = [
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "credential",
    "credentials",
    "apikey",
    "api key",
    "private key",
    "secret key",
    "access key",
    "password hash",
    "ssn",
];
/// How the keys of well-known services start.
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

fn is_secret_name(name: &str) -> bool {
    let name = format!(" {}", words(name).join(" "));
    NAMES.iter().any(|end| {
        name.strip_suffix(end)
            .is_some_and(|rest| rest.ends_with(' '))
    })
}

fn is_secret_value(text: &str) -> bool {
    let is_key = || {
        text.len() >= 20
            && !text.contains(' ')
            && text
                .bytes()
                .any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase())
    };
    (PREFIXES.iter().any(|prefix| text.starts_with(prefix)) && is_key())
        || (text.starts_with("-----BEGIN") && text.contains("PRIVATE KEY"))
}

/// Calls `found` with the name of each suspect field. `judged` spares judging one name for every record.
fn visit<'a>(
    value: &'a Value,
    name: &'a str,
    judged: &mut BTreeSet<&'a str>,
    found: &mut dyn FnMut(&'a str),
) {
    match value {
        Value::Array(items) => items
            .iter()
            .for_each(|item| visit(item, name, judged, found)),
        Value::Object(map) => map
            .iter()
            .for_each(|(name, item)| visit(item, name, judged, found)),
        Value::Bool(_) => {}
        _ if (judged.insert(name) && is_secret_name(name))
            || value.as_str().is_some_and(is_secret_value) =>
        {
            found(name)
        }
        _ => {}
    }
}

pub fn lint(declaration: &Declaration, records: &[Record]) -> Vec<Diagnostic> {
    let (mut judged, mut suspects) = (BTreeSet::new(), std::collections::BTreeMap::new());
    for record in records {
        visit(&record.value, "value", &mut judged, &mut |name| {
            _ = suspects.entry(name).or_insert(record)
        });
    }
    // The span is the declaration's, so that no log shows the secret itself.
    let warn = |(name, record): (&str, &Record)| {
        let warning = declaration.warning(
            Lint::SecretField,
            &["name"],
            format_args!("publishes `{name}`, which looks like a secret"),
        );
        warning.hint(format!(
            "anyone can read it (see {}): list only the public fields in `fields`",
            record.span
        ))
    };
    suspects.into_iter().map(warn).collect()
}
