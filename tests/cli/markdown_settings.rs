//! What the config's `markdown` turns on.

use crate::support::*;

const MATH: &str = "markdown: {math: mathml}";
const WIKI: &str = "markdown: {wikilinks: true}";

#[test]
fn without_settings_all_of_it_stays_as_typed_and_a_new_site_has_them() {
    let markdown = "$x$ https://example.com/ :tada: [[About]]";
    let (html, text) = rendered("", markdown);
    assert_eq!(
        html,
        r#"<p><span class="math">$x$</span> https://example.com/ :tada: [[About]]</p>"#
    );
    assert_eq!(text, markdown);

    let site = Site::new();
    site.run(&["init", "new"]).exits(0);
    site.write("new/content/a.md", markdown);
    site.run(&["build", "new", "--out", "public"]).exits(0);
    assert_has(
        &site.read("a/index.html"),
        &[
            "<math",
            "math.css",
            r#"href="https://example.com/""#,
            "🎉",
            r#"<a href="/about/">About</a>"#,
        ],
    );
    assert_lacks(&site.read("about/index.html"), &["math.css"]);
}

#[test]
fn formulas_are_mathml_for_readers_and_tex_for_agents() {
    for (markdown, display, for_agents) in [
        (r"$\frac{a_1}{b_2}$", "inline", r"$\frac{a_1}{b_2}$"),
        (r"\( \frac{a_1}{b_2} \)", "inline", r"$\frac{a_1}{b_2}$"),
        (r"$$\frac{a_1}{b_2}$$", "block", r"$$\frac{a_1}{b_2}$$"),
        (
            "\\[\n\\frac{a_1}{b_2}\n\\]",
            "block",
            "$$\n\\frac{a_1}{b_2}\n$$",
        ),
    ] {
        let (html, text) = rendered(MATH, markdown);
        assert_has(
            &html,
            &[&format!(r#"<math display="{display}""#), "<mfrac>"],
        );
        assert_lacks(&html, &["$", "<script"]);
        assert_eq!(text, for_agents);
    }
    let (html, _) = rendered(
        MATH,
        r"From $5-$10, `$x$`, \[1\] and \$y\$. <kbd>$a/$b</kbd>",
    );
    assert_eq!(
        html,
        "<p>From $5-$10, <code>$x$</code>, [1] and $y$. <kbd>$a/$b</kbd></p>"
    );
}

#[test]
fn a_formula_writes_no_markup_of_its_own() {
    for tex in [
        r"a<b>c",
        r"\text{<b>c</b>}",
        r"\operatorname{<b>c}",
        r"\color{<b>c}x",
        r"\verb|<b>c|",
        r"x\tag{<b>c}",
        r"\href{<b>c}{x}",
    ] {
        let config = format!("{MATH}\nallow: [unreadable-math]");
        assert_lacks(&rendered(&config, &format!("$${tex}$$")).0, &["<b>"]);
    }
}

#[test]
fn a_formula_that_cannot_be_typeset_stays_with_a_warning_at_its_line() {
    for tex in [
        r"\nothing{x}",
        r"\def\a{\a\a}\a",
        r"\kern é",
        &"x".repeat(10_001),
    ] {
        let site = one_page(MATH, &format!("$y$\n\nSee ${tex}$."));
        site.warned(&["unreadable-math", "content/a.md:6"]);
        assert_lacks(&site.run(&["build"]).stderr, &["panicked"]);
        assert_has(&site.read("a/index.html"), &["<math", &format!("${tex}$")]);
    }
}

#[test]
fn a_formula_may_number_itself() {
    let (html, _) = rendered(
        MATH,
        r"$$\nonumber \left<x\right> \label{a} \LaTeX \tag{2b}$$",
    );
    assert_has(&html, &["⟨", "LaTeX</mtext>", "(2b)</mtext>"]);
}

#[test]
fn a_formula_may_be_as_deep_as_it_is_long() {
    let (html, _) = rendered(MATH, &format!("${} x$", r"\sqrt".repeat(1900)));
    assert_eq!(html.matches("<msqrt>").count(), 1900);
}

#[test]
fn bare_addresses_become_links() {
    for (markdown, url) in [
        (
            "See https://example.com/a_(b).",
            "https://example.com/a_(b)",
        ),
        ("(https://example.com/a)", "https://example.com/a"),
        (
            "詳細はhttps://example.com/aを参照。",
            "https://example.com/a",
        ),
        (
            "https://example.com/wiki/東京",
            "https://example.com/wiki/東京",
        ),
        (
            "https://example.com/__init__.py",
            "https://example.com/__init__.py",
        ),
    ] {
        let (html, text) = rendered("markdown: {autolink: true}", markdown);
        assert_has(&html, &[&format!("\">{url}</a>")]);
        assert_eq!(text, markdown);
    }
    let markdown = "`https://a.example` [https://b.example](https://c.example) javascript://d";
    assert_eq!(
        rendered("markdown: {autolink: true}", markdown)
            .0
            .matches("<a ")
            .count(),
        1
    );
}

#[test]
fn emoji_have_names() {
    let (html, text) = rendered(
        "markdown: {emoji: true}",
        ":tada::+1: `:tada:` 1:100:2 :nothing:",
    );
    assert_eq!(html, "<p>🎉👍 <code>:tada:</code> 1:100:2 :nothing:</p>");
    assert_eq!(text, "🎉👍 `:tada:` 1:100:2 :nothing:");
}

#[test]
fn a_wikilink_finds_a_page_by_its_name_path_or_title() {
    let links = "[[my note]] [[notes/My-Note|text]] [[A Title#The Part]] ![[dot.png]] [[1]](#x)";
    let site = one_page(WIKI, links)
        .page(
            "notes/my-note.md",
            "title: A title\nslug: moved",
            "## The part",
        )
        .file("content/notes/dot.png", dot())
        .built();
    assert_has(
        &site.read("a/index.html"),
        &[
            r#"<a href="/notes/moved/">my note</a>"#,
            r#"<a href="/notes/moved/">text</a>"#,
            r#"href="/notes/moved/#the-part""#,
            r#"<img src="/notes/dot.png""#,
            r##"<a href="#x">[1]</a>"##,
        ],
    );
    assert_has(
        &site.read("a/index.md"),
        &["[text](https://example.org/notes/moved/)"],
    );
}

#[test]
fn a_wikilink_is_checked_like_any_link() {
    one_page(WIKI, "\n[[Nowhere]]").warned(&["broken-link", "Nowhere", "content/a.md:5:3"]);
    one_page(WIKI, "[[Secret]]")
        .page("b.md", "title: Secret\ndraft: true", "")
        .warned(&["broken-link"]);
    one_page(WIKI, "[[n]]")
        .page("x/n.md", "", "")
        .page("y/n.md", "", "")
        .warned(&["x/n.md", "y/n.md", "content/a.md:4:3"]);
}

#[test]
fn a_page_lists_the_public_pages_that_link_to_it() {
    let site = Site::new()
        .config(WIKI)
        .page("a.md", "", "[[a]]")
        .page("b.md", "title: By name", "[[a]] [[a]]")
        .page("c.md", "title: By path", "[a](a.md#x)")
        .page("d.md", "title: Zebra\nagents: false", "[[a]]")
        .built();
    let page = site.read("a/index.html");
    let list = between(&page, "class=\"backlinks\"", "</ul>");
    assert_has(list, &["By name", "By path"]);
    assert_eq!(list.matches("<li").count(), 2, "{list}");
    assert_lacks(&site.read("a/index.md"), &["By name"]);
}

#[test]
fn a_wikilink_that_leaves_the_content_folder_is_broken() {
    one_page("markdown: { wikilinks: true }", "[[../missing]]")
        .page("_index.md", "", "Home")
        .warned(&["broken-link", "missing"]);
}
