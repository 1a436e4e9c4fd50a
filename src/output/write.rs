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
use crate::base::urls::folders_of;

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

struct PendingFile<'a> {
    path: &'a str,
    body: &'a Body,
    /// False for an edit of another generator's file, which stays off the file list.
    is_ours: bool,
}

struct StagedFile {
    hash: u64,
    /// False if the folder has these bytes already, so that nothing waits in the stage.
    is_changed: bool,
}

impl Destination {
    /// Waits until any other run on this folder has ended.
    pub fn open(folder: &Path, writer: Writer) -> Result<Self> {
        let lock = lock(folder).map_err(|error| failed(folder, error))?;
        Ok(Self {
            folder: folder.to_owned(),
            earlier: FileList::read(folder, writer)?,
            writer,
            _lock: lock,
        })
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
        for work in &outputs.shared_work {
            work();
        }
        let files = pending_files(outputs, edits);
        progress.start("Writing", files.len());
        let stage = Stage::new(&self.folder, files.iter().map(|file| file.path));
        let staged = self.stage_all(&stage, &files, progress)?;

        let mut changed = Vec::new();
        let mut ours = Vec::with_capacity(files.len());
        for (number, (file, staged)) in files.iter().zip(staged).enumerate() {
            if staged.is_changed {
                changed.push((number, file.path));
            }
            if file.is_ours {
                ours.push((file.path.to_owned(), staged.hash));
            }
        }
        let current = FileList::from_iter(ours);

        // Until the last step the saved list has old and new files, so the run after a crash can
        // still tidy up.
        let both = self.earlier.union(&current);
        self.save(&both, &self.earlier)?;
        let removed = self.remove_stale(&current)?;
        stage.commit(&changed)?;
        self.save(&current, &both)?;
        Ok(Written {
            changed: changed.len(),
            removed,
        })
    }

    fn stage_all(
        &self,
        stage: &Stage,
        files: &[PendingFile],
        progress: &Progress,
    ) -> Result<Vec<StagedFile>> {
        // Neighbours share a folder, so a thread makes each folder once and seldom waits for
        // another's.
        files
            .par_iter()
            .enumerate()
            .map_init(PathBuf::new, |last_folder, (number, file)| {
                progress.advance();
                let may_exist = stage.has_folder_for(file.path)
                    && (!file.is_ours || self.earlier.lists(file.path));
                let create =
                    || create_in_folder(&stage.waiting_path(number, file.path), last_folder);
                self.stage_one(file, may_exist, create)
                    .map_err(|error| self.staging_failed(file, error))
            })
            .collect()
    }

    /// Stages one file unless the folder has it already.
    fn stage_one(
        &self,
        file: &PendingFile,
        may_exist: bool,
        create: impl FnOnce() -> io::Result<File>,
    ) -> io::Result<StagedFile> {
        let target = || self.folder.join(file.path);
        if let Body::File(source) = file.body {
            let is_changed =
                !may_exist || !holds(&target(), File::open(source)?, source.metadata()?.len());
            if is_changed {
                io::copy(&mut File::open(source)?, &mut create()?)?;
            }
            return Ok(StagedFile {
                hash: 0,
                is_changed,
            });
        }
        let bytes = file.body.read()?;
        let is_changed = !may_exist || !holds(&target(), &bytes[..], bytes.len() as u64);
        if is_changed {
            create()?.write_all(&bytes)?;
        }
        let hash = self.writer.hash(&bytes);
        Ok(StagedFile { hash, is_changed })
    }

    fn staging_failed(&self, file: &PendingFile, error: io::Error) -> Diagnostic {
        match file.body {
            Body::File(source) => Diagnostic::io("copy", source, error).hint(WRITE_HINT),
            _ => failed(&self.folder.join(file.path), error),
        }
    }

    fn save(&self, list: &FileList, saved: &FileList) -> Result<()> {
        if list == saved {
            return Ok(());
        }
        let draft = self.folder.join(file_list::FOLDER).join("record");
        let path = self.folder.join(self.writer.list_path());
        fs::write(&draft, list.text())
            .and_then(|()| fs::rename(&draft, &path))
            .map_err(|error| failed(&path, error))
    }

    fn remove_stale(&self, current: &FileList) -> Result<usize> {
        let stale: FxHashSet<&str> = self
            .earlier
            .paths()
            .filter(|path| !current.lists(path))
            .collect();
        let mut removed = 0;
        for path in stale {
            if self.folders_above(path).any(|folder| folder.is_symlink()) {
                continue;
            }
            let file = self.folder.join(path);
            if file.is_file() && self.earlier.owns(&self.folder, path, self.writer) {
                fs::remove_file(&file).map_err(|error| Diagnostic::io("delete", &file, error))?;
                removed += 1;
            }
            for folder in self.folders_above(path) {
                // Removing a folder that still has files fails, which is how they are kept.
                if fs::remove_dir(&folder).is_err() && folder.exists() {
                    break;
                }
            }
        }
        Ok(removed)
    }

    /// The folders between a file and the destination, nearest first.
    fn folders_above(&self, path: &str) -> impl Iterator<Item = PathBuf> {
        folders_of(path).map(|folder| self.folder.join(folder))
    }
}

fn lock(folder: &Path) -> io::Result<File> {
    let own = folder.join(file_list::FOLDER);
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

/// In path order.
fn pending_files<'a>(outputs: &'a Outputs, edits: &'a [(String, Body)]) -> Vec<PendingFile<'a>> {
    let ours = outputs.iter().map(|output| PendingFile {
        path: &output.path,
        body: &output.body,
        is_ours: true,
    });
    let edited = edits.iter().map(|(path, body)| PendingFile {
        path,
        body,
        is_ours: false,
    });
    let mut files: Vec<_> = ours.chain(edited).collect();
    files.sort_unstable_by_key(|file| file.path);
    files
}

/// Whether the file at `path` has exactly these bytes.
fn holds(path: &Path, mut wanted: impl Read, size: u64) -> bool {
    const BLOCK: u64 = 1 << 20;
    let Ok(mut file) = File::open(path) else {
        return false;
    };
    let has_size = |meta: fs::Metadata| meta.is_file() && meta.len() == size;
    if !file.metadata().is_ok_and(has_size) {
        return false;
    }
    let mut found_block = vec![0; size.min(BLOCK) as usize];
    let mut wanted_block = vec![0; size.min(BLOCK) as usize];
    for done in (0..size).step_by(BLOCK as usize) {
        let length = (size - done).min(BLOCK) as usize;
        let is_same = file.read_exact(&mut found_block[..length]).is_ok()
            && wanted.read_exact(&mut wanted_block[..length]).is_ok()
            && found_block[..length] == wanted_block[..length];
        if !is_same {
            return false;
        }
    }
    true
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
