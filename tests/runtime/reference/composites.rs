//! Nodes that may have several children.

use tickwood::Kind::*;
use tickwood::{Step, Turn};

use super::Outcome::{self, Failure, Running, Skipped, Success};
use super::{Fault, Reference, Ticked};
use crate::actor::Deed;

impl Reference<'_> {
    pub(super) fn composite(&mut self, node: usize, children: &[usize]) -> Ticked {
        Ok(match self.kind(node) {
            Sequence | AsyncSequence => self.list(node, children, Failure),
            Selector | AsyncSelector => self.list(node, children, Success),
            RandomSequence => self.ordered(node, children, Failure)?,
            RandomSelector | Utility => self.ordered(node, children, Success)?,
            SequenceWithMemory => {
                self.runs[node].position = self.lives[node].position;
                let outcome = self.list(node, children, Failure);
                self.lives[node].position = self.runs[node].position % children.len();
                outcome
            }
            ReactiveSequence => self.reactive(node, children, Failure),
            ReactiveSelector => self.reactive(node, children, Success),
            When => self.when(node, children[0], &children[1..]),
            OnEvent => self.on_event(node, children),
            LoopUntil => self.loop_until(node, children),
            Parallel => self.parallel(node, children)?,
            ParallelAll => self.parallel_all(node, children)?,
            IfThenElse | WhileDoElse => self.branch(node, children)?,
            Switch => self.switch(node, children),
            TryCatch => self.try_catch(node, children),
            Custom => self.conduct(node, children).inspect_err(|Fault| {
                // It gets no say in its end, so it is told.
                if self.is_running[node] {
                    self.halt_children(node, None);
                    self.log(node, Deed::Halt);
                }
            })?,
            other => unreachable!("{other:?} needs a meaning here"),
        })
    }

    /// Children in order, until one returns `decisive`.
    pub(super) fn list(&mut self, node: usize, children: &[usize], decisive: Outcome) -> Outcome {
        let yields = matches!(self.kind(node), AsyncSequence | AsyncSelector | SequenceWithMemory)
            && !self.flag(node, "rewind_on_halt");
        while let Some(&child) = children.get(self.runs[node].position) {
            let is_instant = !self.is_running[child];
            let outcome = self.tick(child);
            if outcome == Running || outcome == decisive {
                return outcome;
            }
            self.runs[node].position += 1;
            if outcome == Skipped {
                self.runs[node].count += 1;
            } else if yields && is_instant && self.runs[node].position < children.len() {
                return Running;
            }
        }
        if self.runs[node].count == children.len() as i64 {
            Skipped
        } else {
            Outcome::of(decisive == Failure)
        }
    }

    fn ordered(&mut self, node: usize, children: &[usize], decisive: Outcome) -> Ticked {
        if !self.is_running[node] {
            self.runs[node].order = self.draw_order(children)?;
        }
        Ok(self.list(node, &self.runs[node].order.clone(), decisive))
    }

    fn draw_order(&mut self, children: &[usize]) -> Result<Vec<usize>, Fault> {
        let mut order = children.to_vec();
        let rank = |child| self.attribute(child, "_score").or(self.attribute(child, "_weight"));
        if children.iter().all(|&child| rank(child).is_none()) {
            let draws: Vec<u64> = children.iter().map(|_| self.random.bits()).collect();
            order.sort_by_key(|child| draws[children.binary_search(child).unwrap()]);
            return Ok(order);
        }
        let keys = children.iter().map(|&child| self.sort_key(child)).collect::<Result<Vec<f64>, Fault>>()?;
        let key = |child: &usize| keys[children.binary_search(child).unwrap()];
        order.sort_by(|left, right| key(left).partial_cmp(&key(right)).unwrap());
        Ok(order)
    }

    fn sort_key(&mut self, child: usize) -> Result<f64, Fault> {
        if let Some(score) = self.attribute(child, "_score") {
            return Ok(-self.evaluate(child, score)?);
        }
        match self.evaluate(child, self.attribute(child, "_weight").unwrap_or("1"))? {
            0.0 => Ok(f64::INFINITY),
            ..0.0 => Err(Fault),
            weight => Ok(self.random.exponential() / weight),
        }
    }

    fn reactive(&mut self, node: usize, children: &[usize], decisive: Outcome) -> Outcome {
        let mut all_skipped = true;
        for &child in children {
            let outcome = self.tick(child);
            if outcome == Running || outcome == decisive {
                self.halt_children(node, Some(child));
                return outcome;
            }
            all_skipped &= outcome == Skipped;
        }
        if all_skipped { Skipped } else { Outcome::of(decisive == Failure) }
    }

    /// A skipped condition does not hold, and a skipped body succeeds.
    fn when(&mut self, node: usize, condition: usize, body: &[usize]) -> Outcome {
        let outcome = self.tick(condition);
        if outcome != Success {
            self.halt_children(node, Some(condition));
            self.runs[node].position = 0;
            return if outcome == Running { Running } else { Failure };
        }
        self.displace_siblings_unless_cooling(node, body[0]);
        match self.list(node, body, Failure) {
            Skipped => Success,
            outcome => outcome,
        }
    }

    fn starts_with_cooling(&mut self, node: usize) -> bool {
        match self.kind(node) {
            Cooldown => self.is_cooling(node).unwrap_or(true),
            SubTree | Sequence => self.starts_with_cooling(self.children(node)[0]),
            _ => false,
        }
    }

    pub(super) fn displace_siblings_unless_cooling(&mut self, branch: usize, body: usize) {
        match self.places[branch].parent.map(|parent| (parent, self.kind(parent))) {
            Some((parent, SubTree)) => self.displace_siblings_unless_cooling(parent, body),
            Some((parent, ReactiveSelector)) => {
                let is_displacing =
                    self.children(parent).iter().any(|&other| other != branch && self.is_running[other]);
                if is_displacing && !self.starts_with_cooling(body) {
                    self.halt_children(parent, Some(branch));
                }
            }
            _ => {}
        }
    }

    /// A skipped exit does not end the loop.
    fn loop_until(&mut self, node: usize, children: &[usize]) -> Outcome {
        let mut round_is_instant = children.iter().all(|&child| !self.is_running[child]);
        loop {
            let position = self.runs[node].position;
            match (position, self.tick(children[position])) {
                (_, outcome @ Running) | (0, outcome @ Success) | (1.., outcome @ Failure) => return outcome,
                _ => self.runs[node].position = (position + 1) % children.len(),
            }
            if position + 1 == children.len() && std::mem::replace(&mut round_is_instant, true) {
                return Running;
            }
        }
    }

    /// A number of children. A negative one counts back from all of them.
    fn threshold(&self, node: usize, attribute: &str, default: i64) -> Result<usize, Fault> {
        let children = self.children(node).len() as i64;
        match self.integer(node, attribute)?.unwrap_or(default) {
            count if count > children => Err(Fault),
            count @ 0.. => Ok(count as usize),
            count => Ok((children + count + 1).max(0) as usize),
        }
    }

    /// Ticks a child of a parallel node unless it has finished. Returns whether it was skipped.
    fn tick_unfinished(&mut self, node: usize, child: usize) -> bool {
        if self.runs[node].results.contains_key(&child) {
            return false;
        }
        let outcome = self.tick(child);
        if outcome.is_result() {
            self.runs[node].results.insert(child, outcome);
        }
        outcome == Skipped
    }

    fn results(&self, node: usize, wanted: Outcome) -> usize {
        self.runs[node].results.values().filter(|&&result| result == wanted).count()
    }

    fn parallel(&mut self, node: usize, children: &[usize]) -> Ticked {
        let count = children.len();
        let (successes, failures, skips_succeed) = match self.attribute(node, "policy") {
            Some("race") => (1, 1, false),
            Some(_) => (count / 2 + 1, count, false),
            None => (
                self.threshold(node, "success_count", -1)?,
                self.threshold(node, "failure_count", 1)?,
                self.integer(node, "success_count")?.is_none_or(|given| given < 0),
            ),
        };
        let mut skips = 0;
        for &child in children {
            skips += usize::from(self.tick_unfinished(node, child));
            if self.results(node, Success) + if skips_succeed { skips } else { 0 } >= successes {
                return Ok(Success);
            }
            if self.results(node, Failure) >= failures || count - self.results(node, Failure) < successes {
                return Ok(Failure);
            }
        }
        Ok(if skips == count { Skipped } else { Running })
    }

    fn parallel_all(&mut self, node: usize, children: &[usize]) -> Ticked {
        let failures = self.threshold(node, "max_failures", 1)?;
        let skips = children.iter().filter(|&&child| self.tick_unfinished(node, child)).count();
        Ok(match children.len() - skips {
            0 => Skipped,
            awaited if self.runs[node].results.len() < awaited => Running,
            _ => Outcome::of(self.results(node, Failure) < failures),
        })
    }

    fn branch(&mut self, node: usize, children: &[usize]) -> Ticked {
        if self.kind(node) == WhileDoElse || self.runs[node].position == 0 {
            self.runs[node].position = match self.tick(children[0]) {
                Success => 1,
                Failure => 2,
                Running => return Ok(Running),
                Skipped => return Err(Fault),
            };
        }
        Ok(children.get(self.runs[node].position).map_or(Failure, |&chosen| self.switch_to(node, chosen)))
    }

    fn switch(&mut self, node: usize, children: &[usize]) -> Outcome {
        let value = |attribute: &str| self.integer(node, attribute).ok().flatten();
        let matches =
            |case: &usize| value("variable").is_some() && value("variable") == value(&format!("case_{case}"));
        let case = (1..children.len()).find(matches).unwrap_or(children.len());
        self.switch_to(node, children[case - 1])
    }

    fn switch_to(&mut self, node: usize, chosen: usize) -> Outcome {
        self.halt_children(node, Some(chosen));
        self.tick(chosen)
    }

    fn try_catch(&mut self, node: usize, children: &[usize]) -> Outcome {
        let (&catch, tried) = children.split_last().unwrap();
        let outcome = if self.is_running[catch] { Failure } else { self.list(node, tried, Failure) };
        if outcome != Failure {
            return outcome;
        }
        self.runs[node].position = tried.len();
        if self.tick(catch) == Running { Running } else { Failure }
    }

    pub(super) fn catch_on_halt(&mut self, node: usize) {
        let children = self.children(node);
        let (&catch, tried) = children.split_last().unwrap();
        if self.runs[node].position < tried.len() {
            self.tick(catch);
            self.halt(catch);
        }
    }

    fn conduct(&mut self, node: usize, children: &[usize]) -> Ticked {
        let mut turn = Turn::Start;
        loop {
            let (step, _) = self.cue(node);
            self.log(node, Deed::Step(turn, step));
            turn = match step {
                Step::Tick(child) => {
                    Turn::Ticked { child, status: self.tick(*children.get(child).ok_or(Fault)?).status() }
                }
                Step::Halt(child) => {
                    self.halt(*children.get(child).ok_or(Fault)?);
                    Turn::Halted { child }
                }
                Step::Return(status) => return Ok(Some(status).into()),
                _ => return Err(Fault),
            };
        }
    }
}
