//! The profile, structured data, the slot after a page, `new` and `theme`.

use serde_json::{Value, json};

use crate::support::*;

fn structured_data(site: &Site, page: &str) -> Value {
    serde_json::from_str(between(&site.read(page), r#"ld+json">"#, "</script>")).unwrap()
}

#[test]
fn the_home_page_opens_with_the_profile() {
    let links = r#"["https://github.com/example", me@example.org, orcid.org/0000, "tel:+1 555 0100", /cv.pdf, { title: Notes, url: "https://example.net/" }]"#;
    let site = Site::at("https://example.org/repo/")
        .config(&format!(
            "author: Ada\nprofile: {{ image: me.png, links: {links} }}"
        ))
        .file("content/me.png", dot())
        .file("static/cv.pdf", "")
        .with_page()
        .built();
    assert_has(
        &site.read("index.html"),
        &[
            r#"<img class="portrait" src="/repo/me.png""#,
            r#"<a rel="me" href="https://github.com/example">GitHub</a>"#,
            r#"href="mailto:me@example.org">Email<"#,
            r#"href="https://orcid.org/0000">ORCID<"#,
            r#"href="tel:+15550100">+1 555 0100<"#,
            r#"href="/repo/cv.pdf">cv.pdf<"#,
            r#"href="https://example.net/">Notes<"#,
        ],
    );
    let owner = json!({
        "@type": "Person",
        "name": "Ada",
        "image": "https://example.org/repo/me.png",
        "sameAs": ["https://github.com/example", "https://orcid.org/0000", "https://example.net/"],
    });
    assert_includes(
        &structured_data(&site, "index.html"),
        &json!({ "@type": "WebSite", "publisher": owner }),
        "",
    );
}

#[test]
fn a_profiles_faults_are_named() {
    let site = |profile: &str| {
        Site::new()
            .with_page()
            .config(&format!("profile: {profile}"))
    };
    site("{ links: ['javascript:alert(1)'] }").refused(&["no address", "toolpress.yaml:2:"]);
    site("{ photo: me.jpg }").refused(&["unknown key `photo`"]);
    let remote = site("{ image: 'https://example.net/me.jpg' }");
    remote.warned(&["broken-link", "toolpress.yaml:2:"]);
    assert_eq!(remote.mentioning("example.net"), NONE);
}

#[test]
fn a_posts_image_is_in_its_listing_and_above_its_text_once() {
    let site = Site::new()
        .page(
            "a.md",
            "title: \"</script> & Co\"\ndate: 2026-01-02\nimage: a.png",
            "Text",
        )
        .page("b.md", "date: 2026-01-01\nimage: a.png", "![](a.png)")
        .page(
            "c.md",
            "date: 2026-01-01\nimage: a.png\ncover: false",
            "Text",
        )
        .page(
            "d.md",
            "date: 2026-01-01\nimage: https://example.net/a.png",
            "Text",
        )
        .file("content/a.png", dot())
        .built();
    let count = |page: &str| {
        site.read(&format!("{page}index.html"))
            .matches("<img")
            .count()
    };
    assert_eq!(["", "a/", "b/", "c/", "d/"].map(count), [3, 1, 1, 0, 0]);
    let post = json!({
        "@type": "BlogPosting",
        "headline": "</script> & Co",
        "datePublished": "2026-01-02T00:00:00+00:00",
        "image": "https://example.org/a.png",
        "url": "https://example.org/a/",
    });
    assert_includes(&structured_data(&site, "a/index.html"), &post, "");
}

#[test]
fn a_template_after_each_page_holds_comments() {
    let site = Site::new()
        .page("a.md", "title: A", "Text")
        .file(
            "templates/after_page.html",
            "<p>Comments on {{ page.title }}</p>",
        )
        .built();
    assert_eq!(site.mentioning("Comments on A"), ["a/index.html"]);
}

#[test]
fn new_writes_a_dated_draft_and_replaces_nothing() {
    let site = Site::new()
        .config("timezone: Asia/Tokyo")
        .page("blog/2020-01-01-old/index.md", "", "Mine")
        .page("blog/_index.md", "", "");
    let new = |path: &str| {
        let mut command = site.command(BINARY);
        Run::from(
            command
                .args(["new", path])
                .env("SOURCE_DATE_EPOCH", "1767297600")
                .output()
                .unwrap(),
        )
    };
    new("blog/hello").exits(0);
    new("content/blog/Tea: a guide 1/2").exits(0);
    let sources = files(&site.path("content"));
    assert_eq!(
        sources["blog/hello.md"],
        b"---\ntitle: Hello\ndate: 2026-01-02\ndraft: true\n---\n\n"
    );
    for taken in ["blog/hello.md", "blog/old", "blog"] {
        new(taken).exits(1).says(&["exists already"]);
    }
    for outside in ["../x", "blog/", ".x"] {
        new(outside).exits(1).says(&["can't be the name"]);
    }
    assert_eq!(files(&site.path("content")), sources);
    assert!(!site.run(&["build"]).exits(0).stdout.is_empty() && !site.has("blog/hello"));
    site.run(&["build", "--drafts"]).exits(0);
    assert_has(
        &site.read("blog/tea-a-guide-1-2/index.html"),
        &["<h1>Tea: a guide 1/2</h1>"],
    );
}

#[test]
fn a_copied_theme_builds_the_same_site_and_is_never_replaced() {
    for name in ["default", "minimal"] {
        let site = Site::new()
            .config(&format!("theme: {name}\nmarkdown: {{ math: mathml }}"))
            .page("a.md", "date: 2026-01-01", "Text")
            .built();
        let before = site.outputs();
        site.run(&["theme", name]).exits(0);
        site.build();
        assert_eq!(differing(&before, &site.outputs()), NONE);

        let styles = format!("themes/{name}/static/style.css");
        site.write(&styles, "/* mine */");
        site.run(&["theme", name])
            .exits(1)
            .says(&["exists already"]);
        assert_eq!(site.built().read("style.css"), "/* mine */");
    }
    Site::new()
        .run(&["theme", "minmal"])
        .exits(1)
        .says(&["did you mean `minimal`?"]);
}

#[test]
fn the_switcher_keeps_a_readers_place() {
    let mut site = Site::new()
        .config("languages: { ja: }\npaginate: 1\ntaxonomies: [tags]")
        .page("tags/tea/_index.md", "translationKey: tea", "")
        .page("ja/tags/cha/_index.md", "translationKey: tea", "");
    for (name, tags) in [("a", "cooking, rust"), ("b", "tea"), ("c", "alone")] {
        site = site.page(
            &format!("blog/{name}.md"),
            &format!("date: 2026-01-01\ntags: {tags}"),
            "",
        );
    }
    let site = site
        .page("blog/a.ja.md", "date: 2026-01-01\ntags: ryori, rust", "")
        .page("blog/d.ja.md", "date: 2026-01-01\ntags: cha", "")
        .built();
    for (from, to) in [
        ("tags/rust/", "/ja/tags/rust/"),
        ("tags/cooking/", "/ja/tags/ryori/"),
        ("tags/tea/", "/ja/tags/cha/"),
        ("ja/tags/cha/", "/tags/tea/"),
        ("tags/alone/", "/ja/tags/"),
        ("blog/page/2/", "/ja/blog/page/2/"),
        ("page/3/", "/ja/page/2/"),
        ("blog/c/", "/ja/"),
    ] {
        assert_has(
            &site.read(&format!("{from}index.html")),
            &[&format!(r#"<a href="{to}" hreflang="#)],
        );
    }
}
