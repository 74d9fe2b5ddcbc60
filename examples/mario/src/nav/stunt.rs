//! Finding a way that the graph lacks, by searching button presses with the game's own physics.
//!
//! That finds crouching jumps, wall jumps and exact run-ups. It costs as much as playing a few levels,
//! so it is a last resort.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::RangeInclusive;

use super::crossing::is_soon_on;
use super::map::Map;
use super::rehearsal::{Rehearsal, foothold};
use crate::game::{BOTTOM, Buttons, Mario};
use crate::level::column::only;
use crate::level::{Cell, HEIGHT};

/// A state one cell further from the target is tried after this many more like those already tried.
const GREED: u32 = 2;
/// Columns beyond its two ends that a stunt may use.
const ELBOW_ROOM: i32 = 8;
/// Speeds are told apart in this many classes when counting alike states.
const SPEED_CLASSES: usize = 7;
/// The bits of a state's fingerprint. Two states that share one by chance cost only a missed way.
const FINGERPRINT_BITS: u32 = 20;

/// For each cell of some columns, the steps through open cells to the nearest target.
pub(super) struct Distances {
    first_column: i32,
    steps: Vec<Option<u16>>,
}

impl Distances {
    pub fn new(map: &Map, columns: RangeInclusive<i32>, targets: impl Iterator<Item = Cell>) -> Distances {
        let first_column = *columns.start();
        let mut distances = Distances { first_column, steps: vec![None; columns.count() * HEIGHT as usize] };
        let mut queue: VecDeque<_> = targets.map(|cell| (cell, 0)).collect();
        while let Some((cell @ Cell { column, row }, steps)) = queue.pop_front() {
            if let Some(index) = distances.index(cell)
                && distances.steps[index].is_none()
                && map.column(column).solid & only(row) == 0
            {
                distances.steps[index] = Some(steps);
                let around = [(column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1)];
                queue.extend(around.map(|(column, row)| (Cell::new(column, row), steps + 1)));
            }
        }
        distances
    }

    fn index(&self, cell: Cell) -> Option<usize> {
        let index = usize::try_from((cell.column - self.first_column) * HEIGHT + cell.row).ok()?;
        ((0..HEIGHT).contains(&cell.row) && index < self.steps.len()).then_some(index)
    }
}

/// A way from one floor to another.
pub(super) struct Stunt {
    pub from: Cell,
    pub to: Cell,
    presses: Vec<Buttons>,
}

/// Looks for any way from where Mario is on to the start of `path`, and rehearses it.
pub(super) fn improvise(rehearsal: &mut Rehearsal, path: &[Cell], effort: usize) -> bool {
    let (map, here, there) = (rehearsal.map, rehearsal.mario.body.cell().column, path[0].column);
    let columns = (here.min(there) - ELBOW_ROOM).max(0)..=here.max(there) + ELBOW_ROOM;
    let distances = Distances::new(map, columns, path.iter().copied().take(1));
    let search = StuntSearch::new(map, &distances, [rehearsal.mario]);
    let Some(stunt) = search.run(effort, |node| is_soon_on(path, node)) else { return false };
    stunt.presses.into_iter().for_each(|buttons| rehearsal.step(buttons));
    true
}

struct State {
    mario: Mario,
    /// The state before, and the buttons held since.
    origin: Option<(u32, Buttons)>,
}

/// A best-first search that prefers states near the target and unlike those it has tried.
pub(super) struct StuntSearch<'a> {
    map: &'a Map,
    distances: &'a Distances,
    states: Vec<State>,
    open: BinaryHeap<Reverse<(u32, u32)>>,
    fingerprints: Vec<u64>,
    /// How many states there are for each cell and class of speed.
    crowds: Vec<[u16; SPEED_CLASSES]>,
}

impl<'a> StuntSearch<'a> {
    pub fn new(map: &'a Map, distances: &'a Distances, starts: impl IntoIterator<Item = Mario>) -> Self {
        let mut search = StuntSearch {
            map,
            distances,
            states: Vec::new(),
            open: BinaryHeap::new(),
            fingerprints: vec![0; 1 << FINGERPRINT_BITS >> 6],
            crowds: vec![[0; SPEED_CLASSES]; distances.steps.len()],
        };
        starts.into_iter().for_each(|mario| search.add(State { mario, origin: None }));
        search
    }

