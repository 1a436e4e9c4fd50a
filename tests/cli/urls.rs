//! The URL of each page, and links between them.

use serde_json::json;

use crate::support::*;

#[test]
fn a_pages_url_comes_from_its_file_or_its_front_matter() {
    let cases = [
        ("blog/2026-03-01-Hello.v2.md", "", "blog/Hello.v2/"),
        ("a_b.md", "", "a_b/"),
        ("東京.md", "", "東京/"),
        ("cafe\u{301}.md", "", "café/"),
        ("trip/index.md", "", "trip/"),
        ("trip/notes.md", "", "trip/notes/"),
        ("blog/s.md", "slug: other", "blog/other/"),
        ("u.md", "url: /deep/u", "deep/u/"),
        ("p.md", "permalink: /p.html", "p.html"),
        ("z.md", "path: zola/", "zola/"),
        ("link.md", "url: https://example.net/", "link/"),
    ];
    let site = cases
        .iter()
        .fold(Site::new(), |site, (file, front_matter, _)| {
            site.page(file, front_matter, file)
        })
        .built();
    for (file, _, path) in cases {
        assert_eq!(
            site.call("get_page", json!({ "id": path.trim_end_matches('/') }))["text"],
            file
        );
        assert!(site.has(path), "{path}");
    }
    assert_eq!(
        site.call("get_page", json!({ "id": "東京" }))["url"],
        "https://example.org/%E6%9D%B1%E4%BA%AC/"
    );
}

#[test]
fn the_nearest_permalink_pattern_applies() {
    let site = Site::new()
        .config("permalinks: { /: /all/:slug/, blog: /:year/:month/:day/:slug/, blog/notes: /:section/n/:slug.html }")
        .page("blog/2020/2026-03-01-a.md", "", "")
        .page("blog/notes/b.md", "", "")
        .page("blog/undated.md", "", "")
        .page("c.md", "", "");
    assert_eq!(
        site.built().ids("search_pages", json!({})),
        ["2026/03/01/a", "all/c", "blog/n/b.html", "blog/undated"]
    );
}

#[test]
fn a_bundles_files_follow_its_page() {
    let site = Site::new()
        .page("blog/trip/index.md", "url: /away/", "![](img/a.png)")
        .file("content/blog/trip/img/a.png", dot())
        .built();
    assert_eq!(site.outputs()["away/img/a.png"], dot());
    assert_has(&site.read("away/index.html"), &[r#"src="/away/img/a.png""#]);
}

#[test]
fn a_clash_names_both_files() {
    let site = || Site::new().page("a.md", "", "");
    site()
        .page("b.md", "slug: a", "")
        .refused(&["content/a.md", "content/b.md:2:"]);
    site()
        .page("b.md", "slug: A", "")
        .refused(&["content/a.md", "content/b.md"]);
    site()
        .file("static/a/index.html", "")
        .refused(&["content/a.md", "static/a/index.html"]);
    site()
        .file("static/a", "")
        .refused(&["content/a.md", "static/a is a file"]);
    site()
        .file("static/agent/tools.json", "")
        .refused(&["static/agent/tools.json"]);
}

#[test]
fn a_path_that_leaves_the_site_is_refused() {
    for line in [
        "slug: ../../x",
        "url: /../x",
        "permalink: /%2e%2e/x",
        "aliases: [/a/../../x]",
        r"slug: ..\x",
    ] {
        let site = Site::new().page("a.md", line, "");
        site.refused(&["isn't a path within the site", "content/a.md:2:"]);
        assert_eq!(files(&site.path("..")).len(), 2);
    }
}

#[test]
fn an_alias_redirects_and_yields_to_a_page_then_to_the_first_source() {
    let site = Site::new().page("a.md", "aliases: /old/", "").page(
        "b.md",
        "aliases: [/old/, /a/, /b.html]",
        "",
    );
    site.run(&["build"])
        .exits(0)
        .says(&["the alias /old/ is taken", "the alias /a/ is taken"]);
    assert_has(
        &site.read("old/index.html"),
        &["0; url=https://example.org/a/"],
    );
    assert_has(&site.read("b.html"), &["0; url=https://example.org/b/"]);
    assert_lacks(&site.read("a/index.html"), &["http-equiv=\"refresh\""]);
}

#[test]
fn links_work_under_a_base_path_in_pages_feeds_twins_and_answers() {
    let body = "![](/i.png) [next](other.md#part) [ref][r] <a href=\"/raw.txt\">raw</a> `[code](/i.png)`\n\n[r]: @/about.md";
    let site = Site::at("https://example.org/repo")
        .file("static/i.png", dot())
        .file("static/raw.txt", "")
        .page("blog/a.md", "date: 2026-03-01", body)
        .page("blog/other.md", "slug: moved", "## Part")
        .page("about.md", "", "")
        .built();
    let answer = site.call("get_page", json!({ "id": "blog/a" }))["text"]
        .as_str()
        .unwrap()
        .to_owned();
    for path in [
        "/repo/i.png",
        "/repo/blog/moved/#part",
        "/repo/about/",
        "/repo/raw.txt",
    ] {
        assert_has(&site.read("blog/a/index.html"), &[&format!("=\"{path}\"")]);
        for text in [
            &site.read("atom.xml"),
            &site.read("blog/a/index.md"),
            &answer,
        ] {
            assert_has(
                text,
                &[&format!("https://example.org{path}"), "[code](/i.png)"],
            );
        }
    }
}

#[test]
fn a_preview_image_is_found_as_a_link_is() {
    for (image, url) in [
        ("a b.png", "https://example.org/repo/blog/a%20b.png"),
        ("/blog/a b.png", "https://example.org/repo/blog/a%20b.png"),
        ("https://example.net/c.png", "https://example.net/c.png"),
    ] {
        let site = Site::at("https://example.org/repo/").file("content/blog/a b.png", dot());
        let site = site
            .page("blog/post.md", &format!("image: {image}"), "")
            .built();
        assert_has(
            &site.read("blog/post/index.html"),
            &[&format!(r#"property="og:image" content="{url}""#)],
        );
    }
}

#[test]
fn a_path_from_the_config_becomes_an_encoded_url_of_the_site() {
    for written in ["/my icon.png", "my%20icon.png"] {
        let site = Site::at("https://example.org/repo/")
            .with_page()
            .config(&format!("extra: {{ favicon: {written} }}"))
            .built();
        assert_has(
            &site.read("index.html"),
            &[r#"rel="icon" href="/repo/my%20icon.png""#],
        );
    }
}
