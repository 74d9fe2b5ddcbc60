//! The conditions. None takes a frame or changes anything.

use serde::Deserialize;
use tickwood::{Leaf, Status, Tick};

use super::World;
use crate::game::{Kind, Side, TIME_LIMIT};
use crate::level::Mode;
use crate::level::column::Column;

/// Frames in one column after which Mario is stuck.
const STUCK_FRAMES: u32 = 40;
/// Frames to allow for each column on the way to the exit, dead ends included.
const FRAMES_PER_COLUMN: i32 = 4;
/// Generated levels have their exit about this many columns before their end.
const COLUMNS_PAST_EXIT: i32 = 32;

/// A question about the game. "Ahead" is to the right and "back" to the left, whichever way Mario faces.
///
/// The manual gives the cells that each one reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[allow(missing_docs, reason = "the manual has one table for them all")]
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
    IsBreakableAhead,
    IsBreakableBack,
    IsPushableUp,
    IsPushableAhead,
    IsPushableBack,
    IsClimbableUp,
    IsClimbableAhead,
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
}

impl Leaf<World> for Condition {
    #[inline]
    fn tick(&self, world: &mut World, _: &mut Tick) -> Status {
        self.holds(world).into()
    }
}

impl Condition {
    /// Whether it is true now.
    pub fn holds(self, world: &World) -> bool {
        use Condition::*;
        let (game, mario) = (world.game(), world.game().mario());
        let senses = world.senses(self.side());
        let (bricks, questions) = (|column: &Column| column.bricks, |column: &Column| column.questions);
        match self {
            CanIFire => mario.may_shoot,
            CanIJump => mario.may_jump,
            IsStuck => world.frames_in_column >= STUCK_FRAMES,
            OverCannonPot => senses.on_tube_or_cannon(),
            UnderBrick => senses.under(bricks),
            UnderQuestion => senses.under(questions),
            Failure => false,
            IsFollowingPath => world.navigator().goal().is_some(),
            IsRightMostCloseToEnd => world.navigator().is_rightmost_close_to_end(game),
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
            IsGapOnRight | IsGapOnLeft => senses.gap().is_some(),
            IsARightTrap | IsALeftTrap => senses.trap(),
            IsTrapRightEnded | IsTrapLeftEnded => senses.trap_has_ended(),
            IsOnGround => mario.body.on_ground,
            IsFireMode => mario.mode == Mode::Fire,
            IsSmall => !mario.is_big(),
            EnemyNear => senses.sprite(-5..=7, -6..=6, Kind::is_enemy),
            HasTimeToSpare => {
                let columns_left = game.level().width() - COLUMNS_PAST_EXIT - world.feet.column;
                (TIME_LIMIT - game.frame()) as i32 > columns_left * FRAMES_PER_COLUMN
            }
        }
    }

    fn side(self) -> Side {
        use Condition::*;
        match self {
            EnemyBack | EnemyBackUp | EnemyBackDown | JumpableEnemyBack | NoJumpableEnemyBack
            | ObstacleBack | ObstacleHeadBack | HoleBack | AvailableJumpBack | IsJumpPlatformUpBack
            | IsBreakableBack | IsPushableBack | IsClimbableBack | IsGapOnLeft | IsALeftTrap
            | IsTrapLeftEnded => Side::Left,
            _ => Side::Right,
        }
    }
}
