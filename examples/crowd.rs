//! A large flock, ticked on every core, with one profile for all of it.
//!
//! Each thread takes a batch of the crowd and a profile of its own. Nothing is locked, and the result
//! does not depend on the number of threads.

use std::time::Duration;

use rayon::prelude::*;
use tickwood::{Crowd, Error, Leaf, Profile, Status, Tick, Tree};

const TREE: &str = r#"
<BehaviorTree ID="Sheep">
  <ReactiveSelector>
    <When name="flee"><WolfWithin range="15"/><Run/></When>
    <RandomSelector><Graze _weight="3"/><Sleep duration="2s"/></RandomSelector>
  </ReactiveSelector>
</BehaviorTree>"#;

const DT: Duration = Duration::from_millis(100);

#[derive(serde::Deserialize)]
enum Sheep {
    WolfWithin { range: f32 },
    Run,
    Graze,
}

/// Every thread reads the wolf. Only a sheep's own tick moves it.
struct Cx<'a> {
    wolf: f32,
    place: &'a mut f32,
}

impl Leaf<Cx<'_>> for Sheep {
    fn tick(&self, cx: &mut Cx<'_>, tick: &mut Tick) -> Status {
        let away = *cx.place - cx.wolf;
        match self {
            Sheep::WolfWithin { range } => (away.abs() < *range).into(),
            Sheep::Run => {
                *cx.place += away.signum() * 4.0 * tick.dt().as_secs_f32();
                Status::Running
            }
            Sheep::Graze if tick.random() < 0.05 => Status::Success,
            Sheep::Graze => Status::Running,
        }
    }
}

fn graze(sheep: u64, frames: u16, threads: usize) -> Result<Profile, Error> {
    let tree = Tree::<Sheep>::from_xml(TREE)?;
    let mut flock = Crowd::new();
    for seed in 0..sheep {
        flock.spawn(tree.spawn(seed), (seed % 200) as f32);
    }

    let mut profiles = vec![Profile::new(&tree); threads];
    for frame in 0..frames {
        let wolf = f32::from(frame);
        let batches = flock.split(DT, threads).into_par_iter();
        batches.zip(&mut profiles).for_each(|(batch, profile)| {
            batch.tick(|sheep| {
                sheep.agent.tick_with(&mut Cx { wolf, place: sheep.data }, sheep.dt, profile);
            });
        });
    }

    let mut total = Profile::new(&tree);
    profiles.iter().try_for_each(|profile| total.merge(profile))?;
    Ok(total)
}

fn main() -> Result<(), Error> {
    let threads = rayon::current_num_threads();
    println!("20,000 sheep on {threads} threads\n\n{}", graze(20_000, 200, threads)?);
    Ok(())
}

#[test]
fn threads_change_nothing() {
    let [alone, split] = [1, 3].map(|threads| graze(200, 100, threads).unwrap());
    assert_eq!(split.ticks(), 200 * 100);
    assert_eq!(split.to_string(), alone.to_string());
    split.assert_all_used();
}
