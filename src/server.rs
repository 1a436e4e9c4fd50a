//! What the servers of `serve`, `verify` and `mcp` share.

use std::net::{IpAddr, TcpListener};

use axum::http::uri::Authority;
use axum::http::{HeaderMap, header};
use axum::serve::ListenerExt;
use tokio::runtime::Runtime;

use crate::base::diagnostic::{Diagnostic, Result};

fn failed(error: std::io::Error) -> Diagnostic {
    Diagnostic::error(format!("can't start the server: {error}"))
}

pub fn runtime() -> Result<Runtime> {
    tokio::runtime::Builder::new_multi_thread()
        .enable_all()
        .build()
        .map_err(failed)
}

/// Answers HTTP requests until the runtime is dropped.
pub fn spawn(runtime: &Runtime, listener: TcpListener, router: axum::Router) -> Result<()> {
    let _entered = runtime.enter();
    listener.set_nonblocking(true).map_err(failed)?;
    let listener = tokio::net::TcpListener::from_std(listener).map_err(failed)?;
    let listener = listener.tap_io(|stream| {
        let _ = stream.set_nodelay(true);
    });
    runtime.spawn(axum::serve(listener, router).into_future());
    Ok(())
}

/// A page on another site can point its own name at this machine, but it can't make that name an
/// address or `localhost`.
pub fn is_own_host(headers: &HeaderMap, interface: IpAddr) -> bool {
    let Some(host) = headers.get(header::HOST) else {
        return false;
    };
    let Ok(host) = Authority::try_from(host.as_bytes()) else {
        return false;
    };
    if host.as_str().contains('@') {
        return false;
    }
    match host.host().trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.is_loopback() || address == interface || interface.is_unspecified(),
        Err(_) => host.host().eq_ignore_ascii_case("localhost"),
    }
}
