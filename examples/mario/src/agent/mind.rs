//! What an agent remembers within one level. All of it comes from [`View`]s.

use super::gap_walk::GapWalk;
use super::memory::{Mark, Memory};
use super::senses::Senses;
use crate::game::{Buttons, Side, View};
use crate::nav::{Navigator, Pilot};

#[derive(Clone, Debug)]
pub(super) struct Mind {
    pub navigator: Navigator,
    /// Mario's column and height when he was last seen.
    last_place: (i32, f32),
    /// How many pixels Mario went down in the last frame.
    pub descent: f32,
    pub memory: Memory,
    /// Whether the memory's gaps and traps are kept up to date. A tree that never asks saves the time.
    pub surveys: bool,
    /// The state of a `GoGap` action that is performed outside any tree.
    pub gap_walk: GapWalk,
    /// The column that a `WalkToOpening` action is walking to.
    pub opening: Option<i32>,
    plans: bool,
    pub keeps_map: bool,
    /// The buttons chosen so far for the coming frame.
    pub held: Buttons,
}

impl Mind {
    pub fn new(view: View, plans: bool) -> Mind {
        Mind {
            navigator: Navigator { pilot: Pilot::new(view) },
            last_place: (view.feet().column, view.mario().y),
            descent: 0.0,
            memory: Memory::new(),
            surveys: true,
            gap_walk: GapWalk::default(),
            opening: None,
            plans,
            keeps_map: plans,
            held: Buttons::NONE,
        }
    }

    /// Takes in the frame just played.
    #[inline]
    pub fn observe(&mut self, view: View) {
        let (column, y) = std::mem::replace(&mut self.last_place, (view.feet().column, view.mario().y));
        self.memory.note_column(column);
        self.descent = view.mario().y - y;
        if self.surveys {
            self.memory.survey(&self.senses(view, Side::Right));
        }
        if self.keeps_map {
            self.navigator.pilot.observe(view);
        }
    }

    /// The pilot, having seen this frame even if no map is being kept.
    #[inline]
    pub fn pilot(&mut self, view: View) -> &mut Pilot {
        if !self.keeps_map {
            self.navigator.pilot.observe(view);
        }
        &mut self.navigator.pilot
    }

    pub fn hold(&mut self, buttons: Buttons) {
        self.held = self.held | buttons;
    }

    pub fn track_way_out_of_trap(&mut self, view: View, side: Side, mark: &mut Mark) {
        self.memory.track_way_out(side, &self.senses(view, side), mark);
    }

    #[inline]
    pub fn senses<'a>(&self, view: View<'a>, side: Side) -> Senses<'a> {
        Senses::new(view, side, self.plans)
    }
}
