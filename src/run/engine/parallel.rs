//! Parallel nodes. A finished child's frame holds its result.

use super::{Engine, Probe, Ticked, keys};
use crate::base::index::Id;
use crate::base::status::Outcome::{self, Failure, Running, Skipped, Success};
use crate::base::value::Cause;
use crate::run::leaf::Leaf;
use crate::run::program::{Control, Count};

#[derive(Default)]
struct Tally {
    successes: i64,
    failures: i64,
    skipped: i64,
}

impl<L: Leaf<W>, W: ?Sized, P: Probe> Engine<'_, L, W, P> {
    pub(super) fn parallel(&mut self, control: &Control, successes: Count, failures: Count) -> Ticked {
        let children = control.regions.len() as i64;
        let (enough_successes, skips_count) = self.threshold(successes, children)?;
        let (enough_failures, _) = self.threshold(failures, children)?;
        let mut tally = self.tally(control);
        for child in 0..control.regions.len() {
            self.tick_unfinished(control, child, &mut tally);
            if tally.successes + if skips_count { tally.skipped } else { 0 } >= enough_successes {
                return Ok(Success);
            }
            if children - tally.failures < enough_successes || tally.failures >= enough_failures {
                return Ok(Failure);
            }
        }
        Ok(if tally.skipped == children { Skipped } else { Running })
    }

    pub(super) fn parallel_all(&mut self, control: &Control, max_failures: Count) -> Ticked {
        let children = control.regions.len() as i64;
        let (enough_failures, _) = self.threshold(max_failures, children)?;
        let mut tally = self.tally(control);
        (0..control.regions.len()).for_each(|child| self.tick_unfinished(control, child, &mut tally));
        Ok(match tally {
            Tally { skipped, .. } if skipped == children => Skipped,
            Tally { successes, failures, skipped } if successes + failures + skipped < children => Running,
            Tally { failures, .. } => Outcome::from(failures < enough_failures),
        })
    }

    /// A number of children, and whether it was counted back from all of them.
    #[inline(always)]
    fn threshold(&self, count: Count, children: i64) -> Result<(i64, bool), Cause> {
        match keys::count(self.memory.slots(), count)? {
            count if count < 0 => Ok(((children + count + 1).max(0), true)),
            count if count <= children => Ok((count, false)),
            _ => Err(Cause::Other("a count is larger than the number of children")),
        }
    }

    #[inline(always)]
    fn tally(&self, control: &Control) -> Tally {
        let mut tally = Tally::default();
        for frame in &self.frames[control.frames.start.index()..control.frames.end.index()] {
            tally.successes += i64::from(frame.has_finished_with(Success));
            tally.failures += i64::from(frame.has_finished_with(Failure));
        }
        tally
    }

    #[inline]
    fn tick_unfinished(&mut self, control: &Control, child: usize, tally: &mut Tally) {
        let region = &control.regions[child];
        let frame = &self.frames[region.frame];
        if frame.has_finished_with(Success) || frame.has_finished_with(Failure) {
            return;
        }
        let outcome = self.region(region);
        match outcome {
            Running => {}
            Skipped => tally.skipped += 1,
            Success => tally.successes += 1,
            Failure => tally.failures += 1,
        }
        if outcome.is_result() {
            self.frames[region.frame].finish_with(outcome);
        }
    }
}
