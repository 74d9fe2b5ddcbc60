//! The map, each kind of link, the search and the follower, on levels drawn as text.

mod common;

use common::drawn;
use mario::game::{Buttons, Game, Outcome};
use mario::level::{Cell, Level, Mode, Tile};
use mario::nav::{Goal, Link, LinkKind, Navigator};

/// Mario and his navigator.
struct Walker {
    game: Game,
    navigator: Navigator,
}

impl Walker {
    /// Mario after his opening drop.
    fn landed(level: &Level) -> Walker {
        let game = Game::new(level);
        let mut walker = Walker { navigator: Navigator::new(&game), game };
        while !walker.game.mario().may_jump {
            walker.step(Buttons::NONE);
        }
        walker
    }

    fn step(&mut self, buttons: Buttons) {
        assert_eq!(self.game.outcome(), None);
        self.game.step(buttons);
        self.navigator.observe(&self.game);
    }

    fn link(&self, from: (i32, i32), to: (i32, i32)) -> Option<Link> {
        let links = self.navigator.links_from(Cell::new(from.0, from.1));
        links
            .into_iter()
            .find(|link| link.to == Cell::new(to.0, to.1) && link.suits(self.game.mario().is_big()))
    }

    fn kind_and_cost(&self, from: (i32, i32), to: (i32, i32)) -> Option<(LinkKind, u32)> {
        self.link(from, to).map(|link| (link.kind, link.cost))
    }

    /// Plans one path, follows it to its end, and returns Mario's column and row.
    fn go(&mut self, goal: Goal) -> (i32, i32) {
        assert!(self.navigator.plan(&self.game, goal), "no path to {goal:?}");
        while self.navigator.goal().is_some() {
            let buttons = self.navigator.follow(&self.game);
            self.step(buttons);
        }
        let Cell { column, row } = self.game.mario().body.cell();
        (column, row)
    }

    /// Heads right until the level ends.
    fn finish(&mut self, follow: fn(&mut Navigator, &Game) -> Buttons) -> Outcome {
        while self.game.outcome().is_none() {
            if self.navigator.goal().is_none() || self.navigator.is_rightmost_close_to_end(&self.game) {
                self.navigator.plan(&self.game, Goal::Rightmost);
            }
            let buttons = follow(&mut self.navigator, &self.game);
            self.step(buttons);
        }
        self.game.outcome().unwrap()
    }
}

fn on(rows: &[&str]) -> Walker {
    Walker::landed(&drawn(rows, ""))
}

#[test]
fn walk_links_join_neighbours_both_ways() {
    let mut walker = on(&["########...."]);
    assert_eq!(walker.kind_and_cost((3, 13), (4, 13)), Some((LinkKind::Walk, 1)));
    assert_eq!(walker.kind_and_cost((4, 13), (3, 13)), Some((LinkKind::Walk, 1)));
    assert_eq!(walker.go(Goal::Rightmost), (7, 13));
    assert_eq!(walker.go(Goal::Leftmost), (0, 13));
}

#[test]
fn jump_links_climb_four_rows_and_no_more() {
    let mut walker = on(&[
        "........#...",
        "........#...",
        "........#...",
        "........#...",
        "........#...",
        ".....####...",
        ".....####...",
        ".....####...",
        ".....####...",
        "#########...",
    ]);
    assert_eq!(walker.kind_and_cost((4, 13), (5, 9)), Some((LinkKind::Jump, 7)));
    assert_eq!(walker.link((7, 9), (8, 4)), None);
    assert_eq!(walker.go(Goal::Rightmost), (7, 9));
}

#[test]
fn vertical_jump_links_go_up_through_platforms_only() {
    let mut walker = on(&["....---.X...", "....:::.....", "....:::.....", "#########..."]);
    assert_eq!(walker.kind_and_cost((5, 13), (5, 10)), Some((LinkKind::VerticalJump, 4)));
    assert_eq!(walker.link((5, 10), (5, 13)), None);
    assert_eq!(walker.link((8, 13), (8, 10)), None);

    // The blocks at its ends leave no other way on to this platform.
    walker = on(&[
        "....X...X...",
        "....X...X...",
        "....X---X...",
        "....X:::X...",
        ".....:::....",
        ".....:::....",
        "#########...",
    ]);
    assert_eq!(walker.go(Goal::Top), (4, 7));
}

