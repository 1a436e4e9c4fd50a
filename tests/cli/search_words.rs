//! Which words of a site a query's words stand for: their forms, spellings, starts and slips.

use serde_json::{Value, json};

use crate::search::{search, texts, texts_in};
use crate::support::*;

fn unmatched(site: &Site, query: &str) -> Value {
    site.call("search_pages", json!({ "query": query }))["unmatched"].take()
}

#[test]
fn the_forms_of_a_word_find_each_other_in_each_language() {
    for (language, forms) in [
        ("en", ["management", "manage"]),
        ("de", ["Häuser", "Haus"]),
        ("fr", ["chevaux", "cheval"]),
        ("es", ["canciones", "canción"]),
        ("pt-BR", ["livros", "livro"]),
        ("nb", ["bilene", "bil"]),
        ("fi", ["talossa", "talon"]),
        ("tr", ["kitaplar", "kitabı"]),
        ("ru", ["книгами", "книга"]),
        ("el", ["δρόμοι", "δρόμος"]),
        ("ar", ["بالمدرسة", "مدرسة"]),
        ("hi", ["किताबें", "किताबों"]),
    ] {
        let site = texts_in(language, &[forms[0], forms[1], "zebra"]);
        assert_eq!(search(&site, forms[0]), ["0", "1"], "{language}");
        assert_eq!(search(&site, forms[1]), ["1", "0"], "{language}");
    }
}

#[test]
fn a_page_is_read_in_its_own_language() {
    let site = Site::new()
        .page("de-1.md", "lang: de", "Häuser")
        .page("de-2.md", "lang: de", "Haus")
        .page("en-1.md", "", "walking")
        .page("en-2.md", "", "walked")
        .built();
    assert_eq!(search(&site, "Haus"), ["de-2", "de-1"]);
    assert_eq!(search(&site, "walked"), ["en-2", "en-1"]);
}

#[test]
fn a_record_is_read_in_its_own_language_or_the_sites() {
    let data = "id,lang,text\na,,Häuser\nb,,Haus\nc,ru,книгами\nd,ru,книга\n";
    let site = (Site::new().config("language: de"))
        .data_tool("csv", data, "search: text")
        .built();
    assert_eq!(site.ids("t", json!({ "query": "Haus" })), ["b", "a"]);
    assert_eq!(site.ids("t", json!({ "query": "книга" })), ["d", "c"]);
}

#[test]
fn a_form_that_the_site_lacks_finds_its_family_but_no_other_word() {
    let site = texts(&["manage", "state", "study"]);
    assert_eq!(search(&site, "management"), ["0"]);
    assert_eq!(search(&site, "studies"), ["2"]);
    assert_eq!(search(&site, "station"), NONE);
    assert_eq!(search(&texts(&["state", "station"]), "station"), ["1"]);
}

#[test]
fn other_ways_to_write_a_word_find_it() {
    for (written, typed) in [
        ("applyVoucher", "voucher"),
        ("applyVoucher", "applyvoucher"),
        ("Wi-Fi", "wifi"),
        ("wifi", "Wi-Fi"),
        ("Lübeck", "Luebeck"),
        ("Lübeck", "lubeck"),
        ("مَدْرَسَة", "مدرسة"),
        ("مدرسة", "مَدْرَسَة"),
        ("۱۴۰۳", "1403"),
        ("1403", "۱۴۰۳"),
        ("שָׁלוֹם", "שלום"),
    ] {
        let site = texts(&[written, "zebra"]);
        assert_eq!(search(&site, typed), ["0"], "{typed}");
        assert_eq!(unmatched(&site, typed), Value::Null, "{typed}");
    }
}

#[test]
fn ruby_is_read_as_its_base_text() {
    let site = texts(&["<ruby>温<rt>おん</rt>泉<rp>(</rp><rt>せん</rt><rp>)</rp></ruby>に行く"]);
    let hit = site.call("search_pages", json!({ "query": "温泉" }))["items"][0].take();
    assert_eq!([&hit["summary"], &hit["excerpt"]], ["温泉に行く"; 2]);
}

#[test]
fn a_word_finds_its_page_from_the_second_letter_on() {
    let site = texts(&["A clipboard manager", "A tide table"]);
    for typed in (2..9).map(|end| &"clipboard"[..end]) {
        assert_eq!(search(&site, typed), ["0"], "{typed}");
        assert_eq!(
            unmatched(&site, typed),
            json!([{ "argument": "query", "value": typed, "near": ["clipboard"], "used": "clipboard" }])
        );
    }
}

#[test]
fn one_slip_finds_the_page_and_the_answer_says_what_was_used() {
    let site = texts(&["A Clipboard manager", "A tide table", "Große Straße"]);
    for typed in ["clipbaord", "clipbord", "clippboard", "clipboarf"] {
        assert_eq!(search(&site, typed), ["0"], "{typed}");
        assert_eq!(unmatched(&site, typed)[0]["used"], "clipboard", "{typed}");
    }
    assert_eq!(unmatched(&site, "strase")[0]["used"], "straße");
}

