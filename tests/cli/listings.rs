//! Sections, tags, pagination, the menu, the feed and the sitemap.

use serde_json::json;

use crate::support::*;

const LISTING: &str =
    "[[{% for card in paginator.pages %}{{ card.id }} {% endfor %}{{ paginator.next_url or '' }}]]";

fn blog() -> Site {
    Site::new()
        .page("blog/_index.md", "title: Journal", "")
        .page("blog/old.md", "date: 2024-01-01\ntags: [Rust]", "")
        .page("blog/2025/mid.md", "date: 2025-01-01\ntags: [rust, C]", "")
        .page("blog/new.md", "date: 2026-01-01\ntags: [C#, C++]", "")
        .page("blog/undated.md", "", "")
        .page("about.md", "title: About", "")
}

/// What a test's template printed between double brackets.
fn printed(site: &Site, folder: &str) -> String {
    between(&site.read(&format!("{folder}index.html")), "[[", "]]")
        .trim()
        .to_owned()
}

#[test]
fn listings_are_paged_newest_first_and_take_in_subfolders() {
    let site = blog()
        .config("paginate: 2")
        .file("templates/section.html", LISTING)
        .file("templates/home.html", LISTING)
        .built();
    assert_eq!(
        printed(&site, "blog/"),
        "blog/new blog/2025/mid /blog/page/2/"
    );
    assert_eq!(printed(&site, "blog/page/2/"), "blog/old blog/undated");
    assert_eq!(printed(&site, "page/2/"), "blog/old");
    assert!(!site.has("blog/page/3") && !site.has("blog/2025/index.html"));
}

#[test]
fn tags_merge_by_case_and_keep_their_symbols_apart() {
    let site = blog().file("templates/tag.html", LISTING).built();
    for (slug, pages) in [
        ("rust", "blog/2025/mid blog/old"),
        ("c", "blog/2025/mid"),
        ("c-sharp", "blog/new"),
        ("c-plus-plus", "blog/new"),
    ] {
        assert_eq!(printed(&site, &format!("tags/{slug}/")), pages);
        assert_has(
            &site.read("tags/index.html"),
            &[&format!(r#"href="/tags/{slug}/""#)],
        );
    }
    assert_eq!(
        site.ids("search_pages", json!({ "tag": "RUST" })),
        ["blog/2025/mid", "blog/old"]
    );
}

#[test]
fn previous_and_next_stay_within_the_section() {
    let site = blog().page("news/a.md", "date: 2025-06-01", "");
    let site = site
        .file(
            "templates/page.html",
            "[[{{ page.previous?.title or '-' }} {{ page.next?.title or '-' }}]]",
        )
        .built();
    assert_eq!(printed(&site, "blog/2025/mid/"), "old new");
    assert_eq!(printed(&site, "blog/new/"), "mid -");
    assert_eq!(printed(&site, "news/a/"), "- -");
}

#[test]
fn the_menu_is_derived_unless_the_config_gives_one() {
    let menu = |site: Site| {
        let template =
            "[[{% for item in site.menu %}{{ item.title }}={{ item.url }} {% endfor %}]]";
        printed(&site.file("templates/home.html", template).built(), "")
    };
    let site = blog()
        .page("z.md", "weight: 1", "")
        .page("left.md", "menu: false", "")
        .page("blog/top.md", "menu: main", "");
    assert_eq!(
        menu(site),
        "z=/z/ About=/about/ Journal=/blog/ top=/blog/top/"
    );
    assert_eq!(
        menu(blog().config("menu: [{ title: Me, url: about/ }]")),
        "Me=/about/"
    );
}

#[test]
fn tools_see_authored_pages_only() {
    let site = blog()
        .page("_index.md", "", "Welcome.")
        .page("404.md", "", "Lost.")
        .built();
    let ids = [
        "blog/new",
        "blog/2025/mid",
        "blog/old",
        "about",
        "blog/undated",
        "index",
    ];
    assert_eq!(site.ids("search_pages", json!({})), ids);
    assert_has(&site.read("404.html"), &["Lost."]);
}

#[test]
fn the_feed_has_an_author_absolute_urls_and_no_control_character() {
    let site = Site::new()
        .config("title: Notes")
        .file("content/a/i.png", dot());
    let site = site
        .page(
            "a/index.md",
            "date: 2026-03-01\nupdated: 2026-04-01",
            "One\u{b}two ![](i.png) [up](#top)",
        )
        .built();
    let feed = site.read("atom.xml");
    assert_has(
        &feed,
        &[
            "<name>Notes</name>",
            "<updated>2026-04-01T00:00:00+00:00</updated>",
        ],
    );
    assert_has(
        &feed,
        &["https://example.org/a/i.png", "https://example.org/a/#top"],
    );
    assert_lacks(&feed, &["\u{b}", "&#11;", "&#xB;"]);
}

#[test]
fn the_sitemap_lists_indexable_pages_and_robots_txt_points_to_it() {
    let site = Site::new()
        .page("a.md", "aliases: old", "")
        .page("b.md", "robots: noindex", "")
        .built();
    let sitemap = site.read("sitemap.xml");
    let urls: Vec<_> = sitemap
        .split("<loc>https://example.org")
        .skip(1)
        .map(|rest| rest.split('<').next().unwrap())
        .collect();
    assert_eq!(urls, ["/", "/a/", "/agents/"]);
    assert_has(
        &site.read("robots.txt"),
        &["Sitemap: https://example.org/sitemap.xml"],
    );
}

#[test]
fn an_authors_file_replaces_a_generated_one() {
    let paths = [
        "robots.txt",
        "llms.txt",
        "atom.xml",
        "404.html",
        "style.css",
        "search/index.html",
    ];
    let site = paths
        .iter()
        .fold(Site::new().with_page(), |site, path| {
            site.file(&format!("static/{path}"), "mine")
        })
        .built();
    paths
        .iter()
        .for_each(|path| assert_eq!(site.read(path), "mine"));
}

#[test]
fn a_page_has_canonical_and_open_graph_tags() {
    let site = Site::at("https://example.org/repo/")
        .page("a.md", "title: A\nimage: /card.png", "")
        .file("static/card.png", dot())
        .built();
    let tags = [
        r#"rel="canonical" href="https://example.org/repo/a/""#,
        r#"property="og:title" content="A""#,
        r#"property="og:image" content="https://example.org/repo/card.png""#,
    ];
    assert_has(&site.read("a/index.html"), &tags);
}
