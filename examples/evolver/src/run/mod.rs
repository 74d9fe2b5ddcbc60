//! One search for a Mario tree, kept in a folder from which it can be resumed.

mod checkpoint;
mod provenance;
mod record;
mod source;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use clap::Args;
use indicatif::ProgressBar;
use tickwood::display_path;

use crate::Progress;
use crate::champion::{FINALISTS, StartingTree, indent, playoff_seeds};
use crate::folder::{Folder, Resumable};
use crate::grammar::Grammar;
use crate::platformer::{self, Mario, TestLevels};
use crate::search::{Individual, Search, SearchError, Settings, check_grammar};
pub use checkpoint::Checkpoint;
pub(crate) use provenance::{Marked, Provenance};
pub use record::{Generation, Measures, Results, Setup};
pub(crate) use source::grammar_name;
pub use source::{BUILT_IN_GRAMMARS, grammar_text};

/// One run.
#[derive(Clone, Debug, Args)]
pub struct Job {
    /// A BNF file, or a built-in grammar; `evolver grammar` lists those.
    #[arg(long, default_value = "astar")]
    pub grammar: String,
    /// The run's folder. A run that is there already is resumed. [default: evolved/GRAMMAR-REGIME-SEED]
    #[arg(long)]
    pub out: Option<PathBuf>,
    /// Generated mapsets on which the last generation's ten leaders compete to be champion.
    #[arg(long, value_name = "MAPSETS", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=2000))]
    pub playoff: u32,
    /// Test the best individual whenever this many evaluations have passed.
    #[arg(long, value_name = "EVALUATIONS", default_value_t = 5000, value_parser = clap::value_parser!(u64).range(1..))]
    pub test_every: u64,
    /// A folder of levels to test on. [default: the paper's 200]
    #[arg(long, value_name = "FOLDER")]
    pub test_levels: Option<PathBuf>,
    /// Write neither the champion's GIF nor its heat map.
    #[arg(long)]
    pub no_pictures: bool,
    /// The search's parameters.
    #[command(flatten)]
    pub settings: Settings,
}

struct Run<'a> {
    job: &'a Job,
    folder: &'a Folder,
    grammar: &'a Grammar,
    search: Search<'a, Mario>,
    provenance: Provenance,
    test_levels: TestLevels,
    setup: Setup,
    history: Vec<Generation>,
}

impl Job {
    /// Where the run is kept.
    pub fn folder(&self) -> PathBuf {
        let Settings { regime, seed, .. } = &self.settings;
        let name = format!("{}-{}-{seed}", grammar_name(&self.grammar), regime.to_string().to_lowercase());
        self.out.clone().unwrap_or_else(|| Path::new("evolved").join(name))
    }

    /// Checks the settings and the grammar, touching nothing.
    pub fn check(&self) -> Result<Grammar> {
        self.settings.validate()?;
        let bnf = source::grammar_text_for_run(&self.grammar, &self.folder())?;
        let checked = bnf.parse().and_then(|grammar| check_grammar(&Mario, &grammar).map(|()| grammar));
        checked.map_err(|error| self.explain(error.into()))
    }

    /// Starts or resumes the run, and takes it to its end. `progress` counts generations.
    pub fn run(&self, progress: &ProgressBar) -> Result<Results> {
        self.run_from(None, |now| now.show_on(progress))
    }

    /// Like [`Job::run`]. Given the file of a `tree` that the grammar can write, half of the first
    /// generation is that tree and mutants of it, and the champion has to beat it in the play-off.
    pub fn run_from(&self, tree: Option<&Path>, mut progress: impl FnMut(Progress)) -> Result<Results> {
        let grammar = self.check()?;
        let start = tree.map(|path| StartingTree::load(path, &Mario, &grammar)).transpose()?;
        let test_levels = TestLevels::load(self.test_levels.as_deref())?;
        let setup = Setup {
            grammar: grammar_name(&self.grammar),
            grammar_checksum: grammar.checksum(),
            test_levels_checksum: test_levels.checksum(),
            test_every: self.test_every,
            playoff: self.playoff,
            settings: self.settings.clone(),
        };
        let inputs: Vec<&Path> = tree.into_iter().chain([Path::new(&self.grammar)]).collect();
        let folder =
            Folder::open(&self.folder(), Results::FILE, &["best.xml", "best.gif", "best.svg"], &inputs)?;
        let mut provenance = Provenance::of_new_run(start.as_ref().map(StartingTree::checksum));
        let start = start.as_ref().map(|start| &start.individual);
        let (search, history) = match checkpoint::FORMAT.load::<Marked<Checkpoint>>(&folder.checkpoint())? {
            None => (Search::start_from(&Mario, &grammar, &self.settings, start), Vec::new()),
            Some(saved) => {
                self.check_resumable(&saved, &setup, provenance)?;
                if let Some(results) = self.finished_by_old_leaves(&setup) {
                    return Ok(results);
                }
                provenance = saved.provenance.resumed();
                let Checkpoint { history, snapshot, .. } = saved.content;
                (Search::resume(&Mario, &grammar, &self.settings, snapshot), history)
            }
        };
        let search = search.map_err(|error| self.explain(error))?;
        let mut run = Run {
            job: self,
            folder: &folder,
            grammar: &grammar,
            search,
            provenance,
            test_levels,
            setup,
            history,
        };
        if run.history.is_empty() {
            run.record()?;
        }
        folder.advance(&mut run, &mut progress)?;
        run.conclude(start)
    }

