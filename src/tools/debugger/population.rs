//! What all agents of one tree share: above all, their usage.

use std::collections::HashMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, TryLockError, Weak};

use super::lock;
use crate::base::index::Id;
use crate::run::nodes::NodeTable;
use crate::run::program::{Frame, FrameId, Pc, Program, Shape};
use crate::tools::profile::{Profile, SavedProfile};

/// So many threads can count at once. The ticks of any more go uncounted.
const COUNTERS: usize = 64;

static THREADS_SEEN: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// Each thread keeps to one counter, so that their memory does not travel between cores.
    static FAVOURITE: usize = THREADS_SEEN.fetch_add(1, Relaxed) % COUNTERS;
}

/// It has a cache line to itself, and no profile until it is first used.
#[derive(Default)]
#[repr(align(64))]
struct Counter(Mutex<Option<Box<Profile>>>);

pub(super) struct Population {
    pub shape: Arc<Shape>,
    /// For each instruction, the frame of its first region, if it has any.
    regions: Box<[Option<FrameId>]>,
    counters: [Counter; COUNTERS],
}

impl Population {
    fn new<L>(program: &Program<L>) -> Population {
        let first_region = |pc| program.control_at(pc)?.child_frames().next();
        Population {
            shape: Arc::clone(&program.shape),
            regions: program.shape.links.ids().map(first_region).collect(),
            counters: std::array::from_fn(|_| Counter::default()),
        }
    }

    /// The deepest instruction that is running, by way of each control's first region.
    #[inline]
    pub fn deepest_running(&self, frames: &[Frame]) -> Pc {
        let mut deepest = frames[0].pc;
        while let Some(&Some(region)) = self.regions.get(deepest.index())
            && let Some(frame) = frames.get(region.index()).filter(|frame| frame.is_running())
        {
            deepest = frame.pc;
        }
        deepest
    }

    /// A counter that nobody else is using. It never waits, since a leaf may itself tick another agent.
    #[inline]
    pub fn free_counter(&self) -> Option<MutexGuard<'_, Option<Box<Profile>>>> {
        let favourite = FAVOURITE.with(|&favourite| favourite) % COUNTERS;
        self.counters[favourite].0.try_lock().ok().or_else(|| self.other_counter(favourite))
    }

    #[cold]
    fn other_counter(&self, favourite: usize) -> Option<MutexGuard<'_, Option<Box<Profile>>>> {
        let (before, after) = self.counters.split_at(favourite);
        after.iter().chain(before).find_map(|Counter(counter)| match counter.try_lock() {
            Ok(free) => Some(free),
            Err(TryLockError::Poisoned(free)) => Some(free.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        })
    }
}

/// The populations that have agents, by the address of their shape.
#[derive(Default)]
pub(super) struct Populations(Mutex<HashMap<usize, Weak<Population>>>);

impl Populations {
    pub fn of<L>(&self, program: &Program<L>) -> Arc<Population> {
        let mut all = lock(&self.0);
        let address = Arc::as_ptr(&program.shape).addr();
        if let Some(known) = all.get(&address).and_then(Weak::upgrade) {
            return known;
        }
        if all.len() == all.capacity() {
            all.retain(|_, population| population.strong_count() > 0);
        }
        let population = Arc::new(Population::new(program));
        all.insert(address, Arc::downgrade(&population));
        population
    }

    /// A game may have loaded one tree several times. An archetype has the same nodes, but is another tree.
    fn each_counter(&self, shape: &Shape, mut visit: impl FnMut(&mut Option<Box<Profile>>)) {
        let all: Vec<_> = lock(&self.0).values().filter_map(Weak::upgrade).collect();
        let is_wanted = |nodes: &NodeTable| nodes.id == shape.nodes.id && nodes.is_same_tree(&shape.nodes);
        for population in all.iter().filter(|population| is_wanted(&population.shape.nodes)) {
            population.counters.iter().for_each(|Counter(counter)| visit(&mut lock(counter)));
        }
    }

    /// Over all agents of a tree. `None` before the first tick.
    pub fn usage(&self, shape: &Shape) -> Option<SavedProfile> {
        let mut total: Option<Box<Profile>> = None;
        self.each_counter(shape, |counted| match (&mut total, counted) {
            (Some(total), Some(counted)) => total.merge(counted).expect("they are of the same tree"),
            (None, counted) => total = counted.clone(),
            (Some(_), None) => {}
        });
        total?.to_saved().ok()
    }

    pub fn reset_usage(&self, shape: &Shape) {
        self.each_counter(shape, |counted| *counted = None);
    }
}
