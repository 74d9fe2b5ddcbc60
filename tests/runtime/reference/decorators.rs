//! Nodes with one child.

use std::time::Duration;

use tickwood::Kind::{self, *};

use super::Outcome::{self, Failure, Running, Skipped, Success};
use super::{Fault, Happening, Reference, Ticked};
use crate::actor::Deed;

#[rustfmt::skip]
const DECORATORS: [Kind; 23] = [
    SubTree, Non, ForceSuccess, ForceFailure, Loop, UntilFails, UntilFailsLimited, Repeat, RetryUntilSuccessful,
    KeepRunningUntilFailure, LoopOver, LearnOnSuccess, LearnOnFailure, Delay, Timeout, Cooldown, RunOnce,
    Precondition, BlackboardCheck, SkipUnlessUpdated, WaitValueUpdate, Every, ForEach,
];

impl Reference<'_> {
    pub(super) fn is_decorator(&self, node: usize) -> bool {
        DECORATORS.contains(&self.kind(node))
    }

    pub(super) fn decorator(&mut self, node: usize, child: usize) -> Ticked {
        let kind = self.kind(node);
        if let Some(refusal) = self.refusal(node, child)? {
            return Ok(refusal);
        }
        match kind {
            Loop | UntilFails | UntilFailsLimited | Repeat | RetryUntilSuccessful => {
                return self.repeat(node, child);
            }
            ForEach => return self.for_each(node, child),
            LoopOver => return Ok(self.loop_over(node, child)),
            _ => {}
        }
        let earlier_events = self.events.len();
        let outcome = self.tick(child);
        let met_fault = self.events[earlier_events..].iter().any(|(_, event)| *event == Happening::Faulted);
        let cools_on = |result| [result, "any"].contains(&self.attribute(node, "on").unwrap_or("success"));
        let cools =
            (outcome == Success && cools_on("success")) || (outcome == Failure && cools_on("failure"));
        match (kind, outcome) {
            (Non, Success) | (ForceFailure, Success) => return Ok(Failure),
            (Non, Failure) | (ForceSuccess, Failure) => return Ok(Success),
            (KeepRunningUntilFailure, Success | Skipped) => return Ok(Running),
            (LearnOnSuccess, Success) | (LearnOnFailure, Failure) if self.is_learning => self.teach(node),
            (Cooldown, _) if cools => self.lives[node].cools_until = Some(self.clock + self.duration(node)?),
            (Every, Success | Failure) if !met_fault => {
                self.lives[node].cools_until = Some(self.clock + self.duration(node)?);
                self.lives[node].result = Some(outcome);
            }
            (RunOnce, Success | Failure) => self.lives[node].result = Some(outcome),
            _ => {}
        }
        Ok(outcome)
    }

    /// What a decorator returns when it does not let its child tick.
    fn refusal(&mut self, node: usize, child: usize) -> Result<Option<Outcome>, Fault> {
        let is_entering = !self.is_running[child];
        Ok(match self.kind(node) {
            Delay => (!self.time_is_up(node)?).then_some(Running),
            Timeout => (self.time_is_up(node)? && !self.runs[node].limit.is_zero()).then_some(Failure),
            Cooldown => self.is_cooling(node)?.then_some(Failure),
            Every if self.is_cooling(node)? => self.lives[node].result,
            RunOnce if self.flag(node, "then_skip") => self.lives[node].result.map(|_| Skipped),
            RunOnce => self.lives[node].result,
            Precondition if is_entering && !self.holds(node, self.attribute(node, "if").unwrap())? => {
                Some(self.outcome_attribute(node, "else", Failure))
            }
            BlackboardCheck => match (self.integer(node, "value_A"), self.integer(node, "value_B")) {
                (Ok(left), Ok(right)) if left == right => None,
                _ => {
                    self.halt(child);
                    Some(self.outcome_attribute(node, "return_on_mismatch", Failure))
                }
            },
            SkipUnlessUpdated if is_entering && !self.was_updated(node) => Some(Skipped),
            WaitValueUpdate if is_entering && !self.was_updated(node) => Some(Running),
            _ => None,
        })
    }

    fn duration(&mut self, node: usize) -> Result<Duration, Fault> {
        let text = self.attribute(node, "duration").or(self.attribute(node, "msec")).unwrap();
        if let Some(ends) = text.split_once("..") {
            let read = |end: &str| Duration::from_millis(end.trim_end_matches("ms").parse().unwrap());
            let (shortest, longest) = (read(ends.0), read(ends.1));
            let drawn = (u128::from(self.random.bits()) * (longest - shortest).as_nanos()) >> 64;
            return Ok(shortest + Duration::from_nanos(drawn as u64));
        }
        let (amount, unit) = match self.attribute(node, "duration") {
            Some(key) if key.starts_with('{') => (self.integer(node, "duration")?, Duration::from_secs(1)),
            Some(text) => return Ok(tickwood::parse_duration(text).unwrap()),
            None => (self.integer(node, "msec")?, Duration::from_millis(1)),
        };
        Ok(unit * amount.unwrap().try_into().map_err(|_| Fault)?)
    }

    /// A timer reads its time once, on entry.
    pub(super) fn time_is_up(&mut self, node: usize) -> Result<bool, Fault> {
        if !self.is_running[node] {
            self.runs[node].limit = self.duration(node)?;
        }
        Ok(self.clock - self.runs[node].started >= self.runs[node].limit)
    }

    pub(super) fn is_cooling(&mut self, node: usize) -> Result<bool, Fault> {
        if self.lives[node].cools_until.is_none() && self.flag(node, "start_cooling") {
            self.lives[node].cools_until = Some(self.duration(node)?);
        }
        Ok(self.lives[node].cools_until.is_some_and(|until| self.clock < until))
    }

    /// A lesson is no part of the pupil's run, so it has a state of its own.
    fn teach(&mut self, node: usize) {
        let target = self.attribute(node, "target");
        let pupil = self.places.iter().position(|place| place.node.name() == target).unwrap();
        self.stage.log(self.name(pupil), Deed::Learn, &mut 0, false, Duration::ZERO);
        self.events.push((pupil, Happening::Learned));
    }

    /// The number of rounds, read anew on each tick. `None` for ever.
    fn rounds(&self, node: usize) -> Result<Option<i64>, Fault> {
        let theirs = self.integer(node, "num_cycles")?.or(self.integer(node, "num_attempts")?);
        match theirs.or(self.integer(node, "times")?) {
            _ if theirs == Some(-1) => Ok(None),
            _ if theirs.is_some_and(i64::is_negative) => Ok(Some(0)),
            Some(..0) => Err(Fault),
            rounds => Ok(rounds),
        }
    }

    fn repeat(&mut self, node: usize, child: usize) -> Ticked {
        let (kind, rounds) = (self.kind(node), self.rounds(node)?);
        let is_ours = !matches!(kind, Repeat | RetryUntilSuccessful);
        let yields = !is_ours || rounds.is_none() || self.flag(node, "per_tick");
        let (ends_on, on_limit) = match kind {
            Loop => (None, Success),
            RetryUntilSuccessful => (Some(Success), Failure),
            _ => (Some(Failure), self.outcome_attribute(node, "on_limit", Success)),
        };
        let mut round_was_instant = false;
        while rounds.is_none_or(|rounds| self.runs[node].count < rounds) {
            if round_was_instant && yields {
                return Ok(Running);
            }
            round_was_instant = !self.is_running[child];
            let outcome = self.tick(child);
            if outcome == Running || Some(outcome) == ends_on || (outcome == Skipped && !is_ours) {
                return Ok(outcome);
            }
            self.runs[node].count += 1;
        }
        Ok(on_limit)
    }

    fn for_each(&mut self, node: usize, child: usize) -> Ticked {
        if !self.is_running[node] {
            let list = self.attribute(node, "list").unwrap();
            let items = list.split(';').map(|item| Ok(self.evaluate(node, item)? as i64));
            self.runs[node].items = items.collect::<Result<_, Fault>>()?;
            let halted_at = std::mem::take(&mut self.lives[node].position);
            self.runs[node].position = if halted_at < self.runs[node].items.len() { halted_at } else { 0 };
        }
        while let Some(&item) = self.runs[node].items.get(self.runs[node].position) {
            if let Some(key) = self.attribute(node, "item").filter(|_| !self.is_running[child]) {
                self.write(node, key, Some(item));
            }
            if let outcome @ (Running | Failure) = self.tick(child) {
                return Ok(outcome);
            }
            self.runs[node].position += 1;
        }
        Ok(Success)
    }

    fn loop_over(&mut self, node: usize, child: usize) -> Outcome {
        if !self.is_running[child] {
            let mut items = self.attribute(node, "queue").unwrap().split(';');
            let Some(item) = items.nth(self.runs[node].position) else {
                return self.outcome_attribute(node, "if_empty", Success);
            };
            self.runs[node].position += 1;
            self.write(node, self.attribute(node, "value").unwrap(), item.parse().ok());
        }
        if self.tick(child) == Failure { Failure } else { Running }
    }
}
