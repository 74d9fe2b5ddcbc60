//! Everything that a frame can hold, each as a type. No other file knows how these are packed.

use super::frame::View;

/// Implements [`View`] with one closure-like expression for each direction.
macro_rules! view {
    ($view:ty, |$short:pat_param, $long:pat_param| $unpack:expr, |$value:pat_param| $pack:expr) => {
        impl View for $view {
            #[inline(always)]
            fn from_words($short: u32, $long: u64) -> Self {
                $unpack
            }

            #[inline(always)]
            fn to_words(self) -> (u32, u64) {
                let $value = self;
                $pack
            }
        }
    };
}

// What a running instruction keeps in the frame of its region.

/// A run of one of the game's leaves or composites.
#[derive(Clone, Copy)]
pub(crate) struct GameRun {
    /// The clock at its first tick.
    pub started: u64,
    pub state: StateHandle,
}

view!(GameRun, |state, started| GameRun { started, state: StateHandle(state) }, |run| (
    run.state.0,
    run.started
));

/// Finds the value that a run keeps in `Tick::state`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct StateHandle(u32);

impl StateHandle {
    pub const NONE: StateHandle = StateHandle(0);

    pub fn at(position: usize) -> StateHandle {
        StateHandle(position as u32 + 1)
    }

    /// Its place among the agent's states. That of [`StateHandle::NONE`] lies beyond them all.
    #[inline]
    pub fn position(self) -> usize {
        (self.0 as usize).wrapping_sub(1)
    }
}

impl GameRun {
    #[inline(always)]
    pub fn starting(clock: u64) -> GameRun {
        GameRun { started: clock, state: StateHandle::NONE }
    }
}

/// How far a list has come.
#[derive(Clone, Copy)]
pub(crate) struct ListRun {
    /// The place of the current child, in the list's order.
    pub position: usize,
    /// How many of the children before it were skipped.
    pub skipped: usize,
}

view!(
    ListRun,
    |position, skipped| ListRun { position: position as usize, skipped: skipped as usize },
    |run| (run.position as u32, run.skipped as u64)
);

/// The child that a control is at, from 0. It is also the lasting state of a list that keeps its place.
#[derive(Clone, Copy)]
pub(crate) struct AtChild(pub usize);

view!(AtChild, |child, _| AtChild(child as usize), |AtChild(child)| (child as u32, 0));

/// A loop's finished rounds, or how far it has come in its list.
#[derive(Clone, Copy)]
pub(crate) struct Progress(pub u32);

view!(Progress, |progress, _| Progress(progress), |Progress(progress)| (progress, 0));

/// The clock at which a running timer is up. `None` if it was not set.
#[derive(Clone, Copy)]
pub(crate) struct Deadline(pub Option<u64>);

view!(Deadline, |is_set, clock| Deadline((is_set != 0).then_some(clock)), |Deadline(clock)| (
    clock.is_some().into(),
    clock.unwrap_or(0)
));

// What a control keeps in frames of its own while it runs.

/// One place of a drawn order. Sorting by both fields puts ties in the written order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Drawn {
    pub rank: u64,
    pub child: usize,
}

view!(Drawn, |child, rank| Drawn { rank, child: child as usize }, |drawn| (drawn.child as u32, drawn.rank));

/// The step of one of the game's composites that the budget has put off until the next tick.
#[derive(Clone, Copy)]
pub(crate) struct PutOff(pub Option<ChildStep>);

#[derive(Clone, Copy)]
pub(crate) struct ChildStep {
    pub child: usize,
    /// Otherwise it is a tick.
    pub is_halt: bool,
}

view!(
    PutOff,
    |sort, child| PutOff((sort != 0).then_some(ChildStep { child: child as usize, is_halt: sort == 2 })),
    |PutOff(step)| step.map_or((0, 0), |step| (if step.is_halt { 2 } else { 1 }, step.child as u64))
);

// What a control keeps in a frame of its own from one run to the next.

/// The clock at which a cooldown ends. `None` if it has never begun.
#[derive(Clone, Copy)]
pub(crate) struct CoolingUntil(pub Option<u64>);

view!(CoolingUntil, |has_begun, clock| CoolingUntil((has_begun != 0).then_some(clock)), |CoolingUntil(
    clock,
)| (
    clock.is_some().into(),
    clock.unwrap_or(0)
));

/// The result with which an `Every` answers until a clock.
#[derive(Clone, Copy)]
pub(crate) struct HeldResult {
    pub until: u64,
    pub succeeded: bool,
}

view!(HeldResult, |succeeded, until| HeldResult { until, succeeded: succeeded != 0 }, |held| (
    held.succeeded.into(),
    held.until
));

/// Whether a child succeeded. `None` if it has never finished.
#[derive(Clone, Copy)]
pub(crate) struct Succeeded(pub Option<bool>);

view!(Succeeded, |code, _| Succeeded((code != 0).then_some(code == 1)), |Succeeded(result)| (
    result.map_or(0, |succeeded| if succeeded { 1 } else { 2 }),
    0
));

/// A key's count of writes when a node last looked.
#[derive(Clone, Copy)]
pub(crate) struct SeenWrites(pub u32);

view!(SeenWrites, |writes, _| SeenWrites(writes), |SeenWrites(writes)| (writes, 0));

/// What an `OnEvent` knows of its key. A `$` key is two keys: the agent's own, and the squad's while that is lent.
#[derive(Clone, Copy)]
pub(crate) struct Listening {
    /// `None` until the first tick.
    pub own: Option<Watch>,
    /// `None` until the first loan.
    pub squads: Option<Watch>,
    pub is_lent: bool,
    pub is_fresh: bool,
}

/// A key's count of writes when it was last looked at, and whether an event was pending then.
#[derive(Clone, Copy)]
pub(crate) struct Watch {
    pub seen: u32,
    pub is_pending: bool,
}

impl Watch {
    #[inline]
    pub fn from_now_on(writes: u32) -> Watch {
        Watch { seen: writes, is_pending: false }
    }

    #[inline]
    pub fn has_news(self, writes: u32) -> bool {
        self.is_pending || self.seen != writes
    }
}

impl Listening {
    /// The watch on the key that the agent has now.
    #[inline]
    pub fn watch(self) -> Option<Watch> {
        if self.is_lent { self.squads } else { self.own }
    }

    #[inline]
    pub fn watch_mut(&mut self) -> &mut Option<Watch> {
        if self.is_lent { &mut self.squads } else { &mut self.own }
    }
}

/// Each watch has half of the long word, and two bits of the short one.
impl View for Listening {
    #[inline(always)]
    fn from_words(flags: u32, counts: u64) -> Self {
        let flag = |bit: u32| flags >> bit & 1 == 1;
        let watch =
            |bit: u32, seen: u64| flag(bit).then(|| Watch { seen: seen as u32, is_pending: flag(bit + 1) });
        Listening {
            own: watch(0, counts),
            squads: watch(2, counts >> 32),
            is_lent: flag(4),
            is_fresh: flag(5),
        }
    }

    #[inline(always)]
    fn to_words(self) -> (u32, u64) {
        let flags = |watch: Option<Watch>| watch.map_or(0, |watch| 1 | u32::from(watch.is_pending) << 1);
        let count = |watch: Option<Watch>| watch.map_or(0, |watch| u64::from(watch.seen));
        let state = u32::from(self.is_lent) << 4 | u32::from(self.is_fresh) << 5;
        (flags(self.own) | flags(self.squads) << 2 | state, count(self.own) | count(self.squads) << 32)
    }
}
