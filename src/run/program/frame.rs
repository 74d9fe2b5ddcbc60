//! The 16 bytes that an agent has for each region, and for each control that needs some of its own.

use std::ops::Range;

use super::Pc;
use crate::base::index::{Id, id, indexes};
use crate::base::status::Outcome;

id! {
    pub(crate) struct FrameId;
}

indexes!(FrameId => Frame);

impl FrameId {
    /// The frame of the root's region.
    pub const ROOT: FrameId = FrameId(0);

    #[inline(always)]
    pub(super) fn range(frames: Range<FrameId>) -> impl Iterator<Item = FrameId> {
        (frames.start.0..frames.end.0).map(FrameId)
    }
}

/// A region's running instruction, and what that remembers. Only a [`View`] can make sense of the latter.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub pc: Pc,
    short: u32,
    long: u64,
}

/// One use of a frame's two words. [`views`](super::views) has them all.
///
/// Two zeros are the state that a control starts with.
pub(crate) trait View: Copy {
    fn from_words(short: u32, long: u64) -> Self;

    fn to_words(self) -> (u32, u64);
}

impl Frame {
    pub const IDLE: Frame = Frame::starting(Pc::NOWHERE);

    #[inline(always)]
    pub const fn starting(pc: Pc) -> Frame {
        Frame { pc, short: 0, long: 0 }
    }

    /// The frame of a region whose leaf has finished earlier in this tick. It still counts as running.
    #[inline(always)]
    pub fn going_on_at(next: Pc) -> Frame {
        Frame { pc: Pc::GOING_ON, short: next.index() as u32, long: 0 }
    }

    /// The inverse of [`Frame::going_on_at`].
    #[inline(always)]
    pub fn where_to_go_on(&self) -> Option<Pc> {
        (self.pc == Pc::GOING_ON).then(|| Pc::new(self.short as usize))
    }

    #[inline(always)]
    pub fn with(mut self, view: impl View) -> Frame {
        self.set(view);
        self
    }

    #[inline(always)]
    pub fn get<V: View>(&self) -> V {
        V::from_words(self.short, self.long)
    }

    #[inline(always)]
    pub fn set(&mut self, view: impl View) {
        (self.short, self.long) = view.to_words();
    }

    /// Takes over what another frame remembers, whatever that is.
    #[inline(always)]
    pub fn copy_state(&mut self, other: &Frame) {
        self.short = other.short;
        self.long = other.long;
    }

    #[inline(always)]
    pub fn is_running(&self) -> bool {
        self.pc.is_instruction()
    }

    #[inline(always)]
    pub fn stop(&mut self) {
        self.pc = Pc::NOWHERE;
    }

    /// A parallel node notes a child's result in that child's frame, until it ends itself.
    #[inline(always)]
    pub fn finish_with(&mut self, outcome: Outcome) {
        self.pc = Pc::exit(outcome);
    }

    #[inline(always)]
    pub fn has_finished_with(&self, outcome: Outcome) -> bool {
        self.pc == Pc::exit(outcome)
    }
}
