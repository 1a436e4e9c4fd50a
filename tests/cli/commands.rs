//! Exit codes, streams, and the commands that do little else.

use std::fs;

use serde_json::json;

use crate::support::*;

#[test]
fn wrong_usage_exits_with_2() {
    let site = Site::new();
    for arguments in [
        &[][..],
        &["bild"],
        &["build", "--nope"],
        &["call"],
        &["call", ".", "t", "{a"],
        &["schema", "x"],
    ] {
        let run = site.run(arguments).exits(2);
        assert_eq!(run.stdout, "");
        assert_ne!(run.stderr, "");
    }
}

#[test]
fn help_and_version_go_to_stdout() {
    let site = Site::new();
    assert_has(
        &site.run(&["--help"]).exits(0).stdout,
        &["build", "inject", "verify", "Exit codes"],
    );
    assert!(
        site.run(&["--version"])
            .exits(0)
            .stdout
            .starts_with("toolpress ")
    );
}

#[test]
fn a_missing_site_or_target_exits_with_1_and_a_hint() {
    let site = Site::new();
    site.run(&["build", "nowhere"])
        .exits(1)
        .says(&["has no toolpress.yaml", "toolpress init"]);
    site.run(&["call", "nowhere"])
        .exits(1)
        .says(&["neither a folder nor a URL"]);
    site.run(&["call", "."])
        .exits(1)
        .says(&["run `toolpress build`"]);
}

#[test]
fn the_summary_lists_tools_their_cost_and_who_can_reach_them() {
    let run = Site::new().page("a.md", "", "A").tool("value: 1").build();
    assert_has(
        &run.stdout,
        &[
            "Built 1 page",
            "3 tools, about",
            "search_pages",
            "tokens",
            "a stock Chrome can't",
        ],
    );
}

#[test]
fn check_lists_published_fields_and_writes_nothing() {
    let site = Site::new()
        .config("host: netlify\nmcp: true")
        .data_tool("yaml", PRODUCTS, "");
    let before = files(&site.path(""));
    assert_has(
        &site.run(&["check"]).exits(0).stdout,
        &["publishes: id, name, kind, price, tags, added, stocked"],
    );
    let report = site.run(&["check", "--json"]).exits(0).json();
    assert_eq!(
        (&report["ok"], &report["diagnostics"]),
        (&json!(true), &json!([]))
    );
    assert_eq!(report["tools"][0]["source"], "data/agent_tools.yaml:1");
    assert_eq!(differing(&before, &files(&site.path(""))), NONE);
}

#[test]
fn strict_turns_a_warning_into_a_failure_that_writes_nothing() {
    let site = Site::new().page("a.md", "", "[gone](/gone/)");
    site.run(&["build", "--strict"])
        .exits(1)
        .says(&["error[broken-link]"]);
    assert_eq!(
        site.run(&["check", "--strict", "--json"]).exits(1).json()["ok"],
        false
    );
    assert!(!site.path("public").exists());
    site.run(&["build"])
        .exits(0)
        .says(&["warning[broken-link]"]);
}

#[test]
fn out_and_base_url_override_the_defaults() {
    let site = Site::new();
    site.run(&[
        "build",
        "--out",
        "../dist",
        "--base-url",
        "https://example.net/docs",
    ])
    .exits(0);
    assert!(!site.path("public").exists());
    let tools = site.run(&["call", "../dist"]).exits(0).json();
    assert_eq!(
        tools["tools"][0]["url"],
        "https://example.net/docs/agent/tools/search_pages.json"
    );
}

#[test]
fn call_takes_the_source_folder_of_a_built_site() {
    let site = Site::new().tool("value: 7").built();
    assert_eq!(
        site.run(&["call", ".", "t"]).answer(),
        json!({ "value": 7 })
    );
}

#[test]
fn the_starter_is_clean_under_strict_for_every_host() {
    for host in [
        &[][..],
        &["--host", "github-pages"],
        &["--host", "cloudflare"],
        &["--host", "netlify"],
    ] {
        let site = Site::new();
        site.run(&[&["init", "new"], host].concat()).exits(0);
        assert_eq!(site.run(&["build", "new", "--strict"]).exits(0).stderr, "");
        assert!(site.run(&["call", "new", "get_contact"]).answer()["email"].is_string());
    }
}

#[test]
fn init_replaces_no_file_and_adds_no_samples_to_existing_pages() {
    let site = Site::new()
        .file("blog/content/a.md", "Mine")
        .file("blog/.gitignore", "mine\n");
    site.run(&["init"]).exits(1).says(&["has a site already"]);
    assert_has(
        &site.run(&["init", "blog"]).exits(0).stdout,
        &["Kept your .gitignore"],
    );
    let written = files(&site.path("blog"));
    assert_eq!(
        written.keys().collect::<Vec<_>>(),
        [".gitignore", "content/a.md", "toolpress.yaml"]
    );
    assert_eq!(written[".gitignore"], b"mine\n");
}

