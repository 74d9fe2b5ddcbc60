//! Plays a case: from its start, from a save, or across a reload.

use std::time::Duration;

use super::api::{Agent, Crowd, CrowdSave, Event, Library, NodeRef, Observer, Save, Squad, Status, Tree};
use super::leaves::{Bag, Npc, save_types};
use crate::cases::{Case, Move, NUMBER_KEYS};
use crate::files::{Encoding, SavedGame};
use crate::transcript::{Fallible, Topic, Transcript};

const TEXT_AND_FRACTION_KEYS: [&str; 3] = ["word", "ratio", "item"];

pub fn load(xml: &str) -> Fallible<Tree<Npc>> {
    let mut library = Library::new();
    for key in NUMBER_KEYS.into_iter().chain(TEXT_AND_FRACTION_KEYS).chain(["bag"]) {
        library.declare_key(key);
    }
    Ok(library.add_xml("tree.xml", xml)?.main_tree()?)
}

/// The names of the kinds in a tree, or an error if it does not load.
pub fn kinds_in(xml: &str) -> Fallible<Vec<String>> {
    Ok(load(xml)?.nodes().map(|node| format!("{:?}", node.kind())).collect())
}

pub fn name_of(node: NodeRef) -> String {
    format!("#{} {}", node.index(), node.tag())
}

/// The wording of a fault is left out, since it may be improved.
pub fn note_event(transcript: &mut Transcript, event: Event) {
    let (topic, text) = match event {
        Event::Ticked { status, .. } => (Topic::Event, format!("{status:?}")),
        Event::Skipped { .. } => (Topic::Event, "skipped".to_owned()),
        Event::Bypassed { attribute, status, .. } => (Topic::Event, format!("{status:?} by {attribute}")),
        Event::Halted { .. } => (Topic::Event, "halted".to_owned()),
        Event::Learned { .. } => (Topic::Event, "learned".to_owned()),
        Event::Faulted { .. } => (Topic::Event, "fault".to_owned()),
        Event::Wrote { key, value, .. } => (Topic::Write, format!("{key} = {value}")),
        // A game written against 0.1 ignores the events that came later.
        _ => return,
    };
    transcript.note(topic, format!("{}: {text}", name_of(event.node())));
}

fn note_state(transcript: &mut Transcript, agent: &Agent<Npc>) {
    let running: Vec<usize> = agent.running_nodes().into_iter().map(NodeRef::index).collect();
    let fault = agent.fault().map(|fault| name_of(fault.node()));
    let (clock, is_learning) = (agent.clock(), agent.is_learning());
    transcript
        .note(Topic::State, format!("running {running:?}, fault {fault:?}, {clock:?}, learns {is_learning}"));
    for key in NUMBER_KEYS.into_iter().chain(TEXT_AND_FRACTION_KEYS) {
        let value = match agent.get::<f64>(key) {
            Ok(number) => format!("{number:?}"),
            Err(_) => format!("{:?}", agent.get::<String>(key).ok()),
        };
        transcript.note(Topic::State, format!("key {key}: {value}"));
    }
    transcript.note(Topic::State, format!("key bag: {:?}", agent.get::<Bag>("bag").ok()));
}

/// A hero who makes the case's moves, and a crowd that only ticks. All are in one squad.
pub struct Game {
    hero: Agent<Npc>,
    squad: Squad,
    crowd: Crowd<Npc, u8>,
}

impl Game {
    pub fn new(tree: &Tree<Npc>, seed: u64) -> Fallible<Game> {
        let spawn = |seed: u64| -> Fallible<Agent<Npc>> {
            let mut agent = tree.spawn(seed);
            for key in NUMBER_KEYS {
                agent.set(key, 1_i64)?;
            }
            agent.set("word", "go".to_owned())?;
            agent.set("ratio", 0.75)?;
            Ok(agent)
        };
        let mut game = Game { hero: spawn(seed)?, squad: Squad::new(), crowd: Crowd::new() };
        game.squad.set("team", 2_i64)?;
        // One member leaves, so that the crowd has a gap.
        let leaver = game.crowd.spawn(spawn(seed)?, 0);
        for member in 1..=3 {
            game.crowd.spawn(spawn(seed.wrapping_add(member.into()))?, member);
        }
        drop(game.crowd.remove(leaver));
        Ok(game)
    }

