use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

/// One error or warning, with its place and, where one is known, the likely fix.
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
    is_warning: bool,
    message: String,
    help: Option<String>,
    file: String,
    place: Option<Place>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub line: usize,
    pub column: usize,
    pub excerpt: String,
    pub underline: Range<usize>,
}

impl Diagnostic {
    /// An error about a file as a whole.
    pub(crate) fn about(file: impl fmt::Display, message: impl Into<String>) -> Self {
        Diagnostic(Box::new(Details {
            is_warning: false,
            message: message.into(),
            help: None,
            file: file.to_string(),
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

    pub(crate) fn into_warning(mut self) -> Self {
        self.0.is_warning = true;
        self
    }

    /// Whether the tree loads in spite of it.
    pub fn is_warning(&self) -> bool {
        self.0.is_warning
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The likely fix.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The file's path as it was given, or the name under which a text was added. Empty if no file is at fault.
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

    /// The text of `Display`, with ANSI colours for a terminal.
    pub fn to_colored_string(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let level = if self.is_warning() { Level::WARNING } else { Level::ERROR };
        let group = Group::with_title(level.primary_title(self.message()));
        let help = self.help().map(|help| Level::HELP.message(help));
        let Some(Place { line, column, excerpt, underline }) = &self.0.place else {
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
