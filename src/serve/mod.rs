//! `serve`: builds into memory at each change, and swaps the whole site at once.

mod inspector;
mod reload;
mod routes;
pub mod static_host;
mod watch;
mod withheld;

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use jiff::Timestamp;
use rustc_hash::FxHashSet;
use tokio::sync::watch::Sender;

use crate::base::diagnostic::{Diagnostic, Result, counted};
use crate::base::drawing::plain_text;
use crate::base::progress::Progress;
use crate::base::urls::BaseUrl;
use crate::pipeline::Pipeline;
use crate::pipeline::run::{Built, Request};
use crate::report::{self, note, say};
use crate::server;

/// Of the inspector and of live reload.
const OWN_PATH: &str = "/__toolpress";
const DEFAULT_PORT: u16 = 1313;
const PORTS_TO_TRY: u16 = 100;

/// What the server shows.
#[derive(Clone, Default)]
pub struct State {
    /// The last good site.
    site: Option<Arc<Built>>,
    /// Of the latest build, good or not.
    diagnostics: Arc<[Diagnostic]>,
    /// Its errors as text, if it failed.
    error: Option<String>,
    /// Open pages reload when this changes...
    page_version: u128,
    /// ...and swap their stylesheets when only this does.
    styles_version: u128,
}

impl State {
    fn base(&self) -> Option<&BaseUrl> {
        self.site.as_ref().map(|site| &site.config.base)
    }

    fn home_url(&self, origin: &str) -> String {
        match self.base() {
            Some(base) => base.as_str().to_owned(),
            None => format!("{origin}/"),
        }
    }
}

/// Without a port, takes the first free one from the default up.
fn listen(interface: IpAddr, port: Option<u16>) -> Result<TcpListener> {
    let first = port.unwrap_or(DEFAULT_PORT);
    let mut listener = TcpListener::bind((interface, first));
    if port.is_none() {
        for next in first + 1..first + PORTS_TO_TRY {
            let is_taken = matches!(&listener, Err(error) if error.kind() == ErrorKind::AddrInUse);
            if !is_taken {
                break;
            }
            listener = TcpListener::bind((interface, next));
            if listener.is_ok() {
                note(format_args!(
                    "Port {first} is taken, so this server has port {next}."
                ));
            }
        }
    }
    listener.map_err(|error| {
        let address = SocketAddr::new(interface, first);
        Diagnostic::error(format!("can't listen on {address}: {error}"))
            .hint("choose another with --port")
    })
}

/// Where a browser on this machine reaches the server.
fn local_origin(interface: IpAddr, listener: &TcpListener) -> String {
    let host = if interface.is_unspecified() {
        Ipv4Addr::LOCALHOST.into()
    } else {
        interface
    };
    let port = listener.local_addr().map_or(0, |address| address.port());
    format!("http://{}", SocketAddr::new(host, port))
}

pub fn run(
    mut request: Request,
    interface: IpAddr,
    port: Option<u16>,
    open_browser: bool,
) -> Result<()> {
    let mut watch = watch::Watch::start(&request.site)?;
    let listener = listen(interface, port)?;
    let origin = local_origin(interface, &listener);
    request.served_at = Some(origin.clone());

    let mut builder = Builder::new(request);
    let is_good = builder.build(false, &Progress::on_terminal());
    if !is_good && crate::config::find(&builder.request.site).is_none() {
        return Err(Diagnostic::error("there is no site to serve"));
    }
    let runtime = server::runtime()?;
    let router = routes::router(builder.state.subscribe(), interface, &origin);
    server::spawn(&runtime, listener, router)?;
    announce(&builder.state.borrow(), &origin, open_browser);

    while let Some(changed) = watch.next(builder.next_due()) {
        let earlier_url = builder.state.borrow().home_url(&origin);
        builder.rebuild(&changed);
        let url = builder.state.borrow().home_url(&origin);
        if url != earlier_url {
            say(format_args!("Serving {url}"));
        }
    }
    Ok(())
}

fn announce(state: &State, origin: &str, open_browser: bool) {
    if let Some(site) = &state.site {
        report::tools(site, false);
    }
    let url = state.home_url(origin);
    say(format_args!(
        "Inspect the tools at {origin}{OWN_PATH}/ and stop with Ctrl-C.\nServing {url}"
    ));
    if open_browser && let Err(error) = open::that_detached(&url) {
        note(format_args!("Can't open a browser: {error}"));
    }
}

struct Builder {
    pipeline: Pipeline,
    request: Request,
    state: Sender<State>,
    /// When the latest build began.
    started: Timestamp,
}

impl Builder {
    fn new(request: Request) -> Self {
        // Counting from the clock makes a page that an earlier server sent reload.
        let page_version = SystemTime::UNIX_EPOCH
            .elapsed()
            .map_or(0, |time| time.as_micros());
        Self {
            pipeline: Pipeline::for_rebuilds(),
            started: Timestamp::now(),
            request,
            state: Sender::new(State {
                page_version,
                ..State::default()
            }),
        }
    }

    /// When a page is next published or withdrawn. Under SOURCE_DATE_EPOCH, that may be long past.
    fn next_due(&self) -> Option<Timestamp> {
        let due = self.state.borrow().site.as_ref()?.config.next_due();
        due.filter(|due| *due > self.started)
    }

    fn rebuild(&mut self, changed: &BTreeSet<PathBuf>) {
        let started = Instant::now();
        let only_styles = !changed.is_empty() && changed.iter().all(|path| is_stylesheet(path));
        let cause = match changed.first() {
            Some(path) if changed.len() == 1 => path.display().to_string(),
            Some(_) => counted(changed.len(), "change"),
            None => "a page came due".to_owned(),
        };
        if self.build(only_styles, &Progress::default()) {
            let milliseconds = started.elapsed().as_millis();
            note(format_args!("Rebuilt in {milliseconds} ms after {cause}"));
        } else if self.state.borrow().site.is_some() {
            note(format_args!(
                "Build failed after {cause}; the last good site stays up"
            ));
        } else {
            note(format_args!(
                "Build failed after {cause}; there is no site to show yet"
            ));
        }
    }

    /// Tells whether the build was good.
    fn build(&mut self, only_styles: bool, progress: &Progress) -> bool {
        self.started = Timestamp::now();
        let outcome = self.pipeline.run(&self.request, progress);
        let is_good = outcome.value.is_some();
        let diagnostics: Arc<[Diagnostic]> = outcome.diagnostics.into();
        let earlier = self.state.borrow().clone();
        let mut state = State {
            diagnostics: diagnostics.clone(),
            error: None,
            ..earlier.clone()
        };
        if let Some(site) = outcome.value {
            report::guesses(
                &site,
                earlier.site.as_ref().map_or(&[], |site| &site.withheld),
            );
            state.site = Some(Arc::new(site));
            if only_styles && earlier.error.is_none() {
                state.styles_version += 1;
            } else {
                state.page_version += 1;
            }
        } else {
            let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error);
            state.error = Some(plain_text(errors));
            // Without a site, each page is the text of the errors.
            if state.site.is_none() {
                state.page_version += 1;
            }
        }
        self.state.send_replace(state);
        report_new(&diagnostics, &earlier.diagnostics);
        is_good
    }
}

/// A template doesn't count, since a page may include it.
fn is_stylesheet(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "css")
        && !path.iter().any(|name| name == "templates")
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
