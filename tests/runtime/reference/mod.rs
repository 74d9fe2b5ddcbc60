//! The specification: a plain recursive interpreter, with which the engine must agree.

mod choices;
mod composites;
mod decorators;
mod events;
mod functions;
mod keys;
mod random;

use std::collections::HashMap;
use std::time::Duration;

use tickwood::{Kind, Node, Status, Step};

use self::Outcome::{Failure, Running, Skipped, Success};
use crate::actor::{Deed, Stage};
use crate::generate::{Move, is_choice};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Success,
    Failure,
    Running,
    Skipped,
}

impl From<Option<Status>> for Outcome {
    fn from(status: Option<Status>) -> Outcome {
        match status {
            Some(Status::Success) => Success,
            Some(Status::Failure) => Failure,
            Some(Status::Running) => Running,
            None => Skipped,
        }
    }
}

impl Outcome {
    fn of(succeeded: bool) -> Outcome {
        if succeeded { Success } else { Failure }
    }

    fn is_result(self) -> bool {
        matches!(self, Success | Failure)
    }

    /// What the game is told.
    fn status(self) -> Status {
        match self {
            Success | Skipped => Status::Success,
            Failure => Status::Failure,
            Running => Status::Running,
        }
    }
}

/// An `Event` without its node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Happening {
    Ticked(Outcome),
    Bypassed(&'static str, Outcome),
    Halted,
    Learned,
    Faulted,
}

/// An `Event::Wrote`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Write {
    pub node: usize,
    /// The key's name in the tree that owns it.
    pub key: String,
    pub value: String,
}

struct Fault;

type Ticked = Result<Outcome, Fault>;

/// A node's place in the expanded tree.
struct Place<'a> {
    node: &'a Node,
    parent: Option<usize>,
    children: Vec<usize>,
}

/// What a node knows for the length of one run.
#[derive(Clone, Default)]
struct Run {
    started: Duration,
    /// How long a timer lasts.
    limit: Duration,
    /// The child, the branch or the item that it has come to.
    position: usize,
    /// Finished rounds, or skipped children.
    count: i64,
    order: Vec<usize>,
    items: Vec<i64>,
    results: HashMap<usize, Outcome>,
    /// An actor's `tick.state`.
    state: u32,
}

/// What a node knows for the agent's life.
#[derive(Clone, Default)]
struct Life {
    position: usize,
    result: Option<Outcome>,
    /// Also when an `Every` stops answering with `result`.
    cools_until: Option<Duration>,
    has_pending_event: bool,
    has_fresh_event: bool,
    writes_seen: u32,
}

pub struct Reference<'a> {
    places: Vec<Place<'a>>,
    runs: Vec<Run>,
    lives: Vec<Life>,
    is_running: Vec<bool>,
    board: keys::Board<'a>,
    first_board: keys::Board<'a>,
    random: random::Random,
    clock: Duration,
    is_learning: bool,
    pub stage: Stage,
    pub events: Vec<(usize, Happening)>,
    pub writes: Vec<Write>,
}

