//! Players and agents side by side, as heat maps and as an animation.

use std::{borrow::Cow, convert::Infallible, io};

use embedded_graphics::{
    mono_font::{MonoTextStyle, ascii::FONT_9X15},
    pixelcolor::Gray8,
    prelude::*,
    primitives::{Circle, PrimitiveStyle, Rectangle},
    text::{Baseline, Text},
};
use rustc_hash::FxHashMap;

use crate::{
    data::{Cell, Map, Origin, Track},
    metrics::longest,
};

const MARGIN: u32 = 16;
const CAPTION: u32 = 32;
/// A map is enlarged to about this many pixels, and captions get at least this width.
const PANEL: u32 = 432;
const MAX_FRAMES: usize = 300;
/// In hundredths of a second.
const FRAME_DELAY: u16 = 8;
/// How many earlier steps trail behind a walker.
const TAIL: usize = 5;

// Both pictures use one palette, and a "grey" is an index into it.
const PAPER: Gray8 = Gray8::new(0);
const INK: Gray8 = Gray8::new(1);
const WALL: Gray8 = Gray8::new(2);
const FLOOR: Gray8 = Gray8::new(3);
const HEADS: [Gray8; 2] = [Gray8::new(4), Gray8::new(5)];
const TAILS: [Gray8; 2] = [Gray8::new(6), Gray8::new(7)];
const NAMED_COLOURS: [[u8; 3]; 8] = [
    [255, 255, 255],
    [25, 25, 30],
    [70, 75, 88],
    [240, 240, 236],
    [20, 95, 175],
    [205, 85, 10],
    [160, 195, 230],
    [245, 195, 155],
];
const HEAT_STOPS: [[u8; 3]; 3] = [[255, 240, 180], [245, 135, 45], [135, 10, 40]];
const HEAT_LEVELS: u8 = 56;

/// Two populations on one map.
pub struct SideBySide<'a> {
    map: &'a Map,
    titles: [String; 2],
    populations: [&'a [&'a Track]; 2],
    /// Pixels along a cell.
    scale: u32,
}

impl<'a> SideBySide<'a> {
    /// Puts `players` on the left and `agents` on the right.
    pub fn new(map: &'a Map, origin: Origin, players: &'a [&'a Track], agents: &'a [&'a Track]) -> Self {
        let titles = [format!("{} {origin}", players.len()), format!("{} agents", agents.len())];
        let scale = (PANEL / map.width().max(map.height()).max(1) as u32).max(1);
        Self { map, titles, populations: [players, agents], scale }
    }

    /// A PNG of how often the average walker enters each cell, both sides on one scale.
    pub fn heat_maps(&self) -> io::Result<Vec<u8>> {
        let entries = self.populations.map(entries_per_walker);
        let most = entries.iter().flat_map(|cells| cells.values()).copied().fold(0.0, f64::max);
        let mut canvas = self.background();
        for (side, cells) in entries.iter().enumerate() {
            for (&cell, entries) in cells {
                canvas.fill(self.square(side, cell), heat(entries / most));
            }
        }
        self.draw_legend(&mut canvas, most);

        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, canvas.size.width, canvas.size.height);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette());
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&canvas.pixels)?;
        writer.finish()?;
        Ok(bytes)
    }

    /// A looping GIF of both populations. Long walks skip steps.
    pub fn animation(&self) -> io::Result<Vec<u8>> {
        let background = self.background();
        let side = |pixels| u16::try_from(pixels).map_err(io::Error::other);
        let (width, height) = (side(background.size.width)?, side(background.size.height)?);
        let mut encoder =
            gif::Encoder::new(Vec::new(), width, height, &palette()).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        let steps = longest(self.populations.iter().copied().flatten().copied());
        let stride = steps.div_ceil(MAX_FRAMES).max(1);
        for step in (0..steps).step_by(stride).chain([steps]) {
            let mut canvas = background.clone();
            self.draw_walkers(&mut canvas, step);
            canvas.write(&format!("step {step} of {steps}"), self.footer());
            let buffer = Cow::Owned(canvas.pixels);
            let frame = gif::Frame { width, height, delay: FRAME_DELAY, buffer, ..gif::Frame::default() };
            encoder.write_frame(&frame).map_err(io::Error::other)?;
        }
        encoder.into_inner().map_err(io::Error::other)
    }

    fn background(&self) -> Canvas {
        let size = Size::new(self.corner(2).x as u32, self.footer().y as u32 + CAPTION);
        let mut canvas = Canvas { size, pixels: vec![PAPER.luma(); (size.width * size.height) as usize] };
        for (side, title) in self.titles.iter().enumerate() {
            let corner = self.corner(side);
            canvas.write(title, Point::new(corner.x, 9));
            canvas.fill(Rectangle::new(corner, self.map_size()).offset(2), WALL);
            self.map.open_cells().for_each(|cell| canvas.fill(self.square(side, cell), FLOOR));
        }
        canvas
    }

    fn draw_legend(&self, canvas: &mut Canvas, most: f64) {
        let mut pen = canvas.write("entries per walker: 0 ", self.footer());
        for level in 0..HEAT_LEVELS {
            let share = f64::from(level) / f64::from(HEAT_LEVELS - 1);
            canvas.fill(Rectangle::new(pen, Size::new(3, 15)), heat(share));
            pen.x += 3;
        }
        canvas.write(&format!(" {most:.1}"), pen);
    }

    fn draw_walkers(&self, canvas: &mut Canvas, step: usize) {
        for (side, tracks) in self.populations.iter().enumerate() {
            for age in (0..=TAIL).rev() {
                let (colour, shrink) = if age == 0 { (HEADS[side], 1) } else { (TAILS[side], 2) };
                for track in *tracks {
                    let centre = self.square(side, track.at(step.saturating_sub(age))).center();
                    let dot = Circle::with_center(centre, (self.scale * 7 / 8 / shrink).max(3));
                    let Ok(()) = dot.into_styled(PrimitiveStyle::with_fill(colour)).draw(canvas);
                }
            }
        }
    }

    fn map_size(&self) -> Size {
        Size::new(self.map.width() as u32, self.map.height() as u32) * self.scale
    }

    fn corner(&self, side: usize) -> Point {
        let panel = self.map_size().width.max(PANEL) + MARGIN;
        Point::new((MARGIN + side as u32 * panel) as i32, CAPTION as i32)
    }

    fn footer(&self) -> Point {
        self.corner(0) + Size::new(0, self.map_size().height + 12)
    }

    fn square(&self, side: usize, cell: Cell) -> Rectangle {
        let corner = self.corner(side) + Point::new(cell.x, cell.y) * self.scale as i32;
        Rectangle::new(corner, Size::new_equal(self.scale))
    }
}

