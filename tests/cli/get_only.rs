//! What an agent with only GET finds: llms.txt, the twins of listings, and "For agents".

use serde_json::{Value, json};

use crate::support::*;

fn links(text: &str) -> Vec<String> {
    let urls = text.split("](https://example.org/").skip(1);
    urls.map(|rest| rest.split(')').next().unwrap().to_owned())
        .collect()
}

#[test]
fn llms_txt_fits_and_its_indexes_have_every_page_once() {
    let mut site = Site::new().page("about.md", "title: About", "Me.");
    let text = "A summary that is long enough to be cut short in its line of the index. ".repeat(3);
    for number in 0..900 {
        let year = if number < 600 { 2024 } else { 2025 };
        let section = if number % 9 == 0 { "notes" } else { "blog" };
        site = site.page(
            &format!("{section}/p{number}.md"),
            &format!("title: P\ndate: {year}-01-02"),
            &text,
        );
    }
    let site = site.page("secret/a.md", "agents: false", "Okapi.").built();
    let guide = site.read("llms.txt");
    assert_has(
        &guide,
        &["[About](", "[blog, 2025, part 1](", "[blog, 2024, part 2]("],
    );
    let mut files = vec![guide];
    let indexes = links(&files[0])
        .into_iter()
        .filter(|path| path.ends_with(".txt"));
    files.extend(indexes.map(|path| site.read(&path)));
    assert!(files.iter().all(|text| text.len() < 50_000));
    let mut twins = Vec::from_iter(
        links(&files.concat())
            .into_iter()
            .filter(|path| path.ends_with(".md")),
    );
    assert_eq!(twins.len(), 901);
    twins.sort();
    twins.dedup();
    assert_eq!(twins.len(), 901);
    assert_lacks(&files.concat(), &["secret"]);
}

#[test]
fn listings_have_twins_without_what_is_hidden() {
    let site = Site::new()
        .config("title: Notes\ndescription: On boats.\npaginate: 2\narchive: true")
        .page("blog/_index.md", "title: Blog", "Welcome.")
        .page(
            "blog/a.md",
            "title: A\ndate: 2026-01-03\ntags: [tides]",
            "First.",
        )
        .page(
            "blog/b.md",
            "title: Okapi\ndate: 2026-01-02\ntags: [tides, okapi]\nagents: false",
            "Text.",
        )
        .page("blog/c.md", "title: C\ndate: 2026-01-01", "Third.")
        .page("okapis/d.md", "agents: false", "Text.")
        .built();
    assert_eq!(
        site.twin("blog/index.md"),
        "# Blog\n\nWelcome.\n\n- [A](https://example.org/blog/a/index.md): 2026-01-03. First.\n\n\
         [Next page](https://example.org/blog/page/2/index.md)\n"
    );
    assert_eq!(
        links(&site.twin("blog/page/2/index.md")),
        ["blog/c/index.md", "blog/index.md"]
    );
    assert_eq!(
        site.twin("tags/index.md"),
        "# Tags\n\n- [tides](https://example.org/tags/tides/index.md): 1 page\n"
    );
    assert_has(&site.twin("index.md"), &["# Notes\n\nOn boats.\n\n- [A]("]);
    assert_eq!(links(&site.twin("archive/index.md")).len(), 2);
    assert_has(
        &site.twin("agents/index.md"),
        &["toolpress mcp https://example.org/"],
    );
    assert_has(
        &site.read("tags/tides/index.html"),
        &[r#"href="/tags/tides/index.md""#],
    );
    let twins = site
        .mentioning("okapi")
        .into_iter()
        .filter(|path| path.ends_with(".md"));
    assert_eq!(Vec::from_iter(twins), NONE);
}

#[test]
fn a_listing_of_another_generator_has_a_twin() {
    let page = |body: &str| format!("<title>T</title><main>{body}</main>");
    let site = Site::new()
        .file(
            "public/blog/index.html",
            page("<ul><li><a href=a/>A</a><li><a href=b/>Okapi</a></ul>"),
        )
        .file("public/blog/a/index.html", page("<p>Tides turn."))
        .file(
            "public/blog/b/index.html",
            format!("<meta name=robots content=noindex>{}", page("<p>Okapi.")),
        );
    site.run(&["inject", "public"]).exits(0);
    assert_eq!(
        site.twin("blog/index.md"),
        "# T\n\n- [T](https://example.org/blog/a/index.md): Tides turn.\n"
    );
}

#[test]
fn a_page_with_only_a_description_has_it_as_its_text() {
    let site = Site::new()
        .page("a.md", "title: A\ndescription: Open *daily*, 5 < 6.", "")
        .built();
    let text = site.call("get_page", json!({ "id": "a" }))["text"].clone();
    assert_has(text.as_str().unwrap(), &["Open ", "daily", "5 \\< 6."]);
    assert_eq!(
        site.twin("a/index.md").trim(),
        format!("# A\n\n{}", text.as_str().unwrap().trim())
    );
}

#[test]
fn each_curl_command_gives_its_calls_answer_or_says_why_not() {
    const NOTE: &str = "A static file can";
    for theme in ["default", "minimal"] {
        for (example, file) in [
            ("{}", "t.json"),
            ("{ kind: Light }", "t/by/kind/light.json"),
            ("{ count_by: kind }", "t/counts/kind.json"),
            ("{ query: lamp }", "t/all.json"),
        ] {
            let keys = format!(
                "search: name\ncount_by: kind\nfilters: {{ kind: {{ static: true }} }}\nexamples: [{example}]"
            );
            let site = Site::new()
                .with_page()
                .config(&format!("theme: {theme}"))
                .data_tool("yaml", PRODUCTS, &keys)
                .built();
            let page = site.read("agents/index.html");
            assert_has(
                &page,
                &[
                    &format!("curl https://example.org/agent/tools/{file}<"),
                    "/all.json\"",
                ],
            );
            assert_eq!(
                page.contains(NOTE),
                file == "t/all.json",
                "{theme} {example}"
            );
            if !page.contains(NOTE) {
                let arguments: Value = site.contract("t")["examples"][0].clone();
                assert_includes(
                    &site.json(&format!("agent/tools/{file}")),
                    &site.call("t", arguments),
                    file,
                );
            }
            for output in ["index.html", "404.html", "search/index.html"] {
                assert_has(
                    site.read(output).split_once("<body>").unwrap().1,
                    &[r#"href="/llms.txt""#],
                );
            }
        }
    }
}
