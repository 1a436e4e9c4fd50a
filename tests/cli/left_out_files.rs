//! Pictures and documents are published only along with the data that names them.

use image::RgbaImage;

use crate::support::*;

const STAFF: &str = "name,photo,status\nA,now.png,current\nB,gone.png,former\n";
const CURRENT: &str = "where: { status: current }";

fn with_files(site: Site, names: &[&str]) -> Site {
    for name in names {
        site.write(&format!("static/{name}"), dot());
    }
    site.with_page()
}

fn staff(keys: &str) -> Site {
    let site = Site::new().data_tool("csv", STAFF, keys);
    with_files(site, &["now.png", "gone.png"])
}

fn has_both(site: &Site) -> [bool; 2] {
    ["now.png", "gone.png"].map(|name| site.has(name))
}

#[test]
fn a_photo_that_only_a_withheld_record_or_a_draft_names_is_held_back() {
    let site = Site::new()
        .data_tool(
            "csv",
            "name,photo,draft\nA,both.png,\nB,both.png,yes\nC,new.png,yes\n",
            "",
        )
        .page(
            "a.md",
            "draft: true",
            "![](https://example.org/img/full.png)",
        )
        .with_page();
    for name in ["both", "new", "full"] {
        site.write(&format!("static/img/{name}.png"), dot());
    }
    site.guessed(&["static/img/new.png", "only data that is left out"]);
    assert_eq!(
        ["both", "new", "full"].map(|name| site.has(&format!("img/{name}.png"))),
        [true, false, false]
    );
    assert!(site.config("public: data/d.csv").built().has("img/new.png"));
}

#[test]
fn a_photo_is_held_back_with_a_row_that_gives_no_consent() {
    let rows = "name,photo,Public?\nA,yes.png,yes\nB,blank.png,\nC,maybe.png,ask her\n";
    let site = Site::new().data_tool("csv", rows, "").with_page();
    let names = ["yes", "blank", "maybe"];
    for name in names {
        site.write(&format!("static/{name}.png"), dot());
    }
    site.guessed(&["static/blank.png", "only data that is left out"]);
    assert_eq!(
        names.map(|name| site.has(&format!("{name}.png"))),
        [true, false, false]
    );
}

#[test]
fn a_photo_is_held_back_with_a_record_that_where_leaves_out() {
    let site = staff(CURRENT);
    site.guessed(&["static/gone.png", "data/d.csv:3"]);
    assert_eq!(has_both(&site), [true, false]);
    assert_eq!(site.mentioning("gone"), [""; 0]);
    for lifted in ["data/d.csv", "static/gone.png"] {
        let site = staff(CURRENT).config(&format!("public: {lifted}")).built();
        assert_eq!(has_both(&site), [true, true]);
    }
}

#[test]
fn every_kind_of_selection_decides() {
    let keys = format!("from: data/d, {CURRENT}");
    let bare = || {
        let site = Site::new().file("data/d.csv", STAFF);
        with_files(site, &["now.png", "gone.png"])
    };
    let pages_from = format!("pages_from: {{ staff: {{ {keys}, title: name, fields: [photo] }} }}");
    for site in [
        bare().page("a.md", &format!("records: {{ {keys} }}"), ""),
        bare().config(&format!("selections: {{ staff: {{ {keys} }} }}")),
        bare().config(&pages_from),
    ] {
        assert_eq!(has_both(&site.built()), [true, false]);
    }
    assert_eq!(has_both(&bare().built()), [true, true]);
}

#[test]
fn a_document_is_held_back_with_its_field() {
    let rows = "name,photo,contract\nA,a.png,a.pdf\n";
    let site = Site::new().data_tool("csv", rows, "fields: [name, photo]");
    let site = with_files(site, &["a.png", "a.pdf"]).built();
    assert_eq!([site.has("a.png"), site.has("a.pdf")], [true, false]);
}

#[test]
fn photos_wait_for_the_draft_that_shows_their_records() {
    let site = with_files(Site::new(), &["now.png", "gone.png"])
        .file("data/d.csv", STAFF)
        .page("a.md", "draft: true\nrecords: { from: data/d }", "")
        .built();
    assert_eq!(has_both(&site), [false, false]);
    site.run(&["build", "--drafts"]).exits(0);
    assert_eq!(has_both(&site), [true, true]);
}

