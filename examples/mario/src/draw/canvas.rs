//! A screenful of pixels in a small palette.

use font8x8::legacy::BASIC_LEGACY;

use crate::game::{SCREEN_HEIGHT, SCREEN_WIDTH};

pub const WIDTH: i32 = SCREEN_WIDTH as i32;
pub const HEIGHT: i32 = SCREEN_HEIGHT as i32;
/// The side of one letter of art, in pixels.
pub const DOT: i32 = 2;

/// A colour, named by the letter that stands for it in art.
pub type Ink = u8;
pub const CLEAR: Ink = b'.';

pub const PALETTE: [(Ink, [u8; 3]); 16] = [
    (CLEAR, [0, 0, 0]),
    (b'k', [24, 24, 32]),    // black
    (b'w', [250, 250, 245]), // white
    (b's', [170, 214, 240]), // sky
    (b'a', [128, 132, 146]), // ash
    (b'e', [150, 104, 62]),  // earth
    (b'd', [96, 62, 40]),    // dark earth
    (b't', [240, 200, 156]), // tan
    (b'g', [64, 176, 80]),   // green
    (b'f', [24, 112, 64]),   // forest
    (b'h', [176, 212, 160]), // hazy green
    (b'r', [220, 52, 48]),   // red
    (b'o', [226, 122, 46]),  // orange
    (b'y', [252, 208, 48]),  // yellow
    (b'b', [40, 80, 200]),   // blue
    (b'm', [200, 48, 200]),  // magenta
];

pub fn palette_index(ink: Ink) -> u8 {
    PALETTE.iter().position(|(letter, _)| *letter == ink).unwrap_or(0) as u8
}

/// How art is turned before it is drawn.
#[derive(Clone, Copy, Default)]
pub struct Pose {
    pub mirrored: bool,
    pub upside_down: bool,
    /// What the art's `*` stands for.
    pub tint: Ink,
}

pub struct Canvas {
    /// Palette indices, row by row.
    pub pixels: Vec<u8>,
    /// The level's pixel at the left edge.
    pub camera: i32,
}

impl Canvas {
    pub fn new(background: Ink, camera: i32) -> Canvas {
        Canvas { pixels: vec![palette_index(background); (WIDTH * HEIGHT) as usize], camera }
    }

    pub fn fill(&mut self, (x, y): (i32, i32), (width, height): (i32, i32), ink: Ink) {
        let [left, right] = [x, x + width].map(|x| (x - self.camera).clamp(0, WIDTH));
        let index = palette_index(ink);
        for row in y.max(0)..(y + height).min(HEIGHT) {
            self.pixels[(row * WIDTH + left) as usize..(row * WIDTH + right) as usize].fill(index);
        }
    }

    pub fn line(&mut self, from: (i32, i32), to: (i32, i32), width: i32, ink: Ink) {
        let (across, down) = (to.0 - from.0, to.1 - from.1);
        let steps = across.abs().max(down.abs()).max(1);
        for step in 0..=steps {
            let (x, y) = (from.0 + across * step / steps, from.1 + down * step / steps);
            self.fill((x - width / 2, y - width / 2), (width, width), ink);
        }
    }

    /// Draws art, whose rows are separated by spaces, with the middle of its base at `(x, y)`.
    pub fn stamp(&mut self, art: &str, (x, y): (i32, i32), pose: Pose) {
        let height = art.split(' ').count() as i32;
        for (row, letters) in (0..).zip(art.split(' ')) {
            let width = letters.len() as i32;
            let top = y - DOT * if pose.upside_down { row + 1 } else { height - row };
            for (column, letter) in (0..).zip(letters.bytes()).filter(|(_, letter)| *letter != CLEAR) {
                let column = if pose.mirrored { width - 1 - column } else { column };
                let ink = if letter == b'*' { pose.tint } else { letter };
                self.fill((x + DOT * column - DOT * width / 2, top), (DOT, DOT), ink);
            }
        }
    }

    pub fn write(&mut self, text: &str, (x, y): (i32, i32), ink: Ink) {
        for (left, letter) in (x..).step_by(8).zip(text.bytes()) {
            for (row, bits) in (y..).zip(BASIC_LEGACY[usize::from(letter & 0x7f)]) {
                for column in (0..8).filter(|column| bits >> column & 1 == 1) {
                    self.fill((left + column, row), (1, 1), ink);
                }
            }
        }
    }
}
