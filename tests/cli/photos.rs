//! Photos in several widths, and their cache.

use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::support::*;

const RED: [u8; 4] = [200, 40, 40, 255];
const BLUE: [u8; 4] = [40, 40, 200, 255];
const SMALL: &str = "images: { widths: [40, 80, 160] }";

/// Red on the left and blue on the right.
fn halves(width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, _| {
        Rgba(if x < width / 2 { RED } else { BLUE })
    })
}

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(repository(&format!("tests/photos/{name}"))).unwrap()
}

#[track_caller]
fn decoded(site: &Site, output: &str) -> RgbaImage {
    image::load_from_memory(&site.outputs()[output])
        .unwrap()
        .into_rgba8()
}

#[track_caller]
fn assert_near(found: &Rgba<u8>, wanted: [u8; 4]) {
    let is_near = found.0.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 6);
    assert!(is_near, "{found:?} isn't {wanted:?}");
}

fn resized(site: &Site) -> Vec<String> {
    let all = site.outputs().into_keys();
    all.filter(|path| path.ends_with("w.webp")).collect()
}

fn cached(site: &Site) -> Vec<String> {
    let all = files(&site.path(".toolpress/cache/photos")).into_keys();
    all.filter(|name| name != ".gitignore").collect()
}

#[test]
fn a_markdown_image_gets_each_width_and_keeps_its_original() {
    let original = png(&halves(200, 100));
    let site = Site::at("https://example.org/repo/")
        .config(SMALL)
        .page(
            "trip/index.md",
            "date: 2026-01-01",
            "![A lake](<my lake.png>)\n\n![](/narrow.png)",
        )
        .file("content/trip/my lake.png", &original)
        .file("static/narrow.png", png(&halves(60, 30)))
        .file("static/unshown.png", &original)
        .built();
    let stem = "/repo/trip/my%20lake.png";
    assert_has(
        &site.read("trip/index.html"),
        &[
            &format!(
                r#"<img width="160" height="80" srcset="{stem}.40w.webp 40w, {stem}.80w.webp 80w, {stem}.160w.webp 160w" sizes="(max-width: 160px) 100vw, 160px" src="{stem}" alt="A lake""#
            ),
            r#"loading="lazy" srcset="/repo/narrow.png.40w.webp 40w, /repo/narrow.png.60w.webp 60w""#,
        ],
    );
    assert_eq!(resized(&site).len(), 5);
    assert_eq!(site.outputs()["trip/my lake.png"], original);
    assert_eq!(
        decoded(&site, "trip/my lake.png.80w.webp").dimensions(),
        (80, 40)
    );
    assert_has(
        &site.read("atom.xml"),
        &["https://example.org/repo/narrow.png.40w.webp 40w"],
    );
    assert_has(
        &site.twin("trip/index.md"),
        &["(https://example.org/repo/narrow.png)"],
    );
}

#[test]
fn another_theme_keeps_its_layout_and_an_author_their_own_attributes() {
    let markdown = r#"![](a.png) <img src="a.png" width="50"> <img src="a.png" srcset="a.png 2x">"#;
    let site = one_page(SMALL, markdown)
        .file("content/a.png", png(&halves(200, 100)))
        .built();
    let page = site.read("a/index.html");
    assert_lacks(&page, &["height=", "loading="]);
    assert_has(
        &page,
        &[
            r#"100vw, 160px" src"#,
            r#"100vw, 50px" src"#,
            r#"<img src="/a.png" srcset="/a.png 2x">"#,
        ],
    );
}

#[test]
fn images_false_resizes_nothing() {
    let site = one_page("images: false", "![](a.png)")
        .file("content/a.png", png(&halves(600, 100)))
        .built();
    assert_lacks(&site.read("a/index.html"), &["srcset"]);
    assert_eq!(resized(&site), NONE);
    assert!(!site.path(".toolpress").exists());
    for (setting, said) in [
        ("{ quality: 0 }", "`quality`"),
        ("{ widths: [] }", "`widths`"),
        ("{ width: 9 }", "`widths`"),
    ] {
        one_page(&format!("images: {setting}"), "").refused(&[said, "toolpress.yaml:2:"]);
    }
}

#[test]
fn a_phones_photo_comes_upright_in_srgb_and_without_metadata() {
    let site = one_page(SMALL, "![](a.jpg)").file("content/a.jpg", sample("turned-p3.jpg"));
    site.guessed(&["photo-location"]);
    let upright = decoded(&site, "a.jpg.80w.webp");
    assert_eq!(upright.dimensions(), (80, 120));
    // Display P3's (200, 60, 60), as Little CMS converts it.
    assert_near(upright.get_pixel(40, 20), [217, 42, 52, 255]);
    assert_eq!(site.mentioning("Example Phone"), ["a.jpg"]);
    assert_eq!(site.mentioning("ICC"), ["a.jpg"]);
}

