//! Feeds arbitrary bytes to the parsers that we wrote. `tests/fuzz/run` drives these, and so do the
//! property tests.

mod pruning;
mod values;

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use bytes::Bytes;
use serde_json::{Value, json};

pub use self::pruning::pruning;
pub use self::values::values;
use crate::base::drawing::plain_text;
use crate::base::json::plain;
use crate::base::source::Source;
use crate::formats::{Document, Format};
use crate::markdown::{self, Parsed, Syntax};
use crate::pipeline::Pipeline;
use crate::pipeline::run::{Built, Request};
use crate::runtime::files::Files;
use crate::runtime::{answer, error_code};
use crate::site::entry::{Entry, Generator};
use crate::tools::{Tool, ToolKind};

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
  filters:
    max: { field: price, op: lte }
    day: { op: gte }
    start: { op: gte }
    opens: { op: lte }
    text: { op: excludes }
    id: {}
    sold: {}
";
pub const THINGS: &str = "
- { id: C++, text: running trains 新幹線, price: 1.5, day: 2026-01-01, sold: true, opens: '9:30' }
- { id: 東京, text: a train runs to the café, price: 20, day: 2025-06-30, sold: false }
- { id: a/b, text: trains, price: 3, day: 2024-02-29, sold: false, start: 2026-01-01T09:00Z }
";

/// It has each argument that `TOOLS` lacks.
const EVENTS_TOOL: &str = "
- name: events
  description: Events.
  from: data/events
  search: [name]
  filters:
    at: { op: during, field: [start, end] }
    open: { op: during, field: [opens, closes], days: days }
    day: { field: days }
    most: { field: price, op: lte }
    longest: { field: length, op: lte }
    since: { field: month, op: gte }
    priced: { field: price, op: exists }
    tags: { many: all }
  sorts: [price, length, name]
  count_by: [tags, days]
  stats: [price, length, month]
";
const EVENTS: &str = "
- { name: Room 9, start: 2026-04-01, end: 2026-04-03T18:00, days: Mon-Fri, opens: 9am, closes: 5pm, price: '¥1,200', length: '52:05', month: June 2019, tags: [a, b] }
- { name: Room 10, start: 2026-05-01T09:00+09:00, days: Sat, opens: 10pm, closes: 2am, price: ¥80, length: '1:48:30', month: May 2020, tags: [b] }
- { name: 祭り, start: 2027-01-01, days: Sun, opens: 10am, closes: 11am, price: 時価, length: '30:00', month: April 2026, tags: [] }
";

const CONFIG: &str = "
base_url: https://example.org/repo/
max_answer_chars: 700
highlight: false
theme: minimal
";

static SITE: LazyLock<Built> = LazyLock::new(|| {
    let post = "## Two\n\nA paragraph about trains.\n\n".repeat(40);
    build(&[
        ("toolpress.yaml", CONFIG),
        ("data/agent_tools.yaml", &[TOOLS, EVENTS_TOOL].concat()),
        ("data/events.yaml", EVENTS),
        ("data/things.yaml", THINGS),
        ("content/a.md", &post),
    ])
});

