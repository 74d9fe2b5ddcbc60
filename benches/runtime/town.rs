//! A million agents who mostly wait: `tick_due` beside `tick_all`, and beside code that visits them all.

use std::time::Duration;

use tickwood::{AgentId, Crowd, Leaf, Member, Status, Tick, Tree};

use crate::workloads::{FLOOR, OURS, Run, TICK_ALL, Workload};
use crate::world::DT;

const AGENTS: u64 = 1_000_000;
/// Frames in one repetition, so that no single quiet frame is taken for the best.
const FRAMES: u64 = 4;
/// Long frames at the start put the agents out of step with each other.
const WARMING: [Duration; 30] = [Duration::from_millis(170); 30];
const FRIGHT: f64 = 0.1;

#[derive(Clone, Copy, PartialEq)]
pub enum Bustle {
    /// About one in fifty is due in a frame, and one hears the bell.
    Usual,
    AllAsleep,
    AllAwake,
}

impl Bustle {
    /// What its timers count in.
    fn unit(self) -> Duration {
        Duration::from_secs(if self == Bustle::AllAsleep { 360_000 } else { 1 })
    }

    fn xml(self) -> String {
        let range = |longest: u32| format!("{:?}..{:?}", self.unit(), self.unit() * longest);
        let pause = match self {
            Bustle::AllAwake => "<Toil/>".to_owned(),
            _ => format!("<Sleep duration='{}'/>", range(2)),
        };
        format!(
            "<BehaviorTree><ReactiveSelector>
               <OnEvent key='{{bell}}'><Act number='1'/></OnEvent>
               <When>
                 <Every duration='{}'><IsScared/></Every>
                 <Loop><Sequence><Act number='2'/>{pause}</Sequence></Loop>
               </When>
               <Loop><Sequence><Act number='3'/>{pause}</Sequence></Loop>
             </ReactiveSelector></BehaviorTree>",
            range(3)
        )
    }

    /// Who hears the bell in a frame.
    fn hearer(self, frame: u64) -> Option<usize> {
        (self == Bustle::Usual).then_some((frame * 7919 % AGENTS) as usize)
    }
}

#[derive(serde::Deserialize)]
enum Villager {
    IsScared,
    Act { number: u64 },
    Toil,
}

#[inline(always)]
fn act(checksum: &mut u64, number: u64) {
    *checksum = checksum.rotate_left(5) ^ number;
}

impl Leaf<u64> for Villager {
    #[inline(always)]
    fn tick(&self, checksum: &mut u64, tick: &mut Tick) -> Status {
        match self {
            Villager::IsScared => (tick.random() < FRIGHT).into(),
            Villager::Act { number } => {
                act(checksum, *number);
                Status::Success
            }
            Villager::Toil => Status::Running,
        }
    }
}

/// Turns a frame, which is given its number and its `dt` and returns a checksum, into a contender.
fn warmed(mut frame: impl FnMut(u64, Duration) -> u64 + 'static) -> Run {
    let mut frames = 0..;
    let mut next = move |dt| frame(frames.next().unwrap_or(0), dt);
    WARMING.into_iter().for_each(|dt| _ = next(dt));
    Box::new(move |times| (0..times * FRAMES).fold(0, |_, _| next(DT)))
}

fn in_a_crowd(bustle: Bustle, spares_sleepers: bool) -> Run {
    let tree = Tree::<Villager>::from_xml(&bustle.xml()).expect("the town's tree is sound");
    let bell = tree.key::<bool>("bell").expect("the tree listens to it");
    let mut crowd = Crowd::new();
    let ids: Vec<AgentId> = (0..AGENTS).map(|seed| crowd.spawn(tree.spawn(seed), ())).collect();
    let mut checksum = 0;
    warmed(move |frame, dt| {
        if let Some((agent, ())) = bustle.hearer(frame).and_then(|hearer| crowd.get_mut(ids[hearer])) {
            agent.set(bell, true).expect("the handle is this tree's");
        }
        let turn = |npc: Member<'_, Villager>| _ = npc.agent.tick(&mut checksum, npc.dt);
        if spares_sleepers {
            crowd.tick_due(dt, turn)
        } else {
            crowd.tick_all(dt, turn)
        }
        checksum
    })
}

/// One villager as a game would write it by hand. All share one clock.
struct ByHand {
    random: u64,
    looks_at: u64,
    acts_at: u64,
    is_scared: bool,
    has_heard: bool,
}

/// SplitMix64, as an agent's stream is.
fn draw(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (*state ^ (*state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

impl ByHand {
    fn between(&mut self, shortest: u64, longest: u64) -> u64 {
        shortest + ((u128::from(draw(&mut self.random)) * u128::from(longest - shortest)) >> 64) as u64
    }

    #[inline(always)]
    fn live(&mut self, clock: u64, unit: u64, checksum: &mut u64) {
        if self.has_heard {
            self.has_heard = false;
            self.acts_at = 0;
            return act(checksum, 1);
        }
        if clock >= self.looks_at {
            let is_scared = ((draw(&mut self.random) >> 11) as f64) < FRIGHT * (1u64 << 53) as f64;
            self.looks_at = clock + self.between(unit, 3 * unit);
            if is_scared != self.is_scared {
                self.is_scared = is_scared;
                self.acts_at = 0;
            }
        }
        if clock >= self.acts_at {
            act(checksum, if self.is_scared { 2 } else { 3 });
            self.acts_at = clock + self.between(unit, 2 * unit);
        }
    }
}

fn by_hand(bustle: Bustle) -> Run {
    let villager = |mut seed| ByHand {
        random: draw(&mut seed),
        looks_at: 0,
        acts_at: 0,
        is_scared: false,
        has_heard: false,
    };
    let mut town: Vec<ByHand> = (0..AGENTS).map(villager).collect();
    let unit = bustle.unit().as_nanos() as u64;
    let (mut clock, mut checksum) = (0, 0);
    warmed(move |frame, dt| {
        clock += dt.as_nanos() as u64;
        if let Some(hearer) = bustle.hearer(frame) {
            town[hearer].has_heard = true;
        }
        let mut mixed = checksum;
        town.iter_mut().for_each(|villager| villager.live(clock, unit, &mut mixed));
        checksum = mixed;
        checksum
    })
}

pub fn town(bustle: Bustle) -> Workload {
    let mut contenders = vec![(OURS, in_a_crowd(bustle, true)), (TICK_ALL, in_a_crowd(bustle, false))];
    if bustle != Bustle::AllAwake {
        contenders.push((FLOOR, by_hand(bustle)));
    }
    Workload { units: AGENTS * FRAMES, contenders }
}
