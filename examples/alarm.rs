//! Guards that live inside the world, and wake each other.
//!
//! A tick needs the agent and the world at once. So each agent is taken out for its tick, and the
//! leaves are lent the world together with whose turn it is.

use std::mem;
use std::time::Duration;

use tickwood::{Agent, In, Leaf, Out, Profile, Status, Tick, Tree};

const TREE: &str = r#"
<BehaviorTree ID="Sentry">
  <ReactiveSelector>
    <When name="respond">
      <Selector><Spots range="3" at="{alarm}"/><Heard alarm="{alarm}"/></Selector>
      <Sleep duration="300ms"/>
      <Shout range="12" alarm="{alarm}"/>
      <RunTo place="{alarm}"/>
      <Loop><StandGuard/></Loop>
    </When>
    <Doze/>
  </ReactiveSelector>
</BehaviorTree>"#;

const DT: Duration = Duration::from_millis(100);

#[derive(serde::Deserialize)]
enum Sentry {
    Spots { range: f32, at: Out<f32> },
    Heard { alarm: In<f32> },
    Shout { range: f32, alarm: In<f32> },
    RunTo { place: In<f32> },
    StandGuard,
    Doze,
}

struct Guard {
    position: f32,
    agent: Agent<Sentry>,
}

/// The top of a wall, with a thief at one end.
struct Wall {
    guards: Vec<Guard>,
    thief: f32,
}

struct Cx<'a> {
    wall: &'a mut Wall,
    me: usize,
}

impl Leaf<Cx<'_>> for Sentry {
    fn tick(&self, Cx { wall, me }: &mut Cx<'_>, tick: &mut Tick) -> Status {
        let here = wall.guards[*me].position;
        tick.attempt(|tick| {
            Some(match self {
                Sentry::Spots { range, at } => {
                    ((wall.thief - here).abs() <= *range).then(|| tick.set(at, wall.thief)).is_some().into()
                }
                Sentry::Heard { alarm } => tick.get(alarm).is_some().into(),
                Sentry::Shout { range, alarm } => {
                    let others = wall.guards.iter_mut().enumerate().filter(|(other, _)| other != me);
                    for (_, guard) in others.filter(|(_, guard)| (guard.position - here).abs() <= *range) {
                        guard.agent.set("alarm", tick.get(alarm)?).expect("all guards share one tree");
                    }
                    Status::Success
                }
                Sentry::RunTo { place } => {
                    let (way, stride) = (tick.get(place)? - here, 5.0 * tick.dt().as_secs_f32());
                    wall.guards[*me].position += way.clamp(-stride, stride);
                    if way.abs() <= stride { Status::Success } else { Status::Running }
                }
                Sentry::StandGuard | Sentry::Doze => Status::Running,
            })
        })
    }
}

/// Ticks until every guard stands by the thief.
fn raise_the_alarm(guards: u16) -> Result<(Duration, Profile), tickwood::Error> {
    let tree = Tree::<Sentry>::from_xml(TREE)?;
    let post = |number: u16| Guard { position: f32::from(number) * 10.0, agent: tree.spawn(number.into()) };
    let mut wall = Wall { guards: (0..guards).map(post).collect(), thief: -2.0 };
    let mut profile = Profile::new(&tree);
    let mut time = Duration::ZERO;
    while wall.guards.iter().any(|guard| guard.position > wall.thief + 0.01)
        && time < Duration::from_secs(600)
    {
        time += DT;
        for me in 0..wall.guards.len() {
            let mut agent = mem::take(&mut wall.guards[me].agent);
            agent.tick_with(&mut Cx { wall: &mut wall, me }, DT, &mut profile);
            wall.guards[me].agent = agent;
        }
    }
    Ok((time, profile))
}

fn main() -> Result<(), tickwood::Error> {
    let (time, profile) = raise_the_alarm(50)?;
    println!("One guard saw the thief. All 50 were there after {time:?}.\n\n{profile}");
    Ok(())
}

#[test]
fn the_alarm_reaches_every_guard() {
    let (_, profile) = raise_the_alarm(50).unwrap();
    assert_eq!(profile.node("RunTo").unwrap().successes, 50);
    assert_eq!(profile.node("Doze").unwrap().halts, 49);
}
