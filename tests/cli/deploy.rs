//! Where the deploy files install toolpress from. tests/e2e/workflows.test.js runs them.

use std::fs;

use crate::support::*;

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const FILES: [(&str, &str); 2] = [
    ("github-pages", ".github/workflows/pages.yml"),
    ("netlify", "netlify.toml"),
];

/// Runs `init` from a copy of the binary that cargo has recorded with this source.
fn init_installed_from(source: &str, host: &str, file: &str) -> (String, String) {
    let version = env!("CARGO_PKG_VERSION");
    let record = format!("[v1]\n\"toolpress {version} ({source})\" = [\"toolpress\"]\n");
    // A link needs no open file, which a test on another thread could pass to its child.
    let root = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let binary = format!("bin/toolpress{}", std::env::consts::EXE_SUFFIX);
    let binary = root.path().join(binary);
    fs::create_dir(root.path().join("bin")).unwrap();
    fs::hard_link(BINARY, &binary).unwrap();
    fs::write(root.path().join(".crates.toml"), record).unwrap();

    let site = Site::new();
    let mut init = site.command(binary.to_str().unwrap());
    let run = Run::from(init.args(["init", "--host", host]).output().unwrap()).exits(0);
    (run.stdout, fs::read_to_string(site.path(file)).unwrap())
}

#[test]
fn by_default_a_host_installs_the_commit_that_cargo_installed() {
    for (host, file) in FILES {
        let source = format!("git+https://git.example.org/us/toolpress?tag=v1#{COMMIT}");
        let (said, text) = init_installed_from(&source, host, file);
        assert_has(&text, &["\"https://git.example.org/us/toolpress\"", COMMIT]);
        assert_has(
            &said,
            &["from https://git.example.org/us/toolpress,", COMMIT],
        );
    }
}

#[test]
fn a_source_that_is_not_public_is_left_for_the_author_to_fill_in() {
    for url in [
        "file:///home/me/toolpress",
        "ssh://git@git.example.org/us/toolpress",
        "https://me:secret@git.example.org/us/toolpress",
        "https://192.168.0.7/toolpress",
        "https://nas.local/toolpress",
        "https://localhost/toolpress",
    ] {
        for (host, file) in FILES {
            let (said, text) = init_installed_from(&format!("git+{url}#{COMMIT}"), host, file);
            assert_has(&said, &["fill in TOOLPRESS_GIT and TOOLPRESS_REV", file]);
            assert_lacks(&text, &[url, COMMIT, "secret"]);
        }
    }
}

#[test]
fn a_named_source_must_be_pinned_and_plain() {
    for (source, reason) in [
        ("https://git.example.org/t".to_owned(), "40 hex digits"),
        ("https://git.example.org/t#main".to_owned(), "can move"),
        (format!("http://git.example.org/t#{COMMIT}"), "https://"),
        (
            format!("https://a:b@git.example.org/t#{COMMIT}"),
            "password",
        ),
        (
            format!("https://git.example.org/$(id)\"#{COMMIT}"),
            "address",
        ),
    ] {
        let site = Site::new();
        site.run(&["init", "--host", "netlify", "--install-from", &source])
            .exits(2)
            .says(&[reason]);
        assert!(!site.path("netlify.toml").exists());
    }
}

#[test]
fn check_finds_an_install_from_crates_io_and_a_build_goes_on() {
    let workflow = ".github/workflows/pages.yml";
    for (file, line) in [
        (
            workflow,
            "- run: cargo install toolpress --locked --root ~/.toolpress",
        ),
        (
            workflow,
            "- run: cargo +stable install --locked toolpress@0.1.0",
        ),
        (workflow, "cargo install --locked \\\n  toolpress"),
        (
            "netlify.toml",
            r#"command = "rustup default stable && cargo install toolpress --locked && toolpress build""#,
        ),
    ] {
        let site = Site::new()
            .with_page()
            .file(file, format!("# A deploy\r\n{line}\r\n"));
        let found = site.diagnostics();
        assert_eq!(found.len(), 1, "{line}");
        assert_includes(
            &found[0],
            &serde_json::json!({ "lint": "unknown-install", "file": file, "line": 2 }),
            file,
        );
        site.run(&["check", "--strict"]).exits(1);
        site.run(&["build", "--strict"]).exits(0);
        site.config("allow: [unknown-install]")
            .run(&["check", "--strict"])
            .exits(0);
    }
    for line in [
        "# cargo install toolpress",
        "cargo install toolpress \\\n  --git https://git.example.org/t",
        "cargo install other && toolpress build",
    ] {
        assert!(
            Site::new()
                .with_page()
                .file(workflow, line)
                .diagnostics()
                .is_empty()
        );
    }
}
