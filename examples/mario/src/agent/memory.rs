//! What the authors' reactive agent remembers about gaps and traps, quirks included.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::senses::{Senses, Upward, above};
use crate::game::Side;

/// Frames in one column after which Mario is stuck.
const STUCK_FRAMES: u32 = 40;
/// A ledge may begin this many columns to either side of Mario.
const LEDGE_REACH: i32 = 5;
/// A trap's wall may be this many columns away.
const TRAP_REACH: i32 = 9;
/// Each side's ceiling until a trap is found there: the top of the grid.
const FIRST_CEILING: i32 = 11;

/// What is remembered within one level.
#[derive(Clone, Debug)]
pub(super) struct Memory {
    /// Mario's column before the frame just played. The authors count every remembered column from
    /// it, although the grids are centred on where he is after that frame.
    pub column: i32,
    /// How many frames in a row have left `column` as it was.
    pub frames_in_column: u32,
    /// One bit for each column that is a gap, from `first_gap_column` on.
    gaps: u32,
    first_gap_column: i32,
    /// The side on which a ceiling over Mario ends in a wall.
    pub trap: Option<Side>,
    /// Where the last trap was noticed.
    trap_column: i32,
    /// How far over Mario the ceiling of the last trap on each side was.
    left_ceiling: i32,
    right_ceiling: i32,
    /// Columns under a trap's ceiling, whose gaps do not count.
    banned: Vec<RangeInclusive<i32>>,
}

/// One end of the columns that an `IsTrap…Ended` node bans. Each such node has its own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Mark(i32);

impl Default for Mark {
    fn default() -> Mark {
        Mark(-1)
    }
}

impl Memory {
    pub fn new() -> Memory {
        Memory {
            // No column of a level, so that the first frame starts the count.
            column: -1,
            frames_in_column: 0,
            gaps: 0,
            first_gap_column: 0,
            trap: None,
            trap_column: 0,
            left_ceiling: FIRST_CEILING,
            right_ceiling: FIRST_CEILING,
            banned: Vec::new(),
        }
    }

    /// Takes in the column in which Mario began the frame just played.
    pub fn note_column(&mut self, column: i32) {
        self.frames_in_column = if column == self.column { self.frames_in_column + 1 } else { 0 };
        self.column = column;
    }

    pub fn is_stuck(&self) -> bool {
        self.frames_in_column >= STUCK_FRAMES
    }

    /// Looks for gaps and traps. `senses` must look to the right. In the air, the old ones stand.
    pub fn survey(&mut self, senses: &Senses) {
        if senses.is_grounded() {
            self.find_gaps(senses);
            self.find_trap(senses);
        }
    }

    /// A gap is the column to the left of a ledge that Mario can walk to and would fit on.
    fn find_gaps(&mut self, senses: &Senses) {
        (self.gaps, self.first_gap_column) = (0, self.column - LEDGE_REACH - 1);
        let mut was_covered = false;
        for ledge in -LEDGE_REACH..=LEDGE_REACH {
            let blocked = senses.blocked_upward(ledge);
            let is_covered = blocked & above(2..=3) != 0;
            if is_covered && !was_covered {
                let gap = ledge - 1;
                let is_clear = |column| senses.blocked_upward(column) & above(0..=1) == 0;
                let is_reachable = gap == 0 || (gap.min(0)..=gap.max(0)).all(is_clear);
                let height = if blocked & above(2..=2) != 0 { 2 } else { 3 };
                // For small Mario, the authors test the upper of the two cells.
                let room = above(height + if senses.is_big() { 1 } else { 2 }..=height + 2);
                self.gaps |= u32::from(is_reachable && blocked & room == 0) << (ledge + LEDGE_REACH);
            }
            was_covered = is_covered;
        }
    }

    fn find_trap(&mut self, senses: &Senses) {
        self.trap = None;
        let overhead = senses.blocked_upward(0) & above(0..=10);
        if overhead == 0 {
            return;
        }
        let ceiling = overhead.trailing_zeros() as i32;
        let is_passable = |blocked: Upward| {
            let free = !blocked & above(0..=ceiling - 1);
            let footings = if senses.is_big() { free & free >> 1 } else { free };
            footings & above(0..=4) != 0
        };
        let ends_in_a_wall = |side: &Side| {
            let mut columns = (1..=TRAP_REACH).map(|ahead| senses.blocked_upward(ahead * side.step()));
            let end = columns.find(|&blocked| !is_passable(blocked) || blocked >> ceiling & 1 == 0);
            end.is_some_and(|blocked| !is_passable(blocked))
        };
        self.trap = [Side::Right, Side::Left].into_iter().find(ends_in_a_wall);
        match self.trap {
            Some(Side::Right) => (self.trap_column, self.right_ceiling) = (self.column, ceiling),
            Some(Side::Left) => (self.trap_column, self.left_ceiling) = (self.column, ceiling),
            None => {}
        }
    }

