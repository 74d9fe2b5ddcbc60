//! Errors and warnings that point into a file.

mod diagnostic;
mod edit;
mod source;
mod warning;
mod wording;

use std::collections::HashSet;
use std::fmt;

pub use diagnostic::Diagnostic;
pub use edit::Edit;
pub(crate) use source::{Source, Span};
pub(crate) use warning::{ALLOW, Allowed, Quota, Topic, Warning};
pub use wording::display_path;
pub(crate) use wording::{
    clip, closest, did_you_mean, list, one_line, printable, quote, short_type_name, wrong_arity,
};

use crate::base::limits;

/// The crate's one error type. After a load it holds everything that was found wrong.
///
/// `Debug` prints the same readable text as `Display`, so `?` in `main` and `unwrap()` show it.
///
/// ```
/// # #[derive(serde::Deserialize)] enum Guard { Patrol }
/// let error = tickwood::Tree::<Guard>::from_xml("<BehaviorTree><Patrl/></BehaviorTree>").unwrap_err();
/// assert_eq!(error.diagnostics()[0].column(), Some(16));
/// assert!(error.to_string().contains("did you mean `Patrol`?"));
/// ```
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    /// `diagnostics` must not be empty.
    pub(crate) fn of(diagnostics: Vec<Diagnostic>) -> Error {
        Error { diagnostics }
    }

    /// The errors, one by one. There is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    fn text(&self) -> String {
        let mut parts: Vec<String> = self.diagnostics.iter().map(Diagnostic::to_string).collect();
        if parts.len() >= limits::ERRORS {
            parts.push(format!("stopped after {} errors", limits::ERRORS));
        }
        parts.join("\n\n")
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Error { diagnostics: vec![diagnostic] }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Whatever reports an error, such as anyhow, puts its own "Error:" first.
        let text = self.text();
        f.write_str(text.strip_prefix("error: ").unwrap_or(&text))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // `main` and `unwrap` put their own words first, which would skew the first underline.
        write!(f, "\n{}", self.text())
    }
}

/// Collects the findings of a load, each once, up to the limits.
#[derive(Clone, Default)]
pub(crate) struct Report {
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    notes: Vec<Diagnostic>,
    seen: HashSet<Diagnostic>,
    /// The file and the message of each note. Once in a file is enough for those.
    noted: HashSet<(String, String)>,
    quota: Quota,
}

impl Report {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        let (kept, limit) = match diagnostic.topic() {
            None => (&mut self.errors, limits::ERRORS),
            Some(topic) if topic.is_note => (&mut self.notes, limits::WARNINGS),
            Some(_) => (&mut self.warnings, limits::WARNINGS),
        };
        let is_new = match diagnostic.is_note() {
            _ if kept.len() >= limit => return,
            true => self.noted.insert((diagnostic.file().to_owned(), diagnostic.message().to_owned())),
            false => self.seen.insert(diagnostic.clone()),
        };
        if is_new {
            kept.push(diagnostic);
        }
    }

    /// `word` is called only while there may be room for its message.
    pub fn warn(&mut self, topic: impl Into<Topic>, word: impl FnOnce() -> Diagnostic) {
        let topic = topic.into();
        if self.quota.take(topic) {
            self.push(word().into_warning(topic));
        }
    }

    pub fn extend(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    /// Whether there is an error already where this one points.
    pub fn has_error_at(&self, error: &Diagnostic) -> bool {
        self.errors.iter().any(|other| (other.file(), other.offset()) == (error.file(), error.offset()))
    }

    pub fn is_full(&self) -> bool {
        self.errors.len() >= limits::ERRORS
    }

    /// The warnings, if there was no error.
    pub fn finish(self) -> Result<Vec<Diagnostic>, Error> {
        match self.has_errors() {
            true => Err(Error { diagnostics: in_file_order(self.errors) }),
            false => Ok(self.into_all()),
        }
    }

    /// The errors, then the warnings, then the notes.
    pub fn into_all(self) -> Vec<Diagnostic> {
        let mut all = in_file_order(self.errors);
        all.extend(in_file_order(self.warnings));
        all.extend(in_file_order(self.notes));
        all
    }
}

fn in_file_order(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.sort_by(|a, b| (a.file(), a.line(), a.column()).cmp(&(b.file(), b.line(), b.column())));
    diagnostics
}
