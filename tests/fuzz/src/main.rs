//! Fuzzes the parser that `PARSER` names. `run` builds and starts this.
#![no_main]

use std::sync::LazyLock;

use toolpress::fuzzing;

static PARSER: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("PARSER").as_deref() {
    Ok("front-matter") => fuzzing::front_matter,
    Ok("token") => fuzzing::token,
    Ok("index") => fuzzing::index_file,
    Ok("arguments") => fuzzing::arguments,
    other => panic!("no such parser: {other:?}"),
});

/// Starts the corpus off with input that gets deep into the parser.
fn seed() {
    let corpus = std::path::PathBuf::from(std::env::var("CORPUS").expect("CORPUS names a folder"));
    let texts = [
        "---\ntitle: &a 1.10\ndate: 2026-03-01 9:05 +0900\ntags: [a, *a]\nx: {<<: {b: 1}}\n---\n# T {#t}\n\n[a](b) ![c][d] <a href=e><!-- f -->\n\n[d]: /g\n",
        "+++\ntitle = \"a\"\n+++\n| a |\n|---|\n| $b$ |\n\n```c\nx\n```\n",
        "sep=;\nid;price\n007;\"1,5\"\n",
        r#"{"origin":"https://example.org:443","feature":"WebMCP","expiry":1800000000,"isSubdomain":true}"#,
        r#"{"query":"running 新幹線","max":"20","day":"2026-01","page":2,"sold":"TRUE"}"#,
        r#"{"id":"https://example.org/repo/a/index.md#x","part":2}"#,
    ];
    let samples = texts
        .map(|text| text.as_bytes().to_vec())
        .into_iter()
        .chain(fuzzing::index_samples().into_iter().map(Vec::from));
    for (number, sample) in samples.enumerate() {
        std::fs::write(corpus.join(format!("seed-{number}")), sample).expect("the corpus is writable");
    }
}

libfuzzer_sys::fuzz_target!(init: seed(), |bytes: &[u8]| PARSER(bytes));
