//! The files that each host gets.

use serde_json::json;

use crate::support::*;

const FUNCTION: &str = "netlify/edge-functions/toolpress.js";

#[test]
fn each_host_gets_only_its_own_files() {
    let all = [
        ".nojekyll",
        "_headers",
        ".assetsignore",
        "_worker.js",
        "_routes.json",
        ".well-known/ard.json",
    ];
    for (config, expected) in [
        ("", &[][..]),
        ("host: github-pages", &[".nojekyll"]),
        ("host: netlify", &["_headers"]),
        ("host: cloudflare", &["_headers", ".assetsignore"]),
        ("host: cloudflare\nmcp: true", &all[1..]),
    ] {
        let site = Site::new().with_page().config(config).built();
        assert_eq!(
            all.into_iter()
                .filter(|file| site.has(file))
                .collect::<Vec<_>>(),
            expected,
            "{config}"
        );
    }
}

#[test]
fn the_manifest_names_only_endpoints_that_exist() {
    let endpoints = |config| {
        let manifest = Site::new()
            .with_page()
            .config(config)
            .built()
            .json("agent/tools.json");
        json!([manifest["mcp_url"], manifest["call_url"]])
    };
    assert_eq!(endpoints(""), json!([null, null]));
    assert_eq!(
        endpoints("mcp: https://mcp.example.org/"),
        json!(["https://mcp.example.org/", null])
    );
    assert_eq!(
        endpoints("host: netlify\nmcp: true"),
        json!(["https://example.org/mcp", "https://example.org/agent/call/"])
    );
}

#[test]
fn a_site_under_a_path_routes_under_it_and_claims_no_well_known_file() {
    let site = Site::at("https://example.org/repo/")
        .with_page()
        .config("host: cloudflare\nmcp: true")
        .built();
    assert_eq!(
        site.json("_routes.json")["include"],
        json!(["/repo/mcp", "/repo/mcp/server-card", "/repo/agent/call/*"])
    );
    assert!(!site.has(".well-known"));
    assert_has(
        &site.read("index.html"),
        &[r#"href="/repo/agent/ai-catalog.json""#],
    );
}

#[test]
fn the_netlify_function_comes_and_goes_with_the_setting() {
    let site = Site::new()
        .with_page()
        .config("host: netlify\nmcp: true")
        .built();
    assert!(site.path(FUNCTION).exists());
    let site = site
        .file("toolpress.yaml", "base_url: https://example.org/")
        .built();
    assert!(!site.path(FUNCTION).exists());
}

#[test]
fn an_authors_function_at_that_path_is_kept() {
    let site = Site::new()
        .config("host: netlify\nmcp: true")
        .file(FUNCTION, "mine");
    site.run(&["build"])
        .exits(1)
        .says(&["wasn't written by toolpress"]);
    assert_eq!(
        std::fs::read_to_string(site.path(FUNCTION)).unwrap(),
        "mine"
    );
}

#[test]
fn an_authors_headers_come_first_and_merging_again_changes_nothing() {
    let own = "/*\n  X-Frame-Options: DENY\n";
    let site = Site::new()
        .with_page()
        .config("host: cloudflare")
        .file("static/_headers", own)
        .built();
    let merged = site.read("_headers");
    assert!(merged.starts_with(own));
    assert_has(
        &merged,
        &[
            "/agent/*\n  Access-Control-Allow-Origin: *\n",
            "text/markdown",
        ],
    );
    assert_eq!(
        site.file("static/_headers", &merged)
            .built()
            .read("_headers"),
        merged
    );
}

#[test]
fn a_header_that_the_author_sets_is_not_set_twice() {
    let site = Site::new()
        .with_page()
        .config("host: netlify")
        .file("static/_headers", "/*\n  access-control-allow-origin: *\n")
        .built();
    assert_lacks(&site.read("_headers"), &["Access-Control-Allow-Origin"]);
}

#[test]
fn an_authors_assetsignore_gains_our_lines_at_its_end() {
    let merged = "*.psd\n!_worker.js\n_worker.js\n_routes.json\n.toolpress\n";
    for own in [
        "*.psd\n!_worker.js",
        "\u{feff}*.psd\r\n_routes.json\r\n!_worker.js\r\n",
        merged,
    ] {
        let site = Site::new()
            .with_page()
            .config("host: cloudflare\nmcp: true");
        let site = site.file("static/.assetsignore", own).built();
        assert_eq!(site.read(".assetsignore"), merged);
    }
}

#[test]
fn inject_merges_the_generators_assetsignore_and_never_deletes_it() {
    let inject = |site: &Site| assert_eq!(site.run(&["inject", "public"]).exits(0).stderr, "");
    let site = Site::new()
        .config("host: cloudflare\nmcp: true")
        .file("public/index.html", "<title>Home</title><main>Hello</main>");
    inject(&site);
    let ours = site.read(".assetsignore");
    inject(&site);
    assert_eq!(site.read(".assetsignore"), ours);

    site.write("public/.assetsignore", "*.psd\n");
    for _ in 0..2 {
        inject(&site);
        assert_eq!(site.read(".assetsignore"), format!("*.psd\n{ours}"));
    }
    site.write("toolpress.yaml", "base_url: https://example.org/");
    inject(&site);
    assert_has(&site.read(".assetsignore"), &["*.psd"]);
}

#[test]
fn a_page_links_to_the_manifest_and_then_to_llms_txt() {
    let site = Site::at("https://example.org/repo/").with_page().built();
    let links = concat!(
        r#"<link rel="describedby" type="application/json" href="/repo/agent/tools.json">"#,
        r#"<link rel="describedby" type="text/plain" href="/repo/llms.txt">"#
    );
    assert_has(&site.read("index.html"), &[links]);
}

#[test]
fn netlify_takes_no_name_with_a_hash_or_a_question_mark() {
    let site = |front: &str| {
        Site::new()
            .config("host: netlify")
            .page("c# tips.md", front, "Text.")
    };
    site("title: C").refused(&["Netlify refuses", "content/c# tips.md"]);
    site("slug: c-sharp-tips").build();
}

#[test]
fn negotiation_needs_a_function_that_pages_reach() {
    let site = |lines: &str| {
        Site::new()
            .with_page()
            .config(&format!("negotiate: true\n{lines}"))
    };
    site("host: github-pages").refused(&["a host that runs functions", "toolpress.yaml:2"]);
    let routed = |routes: &str| {
        site("host: cloudflare").file(
            "wrangler.jsonc",
            format!(r#"{{ "assets": {{ "run_worker_first": {routes} }} }}"#),
        )
    };
    let hinted = r#"["/*", "!/agent/tools/*"]"#;
    routed(r#"["/mcp"]"#).warned(&["don't reach the worker", hinted]);
    routed(hinted).build();
}
