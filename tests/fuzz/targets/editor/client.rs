//! An editor with a server of its own, on a thread of this process. It has the tests' small project open.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;
use std::thread::{self, JoinHandle};

use libfuzzer_sys::arbitrary::{Error, Result};
use lsp_server::{Connection, Message, Notification, Request};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use tickwood::{SyntaxNode, SyntaxTree};

use crate::command::lsp::serve;
use crate::text::{bytes_of, position};

const PATROL: &str = include_str!("../../../data/lsp/ai/patrol.xml");

static FOLDER: LazyLock<String> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../data/lsp/ai").canonicalize().unwrap();
    let encoded = utf8_percent_encode(folder.to_str().unwrap(), NON_ALPHANUMERIC).to_string();
    format!("file://{}", encoded.replace("%2F", "/"))
});

/// The file that is being edited.
pub fn uri() -> String {
    format!("{}/guard.xml", *FOLDER)
}

/// The server reads what a file includes, so no input may name anything outside the project.
fn stays_in_project(text: &str) -> Result<()> {
    let syntax = SyntaxTree::parse("", text).unwrap();
    let mut waiting = vec![syntax.root()];
    while let Some(node) = waiting.pop() {
        let path = Some(node).filter(|node| node.name() == Some("path")).and_then(SyntaxNode::value);
        if path.is_some_and(|path| path.contains(['/', '\\']) || path.contains("..")) {
            return Err(Error::IncorrectFormat);
        }
        waiting.extend(node.children());
    }
    Ok(())
}

pub struct Editor {
    /// The open files, by their URIs.
    pub texts: BTreeMap<String, String>,
    published: BTreeMap<String, Vec<Value>>,
    connection: Connection,
    server: Option<JoinHandle<()>>,
}

impl Editor {
    pub fn open(text: &str) -> Result<Editor> {
        Editor::open_all(
            [(uri(), text.to_owned()), (format!("{}/patrol.xml", *FOLDER), PATROL.to_owned())].into(),
        )
    }

    pub fn open_all(texts: BTreeMap<String, String>) -> Result<Editor> {
        texts.values().try_for_each(|text| stays_in_project(text))?;
        let (connection, servers_end) = Connection::memory();
        let server = Some(thread::spawn(|| serve(servers_end).unwrap()));
        let mut editor = Editor { texts, published: BTreeMap::new(), connection, server };
        editor.ask("initialize", json!({ "capabilities": {} })).unwrap();
        editor.tell("initialized", json!({}));
        for (uri, text) in &editor.texts {
            let document = json!({ "uri": uri, "languageId": "xml", "version": 1, "text": text });
            editor.tell("textDocument/didOpen", json!({ "textDocument": document }));
        }
        Ok(editor)
    }

    pub fn text(&self) -> &str {
        &self.texts[&uri()]
    }

    /// No cursor stands before a byte-order mark.
    pub fn first_offset(&self) -> usize {
        if self.text().starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 }
    }

    fn tell(&self, method: &str, parameters: Value) {
        self.connection.sender.send(Notification::new(method.to_owned(), parameters).into()).unwrap();
    }

    fn ask(&mut self, method: &str, parameters: Value) -> Result<Value, String> {
        self.connection.sender.send(Request::new(1.into(), method.to_owned(), parameters).into()).unwrap();
        loop {
            match self.connection.receiver.recv().unwrap() {
                Message::Response(response) => {
                    let mut response = serde_json::to_value(response).unwrap();
                    let refusal = response["error"]["message"].as_str().map(str::to_owned);
                    return refusal.map_or(Ok(response["result"].take()), Err);
                }
                Message::Notification(Notification { params, .. }) => {
                    if let (Some(uri), Some(all)) = (params["uri"].as_str(), params["diagnostics"].as_array())
                    {
                        self.published.insert(uri.to_owned(), all.clone());
                    }
                }
                Message::Request(_) => {}
            }
        }
    }

    /// A request about one place. Each range in the answer must be a part of its file.
    pub fn ask_at(&mut self, method: &str, offset: usize, mut parameters: Value) -> Result<Value, String> {
        parameters["textDocument"] = json!({ "uri": uri() });
        parameters["position"] = position(self.text(), offset);
        let answer = self.ask(&format!("textDocument/{method}"), parameters)?;
        for part in
            answer.as_array().into_iter().flatten().chain([&answer]).filter(|part| part["range"].is_object())
        {
            if let Some(text) = self.texts.get(part["uri"].as_str().unwrap_or(&uri())) {
                bytes_of(text, &part["range"]);
            }
        }
        Ok(answer)
    }

    /// All the fixes that are on offer in the file.
    pub fn fixes(&mut self) -> Vec<Value> {
        let range = json!({ "start": position("", 0), "end": position(self.text(), self.text().len()) });
        let fixes = self.ask_at("codeAction", 0, json!({ "range": range, "context": { "diagnostics": [] } }));
        fixes.unwrap().as_array().cloned().unwrap_or_default()
    }

    /// What is underlined in the open files.
    pub fn messages(&mut self) -> Vec<Value> {
        // The server checks the files before it offers fixes.
        self.fixes();
        let mut all = Vec::new();
        for (uri, text) in &self.texts {
            for message in self.published.get(uri).into_iter().flatten() {
                bytes_of(text, &message["range"]);
                all.push(message.clone());
            }
        }
        all
    }

    /// Makes edits, which must not overlap, and tells the server of each as a change of its own.
    pub fn apply(&mut self, uri: &str, edits: &[Value]) -> Result<()> {
        let text = self.texts.get_mut(uri).unwrap();
        let mut edits: Vec<_> = edits.iter().map(|edit| (bytes_of(text, &edit["range"]), edit)).collect();
        edits.sort_by_key(|(bytes, _)| bytes.start);
        assert!(edits.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start), "{edits:?}");
        let mut changes = Vec::new();
        for (bytes, edit) in edits.into_iter().rev() {
            text.replace_range(bytes, edit["newText"].as_str().unwrap());
            changes.push(json!({ "range": edit["range"], "text": edit["newText"] }));
        }
        stays_in_project(text)?;
        let document = json!({ "uri": uri, "version": 2 });
        self.tell("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
        Ok(())
    }

    pub fn apply_all(&mut self, edit: &Value) -> Result<()> {
        let mut files = edit["changes"].as_object().unwrap().iter();
        files.try_for_each(|(uri, edits)| self.apply(uri, edits.as_array().unwrap()))
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.ask("shutdown", Value::Null).unwrap();
        self.tell("exit", Value::Null);
        self.server.take().unwrap().join().unwrap();
    }
}
