//! A map with the players who walked it.

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

use tickwood::display_path;

use super::{Map, Trace, read_text, trace_file::TraceFile};
use crate::FileError;

/// Where an area's traces come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A trace file.
    Recorded,
    /// This program's own simulated players.
    Simulated,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Recorded => "recorded players",
            Self::Simulated => "simulated players",
        })
    }
}

/// A map with the players who walked it.
#[derive(Clone, Debug)]
pub struct Area {
    /// What reports call it.
    pub name: String,
    /// Whether the players are recorded or simulated.
    pub origin: Origin,
    /// The map of every trace.
    pub map: Arc<Map>,
    /// One trace a player.
    pub traces: Vec<Trace>,
}

impl Area {
    /// The files that [`load`](Self::load) reads: the trace CSV, and its map.
    pub fn files(csv: &Path) -> [PathBuf; 2] {
        [csv.to_owned(), csv.with_extension("map")]
    }

    /// Reads a trace CSV and the `.map` of the same name beside it.
    pub fn load(csv: impl AsRef<Path>) -> Result<Self, FileError> {
        let csv = csv.as_ref();
        let (text, name) = (read_text(csv)?, display_path(csv));
        let file = TraceFile::parse(&text, &name)?;
        let [_, map_path] = Self::files(csv);
        let map_text = read_text(&map_path)
            .map_err(|error| FileError::new(&name, format_args!("cannot read the map beside it: {error}")))?;
        let map = Map::parse(&map_text, &display_path(&map_path))?;
        let traces = file.traces(&map)?;
        if traces.iter().all(|trace| trace.legs().iter().all(|leg| leg.tally.moves == 0)) {
            return Err(FileError::new(name, "no player makes a move on the way to a goal"));
        }
        Ok(Self { name, origin: Origin::Recorded, map, traces })
    }
}
