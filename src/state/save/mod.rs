//! Saved games and hot reload. Both take a snapshot by node, and fit it onto a tree that may have been edited.

mod crowd;
mod fit;
mod identity;
mod reload;
mod snapshot;
mod types;

use std::sync::Arc;

pub use crowd::CrowdSave;
use fit::Fit;
use serde::{Deserialize, Serialize};
use snapshot::{Entry, Run, Snapshot};
pub use types::SaveTypes;
use types::{Stored, refusal};

use crate::base::error::{Error, quote};
use crate::base::value::{Slot, Value};
use crate::compile::tree::Tree;
use crate::run::agent::{Agent, Squad};

/// An agent in mid-action, or a [`Squad`], as plain data for serde.
///
/// It has the running nodes, timers, random stream, blackboard and leaves' state, but not the latest
/// fault. The format carries a version, and later releases will read this one.
///
/// ```
/// # use tickwood::{Leaf, Save, SaveTypes, Status, Tick, Tree};
/// # #[derive(serde::Deserialize)] enum Npc { Walk }
/// #[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
/// struct Steps(u32);
///
/// impl Leaf<()> for Npc {
///     fn tick(&self, _: &mut (), tick: &mut Tick) -> Status {
///         let Steps(steps) = tick.state();
///         *steps += 1;
///         if *steps < 2 { Status::Running } else { Status::Success }
///     }
/// }
///
/// let tree = Tree::<Npc>::from_xml("<BehaviorTree><Walk/></BehaviorTree>")?;
/// let mut agent = tree.spawn(7);
/// agent.tick(&mut (), Default::default());
///
/// let types = SaveTypes::new().with::<Steps>("steps");
/// let json = serde_json::to_string(&agent.save(&types)?)?;
/// let mut restored = tree.restore(&serde_json::from_str::<Save>(&json)?, &types)?;
/// assert_eq!(restored.tick(&mut (), Default::default()), Status::Success);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Save {
    /// First, so that a newer save is refused for its version and not for its contents.
    tickwood_save: Version,
    /// `None` for a squad.
    tree: Option<String>,
    state: Snapshot<Stored>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u32")]
struct Version(u32);

const VERSION: Version = Version(1);

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(found: u32) -> Result<Version, String> {
        (found == VERSION.0).then_some(VERSION).ok_or_else(|| {
            format!("this save has version {found}, and this release of tickwood reads version {}", VERSION.0)
        })
    }
}

impl Save {
    /// The `ID` of the agent's tree, for choosing the tree to restore it on. `None` for a squad.
    pub fn tree_id(&self) -> Option<&str> {
        self.tree.as_deref()
    }

    /// The game's nodes that were running and cannot go on in `tree`, each as its name or else its tag.
    ///
    /// [`Tree::restore`] cannot halt them, since they went with the old tree. The game undoes what they held.
    pub fn lost_leaves<L>(&self, tree: &Tree<L>) -> Vec<&str> {
        let continued = Fit::new(&tree.program, &self.state).continued;
        let lost = self.state.running.iter().filter(|(mark, run)| {
            matches!(run, Run::Leaf { .. } | Run::Composite { .. }) && !continued.contains(mark)
        });
        lost.filter_map(|(mark, _)| Some(self.state.nodes.get(*mark as usize)?.name_or_tag())).collect()
    }
}

impl<L> Agent<L> {
    /// The agent as a [`Save`], which has an example.
    ///
    /// # Errors
    /// If it holds a value whose type is not in `types`.
    pub fn save(&self, types: &SaveTypes) -> Result<Save, Error> {
        let program =
            self.program.as_ref().ok_or_else(|| refusal("the default agent has nothing to save"))?;
        let (state, _) =
            snapshot::take(program, &self.frames, &self.memory, &|value, place| types.store(value, place))?;
        Ok(Save { tickwood_save: VERSION, tree: Some(program.shape.id.clone()), state })
    }
}

impl<L> Tree<L> {
    /// The agent that was saved. On the same tree, it goes on exactly as the original would have.
    ///
    /// On an edited tree it keeps what [`Agent::reload`] keeps; see also [`Save::lost_leaves`].
    ///
    /// # Errors
    /// If a value that is needed cannot be read, or an agent's save was taken for a squad's or the reverse.
    pub fn restore(&self, save: &Save, types: &SaveTypes) -> Result<Agent<L>, Error> {
        if save.tree.is_none() {
            return Err(refusal("this save is of a squad, not of an agent").into());
        }
        let (frames, memory) =
            Fit::new(&self.program, &save.state).finish(&|value, place| types.revive(value, place))?;
        Ok(Agent { program: Some(Arc::clone(&self.program)), frames: frames[..].into(), memory })
    }
}

impl Squad {
    /// The squad as a [`Save`].
    ///
    /// # Errors
    /// If it holds a value whose type is not in `types`.
    pub fn save(&self, types: &SaveTypes) -> Result<Save, Error> {
        let mut state = Snapshot::default();
        for (name, shared) in &self.keys {
            let name = format!("${name}");
            let value = types.store(&shared.slot.value, &|| format!("the key {}", quote(&name)))?;
            state.keys.push(Entry { owner: None, name, value, writes: shared.slot.writes, literal: None });
        }
        Ok(Save { tickwood_save: VERSION, tree: None, state })
    }

    /// The squad that was saved.
    ///
    /// # Errors
    /// If a value that is needed cannot be read, or an agent's save was taken for a squad's or the reverse.
    pub fn restore(save: &Save, types: &SaveTypes) -> Result<Squad, Error> {
        if save.tree.is_some() {
            return Err(refusal("this save is of an agent, not of a squad").into());
        }
        let mut squad = Squad::new();
        for Entry { name, value, writes, .. } in &save.state.keys {
            let value = types.revive(value, &|| format!("the key {}", quote(name)))?;
            let type_name = if let Value::Opaque(held) = &value { Some(held.type_name()) } else { None };
            squad.typed(name, type_name).map_err(refusal)?.slot = Slot { value, writes: *writes };
        }
        Ok(squad)
    }
}