fn entries_per_walker(tracks: &[&Track]) -> FxHashMap<Cell, f64> {
    let mut entries = FxHashMap::default();
    for stay in tracks.iter().flat_map(|track| track.cells().chunk_by(PartialEq::eq)) {
        *entries.entry(stay[0]).or_default() += 1.0 / tracks.len() as f64;
    }
    entries
}

/// The colour for a share of the busiest cell's entries.
fn heat(share: f64) -> Gray8 {
    Gray8::new(NAMED_COLOURS.len() as u8 + (share * f64::from(HEAT_LEVELS - 1)).round() as u8)
}

fn palette() -> Vec<u8> {
    let per_stretch = i32::from(HEAT_LEVELS) / (HEAT_STOPS.len() as i32 - 1);
    let ramp = HEAT_STOPS.windows(2).flat_map(|ends| {
        (0..per_stretch).map(move |level| {
            [0, 1, 2].map(|channel| {
                let (from, to) = (i32::from(ends[0][channel]), i32::from(ends[1][channel]));
                (from + (to - from) * level / per_stretch) as u8
            })
        })
    });
    NAMED_COLOURS.into_iter().chain(ramp).flatten().collect()
}

/// A picture of palette indices.
#[derive(Clone)]
struct Canvas {
    size: Size,
    pixels: Vec<u8>,
}

impl Canvas {
    fn fill(&mut self, area: Rectangle, colour: Gray8) {
        let Ok(()) = self.fill_solid(&area, colour);
    }

    /// Returns where the next text would start.
    fn write(&mut self, text: &str, at: Point) -> Point {
        let style = MonoTextStyle::new(&FONT_9X15, INK);
        let Ok(next) = Text::with_baseline(text, at, style, Baseline::Top).draw(self);
        next
    }
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        self.size
    }
}

impl DrawTarget for Canvas {
    type Color = Gray8;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Gray8>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        for Pixel(Point { x, y }, colour) in pixels {
            if (x as u32) < self.size.width && (y as u32) < self.size.height {
                self.pixels[y as usize * self.size.width as usize + x as usize] = colour.luma();
            }
        }
        Ok(())
    }
}
