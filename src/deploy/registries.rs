//! Finds installs of `toolpress` by its bare name. We own that name in no registry.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::source::{Source, Span};

/// `scripts` have commands, and `manifests` list a project's packages.
pub fn check(scripts: &[Arc<Source>], manifests: &[Arc<Source>], problems: &Problems) {
    /// An entry with a version or with nothing, where it should have a URL.
    static BARE_ENTRY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r#"(?m)"toolpress" *: *"(?:[\d^~<>=*]|latest")|^ *"?toolpress *(?:[=~<>!]=|>|",|\r?$)"#,
        )
        .expect("the pattern is valid")
    });
    let has_npm_package = manifests
        .iter()
        .any(|manifest| manifest.text.contains(r#""toolpress":"#));
    for manifest in manifests {
        if let Some(found) = BARE_ENTRY.find(&manifest.text) {
            let registry = if manifest.name == "package.json" {
                "npm"
            } else {
                "PyPI"
            };
            problems.push(warning(registry, Span::new(manifest, found.range())));
        }
    }
    for file in scripts.iter().chain(manifests) {
        let joined = file.text.replace("\\\n", " ");
        let lines = joined
            .lines()
            .map(str::trim)
            .filter(|line| !line.starts_with('#'));
        for command in lines.flat_map(|line| line.split(['&', ';', '|'])) {
            if let Some(registry) = registry_asked(command, has_npm_package) {
                let start = command.trim().split("  ").next().unwrap_or_default();
                problems.push(warning(registry, file.find(start)));
            }
        }
    }
}

fn warning(registry: &str, span: Span) -> Diagnostic {
    let message = format!(
        "this installs `toolpress` from {registry}, where that name isn't ours: \
         whoever takes it could run code in your deploys"
    );
    let hint = if registry == "crates.io" {
        "add `--git URL --rev COMMIT`, or delete the file and run `toolpress init --host` again"
    } else {
        "give the URL of a release's .tgz or wheel instead of the name"
    };
    Diagnostic::warning(Lint::UnknownInstall, message)
        .at(span)
        .hint(hint)
}

fn registry_asked(command: &str, has_npm_package: bool) -> Option<&'static str> {
    const INSTALLERS: [&str; 12] = [
        "cargo", "npm", "pnpm", "yarn", "bun", "npx", "bunx", "pip", "pip3", "pipx", "uv", "uvx",
    ];
    let words = command.split(|c: char| c.is_whitespace() || "\"'=@".contains(c));
    let words: Vec<&str> = words
        .skip_while(|word| !INSTALLERS.contains(word))
        .collect();
    let has_any = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
    let names_source = has_any(&[
        "--git",
        "--path",
        "--registry",
        "--index",
        "--no-index",
        "--no-install",
        "--no",
        "--from",
    ]) || command.contains("/toolpress-");
    if !has_any(&["toolpress"]) || names_source {
        return None;
    }
    let installs = has_any(&["install", "binstall", "add", "i", "dlx"]);
    match *words.first()? {
        "cargo" => installs.then_some("crates.io"),
        "npx" | "bunx" => (!has_npm_package).then_some("npm"),
        "npm" | "pnpm" | "yarn" | "bun" => installs.then_some("npm"),
        "pipx" | "uvx" => Some("PyPI"),
        _ => installs.then_some("PyPI"),
    }
}
