//! Agents as components of a `hecs` world: wolves run down sheep, and one is despawned in mid-chase.
//!
//! An `Entity` sits on the blackboard. The agent is taken out for its tick, so its leaves have the whole world.

use std::mem;
use std::time::Duration;

use hecs::{Entity, World};
use tickwood::{Agent, InKey, Leaf, Out, Status, Tick, Tree};

const DT: Duration = Duration::from_millis(100);

const WOLF: &str = r#"
    <BehaviorTree ID="Wolf">
      <Sequence>
        <ClaimSheep found="{prey}"/>
        <RunDown prey="{prey}" speed="5"/>
        <Sleep duration="2s"/>
      </Sequence>
    </BehaviorTree>"#;

/// Metres along the valley.
struct Position(f32);

struct Sheep {
    is_claimed: bool,
}

#[derive(serde::Deserialize)]
enum Wolf {
    ClaimSheep { found: Out<Entity> },
    RunDown { prey: InKey<Entity>, speed: f32 },
}

/// What a wolf is lent for one tick.
struct Cx<'a> {
    world: &'a mut World,
    me: Entity,
}

impl Cx<'_> {
    /// `None` for an entity that is gone.
    fn position(&self, entity: Entity) -> Option<f32> {
        Some(self.world.get::<&Position>(entity).ok()?.0)
    }

    fn claim_nearest_sheep(&mut self) -> Option<Entity> {
        let here = self.position(self.me)?;
        let flock = self.world.query_mut::<(Entity, &Position, &mut Sheep)>().into_iter();
        let (entity, _, sheep) = flock
            .filter(|(_, _, sheep)| !sheep.is_claimed)
            .min_by(|a, b| (a.1.0 - here).abs().total_cmp(&(b.1.0 - here).abs()))?;
        sheep.is_claimed = true;
        Some(entity)
    }

    fn run_down(&mut self, prey: Entity, stride: f32) -> Option<Status> {
        let gap = self.position(prey)? - self.position(self.me)?;
        self.world.get::<&mut Position>(self.me).ok()?.0 += gap.clamp(-stride, stride);
        if gap.abs() > stride {
            return Some(Status::Running);
        }
        println!("wolf {} catches sheep {}", self.me.id(), prey.id());
        Some(self.world.despawn(prey).is_ok().into())
    }
}

impl Leaf<Cx<'_>> for Wolf {
    fn tick(&self, cx: &mut Cx<'_>, tick: &mut Tick) -> Status {
        tick.attempt(|tick| match self {
            Wolf::ClaimSheep { found } => {
                tick.set(found, cx.claim_nearest_sheep()?);
                Some(Status::Success)
            }
            Wolf::RunDown { prey, speed } => cx.run_down(tick.get(prey)?, speed * tick.dt().as_secs_f32()),
        })
    }

    fn halt(&self, cx: &mut Cx<'_>, tick: &mut Tick) {
        if let Wolf::RunDown { prey, .. } = self
            && let Some(prey) = tick.get(prey)
            && let Ok(mut sheep) = cx.world.get::<&mut Sheep>(prey)
        {
            println!("wolf {} is halted, and leaves sheep {} to the others", cx.me.id(), prey.id());
            sheep.is_claimed = false;
        }
    }
}

fn tick_wolves(world: &mut World) {
    let wolves = world.query_mut::<(Entity, &mut Agent<Wolf>)>().into_iter();
    let wolves: Vec<_> = wolves.map(|(me, agent)| (me, mem::take(agent))).collect();
    for (me, mut agent) in wolves {
        agent.tick(&mut Cx { world, me }, DT);
        match world.query_one_mut::<&mut Agent<Wolf>>(me) {
            Ok(slot) => *slot = agent,
            // A leaf despawned it while its agent was out.
            Err(_) => agent.halt(&mut Cx { world, me }),
        }
    }
}

/// Dropping an agent does not halt it, and its claim would stand for ever.
fn despawn_wolf(world: &mut World, me: Entity) -> Result<(), hecs::ComponentError> {
    world.remove_one::<Agent<Wolf>>(me)?.halt(&mut Cx { world, me });
    Ok(world.despawn(me)?)
}

/// Returns the number of sheep that are left, both when the first wolf is despawned and in the end.
fn hunt() -> Result<[usize; 2], Box<dyn std::error::Error>> {
    let tree = Tree::<Wolf>::from_xml(WOLF)?;
    let mut world = World::new();
    let wolves = [0, 1].map(|seed| world.spawn((Position(0.0), tree.spawn(seed))));
    for place in [-8.0, 15.0, 30.0, 42.0] {
        world.spawn((Position(place), Sheep { is_claimed: false }));
    }
    let sheep_after = |ticks, world: &mut World| {
        (0..ticks).for_each(|_| tick_wolves(world));
        world.query_mut::<&Sheep>().into_iter().count()
    };
    let halfway = sheep_after(50, &mut world);
    despawn_wolf(&mut world, wolves[0])?;
    Ok([halfway, sheep_after(200, &mut world)])
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [halfway, left] = hunt()?;
    println!("{halfway} sheep outlived the first wolf, and {left} are left");
    Ok(())
}

/// Unless it is halted, the despawned wolf keeps its claim, and that sheep is never caught.
#[test]
fn the_other_wolf_catches_the_sheep_of_the_despawned_one() {
    assert_eq!(hunt().unwrap(), [2, 0]);
}
