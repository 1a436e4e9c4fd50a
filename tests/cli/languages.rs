//! A site in several languages.

use serde_json::json;

use crate::support::*;

const POST: &str = "date: 2026-03-01\ntags: [tea]";

/// With Japanese by suffix, and French by folder.
fn trilingual(more: &str) -> Site {
    Site::new()
        .config(&format!(
            "title: Example\nlanguages:\n  ja: {{title: 例}}\n  fr:\n{more}"
        ))
        .page("about.md", "title: About", "")
        .page("about.ja.md", "title: 紹介", "")
        .page(
            "blog/a/index.md",
            &format!("title: Tea\n{POST}"),
            "Green leaves.",
        )
        .page(
            "blog/a/index.ja.md",
            &format!("title: お茶\n{POST}"),
            "緑の葉。![](cup.png)",
        )
        .page(
            "fr/blog/a/index.md",
            &format!("title: Thé\nslug: the\n{POST}"),
            "Des feuilles.",
        )
        .page("blog/b.md", "title: Only English\ndate: 2026-01-01", "")
        .file("content/blog/a/cup.png", dot())
}

#[test]
fn each_language_has_its_own_listings_terms_menu_feed_and_search() {
    let site = trilingual("").built();
    for (prefix, own, other) in [
        ("", "Tea", "お茶"),
        ("ja/", "お茶", "Only English"),
        ("fr/", "Thé", "Tea"),
    ] {
        for file in [
            "index.html",
            "blog/index.html",
            "tags/tea/index.html",
            "atom.xml",
        ] {
            let text = site.read(&format!("{prefix}{file}"));
            assert_has(&text, &[own]);
            assert_lacks(&text, &[other]);
        }
        for file in ["search/index.html", "agents/index.html", "404.html"] {
            assert!(site.has(&format!("{prefix}{file}")), "{prefix}{file}");
        }
    }
    let page = site.read("ja/blog/a/index.html");
    assert_has(
        &page,
        &[
            r#"<html lang="ja">"#,
            r#"href="/ja/">例<"#,
            r#"href="/ja/about/">紹介<"#,
            r#"href="/ja/tags/tea/""#,
            r#"href="/ja/atom.xml""#,
            r#"src="/blog/a/cup.png""#,
        ],
    );
    assert_lacks(&page, &["Only English"]);
    assert_has(
        &site.read("ja/search/index.html"),
        &[r#"data-language="ja""#],
    );
}

#[test]
fn a_page_links_to_its_translations_or_else_to_their_home_pages() {
    let site = trilingual("").built();
    assert_has(
        &site.read("blog/a/index.html"),
        &[
            r#"hreflang="en" href="https://example.org/blog/a/""#,
            r#"hreflang="ja" href="https://example.org/ja/blog/a/""#,
            r#"hreflang="fr" href="https://example.org/fr/blog/the/""#,
            r#"<a href="/fr/blog/the/" hreflang="fr" lang="fr">Français</a>"#,
        ],
    );
    assert_has(
        &site.read("tags/tea/index.html"),
        &[r#"<a href="/ja/tags/tea/" hreflang"#],
    );
    let alone = site.read("blog/b/index.html");
    assert_has(
        &alone,
        &[r#"<a href="/ja/" hreflang="ja" lang="ja">日本語</a>"#],
    );
    assert_lacks(&alone, &[r#"alternate" hreflang"#]);
}

#[test]
fn get_page_names_the_translations_that_agents_get() {
    let site = trilingual("")
        .page("blog/c.ja.md", "title: Zebra\nagents: false", "")
        .page("blog/c.fr.md", "title: Zebra\ndraft: true", "")
        .page("blog/c.md", "", "")
        .page("x.md", "translationKey: k", "")
        .page("y.md", "translationKey: k\nlang: fr", "")
        .built();
    let translations = |id: &str| site.call("get_page", json!({ "id": id }))["translations"].take();
    assert_eq!(column(&translations("ja/blog/a"), "lang"), ["en", "fr"]);
    assert_eq!(
        translations("about"),
        json!([{ "lang": "ja", "id": "ja/about", "title": "紹介", "url": "https://example.org/ja/about/" }])
    );
    assert_eq!(column(&translations("x"), "id"), ["fr/y"]);
    assert!(translations("blog/c").is_null());
    assert_eq!(site.agent_files("zebra"), NONE);
}

#[test]
fn a_tool_takes_all_languages_or_one() {
    for (keys, ids) in [
        (
            "from: pages/blog",
            &["blog/a", "fr/blog/the", "ja/blog/a", "blog/b"][..],
        ),
        ("from: pages/ja/blog", &["ja/blog/a"]),
        ("from: pages/fr", &["fr/blog/the"]),
        ("from: pages/blog\nwhere: {lang: en}", &["blog/a", "blog/b"]),
    ] {
        assert_eq!(
            trilingual("").tool(keys).built().ids("t", json!({})),
            ids,
            "{keys}"
        );
    }
}

#[test]
fn the_default_language_may_have_a_prefix() {
    let site = trilingual("  en: {prefix: true}\nmenu: [{title: Me, url: /about/}]").built();
    assert_has(&site.read("index.html"), &["url=https://example.org/en/"]);
    assert!(
        site.has("en/blog/a/cup.png")
            && site.has("en/atom.xml")
            && site.has("404.html")
            && !site.has("blog")
    );
    assert_has(&site.read("en/index.html"), &[r#"href="/en/about/">Me"#]);
    assert_has(&site.read("ja/index.html"), &[r#"href="/ja/about/">Me"#]);
    trilingual("  de: {prefix: ja}").refused(&["`ja` and `de` are both at /ja/"]);
    trilingual("  de: {prefix: ../x}").refused(&["toolpress.yaml:6", "can't be part of a path"]);
}

#[test]
fn a_bundle_may_have_its_files_beside_each_translation() {
    assert!(!trilingual("").built().has("ja/blog/a/cup.png"));
    assert!(
        trilingual("bundle_copies: true")
            .built()
            .has("ja/blog/a/cup.png")
    );
}

#[test]
fn the_themes_speak_the_sites_language() {
    for (language, search, date, agents) in [
        ("en-GB", "Search", "Mar 1, 2026", "For agents"),
        ("ja", "検索", "2026年3月1日", "エージェント向け"),
        ("zh-CN", "搜索", "2026年3月1日", "供智能体使用"),
        ("zh_TW", "搜尋", "2026年3月1日", "供代理程式使用"),
        ("ko", "검색", "2026년 3월 1일", "에이전트용"),
        ("es", "Buscar", "1 de marzo de 2026", "Para agentes"),
        ("fr", "Rechercher", "1 mars 2026", "Pour les agents"),
        ("de", "Suchen", "1. März 2026", "Für Agenten"),
        ("pt-BR", "Pesquisar", "1 de março de 2026", "Para agentes"),
        ("fi", "Search", "2026-03-01", "For agents"),
    ] {
        for theme in ["default", "minimal"] {
            let site = Site::new()
                .config(&format!("language: {language}\ntheme: {theme}"))
                .page("a.md", POST, "")
                .built();
            assert_has(
                &site.read("a/index.html"),
                &[&format!(">{search}<"), &format!(">{date}<")],
            );
            assert_has(
                &site.read("agents/index.html"),
                &[&format!("<h1>{agents}</h1>")],
            );
        }
    }
}

#[test]
fn every_language_has_every_label() {
    let keys = |bytes: &[u8]| {
        let labels: serde_json::Map<_, _> = serde_json::from_slice(bytes).unwrap();
        Vec::from_iter(labels.into_iter().map(|(key, _)| key))
    };
    let all = files(&repository("src/render/labels"));
    assert_eq!(all.len(), 10);
    for (name, bytes) in &all {
        assert_eq!(keys(bytes), keys(&all["en.json"]), "{name}");
    }
}

#[test]
fn a_suffix_of_an_unlisted_language_is_a_warning() {
    Site::new().page("a.it.md", "", "").warned(&[
        "unlisted-language",
        "content/a.it.md",
        "languages: {it: {}}",
    ]);
    let site = Site::new()
        .page("node.js.md", "", "")
        .page("a.it.md", "lang: it", "")
        .built();
    assert!(site.has("a.it/index.html"));
}
