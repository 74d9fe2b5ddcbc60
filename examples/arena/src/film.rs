//! A game as an animated GIF.

use std::convert::Infallible;
use std::io::Write;
use std::iter::zip;

use embedded_graphics::mono_font::{MonoTextStyle, ascii::FONT_7X13};
use embedded_graphics::pixelcolor::Gray8;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, Line, Polyline, PrimitiveStyle, Rectangle};
use embedded_graphics::text::Text;
use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use crate::game::{Game, Outcome};
use crate::world::{BODY_RADIUS, Enemy, GOAL, LETHAL_HITS, TICK, Vector};

const WIDTH: u16 = 640;
const HEIGHT: u16 = 400;
const PIXELS_PER_METRE: f64 = 9.0;
const TICKS_PER_FRAME: u32 = 5;
/// The film runs at twice the game's speed.
const HUNDREDTHS_PER_FRAME: u16 = (TICK.as_millis() as u32 * TICKS_PER_FRAME / 10 / 2) as u16;
const HUNDREDTHS_ON_THE_OUTCOME: u16 = 300;

/// An index into [`PALETTE`].
#[derive(Clone, Copy)]
enum Ink {
    Ground,
    Black,
    Hero,
    Trail,
    Enemy,
    Dead,
    Goal,
    Unchanged,
}

const PALETTE: [[u8; 3]; 8] = [
    [246, 244, 238],
    [30, 30, 30],
    [205, 50, 30],
    [235, 170, 155],
    [0, 140, 100],
    [150, 150, 150],
    [30, 90, 210],
    [0, 0, 0],
];

impl Ink {
    fn colour(self) -> Gray8 {
        Gray8::new(self as u8)
    }

    fn fill(self) -> PrimitiveStyle<Gray8> {
        PrimitiveStyle::with_fill(self.colour())
    }

    fn stroke(self) -> PrimitiveStyle<Gray8> {
        PrimitiveStyle::with_stroke(self.colour(), 1)
    }
}

/// A looping GIF of the field from above.
pub struct Film<W: Write> {
    encoder: Encoder<W>,
    previous: Vec<u8>,
    trail: Vec<Point>,
    ticks: u32,
}

impl<W: Write> Film<W> {
    /// Starts a film.
    pub fn new(writer: W) -> Result<Film<W>, EncodingError> {
        let mut encoder = Encoder::new(writer, WIDTH, HEIGHT, PALETTE.as_flattened())?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Film { encoder, previous: Canvas::filled(Ink::Unchanged).0, trail: Vec::new(), ticks: 0 })
    }

    /// Call it after every tick. It keeps every fifth, and the last.
    pub fn record(&mut self, game: &Game) -> Result<(), EncodingError> {
        self.ticks += 1;
        let delay = match game.outcome() {
            Some(_) => HUNDREDTHS_ON_THE_OUTCOME,
            None if self.ticks % TICKS_PER_FRAME == 1 => HUNDREDTHS_PER_FRAME,
            None => return Ok(()),
        };
        self.trail.push(on_screen(game.world().hero.position));
        self.trail.dedup();
        let mut canvas = Canvas::filled(Ink::Ground);
        let Ok(()) = canvas.paint(game, &self.trail);
        // The few pixels that changed compress far better than all of them.
        let unchanged = Ink::Unchanged as u8;
        let changes =
            zip(&canvas.0, &self.previous).map(|(&now, &was)| if now == was { unchanged } else { now });
        let frame = Frame::from_indexed_pixels(WIDTH, HEIGHT, changes.collect::<Vec<_>>(), Some(unchanged));
        self.previous = canvas.0;
        self.encoder.write_frame(&Frame { delay, dispose: DisposalMethod::Keep, ..frame })
    }

    /// Ends the film, and returns the writer.
    pub fn finish(self) -> Result<W, EncodingError> {
        self.encoder.into_inner()
    }
}

fn on_screen(place: Vector) -> Point {
    let offset = ((place - GOAL / 2.0) * PIXELS_PER_METRE).round();
    Point::new(i32::from(WIDTH / 2) + offset.x as i32, i32::from(HEIGHT / 2) - offset.y as i32)
}

/// One [`Ink`] for each pixel, row by row.
struct Canvas(Vec<u8>);

impl Canvas {
    const BODY: u32 = (2.0 * BODY_RADIUS * PIXELS_PER_METRE) as u32;

    fn filled(ink: Ink) -> Canvas {
        Canvas(vec![ink as u8; usize::from(WIDTH) * usize::from(HEIGHT)])
    }

    fn paint(&mut self, game: &Game, trail: &[Point]) -> Result<(), Infallible> {
        let world = game.world();
        Polyline::new(trail).into_styled(Ink::Trail.stroke()).draw(self)?;
        Rectangle::with_center(on_screen(GOAL), Size::new_equal(Self::BODY + 2))
            .into_styled(Ink::Goal.fill())
            .draw(self)?;
        world.enemies.iter().try_for_each(|enemy| self.enemy(enemy))?;
        // The ring tells her from the enemies without colour.
        let hero = on_screen(world.hero.position);
        Circle::with_center(hero, Self::BODY).into_styled(Ink::Hero.fill()).draw(self)?;
        Circle::with_center(hero, Self::BODY + 6).into_styled(Ink::Black.stroke()).draw(self)?;
        for bullet in &world.bullets {
            Circle::with_center(on_screen(bullet.body.position), 4)
                .into_styled(Ink::Black.fill())
                .draw(self)?;
        }
        let style = MonoTextStyle::new(&FONT_7X13, Ink::Black.colour());
        Text::new(&caption(game), Point::new(10, 18), style).draw(self).map(drop)
    }

    /// A disc under one dot for each bullet that it can still take, or a cross.
    fn enemy(&mut self, enemy: &Enemy) -> Result<(), Infallible> {
        let centre = on_screen(enemy.body.position);
        if !enemy.is_alive() {
            return [Point::new(3, 3), Point::new(3, -3)].into_iter().try_for_each(|arm| {
                Line::new(centre - arm, centre + arm).into_styled(Ink::Dead.stroke()).draw(self)
            });
        }
        for life in 0..(LETHAL_HITS - enemy.hits) as i32 {
            let corner = centre + Point::new(3 * life - 4, -8);
            Rectangle::new(corner, Size::new_equal(2)).into_styled(Ink::Black.fill()).draw(self)?;
        }
        Circle::with_center(centre, Self::BODY).into_styled(Ink::Enemy.fill()).draw(self)
    }
}

fn caption(game: &Game) -> String {
    let (metrics, health) = (game.metrics(), game.world().health);
    let ending = match game.outcome() {
        None => "",
        Some(Outcome::Reached) => "reached the item",
        Some(Outcome::Died) => "died",
        Some(Outcome::TimedOut) => "ran out of time",
    };
    format!(
        "{:5.1} s   health {health:<3}   bullets {:<3}   kills {:<2}   {ending}",
        metrics.time, metrics.bullets, metrics.kills
    )
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        Size::new(WIDTH.into(), HEIGHT.into())
    }
}

impl DrawTarget for Canvas {
    type Color = Gray8;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Gray8>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        let screen = self.bounding_box();
        for Pixel(at, ink) in pixels.into_iter().filter(|pixel| screen.contains(pixel.0)) {
            self.0[at.y as usize * usize::from(WIDTH) + at.x as usize] = ink.luma();
        }
        Ok(())
    }
}
