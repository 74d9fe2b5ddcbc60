//! Two built-in areas with simulated players, for running without any recordings.
//!
//! The players do not walk as any of the learners do. Each has a temperament of its own and
//! runs errands: it goes to look at nearby spots on the way, keeps its course while that leads
//! there, and stops now and then.

use std::sync::Arc;

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_xoshiro::SplitMix64;

use crate::data::{Area, Cell, Direction, Map, Origin, Row, Trace};

/// How far, in moves, a spot can be and still draw a player to it.
const SIGHT: u32 = 9;
/// The chance that a player does two neighbouring errands in the other order.
const REORDERING: f64 = 0.25;

/// The areas "village", with 20 simulated players, and "keep", with 17. Always the same.
pub fn simulated_areas() -> [Area; 2] {
    let village = [(0, 7), (2, 1), (10, 1), (22, 4), (26, 13), (15, 18), (1, 18), (10, 10)];
    let keep = [(12, 21), (1, 20), (5, 10), (1, 1), (12, 4), (24, 1), (20, 10), (24, 20)];
    [
        area("village", include_str!("../areas/village.map"), village, 20),
        area("keep", include_str!("../areas/keep.map"), keep, 17),
    ]
}

/// Players start on the first of `sites` and visit the rest.
fn area(name: &str, map: &str, sites: [(i32, i32); 8], players: u64) -> Area {
    let map = Map::parse(map, name).expect("the built-in maps are valid");
    let sites = sites.map(|(x, y)| Cell::new(x, y));
    let play = |number| {
        let rows = Player::new(&map, sites[0], players << 32 | number).run_errands(sites[1..].to_vec());
        Trace::new(&map, rows).expect("simulated players keep to open cells")
    };
    let traces = (0..players).map(play).collect();
    Area { name: name.to_owned(), origin: Origin::Simulated, map, traces }
}

struct Player<'a> {
    map: &'a Arc<Map>,
    rng: SplitMix64,
    /// The chance, at each step on the direct way, of going to look at something.
    curiosity: f64,
    /// The chance of standing still for a step.
    idleness: f64,
    at: Cell,
    facing: Direction,
}

impl<'a> Player<'a> {
    fn new(map: &'a Arc<Map>, at: Cell, seed: u64) -> Self {
        let mut rng = SplitMix64::seed_from_u64(seed);
        let (curiosity, idleness) = (rng.random_range(0.01..0.09), rng.random_range(0.02..0.2));
        Self { map, rng, curiosity, idleness, at, facing: Direction::East }
    }

    fn run_errands(mut self, mut goals: Vec<Cell>) -> Vec<Row> {
        for later in 1..goals.len() {
            if self.rng.random_bool(REORDERING) {
                goals.swap(later - 1, later);
            }
        }
        let mut rows = vec![Row { cell: self.at, goal: goals[0] }];
        for goal in goals {
            let mut aim = goal;
            while self.at != goal {
                if aim == goal && self.rng.random_bool(self.curiosity) {
                    aim = self.spot_in_sight();
                }
                if !self.rng.random_bool(self.idleness) {
                    self.step_towards(aim);
                }
                if self.at == aim {
                    aim = goal;
                }
                rows.push(Row { cell: self.at, goal });
            }
        }
        rows
    }

    fn spot_in_sight(&mut self) -> Cell {
        let from_here = self.map.path_to(self.at);
        let near = |&cell: &Cell| from_here.distance(cell).is_some_and(|moves| moves <= SIGHT);
        let spots: Vec<_> = self.map.open_cells().filter(near).collect();
        spots.choose(&mut self.rng).copied().unwrap_or(self.at)
    }

    fn step_towards(&mut self, aim: Cell) {
        let path = self.map.path_to(aim);
        let helps = |way: &Direction| path.shortens(self.at, self.at.step(*way));
        let ways: Vec<_> = Direction::ALL.into_iter().filter(helps).collect();
        let way = if ways.contains(&self.facing) { Some(&self.facing) } else { ways.choose(&mut self.rng) };
        if let Some(&way) = way {
            (self.at, self.facing) = (self.at.step(way), way);
        }
    }
}
