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
        assert_has(&site.twin("a/index.md"), &["Okapi"]);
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
    assert_has(&site.twin("a/index.md"), &["Okapis"]);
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

#[test]
fn a_base_url_that_is_only_a_path_is_said_to_lack_its_host() {
    let site = with_html(Site::new(), "public/index.html", OKAPI);
    std::fs::remove_file(site.path("toolpress.yaml")).unwrap();
    site.run(&["inject", "public", "--base-url", "/docs/"])
        .exits(1)
        .says(&["host is missing", "`https://example.org/docs/`"]);
}

const OKAPI: &str = "Okapis are for every agent to read about.";

fn source(front: &str, text: &str) -> String {
    format!("---\n{front}\n---\n{text}")
}

#[test]
fn a_source_that_asks_to_be_hidden_is_hidden_wherever_it_stands() {
    let hidden = source("agents: false", SECRET);
    let mount = "[[module.mounts]]\nsource = 'notes'\ntarget = 'content'";
    for (config, text, name, page) in [
        (
            "hugo.toml",
            "contentDir = 'writing'",
            "writing/a.md",
            hidden.as_str(),
        ),
        ("hugo.toml", mount, "notes/a.md", &hidden),
        (
            "config/_default/languages.en.toml",
            "[cascade]\nagents = false",
            "content/a.md",
            SECRET,
        ),
        ("mkdocs.yml", "site_name: !ENV NAME", "docs/a.md", &hidden),
        (
            "mkdocs.yml",
            "docs_dir: manual",
            "manual/a/index.md",
            &hidden,
        ),
        ("docs/.vitepress/config.mts", "", "docs/a.md", &hidden),
        (
            "docusaurus.config.js",
            "",
            "versioned_docs/version-1/a.md",
            &hidden,
        ),
        ("Makefile", "", "some/where/a.md", &hidden),
    ] {
        let site = with_html(Site::new(), "public/a/index.html", SECRET)
            .file(config, text)
            .file("content/notes.txt", "")
            .file(name, page);
        site.run(&["inject", "public", "--strict"]).exits(0);
        assert_eq!(site.agent_files("zebra"), NONE, "{config}: {text}");
    }
}

#[test]
fn a_hidden_source_without_a_clear_page_stops_the_run() {
    for name in ["elsewhere/b.md", "docs/blog/posts/b.md"] {
        with_html(Site::new(), "public/a/index.html", SECRET)
            .file("mkdocs.yml", "")
            .file("docs/blog/index.md", "")
            .file(name, source("agents: false", SECRET))
            .run(&["inject", "public"])
            .exits(1)
            .says(&[name, "asks to be hidden"]);
    }
}

#[test]
fn a_manual_is_paired_by_its_headings_and_inherits_from_its_folders() {
    let site = Site::new()
        .file(
            "public/2024/plans/index.html",
            format!("<title>Plans</title><main><h1>Plans</h1>{SECRET}"),
        )
        .file("mkdocs.yml", "")
        .file("docs/team/.meta.yml", "agents: false")
        .file("docs/team/b.md", format!("# Plans\n\n{SECRET}"));
    site.run(&["inject", "public", "--strict"]).exits(0);
    assert_eq!(site.agent_files("zebra"), NONE);
}

#[test]
fn a_generators_own_rule_pairs_a_source_that_nothing_else_would() {
    let site = with_html(Site::new(), "public/2024/05/index.html", SECRET)
        .file("hugo.toml", "[permalinks]\nposts = '/:year/:month/'")
        .page(
            "posts/a.md",
            "date: 2024-05-01\nagents: false",
            "{{< chart >}}",
        );
    site.run(&["inject", "public", "--strict"]).exits(0);
    assert_eq!(site.agent_files("zebra"), NONE);
}

#[test]
fn vitepress_is_read_from_the_top_of_its_project() {
    let site = with_html(Site::new(), "docs/.vitepress/dist/a.html", OKAPI);
    let site = with_html(site, "docs/.vitepress/dist/b.html", SECRET)
        .file("docs/a.md", OKAPI)
        .file("docs/b.md", source("agents: false", SECRET));
    let said = site.run(&["check", "--strict"]).exits(0).stdout;
    assert_has(
        &said,
        &["docs/.vitepress/dist", "docs/b.md: `agents: false`"],
    );
    assert_eq!(
        site.run(&["inject", "docs/.vitepress/dist"])
            .exits(0)
            .stderr,
        ""
    );
}

#[test]
fn badly_nested_elements_hide_what_they_hide_in_a_browser() {
    for html in [
        "<p><b hidden>x</p><p>Zebra</p></b>Okapi",
        "<p hidden>Zebra<header>Okapi</header>",
    ] {
        let site = with_html(Site::new(), "public/a/index.html", html);
        site.run(&["inject", "public"]).exits(0);
        assert_eq!(site.twin("a/index.md"), "# T\n\nOkapi\n", "{html}");
    }
}

#[test]
fn prose_at_the_path_of_a_term_is_a_page_and_check_lists_what_is_not() {
    let site = with_html(Site::new(), "public/category/tea/index.html", OKAPI);
    let site = with_html(
        site,
        "public/category/all/index.html",
        "<h2><a href='../tea/'>Tea</a></h2><p>One.<p>Two.",
    );
    let site = with_html(site, "public/page/2/index.html", "More");
    site.run(&["inject", "public"]).exits(0);
    assert_eq!(
        site.ids("search_pages", serde_json::json!({})),
        ["category/tea"]
    );
    site.run(&["check"]).exits(0);
    assert_has(
        &site.run(&["check"]).stdout,
        &[
            "category/all/index.html: it is a listing",
            "page/2/index.html: it is a later page",
        ],
    );
}

