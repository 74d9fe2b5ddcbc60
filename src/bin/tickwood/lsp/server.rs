//! The conversation with the editor.

use std::collections::{BTreeSet, HashMap};
use std::error::Error;
use std::mem;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use gen_lsp_types::{self as lsp, Position, PublishDiagnosticsParams, TextDocumentPositionParams};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde::Serialize;
use serde_json::{Value, from_value, json, to_value};

use super::index::Cursor;
use super::usage::Usage;
use super::workspace::Workspace;
use super::{completion, hover, messages, navigation, outline, rename};
use crate::console::note;

/// A check waits for so long a silence, so that the request that follows a key press is answered first.
const SILENCE: Duration = Duration::from_millis(5);
const LOOK_AT_DISK_EVERY: Duration = Duration::from_millis(500);

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Why a request gets no answer.
struct Refusal(ErrorCode, String);

impl From<serde_json::Error> for Refusal {
    fn from(error: serde_json::Error) -> Refusal {
        Refusal(ErrorCode::InvalidParams, error.to_string())
    }
}

struct Server {
    connection: Connection,
    workspace: Workspace,
    /// What the editor said that it can do.
    abilities: Value,
    needs_check: bool,
    last_look: Instant,
    published: HashMap<PathBuf, PublishDiagnosticsParams>,
    /// Each is shown once, until it has been mended.
    shown_problems: BTreeSet<String>,
}

/// Returns when the editor says so, or goes away.
pub fn serve(connection: Connection) -> Outcome {
    let (id, mut parameters) = connection.initialize_start()?;
    connection.initialize_finish(id, introduction())?;
    let mut server = Server {
        connection,
        workspace: Workspace::default(),
        abilities: parameters.get_mut("capabilities").map(Value::take).unwrap_or_default(),
        needs_check: false,
        last_look: Instant::now(),
        published: HashMap::new(),
        shown_problems: BTreeSet::new(),
    };
    loop {
        let patience = if server.needs_check { SILENCE } else { LOOK_AT_DISK_EVERY };
        match server.connection.receiver.recv_timeout(patience) {
            Ok(Message::Request(request)) if server.connection.handle_shutdown(&request)? => return Ok(()),
            Ok(Message::Request(request)) => server.respond(request)?,
            Ok(Message::Notification(notification)) => server.hear(notification)?,
            Ok(Message::Response(_)) => {}
            Err(silence) if silence.is_timeout() => server.catch_up()?,
            Err(_) => return Ok(()),
        }
    }
}

fn introduction() -> Value {
    json!({
        "serverInfo": { "name": "tickwood", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "textDocumentSync": { "openClose": true, "change": lsp::TextDocumentSyncKind::Incremental },
            "codeActionProvider": { "codeActionKinds": [lsp::CodeActionKind::QuickFix] },
            "completionProvider": { "triggerCharacters": ["<", "\"", "'", "{", "/", "."] },
            "hoverProvider": true,
            "documentSymbolProvider": true,
            "inlayHintProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": { "prepareProvider": true },
        },
    })
}

impl Server {
    fn is_able(&self, pointer: &str) -> bool {
        self.abilities.pointer(pointer) == Some(&Value::Bool(true))
    }

    fn notify(&self, method: &str, parameters: impl Serialize) -> Outcome {
        Ok(self.connection.sender.send(Notification::new(method.to_owned(), parameters).into())?)
    }

    fn hear(&mut self, Notification { method, params }: Notification) -> Outcome {
        let heard = match &*method {
            "textDocument/didOpen" => from_value(params).map(|opened: lsp::DidOpenTextDocumentParams| {
                let document = opened.text_document;
                self.workspace.set_text(document.uri, document.version, &document.text);
            }),
            "textDocument/didChange" => {
                from_value(params).map(|changed: lsp::DidChangeTextDocumentParams| {
                    let (document, changes) = (changed.text_document, changed.content_changes);
                    self.workspace.change(document.text_document_identifier.uri, document.version, changes);
                })
            }
            "textDocument/didClose" => from_value(params).map(|closed: lsp::DidCloseTextDocumentParams| {
                self.workspace.close(&closed.text_document.uri)
            }),
            _ => return Ok(()),
        };
        heard.unwrap_or_else(|error| note(format_args!("{method} is ignored: {error}")));
        self.needs_check = true;
        // No request can be answered until the file has its unit.
        if method == "textDocument/didOpen" { self.check() } else { Ok(()) }
    }

    fn catch_up(&mut self) -> Outcome {
        let mut is_stale = false;
        if self.last_look.elapsed() >= LOOK_AT_DISK_EVERY {
            (is_stale, self.last_look) = (self.workspace.is_stale(), Instant::now());
        }
        if self.needs_check || is_stale {
            self.check()?;
        }
        if is_stale && self.is_able("/workspace/inlayHint/refreshSupport") {
            let id = format!("{:?}", self.last_look).into();
            self.connection
                .sender
                .send(Request::new(id, "workspace/inlayHint/refresh".to_owned(), ()).into())?;
        }
        Ok(())
    }

