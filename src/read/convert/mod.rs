//! Writing a library's files again, as one file or in another dialect, with nothing lost.
//!
//! Each file's syntax tree is copied into [`editable`] XML, and only what must change is changed. So an element
//! or attribute that these modules have never heard of is carried through. What the new file has no
//! place for is set aside: it stays there as a comment.

mod behavior;
mod btcpp;
mod btcpp_values;
mod copy;
mod editable;
mod merge;
mod models;

use crate::base::error::{Diagnostic, Error};
use crate::read::library::Library;

impl Library {
    /// All its trees and its palette as one file of version 4, whatever they were read from.
    ///
    /// Comments, editors' notes and the order of everything are kept.
    ///
    /// # Errors
    /// If two files have trees with the same ID.
    pub fn to_xml(&self) -> Result<String, Error> {
        self.if_it_loads(merge::one_file(self, &models::given(self)?)?.to_string())
    }

    /// As [`Library::to_xml`], in the words of BehaviorTree.CPP 4: `Fallback` for `Selector`, `msec` for `duration`.
    ///
    /// What that library cannot express stays as it is, and has one of the warnings that are returned.
    ///
    /// # Errors
    /// As [`Library::to_xml`].
    ///
    /// # Examples
    /// ```
    /// let mut library = tickwood::Library::new();
    /// library.add_xml("nap.xml", "<BehaviorTree><Loop><Sleep duration='1.5s'/></Loop></BehaviorTree>")?;
    /// let (xml, warnings) = library.to_btcpp_xml()?;
    /// assert!(xml.contains(r#"<Sleep msec="1500"/>"#));
    /// assert_eq!(warnings[0].message(), "BehaviorTree.CPP 4 has no `Loop`");
    /// # Ok::<(), tickwood::Error>(())
    /// ```
    pub fn to_btcpp_xml(&self) -> Result<(String, Vec<Diagnostic>), Error> {
        let given = models::given(self)?;
        let mut file = merge::one_file(self, &given)?;
        let warnings = btcpp::translate(self, &mut file);
        Ok((self.if_it_loads(file.to_string())?, warnings))
    }

    /// Its main tree in the Mario paper's `<Behavior>` dialect, with its comments and editors' notes.
    ///
    /// # Errors
    /// As [`Node::to_behavior_xml`](crate::Node::to_behavior_xml), with the node's place in its file.
    pub fn to_behavior_xml(&self) -> Result<String, Error> {
        self.if_it_loads(behavior::one_tree(self, self.main()?)?.to_string())
    }

    /// Files within the limits may add up to one beyond them, and a leaf's attribute may clash with `ID`.
    fn if_it_loads(&self, text: String) -> Result<String, Error> {
        match Library::new().add_xml("", &text) {
            Ok(_) => Ok(text),
            Err(error) => {
                let cause = error.diagnostics()[0].message();
                Err(self.whole(format!("written as one file, these trees would not load: {cause}")).into())
            }
        }
    }
}
