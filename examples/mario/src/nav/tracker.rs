//! Working out how enemies move from where they are seen.
//!
//! The benchmark lists only codes and positions. So the agent keeps a model of each enemy, moves it
//! on its own map, and pairs it with the entry that is where the model went. When none is, it looks
//! for an event that explains the nearest entry, and failing that goes by the last step alone.

use super::map::Map;
use super::reckoning::Reckoning;
use crate::game::{Kind, Side, Sighting, Sprite, View};

/// No enemy moves further than this many pixels in a frame, across and down together.
const LONGEST_STEP: f32 = 28.0;

/// The enemies, as the agent believes them to be.
#[derive(Clone, Debug, Default)]
pub(super) struct Tracker {
    pub enemies: Vec<Sprite>,
    /// The last frame's models that have not been paired yet, and where each should be now.
    unpaired: Vec<(Sprite, Sprite)>,
    surprises: Vec<Sighting>,
}

/// One frame of the world, as far as a model needs it.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub map: &'a Map,
    /// Where Mario was as it began.
    pub mario_x: f32,
    pub is_paused: bool,
}

impl Step<'_> {
    fn after(&self, mut sprite: Sprite) -> Sprite {
        if !self.is_paused {
            sprite.advance(self.mario_x, &mut self.map.terrain());
        }
        sprite
    }

    /// The model that takes `before` to where it is seen.
    fn explain(&self, before: Sprite, seen: &Sighting) -> Sprite {
        let mut results = before.after_each_event().map(|sprite| self.after(sprite));
        results.find(|sprite| seen.is_of(sprite)).unwrap_or_else(|| before.moved_to(seen))
    }
}

impl Tracker {
    pub fn update(&mut self, step: Step, view: View, reckoning: &Reckoning) {
        self.unpaired.clear();
        self.unpaired.extend(self.enemies.drain(..).map(|model| (model, step.after(model))));
        for seen in view.enemies() {
            match self.unpaired.iter().position(|(_, expected)| seen.is_of(expected)) {
                Some(index) => self.enemies.push(self.unpaired.remove(index).1),
                None => self.surprises.push(seen),
            }
        }
        for seen in self.surprises.drain(..) {
            let distance = |model: &Sprite| (model.body.x - seen.x).abs() + (model.body.y - seen.y).abs();
            let alike = self.unpaired.iter().enumerate().filter(|(_, (model, _))| seen.has_code_of(model));
            let nearest = alike
                .map(|(index, (model, _))| (index, distance(model)))
                .filter(|&(_, distance)| distance <= LONGEST_STEP)
                .min_by(|a, b| a.1.total_cmp(&b.1));
            self.enemies.push(match nearest {
                Some((index, _)) => step.explain(self.unpaired.remove(index).0, &seen),
                None => Sprite::first_seen(&seen, Side::of(step.mario_x - seen.x)),
            });
        }
        self.note_contacts(view, reckoning);
    }

    /// What Mario did to enemies shows in their positions only a frame later.
    fn note_contacts(&mut self, view: View, reckoning: &Reckoning) {
        let (mario, is_carrying) = (&reckoning.mario, view.mario().is_carrying);
        if let Some(stomper) = &reckoning.stomp
            && let Some(victim) = self.enemies.iter_mut().find(|enemy| enemy.is_stomped_by(stomper))
        {
            victim.suffer_stomp();
        }
        for shell in self.enemies.iter_mut().filter(|enemy| enemy.kind == Kind::Shell) {
            shell.carried = is_carrying && shell.touches(mario);
        }
    }
}