/// A page, and the same text as each kind of data file.
pub fn front_matter(bytes: &[u8]) {
    let source = Source::new("content/page.md", String::from_utf8_lossy(bytes));
    for format in [
        Format::Yaml,
        Format::Json,
        Format::Toml,
        Format::Csv,
        Format::Bibtex,
    ] {
        match Document::whole(&source, format) {
            Ok(document) => {
                assert!(!document.root.published().is_null() || document.root.is_null())
            }
            Err(error) => assert!(error.span.is_some() && !plain_text([&error]).is_empty()),
        }
    }
    match Entry::parse("page.md", &source, &jiff::tz::TimeZone::UTC, Generator::Own) {
        Err(error) => assert!(
            error.span.is_some() && error.hint.is_some() && !plain_text([&error]).is_empty()
        ),
        Ok(entry) => {
            _ = (
                crate::site::lints::front_matter(&entry),
                crate::site::address::of_page(&entry, &Default::default(), ""),
                crate::site::address::aliases(&entry, "a/b/").count(),
            );
            let resolve =
                |url: &str| crate::base::urls::is_local(url).then(|| format!("/repo/{url}"));
            let context = markdown::Context {
                file: None,
                title: entry.title.as_deref().unwrap_or_default(),
                page_url: "https://example.org/",
                origin: "https://example.org",
                resolve: &resolve,
            };
            let settings = crate::config::MarkdownSettings {
                math: crate::config::Math::Mathml,
                autolink: true,
                emoji: true,
                wikilinks: true,
                image_sizes: true,
                shortcodes: None,
            };
            let text = Parsed::new(entry.markdown(), Syntax::new(settings))
                .render(&context, None)
                .text;
            assert!(
                text.blocks.is_sorted_by_key(|block| block.end)
                    && text
                        .blocks
                        .iter()
                        .all(|block| text.markdown.is_char_boundary(block.end))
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
        _ = crate::publish::origin_trial::expiry(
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
    was_read: AtomicBool,
}

impl Files for Damaged<'_> {
    fn get(&self, path: &str) -> Result<Option<Bytes>, String> {
        if !path.contains(self.part) {
            return Files::get(&SITE.outputs, path);
        }
        self.was_read.store(true, Ordering::Relaxed);
        Ok(Some(self.bytes.clone()))
    }
}

/// Each kind of file that a runtime reads, by a part of its name, with a call that reads it.
fn index_calls() -> [(&'static str, &'static str, Value); 14] {
    let search = json!({ "query": "train 新幹線", "max": 30, "page": 2 });
    // Its echo leaves so little room that the items' sizes matter.
    let long_search = json!({ "query": format!("train{}", " ".repeat(350)) });
    [
        ("/terms-", "find", search.clone()),
        ("/vocabulary", "find", search.clone()),
        ("/positions-", "find", json!({ "query": "\"train\"" })),
        ("/words-", "find", json!({ "query": "trian" })),
        ("/sections-", "get_page", json!({ "id": "a#two" })),
        ("/records-", "find", search.clone()),
        ("/filter-", "find", search.clone()),
        ("/filter-", "find", json!({ "text": "x" })),
        ("/filter-", "find", json!({ "day": "2025" })),
        ("/filter-", "find", json!({ "start": "2026-01-01T08:00Z" })),
        ("/sizes", "find", long_search),
        ("find/spec", "find", search),
        ("/keys-", "one", json!({ "id": "c++" })),
        ("one/spec", "one", json!({ "id": "c++" })),
    ]
}

/// Real files of each kind, for a fuzzer to start from.
pub fn index_samples() -> Vec<Bytes> {
    let calls = index_calls();
    let is_read = |path: &str| calls.iter().any(|(part, ..)| path.contains(part));
    let samples = SITE.outputs.iter().filter(|output| is_read(&output.path));
    samples
        .filter_map(|output| output.body.read().ok())
        .collect()
}

/// Panics unless the answer has the shape of this tool's, or is an error with one of these codes.
fn assert_sound(answer: &Value, tool: &Tool, codes: &[&str]) {
    if let Some(code) = error_code(answer) {
        assert!(codes.contains(&code), "{answer}");
        assert!(answer["error"]["message"].is_string(), "{answer}");
        return;
    }
    assert!(answer.is_object(), "{answer}");
    for field in tool.output()["required"].as_array().into_iter().flatten() {
        assert!(answer.get(plain(field)).is_some(), "{answer}");
    }
    if let Some(items) = answer["items"].as_array() {
        assert!(
            answer["total"].as_u64() >= Some(items.len() as u64),
            "{answer}"
        );
    }
}

/// As each file of an index. Bytes that aren't JSON must fail the call as `unavailable`.
pub fn index_file(bytes: &[u8]) {
    let is_json = serde_json::from_slice::<Value>(bytes).is_ok();
    for (part, name, input) in index_calls() {
        let tool = SITE
            .tools
            .iter()
            .find(|tool| tool.name() == name)
            .expect("a tool of the site");
        assert_sound(&answer(&SITE.outputs, name, &input), tool, &[]);

        let files = Damaged {
            part,
            bytes: Bytes::copy_from_slice(bytes),
            was_read: AtomicBool::new(false),
        };
        let found = answer(&files, name, &input);
        assert!(files.was_read.into_inner(), "{input} doesn't read {part}");
        if !is_json {
            assert_eq!(error_code(&found), Some("unavailable"), "{part}: {found}");
        } else if part.ends_with("spec") {
            // A spec says what kind of tool it is, and which arguments it takes.
            assert!(found.is_object(), "{found}");
        } else if part == "/keys-" {
            assert_sound(&found, tool, &["unavailable", "not_found"]);
        } else {
            assert_sound(&found, tool, &["unavailable"]);
        }
    }
}

/// As the whole input, as the text of each argument, and as a tool's name.
pub fn arguments(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let whole: Value = serde_json::from_str(&text).unwrap_or_default();
    for tool in &SITE.tools {
        let call = |input: &Value| answer(&SITE.outputs, tool.name(), input);
        let codes: &[&str] = match tool.kind() {
            ToolKind::Lookup => &["invalid_arguments", "not_found"],
            _ => &["invalid_arguments"],
        };
        assert_sound(&call(&whole), tool, codes);
        for (name, property) in &tool.input().properties {
            // Any short text is a fine query, so that one can't fail.
            let is_query = name == "query" && property.max_length >= Some(text.chars().count());
            let codes = if is_query { &[] } else { codes };
            assert_sound(&call(&json!({ name: text })), tool, codes);
        }
    }
    if SITE.tools.iter().all(|tool| tool.name() != text) {
        let found = answer(&SITE.outputs, &text, &whole);
        assert_eq!(error_code(&found), Some("not_found"), "{found}");
    }
}

/// As tool definitions, their data and a page, with a form feed between them, through a whole
/// build.
pub fn site(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let parts = ["data/agent_tools.yaml", "data/things.yaml", "content/a.md"]
        .into_iter()
        .zip(text.split('\u{c}'));
    assert_builds_or_explains(&Vec::from_iter(parts.chain([("toolpress.yaml", CONFIG)])));
}

fn assert_builds_or_explains(files: &[(&str, &str)]) {
    let (_folder, request) = scratch(files);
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

/// As a query, also between quotes. Any short text is a fine one.
pub fn query(bytes: &[u8]) {
    let text: String = String::from_utf8_lossy(bytes).chars().take(200).collect();
    let can_search = |tool: &&Tool| tool.input().properties.contains_key("query");
    for tool in SITE.tools.iter().filter(can_search) {
        for query in [text.clone(), format!("\"{text}\"")] {
            assert_sound(
                &answer(&SITE.outputs, tool.name(), &json!({ "query": query })),
                tool,
                &[],
            );
        }
    }
}

/// As a page's text, with every Markdown setting on. Its length chooses whose shortcodes it has.
pub fn shortcodes(bytes: &[u8]) {
    const COMPONENT: &str =
        "{% component note(a = 0, b = '') %}{{ a }}{{ b }}{{ body }}{% endcomponent %}";
    let dialect = ["hugo", "zola", "jekyll"][bytes.len() % 3];
    let settings = "math: mathml, autolink: true, emoji: true, wikilinks: true, image_sizes: true";
    let config =
        format!("{CONFIG}builtin_tools: []\nmarkdown: {{ {settings}, shortcodes: {dialect} }}");
    let page = format!("---\ntitle: A\n---\n{}", String::from_utf8_lossy(bytes));
    assert_builds_or_explains(&[
        ("toolpress.yaml", &config),
        ("templates/note.html", COMPONENT),
        ("content/a.md", &page),
    ]);
}

/// As another generator's page, beside a hidden one. A second `inject` changes nothing.
pub fn html(bytes: &[u8]) {
    let hidden = "<title>B</title><meta name=robots content=noindex>\
                  <p>A paragraph about trains, and no more.";
    let (folder, request) = scratch(&[("toolpress.yaml", CONFIG), ("public/b.html", hidden)]);
    let public = folder.path().join("public");
    std::fs::write(public.join("index.html"), bytes).expect("a file");
    let inject = || {
        let progress = Default::default();
        let crate::inject::Injected { built, edits, .. } =
            crate::inject::prepare(&request, &public, &Default::default(), &progress).value?;
        let writer = crate::output::record::Writer::Inject;
        built.write(&public, writer, &edits, &progress).ok()
    };
    assert!(inject().is_some());
    assert_eq!(inject().map(|written| written.changed), Some(0));
}
