//! A village's day. People sleep, work, use what stands in the square, and run to a fire bell.
//!
//! The well, the bench and the oven each come from a file in `town/`, and a new file there adds a thing
//! with no change here. Only those who are due get a tick.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwood::{AgentId, Crowd, Error, In, Leaf, Library, Member, Out, Profile, Status, Tick, Types};

const FRAME: Duration = Duration::from_secs(1);
const FRAMES_AN_HOUR: u64 = 3600;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Spot {
    x: f32,
    y: f32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Hour {
    Day,
    Night,
}

#[derive(Deserialize)]
enum Villager {
    GoTo { goal: In<Spot>, speed: Option<f32> },
    Doze,
    IsRaining,
    PickErrand { tree: Out<String>, at: Out<Spot> },
    Make { what: String, takes: Duration },
}

struct Village {
    /// Each thing in the square: the ID of the tree that uses it, and where it stands.
    things: Vec<(String, Spot)>,
    is_raining: bool,
    goods: BTreeMap<String, u32>,
}

struct Cx<'a> {
    village: &'a mut Village,
    position: &'a mut Spot,
}

impl Leaf<Cx<'_>> for Villager {
    fn tick(&self, Cx { village, position }: &mut Cx<'_>, tick: &mut Tick) -> Status {
        match self {
            Villager::GoTo { goal, speed } => {
                let stride = speed.unwrap_or(1.2) * tick.dt().as_secs_f32();
                tick.get(goal).map_or(Status::Failure, |goal| step(position, goal, stride))
            }
            Villager::Doze => tick.wait(Duration::MAX),
            Villager::IsRaining => village.is_raining.into(),
            Villager::PickErrand { tree, at } => {
                let (id, spot) = &village.things[tick.random_below(village.things.len())];
                tick.set(tree, id.clone());
                tick.set(at, *spot);
                Status::Success
            }
            Villager::Make { takes, .. } if tick.elapsed() < *takes => tick.wait(*takes - tick.elapsed()),
            Villager::Make { what, .. } => {
                *village.goods.entry(what.clone()).or_default() += 1;
                Status::Success
            }
        }
    }
}

fn step(position: &mut Spot, goal: Spot, stride: f32) -> Status {
    let (east, north) = (goal.x - position.x, goal.y - position.y);
    let distance = east.hypot(north);
    if distance <= stride {
        *position = goal;
        return Status::Success;
    }
    position.x += east * stride / distance;
    position.y += north * stride / distance;
    Status::Running
}

/// The place of one of many around the square.
fn on_ring(number: usize, radius: f32) -> Spot {
    let (y, x) = (number as f32).sin_cos();
    Spot { x: x * radius, y: y * radius }
}

/// Writing a key wakes the agent.
fn tell<T: tickwood::Storable>(
    people: &mut Crowd<Villager, Spot>,
    ids: &[AgentId],
    key: &str,
    value: T,
) -> Result<(), Error> {
    ids.iter()
        .try_for_each(|&id| people.get_mut(id).map_or(Ok(()), |(agent, _)| agent.set(key, value.clone())))
}

struct Day {
    profile: Profile,
    goods: BTreeMap<String, u32>,
}

fn live_a_day(villagers: usize, spares_sleepers: bool) -> Result<Day, Error> {
    let mut library = Library::new();
    library.add_types(&Types::new().with::<Spot>("Spot").with::<Hour>("Hour"));
    library.load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/town"))?;
    let tree = library.tree::<Villager>("Villager")?;
    tree.warnings().iter().for_each(|warning| eprintln!("{warning}"));

    let things = library.ids().filter(|id| id.starts_with("Use")).enumerate();
    let things = things.map(|(number, id)| (id.to_owned(), on_ring(number, 10.0))).collect();
    let mut village = Village { things, is_raining: false, goods: BTreeMap::new() };
    let mut people = Crowd::new();
    let mut ids = Vec::new();
    for number in 0..villagers {
        let (mut agent, home) = (tree.spawn(number as u64), on_ring(number, 60.0));
        agent.set("home", home)?;
        agent.set("workplace", on_ring(number + 1, 120.0))?;
        ids.push(people.spawn(agent, home));
    }

    let mut profile = Profile::new(&tree);
    for frame in 0..24 * FRAMES_AN_HOUR {
        let hour = frame / FRAMES_AN_HOUR;
        village.is_raining = hour == 10;
        match (hour, frame % FRAMES_AN_HOUR) {
            (6, 0) => tell(&mut people, &ids, "hour", Hour::Day)?,
            (15, 0) => tell(&mut people, &ids, "bell", Spot { x: 80.0, y: 0.0 })?,
            (21, 0) => tell(&mut people, &ids, "hour", Hour::Night)?,
            _ => {}
        }
        let turn = |person: Member<'_, Villager, Spot>| {
            let mut cx = Cx { village: &mut village, position: person.data };
            person.agent.tick_with(&mut cx, person.dt, &mut profile);
        };
        if spares_sleepers { people.tick_due(FRAME, turn) } else { people.tick_all(FRAME, turn) }
    }
    profile.settle_crowd(&mut people);
    Ok(Day { profile, goods: village.goods })
}

fn main() -> Result<(), Error> {
    const VILLAGERS: usize = 50;
    let Day { profile, goods } = live_a_day(VILLAGERS, true)?;
    let goods: Vec<String> = goods.iter().map(|(what, count)| format!("{count} {what}")).collect();
    println!("In one day, {VILLAGERS} villagers made {}. They spent it so:\n", goods.join(" and "));
    for address in ["sleep", "work", "shelter", "errand/UseWell", "errand/UseBench", "errand/UseOven", "fire"]
    {
        println!("{:>6.1}%  {address}", profile.time_share(address)?);
    }
    let frames = VILLAGERS as u64 * 24 * FRAMES_AN_HOUR;
    let spared = 100.0 * (1.0 - profile.ticks() as f64 / frames as f64);
    println!("\nThat took {} ticks in place of {frames}: {spared:.1}% were spared.", profile.ticks());
    Ok(())
}

#[test]
fn the_day_is_the_same_with_a_tenth_of_the_ticks() {
    let [spared, always] = [true, false].map(|spares_sleepers| live_a_day(4, spares_sleepers).unwrap());
    assert!(spared.profile.ticks() * 10 < always.profile.ticks());
    assert_eq!(spared.goods, always.goods);
    for (one, other) in spared.profile.nodes().iter().zip(always.profile.nodes()) {
        assert_eq!(one.time_share(), other.time_share(), "{:?}", one.node);
    }
    spared.profile.assert_time_share("sleep", 37.0..=38.0);
    assert_eq!(spared.profile.node("fire").unwrap().successes, 4);
    spared.profile.assert_all_used();
    spared.profile.assert_no_faults();
}
