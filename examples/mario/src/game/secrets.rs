//! For tests of fair play: a game that looks the same to an agent, and differs in all else.

use super::sprite::Life;
use super::{Game, Grid, SIGHT, Zoom};
use crate::level::{Cell, Level, Spawn, Tile};

impl Game {
    pub(crate) fn with_other_secrets(&self) -> Game {
        let mut other = self.clone();
        other.level = self.level_with_other_secrets();
        other.world_clock += 37;
        other.frozen ^= true;
        other.mario.change_secrets();
        for sprite in &mut other.sprites {
            (sprite.body.vx, sprite.body.vy) = (5.0 - sprite.body.vx, -7.0);
            sprite.body.on_ground ^= true;
            sprite.facing = sprite.facing.opposite();
            sprite.life = if sprite.is_dead() { Life::Alive } else { Life::Falling(9) };
            sprite.winged ^= true;
            sprite.still ^= true;
            sprite.carried ^= true;
            (sprite.id, sprite.timer, sprite.rest_y) = (0, 39, 0.0);
            if !sprite.kind.is_enemy() {
                sprite.body.x += 40.0;
            }
        }
        assert_eq!(other.grids(), self.grids());
        other
    }

    fn grids(&self) -> [Grid; 2] {
        [self.scene(Zoom::Grouped), self.enemies(Zoom::Exact)]
    }

    /// A level that ends soon after the grid, is solid outside it, and has other things in its blocks.
    fn level_with_other_secrets(&self) -> Level {
        let mut level = Level::new(self.feet.column + SIGHT + 4);
        for Cell { column, row } in level.cells().filter(|cell| cell.column > self.feet.column - 2 * SIGHT) {
            let is_hidden = (column - self.feet.column).abs() > SIGHT || (row - self.feet.row).abs() > SIGHT;
            let tile = match self.level.tile(column, row) {
                _ if is_hidden => Tile::Stair,
                Tile::Brick => Tile::ItemBrick,
                Tile::CoinBrick | Tile::ItemBrick => Tile::Brick,
                Tile::CoinQuestion => Tile::ItemQuestion,
                Tile::ItemQuestion => Tile::CoinQuestion,
                tile => tile,
            };
            level.set_tile(column, row, tile);
        }
        level.set_spawn(self.feet.column + 2, self.feet.row, Spawn::from_symbol('s'));
        level
    }
}