#[test]
fn a_draft_reads_only_the_data_that_it_names_whole() {
    for (from, is_read) in [
        ("data/club/staff#/0", true),
        ("data/club", true),
        ("data/club/", true),
        ("data/club/staffing", false),
        ("data/club/staff-2020", false),
        ("data/club/other", false),
    ] {
        let draft = format!("draft: true\nrecords: {{ from: \"{from}\" }}");
        let site = with_files(Site::new(), &["now.png", "gone.png"])
            .file("data/club/staff.csv", STAFF)
            .page("a.md", &draft, "")
            .built();
        assert_eq!(has_both(&site), [!is_read; 2], "{from}");
    }
}

#[test]
fn a_template_that_reads_a_file_of_a_like_name_publishes_no_photo() {
    for read in [
        "{{ data.dogs.count }}",
        "{{ data['dogs'].count }}",
        "{% set metadata = data.dogs %}{{ metadata.d }}",
    ] {
        let site = staff(CURRENT)
            .file("data/dogs.yaml", "count: 2\nd: 3")
            .file("templates/own.html", read)
            .page("a.md", "template: own.html", "")
            .built();
        assert_eq!(has_both(&site), [true, false], "{read}");
    }
}

#[test]
fn a_name_counts_however_a_cell_spells_it() {
    let names = ["img/a.png", "img/b c.png"];
    for cell in [
        "A.PNG; B C.png",
        "img\\a.png img/b%20c.png",
        "See ![](/img/a.png?v=2) and b c.png.",
    ] {
        let left_out = format!("A,,current\nB,{cell},former");
        let shown = format!("A,{cell},current\nB,a.png; b c.png,former");
        for (rows, is_published) in [(left_out, false), (shown, true)] {
            let rows = format!("name,photo,status\n{rows}\n");
            let site = with_files(Site::new().data_tool("csv", rows, CURRENT), &names).built();
            assert_eq!(
                names.map(|name| site.has(name)),
                [is_published; 2],
                "{cell}"
            );
        }
    }
}

#[test]
fn a_photo_stays_if_anything_public_may_show_it() {
    let template = |text: &str| {
        staff(CURRENT)
            .file("templates/own.html", text)
            .page("a.md", "template: own.html", "")
    };
    for site in [
        staff(CURRENT).page("a.md", "", "![](/gone.png)"),
        staff(CURRENT).page("a.md", "records: { from: data/d }", ""),
        staff(CURRENT).file("static/own.css", "a { background: url(gone.png) }"),
        staff(CURRENT).file("data/other.yaml", "logo: gone.png"),
        template("{% for one in data.d %}{{ one.photo }}{% endfor %}"),
        template("{% for name, file in data %}{{ name }}{% endfor %}"),
    ] {
        assert_eq!(has_both(&site.built()), [true, true]);
    }
}

#[test]
fn a_photo_that_a_flagged_record_shares_stays_for_a_template() {
    let rows = "name,photo,draft\nA,now.png,yes\nB,now.png,\nC,gone.png,yes\n";
    let site = with_files(Site::new(), &["now.png", "gone.png"])
        .file("data/d.csv", rows)
        .file("templates/own.html", "{{ data.d[1].photo }}")
        .page("a.md", "template: own.html", "")
        .built();
    assert_eq!(has_both(&site), [true, false]);
}

#[test]
fn a_where_that_chooses_a_flag_publishes_the_photo_too() {
    let rows = "name,photo,draft\nA,now.png,yes\nB,gone.png,no\n";
    let site = Site::new().data_tool("csv", rows, "where: { draft: true }");
    let site = with_files(site, &["now.png", "gone.png"]).built();
    assert_eq!(has_both(&site), [true, false]);
}

#[test]
fn a_template_makes_no_copy_of_a_flagged_records_photo() {
    let site = Site::new()
        .config("images: { widths: [40] }")
        .file(
            "data/d.csv",
            "name,photo,draft\nA,now.png,\nB,gone.png,yes\n",
        )
        .file("static/now.png", png(&RgbaImage::new(50, 20)))
        .file("static/gone.png", png(&RgbaImage::new(50, 20)))
        .file(
            "templates/own.html",
            "{% for one in data.d %}<img src=\"/{{ one.photo }}.40w.webp\">{% endfor %}",
        )
        .page("a.md", "template: own.html", "")
        .built();
    let copies = ["now.png.40w.webp", "gone.png.40w.webp"].map(|name| site.has(name));
    assert_eq!(copies, [true, false]);
}

#[test]
fn a_second_pass_knows_what_the_kept_tools_publish() {
    let tag = r#"<meta name="robots" content="noindex">"#;
    let site = staff(CURRENT).page("quiet.md", "", tag).built();
    assert_eq!(has_both(&site), [true, false]);
}
