//! The promise of sleep, on random trees: an agent that is ticked only when it is due does what its twin does.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::TestCaseResult;
use tickwood::{
    Agent, AgentId, Crowd, Element, Error, In, Leaf, Member, Node, Profile, SaveTypes, Squad, Status, Step,
    Tick, Tree, Turn,
};

use crate::actor::{Actor, Stage};
use crate::generate::{Case, cases_of, check, trees};

/// An [`Actor`] that often waits after it has returned `Running`.
struct Sleeper {
    actor: Actor,
    number: usize,
    watched: Option<In<i64>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Wait {
    Until(Duration),
    WhileKeyIs(Option<i64>),
}

#[derive(Clone, Debug, Default, PartialEq)]
struct World {
    stage: Stage,
    /// The clock and the `dt` of each tick or step in `stage`.
    times: Vec<(Duration, Duration)>,
    waits: BTreeMap<usize, Wait>,
}

impl Sleeper {
    fn bind(element: &mut Element<'_>) -> Result<Sleeper, Error> {
        let number = element.name().and_then(|name| name[1..].parse().ok()).unwrap_or(0);
        Ok(Sleeper { actor: Actor::bind(element)?, number, watched: element.get("get")? })
    }

    /// `None` once the wait is over.
    fn wait(&self, wait: Wait, tick: &mut Tick) -> Option<Status> {
        match wait {
            Wait::Until(end) => (tick.clock() < end).then(|| tick.wait(end - tick.clock())),
            Wait::WhileKeyIs(value) => {
                (tick.get(self.watched.as_ref()?) == value).then(|| tick.wait(Duration::MAX))
            }
        }
    }
}

impl Leaf<World> for Sleeper {
    fn tick(&self, world: &mut World, tick: &mut Tick) -> Status {
        if let Some(&wait) = world.waits.get(&self.number).filter(|_| !tick.is_first())
            && let Some(status) = self.wait(wait, tick)
        {
            return status;
        }
        world.waits.remove(&self.number);
        world.times.push((tick.clock(), tick.dt()));
        let status = self.actor.tick(&mut world.stage, tick);
        if status != Status::Running || world.times.len().is_multiple_of(5) {
            return status;
        }
        let wait = match &self.watched {
            Some(key) => Wait::WhileKeyIs(tick.get(key)),
            None => Wait::Until(tick.clock() + Duration::from_micros(700) * (1 + self.number as u32 % 5)),
        };
        world.waits.insert(self.number, wait);
        self.wait(wait, tick).unwrap()
    }

    fn halt(&self, world: &mut World, tick: &mut Tick) {
        world.times.push((tick.clock(), tick.dt()));
        self.actor.halt(&mut world.stage, tick);
    }

    fn learn(&self, world: &mut World, tick: &mut Tick) {
        self.actor.learn(&mut world.stage, tick);
    }

