//! The editor's side of the protocol, for the tests and the benchmark of `tickwood lsp`.

use std::collections::HashMap;
use std::io::BufReader;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_tickwood");

/// A server that is silent for so long has stalled.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    pub server: Child,
    incoming: Receiver<Message>,
    /// Numbers requests and versions alike.
    pub counter: i32,
    /// The latest `publishDiagnostics` of each file, by its URI.
    pub published: HashMap<String, Value>,
    /// Every `showMessage`.
    pub shown: Vec<String>,
}

pub fn uri(path: &Path) -> String {
    const ESCAPED: &percent_encoding::AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    format!("file://{}", utf8_percent_encode(path.to_str().unwrap(), ESCAPED))
}

/// The position of the end of a text.
pub fn end_of(text: &str) -> Value {
    let last_line = text.rsplit('\n').next().unwrap();
    json!({ "line": text.matches('\n').count(), "character": last_line.encode_utf16().count() })
}

impl Client {
    pub fn start() -> Client {
        let mut server =
            Command::new(PROGRAM).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, incoming)) = (BufReader::new(server.stdout.take().unwrap()), channel());
        thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                _ = sender.send(message);
            }
        });
        let mut client =
            Client { server, incoming, counter: 0, published: HashMap::new(), shown: Vec::new() };
        let abilities =
            json!({ "textDocument": { "completion": { "completionItem": { "snippetSupport": true } } } });
        client.request("initialize", json!({ "capabilities": abilities })).unwrap();
        client.notify("initialized", json!({}));
        client
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    pub fn notify(&mut self, method: &str, parameters: Value) {
        self.send(Notification::new(method.to_owned(), parameters).into());
    }

    /// Waits for one message. Returns it if it is an answer.
    pub fn receive(&mut self) -> Option<Result<Value, String>> {
        match self.incoming.recv_timeout(PATIENCE).expect("the server has crashed or stalled") {
            Message::Response(answer) => return Some(answer.response_result.map_err(|error| error.message)),
            Message::Notification(Notification { params, .. }) => match params["uri"].as_str() {
                Some(uri) => _ = self.published.insert(uri.to_owned(), params.clone()),
                None => self.shown.push(params["message"].as_str().unwrap().to_owned()),
            },
            Message::Request(_) => {}
        }
        None
    }

    pub fn request(&mut self, method: &str, parameters: Value) -> Result<Value, String> {
        self.counter += 1;
        self.send(Request::new(self.counter.into(), method.to_owned(), parameters).into());
        loop {
            if let Some(answer) = self.receive() {
                return answer;
            }
        }
    }

    pub fn open(&mut self, uri: &str, text: &str) {
        let document = json!({ "uri": uri, "languageId": "xml", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    /// Returns the document's new version.
    pub fn replace(&mut self, uri: &str, start: &Value, end: &Value, text: &str) -> i32 {
        self.counter += 1;
        let change = json!({ "range": { "start": start, "end": end }, "text": text });
        let document = json!({ "uri": uri, "version": self.counter });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [change] }),
        );
        self.counter
    }

    /// Sends a `textDocument/` request, with the parameters of every kind that has a position or a range.
    pub fn ask(
        &mut self,
        method: &str,
        uri: &str,
        position: &Value,
        new_name: &str,
    ) -> Result<Value, String> {
        let parameters = json!({
            "textDocument": { "uri": uri },
            "position": position,
            "range": { "start": position, "end": { "line": 1_000_000, "character": 0 } },
            "context": { "diagnostics": [], "includeDeclaration": true },
            "newName": new_name,
        });
        self.request(&format!("textDocument/{method}"), parameters)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
