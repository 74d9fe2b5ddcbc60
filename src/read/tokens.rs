//! The words and symbols of a script.

use std::ops::Range;

use crate::base::error::quote;
use crate::base::value::Value;

/// Longer spellings first, so that `<=` is not read as `<`.
const SYMBOLS: [&str; 29] = [
    ":=", "+=", "-=", "*=", "/=", "==", "!=", "<=", ">=", "&&", "||", "..", "=", "<", ">", "?", ":", "|",
    "^", "&", "+", "-", "*", "/", "!", "~", "(", ")", ",",
];

pub(crate) struct SyntaxError {
    /// Bytes of the script's text.
    pub range: Range<usize>,
    pub message: String,
    pub help: Option<&'static str>,
}

impl SyntaxError {
    pub fn new(range: Range<usize>, message: impl Into<String>) -> Self {
        SyntaxError { range, message: message.into(), help: None }
    }
}

#[derive(Clone)]
pub(crate) enum Token<'a> {
    Value(Value),
    Name(&'a str),
    /// `.x`, without its dot.
    Field(&'a str),
    Symbol(&'static str),
    End,
}

/// The token at or after `from`, and where it stands.
pub(crate) fn next_token(text: &str, from: usize) -> Result<(Token<'_>, Range<usize>), SyntaxError> {
    let rest = text[from..].trim_start();
    let start = text.len() - rest.len();
    let error = |length: usize, message: String| SyntaxError::new(start..start + length, message);
    let (token, length) = match rest.chars().next() {
        None => (Token::End, 0),
        Some(';') => (Token::Symbol(";"), 1),
        Some(mark @ ('\'' | '"')) => {
            let length = rest[1..]
                .find(mark)
                .ok_or_else(|| error(rest.len(), format!("this text has no closing {mark}")))?;
            (Token::Value(Value::Text(rest[1..=length].into())), length + 2)
        }
        Some('0'..='9') => {
            let word = &rest[..number_length(rest)];
            let hexadecimal = word.strip_prefix("0x").or(word.strip_prefix("0X"));
            let value = match hexadecimal {
                Some(digits) => u64::from_str_radix(digits, 16).ok().map(Value::of),
                None => Value::parse_number(word),
            };
            (
                Token::Value(
                    value.ok_or_else(|| error(word.len(), format!("{} is not a number", quote(word))))?,
                ),
                word.len(),
            )
        }
        Some(first) if first.is_alphabetic() || matches!(first, '_' | '@' | '$') => {
            let tail = &rest[first.len_utf8()..];
            let word = &rest[..rest.len() - tail.trim_start_matches(is_word_character).len()];
            let token = match word {
                "true" | "True" | "TRUE" => Token::Value(Value::Bool(true)),
                "false" | "False" | "FALSE" => Token::Value(Value::Bool(false)),
                "@" | "$" => return Err(error(1, format!("`{word}` must be followed by a key's name"))),
                _ => Token::Name(word),
            };
            (token, word.len())
        }
        Some('.') if is_field(&text[..start], &rest[1..]) => {
            let length = rest.len() - rest[1..].trim_start_matches(is_word_character).len();
            (Token::Field(&rest[1..length]), length)
        }
        Some(other) => match SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
            Some(symbol) => (Token::Symbol(symbol), symbol.len()),
            None => {
                let mut error = error(
                    other.len_utf8(),
                    format!("{} means nothing in an expression", quote(&other.to_string())),
                );
                error.help = help_for(other);
                return Err(error);
            }
        },
    };
    Ok((token, start..start + length))
}

/// A script's tokens with their places, up to its end or its first error.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = (Token<'_>, Range<usize>)> {
    let all = std::iter::successors(next_token(text, 0).ok(), |(_, last)| next_token(text, last.end).ok());
    all.take_while(|(token, _)| !matches!(token, Token::End))
}

/// All of a script's tokens with their places. A stretch that is no token is `None`.
pub(crate) fn tokens_and_mistakes(text: &str) -> impl Iterator<Item = (Option<Token<'_>>, Range<usize>)> {
    let after = |from| match next_token(text, from) {
        Ok((Token::End, _)) => None,
        Ok((token, range)) => Some((Some(token), range)),
        Err(error) => Some((None, error.range)),
    };
    std::iter::successors(after(0), move |(_, last)| after(last.end))
}

/// The operators and brackets among a script's [`tokens`].
pub(crate) fn symbols(text: &str) -> impl Iterator<Item = (&'static str, Range<usize>)> {
    tokens(text)
        .filter_map(|(token, at)| if let Token::Symbol(symbol) = token { Some((symbol, at)) } else { None })
}

/// Whether a script has an assignment.
pub(crate) fn assigns(text: &str) -> bool {
    symbols(text).any(|(symbol, _)| [":=", "=", "+=", "-=", "*=", "/="].contains(&symbol))
}

/// Whether a script could name a key so.
pub(crate) fn is_key_name(text: &str) -> bool {
    matches!(next_token(text, 0), Ok((Token::Name(name), _)) if name == text && !name.contains('.'))
}

/// Whether a dot between these two texts starts a field, and not a fraction such as `.5`.
fn is_field(before: &str, after: &str) -> bool {
    after.starts_with(|first: char| first.is_alphabetic() || first == '_')
        || (before.ends_with(is_word_character) && after.starts_with(is_word_character))
}

fn is_word_character(character: char) -> bool {
    // That is `_`, and the marks that join the letters of Devanagari or Thai.
    character.is_alphanumeric() || unicode_ident::is_xid_continue(character)
}

/// Takes in trailing letters too, so that `12px` is one bad number.
fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_decimal = !text.starts_with("0x") && !text.starts_with("0X");
    let continues = |at: usize| match bytes[at] {
        b'.' => bytes.get(at + 1) != Some(&b'.'),
        b'+' | b'-' => is_decimal && matches!(bytes[at - 1], b'e' | b'E'),
        other => other.is_ascii_alphanumeric() || other == b'_',
    };
    (1..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len())
}

fn help_for(character: char) -> Option<&'static str> {
    match character {
        '{' | '}' => Some("in an expression a key is written without braces"),
        '.' => Some("write a fraction as `0.5`, and a field as `noise.x`"),
        '%' => Some("there is no remainder operator"),
        '‘' | '’' | '“' | '”' => Some("write text between plain single quotes: 'text'"),
        _ => None,
    }
}
