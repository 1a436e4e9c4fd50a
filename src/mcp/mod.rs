//! A site's tools over MCP, for `toolpress mcp` and for `serve`.

pub mod batch;
mod stdio;

use std::sync::Arc;

use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock,
    Implementation, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
    Tool,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;

use self::stdio::Stdio;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::json::plain;
use crate::base::limits;
use crate::runtime::files::Files;
use crate::runtime::target::Target;
use crate::runtime::{self, error_code};
use crate::server;

/// Gives the site as it is now, so that one call reads one build.
pub type Current = Arc<dyn Fn() -> Arc<dyn Files + Send> + Send + Sync>;

#[derive(Clone)]
pub struct Server {
    pub site: Current,
    /// How long a client may keep the list of tools.
    pub list_ttl_ms: u64,
}

pub type HttpService = StreamableHttpService<Server, NeverSessionManager>;

impl Server {
    /// It keeps no sessions, and leaves `Host` and `Origin` for its caller to check.
    pub fn over_http(self) -> HttpService {
        let settings = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_max_request_body_bytes(limits::REQUEST_BYTES)
            .disable_allowed_hosts();
        StreamableHttpService::new(move || Ok(self.clone()), Arc::default(), settings)
    }

    /// Files may come from a disk or a network, which mustn't hold up other requests.
    async fn with_files<T: Send + 'static>(
        &self,
        work: impl FnOnce(&dyn Files) -> std::result::Result<T, ErrorData> + Send + 'static,
    ) -> std::result::Result<T, ErrorData> {
        let files = (self.site)();
        tokio::task::spawn_blocking(move || work(&*files))
            .await
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))?
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("toolpress", env!("CARGO_PKG_VERSION")))
            .with_instructions("Read-only tools over one website's pages and data.")
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> std::result::Result<ListToolsResult, ErrorData> {
        let tools = self.with_files(read_tools).await?;
        Ok(ListToolsResult::with_all_items(tools)
            .with_ttl_ms(self.list_ttl_ms)
            .with_cache_scope(CacheScope::Public))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> std::result::Result<CallToolResponse, ErrorData> {
        self.with_files(move |files| answer_call(files, request))
            .await
    }
}

fn read_tools(files: &dyn Files) -> std::result::Result<Vec<Tool>, ErrorData> {
    let entries = runtime::tools(files)
        .map_err(|failure| ErrorData::internal_error(failure.message, None))?;
    serde_json::from_value(entries.into()).map_err(|error| {
        ErrorData::internal_error(format!("the manifest is malformed: {error}"), None)
    })
}

fn answer_call(
    files: &dyn Files,
    request: CallToolRequestParams,
) -> std::result::Result<CallToolResponse, ErrorData> {
    let arguments = request.arguments.map_or(Value::Null, Value::Object);
    let answer = runtime::answer(files, &request.name, &arguments);
    match error_code(&answer) {
        None => Ok(CallToolResult::structured(answer).into()),
        Some("not_found") if is_unknown_tool(files, &request.name) => {
            let message = plain(&answer["error"]["message"]);
            Err(ErrorData::invalid_params(message, None))
        }
        // Older clients hold structured content to the output schema even on an error, so this is
        // text alone.
        Some(_) => Ok(CallToolResult::error(vec![ContentBlock::text(answer.to_string())]).into()),
    }
}

fn is_unknown_tool(files: &dyn Files, name: &str) -> bool {
    runtime::tools(files).is_ok_and(|tools| !tools.iter().any(|tool| tool["name"] == name))
}

/// Runs until the client closes stdin.
pub fn serve_stdio(target: Target) -> Result<()> {
    const FIVE_MINUTES: u64 = 300_000;
    let target: Arc<dyn Files + Send> = Arc::new(target);
    let server = Server {
        site: Arc::new(move || target.clone()),
        list_ttl_ms: FIVE_MINUTES,
    };
    let runtime = server::runtime()?;
    let ended = runtime.block_on(async {
        let transport = Stdio::start(server.clone().over_http());
        match server.serve(transport).await {
            Ok(session) => match session.waiting().await {
                Ok(_) => Ok(()),
                Err(error) => Err(error.to_string()),
            },
            Err(rmcp::service::ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.to_string()),
        }
    });
    // A call to a published site may still be waiting, for a client that has gone.
    runtime.shutdown_background();
    ended.map_err(|error| {
        Diagnostic::error(format!("the MCP session failed: {error}"))
            .hint("this command is for an MCP client to start; try `toolpress call` by hand")
    })
}
