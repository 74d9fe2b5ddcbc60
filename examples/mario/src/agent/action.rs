//! The actions.

use serde::Deserialize;
use tickwood::{Leaf, Status, Tick};

use super::World;
use super::gap_walk::GapWalk;
use crate::game::{Buttons, Game, Kind, Side};
use crate::nav::{Goal, Navigator};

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
    Steer(fn(&mut Navigator, &Game) -> Buttons),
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
            Action::FollowCurrentPath => Steer(Navigator::follow),
            Action::NoPathAction => Steer(Navigator::hold_position),
            Action::FollowPathSafely => Steer(Navigator::follow_safely),
        }
    }

    /// Whether it needs the map. A tree with such an action is a planning agent.
    pub fn needs_map(self) -> bool {
        matches!(self.effect(), Effect::Plan(_) | Effect::Steer(_))
    }

    pub(super) fn needs_survey(self) -> bool {
        matches!(self.effect(), Effect::GoToGap(_))
    }

    /// Starts the action, or goes on with it in a later frame.
    #[inline]
    pub fn perform(self, world: &mut World, is_first_tick: bool) -> Status {
        let buttons = match self.effect() {
            Effect::Plan(goal) => return world.navigator.plan(&world.game, goal).into(),
            Effect::GoToGap(side) => return go_to_gap_outside_a_tree(world, side, is_first_tick),
            Effect::WalkToOpening(side) => return walk_to_opening(world, side, is_first_tick),
            _ if !is_first_tick => return Status::Success,
            _ if self == Action::NoPathAction && is_at_a_brink(world) => return Status::Failure,
            Effect::Hold(buttons) => buttons,
            Effect::Steer(steer) => steer(&mut world.navigator, &world.game),
        };
        world.hold(buttons);
        Status::Running
    }
}

impl Leaf<World> for Action {
    #[inline]
    fn tick(&self, world: &mut World, tick: &mut Tick) -> Status {
        let is_first_tick = tick.is_first();
        match self.effect() {
            Effect::GoToGap(side) => tick.memory::<GapWalk>().tick(world, side, is_first_tick),
            _ => self.perform(world, is_first_tick),
        }
    }
}

/// With no path on and a hole to the right, all that is left is to leap.
fn is_at_a_brink(world: &World) -> bool {
    world.game.mario().body.on_ground && !world.senses(Side::Right).tile(1..=1, 0..=1, |column| column.floors)
}

fn go_to_gap_outside_a_tree(world: &mut World, side: Side, is_first_tick: bool) -> Status {
    let mut walk = world.gap_walk;
    let status = walk.tick(world, side, is_first_tick);
    world.gap_walk = walk;
    status
}

fn walk_to_opening(world: &mut World, side: Side, is_first_tick: bool) -> Status {
    if is_first_tick {
        world.opening = world.senses(side).opening();
    }
    let Some(opening) = world.opening else {
        return Status::Failure;
    };
    if (opening - world.feet.column) * side.step() <= 0 {
        return Status::Success;
    }
    let mario = world.game.mario();
    let is_hindered = world.memory.is_stuck() || world.senses(side).sprite(1..=2, -1..=0, Kind::is_enemy);
    let jump = Buttons::JUMP.when(is_hindered && (mario.may_jump || world.descent < 0.0));
    // Walking on alternate frames is slow enough to stop under the opening.
    world.hold(side.button().when(!world.game.buttons().holds(side.button())) | jump);
    Status::Running
}
