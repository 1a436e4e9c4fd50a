//! Puts outputs on disk so that no reader, crash or second run ever meets half a file.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::record::{self, Entry, Record, Writer, content_hash, hash_at};
use super::stage::{self, Stage};
use super::survey::Survey;
use super::{Body, Outputs};
use crate::base::diagnostic::{Diagnostic, Result, counted};
use crate::base::memo::fingerprint;
use crate::base::progress::Progress;
use crate::base::urls;
use crate::base::walk::real_path;
use crate::config;

/// Beside the record. It tells which site a folder was built from.
const SITE_FILE: &str = "site";
/// Few enough that a thread which comes late still finds some to write.
const FILES_PER_JOB: usize = 128;

/// An output folder that no other run is writing to.
pub struct Destination {
    folder: PathBuf,
    earlier: Record,
    writer: Writer,
    _lock: File,
}

#[derive(Default)]
pub struct Written {
    pub changed: usize,
    pub removed: usize,
}

struct PendingFile<'a> {
    path: &'a str,
    body: &'a Body,
    /// False for an edit of another generator's file, which stays off the record.
    is_ours: bool,
    /// Whether its folder has `SharedWork`.
    awaits_work: bool,
}

struct StagedFile {
    hash: u64,
    state: FileState,
}

#[derive(PartialEq)]
enum FileState {
    /// The folder has these bytes already.
    Unchanged,
    /// It waits in the stage.
    Changed,
    /// The folder has another's file at its path.
    Blocked,
}

impl Destination {
    /// Waits until any other run on this folder has ended.
    pub fn open(folder: &Path, writer: Writer) -> Result<Self> {
        let lock = lock(folder).map_err(|error| failed(folder, error))?;
        Ok(Self {
            folder: folder.to_owned(),
            earlier: Record::read(folder, writer)?,
            writer,
            _lock: lock,
        })
    }

    /// Refuses a folder that another site was built into. A site is known by the way that leads
    /// there from the folder, so the two can move together.
    pub fn check_site(&self, site: &Path) -> Result<()> {
        let path = self.folder.join(record::FOLDER).join(SITE_FILE);
        let is_anothers = match fs::read_to_string(&path) {
            Ok(earlier) => earlier.trim() != site_mark(&self.folder, site),
            // An earlier release left no mark, but a site's own `public` is plainly that site's.
            Err(_) => {
                let folder = real_path(&self.folder);
                let around = folder.parent().filter(|around| *around != real_path(site));
                !self.earlier.entries.is_empty()
                    && folder.ends_with("public")
                    && around.and_then(config::find).is_some()
            }
        };
        if !is_anothers {
            return Ok(());
        }
        let files = counted(self.earlier.entries.len(), "file");
        let message = format!(
            "{} has another site, whose {files} would be lost, index.html among them",
            self.folder.display()
        );
        let hint = format!(
            "give each site a folder of its own; if this is that site and it has moved, delete {}",
            path.display()
        );
        Err(Diagnostic::error(message).hint(hint))
    }

    pub fn note_site(&self, site: &Path) -> Result<()> {
        let path = self.folder.join(record::FOLDER).join(SITE_FILE);
        if path.exists() {
            return Ok(());
        }
        self.replace(&path, &site_mark(&self.folder, site))
    }

    /// Writes the outputs, and `edits` of files that aren't ours, and deletes what only an earlier
    /// run made.
    pub fn write(
        &self,
        outputs: &Outputs,
        edits: &[(String, Body)],
        progress: &Progress,
    ) -> Result<Written> {
        self.clear_stage()?;
        let written = self.write_through_stage(outputs, edits, progress);
        // The stage is cleared after a failed write too, but the write's error comes first.
        let cleared = self.clear_stage();
        if written.is_err() && !self.folder.join(self.writer.record_path()).exists() {
            // A folder that was never ours is left as it was found.
            let _ = fs::remove_file(self.folder.join(record::FOLDER).join("lock"));
            let _ = fs::remove_dir(self.folder.join(record::FOLDER));
        }
        let written = written?;
        cleared?;
        Ok(written)
    }

