//! Resized photos from earlier runs, by a hash of all that they were made from. The cache only saves
//! time, so a failure to read or write it is no error.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use crate::base::memo::Fingerprint;

/// Names another folder for it, such as one that a host keeps between deploys.
const FOLDER_VARIABLE: &str = "TOOLPRESS_CACHE";
const EXTENSION: &str = ".photo";

#[derive(Clone)]
pub struct Cache {
    folder: PathBuf,
}

impl Cache {
    pub fn of(site: &Path) -> Self {
        let named = std::env::var_os(FOLDER_VARIABLE).filter(|folder| !folder.is_empty());
        let top = named.map_or_else(|| site.join(".toolpress/cache"), PathBuf::from);
        Self {
            folder: top.join("photos"),
        }
    }

    fn path(&self, key: Fingerprint) -> PathBuf {
        self.folder.join(format!("{key:032x}{EXTENSION}"))
    }

    /// An entry ends with a hash of the rest, so one that a crash has spoiled is made again.
    pub fn get(&self, key: Fingerprint) -> Option<Vec<u8>> {
        let entry = fs::read(self.path(key)).ok()?;
        let (bytes, hash) = entry.split_last_chunk()?;
        (xxh3_64(bytes).to_le_bytes() == *hash).then(|| bytes.to_vec())
    }

    pub fn put(&self, key: Fingerprint, bytes: &[u8]) {
        let write = || -> io::Result<()> {
            fs::create_dir_all(&self.folder)?;
            // The preview of a draft puts its photos here, and they mustn't reach a repository.
            let ignore_file = self.folder.join(".gitignore");
            if !ignore_file.exists() {
                fs::write(ignore_file, "*\n")?;
            }
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            file.write_all(bytes)?;
            file.write_all(&xxh3_64(bytes).to_le_bytes())?;
            file.persist(self.path(key))?;
            Ok(())
        };
        let _ = write();
    }

    /// Deletes the other entries, so the cache has nothing that the site doesn't publish.
    pub fn keep_only(&self, keys: &FxHashSet<Fingerprint>) {
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let digits = name.to_str().and_then(|name| name.strip_suffix(EXTENSION));
            let key = digits.and_then(|digits| Fingerprint::from_str_radix(digits, 16).ok());
            if key.is_some_and(|key| !keys.contains(&key) && entry.path() == self.path(key)) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
