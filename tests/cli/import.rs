//! `import`. The real Hugo and Jekyll judge it in tests/e2e/import.test.js.

use crate::support::*;

/// The old site is beside the new one, whose folder is empty.
fn old_site(old_files: &[(&str, &str)]) -> Site {
    let site = Site::new();
    std::fs::remove_file(site.path("toolpress.yaml")).unwrap();
    for (name, text) in old_files {
        site.write(&format!("../old/{name}"), text);
    }
    site
}

/// Imports and builds. Gives what the import printed.
fn import(site: &Site) -> String {
    let before = files(&site.path("../old"));
    let run = site.run(&["import", "../old", "."]).exits(0);
    assert_eq!(differing(&before, &files(&site.path("../old"))), NONE);
    site.run(&["build"]).exits(0);
    run.stdout
}

/// Runs each `add` command that an import printed, and gives them.
fn run_suggestions<'a>(site: &Site, said: &'a str) -> Vec<&'a str> {
    let commands: Vec<&str> = said
        .lines()
        .map(str::trim)
        .filter(|line| line.starts_with("toolpress add "))
        .collect();
    for command in &commands {
        let words = shlex::split(command).unwrap();
        let arguments: Vec<&str> = words[1..].iter().map(String::as_str).collect();
        site.run(&arguments).exits(0);
    }
    commands
}

fn source(site: &Site, name: &str) -> String {
    std::fs::read_to_string(site.path(name)).unwrap()
}

const ZOLA: &str = r#"base_url = "https://example.org"
title = "Garden"
generate_feeds = true
feed_filenames = ["rss.xml"]
ignored_content = ["*.xlsx"]
taxonomies = [{ name = "tags", feed = true }]
[languages.es]
title = "Jardín"
[extra]
menu = [{ name = "Blog", url = "$BASE_URL/blog" }]
"#;

