//! F for the detour method, which goes beyond the paper.
//!
//! Saved models count these features' values, so a change to them needs a new method name.

use std::iter;

use smallvec::smallvec;

use super::{Feature, FeatureExtractor, Features, GridCells, LogLinear, Method, PathRelative, Situation};
use crate::data::{Cell, Turn};

/// A method that decides how far to stray once a leg, and learns how people spend that allowance.
pub type DetourMethod = Method<GridCells, PathRelative, DetourFeatures, LogLinear>;

/// F: how a step fits the walker's [`Allowance`](super::Allowance), momentum and surroundings.
#[derive(Clone, Copy, Debug, Default)]
pub struct DetourFeatures;

impl FeatureExtractor for DetourFeatures {
    fn extract(&self, situation: &Situation, to: Cell) -> Features {
        let &Situation { walk, path, allowance, .. } = situation;
        let away = !path.shortens(walk.at(), to);
        let was_straying = walk.leg_tally().moves > 0
            && walk.came_from().is_some_and(|before| path.shortens(walk.at(), before));
        let spare_revisits = band(allowance.revisits, &[1, 2, 4, 8]);
        smallvec![
            urge_to_stray(situation, to, away),
            split_by(away, was_straying.into()),
            turn(situation, to),
            split_by(away, band(new_ground_ahead(situation, to), &[1, 3, 5])),
            only_if(walk.visited(to), spare_revisits),
            split_by(away, leads_on(situation, to).into()),
        ]
    }
}

/// Detours left, against the distance left in which to make them.
fn urge_to_stray(&Situation { walk, path, allowance, .. }: &Situation, to: Cell, away: bool) -> Feature {
    let distance = path.distance(walk.at()).unwrap_or(1).max(1);
    let value = match (away, allowance.detours) {
        (false, 1..) if to == path.goal() => 1,
        (false, _) => 0,
        (true, 0) => 2,
        (true, detours) => 3 + band(detours.saturating_mul(16) / distance, &[2, 4, 8, 16]).value,
    };
    Feature { value, values: 8 }
}

/// Straight on, to a side, or back, from the last move.
fn turn(&Situation { walk, .. }: &Situation, to: Cell) -> Feature {
    let facing = walk.came_from().and_then(|before| before.direction_to(walk.at()));
    let value = match facing.zip(walk.at().direction_to(to)).map(|(facing, way)| facing.turn_to(way)) {
        Some(Turn::Forward) => 0,
        Some(Turn::Left | Turn::Right) => 1,
        Some(Turn::Back) => 2,
        None => 3,
    };
    Feature { value, values: 4 }
}

/// How many open cells, never visited, lie in a line from `to` on, up to 5.
fn new_ground_ahead(&Situation { walk, .. }: &Situation, to: Cell) -> u32 {
    let way = walk.at().direction_to(to);
    let line = iter::successors(Some(to), |cell| Some(cell.step(way?))).take(5);
    line.take_while(|&cell| walk.track().map().is_open(cell) && !walk.ever_visited(cell)).count() as u32
}

/// Whether the walker could go on from `to` towards the goal without a revisit.
fn leads_on(&Situation { walk, path, .. }: &Situation, to: Cell) -> bool {
    let mut onward = walk.track().map().neighbours(to);
    to == path.goal() || onward.any(|next| path.shortens(to, next) && !walk.visited(next))
}

/// How many of `thresholds` the amount reaches.
fn band(amount: u32, thresholds: &[u32]) -> Feature {
    let value = thresholds.partition_point(|&threshold| threshold <= amount) as u32;
    Feature { value, values: thresholds.len() as u32 + 1 }
}

/// `feature`, with separate values for the two sides of `condition`.
fn split_by(condition: bool, Feature { value, values }: Feature) -> Feature {
    Feature { value: value + u32::from(condition) * values, values: 2 * values }
}

/// `feature` where `condition` holds, and one value for everything else.
fn only_if(condition: bool, Feature { value, values }: Feature) -> Feature {
    Feature { value: u32::from(condition) * (value + 1), values: values + 1 }
}
