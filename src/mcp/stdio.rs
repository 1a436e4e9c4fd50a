//! MCP's transport over stdin and stdout. The library's own skips a line that it can't read, and the
//! client would wait for ever.

use std::io::{self, BufRead, Read, Write};

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use serde_json::{Value, json};
use tokio::runtime::Handle;
use tokio::sync::mpsc;

use super::HttpService;
use super::batch::{self, INVALID_REQUEST};
use crate::base::json::plain;
use crate::base::limits;

const PARSE_ERROR: i32 = -32700;

pub struct Stdio(mpsc::Receiver<ClientJsonRpcMessage>);

impl Stdio {
    /// Within the runtime. `service` answers batches.
    pub fn start(service: HttpService) -> Self {
        let (sender, receiver) = mpsc::channel(16);
        let mut reader = Reader {
            service,
            runtime: Handle::current(),
            revision: String::new(),
        };
        // The session ends with the input, whatever ends that.
        std::thread::spawn(move || reader.read_messages(&sender));
        Self(receiver)
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let write = move || write_line(&json!(message));
        async { tokio::task::spawn_blocking(write).await? }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.0.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_line(message: &Value) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(format!("{message}\n").as_bytes())?;
    out.flush()
}

fn refuse(id: &Value, code: i32, message: &str) -> io::Result<()> {
    write_line(&batch::refusal(id, code, message))
}

struct Reader {
    service: HttpService,
    runtime: Handle,
    /// The one that `initialize` asked for.
    revision: String,
}

impl Reader {
    fn read_messages(&mut self, sender: &mpsc::Sender<ClientJsonRpcMessage>) -> io::Result<()> {
        let mut input = io::stdin().lock();
        loop {
            let mut line = Vec::new();
            let most = limits::LINE_BYTES;
            if input
                .by_ref()
                .take(most as u64 + 1)
                .read_until(b'\n', &mut line)?
                == 0
            {
                return Ok(());
            }
            if line.len() > most && !line.ends_with(b"\n") {
                input.skip_until(b'\n')?;
                refuse(
                    &Value::Null,
                    INVALID_REQUEST,
                    &format!("A message may have {most} bytes at most."),
                )?;
            } else if let Some(message) = self.read_message(&line)? {
                sender.blocking_send(message).map_err(io::Error::other)?;
            }
        }
    }

    /// `None` for a line that is answered here, or needs no answer.
    fn read_message(&mut self, line: &[u8]) -> io::Result<Option<ClientJsonRpcMessage>> {
        let line = line
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(line)
            .trim_ascii();
        if line.is_empty() {
            return Ok(None);
        }
        let json: Value = match serde_json::from_slice(line) {
            Ok(json) => json,
            Err(error) => {
                return refuse(&Value::Null, PARSE_ERROR, &format!("Parse error: {error}."))
                    .map(|()| None);
            }
        };
        if let Value::Array(messages) = &json {
            return self.answer_batch(messages).map(|()| None);
        }
        if json["method"] == "initialize" {
            self.revision = plain(&json["params"]["protocolVersion"]);
        }
        let is_notification = batch::is_notification(&json);
        match serde_json::from_slice(line) {
            Ok(request @ ClientJsonRpcMessage::Request(_)) => Ok(Some(request)),
            Ok(notification @ ClientJsonRpcMessage::Notification(_)) if is_notification => {
                Ok(Some(notification))
            }
            // The server asks nothing, so no response is for it.
            Ok(ClientJsonRpcMessage::Response(_) | ClientJsonRpcMessage::Error(_)) => Ok(None),
            _ if is_notification => Ok(None),
            _ => refuse(
                &json["id"],
                INVALID_REQUEST,
                "Invalid request: send one JSON-RPC 2.0 message on each line.",
            )
            .map(|()| None),
        }
    }

    fn answer_batch(&self, messages: &[Value]) -> io::Result<()> {
        match self
            .runtime
            .block_on(batch::answer(&self.service, &self.revision, messages))
        {
            Ok(replies) if replies.is_empty() => Ok(()),
            Ok(replies) => write_line(&replies.into()),
            Err(refusal) => write_line(&refusal),
        }
    }
}
