//! Generated levels are well formed, and distributed like the benchmark's.

use std::collections::HashMap;
use std::path::Path;

use mario::agent::Player;
use mario::baseline;
use mario::game::{Game, Score};
use mario::generator::{Kind, Recipe, RecipeError, mapset};
use mario::level::{Enemy, HEIGHT, Level, Spawn, Tile};

const SEEDS: std::ops::Range<u64> = 1000..1100;
/// The recorded figures are each a mean over this many levels.
const RECORDED_LEVELS: f64 = 100.0;

type Row = HashMap<String, String>;

/// The rows of a table recorded from the benchmark, if it is at hand.
fn recorded(name: &str) -> Option<Vec<Row>> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/mario").join(name);
    let Ok(text) = std::fs::read_to_string(path) else {
        eprintln!("skipped: ../shared/mario/{name} is absent");
        return None;
    };
    let mut lines = text.lines().map(|line| line.split('\t').map(String::from));
    let header: Vec<_> = lines.next()?.collect();
    Some(lines.map(|cells| header.iter().cloned().zip(cells).collect()).collect())
}

fn is_about(row: &Row, set: &str, recipe: &Recipe) -> bool {
    row["set"] == set
        && row["difficulty"] == recipe.difficulty.to_string()
        && row["type"] == (recipe.kind as u8).to_string()
}

fn statistics(recipe: &Recipe) -> Vec<(&'static str, f64)> {
    let (level, segments) = recipe.generate_counted().unwrap();
    let tiles: Vec<Tile> = level.cells().map(|cell| level.tile(cell.column, cell.row)).collect();
    let spawns: Vec<Spawn> = level.cells().filter_map(|cell| level.spawn(cell.column, cell.row)).collect();
    let count = |symbols: &str| {
        let wanted: Vec<_> = symbols.chars().filter_map(Tile::from_symbol).collect();
        tiles.iter().filter(|tile| wanted.contains(tile)).count()
    };
    let enemies = |enemy| spawns.iter().filter(|spawn| spawn.enemy == enemy).count();
    let is_pit = |column: &i32| level.tile(*column, HEIGHT - 1) == Tile::Empty;
    let pit_columns = || (0..level.width()).filter(is_pit);
    [
        ("exit_x", level.exit.column as usize),
        ("dead_ends", segments.dead_ends as usize),
        ("gap_segments", segments.gaps as usize),
        ("hills", segments.hills as usize),
        ("pits", pit_columns().filter(|column| !is_pit(&(column - 1))).count()),
        ("pit_columns", pit_columns().count()),
        ("enemies", spawns.len() - enemies(Enemy::Flower)),
        ("goombas", enemies(Enemy::Goomba)),
        ("green_koopas", enemies(Enemy::GreenKoopa)),
        ("red_koopas", enemies(Enemy::RedKoopa)),
        ("spikies", enemies(Enemy::Spiky)),
        ("winged", spawns.iter().filter(|spawn| spawn.winged).count()),
        ("flowers", enemies(Enemy::Flower)),
        ("coins", count("o")),
        ("blocks", count("B$M?!")),
        ("plain_bricks", count("B")),
        ("question_blocks", count("?!")),
        ("powerup_blocks", count("M!")),
        ("cannons", count("C")),
        ("tubes", count("[")),
    ]
    .map(|(name, count)| (name, count as f64))
    .into()
}

/// Differences between our means and the recorded ones, in standard errors, by statistic.
#[derive(Default)]
struct Agreement(std::collections::BTreeMap<String, Vec<f64>>);

impl Agreement {
    fn compare(&mut self, name: &str, ours: &[f64], mean: &str, deviation: &str) {
        let (mean, deviation): (f64, f64) = (mean.parse().unwrap(), deviation.parse().unwrap());
        let count = ours.len() as f64;
        let our_mean = ours.iter().sum::<f64>() / count;
        let our_variance = ours.iter().map(|value| (value - our_mean).powi(2)).sum::<f64>() / (count - 1.0);
        let error = (our_variance / count + deviation.powi(2) / RECORDED_LEVELS).sqrt();
        if error > 0.0 || our_mean != mean {
            self.0.entry(name.into()).or_default().push((our_mean - mean) / error);
        }
    }

    /// Among some 200 comparisons chance alone reaches 3 standard errors, so the bar is 4.
    fn assert_within_sampling_error(&self) {
        for (name, errors) in &self.0 {
            println!("{name:16} {errors:5.1?}");
        }
        let all: Vec<f64> = self.0.values().flatten().map(|error| error.abs()).collect();
        let close = all.iter().filter(|error| **error < 2.0).count();
        let worst = all.iter().copied().fold(0.0, f64::max);
        println!("{close} of {} within 2 standard errors; the worst is {worst:.1}", all.len());
        assert!(worst < 4.0 && close * 10 >= all.len() * 9);
    }
}

