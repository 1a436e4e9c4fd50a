//! A built folder or a published site, as something to read files from.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use bytes::Bytes;
use serde_json::Value;

use super::files::Files;
use super::http::{fetch, http_client};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::urls::{self, BaseUrl, is_web_url};
use crate::config;

pub enum Target {
    Folder(PathBuf),
    Url(BaseUrl, ureq::Agent),
}

impl Target {
    /// Reads nothing yet. A site's source folder stands for its `public/`, and a manifest's URL for
    /// its site.
    pub fn locate(target: &str) -> Result<Self> {
        if is_web_url(target) {
            let base = BaseUrl::parse(target.strip_suffix("agent/tools.json").unwrap_or(target));
            let base = base.ok_or_else(|| {
                Diagnostic::error(format!("`{target}` isn't the address of a site"))
                    .hint(BaseUrl::HINT)
            })?;
            return Ok(Self::Url(base, http_client()));
        }
        let folder = PathBuf::from(target);
        if !folder.is_dir() {
            return Err(
                Diagnostic::error(format!("`{target}` is neither a folder nor a URL"))
                    .hint("give a folder that `toolpress build` has written, or an address that starts with https://"),
            );
        }
        let is_source = config::find(&folder).is_some() && !folder.join("agent").is_dir();
        if is_source {
            return Ok(Self::Folder(folder.join("public")));
        }
        Ok(Self::Folder(folder))
    }

    /// A target that has a manifest.
    pub fn open(target: &str) -> Result<Self> {
        let site = Self::locate(target)?;
        site.tools()?;
        Ok(site)
    }

    pub fn tools(&self) -> Result<Vec<Value>> {
        super::tools(self).map_err(|failure| {
            let (name, hint) = match self {
                Self::Folder(folder) => (
                    folder.display().to_string(),
                    "run `toolpress build` or `toolpress inject` first, \
                     and give the folder that it wrote",
                ),
                Self::Url(base, _) => (
                    base.as_str().to_owned(),
                    "give the home page's address of a site that was published with toolpress",
                ),
            };
            let message = format!("can't read the tools of {name}: {}", failure.message);
            Diagnostic::error(message).hint(hint)
        })
    }
}

/// Systems differ in the error that reading a folder gives, so this asks what is there.
fn is_absent(file: &Path) -> bool {
    match file.metadata() {
        Ok(metadata) => metadata.is_dir(),
        Err(error) => matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory),
    }
}

impl Files for Target {
    fn get(&self, path: &str) -> std::result::Result<Option<Bytes>, String> {
        // Paths hold text from the site's own files, which mustn't lead out of it.
        let Some(path) = urls::clean(path) else {
            return Ok(None);
        };
        match self {
            Self::Url(base, client) => fetch(client, &base.absolute(&path)),
            Self::Folder(folder) => match std::fs::read(folder.join(&path)) {
                Ok(bytes) => Ok(Some(bytes.into())),
                Err(_) if is_absent(&folder.join(&path)) => Ok(None),
                Err(error) => Err(error.to_string()),
            },
        }
    }

    fn is_remote(&self) -> bool {
        matches!(self, Self::Url(..))
    }
}
