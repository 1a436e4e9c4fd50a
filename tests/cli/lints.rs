//! Each lint, on a site that earns it and on a near twin that doesn't.

use base64::Engine;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::support::*;

/// Expects only this lint on `bad`, with a hint and this text, until it is allowed. Expects nothing on `good`.
#[track_caller]
fn assert_lint(lint: &str, text: &str, bad: Site, good: Site) {
    let found = bad.diagnostics();
    assert_eq!(found.len(), 1, "{found:#?}");
    assert_eq!(
        json!([found[0]["severity"], found[0]["lint"]]),
        json!(["warning", lint])
    );
    assert!(found[0]["hint"].is_string());
    assert!(found[0]["file"].is_string() || lint == "loader-changed");
    bad.run(&["check", "--strict"])
        .exits(1)
        .says(&[&format!("error[{lint}]"), text]);
    assert_eq!(
        bad.config(&format!("allow: [{lint}]"))
            .run(&["check", "--strict"])
            .exits(0)
            .stderr,
        ""
    );
    assert_eq!(good.diagnostics(), Vec::<Value>::new());
}

#[test]
fn every_lint_has_an_entry_in_the_docs() {
    let docs = std::fs::read_to_string(repository("docs/lints.md")).unwrap();
    let schema = Site::new().run(&["schema", "config"]).json();
    for name in schema["definitions"]["Lint"]["enum"].as_array().unwrap() {
        let name = name.as_str().unwrap();
        assert!(
            docs.contains(&format!("\n| `{name}` |")),
            "docs/lints.md has no row for {name}"
        );
    }
}

const DESCRIPTION: &str = "Tell the opening hours of the shop.";

fn described(tools: &[(&str, &str)]) -> Site {
    let tools = tools
        .iter()
        .map(|(name, description)| json!({ "name": name, "description": description, "value": 1 }));
    Site::new().file(
        TOOLS,
        tools.map(|tool| format!("- {tool}\n")).collect::<String>(),
    )
}

#[test]
fn refused_name() {
    let tool = |name| described(&[(name, DESCRIPTION)]);
    for name in ["shop.products", "-products"] {
        assert_lint(
            "refused-name",
            "has a name",
            tool(name),
            tool("shop-products"),
        );
    }
    for field in ["Product ID", "名前", "-id", &"a".repeat(65)] {
        let lookup = |more| {
            let keys = format!("key: {}\n{more}", json!(field));
            Site::new().data_tool("json", json!([{ field: "a" }]).to_string(), &keys)
        };
        assert_lint(
            "refused-name",
            "`argument: id`",
            lookup(""),
            lookup("argument: a.id"),
        );
    }
    let filter = |name| {
        let keys = format!("filters: {{ {name}: {{ field: kind }} }}");
        Site::new().data_tool("yaml", PRODUCTS, &keys)
    };
    assert_lint("refused-name", "`-kind`", filter("-kind"), filter("kind"));
    let form = |name, field| {
        let keys = format!("name: {name}, description: Write., action: /, fields: [name: {field}]");
        Site::new().page("a.md", &format!("agent_forms: [{{ {keys} }}]"), "")
    };
    assert_lint("refused-name", "`a.b`", form("a.b", "c"), form("a", "c.d"));
    assert_lint("refused-name", "`c d`", form("a", "c d"), form("a", "c"));
}

#[test]
fn long_name() {
    let site = |length| described(&[(&"a".repeat(length), DESCRIPTION)]);
    assert_lint("long-name", "agent_tools.yaml:1:", site(31), site(30));
}

#[test]
fn long_description() {
    let site = |length| described(&[("t", &"é".repeat(length))]);
    assert_lint("long-description", "501 characters", site(501), site(500));
}