    /// Tells the editor what has changed since the last check.
    fn check(&mut self) -> Outcome {
        self.workspace.check();
        self.needs_check = false;
        let problems = self.workspace.units.iter().flat_map(|unit| unit.problems.clone()).collect();
        let shown = mem::replace(&mut self.shown_problems, problems);
        for problem in self.shown_problems.difference(&shown) {
            let message = format!("tickwood: {problem}");
            self.notify(
                "window/showMessage",
                json!({ "type": lsp::MessageType::Warning, "message": message }),
            )?;
        }
        let mut before = mem::replace(&mut self.published, messages::by_file(&self.workspace));
        let changed = self.published.iter().filter(|&(path, now)| before.remove(path).as_ref() != Some(now));
        let mut news: Vec<_> = changed.map(|(_, now)| now.clone()).collect();
        let cleared = |old| PublishDiagnosticsParams { version: None, diagnostics: Vec::new(), ..old };
        news.extend(before.into_values().map(cleared));
        news.into_iter().try_for_each(|news| self.notify("textDocument/publishDiagnostics", news))
    }

    fn respond(&mut self, Request { id, method, params }: Request) -> Outcome {
        // These answer with edits, which must fit the files as they are now.
        if matches!(&*method, "textDocument/codeAction" | "textDocument/rename")
            && (self.needs_check || self.workspace.is_stale())
        {
            self.check()?;
        }
        let response = match self.answer(&method, params) {
            Ok(answer) => Response::new_ok(id, answer),
            Err(Refusal(code, reason)) => Response::new_err(id, code as i32, reason),
        };
        Ok(self.connection.sender.send(response.into())?)
    }

    fn answer(&self, method: &str, parameters: Value) -> Result<Value, Refusal> {
        let workspace = &self.workspace;
        Ok(match method {
            "textDocument/completion" => self.at(parameters, |cursor| {
                let takes_snippets = self.is_able("/textDocument/completion/completionItem/snippetSupport");
                Some(completion::complete(cursor)?.items(cursor.file(), takes_snippets))
            })?,
            "textDocument/hover" => self.at(parameters, hover::hover)?,
            "textDocument/definition" => self.at(parameters, navigation::definition)?,
            "textDocument/references" => {
                let with_declarations = parameters["context"]["includeDeclaration"] != false;
                self.at(parameters, |cursor| navigation::references(cursor, with_declarations))?
            }
            "textDocument/prepareRename" => self.at(parameters, |cursor| {
                let (bytes, name) = rename::target(cursor)?;
                Some(json!({ "range": cursor.file().range(&bytes), "placeholder": name }))
            })?,
            "textDocument/rename" => self.rename(from_value(parameters)?)?,
            "textDocument/codeAction" => {
                let asked: lsp::CodeActionParams = from_value(parameters)?;
                to_value(messages::quick_fixes(workspace, &asked.text_document.uri, asked.range))?
            }
            "textDocument/documentSymbol" => {
                let asked: lsp::DocumentSymbolParams = from_value(parameters)?;
                let found = workspace.cursor(&asked.text_document.uri, Position::default());
                to_value(found.map(|(_, cursor)| outline::outline(cursor.file())))?
            }
            "textDocument/inlayHint" => to_value(self.usage(&from_value(parameters)?))?,
            "tickwood/debugArguments" => to_value(self.debug_arguments(&from_value(parameters)?))?,
            _ => return Err(Refusal(ErrorCode::MethodNotFound, format!("there is no request {method}"))),
        })
    }

    /// Answers a request about one position.
    fn at<T: Serialize>(
        &self,
        parameters: Value,
        answer: impl FnOnce(&Cursor<'_>) -> Option<T>,
    ) -> Result<Value, Refusal> {
        let asked: TextDocumentPositionParams = from_value(parameters)?;
        let found = self.workspace.cursor(&asked.text_document.uri, asked.position);
        Ok(to_value(found.and_then(|(_, cursor)| answer(&cursor)))?)
    }

    fn rename(&self, asked: lsp::RenameParams) -> Result<Value, Refusal> {
        let at = asked.text_document_position_params;
        let Some((unit, cursor)) = self.workspace.cursor(&at.text_document.uri, at.position) else {
            return Ok(Value::Null);
        };
        let renamed = rename::rename(&cursor, &asked.new_name, &unit.project, &self.workspace.library());
        Ok(to_value(renamed.map_err(|reason| Refusal(ErrorCode::RequestFailed, reason))?)?)
    }

    fn usage(&self, asked: &lsp::InlayHintParams) -> Option<Vec<lsp::InlayHint>> {
        let (unit, cursor) = self.workspace.cursor(&asked.text_document.uri, asked.range.start)?;
        let usage = Usage::new(&cursor.index, cursor.file, &self.workspace.profiles_of(unit));
        Some(usage.hints(cursor.offset..cursor.file().offset(asked.range.end)))
    }

    /// The arguments with which the command debugs the tree at a position.
    fn debug_arguments(&self, asked: &TextDocumentPositionParams) -> Option<Vec<String>> {
        let (unit, cursor) = self.workspace.cursor(&asked.text_document.uri, asked.position)?;
        let id = cursor.tree().map(|tree| &cursor.index.definition(tree).id).filter(|id| !id.is_empty());
        // The file comes first, so that its trees win over their namesakes in the project's other files.
        let others = unit.project.trees.iter().filter(|_| unit.is_whole_project);
        let paths =
            [&cursor.file().path].into_iter().chain(others).map(|path| path.to_string_lossy().into_owned());
        Some(
            ["debug".to_owned()]
                .into_iter()
                .chain(id.map(|id| format!("--tree={id}")))
                .chain(paths)
                .collect(),
        )
    }
}
