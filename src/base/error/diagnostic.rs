use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Edit, Topic, printable, quote};

/// One error, warning or note, with its place and, where one is known, the likely fix.
///
/// `Display` underlines the place in its line of the file.
///
/// ```
/// # #[derive(serde::Deserialize)] enum Guard { Patrol }
/// let error = tickwood::Tree::<Guard>::from_xml("<BehaviorTree>\n<patrol/>\n</BehaviorTree>").unwrap_err();
/// let diagnostic = &error.diagnostics()[0];
/// assert_eq!(diagnostic.line(), Some(2));
/// assert_eq!(diagnostic.help(), Some("did you mean `Patrol`?"));
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, PartialEq, Eq, Hash)]
struct Details {
    /// `None` for an error.
    topic: Option<Topic>,
    message: String,
    help: Option<String>,
    edits: Vec<Edit>,
    file: String,
    place: Option<Place>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub offset: u32,
    pub end: u32,
    pub line: usize,
    pub column: usize,
    pub excerpt: String,
    pub underline: Range<usize>,
}

impl Diagnostic {
    /// An error about a file as a whole.
    pub(crate) fn about(file: impl fmt::Display, message: impl Into<String>) -> Self {
        Diagnostic(Box::new(Details {
            topic: None,
            message: message.into(),
            help: None,
            edits: Vec::new(),
            file: printable(file.to_string()),
            place: None,
        }))
    }

    pub(super) fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        self.maybe_help(Some(help.into()))
    }

    pub(crate) fn maybe_help(mut self, help: Option<String>) -> Self {
        self.0.help = help;
        self
    }

    /// Makes the help's fix data. `None` where it cannot be written down.
    pub(crate) fn with_edits(mut self, edits: Option<Vec<Edit>>) -> Self {
        self.0.edits = edits.unwrap_or_default();
        self.0.edits.sort_by(|a, b| {
            (a.file(), a.range.start, a.range.end).cmp(&(b.file(), b.range.start, b.range.end))
        });
        self.0.edits.dedup();
        self
    }

    pub(crate) fn with_edit(self, edit: impl Into<Option<Edit>>) -> Self {
        self.with_edits(edit.into().map(|edit| vec![edit]))
    }

    /// "Did you mean", with the edit that makes it so.
    pub(crate) fn suggest(self, meant: &str, edit: impl Into<Option<Edit>>) -> Self {
        self.with_help(format!("did you mean {}?", quote(meant))).with_edit(edit)
    }

    pub(crate) fn into_warning(mut self, topic: impl Into<Topic>) -> Self {
        self.0.topic = Some(topic.into());
        self
    }

    pub(crate) fn topic(&self) -> Option<Topic> {
        self.0.topic
    }

    /// Where its underline starts in the file's text.
    pub(crate) fn offset(&self) -> u32 {
        self.0.place.as_ref().map_or(0, |place| place.offset)
    }

    /// Whether the tree loads in spite of it. That holds for a note too.
    pub fn is_warning(&self) -> bool {
        self.0.topic.is_some()
    }

    /// Whether it is a warning about something that may well be right, which a strict check should let pass.
    pub fn is_note(&self) -> bool {
        self.0.topic.is_some_and(|topic| topic.is_note)
    }

    /// The name of a warning or note, by which `_allow` silences it. `None` for an error.
    pub fn name(&self) -> Option<&'static str> {
        self.0.topic.map(|topic| topic.warning.name())
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The likely fix.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The fix that [`Diagnostic::help`] describes, to be applied as a whole. Empty if only its author can write it.
    ///
    /// The edits of a file are in rising order, and do not overlap.
    pub fn edits(&self) -> &[Edit] {
        &self.0.edits
    }

    /// The file's path as it was given, or the name under which a text was added. Empty if no file is at fault.
    ///
    /// A control character in it is written as an escape, such as `\n`.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// The line, from 1. `None` when the fault lies with the whole file.
    pub fn line(&self) -> Option<usize> {
        self.0.place.as_ref().map(|place| place.line)
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.place.as_ref().map(|place| place.column)
    }

    /// The bytes that it is about, counted as in [`Edit::range`]. `None` when the fault lies with the whole file.
    pub fn range(&self) -> Option<Range<usize>> {
        self.0.place.as_ref().map(|place| place.offset as usize..place.end as usize)
    }

    /// The text of `Display`, with ANSI colours for a terminal.
    pub fn to_colored_string(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let (level, title) = match self.0.topic {
            None => (Level::ERROR, self.message().to_owned()),
            Some(Topic { warning, is_note }) => {
                let level = if is_note { Level::NOTE } else { Level::WARNING };
                (level, format!("{} [{}]", self.message(), warning.name()))
            }
        };
        let group = Group::with_title(level.primary_title(title));
        let help = self.help().map(|help| Level::HELP.message(help));
        let Some(Place { line, column, excerpt, underline, .. }) = &self.0.place else {
            let origin = (!self.file().is_empty()).then(|| Origin::path(self.file()));
            return renderer.render(&[group.elements(origin).elements(help)]);
        };
        let snippet = Snippet::source(excerpt).path(self.file()).line_start(*line);
        let snippet = snippet.annotation(AnnotationKind::Primary.span(underline.clone()));
        // The renderer counts the column in the excerpt, which may be clipped.
        let origin = |column: usize| format!("{}:{line}:{column}", self.file());
        let counted = excerpt[..underline.start].chars().count() + 1;
        renderer.render(&[group.element(snippet).elements(help)]).replacen(
            &origin(counted),
            &origin(*column),
            1,
        )
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

impl std::error::Error for Diagnostic {}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}
