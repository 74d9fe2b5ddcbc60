//! L, E and F as the paper has them.

use super::{ErrorFunction, FeatureExtractor, Features, Locations, Method, NaiveBayes, PerChoice, Situation};
use crate::data::{Cell, Turn, Walk};

/// The paper's method.
pub type PaperMethod = Method<GridCells, PathRelative, VisitedFeatures, NaiveBayes>;

/// L: the open cells next to the walker.
#[derive(Clone, Copy, Debug, Default)]
pub struct GridCells;

impl Locations for GridCells {
    fn around(&self, walk: &Walk) -> PerChoice<Cell> {
        walk.track().map().neighbours(walk.at()).collect()
    }
}

/// E: the step as a [`Turn`] off the path. Every step that shortens the way is forward.
#[derive(Clone, Copy, Debug, Default)]
pub struct PathRelative;

impl ErrorFunction for PathRelative {
    fn label(&self, situation: &Situation, to: Cell) -> u32 {
        let from = situation.walk.at();
        let astray = from.direction_to(to).filter(|_| !situation.path.shortens(from, to));
        astray.map_or(Turn::Forward, |way| situation.heading.turn_to(way)) as u32
    }
}

/// F: whether the cells forward, right, back and left have been visited on this leg.
#[derive(Clone, Copy, Debug, Default)]
pub struct VisitedFeatures;

impl FeatureExtractor for VisitedFeatures {
    fn extract(&self, &Situation { walk, heading, .. }: &Situation, _: Cell) -> Features {
        let visited = |&turn| walk.visited(walk.at().step(heading.turned(turn))).into();
        Turn::ALL.iter().map(visited).collect()
    }
}
