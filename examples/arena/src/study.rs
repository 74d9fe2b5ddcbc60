//! Many games of one tree.

use tickwood::{Profile, Tree};

use crate::game::{Game, Metrics, Outcome};
use crate::hero::HeroLeaf;

/// The paper's five metrics, over a run of seeds.
pub struct Study {
    /// The mean of each figure over the games, however they ended.
    pub means: Metrics,
    /// How much each node was used, over the ticks of all games.
    pub profile: Profile,
    /// How each game ended, in the order of the seeds.
    pub outcomes: Vec<Outcome>,
}

impl Study {
    /// Plays the seeds `first_seed`, `first_seed + 1` and so on.
    pub fn run(tree: &Tree<HeroLeaf>, first_seed: u64, runs: u32) -> Study {
        let mut profile = Profile::new(tree);
        let (outcomes, games): (Vec<_>, Vec<_>) = (0..runs)
            .map(|run| {
                let mut game = Game::new(tree, first_seed.wrapping_add(run.into()));
                (game.finish(&mut profile), game.metrics())
            })
            .unzip();
        let mean =
            |figure: fn(&Metrics) -> f64| games.iter().map(figure).sum::<f64>() / f64::from(runs.max(1));
        let means = Metrics {
            time: mean(|game| game.time),
            bullets: mean(|game| game.bullets),
            health: mean(|game| game.health),
            kills: mean(|game| game.kills),
        };
        Study { means, profile, outcomes }
    }

    /// The number of games that ended this way.
    pub fn count(&self, outcome: Outcome) -> usize {
        self.outcomes.iter().filter(|&&ended| ended == outcome).count()
    }
}
