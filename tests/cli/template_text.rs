//! Agents get the text that a template writes.

use serde_json::json;

use crate::support::*;

fn site(main: &str) -> Site {
    let template =
        format!(r#"{{% extends "base.html" %}}{{% block content %}}{main}{{% endblock %}}"#);
    Site::new()
        .file("data/team.yaml", "- { name: Ada, unit: R&D }")
        .file("templates/team.html", template)
}

#[test]
fn a_template_s_text_is_in_get_page_the_twin_and_search() {
    let main = "<h1>{{ page.title }}</h1>{{ page.content }}<nav>Menu</nav><p hidden>zqz</p>\
        <ul>{% for one in data.team %}<li><a href=\"../ada/\">{{ one.name }}</a>, {{ one.unit }}</li>{% endfor %}</ul>";
    let site = site(main)
        .page("team.md", "title: Team\ntemplate: team.html", "We *are*:")
        .built();
    let text = "We *are*:\n\n- [Ada](https://example.org/ada/), R&D";
    assert_eq!(site.call("get_page", json!({ "id": "team" }))["text"], text);
    assert_eq!(site.twin("team/index.md"), format!("# Team\n\n{text}\n"));
    assert_eq!(
        site.ids("search_pages", json!({ "query": "ada" })),
        ["team"]
    );
}

#[test]
fn a_templated_page_has_no_entity_in_its_text() {
    let site = site("")
        .page("a.md", "templated: true", "In {{ data.team[0].unit }}.")
        .built();
    assert_eq!(
        site.call("get_page", json!({ "id": "a" }))["text"],
        "In R&D."
    );
    assert_has(&site.read("a/index.html"), &["In R&amp;D."]);
}

#[test]
fn a_template_s_list_of_pages_gives_agents_no_hidden_one() {
    let site = site("{% for other in pages %}<p>{{ other.title }}</p>{% endfor %}")
        .page("team.md", "title: Team\ntemplate: team.html", "")
        .page("a.md", "title: Shown", "Text.")
        .page("b.md", "title: zhztitle\nagents: false", "Text.")
        .built();
    assert_has(&site.read("team/index.html"), &["zhztitle"]);
    assert_has(&site.twin("team/index.md"), &["Shown"]);
    assert_eq!(site.agent_files("zhz"), NONE);
}

#[test]
fn text_that_looks_like_an_entity_stays_text() {
    let site = site("<p>{{ page.params.code }}</p>")
        .page(
            "a.md",
            r"{ template: team.html, code: 'a\&b &amp; &#35; & c' }",
            "",
        )
        .built();
    let text = r"a\\&b \&amp; \&#35; & c";
    assert_eq!(site.call("get_page", json!({ "id": "a" }))["text"], text);
}

#[test]
fn text_from_an_included_template_counts() {
    for (part, word) in [
        ("{{ data.team[0].name }}", "Ada"),
        ("{{ page.params.cook }}", "Ben"),
    ] {
        let site = Site::new()
            .file("data/team.yaml", "- { name: Ada }")
            .file(
                "templates/page.html",
                r#"<main>{{ page.content }}{% include "part.html" %}</main>"#,
            )
            .file("templates/part.html", part)
            .page("a.md", "cook: Ben", "By")
            .built();
        assert_eq!(
            site.call("get_page", json!({ "id": "a" }))["text"],
            format!("By\n\n{word}")
        );
    }
}
