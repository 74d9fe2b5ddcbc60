//! What one version of the crate did, in words that both versions share.

use std::fmt;

/// What a line tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// The tree was loaded, or a stored file was opened.
    Load,
    /// Something was refused, which ends the transcript. The wording is not compared.
    Error,
    /// The game made a move.
    Move,
    /// Any event but a write, as `#4 Sequence: Running`.
    Event,
    /// An `Event::Wrote`, as `#4 Script: a = 2`.
    Write,
    /// One of the game's leaves or composites was called.
    Call,
    /// An agent's status, clock, running nodes or keys.
    State,
    /// A profile's figures.
    Profile,
    /// A trace's answer to `why`.
    Why,
    /// What a palette lets through.
    Palette,
    /// Text for people. Today's may have more words between the release's, such as new columns.
    Printed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub topic: Topic,
    pub text: String,
}

impl Line {
    /// Whether today's line says all that this one of the release does.
    pub fn is_kept_by(&self, today: &Line) -> bool {
        match (self.topic, today.topic) {
            (Topic::Error, Topic::Error) => true,
            (Topic::Printed, Topic::Printed) => {
                let mut todays_words = words(&today.text);
                words(&self.text).all(|word| todays_words.any(|todays_word| todays_word == word))
            }
            _ => self == today,
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '\n', ',']).filter(|word| !word.is_empty())
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{:?}] {}", self.topic, self.text)
    }
}

#[derive(Default)]
pub struct Transcript {
    pub lines: Vec<Line>,
}

impl Transcript {
    pub fn note(&mut self, topic: Topic, text: impl Into<String>) {
        self.lines.push(Line { topic, text: text.into() });
    }

    /// What `work` notes. If it fails, its error is the last line.
    pub fn of(work: impl FnOnce(&mut Transcript) -> Fallible<()>) -> Transcript {
        let mut transcript = Transcript::default();
        if let Err(error) = work(&mut transcript) {
            transcript.note(Topic::Error, error.to_string());
        }
        transcript
    }
}

pub type Fallible<T> = Result<T, Box<dyn std::error::Error>>;
