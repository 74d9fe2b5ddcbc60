//! Long work: futures and other values that a run keeps, and that can be neither saved nor cloned.

use std::any::Any;
use std::pin::Pin;
use std::sync::{Mutex, PoisonError};
use std::task::{Context, Poll, Waker};

use super::Tick;

/// One run's values, at most one of each type. A clone is empty.
#[derive(Default)]
pub(crate) struct Transients(Vec<Exclusive>);

/// Makes a value `Sync` that is only `Send`. It is only ever reached through `&mut`, so nothing is locked.
struct Exclusive(Mutex<Box<dyn Any + Send>>);

impl Exclusive {
    fn get_mut<T: 'static>(&mut self) -> Option<&mut T> {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).downcast_mut()
    }
}

impl Transients {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    fn position<T: 'static>(&mut self) -> Option<usize> {
        self.0.iter_mut().position(|value| value.get_mut::<T>().is_some())
    }

    fn get_or_insert_with<T: Send + 'static>(&mut self, make: impl FnOnce() -> T) -> &mut T {
        let position = self.position::<T>().unwrap_or_else(|| {
            self.0.push(Exclusive(Mutex::new(Box::new(make()))));
            self.0.len() - 1
        });
        self.0[position].get_mut().expect("it was found by its type")
    }

    fn take<T: 'static>(&mut self) -> Option<Exclusive> {
        self.position::<T>().map(|position| self.0.remove(position))
    }
}

impl Clone for Transients {
    fn clone(&self) -> Self {
        Transients::default()
    }
}

/// A future of [`Tick::poll`]. The type is private, so [`Tick::transient`] cannot ask for it.
struct Polled<F>(Pin<Box<F>>);

impl Tick<'_> {
    /// Polls a future, which `start` makes on the first call of this run. A halt drops it.
    ///
    /// It is neither saved nor cloned, so a restored or cloned agent starts it again. A reloaded one keeps it.
    /// Once it is ready it is dropped, and a further call starts another. Nothing wakes it: the next tick
    /// polls it again, so heavy work belongs on a thread or in a task pool, whose handle is the future.
    ///
    /// ```
    /// use std::task::Poll;
    /// use tickwood::{Leaf, Status, Tick, Tree};
    ///
    /// #[derive(serde::Deserialize)]
    /// enum Npc { Think }
    ///
    /// impl Leaf<u32> for Npc {
    ///     fn tick(&self, answer: &mut u32, tick: &mut Tick) -> Status {
    ///         let Poll::Ready(found) = tick.poll(|| async { 6 * 7 }) else { return Status::Running };
    ///         *answer = found;
    ///         Status::Success
    ///     }
    /// }
    ///
    /// let mut answer = 0;
    /// Tree::<Npc>::from_xml("<BehaviorTree><Think/></BehaviorTree>")?.spawn(0).tick(&mut answer, Default::default());
    /// assert_eq!(answer, 42);
    /// # Ok::<(), tickwood::Error>(())
    /// ```
    pub fn poll<F: Future + Send + 'static>(&mut self, start: impl FnOnce() -> F) -> Poll<F::Output> {
        let transients = self.memory.transients(&mut self.state);
        // It is out while it is polled, so one that panics is dropped and never polled again.
        let mut held = (transients.take::<Polled<F>>())
            .unwrap_or_else(|| Exclusive(Mutex::new(Box::new(Polled(Box::pin(start()))))));
        let Polled::<F>(future) = held.get_mut().expect("it was found by its type");
        let polled = future.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        if polled.is_pending() {
            transients.0.push(held);
        }
        polled
    }

    /// A value for the length of this run that need only be `Send`, such as a channel's receiver.
    ///
    /// `make` is called if the run has no `T` yet. The value is dropped when the run ends, after `halt` if it is
    /// halted. It is neither saved nor cloned, so a restored or cloned agent makes it again. A reloaded one
    /// keeps it. A run may have one of each type, beside its [`Tick::state`].
    ///
    /// ```
    /// use std::sync::mpsc::{Receiver, channel};
    /// use tickwood::{Status, Tick};
    ///
    /// fn think(tick: &mut Tick) -> Status {
    ///     let answer: &mut Receiver<u32> = tick.transient(|| {
    ///         let (sender, receiver) = channel();
    ///         std::thread::spawn(move || sender.send(6 * 7));
    ///         receiver
    ///     });
    ///     if answer.try_recv().is_ok() { Status::Success } else { Status::Running }
    /// }
    /// ```
    pub fn transient<T: Send + 'static>(&mut self, make: impl FnOnce() -> T) -> &mut T {
        self.memory.transients(&mut self.state).get_or_insert_with(make)
    }
}
