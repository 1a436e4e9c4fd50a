//! What is being verified: a URL, or a folder served as a static host would, and its manifest if it has one.

use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;

use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::IntoResponse;
use serde_json::Value;
use url::Url;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::json::plain;
use crate::base::urls::{self, BaseUrl};
use crate::commands::serve::routes::is_own_host;
use crate::commands::serve::static_host::StaticHost;
use crate::output::Body;
use crate::publish::manifest::digest;
use crate::runtime::files::load;
use crate::runtime::target::{Target, is_url};
use crate::runtime::{self, MANIFEST, spec};

/// A toolpress site's own account of itself.
pub struct Published {
    pub files: Target,
    pub tools: Vec<Value>,
    pub csp_hash: Option<String>,
    /// Where the manifest says that the site is.
    pub base: BaseUrl,
}

impl Published {
    fn read(files: Target) -> Option<Self> {
        let manifest: Value = load(&files, MANIFEST).ok()?;
        let (base, csp_hash) = (
            BaseUrl::parse(manifest["site"]["url"].as_str()?)?,
            manifest["csp_hash"].as_str().map(String::from),
        );
        Some(Self {
            tools: runtime::tools(&files).ok()?,
            files,
            csp_hash,
            base,
        })
    }

    /// Whether a tool's first answer file is other than the build wrote it. The browser reads that same file, so it can't tell.
    pub fn is_altered(&self, entry: &Value) -> bool {
        let first = spec::page_file(&spec::tool_root(&plain(&entry["name"])), 1);
        entry["digest"].as_str().is_some_and(|built| {
            load(&self.files, &first).is_ok_and(|answer| digest(&answer) != built)
        })
    }
}

pub struct Subject {
    pub home: Url,
    pub published: Option<Published>,
    server: Option<tokio::runtime::Runtime>,
}

impl Subject {
    pub fn open(target: &str) -> Result<Self> {
        if is_url(target) {
            let home = Url::parse(target).map_err(|error| {
                Diagnostic::error(format!("`{target}` isn't a URL: {error}")).hint(BaseUrl::HINT)
            })?;
            let published = Target::locate(target).ok().and_then(Published::read);
            let home = match &published {
                Some(Published {
                    files: Target::Url(base, _),
                    ..
                }) => base.url().clone(),
                _ => home,
            };
            return Ok(Self {
                home,
                published,
                server: None,
            });
        }
        let files = Target::locate(target)?;
        let folder = if let Target::Folder(folder) = &files {
            folder.clone()
        } else {
            target.into()
        };
        if !folder.is_dir() {
            return Err(
                Diagnostic::error(format!("{} doesn't exist yet", folder.display()))
                    .hint("run `toolpress build` first"),
            );
        }
        let published = Published::read(files);
        let (home, server) = serve(
            &folder,
            published.as_ref().map(|published| published.base.clone()),
        )?;
        Ok(Self {
            home,
            published,
            server: Some(server),
        })
    }

    /// Whether it is a folder, served here.
    pub fn is_local_copy(&self) -> bool {
        self.server.is_some()
    }

    /// The address here of a page that the manifest names, which may have been built for another origin.
    pub fn page(&self, url: &str) -> Option<Url> {
        self.home
            .join(&format!(
                "./{}",
                url.strip_prefix(self.published.as_ref()?.base.as_str())?
            ))
            .ok()
    }
}

/// A generator's redirect page names the published site, and has to lead to this copy instead.
fn local_redirect(file: &Path, published: &BaseUrl, local: &BaseUrl) -> Option<Body> {
    const LARGEST_STUB: u64 = 2048;
    let is_small_page =
        urls::is_html(&file.to_string_lossy()) && file.metadata().ok()?.len() <= LARGEST_STUB;
    let page = is_small_page.then(|| std::fs::read_to_string(file))?.ok()?;
    page.to_lowercase()
        .contains("refresh")
        .then(|| page.replace(published.as_str(), local.as_str()).into())
}

fn serve(folder: &Path, published: Option<BaseUrl>) -> Result<(Url, tokio::runtime::Runtime)> {
    let base_path = published.as_ref().map_or("/", BaseUrl::path);
    let failed = |why: &dyn std::fmt::Display| Diagnostic::io("serve", folder, why);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(|error| failed(&error))?;
    let address = listener.local_addr().map_err(|error| failed(&error))?;
    let base = BaseUrl::parse(&format!("http://{address}{base_path}"))
        .ok_or_else(|| failed(&"its base path is malformed"))?;
    let (home, folder, runtime) = (
        base.url().clone(),
        folder.to_owned(),
        crate::commands::mcp::runtime()?,
    );
    let respond = move |uri: Uri, headers: HeaderMap| {
        let file = |path: &str| {
            let file = Some(folder.join(path)).filter(|file| file.is_file())?;
            published
                .as_ref()
                .and_then(|published| local_redirect(&file, published, &base))
                .or(Some(Body::File(file)))
        };
        std::future::ready(match is_own_host(&headers, address.ip()) {
            true => StaticHost {
                base: &base,
                file: &file,
                trailer: "",
            }
            .respond(&uri, &headers),
            false => StatusCode::FORBIDDEN.into_response(),
        })
    };
    crate::commands::serve::spawn_server(
        &runtime,
        listener,
        axum::Router::new().fallback(respond),
    )?;
    Ok((home, runtime))
}
