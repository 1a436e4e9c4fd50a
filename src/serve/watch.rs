//! Waits for changes to a site's sources, and to what another generator has made of them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant, SystemTime};

use jiff::Timestamp;
use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use super::scope::Scope;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::walk::{is_probe, real_path};
use crate::report;

/// One save is several events. It is over once none has come for this long.
const QUIET: Duration = Duration::from_millis(10);
/// Some editors remove a file a moment before they write it anew.
const QUIET_AFTER_REMOVAL: Duration = Duration::from_millis(50);
/// A generator writes many files, with pauses between them.
const QUIET_AFTER_OUTPUT: Duration = Duration::from_millis(150);
/// A stream of changes still gets a rebuild after this many times the quiet.
const LONGEST_WAIT: u32 = 100;
/// How often to look at the clock, and for a folder that was replaced.
const TICK: Duration = Duration::from_millis(100);

/// Sources by their paths below the site's folder, and all else by absolute ones.
pub type Changes = BTreeSet<PathBuf>;

pub struct Watch {
    scope: Scope,
    /// The site's folder, without links.
    root: PathBuf,
    /// Of the site's folder and the scope's others, when watching began.
    identities: Vec<Option<Identity>>,
    watcher: RecommendedWatcher,
    sender: Sender<notify::Result<Event>>,
    events: Receiver<notify::Result<Event>>,
    /// Each link among the sources, by its path below the root, and the file or folder that it
    /// leads to.
    links: BTreeMap<PathBuf, PathBuf>,
}

/// Tells a folder from one that has taken its place. A file system may give that the same number.
type Identity = (u64, Option<SystemTime>);

fn identities(scope: &Scope) -> Vec<Option<Identity>> {
    let identity = |folder: &PathBuf| {
        let metadata = folder.metadata().ok()?;
        #[cfg(unix)]
        let number = std::os::unix::fs::MetadataExt::ino(&metadata);
        #[cfg(not(unix))]
        let number = 0;
        Some((number, metadata.created().ok()))
    };
    [&scope.site]
        .into_iter()
        .chain(&scope.other_folders)
        .map(identity)
        .collect()
}

fn watcher(sender: Sender<notify::Result<Event>>, site: &Path) -> Result<RecommendedWatcher> {
    let forward = move |event: notify::Result<Event>| {
        if !event.as_ref().is_ok_and(is_read) {
            let _ = sender.send(event);
        }
    };
    // Only Linux would follow links, and only those that are there at the start.
    let settings = notify::Config::default().with_follow_symlinks(false);
    RecommendedWatcher::new(forward, settings).map_err(|error| failed(site, error))
}

fn failed(path: &Path, error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::io("watch", path, error)
        .hint("on Linux, raise fs.inotify.max_user_watches and max_user_instances")
}

/// Our own reading of the sources is an event too.
fn is_read(event: &Event) -> bool {
    match event.kind {
        EventKind::Access(access) => access != AccessKind::Close(AccessMode::Write),
        _ => false,
    }
}

impl Watch {
    pub fn start(scope: Scope) -> Result<Self> {
        let root = scope.site.canonicalize().map_err(|error| {
            Diagnostic::io("open", &scope.site, error).hint("name the site's folder")
        })?;
        let (sender, events) = mpsc::channel();
        let mut watch = Self {
            watcher: watcher(sender.clone(), &root)?,
            identities: identities(&scope),
            scope,
            root,
            sender,
            events,
            links: BTreeMap::new(),
        };
        watch.add_all()?;
        Ok(watch)
    }

    /// Watches folders rather than files, so that a file which is replaced by a rename stays
    /// watched.
    fn add_all(&mut self) -> Result<()> {
        self.watch(&self.root.clone(), RecursiveMode::NonRecursive)?;
        for source in self.top_sources() {
            self.add(&source)?;
        }
        for folder in self.scope.other_folders.clone() {
            self.watch(&folder, RecursiveMode::Recursive)?;
        }
        Ok(())
    }

    fn top_sources(&self) -> Vec<PathBuf> {
        let entries = self.root.read_dir().into_iter().flatten().flatten();
        let names = entries.map(|entry| PathBuf::from(entry.file_name()));
        names.filter(|name| self.scope.is_source(name)).collect()
    }

    /// A watch stays with a folder that is moved or deleted, so one that takes its place needs new
    /// ones. Gives the folders of which that holds.
    fn follow_replaced(&mut self) -> Vec<PathBuf> {
        let latest = identities(&self.scope);
        let earlier = std::mem::replace(&mut self.identities, latest.clone());
        let folders = [&self.scope.site]
            .into_iter()
            .chain(&self.scope.other_folders);
        let replaced: Vec<PathBuf> = folders
            .zip(earlier.iter().zip(&latest))
            .filter(|(_, (earlier, latest))| earlier != latest)
            .map(|(folder, _)| folder.clone())
            .collect();
        if !replaced.is_empty()
            && let Err(error) = self.start_again()
        {
            report::diagnostics(&[error]);
        }
        replaced
    }

    fn start_again(&mut self) -> Result<()> {
        self.root = real_path(&self.scope.site);
        self.links.clear();
        let fresh = watcher(self.sender.clone(), &self.root)?;
        // It goes on until the new one is ready, so that no change falls between them.
        let _earlier = std::mem::replace(&mut self.watcher, fresh);
        self.add_all()
    }

