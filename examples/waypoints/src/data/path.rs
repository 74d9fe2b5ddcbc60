//! The shortest ways to one goal.

use std::sync::Arc;

use super::{Cell, Direction, map::index_of};

/// The shortest ways from everywhere to one goal, so a walker that strays needs no new search.
#[derive(Clone, Debug)]
pub struct Path {
    goal: Cell,
    width: usize,
    distances: Arc<[u32]>,
}

impl Path {
    pub(super) fn new(goal: Cell, width: usize, distances: Vec<u32>) -> Self {
        Self { goal, width, distances: distances.into() }
    }

    /// Where the path leads.
    pub fn goal(&self) -> Cell {
        self.goal
    }

    /// The fewest moves from `cell` to the goal, if there is a way.
    pub fn distance(&self, cell: Cell) -> Option<u32> {
        let distance = *self.distances.get(index_of(cell, self.width)?)?;
        (distance != u32::MAX).then_some(distance)
    }

    /// Whether `to` is nearer to the goal than `from`.
    pub fn shortens(&self, from: Cell, to: Cell) -> bool {
        matches!((self.distance(from), self.distance(to)), (Some(from), Some(to)) if to < from)
    }

    /// The way the path leaves `cell`; `None` at the goal and where no way leads to it.
    ///
    /// Saved models count steps relative to this heading, so the order of ties is fixed.
    pub fn heading(&self, cell: Cell) -> Option<Direction> {
        use Direction::{East, North, South, West};
        [East, West, South, North].into_iter().find(|&way| self.shortens(cell, cell.step(way)))
    }
}