    /// Makes one of the hero's moves. Returns the status of a tick.
    pub fn make(
        &mut self,
        step: Move,
        world: &mut Transcript,
        observer: Option<&mut impl Observer>,
    ) -> Fallible<Option<Status>> {
        let mut status = None;
        let make = |hero: &mut Agent<Npc>| -> Fallible<()> {
            match (step, observer) {
                (Move::Tick(dt), Some(observer)) => status = Some(hero.tick_with(world, dt, observer)),
                (Move::Tick(dt), None) => status = Some(hero.tick(world, dt)),
                (Move::Halt, Some(observer)) => hero.halt_with(world, observer),
                (Move::Halt, None) => hero.halt(world),
                (Move::Write(key, Some(value)), _) => hero.set(key, value)?,
                // A key that holds no whole number stays, which the state shows.
                (Move::Write(key, None), _) => drop(hero.take::<i64>(key)),
                (Move::Learning(is_on), _) => hero.set_learning(is_on),
            }
            Ok(())
        };
        self.squad.lend(&mut self.hero, make)??;
        Ok(status)
    }

    fn play(&mut self, moves: &[Move], is_observed: bool, transcript: &mut Transcript) -> Fallible<()> {
        for &step in moves {
            transcript.note(Topic::Move, format!("{step:?}"));
            let mut events = Transcript::default();
            let mut calls = Transcript::default();
            let mut listener = |event: Event| note_event(&mut events, event);
            let status = self.make(step, &mut calls, is_observed.then_some(&mut listener))?;
            transcript.lines.extend(events.lines);
            transcript.lines.extend(calls.lines);
            transcript.note(Topic::State, format!("status {status:?}"));
            note_state(transcript, &self.hero);
            let (team, bag) = (self.squad.get::<f64>("team").ok(), self.squad.get::<Bag>("bag").ok());
            transcript.note(Topic::State, format!("squad: team {team:?}, bag {bag:?}"));
        }
        Ok(())
    }

    /// Two of the three members have a turn in each frame, so one is always owed time.
    fn tick_crowd(&mut self, transcript: &mut Transcript) {
        for _ in 0..2 {
            self.crowd.tick_share(Duration::from_millis(1), 2, |member| {
                let status = self.squad.lend(member.agent, |agent| agent.tick(transcript, member.dt)).ok();
                transcript.note(Topic::State, format!("member {}, {:?}: {status:?}", member.data, member.dt));
                note_state(transcript, member.agent);
            });
        }
    }

    fn first_half(case: &Case, is_observed: bool, transcript: &mut Transcript) -> Fallible<Game> {
        let mut game = Game::new(&load(&case.xml)?, case.seed)?;
        game.play(&case.first_moves, is_observed, transcript)?;
        game.tick_crowd(transcript);
        Ok(game)
    }

    fn second_half(mut self, case: &Case, is_observed: bool, transcript: &mut Transcript) -> Fallible<()> {
        note_state(transcript, &self.hero);
        self.play(&case.later_moves, is_observed, transcript)?;
        self.tick_crowd(transcript);
        Ok(())
    }
}

pub fn play(case: &Case) -> Transcript {
    Transcript::of(|transcript| Game::first_half(case, true, transcript)?.second_half(case, true, transcript))
}

/// A tick with no observer takes other paths through the engine.
pub fn play_unobserved(case: &Case) -> Transcript {
    Transcript::of(|transcript| {
        Game::first_half(case, false, transcript)?.second_half(case, false, transcript)
    })
}

/// Moves the hero to the edited tree halfway.
pub fn reload(case: &Case) -> Transcript {
    Transcript::of(|transcript| {
        let mut game = Game::first_half(case, true, transcript)?;
        transcript.note(Topic::Move, "reload");
        game.hero.reload(&load(&case.edited_xml)?, transcript);
        game.second_half(case, true, transcript)
    })
}

/// The game after the case's first moves.
pub fn save(case: &Case, encoding: Encoding) -> Fallible<SavedGame> {
    let game = Game::first_half(case, false, &mut Transcript::default())?;
    let types = save_types();
    let saves = (game.hero.save(&types)?, game.squad.save(&types)?, game.crowd.save(&types)?);
    Ok(SavedGame { encoding, bytes: encoding.write(&saves)? })
}

/// Restores a game onto the tree in `xml`, and makes the case's later moves.
pub fn resume(case: &Case, saved: &SavedGame, xml: &str) -> Transcript {
    Transcript::of(|transcript| {
        let (tree, types) = (load(xml)?, save_types());
        let (hero, squad, crowd): (Save, Save, CrowdSave<u8>) = saved.encoding.read(&saved.bytes)?;
        transcript
            .note(Topic::Load, format!("save of {:?} loses {:?}", hero.tree_id(), hero.lost_leaves(&tree)));
        let game = Game {
            hero: tree.restore(&hero, &types)?,
            squad: Squad::restore(&squad, &types)?,
            crowd: Crowd::restore(crowd, |agent, _| tree.restore(agent, &types))?,
        };
        game.second_half(case, true, transcript)
    })
}
