//! The pictures and documents that pages and records name, and photos in several widths.
//!
//! A resized photo stands beside its original, as `a.jpg.480w.webp`, so a host's password or
//! `robots.txt` for that folder holds for it too. The finished HTML says which of them are needed.

mod cache;
mod header;
pub mod photo;
mod pixels;
pub mod shown;

use std::sync::{Arc, PoisonError, RwLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::header::{Header, Kind};
use self::photo::{MediaFile, resized_path};
use crate::base::memo::{Fingerprint, Memo, fingerprint};
use crate::base::urls::{self, BaseUrl};
use crate::base::walk::File;
use crate::config::{Config, ImageSettings};
use crate::privacy::access::AccessRules;

pub type HeaderMemo = Memo<Option<Header>>;

/// The photos that a run couldn't resize: each one's site path, with the cause.
pub type Unreadable = FxHashMap<String, String>;

const PICTURES: [&str; 14] = [
    "jpg", "jpeg", "jfif", "png", "webp", "gif", "svg", "avif", "bmp", "jxl", "heic", "heif",
    "tif", "tiff",
];

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    let (_, own) = urls::split_extension(name);
    extensions.iter().any(|one| one.eq_ignore_ascii_case(own))
}

pub fn is_picture(name: &str) -> bool {
    has_extension(name, &PICTURES)
}

pub fn is_document(name: &str) -> bool {
    has_extension(name, &["pdf"])
}

pub fn is_picture_or_document(name: &str) -> bool {
    is_picture(name) || is_document(name)
}

/// Whether the name of one stands anywhere in a text, as in `![](a.jpg)` or `a.jpg; b.jpg`.
pub fn names_picture_or_document(text: &str) -> bool {
    memchr::memchr_iter(b'.', text.as_bytes()).any(|dot| {
        let after = text[dot + 1..].bytes();
        let letters = after.take_while(u8::is_ascii_alphabetic).count();
        letters > 0 && is_picture_or_document(&text[dot..=dot + letters])
    })
}

pub struct Media {
    base: BaseUrl,
    /// `None` in a site that resizes nothing.
    settings: Option<ImageSettings>,
    by_path: FxHashMap<String, Arc<MediaFile>>,
    /// By the name of the source, like `static/a.jpg`.
    by_source: FxHashMap<String, Arc<MediaFile>>,
    /// Those that the end of a path may name, by their own names in lower case.
    by_name: FxHashMap<String, Vec<Arc<MediaFile>>>,
    /// Of all that `find` goes by.
    pub names_fingerprint: Fingerprint,
    /// Of that, and of each picture's size.
    pub fingerprint: Fingerprint,
}

impl Media {
    /// `files` have their site paths. Only a whole path finds one of them.
    pub fn read(
        config: &Config,
        files: &[(File, String)],
        access: &AccessRules,
        unreadable: &Unreadable,
        memo: &HeaderMemo,
    ) -> Self {
        let read = |(file, path): &(File, String)| {
            let mut header = match unreadable.get(path) {
                Some(cause) => Err(cause.clone()),
                None if is_document(path) => Err(String::new()),
                None => memo
                    .get(file.version(), || Header::read(file))
                    .ok_or_else(|| "it is no picture that browsers know".to_owned()),
            };
            // A password for this one file wouldn't hold for its copies.
            if let Ok(header) = &mut header
                && access.protects_only(path, &resized_path(path, 1))
            {
                header.kind = Kind::Other;
            }
            Arc::new(MediaFile {
                file: file.clone(),
                path: path.clone(),
                header,
            })
        };
        let named = files
            .par_iter()
            .filter(|(_, path)| is_picture_or_document(path));
        Self::of(config, named.map(read).collect(), |_| false)
    }

    pub fn none(config: &Config) -> Self {
        Self::of(config, Vec::new(), |_| false)
    }

