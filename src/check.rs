//! Checking a whole library, with no game.

use std::collections::HashSet;

use crate::compile::Measurer;
use crate::error::{Diagnostic, Report, quote};
use crate::library::Library;
use crate::lint;
use crate::mock::{Mock, Mocks};

impl Library {
    /// Compiles every tree with mocked leaves, and returns all errors, then all warnings.
    ///
    /// ```
    /// let mut library = tickwood::Library::new();
    /// library.add_xml("npc.xml", "<BehaviorTree><Sequence><Loop><Idle/></Loop><Sleep msec='5'/></Sequence></BehaviorTree>")?;
    /// assert_eq!(library.check()[0].message(), "`Sleep` can never be reached");
    /// # Ok::<(), tickwood::Error>(())
    /// ```
    pub fn check(&self) -> Vec<Diagnostic> {
        let mut report = Report::default();
        report.extend(self.documents.iter().flat_map(|document| &document.warnings).cloned());
        report.extend((0..self.documents.len() as u32).filter_map(|index| self.declared_main(index)?.err()));
        // One tree past a limit drags many others along, so the first such error stands for all.
        let mut measurer = Measurer::new(self, size_of::<Mock>());
        if let Some(error) = self.trees().find_map(|tree| measurer.measure(tree).err()) {
            report.push(error);
            return report.into_all();
        }
        let mains = (0..self.documents.len() as u32).filter_map(|index| self.declared_main(index)?.ok());
        let mut seen = HashSet::new();
        // Sub-trees are checked where they are used, because their keys mean nothing elsewhere.
        for tree in mains.chain(self.top_trees()).filter(|&tree| seen.insert(tree)) {
            match Mocks::new().compile(self, tree) {
                Ok(tree) => lint::lint(tree.shape(), &mut report),
                Err(error) => report.extend(error.diagnostics().iter().cloned()),
            }
            if report.is_full() {
                break;
            }
        }
        for tree in self.unused_trees() {
            let (document, definition) = self.definition(tree);
            report.warn(|| {
                document.error(definition.at, format!("the tree {} is not used", quote(self.id_of(tree))))
            });
        }
        report.into_all()
    }
}
