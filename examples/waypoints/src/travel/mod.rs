//! The paper's trees, and the agents that tick them to train a model or to walk by one.

mod leaves;
mod walker;

use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;
use tickwood::{Agent, Diagnostic, Key, Library, Observer, Profile, Status, Tree};

pub use leaves::Travel;
pub use walker::Walker;

use crate::{
    data::{Cell, Trace, Track},
    method::Learner,
};

/// The paper's Figure 4.1.
pub const TRAVEL_XML: &str = include_str!("../../trees/travel.xml");
/// The paper's Figure 4.2.
pub const LEARNING_TRAVEL_XML: &str = include_str!("../../trees/learning_travel.xml");

/// The blackboard key that receives each goal.
const TARGET: &str = "target";
/// How long a step lasts, for trees with timers.
const STEP: Duration = Duration::from_secs(1);
/// Training skips the rest of a leg on which a tree takes this many times the player's steps.
const PATIENCE: usize = 16;

/// Why a tree cannot be used for travel.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TreeError {
    /// It does not load.
    #[error(transparent)]
    Load(#[from] tickwood::Error),
    /// It has no key for the goals.
    #[error("{0}\nthe tree must read its goal, a cell, from {{{TARGET}}}")]
    NoTarget(tickwood::Error),
}

/// A tree of [`Travel`] leaves that reads its goal from `{target}`.
pub struct TravelTree {
    tree: Tree<Travel>,
    target: Key<Cell>,
}

impl TravelTree {
    /// The tree of Figure 4.1, which cannot learn.
    pub fn plain() -> Self {
        Self::from_xml(TRAVEL_XML).expect("the built-in tree is valid")
    }

    /// The tree of Figure 4.2.
    pub fn learning() -> Self {
        Self::from_xml(LEARNING_TRAVEL_XML).expect("the built-in tree is valid")
    }

    /// Reads a tree from text.
    pub fn from_xml(xml: &str) -> Result<Self, TreeError> {
        Self::new(Library::new().add_xml("<text>", xml)?)
    }

    /// Reads a tree from a file.
    pub fn load(path: &std::path::Path) -> Result<Self, TreeError> {
        Self::new(Library::new().load(path)?)
    }

    fn new(library: &mut Library) -> Result<Self, TreeError> {
        // Once declared, the key is in every tree, so ask before that whether this one uses it.
        let target = library.main_tree::<Travel>()?.key(TARGET).map_err(TreeError::NoTarget)?;
        Ok(Self { tree: library.declare_key(TARGET).main_tree()?, target })
    }

    /// What is suspicious in the tree.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.tree.warnings()
    }

    /// An empty profile of this tree.
    pub fn profile(&self) -> Profile {
        Profile::new(&self.tree)
    }

    /// Has one agent replay each trace. `learner` learns when the tree's decorators say so.
    pub fn train(&self, learner: &mut dyn Learner, traces: &[&Trace], observer: &mut impl Observer) {
        for (seed, trace) in (0..).zip(traces) {
            let mut agent = self.tree.spawn(seed);
            let mut walker = Walker::replaying(trace, learner);
            for leg in trace.legs() {
                walker.begin_leg(leg);
                let mut ticks = 0..PATIENCE * leg.steps.len();
                // At the goal the tree gets to see that it has arrived. A goal given up ends the leg at once.
                let has_time = |walker: &Walker| {
                    ticks.next().is_some() && (walker.steps() + 1 < leg.steps.end || walker.at() == leg.goal)
                };
                self.travel(&mut agent, &mut walker, leg.goal, has_time, observer);
            }
        }
    }

    /// Has one agent walk for each of `errands`, for at most `steps` steps.
    ///
    /// An agent gets its errand's start and goals and nothing else of it. Agents do not meet, so
    /// they walk one after another and a crowd needs only one path at a time.
    pub fn simulate(
        &self,
        learner: &dyn Learner,
        errands: &[&Trace],
        steps: usize,
        seed: u64,
        observer: &mut impl Observer,
    ) -> Vec<Track> {
        let mut seeds = SplitMix64::seed_from_u64(seed);
        let walk = |errand: &&Trace| {
            let mut agent = self.tree.spawn(seeds.random());
            agent.set_learning(false);
            let mut walker = Walker::free(errand.start(), learner);
            for leg in errand.legs() {
                walker.begin_leg(leg);
                let has_time = |walker: &Walker| walker.steps() < steps;
                self.travel(&mut agent, &mut walker, leg.goal, has_time, observer);
            }
            walker.into_track()
        };
        errands.iter().map(walk).collect()
    }

    /// Ticks until the tree succeeds at `goal`. That last tick takes no time, so the next leg
    /// starts without a pause.
    fn travel(
        &self,
        agent: &mut Agent<Travel>,
        walker: &mut Walker,
        goal: Cell,
        mut has_time: impl FnMut(&Walker) -> bool,
        observer: &mut impl Observer,
    ) {
        agent.set(self.target, goal).expect("the tree has this key");
        while has_time(walker) {
            let status = agent.tick_with(walker, STEP, observer);
            if status == Status::Success && walker.at() == goal {
                return;
            }
            walker.end_step();
        }
        agent.halt_with(walker, observer);
    }
}
