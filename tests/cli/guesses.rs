//! What only looks private is withheld, and `public` publishes it. "Zebra" marks what must stay out,
//! and "okapi" what must get in.

use serde_json::json;

use crate::support::*;

const DRAFT: &str = "---\ndraft: true\n---\n";
const KEY: &str = "-----BEGIN OPENSSH PRIVATE KEY-----\nZebra\n-----END OPENSSH PRIVATE KEY-----\n";

fn site() -> Site {
    Site::new().page("a.md", "title: A", "Okapi")
}

/// Expects the marker in none of the files that `among` gives, whatever `allow` says, until the
/// line that `check` offers is added.
#[track_caller]
fn assert_guessed(site: Site, name: &str, among: fn(&Site, &str) -> Vec<String>) {
    site.guessed(&[name]);
    assert_eq!(among(&site, "zebra"), NONE, "{name}");
    let site = site.config(
        "allow: [misspelled-key, not-hidden, secret-field, misplaced-front-matter, ignored-value]",
    );
    assert_lacks(&site.build().stdout, &["guess"]);
    assert_eq!(among(&site, "zebra"), NONE, "{name}");
    let report = site.run(&["check", "--json"]).json();
    let mut withheld = report["withheld"].as_array().unwrap().iter();
    let line = &withheld.find(|source| source["file"] == name).unwrap()["lifted_by"];
    let site = site.config(line.as_str().unwrap()).built();
    assert_ne!(among(&site, "zebra"), NONE, "{name}");
}

#[test]
fn a_key_that_looks_private_holds_its_page_back() {
    for front in [
        "private: true",
        "status: draft",
        "status: Draft - not yet",
        "drafts: true",
        "drfat: yes",
        "password: x",
        "do_not_publish: true",
        "visibility: private",
        "public: false",
        "params: { private: true }",
        "publishDate: 2999-01-01",
        "expiryDate: 2001-01-01",
        "params: { publishDate: 2999-01-01 }",
        "pubDate: 01/03/2999",
        "cascade: { drafts: true }",
        "published:",
        "build: { render: sometimes }",
        "summary: \"Quoted\n  draft: true\n  end\"",
        "下書き: はい",
        "private: yes, for now",
        "status: first draft",
        "login_required: true",
        "dg-publish: false",
    ] {
        assert_guessed(
            site().page("b.md", front, "Zebra"),
            "content/b.md",
            Site::mentioning,
        );
    }
    assert_lacks(
        &site().page("b.md", "password: hunter2", "").build().stdout,
        &["hunter2"],
    );
}

#[test]
fn front_matter_that_is_out_of_place_still_holds_its_page_back() {
    let long_comment = format!("<!--{}-->\n", "\nA note".repeat(9));
    for before in [&long_comment, "# A\n", "title: A\n"] {
        let text = format!("{before}---\ndraft: true\n---\nZebra");
        let text = text.replace("title: A\n---\n", "title: A\n");
        assert_guessed(
            site().file("content/b.md", text),
            "content/b.md",
            Site::mentioning,
        );
    }
}

#[test]
fn a_key_or_a_tag_that_looks_meant_for_robots_hides_its_page() {
    for front in [
        "noindex: true",
        "agent: false",
        "hidden: true",
        "robots: no-index",
        "seo: { noindex: true }",
        "searchHidden: true",
        "exclude_from_search: true",
    ] {
        let site = site().page("b.md", front, "Zebra").built();
        assert!(site.has("b/index.html"), "{front}");
        assert_guessed(site, "content/b.md", Site::agent_files);
    }
    let tag = "<meta name=\"robots\" content=\"noindex\">";
    assert_guessed(
        site().page("b.md", "", &format!("{tag}\n\nZebra")),
        "content/b.md",
        Site::agent_files,
    );
    let head = format!("{{% if page.params?.quiet %}}{tag}{{% endif %}}");
    assert_guessed(
        site()
            .file("templates/head.html", head)
            .page("b.md", "quiet: true", "Zebra"),
        "content/b.md",
        Site::agent_files,
    );
}

