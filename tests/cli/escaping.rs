//! Authors' text stays text wherever it is written.

use serde_json::json;

use crate::support::*;

const MARKUP: &str = "</script><b id=\"x\">'&]]><!--\u{2028}";

fn site_with_markup(theme: &str) -> Site {
    let text = json!(MARKUP.to_owned() + " and some more words");
    Site::new()
        .config(&format!("theme: {theme}\ntitle: {text}\ndescription: {text}\nauthor: {text}"))
        .config(&format!("menu: [{{ title: {text}, url: {text} }}]\nallow: [broken-link]"))
        .page(
            "a.md",
            &format!("title: {text}\ndescription: {text}\ntags: [{text}]\ndate: 2026-01-01\naliases: old"),
            "A",
        )
        .file("data/d.json", json!([{ "kind": MARKUP }]).to_string())
        .file(
            TOOLS,
            format!("- {{ name: t, title: {text}, description: {text}, from: data/d, filters: {{ kind: {{}} }} }}"),
        )
        .built()
}

#[test]
fn markup_never_reaches_html_or_xml_unescaped() {
    for theme in ["default", "minimal"] {
        let site = site_with_markup(theme);
        for path in site
            .outputs()
            .keys()
            .filter(|path| path.ends_with(".html") || path.ends_with(".xml"))
        {
            let text = site.read(path);
            // The head block's JSON has its own rules, and its own test.
            let text = if text.contains(BLOCK) {
                text.replace(between(&text, BLOCK, "</script>"), "")
            } else {
                text
            };
            assert_lacks(&text, &["<b id", "id=\"x\"", "'&]", "]]>"]);
        }
        for path in [
            "index.html",
            "a/index.html",
            "old/index.html",
            "agents/index.html",
            "atom.xml",
        ] {
            assert_has(&site.read(path), &["&lt;b id="]);
        }
    }
}

#[test]
fn the_json_in_the_head_keeps_its_text_and_cannot_end_its_element() {
    let site = site_with_markup("default");
    let html = site.read("index.html");
    assert_lacks(between(&html, BLOCK, "</script>"), &["<", "\u{2028}"]);
    let tool = &site.registered("index.html")[0];
    assert!(tool["description"].as_str().unwrap().starts_with(MARKUP));
    assert_eq!(
        tool["inputSchema"]["properties"]["kind"]["enum"],
        json!([MARKUP])
    );
    assert_eq!(
        site.call("t", json!({}))["items"],
        json!([{ "kind": MARKUP }])
    );
}

#[test]
fn a_title_cannot_add_a_link_or_a_line_to_llms_txt() {
    let site = Site::new()
        .page("a.md", r#"title: "A](https://example.net/)\n# B""#, "Text")
        .built();
    assert_has(
        &site.read("llms.txt"),
        &[r"- [A\](https://example.net/) # B](https://example.org/a/index.md)"],
    );
}

#[test]
fn the_base_path_cannot_add_a_rule_or_a_wildcard_to_headers() {
    let site = Site::at(r#""https://example.org/a b/*/:c""#)
        .with_page()
        .config("host: netlify")
        .built();
    let headers = site.read("_headers");
    let rules: Vec<_> = headers
        .lines()
        .filter(|line| !line.starts_with(['#', ' ']))
        .collect();
    assert_eq!(rules.len(), 5);
    assert!(
        rules
            .iter()
            .all(|rule| rule.starts_with("/a%20b/%2A/%3Ac/")),
        "{headers}"
    );
    Site::at("https://example.org/a%0A%20%20X-Frame-Options:%20no/")
        .with_page()
        .refused(&["isn't usable as `base_url`"]);
}

#[test]
#[cfg(unix)]
fn printed_commands_pass_text_through_a_shell_unchanged() {
    let key = "it's $(echo a) `echo b` \"c\" \\ ; * !";
    let site = Site::new().config("host: cloudflare\nmcp: true");
    let site = site.data_tool("json", json!([{ "id": key }]).to_string(), "key: id");
    let command = site.run(&["check", "--json"]).json()["tools"][0]["call_command"].take();
    let script = format!(
        "toolpress() {{ printf '%s\\n' \"$@\"; }}; {}",
        command.as_str().unwrap()
    );
    let words = Run::from(site.command("sh").args(["-c", &script]).output().unwrap())
        .exits(0)
        .stdout;
    assert_eq!(
        words,
        format!("call\nhttps://example.org/\nt\n{}\n", json!({ "id": key }))
    );
    assert_has(
        &site.run(&["init", "my $site"]).stdout,
        &["toolpress serve 'my $site'"],
    );
}

#[test]
fn diagnostics_pass_no_control_code_to_the_terminal() {
    let run = Site::new()
        .config(r#""\e[2J": 1"#)
        .run(&["check"])
        .exits(1)
        .says(&["unknown key"]);
    assert_lacks(&run.stderr, &["\u{1b}"]);
}
