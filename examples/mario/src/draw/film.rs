//! Writes frames as an animated GIF.

use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::canvas::{CLEAR, Canvas, HEIGHT, PALETTE, WIDTH, palette_index};
use super::scene;
use crate::game::{FRAMES_PER_SECOND, Game};
use crate::nav::Navigator;

const HUNDREDTHS_ON_THE_OUTCOME: u32 = 200;

/// A looping GIF of 320 by 240 pixels, played at the game's own speed.
pub struct Film<W: Write> {
    encoder: Encoder<W>,
    previous: Option<Canvas>,
    frames: u32,
}

impl<W: Write> Film<W> {
    /// Starts a film. Give it a buffered writer.
    pub fn new(writer: W) -> io::Result<Film<W>> {
        let colours = PALETTE.map(|(_, colour)| colour);
        let mut encoder = Encoder::new(writer, WIDTH as u16, HEIGHT as u16, colours.as_flattened())
            .map_err(io::Error::other)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Film { encoder, previous: None, frames: 0 })
    }

    /// Adds the game as it is now, with the navigator's graph and path if one is given.
    pub fn add_frame(&mut self, game: &Game, navigator: Option<&Navigator>) -> io::Result<()> {
        let canvas = scene::paint(game, navigator);
        let clear = palette_index(CLEAR);
        // While the camera rests, the few pixels that changed compress far better than all of them.
        let pixels = match self.previous.take().filter(|previous| previous.camera == canvas.camera) {
            Some(previous) => std::iter::zip(&canvas.pixels, previous.pixels)
                .map(|(&now, before)| if now == before { clear } else { now })
                .collect(),
            None => canvas.pixels.clone(),
        };
        // A GIF counts in hundredths of a second, so delays vary to keep time.
        let hundredths = |frames| frames * 100 / FRAMES_PER_SECOND;
        let delay = match game.outcome() {
            Some(_) => HUNDREDTHS_ON_THE_OUTCOME,
            None => hundredths(self.frames + 1) - hundredths(self.frames),
        };
        let frame = Frame {
            delay: delay as u16,
            dispose: DisposalMethod::Keep,
            ..Frame::from_indexed_pixels(WIDTH as u16, HEIGHT as u16, pixels, Some(clear))
        };
        self.previous = Some(canvas);
        self.frames += 1;
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }

    /// Ends the film, and returns the flushed writer.
    pub fn finish(self) -> io::Result<W> {
        let mut writer = self.encoder.into_inner().map_err(io::Error::other)?;
        writer.flush()?;
        Ok(writer)
    }
}
