//! Saves: any bytes as JSON or postcard, and real saves with damage, on their own tree or an edited one.
#![no_main]

use std::collections::HashSet;
use std::sync::LazyLock;
use std::time::Duration;

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use tickwood::{Agent, Crowd, Error, Library, Save, Squad, Tree};
use tickwood_fuzz::{Actor, EVERY_KIND, Ledger, Play, acted, damage, edit, save_types, show};

/// The sub-trees of [`EVERY_KIND`].
const PARTS: [&str; 5] = ["Lists", "Branches", "Loops", "Timers", "Keys"];
const TICKS: usize = 4;

/// A file and its tree for each part alone, which is quick, and lastly for all together.
static TREES: LazyLock<Vec<(String, Tree<Actor>)>> = LazyLock::new(|| {
    let files = PARTS.into_iter().map(only).chain([EVERY_KIND.to_owned()]);
    files.map(|xml| (xml.clone(), compile(&xml).unwrap())).collect()
});

fn only(part: &str) -> String {
    let is_kept = |text: &&str, tag: &str| {
        PARTS.iter().all(|other| *other == part || !text.contains(&format!("<{tag} ID=\"{other}\"")))
    };
    let trees = EVERY_KIND.split_inclusive("</BehaviorTree>").filter(|tree| is_kept(tree, "BehaviorTree"));
    trees.flat_map(str::lines).filter(|line| is_kept(line, "SubTree")).collect()
}

fn compile(xml: &str) -> Result<Tree<Actor>, Error> {
    acted(Library::new().add_xml("main.xml", xml)?)
}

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

fn played(tree: &Tree<Actor>, choices: &mut Unstructured) -> Result<(Agent<Actor>, Save)> {
    let mut agent = tree.spawn(choices.arbitrary::<u8>()?.into());
    Play::ticks(&mut agent, tree, choices.int_in_range(1..=8)?);
    let save = agent.save(&save_types()).unwrap();
    Ok((agent, save))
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

/// Whatever a crowd's save says of turns and time owed, a round of shares gives each agent one turn.
fn in_a_crowd(tree: &Tree<Actor>, choices: &mut Unstructured) -> Result<()> {
    let (mut crowd, types, dt) = (Crowd::new(), save_types(), Duration::from_millis(40));
    (0..3).for_each(|seed| _ = crowd.spawn(tree.spawn(seed), ()));
    crowd.tick_share(dt, 2, |_| {});
    let original = serde_json::to_value(crowd.save(&types).unwrap()).unwrap();
    let mut json = original.clone();
    for _ in 0..choices.int_in_range(1..=4)? {
        damage(&mut json, &original, choices)?;
    }
    let Ok(save) = serde_json::from_value(json) else { return Ok(()) };
    let Ok(mut crowd) = Crowd::restore(save, |agent, ()| tree.restore(agent, &types)) else { return Ok(()) };
    let mut served = HashSet::new();
    for _ in 0..crowd.len() {
        crowd.tick_share(dt, 1, |member| assert!(served.insert(member.id)));
    }
    assert_eq!(served.len(), crowd.len());
    Ok(())
}

fn from_a_real_save(choices: &mut Unstructured) -> Result<()> {
    let (xml, tree) = choices.choose(&TREES)?;
    let (agent, save) = played(tree, choices)?;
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
    if choices.int_in_range(0..=7)? == 7 {
        in_a_crowd(tree, choices)?;
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let save = match bytes {
        [b'{', ..] => serde_json::from_slice(bytes).ok(),
        // The format's version.
        [1, ..] => postcard::from_bytes(bytes).ok(),
        _ => return from_a_real_save(&mut Unstructured::new(bytes)).unwrap_or_default(),
    };
    if let Some(save) = save {
        restore(&save, &TREES[0].1);
    }
});
