//! Other generators' calls, with `markdown.shortcodes`.

use crate::support::*;

const NOTE: &str = "{% component my_note(kind, big = false, @site) %}[{{ kind }}|{{ big }}|{{ site.title }}|{{ body }}]{% endcomponent %}";

fn site(dialect: &str, markdown: &str) -> Site {
    one_page(
        &format!("title: S\nextra: {{me: Ann}}\nmarkdown: {{shortcodes: {dialect}}}"),
        markdown,
    )
    .file("templates/components/note.html", NOTE)
    .page("_posts/2026-01-01-b.md", "title: B", "")
}

fn main_of(site: &Site) -> String {
    between(&site.read("a/index.html"), "<main>", "</main>")
        .trim()
        .to_owned()
}

fn html(dialect: &str, markdown: &str) -> String {
    main_of(&site(dialect, markdown).built())
}

#[test]
fn a_call_runs_the_component_of_its_name() {
    for (dialect, markdown, wanted) in [
        (
            "hugo",
            r#"{{< my-note "a <b>" true >}}"#,
            "[a &lt;b&gt;|true|S|]",
        ),
        (
            "hugo",
            r#"{{% my_note big=true kind=`a` other="x" %}}*b*{{% /my_note %}}"#,
            "[a|true|S|<em>b</em>]",
        ),
        (
            "hugo",
            "{{< my-note a >}}{{< my-note b />}}{{< /my-note >}}",
            "[a|false|S|[b|false|S|]]",
        ),
        (
            "zola",
            r#"{{ my_note(kind="a, b", big=true) }}"#,
            "[a, b|true|S|]",
        ),
        ("zola", "{% my_note(kind='a') %}b{% end %}", "[a|false|S|b]"),
        (
            "zola",
            r#"{% <my_note kind="a" big={true}> %}b{% </my_note> %}"#,
            "[a|true|S|b]",
        ),
        (
            "jekyll",
            "{% my_note a %}b{% endmy_note %}",
            "[a|false|S|b]",
        ),
        (
            "jekyll",
            r#"{%- include my-note.html kind="a" -%}"#,
            "[a|false|S|]",
        ),
    ] {
        assert_eq!(
            html(dialect, markdown),
            format!("<p>{wanted}</p>"),
            "{markdown}"
        );
    }
    assert_eq!(rendered("", "{{< x >}}").0, "<p>{{&lt; x &gt;}}</p>");
}

