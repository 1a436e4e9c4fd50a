//! Warns of published photos that tell where they were taken.

use std::io::BufReader;

use exif::{Exif, In, Reader, Tag, Value};
use rayon::prelude::*;

use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::lint::Lint;
use crate::base::memo::Memo;
use crate::base::source::Span;
use crate::base::walk::File;

const EXTENSIONS: [&str; 9] = [
    "jpg", "jpeg", "png", "webp", "heic", "heif", "avif", "tif", "tiff",
];

/// `None` for a file that isn't a photo, or has no Exif data that can be read.
pub fn metadata(file: &File) -> Option<Exif> {
    let mut bytes = BufReader::new(std::fs::File::open(&file.path).ok()?);
    let read = Reader::new()
        .continue_on_error(true)
        .read_from_container(&mut bytes);
    read.or_else(|error| error.distill_partial_result(|_| {}))
        .ok()
}

/// Phones that remove a position leave zeros in its place.
fn has_position(file: &File) -> bool {
    let Some(metadata) = metadata(file) else {
        return false;
    };
    [Tag::GPSLatitude, Tag::GPSLongitude]
        .into_iter()
        .any(|tag| {
            let value = metadata
                .get_field(tag, In::PRIMARY)
                .map(|field| &field.value);
            matches!(value, Some(Value::Rational(parts)) if parts.iter().any(|part| part.num != 0))
        })
}

pub fn check<'a>(
    published: impl ParallelIterator<Item = &'a File>,
    memo: &Memo<bool>,
    problems: &Problems,
) {
    published.for_each(|file| {
        let extension = file.split_extension().1.to_ascii_lowercase();
        if EXTENSIONS.contains(&extension.as_str())
            && memo.get(file.version(), || has_position(file))
        {
            let message = "this photo is published with the GPS position where it was taken";
            let warning =
                Diagnostic::warning(Lint::PhotoLocation, message).at(Span::file(&file.name));
            problems.push(warning.hint(
                "remove the position, as `exiftool -gps:all= -overwrite_original FILE` does",
            ));
        }
    });
}
