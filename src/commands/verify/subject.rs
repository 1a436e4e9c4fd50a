//! What is being verified: a URL, or a folder served as a static host would, and its manifest if it
//! has one.

use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};

use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use serde_json::Value;
use url::Url;

use super::causes::Finding;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::json::plain;
use crate::base::urls::{self, BaseUrl};
use crate::commands::serve::routes::is_own_host;
use crate::commands::serve::spawn_server;
use crate::commands::serve::static_host::StaticHost;
use crate::output::Body;
use crate::publish::manifest::digest;
use crate::publish::paths::MANIFEST_PATH;
use crate::runtime::files::{Files, load};
use crate::runtime::target::{Target, is_url};
use crate::runtime::{self, spec};

/// A toolpress site's own account of itself.
pub struct Published {
    pub files: Target,
    pub tools: Vec<Value>,
    pub csp_hash: Option<String>,
    /// Where the manifest says that the site is.
    pub base: BaseUrl,
}

impl Published {
    /// `None` if there is no manifest of ours. An error says why it couldn't be had.
    fn read(files: Target) -> std::result::Result<Option<Self>, String> {
        let fetched = files.get(MANIFEST_PATH)?.unwrap_or_default();
        let manifest: Value = serde_json::from_slice(&fetched).unwrap_or_default();
        let Some(base) = manifest["site"]["url"].as_str().and_then(BaseUrl::parse) else {
            return Ok(None);
        };
        Ok(Some(Self {
            tools: runtime::tools(&files).map_err(|failure| failure.message)?,
            files,
            csp_hash: manifest["csp_hash"].as_str().map(String::from),
            base,
        }))
    }

    /// Whether a tool's first answer file is other than the build wrote it. The browser reads that
    /// same file, so it can't tell.
    pub fn is_altered(&self, entry: &Value) -> bool {
        let Some(built) = entry["digest"].as_str() else {
            return false;
        };
        let first = spec::page_file(&spec::tool_root(&plain(&entry["name"])), 1);
        load(&self.files, &first).is_ok_and(|answer| digest(&answer) != built)
    }
}

pub struct Subject {
    pub home: Url,
    pub published: Option<Published>,
    /// Why the manifest couldn't be had, other than that there is none.
    manifest_error: Option<String>,
    server: Option<tokio::runtime::Runtime>,
}

impl Subject {
    pub fn open(target: &str) -> Result<Self> {
        if is_url(target) {
            Self::open_url(target)
        } else {
            Self::open_folder(target)
        }
    }

    fn open_url(target: &str) -> Result<Self> {
        let mut home = Url::parse(target).map_err(|error| {
            Diagnostic::error(format!("`{target}` isn't a URL: {error}")).hint(BaseUrl::HINT)
        })?;
        let read = Target::locate(target).map_or(Ok(None), Published::read);
        let manifest_error = read.as_ref().err().cloned();
        let published = read.unwrap_or_default();
        if let Some(published) = &published
            && let Target::Url(base, _) = &published.files
        {
            home = base.url().clone();
        }
        Ok(Self {
            home,
            published,
            manifest_error,
            server: None,
        })
    }

    fn open_folder(target: &str) -> Result<Self> {
        let files = Target::locate(target)?;
        let folder = match &files {
            Target::Folder(folder) => folder.clone(),
            Target::Url(..) => target.into(),
        };
        if !folder.is_dir() {
            return Err(
                Diagnostic::error(format!("{} doesn't exist yet", folder.display()))
                    .hint("run `toolpress build` first"),
            );
        }
        let read = Published::read(files);
        let manifest_error = read.as_ref().err().cloned();
        let published = read.unwrap_or_default();
        let published_base = published.as_ref().map(|published| published.base.clone());
        let (home, server) = serve(&folder, published_base)?;
        Ok(Self {
            home,
            published,
            manifest_error,
            server: Some(server),
        })
    }

    /// What to say about a manifest that couldn't be had. `linked` is where a page says that it is.
    /// Without such a link, the site may be anyone's.
    pub fn missing_manifest(&self, linked: Option<&str>) -> Option<Finding> {
        let url = format!(
            "{}/{MANIFEST_PATH}",
            self.home.as_str().trim_end_matches('/')
        );
        let cause = match &self.manifest_error {
            Some(error) => error,
            None if self.published.is_none() && linked == Some(&url) => "there is none",
            None => return None,
        };
        Some(Finding::new(
            "no-manifest",
            format!("can't fetch the manifest {url}, so no answer was compared with it: {cause}"),
            "publish the whole folder, and let programs other than browsers fetch from it",
        ))
    }

    /// Whether it is a folder, served here.
    pub fn is_local_copy(&self) -> bool {
        self.server.is_some()
    }

    /// The address here of a page that the manifest names, which may have been built for another
    /// origin.
    pub fn page(&self, url: &str) -> Option<Url> {
        let path = url.strip_prefix(self.published.as_ref()?.base.as_str())?;
        self.home.join(&format!("./{path}")).ok()
    }
}

/// A built folder, served on this machine.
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
fn serve(folder: &Path, published_base: Option<BaseUrl>) -> Result<(Url, tokio::runtime::Runtime)> {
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
    let runtime = crate::commands::mcp::runtime()?;
    spawn_server(&runtime, listener, axum::Router::new().fallback(respond))?;
    Ok((home, runtime))
}
