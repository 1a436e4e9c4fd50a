//! What a theme borrows from the default one.

use crate::support::*;

fn with_page_template(template: &str) -> Site {
    Site::new()
        .with_page()
        .config("theme: mine")
        .file("themes/mine/templates/page.html", template)
}

#[test]
fn a_theme_gets_the_default_components_and_their_scripts() {
    let site = with_page_template(r#"{{ <tool_results tool="search_pages"/> }}"#).built();
    assert_has(&site.read("index.html"), &[r#"data-tool="search_pages""#]);
    assert!(site.has("search.js") && site.has("results.js"));
    assert!(!site.has("style.css") && !site.has("search/index.html"));
}

#[test]
fn a_theme_that_borrows_nothing_publishes_none_of_it() {
    let site = with_page_template(r#"{{ <day/> }}<script src="/forms.js"></script>"#)
        .file("themes/mine/static/forms.js", "mine")
        .file(
            "templates/own.html",
            "{%- component day() %}Today{% endcomponent %}",
        )
        .built();
    assert_has(&site.read("index.html"), &["Today"]);
    assert_eq!(site.read("forms.js"), "mine");
    assert!(!site.has("results.js"));
}

#[test]
fn a_component_of_the_sites_wins_in_whichever_file_it_is() {
    let both = "{% component tool_form(form) %}{{ <tool_field/> }}{% endcomponent %}\
                {% component tool_field() %}My field{% endcomponent %}";
    for theme in ["default", "minimal"] {
        for file in [
            "templates/components/tool_form.html",
            "templates/components.html",
        ] {
            let site = Site::new()
                .config(&format!("theme: {theme}"))
                .file(file, both)
                .page(
                    "a.md",
                    "agent_forms: [{ name: f, description: Write., action: / }]",
                    "",
                )
                .built();
            assert_has(&site.read("a/index.html"), &["My field"]);
        }
    }
}
