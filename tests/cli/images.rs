//! The sizes of images, and what photos give away.

use crate::support::*;

const SIZES: &str = "markdown: {image_sizes: true}";

/// The head of a JPEG of 40 by 30 pixels, with this orientation and these degrees of latitude.
fn photo(orientation: u8, latitude: u8) -> Vec<u8> {
    let exif = [
        &b"Exif\0\0MM\0\x2a\0\0\0\x08"[..],
        // Two entries: the orientation, and where the GPS entries start.
        &[0, 2, 0x01, 0x12, 0, 3, 0, 0, 0, 1, 0, orientation, 0, 0],
        &[0x88, 0x25, 0, 4, 0, 0, 0, 1, 0, 0, 0, 38, 0, 0, 0, 0],
        // One entry: the latitude, as three fractions.
        &[0, 1, 0, 2, 0, 5, 0, 0, 0, 3, 0, 0, 0, 56, 0, 0, 0, 0],
        &[
            0, 0, 0, latitude, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1,
        ],
    ]
    .concat();
    let start = [0xff, 0xd8, 0xff, 0xe1, 0, exif.len() as u8 + 2];
    let frame = [
        0xff, 0xc0, 0, 11, 8, 0, 30, 0, 40, 1, 1, 0x11, 0, 0xff, 0xd9,
    ];
    [&start[..], &exif, &frame].concat()
}

fn image_tags(config: &str, markdown: &str) -> Vec<String> {
    let site = one_page(config, markdown)
        .file("content/wide.jpg", photo(1, 0))
        .file("static/turned one.JPG", photo(6, 0))
        .file("static/broken.svg", "not an image")
        .built();
    let page = site.read("a/index.html");
    let tags = page.split("<img ").skip(1);
    tags.map(|tag| between(tag, "", "src=").trim().to_owned())
        .collect()
}

#[test]
fn local_images_get_their_sizes_and_all_but_the_first_are_lazy() {
    let markdown = "![](wide.jpg) ![](</turned one.JPG>) ![](/broken.svg) ![](https://example.com/a.png)\n\n\
                    <img width=9 loading=eager src=wide.jpg>";
    assert_eq!(
        image_tags(SIZES, markdown),
        [
            r#"width="40" height="30""#,
            r#"width="30" height="40" loading="lazy""#,
            r#"loading="lazy""#,
            r#"loading="lazy""#,
            "width=9 loading=eager",
        ]
    );
    assert_eq!(image_tags("", markdown)[..4], [""; 4]);
}

#[test]
fn a_photo_is_published_without_its_position_and_stays_upright() {
    let xmp = br#"<rdf:RDF><rdf:Description exif:GPSLatitude="35,1N" dc:x="kept"><exif:GPSLongitude>139,2E</exif:GPSLongitude></rdf:RDF>"#;
    let original = [&photo(6, 35)[..], xmp].concat();
    for (file, output) in [
        ("static/home.jpg", "home.jpg"),
        ("content/trip/home.JPEG", "trip/home.JPEG"),
    ] {
        let site = Site::new()
            .page("trip/index.md", "", "")
            .file(file, &original);
        site.guessed(&["photo-location", file]);
        let published = site.outputs().remove(output).unwrap();
        let exif = exif::Reader::new()
            .read_from_container(&mut std::io::Cursor::new(&published))
            .unwrap();
        let fields = Vec::from_iter(
            exif.fields()
                .map(|field| (field.tag, field.value.get_uint(0))),
        );
        assert_eq!(fields, [(exif::Tag::Orientation, Some(6))]);
        assert!(published.len() == original.len() && !published.contains(&35));
        assert_lacks(&String::from_utf8_lossy(&published), &["GPS", "139"]);
        assert_has(&String::from_utf8_lossy(&published), &["kept"]);
        assert_eq!(
            site.config(&format!("public: {file}")).built().outputs()[output],
            original
        );
    }
}

#[test]
fn a_png_and_a_video_lose_their_positions_too() {
    let chunk = |kind: &[u8], data: &[u8]| {
        let checksum = crc32fast::hash(&[kind, data].concat());
        [
            &(data.len() as u32).to_be_bytes(),
            kind,
            data,
            &checksum.to_be_bytes(),
        ]
        .concat()
    };
    let png = |exif: &[u8]| {
        [
            &b"\x89PNG\r\n\x1a\n"[..],
            &chunk(b"eXIf", exif),
            &chunk(b"IEND", b""),
        ]
        .concat()
    };
    let movie = |place: &[u8]| [b"\0\0\0\x10mdat+1+2+3+4\0\0\0\x1amoov", place].concat();
    let site = Site::new()
        .with_page()
        .file("static/a.png", png(&photo(1, 35)[12..92]))
        .file("static/a.mov", movie(b"+48.8577+002.2950/"))
        .built();
    let published = site.outputs();
    assert_eq!(published["a.mov"], movie(b"+00.0000+000.0000/"));
    let exif = &published["a.png"][16..96];
    assert!(!exif.contains(&35) && published["a.png"] == png(exif));

    let in_hex = |exif: &[u8]| {
        let hex = String::from_iter(exif.iter().map(|byte| format!("{byte:02x}")));
        let mut packer = flate2::write::ZlibEncoder::new(
            b"Raw profile type exif\0\0".to_vec(),
            flate2::Compression::fast(),
        );
        std::io::Write::write_all(&mut packer, format!("\nexif\n 80\n{hex}\n").as_bytes()).unwrap();
        [
            &b"\x89PNG\r\n\x1a\n"[..],
            &chunk(b"zTXt", &packer.finish().unwrap()),
        ]
        .concat()
    };
    let site = site
        .file("static/a.png", in_hex(&photo(1, 35)[12..92]))
        .file("static/b.png", in_hex(exif))
        .built();
    assert_eq!(site.mentioning("Raw profile"), ["b.png"]);
}
