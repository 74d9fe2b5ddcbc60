//! The search, on a game that is not Mario: a sentry with one right answer to each kind of visitor.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use evolver::grammar::Grammar;
use evolver::search::{Individual, LoadFault, Problem, Regime, Search, Settings};
use evolver::{Experiment, Summary, TreeProblem, blocks};
use tempfile::TempDir;
use tickwood::{Leaf, Profile, Status, Tick, Tree};

const GRAMMAR: &str = r#"
<Tree> ::= '<BehaviorTree><Selector>' <Blocks> <GEXOMarker> <Action> '</Selector></BehaviorTree>'
<Blocks> ::= <Block> | <Blocks> <Block>
<Block> ::= <GEXOMarker> '<Sequence><Sees visitor="' <Digit> '"/>' <Action> '</Sequence>\n'
<Action> ::= '<Answer word="' <Digit> '"/>'
<Digit> ::= 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7
"#;
/// The right word for each visitor. Visitors 6 and 7 never come.
const PASSWORDS: [u8; 6] = [3, 1, 4, 7, 5, 2];

#[derive(serde::Deserialize)]
enum Sentry {
    Sees { visitor: u8 },
    Answer { word: u8 },
}

struct Gate {
    visitor: u8,
    word: Option<u8>,
}

impl Leaf<Gate> for Sentry {
    fn tick(&self, gate: &mut Gate, _: &mut Tick) -> Status {
        match *self {
            Sentry::Sees { visitor } => (gate.visitor == visitor).into(),
            Sentry::Answer { word } => {
                gate.word = Some(word);
                Status::Success
            }
        }
    }
}

#[derive(Default)]
struct Watch {
    cases_made: AtomicUsize,
    plays: AtomicUsize,
}

fn answer(tree: &Tree<Sentry>, visitor: u8, profile: &mut Profile) -> Option<u8> {
    let mut gate = Gate { visitor, word: None };
    tree.spawn(0).tick_with(&mut gate, Duration::ZERO, profile);
    gate.word
}

impl Problem for Watch {
    type Program = Tree<Sentry>;
    /// The visitors of one night: all but one.
    type Case = Vec<u8>;

    fn load(&self, xml: &str) -> Result<Tree<Sentry>, LoadFault> {
        Ok(Tree::from_xml(xml)?)
    }

    fn case(&self, seed: u64) -> Vec<u8> {
        self.cases_made.fetch_add(1, Ordering::Relaxed);
        (0..6).filter(|&visitor| u64::from(visitor) != seed % 6).collect()
    }

    fn score(&self, tree: &Tree<Sentry>, night: &Vec<u8>) -> f64 {
        self.plays.fetch_add(1, Ordering::Relaxed);
        let mut profile = Profile::new(tree);
        let is_right =
            |&&visitor: &&u8| answer(tree, visitor, &mut profile) == Some(PASSWORDS[usize::from(visitor)]);
        night.iter().filter(is_right).count() as f64
    }

    fn idle_blocks(&self, tree: &Tree<Sentry>, nights: &[&Vec<u8>]) -> Vec<usize> {
        let mut profile = Profile::new(tree);
        for &visitor in nights.iter().copied().flatten() {
            answer(tree, visitor, &mut profile);
        }
        blocks::idle(&profile, |leaf| leaf.node.tag() == "Answer" && leaf.visits > 0)
    }
}

fn settings(regime: Regime, evaluations: u64) -> Settings {
    Settings {
        regime,
        evaluations,
        population: 40,
        tournament: 10.0,
        min_depth: 10,
        max_depth: 16,
        ..Settings::default()
    }
}

fn finished<'a>(watch: &'a Watch, grammar: &'a Grammar, settings: &Settings) -> Search<'a, Watch> {
    let mut search = Search::start(watch, grammar, settings).unwrap();
    while !search.is_finished() {
        search.step().unwrap();
    }
    search
}

#[test]
fn it_finds_the_known_answer_and_pruning_leaves_no_spare_block() {
    let (watch, grammar) = (Watch::default(), GRAMMAR.parse().unwrap());
    let settings = Settings { mutations: 4.0, ..settings(Regime::Five, 100_000) };
    let mut search = Search::start(&watch, &grammar, &settings).unwrap();
    assert!(search.best().fitness() < 4.0);
    while search.best().fitness() < 5.0 && !search.is_finished() {
        search.step().unwrap();
    }
    let champion = search.champion(5, 0..6).unwrap();
    let tree = watch.load(&grammar.text(champion.derivation())).unwrap();
    let words = [0, 1, 2, 3, 4, 5].map(|visitor| answer(&tree, visitor, &mut Profile::new(&tree)));
    assert_eq!(words, PASSWORDS.map(Some));
    assert!((5..=6).contains(&champion.derivation().blocks()));
}

