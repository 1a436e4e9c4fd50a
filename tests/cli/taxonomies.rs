//! Taxonomies, the archive, feeds, and the paths of generated pages.

use crate::support::*;

fn blog(config: &str) -> Site {
    Site::new()
        .config(config)
        .page(
            "blog/a.md",
            "title: Alpha\ndate: 2026-03-01\ntags: [C++]\nseries: Deep Dive",
            "",
        )
        .file(
            "content/blog/b.md",
            "+++\ntitle = 'Beta'\ndate = 2025-01-01\n[taxonomies]\nseries = ['Other']\n+++\n",
        )
}

#[test]
fn any_key_may_be_a_taxonomy_and_tags_need_not_be() {
    for theme in ["default", "minimal"] {
        let site = blog(&format!("taxonomies: [series]\ntheme: {theme}")).built();
        assert_has(
            &site.read("series/index.html"),
            &["<h1>Series</h1>", "/series/deep-dive/", "/series/other/"],
        );
        assert_has(&site.read("series/other/index.html"), &["Beta"]);
        assert_lacks(&site.read("series/other/index.html"), &["Alpha"]);
        assert_has(
            &site.read("blog/a/index.html"),
            &[
                r#"href="/series/deep-dive/">Deep Dive<"#,
                r#"href="/series/""#,
            ],
        );
        assert!(!site.has("tags"));
    }
    assert!(!blog("").built().has("series"));
}

#[test]
fn a_page_at_the_path_of_a_term_gives_it_a_title_and_a_text() {
    let site = blog("taxonomies: [series]")
        .page("series/other/_index.md", "title: The rest", "About it.")
        .built();
    assert_has(
        &site.read("series/other/index.html"),
        &["The rest", "About it.", "Beta"],
    );
    assert_has(&site.read("series/index.html"), &["/series/deep-dive/"]);
}

#[test]
fn the_archive_lists_dated_pages_by_year() {
    let page = blog("archive: true").built().read("archive/index.html");
    let places =
        [r#"id="2026""#, "Alpha", r#"id="2025""#, "Beta"].map(|part| page.find(part).unwrap());
    assert!(places.is_sorted());
    assert!(!blog("").built().has("archive"));
}

#[test]
fn feeds_have_the_names_and_subjects_of_the_config() {
    let site = blog("feeds: {names: [index.xml, feed/atom.xml], for: [sections, terms]}")
        .page(
            "blog/c.md",
            "title: Zebra\ndate: 2026-01-01\nrobots: noindex",
            "",
        )
        .built();
    assert_has(
        &site.read("blog/index.xml"),
        &["<rss", "Alpha", "Beta", "Sun, 01 Mar 2026 00:00:00 +0000"],
    );
    assert_lacks(&site.read("blog/index.xml"), &["Zebra"]);
    let of_term = site.read("tags/c-plus-plus/feed/atom.xml");
    assert_has(&of_term, &["<feed", "Alpha"]);
    assert_lacks(&of_term, &["Beta"]);
    assert_has(
        &site.read("blog/index.html"),
        &[r#"type="application/rss+xml" title="Blog" href="/blog/index.xml""#],
    );
    assert!(!site.has("index.xml") && !site.has("atom.xml"));
    blog("feeds: {names: [../x]}").refused(&["toolpress.yaml:2"]);
}

#[test]
fn generated_pages_and_their_continuations_may_have_other_paths() {
    let site = blog(
        "taxonomies: [tags, series]\npaginate: 1\npagination: {path: 'p:number', redirect_first: true}\n\
         generated_urls: {/series/*: /s/*/, /series/other/: /misc/, /blog/: /posts/, /atom.xml: /feed/all.xml}\n\
         redirects: {/old: /posts/, /away/: 'https://example.com/?a&b'}",
    )
    .built();
    for file in [
        "series/index.html",
        "s/deep-dive/index.html",
        "misc/index.html",
        "posts/p2/index.html",
        "feed/all.xml",
    ] {
        assert!(site.has(file), "{file}");
    }
    assert_has(&site.read("blog/b/index.html"), &[r#"href="/misc/""#]);
    for file in ["posts/p1/index.html", "old/index.html"] {
        assert_has(&site.read(file), &["url=https://example.org/posts/\""]);
    }
    assert_has(
        &site.read("away/index.html"),
        &["url=https://example.com/?a&amp;b"],
    );
    blog("redirects: {/a: /nowhere/}").warned(&["broken-link", "toolpress.yaml:2"]);
    blog("redirects: {/a: 'javascript:x'}").refused(&["toolpress.yaml:2"]);
    blog("pagination: {path: more}").refused(&["lacks `:number`"]);
}

#[test]
fn a_pages_own_url_may_name_a_file_and_have_tokens() {
    let site = Site::new()
        .page(
            "a.md",
            "url: /feed.xml\ntemplated: true",
            "<feed>{{ 1 + 1 }}</feed>",
        )
        .page(
            "b.md",
            "permalink: /:categories/:i_month/\ndate: 2026-03-01\ncategories: [A b, c]",
            "",
        )
        .built();
    assert_eq!(site.read("feed.xml"), "<feed>2</feed>\n");
    for file in ["sitemap.xml", "index.html", "llms.txt"] {
        assert_lacks(&site.read(file), &["feed.xml"]);
    }
    assert!(site.has("a-b/c/3/index.html"));
    Site::new()
        .page("a.md", "permalink: /:short_year/x/", "")
        .refused(&["content/a.md:2", "`:short_year`"]);
    Site::new()
        .page("a.md", "permalink: /:year/x/", "")
        .refused(&["content/a.md:2", "needs a date"]);
}

#[test]
fn a_date_may_stand_only_in_a_pages_path() {
    let site = Site::new()
        .file("content/x.md", "+++\npath = \"2014/11/20/x\"\n+++\n")
        .built();
    assert_has(&site.read("atom.xml"), &["<published>2014-11-20T"]);
}

#[test]
fn a_site_without_pages_is_told_where_they_go() {
    Site::new()
        .file("_posts/2026-01-01-a.md", "Text")
        .warned(&["no-pages", "content/"]);
}

#[test]
fn an_unlisted_page_links_to_no_term_page() {
    let site = Site::new()
        .page("a.md", "tags: [only]\nbuild: { list: never }", "Text")
        .built();
    assert_has(&site.read("a/index.html"), &["<a class=\"tag\">only</a>"]);
}
