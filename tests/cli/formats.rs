//! What users stored with a release still opens. `tests/formats/` has the samples.

use std::collections::BTreeMap;

use regex::Regex;
use serde_json::Value;

use crate::support::*;

const SAMPLE: &str = "tests/formats/1";

fn released_files() -> BTreeMap<String, Vec<u8>> {
    files(&repository(SAMPLE).join("public"))
}

fn sources() -> Site {
    let site = Site::new();
    for (path, bytes) in files(&repository(SAMPLE).join("site")) {
        site.write(&path, bytes);
    }
    site
}

fn sources_with_released_output() -> Site {
    let site = sources();
    for (path, bytes) in released_files() {
        site.write(&format!("public/{path}"), bytes);
    }
    site
}

/// The wording of an error may change, but not its code.
fn without_message(mut answer: Value) -> Value {
    if let Some(error) = answer.get_mut("error") {
        assert!(error["message"].take().is_string());
    }
    answer
}

/// Makes each recorded call, and gives a label, the released answer and today's.
fn replay(site: &Site) -> Vec<(String, Value, Value)> {
    let recorded = std::fs::read_to_string(repository(SAMPLE).join("calls.jsonl")).unwrap();
    let mut answers = Vec::new();
    for line in recorded.lines() {
        let call: Value = serde_json::from_str(line).unwrap();
        let today = site.call(call["tool"].as_str().unwrap(), call["arguments"].clone());
        let label = format!("{} {}", call["tool"], call["arguments"]);
        answers.push((
            label,
            without_message(call["answer"].clone()),
            without_message(today),
        ));
    }
    assert_eq!(answers.len(), 41);
    answers
}

/// Objects may gain fields. So may a page's text go on, since the sample's template writes some.
#[track_caller]
fn assert_keeps(released: &Value, today: &Value, at: &str) {
    let goes_on = |at: &str, released: &Value, today: &Value| {
        let texts = released.as_str().zip(today.as_str());
        (at.ends_with("/text") || at.ends_with("/excerpt"))
            && texts.is_some_and(|(released, today)| today.starts_with(released))
    };
    for (at, released, today) in mismatches(today, released, at) {
        assert!(
            goes_on(&at, released, today),
            "{at}: {today}, not {released}"
        );
    }
}

/// Today's schema names every property of the released one, and accepts its values.
#[track_caller]
fn assert_schema_keeps(released: &Value, today: &Value, at: &str) {
    let is_widened = released["type"] == "integer" && today["type"] == "number";
    assert!(
        today["type"] == released["type"] || is_widened,
        "{at}: {today}"
    );
    // Only a call with `count_by`, which no released program makes, is answered without items.
    let mut required = released["required"].clone();
    if let (Some(names), Some(_)) = (required.as_array_mut(), today["properties"].get("counts")) {
        names.retain(|name| name != "items");
    }
    assert_eq!(today["required"], required, "{at}");
    assert_eq!(today["enum"], released["enum"], "{at}");
    for (name, property) in released["properties"].as_object().into_iter().flatten() {
        assert_schema_keeps(
            property,
            &today["properties"][name],
            &format!("{at}/{name}"),
        );
    }
    if let Some(items) = released.get("items") {
        assert_schema_keeps(items, &today["items"], &format!("{at}/items"));
    }
}

/// A footnote has gained a link back to its reference.
fn without_links_back(html: &str) -> String {
    // In the feed, HTML is escaped.
    let added = r#" id=("|&quot;)fnref:1:1("|&quot;)| (<|&lt;)a href=[^ ]*#fnref:.*?/a(>|&gt;)"#;
    let added = Regex::new(added).unwrap();
    added.replace_all(html, "").into_owned()
}

/// As "Stability" in docs/output.md lists them.
fn is_internal(path: &str) -> bool {
    path.starts_with(".toolpress/")
        || path.ends_with("/spec.json")
        || (path.starts_with("agent/") && path.contains("/index/"))
}

#[test]
fn a_released_folder_answers_as_it_did() {
    for (label, released, today) in replay(&sources_with_released_output()) {
        assert_eq!(today, released, "{label}");
    }
}

#[test]
fn a_build_over_a_released_folder_gives_the_clean_result() {
    let sites = [sources(), sources_with_released_output()];
    for site in &sites {
        std::fs::remove_file(site.path("content/recipes/salad.md")).unwrap();
        site.write("public/notes.txt", "The owner's own file.");
        site.build();
    }
    assert!(released_files().contains_key("recipes/salad/index.html"));
    assert!(!sites[1].has("recipes/salad") && sites[1].has("notes.txt"));
    assert_eq!(differing(&sites[0].outputs(), &sites[1].outputs()), NONE);
}

#[test]
fn released_sources_keep_every_stable_path_and_what_it_holds() {
    let site = sources().built();
    for (path, bytes) in released_files()
        .into_iter()
        .filter(|(path, _)| !is_internal(path))
    {
        let released = String::from_utf8(bytes).unwrap();
        let today = without_links_back(&site.read(&path));
        if path.starts_with("agent/tools/") {
            assert_keeps(
                &serde_json::from_str(&released).unwrap(),
                &site.json(&path),
                &path,
            );
        } else if path.ends_with(".html") {
            // The theme prints the template variables in its body.
            assert_eq!(
                between(&today, "<body", "</body>"),
                between(&released, "<body", "</body>"),
                "{path}"
            );
        } else if path.ends_with(".md") {
            assert!(today.starts_with(&released), "{path}: {today}");
        } else if !path.starts_with("agent/") && path != "llms.txt" {
            assert_eq!(today, released, "{path}");
        }
    }
}

#[test]
fn released_sources_keep_every_argument_and_answer_field() {
    let site = sources().built();
    for (label, mut released, today) in replay(&site) {
        // Which passage answers best is search's to judge.
        let items = released.get_mut("items").and_then(Value::as_array_mut);
        for (number, item) in items.into_iter().flatten().enumerate() {
            if let Some(excerpt) = item.get_mut("excerpt") {
                *excerpt = today["items"][number]["excerpt"].clone();
                assert!(
                    excerpt.as_str().is_some_and(|own| !own.is_empty()),
                    "{label}"
                );
            }
        }
        assert_keeps(&released, &today, &label);
    }

    let released_json =
        |path: &str| serde_json::from_slice::<Value>(&released_files()[path]).unwrap();
    let (manifest, today) = (
        released_json("agent/tools.json"),
        site.json("agent/tools.json"),
    );
    for key in ["format", "site", "openapi"] {
        assert_keeps(&manifest[key], &today[key], key);
    }
    for released in manifest["tools"].as_array().unwrap() {
        let name = released["name"].as_str().unwrap();
        let today = site.contract(name);
        for key in ["title", "annotations", "url", "page_url", "examples"] {
            assert_keeps(&released[key], &today[key], &format!("{name}/{key}"));
        }
        for key in ["inputSchema", "outputSchema"] {
            assert_schema_keeps(&released[key], &today[key], &format!("{name}/{key}"));
        }
    }
    let operations = site.json("agent/openapi.json");
    for (path, released) in released_json("agent/openapi.json")["paths"]
        .as_object()
        .unwrap()
    {
        assert_eq!(
            operations["paths"][path]["get"]["operationId"], released["get"]["operationId"],
            "{path}"
        );
    }
}