#[test]
fn a_word_that_the_site_has_is_never_corrected_or_completed() {
    let site = texts(&["form", "from", "formula"]);
    assert_eq!(search(&site, "form"), ["0"]);
    assert_eq!(unmatched(&site, "form"), Value::Null);
}

#[test]
fn nonsense_numbers_and_quoted_words_are_not_guessed_at() {
    let site = texts(&["A clipboard manager from 2024, for ipv6"]);
    for typed in ["xqzzy", "clipxxxxx", "202", "2025", "ipv4", "\"clipbord\""] {
        assert_eq!(search(&site, typed), NONE, "{typed}");
        assert_eq!(unmatched(&site, typed)[0].get("used"), None, "{typed}");
    }
}

#[test]
fn a_phrase_in_quotes_must_occur_in_that_order() {
    let site = texts(&[
        "The high tide is early.",
        "The tide is high.",
        "It was high.\n\nTide tables say so.",
        "Two high tides.",
        "東京都の天気",
        "京都と東京",
    ]);
    for query in ["\"high tide\"", "“High Tide”", "„high tide“ early"] {
        assert_eq!(search(&site, query), ["0"], "{query}");
    }
    assert_eq!(search(&site, "\"is high\""), ["1"]);
    assert_eq!(search(&site, "\"東京都\""), ["4"]);
    assert_eq!(search(&site, "\"high tide").len(), 4);
    assert_eq!(search(&site, "\"early tide\""), NONE);
    assert_eq!(
        unmatched(&site, "\"early tide\"")[0]["value"],
        "\"early tide\""
    );
}

#[test]
fn in_a_question_a_phrase_that_no_page_has_counts_as_its_words() {
    let site = texts(&["The tide is high at the harbour wall.", "A high tide."]);
    let question = |phrase: &str| format!("How deep is \"{phrase}\" at the harbour wall?");
    assert_eq!(search(&site, &question("high tide")), ["1"]);
    assert_eq!(search(&site, &question("tide high")), ["0", "1"]);
    assert_eq!(
        unmatched(&site, &question("tide high"))[0],
        json!({ "argument": "query", "value": "\"tide high\"", "near": [], "used": "tide high" })
    );
    assert_eq!(search(&site, "\"tide high\" harbour"), NONE);
}

#[test]
fn a_languages_little_words_count_little_and_are_not_guessed_at() {
    let site = texts_in("de", &["welche", "Hafen", "Hafen und Wiese", "Meer"]);
    assert_eq!(search(&site, "welche Hafen"), ["1", "2"]);
    assert_eq!(search(&site, "wie Meer"), ["3"]);
    assert_eq!(unmatched(&site, "wie Meer"), Value::Null);
}

#[test]
fn thai_is_found_by_its_syllables() {
    let site = texts_in("th", &["ฉันชอบดื่มกาแฟเย็น", "แมวกินปลา"]);
    assert_eq!(search(&site, "กาแฟ"), ["0"]);
    assert_eq!(search(&site, "\"ดื่มกาแฟ\""), ["0"]);
    assert_eq!(search(&site, "ปลา"), ["1"]);
    assert_eq!(search(&site, "ใครกินปลาบ้าง"), ["1"]);
}

#[test]
fn accents_that_were_typed_rank_their_own_word_first() {
    let site = texts_in("vi", &["Áo xanh do tôi", "Áo đỏ của tôi", "Thẻ mới"]);
    assert_eq!(search(&site, "áo đỏ"), ["1", "0"]);
    assert_eq!(search(&site, "làm thẻ"), ["2"]);
    assert_eq!(unmatched(&site, "làm thẻ")[0]["value"], "làm");
    let site = texts_in("ru", &["воина", "война"]);
    assert_eq!(search(&site, "война"), ["1", "0"]);
    assert_eq!(search(&site, "\"война\"").len(), 2);
}

#[test]
fn a_form_whose_ending_the_site_lacks_is_found_by_its_stem() {
    for (language, written, typed) in [
        ("pt", "informações", "informação"),
        ("es", "información", "informaciones"),
        ("ru", "новый", "новая"),
        ("de", "Häuser", "Haus"),
    ] {
        let site = texts_in(language, &[written, "zebra"]);
        assert_eq!(search(&site, typed), ["0"], "{typed}");
        assert_eq!(unmatched(&site, typed)[0]["used"], written.to_lowercase());
    }
}

#[test]
fn a_slip_in_a_common_word_finds_no_more_than_that_word() {
    let site = texts(&["What an arena", "What a day"]);
    assert_eq!(search(&site, "waht is an arena"), ["0"]);
    assert_eq!(unmatched(&site, "waht is an arena")[0]["used"], "what");
}

