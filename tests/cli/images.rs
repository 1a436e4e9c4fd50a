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
        .file("static/broken.png", "not an image")
        .built();
    let page = site.read("a/index.html");
    let tags = page.split("<img ").skip(1);
    tags.map(|tag| between(tag, "", "src=").trim().to_owned())
        .collect()
}

#[test]
fn local_images_get_their_sizes_and_all_but_the_first_are_lazy() {
    let markdown = "![](wide.jpg) ![](</turned one.JPG>) ![](/broken.png) ![](https://example.com/a.png)\n\n\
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
fn a_published_photo_with_a_position_is_a_warning() {
    for file in ["static/home.jpg", "content/trip/home.JPEG"] {
        Site::new()
            .page("trip/index.md", "", "")
            .file(file, photo(1, 35))
            .warned(&["photo-location", file]);
    }
    Site::new()
        .page("a.md", "", "")
        .page("trip/index.md", "draft: true", "")
        .file("content/trip/home.jpg", photo(1, 35))
        .build();
}
