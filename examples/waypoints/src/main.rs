//! The `waypoints` command.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anstream::eprintln;
use anyhow::{Context, Result};
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tickwood::{Library, OutputFile, display_path};
use waypoints::{
    data::{Area, Trace},
    draw::SideBySide,
    experiments::{Contender, Lab, Table},
    method::Model,
    metrics::{Averages, longest},
    simulated_areas,
    travel::TravelTree,
};

/// A Learning Behavior Tree that learns from traces to walk as people do.
///
/// A trace file is a CSV with the columns player,step,x,y,goal_x,goal_y and a .map of the same
/// name beside it. Without a command, runs the experiments on two built-in areas with simulated
/// players.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    experiments: Experiments,
}

#[derive(Subcommand)]
enum Command {
    /// Train a model through the tree, and save it
    Train(Train),
    /// Walk a population with a model, and draw it beside the players
    Simulate(Simulate),
    /// Print the tables of the paper's three experiments
    Experiments(Experiments),
    /// Train on one trace file, and compare each kind of agent with the players of another
    Evaluate(Evaluate),
}

#[derive(Args)]
struct Train {
    /// Trace files [default: the simulated players of the built-in village]
    #[arg(value_name = "CSV")]
    traces: Vec<PathBuf>,
    /// Where to save the model
    #[arg(long, value_name = "FILE", default_value = "target/waypoints/model.json")]
    out: PathBuf,
    /// How to learn
    #[arg(long, value_enum, default_value_t)]
    method: Method,
    #[command(flatten)]
    tree: TreeFile,
}

#[derive(Args)]
struct Simulate {
    /// The trace file that gives the starts and goals [default: the simulated players of the
    /// built-in keep]
    #[arg(value_name = "CSV")]
    traces: Option<PathBuf>,
    /// A model saved by `train` [default: one trained on these same players]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// How to learn, without --model
    #[arg(long, value_enum, default_value_t, conflicts_with = "model")]
    method: Method,
    /// How many agents walk [default: one for each player]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    agents: Option<u32>,
    /// The folder for heatmap.png and walk.gif
    #[arg(long, value_name = "FOLDER", default_value = "target/waypoints")]
    out: PathBuf,
    /// Seeds the agents
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    tree: TreeFile,
}

#[derive(Args)]
struct Experiments {
    /// The trace file of area A [default: built-in areas with simulated players]
    #[arg(value_name = "A.csv", requires = "b")]
    a: Option<PathBuf>,
    /// The trace file of area B
    #[arg(value_name = "B.csv")]
    b: Option<PathBuf>,
    /// `detour` adds that method's rows to the paper's
    #[arg(long, value_enum, default_value_t)]
    method: Method,
    #[command(flatten)]
    trials: Trials,
}

#[derive(Args)]
struct Evaluate {
    /// The trace file to learn from
    #[arg(long, value_name = "CSV")]
    train: PathBuf,
    /// The trace file to compare with
    #[arg(long, value_name = "CSV")]
    test: PathBuf,
    /// Print one JSON object instead of a table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    trials: Trials,
}

#[derive(Args)]
struct Trials {
    /// Trials for each figure
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=1_000_000))]
    trials: u32,
    /// Seeds the trials
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    tree: TreeFile,
}

