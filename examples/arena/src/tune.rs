//! The command that tunes a tree's keys until its profile meets an aim.

use std::num::ParseFloatError;
use std::path::{Path, PathBuf};

use anstream::eprintln;
use anyhow::{Result, ensure};
use arena::{HeroLeaf, Outcome, Study};
use clap::{Args, value_parser};
use evolver::{Experiment, Summary, TreeProblem, Tuning};
use tickwood::{Library, Tree, display_path};

/// As much as the worst miss of the usage, so that no usage makes up for a death.
const PENALTY_FOR_NOT_ARRIVING: f64 = 100.0;
/// No search plays these seeds.
const FIRST_FRESH_SEED: u64 = 3_000_000_000_000;
/// The games that a candidate plays in a generation.
const CASES: u32 = 5;

#[derive(Args)]
pub struct Tune {
    /// The XML file of a tree whose keys have a default, a min and a max
    tree: PathBuf,
    /// The node whose usage is aimed at
    #[arg(long, default_value = "Shoot")]
    node: String,
    /// The share of each game's ticks that the node should run in, in per cent
    #[arg(long, default_value_t = 40.0, value_parser = per_cent)]
    usage: f64,
    /// The games that a search may play before its play-off
    #[arg(long, default_value_t = 2000, value_parser = value_parser!(u32).range(100..=500_000))]
    evaluations: u32,
    /// Seeds the search. Each further search takes the next number
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// The fresh games on which a tree is judged
    #[arg(long, default_value_t = 200, value_parser = value_parser!(u32).range(1..=1_000_000))]
    runs: u32,
    /// Makes this many searches, and as many random ones of two kinds, and prints their scores
    #[arg(long, value_name = "SEARCHES", value_parser = value_parser!(u32).range(1..=1000))]
    against_random: Option<u32>,
    /// Gets a folder for each search, from which it resumes
    #[arg(long, value_name = "FOLDER", default_value = "target/arena/tuned")]
    out: PathBuf,
}

fn per_cent(text: &str) -> Result<f64, ParseFloatError> {
    text.trim_end_matches('%').trim().parse()
}

impl Tune {
    pub fn run(&self) -> Result<String> {
        ensure!(
            (0.0..=100.0).contains(&self.usage),
            "--usage is {}, but must be between 0 and 100",
            self.usage
        );
        let tree = crate::compile(Library::new().load(&self.tree)?)?;
        // A node that is not there is an error now, and not a bad score later.
        Study::run(&tree, 0, 1).profile.usage(&self.node)?;
        match self.against_random {
            None => self.tune_once(&tree),
            Some(searches) => self.compare(searches),
        }
    }

    fn tune_once(&self, before: &Tree<HeroLeaf>) -> Result<String> {
        let folder = self.out.join(format!("tuning-{}", self.seed));
        let summary = self.search(&folder, &self.tuning(self.seed))?;
        let best = folder.join("best.xml");
        eprintln!("wrote {}", display_path(&best));
        let studies =
            [before, &self.load_in_place(&best)?].map(|tree| Study::run(tree, FIRST_FRESH_SEED, self.runs));
        let usages = [studies[0].profile.usage(&self.node)?, studies[1].profile.usage(&self.node)?];
        let mut lines = vec![
            format!("{summary}\n"),
            crate::row(&format!("{} fresh games", self.runs), ["before", "after"]),
            crate::row(&format!("{} usage", self.node), usages.map(|usage| format!("{usage:.1}%"))),
            crate::row(
                "Reached the item",
                studies.iter().map(|study| study.count(Outcome::Reached).to_string()),
            ),
        ];
        lines.extend(crate::figure_rows(&studies.map(|study| study.means)));
        Ok(lines.join("\n"))
    }

    fn compare(&self, searches: u32) -> Result<String> {
        let mut folders = Vec::new();
        for seed in (0..searches).map(|number| self.seed.wrapping_add(number)) {
            let tuning = self.tuning(seed);
            let retested = tuning.clone().at_random();
            let plain = retested.clone().population(self.evaluations / CASES);
            for (name, tuning) in [("tuning", tuning), ("random-retested", retested), ("random-plain", plain)]
            {
                let folder = self.out.join(format!("{name}-{seed}"));
                let summary = self.search(&folder, &tuning)?;
                eprintln!("{} scores {}", display_path(&folder), summary.champion);
                folders.push(folder);
            }
        }
        Ok(evolver::report(folders)?.trim_end().into())
    }

    fn tuning(&self, seed: u32) -> Tuning {
        Tuning::new(&self.tree).seed(seed).cases(CASES).evaluations(self.evaluations.into())
    }

    fn search(&self, folder: &Path, tuning: &Tuning) -> Result<Summary> {
        let game = TreeProblem::new(|tree, seed| self.score(tree, seed)).in_place_of(&self.tree);
        let aim = format!("{} in {}%", self.node, self.usage);
        Experiment::in_folder(folder).name(aim).tests(self.runs).tune(&game, tuning)
    }

    /// Minus the points by which one game misses the usage, and the penalty. The best is 0.
    fn score(&self, tree: &Tree<HeroLeaf>, seed: u64) -> f64 {
        let game = Study::run(tree, seed, 1);
        let usage = game.profile.usage(&self.node).unwrap_or(f64::NAN);
        let penalty = if game.outcomes == [Outcome::Reached] { 0.0 } else { PENALTY_FOR_NOT_ARRIVING };
        -(usage - self.usage).abs() - penalty
    }

    /// The tuned file's `<include>`s are beside the original.
    fn load_in_place(&self, tuned: &Path) -> Result<Tree<HeroLeaf>> {
        let mut first = Some(tuned);
        let read = |path: &Path| std::fs::read(first.take().unwrap_or(path));
        Ok(Library::new().load_with(&self.tree, read)?.main_tree()?)
    }
}
