//! Finds the pictures that finished pages show, and makes the resized photos that they ask for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock, OnceLock};

use memchr::memmem;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_128;

use super::cache::Cache;
use super::header::Header;
use super::photo::{MediaFile, SUFFIX};
use super::pixels::Pixels;
use super::{Media, Unreadable, has_extension};
use crate::base::diagnostic::{Diagnostic, Problems};
use crate::base::limits;
use crate::base::lint::Lint;
use crate::base::memo::{Fingerprint, fingerprint};
use crate::base::progress::Progress;
use crate::base::source::Span;
use crate::config::Config;
use crate::output::{Body, Outputs};

/// Raise it when the same photo and settings give other bytes, so that no cache has the old ones.
const RECIPE: u32 = 1;

/// A picture's site path, and the width that is asked for. `None` stands for the file itself.
pub type Shown = (String, Option<u32>);

impl Media {
    /// The pictures in a page's `src`, and each resized photo that it names anywhere.
    pub fn shown_in(&self, html: &[u8]) -> Arc<[Shown]> {
        const SRC: &[u8] = b" src=\"";
        if self.is_empty() || self.settings.is_none() {
            return Arc::default();
        }
        let original = |start: usize| {
            let url = html[start + SRC.len()..]
                .split(|byte| *byte == b'"')
                .next()?;
            Some((self.at(str::from_utf8(url).ok()?)?.path.clone(), None))
        };
        let is_in_url = |byte: &u8| byte.is_ascii_alphanumeric() || b"/:._~%-".contains(byte);
        let resized = |end: usize| {
            let url = html[..end].rsplit(|byte| !is_in_url(byte)).next()?;
            let (url, width) = str::from_utf8(url).ok()?.rsplit_once('.')?;
            Some((self.at(url)?.path.clone(), Some(width.parse().ok()?)))
        };
        let originals = memmem::find_iter(html, SRC).filter_map(original);
        originals
            .chain(memmem::find_iter(html, SUFFIX).filter_map(resized))
            .collect()
    }

    /// Adds the resized photos to the outputs, where each is made when it is first needed.
    pub fn add_shown<'a>(
        &self,
        shown: impl Iterator<Item = &'a Shown>,
        config: &Config,
        outputs: &mut Outputs,
        problems: &Problems,
    ) -> Vec<Arc<Job>> {
        let mut widths_by_path = BTreeMap::<&str, BTreeSet<u32>>::new();
        for (path, width) in shown {
            widths_by_path.entry(path).or_default().extend(width);
        }
        let cache = Cache::of(&config.root().path);
        let mut jobs = Vec::new();
        for (path, mut widths) in widths_by_path {
            let photo = &self.by_path[path];
            problems.extend(unfit(photo).as_slice());
            let Some(((header, largest), settings)) =
                self.resizable(photo).zip(self.settings.as_ref())
            else {
                continue;
            };
            widths.retain(|width| (1..=largest).contains(width));
            if widths.is_empty() {
                continue;
            }
            if header.pixels() > limits::PHOTO_PIXELS {
                problems.push(too_large(photo, &header));
                continue;
            }
            let job = Arc::new(Job {
                photo: photo.clone(),
                header,
                largest,
                widths,
                quality: settings.quality,
                cache: cache.clone(),
                content: OnceLock::new(),
            });
            for &width in &job.widths {
                let job = job.clone();
                let body = Body::lazy(move || job.file(width));
                outputs.add_default(&photo.resized_path(width), body, problems);
            }
            jobs.push(job);
        }
        jobs
    }
}

fn unfit(photo: &MediaFile) -> Option<Diagnostic> {
    let name = &photo.file.name;
    let message = if has_extension(name, &["heic", "heif", "tif", "tiff"]) {
        format!("a page shows {name}, in a format that most browsers can't show")
    } else if has_extension(name, &["jpg", "jpeg", "jfif", "png", "webp"]) {
        let cause = photo.header.as_ref().err()?;
        format!("{name} is copied as it is, since {cause}")
    } else {
        return None;
    };
    let warning = Diagnostic::warning(Lint::UnreadableImage, message).at(Span::file(name));
    Some(warning.hint("export it again from your photo app, as a JPEG in sRGB"))
}

