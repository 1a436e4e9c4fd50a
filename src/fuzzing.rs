//! Feeds arbitrary bytes to the parsers that we wrote. `tests/fuzz/run` drives these, and so do the property tests.

use std::sync::LazyLock;

use bytes::Bytes;
use serde_json::{Value, json};

use crate::base::diagnostic::plain_text;
use crate::base::source::Source;
use crate::base::walk::File;
use crate::commands::pipeline::Pipeline;
use crate::commands::run::{Built, Request};
use crate::formats::{Document, Format};
use crate::markdown::{self, Parsed};
use crate::runtime::files::Files;
use crate::runtime::{answer, error_code};
use crate::site::entry::{Entry, Generator};

/// A scratch site from `(path, text)` pairs, and a request for it.
fn scratch(files: &[(&str, &str)]) -> (tempfile::TempDir, Request) {
    let folder = tempfile::tempdir().expect("a scratch folder");
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().expect("a folder"))
            .and_then(|()| std::fs::write(path, text))
            .expect("a file");
    }
    let request = Request {
        site: folder.path().into(),
        ..Request::default()
    };
    (folder, request)
}

/// Builds a site in memory.
pub(crate) fn build(files: &[(&str, &str)]) -> Built {
    let (_folder, request) = scratch(files);
    let outcome = Pipeline::default().run(&request, &Default::default());
    outcome
        .value
        .unwrap_or_else(|| panic!("{}", plain_text(&outcome.diagnostics)))
}

pub const TOOLS: &str = "
- { name: one, description: One., from: data/things, key: id }
- name: find
  description: Find.
  from: data/things
  search: [id, text]
  page_size: 2
  filters: { max: { field: price, op: lte }, day: { op: gte }, text: { op: excludes }, id: {}, sold: {} }
";
pub const THINGS: &str = "
- { id: C++, text: running trains 新幹線, price: 1.5, day: 2026-01-01, sold: true }
- { id: 東京, text: a train runs to the café, price: 20, day: 2025-06-30, sold: false }
- { id: a/b, text: trains, price: 3, day: 2024-02-29, sold: false }
";

const CONFIG: &str =
    "base_url: https://example.org/repo/\nmax_answer_chars: 700\nhighlight: false\ntheme: minimal";

static SITE: LazyLock<Built> = LazyLock::new(|| {
    let post = "A paragraph about trains.\n\n".repeat(40);
    build(&[
        ("toolpress.yaml", CONFIG),
        ("data/agent_tools.yaml", TOOLS),
        ("data/things.yaml", THINGS),
        ("content/a.md", &post),
    ])
});

/// A page, and the same text as each kind of data file.
pub fn front_matter(bytes: &[u8]) {
    let source = Source::new("content/page.md", String::from_utf8_lossy(bytes));
    for format in [Format::Yaml, Format::Json, Format::Toml, Format::Csv] {
        _ = Document::whole(&source, format)
            .map(|document| document.root.published())
            .map_err(|error| plain_text([&error]));
    }
    let file = File {
        path: "page.md".into(),
        relative: "page.md".into(),
        name: source.name.clone(),
    };
    match Entry::parse(&file, &source, &jiff::tz::TimeZone::UTC, Generator::Own) {
        Err(error) => assert!(
            error.span.is_some() && error.hint.is_some() && !plain_text([&error]).is_empty()
        ),
        Ok(entry) => {
            _ = (
                crate::site::lints::front_matter(&entry),
                crate::site::address::of_page(&entry, &Default::default()),
                crate::site::address::aliases(&entry).count(),
            );
            let resolve =
                |url: &str| crate::site::links::is_local(url).then(|| format!("/repo/{url}"));
            let context = markdown::Context {
                file: None,
                title: entry.title.as_deref(),
                page_url: "https://example.org/",
                origin: "https://example.org",
                resolve: &resolve,
            };
            let text = Parsed::new(entry.markdown(), markdown::EXTENSIONS)
                .render(&context, None)
                .text;
            assert!(
                text.blocks.is_sorted()
                    && text
                        .blocks
                        .iter()
                        .all(|block| text.markdown.is_char_boundary(*block))
            );
        }
    }
}

