//! Puts outputs on disk so that no reader, crash or second run ever meets half a file.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::file_list::{self, FileList, Writer};
use super::stage::{self, Stage};
use super::{Body, Outputs};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::progress::Progress;

/// An output folder that no other run is writing to.
pub struct Destination {
    pub folder: PathBuf,
    pub earlier: FileList,
    writer: Writer,
    _lock: File,
}

#[derive(Default)]
pub struct Written {
    pub changed: usize,
    pub removed: usize,
}

impl Destination {
    /// Waits until any other run on this folder has ended.
    pub fn open(folder: &Path, writer: Writer) -> Result<Self> {
        let own = folder.join(file_list::FOLDER);
        let lock = fs::create_dir_all(&own)
            .and_then(|()| {
                File::options()
                    .create(true)
                    .append(true)
                    .open(own.join("lock"))
            })
            .and_then(|lock| lock.lock().map(|()| lock))
            .map_err(|error| failed(folder, error))?;
        Ok(Self {
            folder: folder.to_owned(),
            earlier: FileList::read(folder, writer)?,
            writer,
            _lock: lock,
        })
    }

    /// Writes the outputs, and `edits` of files that aren't ours, and deletes what only an earlier run made.
    pub fn write(
        &self,
        outputs: &Outputs,
        edits: &[(String, Body)],
        progress: &Progress,
    ) -> Result<Written> {
        let clear = || {
            stage::clear(&self.folder).map_err(|error| failed(&stage::root(&self.folder), error))
        };
        clear()?;
        let (written, cleared) = (self.write_through_stage(outputs, edits, progress), clear());
        written.and_then(|written| cleared.map(|()| written))
    }

    fn write_through_stage(
        &self,
        outputs: &Outputs,
        edits: &[(String, Body)],
        progress: &Progress,
    ) -> Result<Written> {
        outputs.shared_work.iter().for_each(|work| work());
        let ours = outputs
            .iter()
            .map(|output| (output.path.as_str(), &output.body, true));
        let mut files: Vec<_> = ours
            .chain(
                edits
                    .iter()
                    .map(|(path, body)| (path.as_str(), body, false)),
            )
            .collect();
        files.sort_unstable_by_key(|(path, ..)| *path);
        progress.start("Writing", files.len());
        let stage = Stage::new(&self.folder, files.iter().map(|(path, ..)| *path));
        // Neighbours share a folder, so a thread makes each folder once and seldom waits for another's.
        let stage_one =
            |made: &mut PathBuf,
             (number, &(path, body, is_ours)): (usize, &(&str, &Body, bool))| {
                progress.advance();
                let may_exist =
                    stage.has_folder_for(path) && (!is_ours || self.earlier.lists(path));
                let create = || create_in_folder(&stage.waiting_path(number, path), made);
                self.stage(path, body, may_exist, create)
                    .map_err(|error| match body {
                        Body::File(source) => {
                            Diagnostic::io("copy", source, error).hint(WRITE_HINT)
                        }
                        _ => failed(&self.folder.join(path), error),
                    })
            };
        let staged: Vec<(u64, bool)> = files
            .par_iter()
            .enumerate()
            .map_init(PathBuf::new, stage_one)
            .collect::<Result<_>>()?;
        let changed: Vec<_> = files
            .iter()
            .map(|(path, ..)| *path)
            .enumerate()
            .filter(|(at, _)| staged[*at].1)
            .collect();
        let record = FileList(
            files
                .iter()
                .zip(&staged)
                .filter(|(file, _)| file.2)
                .map(|(file, (hash, _))| (file.0.to_owned(), *hash))
                .collect(),
        );

        // Until the last step the record lists old and new files, so the run after a crash can still tidy up.
        let both = FileList(self.earlier.0.union(&record.0).cloned().collect());
        self.save(&both, &self.earlier)?;
        let removed = self.remove_stale(&record)?;
        stage.commit(&changed)?;
        self.save(&record, &both)?;
        Ok(Written {
            changed: changed.len(),
            removed,
        })
    }

