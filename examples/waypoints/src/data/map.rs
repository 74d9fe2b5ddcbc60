//! A grid of open cells and walls.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::{Cell, Direction, Path};

/// How many cells' distances a map keeps for reuse, over all goals: 64 MiB.
const KEPT_DISTANCES: usize = 16 << 20;

/// A grid of open cells and walls, walked in four directions.
#[derive(Debug)]
pub struct Map {
    width: usize,
    open: Vec<bool>,
    /// Cells with the same number are joined by some way.
    regions: Vec<u32>,
    paths: Mutex<FxHashMap<Cell, Path>>,
}

impl Map {
    /// The most columns or rows that a map file may have.
    pub const MAX_SIDE: usize = 1024;

    /// A map whose open cells are those that `is_open` accepts.
    pub fn from_fn(width: usize, height: usize, mut is_open: impl FnMut(Cell) -> bool) -> Arc<Self> {
        let open = (0..width * height).map(|index| is_open(cell_at(index, width))).collect();
        let mut map = Self { width, open, regions: Vec::new(), paths: Mutex::default() };
        let mut regions = vec![u32::MAX; map.open.len()];
        for (number, cell) in (0..).zip(map.open_cells()) {
            map.flood(&mut regions, cell, number, 0);
        }
        map.regions = regions;
        Arc::new(map)
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.open.len().checked_div(self.width).unwrap_or(0)
    }

    /// Whether `cell` is on the map, as floor or as wall.
    pub fn contains(&self, cell: Cell) -> bool {
        self.index(cell).is_some()
    }

    /// Whether `cell` is on the map and not a wall.
    pub fn is_open(&self, cell: Cell) -> bool {
        self.index(cell).is_some_and(|index| self.open[index])
    }

    /// Every open cell, row by row.
    pub fn open_cells(&self) -> impl Iterator<Item = Cell> {
        let indices = (0..self.open.len()).filter(|&index| self.open[index]);
        indices.map(|index| cell_at(index, self.width))
    }

    /// The open cells one step from `cell`.
    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let around = Direction::ALL.into_iter().map(move |way| cell.step(way));
        around.filter(|&next| self.is_open(next))
    }

    /// Whether a walker can get from one cell to the other.
    pub fn connects(&self, from: Cell, to: Cell) -> bool {
        let region = |cell| self.index(cell).map(|index| self.regions[index]);
        self.is_open(from) && region(from) == region(to)
    }

    /// The shortest ways to `goal`. Walkers with the same goal share one search.
    pub fn path_to(&self, goal: Cell) -> Path {
        let kept = || self.paths.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(path) = kept().get(&goal) {
            return path.clone();
        }
        let mut distances = vec![u32::MAX; self.open.len()];
        self.flood(&mut distances, goal, 0, 1);
        let path = Path::new(goal, self.width, distances);
        let mut kept = kept();
        if kept.len() * self.open.len() >= KEPT_DISTANCES {
            kept.clear();
        }
        kept.insert(goal, path.clone());
        path
    }

    /// Whether two maps are one place, which they are when their walls are the same.
    pub fn same(a: &Self, b: &Self) -> bool {
        std::ptr::eq(a, b) || (a.width == b.width && a.open == b.open)
    }

    fn index(&self, cell: Cell) -> Option<usize> {
        index_of(cell, self.width).filter(|&index| index < self.open.len())
    }

    /// Breadth first from `start`, gives each open cell still at `u32::MAX` a mark that begins
    /// at `first` and grows by `per_step`.
    fn flood(&self, marks: &mut [u32], start: Cell, first: u32, per_step: u32) {
        let mut queue = VecDeque::new();
        let mut reach = |cell, mark, queue: &mut VecDeque<_>| {
            if let Some(index) = self.index(cell)
                && self.open[index]
                && marks[index] == u32::MAX
            {
                marks[index] = mark;
                queue.push_back((cell, mark));
            }
        };
        reach(start, first, &mut queue);
        while let Some((cell, mark)) = queue.pop_front() {
            for way in Direction::ALL {
                reach(cell.step(way), mark + per_step, &mut queue);
            }
        }
    }
}

/// The place of `cell` in a row-major grid, which the caller checks against the grid's length.
pub(super) fn index_of(cell: Cell, width: usize) -> Option<usize> {
    let (x, y) = (usize::try_from(cell.x).ok()?, usize::try_from(cell.y).ok()?);
    (x < width).then(|| y.saturating_mul(width).saturating_add(x))
}

fn cell_at(index: usize, width: usize) -> Cell {
    Cell::new((index % width) as i32, (index / width) as i32)
}
