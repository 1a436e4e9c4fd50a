//! What readers can't see in a page reaches no agent.

use crate::support::*;

#[test]
fn comments_and_hidden_elements_reach_no_agent_in_any_construct() {
    let cases = [
        "|a|b|\n|-|-|\n|x|y| <!-- zebra -->",
        "|a|b|\n|-|-|\n|x|y|zebra|",
        "|a|b|\n|-|-|\n|x <!-- zebra -->|y|",
        "# Title <!-- zebra -->",
        "# Title <span hidden>zebra</span>",
        "![a <!-- zebra --> b](https://example.com/a.png)",
        "[a <!-- zebra -->](https://example.com/)",
        "> a <!-- b\n> zebra -->",
        "> a <span\n> hidden>zebra</span>",
        "- <!-- a\n\n  zebra\n\nzebra -->",
        "a[^1]\n\n[^1]: b <!-- zebra -->",
        "[//]: # (zebra one)\n[//]: # (zebra two)",
        "- a\n\n  [c]: <> (zebra)\n\n> [c]: <> (zebra)",
        "```js <!-- zebra -->\ncode\n```",
        "<?zebra ?>",
        "<div hidden>\n\n# Zebra\n\n*zebra* [a](/zebra/)\n\n</div>",
        "<div style=\"color: red; DISPLAY : none !important\"><div>a</div>zebra</div>",
        "A <span style='visibility:hidden'>**zebra**</span> b",
        "<p class=\"note d-none\">zebra",
        "<p hidden>zebra\n<p>Seen</p>\n\n## More",
        "a <span hidden>zebra\n\nb <span hidden>zebra\n\nc <!-- zebra -->",
        "<template>zebra</template>",
        "<script>let a = 'zebra';\n\nzebra()</script>",
        "<form><input type=hidden value=zebra></form>",
        "Some <i hidden>zebra</i> words\n\n<!--more-->\n\n<!-- zebra -->",
    ];
    let mut site = Site::new().config("allow: [broken-link, unclosed-html]");
    for (number, case) in cases.iter().enumerate() {
        site = site.file(
            &format!("content/p{number}.md"),
            format!("{case}\n\nOkapi.\n"),
        );
    }
    site.build();
    assert_eq!(site.agent_files("zebra"), NONE);
    for (number, case) in cases.iter().enumerate() {
        assert!(
            site.read(&format!("p{number}/index.md")).contains("Okapi."),
            "{case}"
        );
    }
}

#[test]
fn a_summary_in_a_listing_lacks_hidden_words_too() {
    let site = Site::new()
        .page("a.md", "date: 2026-01-01", "Okapi <b hidden>zebra</b>.")
        .built();
    assert_has(&site.read("index.html"), &["Okapi"]);
    assert_lacks(&site.read("index.html"), &["zebra"]);
}

#[test]
fn what_follows_a_hidden_part_keeps_its_shape() {
    let twin = |text| {
        Site::new()
            .page("a.md", "", text)
            .built()
            .twin("a/index.md")
    };
    assert_has(
        &twin("<ul><li hidden>zebra<li>okapi</ul>"),
        &["\n- okapi\n"],
    );
    assert_has(
        &twin("- a\n\n<!-- zebra -->\n\n    code"),
        &["- a\n\n<!-- -->\n\n    code"],
    );
}

#[test]
fn what_readers_do_see_stays() {
    let text = "`<!-- one -->`\n\n```html\n<p hidden>two</p>\n```\n\n\
                <p class=\"hidden md:block\">three</p>\n\n<p hidden=\"until-found\">four</p>\n\n\
                <div>\n    <!-- zebra -->\n    <p>five</p>\n</div>\n\n[six][a]\n\n[a]: https://example.com/";
    let twin = Site::new()
        .page("a.md", "", text)
        .built()
        .twin("a/index.md");
    assert_has(
        &twin,
        &[
            "one",
            "two",
            "three",
            "four",
            "\nfive\n",
            "[six](https://example.com/)",
        ],
    );
}

#[test]
fn the_spaces_between_comments_do_not_make_code_of_a_line() {
    let (_, text) = rendered(
        "",
        "First.\n\n<!-- a --> <!-- b --> <!-- c --> <!-- d --> Last.",
    );
    assert_eq!(text, "First.\n\nLast.");
}

#[test]
fn a_block_without_raw_html_stays_as_it_was_written() {
    let plain = "* one\n* _two_\n\nA line\nand Vec<T>.";
    let (_, text) = rendered(
        "",
        &format!("<p><b>Raw</b></p>\n\n{plain}\n\n<!--more-->\n\nRest."),
    );
    assert_eq!(text, format!("**Raw**\n\n{plain}\n\nRest."));
}

#[test]
fn agents_get_nothing_from_where_html_is_nested_too_deeply() {
    let text = format!("Okapi\n\n{}<p hidden>zebra", "<div>".repeat(300));
    let site = Site::new().page("a.md", "", &text);
    site.warned(&["unreadable-page", "content/a.md:"]);
    assert_eq!(site.agent_files("zebra"), NONE);
    assert_has(&site.twin("a/index.md"), &["Okapi"]);
}
