//! The game's own types in trees and saves.

mod mistakes;
mod saving;
mod scripts;

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwood::{Agent, Error, In, InKey, Leaf, Library, Out, Status, Tick, Tree, Types};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Alert {
    Calm,
    Wary,
    #[serde(alias = "Fight")]
    Combat,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vec2 {
    pub x: f32,
    pub y: f32,
}

/// As vector libraries have it: its items have no names.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell(pub i32, pub i32);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Health(pub f32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    pub who: String,
    pub at: Vec2,
    pub mood: Alert,
    pub armed: bool,
    pub age: Duration,
    pub trail: Vec<Vec2>,
    pub bounty: Option<u32>,
}

/// A handle without serde.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entity(pub u64);

/// Never registered.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub enum Weather {
    Sun,
    Rain,
}

/// Each leaf gives a key its type, and succeeds if it can read it.
#[derive(Deserialize)]
pub enum Npc {
    Pose { mood: In<Alert> },
    Mirror { mood: InKey<Alert> },
    Go { to: In<Vec2> },
    Hop { to: InKey<Cell> },
    Follow { route: InKey<Vec<Vec2>> },
    Count { numbers: InKey<Vec<i32>> },
    Bleed { health: InKey<Health> },
    Recall { seen: InKey<Sighting> },
    Chase { target: InKey<Entity> },
    Pick { target: Out<Entity> },
    Wait { time: InKey<Duration> },
    Pace { speed: In<f32> },
    Dress { weather: In<Weather> },
    Forecast { weather: InKey<Weather> },
}

impl Leaf<()> for Npc {
    fn tick(&self, _: &mut (), tick: &mut Tick) -> Status {
        Status::from(match self {
            Npc::Pose { mood } => tick.get(mood).is_some(),
            Npc::Mirror { mood } => tick.get(mood).is_some(),
            Npc::Go { to } => tick.get(to).is_some(),
            Npc::Hop { to } => tick.get(to).is_some(),
            Npc::Follow { route } => tick.get(route).is_some(),
            Npc::Count { numbers } => tick.get(numbers).is_some(),
            Npc::Bleed { health } => tick.get(health).is_some(),
            Npc::Recall { seen } => tick.get(seen).is_some(),
            Npc::Chase { target } => tick.get(target).is_some(),
            Npc::Wait { time } => tick.get(time).is_some(),
            Npc::Pace { speed } => tick.get(speed).is_some(),
            Npc::Dress { weather } => tick.get(weather).is_some(),
            Npc::Forecast { weather } => tick.get(weather).is_some(),
            Npc::Pick { target } => {
                tick.set(target, Entity(7));
                true
            }
        })
    }
}

pub fn types() -> Types {
    Types::new()
        .with::<Alert>("Alert")
        .with::<Vec2>("Vec2")
        .with::<Cell>("Cell")
        .with::<Health>("Health")
        .with::<Sighting>("Sighting")
        .with_handle::<Entity>("Entity")
}

/// Never ticked. They come last, as a port may.
const PORTS: &str = r#"<Pose mood="{alert}"/><Pose mood="{wanted}"/><Go to="{noise}"/><Go to="{home}"/>
    <Hop to="{cell}"/><Follow route="{route}"/><Count numbers="{numbers}"/><Bleed health="{health}"/>
    <Recall seen="{seen}"/><Chase target="{target}"/><Chase target="{leader}"/><Wait time="{pause}"/>
    <Pace speed="{speed}"/><Dress weather="{weather}"/>"#;

/// A file with `nodes` on its second line, and a key of each type.
pub fn file(nodes: &str) -> String {
    format!(
        r#"<BehaviorTree ID="Npc"><Sequence>
{nodes}
<Sequence _skipIf="true" _allow="constant-condition">{PORTS}</Sequence></Sequence></BehaviorTree>"#
    )
}

pub fn library(xml: &str) -> Library {
    let mut library = Library::new();
    library.add_types(&types()).add_xml("npc.xml", xml).unwrap();
    for key in PORTS.split(['{', '}']).skip(1).step_by(2) {
        library.declare_key(key);
    }
    library
}

pub fn load(nodes: &str) -> Result<Tree<Npc>, Error> {
    library(&file(nodes)).tree("Npc")
}

pub fn sighting() -> Sighting {
    Sighting {
        who: "Bob".to_owned(),
        at: Vec2 { x: 3.0, y: 4.0 },
        mood: Alert::Wary,
        armed: true,
        age: Duration::from_millis(1500),
        trail: vec![Vec2 { x: 1.0, y: 2.0 }; 2],
        bounty: None,
    }
}

/// An agent that has a value in most keys.
pub fn spawn(tree: &Tree<Npc>) -> Agent<Npc> {
    let mut agent = tree.spawn(1);
    agent.set("alert", Alert::Combat).unwrap();
    agent.set("wanted", Alert::Calm).unwrap();
    agent.set("noise", Vec2 { x: 3.0, y: 4.0 }).unwrap();
    agent.set("home", Vec2 { x: 16.7, y: -0.0 }).unwrap();
    agent.set("cell", Cell(5, -6)).unwrap();
    agent.set("route", vec![Vec2 { x: 0.0, y: 0.0 }, Vec2 { x: 8.0, y: 0.5 }]).unwrap();
    agent.set("numbers", vec![1, 2, 3]).unwrap();
    agent.set("health", Health(30.5)).unwrap();
    agent.set("seen", sighting()).unwrap();
    agent.set("pause", Duration::from_secs(2)).unwrap();
    agent
}
