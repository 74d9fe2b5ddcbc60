//! The CPU time that one core takes to play a mapset: the mean over the paper's 20 test mapsets.

use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use cpu_time::ThreadTime;
use mario::agent::{LEVELS_IN_A_MAPSET, Player};
use mario::level::Level;

fn main() -> anyhow::Result<()> {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let is_bench = std::env::args().any(|argument| argument == "--bench");
    let (rounds, most_levels) = if is_bench { (31, usize::MAX) } else { (1, LEVELS_IN_A_MAPSET) };
    let levels = Level::load_folder(package.join("testset"))?;
    let levels: Vec<Level> = levels.into_iter().take(most_levels).map(|(_, level)| level).collect();
    let mapsets = (levels.len() / LEVELS_IN_A_MAPSET) as u32;
    for tree in ["run_right_safe", "default_go_right", "careful"] {
        let player = Player::load(package.join(format!("trees/{tree}.xml")))?;
        let play = |_| {
            let start = ThreadTime::now();
            black_box(player.total(black_box(&levels)));
            start.elapsed() / mapsets
        };
        let mut times: Vec<Duration> = (0..rounds).map(play).collect();
        times.sort();
        println!("{tree:<18} median {:>8.2?}   best {:>8.2?}", times[rounds / 2], times[0]);
    }
    Ok(())
}
