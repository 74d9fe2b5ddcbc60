//! Tuning and experiments, on a game whose best values are known.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use evolver::search::Problem;
use evolver::{Experiment, ProgressLines, Summary, TreeProblem, Tuning, report};
use tempfile::TempDir;
use tickwood::{In, Leaf, Status, Tick, Tree};

const ARCHER: &str = r#"<?xml version="1.0"?>
<!-- Größe: default="10" stays as it is. -->
<BehaviorTree ID="Archer">
	<Keys>
		<Key name="angle"   default='10' min="0" max="90" description="default=10"/>
		<Key max="12" min="1" default="2" name="arrows"/>
		<Key name="draw" default="900ms" min="0.1s" max="2s"/>
		<Key name="luck" default="0.50" min="0" max="1"/>
		<Key name="title" default="Robin"/>
	</Keys>
	<Loose angle="{angle}" arrows="{arrows}" draw="{draw}"/>
</BehaviorTree>
"#;

#[derive(serde::Deserialize)]
enum Archer {
    Loose { angle: In<f64>, arrows: In<u32>, draw: In<Duration> },
}

impl Leaf<f64> for Archer {
    fn tick(&self, miss: &mut f64, tick: &mut Tick) -> Status {
        let Archer::Loose { angle, arrows, draw } = self;
        *miss = (tick.get(angle).unwrap() - 60.0).abs()
            + 5.0 * f64::from(tick.get(arrows).unwrap().abs_diff(7))
            + 30.0 * (tick.get(draw).unwrap().as_secs_f64() - 1.5).abs();
        Status::Success
    }
}

/// The best is 0, with an angle of 60, 7 arrows and a draw of 1.5 seconds.
fn play(tree: &Tree<Archer>, seed: u64) -> f64 {
    let mut miss = 0.0;
    tree.spawn(seed).tick(&mut miss, Duration::ZERO);
    -miss
}

fn key(tree: &Tree<Archer>, name: &str) -> f64 {
    tree.spawn(0).get(name).unwrap().unwrap()
}

struct Desk(TempDir);

impl Desk {
    fn with(tree: impl AsRef<[u8]>) -> Desk {
        let desk = Desk(TempDir::new().unwrap());
        fs::write(desk.path("archer.xml"), tree).unwrap();
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn tuning(&self, evaluations: u64) -> Tuning {
        Tuning::new(self.path("archer.xml")).cases(1).evaluations(evaluations)
    }

    fn experiment(&self, out: &str) -> Experiment<'static> {
        Experiment::in_folder(self.path(out)).playoff(2).tests(2).on_progress(|_| {})
    }

    fn tune(&self, out: &str, tuning: Tuning) -> Summary {
        self.experiment(out).tune(&TreeProblem::new(play), &tuning).unwrap()
    }

