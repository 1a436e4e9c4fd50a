//! Where agents find things.

use crate::base::urls::BaseUrl;
use crate::config::{Config, Mcp};
pub use crate::output::record::MANIFEST_PATH;

pub const OPENAPI_PATH: &str = "agent/openapi.json";
pub const LLMS_PATH: &str = "llms.txt";
/// Has the parts of llms.txt that don't fit there.
pub const INDEXES_FOLDER: &str = "agent/pages/";
pub const CALL_PATH: &str = "agent/call/";
pub const MCP_PATH: &str = "mcp";

/// Where a server answers, if one does.
#[derive(Default)]
pub struct Endpoints {
    pub call_url: Option<String>,
    pub mcp_url: Option<String>,
}

impl Endpoints {
    /// Those of `serve` or of an edge function.
    pub fn own(base: &BaseUrl) -> Self {
        Self {
            call_url: Some(base.absolute(CALL_PATH)),
            mcp_url: Some(base.absolute(MCP_PATH)),
        }
    }

    /// Those of the published site.
    pub fn of(config: &Config) -> Self {
        match &config.mcp {
            Mcp::Edge(true) => Self::own(&config.base),
            Mcp::Edge(false) => Self::default(),
            Mcp::Url(url) => Self {
                call_url: None,
                mcp_url: Some(url.clone()),
            },
        }
    }
}
