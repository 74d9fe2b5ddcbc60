//! The stretches of terrain that a level is strung together from.

use std::ops::Range;

use super::{Builder, Kind};
use crate::level::{Enemy, HEIGHT, Spawn, Tile};

const LONGEST_GAP_SEGMENT: i32 = 12;
/// The fewest free rows between a dead end's floor and its shelf.
const CLEARANCE: i32 = 4;

#[derive(Clone, Copy)]
enum Segment {
    Straight,
    Hill,
    Tubes,
    Cannons,
    Gap,
    DeadEnd,
}

/// Where a segment is built.
#[derive(Clone, Copy)]
struct Site {
    start: i32,
    /// Columns left in the lane.
    room: i32,
    floor: i32,
    /// The first row below the ground; [`HEIGHT`] unless this is a shelf.
    bottom: i32,
    /// Free rows above the floor.
    headroom: i32,
}

impl Site {
    fn columns(&self, length: i32) -> Range<i32> {
        self.start..self.start + length.min(self.room)
    }
}

impl Builder {
    /// Builds a segment outside any dead end, and returns its length.
    pub(super) fn open_segment(&mut self, start: i32) -> i32 {
        let floor = self.any_floor();
        let site = Site { start, room: self.level.width() - start, floor, bottom: HEIGHT, headroom: floor };
        let hills = i32::from(self.kind == Kind::Overground);
        self.segment(site, [(Segment::Hill, hills), (Segment::DeadEnd, 2 + 2 * self.difficulty)])
    }

    /// Builds bare ground, and returns its top row.
    pub(super) fn flat(&mut self, columns: Range<i32>) -> i32 {
        let floor = self.any_floor();
        self.ground(columns, floor..HEIGHT);
        floor
    }

    pub(super) fn ground(&mut self, columns: Range<i32>, rows: Range<i32>) {
        for column in columns {
            self.stack(column, rows.clone(), Tile::Ground, Tile::Ground);
        }
    }

    fn stack(&mut self, column: i32, rows: Range<i32>, top: Tile, body: Tile) {
        for row in rows.clone() {
            self.level.set_tile(column, row, if row == rows.start { top } else { body });
        }
    }

    fn any_floor(&mut self) -> i32 {
        self.dice.roll(11..=14)
    }

    /// Draws among the segments that may stand anywhere and those `allowed_here`.
    fn segment<const N: usize>(&mut self, site: Site, allowed_here: [(Segment, i32); N]) -> i32 {
        let anywhere = [
            (Segment::Straight, 20),
            (Segment::Tubes, 2 + self.difficulty),
            (Segment::Cannons, (5 * self.difficulty - 10).max(0)),
        ];
        match self.dice.weighted(&[&anywhere[..], &allowed_here].concat()) {
            Segment::Straight => self.straight(site),
            Segment::Hill => self.hill(site),
            Segment::Tubes => self.tubes(site),
            Segment::Cannons => self.cannons(site),
            Segment::Gap => self.gap(site),
            Segment::DeadEnd => self.dead_end(site.start),
        }
    }

    fn straight(&mut self, site: Site) -> i32 {
        let on_shelf = site.bottom < HEIGHT;
        let length = if on_shelf { site.room } else { self.dice.roll(2..=11) };
        let columns = site.columns(length);
        self.ground(columns.clone(), site.floor..site.bottom);
        if columns.len() > 5 {
            self.decorate(columns.clone(), site.floor);
        }
        columns.len() as i32
    }

    fn hill(&mut self, site: Site) -> i32 {
        self.counts.hills += 1;
        let columns = site.columns(self.dice.roll(10..=19));
        self.ground(columns.clone(), site.floor..site.bottom);
        self.enemy_line(columns.start + 1..columns.end - 1, site.floor - 1);
        let mut ends = Vec::new();
        let mut top = site.floor;
        loop {
            top -= self.dice.roll(2..=4);
            let width = self.dice.roll(3..=7);
            let left = self.dice.roll(columns.start + 1..=columns.end - width - 2);
            let right = left + width;
            if top <= 0 || [left - 1, left, right, right + 1].iter().any(|end| ends.contains(end)) {
                break;
            }
            ends.extend([left, right]);
            self.enemy_line(left..right, top - 1);
            let is_summit = self.dice.chance(1, 4);
            if is_summit {
                self.decorate(left - 1..right + 1, top);
            }
            self.platform(left..right, top..site.floor);
            if is_summit {
                break;
            }
        }
        columns.len() as i32
    }

