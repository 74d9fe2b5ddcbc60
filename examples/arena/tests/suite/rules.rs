//! The game's rules, each in a world built to show it.

use arena::world::{Vector, World};
use arena::{DODGER, Game, KILLER, Outcome};
use tickwood::Profile;

use crate::tree;

const STAND: &str = "<BehaviorTree><Stop/></BehaviorTree>";

fn play(xml: &str, enemies: &[(f64, f64)], ticks: u32) -> (Game, Profile) {
    let tree = tree(xml);
    let world = World::with_enemies(0, enemies.iter().map(|&place| Vector::from(place)));
    let (mut game, mut profile) = (Game::in_world(world, &tree, 0), Profile::new(&tree));
    for _ in 0..ticks {
        if game.outcome().is_none() {
            game.tick(&mut profile);
        }
    }
    (game, profile)
}

#[test]
fn an_enemy_chases_on_sight_and_bites_on_contact() {
    let enemies = [(0.0, 4.9), (0.0, -5.1)];
    assert_eq!(play(STAND, &enemies, 75).0.world().health, 100);
    let (game, _) = play(STAND, &enemies, 200);
    assert_eq!(game.world().health, 100 - 2 * 4);
    assert_eq!(game.world().enemies[1].body.position.y, -5.1);
}

#[test]
fn an_enemy_that_is_shot_from_afar_chases_and_dies_of_three_bullets() {
    let wounded = play(KILLER, &[(9.0, 0.0)], 50).0.world().enemies[0];
    assert!(wounded.hits == 1 && wounded.body.velocity.x < 0.0, "{wounded:?}");
    let (game, _) = play(KILLER, &[(9.0, 0.0)], 2000);
    assert_eq!((game.metrics().bullets, game.metrics().kills), (3.0, 1.0));
    assert_eq!(game.outcome(), Some(Outcome::Reached));
}

#[test]
fn the_killer_shoots_the_nearest_enemy() {
    let (game, _) = play(KILLER, &[(9.0, 0.0), (0.0, 7.0)], 50);
    assert_eq!([0, 1].map(|index| game.world().enemies[index].hits), [0, 1]);
}

#[test]
fn a_surrounded_dodger_stops_and_shoots() {
    let (game, profile) = play(DODGER, &[(4.0, 0.0), (-2.0, 3.0), (-2.0, -3.0)], 50);
    profile.assert_usage("cornered/Shoot", 100.0..);
    assert_eq!((game.metrics().bullets, game.world().hero.position), (1.0, Vector::zero()));
}

#[test]
fn a_game_ends_in_death_or_at_the_time_limit() {
    let (bitten, _) = play(STAND, &[(0.0, 0.0)], 40_000);
    // 25 bites, 2 s apart, take her through 96, 92 … 4.
    assert_eq!((bitten.outcome(), bitten.metrics().time), (Some(Outcome::Died), 48.02));
    assert!((bitten.metrics().health - 50.0).abs() < 0.1);
    let (idle, _) = play(STAND, &[], 40_000);
    assert_eq!((idle.outcome(), idle.metrics().time), (Some(Outcome::TimedOut), 600.0));
}

#[test]
fn repeating_a_leaf_within_a_tick_gains_nothing() {
    let greedy = r#"<BehaviorTree><Loop times="9"><Sequence>
        <MoveToGoal/><Shoot target="0"/><Shoot target="99"/>
    </Sequence></Loop></BehaviorTree>"#;
    let (game, profile) = play(greedy, &[(0.0, 50.0)], 50);
    assert!((game.world().hero.position.x - 4.0).abs() < 1e-9);
    assert_eq!(game.metrics().bullets, 1.0);
    profile.assert_success_rate("Shoot[2]", ..=0.0);
}

#[test]
fn a_tree_can_react_to_being_hurt() {
    let xml = r#"<BehaviorTree><Sequence><HealthBelow level="96"/><MoveToGoal/></Sequence></BehaviorTree>"#;
    assert_eq!(play(xml, &[(0.0, 0.0)], 101).0.world().hero.position.x, 0.0);
    assert!(play(xml, &[(0.0, 0.0)], 102).0.world().hero.position.x > 0.0);
}