#[test]
fn nothing_is_called_in_code_but_escapes_are_undone_there() {
    for (dialect, typed, shown) in [
        ("hugo", "{{% x %}}", "{{% x %}}"),
        ("hugo", "{{%/* x */%}}", "{{% x %}}"),
        ("jekyll", r#"{{ "{%" }} x %}"#, "{% x %}"),
        ("zola", "{{ x() }}", "{{ x() }}"),
        ("zola", "{{/* x() */}}", "{{ x() }}"),
        ("jekyll", "{% x %}{{ y }}", "{% x %}{{ y }}"),
        ("jekyll", "{% raw %}{{ y }}{% endraw %}", "{{ y }}"),
    ] {
        let html = html(
            dialect,
            &format!("`{typed}`\n\n```\n{typed}\n```\n\n    {typed}"),
        );
        assert_eq!(html.matches(&format!(">{shown}")).count(), 3, "{html}");
    }
    assert_eq!(
        html(
            "jekyll",
            "{% raw %}\n{% if %} {{ a }}\n{% endraw %}\n$x^{{a}}$"
        ),
        "<p>{% if %} {{ a }}\n<span class=\"math\">$x^{{a}}$</span></p>"
    );
}

#[test]
fn the_generators_own_shortcodes_work() {
    for (dialect, markdown, wanted) in [
        (
            "hugo",
            r#"{{< figure src="https://e.org/a.png" caption="*A*" class="x" >}}"#,
            "<figcaption>\n<p><em>A</em></p>",
        ),
        (
            "hugo",
            "{{< highlight go \"linenos=table\" >}}\nfunc {{< x >}}\n{{< /highlight >}}",
            "{{&lt; x &gt;}}",
        ),
        (
            "hugo",
            r#"[b]({{< relref "2026-01-01-b.md#x" >}})"#,
            r#"href="/_posts/b/#x""#,
        ),
        ("hugo", r#"{{< param me >}} {{< param "title" >}}"#, "Ann T"),
        (
            "hugo",
            "{{< youtube a_-1 >}}",
            "youtube-nocookie.com/embed/a_-1",
        ),
        (
            "hugo",
            r#"{{< details summary="More" >}}*b*{{< /details >}}"#,
            "More</summary>\n<p><em>b</em>",
        ),
        (
            "jekyll",
            "Code:\n{% highlight c linenos %}\nint a;\n\n    b;\n{% endhighlight %}\nAfter",
            "b;\n</code></pre>\n<p>After",
        ),
        (
            "jekyll",
            "[b]({{ site.baseurl }}{% post_url 2026-01-01-b %})",
            r#"href="/_posts/b/""#,
        ),
        (
            "jekyll",
            "[b]({% link _posts/2026-01-01-b.md %}){:target=\"_blank\"}.",
            r#"href="/_posts/b/">b</a>."#,
        ),
        (
            "jekyll",
            r#"[b]({{ "_posts/b/" | relative_url }}) {{ site.me }} {{page.title}}"#,
            r#"href="/_posts/b/">b</a> Ann T"#,
        ),
        (
            "jekyll",
            "{% gist me/12ab %}",
            "https://gist.github.com/me/12ab",
        ),
    ] {
        assert_has(&html(dialect, markdown), &[wanted]);
    }
}

#[test]
fn a_shortcode_without_a_component_shows_its_body_image_or_link() {
    for (markdown, wanted) in [
        (
            "{{% box info \"Take care\" %}}\n    Some *text*.\n{{% /box %}}",
            "<p><strong>Take care</strong></p>\n<p>Some <em>text</em>.</p>",
        ),
        ("A {{< box >}}key{{< /box >}}.", "<p>A key.</p>"),
        (
            r#"{{< box src="img/a.png" alt="An A" width="9" >}}"#,
            r#"<p><img src="/img/a.png" alt="An A" /></p>"#,
        ),
        (
            r#"{{< box href="https://e.org/" title="Go" api_key="a b" >}}"#,
            r#"<p><a href="https://e.org/">Go</a></p>"#,
        ),
    ] {
        let site = site("hugo", markdown).file("static/img/a.png", "");
        site.warned(&["missing-shortcode"]);
        assert_eq!(main_of(&site), wanted);
    }
}

#[test]
fn each_missing_shortcode_is_one_warning_with_its_count() {
    let site = site("hugo", "\n{{< my-box >}} {{< my-box >}}").page("c.md", "", "{{< my-box >}}");
    site.warned(&[
        "content/a.md:5:1",
        "(3 calls)",
        "templates/components/my_box.html",
    ]);
    assert_eq!(site.diagnostics().len(), 1);
}

#[test]
fn what_a_call_may_hide_is_held_back() {
    for (dialect, markdown) in [
        ("hugo", "{{< comment >}}zebra{{< /comment >}}"),
        (
            "hugo",
            "{{% hugo-encrypt \"zebra key\" %}}zebra{{% /hugo-encrypt %}}",
        ),
        ("jekyll", "{% comment %}\n\n```\nzebra\n{% endcomment %}"),
        ("jekyll", "```\n{% comment %}zebra{% endcomment %}\n```"),
        ("hugo", "{{< a.inline >}}{{ zebra }}{{< /a.inline >}}"),
        ("jekyll", "{::comment}\nzebra\n{:/comment}"),
        (
            "jekyll",
            "{% if false %}{% if a %}zebra{% endif %}zebra{% else %}zebra{% endif %}",
        ),
    ] {
        let site = site(dialect, markdown)
            .config("allow: [missing-shortcode]")
            .built();
        assert_eq!(site.mentioning("zebra"), NONE, "{markdown}");
    }
    site("jekyll", "{% for a in b %}x{% endfor %}").warned(&["Liquid isn't run", "`{% for %}`"]);
}

#[test]
fn problems_are_reported_at_their_lines_in_the_source() {
    let long = "{{< details summary=a >}}\n[x](/in/)\n{{< /details >}}\n\n[x](/in/)\n\n[y]({{< ref \"none\" >}})";
    let lines: Vec<_> = site("hugo", long)
        .diagnostics()
        .iter()
        .map(|own| own["line"].as_u64().unwrap())
        .collect();
    assert_eq!(lines, [5, 8, 10]);
    site("hugo", "\n\n{{< my-note >}}").refused(&["content/a.md:6", "`my_note`", "kind"]);
    let deep = format!("{}{}", "{{< b >}}".repeat(5000), "{{< /b >}}".repeat(5000));
    site("hugo", &deep).refused(&["content/a.md:4", "limit of 100"]);
}

#[test]
fn a_liquid_filter_that_is_not_run_is_a_warning() {
    let site = Site::new().config("markdown: { shortcodes: jekyll }").page(
        "a.md",
        "x: okapi",
        "An {{ page.x | upcase }}.",
    );
    site.warned(&[
        "missing-shortcode",
        "without its filter `upcase`",
        "content/a.md:4",
    ]);
    assert_has(&site.read("a/index.md"), &["An okapi."]);
}
