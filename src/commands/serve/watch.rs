//! Waits for changes to a site's sources.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::walk::is_ignored;
use crate::commands::pipeline::SOURCE_FOLDERS;
use crate::commands::report;
use crate::config;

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
    /// The file that each linked source leads to, and that source.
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
        let mut watcher =
            notify::recommended_watcher(forward).map_err(|error| failed(&root, error))?;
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

    /// Watches a source if it is a folder at the top, and whatever files it links to.
    fn add(&mut self, source: &Path) -> Result<()> {
        let path = self.root.join(source);
        if source.iter().count() == 1 && path.is_dir() {
            self.watcher
                .watch(&path, RecursiveMode::Recursive)
                .map_err(|error| failed(&path, error))?;
        }
        for entry in walkdir::WalkDir::new(&path).into_iter().flatten() {
            if entry.path_is_symlink() {
                self.add_link(entry.into_path())?;
            }
        }
        Ok(())
    }

    fn add_link(&mut self, link: PathBuf) -> Result<()> {
        let Some(target) = link.canonicalize().ok().filter(|target| target.is_file()) else {
            return Ok(());
        };
        if let Some(folder) = target.parent()
            && !self.is_watched(folder)
        {
            self.watcher
                .watch(folder, RecursiveMode::NonRecursive)
                .map_err(|error| failed(folder, error))?;
        }
        self.links.insert(target, link);
        Ok(())
    }

    fn is_watched(&self, folder: &Path) -> bool {
        let is_below = |source: &&str| folder.starts_with(self.root.join(source));
        folder == self.root || SOURCE_FOLDERS.iter().any(is_below)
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
            if may_be_metadata && path.is_dir() {
                continue;
            }
            let path = self.links.get(path).unwrap_or(path);
            if let Ok(source) = path.strip_prefix(&self.root)
                && is_source(source)
            {
                sources.push(source.to_owned());
            }
        }
        sources
    }

    /// A missing or empty file is likely one that is still being written.
    fn is_unsettled(&self, source: &Path) -> bool {
        match self.root.join(source).metadata() {
            Ok(metadata) => metadata.len() == 0,
            Err(_) => true,
        }
    }

    /// Blocks until something has changed and settled.
    pub fn next(&mut self) -> Option<BTreeSet<PathBuf>> {
        let mut changed = BTreeSet::new();
        while changed.is_empty() {
            changed.extend(self.sources(self.events.recv().ok()?));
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
        for source in &changed {
            if let Err(error) = self.add(source) {
                report::diagnostics(&[error]);
            }
        }
        Some(changed)
    }
}
