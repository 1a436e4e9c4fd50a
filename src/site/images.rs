//! Gives a page's images their sizes, so that its text doesn't move while they load.

use exif::{In, Reader, Tag};
use lol_html::{Settings, element};
use rustc_hash::FxHashMap;

use crate::base::edits::Edits;
use crate::base::memo::{Fingerprint, Memo, fingerprint};
use crate::base::urls::{self, BaseUrl};
use crate::base::walk::File;
use crate::html::{self, attribute};
use crate::markdown::Rendered;

/// The width and the height, as a browser shows it.
type ImageSize = (usize, usize);
pub type SizeMemo = Memo<Option<ImageSize>>;

pub struct Images<'a> {
    base: &'a BaseUrl,
    /// By site path.
    files: FxHashMap<&'a str, &'a File>,
    memo: &'a SizeMemo,
}

fn read_size(file: &File) -> Option<ImageSize> {
    let size = imagesize::size(&file.path).ok()?;
    // Browsers turn a JPEG as its metadata says. From 5 on, the orientations lay it on its side.
    let is_jpeg = matches!(
        file.split_extension().1.to_ascii_lowercase().as_str(),
        "jpg" | "jpeg"
    );
    let orientation = || {
        let mut bytes = std::io::BufReader::new(std::fs::File::open(&file.path).ok()?);
        let read = Reader::new()
            .continue_on_error(true)
            .read_from_container(&mut bytes);
        read.or_else(|error| error.distill_partial_result(|_| {}))
            .ok()?
            .get_field(Tag::Orientation, In::PRIMARY)?
            .value
            .get_uint(0)
    };
    if is_jpeg && orientation().is_some_and(|orientation| (5..=8).contains(&orientation)) {
        Some((size.height, size.width))
    } else {
        Some((size.width, size.height))
    }
}

impl<'a> Images<'a> {
    /// `assets` are the files beside pages, each with its site path.
    pub fn new(
        base: &'a BaseUrl,
        statics: &'a [File],
        assets: &'a [(File, String)],
        memo: &'a SizeMemo,
    ) -> Self {
        let statics = statics.iter().map(|file| (file.relative.as_str(), file));
        let assets = assets.iter().map(|(file, path)| (path.as_str(), file));
        Self {
            base,
            files: statics.chain(assets).collect(),
            memo,
        }
    }

    fn size(&self, href: &str) -> Option<ImageSize> {
        let path = self.base.site_path(urls::without_query(href))?;
        let file = self.files.get(path.as_str())?;
        self.memo.get(file.version(), || read_size(file))
    }

    /// Of the sizes that a page may have been given.
    pub fn fingerprint(&self, page: &Rendered) -> Fingerprint {
        fingerprint(&Vec::from_iter(
            page.links.iter().map(|link| self.size(&link.href)),
        ))
    }

    /// Adds what the author hasn't set. The first image may be in view at once, so it isn't lazy.
    pub fn describe(&self, page: &mut Rendered) {
        if !page.html.contains("<img") {
            return;
        }
        let mut edits = Edits::default();
        let mut is_first = true;
        let on_image = element!("img", |image| {
            let mut added = String::new();
            let is_sized = ["width", "height", "srcset"]
                .iter()
                .any(|name| image.has_attribute(name));
            if !is_sized
                && let Some((width, height)) =
                    attribute(image, "src").and_then(|src| self.size(&src))
            {
                added = format!(r#" width="{width}" height="{height}""#);
            }
            if !std::mem::take(&mut is_first) && !image.has_attribute("loading") {
                added.push_str(r#" loading="lazy""#);
            }
            let after_name = image.source_location().bytes().start + "<img".len();
            edits.replace(after_name..after_name, added);
            Ok(())
        });
        let settings = Settings::new().append_element_content_handler(on_image);
        html::scan(page.html.as_bytes(), settings, || false);
        page.html = edits.apply(&page.html, &mut []).as_str().into();
        page.fingerprint = fingerprint(&(page.fingerprint, &page.html));
    }
}