#[test]
fn fall_links_drop_any_height_one_way() {
    let mut rows = vec!["####........"; 7];
    rows.push("#####.......");
    let mut walker = on(&rows);
    assert_eq!(walker.kind_and_cost((3, 6), (4, 13)), Some((LinkKind::Fall, 8)));
    assert_eq!(walker.link((4, 13), (3, 6)), None);
    assert_eq!(walker.go(Goal::Rightmost), (4, 13));
}

#[test]
fn faith_jump_links_cross_pits_both_ways() {
    for pit in 1..=7 {
        let mut walker = on(&[&format!("#####{}#{}", ".".repeat(pit), ".".repeat(12))]);
        let far = 5 + pit as i32;
        let expected = Some((LinkKind::FaithJump, (pit as u32 + 1) * 3 / 2));
        assert_eq!(walker.kind_and_cost((4, 13), (far, 13)), expected);
        assert_eq!(walker.kind_and_cost((far, 13), (4, 13)), expected);
        assert_eq!(walker.go(Goal::Rightmost), (far, 13), "over {pit} columns");
    }
}

const UNDER_A_BRICK: [&str; 5] =
    ["...#B#......", ".....#......", ".....#......", ".....#......", "######......"];

#[test]
fn a_break_jump_becomes_a_jump_once_the_brick_is_gone() {
    let mut rows = vec!["...#........"; 6];
    rows.extend(UNDER_A_BRICK);
    let mut walker = on(&rows);
    assert_eq!(walker.kind_and_cost((4, 13), (5, 9)), Some((LinkKind::BreakJump, 15)));
    assert_eq!(walker.go(Goal::Rightmost), (5, 9));
    assert_eq!(walker.game.level().tile(4, 10), Tile::Empty);
    assert_eq!(walker.kind_and_cost((4, 13), (5, 9)), Some((LinkKind::Jump, 7)));

    assert_eq!(Walker::landed(&drawn(&rows, "mode 0")).link((4, 13), (5, 9)), None);
}

#[test]
fn a_break_jump_goes_when_the_brick_turns_out_to_hold_a_coin() {
    let mut rows = vec!["...#........"; 6];
    rows.extend(UNDER_A_BRICK);
    rows[6] = "...#$#......";
    let mut walker = on(&rows);
    assert_eq!(walker.go(Goal::Rightmost), (4, 13));
    assert_eq!(walker.link((4, 13), (5, 9)), None);
}

/// A wall with a tunnel one row high through it.
fn tunnel(length: usize, settings: &str) -> Level {
    let wall = format!(".....{:.<15}", "#".repeat(length));
    let mut rows = vec![wall.as_str(); 13];
    rows.extend(["....................", "##############......"]);
    drawn(&rows, settings)
}

#[test]
fn low_links_are_for_small_mario_only() {
    let mut small = Walker::landed(&tunnel(7, "mode 0"));
    assert!(small.link((4, 13), (5, 13)).unwrap().small_only);
    assert!(!small.link((3, 13), (4, 13)).unwrap().small_only);
    assert_eq!(small.go(Goal::Rightmost), (13, 13));
    assert_eq!(Walker::landed(&tunnel(7, "mode 1")).go(Goal::Rightmost), (4, 13));
}

#[test]
fn a_hit_opens_the_low_links() {
    let mut level = tunnel(7, "mode 1");
    level.set_spawn(9, 13, mario::level::Spawn::from_symbol('g'));
    let mut walker = Walker::landed(&level);
    assert_eq!(walker.go(Goal::Rightmost), (4, 13));
    while walker.game.mario().is_big() {
        walker.step(Buttons::NONE);
    }
    assert_eq!(walker.go(Goal::Rightmost), (13, 13));
}

#[test]
fn big_mario_slides_through_a_short_tunnel() {
    let mut walker = Walker::landed(&tunnel(2, "mode 1"));
    assert_eq!(walker.kind_and_cost((4, 13), (7, 13)), Some((LinkKind::Slide, 9)));
    assert_eq!(walker.go(Goal::Rightmost), (13, 13));
}

#[test]
fn the_map_holds_only_what_mario_has_seen() {
    let mut walker = on(&[&"#".repeat(40)]);
    let furthest = |walker: &Walker| walker.navigator.nodes(0..40).last().unwrap().column;
    assert_eq!(furthest(&walker), 13);
    assert_eq!(walker.go(Goal::Rightmost), (13, 13));
    assert_eq!(furthest(&walker), 24);
    assert_eq!(walker.navigator.nodes(0..40).count(), 25);
}

