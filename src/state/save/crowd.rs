//! A crowd's agents, with whose turn it is, the time that each is owed, and who is asleep.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::wire::CrowdVersion;
use super::{Save, SaveTypes};
use crate::base::error::Error;
use crate::base::value::Slot;
use crate::run::agent::Agent;
use crate::run::crowd::Crowd;
use crate::run::leaf::Stir;
use crate::run::nodes::hash_name;
use crate::run::program::nanoseconds;

/// A [`Crowd`] as plain data for serde, with each agent's `T`.
///
/// Handles are not saved: a restored crowd has new ones, which [`Crowd::iter`] gives.
///
/// ```
/// # use tickwood::{Crowd, CrowdSave, SaveTypes, Tree};
/// # #[derive(serde::Deserialize)] enum Sheep { Walk }
/// # let tree = Tree::<Sheep>::from_xml("<BehaviorTree><Walk/></BehaviorTree>")?;
/// let (mut flock, types) = (Crowd::new(), SaveTypes::new());
/// flock.spawn(tree.spawn(1), "Dolly".to_owned());
/// let json = serde_json::to_string(&flock.save(&types)?)?;
///
/// let save: CrowdSave<String> = serde_json::from_str(&json)?;
/// let flock = Crowd::restore(save, |agent, _name| tree.restore(agent, &types))?;
/// assert!(flock.iter().map(|(_, _, name)| name).eq(["Dolly"]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CrowdSave<T = ()> {
    tickwood_crowd: CrowdVersion,
    /// How many of the members have had their turn in this round of shares.
    turns_taken: u32,
    members: Vec<SavedMember<T>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedMember<T> {
    agent: Save,
    data: T,
    /// Nanoseconds.
    owed: u64,
}

/// Changes with any edit to the tree's nodes, or to the values that its keys start with.
fn digest_of_tree<L>(agent: &Agent<L>) -> u64 {
    let Some(program) = &agent.program else { return 0 };
    let values = program.slots.iter().filter(|slot| slot.value.is_set());
    let mix = |digest: u64, slot: &Slot| digest.rotate_left(7) ^ hash_name(&slot.value.to_string());
    values.fold(program.shape.nodes.root().digest().exact, mix)
}

impl<L, T> Crowd<L, T> {
    /// The crowd as a [`CrowdSave`], which has an example.
    ///
    /// # Errors
    /// As [`Agent::save`], for any of its agents.
    pub fn save(&self, types: &SaveTypes) -> Result<CrowdSave<T>, Error>
    where
        T: Clone,
    {
        let (turns_taken, owed) = self.schedule();
        let members = self.iter().zip(owed).enumerate().map(|(place, ((_, agent, data), owed))| {
            let (missed, remaining) = self.sleep_at(place);
            let mut save = agent.save_after_rest(missed, types)?;
            if remaining > 0 {
                save.state.set_asleep(remaining, digest_of_tree(agent));
            }
            Ok(SavedMember { agent: save, data: data.clone(), owed: nanoseconds(owed) })
        });
        let members = members.collect::<Result<_, Error>>()?;
        Ok(CrowdSave { tickwood_crowd: CrowdVersion::LATEST, turns_taken: turns_taken as u32, members })
    }

    /// The crowd that was saved, whose turns go on in the same order. Those who slept sleep on, unless their
    /// tree has been edited or `restore_agent` writes a key.
    ///
    /// `restore_agent` calls [`Tree::restore`](crate::Tree::restore), on the tree that it picks by the
    /// agent's data or by [`Save::tree_id`].
    ///
    /// # Errors
    /// The first that `restore_agent` returns.
    pub fn restore<E>(
        save: CrowdSave<T>,
        mut restore_agent: impl FnMut(&Save, &T) -> Result<Agent<L>, E>,
    ) -> Result<Self, E> {
        let owed: Vec<_> = save.members.iter().map(|member| Duration::from_nanos(member.owed)).collect();
        let mut crowd = Crowd::new();
        for (place, SavedMember { agent: save, data, .. }) in save.members.into_iter().enumerate() {
            let agent = restore_agent(&save, &data)?;
            let is_untouched = agent.memory.stir() != Some(Stir::Written);
            let asleep =
                save.state.asleep().filter(|&(_, tree)| is_untouched && tree == digest_of_tree(&agent));
            crowd.spawn(agent, data);
            if let Some((remaining, _)) = asleep {
                crowd.put_to_sleep(place, remaining);
            }
        }
        crowd.set_schedule(save.turns_taken as usize, &owed);
        Ok(crowd)
    }
}
