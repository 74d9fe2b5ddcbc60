//! Squads as entities.

use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use tickwood::Squad;

/// Makes the `$` keys of this entity's brain those of another entity's [`SquadKeys`].
///
/// A squad's members are ticked one after another, and squads side by side. They may be of several kinds.
/// When the squad's entity is despawned, each goes on alone.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[relationship(relationship_target = SquadMembers)]
pub struct InSquad(pub Entity);

/// The entities that are [`InSquad`] of this one. Bevy keeps it up to date.
#[derive(Component, Debug)]
#[relationship_target(relationship = InSquad)]
#[require(SquadKeys)]
pub struct SquadMembers(Vec<Entity>);

/// The keys that a squad's members share. Reaching it mutably wakes them. An entity gets one with its first member.
#[derive(Component, Clone, Debug, Default)]
pub struct SquadKeys(pub Squad);

impl Deref for SquadKeys {
    type Target = Squad;

    fn deref(&self) -> &Squad {
        &self.0
    }
}

impl DerefMut for SquadKeys {
    fn deref_mut(&mut self) -> &mut Squad {
        &mut self.0
    }
}
