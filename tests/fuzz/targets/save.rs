//! Saves: any bytes as JSON or postcard, and real saves with damage, on their own tree or an edited one.
#![no_main]

use std::collections::HashSet;

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tickwood::{Agent, Crowd, Save, Squad, Tree};
use tickwood_fuzz::{Actor, FRAME, Ledger, Play, TREES, compile, damage, edit, keys_of, save_types, show};

const TICKS: usize = 4;
const MEMBERS: u8 = 3;

/// Whatever a save holds, it is refused or gives an agent that keeps the rules and can be saved again.
fn restore(save: &Save, tree: &Tree<Actor>) {
    let types = save_types();
    save.lost_leaves(tree);
    if let Ok(mut squad) = Squad::restore(save, &types) {
        Squad::restore(&squad.save(&types).unwrap(), &types).unwrap();
        let lent = squad.lend(&mut tree.spawn(0), |agent| Play::ticks(agent, tree, TICKS));
        _ = lent.map_err(|error| show(error.diagnostics()));
    }
    let Ok(agent) = tree.restore(save, &types).map_err(|error| show(error.diagnostics())) else { return };
    let again = tree.restore(&agent.save(&types).unwrap(), &types).unwrap();
    Play::to_the_end(agent.clone(), tree, 0);
    assert_eq!(Play::to_the_end(again, tree, TICKS), Play::to_the_end(agent, tree, TICKS));
}

/// The same after a trip through JSON or postcard.
fn stored<T: Serialize + DeserializeOwned>(save: &T, choices: &mut Unstructured) -> Result<T> {
    Ok(match choices.arbitrary()? {
        true => serde_json::from_slice(&serde_json::to_vec(save).unwrap()).unwrap(),
        false => postcard::from_bytes(&postcard::to_allocvec(save).unwrap()).unwrap(),
    })
}

/// An agent after some ticks, rests and events, of which the last may be pending.
fn played(tree: &Tree<Actor>, choices: &mut Unstructured) -> Result<(Agent<Actor>, Save)> {
    let (mut agent, mut squad) = (tree.spawn(choices.arbitrary::<u8>()?.into()), Squad::new());
    for _ in 0..choices.int_in_range(1..=8)? {
        match choices.int_in_range(0..=8)? {
            0..=3 => drop(Play::ticks(&mut agent, tree, 1)),
            4 => agent.rest(FRAME),
            5 => agent.set("k", choices.int_in_range(0..=4)?).unwrap(),
            6 => agent.unset(choices.choose(&["k", "t"])?).unwrap(),
            7 => squad.set("s", 1).unwrap(),
            _ => drop(squad.lend(&mut agent, |agent| Play::ticks(agent, tree, 1)).unwrap()),
        }
    }
    let save = agent.save(&save_types()).unwrap();
    Ok((agent, save))
}

/// On its own tree, a restored agent cannot be told from the original.
fn goes_on(mut agent: Agent<Actor>, save: &Save, tree: &Tree<Actor>) {
    let mut restored = tree.restore(save, &save_types()).unwrap();
    assert_eq!((keys_of(&restored), restored.clock()), (keys_of(&agent), agent.clock()));
    assert_eq!(Play::ticks(&mut restored, tree, TICKS), Play::ticks(&mut agent, tree, TICKS));
    assert_eq!(keys_of(&restored), keys_of(&agent));
}

/// Each actor that was running goes on in the edited tree, or else is halted by a reload and listed as lost.
fn moves(mut agent: Agent<Actor>, save: &Save, old: &Tree<Actor>, new: &Tree<Actor>) {
    let mut ledger = Ledger::of(&agent, old);
    let restored = new.restore(save, &save_types()).unwrap();
    assert_eq!(Ledger::of(&restored, new).running() + save.lost_leaves(new).len(), ledger.running());
    agent.reload(new, &mut ledger);
    assert_eq!(Ledger::of(&agent, new).running(), ledger.running());
    Play::to_the_end(agent, new, TICKS);
}

