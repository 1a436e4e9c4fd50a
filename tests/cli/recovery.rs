//! Builds that are killed, run out of disk, race each other or meet a loop.

use std::collections::BTreeMap;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};

use crate::support::*;

fn write_pages(site: &Site, word: &str) {
    for n in 0..40 {
        site.write(&format!("content/p{n}.md"), format!("{word} {n}"));
    }
    site.write(&format!("content/only-{word}.md"), word);
}

/// A site with the output of its old pages, and new pages in their place.
fn edited() -> Site {
    let site = Site::new();
    write_pages(&site, "old");
    site.build();
    std::fs::remove_file(site.path("content/only-old.md")).unwrap();
    write_pages(&site, "new");
    site
}

fn start(site: &Site, arguments: &[&str]) -> Child {
    site.command(BINARY)
        .arg("build")
        .args(arguments)
        .stdout(Stdio::null())
        .spawn()
        .unwrap()
}

/// A site whose build was killed after `sign` appeared in its output, and before the build had
/// cleared its stage, which is its last step. With it come the files from before that build.
fn killed_after(sign: &str) -> (Site, BTreeMap<String, Vec<u8>>) {
    const SIGKILL: i32 = 9;
    // The build may win the race, and then it has shown nothing.
    for _ in 0..100 {
        let site = edited();
        let old = site.outputs();
        let mut build = start(&site, &[]);
        while !site.has(sign) && build.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        build.kill().unwrap();
        let was_killed = build.wait().unwrap().signal() == Some(SIGKILL);
        if was_killed && site.has(".toolpress/stage") {
            return (site, old);
        }
    }
    panic!("no build was still writing once {sign} had appeared");
}

#[test]
fn a_killed_build_leaves_whole_files_and_the_next_gives_the_clean_result() {
    let clean = edited().built().outputs();
    // The first appears while files are staged, and the second while they are moved into place.
    for sign in [".toolpress/stage", "only-new"] {
        let (site, old) = killed_after(sign);
        for (path, bytes) in site.outputs() {
            let is_whole = [old.get(&path), clean.get(&path)].contains(&Some(&bytes));
            assert!(
                is_whole || path.starts_with(".toolpress/"),
                "{path} is neither old nor new"
            );
        }
        assert_eq!(differing(&site.built().outputs(), &clean), NONE);
    }
}

#[test]
fn a_write_that_fails_or_kills_the_build_leaves_the_earlier_output() {
    let with_large_file = || edited().file("static/large.bin", vec![1; 1 << 20]);
    let clean = with_large_file().built().outputs();
    // A cap on file size stands in for a full disk. Its signal kills the build in mid-write, unless it is ignored.
    for (setup, code) in [
        ("trap '' XFSZ; ulimit -f 500", Some(1)),
        ("ulimit -c 0; ulimit -f 500", None),
    ] {
        let site = with_large_file();
        let old = site.outputs();
        let run = site.build_after(setup);
        assert_eq!(run.code, code);
        assert_eq!(run.stderr.contains("check the free space"), code.is_some());
        assert_eq!(
            differing(&old, &site.outputs())
                .iter()
                .find(|path| !path.starts_with(".toolpress/stage/")),
            None
        );
        assert_eq!(differing(&site.built().outputs(), &clean), NONE);
    }
}

#[test]
fn two_builds_into_one_folder_leave_the_whole_result_of_one() {
    let site = edited();
    let addresses = ["https://one.example/", "https://two.example/"];
    let results = addresses.map(|address| {
        site.run(&["build", "--base-url", address]).exits(0);
        site.outputs()
    });
    for _ in 0..3 {
        for mut build in addresses.map(|address| start(&site, &["--base-url", address])) {
            assert!(build.wait().unwrap().success());
        }
        assert!(results.contains(&site.outputs()));
    }
}

#[test]
fn a_symlink_loop_ends_with_a_warning() {
    let site = Site::new()
        .page("blog/a.md", "", "")
        .link("content/blog/again", "..");
    let site = site.link("static/a", "b").link("static/b", "a");
    site.build_after("ulimit -t 60").exits(0).says(&[
        "warning[broken-symlink]",
        "content/blog/again",
        "static/a",
    ]);
    assert_eq!(site.ids("search_pages", serde_json::json!({})), ["blog/a"]);
}
