//! What the benchmark hides cannot change what an agent presses, and the followers work it out instead.

use serde::Deserialize;
use serde::de::value::{Error, U32Deserializer};
use tickwood::{Agent, Tree};

use super::{Condition, MarioLeaf, Player, World};
use crate::game::{Buttons, Game, Kind};
use crate::generator::mapset;
use crate::level::{Cell, HEIGHT};

/// Trees that between them use every follower and goal, and each way of reading the grids.
const TREES: [&str; 4] = [
    include_str!("../../trees/default_go_right.xml"),
    include_str!("../../trees/careful.xml"),
    r#"<BehaviorTree><Selector>
        <Sequence><GetPathToClosestItem/><FollowPathSafely/></Sequence>
        <Sequence><HasTimeToSpare/><UnderQuestion/><SubTree ID="VerticalJumpLong"/></Sequence>
        <Sequence><EnemyNear/><IsOnGround/><WalkRight/><FollowPathSafely/></Sequence>
        <Sequence><GetPathToRightMost/><FollowPathSafely/></Sequence>
        <NoPathAction/>
    </Selector></BehaviorTree>"#,
    r#"<BehaviorTree><Selector>
        <SubTree ID="LeaveDeadEndAhead"/>
        <SubTree ID="AvoidRightTrap"/>
        <Sequence><IsHeldUp/><SubTree ID="JumpRightRunLong"/></Sequence>
        <SubTree ID="RunRightSafe"/>
    </Selector></BehaviorTree>"#,
];

/// The buttons that a tree chooses after being shown the game in `world`.
fn choice(agent: &mut Agent<MarioLeaf>, world: &mut World) -> Buttons {
    world.mind.observe(world.game().clone().view());
    for _ in 0..2 {
        if agent.tick(world, std::time::Duration::ZERO) == tickwood::Status::Running {
            break;
        }
    }
    std::mem::take(&mut world.mind.held)
}

/// The conditions that hold, of all that there are.
fn true_conditions(world: &World) -> Vec<Condition> {
    let all = (0..).map_while(|index| Condition::deserialize(U32Deserializer::<Error>::new(index)).ok());
    all.filter(|condition| condition.holds(world)).collect()
}

#[test]
fn hidden_state_cannot_change_what_an_agent_presses() {
    for (seed, xml) in (1..).zip(TREES) {
        let player = Player::from_xml(xml).unwrap();
        let tree: &Tree<MarioLeaf> = player.tree();
        let mut distance = 0.0;
        for level in mapset(seed).iter().skip(3).step_by(3) {
            let mut game = Game::new(level);
            let mut twins = [false, true].map(|is_deceived| {
                let shown = if is_deceived { game.with_other_secrets() } else { game.clone() };
                (is_deceived, tree.spawn(0), World::of(shown, player.plans()))
            });
            let mut buttons = Buttons::NONE;
            while game.outcome().is_none() && game.frame() < 600 {
                game.step(buttons);
                let [honest, deceived] = twins.each_mut().map(|(is_deceived, agent, world)| {
                    *world.game_mut() = if *is_deceived { game.with_other_secrets() } else { game.clone() };
                    (choice(agent, world), true_conditions(world))
                });
                assert_eq!(honest, deceived, "frame {} with {xml}", game.frame());
                buttons = honest.0;
            }
            distance += game.mario().body.x;
        }
        assert!(distance > 1000.0, "the tree must play, and went {distance}: {xml}");
    }
}

#[test]
fn a_view_shows_no_terrain_outside_the_grid() {
    let mut game = Game::new(&mapset(1)[1]);
    for row in 0..HEIGHT {
        game.place_mario(Cell::new(40, row));
        let other = game.with_other_secrets();
        for column in 0..80 {
            assert_eq!(game.view().column(column), other.view().column(column), "{column}, from row {row}");
        }
    }
}

#[test]
fn motion_is_inferred_almost_without_error() {
    let player = Player::from_xml(TREES[1]).unwrap();
    let (mut frames, mut wrong_marios, mut threats, mut wrong_threats) = (0, 0, 0, 0);
    for level in mapset(7) {
        let mut run = player.start(&level);
        while run.step() && run.world().game().outcome().is_none() {
            let (game, pilot) = (run.world().game(), &run.world().navigator().pilot);
            let (mario, enemies) = pilot.beliefs();
            frames += 1;
            wrong_marios += usize::from(mario.body != game.mario().body);
            for actual in game.sprites().iter().filter(|sprite| sprite.is_threat()) {
                if (actual.body.x - mario.body.x).abs() < 112.0 {
                    threats += 1;
                    wrong_threats += usize::from(!enemies.iter().any(|model| {
                        (model.kind, model.body.x, model.winged)
                            == (actual.kind, actual.body.x, actual.winged)
                            && model.is_threat()
                            && (model.facing == actual.facing || actual.body.vx == 0.0)
                            // A bullet flies level, whatever its speed downwards.
                            && (model.kind == Kind::Bullet || (model.body.vy - actual.body.vy).abs() < 0.5)
                    }));
                }
            }
        }
    }
    println!("Mario: {wrong_marios} of {frames}; enemies: {wrong_threats} of {threats}");
    assert!(frames > 5000 && wrong_marios * 1000 < frames, "{wrong_marios} of {frames}");
    assert!(threats > 1000 && wrong_threats * 100 < threats, "{wrong_threats} of {threats}");
}