#[derive(Args)]
struct TreeFile {
    /// A tree to use in place of the paper's Figure 4.2
    #[arg(long, value_name = "XML")]
    tree: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Method {
    /// Naive Bayes on the visited neighbours, as in the paper
    #[default]
    Paper,
    /// The richer method, which learns how far people stray on the way to each goal
    Detour,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let out = &mut io::stdout().lock();
    let result = match cli.command.unwrap_or(Command::Experiments(cli.experiments)) {
        Command::Train(command) => command.run(out),
        Command::Simulate(command) => command.run(out),
        Command::Experiments(command) => command.run(out),
        Command::Evaluate(command) => command.run(out),
    };
    let is_closed_pipe = |error: &anyhow::Error| {
        error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    };
    match result {
        Err(error) if !is_closed_pipe(&error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

impl Train {
    fn run(self, out: &mut impl Write) -> Result<()> {
        let mut areas = self.traces.iter().map(Area::load).collect::<Result<Vec<_>, _>>()?;
        if areas.is_empty() {
            let [village, _] = simulated_areas();
            areas.push(village);
        }
        let tree = self.tree.load()?;
        protect(&self.out, self.traces.iter().flat_map(|csv| Area::files(csv)).chain(self.tree.files()?))?;
        let traces: Vec<_> = areas.iter().flat_map(|area| &area.traces).collect();
        let (mut model, mut profile) = (self.method.untrained(), tree.profile());
        tree.train(model.learner_mut(), &traces, &mut profile);
        warn_if_untrained(&model);
        create_folder(self.out.parent().unwrap_or(Path::new("")))?;
        model.save(&self.out)?;
        for area in &areas {
            writeln!(out, "{}", describe(area))?;
        }
        let (steps, file) = (model.learner().examples(), display_path(&self.out));
        Ok(writeln!(out, "\n{profile}\nLearned from {steps} steps. Saved {file}")?)
    }
}

impl Simulate {
    fn run(self, out: &mut impl Write) -> Result<()> {
        let area = match &self.traces {
            Some(path) => Area::load(path)?,
            None => {
                let [_, keep] = simulated_areas();
                keep
            }
        };
        let tree = self.tree.load()?;
        let paths = ["heatmap.png", "walk.gif"].map(|name| self.out.join(name));
        for path in &paths {
            let traces = self.traces.iter().flat_map(|csv| Area::files(csv));
            protect(path, traces.chain(self.model.clone()).chain(self.tree.files()?))?;
        }
        let traces: Vec<_> = area.traces.iter().collect();
        let mut model = self.method.untrained();
        match &self.model {
            Some(path) => model = Model::load(path)?,
            None => tree.train(model.learner_mut(), &traces, &mut ()),
        }
        warn_if_untrained(&model);

        let players: Vec<_> = area.traces.iter().map(Trace::track).collect();
        let count = self.agents.map_or(traces.len(), |agents| agents as usize);
        let errands: Vec<_> = traces.into_iter().cycle().take(count).collect();
        let agents =
            tree.simulate(model.learner(), &errands, longest(players.iter().copied()), self.seed, &mut ());
        let tracks: Vec<_> = agents.iter().collect();
        let picture = SideBySide::new(&area.map, area.origin, &players, &tracks);
        // The files come first, since a closed pipe ends the program.
        create_folder(&self.out)?;
        for (path, bytes) in paths.iter().zip([picture.heat_maps()?, picture.animation()?]) {
            OutputFile::new(path)
                .write(bytes)
                .with_context(|| format!("cannot write {}", display_path(path)))?;
        }

        let source = self.model.map_or("these players".into(), |path| display_path(&path));
        writeln!(out, "{}", describe(&area))?;
        writeln!(out, "{count} agents with the model of {source}, {}", Averages::of(&agents))?;
        Ok(paths.iter().try_for_each(|path| writeln!(out, "Wrote {}", display_path(path)))?)
    }
}

impl Experiments {
    fn run(self, out: &mut impl Write) -> Result<()> {
        let [a, b] = match self.a.zip(self.b) {
            Some((a, b)) => [Area::load(a)?, Area::load(b)?],
            None => simulated_areas(),
        };
        let wanted = |&contender: &_| contender != Contender::DetourTree || self.method == Method::Detour;
        let lab = self.trials.lab(Contender::ALL.into_iter().filter(wanted))?;
        writeln!(out, "A is {}\nB is {}\n{}", describe(&a), describe(&b), self.trials.legend())?;
        let tables = lab.experiments(&a, &b)?;
        lab.progress.finish_and_clear();
        Ok(tables.iter().try_for_each(|table| write!(out, "\n{table}"))?)
    }
}

impl Evaluate {
    fn run(self, out: &mut impl Write) -> Result<()> {
        let (train, test) = (Area::load(&self.train)?, Area::load(&self.test)?);
        let lab = self.trials.lab(Contender::ALL)?;
        let scores = lab.evaluate(&Vec::from_iter(&train.traces), &Vec::from_iter(&test.traces));
        lab.progress.finish_and_clear();
        if self.json {
            let entries = scores.iter().map(|(contender, summary)| (contender.key(), summary));
            serde::Serializer::collect_map(&mut serde_json::Serializer::pretty(&mut *out), entries)
                .map_err(io::Error::from)?;
            return Ok(writeln!(out)?);
        }
        let title = format!(
            "Trained on {}\nTested on {}\n{}\n",
            describe(&train),
            describe(&test),
            self.trials.legend()
        );
        Ok(write!(out, "{}", Table { title, sections: vec![("Agents".into(), scores)] })?)
    }
}

impl Trials {
    fn lab(&self, contenders: impl IntoIterator<Item = Contender>) -> Result<Lab> {
        let mut lab = Lab::new(contenders, self.trials);
        lab.tree = self.tree.load()?;
        lab.seed = self.seed;
        lab.progress = ProgressBar::new(self.trials.into())
            .with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} trials, {eta} left")?)
            .with_finish(ProgressFinish::AndClear);
        Ok(lab)
    }

    fn legend(&self) -> String {
        format!(
            "Mean±standard deviation of {} trials, agents minus players. Nearer to 0 is better.",
            self.trials
        )
    }
}

impl TreeFile {
    fn load(&self) -> Result<TravelTree> {
        let tree = self.tree.as_deref().map_or_else(|| Ok(TravelTree::learning()), TravelTree::load)?;
        tree.warnings().iter().for_each(|warning| eprintln!("{warning}"));
        Ok(tree)
    }

    /// The tree's file, and those that it includes.
    fn files(&self) -> Result<Vec<PathBuf>> {
        let Some(path) = &self.tree else { return Ok(Vec::new()) };
        Ok(Library::new().load(path)?.files().map(Path::to_owned).collect())
    }
}

impl Method {
    fn untrained(self) -> Model {
        match self {
            Self::Paper => Model::Paper(Default::default()),
            Self::Detour => Model::Detour(Default::default()),
        }
    }
}

fn describe(area: &Area) -> String {
    let averages = Averages::of(area.traces.iter().map(Trace::track));
    format!("{}: {} {}, {averages}", area.name, area.traces.len(), area.origin)
}

fn warn_if_untrained(model: &Model) {
    if model.learner().examples() == 0 {
        eprintln!(
            "warning: the model has learned nothing, so its agents take shortest paths; \
             training needs <LearnOnSuccess target=\"SetWaypoint\"> over Move"
        );
    }
}

fn protect(output: &Path, inputs: impl Iterator<Item = PathBuf>) -> Result<()> {
    let checked = OutputFile::new(output).apart_from(inputs);
    checked.map(drop).with_context(|| format!("cannot write {}", display_path(output)))
}

fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot create the folder {}", display_path(path)))
}
