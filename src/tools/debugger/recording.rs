//! The picked agent's latest ticks. It is the only queue to the pages: one that falls behind misses some.

use std::sync::Arc;

use super::breakpoint::{Breakpoint, Hit, Traps};
use crate::run::leaf::Memory;
use crate::run::nodes::NodeId;
use crate::run::program::Shape;
use crate::tools::trace::Trace;

/// A large tree keeps fewer ticks, since the game waits while a new page's thread copies them.
const KEPT_NODE_TICKS: usize = 200_000;
const FEWEST_TICKS: usize = 100;
const MOST_TICKS: usize = 2000;

pub(super) struct Recording {
    pub trace: Trace,
    /// The tree that the agent was last on.
    pub shape: Arc<Shape>,
    /// Another for each recording and each tree. While it lasts, a page needs only the new records.
    pub edition: Arc<()>,
    /// With those that are no longer kept.
    pub record_count: usize,
    clock: u64,
    traps: Traps,
}

impl Recording {
    pub fn new(shape: &Arc<Shape>, memory: &Memory) -> Recording {
        let ticks = (KEPT_NODE_TICKS / shape.nodes.len()).clamp(FEWEST_TICKS, MOST_TICKS);
        Recording {
            trace: Trace::joining(shape, memory, ticks),
            shape: Arc::clone(shape),
            edition: Arc::default(),
            record_count: 0,
            clock: 0,
            traps: Traps::default(),
        }
    }

    /// Called before each record. It goes on through a reload, and starts afresh if the agent was replaced.
    pub fn prepare(&mut self, shape: &Arc<Shape>, memory: &Memory, breakpoints: Arc<[Breakpoint]>) {
        let has_moved = !Arc::ptr_eq(&self.shape, shape);
        if memory.clock < self.clock || (has_moved && !shape.has_arrivals()) {
            *self = Recording::new(shape, memory);
        } else if has_moved {
            self.shape = Arc::clone(shape);
            self.edition = Arc::default();
        }
        if has_moved || !Arc::ptr_eq(&self.traps.source, &breakpoints) {
            self.traps = Traps::new(breakpoints, shape);
        }
    }

    /// Called after each record. `running` has the nodes that were so before it.
    pub fn finish(&mut self, clock: u64, running: &[NodeId]) -> Option<Hit> {
        self.clock = clock;
        self.record_count += 1;
        let record = self.trace.latest_records().back().filter(|_| !self.traps.source.is_empty())?;
        let by_game = self.traps.hit_by_game(record, self.record_count == 1);
        by_game.or_else(|| self.traps.hit_by_node(record, &self.shape, running))
    }
}
