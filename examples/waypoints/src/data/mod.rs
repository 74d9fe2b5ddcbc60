//! Maps, paths and recorded walks, and the files that hold them.

mod area;
mod grid;
mod input;
mod map;
mod map_file;
mod path;
mod trace;
mod trace_file;
mod walk;

pub use area::{Area, Origin};
pub use grid::{Cell, Direction, Turn};
pub(crate) use input::read_text;
pub use map::Map;
pub use path::Path;
pub use trace::{Leg, Row, RowError, Trace};
pub use walk::{Tally, Track, Walk};