    /// Stages one file unless the folder has it already. Gives its hash, and whether it changed.
    fn stage(
        &self,
        path: &str,
        body: &Body,
        may_exist: bool,
        create: impl FnOnce() -> io::Result<File>,
    ) -> io::Result<(u64, bool)> {
        if let Body::File(source) = body {
            let changed = !(may_exist
                && holds(
                    &self.folder.join(path),
                    File::open(source)?,
                    source.metadata()?.len(),
                ));
            if changed {
                io::copy(&mut File::open(source)?, &mut create()?)?;
            }
            return Ok((0, changed));
        }
        let bytes = body.read()?;
        let changed =
            !(may_exist && holds(&self.folder.join(path), &bytes[..], bytes.len() as u64));
        if changed {
            create()?.write_all(&bytes)?;
        }
        Ok((self.writer.hash(&bytes), changed))
    }

    fn save(&self, record: &FileList, saved: &FileList) -> Result<()> {
        if record == saved {
            return Ok(());
        }
        let (draft, path) = (
            self.folder.join(file_list::FOLDER).join("record"),
            self.folder.join(self.writer.record_path()),
        );
        fs::write(&draft, record.text())
            .and_then(|()| fs::rename(&draft, &path))
            .map_err(|error| failed(&path, error))
    }

    fn remove_stale(&self, record: &FileList) -> Result<usize> {
        let stale: FxHashSet<&str> = self
            .earlier
            .0
            .iter()
            .map(|(path, _)| path.as_str())
            .filter(|path| !record.lists(path))
            .collect();
        let mut removed = 0;
        for path in stale {
            let folders = || {
                Path::new(path)
                    .ancestors()
                    .skip(1)
                    .filter(|folder| *folder != Path::new(""))
                    .map(|folder| self.folder.join(folder))
            };
            let file = self.folder.join(path);
            if folders().any(|folder| folder.is_symlink()) {
                continue;
            }
            if file.is_file() && self.earlier.owns(&self.folder, path, self.writer) {
                fs::remove_file(&file).map_err(|error| Diagnostic::io("delete", &file, error))?;
                removed += 1;
            }
            // Removing a folder that still has files fails, which is how they are kept.
            folders().all(|folder| fs::remove_dir(&folder).is_ok() || !folder.exists());
        }
        Ok(removed)
    }
}

/// Whether the file at `path` has exactly these bytes.
fn holds(path: &Path, mut wanted: impl Read, size: u64) -> bool {
    const BLOCK: u64 = 1 << 20;
    let Ok(mut file) = File::open(path) else {
        return false;
    };
    let (mut a, mut b) = (
        vec![0; size.min(BLOCK) as usize],
        vec![0; size.min(BLOCK) as usize],
    );
    file.metadata()
        .is_ok_and(|meta| meta.is_file() && meta.len() == size)
        && (0..size).step_by(BLOCK as usize).all(|done| {
            let length = (size - done).min(BLOCK) as usize;
            file.read_exact(&mut a[..length]).is_ok()
                && wanted.read_exact(&mut b[..length]).is_ok()
                && a[..length] == b[..length]
        })
}

/// `made` is the folder that the last call made.
fn create_in_folder(path: &Path, made: &mut PathBuf) -> io::Result<File> {
    if let Some(folder) = path
        .parent()
        .filter(|folder| folder.as_os_str() != made.as_os_str())
    {
        fs::create_dir_all(folder)?;
        folder.clone_into(made);
    }
    File::create(path)
}

const WRITE_HINT: &str = "check the free space and the permissions; the earlier output is intact";

fn failed(path: &Path, error: io::Error) -> Diagnostic {
    Diagnostic::io("write", path, error).hint(WRITE_HINT)
}
