//! Trees that are all scripts, over numbers and one of the game's enums.

use std::hint::black_box;

use serde::{Deserialize, Serialize};
use tickwood::{Agent, InKey, Key, Leaf, Library, Status, Tick, Types};

use crate::world::{Brain, DT, World};

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Alert {
    #[default]
    Calm,
    Wary,
    Combat,
}

/// It only gives the key `alert` its type, and is never reached.
#[derive(Deserialize)]
enum Sentry {
    Pose { alert: InKey<Alert> },
}

impl Leaf<()> for Sentry {
    fn tick(&self, _: &mut (), tick: &mut Tick) -> Status {
        let Sentry::Pose { alert } = self;
        tick.get(alert).is_some().into()
    }
}

/// Five of these make the mixed tree: one condition and one assignment of each sort.
const BLOCK: &str = r#"
    <Selector><ScriptCondition code="noise > LEVEL"/><Script code="alert := 'Calm'"/></Selector>
    <Selector><ScriptCondition code="alert == 'Calm'"/><Script code="score += 1"/></Selector>"#;
const LEVELS: [i64; 5] = [0, 1, 2, 3, 4];

pub struct Scripted {
    agent: Agent<Sentry>,
    noise: Key<i64>,
    alert: Key<Alert>,
    score: Key<i64>,
}

impl Scripted {
    pub fn mixed() -> Scripted {
        Scripted::new(&LEVELS.map(|level| BLOCK.replace("LEVEL", &level.to_string())).concat())
    }

    /// Twenty conditions that all hold.
    pub fn comparing_numbers() -> Scripted {
        Scripted::new(&r#"<ScriptCondition code="score == 0"/>"#.repeat(20))
    }

    pub fn comparing_enums() -> Scripted {
        Scripted::new(&r#"<ScriptCondition code="alert == 'Combat'"/>"#.repeat(20))
    }

    fn new(nodes: &str) -> Scripted {
        let xml = format!(
            r#"<BehaviorTree><Selector><Sequence>{nodes}</Sequence><Pose alert="{{alert}}"/></Selector></BehaviorTree>"#
        );
        let mut library = Library::new();
        library.add_types(&Types::new().with::<Alert>("Alert")).declare_key("noise").declare_key("score");
        let tree = library
            .add_xml("scripts.xml", &xml)
            .and_then(|library| library.main_tree())
            .expect("the tree is sound");
        let [noise, score] = ["noise", "score"].map(|name| tree.key(name).expect("it is declared"));
        Scripted { agent: tree.spawn(0), noise, score, alert: tree.key("alert").expect("a port has it") }
    }
}

/// From 0 to 7.
#[inline(always)]
fn noise(world: &World) -> i64 {
    (0..3).map(|bit| i64::from(world.is(bit)) << bit).sum()
}

impl Brain for Scripted {
    #[inline(never)]
    fn tick(&mut self, world: &mut World) {
        let agent = &mut self.agent;
        let written = [
            agent.set(self.noise, noise(world)),
            agent.set(self.alert, Alert::Combat),
            agent.set(self.score, 0),
        ];
        agent.tick(&mut (), DT);
        let score = agent.get(self.score).ok().flatten().filter(|_| written.iter().all(Result::is_ok));
        world.act(score.expect("the keys are the tree's") as u64);
    }
}

/// The mixed tree by hand.
#[derive(Default)]
pub struct Floor {
    noise: i64,
    alert: Alert,
    score: i64,
}

impl Brain for Floor {
    #[inline(never)]
    fn tick(&mut self, world: &mut World) {
        *self = Floor { noise: noise(world), alert: Alert::Combat, score: 0 };
        for level in LEVELS {
            // The keys stay in memory, or the five blocks would fold into one subtraction.
            let keys = black_box(&mut *self);
            if keys.noise <= level {
                keys.alert = Alert::Calm;
            }
            if keys.alert != Alert::Calm {
                keys.score += 1;
            }
        }
        world.act(self.score as u64);
    }
}