#[test]
fn generations_and_seeds_are_the_papers() {
    for (regime, generations, third) in [
        (Regime::Single, 500, 1..2),
        (Regime::Five, 100, 1..6),
        (Regime::Change1, 250, 2..3),
        (Regime::Change5, 50, 11..16),
        (Regime::Slide, 84, 3..8),
    ] {
        let settings = Settings { regime, seed: 9, ..Settings::default() };
        assert_eq!((settings.generations(), settings.training_seeds(2)), (generations, third), "{regime}");
    }
    let own = Settings { seed: 9, own_mapsets: true, ..settings(Regime::Five, 0) };
    assert_eq!(own.training_seeds(2), 9..14);
}

#[test]
fn parents_are_scored_again_when_the_cases_change() {
    let (watch, grammar) = (Watch::default(), GRAMMAR.parse().unwrap());
    for regime in [Regime::Change1, Regime::Change5, Regime::Slide] {
        let settings = settings(regime, 800);
        let search = finished(&watch, &grammar, &settings);
        for individual in search.population() {
            let tree = watch.load(&grammar.text(individual.derivation())).unwrap();
            let scores: Vec<_> = settings
                .training_seeds(search.generation())
                .map(|seed| watch.score(&tree, &watch.case(seed)))
                .collect();
            assert_eq!(individual.fitness(), scores.iter().sum::<f64>() / scores.len() as f64);
        }
    }
}

#[test]
fn the_elite_is_never_lost() {
    let (watch, grammar) = (Watch::default(), GRAMMAR.parse().unwrap());
    let mut search =
        Search::start(&watch, &grammar, &Settings { mutations: 30.0, ..settings(Regime::Single, 0) })
            .unwrap();
    for _ in 0..10 {
        let elite = search.population()[..4].to_vec();
        search.step().unwrap();
        assert_eq!(search.population().len(), 40);
        assert!(elite.iter().all(|parent| search.population().contains(parent)));
    }
}

#[test]
fn nothing_is_made_or_played_twice() {
    let (watch, grammar) = (Watch::default(), GRAMMAR.parse().unwrap());
    let clones_only = Settings { crossover: 0.0, swap: 0.0, mutations: 0.0, ..settings(Regime::Five, 2000) };
    assert_eq!(finished(&watch, &grammar, &clones_only).evaluations(), 2000);
    assert_eq!((watch.cases_made.into_inner(), watch.plays.into_inner()), (5, 40 * 5));
}

#[test]
fn neither_threads_nor_snapshots_change_a_search() {
    let (watch, grammar) = (Watch::default(), GRAMMAR.parse().unwrap());
    for prune_every in [None, Some(2)] {
        let settings = Settings { prune_every, ..settings(Regime::Slide, 1500) };
        let on_threads = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| finished(&watch, &grammar, &settings).snapshot())
        };
        let mut search = Search::start(&watch, &grammar, &settings).unwrap();
        while !search.is_finished() {
            search = Search::resume(&watch, &grammar, &settings, search.snapshot()).unwrap();
            search.step().unwrap();
        }
        assert_eq!(search.snapshot(), on_threads(1));
        assert_eq!(search.snapshot(), on_threads(5));
    }
}

#[test]
fn pruning_during_the_search_leaves_no_idle_block() {
    let (watch, grammar) = (Watch::default(), GRAMMAR.parse().unwrap());
    let most_blocks = |prune_every| {
        let search = finished(&watch, &grammar, &Settings { prune_every, ..settings(Regime::Single, 80) });
        search.population().iter().map(|individual| individual.derivation().blocks()).max().unwrap()
    };
    assert!(most_blocks(None) > 5 && most_blocks(Some(2)) <= 5);
}

#[test]
fn a_grammar_that_yields_a_bad_tree_is_refused_with_its_line() {
    for (good, bad, line, cause) in [
        ("<Sees", "<Seas", 4, "did you mean `Sees`?"),
        ("| 7", "|\n\n seven", 8, "seven"),
        ("| 7", "|\n'7\"/></Sequence><Sees visitor=\"7'", 7, "Sequence"),
    ] {
        let grammar = GRAMMAR.replace(good, bad).parse().unwrap();
        let error = Search::start(&Watch::default(), &grammar, &settings(Regime::Single, 0))
            .err()
            .unwrap()
            .to_string();
        assert!(error.starts_with(&format!("line {line}:")) && error.contains(cause), "{error}");
    }
}

