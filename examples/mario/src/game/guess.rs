//! Models of sprites that are made from sightings alone, by knowing the rules of the game.

use super::sprite::Life;
use super::{Kind, Side, Sighting, Sprite};
use crate::level::{CELL, Cell, Enemy, Spawn};

impl Sighting {
    /// A sprite at rest where this one is seen.
    pub fn as_sprite(&self) -> Sprite {
        let mut sprite = Sprite::new(self.kind, self.x, self.y, Side::Left);
        (sprite.winged, sprite.born_winged) = (self.born_winged, self.born_winged);
        sprite
    }

    pub fn has_code_of(&self, model: &Sprite) -> bool {
        (self.kind, self.born_winged) == (model.kind, model.born_winged)
    }

    /// Whether a model would be listed just so.
    pub fn is_of(&self, model: &Sprite) -> bool {
        (self.x, self.y) == (model.body.x, model.body.y) && self.has_code_of(model)
    }
}

impl Sprite {
    /// A model that takes the sprite to have appeared in this frame.
    pub(crate) fn first_seen(seen: &Sighting, facing: Side) -> Sprite {
        let mut model = Sprite { facing, ..seen.as_sprite() };
        if seen.kind == Kind::Flower {
            let spawn = Spawn { enemy: Enemy::Flower, winged: false };
            let mut newborn = Sprite::spawned(spawn, Cell::default(), facing);
            newborn.rise_or_sink();
            model.rest_y = (seen.y + newborn.rest_y - newborn.body.y).round();
            model.body.vy = newborn.body.vy;
        } else {
            model.gather_speed();
        }
        model
    }

    /// The model as each thing that can befall it between two moves would leave it.
    pub(crate) fn after_each_event(self) -> impl Iterator<Item = Sprite> {
        [Side::Left, Side::Right].into_iter().flat_map(move |facing| {
            let mut sent_off = Sprite { facing, still: false, carried: false, ..self };
            sent_off.body.vx = 0.0;
            let mut knocked_out = self;
            knocked_out.knock_out(facing);
            [sent_off, knocked_out]
        })
    }

    /// A living model that goes on as it has just moved.
    pub(crate) fn moved_to(self, seen: &Sighting) -> Sprite {
        let (across, down) = (seen.x - self.body.x, seen.y - self.body.y);
        let mut model = Sprite { life: Life::Alive, ..self };
        (model.body.x, model.body.y, model.body.vx, model.body.vy) = (seen.x, seen.y, 0.0, down);
        if across != 0.0 {
            model.facing = Side::of(across);
        }
        if seen.kind == Kind::Flower {
            model.slow_flower();
            model.rest_y = if down == 0.0 { seen.y } else { model.rest_y.max(seen.y + 1.0) };
            return model;
        }
        model.still = seen.kind == Kind::Shell && across == 0.0;
        model.body.on_ground = down >= 0.0 && (seen.y + 1.0) % CELL as f32 == 0.0;
        if model.body.on_ground {
            // Some speed is always left from the landing, and without it no floor is felt.
            model.body.vy = down.max(0.01);
        }
        model.gather_speed();
        model
    }
}
