//! The program, run as its user runs it.

use std::{fs, io::BufReader, process::Command};

use tempfile::TempDir;
use waypoints::travel::{LEARNING_TRAVEL_XML, TRAVEL_XML};

use crate::sample;

/// A folder with the sample area in it.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for name in ["yard.csv", "yard.map"] {
            fs::copy(sample(name), folder.path().join(name)).unwrap();
        }
        Self(folder)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_waypoints"));
        command.current_dir(&self.0).args(arguments.split(' '));
        command
    }

    /// Standard output on success, and standard error on failure.
    fn run(&self, arguments: &str) -> Result<String, String> {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
    }

    fn open(&self, name: &str) -> BufReader<fs::File> {
        BufReader::new(fs::File::open(self.0.path().join(name)).unwrap())
    }
}

#[test]
fn without_a_command_it_runs_the_experiments_on_simulated_players() {
    let tables = Desk::new().run("--trials 2").unwrap();
    assert!(
        tables.contains("village: 20 simulated players") && tables.contains("keep: 17 simulated players")
    );
    let rows = ["Beh. Tree", "Pos/Goal", "Train. Set", "Shortest", "Detour Tree"]
        .map(|name| tables.matches(name).count());
    assert_eq!(rows, [8, 6, 6, 8, 0], "{tables}");
}

#[test]
fn experiments_take_trace_files_and_the_detour_method() {
    let tables = Desk::new().run("experiments yard.csv yard.csv --method detour --trials 2").unwrap();
    assert!(tables.contains("A is yard.csv: 2 recorded players"), "{tables}");
    assert_eq!(tables.matches("Detour Tree").count(), 8);
}

#[test]
fn evaluate_prints_json() {
    let json = Desk::new().run("evaluate --train yard.csv --test yard.csv --json --trials 5").unwrap();
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    for contender in ["learning_tree", "detour_tree", "position_goal", "training_set", "shortest_path"] {
        assert!(
            ["dist", "path_len", "revisit"].iter().all(|metric| json[contender][metric].is_f64()),
            "{json}"
        );
    }
    // The players take 10 and 9 moves where 8 and 7 would do.
    assert_eq!(json["shortest_path"]["path_len"], -2.0);
    assert_eq!(json["training_set"]["dist"], 0.0);
}

#[test]
fn a_trained_model_walks_and_is_drawn() {
    let desk = Desk::new();
    assert!(
        desk.run("train yard.csv --method detour --out models/m.json")
            .unwrap()
            .contains("Learned from 19 steps")
    );
    assert!(
        desk.run("simulate yard.csv --model models/m.json --agents 7 --out seen")
            .unwrap()
            .contains("7 agents")
    );

    let mut reader = png::Decoder::new(desk.open("seen/heatmap.png")).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width as usize;
    // Palette indices in the middle of the players' cells, which are 61 pixels wide.
    let at = |x: usize, y: usize| pixels[(62 + 61 * y) * width + 46 + 61 * x];
    let (twice, once, never) = (at(3, 0), at(1, 0), at(6, 3));
    assert!(twice > once && once > never, "{twice} {once} {never}");

    let decoder = gif::DecodeOptions::new().read_info(desk.open("seen/walk.gif")).unwrap();
    let frames: Vec<_> = decoder.into_iter().map(|frame| frame.unwrap().buffer).collect();
    assert_eq!(frames.len(), 12);
    assert_ne!(frames[0][..width * 270], frames[11][..width * 270]);
}

#[test]
fn the_tree_can_be_replaced() {
    let desk = Desk::new();
    fs::write(desk.0.path().join("plain.xml"), TRAVEL_XML).unwrap();
    assert!(desk.run("train yard.csv --tree plain.xml").unwrap().contains("Learned from 0 steps"));
}

#[test]
fn a_trees_warnings_are_printed_and_the_papers_tree_has_none() {
    let desk = Desk::new();
    let warnings = |xml: &str| {
        fs::write(desk.0.path().join("mine.xml"), xml).unwrap();
        let output = desk.command("train yard.csv --tree mine.xml").output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    assert_eq!(warnings(LEARNING_TRAVEL_XML), "");
    let typo = warnings(
        &LEARNING_TRAVEL_XML.replace(r#"Move waypoint="{waypoint}""#, r#"Move waypoint="{waypont}""#),
    );
    assert!(typo.contains("`waypont`") && typo.contains("mine.xml:9"), "{typo}");
}

#[test]
fn a_closed_pipe_is_no_error_and_loses_no_file() {
    let desk = Desk::new();
    fs::write(desk.0.path().join("plain.xml"), TRAVEL_XML).unwrap();
    for arguments in [
        "train yard.csv --tree plain.xml --out seen/model.json",
        "simulate yard.csv --out seen",
        "experiments yard.csv yard.csv --trials 1",
        "evaluate --train yard.csv --test yard.csv --trials 1 --json",
    ] {
        let (reader, closed) = std::io::pipe().unwrap();
        drop(reader);
        let status = desk.command(arguments).stdout(closed.try_clone().unwrap()).stderr(closed).status();
        assert!(status.unwrap().success(), "{arguments}");
    }
    assert_eq!(desk.0.path().join("seen").read_dir().unwrap().count(), 3);
}

#[test]
fn no_output_replaces_an_input() {
    let desk = Desk::new();
    fs::write(desk.0.path().join("plain.xml"), TRAVEL_XML).unwrap();
    desk.run("train yard.csv --out walk.gif").unwrap();
    for (arguments, input) in [
        ("train yard.csv --out yard.csv", "yard.csv"),
        ("train yard.csv --out ./yard.map", "yard.map"),
        ("train yard.csv --tree plain.xml --out new/../plain.xml", "plain.xml"),
        ("simulate yard.csv --model walk.gif --out .", "walk.gif"),
    ] {
        let before = fs::read(desk.0.path().join(input)).unwrap();
        assert!(desk.run(arguments).unwrap_err().contains("write to another file"), "{arguments}");
        assert_eq!(fs::read(desk.0.path().join(input)).unwrap(), before);
    }
}

#[test]
fn faults_end_with_a_message() {
    let desk = Desk::new();
    let one_player: Vec<_> = include_str!("../data/yard.csv").lines().take(13).collect();
    fs::write(desk.0.path().join("yard.csv"), one_player.join("\n")).unwrap();
    let refusal = |arguments| desk.run(arguments).unwrap_err();
    assert!(
        refusal("experiments yard.csv yard.csv")
            .contains("yard.csv: the experiments need two or more players")
    );
    assert!(refusal("experiments --trials 0").contains("--trials"));
    assert!(refusal("train absent.csv").starts_with("error: absent.csv: "));
    assert!(refusal("train a\u{1b}[2J\nb.csv").starts_with(r"error: a\u{1b}[2J\nb.csv: "));
    assert_eq!(refusal("train --tree absent.xml").matches("error: ").count(), 1);
    fs::remove_file(desk.0.path().join("yard.map")).unwrap();
    assert!(refusal("train yard.csv").contains("cannot read the map beside it: yard.map"));
}
