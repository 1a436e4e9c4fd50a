//! A progress bar on the terminal, which appears only once a run has taken a second.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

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

    pub fn advance(&self) {
        if let Some(DelayedBar { bar, .. }) = &self.0 {
            bar.inc(1);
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
