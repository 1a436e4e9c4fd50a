//! The source keeps to the layers that docs/architecture.md lists.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;

/// Like `["site", "page"]`.
type ModulePath = Vec<String>;

struct Module {
    path: ModulePath,
    /// Without comment lines.
    code: String,
}

fn module(path: &str, code: &str) -> Module {
    let lines: Vec<&str> = code
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect();
    Module {
        path: path.split('/').map(String::from).collect(),
        code: lines.join("\n"),
    }
}

/// The product's modules. The crate's root and its tests stand outside the layers.
fn modules() -> Vec<Module> {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut modules = Vec::new();
    for file in walkdir::WalkDir::new(&top) {
        let file = file.unwrap().into_path();
        let name = file
            .strip_prefix(&top)
            .unwrap()
            .to_str()
            .unwrap()
            .replace('\\', "/");
        let Some(path) = name.strip_suffix("/mod.rs").or(name.strip_suffix(".rs")) else {
            continue;
        };
        let found = module(path, &std::fs::read_to_string(&file).unwrap());
        if !["lib", "main", "fuzzing", "tests"].contains(&found.path[0].as_str()) {
            modules.push(found);
        }
    }
    modules
}

/// The first column of the table under "Layers", from the top.
fn documented_layers() -> Vec<String> {
    let section = include_str!("../docs/architecture.md")
        .split("\n## ")
        .find(|section| section.starts_with("Layers"));
    let row = Regex::new(r"(?m)^\| `(\w+)(?:/|\.rs)` \|").unwrap();
    row.captures_iter(section.unwrap())
        .map(|found| found[1].to_owned())
        .collect()
}

/// `a::{b, c::{d, e}}` as `a::b`, `a::c::d` and `a::c::e`.
fn expand(tree: &str) -> Vec<String> {
    let mut paths = Vec::new();
    let mut prefixes = Vec::new();
    let mut current = String::new();
    for c in tree.chars().chain([',']) {
        match c {
            '{' => prefixes.push(std::mem::take(&mut current)),
            ',' | '}' => {
                if !current.is_empty() {
                    paths.push(prefixes.concat() + &std::mem::take(&mut current));
                }
                if c == '}' {
                    prefixes.pop();
                }
            }
            _ if c.is_whitespace() => {}
            _ => current.push(c),
        }
    }
    paths
}

/// Every path from `crate` or `super`, in a `use` or in an expression.
fn imports(module: &Module, mention: &Regex) -> Vec<ModulePath> {
    let resolve = |written: String| {
        let mut path = module.path.clone();
        for name in written.split("::") {
            match name {
                "crate" => path.clear(),
                "super" => path.truncate(path.len() - 1),
                _ => path.push(name.to_owned()),
            }
        }
        path
    };
    mention
        .find_iter(&module.code)
        .flat_map(|found| expand(found.as_str()))
        .map(resolve)
        .collect()
}

/// Each module with the siblings that it, or a module within it, imports. A module and its own parts are one unit.
fn sibling_imports(modules: &[Module]) -> BTreeMap<ModulePath, BTreeSet<ModulePath>> {
    let mention = Regex::new(r"\b(crate|super)(::\w+)*(::\{[^;]*\}|::\w+)").unwrap();
    let mut graph = BTreeMap::<_, BTreeSet<_>>::new();
    for module in modules {
        for target in imports(module, &mention) {
            if let Some(fork) = module
                .path
                .iter()
                .zip(&target)
                .position(|(own, other)| own != other)
            {
                graph
                    .entry(module.path[..=fork].to_vec())
                    .or_default()
                    .insert(target[..=fork].to_vec());
            }
        }
    }
    graph
}

fn imports_against_the_order(modules: &[Module]) -> Vec<String> {
    let layers = documented_layers();
    let mut found = Vec::new();
    for (from, targets) in sibling_imports(modules)
        .into_iter()
        .filter(|(from, _)| from.len() == 1)
    {
        let above = &layers[..layers.iter().position(|layer| *layer == from[0]).unwrap()];
        for target in targets.iter().filter(|target| !above.contains(&target[0])) {
            found.push(format!("{} imports {}", from[0], target[0]));
        }
    }
    found
}

fn modules_in_circles(modules: &[Module]) -> Vec<String> {
    let graph = sibling_imports(modules);
    let reaches_itself = |start: &&ModulePath| {
        let mut seen = BTreeSet::new();
        let mut pending = vec![*start];
        while let Some(next) = pending.pop() {
            pending.extend(
                graph
                    .get(next)
                    .into_iter()
                    .flatten()
                    .filter(|target| seen.insert(*target)),
            );
        }
        seen.contains(start)
    };
    graph
        .keys()
        .filter(reaches_itself)
        .map(|path| path.join("::"))
        .collect()
}

#[test]
fn the_documented_layers_are_the_top_modules() {
    let tops: BTreeSet<String> = modules()
        .into_iter()
        .map(|module| module.path[0].clone())
        .collect();
    assert_eq!(tops, documented_layers().into_iter().collect());
}

#[test]
fn a_layer_imports_only_those_above_it() {
    assert_eq!(imports_against_the_order(&modules()), [""; 0]);
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    assert_eq!(modules_in_circles(&modules()), [""; 0]);
}

#[test]
fn each_way_to_write_a_wrong_import_is_noticed() {
    for code in [
        "use crate::tools::Tool;",
        "use crate::{\n    base::{html, urls},\n    tools,\n};",
        "pub use super::super::tools::*;",
        "fn f() { crate::tools::compile(); }",
    ] {
        assert_eq!(
            imports_against_the_order(&[module("site/page", code)]),
            ["site imports tools"],
            "{code}"
        );
    }
    let circle = [
        module("serve/routes", "use super::watch;"),
        module("serve/watch/events", "use crate::serve::routes::reply;"),
    ];
    assert_eq!(
        modules_in_circles(&circle),
        ["serve::routes", "serve::watch"]
    );
}
