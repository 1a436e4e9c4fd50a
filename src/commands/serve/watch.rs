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

impl Watch {
    /// Watches folders rather than files, so that a file which is replaced by a rename stays watched.
    pub fn start(site: &Path) -> Result<Self> {
        let root = site
            .canonicalize()
            .map_err(|error| Diagnostic::io("open", site, error).hint("name the site's folder"))?;
        let (sender, events) = mpsc::channel();
        // Our own reading of the sources is an event too.
        let is_read = |event: &Event| matches!(event.kind, EventKind::Access(access) if access != AccessKind::Close(AccessMode::Write));
        let forward = move |event: notify::Result<Event>| {
            _ = event.as_ref().is_ok_and(is_read) || sender.send(event).is_ok()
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
        SOURCE_FOLDERS
            .into_iter()
            .chain(config::NAMES)
            .try_for_each(|source| watch.add(Path::new(source)))?;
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
        let entries = walkdir::WalkDir::new(&path)
            .into_iter()
            .flatten()
            .filter(|entry| entry.path_is_symlink());
        for (target, link) in entries.filter_map(|link| {
            Some((
                link.path()
                    .canonicalize()
                    .ok()
                    .filter(|target| target.is_file())?,
                link,
            ))
        }) {
            let is_watched = |folder: &&Path| {
                *folder == self.root
                    || SOURCE_FOLDERS
                        .iter()
                        .any(|source| folder.starts_with(self.root.join(source)))
            };
            if let Some(folder) = target.parent().filter(|folder| !is_watched(folder)) {
                self.watcher
                    .watch(folder, RecursiveMode::NonRecursive)
                    .map_err(|error| failed(folder, error))?;
            }
            self.links.insert(target, link.into_path());
        }
        Ok(())
    }

    /// The sources that an event is about, below the site's folder.
    fn sources(&self, event: notify::Result<Event>) -> Vec<PathBuf> {
        let event = match event {
            Ok(event) if !event.need_rescan() => event,
            // Events were lost, so anything may have changed.
            _ => return SOURCE_FOLDERS.map(PathBuf::from).into(),
        };
        let is_source = |path: &&Path| {
            let mut names = path.iter().map(|name| name.to_string_lossy());
            let is_top =
                |name: &str| SOURCE_FOLDERS.contains(&name) || config::NAMES.contains(&name);
            names.next().is_some_and(|top| is_top(&top)) && !names.any(|name| is_ignored(&name))
        };
        // A folder's own times change with every swap file in it.
        let is_noise = |path: &Path| {
            matches!(
                event.kind,
                EventKind::Modify(ModifyKind::Metadata(_) | ModifyKind::Any)
            ) && path.is_dir()
        };
        event
            .paths
            .iter()
            .filter(|path| !is_noise(path))
            .filter_map(|path| {
                self.links
                    .get(path)
                    .unwrap_or(path)
                    .strip_prefix(&self.root)
                    .ok()
            })
            .filter(is_source)
            .map(Path::to_owned)
            .collect()
    }

    /// Blocks until something has changed and settled.
    pub fn next(&mut self) -> Option<BTreeSet<PathBuf>> {
        let mut changed = BTreeSet::new();
        while changed.is_empty() {
            changed.extend(self.sources(self.events.recv().ok()?));
        }
        let started = Instant::now();
        let mut is_patient = false;
        while started.elapsed() < LONGEST_WAIT {
            // An empty file is likely one that is still being written.
            let is_unsettled = |path: &PathBuf| {
                self.root
                    .join(path)
                    .metadata()
                    .map_or(true, |meta| meta.len() == 0)
            };
            let wait = if is_patient {
                QUIET_AFTER_REMOVAL
            } else {
                QUIET
            };
            match self.events.recv_timeout(wait) {
                Ok(event) => changed.extend(self.sources(event)),
                Err(_) if !is_patient && changed.iter().any(is_unsettled) => is_patient = true,
                Err(_) => break,
            }
        }
        for source in &changed {
            report::diagnostics(self.add(source).err().as_slice());
        }
        Some(changed)
    }
}
