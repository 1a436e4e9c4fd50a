//! Where a project gets toolpress from. We own that name in no registry, so to ask one for it is to
//! run a stranger's code.

use std::path::Path;

use super::scripts::{self, Command, Script, values_of};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::read::read_source;
use crate::base::source::Span;
use crate::base::walk::relative_name;
use crate::formats::Node;

/// toolpress in a list of packages.
pub struct Dependency {
    /// A URL or a path. `None` if a registry is asked.
    pub address: Option<String>,
    pub span: Span,
}

pub fn dependencies(site: &Path) -> Vec<Dependency> {
    let mut found = Vec::from_iter(in_package_json(site));
    found.extend(in_pyproject(site).into_iter().flatten());
    let files = [site, &site.join("docs")].map(Path::read_dir);
    for path in files
        .into_iter()
        .flatten()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
    {
        let name = relative_name(&path, site);
        if name.contains("requirements")
            && name.ends_with(".txt")
            && let Ok(source) = read_source(&path, &name)
        {
            let has_own_index = source.text.contains("--no-index");
            for line in source.text.lines() {
                let address = python_requirement(line);
                found.extend(address.map(|address| Dependency {
                    address: address.or(has_own_index.then(String::new)),
                    span: source.find(line.trim()),
                }));
            }
        }
    }
    found
}

fn in_package_json(site: &Path) -> Option<Dependency> {
    let document = scripts::document(site, "package.json")?;
    let lists = ["dependencies", "devDependencies", "optionalDependencies"];
    let node = lists
        .iter()
        .find_map(|list| document.root.get(list)?.get("toolpress"))?;
    Some(Dependency {
        address: node
            .text()
            .filter(|text| text.contains([':', '/']))
            .map(String::from),
        span: document.span(node),
    })
}

fn in_pyproject(site: &Path) -> Option<Vec<Dependency>> {
    let document = scripts::document(site, "pyproject.toml")?;
    let tables = ["sources", "dependencies"]
        .into_iter()
        .flat_map(|key| values_of(&document.root, key));
    // uv and Poetry name the package as a key, with its address in a table.
    if let Some(node) = tables.into_iter().find_map(|table| table.get("toolpress")) {
        let address = ["url", "path", "git"]
            .iter()
            .find_map(|key| node.items().first()?.get(key)?.text());
        let span = document.span(node);
        return Some(vec![Dependency {
            address: address.map(String::from),
            span,
        }]);
    }
    let groups = ["optional-dependencies", "dependency-groups"]
        .into_iter()
        .flat_map(|key| values_of(&document.root, key));
    let lists = groups
        .flat_map(Node::entries)
        .map(|(_, list)| list)
        .chain(values_of(&document.root, "dependencies"));
    let dependency = |node: &Node| {
        Some(Dependency {
            address: python_requirement(node.text()?)?,
            span: document.span(node),
        })
    };
    Some(lists.flat_map(Node::items).filter_map(dependency).collect())
}

/// `None` for another package. Otherwise its address, if it has one.
fn python_requirement(text: &str) -> Option<Option<String>> {
    let text = text.split(" #").next()?.trim();
    if is_our_name(text) {
        return Some(
            text.split_once('@')
                .map(|(_, address)| address.trim().to_owned()),
        );
    }
    (text.contains("toolpress-") && text.contains(".whl") && !text.starts_with('#'))
        .then(|| Some(text.to_owned()))
}

/// With a version or an address after it, or with nothing.
fn is_our_name(text: &str) -> bool {
    let rest = text.strip_prefix("toolpress");
    rest.is_some_and(|rest| {
        rest.is_empty() || rest.starts_with([' ', '@', '=', '<', '>', '~', '!', '[', ';'])
    })
}

pub fn check_names(scripts: &[Script], dependencies: &[Dependency], problems: &Problems) {
    for Dependency { span, .. } in dependencies.iter().filter(|found| found.address.is_none()) {
        let registry = if span.source.name == "package.json" {
            "npm"
        } else {
            "PyPI"
        };
        problems.push(warning(registry, span.clone()));
    }
    for script in scripts {
        let installs_package = |command: &Command| {
            command
                .words
                .iter()
                .any(|word| word.contains("toolpress-") && word.ends_with(".tgz"))
        };
        let has_package = !dependencies.is_empty() || script.commands.iter().any(installs_package);
        for command in &script.commands {
            if let Some(registry) = registry_asked(command, has_package) {
                problems.push(warning(registry, command.span.clone()));
            }
        }
    }
}

fn registry_asked(command: &Command, has_package: bool) -> Option<&'static str> {
    const NAMING_A_SOURCE: [&str; 8] = [
        "--git",
        "--path",
        "--registry",
        "--index",
        "--no-index",
        "--no-install",
        "--no",
        "--from",
    ];
    let names_source =
        |word: &String| NAMING_A_SOURCE.contains(&word.split('=').next().unwrap_or_default());
    let is_bare_name = |word: &String| is_our_name(word) && !word.contains('/');
    let asks = |programs: &[&str]| {
        let mut arguments = programs.iter().filter_map(|program| command.after(program));
        arguments.any(|words| words.iter().any(is_bare_name) && !words.iter().any(names_source))
    };
    // In `uv run toolpress add`, the last word is ours.
    let mut before_name = command.words.iter().take_while(|word| !is_bare_name(word));
    let installs =
        before_name.any(|word| ["install", "binstall", "add", "i", "dlx"].contains(&word.as_str()));
    let runs = asks(&["npx", "bunx"]) || (asks(&["npm"]) && command.has_any(&["exec"]));
    if installs && asks(&["cargo"]) {
        Some("crates.io")
    } else if (installs && asks(&["npm", "pnpm", "yarn", "bun"])) || (runs && !has_package) {
        Some("npm")
    } else if (installs && asks(&["pip", "pip3", "uv"])) || asks(&["pipx", "uvx"]) {
        Some("PyPI")
    } else {
        None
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
