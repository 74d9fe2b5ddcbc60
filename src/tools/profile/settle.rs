//! Counting the time of agents that are still asleep.

use super::Profile;
use crate::run::agent::{Agent, Observe};
use crate::run::crowd::Crowd;
use crate::run::engine::Probe;

impl Profile {
    /// Counts the time that an agent has [rested](Agent::rest) since its last tick, which its next tick would.
    ///
    /// Call it before reading time shares or ending an episode, and before a halt or a reload that the profile
    /// does not see. The time is not counted again, and the agent sleeps on.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use tickwood::{Profile, Tree};
    /// # #[derive(serde::Deserialize)] enum Cat { Purr }
    /// # impl tickwood::Leaf<()> for Cat { fn tick(&self, _: &mut (), _: &mut tickwood::Tick) -> tickwood::Status { true.into() } }
    /// let tree = Tree::<Cat>::from_xml(r#"<BehaviorTree><Sleep duration="1h"/></BehaviorTree>"#)?;
    /// let (mut cat, mut profile) = (tree.spawn(0), Profile::new(&tree));
    /// cat.tick_with(&mut (), Duration::from_secs(1), &mut profile);
    /// cat.rest(Duration::from_secs(9));
    /// profile.settle(&mut cat);
    /// assert_eq!(profile.time_share("Sleep")?, 90.0);
    /// # Ok::<(), tickwood::Error>(())
    /// ```
    pub fn settle<L>(&mut self, agent: &mut Agent<L>) {
        if let Some(program) = &agent.program {
            self.begin(&program.shape, &agent.memory).time_passed(&agent.frames, agent.memory.rested());
            agent.memory.set_rested(0);
        }
    }

    /// [Settles](Profile::settle) each agent of a crowd that is of this profile's tree. It wakes none.
    pub fn settle_crowd<L, T>(&mut self, crowd: &mut Crowd<L, T>) {
        for agent in crowd.catch_up() {
            if agent
                .program
                .as_ref()
                .is_some_and(|program| program.shape.nodes.is_same_tree(&self.shape.nodes))
            {
                self.settle(agent);
            }
        }
    }
}
