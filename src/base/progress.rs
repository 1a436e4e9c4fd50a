//! A progress bar on the terminal, which appears only once a run has taken a second.

use std::io::{IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// The default shows nothing.
#[derive(Default)]
pub struct Progress(Option<DelayedBar>);

struct DelayedBar {
    bar: ProgressBar,
    /// Dropping this ends the timer's wait.
    alive: Sender<()>,
    timer: JoinHandle<()>,
}

impl Progress {
    pub fn on_terminal() -> Self {
        if !std::io::stderr().is_terminal() {
            return Self(None);
        }
        let bar = ProgressBar::hidden();
        if let Ok(style) = ProgressStyle::with_template("{msg:10} {bar:30} {pos}/{len}") {
            bar.set_style(style);
        }
        let (alive, ended) = mpsc::channel();
        let shown = bar.clone();
        let timer = std::thread::spawn(move || {
            if ended.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout) {
                shown.set_draw_target(ProgressDrawTarget::stderr());
                shown.tick();
            }
        });
        Self(Some(DelayedBar { bar, alive, timer }))
    }

    pub fn start(&self, step: &'static str, length: usize) {
        if let Some(DelayedBar { bar, .. }) = &self.0 {
            bar.set_position(0);
            bar.set_length(length as u64);
            bar.set_message(step);
        }
    }

    pub fn start_long(&self, name: &'static str, length: usize) -> LongStep<'_> {
        self.start(name, length);
        LongStep {
            progress: self,
            name,
            length,
            state: Mutex::new((0, Instant::now())),
        }
    }

    pub fn advance(&self) {
        if let Some(DelayedBar { bar, .. }) = &self.0 {
            bar.inc(1);
        }
    }
}

/// A step that may take minutes. Without a terminal, as in a host's log, it prints a line now and then.
pub struct LongStep<'a> {
    progress: &'a Progress,
    name: &'static str,
    length: usize,
    /// How many are done, and when that was last said.
    state: Mutex<(usize, Instant)>,
}

impl LongStep<'_> {
    pub fn advance(&self) {
        const PAUSE: Duration = Duration::from_secs(3);
        self.progress.advance();
        let (done, said) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        *done += 1;
        if self.progress.0.is_none() && said.elapsed() > PAUSE && *done < self.length {
            *said = Instant::now();
            let _ = writeln!(std::io::stderr(), "{} {done}/{}", self.name, self.length);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(DelayedBar { bar, alive, timer }) = self.0.take() {
            drop(alive);
            let _ = timer.join();
            bar.finish_and_clear();
        }
    }
}
