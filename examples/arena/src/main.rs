//! The command line.

mod tune;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anstream::eprintln;
use anyhow::{Context, Result};
use arena::{DODGER, Film, Game, HeroLeaf, KILLER, Metrics, Outcome, Study};
use clap::{Args, Parser, Subcommand, value_parser};
use serde::Serialize;
use tickwood::{Library, OutputFile, Profile, Tree, display_path};

/// A hero's behaviour tree crosses a field of sixteen enemies, and is measured.
///
/// Without a command, it compares the Killer with the Dodger.
#[derive(Parser)]
#[command(name = "arena", args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    out: Folder,
}

#[derive(Subcommand)]
enum Command {
    /// Plays the Killer and the Dodger, prints their figures beside the paper's, and writes their heat maps
    Compare {
        #[command(flatten)]
        options: Options,
        #[command(flatten)]
        out: Folder,
    },
    /// Plays one tree, and prints its figures and the usage of its nodes
    Play {
        /// `killer`, `dodger`, or the XML file of your own tree
        tree: PathBuf,
        #[command(flatten)]
        options: Options,
        /// Draws the first game as an animated GIF
        #[arg(long, value_name = "FILE")]
        gif: Option<PathBuf>,
        /// Draws the tree's heat map as an SVG
        #[arg(long, value_name = "FILE")]
        heat_map: Option<PathBuf>,
    },
    /// Tunes a tree's keys until a node has a given usage and the hero still reaches the item
    Tune(tune::Tune),
}

#[derive(Args)]
struct Options {
    /// The first game's seed. Each further game takes the next number
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many games to play with a tree
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u32).range(1..=1_000_000))]
    runs: u32,
    /// Prints only the means, as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
struct Folder {
    /// The folder for killer.svg and dodger.svg
    #[arg(long, value_name = "FOLDER", default_value = "target/arena")]
    out: PathBuf,
}

#[derive(Serialize)]
struct Comparison {
    killer: Metrics,
    dodger: Metrics,
}

/// The paper's Table 1.
const PAPER: Comparison = Comparison {
    killer: Metrics { time: 152.0, bullets: 50.0, health: 67.3, kills: 16.0 },
    dodger: Metrics { time: 19.57, bullets: 0.0, health: 100.0, kills: 0.0 },
};
/// The paper's Figure 5: a leaf, and its usage in the Killer's tree and in the Dodger's.
const PAPER_USAGE: [(&str, [Option<f64>; 2]); 3] = [
    ("Shoot", [Some(90.0), Some(0.0)]),
    ("Avoid", [None, Some(41.0)]),
    ("MoveToGoal", [Some(10.0), Some(59.0)]),
];

