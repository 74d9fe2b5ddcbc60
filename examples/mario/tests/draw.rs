//! The GIF and the text frame show the game.

use mario::baseline;
use mario::draw::{Film, TextFrame};
use mario::game::{Buttons, Game};
use mario::generator::mapset;
use mario::level::{Cell, Level, Spawn, Tile};
use mario::nav::{Goal, Navigator};

fn landed() -> Game {
    let mut level = Level::new(12);
    (0..12).for_each(|column| level.set_tile(column, 13, Tile::Ground));
    level.set_tile(4, 12, Tile::Coin);
    level.set_tile(5, 12, Tile::Cannon);
    level.set_spawn(8, 12, Spawn::from_symbol('g'));
    level.exit = Cell::new(10, 13);
    level.enemies = false;
    let mut game = Game::new(&level);
    (0..30).for_each(|_| game.step(Buttons::NONE));
    game
}

/// What a viewer shows after the last frame, and the film's length in hundredths of a second.
fn watch(gif: &[u8]) -> (Vec<u8>, u32) {
    let mut decoder = gif::Decoder::new(gif).unwrap();
    let (mut screen, mut hundredths) = (vec![0; 320 * 240], 0);
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        hundredths += u32::from(frame.delay);
        for (shown, &pixel) in screen.iter_mut().zip(frame.buffer.iter()) {
            if Some(pixel) != frame.transparent {
                *shown = pixel;
            }
        }
    }
    (screen, hundredths)
}

fn still(game: &Game, navigator: Option<&Navigator>) -> Vec<u8> {
    let mut film = Film::new(Vec::new()).unwrap();
    film.add_frame(game, navigator).unwrap();
    watch(&film.finish().unwrap()).0
}

#[test]
fn a_text_frame_has_everything_in_its_cell() {
    let frame = TextFrame::new(&landed(), None).to_string();
    let lines: Vec<_> = frame.lines().map(str::trim_end).collect();
    assert_eq!(lines[0], "score 880   coins 0   time 98");
    assert_eq!(lines[12..15], ["    M>", "    /\\  ()╞╡    gg  |>", &"█".repeat(24)]);
}

#[test]
fn a_film_ends_on_the_picture_of_its_last_frame_and_keeps_time() {
    let mut game = Game::new(&mapset(1)[0]);
    let mut film = Film::new(Vec::new()).unwrap();
    let first = still(&game, None);
    for _ in 0..24 {
        game.step(baseline::run_jump(&game));
        film.add_frame(&game, None).unwrap();
    }
    let (last, hundredths) = watch(&film.finish().unwrap());
    assert!(last == still(&game, None) && last != first);
    assert!(!last.contains(&0), "a letter of the art is not in the palette");
    assert_eq!(hundredths, 100);
}

#[test]
fn the_graph_and_the_path_are_shown_on_request() {
    let game = landed();
    let mut navigator = Navigator::new(&game);
    let graph = still(&game, Some(&navigator));
    assert!(navigator.plan(&game, Goal::Leftmost));
    assert!(graph != still(&game, None) && graph != still(&game, Some(&navigator)));
    let frame = TextFrame::new(&game, Some(&navigator)).to_string();
    assert!(frame.contains("\n• • /\\· · ╞╡· "), "{frame}");
}

#[test]
fn a_full_disk_is_an_error() {
    let mut small = [0; 200];
    let mut film = Film::new(&mut small[..]).unwrap();
    assert!(film.add_frame(&landed(), None).is_err());
}
