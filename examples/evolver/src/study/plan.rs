//! The commands of a study, one for each run.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::run::grammar_name;
use crate::search::Regime;

/// Every grammar with every regime, several times. The default is the paper's 300 runs.
#[derive(Clone, Debug, Args)]
pub struct Plan {
    /// Runs of each system, with seeds from 1.
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    pub runs: u32,
    /// Built-in grammars or BNF files.
    #[arg(long, value_delimiter = ',', default_value = "reactive,astar")]
    pub grammars: Vec<String>,
    /// Training regimes.
    #[arg(
        long,
        value_enum,
        ignore_case = true,
        value_delimiter = ',',
        default_value = "single,five,change1,slide,change5"
    )]
    pub regimes: Vec<Regime>,
    /// The folder that gets a folder for each run.
    #[arg(long, default_value = "study")]
    pub out: PathBuf,
    /// After `--`: further options of `evolver run`, for every run.
    #[arg(last = true)]
    pub options: Vec<String>,
}

impl Plan {
    /// The words of each command. Seeds come outermost, so a study cut short is still balanced.
    pub fn commands(&self, program: &str) -> Result<Vec<Vec<String>>> {
        let mut folders = HashSet::new();
        let mut commands = Vec::new();
        for seed in 1..=self.runs {
            for grammar in &self.grammars {
                for regime in self.regimes.iter().map(|regime| regime.to_string().to_lowercase()) {
                    let folder = self.out.join(format!("{}-{regime}-{seed}", grammar_name(grammar)));
                    let folder = folder.to_str().context("the folder's name is not Unicode")?;
                    ensure!(
                        folders.insert(folder.to_owned()),
                        "two runs would share {folder}: name each grammar and regime once"
                    );
                    let own = [
                        format!("--grammar={grammar}"),
                        format!("--regime={regime}"),
                        format!("--seed={seed}"),
                        format!("--out={folder}"),
                    ];
                    commands.push([&[program.into(), "run".into()], &own[..], &self.options].concat());
                }
            }
        }
        Ok(commands)
    }

    /// A command as one line for a POSIX shell.
    pub fn line(words: &[String]) -> Result<String> {
        ensure!(
            !words.concat().contains('\n'),
            "a command must fit on one line, but an argument has a line break"
        );
        let quoted = words.iter().map(|word| match word.split_once('=') {
            // Quoting would also cover the harmless `=`, which makes a plan hard to read.
            Some((option, value)) if option.starts_with("--") => {
                Ok(format!("{}={}", shlex::try_quote(option)?, shlex::try_quote(value)?))
            }
            _ => Ok(shlex::try_quote(word)?.into_owned()),
        });
        Ok(quoted.collect::<Result<Vec<_>>>()?.join(" "))
    }
}
