//! A built folder, served on this machine as a static host would.

use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};

use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use url::Url;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::urls::{self, BaseUrl};
use crate::output::Body;
use crate::serve::static_host::StaticHost;
use crate::server::{self, is_own_host};

#[derive(Clone)]
struct LocalCopy {
    folder: PathBuf,
    base: BaseUrl,
    published_base: Option<BaseUrl>,
}

impl LocalCopy {
    fn respond(&self, uri: &Uri, headers: &HeaderMap) -> Response {
        if !is_own_host(headers, Ipv4Addr::LOCALHOST.into()) {
            return StatusCode::FORBIDDEN.into_response();
        }
        let host = StaticHost {
            base: &self.base,
            file: &|path| self.file(path),
            edit_page: &|page| page.to_vec(),
        };
        host.respond(uri, headers)
    }

    fn file(&self, path: &str) -> Option<Body> {
        let file = self.folder.join(path);
        if !file.is_file() {
            return None;
        }
        Some(self.local_redirect(&file).unwrap_or(Body::File(file)))
    }

    /// A generator's redirect page names the published site, and has to lead to this copy instead.
    fn local_redirect(&self, file: &Path) -> Option<Body> {
        const LARGEST_STUB: u64 = 2048;
        let published = self.published_base.as_ref()?;
        if !urls::is_html(&file.to_string_lossy()) || file.metadata().ok()?.len() > LARGEST_STUB {
            return None;
        }
        let page = std::fs::read_to_string(file).ok()?;
        if !page.to_lowercase().contains("refresh") {
            return None;
        }
        Some(page.replace(published.as_str(), self.base.as_str()).into())
    }
}

/// Gives the copy's home page, and the runtime that serves it until dropped.
pub fn serve(
    folder: &Path,
    published_base: Option<BaseUrl>,
) -> Result<(Url, tokio::runtime::Runtime)> {
    let base_path = published_base.as_ref().map_or("/", BaseUrl::path);
    let failed = |why: &dyn std::fmt::Display| Diagnostic::io("serve", folder, why);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(|error| failed(&error))?;
    let address = listener.local_addr().map_err(|error| failed(&error))?;
    let base = BaseUrl::parse(&format!("http://{address}{base_path}"))
        .ok_or_else(|| failed(&"its base path is malformed"))?;
    let home = base.url().clone();
    let copy = LocalCopy {
        folder: folder.to_owned(),
        base,
        published_base,
    };
    let respond = move |uri: Uri, headers: HeaderMap| async move { copy.respond(&uri, &headers) };
    let runtime = server::runtime()?;
    server::spawn(&runtime, listener, axum::Router::new().fallback(respond))?;
    Ok((home, runtime))
}