#[test]
fn a_name_that_looks_private_holds_a_page_or_a_file_back() {
    for (name, text) in [
        ("content/drafts/b.md", "Zebra"),
        ("content/blog/Private/diary.md", "Zebra"),
        ("content/private notes/b.md", "Zebra"),
        ("content/_notes.md", "Zebra"),
        ("content/b.old.md", "Zebra"),
        ("static/private/a.txt", "Zebra"),
        ("static/id_rsa", KEY),
        (
            "static/account.json",
            &json!({ "private_key": KEY }).to_string(),
        ),
        ("content/prod.env", "Zebra"),
        ("content/my-drafts/b.md", "Zebra"),
        ("static/passwords.txt", "Zebra"),
        ("content/n.org", "#+TITLE: Zebra\n#+DRAFT: true"),
        ("content/n.md", "Title: A\nStatus: draft\n\nZebra"),
        ("content/people.csv.bak", "Zebra"),
    ] {
        assert_guessed(site().file(name, text), name, Site::mentioning);
    }
    let named = site().page(
        "b.md",
        "",
        "A file named tax.pdf. <!-- /private/tax.pdf -->",
    );
    assert_guessed(
        named.file("static/private/tax.pdf", "Zebra"),
        "static/private/tax.pdf",
        Site::mentioning,
    );
    let people = site()
        .file("data/people/a.yaml", "name: Okapi")
        .tool("from: data/people");
    let people = people
        .file("data/people/_drafts/b.yaml", "name: Zebra")
        .file("data/people/private/c.yaml", "name: Zebra");
    assert_guessed(people, "data/people/private/c.yaml", Site::mentioning);
}

#[test]
fn what_stands_with_a_draft_is_held_back_with_it() {
    let section = || site().file("content/s/_index.md", DRAFT);
    assert_guessed(
        section().page("s/b.md", "draft: false", "Zebra"),
        "content/s/b.md",
        Site::mentioning,
    );
    assert_guessed(
        section().file("content/s/n.txt", "Zebra"),
        "content/s/n.txt",
        Site::mentioning,
    );
    assert!(
        section()
            .page("s/_index.md", "draft: true\ncascade: {}", "")
            .page("s/b.md", "", "")
            .built()
            .has("s/b")
    );
    assert_eq!(
        site()
            .file("content/t/Index.md", DRAFT)
            .file("content/t/n.txt", "Zebra")
            .built()
            .mentioning("zebra"),
        NONE
    );
    for (name, link) in [
        ("content/lake.jpg", "![](lake.jpg)"),
        ("static/img/my lake.jpg", "<img src='/img/my%20lake.jpg'>"),
    ] {
        let site = || {
            site()
                .config("images: false")
                .file("content/lake.md", [DRAFT, link].concat())
                .file(name, "Zebra")
        };
        assert_guessed(site(), name, Site::mentioning);
        assert_ne!(
            site().page("b.md", "", link).built().mentioning("zebra"),
            NONE
        );
        assert_ne!(
            site()
                .file("static/own.css", format!("/* {link} */"))
                .built()
                .mentioning("zebra"),
            NONE
        );
    }
}

#[test]
fn what_only_sounds_private_is_public() {
    let front = "hide_toc: true\ncraft: true\ndrift: true\nstatus: evergreen\nindex: 0\nprivate: false\ndate: 2999-01-01\ntags: [drafts]\ncomments: true\nhideMeta: true\nmembers: 1\nlive: false\nparams: { published: Nature }";
    let data = "name,private room,draft,members,status,No,Published\nOkapi,yes,1,1,pending,1,\nGnu,no,12,2,open,2,Nature";
    let site = site()
        .page("private-equity.md", front, "Okapi")
        .page("private-equity/secret.md", "", "Okapi")
        .page("private-email/index.md", "", "")
        .file("content/_index.md", DRAFT)
        .file(
            "content/b.md",
            format!("{DRAFT}Edit \"robots.txt\" and (favicon.ico)."),
        )
        .file(
            "static/robots.txt",
            "User-agent: *\nDisallow: /\n\nUser-agent: Googlebot-Image\nDisallow: /private-",
        )
        .file("static/favicon.ico", "")
        .file("static/lib/internal/a.js", "")
        .data_tool("csv", data, "");
    assert_lacks(&site.build().stdout, &["guess"]);
    assert_eq!(
        site.call("search_pages", json!({ "query": "okapi" }))["total"],
        3
    );
    assert_eq!(site.call("t", json!({}))["items"][0]["private room"], "yes");
}

