//! `mario score`.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use mario::agent::LEVELS_IN_A_MAPSET;
use mario::game::Outcome;
use mario::generator::Recipe;
use mario::level::Level;

const OUTCOMES: [Outcome; 4] = [Outcome::Won, Outcome::Fell, Outcome::Killed, Outcome::TimedOut];

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").required(true))]
pub struct Scoring {
    /// A tree file.
    tree: PathBuf,
    /// Plays every .txt level in this folder.
    #[arg(long, value_name = "DIR", group = "source")]
    levels: Option<PathBuf>,
    /// Plays the generated mapsets from seed A up to, but not including, B. A..=B includes it.
    #[arg(long, value_name = "A..B", group = "source", value_parser = parse_seeds)]
    seeds: Option<RangeInclusive<u64>>,
}

fn parse_seeds(text: &str) -> Result<RangeInclusive<u64>, String> {
    let seed = |text: &str| text.trim().parse::<u64>().map_err(|_| format!("`{text}` is not a seed"));
    let (first, end) = text.split_once("..").ok_or("expected two seeds, as in 0..20")?;
    let last = match end.strip_prefix('=') {
        Some(last) => Some(seed(last)?),
        None => seed(end)?.checked_sub(1),
    };
    let first = seed(first)?;
    let seeds = last.filter(|&last| first <= last).map(|last| first..=last);
    seeds.ok_or_else(|| format!("this range is empty; for one seed, write {first}..={first}"))
}

impl Scoring {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let player = crate::load_player(&self.tree)?;
        let files = self.levels.map(Level::load_folder).transpose()?.into_iter().flatten();
        let files = files.map(|(path, level)| {
            anyhow::Ok((
                path.file_name().unwrap_or_default().to_string_lossy().escape_debug().to_string(),
                level,
            ))
        });
        let generated = self.seeds.into_iter().flatten().flat_map(Recipe::mapset).map(|recipe| {
            let name = format!("d{}_t{}_s{}", recipe.difficulty, recipe.kind as u8, recipe.seed);
            Ok((name, recipe.generate()?))
        });

        let (mut total, mut ended) = (0.0, [0_u64; OUTCOMES.len()]);
        writeln!(
            out,
            "{:<20} {:<8} {:>6} {:>7} {:>5} {:>5} {:>8}",
            "level", "outcome", "frames", "x", "coins", "kills", "score"
        )?;
        for named in files.chain(generated) {
            let (name, level) = named?;
            let score = player.play(&level);
            let outcome = score.outcome.unwrap_or(Outcome::TimedOut);
            writeln!(
                out,
                "{name:<20} {outcome:<8} {:>6} {:>7.1} {:>5} {:>5} {:>8.1}",
                score.frames,
                score.x,
                score.coins,
                score.kills,
                score.total()
            )?;
            total += score.total();
            ended[outcome as usize] += 1;
        }
        let levels: u64 = ended.iter().sum();
        let tally = OUTCOMES.map(|outcome| format!("{outcome} {}", ended[outcome as usize]));
        writeln!(out, "\n{levels} levels: {}", tally.join(", "))?;
        writeln!(out, "mean mapset score {:.1}", total / levels as f64 * LEVELS_IN_A_MAPSET as f64)?;
        Ok(())
    }
}
