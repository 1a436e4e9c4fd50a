//! Erases where a photo or a video was taken. Nothing else in the file moves or changes, so it keeps
//! its pixels, its colours and its orientation, in any container.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::LazyLock;

use flate2::read::ZlibDecoder;
use memchr::memmem;
use regex::bytes::Regex;

use crate::base::exposure::{Effect, Mark, Subject, Withheld};
use crate::base::limits;
use crate::base::lint::Lint;
use crate::base::source::Span;
use crate::base::walk::File;

/// Whether `erase` would change a file.
pub fn is_in(file: &File) -> bool {
    metadata(file).is_some_and(|mut bytes| erase(&mut bytes))
}

pub fn withheld(file: &File) -> Withheld {
    let mark = Mark::new(
        Effect::Unpublished,
        "only the position where it was taken",
        Span::file(&file.name),
    );
    Withheld::new(
        &file.name,
        Subject::Position,
        mark.guessed(Lint::PhotoLocation),
    )
}

/// The part of a file where a position may be. `None` if it is no photo or video.
fn metadata(file: &File) -> Option<Vec<u8>> {
    const JPEG_HEAD_BYTES: u64 = 512 << 10;
    let open = || std::fs::File::open(&file.path).ok();
    let mut part = match file.split_extension().1.to_ascii_lowercase().as_str() {
        "jpg" | "jpeg" | "jfif" => open()?.take(JPEG_HEAD_BYTES),
        "png" | "webp" | "heic" | "heif" | "avif" | "jxl" | "tif" | "tiff" | "dng" => {
            open()?.take(u64::MAX)
        }
        "mp4" | "m4v" | "mov" => movie_box(open()?)?,
        _ => return None,
    };
    let mut bytes = Vec::new();
    part.read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// A video is a row of boxes, each with its size and its type. `moov` describes the others.
fn movie_box(mut file: std::fs::File) -> Option<std::io::Take<std::fs::File>> {
    let mut start = 0;
    loop {
        let mut head = [0; 16];
        file.read_exact(&mut head).ok()?;
        let size = match u32::from_be_bytes(*head.first_chunk()?) {
            1 => u64::from_be_bytes(*head.last_chunk()?),
            size => size.into(),
        };
        if &head[4..8] == b"moov" {
            file.seek(SeekFrom::Start(start)).ok()?;
            return Some(file.take(size));
        }
        start = start.checked_add(size).filter(|_| size >= 8)?;
        file.seek(SeekFrom::Start(start)).ok()?;
    }
}

/// Tells whether there was a position.
pub fn erase(bytes: &mut [u8]) -> bool {
    if bytes.starts_with(b"\x89PNG") {
        return erase_in_png(bytes);
    }
    erase_in_exif(bytes) | erase_in_xmp(bytes) | erase_in_movie(bytes)
}

/// Each chunk is a length, a type, the data and a checksum.
fn erase_in_png(bytes: &mut [u8]) -> bool {
    let mut is_changed = false;
    let mut start = 8;
    while let Some(length) = bytes.get(start..).and_then(|rest| rest.first_chunk()) {
        let end = start + 8 + u32::from_be_bytes(*length) as usize;
        let Some((chunk, checksum)) = bytes
            .get_mut(start + 4..end + 4)
            .and_then(|rest| rest.split_last_chunk_mut::<4>())
        else {
            break;
        };
        let (kind, data) = chunk.split_at_mut(4);
        // Packed text can't be changed in its place, so it goes whole.
        let is_dropped = unpacked(kind, data)
            .is_some_and(|mut text| erase_in_exif(&mut text) | erase_in_xmp(&mut text));
        if is_dropped {
            kind.copy_from_slice(b"voId");
            data.fill(0);
        }
        if is_dropped || (kind != b"IDAT" && (erase_in_exif(data) | erase_in_xmp(data))) {
            *checksum = crc32fast::hash(chunk).to_be_bytes();
            is_changed = true;
        }
        start = end + 4;
    }
    is_changed
}

/// The content of a text chunk. Image editors write Exif there in hex, after its name and its length.
fn unpacked(kind: &[u8], data: &[u8]) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    let packed = match kind {
        b"tEXt" => None,
        b"zTXt" => data.splitn(3, |byte| *byte == 0).nth(2),
        b"iTXt" => Some(
            data.strip_prefix(b"XML:com.adobe.xmp\0\x01\0")?
                .splitn(3, |byte| *byte == 0)
                .nth(2)?,
        ),
        _ => return None,
    };
    match packed {
        Some(packed) => {
            _ = ZlibDecoder::new(packed)
                .take(limits::FILE_BYTES)
                .read_to_end(&mut text)
        }
        None => text.extend(data),
    }
    if !data.starts_with(b"Raw profile type") {
        return packed.map(|_| text);
    }
    let lines = text.split(|byte| *byte == b'\n').skip(3);
    let bytes = lines
        .flat_map(|line| line.chunks(2))
        .map(|digits| u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok());
    Some(bytes.flatten().collect())
}

