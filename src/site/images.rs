//! Gives a page's photos their widths to choose from, and its images their sizes, so that its text
//! doesn't move while they load.

use lol_html::html_content::Element;
use lol_html::{Settings, element};

use crate::base::edits::Edits;
use crate::base::memo::{Fingerprint, fingerprint};
use crate::html::{self, attribute};
use crate::markdown::Rendered;
use crate::media::Media;

/// A little less than a phone has, so that the sharpest screens take 960 pixels and not 1,600, at twice the bytes.
const PHONE_PIXELS: u32 = 320;

pub struct Images<'a> {
    pub media: &'a Media,
    /// The setting `image_sizes`. A style sheet without `height: auto` would stretch such images.
    pub gives_sizes: bool,
    /// How wide the theme shows a page's text, in CSS pixels. Known only for the default theme as
    /// it is, which sizes don't harm.
    pub column: Option<u32>,
}

impl Images<'_> {
    /// Of all that a page's images may have been given.
    pub fn fingerprint(&self, page: &Rendered) -> Fingerprint {
        let files = page
            .links
            .iter()
            .filter_map(|link| self.media.at(&link.href));
        let given = files.map(|file| (file.size(), self.media.resized(file, None)));
        fingerprint(&(Vec::from_iter(given), self.column))
    }

    /// Adds what the author hasn't set. The first image may be in view at once, so it isn't lazy.
    pub fn describe(&self, page: &mut Rendered) {
        if (self.media.is_empty() && !self.gives_sizes) || !page.html.contains("<img") {
            return;
        }
        let mut edits = Edits::default();
        let mut is_first = true;
        let on_image = element!("img", |image| {
            let added = self.attributes(image, std::mem::take(&mut is_first));
            let after_name = image.source_location().bytes().start + "<img".len();
            edits.replace(after_name..after_name, added);
            Ok(())
        });
        let settings = Settings::new().append_element_content_handler(on_image);
        html::scan(page.html.as_bytes(), settings, || false);
        page.html = edits.apply(&page.html, &mut []).as_str().into();
        page.fingerprint = fingerprint(&(page.fingerprint, &page.html));
    }

    fn attributes(&self, image: &Element, is_first: bool) -> String {
        let src = attribute(image, "src").filter(|_| !image.has_attribute("srcset"));
        let file = src.and_then(|src| self.media.at(&src));
        let resized = file.and_then(|file| self.media.resized(file, None));
        // A rule that sets only its height would stretch an image that has a width.
        let is_styled = image.has_attribute("class") || image.has_attribute("id");
        let gives_size =
            self.gives_sizes || (resized.is_some() && self.column.is_some() && !is_styled);
        let has_own_size = image.has_attribute("width")
            || image.has_attribute("height")
            || attribute(image, "style").is_some_and(|style| style.contains("height"));
        let has_width = image.has_attribute("width") || (gives_size && !has_own_size);

        let mut added = String::new();
        let size = match &resized {
            Some(resized) => Some((resized.width, resized.height)),
            None => file.and_then(|file| file.size()),
        };
        if let Some((width, height)) = size.filter(|_| gives_size && !has_own_size) {
            added += &format!(r#" width="{width}" height="{height}""#);
        }
        if gives_size && !is_first && !image.has_attribute("loading") {
            added += r#" loading="lazy""#;
        }
        if let Some(resized) = resized {
            added += &format!(r#" srcset="{}""#, resized.srcset);
            if !image.has_attribute("sizes") {
                let own_width = attribute(image, "width").and_then(|width| width.parse().ok());
                let shown = own_width
                    .unwrap_or(resized.width)
                    .min(self.column.unwrap_or(u32::MAX));
                // Without a width of its own, an image is as wide as `sizes` says.
                let on_phone = if has_width && shown > PHONE_PIXELS {
                    format!("(max-width: 440px) {PHONE_PIXELS}px, ")
                } else {
                    String::new()
                };
                added += &format!(r#" sizes="{on_phone}(max-width: {shown}px) 100vw, {shown}px""#);
            }
        }
        added
    }
}
