//! Decides when a generator's command must run again.
//!
//! A command may write among its own sources, as it does with a log. That must cause no endless
//! series of runs, and a save during a run must not be lost.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::SystemTime;

use super::scope::Scope;

/// A file that has changed during this many runs in a row is the command's own.
const OWN_AFTER: usize = 3;

/// The size and the time of each source.
type Stamps = BTreeMap<PathBuf, (u64, Option<SystemTime>)>;

pub struct Reruns {
    scope: Scope,
    /// When the latest run began or ended.
    stamps: Stamps,
    /// For each file that changed during the latest run, in how many runs in a row it has.
    streaks: BTreeMap<PathBuf, usize>,
    /// The files whose saves began this series of runs. An author may go on saving them.
    saved: BTreeSet<PathBuf>,
    is_first_of_series: bool,
}

impl Reruns {
    /// Just before the first run.
    pub fn new(scope: Scope) -> Self {
        Self {
            stamps: stamps(&scope),
            scope,
            streaks: BTreeMap::new(),
            saved: BTreeSet::new(),
            is_first_of_series: true,
        }
    }

    /// Each file that differs from the last look, and whether it was there both times.
    fn look(&mut self) -> BTreeMap<PathBuf, bool> {
        let earlier = std::mem::replace(&mut self.stamps, stamps(&self.scope));
        let paths = earlier.keys().chain(self.stamps.keys());
        paths
            .filter(|path| earlier.get(*path) != self.stamps.get(*path))
            .map(|path| {
                (
                    path.clone(),
                    earlier.contains_key(path) && self.stamps.contains_key(path),
                )
            })
            .collect()
    }

    fn is_own(&self, path: &PathBuf) -> bool {
        self.streaks
            .get(path)
            .is_some_and(|runs| *runs >= OWN_AFTER)
    }

    /// While no command runs.
    pub fn is_needed(&mut self) -> bool {
        let changed = self.look();
        self.saved = changed
            .keys()
            .filter(|path| !self.is_own(path))
            .cloned()
            .collect();
        self.is_first_of_series = true;
        !changed.is_empty()
    }

    /// When a run has ended.
    pub fn is_needed_again(&mut self) -> bool {
        let changed = self.look();
        let streak = |path: &PathBuf| (path.clone(), self.streaks.get(path).unwrap_or(&0) + 1);
        self.streaks = changed.keys().map(streak).collect();
        // A command may also give its files new names each time.
        let counts_new_files = std::mem::take(&mut self.is_first_of_series);
        changed.iter().any(|(path, was_edited)| {
            (*was_edited || counts_new_files) && (self.saved.contains(path) || !self.is_own(path))
        })
    }
}

fn stamps(scope: &Scope) -> Stamps {
    let stamp = |entry: walkdir::DirEntry| {
        let metadata = entry.metadata().ok()?;
        Some((
            entry.into_path(),
            (metadata.len(), metadata.modified().ok()),
        ))
    };
    scope.source_files().filter_map(stamp).collect()
}
