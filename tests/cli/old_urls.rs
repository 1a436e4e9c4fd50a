//! `check --urls`.

use serde_json::json;

use crate::support::*;

fn site() -> Site {
    Site::at("https://example.org/repo/").page("東京.md", "aliases: [/was]", "")
}

#[test]
fn a_built_folder_gives_its_pages_feeds_and_files() {
    let mut site = site();
    for file in [
        "index.html",
        "東京/index.html",
        "was/index.html",
        "gone/index.html",
        "index.xml",
        "a.pdf",
        "theme.css",
    ] {
        site = site.file(&format!("../old/{file}"), "");
    }
    let run = site.run(&["check", "--urls", "../old"]).exits(0).says(&[
        "lost-url",
        "/repo/gone/",
        "/repo/index.xml",
        "/repo/a.pdf",
    ]);
    assert_has(
        &run.stdout,
        &["Kept 3 of the old site's 5 pages and feeds, and 0 of its 1 other file."],
    );
    site.run(&["check", "--urls", "../old", "--strict"])
        .exits(1);
}

#[test]
fn a_sitemap_gives_its_pages_and_those_of_the_sitemaps_that_it_lists() {
    let listing = |root: &str, paths: &[&str]| {
        let items = paths
            .iter()
            .map(|path| format!("<a><loc> https://old.example{path} </loc></a>"));
        format!("<{root}>{}</{root}>", String::from_iter(items))
    };
    let site = site()
        .file(
            "../old/sitemap.xml",
            listing("sitemapindex", &["/repo/ja/sitemap.xml"]),
        )
        .file(
            "../old/ja/sitemap.xml",
            listing(
                "urlset",
                &[
                    "/repo/%E6%9D%B1%E4%BA%AC/",
                    "/repo/was",
                    "/repo/a&amp;b",
                    "/other/",
                ],
            ),
        );
    let report = site
        .run(&["check", "--urls", "../old/sitemap.xml", "--json"])
        .json();
    assert_eq!(
        report["urls"],
        json!({ "count": 4, "lost": ["/other/", "/repo/a&b"], "added": [] })
    );
    for wrong in ["../none", "toolpress.yaml"] {
        site.run(&["check", "--urls", wrong])
            .exits(1)
            .says(&["help: name the old site's"]);
    }
}
