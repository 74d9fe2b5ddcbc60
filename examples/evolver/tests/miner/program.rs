use evolver::{Experiment, TreeProblem, Tuning};
use tickwood::{In, Leaf, Status, Tick, Tree};

#[derive(serde::Deserialize)]
enum Miner {
    Drill { speed: In<f64> },
}

impl Leaf<(f64, f64)> for Miner {
    fn tick(&self, (ore, heat): &mut (f64, f64), tick: &mut Tick) -> Status {
        let Miner::Drill { speed } = self;
        let speed = tick.get(speed).unwrap_or(0.0);
        *heat += (10.0 + speed * speed) * tick.random();
        *ore += if *heat < 100.0 { speed } else { -20.0 };
        Status::Success
    }
}

fn main() -> anyhow::Result<()> {
    let game = TreeProblem::new(|tree: &Tree<Miner>, seed| {
        let (mut miner, mut mine) = (tree.spawn(seed), (0.0, 0.0));
        for _ in 0..600 {
            miner.tick(&mut mine, std::time::Duration::from_secs(1));
            mine.1 *= 0.95; // The drill cools.
        }
        mine.0
    });
    println!("{}", Experiment::in_folder("tuned").tune(&game, &Tuning::new("miner.xml"))?);
    Ok(())
}
