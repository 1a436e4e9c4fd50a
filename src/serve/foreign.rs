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
use crate::pipeline::run::Request;

/// A generator that has written nothing for this long has finished.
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
    running: Option<Child>,
    /// Until a run has succeeded, the command may be one that goes on watching the sources.
    may_watch: bool,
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
            may_watch: !request.is_behind,
            failure: None,
            is_outdated: false,
            started: Timestamp::now(),
        })
    }

    /// Calls `ready` after the first build, and returns only if the server can't start.
    pub fn follow(mut self, ready: impl FnOnce() -> Result<()>) -> Result<()> {
        if !self.command.is_empty() {
            self.run()?;
        }
        self.show();
        ready()?;
        let stage = self.stage;
        loop {
            let changed = if self.is_outdated {
                Changes::new()
            } else {
                self.next_changes()
            };
            let cause = "the generator's run";
            if self.is_outdated {
                stage.narrate(&changed, cause, || {
                    if let Err(error) = self.run() {
                        self.failure = Some(error);
                    }
                    self.show();
                });
            } else if self.failure.is_some() || !self.is_emptied() {
                stage.narrate(&changed, cause, || self.show_after(&changed));
            }
        }
    }

    /// Whether the folder has lost its pages, which the generator will write anew.
    fn is_emptied(&self) -> bool {
        let had_pages = self.stage.state().site.is_none_or(|site| site.pages > 0);
        had_pages && !self.snapshots.has_pages()
    }

    /// Where the generator works on its own, the sources and the output may not fit until it rests.
    fn show_after(&mut self, changed: &Changes) {
        let is_alone = self.reruns.is_none() || self.running.is_some();
        let is_of_data = changed
            .iter()
            .any(|path| path.is_relative() && is_data(path));
        if is_alone && !is_of_data {
            loop {
                if self.is_emptied() || self.show_if_good() {
                    return;
                }
                if self.watch.next(Some(Timestamp::now() + REST)).is_empty() {
                    break;
                }
            }
        }
        self.show();
    }

    /// Waits until the command has ended, or rests like one that watches.
    fn run(&mut self) -> Result<()> {
        self.is_outdated = false;
        self.running = Some(Child::start(
            self.command,
            &self.request.site,
            self.request.is_behind,
        )?);
        self.failure = None;
        let mut last_written = Instant::now();
        while !self.has_ended() {
            if self.watch.take().iter().any(|path| path.is_absolute()) {
                last_written = Instant::now();
            }
            if self.may_watch && last_written.elapsed() > REST {
                if self.snapshots.has_pages() {
                    break;
                }
                last_written = Instant::now();
            }
            std::thread::sleep(POLL);
        }
        Ok(())
    }

    /// Whether the running command has just ended.
    fn has_ended(&mut self) -> bool {
        let Some(outcome) = self.running.as_mut().and_then(Child::outcome) else {
            return false;
        };
        self.running = None;
        self.failure = outcome.err();
        self.may_watch &= self.failure.is_some();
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
            // An answer from data needn't wait for the generator, and a plugin's takes seconds.
            if self.is_outdated
                && (self.request.is_behind || changed.iter().any(|path| is_data(path)))
            {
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
        match &self.failure {
            Some(failure) => self.stage.show_failed_command(failure.clone()),
            None => {
                let (outcome, has_same_pages) = self.snapshots.take(self.request);
                self.stage.show(outcome, has_same_pages);
            }
        }
    }

    /// For output that is older than the sources, whose errors the generator may be about to mend.
    fn show_if_good(&mut self) -> bool {
        if self.failure.is_some() {
            return false;
        }
        self.started = Timestamp::now();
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