#[test]
fn the_example_site_is_clean_under_strict() {
    let (site, example) = (Site::new(), repository("example-site"));
    assert_eq!(
        site.run(&[
            "build",
            example.to_str().unwrap(),
            "--strict",
            "--out",
            "public"
        ])
        .exits(0)
        .stderr,
        ""
    );
    let id = site
        .ids("search_products", json!({ "query": "clipboard" }))
        .remove(0);
    assert_eq!(site.call("get_product", json!({ "id": id }))["id"], id);
}

#[test]
fn the_committed_schemas_are_the_generated_ones() {
    for name in ["config", "tools"] {
        let path = format!("docs/schemas/{name}.json");
        let printed = Site::new().run(&["schema", name]).exits(0).stdout;
        assert!(
            printed == fs::read_to_string(repository(&path)).unwrap(),
            "run: toolpress schema {name} > {path}"
        );
    }
}

#[test]
fn the_docs_name_every_config_key_and_tool_key() {
    for (name, pointer) in [
        ("config", "/properties"),
        ("tools", "/definitions/Tool/properties"),
    ] {
        let docs = fs::read_to_string(repository(&format!("docs/{name}.md"))).unwrap();
        let schema = Site::new().run(&["schema", name]).json();
        for key in schema.pointer(pointer).unwrap().as_object().unwrap().keys() {
            assert!(
                docs.contains(&format!("| `{key}`")),
                "docs/{name}.md has no row for {key}"
            );
        }
    }
}

#[test]
fn every_shell_gets_completions() {
    let site = Site::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert_has(
            &site.run(&["completions", shell]).exits(0).stdout,
            &["toolpress", "base-url"],
        );
    }
    site.write("complete.bash", site.run(&["completions", "bash"]).stdout);
    let script = r#". ./complete.bash; COMP_WORDS=(toolpress bu); COMP_CWORD=1
        _toolpress toolpress bu toolpress; echo "${COMPREPLY[@]}""#;
    assert_eq!(
        Run::from(site.command("bash").args(["-c", script]).output().unwrap()).stdout,
        "build\n"
    );
}

#[test]
fn init_adds_no_samples_to_another_generators_site_and_points_to_inject() {
    let site = Site::new().file("blog/_config.yml", "");
    let said = site
        .run(&["init", "blog", "--host", "netlify"])
        .exits(0)
        .stdout;
    assert_has(&said, &["toolpress inject", "It publishes _site"]);
    assert!(site.path("blog/toolpress.yaml").exists() && !site.path("blog/content").exists());
    let page = r#"<title>Mine</title><link rel="canonical" href="https://example.net/"><p>Text."#;
    let site = site.file("blog/_site/index.html", page);
    site.run(&["inject", "blog/_site", "--site", "blog"])
        .exits(0);
    let answer = site
        .run(&["call", "blog/_site", "get_page", r#"{"id": "index"}"#])
        .answer();
    assert_eq!(answer["url"], "https://example.net/");
}

#[test]
fn a_config_named_yml_counts_for_every_command() {
    let site = Site::new().with_page();
    std::fs::rename(site.path("toolpress.yaml"), site.path("toolpress.yml")).unwrap();
    site.run(&["init"]).exits(1).says(&["has a site already"]);
    site.built().run(&["call", ".", "search_pages"]).exits(0);
}

#[test]
#[cfg(unix)]
fn a_slow_build_shows_progress_on_a_terminal() {
    use std::io::Read;
    let site = Site::new().page("a.md", "", "").built();
    // The build can't end while the output folder is locked.
    let lock = std::fs::File::open(site.path("public/.toolpress/lock")).unwrap();
    lock.lock().unwrap();
    let on_terminal = "import os, pty, signal, sys; signal.alarm(120); sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";
    let mut command = site.command("python3");
    command
        .args(["-c", on_terminal, BINARY, "build"])
        .env("TERM", "xterm")
        .env_remove("NO_COLOR");
    let mut build = command
        .stdin(std::process::Stdio::null())
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let (mut screen, mut chunk) = (String::new(), [0; 1024]);
    while !screen.contains("Rendering") {
        let length = build.stdout.as_mut().unwrap().read(&mut chunk).unwrap();
        assert!(length > 0, "no progress in {screen:?}");
        screen += &String::from_utf8_lossy(&chunk[..length]);
    }
    drop(lock);
    Run::from(build.wait_with_output().unwrap()).exits(0);
}
