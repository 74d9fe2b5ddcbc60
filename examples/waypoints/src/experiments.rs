//! The paper's three experiments, and the comparison of any two sets of traces.

use std::fmt;

use indicatif::ProgressBar;
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_xoshiro::SplitMix64;
use rayon::prelude::*;

use crate::{
    data::{Area, Map, Trace, Track},
    method::{DetourMethod, Learner, PaperMethod, PositionGoal},
    metrics::{Metrics, Summary, longest},
    travel::TravelTree,
};

/// A way of controlling agents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Contender {
    /// The Learning Behavior Tree with the paper's method.
    LearningTree,
    /// The same tree with the detour method.
    DetourTree,
    /// Naive Bayes on absolute cells, without a tree.
    PositionGoal,
    /// The training traces, replayed.
    TrainingSet,
    /// The tree of Figure 4.1.
    ShortestPath,
}

impl Contender {
    /// Every one, in the order of the tables.
    pub const ALL: [Self; 5] =
        [Self::LearningTree, Self::DetourTree, Self::PositionGoal, Self::TrainingSet, Self::ShortestPath];

    /// Its name in JSON.
    pub fn key(self) -> &'static str {
        self.names().0
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::LearningTree => ("learning_tree", "Beh. Tree"),
            Self::DetourTree => ("detour_tree", "Detour Tree"),
            Self::PositionGoal => ("position_goal", "Pos/Goal"),
            Self::TrainingSet => ("training_set", "Train. Set"),
            Self::ShortestPath => ("shortest_path", "Shortest"),
        }
    }

    fn works_on_other_maps(self) -> bool {
        !matches!(self, Self::PositionGoal | Self::TrainingSet)
    }
}

/// Each contender's metrics on one data set.
pub type Scores = Vec<(Contender, Summary)>;

/// A titled table in the form of the paper's Tables 6.1 to 6.3.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// What was done.
    pub title: String,
    /// The data sets, by name.
    pub sections: Vec<(String, Scores)>,
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n{:14}{:>11}{:>17}{:>16}", self.title, "", "Dist", "PathLen", "Revisit")?;
        for (name, scores) in &self.sections {
            writeln!(f, "{name}")?;
            for (contender, Summary { mean, sd }) in scores {
                let dist = format!("{:.2}±{:.2}", mean.dist, sd.dist);
                let path_len = format!("{:+.2}±{:.2}", mean.path_len, sd.path_len);
                let revisit = format!("{:+.3}±{:.3}", mean.revisit, sd.revisit);
                writeln!(f, "  {:12}{dist:>11}{path_len:>17}{revisit:>16}", contender.names().1)?;
            }
        }
        Ok(())
    }
}

/// An area whose traces cannot be split as the experiments need.
#[derive(Debug, thiserror::Error)]
#[error("{0}: the experiments need two or more players, and one of them with two or more goals")]
pub struct TooFewTraces(String);

/// Runs seeded trials on every core. The results do not depend on the number of cores.
pub struct Lab {
    /// The tree that the learning contenders train and walk with.
    pub tree: TravelTree,
    /// Who takes part.
    pub contenders: Vec<Contender>,
    /// Trials for each figure.
    pub trials: u32,
    /// Seeds every trial.
    pub seed: u64,
    /// Advances by one for each trial.
    pub progress: ProgressBar,
    plain_tree: TravelTree,
}

enum Trained<'a> {
    Tree(&'a TravelTree, Box<dyn Learner>),
    PositionGoal(PositionGoal),
    Replay(&'a [&'a Trace]),
}

impl Lab {
    /// A lab with the tree of Figure 4.2, seed 0 and no progress bar.
    pub fn new(contenders: impl IntoIterator<Item = Contender>, trials: u32) -> Self {
        Self {
            tree: TravelTree::learning(),
            contenders: contenders.into_iter().collect(),
            trials,
            seed: 0,
            progress: ProgressBar::hidden(),
            plain_tree: TravelTree::plain(),
        }
    }

    /// The three experiments on `a`, `b` and both.
    pub fn experiments(&self, a: &Area, b: &Area) -> Result<[Table; 3], TooFewTraces> {
        for area in [a, b] {
            if area.traces.len() < 2 || area.traces.iter().all(|trace| trace.legs().len() < 2) {
                return Err(TooFewTraces(area.name.clone()));
            }
        }
        let [a, b] = [a, b].map(|area| area.traces.iter().collect::<Vec<_>>());
        let sets = [("A", a.clone()), ("B", b.clone()), ("All", [&a[..], &b[..]].concat())];
        let pairs = [("A/B", &a, &b), ("B/A", &b, &a)];
        self.progress.set_length((2 * sets.len() + pairs.len()) as u64 * u64::from(self.trials));
        let on_each_set = |title: &str, run: fn(&Self, &[&Trace]) -> Scores| Table {
            title: title.to_owned(),
            sections: sets.iter().map(|(name, set)| (format!("Data set {name}"), run(self, set))).collect(),
        };
        Ok([
            on_each_set("Experiment 1: players divided in half at random", Self::random_halves),
            on_each_set(
                "Experiment 2: trained on earlier goals, tested on later ones",
                Self::earlier_and_later,
            ),
            Table {
                title: "Experiment 3: trained in one area, tested in the other".to_owned(),
                sections: pairs
                    .map(|(name, train, test)| (format!("Train/test {name}"), self.evaluate(train, test)))
                    .into(),
            },
        ])
    }

