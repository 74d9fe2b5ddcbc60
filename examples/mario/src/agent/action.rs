//! The actions.

use serde::Deserialize;
use tickwood::{Status, Tick};

use super::gap_walk::GapWalk;
use super::mind::Mind;
use crate::game::{Buttons, Kind, Side, View};
use crate::nav::{Goal, Pilot};

/// Something to do.
///
/// Most hold buttons for one frame: they return Running, and Success as the next frame begins.
/// The `GetPath` actions take no time, and fail if there is no such path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[allow(missing_docs, reason = "the manual has one table for them all")]
#[non_exhaustive]
pub enum Action {
    #[serde(rename = "NOP")]
    Nop,
    Down,
    #[serde(alias = "Speed")]
    Fire,
    WalkRight,
    WalkLeft,
    RunRight,
    RunLeft,
    #[serde(alias = "Jump")]
    VerticalJump,
    JumpRight,
    JumpLeft,
    JumpRightRun,
    JumpLeftRun,
    GoGapOnRight,
    GoGapOnLeft,
    #[serde(alias = "GetPathToClosestRightMost")]
    GetPathToRightMost,
    #[serde(alias = "GetPathToClosestLeftMost")]
    GetPathToLeftMost,
    GetPathToTop,
    GetPathToGround,
    GetPathToClosestBrick,
    GetPathToClosestQuestion,
    GetPathToClosestItem,
    FollowCurrentPath,
    NoPathAction,
    // Not in the paper.
    GetPathToNearbyCoin,
    GetPathToNearbyQuestion,
    FollowPathSafely,
    WalkToOpeningAhead,
    WalkToOpeningBack,
    // Only in one of the authors' grammars.
    GetPathToClosestPotCannon,
}

/// What the actions have in common.
enum Effect {
    Hold(Buttons),
    Plan(Goal),
    Steer(fn(&mut Pilot, View) -> Buttons),
    GoToGap(Side),
    WalkToOpening(Side),
}

impl Action {
    fn effect(self) -> Effect {
        use Effect::*;
        let (jump, speed) = (Buttons::JUMP, Buttons::SPEED);
        match self {
            Action::Nop => Hold(Buttons::NONE),
            Action::Down => Hold(Buttons::DOWN),
            Action::Fire => Hold(speed),
            Action::WalkRight => Hold(Buttons::RIGHT),
            Action::WalkLeft => Hold(Buttons::LEFT),
            Action::RunRight => Hold(Buttons::RIGHT | speed),
            Action::RunLeft => Hold(Buttons::LEFT | speed),
            Action::VerticalJump => Hold(jump),
            Action::JumpRight => Hold(Buttons::RIGHT | jump),
            Action::JumpLeft => Hold(Buttons::LEFT | jump),
            Action::JumpRightRun => Hold(Buttons::RIGHT | jump | speed),
            Action::JumpLeftRun => Hold(Buttons::LEFT | jump | speed),
            Action::GoGapOnRight => GoToGap(Side::Right),
            Action::GoGapOnLeft => GoToGap(Side::Left),
            Action::WalkToOpeningAhead => WalkToOpening(Side::Right),
            Action::WalkToOpeningBack => WalkToOpening(Side::Left),
            Action::GetPathToRightMost => Plan(Goal::Rightmost),
            Action::GetPathToLeftMost => Plan(Goal::Leftmost),
            Action::GetPathToTop => Plan(Goal::Top),
            Action::GetPathToGround => Plan(Goal::Ground),
            Action::GetPathToClosestBrick => Plan(Goal::Brick),
            Action::GetPathToClosestQuestion => Plan(Goal::Question),
            Action::GetPathToClosestItem => Plan(Goal::Item),
            Action::GetPathToClosestPotCannon => Plan(Goal::PotOrCannon),
            Action::GetPathToNearbyCoin => Plan(Goal::NearbyCoin),
            Action::GetPathToNearbyQuestion => Plan(Goal::NearbyQuestion),
            Action::FollowCurrentPath => Steer(Pilot::follow),
            Action::NoPathAction => Steer(|pilot, _| pilot.hold_position()),
            Action::FollowPathSafely => Steer(Pilot::follow_safely),
        }
    }

    /// Whether it needs the map. A tree with such an action is a planning agent.
    pub fn needs_map(self) -> bool {
        matches!(self.effect(), Effect::Plan(_) | Effect::Steer(_))
    }

    pub(super) fn needs_survey(self) -> bool {
        matches!(self.effect(), Effect::GoToGap(_))
    }

    #[inline]
    pub(super) fn tick_in(self, mind: &mut Mind, view: View, tick: &mut Tick) -> Status {
        let is_first_tick = tick.is_first();
        match self.effect() {
            Effect::GoToGap(side) => tick.memory::<GapWalk>().tick(mind, view, side, is_first_tick),
            _ => self.act(mind, view, is_first_tick),
        }
    }

    #[inline]
    pub(super) fn act(self, mind: &mut Mind, view: View, is_first_tick: bool) -> Status {
        let buttons = match self.effect() {
            Effect::Plan(goal) => return mind.pilot(view).plan(view, goal).into(),
            Effect::GoToGap(side) => return go_to_gap_outside_a_tree(mind, view, side, is_first_tick),
            Effect::WalkToOpening(side) => return walk_to_opening(mind, view, side, is_first_tick),
            _ if !is_first_tick => return Status::Success,
            _ if self == Action::NoPathAction && is_at_a_brink(mind, view) => return Status::Failure,
            Effect::Hold(buttons) => buttons,
            Effect::Steer(steer) => steer(mind.pilot(view), view),
        };
        mind.hold(buttons);
        Status::Running
    }
}

/// With no path on and a hole to the right, all that is left is to leap.
fn is_at_a_brink(mind: &Mind, view: View) -> bool {
    view.mario().on_ground && !mind.senses(view, Side::Right).tile(1..=1, 0..=1, |column| column.floors)
}

fn go_to_gap_outside_a_tree(mind: &mut Mind, view: View, side: Side, is_first_tick: bool) -> Status {
    let mut walk = mind.gap_walk;
    let status = walk.tick(mind, view, side, is_first_tick);
    mind.gap_walk = walk;
    status
}

fn walk_to_opening(mind: &mut Mind, view: View, side: Side, is_first_tick: bool) -> Status {
    if is_first_tick {
        mind.opening = mind.senses(view, side).opening();
    }
    let Some(opening) = mind.opening else {
        return Status::Failure;
    };
    if (opening - view.feet().column) * side.step() <= 0 {
        return Status::Success;
    }
    let mario = view.mario();
    let is_hindered = mind.memory.is_stuck() || mind.senses(view, side).sprite(1..=2, -1..=0, Kind::is_enemy);
    let jump = Buttons::JUMP.when(is_hindered && (mario.may_jump || mind.descent < 0.0));
    // Walking on alternate frames is slow enough to stop under the opening.
    mind.hold(side.button().when(!view.buttons().holds(side.button())) | jump);
    Status::Running
}