impl<'a> Reference<'a> {
    pub fn new(root: &'a Node, seed: u64) -> Self {
        fn place<'a>(node: &'a Node, parent: Option<usize>, places: &mut Vec<Place<'a>>) -> usize {
            let index = places.len();
            places.push(Place { node, parent, children: Vec::new() });
            places[index].children =
                node.children().iter().map(|child| place(child, Some(index), places)).collect();
            index
        }
        let mut places = Vec::new();
        place(root, None, &mut places);
        let mut reference = Reference {
            runs: vec![Run::default(); places.len()],
            lives: vec![Life::default(); places.len()],
            is_running: vec![false; places.len()],
            board: keys::literals_of_subtrees(&places),
            first_board: HashMap::new(),
            places,
            random: random::Random::new(seed),
            clock: Duration::ZERO,
            is_learning: true,
            stage: Stage::default(),
            events: Vec::new(),
            writes: Vec::new(),
        };
        reference.give_defaults();
        reference.first_board = reference.board.clone();
        reference
    }

    pub fn play(&mut self, step: Move) -> Option<Status> {
        match step {
            Move::Tick(dt) => {
                self.clock += dt;
                self.turn_over_events(true);
                return Some(self.tick(0).status());
            }
            Move::Halt => {
                self.turn_over_events(false);
                self.halt(0);
            }
            Move::Write(key, value) => self.store(0, key, value),
            Move::Learning(is_on) => self.is_learning = is_on,
        }
        None
    }

    pub fn running_nodes(&self) -> Vec<usize> {
        (0..self.places.len()).filter(|&node| self.is_running[node]).collect()
    }

    fn kind(&self, node: usize) -> Kind {
        let node = self.places[node].node;
        if is_choice(node) { Kind::SubTreeChoice } else { node.kind() }
    }

    fn children(&self, node: usize) -> Vec<usize> {
        self.places[node].children.clone()
    }

    fn attribute(&self, node: usize, name: &str) -> Option<&'a str> {
        let mut attributes = self.places[node].node.attributes();
        attributes.find(|&(given, value)| given == name && !value.is_empty()).map(|(_, value)| value)
    }

    fn flag(&self, node: usize, name: &str) -> bool {
        match self.attribute(node, name) {
            // A key that holds no boolean leaves the default.
            Some(key) if key.starts_with('{') => match self.read(node, key) {
                Some(flag @ 0..=1) => flag == 1,
                _ => name == "then_skip",
            },
            given => given == Some("true"),
        }
    }

    fn outcome_attribute(&self, node: usize, name: &str, default: Outcome) -> Outcome {
        match self.attribute(node, name).map(str::to_lowercase).as_deref() {
            None => default,
            Some("success") => Success,
            Some("failure") => Failure,
            Some("running") => Running,
            Some(_) => Skipped,
        }
    }

    /// Ticks a node between its pre- and post-conditions.
    fn tick(&mut self, node: usize) -> Outcome {
        let outcome = match self.bypass(node) {
            None => self.visit(node),
            Some((attribute, answer)) => {
                if self.stop(node) && self.execute(node, "_onHalted").is_err() {
                    return self.fault(node);
                }
                let Ok(outcome) = answer else { return self.fault(node) };
                self.events.push((node, Happening::Bypassed(attribute, outcome)));
                outcome
            }
        };
        let scripts: &[&str] = match outcome {
            Success => &["_onSuccess", "_post"],
            Failure => &["_onFailure", "_post"],
            Running | Skipped => &[],
        };
        match scripts.iter().try_for_each(|attribute| self.execute(node, attribute)) {
            Ok(()) => outcome,
            Err(Fault) => self.fault(node),
        }
    }

    /// The pre-condition that answers in the node's place, if any does.
    fn bypass(&self, node: usize) -> Option<(&'static str, Ticked)> {
        let conditions = [
            ("_failureIf", true, Failure),
            ("_successIf", true, Success),
            ("_skipIf", true, Skipped),
            ("_while", false, Skipped),
        ];
        let first = if self.is_running[node] { 3 } else { 0 };
        conditions[first..].iter().find_map(|&(attribute, trigger, outcome)| {
            match self.holds(node, self.attribute(node, attribute)?) {
                Ok(holds) if holds != trigger => None,
                answer => Some((attribute, answer.map(|_| outcome))),
            }
        })
    }

    fn visit(&mut self, node: usize) -> Outcome {
        if !self.is_running[node] {
            self.runs[node] = Run { started: self.clock, ..Run::default() };
        }
        let ticked = match self.children(node)[..] {
            [] => self.leaf(node),
            ref candidates if self.kind(node) == Kind::SubTreeChoice => self.choose(node, candidates),
            [child] if self.is_decorator(node) => self.decorator(node, child),
            ref children => self.composite(node, children),
        };
        let outcome = ticked.unwrap_or_else(|Fault| self.fault(node));
        if outcome != Running {
            self.halt_children(node, None);
        }
        self.is_running[node] = outcome == Running;
        self.events.push((node, Happening::Ticked(outcome)));
        outcome
    }

    fn fault(&mut self, node: usize) -> Outcome {
        self.events.push((node, Happening::Faulted));
        Failure
    }

    fn halt(&mut self, node: usize) {
        if self.stop(node) && self.execute(node, "_onHalted").is_err() {
            self.fault(node);
        }
    }

    /// Halts a node without its `_onHalted`. Returns whether it was running.
    fn stop(&mut self, node: usize) -> bool {
        if !self.is_running[node] {
            return false;
        }
        self.halt_children(node, None);
        match self.kind(node) {
            Kind::Leaf | Kind::Custom => self.log(node, Deed::Halt),
            Kind::SequenceWithMemory if self.flag(node, "rewind_on_halt") => self.lives[node].position = 0,
            Kind::ForEach if self.flag(node, "resume") => {
                self.lives[node].position = self.runs[node].position
            }
            Kind::TryCatch if self.flag(node, "catch_on_halt") => self.catch_on_halt(node),
            _ => {}
        }
        self.is_running[node] = false;
        self.events.push((node, Happening::Halted));
        true
    }

    fn halt_children(&mut self, node: usize, except: Option<usize>) {
        for child in self.children(node).into_iter().filter(|&child| Some(child) != except) {
            self.halt(child);
        }
    }

    fn leaf(&mut self, node: usize) -> Ticked {
        Ok(match self.kind(node) {
            Kind::Leaf => self.act(node),
            Kind::AlwaysSuccess => Success,
            Kind::AlwaysFailure => Failure,
            Kind::Sleep if self.time_is_up(node)? => Success,
            Kind::Sleep => Running,
            Kind::Script => self.execute(node, "code").map(|()| Success)?,
            Kind::ScriptCondition => Outcome::of(self.holds(node, self.attribute(node, "code").unwrap())?),
            Kind::WasEntryUpdated => Outcome::of(self.was_updated(node)),
            _ => return self.change_key(node),
        })
    }

    fn act(&mut self, node: usize) -> Outcome {
        let (Step::Return(status), value) = self.cue(node) else { unreachable!() };
        let read = self.attribute(node, "get").and_then(|key| self.read(node, key));
        if let Some(key) = self.attribute(node, "put") {
            self.write(node, key, Some(value));
        }
        self.log(node, Deed::Tick { read, status });
        Some(status).into()
    }

    fn name(&self, node: usize) -> &'a str {
        self.places[node].node.name().unwrap()
    }

    fn cue(&mut self, node: usize) -> (Step, i64) {
        self.stage.cue(self.name(node), self.attribute(node, "script").unwrap())
    }

    fn log(&mut self, node: usize, deed: Deed) {
        let (name, run) = (self.name(node), &mut self.runs[node]);
        self.stage.log(name, deed, &mut run.state, !self.is_running[node], self.clock - run.started);
    }
}