#[test]
fn transparency_stays_and_a_drawing_loses_nothing_at_its_own_size() {
    let mut drawing = halves(120, 60);
    drawing
        .enumerate_pixels_mut()
        .filter(|(_, y, _)| *y < 20)
        .for_each(|(.., pixel)| *pixel = Rgba([0; 4]));
    let site = one_page(SMALL, "![](a.png)")
        .file("content/a.png", png(&drawing))
        .built();
    assert_eq!(decoded(&site, "a.png.40w.webp").get_pixel(5, 1)[3], 0);
    assert_near(decoded(&site, "a.png.40w.webp").get_pixel(5, 15), RED);
    let own_size = decoded(&site, "a.png.120w.webp");
    assert!(
        own_size
            .pixels()
            .zip(drawing.pixels())
            .all(|(a, b)| a == b || (a[3], b[3]) == (0, 0))
    );
}

#[test]
fn grey_progressive_and_rgb_jpegs_are_resized_and_an_animation_is_left() {
    let names = [
        "grey.jpg",
        "progressive.jpg",
        "stored-as-rgb.jpg",
        "moving.webp",
        "moving.png",
    ];
    let markdown = names.map(|name| format!("![]({name})")).join(" ");
    let site = one_page("images: { widths: [40] }", &markdown);
    names
        .iter()
        .for_each(|name| site.write(&format!("content/{name}"), sample(name)));
    site.build();
    assert_eq!(
        resized(&site),
        [
            "grey.jpg.40w.webp",
            "progressive.jpg.40w.webp",
            "stored-as-rgb.jpg.40w.webp"
        ]
    );
    assert_near(
        decoded(&site, "stored-as-rgb.jpg.40w.webp").get_pixel(5, 5),
        [200, 60, 60, 255],
    );
}

#[test]
fn a_broken_photo_is_copied_with_a_warning() {
    let (jpeg, drawing) = (sample("progressive.jpg"), png(&halves(200, 100)));
    for (name, bytes, cause) in [
        ("a.jpg", &jpeg[..jpeg.len() - 60], "cut short"),
        ("a.png", &drawing[..drawing.len() / 2], "cut short"),
        ("a.jpg", &sample("print.jpg"), "CMYK"),
        (
            "a.jpg",
            b"version https://git-lfs.github.com/spec/v1",
            "no picture",
        ),
        ("a.heic", b"", "most browsers"),
    ] {
        let site = one_page(SMALL, &format!("![]({name})")).file(&format!("content/{name}"), bytes);
        site.run(&["check", "--strict"]).exits(1).says(&[cause]);
        assert!(!site.path(".toolpress").exists());
        site.warned(&["unreadable-image", &format!("content/{name}"), cause]);
        assert_eq!(site.outputs()[name], bytes);
        assert_lacks(&site.read("a/index.html"), &["srcset"]);
        assert_eq!(resized(&site), NONE);
    }
}

#[test]
fn absurd_dimensions_are_refused_only_where_they_would_be_decoded() {
    let mut huge = png(&halves(200, 100));
    huge[16..24].copy_from_slice(&[60_000_u32.to_be_bytes(); 2].concat());
    let site = one_page("", "![](a.png)").file("content/a.png", &huge);
    site.refused(&["content/a.png has 60000 by 60000 pixels", "images: false"]);
    site.page("a.md", "", "[The whole map](a.png)").build();
}

#[test]
fn the_cache_goes_by_content_and_keeps_only_what_is_published() {
    let site = one_page(SMALL, "![](a.png)")
        .file("content/a.png", png(&halves(200, 100)))
        .built();
    let (first, entries) = (site.outputs(), cached(&site));
    let times = || {
        let time = |name| {
            site.path(&format!(".toolpress/cache/photos/{name}"))
                .metadata()
                .unwrap()
                .modified()
                .unwrap()
        };
        Vec::from_iter(entries.iter().map(time))
    };
    let made = times();
    std::fs::rename(site.path("content/a.png"), site.path("content/b.png")).unwrap();
    site.write("content/a.md", "![](b.png)");
    site.build();
    assert_eq!((entries.len(), times()), (3, made));
    assert_eq!(site.outputs()["b.png.80w.webp"], first["a.png.80w.webp"]);

    site.write(
        &format!(".toolpress/cache/photos/{}", entries[0]),
        "half a file",
    );
    let before = site.outputs();
    site.build();
    assert_eq!(differing(&before, &site.outputs()), NONE);

    site.write(
        "content/b.png",
        png(&RgbaImage::from_pixel(200, 100, Rgba(BLUE))),
    );
    site.build();
    assert_near(decoded(&site, "b.png.80w.webp").get_pixel(5, 5), BLUE);
    assert!(cached(&site).len() == 3 && cached(&site).iter().all(|entry| !entries.contains(entry)));
    assert_eq!(
        files(&site.path(".toolpress"))["cache/photos/.gitignore"],
        b"*\n"
    );
}

