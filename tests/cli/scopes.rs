//! Where tools register, and tools that answer differently on each page.

use serde_json::json;

use crate::support::*;

fn kitchen() -> Site {
    Site::new()
        .config("builtin_tools: []")
        .page("about.md", "", "")
        .page("recipes/soup.md", "serves: 4", "")
        .page("recipes/sweet/pie.md", "serves: 8\nurl: /pie/", "")
}

/// The pages of `kitchen` that register a tool.
fn registering(site: &Site) -> Vec<&'static str> {
    let pages = ["", "about/", "recipes/", "recipes/soup/", "pie/"].into_iter();
    pages
        .filter(|page| site.registered(&format!("{page}index.html")) != json!([]))
        .collect()
}

fn declaring(keys: &str) -> String {
    format!("agent_tools:\n- {{ name: t, description: Return what this dish is made of., {keys} }}")
}

#[test]
fn a_tool_in_a_data_file_registers_everywhere_or_in_its_section() {
    assert_eq!(
        registering(&kitchen().tool("value: 1").built()),
        ["", "about/", "recipes/", "recipes/soup/", "pie/"]
    );
    assert_eq!(
        registering(&kitchen().tool("value: 1\nscope: pages/recipes").built()),
        ["recipes/", "recipes/soup/", "pie/"]
    );
    assert_eq!(
        registering(
            &kitchen()
                .tool("value: 1\nscope: pages/recipes/sweet")
                .built()
        ),
        ["pie/"]
    );
}

#[test]
fn a_tool_in_front_matter_registers_on_its_page_unless_it_names_a_scope() {
    let site = kitchen()
        .page(
            "about.md",
            &format!("chef: Me\n{}", declaring("from: page, fields: chef")),
            "",
        )
        .built();
    assert_eq!(registering(&site), ["about/"]);
    assert_eq!(site.call("t", json!({})), json!({ "chef": "Me" }));
    assert_eq!(site.contract("t")["page_url"], "https://example.org/about/");
    assert_eq!(
        registering(
            &kitchen()
                .page("about.md", &declaring("value: 1, scope: site"), "")
                .built()
        )
        .len(),
        5
    );
}

#[test]
fn one_definition_answers_for_each_page_that_has_its_fields() {
    let site = kitchen()
        .page("recipes/notes.md", "", "")
        .tool("from: page\nfields: serves\nscope: pages/recipes")
        .built();
    assert_eq!(registering(&site), ["recipes/soup/", "pie/"]);
    assert_eq!(
        site.call("t", json!({ "page_id": "pie" })),
        json!({ "serves": 8 })
    );
    assert_eq!(
        site.call(
            "t",
            json!({ "page_id": "https://example.org/recipes/soup/" })
        ),
        json!({ "serves": 4 })
    );
    assert_error(
        &site.call("t", json!({ "page_id": "recipes/notes" })),
        "not_found",
        &[],
    );
    assert_error(
        &site.call("t", json!({})),
        "invalid_arguments",
        &["page_id (required)"],
    );

    let in_page = &site.registered("pie/index.html")[0];
    assert_eq!(
        (&in_page["page_id"], &in_page["inputSchema"]["properties"]),
        (&json!("pie"), &json!({}))
    );
}

#[test]
fn pages_share_a_name_with_their_own_records_and_arguments() {
    let records = |first| {
        declaring(&format!(
            "value: [{{ id: {first} }}, {{ id: salt }}], search: id"
        ))
    };
    let site = Site::new()
        .page("a.md", &records("leek"), "")
        .page("b.md", &records("plum"), "")
        .built();
    assert_eq!(site.ids("t", json!({ "page_id": "a" })), ["leek", "salt"]);
    assert_eq!(
        site.ids("t", json!({ "page_id": "b", "query": "plums leeks" })),
        ["plum"]
    );
    assert_eq!(
        site.contract("t")["inputSchema"]["required"],
        json!(["page_id"])
    );
}

#[test]
fn pages_cannot_share_a_name_with_another_description_or_other_arguments() {
    let site = |second: &str| {
        Site::new()
            .page("a.md", &declaring("value: 1"), "")
            .page("b.md", second, "")
    };
    site(&declaring("value: 2").replace("dish", "drink")).refused(&[
        "content/b.md:3:",
        "content/a.md:3",
        "same description",
    ]);
    site(&declaring("value: [1, 2]")).refused(&["content/b.md:3:", "other arguments"]);
    site("").tool("value: 3").refused(&["defined twice"]);
}

#[test]
fn a_scope_may_name_a_language() {
    for (scope, on_about) in [("pages/ja/blog", false), ("pages/ja", true)] {
        let site = Site::new()
            .config("languages: { ja: }")
            .page("blog/a.md", "", "Text")
            .page("ja/blog/a.md", "", "Text")
            .page("ja/about.md", "", "Text")
            .tool(&format!("value: {{ open: true }}\nscope: {scope}"))
            .built();
        let has_tool = |page| column(&site.registered(page), "name").contains(&"t".into());
        let pages = [
            "ja/blog/a/index.html",
            "ja/about/index.html",
            "blog/a/index.html",
        ];
        assert_eq!(pages.map(has_tool), [true, on_about, false], "{scope}");
    }
}
