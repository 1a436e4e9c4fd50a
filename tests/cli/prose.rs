//! Markdown as people type it comes out as they meant it, with no setting.

use serde_json::json;

use crate::support::*;

fn html(markdown: &str) -> String {
    rendered("", markdown).0
}

#[test]
fn emphasis_works_beside_wide_punctuation() {
    for (markdown, wanted) in [
        (
            "次は**「予約」**を押します。",
            "次は<strong>「予約」</strong>を押します。",
        ),
        (
            "**注意。**これは*（例）*です",
            "<strong>注意。</strong>これは<em>（例）</em>です",
        ),
        (
            "これは**`code`**です",
            "これは<strong><code>code</code></strong>です",
        ),
        ("値は**50%**です", "値は<strong>50%</strong>です"),
        ("这是~~“旧”~~的", "这是<del>“旧”</del>的"),
        (
            "**스크립트(script)**는",
            "<strong>스크립트(script)</strong>는",
        ),
        ("`**「予約」**を`", "<code>**「予約」**を</code>"),
        ("a**(b)**c", "a**(b)**c"),
    ] {
        let (html, text) = rendered("", markdown);
        assert_eq!(html, format!("<p>{wanted}</p>"));
        assert_eq!(text, markdown);
    }
}

#[test]
fn a_line_break_is_no_space_in_a_script_without_spaces() {
    let site = one_page("", "図書\n館と**本**\n棚。\n한국\n어 and\nmore").built();
    let found = site.call("search_pages", json!({}));
    assert_eq!(
        found["items"][0]["summary"],
        "図書館と本棚。 한국 어 and more"
    );
    assert_eq!(
        site.ids("search_pages", json!({ "query": "\"図書館\"" })),
        ["a"]
    );
}

