//! `serve`: builds into memory at each change, and swaps the whole site at once.

mod attached;
mod child;
mod foreign;
mod inspector;
mod own;
mod pages;
mod reload;
mod reruns;
mod routes;
mod scope;
mod snapshot;
mod stage;
mod state;
pub mod static_host;
mod watch;
mod withheld;

use std::ffi::OsString;
use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};

use self::foreign::Generator;
use self::scope::Scope;
use self::stage::Stage;
use self::state::State;
use self::watch::Watch;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::urls::BaseUrl;
use crate::pipeline::run::{GeneratorFolders, Request};
use crate::report::{self, note, say};
use crate::server;

/// Of the inspector and of live reload.
const OWN_PATH: &str = "/__toolpress";
const DEFAULT_PORT: u16 = 1313;
const PORTS_TO_TRY: u16 = 100;

#[derive(clap::Args)]
pub struct Options {
    /// The site's folder
    #[arg(default_value = ".")]
    site: PathBuf,
    /// Include drafts
    #[arg(long, conflicts_with = "inject")]
    drafts: bool,
    /// Serve another generator's output, with the tools added in memory
    #[arg(long, value_name = "HTML_DIR")]
    inject: Option<PathBuf>,
    /// The address that the site is built for, instead of the config's
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// The port; 0 picks any [default: 1313, or the next free one]
    #[arg(long)]
    port: Option<u16>,
    /// The address to listen on
    #[arg(long, default_value = "127.0.0.1", value_name = "ADDRESS")]
    interface: IpAddr,
    /// Open the site in a browser
    #[arg(long)]
    open: bool,
    /// The home page in the dev server whose plugin forwards to this one
    #[arg(long, hide = true, requires = "inject", value_parser = |url: &str| BaseUrl::parse(url).ok_or(BaseUrl::HINT))]
    behind: Option<BaseUrl>,
    #[command(flatten)]
    generator_folders: GeneratorFolders,
    /// The generator's command, to run in SITE at the start and after each change
    #[arg(last = true, requires = "inject")]
    command: Vec<OsString>,
}

/// Without a port, takes the first free one from the default up.
fn listen(options: &Options) -> Result<TcpListener> {
    let Options {
        interface, port, ..
    } = *options;
    let first = port.unwrap_or(DEFAULT_PORT);
    let mut listener = TcpListener::bind((interface, first));
    if port.is_none() {
        for next in first + 1..first + PORTS_TO_TRY {
            let is_taken = matches!(&listener, Err(error) if error.kind() == ErrorKind::AddrInUse);
            if !is_taken {
                break;
            }
            listener = TcpListener::bind((interface, next));
            if listener.is_ok() && options.behind.is_none() {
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

/// The current folder may be replaced while the server runs.
fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path).map_err(|error| Diagnostic::io("open", path, error))
}

pub fn run(options: &Options) -> Result<()> {
    let listener = listen(options)?;
    let origin = local_origin(options.interface, &listener);
    let behind = options.behind.as_ref();
    let request = Request {
        site: absolute(&options.site)?,
        drafts: options.drafts,
        base_url: behind
            .map(|base| base.path().to_owned())
            .or(options.base_url.clone()),
        served_at: Some(behind.map_or(&*origin, BaseUrl::origin).to_owned()),
        is_behind: behind.is_some(),
        generator_folders: options.generator_folders.clone(),
        ..Request::default()
    };
    if behind.is_some() {
        attached::end_with_plugin();
    }

    let stage = Stage::new(behind.is_some());
    let runtime = server::runtime()?;
    let ready = || {
        let router = routes::router(
            stage.subscribe(),
            options.interface,
            &origin,
            options.behind.clone(),
        );
        server::spawn(&runtime, listener, router)?;
        announce(&stage.state(), &origin, options);
        Ok(())
    };
    match &options.inject {
        Some(folder) => {
            Generator::new(&request, &absolute(folder)?, &options.command, &stage)?.follow(ready)
        }
        None => own::follow(&request, Watch::start(Scope::own(&request))?, &stage, ready),
    }
}

fn announce(state: &State, origin: &str, options: &Options) {
    if options.behind.is_some() {
        // The plugins read the address from this line.
        return say(format_args!("Inspect the tools at {origin}{OWN_PATH}/"));
    }
    if let Some(site) = &state.site {
        report::tools(site, false);
    }
    let url = state.home_url(origin);
    say(format_args!(
        "Inspect the tools at {origin}{OWN_PATH}/ and stop with Ctrl-C.\nServing {url}"
    ));
    if options.open
        && let Err(error) = open::that_detached(&url)
    {
        note(format_args!("Can't open a browser: {error}"));
    }
}