#[test]
fn long_argument_description() {
    let keys = |length| {
        format!(
            "filters: {{ kind: {{ description: {} }} }}",
            "a".repeat(length)
        )
    };
    let site = |length| Site::new().data_tool("yaml", PRODUCTS, &keys(length));
    assert_lint(
        "long-argument-description",
        "agent_tools.yaml:4:",
        site(151),
        site(150),
    );
}

#[test]
fn long_answer() {
    let site = |length| {
        Site::new().data_tool(
            "yaml",
            format!("- text: a\n- text: {}", "a".repeat(length)),
            "",
        )
    };
    assert_lint("long-answer", "data/d.yaml:2", site(8000), site(7000));
}

#[test]
fn vague_description() {
    let site = |description| described(&[("get_hours", description)]);
    assert_lint(
        "vague-description",
        "agent_tools.yaml:1:",
        site("Shop hours."),
        site(DESCRIPTION),
    );
    assert_lint(
        "vague-description",
        "vague",
        site("This tool returns the hours data."),
        site("店の営業時間と定休日を返します。"),
    );
}

#[test]
fn similar_descriptions() {
    let site = |second| described(&[("a", DESCRIPTION), ("b", second)]);
    let (bad, good) = (
        site("Tell the shop the opening hours of."),
        site("Tell the street address of the shop."),
    );
    assert_lint("similar-descriptions", "agent_tools.yaml:2:", bad, good);
}

#[test]
fn write_name() {
    let site = |name| described(&[(name, DESCRIPTION)]);
    assert_lint(
        "write-name",
        "`buy`",
        site("buy_ticket"),
        site("where_to_buy"),
    );
    assert_lint(
        "write-name",
        "`send`",
        site("sendMessage"),
        site("sender_address"),
    );
}

#[test]
fn too_many_tools() {
    let site = |own| {
        let tools = (0..own).map(|n| {
            format!("- {{ name: t{n}, description: Count shelf {n} in aisle a{n}., value: 1 }}\n")
        });
        Site::new().file(TOOLS, tools.collect::<String>())
    };
    assert_lint("too-many-tools", "21 tools", site(19), site(18));
}

#[test]
fn invisible_characters() {
    let site = |end| described(&[("t", &format!("{DESCRIPTION}{end}"))]);
    assert_lint(
        "invisible-characters",
        "U+202E",
        site("\u{202e}"),
        site("👩\u{200d}🔧"),
    );
}

#[test]
fn empty_tool() {
    let site =
        |kind| Site::new().data_tool("yaml", PRODUCTS, &format!("where: {{ kind: {kind} }}"));
    assert_lint(
        "empty-tool",
        "agent_tools.yaml:4:",
        site("Table"),
        site("Seat"),
    );
}

#[test]
fn ambiguous_value() {
    let site = |keys| Site::new().data_tool("csv", "href\n/a", keys);
    assert_lint(
        "ambiguous-value",
        "data/agent_tools.yaml:4:",
        site("key: href"),
        site("key: href\nargument: path"),
    );
}

fn page(front_matter: &str, body: &str) -> Site {
    Site::new().page("a.md", front_matter, body)
}

#[test]
fn hidden_page_tools() {
    let site = |shown| {
        page(
            &format!(
                "agents: {shown}\nagent_tools: [{{ name: t, description: {DESCRIPTION}, value: 1 }}]"
            ),
            "",
        )
    };
    assert_lint(
        "hidden-page-tools",
        "content/a.md:3:",
        site(false),
        site(true),
    );
}

#[test]
fn misspelled_tools() {
    assert_lint(
        "misspelled-tools",
        "content/a.md:2:",
        page("agent-tools: []", ""),
        page("tools: [saw]", ""),
    );
    let site = |path| Site::new().with_page().file(path, "[]");
    assert_lint(
        "misspelled-tools",
        "agent_tool",
        site("data/agent_tool.yaml"),
        site("data/tools.yaml"),
    );
    assert_lint(
        "misspelled-tools",
        "agent-tools",
        site("data/agent-tools.yaml"),
        site("data/agent_tools/a.yaml"),
    );
}

