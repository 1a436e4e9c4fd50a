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
        (workflow, "- run: cargo install --locked\n    toolpress"),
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
        "- run: |\n    cargo install toolpress \\\n      --git https://git.example.org/t",
        "- run: >\n    cargo install toolpress\n    --git https://git.example.org/t",
        "- name: cargo install toolpress",
        "- run: cargo install other && toolpress check",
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

const PAGES: &str = ".github/workflows/pages.yml";

fn with_deploy_file(site: Site, host: &str) -> Site {
    let source = format!("https://git.example.org/t#{COMMIT}");
    site.run(&["init", "--host", host, "--install-from", &source])
        .exits(0);
    site
}

/// A project that its generator has built into `folder`.
fn foreign(config: &str, text: &str, folder: &str) -> Site {
    Site::new().file(config, text).file(
        &format!("{folder}/index.html"),
        "<title>Home</title><p>Welcome.",
    )
}

fn assert_broken(site: &Site, lint: &str, file: &str, words: &[&str]) {
    let found = site.diagnostics();
    assert_eq!(found.len(), 1, "{found:#?}");
    assert_includes(
        &found[0],
        &serde_json::json!({ "lint": lint, "file": file }),
        file,
    );
    assert_has(&found[0].to_string(), words);
}

#[test]
fn another_generators_project_gets_its_command_and_folder() {
    for (config, text, command, folder) in [
        ("hugo.toml", "publishDir = 'www'", "hugo", "www"),
        (
            "zola.toml",
            "base_url = 'https://example.org'",
            "zola build",
            "public",
        ),
        ("_config.yml", "", "jekyll build", "_site"),
        (
            "eleventy.config.js",
            "dir: { output: 'out' }",
            "eleventy",
            "out",
        ),
        (
            "astro.config.mjs",
            "// import toolpress from 'toolpress/astro'",
            "astro build",
            "dist",
        ),
        (
            "docs/.vitepress/config.ts",
            "",
            "vitepress build docs",
            "docs/.vitepress/dist",
        ),
        ("docusaurus.config.js", "", "docusaurus build", "build"),
        (
            "mkdocs.yml",
            "site_name: About toolpress",
            "mkdocs build",
            "site",
        ),
    ] {
        for (host, file) in [FILES[0], FILES[1], ("cloudflare", "wrangler.jsonc")] {
            let site = with_deploy_file(foreign(config, text, folder), host)
                .config("host: cloudflare\nmcp: true");
            let written = fs::read_to_string(site.path(file)).unwrap();
            assert_has(
                &written,
                &[command, &format!("toolpress inject \"{folder}\"")],
            );
            assert_lacks(&written, &["toolpress build"]);
            assert_eq!(
                written.contains("\"public"),
                folder == "public",
                "{written}"
            );
            assert_eq!(
                site.diagnostics(),
                [] as [serde_json::Value; 0],
                "{config} on {host}"
            );
        }
    }
}

#[test]
fn with_a_plugin_the_host_gets_toolpress_from_the_projects_packages() {
    let astro = |host: &str, package: &str| {
        let site = foreign(
            "astro.config.mjs",
            "import toolpress from 'toolpress/astro';",
            "dist",
        )
        .file(".git/HEAD", "")
        .file(
            "package.json",
            format!("{{\n\"dependencies\": {{\n\"toolpress\": \"{package}\"\n}} }}"),
        );
        with_deploy_file(site, host)
    };
    let mkdocs = |host: &str| {
        with_deploy_file(
            foreign("mkdocs.yml", "plugins:\n  - toolpress\n", "site"),
            host,
        )
    };
    for (host, file) in FILES {
        let site = astro(host, "https://example.org/v1/toolpress-1.0.0.tgz");
        assert_lacks(
            &fs::read_to_string(site.path(file)).unwrap(),
            &["TOOLPRESS_", "toolpress inject"],
        );
        assert!(site.diagnostics().is_empty());
        for (package, lint, cause) in [
            (
                "https://example.org/toolpress-1.0.0-darwin-arm64.tgz",
                "broken-deploy",
                "another system",
            ),
            (
                "file:../toolpress-1.0.0-linux-x64.tgz",
                "broken-deploy",
                "outside the repository",
            ),
            ("^0.1.0", "unknown-install", "from npm"),
        ] {
            assert_broken(&astro(host, package), lint, "package.json", &[cause]);
        }

        assert_broken(
            &mkdocs(host),
            "broken-deploy",
            file,
            &["nothing installs toolpress"],
        );
        let wheel = "https://example.org/toolpress-1.0.0-py3-none-manylinux_2_17_x86_64.whl";
        assert!(
            mkdocs(host)
                .file("requirements.txt", wheel)
                .diagnostics()
                .is_empty()
        );
    }
}

