//! Saved games and hot reload. Both take a snapshot by node, and fit it onto a tree that may have been edited.

mod correspondence;
mod crowd;
mod events;
mod fit;
mod identity;
mod mark;
mod reload;
mod rename;
mod siblings;
mod snapshot;
mod take;
mod types;
mod wire;

use std::sync::Arc;

pub(crate) use correspondence::successors;
pub use crowd::CrowdSave;
use fit::Fit;
use identity::Matches;
use mark::Marker;
use serde::{Deserialize, Serialize};
use snapshot::{Entry, Run, Snapshot};
use take::Taker;
use types::refusal;
use wire::{SaveVersion, State};

use crate::base::error::{Error, quote};
use crate::base::value::{SaveTypes, Slot, Value};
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
    tickwood_save: SaveVersion,
    /// `None` for a squad.
    tree: Option<String>,
    state: State,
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
        let snapshot = self.state.open();
        let matches = Matches::new(self.state.marks(), &tree.shape().nodes);
        let fit = Fit::new(&tree.program, &snapshot, &matches);
        let lost = snapshot.running.iter().filter(|(mark, run)| {
            matches!(run, Run::Leaf { .. } | Run::Composite { .. }) && !fit.continues(*mark)
        });
        lost.filter_map(|(mark, _)| self.state.label(*mark)).collect()
    }
}

impl<L> Agent<L> {
    /// The agent as a [`Save`], which has an example.
    ///
    /// # Errors
    /// If it holds a value whose type is not in `types`.
    pub fn save(&self, types: &SaveTypes) -> Result<Save, Error> {
        self.save_after_rest(0, types)
    }

    /// As if it had first rested for so many nanoseconds.
    fn save_after_rest(&self, rest: u64, types: &SaveTypes) -> Result<Save, Error> {
        let program =
            self.program.as_ref().ok_or_else(|| refusal("the default agent has nothing to save"))?;
        let nodes = &program.shape.nodes;
        let mut marker = Marker::new(nodes);
        let taker = Taker {
            program,
            frames: &self.frames,
            memory: &self.memory,
            encode: &|value, place| types.store(value, place),
            mark: &mut |node| marker.mark(node),
        };
        let mut snapshot = taker.take()?;
        snapshot.clock = snapshot.clock.saturating_add(rest);
        snapshot.rested = snapshot.rested.saturating_add(rest);
        let state = State::new(marker.marks, snapshot);
        Ok(Save { tickwood_save: SaveVersion::LATEST, tree: Some(nodes.id.clone()), state })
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
        let snapshot = save.state.open();
        let matches = Matches::new(save.state.marks(), &self.shape().nodes);
        let (frames, memory) = Fit::new(&self.program, &snapshot, &matches)
            .finish(&|value, place| types.revive(value, place))?;
        Ok(Agent { program: Some(Arc::clone(&self.program)), frames, memory })
    }
}

impl Squad {
    /// The squad as a [`Save`].
    ///
    /// # Errors
    /// If it holds a value whose type is not in `types`.
    pub fn save(&self, types: &SaveTypes) -> Result<Save, Error> {
        let mut keys = Vec::new();
        for (name, shared) in &self.keys {
            let name = format!("${name}");
            let value = types.store(&shared.slot.value, &|| format!("the key {}", quote(&name)))?;
            keys.push(Entry { owner: None, name, value, writes: shared.slot.writes, literal: None });
        }
        let snapshot = Snapshot {
            clock: 0,
            random: 0,
            is_learning: false,
            rested: 0,
            running: Vec::new(),
            lasting: Vec::new(),
            keys,
        };
        Ok(Save { tickwood_save: SaveVersion::LATEST, tree: None, state: State::new(Vec::new(), snapshot) })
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
        for Entry { name, value, writes, .. } in &save.state.open().keys {
            let value = types.revive(value, &|| format!("the key {}", quote(name)))?;
            let type_name = if let Value::Opaque(held) = &value { Some(held.type_name()) } else { None };
            squad.typed(name, type_name).map_err(refusal)?.slot = Slot { value, writes: *writes };
        }
        Ok(squad)
    }
}
