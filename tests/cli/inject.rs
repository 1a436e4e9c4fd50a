//! `inject` on pages as a generator would write them. The real ones run in tests/e2e/.

use crate::support::*;

fn with_html(site: Site, path: &str, main: &str) -> Site {
    site.file(
        path,
        format!("<!doctype html><title>T</title><main>{main}</main>"),
    )
}

const SECRET: &str = "Zebra stripes are not for agents to read about.";

#[test]
fn an_element_without_its_end_tag_hides_all_that_it_holds() {
    for html in [
        "<ul><li hidden>old<ul><li>Zebra</ul><li>Okapi</ul>",
        "<table><tr hidden><td><table><tr><td>Zebra</table><tr><td>Okapi</table>",
        "<dl><dd hidden><dl><dt>Zebra<dd>Zebra</dl><dt>Okapi</dl>",
    ] {
        let site = with_html(Site::new(), "public/a/index.html", html);
        site.run(&["inject", "public"]).exits(0);
        assert_eq!(site.agent_files("zebra"), NONE, "{html}");
        assert_has(&site.read("a/index.md"), &["Okapi"]);
    }
}

#[test]
fn each_spelling_of_a_generators_defaults_hides_a_page() {
    let jekyll =
        |kind| format!("defaults: [{{ scope: {{ type: {kind} }}, values: {{ agents: false }} }}]");
    let hugo = "[languages.en.cascade]\nagents = false";
    for (config, text, source) in [
        ("_config.yml", jekyll("post"), "_posts/a.md"),
        ("_config.yaml", jekyll("pages"), "a.md"),
        ("hugo.toml", hugo.into(), "content/a.md"),
        (
            "config/_default/languages.toml",
            hugo.replace("languages.", ""),
            "content/a.md",
        ),
    ] {
        let site = with_html(Site::new(), "public/a/index.html", SECRET)
            .file(config, text)
            .file("content/notes.txt", "")
            .file(source, format!("---\ntitle: T\nurl: /a/\n---\n{SECRET}"));
        site.run(&["inject", "public"]).exits(0);
        assert_eq!(site.agent_files("zebra"), NONE, "{config}");
    }
}

#[test]
fn the_cascade_of_one_language_leaves_the_default_one_public() {
    let okapi = "Okapis are for every agent to read about.";
    let site = with_html(Site::new(), "public/a/index.html", okapi);
    let site = with_html(site, "public/fr/a/index.html", SECRET)
        .file(
            "hugo.toml",
            "[languages.en]\n[languages.fr.cascade]\nagents = false",
        )
        .page("a.md", "title: T", okapi)
        .page("a.fr.md", "title: T", SECRET);
    site.run(&["inject", "public"]).exits(0);
    assert_eq!(site.agent_files("zebra"), NONE);
    assert_has(&site.read("a/index.md"), &["Okapis"]);
}

#[test]
fn a_run_outside_the_generators_site_says_that_its_sources_are_unread() {
    let site =
        with_html(Site::new(), "blog/public/a/index.html", SECRET).file("blog/hugo.toml", "");
    site.run(&["inject", "blog/public"])
        .exits(1)
        .says(&["hugo.toml aren't read", "--site"]);
    let arguments = [
        "inject",
        "blog/public",
        "--site",
        "blog",
        "--base-url",
        "https://example.org/",
    ];
    assert_eq!(site.run(&arguments).exits(0).stderr, "");
}
