//! Loads the files that answers come from, and names the ways a call can fail.

use bytes::Bytes;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// A built site: in memory, in a folder or behind a URL.
pub trait Files: Sync {
    /// A file by its path below the base path. `None` if there is no such file; an error says why
    /// it couldn't be had.
    fn get(&self, path: &str) -> Result<Option<Bytes>, String>;

    fn is_remote(&self) -> bool {
        false
    }
}

impl Files for crate::output::Outputs {
    fn get(&self, path: &str) -> Result<Option<Bytes>, String> {
        self.get(path)
            .map(|body| body.read().map_err(|error| error.to_string()))
            .transpose()
    }
}

#[derive(Debug)]
pub struct Failure {
    pub code: &'static str,
    pub message: String,
}

impl Failure {
    pub fn not_found(message: String) -> Self {
        Self {
            code: "not_found",
            message,
        }
    }

    pub fn unavailable(path: &str) -> Self {
        Self {
            code: "unavailable",
            message: format!(
                "Could not load agent/{path}. \
                 The site may be offline or just updated. Try the call again."
            ),
        }
    }

    pub fn too_new() -> Self {
        Self {
            code: "unavailable",
            message:
                "The site was built by a newer toolpress. Reload the page, or upgrade toolpress."
                    .into(),
        }
    }

    pub fn to_json(&self) -> Value {
        json!({ "error": { "code": self.code, "message": self.message } })
    }
}

/// The JSON at a path below `agent/`. A host may answer for a missing file with an HTML page, so
/// that counts as absent.
pub fn load_if_present<T: DeserializeOwned>(
    files: &dyn Files,
    path: &str,
) -> Result<Option<T>, Failure> {
    let bytes = files.get(&format!("agent/{path}")).map_err(|cause| {
        let mut failure = Failure::unavailable(path);
        failure.message = format!("{} ({cause})", failure.message);
        failure
    })?;
    match bytes {
        Some(bytes) if matches!(bytes.first(), Some(b'{' | b'[')) => {
            Ok(serde_json::from_slice(&bytes).ok())
        }
        _ => Ok(None),
    }
}

pub fn load<T: DeserializeOwned>(files: &dyn Files, path: &str) -> Result<T, Failure> {
    load_if_present(files, path)?.ok_or_else(|| Failure::unavailable(path))
}