/// As a token's text, as its decoded bytes, and as its payload.
pub fn token(bytes: &[u8]) {
    use base64::Engine;
    let encoded = |bytes: &[u8]| base64::engine::general_purpose::STANDARD.encode(bytes);
    let wrapped = [
        &[3][..],
        &[0; 64],
        &(bytes.len() as u32).to_be_bytes(),
        bytes,
    ]
    .concat();
    for text in [
        String::from_utf8_lossy(bytes).into_owned(),
        encoded(bytes),
        encoded(&wrapped),
    ] {
        _ = crate::publish::origin_trial::judge(
            &text,
            SITE.config.base.url(),
            jiff::Timestamp::UNIX_EPOCH,
        );
    }
}

/// The site, with other bytes in each file whose name has `part`.
struct Damaged<'a> {
    part: &'a str,
    bytes: Bytes,
}

impl Files for Damaged<'_> {
    fn get(&self, path: &str) -> Result<Option<Bytes>, String> {
        if path.contains(self.part) {
            Ok(Some(self.bytes.clone()))
        } else {
            Files::get(&SITE.outputs, path)
        }
    }
}

const INDEX_FILES: [&str; 7] = [
    "/terms-",
    "/records-",
    "/filter-",
    "/sizes",
    "/keys-",
    "find/spec",
    "one/spec",
];

/// Real files of each kind, for a fuzzer to start from.
pub fn index_samples() -> Vec<Bytes> {
    let samples = SITE
        .outputs
        .iter()
        .filter(|output| INDEX_FILES.iter().any(|part| output.path.contains(part)));
    samples
        .filter_map(|output| output.body.read().ok())
        .collect()
}

pub fn index_file(bytes: &[u8]) {
    for part in INDEX_FILES {
        let files = Damaged {
            part,
            bytes: Bytes::copy_from_slice(bytes),
        };
        for (tool, input) in [
            (
                "find",
                json!({ "query": "train 新幹線", "max": 30, "page": 2 }),
            ),
            ("find", json!({ "text": "x" })),
            ("one", json!({ "id": "c++" })),
        ] {
            assert!(answer(&files, tool, &input).is_object());
        }
    }
}

/// As the whole input, and as the text of each argument.
pub fn arguments(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let whole: Value = serde_json::from_str(&text).unwrap_or_default();
    for tool in &SITE.tools {
        for input in tool
            .input()
            .properties
            .keys()
            .map(|name| json!({ name: text }))
            .chain([whole.clone()])
        {
            let answer = answer(&SITE.outputs, tool.name(), &input);
            assert!(
                answer.is_object() && error_code(&answer) != Some("unavailable"),
                "{answer}"
            );
        }
    }
    _ = answer(&SITE.outputs, &text, &whole);
}

/// As tool definitions, their data and a page, with a form feed between them, through a whole build.
pub fn site(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let parts = ["data/agent_tools.yaml", "data/things.yaml", "content/a.md"]
        .into_iter()
        .zip(text.split('\u{c}'));
    let (_folder, request) = scratch(
        &parts
            .chain([("toolpress.yaml", CONFIG)])
            .collect::<Vec<_>>(),
    );
    let outcome = Pipeline::default().run(&request, &Default::default());
    assert!(
        outcome
            .diagnostics
            .iter()
            .all(|diagnostic| diagnostic.hint.is_some())
    );
    _ = plain_text(&outcome.diagnostics);
    for output in outcome.value.iter().flat_map(|built| built.outputs.iter()) {
        let body = output.body.read().expect("a body in memory");
        assert!(
            !output.path.ends_with(".json") || serde_json::from_slice::<Value>(&body).is_ok(),
            "{}",
            output.path
        );
    }
}

/// As another generator's page, beside a hidden one. A second `inject` changes nothing.
pub fn html(bytes: &[u8]) {
    let hidden = "<title>B</title><meta name=robots content=noindex><p>A paragraph about trains, and no more.";
    let (folder, request) = scratch(&[("toolpress.yaml", CONFIG), ("public/b.html", hidden)]);
    let public = folder.path().join("public");
    std::fs::write(public.join("index.html"), bytes).expect("a file");
    let inject = || {
        crate::commands::inject::run(&request, &public, &Default::default())
            .ok()?
            .value
    };
    assert!(inject().is_some());
    assert_eq!(inject().map(|(_, written)| written.changed), Some(0));
}
