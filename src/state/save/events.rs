//! Carries pending events over to a tree that may have been edited.

use std::collections::HashMap;

use super::identity::Matches;
use super::snapshot::{Ear, Lasting, Snapshot};
use crate::run::leaf::Memory;
use crate::run::program::views::{Listening, Watch};
use crate::run::program::{Frame, Program, Rule};

/// An `OnEvent` goes on from where it was. One that is new to its key takes over from another on that key,
/// and without any it starts with nothing pending.
pub(super) fn fill_listeners<L, V>(
    program: &Program<L>,
    snapshot: &Snapshot<V>,
    matches: &Matches,
    memory: &Memory,
    frames: &mut [Frame],
) {
    if program.listeners.is_empty() {
        return;
    }
    // By key, and by node or by none.
    let mut ears: HashMap<_, &Ear> = HashMap::new();
    for (mark, lasting) in &snapshot.lasting {
        let Lasting::Listening(ear) = lasting else { continue };
        let Some(owner) = matches.owner(ear.owner) else { continue };
        ears.insert((owner, &*ear.key, matches.anywhere(*mark)), ear);
        ears.entry((owner, &*ear.key, None)).or_insert(ear);
    }
    for control in program.controls.iter() {
        let Rule::OnEvent(rule) = &control.rule else { continue };
        let key = &program.shape.keys[program.shape.key_in(rule.slot, control.node)];
        let ear =
            [Some(control.node), None].into_iter().find_map(|node| ears.get(&(key.owner, &*key.name, node)));
        let watch = Watch {
            seen: memory.slots()[rule.slot].writes,
            is_pending: ear.is_some_and(|ear| ear.is_pending),
        };
        let parked = ear.and_then(|ear| ear.parked);
        let is_lent = ear.is_some_and(|ear| ear.is_lent);
        let (own, squads) = if is_lent { (parked, Some(watch)) } else { (Some(watch), parked) };
        frames[control.own].set(Listening { own, squads, is_lent, is_fresh: false });
    }
}
