//! `tickwood lsp`, as an editor drives it.
#![cfg(unix)]

#[path = "../../benches/lsp/client.rs"]
mod client;
mod completion;
mod messages;
mod navigation;
mod neovim;
mod typing;
mod usage;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use client::{Client, PROGRAM, end_of, uri};
use serde_json::{Value, json};
use tempfile::TempDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const GUARD: &str = include_str!("../data/lsp/ai/guard.xml");
const CHOICE: &str = "<root BTCPP_format='4' main_tree_to_execute='Main'>
<BehaviorTree ID='Main'><Keys><Key name='use' default='UseDoor'/><Key name='near'/></Keys>
<SubTree ID='{use}' among='Use*' thing='{near}'/>
</BehaviorTree>
<BehaviorTree ID='UseBench'><Sit on='{thing}'/></BehaviorTree>
<BehaviorTree ID='UseDoor'><Open what='{thing}'/></BehaviorTree>
</root>";

/// A folder, and a server.
struct Editor {
    folder: TempDir,
    client: Client,
}

impl Editor {
    fn with(files: &[(&str, &str)]) -> Editor {
        let folder = tempfile::Builder::new().prefix("a game é ").tempdir().unwrap();
        let editor = Editor { folder, client: Client::start() };
        files.iter().for_each(|(name, text)| editor.write(name, text));
        editor
    }

    /// With a copy of the sample project.
    fn in_game() -> Editor {
        let editor = Editor::with(&[]);
        for name in ["tickwood.toml", "nodes.xml", "ai/guard.xml", "ai/patrol.xml"] {
            editor
                .write(name, &fs::read_to_string(Path::new(ROOT).join("tests/data/lsp").join(name)).unwrap());
        }
        editor
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    fn uri(&self, name: &str) -> String {
        uri(&self.path(name))
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// What the command prints in the folder.
    fn run(&self, arguments: &str) -> String {
        let output =
            Command::new(PROGRAM).args(arguments.split(' ')).current_dir(&self.folder).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Opens a file with some text, and asks about the place of the `‸` in it.
    fn ask(&mut self, method: &str, name: &str, marked: &str, new_name: &str) -> Result<Value, String> {
        self.client.open(&self.uri(name), &marked.replace('‸', ""));
        let before = marked.split_once('‸').map_or("", |(before, _)| before);
        self.client.ask(method, &self.uri(name), &end_of(before), new_name)
    }

    /// As [`Editor::ask`], in the saved text. `place` is a part of that with a `‸`.
    fn ask_at(&mut self, method: &str, name: &str, place: &str, new_name: &str) -> Result<Value, String> {
        let marked = self.read(name).replacen(&place.replace('‸', ""), place, 1);
        assert!(marked.contains('‸'), "{place}");
        self.ask(method, name, &marked, new_name)
    }

    fn messages(&mut self, name: &str) -> Vec<Value> {
        messages(&mut self.client, &uri(&self.folder.path().canonicalize().unwrap().join(name)))
    }

    /// Makes a `WorkspaceEdit` in the files, and closes them.
    fn apply(&mut self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            let name = uri.strip_prefix(&self.uri("")).unwrap();
            let mut text = self.read(name);
            for edit in edits.as_array().unwrap().iter().rev() {
                text.replace_range(bytes_of(&edit["range"], &text), edit["newText"].as_str().unwrap());
            }
            self.write(name, &text);
            close(&mut self.client, uri);
        }
    }
}

fn close(client: &mut Client, uri: &str) {
    client.notify("textDocument/didClose", json!({ "textDocument": { "uri": uri } }));
}

/// A file's messages, once the server has caught up, which it does before it offers fixes.
fn messages(client: &mut Client, uri: &str) -> Vec<Value> {
    client.ask("codeAction", uri, &end_of(""), "").unwrap();
    client.published.get(uri).map_or(Vec::new(), |latest| latest["diagnostics"].as_array().unwrap().clone())
}

/// In a text as an editor shows it: without its byte-order mark.
fn bytes_of(range: &Value, text: &str) -> std::ops::Range<usize> {
    let shown = text.trim_start_matches('\u{feff}');
    let offset = |position: &Value| {
        let [line, units] = ["line", "character"].map(|part| position[part].as_u64().unwrap() as usize);
        let start: usize = shown.split_inclusive('\n').take(line).map(str::len).sum();
        let before: Vec<u16> = shown[start..].encode_utf16().take(units).collect();
        text.len() - shown.len() + start + String::from_utf16(&before).unwrap().len()
    };
    offset(&range["start"])..offset(&range["end"])
}

/// The tree files below a folder of the repository, or beside it. None if it is not there.
fn tree_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(ROOT).join(folder)).into_iter().flatten();
    let paths = entries.map(|entry| entry.unwrap().path().canonicalize().unwrap());
    let mut files: Vec<_> =
        paths.flat_map(|path| if path.is_dir() { tree_files(&path) } else { vec![path] }).collect();
    files.retain(|file| file.extension().is_some_and(|end| end == "xml" || end == "btproj"));
    files.sort();
    files
}
