//! The `.map` format of the Moving AI pathfinding benchmarks.

use std::sync::Arc;

use super::Map;
use crate::FileError;

const FLOOR: &str = ".GS";
const WALL: &str = "@OTW#";

impl Map {
    /// Reads `height`, `width`, the word `map`, then one line a row. Errors name `file`.
    pub fn parse(text: &str, file: &str) -> Result<Arc<Self>, FileError> {
        if text.trim().is_empty() {
            return Err(FileError::at_line(file, 1, "the file is empty"));
        }
        let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
        let (width, height) = read_header(&mut lines, file)?;
        let mut rows = Vec::new();
        for (number, line) in lines {
            let fault = |cause| Err(FileError::at_line(file, number, cause));
            let known = |c: char| [FLOOR, WALL].iter().any(|kind| kind.contains(c.to_ascii_uppercase()));
            if let Some(odd) = line.chars().find(|&c| !known(c)) {
                return fault(format!("{odd:?} is neither floor ({FLOOR}) nor wall ({WALL})"));
            } else if line.len() != width {
                return fault(format!("the row has {} cells, but the width is {width}", line.len()));
            } else if rows.len() == height {
                return fault(format!("more rows than the height of {height}"));
            }
            rows.push(line.as_bytes());
        }
        if rows.len() < height {
            let cause = format!("the map ends after {} of its {height} rows", rows.len());
            return Err(FileError::at_line(file, text.lines().count(), cause));
        }
        Ok(Self::from_fn(width, height, |cell| {
            FLOOR.contains(char::from(rows[cell.y as usize][cell.x as usize].to_ascii_uppercase()))
        }))
    }
}

fn read_header<'a>(
    lines: &mut impl Iterator<Item = (usize, &'a str)>,
    file: &str,
) -> Result<(usize, usize), FileError> {
    let (mut width, mut height) = (None, None);
    for (number, line) in lines {
        let fault = |cause: &str| FileError::at_line(file, number, cause);
        let (key, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let side = || {
            let side = value.trim().parse().ok().filter(|side| (1..=Map::MAX_SIDE).contains(side));
            side.ok_or_else(|| fault(&format!("{key} must be from 1 to {}", Map::MAX_SIDE)))
        };
        match key.to_ascii_lowercase().as_str() {
            "width" => width = Some(side()?),
            "height" => height = Some(side()?),
            "map" if value.is_empty() => {
                let missing = || fault("`height` and `width` must come before `map`");
                return width.zip(height).ok_or_else(missing);
            }
            _ => {}
        }
    }
    Err(FileError::at_line(file, 1, "expected the lines `height N`, `width N` and `map`, then the rows"))
}
