//! The level file: 15 rows of characters, then one setting a line.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use tickwood::display_path;

use super::{Cell, HEIGHT, Level, MAX_WIDTH, Mode, Spawn, Tile};

/// Why a level could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", self.place())]
pub struct LevelError {
    file: Option<PathBuf>,
    line: Option<usize>,
    cause: String,
}

impl LevelError {
    fn new(line: Option<usize>, cause: String) -> LevelError {
        LevelError { file: None, line, cause }
    }

    fn place(&self) -> String {
        let file = display_path(self.file.as_deref().unwrap_or(Path::new("level")));
        match self.line {
            Some(line) => format!("{file}:{line}"),
            None => file.to_string(),
        }
    }
}

impl Level {
    /// Reads a level file.
    pub fn load(path: impl AsRef<Path>) -> Result<Level, LevelError> {
        let path = path.as_ref();
        crate::text_file::read(path)
            .map_err(|error| LevelError::new(None, error.to_string()))
            .and_then(|text| text.parse())
            .map_err(|error| LevelError { file: Some(path.to_owned()), ..error })
    }

    /// Reads every `.txt` file in a folder, in the order of their names.
    pub fn load_folder(folder: impl AsRef<Path>) -> Result<Vec<(PathBuf, Level)>, LevelError> {
        let folder = folder.as_ref();
        let fault = |cause| LevelError { file: Some(folder.to_owned()), line: None, cause };
        let mut paths: Vec<PathBuf> = std::fs::read_dir(folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
            .map_err(|error| fault(error.to_string()))?;
        paths.retain(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("txt")));
        if paths.is_empty() {
            return Err(fault("this folder has no level files (*.txt)".into()));
        }
        paths.sort();
        paths.into_iter().map(|path| Level::load(&path).map(|level| (path, level))).collect()
    }

    fn read_row(&mut self, row: i32, text: &str) -> Result<(), String> {
        for (column, symbol) in (0..).zip(text.chars()) {
            let spawn = Spawn::from_symbol(symbol);
            let tile = spawn.map(Spawn::usual_tile).or_else(|| Tile::from_symbol(symbol));
            let tile = tile.ok_or_else(|| {
                let tiles: String = Tile::ALL.map(Tile::symbol).iter().collect();
                format!("{symbol:?} in column {column} is neither a tile ({tiles}) nor an enemy (grksGRKSF)")
            })?;
            self.set_tile(column, row, tile);
            self.set_spawn(column, row, spawn);
        }
        match text.chars().count() {
            cells if cells == self.width() as usize => Ok(()),
            cells => Err(format!("this row has {cells} cells, but the first has {}", self.width())),
        }
    }

    fn read_setting(&mut self, keyword: &str, text: &str) -> Result<(), String> {
        let values: Vec<&str> = text.split_whitespace().skip(1).collect();
        match (keyword, values.as_slice()) {
            ("exit", [column, row]) => self.exit = self.read_cell(column, row)?,
            ("under", [column, row, symbol]) => {
                let cell = self.read_cell(column, row)?;
                let tile = symbol.parse().ok().and_then(Tile::from_symbol);
                let tile = tile.ok_or_else(|| format!("`{symbol}` is not a tile"))?;
                self.set_tile(cell.column, cell.row, tile);
            }
            ("mode", ["0"]) => self.mode = Mode::Small,
            ("mode", ["1"]) => self.mode = Mode::Big,
            ("mode", ["2"]) => self.mode = Mode::Fire,
            ("enemies", ["0"]) => self.enemies = false,
            ("enemies", ["1"]) => self.enemies = true,
            ("exit", _) => return Err("expected `exit COLUMN ROW`".into()),
            ("under", _) => return Err("expected `under COLUMN ROW TILE`".into()),
            ("mode", _) => return Err("the mode is 0 (small), 1 (big) or 2 (fire)".into()),
            _ => return Err("expected `enemies 0` or `enemies 1`".into()),
        }
        Ok(())
    }

    fn read_cell(&self, column: &str, row: &str) -> Result<Cell, String> {
        let index = |name: &str, text: &str, count: i32| {
            let index = text.parse().ok().filter(|index| (0..count).contains(index));
            index.ok_or_else(|| format!("the {name} must be from 0 to {}, not `{text}`", count - 1))
        };
        Ok(Cell::new(index("column", column, self.width())?, index("row", row, HEIGHT)?))
    }
}

/// The keyword that makes a line a setting rather than a row.
fn keyword(line: &str) -> Option<&'static str> {
    let first = line.split_whitespace().next()?;
    ["exit", "under", "mode", "enemies"].into_iter().find(|word| word.eq_ignore_ascii_case(first))
}

impl FromStr for Level {
    type Err = LevelError;

    fn from_str(text: &str) -> Result<Level, LevelError> {
        let lines = || (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
        let rows = || lines().filter(|(_, line)| keyword(line).is_none());
        let at = |number| move |cause| LevelError::new(Some(number), cause);

        let Some((first, top)) = rows().next() else {
            return Err(LevelError::new(None, format!("expected {HEIGHT} rows of tiles, found none")));
        };
        let width = top.chars().count();
        if width > MAX_WIDTH as usize {
            return Err(at(first)(format!("{width} columns is over the limit of {MAX_WIDTH}")));
        }
        let mut level = Level::new(width as i32);
        for (row, (number, line)) in (0..).zip(rows()) {
            if row == HEIGHT {
                let cause = format!("expected `exit`, `under`, `mode` or `enemies` after {HEIGHT} rows");
                return Err(at(number)(cause));
            }
            level.read_row(row, line).map_err(at(number))?;
        }
        let height = rows().count();
        if height < HEIGHT as usize {
            return Err(LevelError::new(None, format!("expected {HEIGHT} rows of tiles, found {height}")));
        }
        let mut has_exit = false;
        for (number, line) in lines() {
            let Some(keyword) = keyword(line) else {
                continue;
            };
            level.read_setting(keyword, line).map_err(at(number))?;
            if keyword == "exit" && std::mem::replace(&mut has_exit, true) {
                return Err(at(number)("a level has only one exit".into()));
            }
        }
        if !has_exit {
            return Err(LevelError::new(None, "the line `exit COLUMN ROW` is missing".into()));
        }
        Ok(level)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in 0..HEIGHT {
            let symbol =
                |column| self.spawn(column, row).map_or(self.tile(column, row).symbol(), Spawn::symbol);
            writeln!(f, "{}", (0..self.width()).map(symbol).collect::<String>())?;
        }
        writeln!(f, "exit {} {}", self.exit.column, self.exit.row)?;
        for Cell { column, row } in self.cells() {
            let tile = self.tile(column, row);
            if self.spawn(column, row).is_some_and(|spawn| spawn.usual_tile() != tile) {
                writeln!(f, "under {column} {row} {}", tile.symbol())?;
            }
        }
        if self.mode != Mode::default() {
            writeln!(f, "mode {}", self.mode as u8)?;
        }
        if !self.enemies {
            writeln!(f, "enemies 0")?;
        }
        Ok(())
    }
}
