//! Finds finished runs, and groups them into systems.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tickwood::display_path;

use super::statistics::mean;
use crate::run::{Checkpoint, Generation, Marked, Provenance, Results};
use crate::search::Regime;

/// The runs of one grammar, by regime.
pub type Systems = BTreeMap<Regime, System>;

#[derive(Default)]
pub struct Study {
    pub grammars: BTreeMap<String, Systems>,
    pub unfinished: Vec<PathBuf>,
    /// The first run of each grammar.
    provenances: BTreeMap<String, (PathBuf, Provenance)>,
}

/// Runs that differ only in their seed. There is at least one.
#[derive(Default)]
pub struct System {
    by_seed: BTreeMap<u32, (PathBuf, Results)>,
}

impl Study {
    /// Each folder is a run, or holds runs.
    pub fn gather(folders: &[PathBuf]) -> Result<Study> {
        let mut study = Study::default();
        for folder in folders {
            let entries =
                folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
            let mut runs: Vec<PathBuf> =
                entries.with_context(|| format!("cannot read the folder {}", display_path(folder)))?;
            runs.push(folder.clone());
            runs.sort();
            runs.iter().try_for_each(|run| study.add(run))?;
        }
        ensure!(
            !study.grammars.is_empty(),
            "found no finished run: no {} in the given folders or one level below",
            Results::FILE
        );
        Ok(study)
    }

    fn add(&mut self, run: &Path) -> Result<()> {
        let path = run.join(Results::FILE);
        if !path.exists() {
            self.unfinished.extend(run.join(Checkpoint::FILE).exists().then(|| run.into()));
            return Ok(());
        }
        let Marked { content: results, provenance } = Marked::load(&path)?;
        let setup = &results.setup;
        let (first_path, first) =
            self.provenances.entry(setup.grammar.clone()).or_insert((path.clone(), provenance));
        if *first_path != path {
            let both = || {
                format!("{} and {} cannot be in one report", display_path(&*first_path), display_path(&path))
            };
            first.check_comparable(provenance).with_context(both)?;
        }
        let systems = self.grammars.entry(setup.grammar.clone()).or_default();
        let system = systems.entry(setup.settings.regime).or_default();
        if let Some((other_path, other)) =
            system.by_seed.get(&setup.settings.seed).or(system.by_seed.values().next())
        {
            let both = format!("{} and {}", display_path(other_path), display_path(&path));
            let differences = other.setup.differences(setup, &["seed"]);
            ensure!(
                differences.is_empty(),
                "{both} cannot be averaged: the first has {}",
                differences.join("; ")
            );
            ensure!(other.setup.settings.seed != setup.settings.seed, "{both} are the same run");
        }
        system.by_seed.insert(setup.settings.seed, (path, results));
        Ok(())
    }
}

impl System {
    pub fn runs(&self) -> impl Iterator<Item = &Results> {
        self.by_seed.values().map(|(_, results)| results)
    }

    /// A quantity against evaluations, averaged over the runs.
    pub fn curve(&self, quantity: impl Fn(&Generation) -> Option<f64>) -> Vec<(f64, f64)> {
        let mut samples: BTreeMap<u64, Vec<f64>> = BTreeMap::new();
        for generation in self.runs().flat_map(|run| &run.history) {
            if let Some(value) = quantity(generation) {
                samples.entry(generation.evaluations).or_default().push(value);
            }
        }
        samples.iter().map(|(evaluations, values)| (*evaluations as f64, mean(values))).collect()
    }
}

/// Any run of a grammar, for the reference tree that they all share.
pub fn any_run(systems: &Systems) -> &Results {
    systems.values().flat_map(System::runs).next().expect("a grammar is listed only with a run")
}
