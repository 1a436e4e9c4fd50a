//! HTML becomes the same text for agents wherever it stands.

use serde_json::json;

use crate::support::*;

/// Some HTML, and its Markdown for agents.
const CASES: [(&str, &str); 17] = [
    (
        "<p>10<sup>6</sup> cells, H<sub>2</sub>O, the 2<sup>nd</sup></p>",
        "10^6 cells, H₂O, the 2nd",
    ),
    (
        "<p>2<sup>n+1</sup> at <del>$5</del> <q>less</q></p>",
        "2^(n+1) at ~~$5~~ “less”",
    ),
    (
        "<table><tr><th>Time<th>A<th>B<tr><td>9<td colspan=2>Keynote<tr><td rowspan=2>10<td>x<td>y<tr><td>z<td>a|b</table>",
        "| Time | A | B |\n| --- | --- | --- |\n| 9 | Keynote | Keynote |\n| 10 | x | y |\n| 10 | z | a\\|b |",
    ),
    (
        "<div role=tablist><button role=tab>Linux</button><button role=tab>Mac</button></div>\
         <div role=tabpanel>apt</div><div role=tabpanel hidden>brew</div>",
        "**Linux**\napt\n\n**Mac**\nbrew",
    ),
    (
        "<p><img src=\"data:image/gif;base64,AA\" data-src=\"https://example.com/a.jpg\" alt=A></p>",
        "![A](https://example.com/a.jpg)",
    ),
    (
        "<p><span class=katex><span class=katex-mathml><math><semantics><mfrac><mi>d</mi><mi>t</mi></mfrac>\
         <annotation encoding=\"application/x-tex\">\\frac{d}{t}</annotation></semantics></math></span>\
         <span class=katex-html aria-hidden=true>dt</span></span></p>",
        "$\\frac{d}{t}$",
    ),
    (
        "<p><math><msup><mi>x</mi><mn>2</mn></msup></math> and \\(a_1 * b_2\\)</p>",
        "$x^{2}$ and $a_1 * b_2$",
    ),
    (
        "<div><a href=\"https://example.com/m\"><span>Paris</span><span>Lead</span><p>Text</p></a></div>",
        "[Paris Lead · Text](https://example.com/m)",
    ),
    (
        "<p>Post</p><ul><li><a href=\"https://example.com/x\"><svg></svg></a><li><a href=\"https://example.com/y\"><i></i></a></ul>",
        "Post",
    ),
    ("<dl><dt>Term<dd>Meaning</dl>", "**Term**\n\nMeaning"),
    (
        "<p><ruby>図書<rt>としょ</rt></ruby>館の\n本</p>",
        "図書館の本",
    ),
    (
        "<p>Press <kbd>Ctrl</kbd>+<kbd>C</kbd></p>",
        "Press `Ctrl`\\+`C`",
    ),
    (
        "<p>See<iframe title=Talk src=\"https://example.com/v\"></iframe></p>",
        "See [Talk](https://example.com/v)",
    ),
    ("<p>&lt;b&gt; is *not* bold</p>", "\\<b> is \\*not\\* bold"),
    (
        "<div class=toc><b>Contents</b></div><article>Text </article><aside>More<article>A</article></aside>",
        "Text",
    ),
    (
        "<div><a href=\"https://example.com/a\"><h2>A</h2><footer>May</footer></a> <a href=\"https://example.com/b\"><p>B</p></a></div>",
        "[A · May](https://example.com/a)\n\n[B](https://example.com/b)",
    ),
    (
        "<p>So $ \\pi $ costs $ 3 or $ 4</p>",
        "So $\\pi$ costs \\$ 3 or \\$ 4",
    ),
];

fn text_of_a(site: &Site) -> String {
    let page = site.call("get_page", json!({ "id": "a" }));
    page["text"].as_str().unwrap().to_owned()
}

fn injected(main: &str) -> Site {
    let head = r#"<meta property="og:title" content="The Vec type">"#;
    let page = format!("<!doctype html><html><head>{head}</head><body><main>{main}</main>");
    let site = Site::new().file("public/a/index.html", page);
    site.run(&["inject", "public"]).exits(0);
    site
}

#[test]
fn in_a_built_page() {
    for (html, markdown) in CASES {
        assert_eq!(text_of_a(&injected(html)), markdown, "{html}");
    }
}

#[test]
fn in_markdown() {
    for (html, markdown) in CASES {
        assert_eq!(rendered("", html).1, markdown, "{html}");
    }
}

#[test]
fn in_a_template() {
    for (html, markdown) in CASES {
        let site = Site::new()
            .file(
                "templates/own.html",
                format!("<head></head><main>{{% raw %}}{html}{{% endraw %}}</main>"),
            )
            .page("a.md", "template: own", "")
            .built();
        assert_eq!(text_of_a(&site), markdown, "{html}");
    }
}

#[test]
fn in_a_field_and_a_summary_as_plain_text() {
    let records = json!([{ "a": CASES[0].0 }, { "a": CASES[2].0 }, { "a": CASES[13].0 }]);
    let site = one_page("", "10<sup>6</sup> *cells*")
        .data_tool("json", records.to_string(), "types: {a: html}")
        .built();
    assert_eq!(
        column(&site.call("t", json!({}))["items"], "a"),
        [
            CASES[0].1,
            "Time | A | B\n9 | Keynote | Keynote\n10 | x | y\n10 | z | a|b",
            "<b> is *not* bold"
        ]
    );
    assert_eq!(
        site.call("search_pages", json!({}))["items"][0]["summary"],
        "10^6 cells"
    );
    assert_eq!(text_of_a(&site), "10^6 *cells*");
}

#[test]
fn a_title_with_markup_stands_once() {
    for heading in [
        "<h1>The <code>Vec</code> type</h1>",
        "<h2><a href=/a/>The Vec type</a></h2>",
    ] {
        let site = injected(&format!("{heading}<p>Text</p>"));
        assert_eq!(site.twin("a/index.md"), "# The Vec type\n\nText\n");
    }
}

#[test]
fn a_later_heading_that_is_part_of_the_title_is_not_the_title() {
    let page =
        "<title>Meetup notes</title><main><h1>Meetup notes</h1><h1>Meetup</h1><p>Text</main>";
    let site = Site::new().file("public/a/index.html", page);
    site.run(&["inject", "public"]).exits(0);
    assert_eq!(
        site.twin("a/index.md"),
        "# Meetup notes\n\n# Meetup\n\nText\n"
    );
}

#[test]
fn a_panel_stays_hidden_with_its_tab() {
    let tabs = "<button role=tab>A</button><button role=tab hidden>B</button>\
                <div role=tabpanel>okapi</div><div role=tabpanel hidden>zebra</div>";
    let within = "<div hidden><div role=tabpanel>zebra</div></div><p>okapi</p>";
    for html in [tabs, within] {
        for site in [injected(html), one_page("", html).built()] {
            assert_has(&text_of_a(&site), &["okapi"]);
            assert_eq!(site.agent_files("zebra"), NONE, "{html}");
        }
    }
}
