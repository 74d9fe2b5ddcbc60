//! The conditions. None takes a frame.

use serde::Deserialize;
use tickwood::{Status, Tick};

use super::mind::Mind;
use crate::game::{Kind, Side, TIME_LIMIT, View};
use crate::level::Mode;
use crate::level::column::Column;

/// Frames in one column after which Mario is held up.
const HELD_UP_FRAMES: u32 = 10;
/// Frames to allow for each column on the way to the exit, dead ends included.
const FRAMES_PER_COLUMN: i32 = 4;
/// An agent is not told where the exit is. In levels of the benchmark's length it is seldom past this column.
const LIKELY_EXIT: i32 = 288;

/// A question about the game. "Ahead" is to the right and "back" to the left, whichever way Mario faces.
///
/// The manual gives the cells that each one reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[allow(missing_docs, reason = "the manual has one table for them all")]
#[non_exhaustive]
pub enum Condition {
    CanIFire,
    CanIJump,
    IsStuck,
    OverCannonPot,
    UnderBrick,
    UnderQuestion,
    Failure,
    IsFollowingPath,
    IsRightMostCloseToEnd,
    EnemyAhead,
    EnemyBack,
    EnemyAheadUp,
    EnemyBackUp,
    EnemyAheadDown,
    EnemyBackDown,
    JumpableEnemyAhead,
    JumpableEnemyBack,
    NoJumpableEnemyAhead,
    NoJumpableEnemyBack,
    IsBulletToHead,
    IsBulletToFeet,
    ObstacleAhead,
    ObstacleBack,
    ObstacleHead,
    ObstacleHeadBack,
    ObstacleUp,
    HoleAhead,
    HoleBack,
    AvailableJumpAhead,
    AvailableJumpBack,
    IsJumpPlatformUpAhead,
    IsJumpPlatformUpBack,
    IsBreakableUp,
    #[serde(alias = "IsBreakableUpAhead")]
    IsBreakableAhead,
    #[serde(alias = "IsBreakableUpBack")]
    IsBreakableBack,
    IsPushableUp,
    #[serde(alias = "IsPushableUpAhead")]
    IsPushableAhead,
    #[serde(alias = "IsPushableUpBack")]
    IsPushableBack,
    IsClimbableUp,
    #[serde(alias = "IsClimbableUpAhead")]
    IsClimbableAhead,
    #[serde(alias = "IsClimbableUpBack")]
    IsClimbableBack,
    #[serde(alias = "IsGapAhead")]
    IsGapOnRight,
    #[serde(alias = "IsGapBack")]
    IsGapOnLeft,
    IsARightTrap,
    IsALeftTrap,
    IsTrapRightEnded,
    IsTrapLeftEnded,
    // Not in the paper.
    IsOnGround,
    IsFireMode,
    IsSmall,
    EnemyNear,
    HasTimeToSpare,
    DeadEndAhead,
    DeadEndBack,
    IsClearOfShelf,
    OpeningAhead,
    OpeningBack,
    WallAhead,
    PitAhead,
    IsFalling,
    IsHeldUp,
}

impl Condition {
    #[inline]
    pub(super) fn tick_in(self, mind: &mut Mind, view: View, tick: &mut Tick) -> Status {
        if self.changes_memory() {
            mind.track_way_out_of_trap(view, self.side(), tick.memory());
        }
        self.answer(mind, view).into()
    }

    /// Whether asking it in a tree can change what other conditions answer later.
    pub fn changes_memory(self) -> bool {
        matches!(self, Condition::IsTrapRightEnded | Condition::IsTrapLeftEnded)
    }

    pub(super) fn needs_survey(self) -> bool {
        use Condition::*;
        self.changes_memory() || matches!(self, IsGapOnRight | IsGapOnLeft | IsARightTrap | IsALeftTrap)
    }