#[test]
fn impossible_settings_are_refused() {
    let grammar = GRAMMAR.parse().unwrap();
    let usual = Settings::default;
    for (settings, cause) in [
        (Settings { population: 1, ..usual() }, "--population is 1"),
        (Settings { elitism: f64::NAN, ..usual() }, "--elitism is NaN"),
        (Settings { min_depth: 31, ..usual() }, "between 1 and 30"),
        (Settings { prune_every: Some(0), ..usual() }, "--prune-every is 0"),
        (Settings { min_depth: 2, max_depth: 4, ..usual() }, "the smallest tree is 5 rules deep"),
    ] {
        let error = Search::start(&Watch::default(), &grammar, &settings).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_fitness_of_nan_ranks_last() {
    let (watch, grammar) = (Watch::default(), GRAMMAR.parse().unwrap());
    for nan in [f64::NAN, -f64::NAN] {
        let game = TreeProblem::new(|tree: &Tree<Sentry>, seed| match watch.score(tree, &watch.case(seed)) {
            0.0 => nan,
            right => -right,
        });
        let mut search = Search::start(&game, &grammar, &settings(Regime::Single, 0)).unwrap();
        let are_nan: Vec<_> = search.population().iter().map(|one| one.fitness().is_nan()).collect();
        assert!(are_nan.is_sorted() && are_nan.contains(&true), "{are_nan:?}");
        search.step().unwrap();
        assert_eq!(search.champion(40, 1..2).unwrap().fitness(), -1.0);
    }
}

/// It knows three passwords, and the default happens to be a fourth.
const DESIGNERS_TREE: &str = "<?xml version='1.0'?>
<BehaviorTree>
  <Selector>
    <!-- The regulars. -->
    <Sequence><Sees visitor='0'/> <Answer word='3'/></Sequence>
    <Sequence><Sees visitor='1'/> <Answer word='1'/></Sequence>
    <Sequence><Sees visitor='2'/> <Answer word='4' /></Sequence>
    <Answer word='7'/>
  </Selector>
</BehaviorTree>
";

#[test]
fn every_tree_that_a_grammar_writes_is_read_back() {
    let (watch, grammar) = (Watch::default(), GRAMMAR.parse().unwrap());
    for individual in finished(&watch, &grammar, &settings(Regime::Single, 80)).population() {
        let read = Individual::from_text(&grammar, &grammar.text(individual.derivation())).unwrap();
        assert_eq!(read.derivation(), individual.derivation());
    }
}

fn evolve_from_designers_tree(folder: &Path, tree: &str, evaluations: u64) -> anyhow::Result<Summary> {
    fs::write(folder.join("sentry.xml"), tree).unwrap();
    let settings = Settings { mutations: 2.0, ..settings(Regime::Five, evaluations) };
    let experiment = Experiment::in_folder(folder.join("out")).playoff(6).tests(6).on_progress(|_| {});
    experiment.evolve_from(&Watch::default(), &GRAMMAR.parse().unwrap(), &settings, folder.join("sentry.xml"))
}

#[test]
fn an_experiment_improves_on_a_designers_tree() {
    let folder = TempDir::new().unwrap();
    let summary = evolve_from_designers_tree(folder.path(), DESIGNERS_TREE, 8000).unwrap();
    let start = summary.start.unwrap().mean;
    assert!((start - 4.0 * 5.0 / 6.0).abs() < 1e-9 && summary.champion.mean > start, "{summary}");
    assert!(summary.first_best.mean >= start, "{summary}");
    Tree::<Sentry>::load(folder.path().join("out/best.xml")).unwrap();
}

#[test]
fn a_starting_tree_that_the_grammar_cannot_write_is_refused_with_its_line() {
    let folder = TempDir::new().unwrap();
    for (good, bad, cause) in [
        ("word='4'", "word='8'", "sentry.xml:7: the grammar cannot write this"),
        ("<Selector>", "<Selector name='é'>", "sentry.xml:3: the grammar cannot write this"),
        ("<Sees visitor='1'", "<Seas visitor='1'", "sentry.xml:6: "),
    ] {
        let error = evolve_from_designers_tree(folder.path(), &DESIGNERS_TREE.replace(good, bad), 200);
        let message = format!("{:#}", error.unwrap_err());
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn an_experiment_of_version_1_resumes_to_what_an_unbroken_one_gives() {
    let [resumed, unbroken] = [(); 2].map(|()| TempDir::new().unwrap());
    let frozen = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/evolution-1");
    fs::create_dir(resumed.path().join("out")).unwrap();
    fs::copy(frozen.join("checkpoint"), resumed.path().join("out/checkpoint")).unwrap();
    let [resumed, unbroken] = [resumed, unbroken].map(|folder| {
        evolve_from_designers_tree(folder.path(), DESIGNERS_TREE, 800).unwrap();
        ["best.xml", "checkpoint"]
            .map(|file| fs::read_to_string(folder.path().join("out").join(file)).unwrap())
    });
    assert_eq!(resumed, unbroken);
}
