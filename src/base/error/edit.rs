use std::ops::Range;

/// One change to a file, as part of the fix that a [`Diagnostic`](crate::Diagnostic) suggests.
///
/// ```
/// let mut xml = r#"<BehaviorTree><Greet who="{guest"/></BehaviorTree>"#.to_owned();
/// let found = tickwood::Library::new().add_xml("host.xml", &xml)?.check();
/// // From the last to the first, so that no edit moves the place of another.
/// for edit in found[0].edits().iter().rev() {
///     xml.replace_range(edit.range(), edit.text());
/// }
/// assert_eq!(xml, r#"<BehaviorTree><Greet who="{guest}"/></BehaviorTree>"#);
/// # Ok::<(), tickwood::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    pub(super) file: String,
    pub(super) range: Range<usize>,
    pub(super) text: String,
}

impl Edit {
    /// The file, named as in [`Diagnostic::file`](crate::Diagnostic::file). It may be another than the message's.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The bytes to replace, in the file's text as UTF-8 without a byte-order mark. Empty for an insertion.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// What takes their place, already escaped for XML. Empty for a deletion.
    pub fn text(&self) -> &str {
        &self.text
    }
}
