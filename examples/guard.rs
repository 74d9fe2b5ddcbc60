//! A guard holds a corridor against raiders for ten minutes. Then a table shows how much she used each node.
//!
//! She fights what she sees, with a tactic picked at random. When hurt she flees, unless she is cornered.
//! A veteran is the same tree with another default, and holds on for longer.

use std::time::Duration;

use tickwood::{In, Leaf, Library, Out, Profile, Status, Tick};

const DT: Duration = Duration::from_millis(100);
const TICKS: u32 = 6_000;
/// Metres from the wall behind the guard.
const POST: f32 = 6.0;
const ENTRANCE: f32 = 25.0;

#[derive(serde::Deserialize)]
enum Guard {
    SeesEnemy { range: In<f32>, found: Out<usize> },
    HealthBelow { points: In<f32> },
    Flee { from: In<usize> },
    Shoot { target: In<usize> },
    Stab { target: In<usize> },
    ThrowGrenade { target: In<usize> },
}

impl Leaf<Corridor> for Guard {
    fn tick(&self, world: &mut Corridor, tick: &mut Tick) -> Status {
        match self {
            Guard::SeesEnemy { range, found } => {
                let nearest = tick.get(range).and_then(|range| world.nearest_within(range));
                nearest.inspect(|&raider| tick.set(found, raider)).is_some().into()
            }
            Guard::HealthBelow { points } => tick.get(points).map(|points| world.health < points).into(),
            Guard::Flee { from } => tick.get(from).map(|raider| world.back_away(raider)).into(),
            Guard::Shoot { target } => {
                tick.get(target).map(|raider| world.attack(raider, 2.0..8.0, 2.0)).into()
            }
            Guard::Stab { target } => {
                tick.get(target).map(|raider| world.attack(raider, 0.0..2.0, 3.0)).into()
            }
            // Winding up takes half a second, in which the tree resumes right here.
            Guard::ThrowGrenade { .. } if tick.is_first() && world.grenades == 0 => Status::Failure,
            Guard::ThrowGrenade { .. } if tick.elapsed() < Duration::from_millis(500) => Status::Running,
            Guard::ThrowGrenade { target } => {
                world.grenades -= 1;
                tick.get(target).map(|raider| world.attack(raider, 3.0..8.0, 30.0)).into()
            }
        }
    }
}

struct Raider {
    position: f32,
    health: f32,
}

struct Corridor {
    position: f32,
    health: f32,
    grenades: u32,
    raiders: Vec<Raider>,
}

impl Corridor {
    fn distance(&self, raider: usize) -> f32 {
        self.raiders[raider].position - self.position
    }

    fn nearest_within(&self, range: f32) -> Option<usize> {
        let in_sight = (0..self.raiders.len())
            .filter(|&raider| self.raiders[raider].health > 0.0 && self.distance(raider) <= range);
        in_sight.min_by(|&a, &b| self.distance(a).total_cmp(&self.distance(b)))
    }

    fn back_away(&mut self, raider: usize) -> bool {
        let has_room = self.position > 0.0 && self.distance(raider) < 5.0;
        self.position -= if has_room { 0.3 } else { 0.0 };
        has_room
    }

    fn attack(&mut self, raider: usize, reach: std::ops::Range<f32>, damage: f32) -> bool {
        let is_hit = reach.contains(&self.distance(raider));
        self.raiders[raider].health -= if is_hit { damage } else { 0.0 };
        is_hit
    }

    /// A raider arrives every ten seconds, each stronger than the last, and a grenade with every other.
    fn advance(&mut self, tick: u32) {
        if tick.is_multiple_of(100) {
            self.raiders.push(Raider { position: ENTRANCE, health: 60.0 + self.raiders.len() as f32 * 1.5 });
            self.grenades += u32::from(tick.is_multiple_of(200));
        }
        for raider in self.raiders.iter_mut().filter(|raider| raider.health > 0.0) {
            raider.position = (raider.position - 0.2).max(self.position + 1.0);
            self.health -= if raider.position - self.position < 1.5 { 1.5 } else { 0.0 };
        }
        if self.nearest_within(12.0).is_none() {
            self.position = (self.position + 0.2).min(POST);
            self.health = (self.health + 0.6).clamp(1.0, 100.0);
        }
    }
}

fn hold_the_corridor(who: &str) -> Result<Profile, tickwood::Error> {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/guard.xml");
    let tree = Library::new().load(file)?.tree::<Guard>(who)?;
    let mut world = Corridor { position: POST, health: 100.0, grenades: 0, raiders: Vec::new() };
    let mut guard = tree.spawn(7);
    let mut profile = Profile::new(&tree);
    for tick in 0..TICKS {
        world.advance(tick);
        guard.tick_with(&mut world, DT, &mut profile);
    }
    Ok(profile)
}

fn main() -> Result<(), tickwood::Error> {
    println!("{}\n\n{}", hold_the_corridor("Guard")?, hold_the_corridor("Veteran")?);
    Ok(())
}

#[test]
fn she_uses_every_node_and_fights_more_than_she_flees() {
    let profile = hold_the_corridor("Guard").unwrap();
    profile.assert_all_used();
    profile.assert_usage("tactics", 30.0..=70.0);
    profile.assert_usage("escape/Flee", 1.0..=25.0);
}

#[test]
fn a_veteran_flees_less() {
    let fleeing = |who| hold_the_corridor(who).unwrap().usage("escape/Flee").unwrap();
    assert!(fleeing("Veteran") < fleeing("Guard"));
}