/// An unsigned token that works on example.org for a year, but for these changes.
fn token(changes: Value) -> String {
    let mut payload =
        json!({ "origin": "https://example.org:443", "feature": "WebMCP", "expiry": in_days(365) });
    payload
        .as_object_mut()
        .unwrap()
        .extend(changes.as_object().unwrap().clone());
    let payload = payload.to_string();
    let bytes = [
        &[3][..],
        &[0; 64],
        &(payload.len() as u32).to_be_bytes(),
        payload.as_bytes(),
    ]
    .concat();
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

fn in_days(days: i64) -> i64 {
    (Timestamp::now() + SignedDuration::from_hours(24 * days)).as_second()
}

fn with_token(changes: Value) -> Site {
    Site::new()
        .with_page()
        .config(&format!("origin_trial_tokens: [{}]", token(changes)))
}

#[test]
fn token_malformed() {
    let cut = Site::new().with_page().config(&format!(
        "origin_trial_tokens: {}",
        &token(json!({}))[..120]
    ));
    assert_lint(
        "token-malformed",
        "toolpress.yaml:2:",
        cut,
        with_token(json!({})),
    );
}

#[test]
fn token_feature() {
    assert_lint(
        "token-feature",
        "WebGPU",
        with_token(json!({ "feature": "WebGPU" })),
        with_token(json!({})),
    );
}

#[test]
fn token_origin() {
    for origin in [
        "https://example.net:443",
        "http://example.org:80",
        "https://example.org:8443",
        "https://ample.org:443",
    ] {
        let bad = with_token(json!({ "origin": origin, "isSubdomain": true }));
        assert_lint("token-origin", origin, bad, with_token(json!({})));
    }
    assert_lint(
        "token-origin",
        "third-party",
        with_token(json!({ "isThirdParty": true })),
        with_token(json!({})),
    );
    let below = |covered| {
        let token = token(json!({ "isSubdomain": covered }));
        Site::at("https://www.example.org/")
            .with_page()
            .config(&format!("origin_trial_tokens: {token}"))
    };
    assert_lint(
        "token-origin",
        "not https://www.example.org",
        below(false),
        below(true),
    );
}

#[test]
fn token_expired() {
    let expired = || with_token(json!({ "expiry": 1_700_000_000 }));
    assert_lint(
        "token-expired",
        "2023-11-14",
        expired(),
        with_token(json!({})),
    );
    assert_has(&expired().run(&["check"]).stdout, &["a stock Chrome can't"]);
}

#[test]
fn token_expiring() {
    let site = |days| with_token(json!({ "expiry": in_days(days) }));
    assert_lint("token-expiring", "expires on", site(29), site(31));
}

#[test]
fn a_valid_token_precedes_the_loader_and_shows_in_the_summary() {
    let changes = json!({ "expiry": 32_503_680_000u64 });
    let site = with_token(changes.clone());
    assert_has(&site.build().stdout, &["a stock Chrome until 3000-01-01"]);
    assert_has(
        &site.read("index.html"),
        &[&format!(
            r#"<!--toolpress--><meta http-equiv="origin-trial" content="{}">"#,
            token(changes)
        )],
    );
}

fn form(name: &str, attributes: &str) -> Site {
    page(
        "",
        &format!(r#"<form toolname="{name}" {attributes}></form>"#),
    )
}

const DESCRIBED: &str = r#"tooldescription="Write to the shop.""#;

#[test]
fn form_name() {
    assert_lint(
        "form-name",
        "content/a.md:4:",
        form("write us", DESCRIBED),
        form("write_us", DESCRIBED),
    );
}

#[test]
fn form_name_clash() {
    assert_lint(
        "form-name-clash",
        "content/a.md:4:",
        form("get_page", DESCRIBED),
        form("write_us", DESCRIBED),
    );
}

#[test]
fn form_description() {
    assert_lint(
        "form-description",
        "content/a.md:4:",
        form("write_us", ""),
        form("write_us", DESCRIBED),
    );
}

#[test]
fn form_autosubmit_post() {
    let site = |method| {
        form(
            "write_us",
            &format!("{DESCRIBED} toolautosubmit method={method}"),
        )
    };
    assert_lint(
        "form-autosubmit-post",
        "content/a.md:4:",
        site("POST"),
        site("get"),
    );
}

#[test]
fn csp_blocks_loader() {
    let hash = Site::new().with_page().built().json("agent/tools.json")["csp_hash"]
        .as_str()
        .unwrap()
        .to_owned();
    let site = |policy: &str| {
        page("", "").file(
            "templates/page.html",
            format!(r#"<meta http-equiv="Content-Security-Policy" content="{policy}">"#),
        )
    };
    let good = || site(&format!("default-src 'self'; script-src 'self' '{hash}'"));
    assert_lint(
        "csp-blocks-loader",
        &hash,
        site("default-src 'self'"),
        good(),
    );
    assert_lint(
        "csp-blocks-loader",
        "'self' to connect-src",
        site("connect-src 'none'"),
        good(),
    );
}

#[test]
fn loader_changed() {
    let earlier = Site::new().with_page().file(
        "public/agent/tools.json",
        r#"{"csp_hash": "sha256-earlier"}"#,
    );
    assert_lint(
        "loader-changed",
        "sha256-earlier",
        earlier,
        Site::new().with_page().built(),
    );
}

#[test]
fn broken_link() {
    let site = |link| page("", &format!("Text.\n\n[Next]({link})")).page("b.md", "", "");
    assert_lint("broken-link", "content/a.md:6:", site("c.md"), site("b.md"));
    assert_lint(
        "broken-link",
        "content/a.md:6:",
        site("/c/"),
        site("https://example.net/c/"),
    );
    let site = |image| page(&format!("image: {image}"), "").file("content/a.png", dot());
    assert_lint(
        "broken-link",
        "content/a.md:2:",
        site("b.png"),
        site("a.png"),
    );
    let site = |url| page("", "").config(&format!("menu: [{{ title: A, url: {url} }}]"));
    for (bad, good) in [
        ("a.md", "/a/"),
        ("example.net/me", "https://example.net/me"),
    ] {
        assert_lint("broken-link", "toolpress.yaml:", site(bad), site(good));
    }
}

#[test]
fn alias_taken() {
    let site = |alias| page(&format!("aliases: {alias}"), "").page("b.md", "", "");
    assert_lint("alias-taken", "content/a.md:2:", site("/b/"), site("/c/"));
}

#[test]
fn missing_template() {
    let site = || page("template: wide.html", "");
    assert_lint(
        "missing-template",
        "content/a.md:2:",
        site(),
        site().file("templates/wide.html", ""),
    );
}

#[test]
fn misplaced_front_matter() {
    let site = |text| Site::new().with_page().file("content/a.md", text);
    let (bad, good) = (
        site("A note\n---\ntitle: A\n---\n"),
        site("```\n---\ntitle: A\n---\n```"),
    );
    assert_lint("misplaced-front-matter", "content/a.md:2:", bad, good);
    for unopened in ["title: A\ndraft: false\n---\nText", "title = 'A'\n\nText"] {
        assert_lint(
            "misplaced-front-matter",
            "content/a.md:1:",
            site(unopened),
            site("Date: today, at noon."),
        );
    }
    let copied = |text| Site::new().with_page().file("content/a.html", text);
    assert_lint(
        "misplaced-front-matter",
        "content/a.html:1:",
        copied("---\ntitle: A\n---\n<p>"),
        copied("<p>"),
    );
}

#[test]
fn ignored_value() {
    for (slip, says, mended) in [
        (
            "tags:\n  - rust\n  - C: the language",
            "a mapping in `tags`",
            "tags:\n  - rust\n  - 'C: the language'\n  -",
        ),
        (
            "taxonomies: { tags: [[a, b]] }",
            "a list in `tags`",
            "taxonomies: { tags: [a, b] }",
        ),
        (
            "aliases:\n  - from: /old/",
            "a mapping in `aliases`",
            "aliases: /old/",
        ),
        (
            "description: [To do]",
            "a list in `description`",
            "description: '[To do]'\nexcerpt: []",
        ),
        ("slug: {name}", "a mapping in `slug`", "slug: name"),
        (
            "pubDate: 01/03/2026",
            "`01/03/2026` in `pubDate` isn't a date",
            "pubDate: 2026-03-01",
        ),
        (
            "lastmod: 2026-02-30",
            "`2026-02-30` in `lastmod` isn't a date",
            "lastmod: ''\nupdated: true",
        ),
    ] {
        assert_lint("ignored-value", says, page(slip, ""), page(mended, ""));
    }
}

#[test]
fn unused_permalink() {
    let site = |folder| {
        Site::new()
            .config(&format!("permalinks: {{ {folder}: /:slug/ }}"))
            .page("blog/a.md", "", "")
    };
    for slip in ["Blog", "blogs", "content/blog"] {
        assert_lint(
            "unused-permalink",
            "did you mean `blog`?",
            site(slip),
            site("/blog/"),
        );
    }
}

#[test]
fn tools_in_a_folder_that_a_build_does_not_read() {
    for path in ["agent_tools.yaml", "_data/agent_tools.yml"] {
        assert_lint(
            "misspelled-tools",
            path,
            Site::new().with_page().file(path, "[]"),
            Site::new().with_page().file(TOOLS, "[]"),
        );
    }
}

#[test]
fn outside_symlink() {
    let site = |target| {
        Site::new()
            .with_page()
            .file("../outside.txt", "")
            .file("inside.txt", "")
            .link("static/a.txt", target)
    };
    assert_lint(
        "outside-symlink",
        "static/a.txt",
        site("../../outside.txt"),
        site("../inside.txt"),
    );
}

#[test]
fn broken_symlink() {
    let site = |target| {
        Site::new()
            .with_page()
            .file("inside.txt", "")
            .link("static/a.txt", target)
    };
    assert_lint(
        "broken-symlink",
        "static/a.txt",
        site("../gone.txt"),
        site("../inside.txt"),
    );
}

#[test]
fn host_limit() {
    let site = |size| {
        let site = Site::new()
            .with_page()
            .config("host: cloudflare")
            .file("static/film.mp4", "");
        std::fs::File::create(site.path("static/film.mp4"))
            .unwrap()
            .set_len(size)
            .unwrap();
        site
    };
    assert_lint("host-limit", "25 MiB", site((25 << 20) + 1), site(25 << 20));
    let rules: String = (0..100).map(|n| format!("/p{n}\n  X-Own: 1\n")).collect();
    let site = |host| {
        Site::new()
            .with_page()
            .config(host)
            .file("static/_headers", &rules)
    };
    assert_lint(
        "host-limit",
        "takes 100",
        site("host: cloudflare"),
        site("host: netlify"),
    );
    let site = |name| {
        Site::new()
            .with_page()
            .config("host: cloudflare\nmcp: true")
            .page(name, "", "")
    };
    assert_lint(
        "host-limit",
        "MCP endpoint",
        site("mcp.md"),
        site("about-mcp.md"),
    );
}

#[test]
fn host_file() {
    let site = |path| {
        Site::new().with_page().config("host: netlify").file(
            "static/_headers",
            format!("{path}\n  Access-Control-Allow-Origin: *"),
        )
    };
    assert_lint(
        "host-file",
        "/agent/tools.json",
        site("/agent/tools.json"),
        site("/agent/*"),
    );
}
