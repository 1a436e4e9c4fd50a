//! Builds each recipe of docs/cookbook.md, and makes its calls.

use serde_json::Value;

use crate::support::*;

/// Each fenced block's text, with the line above it.
fn blocks(recipe: &str) -> Vec<(&str, &str)> {
    let pieces: Vec<&str> = recipe.split("```").collect();
    let pairs = pieces.chunks_exact(2);
    pairs
        .map(|pair| {
            let above = pair[0].trim_end().lines().last().unwrap();
            (above, pair[1].split_once('\n').unwrap().1)
        })
        .collect()
}

/// Gives the number of calls.
fn check_calls(site: &Site, console: &str) -> usize {
    let lines: Vec<&str> = console.lines().collect();
    for pair in lines.chunks(2) {
        let call = pair[0].strip_prefix("$ toolpress call public ").unwrap();
        let (tool, arguments) = call.split_once(' ').unwrap();
        let arguments = serde_json::from_str(arguments.trim_matches('\'')).unwrap();
        let shown: Value = serde_json::from_str(pair[1]).unwrap();
        assert_includes(&site.call(tool, arguments), &shown, call);
    }
    lines.len() / 2
}

#[test]
fn each_recipe_builds_without_a_warning_and_answers_as_shown() {
    let cookbook = std::fs::read_to_string(repository("docs/cookbook.md")).unwrap();
    let mut calls = Vec::new();
    for recipe in cookbook.split("\n## ").skip(1) {
        let mut site = Site::new();
        for picture in recipe.split('`').filter(|name| name.ends_with(".jpg")) {
            site.write(picture, dot());
        }
        for (above, text) in blocks(recipe) {
            match above
                .strip_prefix('`')
                .and_then(|rest| rest.strip_suffix("`:"))
            {
                Some("toolpress.yaml") => site = site.config(text),
                Some(path) => site.write(path, text),
                None => {
                    site.build();
                    calls.push(check_calls(&site, text));
                }
            }
        }
        for unpublished in ["door_code", "salary", "41000", "wholesale"] {
            assert_eq!(site.mentioning(unpublished), NONE);
        }
    }
    assert_eq!(calls, [3, 2, 1, 2]);
}
