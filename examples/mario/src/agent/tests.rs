//! Every condition, on a small level where it holds and on one where it just fails to.

use super::Condition::{self, *};
use super::{Action, World};
use crate::game::{Buttons, Game};
use crate::level::{Cell, Level, Mode, Spawn, Tile};

const MARIO: Cell = Cell::new(14, 8);

/// The level that a drawing shows around `@`. Slashes separate its rows. Its enemies stand still.
fn level(drawing: &str, mirrored: bool) -> Level {
    let cells = || {
        (0..).zip(drawing.split('/')).flat_map(|(row, text)| {
            (0..).zip(text.chars()).map(move |(column, symbol)| (column, row, symbol))
        })
    };
    let (left, top, _) = cells().find(|cell| cell.2 == '@').unwrap();
    let mut level = Level::new(60);
    for (column, row, symbol) in cells() {
        let column = MARIO.column + (column - left) * if mirrored { -1 } else { 1 };
        let row = MARIO.row + row - top;
        level.set_tile(column, row, Tile::from_symbol(symbol).unwrap_or_default());
        level.set_spawn(column, row, Spawn::from_symbol(symbol));
    }
    level.enemies = false;
    level
}

fn world_on(level: &Level, plans: bool) -> World {
    let mut game = Game::new(level);
    game.place_mario(MARIO);
    let mut world = World::of(game, plans);
    world.advance();
    world.advance();
    world
}

fn world(drawing: &str) -> World {
    world_on(&level(drawing, false), false)
}

/// A condition, its mirror image if it has one, a drawing where it holds and one where it does not.
const CASES: &[(Condition, Option<Condition>, &str, &str)] = &[
    (EnemyAhead, Some(EnemyBack), "@....s/#", "@.....s/#"),
    (EnemyAhead, Some(EnemyBack), ".G/@/#", ".G/./@/#"),
    (EnemyAheadUp, Some(EnemyBackUp), "..k/././././@/#", "...k/./@/#"),
    (EnemyAheadDown, Some(EnemyBackDown), "@/#/./././.....r", "@/#/././././.r"),
    (JumpableEnemyAhead, Some(JumpableEnemyBack), "@.k/#", "@s.k/#"),
    (NoJumpableEnemyAhead, Some(NoJumpableEnemyBack), "@.S/#", "@g.s/#"),
    (ObstacleAhead, Some(ObstacleBack), ".o/@/#", ".#/./@:,#/#"),
    (ObstacleAhead, None, "@.X/#", "X@/.#"),
    (ObstacleBack, None, "X@/.#", "X.@/..#"),
    (ObstacleHead, Some(ObstacleHeadBack), ".B/@/#", ".B/@B/#"),
    (ObstacleUp, None, ".#/././@/#", "#/./././@/#"),
    (HoleAhead, Some(HoleBack), "@/#..#", "@/##"),
    (HoleAhead, None, "@/#", "@/#.#"),
    (HoleAhead, None, "@/#", "@"),
    (AvailableJumpAhead, None, "..#/././@/#", ".#/././@/#"),
    (AvailableJumpBack, None, "#/././.@/.#", "#/././..@/..#"),
    (IsJumpPlatformUpAhead, Some(IsJumpPlatformUpBack), "...-/././@/#", "....-/././@/#"),
    (IsBreakableUp, None, "$/././././@/#", "?B/./@/#"),
    (IsBreakableAhead, Some(IsBreakableBack), "..M/./@/#", "B?.B/./@/#"),
    (IsPushableUp, None, "!/././././@/#", "B?/./@/#"),
    (IsPushableAhead, Some(IsPushableBack), "..?/./@/#", "?BU/./@/#"),
    (IsPushableBack, None, "?/./...........@/...........#", "...?/./@/#"),
    (IsClimbableUp, None, "-/././@/#", "#-/./@/#"),
    (IsClimbableAhead, Some(IsClimbableBack), "...-/././@/#", "-#..-/./@/#"),
    (UnderBrick, None, "B/./././././@/#", "B/./?/./@/#"),
    (UnderQuestion, None, "?/-/./@/#", "?/././././././@/#"),
    (OverCannonPot, None, "@/C", "@/X"),
    (OverCannonPot, None, "@/]", "@/./]"),
    (OpeningAhead, None, "...BB/././@/#####", "...BB/././@X/#####"),
    (OpeningAhead, None, "...BB/././@/#####", "...##/...##/...##/././@/#####"),
    (OpeningBack, None, ".BBBB/././...@/#####", "......BB/././...@/#####"),
    (DeadEndAhead, Some(DeadEndBack), "######/.....#/@....#/######", "######/....../@....#/######"),
    (DeadEndAhead, Some(DeadEndBack), "######/.....#/@....#/######", "##..##/.....#/@....#/######"),
    (IsClearOfShelf, None, "B###/./@/#", "####/./@/#"),
    (IsGapOnRight, None, "...oo/././@/#####", "...oo/././@o/#####"),
    (IsGapOnRight, None, ".....B/./@/#", "......B/./@/#"),
    (IsGapOnRight, None, "...B/./././...B/./@/#", "...B/./...B/./@/#"),
    (IsGapOnLeft, None, "BBBBBBB/././......@/......#", "BBBBBBB/././o.....@/......#"),
    (IsARightTrap, Some(IsALeftTrap), "oooooo/.....o/@..../######", "oo.ooo/.....o/@..../######"),
    (IsARightTrap, Some(IsALeftTrap), "#########/./@........#/#", "##########/./@.........#/#"),
    (WallAhead, None, "..#/@/#", ".-/@o.#/#"),
    (PitAhead, None, "@/#o#", "@/#/./.-"),
    (CanIJump, None, "@/#", "@"),
    (IsOnGround, None, "@/#", "@"),
    (EnemyNear, None, "@......g/#", "@.......g/#"),
];

