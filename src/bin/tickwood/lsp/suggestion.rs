//! What completion offers, before it is put in the protocol's terms.

use std::ops::Range;

use gen_lsp_types::{CompletionItem, CompletionItemKind, CompletionItemTextEdit, InsertTextFormat};

use super::file::File;

/// In a suggestion's text, a place where the cursor stops. No name has it.
pub const STOP: char = '\0';

pub struct Suggestion {
    pub label: String,
    pub kind: CompletionItemKind,
    /// What is written, if that is more than the label.
    pub text: Option<String>,
    pub detail: Option<String>,
    pub description: Option<String>,
}

/// Suggestions, the likeliest first, and the bytes that one of them replaces.
pub struct Offer {
    pub replaces: Range<usize>,
    pub suggestions: Vec<Suggestion>,
}

impl Suggestion {
    pub fn new(label: impl Into<String>, kind: CompletionItemKind) -> Suggestion {
        Suggestion { label: label.into(), kind, text: None, detail: None, description: None }
    }

    pub fn all(labels: impl IntoIterator<Item: Into<String>>, kind: CompletionItemKind) -> Vec<Suggestion> {
        labels.into_iter().map(|label| Suggestion::new(label, kind)).collect()
    }
}

impl Offer {
    pub fn items(self, file: &File, takes_snippets: bool) -> Vec<CompletionItem> {
        let item = |(rank, suggestion): (usize, Suggestion)| {
            let text = suggestion.text.as_ref().unwrap_or(&suggestion.label);
            let is_snippet = takes_snippets && text.contains(STOP);
            let text = if is_snippet { snippet(text) } else { text.replace(STOP, "") };
            CompletionItem {
                kind: Some(suggestion.kind),
                detail: suggestion.detail,
                documentation: suggestion.description.map(Into::into),
                sort_text: Some(format!("{rank:05}")),
                insert_text_format: is_snippet.then_some(InsertTextFormat::Snippet),
                text_edit: Some(CompletionItemTextEdit::TextEdit(file.edit(&self.replaces, &text))),
                label: suggestion.label,
                ..CompletionItem::default()
            }
        };
        self.suggestions.into_iter().enumerate().map(item).collect()
    }
}

fn snippet(text: &str) -> String {
    let escaped = text.replace('\\', r"\\").replace('$', r"\$");
    let stop = |number: usize| if number == 0 { String::new() } else { format!("${{{number}}}") };
    escaped.split(STOP).enumerate().map(|(number, piece)| stop(number) + piece).collect()
}