#[test]
fn check_finds_an_install_from_npm_or_pypi() {
    for (file, text, registry) in [
        (PAGES, "- run: npm install -g toolpress", "npm"),
        (PAGES, "- run: npx toolpress@latest check", "npm"),
        (
            PAGES,
            "- run: python -m pip install mkdocs toolpress==1",
            "PyPI",
        ),
        ("requirements.txt", "mkdocs\r\ntoolpress\r\n", "PyPI"),
        ("requirements-docs.txt", "toolpress<1  # the plugin", "PyPI"),
        (
            "pyproject.toml",
            "[project]\ndependencies = ['mkdocs', 'toolpress>=0.1']",
            "PyPI",
        ),
        (
            "pyproject.toml",
            "[tool.poetry.dependencies]\ntoolpress = '^0.1'",
            "PyPI",
        ),
        (
            PAGES,
            "- run: .venv/bin/pip install 'toolpress>=0.1'",
            "PyPI",
        ),
        (PAGES, "- run: npm exec toolpress", "npm"),
    ] {
        assert_broken(
            &Site::new().with_page().file(file, text),
            "unknown-install",
            file,
            &[registry],
        );
    }
}

#[test]
fn check_says_nothing_of_what_may_work() {
    const WHEEL: &str = "https://example.org/toolpress-1-py3-none-any.whl";
    let workflow = |steps: &str| {
        format!(
            "jobs:\n  a:\n    steps:\n{steps}\n    - uses: actions/upload-pages-artifact@v5\n      with: {{ path: public }}"
        )
    };
    for (file, text) in [
        (PAGES, workflow("    - run: npx --no-install toolpress check")),
        (PAGES, workflow("    - run: pip install 'toolpress @ git+https://example.org/t@1' && toolpress build")),
        (PAGES, workflow("    - run: npm install https://example.org/toolpress-1.tgz && npx toolpress build")),
        (PAGES, workflow("    - run: 'npm install # toolpress comes later'")),
        (PAGES, workflow("    - uses: jdx/mise-action@v2\n    - run: toolpress build")),
        (PAGES, workflow("    - run: make tools\n    - name: toolpress build\n      run: toolpress build --out public/docs")),
        (".github/workflows/old.yml.disabled", "- run: cargo install toolpress".into()),
        ("netlify.toml", "[dev]\npublish = 'tmp'\n[build]\npublish = 'public'\ncommand = './bin/toolpress build'".into()),
        ("package.json", r#"{ "keywords": ["toolpress"] }"#.into()),
        ("requirements.txt", "--no-index\n--find-links vendor\ntoolpress==0.1.0".into()),
        ("pyproject.toml", format!("[project]\ndependencies = ['toolpress']\n[tool.uv.sources]\ntoolpress = {{ url = '{WHEEL}' }}")),
    ] {
        let found = Site::new().with_page().file(file, &text).diagnostics();
        assert!(found.is_empty(), "{text}\n{found:#?}");
    }
}

#[test]
fn check_finds_a_deploy_file_that_cannot_work() {
    let edited = |site: Site, file: &str, old: &str, new: &str| {
        let text = fs::read_to_string(site.path(file)).unwrap();
        assert_has(&text, &[old]);
        site.file(file, text.replace(old, new))
    };
    for (host, file) in FILES {
        let own = || with_deploy_file(Site::new().with_page(), host);
        assert!(own().diagnostics().is_empty());
        let unclosed = edited(own(), file, "\"public\"", "[public");
        assert_broken(&unclosed, "broken-deploy", file, &["never closes"]);
        for commit in ["", "main"] {
            assert_broken(
                &edited(own(), file, COMMIT, commit),
                "broken-deploy",
                file,
                &["which toolpress"],
            );
        }
        let site = edited(own(), file, "\"public\"", "dist");
        let site = if host == "netlify" {
            edited(site, file, "= dist", "= 'dist'")
        } else {
            site
        };
        assert_broken(
            &site,
            "broken-deploy",
            file,
            &["publishes `dist`", "written to `public`"],
        );

        let moved = own()
            .file("astro.config.mjs", "")
            .file("dist/index.html", "<title>Home</title><p>Hi.");
        fs::remove_dir_all(moved.path("content")).unwrap();
        assert_broken(
            &moved,
            "broken-deploy",
            file,
            &["astro build", "toolpress inject dist"],
        );
        let half_mended = edited(moved, file, "toolpress build", "toolpress inject dist");
        assert_broken(&half_mended, "broken-deploy", file, &["publishes `public`"]);
    }
    let site = Site::new()
        .with_page()
        .file("netlify.toml", "[build]\ncommand = \"toolpress build\"");
    assert_broken(
        &site,
        "broken-deploy",
        "netlify.toml",
        &["nothing installs"],
    );

    let site = with_deploy_file(foreign("hugo.toml", "", "public"), "netlify");
    let site = edited(site, "netlify.toml", "\"public\"", "\"_site\"");
    assert_broken(
        &site,
        "broken-deploy",
        "netlify.toml",
        &["adds the tools to `_site`"],
    );

    let site = with_deploy_file(Site::new().with_page(), "cloudflare");
    assert_broken(
        &site,
        "broken-deploy",
        "wrangler.jsonc",
        &["no build writes this worker"],
    );
    assert!(
        site.config("host: cloudflare\nmcp: true")
            .diagnostics()
            .is_empty()
    );
}