fn main() -> ExitCode {
    let Cli { command, options, out } = Cli::parse();
    let report = match command.unwrap_or(Command::Compare { options, out }) {
        Command::Compare { options, out: Folder { out } } => compare(&options, &out),
        Command::Play { tree, options, gif, heat_map } => {
            play(&tree, &options, gif.as_deref(), heat_map.as_deref())
        }
        Command::Tune(tune) => tune.run(),
    };
    let is_closed_pipe = |error: &anyhow::Error| {
        error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    };
    match report.and_then(|report| Ok(writeln!(io::stdout(), "{report}")?)) {
        Err(error) if !is_closed_pipe(&error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn compare(options: &Options, out: &Path) -> Result<String> {
    let study = |name: &str| -> Result<Study> {
        let study = Study::run(&compile(&load(Path::new(name))?)?, options.seed, options.runs);
        save(&out.join(name).with_extension("svg"), study.profile.to_saved()?.to_svg())?;
        Ok(study)
    };
    let (killer, dodger) = (study("killer")?, study("dodger")?);
    if options.json {
        return Ok(serde_json::to_string(&Comparison { killer: killer.means, dodger: dodger.means })?);
    }
    let mut lines = vec![row("", ["Killer", "paper", "Dodger", "paper"])];
    lines.extend(figure_rows(&[killer.means, PAPER.killer, dodger.means, PAPER.dodger]));
    for (leaf, [paper_killer, paper_dodger]) in PAPER_USAGE {
        let usages =
            [killer.profile.usage(leaf).ok(), paper_killer, dodger.profile.usage(leaf).ok(), paper_dodger];
        let cells = usages.map(|usage| usage.map_or("-".to_owned(), |usage| format!("{usage:.1}%")));
        lines.push(row(&format!("{leaf} usage"), cells));
    }
    for (name, study) in [("Killer", &killer), ("Dodger", &dodger)] {
        lines.push(format!("\n{name}: {}", details(study)?));
    }
    Ok(lines.join("\n"))
}

fn play(tree: &Path, options: &Options, gif: Option<&Path>, heat_map: Option<&Path>) -> Result<String> {
    let library = load(tree)?;
    for path in gif.into_iter().chain(heat_map) {
        OutputFile::new(path).apart_from(library.files()).with_context(|| cannot_write(path))?;
    }
    if let Some(path) = gif {
        OutputFile::new(path).apart_from(heat_map).ok().context("--gif and --heat-map need a file each")?;
    }
    let tree = compile(&library)?;
    let study = Study::run(&tree, options.seed, options.runs);
    if let Some(path) = heat_map {
        save(path, study.profile.to_saved()?.to_svg())?;
    }
    if let Some(path) = gif {
        save(path, film(&tree, options.seed)?)?;
    }
    if options.json {
        return Ok(serde_json::to_string(&study.means)?);
    }
    Ok(format!("{}\n\n{}", figure_rows(&[study.means]).join("\n"), details(&study)?))
}

fn load(tree: &Path) -> Result<Library> {
    let mut library = Library::new();
    match tree.to_string_lossy().to_lowercase().as_str() {
        "killer" => library.add_xml("killer.xml", KILLER)?,
        "dodger" => library.add_xml("dodger.xml", DODGER)?,
        _ => library.load(tree)?,
    };
    Ok(library)
}

fn compile(library: &Library) -> Result<Tree<HeroLeaf>> {
    let tree = library.main_tree()?;
    tree.warnings().iter().for_each(|warning| eprintln!("{warning}"));
    Ok(tree)
}

fn film(tree: &Tree<HeroLeaf>, seed: u64) -> Result<Vec<u8>> {
    let (mut game, mut profile) = (Game::new(tree, seed), Profile::new(tree));
    let mut film = Film::new(Vec::new())?;
    while game.outcome().is_none() {
        game.tick(&mut profile);
        film.record(&game)?;
    }
    Ok(film.finish()?)
}

fn save(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| OutputFile::new(path).write(contents))
        .with_context(|| cannot_write(path))?;
    eprintln!("wrote {}", display_path(path));
    Ok(())
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", display_path(path))
}

fn row(title: &str, cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    cells.into_iter().fold(format!("{title:<18}"), |row, cell| format!("{row}{:>9}", cell.as_ref()))
}

fn figure_rows(columns: &[Metrics]) -> [String; 4] {
    let figures = |title, figure: fn(&Metrics) -> f64| {
        row(title, columns.iter().map(|column| format!("{:.2}", figure(column))))
    };
    [
        figures("Time (s)", |metrics| metrics.time),
        figures("Bullets used", |metrics| metrics.bullets),
        figures("Average health", |metrics| metrics.health),
        figures("Enemies killed", |metrics| metrics.kills),
    ]
}

/// How the games ended, the usage table, and the nodes that never ran.
fn details(study: &Study) -> Result<String> {
    let [reached, died, timed_out] =
        [Outcome::Reached, Outcome::Died, Outcome::TimedOut].map(|end| study.count(end));
    let unused: Vec<_> = study.profile.unused()?.into_iter().map(|node| node.label()).collect();
    Ok(format!(
        "{reached} reached the item, {died} died, {timed_out} ran out of time\n{}\nUnused: {}",
        study.profile,
        if unused.is_empty() { "none".to_owned() } else { unused.join(", ") },
    ))
}
