//! Blocks, coins and enemies over a stretch of floor.

use std::ops::Range;

use super::Builder;
use crate::level::{Enemy, Spawn, Tile};

/// Rows from a floor to the blocks over it, which are the floor of the next storey.
const STOREY: i32 = 4;

impl Builder {
    pub(super) fn decorate(&mut self, columns: Range<i32>, floor: i32) {
        let span = self.within_margins(&columns);
        if self.dice.chance(1, self.difficulty + 1) {
            self.enemy_line(inside(&columns), floor - 1);
            self.coin_row(inside(&span), floor - 2);
        }
        self.block_rows(columns, floor, span);
    }

    /// Builds storeys up to the sky. The first covers `span`; the others draw their own margins.
    pub(super) fn block_rows(&mut self, columns: Range<i32>, mut floor: i32, mut span: Range<i32>) {
        while floor > STOREY {
            if !inside(&span).is_empty() {
                for column in span.clone() {
                    // A line needs free air, so the storey's coins end its chances.
                    if self.dice.chance(1, 4) {
                        self.enemy_line(inside(&columns), floor - 1);
                    }
                    let may_ask = column != columns.start + 1 && column != columns.end - 2;
                    self.block(column, floor - STOREY, may_ask);
                    self.coin_row(inside(&span), floor - 2);
                }
            }
            floor -= STOREY;
            span = self.within_margins(&columns);
        }
    }

    pub(super) fn enemy_line(&mut self, columns: Range<i32>, row: i32) {
        if !columns.clone().all(|column| self.is_clear(column, row - 1..row + 1)) {
            return;
        }
        let kinds = [Enemy::Goomba, Enemy::GreenKoopa, Enemy::RedKoopa, Enemy::Spiky];
        let last_kind = match self.difficulty {
            0 => 0,
            1 | 2 => 2,
            _ => 3,
        };
        for column in columns {
            if self.dice.chance(self.difficulty + 1, 35) {
                let enemy = kinds[self.dice.roll(0..=last_kind) as usize];
                let winged = self.dice.chance(self.difficulty, 35);
                self.level.set_spawn(column, row, Some(Spawn { enemy, winged }));
            }
        }
    }

    pub(super) fn put_if_empty(&mut self, column: i32, row: i32, tile: Tile) {
        if self.level.tile(column, row) == Tile::Empty {
            self.level.set_tile(column, row, tile);
        }
    }

    fn block(&mut self, column: i32, row: i32, may_ask: bool) {
        let holds_item = self.dice.chance(1, 4);
        let filled = |item, coin| if holds_item { item } else { coin };
        let tile = if may_ask && self.dice.chance(1, 3) {
            filled(Tile::ItemQuestion, Tile::CoinQuestion)
        } else if self.dice.chance(1, 4) {
            filled(Tile::ItemBrick, Tile::CoinBrick)
        } else if self.dice.chance(1, 2) {
            Tile::Brick
        } else {
            return;
        };
        if row >= STOREY && self.is_clear(column, row - 3..row + 1) {
            self.level.set_tile(column, row, tile);
        }
    }

    fn coin_row(&mut self, columns: Range<i32>, row: i32) {
        if columns.len() > 1 {
            for column in columns {
                self.put_if_empty(column, row, Tile::Coin);
            }
        }
    }

    fn is_clear(&self, column: i32, mut rows: Range<i32>) -> bool {
        rows.all(|row| self.level.tile(column, row) == Tile::Empty)
    }

    fn within_margins(&mut self, columns: &Range<i32>) -> Range<i32> {
        columns.start + self.dice.roll(0..=3)..columns.end - self.dice.roll(0..=3)
    }
}

fn inside(columns: &Range<i32>) -> Range<i32> {
    columns.start + 1..columns.end - 1
}
