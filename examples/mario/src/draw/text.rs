//! One frame of a game as characters.

use std::fmt;

use super::canvas::{Ink, PALETTE, palette_index};
use super::{art, status_line, visible_columns};
use crate::game::{Game, Kind, Side, Sprite};
use crate::level::{Cell, HEIGHT, Tile};
use crate::nav::Navigator;

/// One cell of the level: two columns of a terminal, which makes it about square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glyph {
    /// Two characters.
    pub text: &'static str,
    /// Their red, green and blue.
    pub colour: [u8; 3],
}

/// What the camera shows, in 42 columns and 16 lines. `Display` writes it without colour.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextFrame {
    /// The score, coins, time and outcome.
    pub status: String,
    /// The level's rows, from the top.
    pub rows: Vec<Vec<Glyph>>,
}

impl TextFrame {
    /// The game as it is now, with the navigator's nodes and path if one is given.
    pub fn new(game: &Game, navigator: Option<&Navigator>) -> TextFrame {
        let (level, columns) = (game.level(), visible_columns(game));
        let tiles = |row| columns.clone().map(|column| tile(level.tile(column, row))).collect();
        let mut rows: Vec<Vec<Glyph>> = (0..HEIGHT).map(tiles).collect();
        let mut put = |Cell { column, row }, glyph| {
            if columns.contains(&column) && (0..HEIGHT).contains(&row) {
                rows[row as usize][(column - columns.start) as usize] = glyph;
            }
        };
        if let Some(navigator) = navigator {
            navigator.nodes(columns.clone()).for_each(|node| put(node, glyph("· ", b'a')));
            navigator.path().iter().for_each(|&node| put(node, glyph("• ", b'r')));
        }
        let above = |cell: Cell| Cell::new(cell.column, cell.row - 1);
        put(above(level.exit), glyph("|>", b'm'));
        for one in game.sprites() {
            let hidden = one.kind == Kind::Flower
                && level.tile(one.body.cell().column, one.body.cell().row) != Tile::Empty;
            if !hidden {
                put(one.body.cell(), sprite(one));
            }
        }
        let mario = game.mario();
        let (feet, tint) = (mario.body.cell(), art::mario_tint(mario));
        let head = glyph(if mario.facing == Side::Left { "<M" } else { "M>" }, tint);
        if mario.is_big() && !mario.ducking {
            put(above(feet), head);
            put(feet, glyph("/\\", tint));
        } else {
            put(feet, head);
        }
        TextFrame { status: status_line(game), rows }
    }
}

impl fmt::Display for TextFrame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.status)?;
        self.rows
            .iter()
            .try_for_each(|row| writeln!(f, "{}", row.iter().map(|glyph| glyph.text).collect::<String>()))
    }
}

fn glyph(text: &'static str, ink: Ink) -> Glyph {
    Glyph { text, colour: PALETTE[usize::from(palette_index(ink))].1 }
}

fn tile(tile: Tile) -> Glyph {
    match tile {
        Tile::Empty => glyph("  ", b'w'),
        Tile::Ground => glyph("██", b'e'),
        Tile::Corner | Tile::Fill => glyph("▓▓", b'd'),
        Tile::Platform => glyph("▀▀", b'g'),
        Tile::Hill => glyph("░░", b'f'),
        Tile::Stair | Tile::Used => glyph("▓▓", b'a'),
        Tile::Brick | Tile::CoinBrick | Tile::ItemBrick => glyph("▒▒", b'o'),
        Tile::CoinQuestion | Tile::ItemQuestion => glyph("??", b'y'),
        Tile::Coin => glyph("()", b'y'),
        Tile::TubeTopLeft => glyph("╔═", b'g'),
        Tile::TubeTopRight => glyph("═╗", b'g'),
        Tile::TubeLeft => glyph("║ ", b'g'),
        Tile::TubeRight => glyph(" ║", b'g'),
        Tile::Cannon => glyph("╞╡", b'a'),
        Tile::Pedestal => glyph("││", b'a'),
    }
}

fn sprite(sprite: &Sprite) -> Glyph {
    let text = match (sprite.kind, sprite.winged) {
        _ if sprite.is_dead() => "xx",
        (Kind::Goomba, false) => "gg",
        (Kind::Goomba, true) => "g^",
        (Kind::RedKoopa | Kind::GreenKoopa, false) => "kk",
        (Kind::RedKoopa | Kind::GreenKoopa, true) => "k^",
        (Kind::Spiky, false) => "ss",
        (Kind::Spiky, true) => "s^",
        (Kind::Bullet, _) if sprite.facing == Side::Left => "<=",
        (Kind::Bullet, _) => "=>",
        (Kind::Flower, _) => "\\/",
        (Kind::Shell, _) => "@@",
        (Kind::Mushroom | Kind::FireFlower, _) => "++",
        (Kind::Fireball, _) => "* ",
    };
    glyph(text, art::sprite_tint(sprite.kind))
}