    fn check_resumable(
        &self,
        saved: &Marked<Checkpoint>,
        setup: &Setup,
        provenance: Provenance,
    ) -> Result<()> {
        // A larger budget or another play-off does not change the generations so far.
        let mut differences = saved.content.setup.differences(setup, &["evaluations", "playoff"]);
        if !saved.provenance.has_same_start(provenance) {
            differences.push("another --start-from".into());
        }
        ensure!(
            differences.is_empty(),
            "{} holds a run with {}; give another --out",
            display_path(self.folder()),
            differences.join("; ")
        );
        let history = &saved.content.history;
        let spent = history.last().map_or(0, |generation| generation.evaluations);
        ensure!(
            history.len() as u64 <= self.settings.generations() + 1,
            "the run in {} has already spent {spent} evaluations; raise --evaluations or give another --out",
            display_path(self.folder())
        );
        Ok(())
    }

    /// Today's leaves would measure such a run otherwise, so running its plan again leaves it alone.
    fn finished_by_old_leaves(&self, setup: &Setup) -> Option<Results> {
        let folder = self.folder();
        let Marked { content: results, provenance } = Marked::load(&folder.join(Results::FILE)).ok()?;
        let last_file = if self.no_pictures { "best.xml" } else { "best.svg" };
        let is_complete = results.setup == *setup && folder.join(last_file).exists();
        (provenance.is_uncorrected() && is_complete).then_some(results)
    }

    fn explain(&self, error: SearchError) -> anyhow::Error {
        match error {
            SearchError::Grammar(error) => {
                anyhow!("{}:{}: {}", display_path(&self.grammar), error.line, error.cause)
            }
            SearchError::Snapshot => {
                anyhow!("cannot resume from {}: {error}", display_path(self.folder().join(Checkpoint::FILE)))
            }
            other => other.into(),
        }
    }
}

impl Resumable for Run<'_> {
    fn progress(&self) -> Progress {
        Progress {
            generation: self.search.generation(),
            generations: self.job.settings.generations(),
            best: self.search.best().fitness(),
        }
    }

    fn step(&mut self) -> Result<()> {
        self.search.step().map_err(|error| self.job.explain(error))?;
        self.record()
    }

    fn save(&self, path: &Path) -> Result<()> {
        let content = Checkpoint {
            setup: self.setup.clone(),
            history: self.history.clone(),
            snapshot: self.search.snapshot(),
        };
        checkpoint::FORMAT.save(path, &Marked { content, provenance: self.provenance })
    }
}

impl Run<'_> {
    fn record(&mut self) -> Result<()> {
        let (best, evaluations) = (self.search.best(), self.search.evaluations());
        let period = |evaluations| evaluations / self.job.test_every;
        let test_is_due =
            self.history.last().is_none_or(|last| period(last.evaluations) < period(evaluations));
        self.history.push(Generation {
            evaluations,
            training: best.fitness(),
            codons: best.derivation().used_codons(),
            blocks: best.derivation().blocks(),
            test: test_is_due.then(|| self.test(best)).transpose()?,
        });
        Ok(())
    }

    fn test(&self, individual: &Individual) -> Result<Measures> {
        let player = platformer::player(&self.grammar.text(individual.derivation()))?;
        Ok(self.test_levels.measure(&player))
    }

    fn conclude(self, start: Option<&Individual>) -> Result<Results> {
        let playoff = playoff_seeds(self.job.playoff);
        let champion = self.search.champion_against(start, FINALISTS, playoff.clone());
        let champion = champion.map_err(|error| self.job.explain(error))?;
        let xml = indent(self.grammar.text(champion.derivation()));
        self.folder.write("best.xml", &xml)?;
        let player = platformer::player(&xml)?;
        if !self.job.no_pictures {
            self.folder.write("best.gif", platformer::film(&player, playoff.start)?)?;
            self.folder.write("best.svg", platformer::heat_map(&player, playoff)?)?;
        }
        let (reference_name, reference) = platformer::reference_for(&player)?;
        let results = Results {
            version: Results::VERSION,
            reference_name: reference_name.into(),
            reference: self.test_levels.measure(&reference),
            best: self.test(self.search.best())?,
            champion: self.test_levels.measure(&player),
            setup: self.setup,
            history: self.history,
        };
        self.folder.finish(&Marked { content: &results, provenance: self.provenance })?;
        Ok(results)
    }
}
