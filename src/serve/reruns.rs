//! Decides when a generator's command must run again.
//!
//! A command may write among its own sources, as it does with a list of classes. That must cause no
//! endless series of runs, and a save during a run must not be lost.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::SystemTime;

use super::scope::Scope;

/// A change is the command's own if it has come with every run so far, of at least this many...
const FEWEST_RUNS: usize = 3;
/// ...or with this many in a row.
const MOST_RUNS: usize = 10;

/// The size and the time of each source.
type Stamps = BTreeMap<PathBuf, (u64, Option<SystemTime>)>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Edited(PathBuf),
    /// Any file, since a command may give its own new names each time.
    AddedOrRemoved,
}

pub struct Reruns {
    scope: Scope,
    /// When the latest run began or ended.
    stamps: Stamps,
    runs: usize,
    /// For each change during the latest run, with how many runs in a row it has come.
    streaks: BTreeMap<Change, usize>,
    /// The saves that began this series of runs. An author may go on with them.
    saves: BTreeSet<Change>,
}

impl Reruns {
    /// Just before the first run.
    pub fn new(scope: Scope) -> Self {
        Self {
            stamps: stamps(&scope),
            scope,
            runs: 0,
            streaks: BTreeMap::new(),
            saves: BTreeSet::new(),
        }
    }

    /// What has changed since the last look.
    fn look(&mut self) -> BTreeSet<Change> {
        let earlier = std::mem::replace(&mut self.stamps, stamps(&self.scope));
        let change = |path: &PathBuf| match (earlier.get(path), self.stamps.get(path)) {
            (Some(old), Some(new)) => (old != new).then(|| Change::Edited(path.clone())),
            _ => Some(Change::AddedOrRemoved),
        };
        earlier
            .keys()
            .chain(self.stamps.keys())
            .filter_map(change)
            .collect()
    }

    fn is_own(&self, change: &Change) -> bool {
        let needed = self.runs.clamp(FEWEST_RUNS, MOST_RUNS);
        self.streaks.get(change).is_some_and(|runs| *runs >= needed)
    }

    /// While no command runs.
    pub fn is_needed(&mut self) -> bool {
        let changes = self.look();
        let is_save =
            |change: &&Change| matches!(change, Change::Edited(_)) && !self.is_own(change);
        self.saves = changes.iter().filter(is_save).cloned().collect();
        !changes.is_empty()
    }

    /// When a run has ended.
    pub fn is_needed_again(&mut self) -> bool {
        let changes = self.look();
        // A file that the first run has added is edited only from the second on.
        let unseen =
            usize::from(self.runs == 1 && self.streaks.contains_key(&Change::AddedOrRemoved));
        let streak = |change: &Change| {
            (
                change.clone(),
                self.streaks.get(change).unwrap_or(&unseen) + 1,
            )
        };
        self.streaks = changes.iter().map(streak).collect();
        self.runs += 1;
        changes
            .iter()
            .any(|change| self.saves.contains(change) || !self.is_own(change))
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
