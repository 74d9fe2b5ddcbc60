//! Splits BNF into tokens.

use std::ops::RangeInclusive;

use super::GrammarError;

const MAX_COPIES: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Token {
    Name(String),
    /// At most one line of the grammar, so that a fault in the output can be traced back.
    Text(String),
    Defines,
    Or,
    Repeat(Repeat),
}

/// `[2:4]` or `[3]`, with the symbol that follows.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Repeat {
    pub counts: RangeInclusive<usize>,
    /// Whether it has two bounds, and so takes a codon.
    pub is_range: bool,
    /// One name, or the lines of one text.
    pub symbol: Vec<Token>,
}

pub struct Located {
    pub token: Token,
    pub line: usize,
}

struct Scanner<'a> {
    rest: &'a str,
    line: usize,
    tokens: Vec<Located>,
}

pub fn scan(bnf: &str) -> Result<Vec<Located>, GrammarError> {
    let bnf = bnf.replace("\r\n", "\n").replace('\r', "\n");
    let mut scanner = Scanner { rest: &bnf, line: 1, tokens: Vec::new() };
    while let Some(next) = scanner.rest.chars().next() {
        match next {
            '#' => drop(scanner.take_until(|c| c == '\n')),
            '\'' | '"' => scanner.quoted(next)?,
            '<' => scanner.name()?,
            '[' => scanner.repeat()?,
            '|' => scanner.punctuation("|", Token::Or),
            _ if scanner.rest.starts_with("::=") => scanner.punctuation("::=", Token::Defines),
            _ if next.is_whitespace() => drop(scanner.advance()),
            _ => scanner.word()?,
        }
    }
    Ok(scanner.tokens)
}

impl<'a> Scanner<'a> {
    fn advance(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        self.line += usize::from(next == '\n');
        Some(next)
    }

    fn take_until(&mut self, ends: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn push(&mut self, token: Token) {
        self.tokens.push(Located { token, line: self.line });
    }

    fn punctuation(&mut self, spelling: &str, token: Token) {
        self.rest = &self.rest[spelling.len()..];
        self.push(token);
    }

    fn name(&mut self) -> Result<(), GrammarError> {
        self.advance();
        let name = self.take_until(|c| "<>\n\"'=/".contains(c)).trim();
        if name.is_empty() || !self.rest.starts_with('>') {
            let cause = "`<` must start a rule's name, as in `<Block>`; XML goes between quotes";
            return Err(GrammarError::new(self.line, cause));
        }
        self.punctuation(">", Token::Name(name.into()));
        Ok(())
    }

    fn repeat(&mut self) -> Result<(), GrammarError> {
        let line = self.line;
        self.advance();
        let bounds = self.take_until(|c| c == ']' || c == '\n');
        let (low, high) = bounds.split_once(':').unwrap_or((bounds, bounds));
        let counts = match (low.trim().parse(), high.trim().parse(), self.advance()) {
            (Ok(low), Ok(high), Some(']')) if low <= high && high <= MAX_COPIES => low..=high,
            _ => {
                let cause = format!(
                    "`[` must start a number of copies, as in `[3]` or `[1:5]`: the lower first, and at most {MAX_COPIES}"
                );
                return Err(GrammarError::new(line, cause));
            }
        };
        self.take_until(|c| c != ' ' && c != '\t');
        let first = self.tokens.len();
        match self.rest.chars().next() {
            Some('<') => self.name()?,
            Some(quote @ ('\'' | '"')) => self.quoted(quote)?,
            Some(letter) if letter.is_alphanumeric() => self.word()?,
            _ => {
                return Err(GrammarError::new(
                    line,
                    format!("`[{bounds}]` must be followed by the name or text to repeat"),
                ));
            }
        }
        let symbol = self.tokens.drain(first..).map(|at| at.token).collect();
        let token = Token::Repeat(Repeat { counts, is_range: bounds.contains(':'), symbol });
        self.tokens.push(Located { token, line });
        Ok(())
    }

    /// Only plain words may go unquoted, so a mistyped `::=` or quote cannot pass for text.
    fn word(&mut self) -> Result<(), GrammarError> {
        let word = self.take_until(|c| !c.is_alphanumeric() && !"_.-".contains(c));
        if word.is_empty() {
            let stray = self.take_until(char::is_whitespace);
            let cause = format!(
                "unexpected `{stray}`: a rule is `<Name> ::= 'text' | <Other>`, with straight quotes"
            );
            return Err(GrammarError::new(self.line, cause));
        }
        self.push(Token::Text(word.into()));
        Ok(())
    }

    fn quoted(&mut self, quote: char) -> Result<(), GrammarError> {
        let unclosed = GrammarError::new(self.line, format!("this {quote} is never closed"));
        self.advance();
        let mut text = String::new();
        loop {
            let line = self.line;
            match self.advance().ok_or_else(|| unclosed.clone())? {
                next if next == quote => break,
                '\\' => text.extend(self.escaped()?),
                '\n' => {
                    // Otherwise every later quote flips, and the error lands far from its cause.
                    if self.starts_rule() {
                        return Err(unclosed);
                    }
                    let token = Token::Text(std::mem::take(&mut text) + "\n");
                    self.tokens.push(Located { token, line });
                }
                next => text.push(next),
            }
        }
        self.push(Token::Text(text));
        Ok(())
    }

    fn starts_rule(&self) -> bool {
        let line = self.rest.lines().next().unwrap_or_default().trim_start();
        line.starts_with('<')
            && line.split_once('>').is_some_and(|(_, after)| after.trim_start().starts_with("::="))
    }

    /// The escapes are C's. Before any other character, the backslash is dropped.
    fn escaped(&mut self) -> Result<Option<char>, GrammarError> {
        Ok(match self.advance() {
            Some('n') => Some('\n'),
            Some('t') => Some('\t'),
            Some('r') => Some('\r'),
            Some('a') => Some('\x07'),
            Some('b') => Some('\x08'),
            Some('v') => Some('\x0b'),
            Some('f') => Some('\x0c'),
            Some('\n') => None,
            Some('0'..='7' | 'x' | 'u' | 'U') => {
                let cause = r"a backslash cannot start a character's number; write the character, or \\ for a backslash";
                return Err(GrammarError::new(self.line, cause));
            }
            other => other,
        })
    }
}