    fn clear_stage(&self) -> Result<()> {
        stage::clear(&self.folder).map_err(|error| failed(&stage::root(&self.folder), error))
    }

    fn write_through_stage(
        &self,
        outputs: &Outputs,
        edits: &[(String, Body)],
        progress: &Progress,
    ) -> Result<Written> {
        let files = pending_files(outputs, edits);
        progress.start("Writing", files.len());
        let (stage, mut survey) = rayon::join(
            || Stage::new(&self.folder, files.iter().map(|file| file.path)),
            || Survey::of(&self.folder, outputs, &self.earlier, self.writer),
        );
        let stage_range = |numbers| self.stage_range(&stage, &files, numbers, &survey, progress);
        let ready = files.partition_point(|file| !file.awaits_work);
        let ((), staged) = rayon::join(
            || outputs.shared_work.par_iter().for_each(|work| (work.run)()),
            || stage_range(0..ready),
        );
        let mut staged = staged?;
        staged.extend(stage_range(ready..files.len())?);

        let mut changed = Vec::new();
        let mut ours = Vec::with_capacity(files.len());
        for (number, (file, staged)) in files.iter().zip(staged).enumerate() {
            match staged.state {
                FileState::Unchanged => {}
                FileState::Changed => changed.push((number, file.path)),
                FileState::Blocked => survey.in_the_way.push(file.path.to_owned()),
            }
            if file.is_ours {
                ours.push(record::entry(file.path, staged.hash));
            }
        }
        if let Some(error) = survey.refusal(&self.folder, &self.earlier) {
            return Err(error);
        }

        // Until the last step the record has old and new files, so the run after a crash can
        // still tidy up.
        let current = BTreeSet::from_iter(ours);
        let both = &self.earlier.entries | &current;
        self.save(&both, &self.earlier.entries)?;
        for file in &survey.outdated {
            self.remove(file)?;
        }
        stage.commit(&changed)?;
        self.save(&current, &both)?;
        Ok(Written {
            changed: changed.len(),
            removed: survey.outdated.len(),
        })
    }

    fn stage_range(
        &self,
        stage: &Stage,
        files: &[PendingFile],
        numbers: Range<usize>,
        survey: &Survey,
        progress: &Progress,
    ) -> Result<Vec<StagedFile>> {
        // Neighbours share a folder, so a thread makes each folder once and seldom waits for
        // another's.
        numbers
            .into_par_iter()
            .with_max_len(FILES_PER_JOB)
            .map_init(PathBuf::new, |last_folder, number| {
                let file = &files[number];
                progress.advance();
                let state = |hash| {
                    if stage.has_folder_for(file.path) {
                        self.state(file, hash, survey)
                    } else {
                        FileState::Changed
                    }
                };
                let create =
                    || create_in_folder(&stage.waiting_path(number, file.path), last_folder);
                stage_one(file.body, state, create)
                    .map_err(|error| self.staging_failed(file, error))
            })
            .collect()
    }

    /// Compares a file, by its hash, with what is at its path.
    fn state(&self, file: &PendingFile, hash: u64, survey: &Survey) -> FileState {
        let target = self.folder.join(file.path);
        let Some(found) = hash_at(&target) else {
            // The survey has looked into a folder.
            let is_free = target
                .symlink_metadata()
                .ok()
                .is_none_or(|meta| meta.is_dir());
            return if is_free || !file.is_ours {
                FileState::Changed
            } else {
                FileState::Blocked
            };
        };
        // Where case doesn't count, what was found may have another spelling, and be outdated.
        if found == hash && (!file.is_ours || survey.present.contains(file.path)) {
            FileState::Unchanged
        } else if !file.is_ours || self.earlier.owns(file.path, found) {
            FileState::Changed
        } else {
            FileState::Blocked
        }
    }

    fn staging_failed(&self, file: &PendingFile, error: io::Error) -> Diagnostic {
        match file.body {
            Body::File(source) | Body::Unlocated(source) => {
                Diagnostic::io("copy", source, error).hint(WRITE_HINT)
            }
            _ => failed(&self.folder.join(file.path), error),
        }
    }

