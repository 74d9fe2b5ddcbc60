//! Trace files, maps and saved models.

use std::fs;

use waypoints::{
    FileError,
    data::{Area, Cell, Direction, Leg, Tally},
    method::{Allowance, Model, Situation},
    travel::TravelTree,
};

use crate::{assert_near, sample};

const CSV: &str = include_str!("../data/yard.csv");
const MAP: &str = include_str!("../data/yard.map");

fn load(csv: impl AsRef<[u8]>, map: &str) -> Result<Area, FileError> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("yard.csv"), csv).unwrap();
    fs::write(folder.path().join("yard.map"), map).unwrap();
    Area::load(folder.path().join("yard.csv"))
}

fn contents(area: &Area) -> Vec<(&[Cell], &[Leg])> {
    area.traces.iter().map(|trace| (trace.track().cells(), trace.legs())).collect()
}

fn each_line(change: impl Fn(&str) -> String) -> String {
    CSV.lines().map(|line| change(line) + "\n").collect()
}

#[track_caller]
fn assert_refused<T>(result: Result<T, FileError>, expected: &str) {
    let message = result.err().expect(expected).to_string();
    assert!(message.contains(expected), "{message:?} lacks {expected:?}");
}

#[test]
fn the_sample_reads_as_two_players() {
    let area = Area::load(sample("yard.csv")).unwrap();
    let tallies: Vec<_> =
        area.traces.iter().map(|trace| (trace.legs().len(), trace.track().tally())).collect();
    assert_eq!(tallies, [(2, Tally { moves: 10, revisits: 1 }), (2, Tally { moves: 9, revisits: 0 })]);
    assert_eq!((area.map.width(), area.map.height(), area.map.open_cells().count()), (7, 4, 22));
}