#[test]
fn public_lifts_only_a_guess() {
    let site = site()
        .config("public: '**'")
        .page("b.md", "draft: true", "Zebra")
        .page("_drafts/c.md", "", "Zebra")
        .page("d.md", "agents: false", "Gnu")
        .built();
    assert_eq!(site.mentioning("zebra"), NONE);
    assert_eq!(site.agent_files("gnu"), NONE);
}

#[test]
fn a_flagged_record_is_left_out() {
    for (extension, data, keys) in [
        (
            "yaml",
            "[{ name: Okapi }, { name: Zebra, draft: true }]",
            "search: name",
        ),
        (
            "yaml",
            "[{ name: Okapi, status: open }, { name: Zebra, status: draft }]",
            "fields: [name, status]",
        ),
        ("csv", "name,Public?\nOkapi,yes\nZebra,no", "fields: name"),
        (
            "csv",
            "name,OK to publish?\nOkapi,Yes please\nZebra,ask first",
            "fields: name",
        ),
        ("csv", "name,公開\nOkapi,○\nZebra,", "fields: name"),
        (
            "yaml",
            "team: [{ name: Okapi }, { name: Zebra, is_private: yes }]",
            "fields: [{ names: team.name }]",
        ),
    ] {
        let site = site().data_tool(extension, data, keys).built();
        assert_has(&site.read("agent/tools/t.json"), &["Okapi"]);
        assert_guessed(site, &format!("data/d.{extension}"), Site::mentioning);
    }
    let unticked = site().data_tool("csv", "name,Public?\nZebra,", "");
    unticked.warned(&["[empty-tool]"]);
    assert_eq!(unticked.mentioning("zebra"), NONE);
    let groups = "[{ all: [{ name: Okapi }] }, { hidden: true, all: [{ name: Zebra }] }]";
    assert_guessed(
        site()
            .file("data/d.yaml", groups)
            .tool("from: data/d#/*/all"),
        "data/d.yaml",
        Site::mentioning,
    );
    let chosen = site()
        .data_tool(
            "yaml",
            "[{ id: a }, { id: b, draft: true }]",
            "where: { draft: true }",
        )
        .built();
    assert_eq!(chosen.ids("t", json!({})), ["b"]);
}

#[test]
fn a_field_that_looks_private_is_left_out_until_it_is_named() {
    for (extension, data, field) in [
        ("csv", "name,password\nOkapi,Zebra", "password"),
        ("csv", "name,internal notes\nOkapi,Zebra", "internal notes"),
        (
            "csv",
            "name,Phone (private)\nOkapi,Zebra",
            "Phone (private)",
        ),
        (
            "yaml",
            "[{ name: Okapi, mail: { apiKey: Zebra } }]",
            "mail.apiKey",
        ),
        (
            "bib",
            "@misc{a, name = {Okapi}, annote = {Zebra}, file = {Zebra}}",
            "annote",
        ),
    ] {
        let with = |keys: &str| site().data_tool(extension, data, keys);
        with("").guessed(&[&format!("the field `{field}`"), "publishes: ", "`fields`"]);
        assert_guessed(with(""), &format!("data/d.{extension}"), Site::mentioning);
        with(&format!("search: ['{field}']")).refused(&["looks private"]);
        assert_ne!(
            with(&format!("fields: ['{field}']"))
                .built()
                .mentioning("zebra"),
            NONE
        );
    }
    let key = format!(
        "note: ghp_Zebra{}\nname: sk-internationalization",
        "A1".repeat(18)
    );
    assert_guessed(
        site().data_tool("yaml", &key, ""),
        "data/d.yaml",
        Site::mentioning,
    );
    site()
        .data_tool("yaml", &key, "fields: note")
        .refused(&["looks like a key", "public: [data/d.yaml]"]);
}

#[test]
fn a_short_row_stops_a_build_that_leaves_a_column_out() {
    let with = |keys| site().data_tool("csv", "name,town,salary\nAnn,52000", keys);
    with("fields: [name, town]")
        .config("allow: [uneven-row]")
        .refused(&["data/d.csv:2", "`salary`"]);
    with("").warned(&["[uneven-row]"]);
}

