use std::ops::Range;

use crate::base::error::quote;
use crate::read::tokens::SyntaxError;

/// Something wrong with a script or a literal.
pub(crate) struct Mistake {
    /// Bytes of its text.
    pub range: Range<usize>,
    pub message: String,
    pub help: Option<String>,
    /// What to write in place of the range.
    pub fix: Option<String>,
}

impl Mistake {
    pub fn new(range: Range<usize>, message: impl Into<String>) -> Mistake {
        Mistake { range, message: message.into(), help: None, fix: None }
    }

    pub fn with_help(self, help: impl Into<String>) -> Mistake {
        Mistake { help: Some(help.into()), ..self }
    }

    pub fn suggest(self, meant: &str) -> Mistake {
        Mistake { fix: Some(meant.to_owned()), ..self.with_help(format!("did you mean {}?", quote(meant))) }
    }
}

impl From<SyntaxError> for Mistake {
    fn from(error: SyntaxError) -> Mistake {
        Mistake { help: error.help.map(str::to_owned), ..Mistake::new(error.range, error.message) }
    }
}
