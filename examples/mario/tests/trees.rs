//! Whole trees: the paper's sub-trees, the authors' dialect, and how leaves share out the frames.

mod common;

use common::{drawn, package};
use mario::agent::{Player, SUBTREES};
use mario::game::Outcome;
use mario::generator::mapset;
use mario::level::{Cell, Level};
use tickwood::{Library, Profile};

fn player(body: &str) -> Player {
    Player::from_xml(&format!("<BehaviorTree>{body}</BehaviorTree>")).unwrap()
}

/// The buttons of the frames after the first.
fn buttons(player: &Player, frames: usize) -> String {
    let mut run = player.start(&drawn(&[&"#".repeat(40)], ""));
    let held = std::iter::from_fn(|| run.step().then(|| run.world().game().buttons().to_string()));
    held.skip(1).take(frames).collect::<Vec<_>>().join(" ")
}

/// Every cell that Mario stands in.
fn footsteps(player: &Player, level: &Level) -> Vec<Cell> {
    let mut run = player.start(level);
    let bodies = std::iter::from_fn(|| run.step().then(|| run.world().game().mario().body));
    bodies.filter(|body| body.on_ground).map(|body| body.cell()).collect()
}

#[test]
fn a_button_action_takes_one_frame_and_no_frame_is_lost_at_the_root() {
    let body = "<Sequence><WalkRight/><Non><Failure/></Non><Down/><JumpLeftRun/></Sequence>";
    assert_eq!(buttons(&player(body), 6), "R D LJS R D LJS");
    assert_eq!(buttons(&player(&format!("<Loop>{body}</Loop>")), 6), "R D LJS R D LJS");
    assert_eq!(buttons(&player("<Failure/>"), 2), "- -");
}

#[test]
fn the_jump_subtrees_let_go_of_jump_first() {
    for (id, held, frames) in
        [("JumpRightLong", "RJ ", 9), ("JumpLeftRunShort", "LJS ", 3), ("VerticalJumpShort", "J ", 3)]
    {
        let player = player(&format!(r#"<SubTree ID="{id}"/>"#));
        assert_eq!(buttons(&player, frames + 2), format!("- {}-", held.repeat(frames)));
    }
}

#[test]
fn every_subtree_loads() {
    let mut library = Library::new();
    let ids: Vec<&str> = library.add_xml("subtrees.xml", SUBTREES).unwrap().ids().collect();
    assert_eq!(ids.len(), 31);
    for id in ids {
        player(&format!(r#"<SubTree ID="{id}"/>"#));
    }
}

#[test]
fn the_authors_names_with_up_mean_the_conditions_without() {
    let leaves = |name: &str| -> Vec<_> {
        player(&format!("<{name}/>")).tree().leaves().map(|(_, leaf)| *leaf).collect()
    };
    for kind in ["Breakable", "Pushable", "Climbable"] {
        for side in ["Ahead", "Back"] {
            assert_eq!(leaves(&format!("Is{kind}Up{side}")), leaves(&format!("Is{kind}{side}")));
        }
    }
}

#[test]
fn the_authors_dialect_plays_like_ours() {
    let theirs = r#"<?xml version="2.0" encoding="utf-8"?>
    <Behavior><Node Type="Root"><Connector><Node Type="Selector">
      <Node Type="Sequence">
        <Node Type="Condition" Operation="void" Name="obstacleAhead"/>
        <Node Type="Condition" Operation="GetPathToClosestRightMost"/>
        <Node Type="Filter" Filter_Type="Loop" Times="4"><Node Type="Action" Operation="FollowCurrentPath"/></Node>
      </Node>
      <Node Type="Sequence"><Node Type="Action" Operation="Speed"/><Node Type="Action" Name="RunRight"/></Node>
    </Node></Connector></Node></Behavior>"#;
    let ours = player(
        r#"<Selector>
             <Sequence><ObstacleAhead/><GetPathToRightMost/><Loop times="4"><FollowCurrentPath/></Loop></Sequence>
             <Sequence><Fire/><RunRight/></Sequence>
           </Selector>"#,
    );
    let levels = mapset(0);
    assert!(ours.total(&levels) > 10_000.0);
    assert_eq!(Player::from_xml(theirs).unwrap().total(&levels), ours.total(&levels));
}

fn with_fallback(id: &str) -> Player {
    player(&format!(r#"<Selector><SubTree ID="{id}"/><RunRight/></Selector>"#))
}

#[test]
fn both_gap_subtrees_climb_on_to_the_ledge() {
    let level = drawn(
        &["........BBBBBBBB....", "....................", "....................", "####################"],
        "",
    );
    for id in ["UseRightGap", "ClimbOpeningAhead"] {
        assert!(footsteps(&with_fallback(id), &level).iter().any(|cell| cell.row == 10), "{id}");
    }
}

#[test]
fn a_dead_end_is_left_by_the_upper_lane() {
    let level = drawn(
        &[
            "..........######################........",
            "..............................##........",
            "..............................##........",
            "########################################",
        ],
        "exit 36 14",
    );
    assert_eq!(player("<RunRight/>").play(&level).outcome, Some(Outcome::TimedOut));
    assert_eq!(with_fallback("LeaveDeadEndAhead").play(&level).outcome, Some(Outcome::Won));
}

#[test]
fn big_mario_slides_through_a_low_opening() {
    let mut rows = vec!["..............#..............."; 9];
    rows.extend(["..............................", "##############################"]);
    let level = drawn(&rows, "exit 26 14");
    assert_eq!(player("<RunRight/>").play(&level).outcome, Some(Outcome::TimedOut));
    assert_eq!(with_fallback("SlideUnderAhead").play(&level).outcome, Some(Outcome::Won));
}

#[test]
fn no_path_action_fails_only_at_a_brink() {
    let player = player("<Selector><NoPathAction/><Down/></Selector>");
    let ducks = |floor| {
        let mut run = player.start(&drawn(&[floor], ""));
        (0..40).for_each(|_| assert!(run.step()));
        run.world().game().mario().ducking
    };
    assert!(ducks("###....."));
    assert!(!ducks("####...."));
}

#[test]
fn the_reference_trees_reach_the_papers_scores() {
    let levels: Vec<Level> =
        Level::load_folder(package("testset")).unwrap().into_iter().map(|(_, level)| level).collect();
    let mean = |tree| Player::load(package(tree)).unwrap().total(&levels) / 20.0;
    assert_eq!(format!("{:.1}", mean("trees/run_right_safe.xml")), "21790.2");
    assert!(mean("trees/default_go_right.xml") >= 31_173.8);
}

#[test]
fn the_planner_spends_most_frames_following_and_profiling_changes_nothing() {
    let player = Player::load(package("trees/default_go_right.xml")).unwrap();
    let mut profile = Profile::new(player.tree());
    for level in mapset(0) {
        assert_eq!(player.play_with(&level, &mut profile), player.play(&level));
    }
    profile.assert_usage("FollowCurrentPath", 50.0..=100.0);
    profile.assert_all_used();
}