#[test]
fn tabs_of_radio_buttons_have_each_panel_under_its_label() {
    let buttons = ["<input type=radio id=a>", "<input type=radio id=b>"];
    let labels = ["<label for=a>Linux</label>", "<label for=b>macOS</label>"];
    let of_mkdocs = format!("{}<div>{}</div>", buttons.concat(), labels.concat());
    let of_vitepress = format!(
        "<div>{}{}{}{}</div>",
        buttons[0], labels[0], buttons[1], labels[1]
    );
    for tabs in [of_mkdocs, of_vitepress] {
        let html = format!("<div>{tabs}<div><div><p>apt</div><div><p>brew</div></div></div>");
        let site = with_html(Site::new(), "public/a/index.html", &html);
        site.run(&["inject", "public"]).exits(0);
        assert_eq!(
            site.twin("a/index.md"),
            "# T\n\n**Linux**\n\napt\n\n**macOS**\n\nbrew\n"
        );
    }
}

#[test]
fn a_teaser_goes_whole_though_it_has_none_of_its_pages_words() {
    for item in [
        "<article><h2>{title}</h2><p>{blurb}</p><a href='{url}'></a></article>",
        "<div><img src='c.png' alt='{blurb}'><div><h3><a href='{url}'>{title}</a></h3></div><p>{blurb} <a href='/'>Home</a></div>",
        "<h2><a href='{url}'>{title}</a></h2><p>{blurb}<h3>Part</h3><p>{blurb}",
        "<ul><li><a href='{url}'>{title}</a> by <a href='/a/'>Ann</a><div>{blurb}</div></ul>",
        "<div><p>{blurb}<p><a href='{url}'>{title}</a><p><a href='/tags/tea/'>Tea</a></div>",
        "<h2><a href='{url}'>{title}</a></h2><p>{blurb}<h2>Background</h2><p>{blurb}",
        "<table><tr><td>{blurb}<td><a href='{url}'>{title}</a></table>",
        "<dl><dt><a href='{url}'>{title}</a><dd>{blurb}</dl>",
        "<table><tr><td>2026<td><a href='{url}'>{title}</a><td>{blurb}</table>",
    ] {
        let filled = |url, title, blurb| {
            item.replace("<table>", "")
                .replace("</table>", "")
                .replace("{url}", url)
                .replace("{title}", title)
                .replace("{blurb}", blurb)
        };
        let items = [
            filled("/a/", "First", "Okapi one"),
            filled("/b/", "Second", "Zebra"),
            filled("/c/", "Third", "Okapi two"),
        ];
        let start = if item.starts_with("<table>") {
            "<table>"
        } else {
            ""
        };
        let site = with_html(
            Site::new(),
            "public/list/index.html",
            &format!("<p>{OKAPI}</p>{start}{}", items.concat()),
        );
        let site = ["a", "b", "c"]
            .iter()
            .fold(site, |site, name| {
                with_html(site, &format!("public/{name}/index.html"), "Other words.")
            })
            .page("list.md", "", OKAPI)
            .config("inject: { exclude: /b }");
        site.run(&["inject", "public"]).exits(0);
        let twin = site.read("list/index.md");
        assert_has(&twin, &[OKAPI, "Okapi one", "Okapi two"]);
        assert_lacks(&twin, &["Zebra", "Second"]);
    }
}

#[test]
fn an_excluded_element_may_be_the_main_one_or_stand_around_it() {
    let html = "<title>T</title><div class=members><main>Zebra</main></div>";
    let site = Site::new()
        .file("public/a/index.html", html)
        .config("inject: { exclude: [div.members] }");
    site.run(&["inject", "public"]).exits(0);
    assert_eq!(site.agent_files("zebra"), NONE);
}

#[test]
fn a_mere_link_to_a_hidden_page_takes_only_its_line_along() {
    let html = "<div><p>By <a href='/b/'>Jane</a><ul><li>2 eggs</ul><p>今日は晴れです。</div>\
                <section><h2>Hours</h2><p>From nine.<p>See our <a href='/b/'>terms</a>.</section>";
    let site = with_html(Site::new(), "public/a/index.html", html)
        .file(
            "public/b/index.html",
            "<title>Jane</title><meta name=robots content=noindex>",
        )
        .page("a.md", "", "- 2 eggs\n\n今日は晴れです。");
    site.run(&["inject", "public"]).exits(0);
    assert_eq!(
        site.twin("a/index.md"),
        "# T\n\n- 2 eggs\n\n今日は晴れです。\n\n## Hours\n\nFrom nine.\n"
    );
}

#[test]
fn a_hidden_file_that_no_page_is_made_of_stops_nothing() {
    with_html(Site::new(), "public/a/index.html", OKAPI)
        .page("a.md", "", OKAPI)
        .file("slides/talk.md", source("robots: noindex", SECRET))
        .file("notes/idea.md", source("title: a: b\ndraft: true", SECRET))
        .run(&["inject", "public", "--strict"])
        .exits(0);
}
