//! Rules of the game that no recording shows.

mod common;

use common::drawn;
use mario::agent::{Action, Condition, World};
use mario::game::{Buttons, Game, Kind, Outcome, TIME_LIMIT, Zoom};
use mario::level::{Cell, Level, Mode, Spawn, Tile};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

fn after(level: &Level, frames: u32, agent: impl Fn(&Game) -> Buttons) -> Game {
    let mut game = Game::new(level);
    (0..frames).for_each(|_| game.step(agent(&game)));
    game
}

#[test]
fn the_clock_ends_the_level_and_the_game_then_stands_still() {
    let game = after(&drawn(&["########"], ""), 2000, |_| Buttons::NONE);
    let score = game.result();
    assert_eq!((score.outcome, score.frames), (Some(Outcome::TimedOut), TIME_LIMIT));
    assert_eq!(score.total(), 32.0 + 2.0 * 32.0);
}

#[test]
fn the_first_frame_ignores_the_buttons() {
    assert_eq!(after(&Level::new(20), 1, |_| Buttons::RIGHT).mario().body.x, 32.0);
}

#[test]
fn tiles_and_sprites_show_at_three_zoom_levels() {
    let level = drawn(&["........C..", "........|..", "...o-,M?|sK", "###########"], "enemies 0");
    let game = after(&level, 30, |_| Buttons::NONE);
    for (zoom, tiles, enemies) in [
        (Zoom::Exact, [34, -123, -111, 16, 21, 46], [9, 7]),
        (Zoom::Grouped, [34, -11, 0, 16, 21, 20], [9, 2]),
        (Zoom::Coarse, [0, 1, 1, 1, 1, 1], [1, 1]),
    ] {
        assert_eq!(game.scene(zoom)[11][12..18], tiles);
        assert_eq!(game.enemies(zoom)[11][18..20], enemies);
    }
    assert_eq!([9, 10].map(|row| game.scene(Zoom::Exact)[row][17]), [14, 30]);
}

#[test]
fn a_bump_kills_the_enemy_above_for_no_points() {
    let level = drawn(&["...XgX..", "...X?X..", "........", "........", "########"], "");
    let game = after(&level, 90, |game| match game.mario() {
        mario if mario.body.x < 58.0 => Buttons::RIGHT.when(game.frame() > 20 && mario.body.vx < 2.0),
        mario => Buttons::JUMP.when(mario.body.vx == 0.0),
    });
    assert_eq!(game.level().tile(4, 11), Tile::Used);
    assert!(game.sprites().iter().all(|sprite| sprite.is_dead()));
    assert_eq!((game.result().coins, game.result().kills), (1, 0));
}

#[test]
fn an_enemy_left_behind_alive_comes_back() {
    let (pen, floor) = (format!("{:.<80}", "XgX"), "#".repeat(80));
    let sky = ".".repeat(80);
    let level = drawn(
        &[&format!("......{}", &pen[..74]), &format!("......XXX{}", &sky[..71]), &sky, &sky, &floor],
        "",
    );
    let goombas = |frames| {
        let game =
            after(&level, frames, |game| if game.frame() < 150 { Buttons::RIGHT } else { Buttons::LEFT });
        game.sprites().iter().filter(|sprite| sprite.kind == Kind::Goomba).count()
    };
    assert_eq!([goombas(10), goombas(150), goombas(300)], [1, 0, 1]);
}

fn noise(random: &mut SplitMix64) -> Level {
    let mut below = |limit: usize| random.next_u32() as usize % limit;
    let mut level = Level::new(1 + below(60) as i32);
    let sparseness = 1 + below(6);
    for Cell { column, row } in level.cells() {
        if below(sparseness) == 0 || row == 14 {
            level.set_tile(column, row, Tile::ALL[below(Tile::ALL.len())]);
        }
        level.set_spawn(column, row, "grksGRKSF".chars().nth(below(900)).and_then(Spawn::from_symbol));
    }
    level.mode = [Mode::Small, Mode::Big, Mode::Fire][below(3)];
    level.exit = Cell::new(level.width() - 1, 0);
    level
}

#[test]
fn any_actions_on_any_level_end_and_repeat_exactly() {
    use Action::*;
    let actions = [
        Down,
        RunLeft,
        JumpRightRun,
        JumpLeft,
        GoGapOnLeft,
        GoGapOnRight,
        NoPathAction,
        GetPathToRightMost,
        GetPathToLeftMost,
        GetPathToTop,
        GetPathToGround,
        GetPathToClosestBrick,
        GetPathToClosestItem,
        GetPathToNearbyCoin,
        FollowCurrentPath,
        FollowPathSafely,
    ];
    let play = |seed| {
        let mut random = SplitMix64::seed_from_u64(seed);
        let mut world = World::new(&noise(&mut random), true);
        let mut traps = 0;
        while world.game().outcome().is_none() {
            let action = actions[random.next_u32() as usize % actions.len()];
            for _ in 0..1 + random.next_u32() % 12 {
                traps += u32::from(Condition::IsARightTrap.holds(&world));
                action.perform(&mut world, true);
                world.advance();
            }
        }
        (world.game().result(), traps)
    };
    for seed in 0..200 {
        assert_eq!(play(seed), play(seed), "seed {seed}");
    }
}
