//! What holds back a file that would be copied: its name, or front matter of its own.

use std::io::Read;
use std::sync::Arc;

use crate::base::source::Source;
use crate::base::urls;
use crate::base::walk::File;
use crate::formats::Format;
use crate::formats::front_matter::{Split, split};
use crate::site::entry::MARKDOWN_EXTENSIONS;

/// Whether a file is a copy of a page that an editor, a merge tool or a sync client has left.
pub fn is_leftover(relative: &str) -> bool {
    const SIGNATURES: [&str; 7] = ["sig", "minisig", "asc", "md5", "sha1", "sha256", "sha512"];
    let name = urls::last_segment(relative);
    let Some((stem, extension)) = name.rsplit_once('.') else {
        return false;
    };
    let extension = extension.to_ascii_lowercase();
    let is_html = |name: &str| name.ends_with("html") || name.ends_with("htm");
    if MARKDOWN_EXTENSIONS.contains(&extension.as_str()) || is_html(&extension) {
        return is_other_version(stem);
    }
    (is_html(stem) && is_backup(name))
        || (is_renamed_markdown(name) && !SIGNATURES.contains(&extension.as_str()))
}

pub fn is_backup(name: &str) -> bool {
    let extension = urls::split_extension(name).1.to_ascii_lowercase();
    matches!(
        extension.as_str(),
        "bak" | "orig" | "rej" | "old" | "tmp" | "save"
    )
}

/// Like `post_LOCAL_4711`, `post.orig` or `post (conflicted copy)`.
fn is_other_version(stem: &str) -> bool {
    let unnumbered = stem.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_of_merge = |side: &str| {
        let before = unnumbered.strip_suffix(['_', '.']).unwrap_or_default();
        let name = before.strip_suffix(side).unwrap_or_default();
        unnumbered.len() < stem.len() && name.ends_with(['_', '.'])
    };
    ["BACKUP", "BASE", "LOCAL", "REMOTE"]
        .into_iter()
        .any(is_of_merge)
        || stem.ends_with(".bak")
        || stem.ends_with(".orig")
        || stem.contains(".sync-conflict-")
        || (stem.contains("conflicted copy") && stem.ends_with(')'))
}

/// Like `post.md.bak`, `post.md~HEAD` or `post.md_off`, and unlike `post.md.pdf`.
fn is_renamed_markdown(name: &str) -> bool {
    let name = name.to_lowercase();
    let is_followed = |extension: &str| {
        let rests = name.split('.').skip(1);
        let mut rests = rests.filter_map(|part| part.strip_prefix(extension));
        rests.any(|rest| rest.is_empty() || rest.starts_with(['~', '_', '-', ' ']))
    };
    let is_known_type = || {
        let kind = mime_guess::from_path(&name).first_or_octet_stream();
        kind != mime_guess::mime::APPLICATION_OCTET_STREAM && kind.subtype() != "x-trash"
    };
    MARKDOWN_EXTENSIONS.into_iter().any(is_followed) && !is_known_type()
}

/// In a JSON file, the data itself would pass for front matter.
pub fn may_have_front_matter(file: &File) -> bool {
    let kind = mime_guess::from_path(&file.relative).first_or_octet_stream();
    let is_media = matches!(kind.type_().as_str(), "image" | "audio" | "video" | "font");
    !is_media && !kind.essence_str().ends_with("json")
}

/// The start of a file, if that is front matter.
pub fn front_matter(file: &File) -> Option<Arc<Source>> {
    const LONGEST: u64 = 64 << 10;
    // A file that can't be read is reported when it is copied.
    let mut start = Vec::new();
    let opened = std::fs::File::open(&file.path).ok()?;
    opened.take(LONGEST).read_to_end(&mut start).ok()?;
    let (text, ..) = encoding_rs::UTF_8.decode(&start);
    let source = Source::new(&file.name, text);
    let Split::Found { format, body, .. } = split(&source.text) else {
        return None;
    };
    let is_data = format == Format::Json && source.text[body..].trim().is_empty();
    (!is_data).then_some(source)
}