    pub(super) fn answer(self, mind: &Mind, view: View) -> bool {
        use Condition::*;
        let mario = view.mario();
        let senses = mind.senses(view, self.side());
        let (bricks, questions) = (|column: &Column| column.bricks, |column: &Column| column.questions);
        match self {
            CanIFire => mario.may_shoot,
            CanIJump => mario.may_jump,
            IsStuck => mind.memory.is_stuck(),
            OverCannonPot => senses.on_tube_or_cannon(),
            UnderBrick => senses.under(bricks),
            UnderQuestion => senses.under(questions),
            Failure => false,
            IsFollowingPath => mind.navigator.goal().is_some(),
            IsRightMostCloseToEnd => mind.navigator.pilot.is_rightmost_close_to_end(),
            EnemyAhead | EnemyBack => senses.enemy(-1..=0),
            EnemyAheadDown | EnemyBackDown => senses.enemy(1..=5),
            EnemyAheadUp | EnemyBackUp => senses.sprite(0..=2, -5..=-1, Kind::is_enemy),
            JumpableEnemyAhead | JumpableEnemyBack => senses.jumpable_enemy(),
            NoJumpableEnemyAhead | NoJumpableEnemyBack => senses.unjumpable_enemy(),
            IsBulletToHead => senses.bullet(-i32::from(mario.is_big())),
            IsBulletToFeet => senses.bullet(0),
            ObstacleAhead | ObstacleBack => senses.obstacle(senses.next_columns(), -1..=0),
            ObstacleHead | ObstacleHeadBack => senses.obstacle_at_head(),
            ObstacleUp => senses.obstacle(0..=1, -3..=-2),
            HoleAhead | HoleBack => senses.hole(),
            AvailableJumpAhead => senses.obstacle(2..=2, -3..=-1),
            AvailableJumpBack => senses.obstacle(1..=1, -3..=-1),
            IsJumpPlatformUpAhead | IsJumpPlatformUpBack => senses.obstacle(1..=3, -3..=-1),
            IsBreakableUp => senses.tile(0..=0, -5..=-1, bricks),
            IsBreakableAhead | IsBreakableBack => senses.tile(1..=2, -5..=-1, bricks),
            IsPushableUp => senses.tile(0..=0, -5..=-1, questions),
            IsPushableAhead => senses.tile(1..=2, -5..=-1, questions),
            IsPushableBack => senses.tile(1..=11, -5..=-1, questions),
            IsClimbableUp => senses.tile(0..=0, -3..=-1, Column::platforms),
            IsClimbableAhead | IsClimbableBack => senses.tile(1..=3, -3..=-1, Column::platforms),
            IsGapOnRight | IsGapOnLeft => mind.memory.has_unbanned_gap_on(self.side()),
            IsARightTrap => mind.memory.trap == Some(Side::Right),
            IsALeftTrap => mind.memory.trap == Some(Side::Left) && senses.is_grounded(),
            IsTrapRightEnded | IsTrapLeftEnded => mind.memory.is_out_of_trap(self.side(), &senses),
            DeadEndAhead | DeadEndBack => senses.dead_end(),
            IsClearOfShelf => senses.is_clear_of_shelf(),
            OpeningAhead | OpeningBack => senses.opening().is_some(),
            WallAhead => senses.wall(),
            PitAhead => senses.pit(),
            IsFalling => !senses.is_grounded() && mind.descent > 0.0,
            IsHeldUp => mind.memory.frames_in_column >= HELD_UP_FRAMES,
            IsOnGround => mario.on_ground,
            IsFireMode => mario.mode == Mode::Fire,
            IsSmall => !mario.is_big(),
            EnemyNear => senses.sprite(-5..=7, -6..=6, Kind::is_enemy),
            HasTimeToSpare => {
                let columns_left = LIKELY_EXIT - view.feet().column;
                (TIME_LIMIT - view.frame()) as i32 > columns_left * FRAMES_PER_COLUMN
            }
        }
    }

    fn side(self) -> Side {
        use Condition::*;
        match self {
            EnemyBack | EnemyBackUp | EnemyBackDown | JumpableEnemyBack | NoJumpableEnemyBack
            | ObstacleBack | ObstacleHeadBack | HoleBack | AvailableJumpBack | IsJumpPlatformUpBack
            | IsBreakableBack | IsPushableBack | IsClimbableBack | IsGapOnLeft | IsALeftTrap
            | IsTrapLeftEnded | DeadEndBack | OpeningBack => Side::Left,
            _ => Side::Right,
        }
    }
}
