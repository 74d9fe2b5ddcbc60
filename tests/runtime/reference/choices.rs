//! A `SubTree` with `among`.

use super::{Fault, Reference, Ticked};

impl Reference<'_> {
    pub(super) fn choose(&mut self, node: usize, candidates: &[usize]) -> Ticked {
        if !self.is_running[node] {
            let id = self.read(node, self.places[node].node.tag()).ok_or(Fault)?.to_string();
            let position = candidates.iter().position(|&candidate| self.places[candidate].node.tag() == id);
            self.runs[node].position = position.ok_or(Fault)?;
            self.renew_keys(candidates[self.runs[node].position]);
        }
        Ok(self.tick(candidates[self.runs[node].position]))
    }
}
