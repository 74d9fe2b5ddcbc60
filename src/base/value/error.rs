use std::fmt;

use serde::de;

use super::Literal;
use crate::base::error::{Diagnostic, Error, did_you_mean, list, quote};

/// Stands between a message and its help while they travel as one text.
const HELP_MARK: &str = "\nhelp: ";

/// Why a text is not a value of the wanted type.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}{}", help.as_ref().map(|help| format!("; {help}")).unwrap_or_default())]
pub(crate) struct ValueError {
    pub message: String,
    pub help: Option<String>,
    /// The field that serde found absent, when that is the error.
    pub missing: Option<&'static str>,
    /// Whether an enum was given a number, so that [`Literal::numbering_variants`] may do better.
    pub is_number_for_enum: bool,
    /// The error in its own place, when the text is not the attribute's own but a key's default.
    pub elsewhere: Option<Diagnostic>,
}

impl ValueError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        ValueError {
            message: message.into(),
            help: None,
            missing: None,
            is_number_for_enum: false,
            elsewhere: None,
        }
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        ValueError { help: Some(help.into()), ..self }
    }

    /// For code that is generic over serde's errors. If `E` is this type, the help survives.
    pub(crate) fn through_serde<E: de::Error>(self) -> E {
        match self.help {
            Some(help) => E::custom(format!("{}{HELP_MARK}{help}", self.message)),
            None => E::custom(self.message),
        }
    }

    pub(crate) fn not_a_choice<'a>(text: &str, choices: impl Iterator<Item = &'a str> + Clone) -> Self {
        let help =
            did_you_mean(text, choices.clone()).unwrap_or_else(|| format!("write one of {}", list(choices)));
        ValueError::new(format!("{} is not one of the choices", quote(text))).with_help(help)
    }

    /// For a bad literal in a port, where a word is likely a key without its braces.
    pub(crate) fn or_meant_key(self, text: &str) -> Self {
        let is_word = Literal::new(text).is_word() && text.chars().all(|c| c.is_alphanumeric() || c == '_');
        let hint = || format!("a key is written in braces: {}", quote(&format!("{{{text}}}")));
        ValueError { help: self.help.or_else(|| is_word.then(hint)), ..self }
    }

    pub(crate) fn key_for_literal(key: &str) -> Self {
        ValueError::new(format!("this attribute takes a literal, not the key {}", quote(key)))
            .with_help("write the value itself; to allow keys, the game makes the field an `In<…>`")
    }

    pub(crate) fn literal_for_key(port: &str, text: &str) -> Self {
        let key = text.trim_matches(['{', '}']);
        let braced = format!("{{{}}}", if key.is_empty() { port } else { key });
        ValueError::new("this port takes a key").with_help(format!("write it in braces: {}", quote(&braced)))
    }
}

impl From<ValueError> for Error {
    fn from(error: ValueError) -> Error {
        Diagnostic::about("", error.message).maybe_help(error.help).into()
    }
}

impl de::Error for ValueError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        let text = message.to_string();
        match text.rsplit_once(HELP_MARK) {
            Some((message, help)) => ValueError::new(message).with_help(help),
            None => ValueError::new(text),
        }
    }

    fn missing_field(field: &'static str) -> Self {
        ValueError { missing: Some(field), ..ValueError::new(format!("`{field}` is missing")) }
    }

    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        ValueError::not_a_choice(variant, expected.iter().copied())
    }
}
