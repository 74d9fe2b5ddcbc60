//! Level and button files, as people save them and as they get them wrong.

mod common;

use std::fs;
use std::path::PathBuf;

use common::{drawn, package};
use mario::game::Buttons;
use mario::level::Level;
use mario::recording::load_buttons;

fn saved(name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, bytes).unwrap();
    path
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn every_test_level_is_written_as_it_was_read() {
    let levels = Level::load_folder(package("testset")).unwrap();
    assert_eq!(levels.len(), 200);
    for (path, level) in levels {
        let sorted = |text: String| {
            let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
            lines[16..].sort();
            lines
        };
        assert_eq!(sorted(level.to_string()), sorted(fs::read_to_string(path).unwrap()));
    }
}

#[test]
fn a_level_means_the_same_however_it_was_saved() {
    let level = drawn(&["..F]..g.", "########"], "mode 1\nenemies 0\nunder 6 13 o");
    let text = level.to_string();
    for variant in [
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        text.replace('\n', "  \n\n").into_bytes(),
        text.replace("exit", "EXIT").replace(' ', "\t").into_bytes(),
        format!("\u{feff}{text}").into_bytes(),
        utf16(&text),
    ] {
        assert_eq!(Level::load(saved("variant.txt", variant)).unwrap(), level);
    }
}

#[test]
fn a_bad_level_is_refused_with_its_line_and_cause() {
    let good = drawn(&["..g.....", "########"], "").to_string();
    for (text, message) in [
        (good.replace('g', "z"), "bad.txt:14: 'z' in column 2 is neither a tile"),
        (good.replace('g', ""), "bad.txt:14: this row has 7 cells, but the first has 8"),
        (good.replace("########\n", ""), "bad.txt: expected 15 rows of tiles, found 14"),
        (good.replace("exit 7 0", ""), "bad.txt: the line `exit COLUMN ROW` is missing"),
        (good.replace("exit 7", "exit 8"), "bad.txt:16: the column must be from 0 to 7, not `8`"),
        (good.replace("exit 7 0", "exit 7"), "bad.txt:16: expected `exit COLUMN ROW`"),
        (format!("{good}exit 3 3"), "bad.txt:17: a level has only one exit"),
        (format!("{good}mode 3"), "bad.txt:17: the mode is 0 (small), 1 (big) or 2 (fire)"),
        (format!("{good}under 2 13 g"), "bad.txt:17: `g` is not a tile"),
        (format!("{good}speed 2"), "bad.txt:17: expected `exit`, `under`, `mode` or `enemies`"),
        (".".repeat(5000), "bad.txt:1: 5000 columns is over the limit of 4096"),
        (String::new(), "bad.txt: expected 15 rows of tiles, found none"),
    ] {
        let error = Level::load(saved("bad.txt", text)).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn buttons_mean_the_same_however_they_were_saved() {
    let expected = [Buttons::NONE, Buttons::RIGHT | Buttons::JUMP];
    for variant in [
        b"frame,buttons\n0,-\n1,-\n2,RJ\n".to_vec(),
        b"My run\r\n\r\nButtons;x;Frame\r\n;1,5;1\r\n;;\r\njr;2,5;2".to_vec(),
        b"\"frame\",\"buttons\"\r\"1\",\"-\"\r\"2\",\"R J\"\r".to_vec(),
        utf16("frame\tbuttons\n1\t-\n2\t RJ \n"),
    ] {
        assert_eq!(load_buttons(saved("variant.csv", variant)).unwrap(), expected);
    }
}

#[test]
fn bad_buttons_are_refused_with_their_line_and_cause() {
    for (text, message) in [
        ("frame,keys\n1,R", "bad.csv: no header names the columns `frame` and `buttons`"),
        ("frame,buttons\n1,R\n\n3,R", "bad.csv:4: expected frame 2, found `3`"),
        ("title\nframe,buttons\n1,RX", "bad.csv:3: 'X' is not a button"),
        ("frame,buttons\n1", "bad.csv:2: this row has no `frame` or no `buttons`"),
    ] {
        let error = load_buttons(saved("bad.csv", text)).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