    #[track_caller]
    fn refuses(&self, out: &str, game: &impl Problem, tuning: Tuning, cause: &str) {
        let message = format!("{:#}", self.experiment(out).tune(game, &tuning).unwrap_err());
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn it_finds_the_known_best_and_changes_only_the_defaults_that_matter() {
    let desk = Desk::with(ARCHER);
    let summary = desk.tune("out", desk.tuning(600));
    assert_eq!(summary.start.unwrap().mean, -93.0);
    assert!(summary.champion.mean > -1.5, "{summary}");
    let [angle, arrows, draw] = &summary.changes[..] else { panic!("{summary}") };
    assert_eq!([&arrows.tree, &arrows.key, &arrows.from, &arrows.to], ["Archer", "arrows", "2", "7"]);
    assert!(draw.to.ends_with("ms"), "{summary}");
    let expected = ARCHER
        .replace("'10'", &format!("'{}'", angle.to))
        .replace(r#"default="2""#, r#"default="7""#)
        .replace("900ms", &draw.to);
    assert_eq!((desk.read("out/best.xml"), desk.read("archer.xml")), (expected, ARCHER.into()));
    assert_eq!(Summary::load(desk.path("out")).unwrap(), summary);
    assert!(desk.tune("random", desk.tuning(600).at_random()).champion.mean < summary.champion.mean);
}

#[test]
fn a_file_keeps_its_encoding_and_its_line_ends() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let desk = Desk::with(encode(ARCHER));
        desk.tune("out", desk.tuning(60).only(["Archer.arrows"]));
        let expected = encode(&ARCHER.replace(r#"default="2""#, r#"default="7""#));
        assert_eq!(fs::read(desk.path("out/best.xml")).unwrap(), expected);
    }
}

#[test]
fn every_candidate_is_within_its_range_and_the_budget_is_kept() {
    let desk = Desk::with(ARCHER.replace(r#"min="0" max="90""#, r#"min="9.9993" max="33.3337""#));
    let training_games = AtomicU64::new(0);
    let game = TreeProblem::new(|tree: &Tree<Archer>, seed| {
        assert!((9.9993..=33.3337).contains(&key(tree, "angle")));
        training_games.fetch_add((seed < 1_000_000).into(), Ordering::Relaxed);
        play(tree, seed)
    });
    let summary = desk.experiment("out").tune(&game, &desk.tuning(430).cases(2).only(["angle"])).unwrap();
    assert_eq!(summary.changes[0].to, "33.3");
    assert_eq!((training_games.into_inner(), summary.history.last().unwrap().evaluations), (400, 400));
}

#[test]
fn an_archetype_is_tuned_within_the_range_that_it_inherits_from_another_file() {
    let desk = Desk::with(
        r#"<root main_tree_to_execute="Veteran"><include path="base.xml"/>
        <BehaviorTree ID="Veteran" extends="Archer"><Keys><Key name="arrows" default="3"/></Keys></BehaviorTree></root>"#,
    );
    fs::write(desk.path("base.xml"), ARCHER).unwrap();
    let game = TreeProblem::new(play).in_place_of(desk.path("archer.xml"));
    desk.experiment("out").tune(&game, &desk.tuning(60)).unwrap();
    assert_eq!(desk.read("out/best.xml"), desk.read("archer.xml").replace("\"3\"", "\"7\""));
}

#[test]
fn a_score_of_nan_ranks_last() {
    let desk = Desk::with(ARCHER);
    for (out, nan) in [("positive", f64::NAN), ("negative", -f64::NAN)] {
        let game = TreeProblem::new(
            |tree: &Tree<Archer>, seed| if key(tree, "angle") < 70.0 { nan } else { play(tree, seed) },
        );
        let summary = desk.experiment(out).tune(&game, &desk.tuning(100)).unwrap();
        assert!(summary.champion.mean.is_finite() && summary.changes[0].to.parse::<f64>().unwrap() >= 70.0);
        assert!(Summary::load(desk.path(out)).unwrap().start.unwrap().mean.is_nan());
    }
    let broken = TreeProblem::new(|_: &Tree<Archer>, _| f64::NAN);
    desk.refuses("broken", &broken, desk.tuning(40), "every finalist as NaN");
}

#[test]
fn a_larger_budget_goes_on_from_the_checkpoint_and_logs_a_line_now_and_then() {
    let desk = Desk::with(ARCHER);
    desk.tune("alone", desk.tuning(820));
    desk.tune("extended", desk.tuning(420));
    let mut log = Vec::new();
    let mut lines = ProgressLines::new(&mut log);
    let experiment = Experiment::in_folder(desk.path("extended")).playoff(2).tests(2);
    experiment.on_progress(|now| lines.show(now)).tune(&TreeProblem::new(play), &desk.tuning(820)).unwrap();
    let log = String::from_utf8(log).unwrap();
    let starts: Vec<_> = log.lines().map(|line| line.split_once(", best ").unwrap().0).collect();
    assert_eq!(starts, [20, 24, 28, 32, 36, 40].map(|generation| format!("generation {generation}/40")));
    for file in ["best.xml", "summary.json", "checkpoint"] {
        assert_eq!(desk.read(&format!("extended/{file}")), desk.read(&format!("alone/{file}")));
    }
}

#[test]
fn a_folder_is_not_given_to_another_search_tree_or_game() {
    let (desk, game) = (Desk::with(ARCHER), TreeProblem::new(play));
    desk.tune("out", desk.tuning(60));
    let files = || ["best.xml", "summary.json", "checkpoint"].map(|file| desk.read(&format!("out/{file}")));
    let before = files();
    desk.refuses("out", &game, desk.tuning(60).seed(2), "seed 1, not 2");
    desk.refuses("out", &game, desk.tuning(60).at_random(), "not \"random search\"");
    desk.refuses("out", &game, desk.tuning(40), "already spent 60 evaluations");
    desk.refuses("out", &game, Tuning::new(desk.path("out/best.xml")), "write to another file");
    let easier = TreeProblem::new(|tree: &Tree<Archer>, seed| play(tree, seed) + 1.0);
    desk.refuses("out", &easier, desk.tuning(60), "the game has changed");
    fs::write(desk.path("archer.xml"), ARCHER.replace("Robin", "Marian")).unwrap();
    desk.refuses("out", &game, desk.tuning(60), "another starting tree");
    assert_eq!(files(), before);
}

#[test]
fn mistakes_are_named() {
    let game = TreeProblem::new(play);
    for (good, bad, cause) in [
        ("<Loose", "<Lose", "archer.xml:11: "),
        ("</Keys>", "</Key>", "archer.xml:4"),
        (r#"min="1""#, r#"min="-1""#, "archer.xml:6: "),
        (" max=", " _max=", "archer.xml"),
    ] {
        let desk = Desk::with(ARCHER.replace(good, bad));
        desk.refuses("out", &game, desk.tuning(60), cause);
        assert!(!desk.path("out").exists());
    }
    let desk = Desk::with("<BehaviorTree><Loose angle='1' arrows='1' draw='1s'/></BehaviorTree>");
    desk.refuses("out", &game, desk.tuning(60), "nothing to tune");
    desk.refuses("out", &game, desk.tuning(60).only(["angel"]), "no <Key> `angel`");
    desk.refuses("out", &game, desk.tuning(19), "evaluations is 19");
    desk.refuses("out", &game, desk.tuning(60).population(0), "population is 0");
    desk.refuses("out", &game, Tuning::new(desk.path("absent.xml")), "cannot read");
}

#[test]
fn a_report_averages_only_runs_that_differ_in_their_seed() {
    let desk = Desk::with(ARCHER);
    let [first, second] = [1, 2].map(|seed| desk.tune(&format!("runs/{seed}"), desk.tuning(40).seed(seed)));
    desk.tune("runs/random", desk.tuning(40).at_random());
    let easier = TreeProblem::new(|tree: &Tree<Archer>, seed| play(tree, seed) + 1.0);
    desk.experiment("runs/easier").tune(&easier, &desk.tuning(40).seed(3)).unwrap();
    desk.tune("runs/unfinished", desk.tuning(40).seed(4));
    fs::remove_file(desk.path("runs/unfinished/summary.json")).unwrap();

    let table = report([desk.path("runs")]).unwrap();
    let (a, b) = (first.champion.mean, second.champion.mean);
    let averaged = format!("| {:.2} ± {:.2} |\n", (a + b) / 2.0, (a - b).abs() / 2.0);
    for part in ["| tuning | 2 | -93.00 |", &averaged, "| tuning | 1 | -92.00 |", "| random search | 1 |"] {
        assert!(table.contains(part), "{part} in\n{table}");
    }
    assert!(table.contains("unfinished is not finished"), "{table}");
    desk.tune("twin", desk.tuning(40));
    assert!(report([desk.path("runs"), desk.path("twin")]).unwrap_err().to_string().contains("same run"));
}

#[test]
fn an_experiment_of_version_1_opens_and_resumes() {
    let frozen = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/tuning-1");
    let desk = Desk::with(ARCHER);
    let saved = Summary::load(&frozen).unwrap();
    assert_eq!((saved.start.unwrap().mean, saved.history.len()), (-93.0, 3));
    fs::create_dir(desk.path("out")).unwrap();
    fs::copy(frozen.join("checkpoint"), desk.path("out/checkpoint")).unwrap();
    assert_eq!(desk.tune("out", desk.tuning(60)), saved);
    // A checkpoint holds no random state, so it relies on `rand` drawing as it did.
    assert_eq!(desk.tune("out", desk.tuning(100)), desk.tune("anew", desk.tuning(100)));

    fs::write(desk.path("out/summary.json"), r#"{"version":2}"#).unwrap();
    assert!(format!("{:#}", Summary::load(desk.path("out")).unwrap_err()).contains("version 2"));
}