    /// Those whose site paths are published. The end of a path finds those that `is_open`.
    pub fn narrowed(
        &self,
        config: &Config,
        is_published: impl Fn(&str) -> bool,
        is_open: impl Fn(&str) -> bool,
    ) -> Self {
        let kept = self.by_path.values().filter(|one| is_published(&one.path));
        Self::of(config, kept.cloned().collect(), is_open)
    }

    fn of(config: &Config, mut files: Vec<Arc<MediaFile>>, is_open: impl Fn(&str) -> bool) -> Self {
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let names = files
            .iter()
            .map(|one| (&one.path, &one.file.name, is_open(&one.path)));
        let names_fingerprint = fingerprint(&Vec::from_iter(names));
        let headers = Vec::from_iter(files.iter().map(|one| &one.header));
        let mut media = Self {
            base: config.base.clone(),
            settings: config.images().cloned(),
            by_path: FxHashMap::default(),
            by_source: FxHashMap::default(),
            by_name: FxHashMap::default(),
            names_fingerprint,
            fingerprint: fingerprint(&(names_fingerprint, headers)),
        };
        for one in files {
            let is_first_copy = !media.by_source.contains_key(&one.file.name);
            if is_first_copy {
                media.by_source.insert(one.file.name.clone(), one.clone());
            }
            if is_first_copy && is_open(&one.path) {
                let name = urls::last_segment(&one.path).to_lowercase();
                media.by_name.entry(name).or_default().push(one.clone());
            }
            media.by_path.insert(one.path.clone(), one);
        }
        media
    }

    pub fn is_empty(&self) -> bool {
        self.by_path.is_empty()
    }

    pub fn base(&self) -> &BaseUrl {
        &self.base
    }

    /// The site path of a URL of this site, with or without its origin.
    fn site_path(&self, url: &str) -> Option<String> {
        let path = url.strip_prefix(self.base.origin()).unwrap_or(url);
        self.base.site_path(urls::without_query(path))
    }

    pub fn at(&self, url: &str) -> Option<&Arc<MediaFile>> {
        if self.is_empty() {
            return None;
        }
        self.by_path.get(&self.site_path(url)?)
    }

    /// The file that an author means by an address, a path or a name, which stands in a source in
    /// `folder`. A name must fit one file only.
    pub fn find(&self, written: &str, folder: &str) -> Option<&Arc<MediaFile>> {
        if self.is_empty() {
            return None;
        }
        let written = written.trim().replace('\\', "/");
        if !urls::is_local(&written) {
            return self.at(&written);
        }
        let path = urls::decode(&written);
        let beside = || self.by_source.get(&urls::resolved(folder, &path)?);
        let from_top = || {
            let path = urls::resolved("", &path)?;
            self.by_path.get(&path).or(self.by_source.get(&path))
        };
        let by_ending = || match self.ending_with(&path).take(2).collect::<Vec<_>>()[..] {
            [only] => Some(only),
            _ => None,
        };
        self.at(&written)
            .or_else(beside)
            .or_else(from_top)
            .or_else(by_ending)
    }

    /// In any letter case.
    pub fn ending_with(&self, path: &str) -> impl Iterator<Item = &Arc<MediaFile>> + use<'_> {
        let ending = format!("/{}", path.trim_start_matches(['.', '/'])).to_lowercase();
        let named = self.by_name.get(urls::last_segment(&ending));
        let files = named.into_iter().flatten();
        files.filter(move |one| format!("/{}", one.file.name.to_lowercase()).ends_with(&ending))
    }
}

/// The files of the run in progress, for the templates, which are kept from run to run.
#[derive(Clone, Default)]
pub struct CurrentMedia(Arc<RwLock<Option<Arc<Media>>>>);

impl CurrentMedia {
    pub fn set(&self, media: &Arc<Media>) {
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = Some(media.clone());
    }

    pub fn get(&self) -> Option<Arc<Media>> {
        self.0
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }
}
