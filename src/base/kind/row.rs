//! The columns of the table of kinds.

use super::Flow;

/// Which versions of BehaviorTree.CPP know a spelling.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spelling {
    Both,
    V4,
    Ours,
}

/// As the most children: there is no limit.
pub(super) const MANY: u32 = u32::MAX;

pub(super) struct Row {
    /// The fewest and the most.
    pub children: (u32, u32),
    pub flow: Flow,
    pub attributes: &'static [&'static str],
    /// The attribute that holds a script or an expression.
    pub script: Option<&'static str>,
    pub is_family: bool,
}

pub(super) const fn composite(fewest: u32, most: u32, flow: Flow) -> Row {
    Row { children: (fewest, most), flow, attributes: &[], script: None, is_family: false }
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

    pub const fn with_script(self, attribute: &'static str) -> Row {
        Row { script: Some(attribute), ..self }
    }

    /// Its spellings differ in meaning.
    pub const fn family(self) -> Row {
        Row { is_family: true, ..self }
    }
}
