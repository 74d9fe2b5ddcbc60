//! A tree as lines of text.

use super::{NodeRef, NodeTable};
use crate::base::error::{clip, one_line};

const ATTRIBUTE_CHARACTERS: usize = 48;

impl NodeRef<'_> {
    /// Its attributes as a file writes them, on one line and clipped.
    pub(crate) fn attribute_summary(self) -> String {
        let shown = self.attributes().filter(|(name, value)| {
            !value.is_empty() && !matches!(*name, "_description" | "_collapsed" | "_uid" | "_fullpath")
        });
        let characters = shown.flat_map(|(name, value)| [" ", name, "=\"", value, "\""]).flat_map(str::chars);
        let summary: String = characters.skip(1).take(ATTRIBUTE_CHARACTERS + 1).collect();
        one_line(&clip(&summary, ATTRIBUTE_CHARACTERS))
    }
}

impl NodeTable {
    /// What a report calls the tree.
    pub fn title(&self) -> String {
        one_line(if self.id.is_empty() { self.root().file() } else { &self.id })
    }

    /// One line for each node, with branches drawn before it.
    pub fn lines(&self) -> impl Iterator<Item = String> + '_ {
        self.iter().map(|node| {
            let branch = |(level, above): (usize, NodeRef<'_>)| match (level, above.next_sibling()) {
                (0, Some(_)) => "├─ ",
                (0, None) => "└─ ",
                (_, Some(_)) => "│  ",
                (_, None) => "   ",
            };
            let mut branches: Vec<_> = node
                .ancestors()
                .take_while(|above| above.parent().is_some())
                .enumerate()
                .map(branch)
                .collect();
            branches.reverse();
            format!("{}{node} {}", branches.concat(), node.attribute_summary()).trim_end().to_owned()
        })
    }
}
