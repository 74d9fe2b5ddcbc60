//! What holds after a leaf has panicked and the game has caught that.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use proptest::prelude::*;
use tickwood::{InOut, Leaf, Squad, Status, Step, Tick, Tree, Turn, Types};

use crate::actor::{Actor, Deed, Stage};
use crate::generate::{cases, check};

/// Unwinds without printing a message.
fn panic_if(panics: bool) {
    if panics {
        resume_unwind(Box::new(()));
    }
}

fn panics<R>(work: impl FnOnce() -> R) -> bool {
    catch_unwind(AssertUnwindSafe(work)).is_err()
}

#[derive(serde::Deserialize)]
enum Npc {
    Pack { bag: InOut<Vec<u32>>, count: InOut<u32>, word: InOut<String> },
    Step { steps: InOut<u32> },
}

impl Leaf<bool> for Npc {
    fn tick(&self, &mut panics: &mut bool, tick: &mut Tick) -> Status {
        match self {
            Npc::Pack { bag, count, word } => {
                _ = tick.with_mut(bag, |bag, tick| {
                    bag.push(2);
                    tick.with_mut(count, |count, tick| {
                        *count += 1;
                        tick.with_mut(word, |_, _| panic_if(panics))
                    })
                });
            }
            Npc::Step { steps } => tick.with_state(|taken: &mut u32, tick| {
                *taken += 1;
                tick.set(steps, *taken);
                panic_if(panics);
            }),
        }
        Status::Running
    }
}

fn tree(body: &str) -> Tree<Npc> {
    Tree::from_xml(&format!("<BehaviorTree>{body}</BehaviorTree>")).unwrap()
}

#[test]
fn a_panic_inside_with_mut_leaves_the_values_and_a_squads_too() {
    let mut agent = tree(r#"<Pack bag="{$bag}" count="{count}" word="{word}"/>"#).spawn(0);
    let mut squad = Squad::new();
    squad.set("bag", vec![1u32]).unwrap();
    agent.set("count", 4).unwrap();
    agent.set("word", "hello").unwrap();
    assert!(panics(|| squad.lend(&mut agent, |agent| agent.tick(&mut true, Duration::ZERO))));
    assert_eq!(squad.get("bag").unwrap(), Some(vec![1u32, 2]));
    assert_eq!(agent.get("count").unwrap(), Some(5));
    assert_eq!(agent.get("word").unwrap(), Some("hello".to_owned()));
}

#[test]
fn a_panic_inside_with_state_leaves_the_run_its_state() {
    let mut agent = tree(r#"<Step steps="{steps}"/>"#).spawn(0);
    agent.tick(&mut false, Duration::ZERO);
    assert!(panics(|| agent.tick(&mut true, Duration::ZERO)));
    agent.tick(&mut false, Duration::ZERO);
    assert_eq!(agent.get("steps").unwrap(), Some(3));
}

/// An actor that panics once so many calls have been made.
struct Clumsy(Actor);

struct Fuse {
    stage: Stage,
    calls_left: Option<u32>,
}

impl Fuse {
    fn burn(&mut self) -> &mut Stage {
        let is_spent = self.calls_left == Some(0);
        self.calls_left = self.calls_left.and_then(|calls| calls.checked_sub(1));
        panic_if(is_spent);
        &mut self.stage
    }
}

impl Leaf<Fuse> for Clumsy {
    fn tick(&self, fuse: &mut Fuse, tick: &mut Tick) -> Status {
        self.0.tick(fuse.burn(), tick)
    }

    fn halt(&self, fuse: &mut Fuse, tick: &mut Tick) {
        self.0.halt(fuse.burn(), tick);
    }

    fn step(&self, fuse: &mut Fuse, tick: &mut Tick, turn: Turn) -> Step {
        self.0.step(fuse.burn(), tick, turn)
    }
}

#[test]
fn after_a_panic_an_agent_can_be_used_and_a_halt_makes_it_sound() {
    let caught = std::cell::Cell::new(0);
    check(400, (cases(), 0..25u32, any::<bool>()), |(case, calls, halts_at_once)| {
        let load = || case.library().tree_with("Main", |element| Actor::bind(element).map(Clumsy)).unwrap();
        let (tree, dt) = (load(), Duration::from_millis(50));
        let (mut agent, mut fuse) =
            (tree.spawn(case.seed), Fuse { stage: Stage::default(), calls_left: Some(calls) });
        if !(0..12).any(|_| panics(|| agent.tick(&mut fuse, dt))) {
            return Ok(());
        }
        caught.set(caught.get() + 1);
        tree.restore(&agent.save(&Types::new()).unwrap(), &Types::new()).unwrap();
        agent.clone().reload(&load(), &mut fuse);
        if !halts_at_once {
            (0..5).for_each(|_| _ = agent.tick(&mut fuse, dt));
        }
        agent.halt(&mut fuse);
        prop_assert!(!agent.is_running());

        fuse.stage.calls.clear();
        (0..8).for_each(|_| _ = agent.tick(&mut fuse, dt));
        agent.halt(&mut fuse);
        fuse.stage.calls.retain(|call| call.deed != Deed::Learn);
        crate::reload::ends_once(&fuse.stage.calls, BTreeSet::new(), |call| call.run)
    });
    assert!(caught.get() > 100, "too few leaves panicked: {caught:?}");
}
