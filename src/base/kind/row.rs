//! The columns of the table of kinds.

use super::Flow;

/// Which versions of BehaviorTree.CPP know a spelling.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spelling {
    Both,
    V4,
    Ours,
    /// Ours, and newer than 0.1. A game may have had a node of this name all along.
    Added,
}

/// As the most children: there is no limit.
pub(super) const MANY: u32 = u32::MAX;

pub(super) struct Row {
    /// The fewest and the most.
    pub children: (u32, u32),
    pub flow: Flow,
    pub attributes: &'static [&'static str],
    /// How many of the last `attributes` are newer than the kind. A file may have had them as another tool's.
    pub added_attributes: usize,
    /// The attribute that holds a script or an expression.
    pub script: Option<&'static str>,
    pub is_family: bool,
}

pub(super) const fn composite(fewest: u32, most: u32, flow: Flow) -> Row {
    Row {
        children: (fewest, most),
        flow,
        attributes: &[],
        added_attributes: 0,
        script: None,
        is_family: false,
    }
}

pub(super) const fn decorator(flow: Flow) -> Row {
    composite(1, 1, flow)
}

pub(super) const fn childless(flow: Flow) -> Row {
    composite(0, 0, flow)
}

impl Row {
    pub const fn takes(self, attributes: &'static [&'static str]) -> Row {
        Row { attributes, ..self }
    }

    pub const fn of_which_added(self, added_attributes: usize) -> Row {
        Row { added_attributes, ..self }
    }

    pub const fn with_script(self, attribute: &'static str) -> Row {
        Row { script: Some(attribute), ..self }
    }

    /// Its spellings differ in meaning.
    pub const fn family(self) -> Row {
        Row { is_family: true, ..self }
    }
}
