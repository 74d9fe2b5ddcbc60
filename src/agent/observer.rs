use std::sync::Arc;

use super::Event;
use super::event::Reporter;
use crate::engine::Probe;
use crate::leaf::Memory;
use crate::program::Shape;

/// What [`Agent::tick_with`](crate::Agent::tick_with) takes: a [`Profile`](crate::Profile), a [`Trace`](crate::Trace),
/// a closure over [`Event`]s, or a pair of `&mut` observers. Sealed.
#[expect(private_bounds, reason = "seals the trait")]
pub trait Observer: Observe {}

impl<T: Observe> Observer for T {}

pub(crate) trait Observe {
    /// Called before a tick, with the clock already advanced, or before a halt by the game.
    fn begin<'a>(&'a mut self, shape: &'a Arc<Shape>, memory: &Memory) -> impl Probe + use<'a, Self>;
}

impl<F: FnMut(Event<'_>)> Observe for F {
    fn begin<'a>(&'a mut self, shape: &'a Arc<Shape>, memory: &Memory) -> impl Probe + use<'a, F> {
        Reporter::new(shape, memory, self)
    }
}

impl<'x, 'y, A: Observer, B: Observer> Observe for (&'x mut A, &'y mut B) {
    fn begin<'a>(&'a mut self, shape: &'a Arc<Shape>, memory: &Memory) -> impl Probe + use<'a, 'x, 'y, A, B> {
        (self.0.begin(shape, memory), self.1.begin(shape, memory))
    }
}
