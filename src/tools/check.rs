//! Checking a whole library, with no game.

use std::collections::HashSet;

use crate::base::error::Diagnostic;
use crate::base::limits;
use crate::compile::bind::Element;
use crate::compile::lint::Linter;
use crate::compile::passes::{KnownLeaves, Measurer};
use crate::compile::tree::Tree;
use crate::read::library::{Library, TreeId};
use crate::read::outline::Role;
use crate::tools::mock::{Mock, stand_in};

impl Library {
    /// Compiles every tree with mocked leaves, and returns all errors, then all warnings, then all notes.
    ///
    /// ```
    /// let mut library = tickwood::Library::new();
    /// library.add_xml("npc.xml", "<BehaviorTree><Sequence><Loop><Idle/></Loop><Sleep msec='5'/></Sequence></BehaviorTree>")?;
    /// assert_eq!(library.check()[0].message(), "`Sleep` can never be reached");
    /// # Ok::<(), tickwood::Error>(())
    /// ```
    #[must_use]
    pub fn check(&self) -> Vec<Diagnostic> {
        let mut linter = Linter::new(&self.documents, &self.context);
        linter
            .report
            .extend((0..self.documents.len() as u32).filter_map(|index| self.declared_main(index)?.err()));
        let trees = match self.trees_to_check() {
            Ok(trees) => trees,
            Err(error) => {
                linter.report.push(error);
                return linter.finish();
            }
        };
        // Nothing runs here, so a composite that the palette describes needs no stand-in, nor its warning.
        let bind = |element: &mut Element<'_>| {
            match self.context.model(element.tag(), element.document).map(|model| model.role) {
                Some(Role::Control | Role::Decorator) => _ = element.take_children(),
                _ => _ = stand_in(element),
            }
            Ok(())
        };
        for tree in trees {
            match Tree::compile(
                self,
                tree,
                KnownLeaves { catalog: None, is_open: true, is_mocked: true },
                bind,
            ) {
                Ok(tree) => linter.tree(&tree.program, &tree.origin),
                Err(error) => linter.report.extend(error.diagnostics().iter().cloned()),
            }
            if linter.report.is_full() {
                break;
            }
        }
        linter.unused_trees(self);
        linter.ambiguous_ids(self);
        linter.lost_detail(self);
        linter.finish()
    }

    /// Sub-trees are checked where they are used, because their keys mean nothing elsewhere.
    pub(super) fn trees_to_check(&self) -> Result<Vec<TreeId>, Diagnostic> {
        // One tree past a limit drags many others along, so the first such error stands for all.
        let mut measurer = Measurer::new(self, size_of::<Mock>());
        self.trees().try_for_each(|tree| measurer.measure(tree).map(drop))?;
        let mains = (0..self.documents.len() as u32).filter_map(|index| self.declared_main(index)?.ok());
        let mut seen = HashSet::new();
        let mut trees: Vec<_> = mains.chain(self.top_trees()).filter(|&tree| seen.insert(tree)).collect();
        self.add_unreached(&mut trees);
        let mut bytes = 0;
        for &tree in &trees {
            bytes += measurer.bytes(tree)?;
            if bytes > limits::CHECKED_BYTES {
                let (document, definition) = self.definition(tree);
                let most = limits::CHECKED_BYTES >> 20;
                let message =
                    format!("with their sub-trees expanded, the trees up to here take more than {most} MiB");
                return Err(document.error(definition.at, message).with_help("check fewer trees at a time"));
            }
        }
        Ok(trees)
    }
}
