//! Recordings: a CSV row for each frame, with the buttons held in it and the state after it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tickwood::display_path;

use crate::game::{Buttons, Game, Outcome};
use crate::level::Level;

const HEADER: &str =
    "frame,buttons,x,y,mode,on_ground,enemy_x,enemy_y,vx,vy,may_jump,coins,kills,status,sprites";

/// Why a file of buttons could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {cause}", display_path(file), line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct RecordingError {
    file: PathBuf,
    line: Option<usize>,
    cause: String,
}

/// Reads the `frame` and `buttons` columns, and returns the buttons of frames 1, 2, 3 and so on.
pub fn load_buttons(path: impl AsRef<Path>) -> Result<Vec<Buttons>, RecordingError> {
    let path = path.as_ref();
    crate::text_file::read(path)
        .map_err(|error| (None, error.to_string()))
        .and_then(|text| parse_buttons(&text))
        .map_err(|(line, cause)| RecordingError { file: path.to_owned(), line, cause })
}

/// Where the two columns are, as the header says.
struct Layout {
    separator: u8,
    frame: usize,
    buttons: usize,
}

impl Layout {
    fn of_header(line: &str) -> Option<Layout> {
        [b',', b';', b'\t', b'|'].into_iter().find_map(|separator| {
            let find = |name: &str| {
                let mut titles = line.split(char::from(separator));
                titles.position(|title| title.trim().trim_matches('"').trim().eq_ignore_ascii_case(name))
            };
            Some(Layout { separator, frame: find("frame")?, buttons: find("buttons")? })
        })
    }
}

fn parse_buttons(text: &str) -> Result<Vec<Buttons>, (Option<usize>, String)> {
    let header = (1..).zip(text.lines()).find_map(|(line, text)| Some((line, Layout::of_header(text)?)));
    let (header_line, layout) =
        header.ok_or((None, "no header names the columns `frame` and `buttons`".to_owned()))?;
    let body = text.splitn(header_line + 1, '\n').nth(header_line).unwrap_or_default();
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(layout.separator)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(body.as_bytes());

    let mut held = Vec::new();
    for record in reader.into_records() {
        let record = record.map_err(|error| (None, error.to_string()))?;
        if record.iter().all(str::is_empty) {
            continue;
        }
        let at = |cause| {
            // A record's position is where the blank lines before it begin.
            let line = record.position().map(|start| {
                let blank = body.bytes().skip(start.byte() as usize).take_while(|&byte| byte == b'\n');
                header_line + start.line() as usize + blank.count()
            });
            (line, cause)
        };
        let (Some(frame), Some(buttons)) = (record.get(layout.frame), record.get(layout.buttons)) else {
            return Err(at("this row has no `frame` or no `buttons`".to_owned()));
        };
        let buttons = buttons.parse::<Buttons>().map_err(|error| at(error.to_string()))?;
        match frame.parse::<f64>() {
            Ok(0.0) if held.is_empty() => {}
            Ok(frame) if frame == (held.len() + 1) as f64 => held.push(buttons),
            _ => {
                return Err(at(format!("expected frame {}, found `{frame}`", held.len() + 1)));
            }
        }
    }
    Ok(held)
}

/// Plays `buttons` on a level until they or the level end, and writes the recording.
pub fn replay(level: &Level, buttons: &[Buttons], mut out: impl Write) -> io::Result<Game> {
    let mut game = Game::new(level);
    writeln!(out, "{HEADER}\n{}", row(&game))?;
    for &held in buttons {
        if game.outcome().is_some() {
            break;
        }
        game.step(held);
        writeln!(out, "{}", row(&game))?;
    }
    Ok(game)
}

/// The recording's row for the frame just played.
fn row(game: &Game) -> String {
    let (mario, body, score) = (game.mario(), game.mario().body, game.result());
    let pair = |x, y, separator| format!("{}{separator}{}", number(x), number(y));
    let oldest_first = || game.sprites().iter().rev();
    let enemy = oldest_first().find(|sprite| sprite.kind.is_enemy());
    let sprites: Vec<String> = oldest_first()
        .map(|sprite| format!("{}:{}", sprite.code(), pair(sprite.body.x, sprite.body.y, ':')))
        .collect();
    let status = match score.outcome {
        None => "run",
        Some(Outcome::Won) => "win",
        Some(_) => "dead",
    };
    [
        format!("{},{}", score.frames, game.buttons()),
        pair(body.x, body.y, ','),
        format!("{},{}", mario.mode as u8, u8::from(body.on_ground)),
        enemy.map_or(",".to_owned(), |enemy| pair(enemy.body.x, enemy.body.y, ',')),
        pair(body.vx, body.vy, ','),
        format!("{},{},{}", u8::from(mario.may_jump), score.coins, score.kills),
        format!("{status},{}", sprites.join(" ")),
    ]
    .join(",")
}

/// A number as Java prints it, so that `diff` can compare a replay with the benchmark's recording.
fn number(value: f32) -> String {
    if value == 0.0 || value.abs() >= 1e-3 {
        return format!("{value:?}");
    }
    let text = format!("{value:E}");
    if text.contains('.') { text } else { text.replace('E', ".0E") }
}