    /// Watches a source if it is a folder at the top, and all that it links to.
    fn add(&mut self, source: &Path) -> Result<()> {
        let path = self.root.join(source);
        if source.iter().count() == 1 && path.is_dir() && !path.is_symlink() {
            self.watch(&path, RecursiveMode::Recursive)?;
        }
        for entry in self.scope.walk(&self.root, source) {
            if entry.path().is_symlink()
                && let Ok(link) = entry.path().strip_prefix(&self.root)
                && let Ok(target) = entry.path().canonicalize()
            {
                self.add_link(link, target)?;
            }
        }
        Ok(())
    }

    /// The target's folder tells when the target is replaced.
    fn add_link(&mut self, link: &Path, target: PathBuf) -> Result<()> {
        self.links.remove(link);
        if let Some(folder) = target.parent()
            && !self.is_in_watched_tree(folder)
        {
            if folder != self.root {
                self.watch(folder, RecursiveMode::NonRecursive)?;
            }
            if target.is_dir() {
                self.watch(&target, RecursiveMode::Recursive)?;
            }
        }
        self.links.insert(link.to_owned(), target);
        Ok(())
    }

    /// A folder that isn't there will be noticed when it is.
    fn watch(&mut self, folder: &Path, mode: RecursiveMode) -> Result<()> {
        match self.watcher.watch(folder, mode) {
            Err(error)
                if matches!(error.kind, notify::ErrorKind::PathNotFound) || !folder.exists() =>
            {
                Ok(())
            }
            watched => watched.map_err(|error| failed(folder, error)),
        }
    }

    fn is_in_watched_tree(&self, folder: &Path) -> bool {
        let top = folder
            .strip_prefix(&self.root)
            .ok()
            .and_then(|below| below.iter().next());
        top.is_some_and(|top| self.scope.is_source(Path::new(top)))
            || self.links.values().any(|tree| folder.starts_with(tree))
    }

    /// What an event is about.
    fn changes(&self, event: notify::Result<Event>) -> Vec<PathBuf> {
        let event = match event {
            Ok(event) if !event.need_rescan() => event,
            // Events were lost, so anything may have changed.
            _ => return self.top_sources(),
        };
        let may_be_metadata = matches!(
            event.kind,
            EventKind::Modify(ModifyKind::Metadata(_) | ModifyKind::Any)
        );
        let mut changes = Vec::new();
        for path in &event.paths {
            // A folder's own times change with every swap file in it.
            if (may_be_metadata && path.is_dir()) || is_probe(path) {
                continue;
            }
            changes.extend(
                self.names_of(path)
                    .filter(|source| self.scope.is_source(source)),
            );
            if self.scope.is_in_other_folder(path) {
                changes.push(path.clone());
            }
        }
        changes
    }

    /// The paths below the site's folder that lead to a real path.
    fn names_of(&self, real: &Path) -> impl Iterator<Item = PathBuf> {
        let direct = real.strip_prefix(&self.root).map(PathBuf::from);
        let linked = self.links.iter().filter_map(move |(link, target)| {
            let below = real.strip_prefix(target).ok()?;
            Some(link.iter().chain(below).collect())
        });
        direct.into_iter().chain(linked)
    }

    /// A missing or empty file is likely one that is still being written.
    fn is_unsettled(&self, source: &Path) -> bool {
        match self.root.join(source).metadata() {
            Ok(metadata) => metadata.len() == 0,
            Err(_) => true,
        }
    }

    /// How long nothing must happen for these changes to count as whole.
    fn quiet_after(&self, changed: &Changes) -> Duration {
        if changed.iter().any(|path| path.is_absolute()) {
            QUIET_AFTER_OUTPUT
        } else if changed.iter().any(|source| self.is_unsettled(source)) {
            QUIET_AFTER_REMOVAL
        } else {
            QUIET
        }
    }

    /// Blocks until something has changed and settled, or with no changes until it is `due`.
    pub fn next(&mut self, due: Option<Timestamp>) -> Changes {
        let mut changed = Changes::new();
        while changed.is_empty() {
            changed.extend(self.follow_replaced());
            if let Ok(event) = self.events.recv_timeout(TICK) {
                changed.extend(self.changes(event));
            }
            // The clock is read anew each time, since the machine may have slept.
            if changed.is_empty() && due.is_some_and(|due| due <= Timestamp::now()) {
                return changed;
            }
        }
        let started = Instant::now();
        let mut quiet = QUIET;
        while started.elapsed() < quiet * LONGEST_WAIT {
            if let Ok(event) = self.events.recv_timeout(quiet) {
                changed.extend(self.changes(event));
                continue;
            }
            let replaced = self.follow_replaced();
            let is_new = !replaced.is_empty();
            changed.extend(replaced);
            let needed = self.quiet_after(&changed);
            if needed <= quiet && !is_new {
                break;
            }
            quiet = needed;
        }
        self.add_new(&changed);
        changed
    }

    /// What has changed so far, without waiting.
    pub fn take(&mut self) -> Changes {
        let mut changed = Changes::from_iter(self.follow_replaced());
        changed.extend(self.events.try_iter().flat_map(|event| self.changes(event)));
        self.add_new(&changed);
        changed
    }

    fn add_new(&mut self, changed: &Changes) {
        self.links
            .retain(|link, _| self.root.join(link).is_symlink());
        for source in changed.iter().filter(|path| path.is_relative()) {
            if let Err(error) = self.add(source) {
                report::diagnostics(&[error]);
            }
        }
    }
}
