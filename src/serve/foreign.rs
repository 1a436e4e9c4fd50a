//! Follows another generator: runs its command, if there is one, and adds the tools to what it writes.

use std::ffi::OsString;
use std::path::Path;
use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::child::Child;
use super::reruns::Reruns;
use super::scope::Scope;
use super::snapshot::Snapshots;
use super::stage::Stage;
use super::watch::{Changes, Watch};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::formats::Format;
use crate::pipeline::run::{Outcome, Request};

/// A first run that has written pages and then rests this long is taken to watch the sources itself.
const REST: Duration = Duration::from_secs(3);
const POLL: Duration = Duration::from_millis(5);

pub struct Generator<'a> {
    request: &'a Request,
    /// Empty if the author runs the generator.
    command: &'a [OsString],
    watch: Watch,
    stage: &'a Stage,
    snapshots: Snapshots,
    /// `None` without a command.
    reruns: Option<Reruns>,
    /// A first run that hasn't ended.
    running: Option<Child>,
    /// Why the latest run failed. What it has left in the folder is no site.
    failure: Option<Diagnostic>,
    /// Whether a source has changed during the latest run.
    is_outdated: bool,
    /// When the latest snapshot began.
    started: Timestamp,
}

impl<'a> Generator<'a> {
    pub fn new(
        request: &'a Request,
        folder: &Path,
        command: &'a [OsString],
        stage: &'a Stage,
    ) -> Result<Self> {
        let scope = Scope::foreign(request, folder);
        Ok(Self {
            request,
            command,
            watch: Watch::start(scope.clone())?,
            stage,
            snapshots: Snapshots::of(folder),
            reruns: (!command.is_empty()).then(|| Reruns::new(scope)),
            running: None,
            failure: None,
            is_outdated: false,
            started: Timestamp::now(),
        })
    }

    /// Calls `ready` after the first build, and returns only if the server can't start.
    pub fn follow(mut self, ready: impl FnOnce() -> Result<()>) -> Result<()> {
        if !self.command.is_empty() {
            self.run_first()?;
        }
        self.show();
        ready()?;
        let (stage, mut changed) = (self.stage, Changes::new());
        loop {
            if !self.is_outdated {
                changed = self.next_changes();
            }
            if self.is_outdated {
                stage.narrate(&changed, || {
                    self.run_again();
                    self.show();
                });
            } else if self.failure.is_some() || self.snapshots.has_pages() {
                stage.narrate(&changed, || self.show_after(&changed));
            }
        }
    }

    /// A page's source may not fit the output until the generator has seen it too.
    fn show_after(&mut self, changed: &Changes) {
        let awaits_generator = !changed.is_empty()
            && !changed
                .iter()
                .any(|path| path.is_absolute() || is_data(path));
        if awaits_generator && (self.reruns.is_none() || self.running.is_some()) {
            if self.show_if_good() {
                return;
            }
            self.watch.next(Some(Timestamp::now() + REST));
            if !self.snapshots.has_pages() {
                return;
            }
        }
        self.show();
    }

    fn start(&self) -> Result<Child> {
        Child::start(self.command, &self.request.site, !self.stage.is_quiet)
    }

    fn run_first(&mut self) -> Result<()> {
        self.running = Some(self.start()?);
        let mut last_written = None;
        while !self.has_ended() {
            if self.watch.take().iter().any(|path| path.is_absolute()) {
                last_written = Some(Instant::now());
            }
            if last_written.take_if(|time| time.elapsed() > REST).is_some()
                && self.snapshots.has_pages()
            {
                break;
            }
            std::thread::sleep(POLL);
        }
        Ok(())
    }

    fn run_again(&mut self) {
        match self.start() {
            Ok(child) => {
                self.running = Some(child);
                while !self.has_ended() {
                    std::thread::sleep(POLL);
                }
            }
            Err(error) => (self.failure, self.is_outdated) = (Some(error), false),
        }
    }

    /// Whether the running command has just ended.
    fn has_ended(&mut self) -> bool {
        let Some(outcome) = self.running.as_mut().and_then(Child::outcome) else {
            return false;
        };
        self.running = None;
        self.failure = outcome.err();
        // The snapshot that follows has all that was written so far.
        self.watch.take();
        self.is_outdated = self.reruns.as_mut().is_some_and(Reruns::is_needed_again);
        true
    }

    /// Waits until there is something to do.
    fn next_changes(&mut self) -> Changes {
        while self.running.is_some() {
            let changed = self.watch.next(Some(Timestamp::now()));
            if self.has_ended() || !changed.is_empty() {
                return changed;
            }
        }
        loop {
            let changed = self.watch.next(self.stage.next_due(self.started));
            self.is_outdated = self.reruns.as_mut().is_some_and(Reruns::is_needed);
            // An answer from data needn't wait for a slow generator.
            if self.is_outdated && changed.iter().any(|path| is_data(path)) {
                self.show_if_good();
            }
            if self.is_outdated || self.failure.is_none() {
                return changed;
            }
            self.started = Timestamp::now();
        }
    }

    fn show(&mut self) {
        self.started = Timestamp::now();
        let (outcome, has_same_pages) = match &self.failure {
            Some(failure) => (Outcome::new(None, vec![failure.clone()]), false),
            None => self.snapshots.take(self.request),
        };
        self.stage.show(outcome, has_same_pages);
    }

    /// For output that is older than the sources, whose errors the generator may be about to mend.
    fn show_if_good(&mut self) -> bool {
        if self.failure.is_some() {
            return false;
        }
        let (outcome, has_same_pages) = self.snapshots.take(self.request);
        let is_good = outcome.value.is_some();
        if is_good {
            self.stage.show(outcome, has_same_pages);
        }
        is_good
    }
}

fn is_data(path: &Path) -> bool {
    Format::of_file(&path.to_string_lossy()).is_some()
}
