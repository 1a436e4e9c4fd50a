//! Properties over seeded random input.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;

use crate::base::json::units;
use crate::base::source::Source;
use crate::base::urls::{self, BaseUrl};
use crate::formats::front_matter;
use crate::fuzzing;
use crate::publish::{head, head_scan};
use crate::runtime::answer;
use crate::runtime::names::file_name;
use crate::search::packing::{pack, unpack};

pub(super) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Texts joined from pieces that mean something to a parser.
fn soup(pieces: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    vec(select(pieces), 0..most).prop_map(|pieces| pieces.concat())
}

const PAGE: &[&str] = &[
    "---\n",
    "+++\n",
    "title: ",
    "date: ",
    "tags: ",
    "url: ",
    "2026-03-01",
    " 9:05",
    "&a ",
    "*a",
    "<<: ",
    "[",
    "]",
    "(",
    ")",
    "{",
    "}",
    "\"",
    "\n",
    "\n\n",
    "# ",
    "- ",
    "> ",
    "é",
    "東",
    ",",
    ";",
    "<!--",
    "-->",
    "<a href=",
    ">",
    "`",
    "```\n",
    "|",
    "$",
    "!",
    "[x]: /y\n",
    "[x]",
    "{#",
    "\0",
    "\t",
    "\\",
    "1.10",
    " = ",
];
const PATH: &[&str] = &[
    "a",
    "B",
    "/",
    "/",
    ".",
    "..",
    "\\",
    "%",
    "%2F",
    "#",
    "?",
    " ",
    "é",
    "e\u{301}",
    "東",
    "_",
    "_5f",
    "index.html",
    ".html",
    "con",
    "\n",
];
const HEAD: &[&str] = &[
    "<title>a <head> b</title>",
    "<meta charset=utf-8>",
    "<META CHARSET=\"utf-8\"/>",
    "<!-- <meta charset=x> -->",
    "<script>'<body><!--toolpress-->'</script>",
    "<base href=/x/>",
    "\r\n",
    "<link rel=icon href=é>",
    "<style>a>b{}</style>",
];
const BODY: &[&str] = &[
    "<p>",
    "text",
    "<meta charset=utf-8>",
    "<!--toolpress-->",
    "<!--/toolpress-->",
    "<header>",
    "<svg><title>x</title></svg>",
    "\n",
    "東",
    "</html>",
];

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn front_matter_splits_the_same_however_the_file_was_saved(body in soup(PAGE, 20), is_toml: bool, has_bom: bool, has_crlf: bool, padding in select(&["", " ", "\t "][..])) {
        let (fence, line) = if is_toml { ("+++", "title = \"a --- b\"") } else { ("---", "title: a --- b") };
        let text = format!("{}{fence}{padding}\n{line}\n{fence}{padding}\n{body}", if has_bom { "\u{feff}" } else { "" });
        let source = Source::new("page.md", if has_crlf { text.replace('\n', "\r\n") } else { text });
        let (front, start) = front_matter::parse(&source).unwrap();
        prop_assert_eq!(front.root.to_json(), json!({ "title": "a --- b" }));
        prop_assert_eq!(&source.text[start..], body);
    }

    #[test]
    fn a_page_path_stays_inside_the_site_and_survives_its_url(path in soup(PATH, 8)) {
        let path: String = path.nfc().collect();
        let Some(page) = urls::page_path(&path) else {
            prop_assert!(path.split('/').any(|name| name == "..") || path.contains(['\\', '\n']));
            return Ok(());
        };
        prop_assert!(std::path::Path::new(&urls::html_file(&page)).components().all(|part| matches!(part, std::path::Component::Normal(_))));
        let base = BaseUrl::parse("https://example.org/re po/").unwrap();
        prop_assert_eq!(base.site_path(url::Url::parse(&base.absolute(&page)).unwrap().path()), Some(page));
    }

    #[test]
    fn different_keys_get_different_plain_file_names(a in soup(PATH, 4), b in soup(PATH, 4), shared in soup(PATH, 60)) {
        let (a, b) = (format!("{shared}{a}"), format!("{shared}{b}"));
        let name = file_name(&a);
        prop_assert!((1..=121).contains(&name.len()) && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_')));
        prop_assert_eq!(name == file_name(&b), a.nfc().eq(b.nfc()));
    }

    #[test]
    fn packed_numbers_come_back(numbers in vec(any::<u32>().prop_flat_map(|number| (0..32u32).prop_map(move |shift| number >> shift)), 0..20)) {
        let mut text = String::new();
        numbers.iter().for_each(|number| pack(*number, &mut text));
        prop_assert_eq!(unpack(&text), Some(numbers));
    }

    #[test]
    fn injecting_adds_one_block_to_the_head_and_changes_no_other_byte(
        start in select(&["", "\u{feff}", "<!doctype html>", "<!DOCTYPE html>\n<html lang=en>", "<html><head>", "<!-- hi --><!doctype html><HEAD>"][..]),
        head in soup(HEAD, 6),
        opening in select(&["</head><body>", "<body>", "<h1>"][..]),
        body in soup(BODY, 8),
    ) {
        let page = format!("{start}{head}{opening}{body}");
        let block = |text: &str| format!("<!--toolpress--><link href={text}><script>1</script><!--/toolpress-->");
        let whole = |text| head::Block { start: block(text).into(), own_tags: String::new(), scripts: "".into() };
        let insert = |page: &str, text| String::from_utf8(head::insert(page.as_bytes(), &head_scan::block_range(page.as_bytes(), false), &whole(text))).unwrap();
        let once = insert(&page, "first");
        let at = once.find(&block("first")).unwrap();
        prop_assert!((start.len()..=start.len() + head.len()).contains(&at));
        prop_assert_eq!(once.replacen(&block("first"), "", 1), page.clone());
        prop_assert_eq!(insert(&once, "first"), once.clone());
        prop_assert_eq!(insert(&once, "second"), insert(&page, "second"));
    }

    #[test]
    fn no_text_makes_a_parser_panic(text in soup(PAGE, 30)) {
        for parser in [fuzzing::front_matter, fuzzing::token, fuzzing::arguments, fuzzing::query, fuzzing::values, fuzzing::pruning] {
            parser(text.as_bytes());
        }
    }

    #[test]
    fn a_damaged_index_file_gives_a_sound_answer_or_unavailable(sample in select(fuzzing::index_samples()), changes in vec((any::<prop::sample::Index>(), select(&b"09[]{},\"~#|"[..])), 1..4)) {
        let mut bytes = sample.to_vec();
        changes.into_iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = byte);
        fuzzing::index_file(&bytes);
    }
}

