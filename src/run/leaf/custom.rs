//! The protocol of the game's own composites and decorators.

use serde::de::{Deserialize, Deserializer, Error};

use super::port::NumberVisitor;
use crate::base::status::Status;
use crate::base::value::CHILDREN_MARK;

/// A field that makes a leaf variant a composite or a decorator, driven by [`Leaf::step`](crate::Leaf::step).
///
/// The number of children is checked at load: `Children<1, 1>` is a decorator.
///
/// ```
/// use tickwood::{Children, Leaf, Status, Step, Tick, Tree, Turn};
///
/// #[derive(serde::Deserialize)]
/// enum Npc { Backwards { children: Children }, Say { word: String } }
///
/// impl Leaf<String> for Npc {
///     fn tick(&self, said: &mut String, _: &mut Tick) -> Status {
///         if let Npc::Say { word } = self { said.push_str(word) }
///         Status::Success
///     }
///
///     fn step(&self, _: &mut String, _: &mut Tick, turn: Turn) -> Step {
///         match (self, turn) {
///             (Npc::Backwards { children }, Turn::Start) => Step::Tick(children.count() - 1),
///             (_, Turn::Ticked { child: child @ 1.., .. }) => Step::Tick(child - 1),
///             _ => Step::Return(Status::Success),
///         }
///     }
/// }
///
/// let xml = r#"<BehaviorTree><Backwards><Say word="a"/><Say word="b"/></Backwards></BehaviorTree>"#;
/// let mut said = String::new();
/// Tree::<Npc>::from_xml(xml)?.spawn(0).tick(&mut said, Default::default());
/// assert_eq!(said, "ba");
/// # Ok::<(), tickwood::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Children<const FEWEST: usize = 1, const MOST: usize = { usize::MAX }>(usize);

impl<const FEWEST: usize, const MOST: usize> Children<FEWEST, MOST> {
    /// How many children this node has.
    pub fn count(self) -> usize {
        self.0
    }
}

impl<'de, const FEWEST: usize, const MOST: usize> Deserialize<'de> for Children<FEWEST, MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let count = deserializer.deserialize_struct("Children", CHILDREN_MARK, NumberVisitor)? as usize;
        match crate::base::error::wrong_arity(count, FEWEST.max(1), MOST) {
            None => Ok(Children(count)),
            Some(message) => Err(D::Error::custom(message)),
        }
    }
}

/// What has just happened to one of the game's composites. [`Children`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Turn {
    /// The node is being ticked, and has not yet been asked anything in this visit.
    Start,
    /// A [`Step::Tick`] was carried out.
    Ticked {
        /// The child, from 0.
        child: usize,
        /// Its result. A skipped child reports success.
        status: Status,
    },
    /// A [`Step::Halt`] was carried out.
    Halted {
        /// The child, from 0.
        child: usize,
    },
}

/// What one of the game's composites wants next. [`Children`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// Tick this child. Any number of children may be left running.
    Tick(usize),
    /// Halt this child, if it is running.
    Halt(usize),
    /// End the visit. Unless the status is `Running`, children that still run are halted.
    Return(Status),
    /// Fail, and keep this reason as the agent's [`Fault`](crate::Fault).
    Fault(&'static str),
}
