//! The built-in `get_page`, twins and llms.txt.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn every_id_and_url_from_a_search_opens() {
    let mut site = Site::at("https://example.org/blog/")
        .page("_index.md", "", "word")
        .page("x.md", "url: /x.html", "word");
    for name in [
        "blog/a",
        "a",
        "東京",
        "Two Words",
        "100%",
        "a%20b",
        "C#",
        "v1.2",
    ] {
        site = site.page(&format!("{name}.md"), "", "word");
    }
    let site = site.built();
    let hits = site.call("search_pages", json!({ "query": "word" }))["items"].take();
    assert_eq!(hits.as_array().unwrap().len(), 10);
    for hit in hits.as_array().unwrap() {
        let path = json!(
            hit["url"]
                .as_str()
                .unwrap()
                .strip_prefix("https://example.org")
                .unwrap()
        );
        for id in [&hit["id"], &hit["url"], &path] {
            assert_eq!(
                site.call("get_page", json!({ "id": id }))["id"],
                hit["id"],
                "{id}"
            );
        }
    }
}

#[test]
fn other_spellings_of_an_address_open_the_page() {
    let site = Site::new()
        .page("blog/a.md", "title: A", "Some *text*.")
        .built();
    let page = json!({ "id": "blog/a", "title": "A", "url": "https://example.org/blog/a/", "text": "Some *text*." });
    for id in [
        "/blog/a",
        "blog/a/index.html",
        "/blog/a/index.md",
        "https://example.org/blog/a/?x=1#top",
        "Blog/A",
    ] {
        assert_eq!(site.call("get_page", json!({ "id": id })), page, "{id}");
    }
    assert_error(
        &site.call("get_page", json!({ "id": "https://example.net/blog/a/" })),
        "not_found",
        &[],
    );
    assert_error(
        &site.call("get_page", json!({ "id": "blog/b" })),
        "not_found",
        &[r#"Near matches: "blog/a""#],
    );
}

/// The texts of a page's parts, each checked against the budget and against its file.
fn parts(body: &str) -> Vec<String> {
    let site = Site::new()
        .config("max_answer_chars: 600")
        .page("a.md", "title: A", body)
        .built();
    let count = site.call("get_page", json!({ "id": "a" }))["parts"]
        .as_u64()
        .unwrap();
    let answers: Vec<Value> = (1..=count)
        .map(|part| site.call("get_page", json!({ "id": "a", "part": part })))
        .collect();
    for pair in answers.windows(2) {
        assert_eq!(pair[0]["next_part"], pair[1]["part"]);
        assert_eq!(site.follow(&pair[0]["next_href"]), pair[1]);
    }
    assert!(
        answers
            .iter()
            .all(|answer| answer.to_string().encode_utf16().count() <= 600)
    );
    assert_eq!(answers.last().unwrap().get("next_part"), None);
    let past = site.call("get_page", json!({ "id": "a", "part": count + 1 }));
    assert_error(&past, "invalid_arguments", &[&format!("at most {count}")]);
    column(&answers.into(), "text")
}

#[test]
fn a_long_page_breaks_between_blocks_and_loses_nothing() {
    let body = (0..20)
        .map(|n| format!("Paragraph {n} has \"quotes\",\nan emoji 🌊 and an end."))
        .collect::<Vec<_>>()
        .join("\n\n");
    let parts = parts(&body);
    assert_eq!(parts.concat(), body);
    assert!(
        parts
            .iter()
            .all(|part| part.starts_with("Paragraph") && part.trim_end().ends_with("end."))
    );
}

#[test]
fn a_block_too_long_for_a_part_is_split_and_keeps_its_fence() {
    let unbroken = "語".repeat(1000);
    assert_eq!(parts(&unbroken).concat(), unbroken);
    let code = parts(&format!("```c\n{}```", "int x = 1;\n".repeat(100)));
    assert!(
        code.iter()
            .all(|part| part.starts_with("```c\n") && part.trim_end().ends_with("\n```"))
    );
    assert_eq!(code.concat().matches("int x = 1;").count(), 100);
}

#[test]
fn a_twin_is_linked_from_its_page_and_from_llms_txt() {
    let site = Site::new()
        .config("title: Notes")
        .page("a.md", "title: A", "Text.")
        .built();
    assert_eq!(site.twin("a/index.md"), "# A\n\nText.\n");
    assert_has(
        &site.read("a/index.html"),
        &[r#"<link rel="alternate" type="text/markdown" href="/a/index.md">"#],
    );
    let links = [
        "[A](https://example.org/a/index.md): Text.",
        "(https://example.org/agent/tools.json)",
    ];
    assert_has(&site.read("llms.txt"), &links);
    assert!(site.read("llms.txt").starts_with("# Notes\n"));
}

#[test]
fn no_part_ends_with_a_heading() {
    for words in [60, 130, 260, 700] {
        let section = |number| {
            format!(
                "## Head {number}\n\n### Sub {number}\n\n{}",
                "words ".repeat(words).trim_end()
            )
        };
        let text = Vec::from_iter((0..6).map(section)).join("\n\n");
        let site = Site::new()
            .config("max_answer_chars: 2000")
            .page("a.md", "", &text)
            .built();
        let mut whole = String::new();
        for part in 1..=site.call("get_page", json!({ "id": "a" }))["parts"]
            .as_u64()
            .unwrap()
        {
            let answer = site.call("get_page", json!({ "id": "a", "part": part }));
            assert!(answer.to_string().len() <= 2000);
            let own = answer["text"].as_str().unwrap();
            assert!(own.trim_end().ends_with("words"), "{own}");
            whole.push_str(own);
        }
        assert_eq!(whole, text);
    }
}