#[test]
fn a_file_of_an_index_that_is_lost_or_cut_short_fails_the_call() {
    for bytes in ["", "<!doctype html>", "[[", r#"{"format":1,"#] {
        fuzzing::index_file(bytes.as_bytes());
    }
}

proptest! {
    #![proptest_config(seeded(25))]

    #[test]
    fn no_page_makes_a_build_or_an_injection_panic(page in soup(PAGE, 30), head in soup(HEAD, 4), body in soup(BODY, 8)) {
        fuzzing::site(format!("{}\u{c}{}\u{c}{page}", fuzzing::TOOLS, fuzzing::THINGS).as_bytes());
        fuzzing::shortcodes(page.as_bytes());
        fuzzing::html(format!("{head}<body>{body}{page}").as_bytes());
    }

    #[test]
    fn paging_gives_every_record_exactly_once_within_the_budget(texts in vec(soup(&["word ", "\"", "東", "🎉", "\n", "other "], 25), 0..60), page_size in 1..15usize, budget in 700..2500usize) {
        let records: Vec<Value> = texts.iter().enumerate().map(|(id, text)| json!({ "id": id, "text": format!("thing {text}") })).collect();
        let tool = format!("- {{ name: find, description: Find., from: data/things, search: text, page_size: {page_size}, filters: {{ id: {{ op: gte }} }} }}");
        let config = format!("base_url: https://example.org/\nmax_answer_chars: {budget}");
        let site = fuzzing::build(&[("toolpress.yaml", &config), ("data/agent_tools.yaml", &tool), ("data/things.json", &json!(records).to_string())]);
        for mut input in [json!({}), json!({ "id": 0 }), json!({ "query": "thing word" })] {
            let mut ids = Vec::new();
            loop {
                let page = answer(&site.outputs, "find", &input);
                let items = page["items"].as_array().unwrap();
                prop_assert!(units(&page.to_string()) <= budget && items.len() <= page_size && page["total"] == records.len());
                ids.extend(items.iter().map(|item| item["id"].as_u64().unwrap() as usize));
                let Some(next) = page.get("next_page") else { break };
                input["page"] = next.clone();
            }
            ids.sort_unstable();
            prop_assert_eq!(ids, (0..records.len()).collect::<Vec<_>>());
        }
    }
}
