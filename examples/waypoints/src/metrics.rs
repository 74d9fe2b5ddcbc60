//! The paper's three measures of how alike two populations are.

use std::{cmp::Reverse, fmt};

use rustc_hash::FxHashMap;

use crate::data::{Cell, Map, Track};

/// How a simulated population differs from a reference. Nearer to 0 is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Metrics {
    /// The share of reference walkers with no simulated one of their own on their cell, averaged
    /// over the steps of the longest reference track.
    pub dist: f64,
    /// Mean moves, simulated minus reference.
    pub path_len: f64,
    /// Mean share of revisits, simulated minus reference.
    pub revisit: f64,
}

impl Metrics {
    /// Compares two populations of the same size.
    pub fn between(reference: &[&Track], simulated: &[&Track]) -> Self {
        let [people, agents] = [reference, simulated].map(|tracks| Averages::of(tracks.iter().copied()));
        Self {
            dist: distribution_error(reference, simulated),
            path_len: agents.moves - people.moves,
            revisit: agents.revisit - people.revisit,
        }
    }

    fn from_fn(figure: impl Fn(fn(&Self) -> f64) -> f64) -> Self {
        Self { dist: figure(|m| m.dist), path_len: figure(|m| m.path_len), revisit: figure(|m| m.revisit) }
    }
}

/// Metrics over many trials.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Summary {
    /// The mean.
    #[serde(flatten)]
    pub mean: Metrics,
    /// The sample standard deviation; 0 for a single trial.
    pub sd: Metrics,
}

impl Summary {
    /// Summarises `trials`.
    pub fn of(trials: &[Metrics]) -> Self {
        let count = trials.len().max(1) as f64;
        let mean = Metrics::from_fn(|figure| trials.iter().map(figure).sum::<f64>() / count);
        let sd = Metrics::from_fn(|figure| {
            let squares: f64 = trials.iter().map(|trial| (figure(trial) - figure(&mean)).powi(2)).sum();
            (squares / (count - 1.0).max(1.0)).sqrt()
        });
        Self { mean, sd }
    }
}

/// The average walker of a population.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Averages {
    /// Moves over all legs.
    pub moves: f64,
    /// The share of its moves that are revisits.
    pub revisit: f64,
}

impl Averages {
    /// Averages over `tracks`, each walker counting once.
    pub fn of<'a>(tracks: impl IntoIterator<Item = &'a Track>) -> Self {
        let (mut walkers, mut moves, mut revisit) = (0_usize, 0.0, 0.0);
        for tally in tracks.into_iter().map(Track::tally) {
            walkers += 1;
            moves += f64::from(tally.moves);
            revisit += tally.revisit_share();
        }
        let walkers = walkers.max(1) as f64;
        Self { moves: moves / walkers, revisit: revisit / walkers }
    }
}

impl fmt::Display for Averages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "averaging {:.1} moves and a Revisit of {:.3}", self.moves, self.revisit)
    }
}

/// The steps that the longest of `tracks` takes after its start.
pub fn longest<'a>(tracks: impl IntoIterator<Item = &'a Track>) -> usize {
    tracks.into_iter().map(|track| track.cells().len() - 1).max().unwrap_or(0)
}

/// How many walkers of each population stand on each cell, and how many of them pair up.
#[derive(Default)]
struct Occupancy {
    counts: FxHashMap<(usize, Cell), [u32; 2]>,
    pairs: u64,
}

impl Occupancy {
    fn enter(&mut self, side: usize, place: (usize, Cell)) {
        let counts = self.counts.entry(place).or_default();
        self.pairs += u64::from(counts[side] < counts[1 - side]);
        counts[side] += 1;
    }

    fn leave(&mut self, side: usize, place: (usize, Cell)) {
        let counts = self.counts.entry(place).or_default();
        counts[side] -= 1;
        self.pairs -= u64::from(counts[side] < counts[1 - side]);
    }
}

/// The paper's equation 1, as a share. Walkers that have finished cost no time.
fn distribution_error(reference: &[&Track], simulated: &[&Track]) -> f64 {
    let mut maps = Vec::<&Map>::new();
    let mut walkers = Vec::new();
    let mut occupancy = Occupancy::default();
    for (side, tracks) in [reference, simulated].into_iter().enumerate() {
        for track in tracks {
            let map = maps.iter().position(|map| Map::same(map, track.map())).unwrap_or_else(|| {
                maps.push(track.map());
                maps.len() - 1
            });
            occupancy.enter(side, (map, track.at(0)));
            walkers.push((side, map, track.cells()));
        }
    }
    walkers.sort_by_key(|(_, _, cells)| Reverse(cells.len()));
    let steps = longest(reference.iter().copied());
    let mut pairs = occupancy.pairs;
    for step in 1..=steps {
        for &(side, map, cells) in walkers.iter().take_while(|(_, _, cells)| step < cells.len()) {
            occupancy.leave(side, (map, cells[step - 1]));
            occupancy.enter(side, (map, cells[step]));
        }
        pairs += occupancy.pairs;
    }
    let places = (steps + 1) * reference.len();
    (places as f64 - pairs as f64) / places.max(1) as f64
}
