//! The links between nodes. They are read off the map's masks when asked for, so the graph is
//! never rebuilt and never stale.

use super::map::{Known, Map};
use crate::game::Side;
use crate::level::column::{Rows, each_row, only, rows};
use crate::level::{Cell, HEIGHT};

/// The most rows that a jump climbs.
pub(super) const JUMP_HEIGHT: i32 = 4;
/// The most columns that a running jump covers, when it climbs two rows or fewer.
const JUMP_LENGTH: i32 = 8;

/// The most columns that Mario slides.
const SLIDE_LENGTH: i32 = 5;

/// How a link is travelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LinkKind {
    /// To the next cell of the same floor.
    Walk,
    /// Up, to the next column.
    Jump,
    /// Straight up, through a one-way platform.
    VerticalJump,
    /// Off an edge, to the next column.
    Fall,
    /// From one edge to another, two or more columns away.
    FaithJump,
    /// A jump with a brick in its way, which Mario must be big to break.
    BreakJump,
    /// Big Mario runs, ducks and slides through a gap that is too low for him. Not in the paper.
    Slide,
}

/// A one-way connection between two nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    /// Where it ends.
    pub to: Cell,
    /// How it is travelled.
    pub kind: LinkKind,
    /// The Manhattan distance, times 1.5 for a jump or 3 for a break jump or slide, rounded down.
    pub cost: u32,
    /// Whether it is too low for big Mario.
    pub small_only: bool,
}

impl Link {
    /// Whether Mario can take it at this size.
    pub fn suits(&self, big: bool) -> bool {
        if big { !self.small_only } else { !matches!(self.kind, LinkKind::BreakJump | LinkKind::Slide) }
    }
}

/// Lists the links that leave one node.
struct Survey<'a, F> {
    map: &'a Map,
    from: Cell,
    here: &'a Known,
    found: F,
}

impl Map {
    /// Calls `found` with every link that leaves the node `from`.
    #[inline]
    pub(super) fn links(&self, from: Cell, found: impl FnMut(Link)) {
        let mut survey = Survey { map: self, from, here: self.column(from.column), found };
        survey.vertical_jumps();
        survey.sideways(Side::Right);
        survey.sideways(Side::Left);
    }

    pub(super) fn link(&self, from: Cell, to: Cell, big: bool) -> Option<Link> {
        let mut wanted = None;
        self.links(from, |link| {
            if link.to == to && link.suits(big) {
                wanted = Some(link);
            }
        });
        wanted
    }
}

impl<F: FnMut(Link)> Survey<'_, F> {
    /// Reports a link. `solid` is what is solid in the columns it passes through, and `top` the
    /// highest row that small Mario needs.
    #[inline]
    fn report(&mut self, kind: LinkKind, to: Cell, solid: Rows, top: i32) {
        let distance = self.from.column.abs_diff(to.column) + self.from.row.abs_diff(to.row);
        let cost = match kind {
            LinkKind::Walk | LinkKind::Fall => distance,
            LinkKind::BreakJump | LinkKind::Slide => distance * 3,
            _ => distance * 3 / 2,
        };
        (self.found)(Link { to, kind, cost, small_only: solid & only(top - 1) != 0 });
    }

    fn vertical_jumps(&mut self) {
        let Cell { column, row } = self.from;
        for target in each_row(self.here.nodes & rows(row - JUMP_HEIGHT, row - 1)) {
            if self.here.solid & rows(target, row) == 0 {
                self.report(LinkKind::VerticalJump, Cell::new(column, target), self.here.solid, target);
            }
        }
    }

    #[inline]
    fn sideways(&mut self, side: Side) {
        let (column, row) = (self.from.column + side.step(), self.from.row);
        let next = self.map.column(column);
        let both = self.here.solid | next.solid;
        for target in each_row(next.nodes & rows(row - JUMP_HEIGHT, row - 1)) {
            let to = Cell::new(column, target);
            let in_the_way = self.here.solid & rows(target, row);
            let for_big = self.here.solid & rows(target - 1, row);
            if in_the_way == 0 {
                self.report(LinkKind::Jump, to, both, target);
            } else if for_big.is_power_of_two()
                && for_big & self.here.bricks & rows(0, row - 2) != 0
                && next.solid & rows(target - 1, target) == 0
            {
                self.report(LinkKind::BreakJump, to, 0, target);
            }
        }
        if next.solid & !self.here.solid & rows(row - 1, row) == only(row - 1) && row > 0 {
            self.slide(side);
        }
        if next.has_node(row) {
            self.report(LinkKind::Walk, Cell::new(column, row), both, row);
        } else if next.solid & only(row) == 0 {
            if let Some(target) = next.node_below(row) {
                self.report(LinkKind::Fall, Cell::new(column, target), both, row);
            }
            self.faith_jumps(side);
        }
    }

    /// A slide to the first place where big Mario can stand up again, or drops.
    fn slide(&mut self, side: Side) {
        let row = self.from.row;
        for length in 1..=SLIDE_LENGTH {
            let column = self.from.column + side.step() * length;
            let ahead = self.map.column(column);
            let end = ahead.node_below(row).filter(|_| ahead.solid & only(row) == 0);
            let Some(to) = end.map(|row| Cell::new(column, row)) else {
                return;
            };
            if self.map.has_room(to, true) {
                return self.report(LinkKind::Slide, to, 0, row);
            }
        }
    }

    /// Jumps from this edge to the near edges of other floors, through a clear corridor.
    fn faith_jumps(&mut self, side: Side) {
        let row = self.from.row;
        let mut between = 0;
        for length in 2..=JUMP_LENGTH {
            let column = self.from.column + side.step() * length;
            let (before, landing) = (self.map.column(column - side.step()), self.map.column(column));
            between |= before.solid;
            let edges = landing.nodes & !before.nodes & !before.solid;
            let highest = row - JUMP_HEIGHT.min(JUMP_LENGTH + 2 - length);
            for target in each_row(edges & rows(highest, HEIGHT)) {
                let top = row.min(target);
                let solid = self.here.solid | between | landing.solid;
                let blocked = solid & only(top)
                    | self.here.solid & rows(top, row)
                    | landing.floors & rows(top + 1, target);
                if blocked == 0 {
                    self.report(LinkKind::FaithJump, Cell::new(column, target), solid, top);
                }
            }
        }
    }
}
