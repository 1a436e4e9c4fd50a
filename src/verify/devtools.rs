//! The few DevTools commands that `verify` needs, over one WebSocket.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpStream};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

use crate::base::diagnostic::{Diagnostic, Result};

pub struct DevTools {
    socket: WebSocket<TcpStream>,
    timeout: Duration,
    last_id: u64,
    /// The one tab.
    session: Option<String>,
    /// Since the last navigation began.
    pub events: Vec<Value>,
}

fn lost(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("lost the connection to the browser: {error}"))
        .hint("try again, or name another browser with --browser")
}

/// Whether a read merely ended before a message came.
fn is_retryable(error: &std::io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted
    )
}

impl DevTools {
    pub fn connect(port: u16, path: &str, timeout: Duration) -> Result<Self> {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).map_err(lost)?;
        stream.set_read_timeout(Some(timeout)).map_err(lost)?;
        stream.set_nodelay(true).map_err(lost)?;
        let (socket, _) =
            tungstenite::client(format!("ws://127.0.0.1:{port}{path}"), stream).map_err(lost)?;
        let mut devtools = Self {
            socket,
            timeout,
            last_id: 0,
            session: None,
            events: Vec::new(),
        };
        let tab = devtools.command("Target.createTarget", json!({ "url": "about:blank" }))?;
        let attached = devtools.command(
            "Target.attachToTarget",
            json!({ "targetId": tab["targetId"], "flatten": true }),
        )?;
        devtools.session = attached["sessionId"].as_str().map(String::from);
        for domain in ["Page", "Network", "Runtime"] {
            devtools.command(&format!("{domain}.enable"), json!({}))?;
        }
        Ok(devtools)
    }

    fn send(&mut self, method: &str, parameters: Value) -> Result<u64> {
        self.last_id += 1;
        let mut message = json!({ "id": self.last_id, "method": method, "params": parameters });
        if let Some(session) = &self.session {
            message["sessionId"] = session.as_str().into();
        }
        self.socket
            .send(Message::text(message.to_string()))
            .map_err(lost)?;
        Ok(self.last_id)
    }

    /// The result, or null if the browser refused the command.
    pub fn command(&mut self, method: &str, parameters: Value) -> Result<Value> {
        let id = self.send(method, parameters)?;
        match self.wait(self.timeout, |message| message["id"] == id)? {
            Some(mut reply) => Ok(reply["result"].take()),
            None => Err(self.timed_out()),
        }
    }

    pub fn timed_out(&self) -> Diagnostic {
        Diagnostic::error(format!(
            "timed out after {} seconds of waiting for the page",
            self.timeout.as_secs()
        ))
        .hint("check that the site answers, or allow more with --timeout")
    }

    /// Waits for an event, unless it has come already. Tells whether it did.
    pub fn wait_for_event(&mut self, method: &str, patience: Option<Duration>) -> Result<bool> {
        let is_awaited = |message: &Value| message["method"] == method;
        if self.events.iter().any(is_awaited) {
            return Ok(true);
        }
        let event = self.wait(patience.unwrap_or(self.timeout), is_awaited)?;
        Ok(event.is_some())
    }

    fn wait(
        &mut self,
        patience: Duration,
        is_awaited: impl Fn(&Value) -> bool,
    ) -> Result<Option<Value>> {
        let started = Instant::now();
        loop {
            let left = patience.saturating_sub(started.elapsed());
            if left.is_zero() {
                return Ok(None);
            }
            self.socket
                .get_ref()
                .set_read_timeout(Some(left))
                .map_err(lost)?;
            let message: Value = match self.socket.read() {
                Ok(message) => serde_json::from_slice(&message.into_data()).unwrap_or_default(),
                Err(tungstenite::Error::Io(error)) if is_retryable(&error) => continue,
                Err(error) => return Err(lost(error)),
            };
            match message["method"].as_str() {
                // An open dialog would hold the page up for ever.
                Some("Page.javascriptDialogOpening") => {
                    self.send("Page.handleJavaScriptDialog", json!({ "accept": false }))?;
                }
                Some(
                    "Network.responseReceived"
                    | "Runtime.exceptionThrown"
                    | "Page.loadEventFired"
                    | "Page.domContentEventFired",
                ) => self.events.push(message.clone()),
                _ => {}
            }
            if is_awaited(&message) {
                return Ok(Some(message));
            }
        }
    }

    /// The value of an expression in the page, once any promise has settled.
    pub fn evaluate(&mut self, expression: &str) -> Result<Value> {
        let mut evaluated = self.command(
            "Runtime.evaluate",
            json!({ "expression": expression, "awaitPromise": true, "returnByValue": true }),
        )?;
        let value = evaluated.pointer_mut("/result/value");
        Ok(value.map(Value::take).unwrap_or_default())
    }
}
