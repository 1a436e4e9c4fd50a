//! Waits for changes to a site's sources.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use walkdir::{DirEntry, WalkDir};

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::walk::{is_ignored, is_probe};
use crate::config;
use crate::pipeline::SOURCE_FOLDERS;
use crate::report;

/// One save is several events. It is over once none has come for this long.
const QUIET: Duration = Duration::from_millis(10);
/// Some editors remove a file a moment before they write it anew.
const QUIET_AFTER_REMOVAL: Duration = Duration::from_millis(50);
/// A stream of changes still gets a rebuild this often.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

pub struct Watch {
    root: PathBuf,
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    /// Each link among the sources, by its path below the root, and the file or folder that it
    /// leads to.
    links: BTreeMap<PathBuf, PathBuf>,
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

/// `path` is relative to the site's folder.
fn is_source(path: &Path) -> bool {
    let mut names = path.iter().map(|name| name.to_string_lossy());
    let is_top = |name: &str| SOURCE_FOLDERS.contains(&name) || config::NAMES.contains(&name);
    names.next().is_some_and(|top| is_top(&top)) && !names.any(|name| is_ignored(&name))
}

impl Watch {
    /// Watches folders rather than files, so that a file which is replaced by a rename stays
    /// watched.
    pub fn start(site: &Path) -> Result<Self> {
        let root = site
            .canonicalize()
            .map_err(|error| Diagnostic::io("open", site, error).hint("name the site's folder"))?;
        let (sender, events) = mpsc::channel();
        let forward = move |event: notify::Result<Event>| {
            if !event.as_ref().is_ok_and(is_read) {
                let _ = sender.send(event);
            }
        };
        // Only Linux would follow links, and only those that are there at the start.
        let settings = notify::Config::default().with_follow_symlinks(false);
        let mut watcher =
            RecommendedWatcher::new(forward, settings).map_err(|error| failed(&root, error))?;
        watcher
            .watch(&root, RecursiveMode::NonRecursive)
            .map_err(|error| failed(&root, error))?;
        let mut watch = Self {
            root,
            watcher,
            events,
            links: BTreeMap::new(),
        };
        for source in SOURCE_FOLDERS.into_iter().chain(config::NAMES) {
            watch.add(Path::new(source))?;
        }
        Ok(watch)
    }

    /// Watches a source if it is a folder at the top, and all that it links to.
    fn add(&mut self, source: &Path) -> Result<()> {
        let path = self.root.join(source);
        if source.iter().count() == 1 && path.is_dir() && !path.is_symlink() {
            self.watch(&path, RecursiveMode::Recursive)?;
        }
        let is_wanted = |entry: &DirEntry| !is_ignored(&entry.file_name().to_string_lossy());
        let walk = WalkDir::new(&path).follow_links(true).into_iter();
        for entry in walk.filter_entry(is_wanted).flatten() {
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

    fn watch(&mut self, folder: &Path, mode: RecursiveMode) -> Result<()> {
        let watched = self.watcher.watch(folder, mode);
        watched.map_err(|error| failed(folder, error))
    }

    fn is_in_watched_tree(&self, folder: &Path) -> bool {
        let tops = SOURCE_FOLDERS.map(|source| self.root.join(source));
        let mut trees = tops.iter().chain(self.links.values());
        trees.any(|tree| folder.starts_with(tree))
    }

    /// The sources that an event is about, below the site's folder.
    fn sources(&self, event: notify::Result<Event>) -> Vec<PathBuf> {
        let event = match event {
            Ok(event) if !event.need_rescan() => event,
            // Events were lost, so anything may have changed.
            _ => return SOURCE_FOLDERS.map(PathBuf::from).into(),
        };
        let may_be_metadata = matches!(
            event.kind,
            EventKind::Modify(ModifyKind::Metadata(_) | ModifyKind::Any)
        );
        let mut sources = Vec::new();
        for path in &event.paths {
            // A folder's own times change with every swap file in it.
            if (may_be_metadata && path.is_dir()) || is_probe(path) {
                continue;
            }
            sources.extend(self.names_of(path).filter(|source| is_source(source)));
        }
        sources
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

    /// Blocks until something has changed and settled, or with no changes until it is `due`.
    pub fn next(&mut self, due: Option<Timestamp>) -> Option<BTreeSet<PathBuf>> {
        let mut changed = BTreeSet::new();
        while changed.is_empty() {
            // The clock is read anew each time, since the machine may have slept.
            match self.events.recv_timeout(LONGEST_WAIT) {
                Ok(event) => changed.extend(self.sources(event)),
                Err(RecvTimeoutError::Timeout)
                    if due.is_some_and(|due| due <= Timestamp::now()) =>
                {
                    return Some(changed);
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return None,
            }
        }
        let started = Instant::now();
        let mut quiet = QUIET;
        while started.elapsed() < LONGEST_WAIT {
            if let Ok(event) = self.events.recv_timeout(quiet) {
                changed.extend(self.sources(event));
            } else if quiet == QUIET && changed.iter().any(|source| self.is_unsettled(source)) {
                quiet = QUIET_AFTER_REMOVAL;
            } else {
                break;
            }
        }
        self.links
            .retain(|link, _| self.root.join(link).is_symlink());
        for source in &changed {
            if let Err(error) = self.add(source) {
                report::diagnostics(&[error]);
            }
        }
        Some(changed)
    }
}
