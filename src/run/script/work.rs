//! What scripts and copies cost a tick's budget.

use crate::base::value::{Opaque, Types, Value};

/// Counted in bytes of text.
#[derive(Default)]
pub(crate) struct Work(u64);

impl Work {
    /// One operand or operator.
    const STEP: usize = 64;
    /// One node visit of the budget.
    const VISIT: usize = 16 * Work::STEP;

    #[inline(always)]
    pub(super) fn step(&mut self) {
        self.add(Work::STEP);
    }

    /// A step that gives this value.
    #[inline(always)]
    pub(super) fn step_to(&mut self, value: &Value) {
        self.add(Work::STEP + if let Value::Text(text) = value { text.len() } else { 0 });
    }

    /// Copying or comparing all of a value. A small one is part of its node's visit.
    #[inline]
    pub fn handle(&mut self, value: &Value, types: &Types) {
        match value {
            Value::Opaque(held) => self.handle_boxed(held, types),
            Value::Text(text) => self.handle_bytes(text.len()),
            _ => {}
        }
    }

    pub(super) fn handle_boxed(&mut self, value: &Opaque, types: &Types) {
        self.handle_bytes(types.bytes_of(value));
    }

    #[inline]
    pub(super) fn handle_bytes(&mut self, bytes: usize) {
        if bytes >= Work::VISIT {
            // This much spends any budget, and no sum of such overflows.
            self.add(bytes.min(u32::MAX as usize));
        }
    }

    #[inline(always)]
    fn add(&mut self, bytes: usize) {
        self.0 += bytes as u64;
    }

    #[inline(always)]
    pub fn charge(&self, budget: &mut u32) {
        if self.0 >= Work::VISIT as u64 {
            *budget = budget.saturating_sub((self.0 / Work::VISIT as u64).try_into().unwrap_or(u32::MAX));
        }
    }
}
