//! The CPU time that one core takes to play a mapset: the mean over the paper's 20 test mapsets.

use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use cpu_time::ThreadTime;
use mario::agent::{LEVELS_IN_A_MAPSET, Player};
use mario::level::Level;

const ROUNDS: usize = 31;

fn main() -> anyhow::Result<()> {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let levels: Vec<Level> =
        Level::load_folder(package.join("testset"))?.into_iter().map(|(_, level)| level).collect();
    let mapsets = (levels.len() / LEVELS_IN_A_MAPSET) as u32;
    for tree in ["run_right_safe", "default_go_right", "careful"] {
        let player = Player::load(package.join(format!("trees/{tree}.xml")))?;
        let mut times: [Duration; ROUNDS] = std::array::from_fn(|_| {
            let start = ThreadTime::now();
            black_box(player.total(black_box(&levels)));
            start.elapsed() / mapsets
        });
        times.sort();
        println!("{tree:<18} median {:>8.2?}   best {:>8.2?}", times[ROUNDS / 2], times[0]);
    }
    Ok(())
}
