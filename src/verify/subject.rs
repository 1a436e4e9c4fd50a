//! What is being verified: a URL, or a folder served as a static host would, and its manifest if it
//! has one.

use serde_json::Value;
use url::Url;

use super::causes::Finding;
use super::local_copy;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::json::plain;
use crate::base::urls::{BaseUrl, is_web_url};
use crate::publish::manifest::digest;
use crate::publish::paths::MANIFEST_PATH;
use crate::runtime::files::{Files, load};
use crate::runtime::target::Target;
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
        if is_web_url(target) {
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
        let (home, server) = local_copy::serve(&folder, published_base)?;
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