#[test]
fn a_zola_site_keeps_its_urls_and_its_secrets() {
    let site = old_site(&[
        ("config.toml", ZOLA),
        (
            "content/blog/_index.md",
            "+++\npaginate_by = 1\ntemplate = \"list.html\"\n+++\n",
        ),
        (
            "content/blog/2026-01-02_Él Niño.md",
            "+++\n# A remark.\n[taxonomies]\ntags = [\"Días\"]\n+++\n",
        ),
        (
            "content/blog/trip/index.md",
            "+++\ndate = 2026-01-01\n+++\n{{ youtube(id=\"a\") }}",
        ),
        (
            "content/blog/trip/index.es.md",
            "+++\nslug = \"Viaje\"\n+++\n",
        ),
        ("content/blog/trip/a.png", ""),
        ("content/blog/trip/zebra.xlsx", ""),
        ("content/about.es.md", "+++\npath = \"quien\"\n+++\n"),
        ("content/soon/_index.md", "+++\ndraft = true\n+++\n"),
        ("content/soon/a.md", "+++\n+++\nzebra"),
        (
            "content/was/_index.md",
            "+++\nredirect_to = \"blog\"\n+++\n",
        ),
    ]);
    import(&site);
    for path in [
        "blog/el-nino",
        "blog/trip",
        "es/blog/viaje",
        "quien",
        "tags/dias",
        "blog/page/1",
        "blog/page/2",
        "was",
        "es",
    ] {
        assert!(site.has(&format!("{path}/index.html")), "{path}");
    }
    for file in [
        "rss.xml",
        "es/rss.xml",
        "tags/dias/rss.xml",
        "es/blog/viaje/a.png",
    ] {
        assert!(site.has(file), "{file}");
    }
    assert_eq!(site.mentioning("zebra"), NONE);
    assert_has(
        &site.read("es/index.html"),
        &["Jardín", r#"href="/es/blog">Blog"#],
    );
    assert_has(
        &source(&site, "content/blog/2026-01-02_Él Niño.md"),
        &["+++\nslug = \"el-nino\"\n# A remark.\n"],
    );
    assert_has(
        &source(&site, "content/blog/_index.md"),
        &["old_template = \"list.html\""],
    );
}

#[test]
fn it_says_what_needs_a_person_and_suggests_tools_that_work() {
    let site = old_site(&[
        ("_config.yml", "title: T"),
        ("_posts/2026-01-01-a.md", "---\ntitle: [\n---\n"),
        (
            "_posts/2026-1-2-b.md",
            "---\ndate: soon\n---\n\\\\(a\\_1\\\\) and $$b$$ {% include box.html %}",
        ),
        ("_data/talks.yml", "- {title: Tides, year: 2025}"),
        ("_data/bad.yml", "a: ["),
        ("_layouts/post.html", ""),
    ]);
    let said = import(&site);
    assert_has(
        &said,
        &[
            "`base_url`",
            "unread/",
            "_posts/2026-01-01-a.md:",
            "_data/bad.yml:",
            "_layouts",
            "1 missing-shortcode",
        ],
    );
    assert_eq!(source(&site, "unread/_data/bad.yml"), "a: [");
    assert_eq!(
        site.read("2026/01/02/b.html")
            .matches(r#"<math display="inline""#)
            .count(),
        2
    );
    assert_eq!(site.agent_files("tides"), NONE);

    assert_eq!(
        run_suggestions(&site, &said),
        ["toolpress add data/talks.yml"]
    );
    site.run(&["build"]).exits(0);
    assert_eq!(
        site.call("find_talks", serde_json::json!({ "query": "tides" }))["total"],
        1
    );
}

#[test]
fn a_jekyll_page_reads_as_it_did() {
    let document = "<!doctype html><style>\n\n  a {}</style>2*3*4";
    let site = old_site(&[
        ("_config.yml", "url: https://example.org"),
        ("demo.html", &format!("---\n---\n{document}")),
        (
            "a.md",
            "---\nmedia_subpath: /img\n---\n<div markdown=\"1\">\n**B** ![](c.png)\n</div>\n\n$$, $$ or $A/$B\n\n*[B]: Bee",
        ),
        ("b.md", "---\nrender_with_liquid: false\n---\nUse {{ x }}."),
    ]);
    import(&site);
    assert_eq!(site.read("demo.html"), document);
    assert_has(
        &site.read("a.html"),
        &["<strong>B</strong>", r#"src="/img/c.png""#],
    );
    assert_lacks(&site.read("a.html"), &["<math", "Bee"]);
    assert_has(&site.read("b.html"), &["Use {{ x }}."]);
}

#[test]
fn it_replaces_nothing_and_writes_nothing_in_the_old_site() {
    let site = old_site(&[("hugo.toml", "title = 'T'")]).file("mine.txt", "");
    for (old, new, message) in [
        ("../old", ".", "isn't an empty folder"),
        ("../old", "../old/a/new", "inside the old site"),
        (".", "../new", "no site of Hugo, Jekyll or Zola"),
    ] {
        site.run(&["import", old, new])
            .exits(1)
            .says(&[message, "help: "]);
    }
    assert_eq!(files(&site.path("..")).len(), 2);
    assert_has(
        &site.run(&["init", "../old"]).stdout,
        &["`toolpress import`", "`toolpress inject`"],
    );
}

#[test]
fn a_path_through_a_missing_folder_is_judged_by_where_it_ends() {
    let site = old_site(&[("config.toml", ZOLA), ("content/_index.md", "+++\n+++")])
        .file("../full/toolpress.yaml", "mine");
    site.run(&["import", "../old", "missing/../../full"])
        .exits(1)
        .says(&["isn't an empty folder"]);
    site.run(&["import", "../old", "missing/../../old/new"])
        .exits(1)
        .says(&["inside the old site"]);
    assert_eq!(source(&site, "../full/toolpress.yaml"), "mine");
}

#[test]
fn a_page_keeps_its_own_aliases_beside_those_of_its_languages() {
    let site = old_site(&[
        (
            "_config.yml",
            "url: https://example.org\nplugins: [jekyll-polyglot]\nlanguages: [en, fr]\ndefault_lang: en",
        ),
        (
            "a.md",
            "---\ntitle: A\npermalink: /a/\naliases: [/old/]\n---\nText",
        ),
    ]);
    import(&site);
    assert!(site.has("old/index.html") && site.has("fr/a/index.html"));
}

const HUGO: &str = "baseURL = 'https://example.org/'\n";
const PAGE: &str = "---\ntitle: T\n---\n";

#[test]
fn a_setting_that_is_not_followed_asks_for_what_was_published() {
    let sitemap = "<urlset><url><loc>https://example.org/a</loc></url></urlset>";
    for built in ["../old/public", "../old/sitemap.xml"] {
        let site = old_site(&[
            ("hugo.toml", &format!("{HUGO}renderSegments = ['open']")),
            ("content/a.md", &format!("{PAGE}![](/shown.png)")),
            ("content/b/index.md", &format!("{PAGE}zebra")),
            ("content/b/c.txt", "zebra"),
            ("static/shown.png", ""),
            ("static/notes.txt", "zebra"),
            ("public/a/index.html", ""),
            ("public/shown.png", ""),
            ("sitemap.xml", sitemap),
        ]);
        site.run(&["import", "../old", "."])
            .exits(1)
            .says(&["`renderSegments`", "--published ../old/public"]);
        site.run(&["import", "../old", ".", "--published", built])
            .exits(0);
        site.run(&["build"]).exits(0);
        assert!(site.has("a/index.html") && site.has("shown.png"), "{built}");
        assert_eq!(site.mentioning("zebra"), NONE, "{built}");
        assert_eq!(source(&site, "static/_drafts/notes.txt"), "zebra");

        site.write("content/new.md", "");
        let report = site
            .run(&["check", "--json", "--urls", "../old/public"])
            .json();
        assert_eq!(report["urls"]["added"], serde_json::json!(["/new/"]));
    }
}

#[test]
fn hugo_publishes_only_its_mounts_and_keeps_a_cascade_in_its_language() {
    let mount = "[[module.mounts]]\nsource = 'content/public'\ntarget = 'content'\n[languages.en]\n[languages.fr]";
    let site = old_site(&[
        ("hugo.toml", &format!("{HUGO}{mount}")),
        ("content/diary.md", "zebra"),
        (
            "content/public/s/_index.fr.md",
            "---\ncascade: {draft: true}\n---\n",
        ),
        ("content/public/s/a.md", PAGE),
        ("content/public/s/a.fr.md", "zebra"),
        (
            "content/public/b/index.adoc",
            "---\ndraft: true\n---\nzebra",
        ),
        ("content/public/b/c.txt", "zebra"),
        ("content/public/d/index.md", "---\ndraft: [\n---\n"),
        ("content/public/d/e.txt", "zebra"),
    ]);
    import(&site);
    assert!(site.has("s/a/index.html"));
    assert_eq!(site.mentioning("zebra"), NONE);
}

#[test]
fn a_hugo_page_keeps_its_formulas_and_a_section_its_image() {
    let site = old_site(&[
        (
            "hugo.toml",
            &format!("{HUGO}defaultContentLanguageInSubdir = true"),
        ),
        (
            "content/s/_index.md",
            &format!("{PAGE}![](c.png) $$a\\_1$$"),
        ),
        ("content/s/c.png", ""),
    ]);
    import(&site);
    assert!(site.has("en/s/c.png"));
    assert_has(
        &site.read("en/s/index.html"),
        &["src=\"/en/s/c.png\"", "<msub>"],
    );
}

#[test]
fn zola_publishes_nothing_below_a_draft_section_and_no_note_or_loose_file() {
    let site = old_site(&[
        ("config.toml", ZOLA),
        ("content/soon/_index.md", "+++\ndraft = true\n+++\n"),
        ("content/soon/a.md", "+++\ndraft = false\n+++\nzebra"),
        (
            "content/b.md",
            "+++\n+++\n## Okapi {#id}\n\n{# zebra #}{% if false %}zebra{% endif %}",
        ),
        ("content/raw/scan.txt", "zebra"),
    ]);
    import(&site);
    assert_has(&site.read("b/index.html"), &["<h2 id=\"id\">Okapi"]);
    assert_eq!(site.mentioning("zebra"), NONE);
}

#[test]
fn jekyll_takes_a_scope_for_the_start_of_a_path_and_an_empty_published_for_false() {
    let site = old_site(&[
        (
            "_config.yml",
            "defaults: [{scope: {path: _posts/2024}, values: {published: false}}]",
        ),
        ("_posts/2024-01-01-a.md", "---\n---\nzebra"),
        ("_posts/2025-01-01-b.md", "---\npublished:\n---\nzebra"),
        ("_posts/2025-01-02-c.md", PAGE),
    ]);
    import(&site);
    assert!(site.has("2025/01/02/c.html"));
    assert_eq!(site.mentioning("zebra"), NONE);
}

#[test]
fn a_jekyll_site_keeps_its_data_its_lists_and_a_page_of_a_later_day() {
    let text =
        "On {{ site.data.club.day }}. {% include search_box.html %}\n\n<h2>Bring</h2>\n- tea";
    let site = old_site(&[
        ("_config.yml", "url: https://example.org"),
        ("_bibliography/papers.bib", "@misc{a, title = {Tides}}"),
        ("_data/club.yml", "day: Tuesday"),
        ("a.md", &format!("---\ndate: 2099-01-01\n---\n{text}")),
    ]);
    assert_has(&import(&site), &["1 missing-shortcode"]);
    assert_has(&source(&site, "data/papers.bib"), &["Tides"]);
    assert_has(&site.read("a.html"), &["On Tuesday.", "<li>tea</li>"]);
}

const STAFF: &str = "Name,Price,Salary\nA,1,3\nB,2,4\n";

#[test]
fn it_suggests_only_commands_that_work_and_keep_personal_fields_back() {
    let site = old_site(&[
        ("_config.yml", "url: https://example.org"),
        ("_data/staff.csv", STAFF),
        ("_data/west/staff.csv", STAFF),
        ("_data/pay.csv", "Salary\n3\n"),
        ("_data/none.json", "[]"),
        ("_data/club.yml", "day: Tuesday"),
        ("_data/navigation.yml", "- {title: Home, url: /}"),
    ]);
    let said = site
        .run(&["import", "../old", "../new site"])
        .exits(0)
        .stdout;
    assert_lacks(&said, &["Salary"]);
    assert_eq!(
        run_suggestions(&site, &said),
        ["toolpress add data/staff.csv '../new site'"]
    );
    assert_has(
        &source(&site, "../new site/data/agent_tools/staff.yaml"),
        &["fields: [Name, Price]"],
    );
}

#[test]
fn it_suggests_no_tool_for_a_definition_or_for_data_that_a_tool_reads() {
    let site = old_site(&[
        ("_config.yml", "url: https://example.org"),
        ("_data/staff.csv", STAFF),
        ("_data/talks.yml", "- {title: Tides, year: 2025}"),
    ]);
    site.run(&["add", "_data/staff.csv", "../old"]).exits(0);
    let said = import(&site);
    assert_eq!(
        run_suggestions(&site, &said),
        ["toolpress add data/talks.yml"]
    );
}

/// Expects the imported site's `find_staff` to answer from `STAFF`.
#[track_caller]
fn assert_finds_staff(site: &Site) {
    let answer = site.call("find_staff", serde_json::json!({}));
    assert_eq!(column(&answer["items"], "Name"), ["A", "B"]);
}

#[test]
fn a_spreadsheet_that_was_added_to_a_hugo_site_comes_along() {
    let site = old_site(&[("hugo.toml", HUGO)]).file("../staff.csv", STAFF);
    site.run(&["add", "../staff.csv", "../old"]).exits(0);
    assert!(site.path("../old/_data/staff.csv").exists());
    import(&site);
    assert_finds_staff(&site);
}

#[test]
fn each_data_folder_that_inject_reads_comes_along() {
    for config in [
        ("hugo.toml", HUGO),
        ("config.toml", ZOLA),
        ("_config.yml", "url: https://example.org"),
        ("_config.yml", "url: https://example.org\nsource: docs"),
    ] {
        for folder in ["data", "_data", "src/_data", "src/data"] {
            let name = format!("{folder}/staff.csv");
            let site = old_site(&[config, (&name, STAFF)]);
            site.run(&["add", &name, "../old"]).exits(0);
            import(&site);
            assert_finds_staff(&site);
            assert!(!site.path("unread").exists(), "{config:?} {folder}");
        }
    }
}

#[test]
fn a_tool_keeps_its_file_from_the_folder_that_the_config_names() {
    let site = old_site(&[
        ("hugo.toml", HUGO),
        ("toolpress.yaml", "inject: { data: tables }"),
        ("tables/staff.csv", STAFF),
        ("data/staff.yaml", "- {Name: Zebra, Price: 5}"),
    ]);
    site.run(&["add", "tables/staff.csv", "../old"]).exits(0);
    assert_has(
        &import(&site),
        &["data/staff.yaml (it has the name of tables/staff.csv)"],
    );
    assert_finds_staff(&site);
    assert_has(&source(&site, "unread/data/staff.yaml"), &["Zebra"]);
}

#[test]
fn of_two_data_files_with_one_name_the_generators_own_stays() {
    let site = old_site(&[
        ("_config.yml", "url: https://example.org"),
        ("_data/club.yml", "day: Tuesday"),
        ("data/club.json", r#"{"day": "Friday"}"#),
    ]);
    assert_has(
        &import(&site),
        &["data/club.json (it has the name of _data/club.yml)"],
    );
    assert_has(&source(&site, "data/club.yml"), &["Tuesday"]);
    assert_has(&source(&site, "unread/data/club.json"), &["Friday"]);
}
