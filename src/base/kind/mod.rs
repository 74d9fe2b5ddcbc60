//! The kinds of node. What is true of a kind, whatever its attributes say, stands in its row of the table.

mod flow;
mod row;
mod table;

pub(crate) use flow::{Endless, Flow, List, Rechecks, Sorting};
pub(crate) use row::Spelling;
pub use table::Kind;

/// Attributes that guard any node, in the order that the engine considers them.
pub(crate) const GUARD_ATTRIBUTES: [&str; 8] =
    ["_failureIf", "_successIf", "_skipIf", "_while", "_onSuccess", "_onFailure", "_post", "_onHalted"];

/// Attributes of a child that its parent reads.
pub(crate) const CHILD_ATTRIBUTES: [&str; 2] = ["_weight", "_score"];

/// The kinds of version 0.1. Only their attributes are errors on other kinds, so that a new kind refuses no old file.
const FIRST_KINDS: usize = 49;

impl Kind {
    pub(crate) fn all_tags<'a>() -> impl Iterator<Item = &'a str> {
        Kind::ALL.iter().flat_map(|kind| kind.tags().iter().copied())
    }

    /// The spellings that a message may suggest, which BehaviorTree.CPP's old misspelling is not among.
    pub(crate) fn suggested_tags<'a>() -> impl Iterator<Item = &'a str> {
        Kind::all_tags().filter(|&tag| tag != "RetryUntilSuccesful")
    }

    /// The fewest and the most children.
    pub(crate) fn arity(self) -> (u32, u32) {
        self.row().children
    }

    pub(crate) fn attributes(self) -> &'static [&'static str] {
        self.row().attributes
    }

    /// The attributes that it has had from the start. Only a slip in one of these refuses a file.
    pub(crate) fn first_attributes(self) -> &'static [&'static str] {
        let row = self.row();
        &row.attributes[..row.attributes.len() - row.added_attributes]
    }

    /// Whether an attribute of this kind is a script or an expression.
    #[inline]
    pub(crate) fn is_script(self, attribute: &str) -> bool {
        self.row().script == Some(attribute)
    }

    /// Whether an attribute of this kind names a key even without braces.
    pub(crate) fn names_key(self, attribute: &str) -> bool {
        let is_such = matches!(attribute, "output_key" | "key" | "entry" | "item")
            || (self == Kind::LoopOver && attribute == "value");
        is_such && self.attributes().contains(&attribute)
    }

    #[inline]
    pub(crate) fn flow(self) -> Flow {
        self.row().flow
    }

    /// Whether its spellings differ in meaning, as `Switch2` and `Switch3` do.
    pub(crate) fn is_family(self) -> bool {
        self.row().is_family
    }

    /// Whether an attribute belongs to other kinds, and not to this one.
    pub(crate) fn is_misplaced(self, attribute: &str) -> bool {
        let takes = |kind: &Kind| kind.first_attributes().contains(&attribute);
        self.is_builtin()
            && self != Kind::SubTree
            && !self.attributes().contains(&attribute)
            && Kind::ALL[..FIRST_KINDS].iter().any(takes)
    }

    pub(crate) fn is_builtin(self) -> bool {
        self.flow() != Flow::Game
    }
}
