//! `records`: people see what agents get.

use regex::Regex;
use serde_json::json;

use crate::support::*;

const MENU: &str = "\
Name,Category,Price,Description,Cost
Espresso,coffee,2.5,A short and strong cup from our own roast,0.41
Lemon tart,cakes,4,Sharp and sweet on a thin butter crust,1.17
Filter,coffee,3.25,Brewed by the cup from this week's beans,0.53
Water,,0,From the tap and for anyone who asks for it,0.01
";

fn menu(records: &str) -> Site {
    Site::new()
        .data_tool("csv", MENU, "fields: [Name, Category, Price, Description]")
        .page(
            "a.md",
            &format!("title: A\nrecords: {records}"),
            "Open daily.",
        )
}

fn html(site: &Site, page: &str) -> String {
    let page = site.read(page);
    format!("<section{}", between(&page, "<section", "</article>"))
}

/// The words of its records, with a bar wherever a tag stands.
fn shown(site: &Site, page: &str) -> String {
    let tags = Regex::new(r"(\s*<[^>]*>\s*)+").unwrap();
    tags.replace_all(&html(site, page), "|").into_owned()
}

#[test]
fn a_tools_records_are_a_table_after_the_text_for_people_and_for_agents() {
    let site = menu("{ tool: t }").built();
    assert!(
        shown(&site, "a/index.html")
            .starts_with("|Name|Category|Price|Description|Espresso|coffee|2.50|A short")
    );
    assert_has(
        &site.twin("a/index.md"),
        &["Open daily.\n\n| Name |", "| Lemon tart | cakes | 4.00 |"],
    );
    assert_eq!(
        site.ids("search_pages", json!({ "query": "butter" })),
        ["a"]
    );
    assert_eq!(site.mentioning("1.17"), NONE);
}