#[test]
fn each_goal_leads_to_the_nearest_node_of_its_kind() {
    let rows =
        [".....?.B.?.B....", "................", "......o.........", "..........o.....", "#############..."];
    assert_eq!(on(&rows).go(Goal::Question), (5, 13));
    assert_eq!(on(&rows).go(Goal::NearbyQuestion), (5, 13));
    assert_eq!(on(&rows).go(Goal::Brick), (7, 13));
    assert_eq!(on(&rows).go(Goal::NearbyCoin), (6, 13));
    assert_eq!(Walker::landed(&drawn(&rows, "mode 0")).go(Goal::NearbyCoin), (10, 13));
    assert_eq!(on(&rows).go(Goal::Top), (5, 9));
    assert_eq!(on(&["....X..[]..C", "############"]).go(Goal::PotOrCannon), (7, 12));
    assert_eq!(on(&["......C.....", "....X.|..[].", "############"]).go(Goal::PotOrCannon), (6, 11));
    assert_eq!(on(&["####........", "######......"]).go(Goal::Ground), (4, 13));
}

#[test]
fn a_goal_that_is_not_there_leaves_the_path_alone() {
    let mut walker = on(&["########...."]);
    assert!(walker.navigator.plan(&walker.game, Goal::Rightmost));
    for goal in [Goal::Brick, Goal::Question, Goal::Item, Goal::Top, Goal::Ground, Goal::NearbyCoin] {
        assert!(!walker.navigator.plan(&walker.game, goal), "{goal:?}");
    }
    assert_eq!(walker.navigator.goal(), Some(Goal::Rightmost));
}

#[test]
fn mario_fetches_the_item_from_a_block() {
    let rows = [".....!......", "............", "............", "#########..."];
    let mut walker = Walker::landed(&drawn(&rows, "mode 1"));
    walker.go(Goal::Question);
    for frame in 0..25 {
        walker.step(Buttons::JUMP.when((1..8).contains(&frame)));
    }
    walker.go(Goal::Item);
    assert_eq!(walker.game.mario().mode, Mode::Fire);
}

#[test]
fn mario_backs_out_of_a_dead_end_longer_than_his_sight() {
    let level = drawn(
        &[
            "............############################........",
            "............############################........",
            "......................................##........",
            ".......BBB............................##........",
            "......................................##........",
            "......................................##........",
            "......................................##........",
            "################################################",
        ],
        "exit 45 14",
    );
    assert_eq!(Walker::landed(&level).finish(Navigator::follow), Outcome::Won);
}

#[test]
fn following_safely_gets_past_enemies_that_plain_following_runs_into() {
    let level = drawn(
        &[
            "...............s......g.....s.......k...........",
            "################################################",
        ],
        "exit 45 14\nmode 0",
    );
    assert_eq!(Walker::landed(&level).finish(Navigator::follow), Outcome::Killed);
    assert_eq!(Walker::landed(&level).finish(Navigator::follow_safely), Outcome::Won);
}

#[test]
fn mario_steps_off_a_shelf_so_high_that_the_ground_is_out_of_sight() {
    let mut rows = vec!["...................."; 3];
    rows.push("################....");
    rows.extend(["...................."; 10]);
    rows.push("................####");
    let level = drawn(&rows, "exit 18 14");
    assert_eq!(Walker::landed(&level).finish(Navigator::follow), Outcome::Won);
}

#[test]
fn the_careful_follower_finds_a_crouching_jump_that_the_graph_lacks() {
    // The only way on is one row high, and one row over the floor.
    let mut rows = vec!["..........#........."; 12];
    rows.extend(["....................", "..........#.........", "####################"]);
    let level = drawn(&rows, "exit 17 14");
    assert_eq!(Walker::landed(&level).finish(Navigator::follow), Outcome::TimedOut);
    assert_eq!(Walker::landed(&level).finish(Navigator::follow_safely), Outcome::Won);
}

#[test]
fn a_path_to_a_coin_runs_to_the_end_of_its_row() {
    let mut walker = on(&[".....oooo.o.", "############"]);
    assert_eq!(walker.go(Goal::NearbyCoin), (8, 13));
    assert_eq!(walker.game.result().coins, 4);
}

#[test]
fn the_careful_follower_does_not_wait_for_ever_for_an_enemy_that_stays() {
    // A row of spikies that never move fills a low tunnel.
    let mut rows = vec!["......#########....."; 12];
    rows.extend(["....................", "........sssss.......", "####################"]);
    let level = drawn(&rows, "exit 17 14\nenemies 0");
    assert_eq!(Walker::landed(&level).finish(Navigator::follow_safely), Outcome::Won);
}
