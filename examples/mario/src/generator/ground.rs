//! Tells the ground's crust from its inside, which nothing collides with.

use super::Kind;
use crate::level::{Cell, HEIGHT, Level, Tile};

/// Gives each ground cell its tile, by how many of its four corners lie wholly within ground.
pub fn shape(level: &mut Level, kind: Kind) {
    let plain = level.clone();
    let is_ground = |column: i32, row: i32| {
        plain.tile(column.clamp(0, plain.width() - 1), row.clamp(0, HEIGHT - 1)) == Tile::Ground
    };
    for Cell { column, row } in plain.cells().filter(|cell| is_ground(cell.column, cell.row)) {
        let buried_corners = [(-1, -1), (-1, 1), (1, -1), (1, 1)]
            .into_iter()
            .filter(|(dx, dy)| {
                is_ground(column + dx, row) && is_ground(column, row + dy) && is_ground(column + dx, row + dy)
            })
            .count();
        match (buried_corners, kind) {
            (3, _) => level.set_tile(column, row, Tile::Corner),
            (4, Kind::Overground) => level.set_tile(column, row, Tile::Fill),
            _ => {}
        }
    }
}
