//! Files that look private by their names or by how they start.

use std::io::Read;
use std::sync::Arc;

use super::names;
use crate::base::diagnostic::{Diagnostic, Problems, suggest};
use crate::base::exposure::{Effect, Exposure, Mark, Subject, Withheld};
use crate::base::lint::Lint;
use crate::base::source::{Source, Span};
use crate::base::urls;
use crate::base::walk::File;
use crate::config::Config;
use crate::formats::Format;
use crate::formats::data::is_named;
use crate::formats::front_matter::{MARKDOWN_EXTENSIONS, Split, split};

fn guess(effect: Effect, reason: &str, name: &str) -> Option<Mark> {
    Some(Mark::new(effect, reason, Span::file(name)).guessed(Lint::NotHidden))
}

/// What a file's own name says. `relative` is its path below its source folder, and `name` that
/// below the site.
pub fn by_own_name(relative: &str, name: &str) -> Option<Mark> {
    const OF_SECRETS: [&str; 7] = ["env", "htpasswd", "kdbx", "p12", "pfx", "jks", "keystore"];
    let lower = urls::last_segment(relative).to_ascii_lowercase();
    let (stem, extension) = urls::split_extension(&lower);
    let is_list_of_secrets = ["secrets", "passwords", "credentials"].contains(&stem)
        && (extension == "txt" || Format::of_extension(extension).is_some());
    if is_leftover(relative) {
        guess(
            Effect::Unpublished,
            "it is named like a backup or a merge's leftover",
            name,
        )
    } else if OF_SECRETS.contains(&extension) || is_list_of_secrets {
        guess(
            Effect::Unpublished,
            "files of such a name hold passwords",
            name,
        )
    } else {
        None
    }
}

/// What the names of its folders say.
pub fn by_folder(relative: &str, name: &str) -> Option<Mark> {
    // A library may have a folder `internal`.
    const OF_CODE: [&str; 5] = ["js", "mjs", "css", "map", "wasm"];
    // Jekyll's folder for drafts.
    if relative
        .split('/')
        .any(|folder| folder.eq_ignore_ascii_case("_drafts"))
    {
        return Some(Mark::new(
            Effect::Draft,
            "it is in `_drafts`",
            Span::file(name),
        ));
    }
    let is_code = OF_CODE.contains(&urls::split_extension(relative).1);
    let (effect, folder) = names::folder(relative).filter(|_| !is_code)?;
    guess(effect, &format!("it is in `{folder}`"), name)
}

/// Whether a file is a copy that an editor, a merge tool or a sync client has left.
fn is_leftover(relative: &str) -> bool {
    const SIGNATURES: [&str; 7] = ["sig", "minisig", "asc", "md5", "sha1", "sha256", "sha512"];
    const BACKUPS: [&str; 8] = ["bak", "backup", "orig", "rej", "old", "tmp", "save", "xlk"];
    let name = urls::last_segment(relative);
    let Some((stem, extension)) = name.rsplit_once('.') else {
        return false;
    };
    let extension = extension.to_ascii_lowercase();
    BACKUPS.contains(&extension.as_str())
        || is_other_version(stem, &extension)
        || (!MARKDOWN_EXTENSIONS.contains(&extension.as_str())
            && is_renamed_markdown(name)
            && !SIGNATURES.contains(&extension.as_str()))
}

/// Like `post_LOCAL_4711`, `post.orig` or `post (conflicted copy)`.
fn is_other_version(stem: &str, extension: &str) -> bool {
    // Beside a photo, `lake.orig.jpg` is the full size.
    let is_text = MARKDOWN_EXTENSIONS.contains(&extension)
        || extension.starts_with("htm")
        || Format::of_extension(extension).is_some();
    let is_set_aside = [".bak", ".orig", ".old", ".backup", ".draft"]
        .iter()
        .any(|mark| stem.ends_with(mark));
    let unnumbered = stem.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_of_merge = |side: &str| {
        let before = unnumbered.strip_suffix(['_', '.']).unwrap_or_default();
        let name = before.strip_suffix(side).unwrap_or_default();
        unnumbered.len() < stem.len() && name.ends_with(['_', '.'])
    };
    ["BACKUP", "BASE", "LOCAL", "REMOTE"]
        .into_iter()
        .any(is_of_merge)
        || (is_text && is_set_aside)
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

/// What the first bytes of a file show.
#[derive(Clone, Default)]
pub struct Start {
    pub front_matter: Option<Arc<Source>>,
    /// Whether that is only the start of a text, which may have keys without fences as in Org.
    pub is_unfenced: bool,
    pub has_private_key: bool,
}

pub fn is_media(path: &str) -> bool {
    let kind = mime_guess::from_path(path).first_or_octet_stream();
    matches!(kind.type_().as_str(), "image" | "audio" | "video" | "font")
}

/// A file that can't be read is reported when it is copied.
pub fn start(file: &File) -> Start {
    const LONGEST: u64 = 64 << 10;
    let mut bytes = Vec::new();
    let _ = std::fs::File::open(&file.path)
        .and_then(|opened| opened.take(LONGEST).read_to_end(&mut bytes));
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let source = Source::new(&file.name, text);
    let has_front_matter = match split(&source.text) {
        // In a JSON file, the data itself would pass for front matter.
        Split::Found {
            format: Format::Json,
            body,
            ..
        } => !source.text[body..].trim().is_empty() && !file.relative.ends_with("json"),
        Split::Found { .. } => true,
        _ => false,
    };
    let extension = file.split_extension().1;
    let is_unfenced =
        !has_front_matter && matches!(extension, "org" | "adoc" | "rst" | "txt" | "md");
    let is_settings = matches!(
        extension,
        "json" | "yaml" | "yml" | "toml" | "ini" | "conf" | "txt" | ""
    );
    // Scripts and manuals name the markers of keys.
    let is_about_keys = matches!(extension, "js" | "mjs" | "html" | "htm");
    Start {
        has_private_key: !is_about_keys
            && (names::has_private_key(&source.text)
                || (is_settings && names::has_key(&source.text))),
        is_unfenced,
        front_matter: (has_front_matter || is_unfenced).then_some(source),
    }
}

/// The files of the data folders, but for those that look private.
pub fn of_data(config: &Config, folders: &[String], problems: &Problems) -> Vec<File> {
    let mut files: Vec<File> = folders
        .iter()
        .flat_map(|folder| config.root().list(folder, problems))
        .collect();
    for written in config.files.keys() {
        if !files.iter().any(|file| is_named(file, written)) {
            let error =
                Diagnostic::error(format!("`files` names `{written}`, which is no data file"));
            let hint = suggest(written, files.iter().map(|file| file.name.as_str()));
            problems.push(error.at(config.document().span_of("files")).hint(hint));
        }
    }
    files.retain(|file| {
        let Some(mark) = holding_back(file, config) else {
            return true;
        };
        if Format::of_file(&file.relative).is_some() {
            problems.push(Withheld::new(&file.name, Subject::File(None), mark).into());
        }
        false
    });
    files
}

/// What holds back a data file, if its name or its folder looks private.
pub fn holding_back(file: &File, config: &Config) -> Option<Mark> {
    let marks = [
        by_own_name(&file.relative, &file.name),
        by_folder(&file.relative, &file.name),
    ];
    let mut exposure = Exposure::from_iter(marks.into_iter().flatten());
    config.public.lift(&file.name, &mut exposure);
    exposure.cause(Effect::Scheduled).cloned()
}