#[test]
fn a_block_in_a_list_item_starts_a_new_word() {
    let site = texts(&["- mast\n  - boom\n- keel\n  ```\n  rudder\n  ```"]);
    assert_eq!(unmatched(&site, "mast boom keel rudder"), Value::Null);
}

fn pages(config: &str, texts: &[&str]) -> Site {
    let mut site = Site::new().config(config);
    for (id, text) in ('a'..).zip(texts) {
        site = site.page(&format!("{id}.md"), "title: '1'", text);
    }
    site.built()
}

/// The hits in their order, as the letters of their ids.
fn hits(site: &Site, query: &str) -> String {
    site.ids("search_pages", json!({ "query": query })).concat()
}

#[test]
fn a_little_word_makes_no_hit() {
    let texts = ["Tienda de quesos", "Casa de comidas", "Tienda de vinos"];
    let spanish = pages("language: es", &texts);
    assert_eq!(hits(&spanish, "tienda de vinos"), "ca");
    assert_eq!(hits(&spanish, "zumo de pera"), "");
    assert_eq!(hits(&spanish, "de").len(), 3);

    let mut mixed = Site::new()
        .page("x.md", "title: X", "Wine")
        .page("y.md", "title: Y", "Tea")
        .page("z.md", "title: Z", "Ale");
    for (id, text) in ('a'..).zip(texts) {
        mixed = mixed.page(&format!("{id}.md"), "title: '1'\nlang: es", text);
    }
    assert_eq!(hits(&mixed.built(), "casa de comidas"), "b");
}

#[test]
fn kana_long_marks_acronyms_and_two_endings_are_found() {
    let site = pages(
        "",
        &[
            "ピザの店",
            "リンカの話",
            "Call parseHTMLFragment",
            "We require it",
            "ぴざ",
            "utf8Decode URLs",
        ],
    );
    for (query, ids) in [
        ("ぴざ", "ea"),
        ("ピザ", "ae"),
        ("リンカー", "b"),
        ("fragment", "c"),
        ("html", "c"),
        ("decode", "f"),
        ("requirements", "d"),
    ] {
        assert_eq!(hits(&site, query), ids, "{query}");
    }
    let site = Site::new()
        .data_tool(
            "csv",
            "id,v\na,サーバー\nb,さーば\nc,١٢x\n",
            "filters: { v: {} }",
        )
        .built();
    assert_eq!(site.ids("t", json!({ "v": "ｻｰﾊﾞ" })), ["a", "b"]);
    assert_eq!(site.ids("t", json!({ "v": "12X" })), ["c"]);
}

#[test]
fn the_hits_of_the_word_that_was_used_come_first() {
    let long = "Some memory of a house stands in this longer text about other things.";
    let site = pages("", &["Memorize horse horse", long, long]);
    for (query, used, ids) in [
        ("memor", "memory", "bca"),
        ("hoise", "house", "bca"),
        ("memorize hoise", "horse", "abc"),
    ] {
        let answer = site.call("search_pages", json!({ "query": query }));
        assert_eq!(answer["unmatched"][0]["used"], used, "{query}");
        assert_eq!(column(&answer["items"], "id").concat(), ids, "{query}");
    }
}

#[test]
fn a_star_completes_a_last_word_that_a_page_has() {
    let site = pages(
        "",
        &[
            "Programming, programming",
            "A prog rock record with a long sleeve note",
        ],
    );
    assert_eq!(hits(&site, "prog"), "b");
    assert_eq!(hits(&site, "prog*"), "ba");
    assert_eq!(hits(&site, "prog* sleeve"), "b");
    assert!(site.call("search_pages", json!({ "query": "prog*" }))["unmatched"].is_null());
}

#[test]
fn synonyms_find_each_other() {
    let config = "synonyms: [[aubergine, eggplant, 茄子], [spring onion, scallion]]";
    let site = pages(
        config,
        &[
            "Grilled eggplants",
            "茄子の煮物",
            "Spring onions",
            "Spring flowers",
            "A scallion",
        ],
    );
    for (query, ids) in [
        ("Aubergines", "ab"),
        ("茄子", "ab"),
        ("scallions", "ce"),
        ("\"scallion\"", "e"),
    ] {
        let answer = site.call("search_pages", json!({ "query": query }));
        let mut found = column(&answer["items"], "id");
        found.sort();
        assert_eq!(
            (found.concat().as_str(), answer.get("unmatched")),
            (ids, None),
            "{query}"
        );
    }
    assert!(hits(&site, "spring onion").contains('e'));
    let flat = Site::new()
        .with_page()
        .config("synonyms: [aubergine, eggplant]");
    flat.refused(&["needs two words", "toolpress.yaml:2"]);
}

#[test]
fn a_word_counts_as_often_as_the_query_has_it() {
    let site = pages("", &["About boats", "About tides"]);
    assert_eq!(hits(&site, "boats tides. Which tides?"), "ba");
    assert_eq!(hits(&site, "boats tides. Which boats?"), "ab");
}