#[test]
fn a_formula_is_one_whatever_its_lines_look_like() {
    for tex in [
        "A\n=\nB",
        "a\n- b\n+ c",
        "a\n> b",
        "a\n# b",
        "a_1 *b* c_2\n---\nd",
    ] {
        let markdown = format!("$$\n{tex}\n$$");
        let (html, text) = rendered("", &markdown);
        let shown = markdown.replace('>', "&gt;");
        assert_eq!(
            html,
            format!(r#"<p><span class="math display">{shown}</span></p>"#)
        );
        assert_eq!(text, markdown);
    }
    assert_has(
        &html("> $$\n> A\n> =\n> B\n> $$"),
        &["$$\n A\n =\n B\n $$</span>"],
    );
    assert_has(&html("Café $$\n- cheap\n- Bar $$"), &["<li>cheap</li>"]);
}

#[test]
fn footnotes_stand_at_the_foot_by_number_and_link_back() {
    let markdown = "A.[^z] B.[^a][^z]\n\n[^a]: Second.\n\n[^z]: First.\n\nMore.";
    let (html, text) = rendered("", markdown);
    let place = |part: &str| html.find(part).unwrap_or_else(|| panic!("{part}: {html}"));
    assert!(
        ["More.", r#"id="z""#, "First.", r#"id="a""#, "Second."]
            .map(place)
            .is_sorted()
    );
    for id in ["fnref:1:1", "fnref:1:2", "fnref:2:1"] {
        assert!(place(&format!(r#"id="{id}""#)) < place(&format!(r##"href="#{id}""##)));
    }
    assert!(
        text.ends_with("More.\n\n[^z]: First.\n\n[^a]: Second."),
        "{text}"
    );

    let site = one_page("", "A.[^n]\n\n[^n]: Note.\n\nMore.\n\n<!--more-->\n\nRest.").built();
    assert_eq!(
        site.call("search_pages", json!({}))["items"][0]["summary"],
        "A. More."
    );
}

#[test]
fn a_heading_keeps_every_id_that_links_may_use() {
    for (config, heading, ids) in [
        ("", "Launch 🚀", &["launch", "launch-"][..]),
        ("", "H {.wide}", &["h", "h-wide"]),
        ("", "H {#own .wide}", &["own"]),
        (
            "markdown: {emoji: true}",
            "Go :tada:",
            &["go", "go-tada", "go-"],
        ),
    ] {
        let (html, _) = rendered(config, &format!("## {heading}"));
        let found: Vec<_> = html
            .split(" id=\"")
            .skip(1)
            .map(|rest| between(rest, "", "\""))
            .collect();
        assert_eq!(found, ids, "{html}");
    }
    assert_has(&html("## H {.wide}"), &[r#"class="wide">H<a"#]);
    assert_has(&html("## Set {a, b}"), &["Set {a, b}<a"]);
    // The second has been `#h` in published links, and stays so.
    assert_has(
        &html("## H {.wide}\n\n## H"),
        &[r#"<h2 id="h-wide" class="wide">"#, r#"<h2 id="h">"#],
    );
}

#[test]
fn a_fence_names_its_file() {
    for info in ["rust:<a>.rs", "rust title=\"<a>.rs\"", "rust,name=<a>.rs"] {
        assert_has(
            &html(&format!("```{info}\nfn main() {{}}\n```")),
            &[
                r#"<figure class="code"><figcaption>&lt;a&gt;.rs</figcaption><pre"#,
                "hl-keyword",
            ],
        );
    }
    assert_lacks(&html("```rust,linenos\n1\n```"), &["figure"]);
}

#[test]
fn neither_a_tab_after_a_fence_nor_a_dollar_takes_in_what_follows() {
    assert_has(
        &html("```\n\ta\n```\t\n\nAfter"),
        &["\ta\n</code>", "<p>After</p>"],
    );
    assert_eq!(
        html(r#"[vm.$watch](https://example.com/ "vm.$watch") and $[f](x)$"#),
        r#"<p><a href="https://example.com/" title="vm.$watch">vm.$watch</a> and <span class="math">$[f](x)$</span></p>"#
    );
}

#[test]
fn markup_that_swallows_the_page_is_a_warning_at_its_line() {
    for (markdown, written) in [
        ("Use a <script> tag.", "<script"),
        ("<!-- todo", "<!--"),
        ("The <title> of it.", "<title"),
        ("<details>", "<details"),
        ("<div class=\"a>", "<div"),
    ] {
        one_page("", &format!("First.\n\n{markdown}\n\nThe rest.")).warned(&[
            "unclosed-html",
            &format!("`{written}` is never closed"),
            "content/a.md:6:",
        ]);
    }
    for markdown in [
        "`<script>` and \\<title>",
        "a <!-- b",
        "<details>\n\nA\n\n</details>",
        "<p>a",
    ] {
        one_page("", markdown).build();
    }
}

#[test]
fn titles_summaries_and_images_are_text_for_agents() {
    let site = Site::new()
        .page(
            "a.md",
            "title: Vec<T> and *p*\nsummary: \"**A** b, x_1 * 2 <T>\"",
            "![A chart](data:image/png;base64,AAAA)",
        )
        .built();
    assert_has(
        &site.read("a/index.md"),
        &["# Vec\\<T> and \\*p\\*\n", "\nA chart\n"],
    );
    assert_eq!(site.agent_files("base64"), NONE);
    let found = site.call("search_pages", json!({}));
    assert_eq!(found["items"][0]["title"], "Vec<T> and *p*");
    assert_eq!(found["items"][0]["summary"], "A b, x_1 * 2 <T>");
}

#[test]
fn each_part_of_a_long_table_has_its_head() {
    let head = "| Room | Talk |\n|---|---|\n";
    let rows: Vec<String> = (0..80)
        .map(|row| format!("| R{row} | Talk number {row} |"))
        .collect();
    let site = one_page("max_answer_chars: 900", &[head, &rows.join("\n")].concat()).built();
    let parts = site.call("get_page", json!({ "id": "a" }))["parts"]
        .as_u64()
        .unwrap();
    assert!(parts > 2);
    let mut found = Vec::new();
    for part in 1..=parts {
        let answer = site.call("get_page", json!({ "id": "a", "part": part }));
        assert!(answer.to_string().len() <= 900);
        let text = answer["text"].as_str().unwrap();
        found.extend(
            text.strip_prefix(head)
                .expect(text)
                .lines()
                .map(String::from),
        );
    }
    assert_eq!(found, rows);
}