#[test]
fn every_theme_shows_them_and_may_replace_a_component() {
    let site = menu("{ tool: t, as: cards, currency: '# €' }")
        .config("theme: minimal")
        .built();
    assert_has(
        &site.read("a/index.html"),
        &[r#"<h2 class="name">Espresso</h2>"#],
    );
    let own = "{% component records_cards(items, columns, level) %}{% for item in items %}[{{ item.price.values[0].text }}]{% endfor %}{% endcomponent %}";
    let site = site.file("templates/own.html", own).built();
    assert_has(
        &site.read("a/index.html"),
        &["[2.50 €][4.00 €][3.25 €][0.00 €]"],
    );
}

#[test]
fn groups_keep_the_order_of_the_file_and_names_ignore_case() {
    let site = menu("[{ tool: t, title: Menu, group_by: category, fields: [name] }, { tool: t, title: Menu, sort: -price, limit: 1, fields: [{ Dearest: name }] }]").built();
    assert_eq!(
        shown(&site, "a/index.html"),
        "|Menu|Coffee|Name|Espresso|Filter|Cakes|Name|Lemon tart|Other|Name|Water|Menu|Dearest|Lemon tart|"
    );
    let page = site.read("a/index.html");
    assert_has(&page, &[r#"<h3 id="coffee">"#]);
    assert_eq!(page.matches(r#"id="menu""#).count(), 1);
}

#[test]
fn publications_have_authors_venue_year_and_links() {
    let bib = r#"
@inproceedings{b, author = {Ada Müller}, title = {Buoys}, booktitle = {Sensors}, year = 2022, pdf = {buoys.pdf}, eprint = {2201.00001}}
@article{a, author = {Müller, Ada and Okafor, Ben}, title = {Tides}, journal = {Notes}, volume = 3, year = 2024,
  doi = {10.0000/a<b>#c}, annote = {Reviewer two was wrong}}"#;
    let site = Site::new()
        .config("author: Ada Müller")
        .file("data/papers.bib", bib)
        .file("static/files/buoys.pdf", "")
        .page(
            "a.md",
            "records: { from: data/papers, as: publications, group_by: year }",
            "",
        )
        .built();
    assert_eq!(
        shown(&site, "a/index.html"),
        "|2024|Tides|Ada Müller|, Ben Okafor|Notes|3, 2024|DOI|2022|Buoys|Ada Müller|Sensors|, 2022|PDF|arXiv|"
    );
    assert_has(
        &html(&site, "a/index.html"),
        &[
            "<b>Ada Müller</b>",
            r#""https://doi.org/10.0000/a%3Cb%3E%23c""#,
            r#""/files/buoys.pdf""#,
            "arxiv.org/abs/2201.00001",
        ],
    );
    assert_eq!(site.mentioning("Reviewer"), NONE);
}

#[test]
fn a_timeline_reads_a_json_resume_newest_first() {
    let resume = json!({
        "work": [
            { "name": "Old Co", "position": "Clerk", "startDate": "2013-12-01", "endDate": "2014-06-01", "highlights": ["Filed"] },
            { "name": "New Co", "position": "Lead", "startDate": "2019-06", "url": "https://example.net/" },
        ],
        "education": [{ "institution": "A School", "area": "Maps", "studyType": "BSc", "startDate": "2009", "endDate": "2012" }],
        "awards": [{ "title": "A Prize", "date": "2014-11-01", "awarder": "A Club" }],
    });
    let blocks = ["work", "education", "awards"]
        .map(|part| json!({ "from": format!("data/cv#/{part}"), "as": "timeline" }));
    let front = format!("records: {}", json!(blocks));
    let site = Site::new()
        .config("languages: { ja: }")
        .file("data/cv.json", resume.to_string())
        .page("a.md", &front, "")
        .page("a.ja.md", &front, "")
        .built();
    assert_eq!(
        shown(&site, "a/index.html"),
        "|Lead|New Co|June 2019|– present|Clerk|Old Co|December 2013|–|June 2014|Filed|BSc, Maps|A School|2009 – 2012|A Prize|A Club|Nov 1, 2014|"
    );
    assert_has(&shown(&site, "ja/a/index.html"), &["2019年6月|– 現在"]);
}

#[test]
fn cards_of_pages_replace_a_listing_and_leave_out_what_is_hidden() {
    let site = Site::at("https://example.org/repo/")
        .config("paginate: 1")
        .page(
            "work/_index.md",
            "records: { from: pages/work, as: cards, sort: weight }",
            "My work.",
        )
        .page("work/a.md", "title: Second\nweight: 10", "About a.")
        .page(
            "work/b/index.md",
            "title: First\nweight: 9\nimage: b.png",
            "About b.",
        )
        .page("work/c.md", "title: Draft\ndraft: true", "")
        .page("work/d.md", "title: Quiet\nagents: false", "")
        .file("content/work/b/b.png", dot())
        .built();
    assert_eq!(
        shown(&site, "work/index.html"),
        "|First|About b.|Second|About a.|"
    );
    let page = site.read("work/index.html");
    assert_has(
        &page,
        &[
            r#"<img src="/repo/work/b/b.png""#,
            r#"<a href="/repo/work/a/">"#,
        ],
    );
    assert_lacks(&page, &["entries"]);
    assert!(!site.has("work/page/2/index.html"));
}

#[test]
fn a_record_links_to_its_own_page_which_shows_its_picture() {
    let site = Site::new()
        .config("pages_from: { teas: { from: data/d, title: name, fields: [photo] } }")
        .data_tool(
            "csv",
            "name,photo\nMint,mint.png\n",
            "fields: [name, photo, page_url]",
        )
        .file("static/img/mint.png", dot())
        .page("a.md", "records: { tool: t, as: cards }", "")
        .built();
    assert_has(
        &html(&site, "a/index.html"),
        &[
            r#"<a href="/teas/mint/">Mint</a>"#,
            r#"src="/img/mint.png""#,
        ],
    );
    assert_has(
        &site.read("teas/mint/index.html"),
        &[r#"<dd><img src="/img/mint.png""#],
    );
}

#[test]
fn values_stay_text_and_load_nothing_from_elsewhere() {
    let markup = "<script>alert(1)</script>\" onclick=\"x";
    let record = json!({
        "title": markup, markup: markup, "summary": markup, "doi": markup, "author": [markup], "highlights": [markup],
        "url": "javascript:alert(1)", "page_url": "javascript:alert(1)", "pdf": "javascript:a.pdf ", "image": "https://example.net/a.png",
    });
    for layout in ["table", "cards", "timeline", "publications"] {
        let site = Site::new()
            .file("data/d.json", json!([record]).to_string())
            .page(
                "a.md",
                &format!("records: {{ from: data/d, as: {layout}, group_by: summary }}"),
                "",
            );
        site.run(&["build"]).exits(0);
        let html = html(&site, "a/index.html");
        assert_has(&html, &["&lt;script&gt;"]);
        assert_lacks(&html, &["<script", "\" onclick", "=\"javascript:", "<img"]);
    }
}

#[test]
fn a_hidden_page_shows_records_to_people_alone() {
    let site = Site::new()
        .file("data/d.csv", MENU)
        .page("a.md", "agents: false\nrecords: { from: data/d }", "")
        .built();
    assert_eq!(site.mentioning("Espresso"), ["a/index.html"]);
}

#[test]
fn an_authors_own_records_stay_their_data() {
    for own in [
        "[{ from: 1990, to: 2000 }]",
        "[Abbey Road]",
        "{ fastest: 9 }",
        "12",
    ] {
        assert_lacks(&menu(own).built().read("a/index.html"), &["<section"]);
    }
}

#[test]
fn faults_are_reported_where_the_page_has_them() {
    for (records, said) in [
        ("{ tool: tt }", "`t`"),
        ("{ tool: t, as: card }", "did you mean `cards`?"),
        ("{ tool: t, group: Name }", "did you mean `group_by`?"),
        ("{ tool: t, sort: Cost }", "unpublished field `Cost`"),
        ("{ tool: t, group_by: Cost }", "unpublished field `Cost`"),
        ("{ tool: t, fields: [Cost] }", "doesn't publish"),
        ("{ tool: t, where: { Price: 4 } }", "`where` beside `tool`"),
        ("{ from: data/dd }", "did you mean `data/d`?"),
        ("{ from: d, as: table }", "doesn't exist"),
    ] {
        menu(records).refused(&[said, "content/a.md:3:"]);
    }
    let rows = format!("name\n{}", "x\n".repeat(10_001));
    menu("{ from: data/many }")
        .file("data/many.csv", rows)
        .refused(&["limit is 10000", "limit: 100"]);
    let wide = json!(Vec::from_iter(
        (0..201).map(|number| json!({ format!("f{number}"): 1 }))
    ));
    menu("{ from: data/wide }")
        .file("data/wide.json", wide.to_string())
        .refused(&["201 fields", "`fields`"]);
    menu("{ from: data/d, where: { Price: 99 } }").warned(&["shows no record"]);
    let site = menu("{ from: data/e }").file("data/e.csv", "name,photo\nA,lost.jpg\n");
    site.warned(&["broken-link", "lost.jpg", "data/e.csv:2"]);
}

#[test]
fn add_writes_a_page_that_suits_the_data() {
    let rows = MENU.replace("Water,,", "Water,cakes,");
    let site = Site::new()
        .file("data/menu.csv", rows)
        .file("data/papers.bib", "@misc{a, title = {Tides}, year = 2024}");
    site.run(&["add", "data/menu.csv", "--page"]).exits(0);
    site.run(&["add", "data/papers.bib", "--page"]).exits(0);
    site.build();
    assert!(
        shown(&site, "menu/index.html")
            .starts_with("|Coffee|Name|Price|Description|Espresso|2.50|")
    );
    assert_has(
        &html(&site, "papers/index.html"),
        &["publications-records", ">2024</h2>"],
    );
    assert_eq!(site.mentioning("1.17"), NONE);

    let site = Site::new()
        .file("data/menu.csv", MENU)
        .page("menu/index.md", "", "Mine");
    site.run(&["add", "data/menu.csv", "--page"])
        .exits(1)
        .says(&["content/menu/index.md exists"]);
    assert!(!site.path("data/agent_tools").exists());
}

/// What readers see of these rows, under these lines of config.
fn laid_out(config: &str, layout: &str, rows: &str) -> String {
    let site = Site::new().config(config).file("data/d.csv", rows).page(
        "a.md",
        &format!("records: {{ from: data/d, as: {layout} }}"),
        "",
    );
    shown(&site.built(), "a/index.html")
}

#[test]
fn no_field_takes_a_place_that_would_mislead() {
    for (layout, rows, expected) in [
        (
            "cards",
            "Product,Was,Now\nLamp,$40,$25",
            "|Lamp|Was:|$40|Now:|$25|",
        ),
        (
            "cards",
            "Title,Name,Position\nDr,Ann Lee,Director",
            "|Ann Lee|Title:|Dr|Position:|Director|",
        ),
        ("cards", "SKU,Thing,Price\nA-1,Lamp,4", "|Lamp|4|SKU:|A-1|"),
        (
            "table",
            "Name,Until\nA,9999-12-31",
            "|Name|Until|A|9999-12-31|",
        ),
        (
            "timeline",
            "title,start,end\nOpen day,2020-03-01,\nCamp,2020-07-01,2020-08-01",
            "|Camp|Jul 1, 2020|–|Aug 1, 2020|Open day|Mar 1, 2020|",
        ),
        (
            "timeline",
            "Event,Date,Start\nQuiz,2027-03-01,20:00:00\nJazz,2027-04-01,19:00:00",
            "|Jazz|Apr 1, 2027|Start:|19:00|Quiz|Mar 1, 2027|Start:|20:00|",
        ),
        (
            "timeline",
            "role,from,to\nClerk,2018-03,Sep 2021\nLead,Oct 2021,",
            "|Lead|Oct 2021 – present|Clerk|March 2018|– Sep 2021|",
        ),
    ] {
        assert_eq!(laid_out("", layout, rows), expected);
    }
}

#[test]
fn numbers_and_directions_follow_the_language() {
    assert_eq!(
        laid_out(
            "language: de",
            "table",
            "Name;Preis;Gewicht\nBrot;3,5;0,75\nTorte;12;2,5"
        ),
        "|Name|Preis|Gewicht|Brot|3,50|0,75|Torte|12,00|2,5|"
    );
    let site = menu("{ tool: t }").config("language: ar").built();
    assert_has(&html(&site, "a/index.html"), &["<bdi>2.50</bdi>"]);
}

#[test]
fn dates_without_an_order_are_a_warning() {
    let site = menu("{ from: data/e, as: timeline }")
        .file("data/e.csv", "name,date\nA,05/03/2027\nB,01/04/2027\n");
    site.warned(&["ambiguous-value", "`date`"]);
}

#[test]
fn a_selection_keeps_back_what_add_would_until_it_is_named() {
    let site = |keys: &str| {
        let rows = "name,price,cost,salary,Home address\nA,4,1.17,41000,Elm Road\n";
        Site::new().file("data/d.csv", rows).page(
            "a.md",
            &format!("records: {{ from: data/d{keys} }}"),
            "",
        )
    };
    let guessed = site("");
    guessed.guessed(&["`cost`", "`salary`", "`Home address`"]);
    assert_eq!(shown(&guessed, "a/index.html"), "|Name|Price|A|4|");
    assert_has(
        &shown(&site(", fields: [name, salary]").built(), "a/index.html"),
        &["41000"],
    );
}

#[test]
fn a_bibliography_keeps_its_editors_and_notes_and_knows_the_owners_initials() {
    let bib = "@book{a, editor = {Okafor, Ben}, title = {Seas}, year = 2020, note = {In press}}\n@misc{b, author = {A. Müller and Alan Müller}, title = {Tides}, year = 2019}";
    let site = menu("{ from: data/p, as: publications }")
        .config("author: Ada Müller")
        .file("data/p.bib", bib)
        .built();
    assert_eq!(
        shown(&site, "a/index.html"),
        "|Seas|Ben Okafor (eds.)|2020|In press|Tides|A. Müller|, Alan Müller|2019|"
    );
}

#[test]
fn add_makes_a_cv_of_a_json_resume_without_its_address() {
    let resume = json!({
        "basics": { "name": "Ada", "phone": "555-0117", "location": { "address": "88 Elm Road" } },
        "work": [{ "name": "New Co", "position": "Lead", "startDate": "2019-06" }],
        "education": [{ "institution": "A School", "studyType": "BSc", "startDate": "2009", "endDate": "2012" }],
    });
    let site = Site::new().file("data/cv.json", resume.to_string());
    site.run(&["add", "data/cv.json", "--page"]).exits(0);
    site.run(&["build"]).exits(0);
    assert_eq!(
        shown(&site, "cv/index.html"),
        "|Work|Lead|New Co|June 2019|– present|Education|BSc|A School|2009 – 2012|"
    );
    assert_eq!(
        [site.mentioning("Elm Road"), site.mentioning("555-0117")],
        [NONE; 2]
    );
}
