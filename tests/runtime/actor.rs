//! A scripted leaf, and the world in which it logs every call.

use std::collections::BTreeMap;
use std::time::Duration;

use tickwood::{Element, Error, In, Leaf, Out, Status, Step, Tick, Turn};

/// A leaf or composite of any tag, which follows its `script`, one letter a call, over and over.
///
/// `S`, `F` and `R` are results. A composite also has `0` to `9` to tick a child, `a` to `j` to
/// halt one, and `!` for a fault. A leaf logs what it reads from `get`, and writes `put`.
pub struct Actor {
    name: String,
    script: String,
    get: Option<In<i64>>,
    put: Option<Out<i64>>,
}

impl Actor {
    pub fn bind(element: &mut Element<'_>) -> Result<Actor, Error> {
        if element.tag() == CONDUCTOR {
            element.take_children();
        }
        Ok(Actor {
            name: element.name().unwrap_or(element.tag()).to_owned(),
            script: element.get("script")?,
            get: element.get("get")?,
            put: element.get("put")?,
        })
    }

    fn log(&self, stage: &mut Stage, tick: &mut Tick, deed: Deed) {
        let (is_first, elapsed) = (tick.is_first(), tick.elapsed());
        stage.log(&self.name, deed, tick.state(), is_first, elapsed);
    }
}

/// The tag of an [`Actor`] with children.
pub const CONDUCTOR: &str = "Conduct";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deed {
    Tick { read: Option<i64>, status: Status },
    Step(Turn, Step),
    Halt,
    Learn,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub actor: String,
    pub deed: Deed,
    /// The number that the actor keeps in `tick.state`. Each run draws a new one, from 1.
    pub run: u32,
    pub is_first: bool,
    pub elapsed: Duration,
}

/// The world. It holds each script's position, so a clone of it and of the agent is a snapshot.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stage {
    pub calls: Vec<Call>,
    positions: BTreeMap<String, usize>,
    runs: u32,
}

impl Stage {
    /// The actor's next step, and the value that it writes.
    pub fn cue(&mut self, actor: &str, script: &str) -> (Step, i64) {
        let position = self.positions.entry(actor.to_owned()).or_default();
        let step = match script.as_bytes()[*position % script.len()] {
            b'S' => Step::Return(Status::Success),
            b'F' => Step::Return(Status::Failure),
            b'R' => Step::Return(Status::Running),
            digit @ b'0'..=b'9' => Step::Tick((digit - b'0').into()),
            letter @ b'a'..=b'j' => Step::Halt((letter - b'a').into()),
            _ => Step::Fault("scripted"),
        };
        *position += 1;
        (step, *position as i64 % 3)
    }

    pub fn log(&mut self, actor: &str, deed: Deed, run: &mut u32, is_first: bool, elapsed: Duration) {
        if *run == 0 {
            self.runs += 1;
            *run = self.runs;
        }
        self.calls.push(Call { actor: actor.to_owned(), deed, run: *run, is_first, elapsed });
    }
}

impl Leaf<Stage> for Actor {
    fn tick(&self, stage: &mut Stage, tick: &mut Tick) -> Status {
        let (Step::Return(status), value) = stage.cue(&self.name, &self.script) else {
            panic!("a leaf's script has only `S`, `F` and `R`");
        };
        let read = self.get.as_ref().and_then(|port| tick.get(port));
        if let Some(port) = &self.put {
            tick.set(port, value);
        }
        self.log(stage, tick, Deed::Tick { read, status });
        status
    }

    fn halt(&self, stage: &mut Stage, tick: &mut Tick) {
        self.log(stage, tick, Deed::Halt);
    }

    fn learn(&self, stage: &mut Stage, tick: &mut Tick) {
        self.log(stage, tick, Deed::Learn);
    }

    fn step(&self, stage: &mut Stage, tick: &mut Tick, turn: Turn) -> Step {
        let (step, _) = stage.cue(&self.name, &self.script);
        self.log(stage, tick, Deed::Step(turn, step));
        step
    }
}