#[test]
fn the_cache_may_be_elsewhere_or_impossible() {
    let site = one_page(SMALL, "![](a.png)").file("content/a.png", png(&halves(200, 100)));
    site.write("../kept/photos/mine.txt", "");
    let build = |folder: &str| {
        let mut command = site.command(BINARY);
        Run::from(
            command
                .arg("build")
                .env("TOOLPRESS_CACHE", folder)
                .output()
                .unwrap(),
        )
        .exits(0);
        site.outputs()
    };
    let with_cache = build("../kept");
    assert_eq!(files(&site.path("../kept")).len(), 5);
    assert_eq!(differing(&with_cache, &build("toolpress.yaml")), NONE);
    assert!(!site.path(".toolpress").exists());
}

#[test]
fn a_template_asks_for_its_own_widths() {
    let template = r#"<head></head>{% set photo = image(path="a.png", widths=[50, 500]) -%}
        {{ photo.src }} {{ photo.url }} {{ photo.width }}x{{ photo.height }} [{{ photo.srcset }}]
        {{ image(path="none.png") is none }} {{ image(path="https://example.net/a.png") is none }}"#;
    let site = one_page(SMALL, "")
        .file("templates/page.html", template)
        .file("static/img/a.png", png(&halves(200, 100)))
        .built();
    assert_has(
        &site.read("a/index.html"),
        &[
            "/img/a.png /img/a.png.160w.webp 160x80 [/img/a.png.50w.webp 50w, /img/a.png.160w.webp 160w]",
            "true true",
        ],
    );
    assert_eq!(
        resized(&site),
        ["img/a.png.160w.webp", "img/a.png.50w.webp"]
    );
}

#[test]
fn answers_give_absolute_addresses_for_the_files_that_records_name() {
    let rows = "name,photo\nlogo.png,cake.png\nB,/img/cake.png\nC,static\\img\\CAKE.PNG\nD,twice.png\nE,hidden.png\nF,menu.pdf\n";
    let site = Site::at("https://example.org/repo/")
        .data_tool("csv", rows, "")
        .page("secret/index.md", "agents: false", "Hello")
        .file("content/secret/hidden.png", dot())
        .file("static/menu.pdf", "");
    for name in ["img/cake.png", "logo.png", "a/twice.png", "b/twice.png"] {
        site.write(&format!("static/{name}"), dot());
    }
    site.build();
    let items = &site.call("t", json!({}))["items"];
    let cake = "https://example.org/repo/img/cake.png";
    assert_eq!(
        column(items, "photo"),
        [
            cake,
            cake,
            cake,
            "twice.png",
            "hidden.png",
            "https://example.org/repo/menu.pdf"
        ]
    );
    assert_eq!(items[0]["name"], "logo.png");
}

#[test]
fn an_image_that_its_author_styles_gets_no_width_to_stretch_it() {
    let markdown = r#"<img src="a.png" style="height:60px"> <img src="a.png" class="icon">"#;
    let site = Site::new()
        .config(SMALL)
        .page("a.md", "", markdown)
        .file("content/a.png", png(&halves(200, 100)))
        .built();
    let page = site.read("a/index.html");
    assert_eq!(page.matches("srcset").count(), 2);
    assert_lacks(between(&page, "<main", "</main>"), &[" width="]);
}

#[test]
fn a_very_tall_picture_gets_the_widest_copy_that_webp_allows() {
    let site = one_page(SMALL, "![](a.png)")
        .file("content/a.png", png(&halves(50, 20_000)))
        .built();
    assert_eq!(resized(&site), ["a.png.40w.webp"]);
}

#[test]
fn no_copy_escapes_a_password() {
    let site = one_page(SMALL, "![](/a.png) ![](/club/b.png)")
        .file(
            "static/_headers",
            "/a.png\n  Basic-Auth: a:b\n/club/*\n  Basic-Auth: a:b\n",
        )
        .file("static/a.png", png(&halves(50, 20)))
        .file("static/club/b.png", png(&halves(50, 20)))
        .built();
    assert_eq!(
        resized(&site),
        ["club/b.png.40w.webp", "club/b.png.50w.webp"]
    );
}

#[test]
fn a_pages_image_may_count_from_the_top_or_be_a_wikilink() {
    for written in ["img/a.png", "'[[b.png]]'"] {
        let site = Site::new()
            .config("markdown: { wikilinks: true }")
            .page("blog/a/index.md", &format!("image: {written}"), "")
            .file("static/img/a.png", dot())
            .file("content/img/b.png", dot())
            .built();
        assert_has(
            &site.read("blog/a/index.html"),
            &[r#"class="cover" src="/img/"#],
        );
    }
}
