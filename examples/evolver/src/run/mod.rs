//! One search for a Mario tree, kept in a folder from which it can be resumed.

mod checkpoint;
mod record;
mod source;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use indicatif::ProgressBar;
use tickwood::{OutputFile, display_path};

use crate::files;
use crate::grammar::Grammar;
use crate::platformer::{self, Mario, TestLevels};
use crate::search::{Individual, Search, SearchError, Settings, check_grammar};
pub use checkpoint::Checkpoint;
pub use record::{Generation, Measures, Results, Setup};
pub(crate) use source::grammar_name;
pub use source::{BUILT_IN_GRAMMARS, grammar_text};

/// Far beyond any seed that a regime trains on.
const FIRST_PLAYOFF_SEED: u64 = 1_000_000_000_000;
const FINALISTS: usize = 10;
/// Saving every quick generation would cost more than it could lose.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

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
    folder: PathBuf,
    grammar: &'a Grammar,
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
        let grammar = self.check()?;
        let test_levels = TestLevels::load(self.test_levels.as_deref())?;
        let setup = Setup {
            grammar: grammar_name(&self.grammar),
            grammar_checksum: grammar.checksum(),
            test_levels_checksum: test_levels.checksum(),
            test_every: self.test_every,
            playoff: self.playoff,
            settings: self.settings.clone(),
        };
        let folder = self.folder();
        for name in ["best.xml", "best.gif", "best.svg", Results::FILE, Checkpoint::FILE] {
            let path = folder.join(name);
            let output = OutputFile::new(&path).apart_from([&self.grammar]);
            output.with_context(|| format!("cannot write {}", display_path(&path)))?;
        }
        let _lock = lock(&folder)?;
        files::remove_drafts(&folder);
        let mut run = Run { job: self, folder, grammar: &grammar, test_levels, setup, history: Vec::new() };
        let mut search = run.open()?;
        run.evolve(&mut search, progress)?;
        progress.set_message("choosing the champion");
        run.conclude(&search)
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

impl<'a> Run<'a> {
    fn open(&mut self) -> Result<Search<'a, Mario>> {
        let (job, path) = (self.job, self.folder.join(Checkpoint::FILE));
        let Some(saved) = Checkpoint::load(&path)? else {
            let search =
                Search::start(&Mario, self.grammar, &job.settings).map_err(|error| job.explain(error))?;
            self.record(&search)?;
            return Ok(search);
        };
        // A larger budget or another play-off does not change the generations so far.
        let differences = saved.setup.differences(&self.setup, &["evaluations", "playoff"]);
        ensure!(
            differences.is_empty(),
            "{} holds a run with {}; give another --out",
            display_path(&self.folder),
            differences.join("; ")
        );
        let spent = saved.history.last().map_or(0, |generation| generation.evaluations);
        ensure!(
            saved.history.len() as u64 <= job.settings.generations() + 1,
            "the run in {} has already spent {spent} evaluations; raise --evaluations or give another --out",
            display_path(&self.folder)
        );
        self.history = saved.history;
        Search::resume(&Mario, self.grammar, &job.settings, saved.snapshot)
            .map_err(|error| job.explain(error))
    }

    fn evolve(&mut self, search: &mut Search<Mario>, progress: &ProgressBar) -> Result<()> {
        progress.set_length(self.job.settings.generations());
        progress.set_position(search.generation());
        progress.reset_eta();
        let mut saved_at: Option<Instant> = None;
        while !search.is_finished() {
            if saved_at.is_none_or(|time| time.elapsed() >= SAVE_INTERVAL) {
                self.save(search)?;
                saved_at = Some(Instant::now());
            }
            progress.set_message(format!("best {:.0}", search.best().fitness()));
            search.step().map_err(|error| self.job.explain(error))?;
            self.record(search)?;
            progress.inc(1);
        }
        self.save(search)
    }

    /// Results mark a finished run, so those of a shorter one go before its checkpoint does.
    fn save(&self, search: &Search<Mario>) -> Result<()> {
        let results = self.folder.join(Results::FILE);
        if results.exists() {
            fs::remove_file(&results)
                .with_context(|| format!("cannot replace {}", display_path(&results)))?;
        }
        let checkpoint = Checkpoint {
            setup: self.setup.clone(),
            history: self.history.clone(),
            snapshot: search.snapshot(),
        };
        checkpoint.save(&self.folder.join(Checkpoint::FILE))
    }

    fn record(&mut self, search: &Search<Mario>) -> Result<()> {
        let (best, evaluations) = (search.best(), search.evaluations());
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

    fn conclude(self, search: &Search<Mario>) -> Result<Results> {
        let playoff = FIRST_PLAYOFF_SEED..FIRST_PLAYOFF_SEED + u64::from(self.job.playoff);
        let champion =
            search.champion(FINALISTS, playoff.clone()).map_err(|error| self.job.explain(error))?;
        let xml = indent(self.grammar.text(champion.derivation()));
        files::write_atomically(&self.folder.join("best.xml"), &xml)?;
        let player = platformer::player(&xml)?;
        if !self.job.no_pictures {
            files::write_atomically(
                &self.folder.join("best.gif"),
                platformer::film(&player, playoff.start)?,
            )?;
            files::write_atomically(&self.folder.join("best.svg"), platformer::heat_map(&player, playoff)?)?;
        }
        let (reference_name, reference) = platformer::reference_for(&player)?;
        let results = Results {
            version: Results::VERSION,
            reference_name: reference_name.into(),
            reference: self.test_levels.measure(&reference),
            best: self.test(search.best())?,
            champion: self.test_levels.measure(&player),
            setup: self.setup,
            history: self.history,
        };
        files::write_atomically(&self.folder.join(Results::FILE), serde_json::to_string(&results)? + "\n")?;
        Ok(results)
    }
}

/// Keeps a second process out of the folder. The system lets go when this one ends, however it ends.
fn lock(folder: &Path) -> Result<File> {
    files::create_folder(folder)?;
    let file = File::options()
        .create(true)
        .append(true)
        .open(folder.join(".lock"))
        .with_context(|| format!("cannot write in {}", display_path(folder)))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            bail!("another evolver is running in {}", display_path(folder))
        }
        // Some clusters' file systems have no locks, which is no reason not to run.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}

/// Lays XML out by its nesting, which a grammar cannot do. What only the lenient tree loader
/// can read is left as it is.
fn indent(xml: String) -> String {
    let mut reader = quick_xml::Reader::from_str(&xml);
    reader.config_mut().trim_text(true);
    let mut writer = quick_xml::Writer::new_with_indent(Vec::new(), ' ', 2);
    loop {
        match reader.read_event() {
            Ok(quick_xml::events::Event::Eof) => break,
            Ok(event) => writer.write_event(event).expect("writing to memory cannot fail"),
            Err(_) => return xml,
        }
    }
    String::from_utf8_lossy(&writer.into_inner()).into_owned() + "\n"
}