#[test]
fn what_a_host_protects_is_hidden_from_agents() {
    let members = || {
        site().page(
            "members/b.md",
            "title: Zebra\ndate: 2026-01-01\ntags: zebra",
            "Zebra",
        )
    };
    for (name, rule) in [
        (
            "content/members/.htaccess",
            "AuthType Basic\nRequire valid-user",
        ),
        (
            "static/members/.htaccess",
            "<FilesMatch \".*\">\nDeny from all\n</FilesMatch>",
        ),
        ("static/_headers", "/members/*\n  Basic-Auth: ann:hunter2"),
        ("static/_redirects", "/members/* 200! Role=member"),
        (
            "netlify.toml",
            "[[headers]]\nfor = '/members/*'\nvalues = { Basic-Auth = 'ann:hunter2' }",
        ),
    ] {
        let site = members().file(name, rule).built();
        assert_eq!(
            site.mentioning("zebra"),
            ["members/b/index.html", "members/index.html"],
            "{name}"
        );
        assert_guessed(site, "content/members/b.md", Site::agent_files);
    }
    let robots = members()
        .page("members/open.md", "", "Gnu")
        .file(
            "static/robots.txt",
            "User-agent: *\nDisallow: /mem\nAllow: /members/open/",
        )
        .built();
    assert_ne!(robots.agent_files("gnu"), NONE);
    assert_guessed(robots, "content/members/b.md", Site::agent_files);
    let moved = members()
        .config("permalinks: { members: /:slug/ }")
        .file("content/members/.htaccess", "Require valid-user");
    assert_guessed(moved, "content/members/b.md", Site::mentioning);
    let whole = members()
        .file("static/.htaccess", "Require valid-user")
        .built();
    assert_ne!(whole.agent_files("zebra"), NONE);
}

#[test]
fn an_authors_notes_are_in_no_output() {
    let text = "Okapi <!-- Zebra --> and %%Zebra%% `<!-- code -->` `%%a%%`.[^1]\n\n<!--\n\nZebra[^2]\n\n-->\n\n%%\nZebra\n\nZebra\n%%\n\n\
                [^1]: Kept.\n\n[^2]: Zebra\n\n> [^3]: Zebra\n\nBegun <!-- Zebra\n\nZebra --> ended.\n\n<div><!-- Zebra --></div>";
    let site = site()
        .config("markdown: { wikilinks: true }")
        .page("b.md", "date: 2026-01-01", text)
        .built();
    assert_eq!(site.mentioning("zebra"), NONE);
    assert_has(
        &site.read("b/index.html"),
        &["&lt;!-- code --&gt;", "%%a%%", "Kept."],
    );
    one_page("markdown: { wikilinks: true }", "Start with %%time.")
        .refused(&["content/a.md:4", "never ends"]);
}

#[test]
fn a_draft_in_a_preview_is_marked_and_noindex_in_any_theme() {
    for site in [
        site(),
        site().file(
            "templates/page.html",
            "<head></head><body class=a>Text</body>",
        ),
    ] {
        let site = site.file("content/b.md", DRAFT);
        site.run(&["build", "--drafts"]).exits(0);
        let marks = [
            "<mark>Not published: draft: true</mark>",
            r#"<meta name="robots" content="noindex">"#,
        ];
        assert_has(&site.read("b/index.html"), &marks);
        assert_lacks(&site.read("a/index.html"), &marks);
        assert_lacks(&site.read("sitemap.xml"), &["/b/"]);
    }
}

#[test]
fn text_stays_text_in_a_twin_and_on_the_terminal() {
    let site = site()
        .page("b.md", "title: a](https://example.net/) [b", "")
        .built();
    assert_has(
        &site.read("b/index.md"),
        &["# a\\](https://example.net/) \\[b\n"],
    );
    if cfg!(unix) {
        let run = site
            .file("content/\u{1b}[2Jc.md", "---\ndate: \u{9b}\n---")
            .run(&["build"])
            .exits(1);
        assert_has(&run.stderr, &["content/\\u001b[2Jc.md"]);
        assert_lacks(&run.stderr, &["\u{1b}", "\u{9b}"]);
    }
}

#[test]
fn a_failed_build_names_the_guess_that_may_have_caused_it() {
    let site = site()
        .file("data/private/d.yaml", "a: 1")
        .file("templates/head.html", "{{ data.private.d.a }}");
    site.refused(&["templates/head.html:1", "public: [data/private/d.yaml]"]);
}