    /// A hill stands behind whatever is there already.
    fn platform(&mut self, columns: Range<i32>, rows: Range<i32>) {
        for column in columns {
            for row in rows.clone() {
                let tile = if row == rows.start { Tile::Platform } else { Tile::Hill };
                self.put_if_empty(column, row, tile);
            }
        }
    }

    fn tubes(&mut self, site: Site) -> i32 {
        let columns = site.columns(self.dice.roll(5..=14));
        self.ground(columns.clone(), site.floor..site.bottom + 1);
        let mut column = columns.start + self.dice.roll(1..=4);
        while column < columns.end - 2 {
            let height = self.dice.roll(2..=3).min(site.headroom - 2);
            let rows = site.floor - height..site.floor;
            if height > 0 && self.dice.chance(self.difficulty + 1, 11) {
                let flower = Spawn { enemy: Enemy::Flower, winged: false };
                self.level.set_spawn(column, rows.start, Some(flower));
            }
            self.stack(column, rows.clone(), Tile::TubeTopLeft, Tile::TubeLeft);
            self.stack(column + 1, rows, Tile::TubeTopRight, Tile::TubeRight);
            column += self.dice.roll(3..=6);
        }
        columns.len() as i32
    }

    fn cannons(&mut self, site: Site) -> i32 {
        let columns = site.columns(self.dice.roll(2..=11));
        self.ground(columns.clone(), site.floor..site.bottom + 1);
        let mut column = columns.start + self.dice.roll(1..=4);
        while column < columns.end - 1 {
            let height = self.dice.roll(1..=4).min(site.headroom);
            self.stack(column, site.floor - height..site.floor, Tile::Cannon, Tile::Pedestal);
            column += self.dice.roll(2..=5);
        }
        columns.len() as i32
    }

    /// Two raised banks round a hole. Unlike other segments, it may overrun its lane.
    fn gap(&mut self, site: Site) -> i32 {
        self.counts.gaps += 1;
        let bank = self.dice.roll(2..=5);
        let widening = self.dice.roll(1..=self.difficulty) - self.dice.roll(0..=self.difficulty - 1);
        let length = (2 * bank + self.dice.roll(2..=3) + widening).min(LONGEST_GAP_SEGMENT);
        let has_stairs = self.dice.chance(1, 3) && site.headroom > 5;
        let floor = site.floor - 1;
        for step in 0..bank {
            for column in [site.start + step, site.start + length - 1 - step] {
                self.ground(column..column + 1, floor..site.bottom);
                if has_stairs {
                    self.stack(column, floor - step + 1..floor, Tile::Stair, Tile::Stair);
                }
            }
        }
        length
    }

    fn dead_end(&mut self, start: i32) -> i32 {
        self.counts.dead_ends += 1;
        let floor = self.dice.roll(12..=13);
        let fork = start + self.approach(start, floor);
        let depth = self.dice.roll(12..=26) + self.difficulty;
        let thickness = self.dice.roll(2..=3);
        let shelf = self.dice.roll(3..=floor - 6).min(floor - CLEARANCE - thickness);
        let upper =
            Site { start: fork, room: depth, floor: shelf, bottom: shelf + thickness, headroom: shelf - 1 };
        self.lane(upper);
        let end = self.lane(Site { floor, bottom: HEIGHT, headroom: floor - upper.bottom, ..upper });
        let wall = fork + depth - self.dice.roll(2..=4)..fork + depth;
        let closes_lower = self.dice.chance(74, 100);
        self.ground(wall, if closes_lower { shelf..HEIGHT } else { 0..shelf + 1 });
        end - start
    }

    /// The flat before a fork, with the blocks that lead up to the shelf. Returns its length.
    fn approach(&mut self, start: i32, floor: i32) -> i32 {
        let blocks = self.dice.roll(7..=16);
        let length = blocks.min(self.dice.roll(10..=14));
        self.ground(start..start + length, floor..HEIGHT);
        self.block_rows(start..start + blocks, floor, start..start + blocks);
        length
    }

    /// Fills one lane of a dead end, and returns the column after it.
    fn lane(&mut self, mut site: Site) -> i32 {
        while site.room > 0 {
            let length = self.segment(site, [(Segment::Gap, 3 * self.difficulty)]);
            site.start += length;
            site.room -= length;
        }
        site.start
    }
}
