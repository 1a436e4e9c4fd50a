//! What the first bytes of a picture say, which is all that its HTML needs.

use std::io::{BufReader, Read, Seek};

use exif::{In, Reader, Tag};
use imagesize::ImageType;
use memchr::memmem;

use crate::base::walk::File;

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Kind {
    Jpeg,
    Png,
    Webp,
    /// An animation, or a format that is shown as it is.
    Other,
}

#[derive(Clone, Copy, Hash)]
pub struct Header {
    pub kind: Kind,
    /// As it is shown, once it is upright.
    pub width: u32,
    pub height: u32,
    /// Exif's number for the turn that makes it upright.
    pub orientation: u8,
    pub file_bytes: u64,
}

impl Header {
    pub fn read(file: &File) -> Option<Self> {
        const START_BYTES: u64 = 1024;
        let opened = std::fs::File::open(&file.path).ok()?;
        let file_bytes = opened.metadata().ok()?.len();
        let mut reader = BufReader::new(opened);
        let mut start = Vec::new();
        reader
            .by_ref()
            .take(START_BYTES)
            .read_to_end(&mut start)
            .ok()?;
        let has_chunk = |name: &[u8]| memmem::find(&start, name).is_some();
        let kind = match imagesize::image_type(&start).ok()? {
            ImageType::Jpeg => Kind::Jpeg,
            ImageType::Png if !has_chunk(b"\0\0\0\x08acTL") => Kind::Png,
            ImageType::Webp if !has_chunk(b"ANIM\x06\0\0\0") => Kind::Webp,
            _ => Kind::Other,
        };

        reader.rewind().ok()?;
        let size = imagesize::reader_size(&mut reader).ok()?;
        let mut sides = [size.width, size.height].map(|side| side.try_into().unwrap_or(u32::MAX));
        reader.rewind().ok()?;
        let orientation = match kind {
            Kind::Other => None,
            _ => orientation(&mut reader),
        };
        // From 5 on, the orientations lay it on its side.
        if orientation >= Some(5) {
            sides.reverse();
        }
        let [width, height] = sides;
        (width > 0 && height > 0).then_some(Self {
            kind,
            width,
            height,
            orientation: orientation.unwrap_or(1),
            file_bytes,
        })
    }

    pub fn pixels(&self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    pub fn height_at(&self, width: u32) -> u32 {
        let height = f64::from(self.height) * f64::from(width) / f64::from(self.width);
        (height.round() as u32).max(1)
    }
}

fn orientation(reader: &mut BufReader<std::fs::File>) -> Option<u8> {
    let read = Reader::new()
        .continue_on_error(true)
        .read_from_container(reader);
    let exif = read
        .or_else(|error| error.distill_partial_result(|_| {}))
        .ok()?;
    let number = exif
        .get_field(Tag::Orientation, In::PRIMARY)?
        .value
        .get_uint(0)?;
    u8::try_from(number)
        .ok()
        .filter(|number| (1..=8).contains(number))
}
