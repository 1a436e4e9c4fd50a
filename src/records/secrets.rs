//! Notices a published field that looks like a secret.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::declaration::Declaration;
use super::record::Record;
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

#[derive(Default)]
struct Suspects<'a> {
    /// Spares judging one name for every record.
    judged_names: FxHashSet<&'a str>,
    /// Each suspect field, with the first record that has it.
    found: BTreeMap<&'a str, &'a Record>,
}

impl<'a> Suspects<'a> {
    fn visit(&mut self, name: &'a str, value: &'a Value, record: &'a Record) {
        match value {
            Value::Array(items) => {
                for item in items {
                    self.visit(name, item, record);
                }
            }
            Value::Object(fields) => {
                for (name, field) in fields {
                    self.visit(name, field, record);
                }
            }
            Value::Bool(_) => {}
            _ => {
                let has_secret_name = self.judged_names.insert(name) && is_secret_name(name);
                if has_secret_name || value.as_str().is_some_and(is_secret_value) {
                    self.found.entry(name).or_insert(record);
                }
            }
        }
    }
}

pub fn lint(declaration: &Declaration, records: &[Record]) -> Vec<Diagnostic> {
    let mut suspects = Suspects::default();
    for record in records {
        suspects.visit("value", &record.value, record);
    }
    // The span is the declaration's, so that no log shows the secret itself.
    let warn = |(name, record): (&str, &Record)| {
        let problem = format!("publishes `{name}`, which looks like a secret");
        let hint = format!(
            "anyone can read it (see {}): list only the public fields in `fields`",
            record.span
        );
        declaration
            .warning(Lint::SecretField, &["name"], problem)
            .hint(hint)
    };
    suspects.found.into_iter().map(warn).collect()
}