    /// The gaps strictly on one side of Mario, banned or not, from left to right.
    pub fn gaps_on(&self, side: Side) -> impl Iterator<Item = i32> {
        let mut left = self.gaps;
        let offsets = std::iter::from_fn(move || {
            let offset = (left != 0).then(|| left.trailing_zeros() as i32)?;
            left &= left - 1;
            Some(offset)
        });
        let gaps = offsets.map(|offset| self.first_gap_column + offset);
        gaps.filter(move |gap| (gap - self.column) * side.step() > 0)
    }

    pub fn has_unbanned_gap_on(&self, side: Side) -> bool {
        self.gaps_on(side).any(|gap| !self.is_banned(gap))
    }

    /// Whether Mario stands with nothing at the height of the last trap's ceiling on this side.
    pub fn is_out_of_trap(&self, side: Side, senses: &Senses) -> bool {
        let ceiling = if side == Side::Right { self.right_ceiling } else { self.left_ceiling };
        senses.is_grounded() && senses.blocked_upward(0) & above(ceiling..=ceiling) == 0
    }

    /// What an `IsTrap…Ended` node does besides answering: it bans the columns that Mario has
    /// walked under the ceiling, and releases the one in which he comes out.
    pub fn track_way_out(&mut self, side: Side, senses: &Senses, Mark(mark): &mut Mark) {
        if self.trap == Some(side) {
            *mark = self.trap_column;
        }
        if !senses.is_grounded() {
            return;
        }
        if !self.is_out_of_trap(side, senses) {
            self.ban(self.column.min(*mark)..=self.column.max(*mark));
        } else if self.is_banned(self.column) {
            self.release(self.column);
            *mark = self.column + 1;
        }
    }

    fn is_banned(&self, column: i32) -> bool {
        self.banned.iter().any(|range| range.contains(&column))
    }

    fn ban(&mut self, columns: RangeInclusive<i32>) {
        let holds = |outer: &RangeInclusive<i32>, inner: &RangeInclusive<i32>| {
            outer.start() <= inner.start() && inner.end() <= outer.end()
        };
        let mut index = 0;
        while let Some(range) = self.banned.get(index) {
            if holds(&columns, range) {
                self.banned.remove(index);
            } else if holds(range, &columns) {
                return;
            } else {
                index += 1;
            }
        }
        self.banned.push(columns);
    }

    /// Frees the columns of one range up to this one. The last column of a longer range stays banned.
    fn release(&mut self, column: i32) {
        let is_alone = |range: &RangeInclusive<i32>| *range == (column..=column);
        let can_shrink = |range: &RangeInclusive<i32>| (*range.start()..*range.end()).contains(&column);
        match self.banned.iter().position(|range| is_alone(range) || can_shrink(range)) {
            Some(index) if is_alone(&self.banned[index]) => drop(self.banned.remove(index)),
            Some(index) => self.banned[index] = column + 1..=*self.banned[index].end(),
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Memory;

    #[test]
    fn a_ban_swallows_narrower_ones_until_it_meets_a_wider_one() {
        let mut memory = Memory::new();
        memory.banned = vec![4..=5, 1..=4, 0..=9, 5..=5];
        memory.ban(4..=6);
        assert_eq!(memory.banned, [1..=4, 0..=9, 5..=5]);
        memory.banned = vec![4..=6, 1..=4];
        memory.ban(4..=6);
        assert_eq!(memory.banned, [1..=4, 4..=6]);
    }

    #[test]
    fn a_release_changes_one_range_and_never_its_last_column() {
        let mut memory = Memory::new();
        memory.banned = vec![1..=4, 4..=4, 2..=8];
        memory.release(4);
        assert_eq!(memory.banned, [1..=4, 2..=8]);
        memory.release(4);
        assert_eq!(memory.banned, [1..=4, 5..=8]);
        memory.release(4);
        assert_eq!(memory.banned, [1..=4, 5..=8]);
    }
}
