//! What users stored with a release still opens. `tests/formats/` has the samples.

use std::collections::BTreeMap;
use std::path::PathBuf;

use regex::Regex;
use serde_json::Value;

use crate::support::*;

/// A folder of `tests/formats/`.
struct Sample {
    format: &'static str,
    calls: usize,
    /// A page's source, and the folder that it is published in.
    page: (&'static str, &'static str),
}

const SAMPLES: [Sample; 2] = [
    Sample {
        format: "1",
        calls: 41,
        page: ("content/recipes/salad.md", "recipes/salad"),
    },
    Sample {
        format: "2",
        calls: 40,
        page: ("content/news/roof.md", "news/roof"),
    },
];

impl Sample {
    fn path(&self, name: &str) -> PathBuf {
        repository("tests/formats").join(self.format).join(name)
    }

    fn released_files(&self) -> BTreeMap<String, Vec<u8>> {
        files(&self.path("public"))
    }

    fn sources(&self) -> Site {
        let site = Site::new();
        for (path, bytes) in files(&self.path("site")) {
            site.write(&path, bytes);
        }
        site
    }

    fn sources_with_released_output(&self) -> Site {
        let site = self.sources();
        for (path, bytes) in self.released_files() {
            site.write(&format!("public/{path}"), bytes);
        }
        site
    }
}

/// The wording of an error may change, but not its code.
fn without_message(mut answer: Value) -> Value {
    if let Some(error) = answer.get_mut("error") {
        assert!(error["message"].take().is_string());
    }
    answer
}

/// Makes each recorded call, and gives a label, the released answer and today's.
fn replay(sample: &Sample, site: &Site) -> Vec<(String, Value, Value)> {
    let recorded = std::fs::read_to_string(sample.path("calls.jsonl")).unwrap();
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
    assert_eq!(answers.len(), sample.calls);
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

/// Each match of a pattern's group.
fn found(pattern: &str, text: &str) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    pattern
        .captures_iter(text)
        .map(|found| found[1].to_owned())
        .collect()
}

/// A theme's markup may change, but readers keep each word of a page and each link on it.
fn assert_page_keeps(released: &str, today: &str, path: &str) {
    let words = |html: &str| {
        let text = found(">([^<]+)", between(html, "<body", "</body>")).join(" ");
        found(r"(\w+)", &text)
    };
    let mut shown = words(today).into_iter();
    for word in words(released) {
        assert!(shown.any(|other| other == word), "{path} lost `{word}`");
    }
    // The switcher of languages may lead nearer to the reader's place.
    let switcher = Regex::new("<a [^>]* hreflang=").unwrap();
    let links = |html| found(r#"(?:href|src)="([^"]*)""#, &switcher.replace_all(html, ""));
    for link in links(released) {
        assert!(links(today).contains(&link), "{path} lost {link}");
    }
}

/// As "Stability" in docs/output.md lists them.
fn is_internal(path: &str) -> bool {
    path.starts_with(".toolpress/")
        || path.ends_with("/spec.json")
        || (path.starts_with("agent/") && path.contains("/index/"))
}

#[test]
fn a_released_folder_answers_as_it_did() {
    for sample in &SAMPLES {
        for (label, released, today) in replay(sample, &sample.sources_with_released_output()) {
            assert_eq!(today, released, "{label}");
        }
    }
}

#[test]
fn a_build_over_a_released_folder_gives_the_clean_result() {
    for sample in &SAMPLES {
        let (source, folder) = sample.page;
        let sites = [sample.sources(), sample.sources_with_released_output()];
        for site in &sites {
            std::fs::remove_file(site.path(source)).unwrap();
            site.write("public/notes.txt", "The owner's own file.");
            site.run(&["build"]).exits(0);
        }
        assert!(
            sample
                .released_files()
                .contains_key(&format!("{folder}/index.html"))
        );
        assert!(!sites[1].has(folder) && sites[1].has("notes.txt"));
        assert_eq!(differing(&sites[0].outputs(), &sites[1].outputs()), NONE);
    }
}

#[test]
fn released_sources_keep_every_stable_path_and_what_it_holds() {
    for sample in &SAMPLES {
        let site = sample.sources().built();
        for (path, bytes) in sample.released_files() {
            if !is_internal(&path) {
                assert_file_keeps(
                    sample,
                    &path,
                    &String::from_utf8(bytes).unwrap(),
                    &site.read(&path),
                );
            }
        }
    }
}

fn assert_file_keeps(sample: &Sample, path: &str, released: &str, today: &str) {
    let json = |text| serde_json::from_str::<Value>(text).unwrap();
    if path.starts_with("agent/tools/") {
        assert_keeps(&json(released), &json(today), path);
    } else if path.ends_with(".html") {
        // "For agents" explains the tools in words that may change.
        if !path.ends_with("agents/index.html") {
            assert_page_keeps(released, today, path);
        }
    } else if path.ends_with(".md") {
        assert!(today.starts_with(released), "{path}: {today}");
    } else if path.ends_with(".xml") {
        let facts = |xml| {
            found(
                "<(?:id|guid|loc|title|updated|pubDate|lastmod)[^>]*>([^<]*)",
                xml,
            )
        };
        assert_eq!(facts(today), facts(released), "{path}");
    } else if files(&sample.path("site"))
        .keys()
        .any(|source| source.ends_with(path.rsplit('/').next().unwrap()))
    {
        assert_eq!(today, released, "{path}");
    }
}

#[test]
fn a_spec_asks_a_released_reader_to_upgrade() {
    let site = SAMPLES[1].sources().built();
    let specs = site
        .outputs()
        .into_keys()
        .filter(|path| path.ends_with("/spec.json"));
    let formats = Vec::from_iter(specs.map(|path| site.json(&path)["format"].clone()));
    assert_eq!(formats, [3; 5]);
}

#[test]
fn released_sources_keep_every_argument_and_answer_field() {
    for sample in &SAMPLES {
        assert_tools_keep(sample);
    }
}

fn assert_tools_keep(sample: &Sample) {
    let site = sample.sources().built();
    for (label, mut released, today) in replay(sample, &site) {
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
        |path: &str| serde_json::from_slice::<Value>(&sample.released_files()[path]).unwrap();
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
        if released["title"].is_string() {
            assert_eq!(today["title"], released["title"]);
        }
        for key in ["annotations", "url", "page_url", "examples"] {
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