    /// Goes on from at most `effort` states, until Mario can stop on a node that `is_wanted`.
    pub fn run(mut self, effort: usize, mut is_wanted: impl FnMut(Cell) -> bool) -> Option<Stunt> {
        for _ in 0..effort {
            let Reverse((_, index)) = self.open.pop()?;
            let before = self.states[index as usize].mario;
            for buttons in choices(&before) {
                let mut mario = before;
                for _ in 0..frames_held(&before) {
                    mario.steer(buttons);
                    mario.travel(&mut self.map.terrain());
                }
                let state = State { mario, origin: Some((index, buttons)) };
                if mario.body.on_ground
                    && let Some(node) = foothold(self.map, &mario.body)
                    && self.map.has_room(node, mario.is_big())
                    && is_wanted(node)
                {
                    return Some(self.trace_back(&state, node));
                }
                self.add(state);
            }
        }
        None
    }

    fn add(&mut self, state: State) {
        let body = &state.mario.body;
        let Cell { column, row } = body.cell();
        let Some(cell) = self.distances.index(Cell::new(column, row.max(0))) else { return };
        let Some(steps) = self.distances.steps[cell].filter(|_| body.y < BOTTOM) else { return };
        let fingerprint = fingerprint(&state.mario);
        let (word, bit) = (&mut self.fingerprints[fingerprint / 64], 1 << (fingerprint % 64));
        if *word & bit == 0 {
            *word |= bit;
            let speed_class = ((body.vx / 2.5 + SPEED_CLASSES as f32 / 2.0) as usize).min(SPEED_CLASSES - 1);
            let crowd = &mut self.crowds[cell][speed_class];
            *crowd = crowd.saturating_add(1);
            self.open.push(Reverse((u32::from(steps) * GREED + u32::from(*crowd), self.states.len() as u32)));
            self.states.push(state);
        }
    }

    fn trace_back(&self, end: &State, to: Cell) -> Stunt {
        let (mut state, mut presses) = (end, Vec::new());
        while let Some((index, buttons)) = state.origin {
            state = &self.states[index as usize];
            presses.extend(std::iter::repeat_n(buttons, frames_held(&state.mario)));
        }
        presses.reverse();
        Stunt { from: state.mario.body.cell(), to, presses }
    }
}

/// The moment of take-off matters more than any in the air.
fn frames_held(mario: &Mario) -> usize {
    if mario.body.on_ground { 1 } else { 2 }
}

/// The buttons that can make a difference now.
fn choices(mario: &Mario) -> impl Iterator<Item = Buttons> + use<> {
    let ways: &[Buttons] = match (mario.body.on_ground, mario.ducking) {
        (true, _) if mario.is_big() => &[Buttons::RIGHT, Buttons::LEFT, Buttons::DOWN],
        (false, true) => &[Buttons::DOWN],
        _ => &[Buttons::RIGHT, Buttons::LEFT],
    };
    let jumps: &[Buttons] = if mario.may_jump || mario.is_thrusting() {
        &[Buttons::JUMP, Buttons::NONE]
    } else {
        &[Buttons::NONE]
    };
    ways.iter().flat_map(move |&way| jumps.iter().map(move |&jump| way | jump | Buttons::SPEED))
}

/// The same for states so alike that trying one is enough.
fn fingerprint(mario: &Mario) -> usize {
    let body = &mario.body;
    let falling = if body.on_ground { 0.0 } else { body.vy };
    let measures =
        [body.x / 3.0, body.y / 4.0, body.vx + 16.0, falling / 3.0 + 16.0].map(|value| value as u64);
    let flags = [mario.ducking, mario.may_jump, mario.is_thrusting()].map(u64::from);
    let mix = |hash: u64, part: u64| (hash.rotate_left(23) ^ part).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (measures.into_iter().chain(flags).fold(0, mix) >> (64 - FINGERPRINT_BITS)) as usize
}