/// Exif is a small TIFF file within the photo's, and each preview may have one of its own.
fn erase_in_exif(bytes: &mut [u8]) -> bool {
    let mut is_changed = false;
    for (magic, is_big_endian) in [(b"II*\0", false), (b"MM\0*", true)] {
        for start in Vec::from_iter(memmem::find_iter(bytes, magic)) {
            let mut tiff = Tiff {
                bytes: &mut bytes[start..],
                is_big_endian,
            };
            is_changed |= tiff.erase_position().is_some();
        }
    }
    is_changed
}

struct Tiff<'a> {
    bytes: &'a mut [u8],
    is_big_endian: bool,
}

/// A tag, a type, a count, and a value or its offset.
const ENTRY_BYTES: usize = 12;

impl Tiff<'_> {
    fn number(&self, offset: usize, length: usize) -> Option<usize> {
        let digits = self.bytes.get(offset..offset.checked_add(length)?)?.iter();
        let append = |number: usize, digit: &u8| number << 8 | usize::from(*digit);
        Some(if self.is_big_endian {
            digits.fold(0, append)
        } else {
            digits.rev().fold(0, append)
        })
    }

    /// Where the entries of the directory at an offset stand.
    fn entries(&self, directory: usize) -> Option<Range<usize>> {
        let entries = directory + 2..directory + 2 + self.number(directory, 2)? * ENTRY_BYTES;
        (entries.end <= self.bytes.len()).then_some(entries)
    }

    /// Where an entry's value stands, in the entry or elsewhere.
    fn value(&self, entry: usize) -> Option<Range<usize>> {
        let size = match self.number(entry + 2, 2)? {
            3 | 8 => 2,
            4 | 9 | 11 => 4,
            5 | 10 | 12 => 8,
            _ => 1,
        };
        let length = self.number(entry + 4, 4)?.checked_mul(size)?;
        let start = if length > 4 {
            self.number(entry + 8, 4)?
        } else {
            entry + 8
        };
        Some(start..start.checked_add(length)?).filter(|value| value.end <= self.bytes.len())
    }

    /// Empties the GPS directory, and takes out the entry that leads to it.
    fn erase_position(&mut self) -> Option<()> {
        const GPS_DIRECTORY: usize = 0x8825;
        const COORDINATES: [usize; 4] = [2, 4, 20, 22];
        let main_directory = self.number(4, 4)?;
        let main = self.entries(main_directory)?;
        let pointer = main
            .clone()
            .step_by(ENTRY_BYTES)
            .find(|entry| self.number(*entry, 2) == Some(GPS_DIRECTORY))?;
        let gps = self.entries(self.number(pointer + 8, 4)?)?;
        let entries = || gps.clone().step_by(ENTRY_BYTES);
        entries().find(|entry| {
            self.number(*entry, 2)
                .is_some_and(|tag| COORDINATES.contains(&tag))
        })?;
        for value in Vec::from_iter(entries().filter_map(|entry| self.value(entry))) {
            self.bytes[value].fill(0);
        }
        self.bytes[gps.start - 2..gps.end].fill(0);
        // The offset of the next directory follows the entries.
        self.bytes
            .get_mut(pointer..main.end + 4)?
            .copy_within(ENTRY_BYTES.., 0);
        let count = (main.len() / ENTRY_BYTES - 1) as u16;
        let count = if self.is_big_endian {
            count.to_be_bytes()
        } else {
            count.to_le_bytes()
        };
        self.bytes[main_directory..main.start].copy_from_slice(&count);
        Some(())
    }
}

fn erase_in_xmp(bytes: &mut [u8]) -> bool {
    static PROPERTY: LazyLock<Regex> = LazyLock::new(|| {
        let name = r"(?:[\w-]+:gps\w+|drone-dji:\w*itude)";
        let pattern = format!(r#"(?i-u)<{name}>[^<]*</{name}>|{name}\s*=\s*(?:"[^"]*"|'[^']*')"#);
        Regex::new(&pattern).expect("the pattern is valid")
    });
    let Some(start) = memmem::find(bytes, b"<rdf:") else {
        return false;
    };
    let end = memmem::rfind(bytes, b"</rdf:RDF>")
        .filter(|end| *end > start)
        .unwrap_or(bytes.len());
    overwrite(&mut bytes[start..end], &PROPERTY, |_| b' ')
}

/// A video has its position as text, like `+48.8577+002.2950/`. A photo may end with one.
fn erase_in_movie(bytes: &mut [u8]) -> bool {
    static POSITION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)[+-]\d\d\.\d\d+[+-]\d{3}\.\d\d+(?:[+-][\d.]+)?/")
            .expect("the pattern is valid")
    });
    memmem::find(bytes, b"moov").is_some()
        && overwrite(bytes, &POSITION, |byte| {
            if byte.is_ascii_digit() { b'0' } else { byte }
        })
}

/// Tells whether a byte has changed.
fn overwrite(bytes: &mut [u8], pattern: &Regex, with: fn(u8) -> u8) -> bool {
    let mut is_changed = false;
    for found in Vec::from_iter(pattern.find_iter(bytes).map(|found| found.range())) {
        for byte in &mut bytes[found] {
            is_changed |= *byte != with(*byte);
            *byte = with(*byte);
        }
    }
    is_changed
}
