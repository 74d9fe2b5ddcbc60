//! `<SubTree ID="{key}" among="…">`.

mod loading;
mod own_keys;
mod running;
mod saving;
mod tools;

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwood::{Agent, In, InOut, Leaf, Library, Status, Tick, Tree, Types};

use crate::types::{Alert, Vec2};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Job {
    UseBench,
    UseDoor,
    Loaf,
}

/// The world is a log of what was said, and of halts.
#[derive(Deserialize)]
enum Npc {
    Say {
        text: In<String>,
    },
    /// Runs for ever.
    Sit,
    /// Says how often it has been called in the agent's life.
    Tally,
    Bump {
        count: InOut<i64>,
    },
    Pose {
        mood: In<Alert>,
    },
    Go {
        to: In<Vec2>,
    },
    Work {
        job: In<Job>,
    },
}

type Log = Vec<String>;

impl Leaf<Log> for Npc {
    fn tick(&self, log: &mut Log, tick: &mut Tick) -> Status {
        match self {
            Npc::Say { text } => log.push(tick.get(text).unwrap_or("unset".to_owned())),
            Npc::Sit => return Status::Running,
            Npc::Tally => {
                *tick.memory::<u32>() += 1;
                log.push(tick.memory::<u32>().to_string());
            }
            Npc::Bump { count } => tick.set(count, tick.get(count).unwrap_or(0) + 1),
            Npc::Pose { mood } => log.push(format!("{:?}", tick.get(mood))),
            Npc::Go { to } => log.push(format!("{:?}", tick.get(to).map(|to| to.x))),
            Npc::Work { job } => return tick.get(job).is_some().into(),
        }
        Status::Success
    }

    fn halt(&self, log: &mut Log, _: &mut Tick) {
        log.push("halt".to_owned());
    }
}

fn types() -> Types {
    crate::types::types().with::<Job>("Job")
}

const CHOICE: &str = "<SubTree name='break' ID='{use}' among='Use*'/>";

/// A file whose main tree is `main`, with each other tree on a line of its own.
fn file(main: &str, others: &[(&str, &str)]) -> String {
    let tree =
        |&(id, contents): &(&str, &str)| format!("<BehaviorTree ID='{id}'>{contents}</BehaviorTree>\n");
    let trees: String = [("Main", main)].iter().chain(others).map(tree).collect();
    format!("<root BTCPP_format='4' main_tree_to_execute='Main'>{trees}</root>")
}

fn library(main: &str, others: &[(&str, &str)]) -> Library {
    let mut library = Library::new();
    library.add_types(&types()).declare_key("use").add_xml("npc.xml", &file(main, others)).unwrap();
    library
}

fn load(main: &str, others: &[(&str, &str)]) -> Tree<Npc> {
    library(main, others).main_tree().unwrap()
}

/// One tick of a second, as its status and what was logged.
fn tick(agent: &mut Agent<Npc>) -> String {
    let mut log = Log::new();
    let status = agent.tick(&mut log, Duration::from_secs(1));
    log.insert(0, status.to_string());
    log.join(" ")
}

fn tick_using(agent: &mut Agent<Npc>, id: &'static str) -> String {
    agent.set("use", id).unwrap();
    tick(agent)
}
