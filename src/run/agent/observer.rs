use std::sync::Arc;

use super::Event;
use super::event::Reporter;
use crate::run::engine::Probe;
use crate::run::leaf::Memory;
use crate::run::program::Shape;

/// What [`Agent::tick_with`](crate::Agent::tick_with) takes: a [`Profile`](crate::Profile), a [`Trace`](crate::Trace),
/// a closure over [`Event`]s, a pair of `&mut` observers, an `Option` of one, or `()` for none. Sealed.
///
/// ```
/// # use tickwood::{Leaf, Profile, Status, Tick, Trace, Tree};
/// # #[derive(serde::Deserialize)] enum Npc { Wave }
/// # impl Leaf<()> for Npc { fn tick(&self, _: &mut (), _: &mut Tick) -> Status { Status::Success } }
/// # let tree = Tree::<Npc>::from_xml("<BehaviorTree><Wave/></BehaviorTree>")?;
/// let (mut profile, mut trace) = (Profile::new(&tree), None::<Trace>);
/// tree.spawn(0).tick_with(&mut (), Default::default(), &mut (&mut profile, &mut trace));
/// assert_eq!(profile.ticks(), 1);
/// # Ok::<(), tickwood::Error>(())
/// ```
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

impl Observe for () {
    fn begin<'a>(&'a mut self, _: &'a Arc<Shape>, _: &Memory) -> impl Probe + use<'a> {}
}

impl<O: Observer> Observe for Option<O> {
    fn begin<'a>(&'a mut self, shape: &'a Arc<Shape>, memory: &Memory) -> impl Probe + use<'a, O> {
        self.as_mut().map(|observer| observer.begin(shape, memory))
    }
}

impl<'x, 'y, A: Observer, B: Observer> Observe for (&'x mut A, &'y mut B) {
    fn begin<'a>(&'a mut self, shape: &'a Arc<Shape>, memory: &Memory) -> impl Probe + use<'a, 'x, 'y, A, B> {
        (self.0.begin(shape, memory), self.1.begin(shape, memory))
    }
}
