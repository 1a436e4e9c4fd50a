//! Takes each build's outcome to the server and to the terminal.

use std::sync::Arc;
use std::time::{Instant, SystemTime};

use jiff::Timestamp;
use rustc_hash::FxHashSet;
use tokio::sync::watch::{Receiver, Sender};

use super::state::State;
use super::watch::Changes;
use crate::base::diagnostic::{Diagnostic, counted};
use crate::base::drawing::plain_text;
use crate::pipeline::run::{Built, Outcome};
use crate::report::{self, note, say};

pub struct Stage {
    state: Sender<State>,
    /// Behind another generator's dev server, whose terminal this shares, only problems are news.
    pub is_quiet: bool,
}

impl Stage {
    pub fn new(is_quiet: bool) -> Self {
        // Counting from the clock makes a page that an earlier server sent reload.
        let page_version = SystemTime::UNIX_EPOCH
            .elapsed()
            .map_or(0, |time| time.as_micros());
        let state = State {
            page_version,
            ..State::default()
        };
        Self {
            state: Sender::new(state),
            is_quiet,
        }
    }

    pub fn subscribe(&self) -> Receiver<State> {
        self.state.subscribe()
    }

    pub fn state(&self) -> State {
        self.state.borrow().clone()
    }

    /// When a page is next published or withdrawn, after the latest build began. Under
    /// SOURCE_DATE_EPOCH, the first such time may be long past.
    pub fn next_due(&self, started: Timestamp) -> Option<Timestamp> {
        let due = self.state.borrow().site.as_ref()?.config.next_due();
        due.filter(|due| *due > started)
    }

    /// With `only_styles`, open pages needn't reload.
    pub fn show(&self, outcome: Outcome<Built>, only_styles: bool) {
        let earlier = self.state();
        let state = next_state(&earlier, outcome, only_styles);
        self.publish(state, &earlier);
    }

    pub fn show_failed_command(&self, failure: Diagnostic) {
        let earlier = self.state();
        let mut state = next_state(&earlier, Outcome::new(None, vec![failure]), false);
        state.has_failed_command = true;
        self.publish(state, &earlier);
    }

    fn publish(&self, state: State, earlier: &State) {
        if let Some(site) = state.site.as_ref().filter(|_| state.error.is_none()) {
            report::guesses(
                site,
                earlier.site.as_ref().map_or(&[], |site| &site.withheld),
            );
        }
        let diagnostics = state.diagnostics.clone();
        self.state.send_replace(state);
        report_new(&diagnostics, &earlier.diagnostics);
    }

    /// Says how the rebuild went that `rebuild` shows. Without changes, `otherwise` is its cause.
    pub fn narrate(&self, changed: &Changes, otherwise: &str, rebuild: impl FnOnce()) {
        let (started, earlier) = (
            Instant::now(),
            self.state().base().map(|base| base.as_str().to_owned()),
        );
        rebuild();
        let state = self.state();
        let cause = match changed.first() {
            Some(path) if changed.len() == 1 => path.display().to_string(),
            Some(_) => counted(changed.len(), "change"),
            None => otherwise.to_owned(),
        };
        let milliseconds = started.elapsed().as_millis();
        match (&state.error, &state.site) {
            _ if self.is_quiet => return,
            (None, _) => note(format_args!("Rebuilt in {milliseconds} ms after {cause}")),
            (Some(_), Some(_)) => note(format_args!(
                "Build failed after {cause}; the last good site stays up"
            )),
            (Some(_), None) => note(format_args!(
                "Build failed after {cause}; there is no site to show yet"
            )),
        }
        if let Some(base) = state
            .base()
            .filter(|base| Some(base.as_str()) != earlier.as_deref())
        {
            say(format_args!("Serving {}", base.as_str()));
        }
    }
}

fn next_state(earlier: &State, outcome: Outcome<Built>, only_styles: bool) -> State {
    let mut state = State {
        diagnostics: outcome.diagnostics.into(),
        error: None,
        has_failed_command: false,
        ..earlier.clone()
    };
    if let Some(site) = outcome.value {
        state.site = Some(Arc::new(site));
        if only_styles && earlier.error.is_none() {
            state.styles_version += 1;
        } else {
            state.page_version += 1;
        }
    } else {
        let errors = state
            .diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.is_error);
        state.error = Some(plain_text(errors));
        // Without a site, each page is the text of the errors.
        if state.site.is_none() {
            state.page_version += 1;
        }
    }
    state
}

/// An error is shown at every save, and a warning only once.
fn report_new(latest: &[Diagnostic], earlier: &[Diagnostic]) {
    let identity = |diagnostic: &Diagnostic| {
        let file = diagnostic
            .span
            .as_ref()
            .map(|span| span.source.name.clone());
        (diagnostic.message.clone(), file)
    };
    let shown: FxHashSet<_> = earlier.iter().map(identity).collect();
    let to_show: Vec<_> = latest
        .iter()
        .filter(|diagnostic| diagnostic.is_error || !shown.contains(&identity(diagnostic)))
        .cloned()
        .collect();
    report::diagnostics(&to_show);
}
