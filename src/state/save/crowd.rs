//! A crowd's agents, with whose turn it is and the time that each is owed.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::wire::CrowdVersion;
use super::{Save, SaveTypes};
use crate::base::error::Error;
use crate::run::agent::Agent;
use crate::run::crowd::Crowd;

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
        let members = self.iter().zip(owed).map(|((_, agent, data), owed)| {
            let owed = owed.as_nanos().try_into().unwrap_or(u64::MAX);
            Ok(SavedMember { agent: agent.save(types)?, data: data.clone(), owed })
        });
        let members = members.collect::<Result<_, Error>>()?;
        Ok(CrowdSave { tickwood_crowd: CrowdVersion::LATEST, turns_taken: turns_taken as u32, members })
    }

    /// The crowd that was saved, whose turns go on in the same order.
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
        for SavedMember { agent, data, .. } in save.members {
            crowd.spawn(restore_agent(&agent, &data)?, data);
        }
        crowd.set_schedule(save.turns_taken as usize, &owed);
        Ok(crowd)
    }
}
