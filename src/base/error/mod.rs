//! Errors and warnings that point into a file.

mod diagnostic;
mod source;
mod wording;

use std::collections::HashSet;
use std::fmt;

pub use diagnostic::Diagnostic;
pub(crate) use source::{Source, Span};
pub(crate) use wording::{clip, closest, did_you_mean, list, one_line, quote, short_type_name, wrong_arity};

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
    seen: HashSet<Diagnostic>,
}

impl Report {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        let (kept, limit) = match diagnostic.is_warning() {
            true => (&mut self.warnings, limits::WARNINGS),
            false => (&mut self.errors, limits::ERRORS),
        };
        if kept.len() < limit && self.seen.insert(diagnostic.clone()) {
            kept.push(diagnostic);
        }
    }

    /// Builds the warning only while there is room for it.
    pub fn warn(&mut self, warning: impl FnOnce() -> Diagnostic) {
        if self.wants_warnings() {
            self.push(warning().into_warning());
        }
    }

    pub fn wants_warnings(&self) -> bool {
        self.warnings.len() < limits::WARNINGS
    }

    pub fn extend(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.errors.len() >= limits::ERRORS
    }

    /// The warnings, if there was no error.
    pub fn finish(self) -> Result<Vec<Diagnostic>, Error> {
        match self.has_errors() {
            true => Err(Error { diagnostics: in_file_order(self.errors) }),
            false => Ok(in_file_order(self.warnings)),
        }
    }

    /// The errors, then the warnings.
    pub fn into_all(self) -> Vec<Diagnostic> {
        let mut all = in_file_order(self.errors);
        all.extend(in_file_order(self.warnings));
        all
    }
}

fn in_file_order(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.sort_by(|a, b| (a.file(), a.line(), a.column()).cmp(&(b.file(), b.line(), b.column())));
    diagnostics
}