#[test]
fn each_condition_reads_its_own_cells() {
    for &(ahead, back, yes, no) in CASES {
        for (condition, mirrored) in [(ahead, false)].into_iter().chain(back.map(|back| (back, true))) {
            assert!(condition.holds(&world_on(&level(yes, mirrored), false)), "{condition:?} on {yes}");
            assert!(!condition.holds(&world_on(&level(no, mirrored), false)), "{condition:?} on {no}");
        }
    }
}

#[test]
fn the_planning_agent_reads_the_grids_its_own_way() {
    for (condition, drawing, for_reactive) in [
        (EnemyAhead, "@...g/#", true),
        (JumpableEnemyAhead, "@..g/#", false),
        (NoJumpableEnemyAhead, "@/#", false),
        (ObstacleAhead, "@-/#", true),
    ] {
        let level = level(drawing, false);
        assert_eq!(condition.holds(&world_on(&level, false)), for_reactive, "{condition:?}");
        assert_eq!(condition.holds(&world_on(&level, true)), !for_reactive, "{condition:?}");
    }
}

#[test]
fn size_and_power_are_told_apart() {
    for mode in [Mode::Small, Mode::Big, Mode::Fire] {
        let mut level = level(".B/@/#", false);
        level.mode = mode;
        let world = world_on(&level, false);
        assert_eq!(IsSmall.holds(&world), mode == Mode::Small);
        assert_eq!(ObstacleHead.holds(&world), mode != Mode::Small);
        assert_eq!(IsFireMode.holds(&world), mode == Mode::Fire);
        assert!(!Failure.holds(&world));
    }
}

#[test]
fn a_bullet_is_seen_at_the_height_it_flies() {
    for (drawing, seen, unseen) in
        [("@.....C/#", IsBulletToFeet, IsBulletToHead), ("......C/@/#", IsBulletToHead, IsBulletToFeet)]
    {
        let mut level = level(drawing, false);
        level.enemies = true;
        let mut world = world_on(&level, false);
        while !seen.holds(&world) {
            assert!(!unseen.holds(&world) && world.game().frame() < 100, "{seen:?}");
            world.advance();
        }
        assert_eq!(world.game().sprites()[0].seen_at.column, MARIO.column + 2);
    }
}

#[test]
fn speed_must_be_let_go_before_the_next_shot() {
    let mut world = world("@/#");
    assert!(CanIFire.holds(&world));
    world.hold(Buttons::SPEED);
    world.advance();
    assert!(!CanIFire.holds(&world));
}

#[test]
fn forty_frames_in_one_column_is_stuck() {
    let mut world = world("@/###");
    while !IsStuck.holds(&world) {
        world.advance();
    }
    assert_eq!(world.game().frame(), 41);
    while world.game().mario().body.cell() == MARIO {
        world.hold(Buttons::RIGHT);
        world.advance();
    }
    assert!(IsStuck.holds(&world), "the authors' agent notices a frame late");
    world.advance();
    assert!(!IsStuck.holds(&world));
}

#[test]
fn time_is_spare_until_the_rest_of_the_level_needs_it() {
    let mut world = world("@/#");
    while HasTimeToSpare.holds(&world) {
        world.advance();
    }
    assert_eq!(world.game().frame(), 1500 - 4 * (288 - 14));
}

#[test]
fn a_path_is_followed_until_it_is_nearly_done() {
    let mut world = world_on(&level(&format!("@/{}", "#".repeat(30)), false), true);
    assert!(!IsFollowingPath.holds(&world));
    Action::GetPathToRightMost.perform(&mut world, true);
    while !IsRightMostCloseToEnd.holds(&world) {
        assert!(IsFollowingPath.holds(&world));
        Action::FollowCurrentPath.perform(&mut world, true);
        world.advance();
    }
    assert_eq!(world.game().mario().body.cell().column, MARIO.column + 11 - 3);
}
