//! A game whose nodes keep books on how they are called.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use tickwood::{Agent, Error, Event, In, Leaf, Library, Out, Profile, Status, Step, Tick, Tree, Turn};

/// Past this many events a play ticks no more, since a few bytes can ask for millions.
const MOST_EVENTS: usize = 3000;
/// The time between two ticks.
pub const FRAME: Duration = Duration::from_millis(40);
const WAIT: Duration = Duration::from_millis(150);

/// Stands for any node of the game. A leaf's initial picks its results, and a composite acts at random.
pub struct Actor {
    number: usize,
    initial: Option<char>,
    children: usize,
    input: Option<In<f64>>,
    output: Option<Out<VecDeque<i32>>>,
}

/// The main tree, played by actors.
pub fn acted(library: &Library) -> Result<Tree<Actor>, Error> {
    let mut number = 0;
    library.tree_with(library.main_id()?, |element| {
        number += 1;
        Ok(Actor {
            number,
            initial: element.tag().chars().next().map(|initial| initial.to_ascii_uppercase()),
            children: element.take_children(),
            input: element.get("in")?,
            output: element.get("out")?,
        })
    })
}

/// The actors that are running, and every call so far.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ledger {
    running: BTreeSet<usize>,
    calls: Vec<(usize, Option<Status>)>,
}

impl Ledger {
    /// Opens the books on what an agent says is running.
    pub fn of(agent: &Agent<Actor>, tree: &Tree<Actor>) -> Ledger {
        let nodes: BTreeSet<_> = agent.running_nodes().iter().map(|node| node.index()).collect();
        let running = tree.leaves().filter(|(node, _)| nodes.contains(&node.index()));
        Ledger { running: running.map(|(_, actor)| actor.number).collect(), calls: Vec::new() }
    }

    /// How many actors have begun and not ended.
    pub fn running(&self) -> usize {
        self.running.len()
    }

    fn enter(&mut self, number: usize, status: Status) {
        self.calls.push((number, Some(status)));
        match status {
            Status::Running => self.running.insert(number),
            _ => self.running.remove(&number),
        };
    }
}

impl Leaf<Ledger> for Actor {
    fn tick(&self, ledger: &mut Ledger, tick: &mut Tick) -> Status {
        assert_ne!(tick.is_first(), ledger.running.contains(&self.number), "a run was lost or invented");
        let input = self.input.as_ref().and_then(|port| tick.get(port));
        if let Some(port) = &self.output {
            tick.set(port, [input.unwrap_or(1.0) as i32, 2].into());
        }
        let age = tick.state::<u8>();
        *age = age.saturating_add(1);
        let status = match (self.initial, *age) {
            (Some('S'), _) | (Some('R'), 3..) => Status::Success,
            (Some('F'), _) => Status::Failure,
            (Some('R'), _) => Status::Running,
            (Some('W'), _) => match WAIT.saturating_sub(tick.elapsed()) {
                Duration::ZERO => Status::Success,
                remaining => tick.wait(remaining),
            },
            (Some('C'), _) => (tick.random_below(2) == 0).into(),
            _ => any_status(tick),
        };
        ledger.enter(self.number, status);
        status
    }

    fn halt(&self, ledger: &mut Ledger, _: &mut Tick) {
        assert!(ledger.running.remove(&self.number), "a node that was not running was halted");
        ledger.calls.push((self.number, None));
    }

    fn learn(&self, _: &mut Ledger, tick: &mut Tick) {
        *tick.memory::<u32>() ^= 1;
    }

    fn step(&self, ledger: &mut Ledger, tick: &mut Tick, _: Turn) -> Step {
        *tick.state::<bool>() ^= true;
        let (step, status) = match (tick.random_below(6), tick.random_below(self.children), any_status(tick))
        {
            (0..=2, child, _) => (Step::Tick(child), Status::Running),
            (3, child, _) => (Step::Halt(child), Status::Running),
            (_, _, status) => (Step::Return(status), status),
        };
        ledger.enter(self.number, status);
        step
    }
}

fn any_status(tick: &mut Tick) -> Status {
    [Status::Success, Status::Failure, Status::Running][tick.random_below(3)]
}

/// What some ticks and a halt did. Equal agents give equal plays.
#[derive(Debug, PartialEq)]
pub struct Play {
    statuses: Vec<Status>,
    ledger: Ledger,
    /// The node of each event.
    events: Vec<usize>,
}

impl Play {
    /// Ticks an agent under a profile, and checks after each tick that it knows what is running.
    pub fn ticks(agent: &mut Agent<Actor>, tree: &Tree<Actor>, ticks: usize) -> Play {
        let mut play = Play { statuses: Vec::new(), ledger: Ledger::of(agent, tree), events: Vec::new() };
        let mut profile = Profile::new(tree);
        while play.statuses.len() < ticks && play.events.len() < MOST_EVENTS {
            let mut listen = |event: Event| play.events.push(event.node().index());
            let observers = &mut (&mut profile, &mut listen);
            let status = agent.tick_with(&mut play.ledger, FRAME, observers);
            assert_eq!(agent.is_running(), status == Status::Running);
            assert_eq!(Ledger::of(agent, tree).running, play.ledger.running);
            play.statuses.push(status);
        }
        let leaves = profile.nodes().into_iter().filter(|usage| usage.node.kind() == tickwood::Kind::Leaf);
        let numbers = tree.leaves().filter(|(_, actor)| actor.children == 0).map(|(_, actor)| actor.number);
        let numbers: BTreeSet<_> = numbers.collect();
        let calls = play.ledger.calls.iter().filter(|(number, _)| numbers.contains(number));
        assert_eq!(leaves.map(|usage| usage.visits + usage.halts).sum::<u64>(), calls.count() as u64);
        assert!(agent.fault().is_none_or(|fault| fault.to_string().contains(&fault.message())));
        play
    }

    /// As [`Play::ticks`], then a halt, which must end all that runs.
    pub fn to_the_end(mut agent: Agent<Actor>, tree: &Tree<Actor>, ticks: usize) -> Play {
        let mut play = Play::ticks(&mut agent, tree, ticks);
        agent.halt(&mut play.ledger);
        assert!(!agent.is_running() && play.ledger.running.is_empty(), "a halt left a node running");
        play
    }
}