    fn save(&self, entries: &BTreeSet<Entry>, saved: &BTreeSet<Entry>) -> Result<()> {
        if entries == saved {
            return Ok(());
        }
        self.replace(
            &self.folder.join(self.writer.record_path()),
            &record::text(entries),
        )
    }

    fn replace(&self, path: &Path, text: &str) -> Result<()> {
        let draft = self.folder.join(record::FOLDER).join("record");
        fs::write(&draft, text)
            .and_then(|()| fs::rename(&draft, path))
            .map_err(|error| failed(path, error))
    }

    /// Deletes a file, and the folders that this leaves empty.
    fn remove(&self, file: &Path) -> Result<()> {
        fs::remove_file(file).map_err(|error| Diagnostic::io("delete", file, error))?;
        for folder in file.ancestors().skip(1) {
            if folder == self.folder || fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }
}

/// A hash, since no output holds a path of the machine.
fn site_mark(folder: &Path, site: &Path) -> String {
    let (folder, site) = (real_path(folder), real_path(site));
    if folder.starts_with(&site) {
        return "around".into();
    }
    let pairs = folder.components().zip(site.components());
    let shared = pairs.take_while(|(a, b)| a == b).count();
    let way_up = folder.components().count() - shared;
    let way_down = Vec::from_iter(site.iter().skip(shared).map(|name| name.to_string_lossy()));
    format!("{:x}", fingerprint(&(way_up, way_down)))
}

/// Writes a body into the stage, if `state` says of its hash that it has changed.
fn stage_one(
    body: &Body,
    state: impl FnOnce(u64) -> FileState,
    create: impl FnOnce() -> io::Result<File>,
) -> io::Result<StagedFile> {
    if let Body::File(source) = body {
        let hash = content_hash(File::open(source)?)?;
        let state = state(hash);
        if state == FileState::Changed {
            io::copy(&mut File::open(source)?, &mut create()?)?;
        }
        return Ok(StagedFile { hash, state });
    }
    let bytes = body.read()?;
    let hash = xxh3_64(&bytes);
    let state = state(hash);
    if state == FileState::Changed {
        create()?.write_all(&bytes)?;
    }
    Ok(StagedFile { hash, state })
}

fn lock(folder: &Path) -> io::Result<File> {
    let own = folder.join(record::FOLDER);
    fs::create_dir_all(&own)?;
    let path = own.join("lock");
    // Windows can't lock a file that is open only to append.
    let file = File::options()
        .create(true)
        .write(true)
        .truncate(false)
        .open(path)?;
    file.lock()?;
    Ok(file)
}

/// In path order, but those that await work come last.
fn pending_files<'a>(outputs: &'a Outputs, edits: &'a [(String, Body)]) -> Vec<PendingFile<'a>> {
    let with_work = FxHashSet::from_iter(outputs.shared_work.iter().map(|work| &*work.folder));
    let ours = outputs.iter().map(|output| PendingFile {
        path: &output.path,
        body: &output.body,
        is_ours: true,
        awaits_work: with_work.contains(urls::parent(&output.path)),
    });
    let edited = edits.iter().map(|(path, body)| PendingFile {
        path,
        body,
        is_ours: false,
        awaits_work: false,
    });
    let mut files: Vec<_> = ours.chain(edited).collect();
    files.par_sort_unstable_by_key(|file| (file.awaits_work, file.path));
    files
}

/// `last_folder` is the folder that the last call made.
fn create_in_folder(path: &Path, last_folder: &mut PathBuf) -> io::Result<File> {
    if let Some(folder) = path.parent()
        && folder.as_os_str() != last_folder.as_os_str()
    {
        fs::create_dir_all(folder)?;
        folder.clone_into(last_folder);
    }
    File::create(path)
}

const WRITE_HINT: &str = "check the free space and the permissions; the earlier output is intact";

fn failed(path: &Path, error: io::Error) -> Diagnostic {
    Diagnostic::io("write", path, error).hint(WRITE_HINT)
}
