//! Rebuilds a toolpress site at each change.

use std::path::Path;

use jiff::Timestamp;

use super::stage::Stage;
use super::watch::Watch;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::progress::Progress;
use crate::config;
use crate::generators::other_generator;
use crate::pipeline::Pipeline;
use crate::pipeline::run::Request;

/// Calls `ready` after the first build, and returns only if the server can't start.
pub fn follow(
    request: &Request,
    mut watch: Watch,
    stage: &Stage,
    ready: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let mut pipeline = Pipeline::for_rebuilds();
    let mut started = Timestamp::now();
    let outcome = pipeline.run(request, &Progress::on_terminal());
    stage.show(outcome, false);
    if stage.state().site.is_none() && config::find(&request.site).is_none() {
        let error = Diagnostic::error("there is no site to serve");
        return Err(match other_generator(&request.site) {
            Some(name) => error.hint(format!(
                "{name} is another generator's: name its output and its command, as in `toolpress serve --inject public -- hugo`"
            )),
            None => error,
        });
    }
    ready()?;
    loop {
        pipeline.sweep();
        let changed = watch.next(stage.next_due(started));
        let only_styles = !changed.is_empty() && changed.iter().all(|path| is_stylesheet(path));
        started = Timestamp::now();
        stage.narrate(&changed, "a page came due", || {
            stage.show(pipeline.run(request, &Progress::default()), only_styles);
        });
    }
}

/// A template doesn't count, since a page may include it.
fn is_stylesheet(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "css")
        && !path.iter().any(|name| name == "templates")
}