    fn step(&self, world: &mut World, tick: &mut Tick, turn: Turn) -> Step {
        world.times.push((tick.clock(), tick.dt()));
        self.actor.step(&mut world.stage, tick, turn)
    }
}

#[derive(Clone, Copy, Debug)]
enum Move {
    Frames(u8, Duration),
    Write(usize, &'static str, Option<i64>),
    WriteToSquad(Option<i64>),
    Halt(usize),
    SaveAndRestore,
    Settle,
    /// To the other tree, or to a new copy of this one.
    Reload(bool),
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    let value = || prop::option::weighted(0.9, 0..4i64);
    let dt = prop::sample::select(&[250, 250, 100, 400, 0, 1000][..]).prop_map(Duration::from_micros);
    let one = prop_oneof![
        10 => (1..12u8, dt).prop_map(|(frames, dt)| Move::Frames(frames, dt)),
        3 => (0..2usize, prop::sample::select(&["a", "b", "c"][..]), value()).prop_map(|(who, key, value)| Move::Write(who, key, value)),
        2 => value().prop_map(Move::WriteToSquad),
        1 => (0..2usize).prop_map(Move::Halt),
        1 => Just(Move::SaveAndRestore),
        1 => Just(Move::Settle),
        1 => any::<bool>().prop_map(Move::Reload),
    ];
    vec(one, 1..16)
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Pace {
    EveryFrame,
    /// By `next_wake` and `rest`.
    EachByItself,
    /// By `Crowd::tick_due`.
    AsACrowd,
}

/// Two agents in a squad, whose key `b` is the squad's.
struct Game {
    pace: Pace,
    crowd: Crowd<Sleeper, World>,
    squad: Squad,
    ticks: u64,
    /// Half of the games have one, so that both ways to tick are tried.
    profile: Option<Profile>,
}

fn compile(case: &Case) -> Tree<Sleeper> {
    let mut library = case.library();
    let in_squad = Node::subtree("Main").with("_autoremap", true).with("b", "{$b}");
    library.add_node("InSquad", &in_squad).unwrap();
    library.tree_with("InSquad", Sleeper::bind).unwrap()
}

impl Game {
    fn new(pace: Pace, tree: &Tree<Sleeper>, seed: u64) -> Game {
        let profile = seed.is_multiple_of(2).then(|| Profile::new(tree));
        let mut game = Game { pace, crowd: Crowd::new(), squad: Squad::new(), ticks: 0, profile };
        game.squad.set("b", 1i64).unwrap();
        for seed in [seed, !seed] {
            let mut agent = tree.spawn(seed);
            agent.set("a", (seed % 4) as i64).unwrap();
            agent.set("c", 2i64).unwrap();
            game.crowd.spawn(agent, World::default());
        }
        game
    }

    fn ids(&self) -> Vec<AgentId> {
        self.crowd.iter().map(|(id, ..)| id).collect()
    }

    fn frame(&mut self, dt: Duration) {
        let ids = self.ids();
        let Game { pace, crowd, squad, ticks, profile } = self;
        if squad.take_written() {
            crowd.wake(ids.iter().copied());
        }
        let turn = |npc: Member<'_, Sleeper, World>| {
            let tick_if_due = |agent: &mut Agent<Sleeper>| {
                if *pace == Pace::EachByItself && agent.next_wake().is_none_or(|wait| wait > dt) {
                    return agent.rest(dt);
                }
                match profile {
                    Some(profile) => agent.tick_with(npc.data, npc.dt, profile),
                    None => agent.tick(npc.data, npc.dt),
                };
                *ticks += 1;
            };
            squad.lend(npc.agent, tick_if_due).unwrap();
            if squad.take_written() {
                npc.wake(ids.iter().copied());
            }
        };
        if *pace == Pace::AsACrowd { crowd.tick_due(dt, turn) } else { crowd.tick_all(dt, turn) }
    }

    fn play(&mut self, step: Move, tree: &Tree<Sleeper>) {
        let ids = self.ids();
        match step {
            Move::Frames(frames, dt) => (0..frames).for_each(|_| self.frame(dt)),
            Move::Write(who, key, value) => {
                let (agent, _) = self.crowd.get_mut(ids[who]).unwrap();
                match value {
                    Some(value) => agent.set(key, value).unwrap(),
                    None => drop(agent.take::<i64>(key).unwrap()),
                }
            }
            Move::WriteToSquad(Some(value)) => self.squad.set("b", value).unwrap(),
            Move::WriteToSquad(None) => drop(self.squad.take::<i64>("b").unwrap()),
            Move::Halt(who) => {
                let (agent, world) = self.crowd.get_mut(ids[who]).unwrap();
                let halt = |agent: &mut Agent<Sleeper>| match &mut self.profile {
                    Some(profile) => agent.halt_with(world, profile),
                    None => agent.halt(world),
                };
                self.squad.lend(agent, halt).unwrap();
            }
            Move::SaveAndRestore => {
                let types = SaveTypes::new();
                let save = self.crowd.save(&types).unwrap();
                self.crowd = Crowd::restore(save, |agent, _| tree.restore(agent, &types)).unwrap();
                let has_news = self.squad.take_written();
                self.squad = Squad::restore(&self.squad.save(&types).unwrap(), &types).unwrap();
                if !has_news {
                    self.squad.take_written();
                }
            }
            Move::Settle => drop(self.settled_times()),
            Move::Reload(_) => {
                self.profile.iter_mut().for_each(|profile| *profile = Profile::new(tree));
                for (_, agent, world) in self.crowd.iter_mut() {
                    self.squad.lend(agent, |agent| agent.reload(tree, world)).unwrap();
                }
            }
        }
    }

    /// For how long each node has been running, and its time share.
    fn settled_times(&mut self) -> Vec<(Duration, Option<f64>)> {
        let Some(profile) = &mut self.profile else { return Vec::new() };
        profile.settle_crowd(&mut self.crowd);
        profile.nodes().iter().map(|node| (node.time_running, node.time_share())).collect()
    }

    fn worlds(&self) -> Vec<&World> {
        self.crowd.iter().map(|(_, _, world)| world).collect()
    }
}

fn have_equal_times(games: &mut [Game; 3]) -> TestCaseResult {
    let [always, by_itself, as_a_crowd] = games.each_mut().map(Game::settled_times);
    prop_assert_eq!((&by_itself, &as_a_crowd), (&always, &always));
    Ok(())
}

/// Adds the ticks that each pace took to `ticks`.
fn keeps_the_promise(cases: &[Case; 2], moves: &[Move], ticks: &[Cell<u64>; 3]) -> TestCaseResult {
    let (mut current, mut tree) = (0, compile(&cases[0]));
    let mut games = [Pace::EveryFrame, Pace::EachByItself, Pace::AsACrowd]
        .map(|pace| Game::new(pace, &tree, cases[0].seed));
    for (number, &step) in moves.iter().enumerate() {
        if let Move::Reload(to_other) = step {
            have_equal_times(&mut games)?;
            current ^= usize::from(to_other);
            tree = compile(&cases[current]);
        }
        games.iter_mut().for_each(|game| game.play(step, &tree));
        for game in &games[1..] {
            prop_assert_eq!(game.worlds(), games[0].worlds(), "{:?}, after move {}", game.pace, number);
        }
    }
    have_equal_times(&mut games)?;
    let states = games.each_mut().map(|game| {
        let state = |(_, agent, _): (_, &mut Agent<Sleeper>, _)| {
            (agent.clock(), agent.active_path(), agent.get::<i64>("a").unwrap())
        };
        game.crowd.iter_mut().map(state).collect::<Vec<_>>()
    });
    prop_assert!(states[1] == states[0] && states[2] == states[0], "{:?}", states);
    ticks.iter().zip(&games).for_each(|(total, game)| total.set(total.get() + game.ticks));
    Ok(())
}

#[test]
fn an_agent_that_sleeps_calls_its_leaves_as_one_that_is_always_ticked() {
    let ticks = Default::default();
    for (count, depth) in [(500, 2), (200, 3)] {
        let strategy = ([cases_of(trees(depth)), cases_of(trees(depth))], moves());
        check(count, strategy, |(cases, moves)| keeps_the_promise(&cases, &moves, &ticks));
    }
    let [always, by_itself, as_a_crowd] = ticks.map(Cell::into_inner);
    assert!(by_itself.max(as_a_crowd) * 10 < always * 8, "{by_itself} and {as_a_crowd} of {always} ticks");
}