#[test]
fn files_as_people_save_them_mean_the_same() {
    let (header, body) = CSV.split_once('\n').unwrap();
    let texts = [
        CSV.replace(',', ";"),
        CSV.replace(',', "\t"),
        CSV.replace(',', " , "),
        CSV.replace('\n', "\r\n"),
        CSV.replace('\n', "\r"),
        CSV.replace('\n', "\n\n,,,,,\n"),
        CSV.replace(",4,", ",4.0,"),
        CSV.replace("1,0,0,0,4", "1.0,0,0,0,4.0E+00"),
        CSV.replace("\n2,", "\nAnn,").replacen("Ann", "ann", 3),
        CSV.to_uppercase().replace('_', " "),
        format!("\u{feff}{CSV}"),
        format!("Walks, by player\n\n{CSV}"),
        CSV.replace("2,0,0,0", &format!("{header}\n2,0,0,0")),
        format!("{header}\n{}", body.lines().rev().collect::<Vec<_>>().join("\n")),
        each_line(|line| line.rsplit(',').collect::<Vec<_>>().join(",")),
        each_line(|line| format!("note,\"{}\",", line.replace(',', "\",\""))),
    ];
    let utf16 = format!("\u{feff}{CSV}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let clean = load(CSV, MAP).unwrap();
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let area = load(&bytes, &MAP.replace('\n', "\r\n\r\n")).unwrap();
        assert_eq!(contents(&area), contents(&clean), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_bad_row_is_named() {
    for (row, expected) in [
        ("1,1,7,0,4,0", "cell (7, 0) is off the map, which is 7 by 4"),
        ("1,1,0,-1,4,0", "cell (0, -1) is off the map"),
        ("1,1,1,0,4,2147483647", "goal (4, 2147483647) is off the map"),
        ("1,1,1,1,4,0", "cell (1, 1) is in a wall"),
        ("1,1,1,0,5,0", "goal (5, 0) is in a wall"),
        ("1,1,2,0,4,0", "a jump from (0, 0) to (2, 0)"),
        ("1,1,1,0,6,0", "goal (6, 0) is unreachable"),
        ("1,0,1,0,4,0", "step 0 follows step 0"),
        ("1,1,1.5,0,4,0", "`x` is \"1.5\""),
        ("1,1.000,1,0,4,0", "`step` is \"1.000\""),
        ("1,1,1,0,4", "`goal_y` is empty"),
        (",1,1,0,4,0", "`player` is empty"),
        ("1,1,1,0,0,4,0", "7 fields, but the header has 6"),
    ] {
        let csv = CSV.replace("1,1,1,0,4,0", row);
        assert_refused(load(&csv, MAP), expected);
        assert_refused(load(&csv, MAP), "yard.csv: row 3: ");
        let spaced = format!("Title\n{csv}").replace('\n', "\r\n\r\n");
        assert_refused(load(spaced, MAP), "yard.csv: row 7: ");
    }
}

#[test]
fn a_bad_file_is_named() {
    let (header, body) = CSV.split_once('\n').unwrap();
    assert_refused(load("", MAP), "yard.csv: row 1: the file is empty");
    assert_refused(load(header, MAP), "row 1: no rows follow the header");
    assert_refused(load(body, MAP), "row 1: no header");
    assert_refused(load(CSV.replace("goal_y", "gy"), MAP), "row 1: no column `goal_y`");
    assert_refused(load(CSV.replace("goal_y", "goal_y,X"), MAP), "row 1: two columns are called `x`");
    assert_refused(load(CSV.replace("1,2,1,0,4,0\n", ""), MAP), "row 4: player 1: step 3 follows step 1");
    assert_refused(load(format!("{header}\n1,0,0,0,4,0\n1,1,0,0,4,0"), MAP), "no player makes a move");
    assert_refused(
        load(CSV.replace("1,0,0,0", "n/a,0,0,0"), MAP),
        "row 2: player \"n/a\": one row is not a walk",
    );
    assert_refused(load(b"caf\xe9", MAP), "save the file as UTF-8");
}

#[test]
fn a_bad_map_is_named() {
    for (from, to, expected) in [
        (MAP, "\n", "line 1: the file is empty"),
        ("map\n", "", "line 1: expected the lines"),
        ("height 4", "height 9999", "line 2: height must be from 1 to 1024"),
        ("width 7\n", "", "line 3: `height` and `width` must come before"),
        (".@@..@.", ".@@..@", "line 6: the row has 6 cells"),
        (".@@..@.", ".@é..@.", "line 6: 'é' is neither"),
        ("height 4", "height 3", "line 8: more rows"),
        ("height 4", "height 5", "line 8: the map ends after 4"),
    ] {
        assert_refused(load(CSV, &MAP.replace(from, to)), &format!("yard.map: {expected}"));
    }
}

/// The samples were trained on `yard.csv`, and must never change.
#[test]
fn models_of_version_1_mean_what_they_did() {
    let area = Area::load(sample("yard.csv")).unwrap();
    let (tree, traces) = (TravelTree::learning(), Vec::from_iter(&area.traces));
    let (walk, path) = (traces[0].start(), area.map.path_to(Cell::new(4, 0)));
    let start =
        Situation { walk: &walk, path: &path, heading: Direction::East, allowance: Allowance::default() };
    let walks = |model: &Model| {
        let tracks = tree.simulate(model.learner(), &traces.repeat(50), 1000, 0, &mut ());
        Vec::from_iter(tracks.iter().map(|track| track.cells().to_vec()))
    };
    for (name, mut fresh, forward) in [
        ("paper-v1.json", Model::Paper(Default::default()), 0.92669),
        ("detour-v1.json", Model::Detour(Default::default()), 0.90119),
    ] {
        let frozen = Model::load(sample(name)).unwrap();
        let probabilities = frozen.learner().probabilities(&frozen.learner().choices(&start));
        assert_near(&probabilities, &[forward, 1.0 - forward], 1e-5);

        let file = tempfile::NamedTempFile::new().unwrap();
        tree.train(fresh.learner_mut(), &traces, &mut ());
        fresh.save(&file).unwrap();
        assert_eq!(walks(&fresh), walks(&frozen), "{name}");
        assert_eq!(walks(&Model::load(&file).unwrap()), walks(&frozen), "{name}");
    }
}

#[test]
fn a_bad_model_is_named() {
    let good = fs::read_to_string(sample("paper-v1.json")).unwrap();
    for (text, expected) in [
        (CSV.to_owned(), "not a model saved by `train`: the file is not valid JSON"),
        (String::new(), "the file is empty"),
        (good[..100].to_owned(), "the file is cut short"),
        ("{}".to_owned(), "missing field `format`"),
        (good.replace("tickwood-waypoints-model", "other"), "the format is \"other\""),
        (good.replace("\"version\":1", "\"version\":2").replace("paper", "future"), "has version 2"),
        (good.replace("examples", "exemples"), "damaged: unknown field `exemples`"),
    ] {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, text).unwrap();
        assert_refused(Model::load(&file), expected);
    }
}
