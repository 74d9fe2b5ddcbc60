//! The messages of `check` as the editor shows them, and their fixes.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use gen_lsp_types::{
    self as lsp, Code, CodeAction, CodeActionKind, CodeActionResponse, DiagnosticSeverity, Position,
    PublishDiagnosticsParams, Uri, WorkspaceEdit,
};
use tickwood::Diagnostic;

use super::file::File;
use super::paths::{canonical, path_of, uri_of};
use super::unit::Unit;
use super::usage::Usage;
use super::workspace::Workspace;

/// The messages of each open tree file, and of each other file that has some.
pub fn by_file(workspace: &Workspace) -> HashMap<PathBuf, PublishDiagnosticsParams> {
    let mut all = HashMap::new();
    let empty = |path: &PathBuf| PublishDiagnosticsParams {
        uri: workspace.files.get(path).map_or_else(|| uri_of(path), |file| file.uri.clone()),
        version: workspace.documents.get(path).map(|document| document.version),
        diagnostics: Vec::new(),
    };
    for unit in &workspace.units {
        // Several units may include one file. If it is open its own speaks for it, and else the first.
        let spoken_for: BTreeSet<PathBuf> = all.keys().cloned().collect();
        for (path, found) in placed(workspace, unit) {
            let is_others = workspace.unit_of(&path).is_some() || spoken_for.contains(&path);
            if unit.open.contains(&path) || !is_others {
                let message = message(found, workspace.files.get(&path));
                all.entry(path).or_insert_with_key(empty).diagnostics.push(message);
            }
        }
        for path in &unit.open {
            let published = all.entry(path.clone()).or_insert_with_key(empty);
            let profiles = workspace.profiles_of(unit);
            if !profiles.is_empty()
                && let Some((_, cursor)) = workspace.cursor(&published.uri, Position::default())
            {
                published.diagnostics.extend(Usage::new(&cursor.index, cursor.file, &profiles).unused());
            }
        }
    }
    all
}

/// One about something that is no file, such as a missing folder, goes to the file that named it.
fn placed<'a>(workspace: &Workspace, unit: &'a Unit) -> Vec<(PathBuf, &'a Diagnostic)> {
    let place = |found: &'a Diagnostic| {
        let path = Some(canonical(Path::new(found.file()))).filter(|path| workspace.files.contains_key(path));
        let project_file = || unit.project.file.clone().filter(|_| unit.is_whole_project);
        Some((path.or_else(project_file).or_else(|| unit.open.first().cloned())?, found))
    };
    unit.found.iter().filter_map(place).collect()
}

fn message(found: &Diagnostic, file: Option<&File>) -> lsp::Diagnostic {
    let severity = match (found.is_note(), found.is_warning()) {
        (true, _) => DiagnosticSeverity::Information,
        (false, true) => DiagnosticSeverity::Warning,
        (false, false) => DiagnosticSeverity::Error,
    };
    let help = found.help().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
    lsp::Diagnostic {
        range: file.zip(found.range()).map(|(file, bytes)| file.range(&bytes)).unwrap_or_default(),
        severity: Some(severity),
        code: found.name().map(|name| Code::String(name.to_owned())),
        code_description: None,
        source: Some("tickwood".to_owned()),
        message: format!("{}{help}", found.message()).into(),
        tags: None,
        related_information: None,
        data: None,
    }
}

/// The fixes of the messages on some lines of a file.
pub fn quick_fixes(workspace: &Workspace, uri: &Uri, range: lsp::Range) -> Option<Vec<CodeActionResponse>> {
    let path = path_of(uri)?;
    let fix = |(its_path, found): (PathBuf, &Diagnostic)| {
        let shown = message(found, workspace.files.get(&path));
        let is_near = shown.range.start.line <= range.end.line && range.start.line <= shown.range.end.line;
        if its_path != path || !is_near || found.edits().is_empty() {
            return None;
        }
        let mut changes: HashMap<Uri, Vec<_>> = HashMap::new();
        for edit in found.edits() {
            let file = workspace.files.get(&canonical(Path::new(edit.file())))?;
            changes.entry(file.uri.clone()).or_default().push(file.edit(&edit.range(), edit.text()));
        }
        Some(CodeActionResponse::CodeAction(CodeAction {
            title: title(found.help().unwrap_or(found.message())),
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![shown]),
            is_preferred: Some(true),
            edit: Some(WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() }),
            ..CodeAction::default()
        }))
    };
    Some(placed(workspace, workspace.unit_of(&path)?).into_iter().filter_map(fix).collect())
}

/// A menu's entry says what it does, and asks nothing.
fn title(help: &str) -> String {
    let question = help.split_once("`? ").map_or(help, |(first, _)| &help[..first.len() + "`?".len()]);
    if let Some(meant) = question.strip_prefix("did you mean ").and_then(|rest| rest.strip_suffix('?')) {
        return format!("Change to {meant}");
    }
    let mut letters = help.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