    /// Trains once, then scores each trial against `test`. Contenders that are tied to their
    /// training maps are left out if `test` has another.
    pub fn evaluate(&self, train: &[&Trace], test: &[&Trace]) -> Scores {
        let (train_maps, test_maps) = (maps(train), maps(test));
        let familiar = test_maps.iter().all(|map| train_maps.iter().any(|known| Map::same(known, map)));
        let mut contenders = self.contenders.clone();
        contenders.retain(|contender| familiar || contender.works_on_other_maps());
        let trained: Vec<_> = contenders.iter().map(|&contender| self.train(contender, train)).collect();
        self.run_trials(&contenders, |index, rng| trained[index].score(test, rng))
    }

    /// Experiment 1. Of an odd number of players, one sits each trial out.
    fn random_halves(&self, traces: &[&Trace]) -> Scores {
        self.run_trials(&self.contenders, |index, mut rng| {
            let mut shuffled = traces.to_vec();
            shuffled.shuffle(&mut rng);
            let (train, rest) = shuffled.split_at(traces.len() / 2);
            self.train(self.contenders[index], train).score(&rest[..train.len()], rng)
        })
    }

    /// Experiment 2. Players with a single goal are left out.
    fn earlier_and_later(&self, traces: &[&Trace]) -> Scores {
        let halves: Vec<_> = traces.iter().filter_map(|trace| trace.halves()).collect();
        let (earlier, later): (Vec<_>, Vec<_>) =
            halves.iter().map(|(earlier, later)| (earlier, later)).unzip();
        self.evaluate(&earlier, &later)
    }

    /// Within a trial every contender starts from the same random state, so all see the same split.
    fn run_trials(
        &self,
        contenders: &[Contender],
        score: impl Fn(usize, SplitMix64) -> Metrics + Sync,
    ) -> Scores {
        let mut seeds = SplitMix64::seed_from_u64(self.seed);
        let seeds: Vec<u64> = (0..self.trials).map(|_| seeds.random()).collect();
        let trial = |&seed: &u64| {
            let metrics =
                (0..contenders.len()).map(|index| score(index, SplitMix64::seed_from_u64(seed))).collect();
            self.progress.inc(1);
            metrics
        };
        let trials: Vec<Vec<Metrics>> = seeds.par_iter().map(trial).collect();
        let summary =
            |index: usize| Summary::of(&trials.iter().map(|trial| trial[index]).collect::<Vec<_>>());
        contenders.iter().enumerate().map(|(index, &contender)| (contender, summary(index))).collect()
    }

    fn train<'a>(&'a self, contender: Contender, traces: &'a [&'a Trace]) -> Trained<'a> {
        let through_tree = |mut learner: Box<dyn Learner>| {
            self.tree.train(learner.as_mut(), traces, &mut ());
            Trained::Tree(&self.tree, learner)
        };
        match contender {
            Contender::LearningTree => through_tree(Box::<PaperMethod>::default()),
            Contender::DetourTree => through_tree(Box::<DetourMethod>::default()),
            Contender::PositionGoal => Trained::PositionGoal(PositionGoal::train(traces)),
            Contender::TrainingSet => Trained::Replay(traces),
            Contender::ShortestPath => Trained::Tree(&self.plain_tree, Box::<PaperMethod>::default()),
        }
    }
}

impl Trained<'_> {
    /// Simulates one agent for each trace of `test`, until the longest of those ends.
    fn score(&self, test: &[&Trace], mut rng: SplitMix64) -> Metrics {
        let reference = tracks(test);
        let steps = longest(reference.iter().copied());
        let walked: Vec<Track> = match self {
            Self::Tree(tree, learner) => tree.simulate(learner.as_ref(), test, steps, rng.random(), &mut ()),
            Self::PositionGoal(model) => {
                test.iter().map(|errand| model.walk(errand, steps, &mut rng)).collect()
            }
            Self::Replay(traces) => {
                let mut replayed = tracks(traces);
                replayed.shuffle(&mut rng);
                let replayed: Vec<_> = replayed.into_iter().cycle().take(test.len()).collect();
                return Metrics::between(&reference, &replayed);
            }
        };
        Metrics::between(&reference, &walked.iter().collect::<Vec<_>>())
    }
}

fn tracks<'a>(traces: &[&'a Trace]) -> Vec<&'a Track> {
    traces.iter().map(|trace| trace.track()).collect()
}

fn maps<'a>(traces: &[&'a Trace]) -> Vec<&'a Map> {
    let mut maps: Vec<&Map> = traces.iter().map(|trace| &**trace.track().map()).collect();
    maps.dedup_by(|a, b| Map::same(a, b));
    maps
}
