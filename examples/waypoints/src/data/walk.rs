//! A walk in progress, and what is left of it afterwards.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Cell, Map};

/// Counts of a walk or of one leg. Pauses count toward neither.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Steps from one cell to another.
    pub moves: u32,
    /// Moves into a cell already visited on the same leg.
    pub revisits: u32,
}

impl Tally {
    /// Revisits as a share of moves; 0 without moves.
    pub fn revisit_share(self) -> f64 {
        f64::from(self.revisits) / f64::from(self.moves.max(1))
    }
}

/// Where a walker stood at each step. After the last it stays there.
#[derive(Clone, Debug)]
pub struct Track {
    map: Arc<Map>,
    cells: Vec<Cell>,
    tally: Tally,
}

impl Track {
    /// The map walked.
    pub fn map(&self) -> &Arc<Map> {
        &self.map
    }

    /// One cell a step, beginning with the start. Never empty.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The cell at `step`, which may be past the end.
    pub fn at(&self, step: usize) -> Cell {
        self.cells[step.min(self.cells.len() - 1)]
    }

    /// Moves and revisits over all legs.
    pub fn tally(&self) -> Tally {
        self.tally
    }
}

/// A walker's position and its memory of where it has been.
#[derive(Clone, Debug)]
pub struct Walk {
    track: Track,
    came_from: Option<Cell>,
    leg: u32,
    leg_tally: Tally,
    last_visited_on_leg: FxHashMap<Cell, u32>,
}

impl Walk {
    /// A walker that stands on `start`.
    pub fn new(map: &Arc<Map>, start: Cell) -> Self {
        Self {
            track: Track { map: Arc::clone(map), cells: vec![start], tally: Tally::default() },
            came_from: None,
            leg: 0,
            leg_tally: Tally::default(),
            last_visited_on_leg: [(start, 0)].into_iter().collect(),
        }
    }

    /// Starts a new leg, on which only the present cell has been visited.
    pub fn begin_leg(&mut self) {
        self.leg += 1;
        self.leg_tally = Tally::default();
        self.last_visited_on_leg.insert(self.at(), self.leg);
    }

    /// Spends one step: a move, or a pause if `to` is the present cell.
    pub fn step(&mut self, to: Cell) {
        let from = self.at();
        self.track.cells.push(to);
        if to != from {
            self.came_from = Some(from);
            let revisit = self.last_visited_on_leg.insert(to, self.leg) == Some(self.leg);
            for tally in [&mut self.leg_tally, &mut self.track.tally] {
                tally.moves += 1;
                tally.revisits += u32::from(revisit);
            }
        }
    }

    /// The present cell.
    pub fn at(&self) -> Cell {
        self.track.at(usize::MAX)
    }

    /// The cell before the last move.
    pub fn came_from(&self) -> Option<Cell> {
        self.came_from
    }

    /// Whether `cell` has been visited on this leg.
    pub fn visited(&self, cell: Cell) -> bool {
        self.last_visited_on_leg.get(&cell) == Some(&self.leg)
    }

    /// Whether `cell` has been visited on any leg.
    pub fn ever_visited(&self, cell: Cell) -> bool {
        self.last_visited_on_leg.contains_key(&cell)
    }

    /// Moves and revisits on this leg.
    pub fn leg_tally(&self) -> Tally {
        self.leg_tally
    }

    /// The walk so far.
    pub fn track(&self) -> &Track {
        &self.track
    }

    /// Ends the walk.
    pub fn into_track(self) -> Track {
        self.track
    }
}
