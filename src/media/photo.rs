//! The widths that one picture comes in, and their addresses.

use super::Media;
use super::header::{Header, Kind};
use crate::base::urls;
use crate::base::walk::File;

/// A picture that is no wider than the smallest width, and this light, gains nothing.
const SMALL_BYTES: u64 = 16 << 10;
const MOST_WEBP_SIDE: u32 = 16383;
pub(super) const SUFFIX: &str = "w.webp";

pub struct MediaFile {
    pub file: File,
    /// Its site path.
    pub path: String,
    /// Or why it has none.
    pub(super) header: Result<Header, String>,
}

impl MediaFile {
    /// Its width and its height.
    pub fn size(&self) -> Option<(u32, u32)> {
        let header = self.header.as_ref().ok()?;
        Some((header.width, header.height))
    }

    pub(super) fn resized_path(&self, width: u32) -> String {
        resized_path(&self.path, width)
    }
}

pub(super) fn resized_path(original: &str, width: u32) -> String {
    format!("{original}.{width}{SUFFIX}")
}

/// What HTML needs of a resized photo.
#[derive(Hash)]
pub struct Resized {
    pub srcset: String,
    /// Of the widest, without its origin.
    pub url: String,
    pub width: u32,
    pub height: u32,
}

impl Media {
    /// The header of a photo that is resized, and the largest width that it can be had in.
    pub(super) fn resizable(&self, photo: &MediaFile) -> Option<(Header, u32)> {
        let widths = &self.settings.as_ref()?.widths;
        let header = *photo.header.as_ref().ok()?;
        let widest = u64::from(MOST_WEBP_SIDE) * u64::from(header.width)
            / u64::from(header.width.max(header.height));
        let largest = header.width.min(*widths.iter().max()?).min(widest as u32);
        let is_small = header.width <= *widths.iter().min()? && header.file_bytes <= SMALL_BYTES;
        let fits = largest > 0 && urls::names_fit(&photo.resized_path(largest));
        (header.kind != Kind::Other && fits && !is_small).then_some((header, largest))
    }

    /// In the site's widths, or in these. `None` for a picture that is shown as it is.
    pub fn resized(&self, photo: &MediaFile, widths: Option<&[u32]>) -> Option<Resized> {
        let (header, largest) = self.resizable(photo)?;
        let wanted = widths.unwrap_or(&self.settings.as_ref()?.widths);
        let mut widths = Vec::from_iter(wanted.iter().map(|width| largest.min(*width).max(1)));
        widths.sort_unstable();
        widths.dedup();
        let url = |width: u32| self.base.rooted(&photo.resized_path(width));
        let candidates = widths
            .iter()
            .map(|width| format!("{} {width}w", url(*width)));
        let width = *widths.last()?;
        Some(Resized {
            srcset: Vec::from_iter(candidates).join(", "),
            url: url(width),
            width,
            height: header.height_at(width),
        })
    }
}