#[test]
fn statistics_agree_with_the_benchmarks() {
    let Some(table) = recorded("level_stats.tsv") else {
        return;
    };
    let mut agreement = Agreement::default();
    for recipe in Recipe::mapset(0) {
        let row = |set| table.iter().find(|row| is_about(row, set, &recipe)).unwrap();
        let levels: Vec<_> = SEEDS.map(|seed| statistics(&Recipe { seed, ..recipe })).collect();
        for (index, (name, _)) in levels[0].iter().enumerate() {
            let ours: Vec<f64> = levels.iter().map(|level| level[index].1).collect();
            agreement.compare(name, &ours, &row("mean")[*name], &row("sd")[*name]);
        }
    }
    agreement.assert_within_sampling_error();
}

#[test]
fn simple_agents_score_as_on_the_benchmarks_levels() {
    let Some(table) = recorded("baselines.tsv") else {
        return;
    };
    let run_right_safe = Player::from_xml(include_str!("../trees/run_right_safe.xml")).unwrap();
    let mut agreement = Agreement::default();
    for recipe in Recipe::mapset(0) {
        let mut levels: Vec<_> = SEEDS.map(|seed| Recipe { seed, ..recipe }.generate().unwrap()).collect();
        for row in table.iter().filter(|row| is_about(row, "mean", &recipe)) {
            let play: &dyn Fn(&Level) -> Score = match row["agent"].as_str() {
                "right" => &|level| Game::new(level).play(baseline::right),
                "runjump" => &|level| Game::new(level).play(baseline::run_jump),
                "RunRightSafe" => &|level| run_right_safe.play(level),
                _ => continue,
            };
            levels.iter_mut().for_each(|level| level.enemies = row["enemies"] == "1");
            let ours: Vec<_> = levels.iter().map(|level| play(level).total()).collect();
            let name = format!("{} {}", row["agent"], row["enemies"]);
            agreement.compare(&name, &ours, &row["score"], &row["score_sd"]);
        }
    }
    agreement.assert_within_sampling_error();
}

#[test]
fn hazards_appear_at_their_difficulty() {
    let first_difficulty = |wanted: &str| {
        let has_it =
            |recipe: &Recipe| statistics(recipe).iter().any(|(name, count)| *name == wanted && *count > 0.0);
        (0..5).flat_map(Recipe::mapset).filter(has_it).map(|recipe| recipe.difficulty).min()
    };
    for (name, difficulty) in
        [("dead_ends", 0), ("pits", 1), ("red_koopas", 1), ("spikies", 3), ("cannons", 3)]
    {
        assert_eq!(first_difficulty(name), Some(difficulty), "{name}");
    }
}

#[test]
fn every_length_has_ground_under_the_start_and_the_exit() {
    for length in [32, 33, 64, 79, 80, 100, 320, 1000] {
        for recipe in (0..8).flat_map(Recipe::mapset) {
            let level = Recipe { length, ..recipe }.generate().unwrap();
            assert_eq!(level.width(), length);
            assert!((11..HEIGHT).any(|row| level.tile(2, row) == Tile::Ground));
            assert_eq!(level.tile(level.exit.column, level.exit.row), Tile::Ground, "{recipe:?} {length}");
            assert_eq!(level.tile(level.exit.column, level.exit.row - 1), Tile::Empty);
            assert_eq!(level.tile(length - 1, 0) == Tile::Ground, recipe.kind == Kind::Underground);
        }
    }
}

#[test]
fn levels_survive_being_written_and_read() {
    for level in (0..5).flat_map(mapset) {
        assert_eq!(level.to_string().parse::<Level>().unwrap(), level);
    }
}

#[test]
fn a_seed_keeps_its_levels() {
    let exits: Vec<_> = mapset(1).iter().map(|level| level.exit.column).collect();
    assert_eq!(exits, [267, 286, 270, 268, 273, 274, 291, 266, 283, 264]);
    assert_ne!(mapset(1), mapset(2));
}

#[test]
fn recipes_out_of_range_are_refused() {
    let error = Recipe { difficulty: 5, ..Recipe::new(0) }.generate().unwrap_err();
    assert_eq!(error.to_string(), "difficulty 5 is not between 0 and 4");
    for length in [i32::MIN, 0, 31, 4097] {
        assert_eq!(Recipe { length, ..Recipe::new(0) }.generate(), Err(RecipeError::Length(length)));
    }
}
