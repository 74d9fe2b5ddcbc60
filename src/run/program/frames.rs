//! An agent's frames. Most trees need one, which then takes no memory of its own.

use std::ops::{Deref, DerefMut};

use super::Frame;

#[derive(Clone)]
pub(crate) enum Frames {
    One(Frame),
    Many(Box<[Frame]>),
}

impl Frames {
    #[inline]
    pub fn idle(count: usize) -> Frames {
        if count == 1 { Frames::One(Frame::IDLE) } else { Frames::Many(vec![Frame::IDLE; count].into()) }
    }

    /// The frame of the root's region. Unlike `first_mut`, it costs the usual tree no test of a length.
    #[inline(always)]
    pub fn root_mut(&mut self) -> &mut Frame {
        match self {
            Frames::One(frame) => frame,
            Frames::Many(frames) => &mut frames[0],
        }
    }
}

impl Deref for Frames {
    type Target = [Frame];

    #[inline(always)]
    fn deref(&self) -> &[Frame] {
        match self {
            Frames::One(frame) => std::slice::from_ref(frame),
            Frames::Many(frames) => frames,
        }
    }
}

impl DerefMut for Frames {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Frame] {
        match self {
            Frames::One(frame) => std::slice::from_mut(frame),
            Frames::Many(frames) => frames,
        }
    }
}