fn too_large(photo: &MediaFile, header: &Header) -> Diagnostic {
    let name = &photo.file.name;
    let message = format!(
        "{name} has {} by {} pixels, and the limit is {} million in all",
        header.width,
        header.height,
        limits::PHOTO_PIXELS / 1_000_000
    );
    let hint = "export a smaller copy, link to it without showing it, or set `images: false` in toolpress.yaml";
    Diagnostic::error(message).at(Span::file(name)).hint(hint)
}

/// One photo, and the widths to make of it.
pub struct Job {
    photo: Arc<MediaFile>,
    header: Header,
    /// All widths are made from this one, so each is the same whichever others are asked for.
    largest: u32,
    widths: BTreeSet<u32>,
    quality: u8,
    cache: Cache,
    /// The hash of the file, once a build has read it.
    content: OnceLock<Fingerprint>,
}

/// Each thread holds one whole photo, so their number bounds the memory.
fn on_photo_threads<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    const MOST_THREADS: usize = 8;
    static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
        let threads = rayon::current_num_threads().min(MOST_THREADS);
        ThreadPoolBuilder::new().num_threads(threads).build().ok()
    });
    match &*POOL {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

impl Job {
    fn original(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.photo.file.path).map_err(|error| format!("it can't be read: {error}"))
    }

    fn key(&self, content: Fingerprint, width: u32) -> Fingerprint {
        let sides = (
            self.header.width,
            self.header.height,
            self.header.orientation,
        );
        fingerprint(&(RECIPE, content, sides, self.largest, width, self.quality))
    }

    /// Makes the widths that the cache lacks. Gives the keys of all.
    fn fill_cache(&self, writes: bool) -> Result<Vec<Fingerprint>, String> {
        let original = self.original()?;
        let content = *self.content.get_or_init(|| xxh3_128(&original));
        let keys = Vec::from_iter(self.widths.iter().map(|width| self.key(content, *width)));
        let mut lacking = Vec::from_iter(self.widths.iter().zip(&keys));
        lacking.retain(|(_, key)| self.cache.get(**key).is_none());
        if !lacking.is_empty() {
            let pixels = Pixels::read(&original, self.header, self.largest)?;
            for (width, key) in lacking.into_iter().filter(|_| writes) {
                self.cache.put(*key, &pixels.webp(*width, self.quality)?);
            }
        }
        Ok(keys)
    }

    /// A build has made it by now. `serve` hasn't, and gives the original for one that it can't make.
    fn file(&self, width: u32) -> Vec<u8> {
        let kept = self
            .content
            .get()
            .and_then(|content| self.cache.get(self.key(*content, width)));
        let make = || {
            let original = self.original()?;
            let key = self.key(xxh3_128(&original), width);
            if let Some(kept) = self.cache.get(key) {
                return Ok(kept);
            }
            let made =
                Pixels::read(&original, self.header, self.largest)?.webp(width, self.quality)?;
            self.cache.put(key, &made);
            Ok::<_, String>(made)
        };
        let original = || Body::Unlocated(self.photo.file.path.clone()).read().ok();
        kept.or_else(|| on_photo_threads(make).ok())
            .or_else(|| original().map(Vec::from))
            .unwrap_or_default()
    }
}

/// Decodes each photo that the cache lacks. If it `writes`, the cache then has just these photos.
pub fn prepare(
    jobs: &[Arc<Job>],
    config: &Config,
    writes: bool,
    progress: &Progress,
) -> Unreadable {
    let (mut keys, mut unreadable) = (FxHashSet::default(), Unreadable::default());
    if !jobs.is_empty() {
        let step = progress.start_long("Photos", jobs.len());
        let fill = |job: &Arc<Job>| {
            let filled = job.fill_cache(writes);
            step.advance();
            filled
        };
        let results: Vec<_> =
            on_photo_threads(|| jobs.par_iter().with_max_len(1).map(fill).collect());
        for (job, result) in jobs.iter().zip(results) {
            match result {
                Ok(own) => keys.extend(own),
                Err(cause) => _ = unreadable.insert(job.photo.path.clone(), cause),
            }
        }
    }
    if writes {
        Cache::of(&config.root().path).keep_only(&keys);
    }
    unreadable
}
