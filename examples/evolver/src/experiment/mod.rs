//! One search for any game, kept in a folder from which it can be resumed.

mod evolution;
mod method;
mod report;
mod run;
mod summary;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use rayon::prelude::*;
use tickwood::display_path;

use crate::champion::{StartingTree, playoff_seeds};
use crate::folder::Folder;
use crate::grammar::Grammar;
use crate::search::{Problem, Settings, check_grammar};
use crate::stored::{self, Fields};
use crate::tuning::{KeySearch, TunedFile};
use crate::{Progress, ProgressLines, Tuning};
use evolution::Evolution;
pub(crate) use method::{Champion, Method};
pub use report::report;
use run::{FORMAT, Run};
pub use summary::{Change, Summary, TestScore, Training};

const CHAMPION_FILE: &str = "best.xml";
/// Far beyond the seeds of training and of the play-off.
const FIRST_TEST_SEED: u64 = 2_000_000_000_000;
const MAX_CASES: u32 = 1_000_000;

/// One search, kept in a folder. It writes `best.xml`, `summary.json` and `checkpoint` there.
///
/// The same call resumes a search that was killed, and ends with the same files on any number of
/// threads. A larger budget extends a finished one. A folder that holds another search is refused.
#[must_use]
pub struct Experiment<'a> {
    folder: PathBuf,
    name: Option<String>,
    playoff: u32,
    tests: u32,
    progress: Box<dyn FnMut(Progress) + 'a>,
}

/// What a search is asked to do.
struct Task<'a> {
    method: &'static str,
    settings: Fields,
    /// The file that it starts from, and a text of that tree.
    start: Option<(&'a Path, &'a str)>,
}

impl<'a> Experiment<'a> {
    /// An experiment in this folder. Its progress goes to stderr, as [`ProgressLines`].
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        let mut lines = ProgressLines::new(std::io::stderr());
        let progress = Box::new(move |now| lines.show(now));
        Experiment { folder: folder.into(), name: None, playoff: 50, tests: 200, progress }
    }

    /// Names the game or the aim. [`report`] keeps names apart. The default is the starting file's name.
    pub fn name(self, name: impl Into<String>) -> Self {
        Experiment { name: Some(name.into()), ..self }
    }

    /// The cases on which the last generation's ten leaders compete to be champion. The default is 50.
    pub fn playoff(self, cases: u32) -> Self {
        Experiment { playoff: cases, ..self }
    }

    /// The fresh cases on which the champion is measured. The default is 200.
    pub fn tests(self, cases: u32) -> Self {
        Experiment { tests: cases, ..self }
    }

    /// Calls `show` after each generation, and prints nothing.
    pub fn on_progress(self, show: impl FnMut(Progress) + 'a) -> Self {
        Experiment { progress: Box::new(show), ..self }
    }

    /// Tunes a file's keys. `best.xml` is that file, byte for byte, with only their defaults changed.
    pub fn tune(self, problem: &impl Problem, tuning: &Tuning) -> Result<Summary> {
        tuning.validate()?;
        let file = TunedFile::open(tuning, problem)?;
        let mut settings = stored::fields(tuning);
        settings.insert("start_checksum".into(), crc32fast::hash(file.original().as_bytes()).into());
        let method = if tuning.at_random { "random search" } else { "tuning" };
        let task = Task { method, settings, start: Some((&tuning.file, file.original())) };
        self.run(problem, task, |saved| KeySearch::open(problem, &file, tuning, saved))
    }

    /// Evolves trees from a grammar.
    pub fn evolve(self, problem: &impl Problem, grammar: &Grammar, settings: &Settings) -> Result<Summary> {
        self.evolve_with(problem, grammar, settings, None)
    }

    /// Evolves trees from a grammar, starting from a file whose tree the grammar can write. Half of
    /// generation 0 is that tree and mutants of it, and the champion has to beat it in the play-off.
    pub fn evolve_from(
        self,
        problem: &impl Problem,
        grammar: &Grammar,
        settings: &Settings,
        tree: impl AsRef<Path>,
    ) -> Result<Summary> {
        self.evolve_with(problem, grammar, settings, Some(tree.as_ref()))
    }

    fn evolve_with(
        self,
        problem: &impl Problem,
        grammar: &Grammar,
        settings: &Settings,
        path: Option<&Path>,
    ) -> Result<Summary> {
        settings.validate()?;
        check_grammar(problem, grammar).context("in the grammar")?;
        let start = path.map(|path| StartingTree::load(path, problem, grammar)).transpose()?;
        let mut fields = stored::fields(settings);
        fields.insert("grammar_checksum".into(), grammar.checksum().into());
        fields.insert("start_checksum".into(), start.as_ref().map(StartingTree::checksum).into());
        let start = start.map(|start| start.individual);
        let text = start.as_ref().map(|start| grammar.text(start.derivation()));
        let task = Task { method: "evolution", settings: fields, start: path.zip(text.as_deref()) };
        self.run(problem, task, |saved| Evolution::open(problem, grammar, settings, start, saved))
    }

    fn run<M: Method>(
        mut self,
        problem: &impl Problem,
        task: Task,
        open: impl FnOnce(Option<M::Snapshot>) -> Result<M>,
    ) -> Result<Summary> {
        for (name, cases) in [("playoff", self.playoff), ("tests", self.tests)] {
            ensure!(
                (1..=MAX_CASES).contains(&cases),
                "{name} is {cases}, but must be between 1 and {MAX_CASES}"
            );
        }
        let (start_file, start_text) = task.start.unzip();
        let setup = self.setup(task);
        let folder = Folder::open(&self.folder, Summary::FILE, &[CHAMPION_FILE], start_file.as_slice())?;
        let mut run = match FORMAT.load(&folder.checkpoint())? {
            None => Run::start(open(None)?, setup),
            Some(saved) => Run::resume(saved, setup, open)
                .with_context(|| stored::cannot_resume(&folder.checkpoint()))?,
        };
        folder.advance(&mut run, &mut self.progress)?;
        let champion = run.search.champion(playoff_seeds(self.playoff))?;
        ensure!(!champion.score.is_nan(), "there is no champion: the game scored every finalist as NaN");
        let summary = Summary {
            version: Summary::VERSION,
            start: start_text.map(|text| self.test(problem, text)).transpose()?,
            first_best: self.test(problem, &run.first_best)?,
            champion: self.test(problem, &champion.text)?,
            changes: champion.changes,
            setup: run.setup,
            history: run.history,
        };
        folder.write(CHAMPION_FILE, champion.file)?;
        folder.finish(&summary)?;
        Ok(summary)
    }

    fn setup(&self, task: Task) -> Fields {
        let file_name = task.start.and_then(|(path, _)| path.file_name()).map(OsStr::to_string_lossy);
        let name = self.name.as_deref().or(file_name.as_deref()).unwrap_or("unnamed");
        let mut setup = task.settings;
        setup.insert("name".into(), name.into());
        setup.insert("method".into(), task.method.into());
        setup.insert("playoff".into(), self.playoff.into());
        setup.insert("tests".into(), self.tests.into());
        setup
    }

    fn test(&self, problem: &impl Problem, text: &str) -> Result<TestScore> {
        let program = problem.load(text).map_err(|fault| {
            anyhow!("cannot test a tree of {}: {}", display_path(&self.folder), fault.cause)
        })?;
        let seeds = (0..self.tests).into_par_iter().map(|number| FIRST_TEST_SEED + u64::from(number));
        let scores: Vec<f64> = seeds.map(|seed| problem.score(&program, &problem.case(seed))).collect();
        Ok(TestScore::of(&scores))
    }
}
