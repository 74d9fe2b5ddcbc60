//! A* over the graph, with buffers that are kept between searches.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::RangeInclusive;

use super::graph::Link;
use super::map::Map;
use crate::level::Cell;

/// What a search looks for.
pub(super) trait Quest {
    /// How far a node is from being what is wanted. The search ends at the first node with 0.
    /// Otherwise it takes the lowest that it could reach, and of those the nearest.
    fn shortfall(&self, node: Cell) -> u32;

    /// A cost that reaching a node with no shortfall cannot beat.
    fn estimate(&self, _node: Cell) -> u32 {
        0
    }
}

/// Any node that passes a test.
impl<F: Fn(Cell) -> bool> Quest for F {
    fn shortfall(&self, node: Cell) -> u32 {
        u32::from(!self(node))
    }
}

/// The node nearest to a column.
pub(super) struct NearColumn(pub i32);

impl Quest for NearColumn {
    fn shortfall(&self, node: Cell) -> u32 {
        node.column.abs_diff(self.0)
    }

    fn estimate(&self, node: Cell) -> u32 {
        self.shortfall(node)
    }
}

/// The node nearest to a row.
pub(super) struct NearRow(pub i32);

impl Quest for NearRow {
    fn shortfall(&self, node: Cell) -> u32 {
        node.row.abs_diff(self.0)
    }

    fn estimate(&self, node: Cell) -> u32 {
        self.shortfall(node)
    }
}

/// Where a search may go.
pub(super) struct Bounds<F> {
    pub columns: RangeInclusive<i32>,
    pub max_cost: u32,
    /// Whether a link that leaves this node may be taken.
    pub allows: F,
}

#[derive(Clone, Copy, Debug, Default)]
struct Visit {
    /// The search that wrote this; entries of earlier ones count as blank.
    search: u32,
    cost: u16,
    parent: u16,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Search {
    visits: Vec<Visit>,
    /// The estimated total, then the node.
    open: BinaryHeap<Reverse<u32>>,
    searches: u32,
}

fn index(cell: Cell) -> u16 {
    (cell.column << 4 | cell.row) as u16
}

fn cell(index: u16) -> Cell {
    Cell::new(i32::from(index >> 4), i32::from(index & 15))
}

impl Search {
    /// Writes the cheapest path to the best node into `path`, and returns that node's shortfall.
    pub fn run(
        &mut self,
        map: &Map,
        start: Cell,
        quest: &impl Quest,
        bounds: &Bounds<impl Fn(Cell, &Link) -> bool>,
        path: &mut Vec<Cell>,
    ) -> u32 {
        self.visits.resize((map.frontier as usize + 1) * 16, Visit::default());
        self.searches += 1;
        self.open.clear();
        self.reach(start, start, 0, quest);
        let mut best = (u32::MAX, 0, start);
        while let Some(Reverse(entry)) = self.open.pop() {
            let node = cell(entry as u16);
            let cost = u32::from(self.visits[usize::from(index(node))].cost);
            if entry >> 16 > cost + quest.estimate(node) {
                continue;
            }
            if (quest.shortfall(node), cost) < (best.0, best.1) {
                best = (quest.shortfall(node), cost, node);
                if best.0 == 0 {
                    break;
                }
            }
            map.links(node, |link| {
                let cost = cost + link.cost;
                if cost <= bounds.max_cost
                    && bounds.columns.contains(&link.to.column)
                    && (bounds.allows)(node, &link)
                {
                    self.reach(link.to, node, cost, quest);
                }
            });
        }
        let parent =
            |node: &Cell| (*node != start).then(|| cell(self.visits[usize::from(index(*node))].parent));
        path.clear();
        path.extend(std::iter::successors(Some(best.2), parent));
        path.reverse();
        best.0
    }

    /// The nodes that the last search came to.
    pub fn visited(&self) -> impl Iterator<Item = Cell> {
        (0..=u16::MAX)
            .zip(&self.visits)
            .filter(|(_, visit)| visit.search == self.searches)
            .map(|(index, _)| cell(index))
    }

    #[inline]
    fn reach(&mut self, node: Cell, parent: Cell, cost: u32, quest: &impl Quest) {
        let visit = &mut self.visits[usize::from(index(node))];
        if visit.search != self.searches || cost < u32::from(visit.cost) {
            *visit = Visit { search: self.searches, cost: cost as u16, parent: index(parent) };
            self.open.push(Reverse((cost + quest.estimate(node)) << 16 | u32::from(index(node))));
        }
    }
}
