//! The authors' `GoGapOnRight` and `GoGapOnLeft`.

use serde::{Deserialize, Serialize};
use tickwood::Status;

use super::mind::Mind;
use super::senses::above;
use crate::game::{Buttons, Kind, Side, View};

/// What one `GoGap` node remembers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct GapWalk {
    /// Mario walks on alternate frames. Only this outlasts a run of the node.
    rests_next: bool,
    target: Option<i32>,
    frames_waited: u32,
    /// Whether it succeeded. Ending takes a frame, so the parent hears of it in the next.
    result: Option<bool>,
}

impl GapWalk {
    pub fn tick(&mut self, mind: &mut Mind, view: View, side: Side, is_first_tick: bool) -> Status {
        if is_first_tick {
            *self = GapWalk { rests_next: self.rests_next, ..GapWalk::default() };
        }
        if let Some(has_succeeded) = self.result {
            return has_succeeded.into();
        }
        let buttons = self.steer(mind, view, side);
        mind.hold(buttons);
        Status::Running
    }

    fn steer(&mut self, mind: &Mind, view: View, side: Side) -> Buttons {
        let (memory, senses) = (&mind.memory, mind.senses(view, Side::Right));
        let is_roofed = senses.blocked_upward(0) & above(1..=3) != 0;
        let has_arrived = self.target == Some(memory.column);
        if !has_arrived || is_roofed {
            let behind = || memory.gaps_on(side.opposite()).last().filter(|_| has_arrived);
            // The leftmost is the nearest on the right, but the farthest on the left.
            self.target = memory.gaps_on(side).next().or_else(behind).or(self.target);
        }
        let Some(target) = self.target else {
            self.result = Some(false);
            return Buttons::NONE;
        };

        let jumps = memory.is_stuck()
            || senses.sprite(1..=2, -1..=0, Kind::is_enemy)
            || senses.sprite(-2..=-1, -1..=0, Kind::is_enemy);
        if target != memory.column {
            let towards = if target > memory.column { Buttons::RIGHT } else { Buttons::LEFT };
            let step = towards.when(!self.rests_next);
            (self.rests_next, self.frames_waited) = (!self.rests_next, 0);
            return step | Buttons::JUMP.when(jumps);
        }
        if jumps {
            return Buttons::JUMP;
        }
        self.frames_waited += 1;
        if self.frames_waited == if side == Side::Right { 15 } else { 10 } {
            if !is_roofed && senses.blocked_upward(1) & above(2..=3) != 0 {
                self.result = Some(true);
            } else {
                self.target = None;
            }
        }
        Buttons::NONE
    }
}
