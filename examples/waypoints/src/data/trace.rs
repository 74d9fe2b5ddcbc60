//! One player's recorded walk, checked against its map and cut into legs.

use std::{ops::Range, sync::Arc};

use super::{Cell, Map, Tally, Track, Walk};

/// One step of a recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    /// Where the player stands.
    pub cell: Cell,
    /// Where the player is heading.
    pub goal: Cell,
}

/// Why rows do not make a walk.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct RowError {
    /// The index of the row at fault.
    pub index: usize,
    cause: String,
}

/// The way to one goal: the paper's travel segment. It ends on reaching or giving up the goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leg {
    /// Where the player was heading.
    pub goal: Cell,
    /// Its steps, as indices into the track. The leg starts from the cell before the first.
    pub steps: Range<usize>,
    /// Its moves and revisits.
    pub tally: Tally,
}

/// One player's walk, with the goals that it served.
#[derive(Clone, Debug)]
pub struct Trace {
    rows: Vec<Row>,
    track: Track,
    legs: Vec<Leg>,
}

impl Trace {
    /// Checks that `rows` are a walk on `map`, one row a step.
    pub fn new(map: &Arc<Map>, rows: Vec<Row>) -> Result<Self, RowError> {
        let Some(mut previous) = rows.first().map(|row| row.cell) else {
            return Err(RowError { index: 0, cause: "a trace needs at least one row".into() });
        };
        for (index, row) in rows.iter().enumerate() {
            check(map, previous, *row).map_err(|cause| RowError { index, cause })?;
            previous = row.cell;
        }
        Ok(Self::from_checked(map, rows))
    }

    fn from_checked(map: &Arc<Map>, rows: Vec<Row>) -> Self {
        let mut walk = Walk::new(map, rows[0].cell);
        let mut legs = Vec::<Leg>::new();
        for (step, row) in rows.iter().enumerate().skip(1) {
            // A player who lingers on a goal, or leaves it without a new one, is on no leg.
            if walk.at() == row.goal {
                walk.step(row.cell);
                continue;
            }
            let continued = legs.pop_if(|leg| leg.goal == row.goal && leg.steps.end == step);
            if continued.is_none() {
                walk.begin_leg();
            }
            walk.step(row.cell);
            let first = continued.map_or(step, |leg| leg.steps.start);
            legs.push(Leg { goal: row.goal, steps: first..step + 1, tally: walk.leg_tally() });
        }
        Self { rows, track: walk.into_track(), legs }
    }

    /// Where the player stood at each step.
    pub fn track(&self) -> &Track {
        &self.track
    }

    /// The legs, in order.
    pub fn legs(&self) -> &[Leg] {
        &self.legs
    }

    /// A walk that stands where this one began.
    pub fn start(&self) -> Walk {
        Walk::new(self.track.map(), self.track.at(0))
    }

    /// Replays whatever `walk` lacks before `leg`, and begins that leg.
    pub(crate) fn catch_up(&self, walk: &mut Walk, leg: &Leg) {
        for step in walk.track().cells().len()..leg.steps.start {
            walk.step(self.track.at(step));
        }
        walk.begin_leg();
    }

    /// The earlier and the later half of the legs, if there are two or more. The later half
    /// gets the odd one.
    pub fn halves(&self) -> Option<(Self, Self)> {
        let earlier_legs = self.legs.len() / 2;
        let cut = self.legs[earlier_legs.checked_sub(1)?].steps.end;
        let part = |rows: &[Row]| Self::from_checked(self.track.map(), rows.to_vec());
        Some((part(&self.rows[..cut]), part(&self.rows[cut - 1..])))
    }
}

fn check(map: &Map, previous: Cell, Row { cell, goal }: Row) -> Result<(), String> {
    for (what, place) in [("cell", cell), ("goal", goal)] {
        if !map.contains(place) {
            let (width, height) = (map.width(), map.height());
            return Err(format!(
                "{what} {place} is off the map, which is {width} by {height} and counts from 0"
            ));
        } else if !map.is_open(place) {
            return Err(format!("{what} {place} is in a wall"));
        }
    }
    if cell != previous && previous.direction_to(cell).is_none() {
        Err(format!("a jump from {previous} to {cell}; a step goes one cell up, down, left or right"))
    } else if !map.connects(cell, goal) {
        Err(format!("goal {goal} is unreachable from {cell}: walls close every way"))
    } else {
        Ok(())
    }
}
