//! Hits that name their section, excerpts that hold the answer, and sections in `get_page`.

use serde_json::{Value, json};

use crate::support::*;

const GUIDE: &str = "\
An introduction to moorings.

## Getting started

Buy a rope.

### Knots

Tie a bowline.

```sh
## not a heading
```

## 潮の表

Read the almanac.
";

fn guide() -> Site {
    Site::new().page("a.md", "title: Guide", GUIDE).built()
}

fn first_hit(site: &Site, query: &str) -> Value {
    site.call("search_pages", json!({ "query": query }))["items"][0].take()
}

fn page(site: &Site, id: &str) -> Value {
    site.call("get_page", json!({ "id": id }))
}

#[test]
fn a_hit_names_its_section_and_that_address_opens_it() {
    let site = guide();
    let hit = first_hit(&site, "bowline");
    assert_eq!(hit["url"], "https://example.org/a/");
    assert_eq!(
        hit["section"],
        json!({ "title": "Knots", "url": "https://example.org/a/#knots" })
    );
    assert_has(&site.read("a/index.html"), &["id=\"knots\""]);

    let url = first_hit(&site, "almanac")["section"]["url"].take();
    let section = page(&site, url.as_str().unwrap());
    assert_eq!(section["text"], "## 潮の表\n\nRead the almanac.");
    assert_eq!(section["url"], url);
    assert_eq!(first_hit(&site, "moorings").get("section"), None);
}

#[test]
fn a_section_goes_on_through_its_subsections() {
    let text = page(&guide(), "a#getting-started")["text"].take();
    let start = GUIDE.find("## Getting").unwrap();
    assert_eq!(text, GUIDE[start..GUIDE.find("\n\n## 潮").unwrap()]);
}

#[test]
fn an_unknown_fragment_gives_the_page_and_says_so() {
    let site = guide();
    let answer = page(&site, "a#knot");
    assert_eq!(answer["text"], page(&site, "a")["text"]);
    assert_eq!(
        answer["unmatched"],
        json!([{ "argument": "id", "value": "#knot", "near": ["knots"] }])
    );
}

#[test]
fn a_page_in_parts_lists_its_sections_and_a_long_section_has_parts_of_its_own() {
    let filler = "A sentence that fills the page.\n\n".repeat(60);
    let body = format!("## One\n\n{filler}## Two\n\n{filler}The end.");
    let site = (Site::new().config("max_answer_chars: 1500"))
        .page("a.md", "title: A", &body)
        .built();
    let sections = page(&site, "a")["sections"].take();
    assert_eq!(column(&sections, "title"), ["One", "Two"]);
    let two = &sections[1];
    let with_heading = site.call("get_page", json!({ "id": "a", "part": two["part"] }));
    assert_has(with_heading["text"].as_str().unwrap(), &["## Two"]);

    assert_eq!(two["id"], "two");
    let part = |number: u64| site.call("get_page", json!({ "id": "a#two", "part": number }));
    let parts: Value = (1..=part(1)["parts"].as_u64().unwrap()).map(part).collect();
    let texts = column(&parts, "text");
    assert!(texts.len() > 1);
    assert_eq!(texts.join("\n\n"), body[body.find("## Two").unwrap()..]);
}

#[test]
fn a_path_without_html_opens_the_page() {
    let site = Site::new().page("a.md", "url: /old.html", "Old.").built();
    for id in ["/old", "https://example.org/old", "old"] {
        assert_eq!(page(&site, id)["id"], "old.html", "{id}");
    }
}

#[test]
fn the_first_hits_show_a_whole_paragraph_and_the_others_a_short_passage() {
    let filler = "Nothing happens in this sentence. ".repeat(12);
    let paragraph = format!("{filler}The barometer fell. {filler}It read 950.");
    let site = (0..4).fold(Site::new(), |site, n| {
        let body = format!("{filler}\n\n{paragraph}\n\nAnother matter.");
        site.page(&format!("{n}.md"), "title: Log", &body)
    });
    let answer = (site.built()).call("search_pages", json!({ "query": "barometer" }));
    let excerpts = column(&answer["items"], "excerpt");
    assert_eq!(excerpts[0], paragraph);
    assert!(excerpts[3].len() <= 200);
    assert_has(&excerpts[3], &["The barometer fell."]);
}

#[test]
fn the_first_hit_also_shows_a_paragraph_that_answers_as_well() {
    let body = "Intro.\n\nThe barometer fell.\n\nIt rained.\n\nThe barometer rose.";
    let site = Site::new().page("a.md", "title: Log", body).built();
    assert_eq!(
        first_hit(&site, "barometer")["excerpt"],
        "The barometer fell. … The barometer rose."
    );
}

#[test]
fn the_first_searched_field_counts_most_whatever_its_name() {
    let site = Site::new()
        .page("a.md", "summary: About boats", "About anchors")
        .page("b.md", "summary: About anchors", "About boats")
        .tool("from: pages\nsearch: [summary, text]")
        .built();
    assert_eq!(site.ids("t", json!({ "query": "anchors" })), ["b", "a"]);
}

#[test]
fn an_excerpt_shows_words_from_several_fields() {
    let data = "id,first,last\n1,Ada,Byron\n2,Mary,Somerville\n";
    let site = (Site::new().data_tool("csv", data, "search: [last, first]")).built();
    let hit = site.call("t", json!({ "query": "Ada Byron" }))["items"][0].take();
    assert_eq!(hit["excerpt"], "Ada … Byron");
}
