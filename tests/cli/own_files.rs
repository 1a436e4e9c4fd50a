//! A run replaces or deletes only what it wrote, and what an author withdrew doesn't stay live.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::*;

fn site() -> Site {
    Site::new()
        .page("a.md", "title: A", "Okapi")
        .page("b.md", "title: B", "Zebra")
        .file("static/x/y.txt", "y")
}

/// Expects a run to be refused with these texts, and to leave all of the test's folder as it is.
#[track_caller]
fn assert_refused(site: &Site, arguments: &[&str], texts: &[&str]) {
    let before = files(&site.path(".."));
    site.run(arguments).exits(1).says(texts).says(&["help: "]);
    assert_eq!(differing(&before, &files(&site.path(".."))), NONE);
}

#[test]
fn a_handwritten_file_is_named_and_kept() {
    let site = site()
        .file("www/index.html", "Mine")
        .file("www/a", "Mine")
        .file("www/x/y.txt/z", "Mine");
    assert_refused(
        &site,
        &["build", "--out", "www"],
        &["3 files", "\n  a\n  index.html\n  x/y.txt/z\n"],
    );
}

#[test]
fn a_built_file_that_someone_changed_is_theirs() {
    let site = site().built().file("public/b/index.html", "Mine");
    assert_refused(&site, &["build"], &["b/index.html"]);
    fs::remove_file(site.path("content/b.md")).unwrap();
    assert_refused(&site, &["build"], &["b/index.html"]);
    fs::remove_file(site.path("public/b/index.html")).unwrap();
    assert_eq!(site.built().mentioning("zebra"), NONE);
}

#[test]
fn a_second_site_is_refused_the_folder_of_the_first() {
    let site = site()
        .file("../other/toolpress.yaml", "base_url: https://example.org/")
        .file("../other/content/c.md", "C");
    for out in ["public", "../www"] {
        site.run(&["build", "--out", out]).exits(0);
        assert_refused(
            &site,
            &["build", "../other", "--out", out],
            &["another site", "index.html"],
        );
    }
    fs::remove_file(site.path("../www/.toolpress/site")).unwrap();
    site.run(&["build", "../other", "--out", "../www"]).exits(0);
    assert!(site.path("../www/c").exists() && !site.path("../www/a").exists());
}

#[test]
fn the_project_of_another_generator_is_not_built() {
    for (name, text) in [
        ("astro.config.mjs", ""),
        ("hugo.toml", ""),
        ("config.toml", "baseURL = '/'"),
        ("_config.yml", ""),
    ] {
        let site = site().file(name, text).file("public/robots.txt", "Mine");
        assert_refused(
            &site,
            &["build"],
            &[name, "toolpress inject", "toolpress import", "delete"],
        );
    }
    site().file("config.json", "{}").file("hugo.md", "").build();
}

#[test]
fn without_the_record_nothing_withdrawn_stays_live() {
    let forgotten = |site: Site| {
        fs::remove_dir_all(site.path("public/.toolpress")).unwrap();
        site
    };
    let site = forgotten(site().built());
    fs::remove_file(site.path("static/x/y.txt")).unwrap();
    assert_refused(&site, &["build"], &["lost its .toolpress/", "x/y.txt"]);

    let data = "[{ name: Lamp, note: Zebra }]";
    let site = Site::new()
        .with_page()
        .data_tool("yaml", data, "search: [name, note]");
    let site = forgotten(site.built()).data_tool("yaml", data, "search: name\nfields: name");
    assert_refused(
        &site,
        &["build"],
        &["lost its .toolpress/", "empty the folder"],
    );
}

#[test]
fn no_other_file_names_a_secret_address() {
    let site = site()
        .page("gnu-4711.md", "title: T\nbuild: { list: never }", "Text")
        .built();
    assert_eq!(site.mentioning("gnu-4711"), ["gnu-4711/index.html"]);
}

#[cfg(target_os = "linux")]
#[test]
fn an_import_that_is_cut_short_leaves_no_site() {
    let site = Site::new()
        .file("hugo.toml", "baseURL = 'https://example.org/'")
        .page("a.md", "", "A")
        .page("z.md", "", &"z".repeat(1 << 20));
    let script = "ulimit -c 0; ulimit -f 500; exec \"$0\" import . ../new";
    let run = Run::from(
        site.command("sh")
            .args(["-c", script, BINARY])
            .output()
            .unwrap(),
    );
    assert_eq!(run.code, None);
    assert!(!site.path("../new").exists());
    site.run(&["import", ".", "../new"]).exits(0);
    assert!(site.path("../new/content/z.md").exists());
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(27), failure_persistence: None, ..Config::default() })]

    #[test]
    fn other_files_outlast_any_builds(
        steps in prop::collection::vec((
            prop::sample::select(&[
                "index.html", "a", "a/index.html", "a/mine.txt", "b/index.md", "b/c/d.png", "x", "x/y.txt",
                "x/z.txt", "CNAME", ".git/HEAD", "agent/notes.txt", "style.css", "llms.txt", "tags/index.html",
            ][..]),
            any::<[bool; 2]>(),
        ), 1..5)
    ) {
        let site = site();
        let mut mine = Vec::new();
        for (path, [has_b, builds_first]) in steps {
            site.write("content/b.md", format!("---\ndraft: {}\n---\nZebra", !has_b));
            if builds_first {
                site.run(&["build"]);
            }
            let file = site.path("public").join(path);
            if fs::create_dir_all(file.parent().unwrap()).is_ok() && fs::write(&file, "Mine").is_ok() {
                mine.push(path);
            }
            let before = site.outputs();
            let run = site.run(&["build"]);
            if run.code == Some(0) {
                prop_assert_eq!(site.mentioning("zebra").is_empty(), !has_b);
            } else {
                run.exits(1).says(&["would be lost"]);
                prop_assert_eq!(differing(&before, &site.outputs()), NONE);
            }
            for path in &mine {
                prop_assert_eq!(site.read(path), "Mine");
            }
        }
    }
}

#[test]
fn a_page_that_the_record_has_forgotten_is_named() {
    let site = site().page("b.md", "draft: true", "Zebra").built();
    let record = site.read(".toolpress/built");
    let site = site
        .page("b.md", "", "Zebra")
        .built()
        .page("b.md", "draft: true", "Zebra");
    site.write("public/.toolpress/built", record);
    assert_refused(&site, &["build"], &["\n  b/index.html\n  b/index.md\n"]);
}

#[test]
fn a_checkout_with_other_line_ends_is_rebuilt_and_a_file_among_the_tools_is_kept() {
    let site = site().built();
    let clean = site.outputs();
    for path in clean.keys() {
        site.write(
            &format!("public/{path}"),
            site.read(path).replace('\n', "\r\n"),
        );
    }
    let site = site.file("public/agent/tools/mine.json", "{}").built();
    let mut changed = differing(&clean, &site.outputs());
    changed.retain(|path| !path.starts_with(".toolpress/"));
    assert_eq!(changed, ["agent/tools/mine.json"]);
}
