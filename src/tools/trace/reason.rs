//! The words for why a node ran or did not. They come in pieces, so that a page can make links of the names.

use super::chapter::Happening;
use crate::base::error::quote;
use crate::base::kind::{Flow, Kind};
use crate::run::nodes::{NodeId, NodeRef, NodeTable};

/// What is added about a node that was halted in the tick.
pub(crate) const ALSO_HALTED: &str = "; it was halted in this tick";

/// What a node did in one tick.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Deed {
    pub node: NodeId,
    pub conduct: Conduct,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Conduct {
    /// The result, or the bypass or fault that matters more. `None` if the node was not ticked.
    pub happening: Option<Happening>,
    /// The ports that it found unset on the way to that result.
    pub unset: Option<Happening>,
}

/// Why a node ran or did not. It does not name that node, so many nodes and ticks can share one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Reason {
    /// `because` is the leaf that its result came from, if that found a port unset.
    Ran { conduct: Conduct, because: Option<Deed> },
    /// The branch, or its parent, was passed over or met a fault.
    Blocked(Deed),
    /// The parent ticked none of its children.
    Refused { parent: NodeId },
    /// The branch has had its turn.
    Past { parent: NodeId },
    /// The parent went straight to another child.
    Chose { parent: NodeId, sibling: NodeId },
    /// The parent stopped at a sibling, whose result came from `source`.
    Stopped { parent: NodeId, sibling: Deed, source: Deed },
}

/// A part of a sentence.
pub(crate) enum Piece {
    Text(String),
    /// A node's label.
    Name(NodeId),
    /// A node's label, file and line.
    Citation(NodeId),
    /// The citation of the node that is asked about.
    Subject,
    /// The label of the highest node at or above the subject that was not ticked.
    Branch,
    /// The tick's number.
    Tick,
}

fn text(text: impl Into<String>) -> Piece {
    Piece::Text(text.into())
}

pub(super) fn cite(node: NodeRef<'_>) -> String {
    format!("{} ({}:{})", quote(node.label()), node.file(), node.line())
}

impl Conduct {
    pub fn plain(happening: Happening) -> Conduct {
        Conduct { happening: Some(happening), unset: None }
    }

    /// With the space that follows the node's name.
    fn words(&self) -> Piece {
        text(match (&self.happening, &self.unset) {
            (Some(happening), Some(unset)) => format!(" {happening}; {unset}"),
            (Some(happening), None) => format!(" {happening}"),
            (None, _) => " was not ticked".to_owned(),
        })
    }
}

impl Deed {
    fn words(&self, tree: &NodeTable) -> Piece {
        let node = tree.node(self.node);
        match &self.conduct.happening {
            Some(Happening::Bypassed(attribute)) => {
                let condition = node.attribute(attribute).unwrap_or_default();
                text(format!(" was passed over by its {}", quote(&format!("{attribute}=\"{condition}\""))))
            }
            // Its tag does not say what it asked.
            Some(result @ (Happening::Success | Happening::Failure))
                if node.kind() == Kind::ScriptCondition =>
            {
                text(format!(" {result} ({})", node.attribute_summary()))
            }
            _ => self.conduct.words(),
        }
    }
}

impl Reason {
    /// Of a node whose result says all.
    pub fn simply_ran(result: Happening) -> Reason {
        Reason::Ran { conduct: Conduct::plain(result), because: None }
    }

    /// The node that kept the subject from running. `None` if it ran.
    pub fn decider(&self) -> Option<NodeId> {
        match self {
            Reason::Ran { .. } => None,
            Reason::Blocked(deed) | Reason::Stopped { source: deed, .. } => Some(deed.node),
            Reason::Refused { parent } | Reason::Past { parent } | Reason::Chose { parent, .. } => {
                Some(*parent)
            }
        }
    }

    /// The sentence, without [`ALSO_HALTED`] and the full stop.
    pub fn pieces(&self, tree: &NodeTable) -> Vec<Piece> {
        use Piece::{Branch, Citation, Name, Subject, Tick};
        let verb = if self.decider().is_some() { " did not run on tick " } else { " ran on tick " };
        let mut pieces = vec![Subject, text(verb), Tick, text(": ")];
        match self {
            Reason::Ran { conduct, because } => {
                pieces.extend([text("it"), conduct.words()]);
                if let Some(leaf) = because {
                    pieces.extend([text(", because "), Citation(leaf.node), leaf.words(tree)]);
                }
            }
            Reason::Blocked(deed) => pieces.extend([Citation(deed.node), deed.words(tree)]),
            Reason::Refused { parent } => {
                pieces.extend([Citation(*parent), text(format!(" {}", refusal(tree.node(*parent))))]);
            }
            Reason::Past { parent } => pieces.extend([
                Citation(*parent),
                text(" was past "),
                Branch,
                text(", and does not go back until it starts again"),
            ]),
            Reason::Chose { parent, sibling } => {
                pieces.extend([Citation(*parent), text(" chose "), Citation(*sibling), text(" instead")]);
            }
            Reason::Stopped { parent, sibling, source } => {
                pieces.extend([Citation(source.node), source.words(tree)]);
                if source.node != sibling.node {
                    pieces.extend([text(", so "), Name(sibling.node), sibling.words(tree)]);
                }
                pieces.extend([text(", so "), Citation(*parent), text(" did not get to "), Branch]);
            }
        }
        pieces
    }
}

/// Why a node ticked none of its children.
fn refusal(node: NodeRef<'_>) -> String {
    let reason = if let Flow::Admits { refusal, .. } = node.kind().flow() {
        refusal
    } else if node.kind().flow() == Flow::Listens {
        "saw no fresh write to its key"
    } else {
        "ticked none of its children"
    };
    match &*node.attribute_summary() {
        "" => reason.to_owned(),
        attributes => format!("{reason} ({attributes})"),
    }
}