fn damaged(save: &Save, donor: &Save, choices: &mut Unstructured) -> Result<Option<Save>> {
    let times = choices.int_in_range(0..=6)?;
    if choices.ratio(1, 4)? {
        let mut bytes = postcard::to_allocvec(save).unwrap();
        for _ in 0..times {
            *choices.choose_iter(&mut bytes)? = choices.arbitrary()?;
        }
        return Ok(postcard::from_bytes(&bytes).ok());
    }
    let [mut json, donor] = [save, donor].map(|save| serde_json::to_value(save).unwrap());
    for _ in 0..times {
        damage(&mut json["state"], &donor["state"], choices)?;
    }
    Ok(serde_json::from_value(json).ok())
}

/// Who had a turn in each of some frames, after how long, and what they did.
fn turns(crowd: &mut Crowd<Actor, u8>, tree: &Tree<Actor>, frames: usize) -> Vec<String> {
    let mut turns = Vec::new();
    for frame in 0..frames {
        crowd.tick_due(FRAME, |member| {
            let mut ledger = Ledger::of(member.agent, tree);
            let status = member.agent.tick(&mut ledger, member.dt);
            turns.push(format!(
                "{:?}",
                (frame, *member.data, member.dt, member.agent.clock(), status, ledger)
            ));
        });
    }
    turns.sort();
    turns
}

/// A restored crowd sleeps and wakes as the original. After any damage, a round gives each agent one turn.
fn in_a_crowd(tree: &Tree<Actor>, choices: &mut Unstructured) -> Result<()> {
    let (mut crowd, types) = (Crowd::new(), save_types());
    for number in 0..MEMBERS {
        crowd.spawn(played(tree, choices)?.0, number);
    }
    crowd.tick_share(FRAME, choices.int_in_range(0..=2)?, |_| {});
    turns(&mut crowd, tree, choices.int_in_range(0..=4)?);
    let revive = |save| Crowd::restore(save, |agent, _| tree.restore(agent, &types));
    let save = crowd.save(&types).unwrap();
    let mut restored = revive(stored(&save, choices)?).unwrap();
    assert_eq!(turns(&mut restored, tree, TICKS), turns(&mut crowd, tree, TICKS));

    let [mut json, donor] =
        [save, crowd.save(&types).unwrap()].map(|save| serde_json::to_value(save).unwrap());
    for _ in 0..choices.int_in_range(1..=4)? {
        damage(&mut json, &donor, choices)?;
    }
    let Ok(Ok(mut crowd)) = serde_json::from_value(json).map(revive) else { return Ok(()) };
    turns(&mut crowd, tree, choices.int_in_range(0..=2)?);
    revive(crowd.save(&types).unwrap()).unwrap();
    let mut served = HashSet::new();
    for _ in 0..crowd.len() {
        crowd.tick_share(FRAME, 1, |member| assert!(served.insert(member.id)));
    }
    assert_eq!(served.len(), crowd.len());
    Ok(())
}

fn from_a_real_save(choices: &mut Unstructured) -> Result<()> {
    let (xml, tree) = choices.choose(&TREES)?;
    if choices.int_in_range(0..=3)? == 3 {
        return in_a_crowd(tree, choices);
    }
    let (agent, save) = played(tree, choices)?;
    goes_on(agent.clone(), &stored(&save, choices)?, tree);
    let (_, donor) = played(&choices.choose(&TREES)?.1, choices)?;
    let mut patched = xml.clone();
    for _ in 0..choices.int_in_range(0..=3)? {
        patched = edit(&patched, choices.arbitrary()?).unwrap_or(patched);
    }
    let patched = (patched != *xml).then(|| compile(&patched).ok()).flatten();
    if let Some(patched) = &patched {
        moves(agent, &save, tree, patched);
    }
    if let Some(save) = damaged(&save, &donor, choices)? {
        restore(&save, patched.as_ref().unwrap_or(tree));
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let save = match bytes {
        [b'{', ..] => serde_json::from_slice(bytes).ok(),
        // The format's version.
        [1 | 2, ..] => postcard::from_bytes(bytes).ok(),
        _ => return from_a_real_save(&mut Unstructured::new(bytes)).unwrap_or_default(),
    };
    if let Some(save) = save {
        restore(&save, &TREES[0].1);
    }
});
