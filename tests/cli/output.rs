//! What a build writes, keeps and deletes.

use std::fs::{self, File};
use std::time::SystemTime;

use serde_json::json;

use crate::support::*;

fn shop() -> Site {
    let site = Site::new().data_tool(
        "yaml",
        PRODUCTS,
        "search: name\nfilters: { kind: {}, price: { op: lte } }",
    );
    let post = |site: Site, n| {
        site.page(
            &format!("blog/p{n}.md"),
            &format!("date: 2026-01-01\ntags: [t{}]", n % 3),
            &format!("Word{n} words"),
        )
    };
    (0..150).fold(site.file("static/a.txt", "a"), post)
}

#[test]
fn the_same_sources_give_the_same_bytes_anywhere() {
    let outputs = |threads, zone| {
        let site = shop();
        let run = site
            .command(BINARY)
            .arg("build")
            .arg(site.path(""))
            .env("RAYON_NUM_THREADS", threads)
            .env("TZ", zone)
            .output();
        Run::from(run.unwrap()).exits(0);
        site.outputs()
    };
    assert_eq!(
        differing(&outputs("1", "AAA-14"), &outputs("5", "BBB+12")),
        NONE
    );
}

/// The files that a build writes after `change`.
fn rewritten(site: &Site, change: impl Fn()) -> Vec<String> {
    let open = |path: &str| File::open(site.path("public").join(path)).unwrap();
    site.outputs()
        .keys()
        .for_each(|path| open(path).set_modified(SystemTime::UNIX_EPOCH).unwrap());
    change();
    site.build();
    let is_new = |path: &String| {
        open(path).metadata().unwrap().modified().unwrap() != SystemTime::UNIX_EPOCH
    };
    site.outputs().into_keys().filter(is_new).collect()
}

#[test]
fn a_rebuild_writes_only_what_changed() {
    let site = shop().built();
    assert_eq!(rewritten(&site, || {}), NONE);
    assert_eq!(
        rewritten(&site, || site.write("static/a.txt", "b")),
        [".toolpress/built", "a.txt"]
    );

    let after_price = rewritten(&site, || {
        site.write("data/d.yaml", PRODUCTS.replace("120", "125"))
    });
    assert!(after_price.contains(&"agent/tools/t.json".into()));
    let is_the_tools = |path: &&String| {
        ["agent/tools/t", "agent/tools.json", ".toolpress/"]
            .iter()
            .any(|own| path.starts_with(own))
    };
    assert_eq!(after_price.iter().find(|path| !is_the_tools(path)), None);
}

#[test]
fn a_deleted_page_leaves_no_trace_and_foreign_files_survive() {
    let site =
        Site::new()
            .with_page()
            .page("a.md", "", "")
            .page("zebra.md", "tags: zebra", "Zebra");
    let site = site
        .file("public/CNAME", "example.org")
        .file("public/.git/HEAD", "main")
        .built();
    site.write("public/a/mine.txt", "mine");
    for page in ["content/a.md", "content/zebra.md"] {
        fs::remove_file(site.path(page)).unwrap();
    }
    site.build();
    assert_eq!(site.mentioning("zebra"), NONE);
    assert!(!site.has("zebra") && !site.has("a/index.html"));
    assert_eq!(
        [
            site.read("CNAME"),
            site.read(".git/HEAD"),
            site.read("a/mine.txt")
        ],
        ["example.org", "main", "mine"]
    );
}

#[test]
fn a_file_may_become_a_folder_and_back() {
    let site = Site::new().with_page().file("static/a", "file").built();
    fs::remove_file(site.path("static/a")).unwrap();
    let site = site.file("static/a/b", "below").built();
    assert_eq!(site.read("a/b"), "below");
    fs::remove_dir_all(site.path("static/a")).unwrap();
    assert_eq!(site.file("static/a", "file").built().read("a"), "file");
}

#[test]
fn an_output_folder_among_the_sources_is_refused_untouched() {
    let site = Site::new()
        .page("a.md", "", "")
        .file("static/a.txt", "")
        .link("shortcut", "static");
    let before = files(&site.path(".."));
    for out in [
        ".",
        "..",
        "static",
        "content/out",
        "data",
        "public/../templates",
        "shortcut",
        ".git",
    ] {
        site.run(&["build", "--out", out])
            .exits(1)
            .says(&["the output folder", "a folder of its own"]);
    }
    assert_eq!(differing(&before, &files(&site.path(".."))), NONE);
}

#[test]
fn a_template_error_leaves_the_earlier_output_intact() {
    let site = Site::new().page("a.md", "", "Old").built();
    let before = site.outputs();
    let site = site
        .page("a.md", "", "New")
        .file("templates/404.html", "{{ nope }}");
    site.run(&["build"]).exits(1);
    assert_eq!(differing(&before, &site.outputs()), NONE);
}

#[test]
fn neither_the_record_nor_a_link_leads_a_build_outside_its_folder() {
    let site = Site::new()
        .with_page()
        .file("mine/a.txt", "mine")
        .link("public/linked", "../mine");
    let site = site
        .file(
            "public/.toolpress/built",
            "toolpress files 1\n0 ../mine/a.txt\n0 linked/a.txt\n",
        )
        .built();
    site.write("static/linked/a.txt", "theirs");
    site.run(&["build"])
        .exits(1)
        .says(&["would be lost", "\n  linked\n"]);
    assert_eq!(fs::read_to_string(site.path("mine/a.txt")).unwrap(), "mine");
}

#[test]
fn the_head_block_follows_the_charset_in_any_theme() {
    let site = Site::at("https://example.org/repo/").file(
        "templates/page.html",
        "<!doctype html><meta charset=utf-8><p>Mine",
    );
    let html = site.page("a.md", "", "A").built().read("a/index.html");
    assert!(html.starts_with("<!doctype html><meta charset=utf-8><!--toolpress-->"));
    assert!(html.ends_with("<!--/toolpress--><p>Mine"));
    let order = [
        "/repo/agent/tools.json",
        "/repo/agent/openapi.json",
        "/repo/a/index.md",
        "toolpress-tools",
        "<script>",
    ];
    assert!(order.map(|part| html.find(part).unwrap()).is_sorted());
}

#[test]
fn the_loader_is_small_and_the_same_on_every_site() {
    let loader = |site: Site| {
        between(
            &site.built().read("index.html"),
            "</script><script>",
            "</script>",
        )
        .to_owned()
    };
    let plain = loader(Site::new().with_page());
    assert!(plain.len() < 1000, "{} bytes", plain.len());
    assert_eq!(
        loader(
            Site::at("https://example.net/repo/")
                .with_page()
                .tool("value: 1")
        ),
        plain
    );
}

#[test]
fn the_manifest_describes_the_site_and_links_to_each_answer() {
    let site = Site::new()
        .config("title: Shop\nlanguage: de")
        .tool("value: { open: true }")
        .built();
    let manifest = site.json("agent/tools.json");
    assert_eq!(manifest["format"], 1);
    assert_eq!(
        manifest["site"],
        json!({ "title": "Shop", "url": "https://example.org/", "language": "de" })
    );
    assert_eq!(site.follow(&manifest["openapi"])["openapi"], "3.1.0");
    assert_eq!(
        site.follow(&manifest["tools"][0]["url"]),
        json!({ "open": true })
    );
}
