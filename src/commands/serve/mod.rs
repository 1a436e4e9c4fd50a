//! `serve`: builds into memory at each change, and swaps the whole site at once.

pub mod routes;
pub mod static_host;
mod watch;

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use rustc_hash::FxHashSet;
use tokio::sync::watch::Sender;

use super::pipeline::Pipeline;
use super::report::{self, note, say};
use super::run::{Built, Request};
use crate::base::diagnostic::{Diagnostic, Result, counted, plain_text};
use crate::base::progress::Progress;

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

fn listen(interface: IpAddr, port: Option<u16>) -> Result<TcpListener> {
    let first = port.unwrap_or(DEFAULT_PORT);
    let mut listener = TcpListener::bind((interface, first));
    for next in (first..first + if port.is_none() { PORTS_TO_TRY } else { 0 }).skip(1) {
        if listener
            .as_ref()
            .is_err_and(|error| error.kind() == std::io::ErrorKind::AddrInUse)
        {
            listener = TcpListener::bind((interface, next)).inspect(|_| {
                note(format_args!(
                    "Port {first} is taken, so this server has port {next}."
                ))
            });
        }
    }
    listener.map_err(|error| {
        Diagnostic::error(format!(
            "can't listen on {}: {error}",
            SocketAddr::new(interface, first)
        ))
        .hint("choose another with --port")
    })
}

pub fn run(
    mut request: Request,
    interface: IpAddr,
    port: Option<u16>,
    open_browser: bool,
) -> Result<()> {
    let mut watch = watch::Watch::start(&request.site)?;
    let listener = listen(interface, port)?;
    let port = listener.local_addr().map_or(0, |address| address.port());
    let origin = format!(
        "http://{}",
        SocketAddr::new(
            if interface.is_unspecified() {
                Ipv4Addr::LOCALHOST.into()
            } else {
                interface
            },
            port
        )
    );
    request.served_at = Some(origin.clone());

    // Counting from the clock makes a page that an earlier server sent reload.
    let start = SystemTime::UNIX_EPOCH
        .elapsed()
        .map_or(0, |time| time.as_micros());
    let mut builder = Builder {
        pipeline: Pipeline::default(),
        state: Sender::new(State {
            page_version: start,
            ..State::default()
        }),
        request,
    };
    builder.build(false, &Progress::on_terminal());
    let first = builder.state.borrow().clone();
    if first.site.is_none() && crate::config::find(&builder.request.site).is_none() {
        return Err(Diagnostic::error("there is no site to serve"));
    }
    let runtime = crate::commands::mcp::runtime()?;
    spawn_server(
        &runtime,
        listener,
        routes::router(builder.state.subscribe(), interface, &origin),
    )?;
    let url = first.site.as_ref().map_or(format!("{origin}/"), |site| {
        site.config.base.as_str().to_owned()
    });
    first
        .site
        .iter()
        .for_each(|site| report::tools(site, false));
    drop(first);
    say(format_args!(
        "Inspect the tools at {origin}/__toolpress/ and stop with Ctrl-C.\nServing {url}"
    ));
    if open_browser && let Err(error) = open::that_detached(&url) {
        note(format_args!("Can't open a browser: {error}"));
    }

    while let Some(changed) = watch.next() {
        let started = Instant::now();
        let only_styles = changed.iter().all(|path| {
            path.extension().is_some_and(|extension| extension == "css")
                && !path.iter().any(|name| name == "templates")
        });
        let cause = changed.first().filter(|_| changed.len() == 1).map_or_else(
            || counted(changed.len(), "change"),
            |path| path.display().to_string(),
        );
        match builder.build(only_styles, &Progress::default()) {
            true => note(format_args!(
                "Rebuilt in {} ms after {cause}",
                started.elapsed().as_millis()
            )),
            false => note(format_args!(
                "Build failed after {cause}; the last good site stays up"
            )),
        }
    }
    Ok(())
}

pub fn spawn_server(
    runtime: &tokio::runtime::Runtime,
    listener: TcpListener,
    router: axum::Router,
) -> Result<()> {
    use axum::serve::ListenerExt;
    let _entered = runtime.enter();
    let listener = listener
        .set_nonblocking(true)
        .and_then(|()| tokio::net::TcpListener::from_std(listener));
    let listener =
        listener.map_err(|error| Diagnostic::error(format!("can't start the server: {error}")))?;
    runtime.spawn(
        axum::serve(
            listener.tap_io(|stream| _ = stream.set_nodelay(true)),
            router,
        )
        .into_future(),
    );
    Ok(())
}

struct Builder {
    pipeline: Pipeline,
    request: Request,
    state: Sender<State>,
}

impl Builder {
    /// Tells whether the build was good.
    fn build(&mut self, only_styles: bool, progress: &Progress) -> bool {
        let outcome = self.pipeline.run(&self.request, progress);
        let (earlier, is_good) = (self.state.borrow().clone(), outcome.value.is_some());
        let mut state = State {
            diagnostics: outcome.diagnostics.into(),
            ..earlier.clone()
        };
        state.error = (!is_good).then(|| {
            plain_text(
                state
                    .diagnostics
                    .iter()
                    .filter(|diagnostic| diagnostic.is_error),
            )
        });
        if let Some(site) = outcome.value {
            state.site = Some(Arc::new(site));
            *if only_styles && earlier.error.is_none() {
                &mut state.styles_version
            } else {
                &mut state.page_version
            } += 1;
        }
        let diagnostics = state.diagnostics.clone();
        self.state.send_replace(state);

        // A warning is shown once, not at every save.
        let identity = |diagnostic: &Diagnostic| {
            (
                diagnostic.message.clone(),
                diagnostic
                    .span
                    .as_ref()
                    .map(|span| span.source.name.clone()),
            )
        };
        let shown: FxHashSet<_> = earlier.diagnostics.iter().map(identity).collect();
        report::diagnostics(
            &diagnostics
                .iter()
                .filter(|diagnostic| diagnostic.is_error || !shown.contains(&identity(diagnostic)))
                .cloned()
                .collect::<Vec<_>>(),
        );
        is_good
    }
}
