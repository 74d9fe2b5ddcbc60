use std::fmt;

use super::KeyInfo;
use crate::base::error::{Error, quote, short_type_name};
use crate::base::index::Table;
use crate::base::value::{Cause, SlotId};
use crate::run::nodes::NodeRef;
use crate::run::script::TOO_MUCH_TEXT;

/// A mistake that showed while running: an unset key in an expression, a division by zero, a score
/// that is not a number, a negative time, a value that a port cannot read.
///
/// ```
/// # #[derive(serde::Deserialize)] enum Npc { Idle }
/// # impl tickwood::Leaf<()> for Npc { fn tick(&self, _: &mut (), _: &mut tickwood::Tick) -> Status { Status::Success } }
/// # use tickwood::{Status, Tree};
/// let tree = Tree::<Npc>::from_xml(r#"<BehaviorTree><Script code="x := 1 / 0"/></BehaviorTree>"#)?;
/// let mut agent = tree.spawn(0);
/// assert_eq!(agent.tick(&mut (), Default::default()), Status::Failure);
/// assert_eq!(agent.fault().unwrap().to_string(), "<text>:1: Script: division by zero");
/// # Ok::<(), tickwood::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Fault<'a> {
    pub(crate) node: NodeRef<'a>,
    pub(crate) keys: &'a Table<SlotId, KeyInfo>,
    pub(crate) cause: Cause,
}

impl<'a> Fault<'a> {
    /// The node that failed, which knows its file and line.
    pub fn node(&self) -> NodeRef<'a> {
        self.node
    }

    /// Whether the tree passed one of the crate's limits, as opposed to meeting a bad value.
    #[doc(hidden)] // For the command, whose exit status depends on it.
    pub fn is_past_limit(&self) -> bool {
        self.cause == TOO_MUCH_TEXT
    }

    /// What went wrong.
    pub fn message(&self) -> String {
        let key = |slot: SlotId| quote(self.keys.get(slot).map_or("", |key| &key.name));
        match self.cause {
            Cause::Unset(slot) => format!("the key {} is not set", key(slot)),
            Cause::WrongType(slot, wanted) => format!("the key {} does not hold {wanted}", key(slot)),
            Cause::Misread(slot, wanted) => {
                format!("the key {} holds a value that is no `{}`", key(slot), short_type_name(wanted))
            }
            Cause::Retyped(wanted) => {
                format!(
                    "its state or memory was lost: it was stored as another type than `{}`",
                    short_type_name(wanted)
                )
            }
            Cause::FoundUnset(_) => "a port's key is not set".to_owned(),
            Cause::Other(message) => message.to_owned(),
        }
    }
}

impl fmt::Display for Fault<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}: {}", self.node.file(), self.node.line(), self.node, self.message())
    }
}

impl fmt::Debug for Fault<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Fault<'_> {}

/// A copy that does not borrow the agent, for `?`.
impl From<Fault<'_>> for Error {
    fn from(fault: Fault<'_>) -> Error {
        fault.node.error(fault.message()).into()
    }
}
