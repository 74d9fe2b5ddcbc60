//! Random levels, distributed like those of the benchmark's generator.
//!
//! A seed gives the same level on every platform, but not the level that the
//! benchmark makes from that seed.
//!
//! ```
//! use mario::generator::{Kind, Recipe, mapset};
//!
//! let recipe = Recipe { difficulty: 2, kind: Kind::Underground, ..Recipe::new(7) };
//! assert_eq!(recipe.generate()?, mapset(7)[5]);
//! # Ok::<(), mario::generator::RecipeError>(())
//! ```

mod decoration;
mod dice;
mod ground;
mod segments;

use std::ops::RangeInclusive;

use crate::level::{Cell, Level, MAX_WIDTH};
use dice::Dice;

/// The difficulties that can be generated.
pub const DIFFICULTIES: RangeInclusive<u8> = 0..=4;
/// The lengths that can be generated, in columns.
pub const LENGTHS: RangeInclusive<i32> = 32..=MAX_WIDTH;

/// No segment starts in this many last columns, so the longest still leaves room for the exit.
const RESERVED_COLUMNS: i32 = 64;
const RUN_UP_TO_EXIT: i32 = 8;

/// The benchmark's level types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Type 0: open sky and hills.
    #[default]
    Overground = 0,
    /// Type 1: a ceiling, and no hills.
    Underground = 1,
}

/// Everything that decides a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Recipe {
    /// Any number. Neighbouring seeds give unrelated levels.
    pub seed: u64,
    /// Within [`DIFFICULTIES`].
    pub difficulty: u8,
    /// Overground or underground.
    pub kind: Kind,
    /// Columns, within [`LENGTHS`].
    pub length: i32,
}

/// A recipe that asks for what cannot be generated.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RecipeError {
    /// Outside [`DIFFICULTIES`].
    #[error("difficulty {0} is not between {min} and {max}", min = DIFFICULTIES.start(), max = DIFFICULTIES.end())]
    Difficulty(u8),
    /// Outside [`LENGTHS`].
    #[error("length {0} is not between {min} and {max} columns", min = LENGTHS.start(), max = LENGTHS.end())]
    Length(i32),
}

/// How many segments of some kinds went into a level, which its tiles alone do not tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Segments {
    /// Forks into two lanes, one of them walled off.
    pub dead_ends: u32,
    /// Holes in either lane of a dead end.
    pub gaps: u32,
    /// Stretches with one-way platforms.
    pub hills: u32,
}

impl Recipe {
    /// An overground level of difficulty 0 with the paper's 320 columns.
    pub fn new(seed: u64) -> Recipe {
        Recipe { seed, difficulty: 0, kind: Kind::Overground, length: 320 }
    }

    /// The ten recipes of a mapset: each difficulty in turn, overground then underground.
    pub fn mapset(seed: u64) -> impl Iterator<Item = Recipe> {
        DIFFICULTIES.flat_map(move |difficulty| {
            [Kind::Overground, Kind::Underground].map(|kind| Recipe { difficulty, kind, ..Recipe::new(seed) })
        })
    }

    /// Makes the level.
    pub fn generate(&self) -> Result<Level, RecipeError> {
        self.generate_counted().map(|(level, _)| level)
    }

    /// Makes the level, and tells what it was made of.
    pub fn generate_counted(&self) -> Result<(Level, Segments), RecipeError> {
        if !DIFFICULTIES.contains(&self.difficulty) {
            return Err(RecipeError::Difficulty(self.difficulty));
        }
        if !LENGTHS.contains(&self.length) {
            return Err(RecipeError::Length(self.length));
        }
        Ok(Builder::build(self))
    }
}

/// The ten levels of [`Recipe::mapset`].
pub fn mapset(seed: u64) -> Vec<Level> {
    Recipe::mapset(seed).map(|recipe| Builder::build(&recipe).0).collect()
}

/// A level in the making.
struct Builder {
    level: Level,
    dice: Dice,
    difficulty: i32,
    kind: Kind,
    counts: Segments,
}

impl Builder {
    fn build(recipe: &Recipe) -> (Level, Segments) {
        let variant = u64::from(recipe.difficulty) * 2 + recipe.kind as u64;
        let mut builder = Builder {
            level: Level::new(recipe.length),
            dice: Dice::new(recipe.seed, variant),
            difficulty: recipe.difficulty.into(),
            kind: recipe.kind,
            counts: Segments::default(),
        };
        builder.lay_out();
        ground::shape(&mut builder.level, recipe.kind);
        (builder.level, builder.counts)
    }

    fn lay_out(&mut self) {
        let width = self.level.width();
        let mut column = self.dice.roll(10..=14);
        self.flat(0..column);
        while column < width - RESERVED_COLUMNS {
            column += self.open_segment(column);
        }
        let floor = self.flat(column..width);
        self.level.exit = Cell::new(column + RUN_UP_TO_EXIT, floor);
        if self.kind == Kind::Underground {
            self.ground(0..1, 0..1);
            self.ground(5..width, 0..1);
        }
    }
}
