//! What a query matches, in which order, and its excerpt.

use serde_json::json;

use crate::support::*;

/// A site with a page for each text, named by its position.
pub fn texts(texts: &[&str]) -> Site {
    texts_in("en", texts)
}

pub fn texts_in(language: &str, texts: &[&str]) -> Site {
    let site = Site::new().config(&format!("language: {language}"));
    texts
        .iter()
        .enumerate()
        .fold(site, |site, (n, text)| {
            site.page(&format!("{n}.md"), "title: Page", text)
        })
        .built()
}

pub fn search(site: &Site, query: &str) -> Vec<String> {
    site.ids("search_pages", json!({ "query": query }))
}

#[test]
fn word_forms_match_and_the_exact_form_ranks_first() {
    let site = texts(&["compiled", "compiling", "libraries", "running", "compost"]);
    assert_eq!(search(&site, "compiling"), ["1", "0"]);
    assert_eq!(search(&site, "compiled"), ["0", "1"]);
    assert_eq!(search(&site, "library"), ["2"]);
    assert_eq!(search(&site, "runs"), ["3"]);
}

#[test]
fn case_accents_and_width_fold_both_ways() {
    let site = texts(&["Café", "cafe", "Straße", "ＵＳＢ", "カメラ"]);
    for (query, ids) in [
        ("CAFE", &["0", "1"][..]),
        ("cafe\u{301}", &["0", "1"]),
        ("strasse", &["2"]),
        ("usb", &["3"]),
        ("ｶﾒﾗ", &["4"]),
    ] {
        let mut found = search(&site, query);
        found.sort();
        assert_eq!(found, ids, "{query}");
    }
}

#[test]
fn a_page_need_not_match_every_word_of_a_question() {
    let site = texts(&["How do I do it?", "A tide table", "A tide clock"]);
    assert_eq!(
        search(&site, "How do I calibrate a tide clock?"),
        ["2", "1"]
    );
    assert_eq!(search(&site, "how do I"), ["0"]);
    assert_eq!(search(&site, "?!"), NONE);
}

#[test]
fn a_title_outweighs_the_text_and_a_rare_word_a_common_one() {
    let site = Site::new()
        .page("a.md", "title: Boats", "About anchors")
        .page("b.md", "title: Anchors", "About boats")
        .built();
    assert_eq!(search(&site, "anchors"), ["b", "a"]);
    assert_eq!(
        search(&texts(&["rope", "rope", "rope", "sail"]), "rope sail")[0],
        "3"
    );
}

#[test]
fn unspaced_scripts_match_by_substring_down_to_one_character() {
    let site = texts(&[
        "東海道新幹線に乗った。",
        "新千歳空港に着いた。",
        "서울에서 만나요",
        "我喜欢北京烤鸭",
    ]);
    assert_eq!(search(&site, "新幹線"), ["0"]);
    assert_eq!(search(&site, "港"), ["1"]);
    assert_eq!(search(&site, "新").len(), 2);
    assert_eq!(search(&site, "空港はどこですか"), ["1"]);
    assert_eq!(search(&site, "서울"), ["2"]);
    assert_eq!(search(&site, "北京"), ["3"]);
}

#[test]
fn language_names_and_emoji_are_words() {
    let site = texts(&[
        "Written in C.",
        "Written in C++.",
        "Written in C#.",
        "Waves🌊",
    ]);
    for (id, query) in ["c", "c++", "C#", "🌊"].into_iter().enumerate() {
        assert_eq!(search(&site, query), [id.to_string()]);
    }
}

#[test]
fn code_is_searched_but_markup_is_not() {
    let site =
        texts(&["`mmap` [link](https://example.net/hidden) <span class=\"quiet\">loud</span>"]);
    assert_eq!(
        [search(&site, "mmap"), search(&site, "loud")],
        [["0"], ["0"]]
    );
    assert_eq!(search(&site, "hidden quiet span"), NONE);
}

#[test]
fn the_excerpt_shows_the_match_in_a_long_paragraph() {
    let filler = "Nothing happens in this sentence. ".repeat(50);
    let site = texts(&[&format!(
        "{filler}The **Barometers** fell overnight. {filler}"
    )]);
    let answer = site.call("search_pages", json!({ "query": "barometer" }));
    let excerpt = answer["items"][0]["excerpt"].as_str().unwrap();
    assert_has(excerpt, &["The Barometers fell overnight."]);
    assert!(excerpt.chars().count() <= 1500);
    assert_eq!(answer["arguments"], json!({ "query": "barometer" }));
    assert_eq!(
        site.call("search_pages", json!({}))["items"][0].get("excerpt"),
        None
    );
}

#[test]
fn only_a_site_with_several_languages_has_a_language_filter() {
    let site = texts(&["One"]);
    assert_eq!(
        site.contract("search_pages")["inputSchema"]["properties"].get("lang"),
        None
    );
    assert_eq!(
        site.page("b.md", "lang: ja", "")
            .built()
            .ids("search_pages", json!({ "lang": "ja" })),
        ["b"]
    );
}
