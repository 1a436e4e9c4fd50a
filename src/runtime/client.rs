//! The library's way to call a site's tools.

use std::fmt;

use serde_json::Value;

use super::target::Target;
use crate::base::diagnostic::Diagnostic;

/// A site that toolpress built, in a folder or behind a URL.
///
/// Each call reads the site's current files, and gives the answer that a browser would.
/// A request to a URL times out after 15 seconds, and a reply may be 32 MiB.
pub struct Client(Target);

/// Why a site's tools can't be read. Its text has the cause and a hint.
#[derive(Debug)]
pub struct Error(Diagnostic);

impl Client {
    /// Opens a built folder, or a published site by its home page's URL.
    ///
    /// # Errors
    /// If there is no toolpress manifest there, or it can't be reached.
    pub fn open(target: &str) -> Result<Self, Error> {
        Target::open(target).map(Self).map_err(Error)
    }

    /// Each tool's entry in the manifest, with `name`, `description`, `inputSchema`,
    /// `outputSchema`, `annotations` and `url`.
    ///
    /// # Errors
    /// If the manifest can no longer be read.
    pub fn tools(&self) -> Result<Vec<Value>, Error> {
        self.0.tools().map_err(Error)
    }

    /// Calls a tool with an object of arguments, or null for none.
    ///
    /// The answer is always an object. A failure is `{"error": {"code": ..., "message": ...}}`,
    /// with the code `invalid_arguments`, `not_found` or `unavailable`.
    pub fn call(&self, tool: &str, arguments: &Value) -> Value {
        crate::runtime::answer(&self.0, tool, arguments)
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Client").finish_non_exhaustive()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.message)?;
        if let Some(hint) = &self.0.hint {
            write!(f, " ({hint})")?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}
