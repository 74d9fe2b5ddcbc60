//! The world that one agent's leaves see.

use tickwood::Status;

use crate::{
    data::{Cell, Leg, Path, Trace, Track, Walk},
    method::{Allowance, Choice, Example, Learner, PerChoice, Situation},
};

/// One agent's body, and the population's model.
pub struct Walker<'a> {
    walk: Walk,
    role: Role<'a>,
    /// Whether this step of the simulation has been used.
    stepped: bool,
}

#[expect(clippy::large_enum_variant, reason = "one walker exists at a time")]
enum Role<'a> {
    /// Goes where a player went, and can teach the model.
    Replay {
        learner: &'a mut dyn Learner,
        trace: &'a Trace,
        leg: Option<&'a Leg>,
        decision: Option<Decision>,
    },
    /// Goes where the model sends it.
    Free { learner: &'a dyn Learner, moves_planned_for_leg: Option<u32> },
}

/// What SetWaypoint saw, kept until the player's step is known.
struct Decision {
    choices: PerChoice<Choice>,
    revisits_before: u32,
    detours_of_leg: Option<u32>,
}

impl<'a> Walker<'a> {
    pub(super) fn replaying(trace: &'a Trace, learner: &'a mut dyn Learner) -> Self {
        let role = Role::Replay { learner, trace, leg: None, decision: None };
        Self { walk: trace.start(), role, stepped: false }
    }

    pub(super) fn free(walk: Walk, learner: &'a dyn Learner) -> Self {
        Self { walk, role: Role::Free { learner, moves_planned_for_leg: None }, stepped: false }
    }

    /// A free walker takes nothing from `next` at all; the tree is given its goal.
    pub(super) fn begin_leg(&mut self, next: &'a Leg) {
        match &mut self.role {
            Role::Replay { trace, leg, decision, .. } => {
                trace.catch_up(&mut self.walk, next);
                (*leg, *decision) = (Some(next), None);
            }
            Role::Free { moves_planned_for_leg, .. } => {
                self.walk.begin_leg();
                *moves_planned_for_leg = None;
            }
        }
    }

    /// Lets time pass. A free walker that did not move has paused.
    pub(super) fn end_step(&mut self) {
        if !std::mem::take(&mut self.stepped) && matches!(self.role, Role::Free { .. }) {
            self.walk.step(self.at());
        }
    }

    /// Steps taken, pauses included.
    pub(super) fn steps(&self) -> usize {
        self.walk.track().cells().len() - 1
    }

    pub(super) fn into_track(self) -> Track {
        self.walk.into_track()
    }

    pub(super) fn at(&self) -> Cell {
        self.walk.at()
    }

    pub(super) fn path_to(&self, target: Cell) -> Option<Path> {
        let map = self.walk.track().map();
        map.connects(self.at(), target).then(|| map.path_to(target))
    }

    /// The path's next cell, or one drawn from the model if it has learned anything.
    pub(super) fn next_waypoint(&mut self, path: &Path, mut roll: impl FnMut() -> f64) -> Option<Cell> {
        let walk = &self.walk;
        let (heading, distance) = (path.heading(walk.at())?, path.distance(walk.at())?);
        let on_path = walk.at().step(heading);
        let done = walk.leg_tally();
        // Each detour costs a move away and a move back.
        let detours_within = |moves: u32| moves.saturating_sub(done.moves + distance) / 2;
        match &mut self.role {
            Role::Replay { learner, trace, leg, decision } => {
                let leg = (*leg)?;
                let given_up_at = path.distance(trace.track().at(leg.steps.end - 1))?;
                let allowance = Allowance {
                    detours: detours_within(leg.tally.moves + given_up_at),
                    revisits: leg.tally.revisits.saturating_sub(done.revisits),
                };
                *decision = Some(Decision {
                    choices: learner.choices(&Situation { walk, path, heading, allowance }),
                    revisits_before: done.revisits,
                    detours_of_leg: (done.moves == 0).then_some(allowance.detours),
                });
                Some(on_path)
            }
            Role::Free { learner, .. } if learner.examples() == 0 => Some(on_path),
            Role::Free { learner, moves_planned_for_leg } => {
                let learned = learner.allowances();
                let plan = || learned.draw_detours(roll()).saturating_mul(2).saturating_add(distance);
                let allowance = Allowance {
                    detours: detours_within(*moves_planned_for_leg.get_or_insert_with(plan)),
                    revisits: learned.spare_revisits(walk.track().tally()),
                };
                learner.draw(&Situation { walk, path, heading, allowance }, roll()).or(Some(on_path))
            }
        }
    }

    pub(super) fn move_to(&mut self, waypoint: Cell) -> Status {
        let (from, step) = (self.at(), self.steps() + 1);
        let (next, arrived) = match self.role {
            _ if self.stepped => return Status::Running,
            Role::Replay { trace, leg: Some(leg), .. } if leg.steps.contains(&step) => {
                let next = trace.track().at(step);
                (next, next != from)
            }
            Role::Replay { .. } => return Status::Failure,
            Role::Free { .. } => match self.first_step_to(waypoint) {
                Some(next) => (next, next == waypoint),
                None => return Status::Failure,
            },
        };
        self.walk.step(next);
        self.stepped = true;
        if arrived { Status::Success } else { Status::Running }
    }

    fn first_step_to(&self, waypoint: Cell) -> Option<Cell> {
        let from = self.at();
        if from == waypoint || from.direction_to(waypoint).is_some() {
            return self.walk.track().map().is_open(waypoint).then_some(waypoint);
        }
        Some(from.step(self.path_to(waypoint)?.heading(from)?))
    }

    /// Teaches the model the step since the last waypoint was set, if there was one, once.
    pub(super) fn learn(&mut self) {
        let walk = &self.walk;
        if let Role::Replay { learner, decision: pending, .. } = &mut self.role
            && let Some(decision) = pending
            && let Some(taken) = decision.choices.iter().position(|choice| choice.cell == walk.at())
        {
            learner.learn(Example {
                choices: &decision.choices,
                taken,
                revisit: walk.leg_tally().revisits > decision.revisits_before,
                detours_of_leg: decision.detours_of_leg,
            });
            *pending = None;
        }
    }
}
