//! What a page's Markdown becomes.

use serde_json::json;

use crate::support::*;

fn render(site: Site, front_matter: &str, body: &str) -> String {
    let site = site
        .file("templates/page.html", "<main>{{ page.content }}</main>")
        .page("a.md", front_matter, body);
    between(&site.built().read("a/index.html"), "<main>", "</main>").to_owned()
}

fn html(body: &str) -> String {
    render(Site::new(), "title: A", body)
}

#[test]
fn the_extensions_are_on() {
    for (markdown, expected) in [
        (
            "| a |\n|---|\n| b |",
            r#"<div class="table" tabindex="0"><table>"#,
        ),
        ("a[^1]\n\n[^1]: b", r#"class="footnote-definition""#),
        ("- [x] a", r#"type="checkbox" checked"#),
        ("~~a~~", "<del>a</del>"),
        (
            "> [!WARNING]\n> a",
            r#"<blockquote class="markdown-alert-warning">"#,
        ),
        (
            "$a_1 * b_2 * \\{c\\}$",
            r#"<span class="math">$a_1 * b_2 * \{c\}$</span>"#,
        ),
    ] {
        assert_has(&html(markdown), &[expected]);
    }
}

#[test]
fn headings_get_distinct_anchors_and_a_table_of_contents() {
    let template = "[[{% for entry in page.toc %}{{ entry.level }} {{ entry.id }} {{ entry.title }};{% endfor %}]]
        {{ page.content }}";
    let body = "## Set up!\n## Set up!\n### 東京の話\n## Own {#mine}";
    let page = Site::new()
        .file("templates/page.html", template)
        .page("a.md", "title: A", body)
        .built()
        .read("a/index.html");
    assert_eq!(
        between(&page, "[[", "]]"),
        "2 set-up Set up!;2 set-up-1 Set up!;3 東京の話 東京の話;2 mine Own;"
    );
    assert_has(
        &page,
        &[
            r#"<h3 id="東京の話">"#,
            r##"<h2 id="mine">Own<a class="anchor" href="#mine""##,
        ],
    );
}

#[test]
fn a_leading_heading_that_repeats_the_title_is_shown_once() {
    assert_eq!(html("# A\n\nText"), "<p>Text</p>\n");
    assert_has(&html("# Another\n\nText"), &["<h1"]);
}

#[test]
fn code_is_highlighted_with_classes_unless_that_is_off() {
    let code = "```rust,linenos\nlet a = \"<b>\"; // c\n```";
    assert_has(
        &html(code),
        &[
            r#"class="language-rust""#,
            "hl-string",
            "hl-comment",
            "&lt;b&gt;",
        ],
    );
    assert_lacks(&html(code), &["style="]);
    assert_lacks(
        &render(Site::new().config("highlight: false"), "", code),
        &["hl-"],
    );
    assert_has(&html("```unheard-of\n<b>\n```"), &["&lt;b&gt;"]);
}

#[test]
fn template_syntax_and_shortcodes_stay_text() {
    let page =
        html("{{ x }} {% y %} {{<note>}} `{{ z }}`\n\n## Title {% raw %}\n\n::: tip\n{# open");
    assert_has(
        &page,
        &[
            "{{ x }} {% y %} {{&lt;note&gt;}} <code>{{ z }}</code>",
            "Title {% raw %}",
            "::: tip\n{# open",
        ],
    );
}

#[test]
fn a_templated_page_reads_data_and_calls_components() {
    let site = Site::new().file("data/shop.yaml", "name: A <b> shop").file(
        "templates/badge.html",
        "{% component badge(text) %}<mark>{{ text }}</mark>{% endcomponent %}",
    );
    let page = render(
        site,
        "templated: true\nown: new",
        "**{{ data.shop.name }}** {{ <badge text={page.params.own}/> }}",
    );
    assert_eq!(
        page,
        "<p><strong>A &lt;b&gt; shop</strong> <mark>new</mark></p>\n"
    );
    Site::new()
        .page("a.md", "templated: true", "Text\n{{ nope }}")
        .refused(&["content/a.md:5:"]);
}

#[test]
fn the_summary_is_the_authors_or_the_text_before_more_or_the_first_paragraph() {
    let site = Site::new()
        .page("a.md", "description: Mine.", "One.")
        .page("b.md", "", "One.\n\nTwo.\n\n<!--more-->\n\nThree.")
        .page(
            "c.md",
            "",
            "![Photo](https://example.net/i.png)\n\nOne.\n\nTwo.",
        )
        .built();
    assert_eq!(
        column(&site.call("search_pages", json!({}))["items"], "summary"),
        ["Mine.", "One. Two.", "One."]
    );
}

#[test]
fn a_range_of_prices_is_not_maths() {
    assert_has(
        &html("From $5-$10, or $x$."),
        &[r#"From $5-$10, or <span class="math">$x$</span>."#],
    );
}

#[test]
fn a_templated_page_knows_a_title_that_is_not_in_its_front_matter() {
    for (start, title) in [
        ("# Hello\n\n", "Hello"),
        ("# {{ page.title }}\n\n", "a"),
        ("", "a"),
    ] {
        let page = render(
            Site::new(),
            "templated: true",
            &format!("{start}Is {{{{ page.title }}}}."),
        );
        assert_has(&page, &[&format!("Is {title}.")]);
    }
}

#[test]
fn a_date_line_is_no_summary_but_a_dated_sentence_is() {
    for (first, summary) in [
        ("1 Mar 2026 · 4 min read", "Second."),
        ("2026-03-01 | We shipped.", "2026-03-01 | We shipped."),
    ] {
        let site = Site::new()
            .page("a.md", "", &format!("{first}\n\nSecond."))
            .built();
        assert_eq!(
            site.call("search_pages", serde_json::json!({}))["items"][0]["summary"],
            summary
        );
    }
}

#[test]
fn a_summary_aligns_a_column_without_an_inline_style() {
    let site = one_page("", "Prices:\n\n| a |\n|--:|\n| 1 |\n\n<!--more-->\n\nRest")
        .file(
            "templates/page.html",
            "<head></head>{{ page.summary_html }}",
        )
        .built();
    assert_has(&site.read("a/index.html"), &["<th align=\"right\">"]);
}

#[test]
fn a_fence_that_a_page_leaves_open_is_closed_for_agents() {
    for (markdown, text) in [
        ("a\n~~~~\n\nb\n~~~", "a\n~~~~\n\nb\n~~~\n~~~~"),
        ("```", "```\n```"),
        ("```c\nb\n````", "```c\nb\n````"),
    ] {
        assert_eq!(rendered("", markdown).1, text);
    }
}
